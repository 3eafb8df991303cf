"""Work that may take a while: an estimate first, a progress bar, and a way out."""

from collections.abc import Callable, Hashable
from time import monotonic
from typing import TypeVar

import streamlit as st

from cbdtw_core.analyses.retrieval import Index
from cbdtw_core.analyses.retrieval.estimate import all_pairs_seconds
from cbdtw_core.base.settings import Settings
from cbdtw_core.compute.cache import Cache
from cbdtw_core.compute.parallel import Progress, quietly
from cbdtw_core.ui.state.workspace import Workspace

T = TypeVar("T")
_PATIENCE = 20.0
_REDRAW = 0.2


def result(
    cache: Cache,
    key: Hashable,
    name: str,
    compute: Callable[[Progress], T],
    seconds: Callable[[], float],
    ask: bool = False,
) -> T | None:
    """The result under `key`, computed now unless it would take long, or `ask` is set, and nobody has said start."""
    place = st.empty()
    if key in cache:
        return cache.get(key, lambda: compute(quietly))
    bar, expected = place, seconds()
    if ask or expected > _PATIENCE:
        panel = place.container(horizontal=True, vertical_alignment="center")
        if not st.session_state.get(f"start_{name}"):
            help = "You can cancel at any time."
            panel.button(
                "Start", key=f"start_{name}", type="primary", icon=":material/play_arrow:", help=help
            )
            panel.markdown(f"{name} will take about {_spoken(expected)}.")
            return None
        # Pressing any button stops the script at its next step of progress.
        panel.button("Cancel", key=f"cancel_{name}", help="Stop this work.")
        bar = panel.empty()
    drawn = monotonic()

    def progress(stage: str, share: float) -> None:
        nonlocal drawn
        if monotonic() - drawn > _REDRAW:
            bar.progress(share, f"{name}: {stage.lower()}…")
            drawn = monotonic()

    value = cache.get(key, lambda: compute(progress))
    place.empty()
    return value


def index(workspace: Workspace, settings: Settings, name: str, queries: int = 1) -> Index | None:
    """The collection's index, if the wait for it and for so many queries is short or has been accepted."""
    collection = workspace.collection
    return result(
        workspace.indexes,
        (collection, settings),
        name,
        lambda progress: Index(collection, settings, progress=progress),
        lambda: all_pairs_seconds(collection, settings, queries),
    )


def _spoken(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds, -1 if seconds > 20 else 0), 2):.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.0f} hours"
