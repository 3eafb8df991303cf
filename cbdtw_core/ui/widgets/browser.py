"""The two things that have to happen in the browser: drawing, and following a slider in mid-drag."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from cbdtw_core.base.paths import STATIC
from cbdtw_core.pipeline.segment import Cutter
from cbdtw_core.pipeline.segment.suggest import MOST_SEGMENTS

_PAD = """<section><canvas aria-label="Drawing pad"></canvas>
<div><button id="undo" title="Remove the last stroke">Undo</button>
<button id="clear" title="Start again">Clear</button></div>
</section>"""


def _source(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def pad(sheet: int, strokes: list[Any], store: Callable[[list[Any]], None]) -> None:
    """The drawing pad, which opens with these strokes and hands any change to `store`."""
    key = f"pad_{sheet}"
    component = st.components.v2.component("pad", html=_PAD, css=_source("pad.css"), js=_source("pad.js"))
    component(
        key=key,
        data={"sheet": sheet, "strokes": strokes},
        default={"strokes": None},
        on_strokes_change=lambda: store(st.session_state[key]["strokes"] or []),
    )


def scrub(cutters: Sequence[Cutter]) -> None:
    """Let the Segments slider move the cuts while it is being dragged."""
    edges = [
        [cutter.outline(count)[0].round(1).tolist() for cutter in cutters]
        for count in range(MOST_SEGMENTS, 0, -1)
    ]
    with st.container(key="unseen"):
        st.components.v2.component("scrub", js=_source("scrub.js"))(key="scrub", data={"edges": edges[::-1]})
