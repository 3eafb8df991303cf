"""The frame of a lesson: numbered steps, one in view at a time, and questions to predict and reveal."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cbdtw_core.ui.widgets import controls, show

# Larger type, for the back of the room.
_PROJECTOR = """<style>
.st-key-lesson [data-testid="stMarkdown"] :is(p, li) { font-size: 1.15rem; }
.st-key-lesson :is([data-testid="stCaptionContainer"], label, button) p { font-size: 1rem !important; }
.st-key-lesson [data-testid="stTextInput"] input { font-size: 1.15rem; word-spacing: 0.35em; }
.st-key-lesson h2 { padding: 0 0 0.4rem; }
</style>"""
# Under Streamlit, plotly does not save a dragged camera, so the next frame would snap the view back.
_KEEP_CAMERA = """<script>
window.keepCamera ??= ({target}) => {
    const plot = target.closest?.(".js-plotly-plot");
    const camera = plot?._fullLayout?.scene?.camera;
    if (camera) plot.layout.scene.camera = camera;
};
document.addEventListener("pointerdown", window.keepCamera, true);
</script>"""


def steps(views: dict[str, Callable[[], object]], short: Sequence[str] = ()) -> None:
    """Show the step that the address names (`?part=2`), with a way to the others by their `short` titles."""
    titles = list(views)
    numbers = list(range(1, len(titles) + 1))
    part = next((number for number in numbers if str(number) == st.query_params.get("part")), 1)
    st.html(_PROJECTOR)
    # Streamlit's own binding would put the whole label in the address, where a number is wanted.
    st.segmented_control(
        "Step",
        numbers,
        format_func=lambda number: f"{number} · {(short or titles)[number - 1]}",
        required=True,
        help="The lesson's steps, in order.",
        label_visibility="collapsed",
        **controls.bound("lesson_part", part, _go),
    )
    with st.container(key="lesson"), show.errors():
        st.header(titles[part - 1], anchor=False)
        views[titles[part - 1]]()
    if part < len(titles):
        st.button(
            f"Next: {titles[part]}",
            on_click=_go,
            args=(part + 1,),
            type="primary",
            help="Go on to the next step.",
        )
    st.html(_KEEP_CAMERA, unsafe_allow_javascript=True)


def _go(part: int) -> None:
    st.query_params["part"] = str(part)


def stage(idea: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """A column that opens with the step's idea and takes its controls, and a wider one for its picture."""
    words, picture = st.columns([2, 3], gap="large")
    words.markdown(idea)
    return words, picture


def linked(key: str, help: str) -> dict[str, Any]:
    """The arguments that keep a widget's value in the address, and from one step to the next."""
    return {"key": key, "help": help, "bind": "query-params", "persist_state": "page"}


def switch(label: str, options: Sequence[str], key: str, help: str) -> str:
    """One of a few options, at first the first."""
    return st.segmented_control(
        label, options, default=options[0], required=True, wrap=True, **linked(key, help)
    )


def question(text: str, answer: str) -> None:
    """A question whose answer stays folded until the class has made its prediction."""
    st.markdown(f"**{text}**")
    with st.expander("Reveal", icon=":material/visibility:", type="compact"):
        st.markdown(answer)
