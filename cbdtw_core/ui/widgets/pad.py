"""The drawing pad, and what can be done with a drawing."""

import re
from collections.abc import Sequence
from io import BytesIO
from zipfile import ZipFile

import streamlit as st

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.drawing import from_strokes
from cbdtw_core.data.readers import write_svc2004
from cbdtw_core.data.series import Series
from cbdtw_core.export.code import Origin
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import browser, show

_ARCHIVE = "drawings.zip"


def drawing_pad(workspace: Workspace) -> None:
    sheet = st.session_state.setdefault("sheet", 1)
    strokes = browser.pad(sheet)
    st.caption(
        "Sign with a mouse, a finger or a stylus. A drawing is compared on what its device could record."
    )
    try:
        drawing = from_strokes(strokes, f"drawing {sheet}")
    except InputError:
        drawing = None

    def use(side: int) -> None:
        if drawing is not None:
            workspace.use_series(side, drawing, Origin("read_series", f"{drawing.name}.TXT"))
            st.session_state.sheet += 1

    def collect() -> None:
        writer = st.session_state.writer.strip() or "Me"
        workspace.drawings.append(from_strokes(strokes, f"{_file_name(writer)} {sheet}", writer))
        _open_drawings(workspace, st.session_state.get("beside", False))
        st.session_state.sheet += 1

    blank = drawing is None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for side, letter in enumerate("AB"):
            st.button(
                f"Use as {letter}",
                on_click=use,
                args=[side],
                disabled=blank,
                help=f"Make the drawing series {letter}.",
            )
        show.download(
            "SVC2004 file",
            lambda: write_svc2004(drawing) if drawing else "",
            f"drawing {sheet}.TXT",
            disabled=blank,
        )
        st.space("stretch")
        st.text_input(
            "Writer",
            "Me",
            key="writer",
            width=150,
            persist_state="session",
            help="Drawings with the same writer form a class.",
        )
        st.button(
            "Add to a collection",
            on_click=collect,
            disabled=blank,
            type="primary",
            help="Keep it with your other drawings.",
        )
    if _others(workspace):
        st.toggle(
            "Keep the collection's other signatures too",
            key="beside",
            help="Otherwise your drawings form a collection of their own.",
        )
    if workspace.drawings:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                f"Open my {len(workspace.drawings)} drawings",
                on_click=_open_drawings,
                args=[workspace, False],
                help="Make them the collection.",
            )
            members = list(
                workspace.collection if workspace.origin.source == _ARCHIVE else workspace.drawings
            )
            show.download("Save the collection", lambda: _archive(members), _ARCHIVE)
            navigation.link("retrieval", "See which one stands out", view="Map")


def _others(workspace: Workspace) -> list[Series]:
    return [each for each in workspace.collection if each.is_pen and each not in workspace.drawings]


def _open_drawings(workspace: Workspace, beside: bool) -> None:
    members = (*workspace.drawings, *(_others(workspace) if beside else ()))
    workspace.use_collection(Dataset(members, "My drawings"), Origin("read_dataset", _ARCHIVE))
    workspace.pair[1] = workspace.drawings[-1]


def _archive(members: Sequence[Series]) -> bytes:
    """SVC2004 files in a folder for each writer."""
    with ZipFile(file := BytesIO(), "w") as archive:
        for each in members:
            folder = f"{_file_name(each.label)}/" if each.label else ""
            archive.writestr(f"{folder}{_file_name(each.name)}.TXT", write_svc2004(each))
    return file.getvalue()


def _file_name(text: str) -> str:
    return re.sub(r"[^\w -]", "_", text)
