"""Starting the app."""

from collections.abc import Sequence

from cbdtw_core.base.paths import BUNDLE


def serve(flags: Sequence[str]) -> int:
    """Run Streamlit on the app in this process, with Streamlit's own flags, until it is stopped."""
    from streamlit.web.cli import main

    return main(["run", str(BUNDLE / "app.py"), *flags], prog_name="cbdtw")
