"""The pages, and what every one of them starts with."""

from pathlib import Path

import streamlit as st

from cbdtw_core.base.paths import BUNDLE, STATIC
from cbdtw_core.ui import warm_up
from cbdtw_core.ui.state import address
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import show

_LOGO = (STATIC / "logo.svg").read_text()
_SECTIONS = {
    "": {
        "home": ("Home", "home"),
        "data": ("Data", "upload_file"),
        "segments": ("Segments", "view_week"),
        "alignment": ("Alignment", "conversion_path"),
        "retrieval": ("Retrieval", "manage_search"),
    },
    "Learn": {
        "learn_dtw": ("Dynamic time warping", "grid_on"),
        "learn_pca": ("Principal components", "scatter_plot"),
        "learn_cbdtw": ("Why CbDTW", "join"),
        "learn_forecasting": ("Smoothing to forecasting", "trending_up"),
        "learn_states": ("Hidden states", "hub"),
    },
}
_has_navigated = False


def script(page: str) -> Path:
    return BUNDLE / "pages" / f"{page}.py"


def run() -> None:
    """Show the page that the address asks for. Bad input becomes a message where the page had got to."""
    page = _navigate()
    with show.errors():
        page.run()


def begin(title: str, question: str) -> Workspace:
    """Start a page, and return the visitor's workspace."""
    if not _has_navigated:
        # On a fresh server, a link straight to a page skips app.py, because the folder is called "pages".
        _navigate()
        st.rerun()
    st.session_state.page = title
    st.logo(_LOGO)
    st.html(STATIC / "app.css")
    st.title(title, anchor=False)
    st.markdown(f":gray[{question}]")
    warm_up.ensure()
    if "workspace" not in st.session_state:
        st.session_state.workspace = address.restore()
    address.record(st.session_state.workspace)
    return st.session_state.workspace


def link(page: str, label: str | None = None, **query: str) -> None:
    title, icon = next(section[page] for section in _SECTIONS.values() if page in section)
    st.page_link(script(page), label=label or title, icon=f":material/{icon}:", query_params=query)


def _navigate() -> st.Page:
    global _has_navigated
    # Without an icon of our own, the browser would fetch the page's from Google.
    st.set_page_config(page_icon=_LOGO, layout="wide")
    pages = {
        heading: [
            st.Page(script(page), title=title, icon=f":material/{icon}:", default=page == "home")
            for page, (title, icon) in section.items()
        ]
        for heading, section in _SECTIONS.items()
    }
    page = st.navigation(pages, position="top")
    _has_navigated = True
    st.set_page_config(page_title=f"{page.title} · CbDTW")
    return page
