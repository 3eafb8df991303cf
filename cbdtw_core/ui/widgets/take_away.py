"""The code and the link that bring a view back."""

import streamlit as st

from cbdtw_core.base.settings import Settings
from cbdtw_core.export import code as recipes
from cbdtw_core.ui.state.workspace import Workspace


def pair_code(workspace: Workspace, settings: Settings, *, segments_only: bool = False) -> str:
    pair = [workspace.own.get(series, series.name) for series in workspace.pair]
    return recipes.pair_code(workspace.origin, pair, settings, segments_only=segments_only)


def code(workspace: Workspace, lines: str) -> None:
    st.code(lines, wrap_lines=True)
    if workspace.sample and workspace.pair_is_stored:
        st.caption(
            "These lines reproduce this view in Python. To hand it to someone, copy the page's address."
        )
    else:
        st.caption("These lines reproduce this view in Python, when run in the folder that holds your files.")
