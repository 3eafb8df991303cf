"""A list whose titles change with the data, though the choice may not."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets.binding import bound


def titled(
    workspace: Workspace,
    label: str,
    view: str,
    titles: Mapping[Any, str],
    current: Any,
    help: str | None = None,
) -> None:
    """Show `current`, and store any other choice in a view.

    The title is what is bound: with a `format_func`, the browser would go on showing the one that it first got.
    """
    choices = {title: choice for choice, title in titles.items()}
    chosen = bound(view, titles[current], lambda title: workspace.look(**{view: choices[title]}))
    st.selectbox(label, list(choices), help=help, **chosen)
