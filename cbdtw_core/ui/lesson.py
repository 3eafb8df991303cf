"""The frame of a lesson: numbered steps, one in view at a time, and questions to predict and reveal."""

from collections.abc import Callable

import streamlit as st

from cbdtw_core.ui import show

# Larger type, for the back of the room.
_PROJECTOR = """<style>
.st-key-lesson [data-testid="stMarkdownContainer"] :is(p, li) { font-size: 1.15rem; }
.st-key-lesson [data-testid="stCaptionContainer"] p { font-size: 1rem; }
</style>"""


def steps(views: dict[str, Callable[[], object]]) -> None:
    """Show the step that the address names (`?part=2`), with a way to the others."""
    titles = list(views)
    numbers = list(range(1, len(titles) + 1))
    st.html(_PROJECTOR)
    part = st.segmented_control(
        "Step",
        numbers,
        default=1,
        required=True,
        key="part",
        bind="query-params",
        help="The lesson's steps, in order.",
    )
    with st.container(key="lesson"), show.errors():
        st.header(titles[part - 1], anchor=False)
        views[titles[part - 1]]()
    if part < len(titles):
        st.button(
            f"Next: {titles[part]}",
            on_click=lambda: st.session_state.update(part=part + 1),
            type="primary",
            help="Go on to the next step.",
        )


def question(text: str, answer: str) -> None:
    """A question whose answer stays folded until the class has made its prediction."""
    st.markdown(f"**{text}**")
    with st.expander("Reveal", icon=":material/visibility:", type="compact"):
        st.markdown(answer)
