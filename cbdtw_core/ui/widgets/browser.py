"""Drawing, which has to happen in the browser."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from cbdtw_core.base.paths import STATIC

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
