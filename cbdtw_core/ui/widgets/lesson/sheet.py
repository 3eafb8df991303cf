"""Questions on the page: each takes one answer, and then shows its mark and its working."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from cbdtw_core.base.errors import InputError
from cbdtw_core.lessons.questions import Question, Sheet
from cbdtw_core.ui.widgets import show
from cbdtw_core.ui.widgets.lesson.links import kept, note, noted

_MOST_SETS = 999


def counted_set(key: str = "set") -> tuple[int, Callable[[], None]]:
    """The number of the set of questions that the address names, and a way to go on to the next."""
    number = min(max(noted(key, 1), 1), _MOST_SETS)
    return number, lambda: note(key, number % _MOST_SETS + 1)


def sheet(asked: Sheet, renew: Callable[[], None]) -> None:
    answers: dict[int, str] = kept(asked.key, dict)
    with st.container(key="sheet"):
        for place, question in enumerate(asked.questions):
            with st.form(f"question_{place}", border=False), st.container(gap="xsmall"):
                _question(question, place, answers, f"answer_{asked.key}_{place}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{asked.score(answers)}**")
        st.button("New questions", on_click=renew, icon=":material/refresh:")
        with st.popover("Marked sheet", icon=":material/download:"):
            student = kept("student", lambda: {"name": ""})
            student["name"] = st.text_input(
                "Your name", student["name"], max_chars=80, key="student", live=True
            )
            show.download("Save", lambda: asked.marked(answers, student["name"]), "marked sheet.html")


def _question(question: Question, place: int, answers: dict[int, str], key: str) -> None:
    given, label = answers.get(place), f"Answer {place + 1}"
    st.markdown(f"**{place + 1}.** {question.text}")
    with st.container(horizontal=True, vertical_alignment="center"):
        shared: dict[str, Any] = {"key": key, "disabled": given is not None, "label_visibility": "collapsed"}
        if question.options:
            chosen = None if given is None else question.options.index(given)
            answer = st.radio(label, question.options, chosen, horizontal=True, **shared)
        else:
            answer = st.text_input(label, given or "", 24, width=190, autocomplete="off", **shared)
        is_sent = st.form_submit_button("Check", key=f"check_{place}", disabled=given is not None)
    if given is not None:
        mark = (
            ":green[**✓ Right.**]"
            if question.is_right(given)
            else f":red[**✗ Answer: {question.solution}.**]"
        )
        st.markdown(f"{mark} {show.literal(question.working)}")
    elif is_sent:
        try:
            question.is_right(answer := answer or "")
        except InputError as error:
            show.problem(error)
        else:
            answers[place] = answer
            st.rerun()
