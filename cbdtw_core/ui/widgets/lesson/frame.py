"""The frame of a lesson: numbered steps, one in view at a time."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cbdtw_core.ui.widgets import controls, show
from cbdtw_core.ui.widgets.lesson.browser import component
from cbdtw_core.ui.widgets.lesson.links import note, noted


class Step(NamedTuple):
    """`part` names the step in an address. By default it is its number among those that have no name."""

    short: str
    title: str
    view: Callable[[], object]
    part: str = ""


def steps(*offered: Step) -> None:
    """Show the step that the address names (`?part=2`), with a way to the others."""
    unnamed = iter(range(1, len(offered) + 1))
    parts = [step.part or str(next(unnamed)) for step in offered]
    at = parts.index(part) if (part := noted("part", "1")) in parts else 0

    def go(place: int) -> None:
        note("part", parts[place])

    with st.container(key="steps"):
        st.pills(
            "Step",
            range(len(offered)),
            format_func=lambda place: f"{place + 1} · {offered[place].short}",
            required=True,
            wrap=True,
            label_visibility="collapsed",
            **controls.bound("lesson_part", at, go),
        )
    with st.container(key="lesson"), show.errors():
        st.header(offered[at].title, anchor=False)
        offered[at].view()
    for following in offered[at + 1 : at + 2]:
        st.button(f"Next: {following.title}", on_click=go, args=(at + 1,), type="primary")
    with st.container(key="unseen"):
        component("frame", isolate_styles=False)(key="lesson_frame", data=parts[at])


def stage(idea: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """A column that opens with the step's idea and takes its controls, and a wider one for its picture."""
    words, picture = st.columns([2, 3], gap="medium")
    words.markdown(idea)
    return words, picture
