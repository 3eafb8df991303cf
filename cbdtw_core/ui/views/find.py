"""The parts of the Find page."""

from base64 import b64encode
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from cbdtw_core.analyses.recordings import Match, Matches, find
from cbdtw_core.base import limits
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.series import Series
from cbdtw_core.export import recordings as export
from cbdtw_core.figures.recordings.lanes import Lanes, Window
from cbdtw_core.figures.recordings.matches import CAPTION, matches_figure, thumbnail
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.picks import Pick
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.views import recordings
from cbdtw_core.ui.views.recordings import RECORDING
from cbdtw_core.ui.widgets import controls, show, sources, take_away, work

EXAMPLES = Pick(
    "examples",
    "Examples",
    "examples",
    "several",
    sample=RECORDING.sample,
    members=None,
    help="Of several, the typical one is sought.",
)
_SEEK = ("A stretch", "Examples")
_FLUSH = (2722, 2792)
"""What is sought in the bundled recording, until something else is."""
_MOST = 50


class Question(NamedTuple):
    """What is sought where: a `stretch` of the recording, or else the `examples`."""

    recording: Series
    within: Series | Dataset
    stretch: Window | None
    examples: tuple[Series, ...]
    channels: tuple[str, ...] | None
    most: int


def count() -> int:
    return int(
        st.slider(
            "Matches", 1, _MOST, help="How many to show.", **controls.view("matches", 12, range(1, _MOST + 1))
        )
    )


def question(
    workspace: Workspace, recording: Series, channels: tuple[str, ...] | None, most: int
) -> Question:
    """The controls that say what is sought, and where."""
    stretch, examples, source = None, tuple[Series, ...](), workspace.source(RECORDING)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help = "A stretch of this recording, or series from elsewhere."
        if controls.switch("Seek", _SEEK, "seek", help) == _SEEK[0]:
            stretch = _stretch(workspace, recording)
        else:
            with st.container():
                examples = sources.several(workspace, EXAMPLES)
        everywhere = len(source.data) > 1 and st.toggle(
            f"In all {len(source.data):,} series of its collection", **controls.view("everywhere", False)
        )
    return Question(recording, source.data if everywhere else recording, stretch, examples, channels, most)


def _stretch(workspace: Workspace, recording: Series) -> Window | None:
    is_bundled = workspace.source(RECORDING).id == RECORDING.sample
    places, ends = range(len(recording) + 1), []
    for label, name, default in zip(("From sample", "To sample"), ("start", "stop"), _FLUSH, strict=True):
        value = min(max(workspace.view(name, default * is_bundled, until="picks"), 0), places[-1])
        shown = controls.bound(name, value, lambda new, name=name: workspace.look(**{name: new}))  # type: ignore[misc]
        ends.append(int(st.number_input(label, 0, places[-1], width=140, **shown)))
    return (ends[0], ends[1]) if ends[1] - ends[0] >= limits.MIN_SAMPLES else None


def found(workspace: Workspace, asked: Question) -> Matches | None:
    """The matches, once there is something to seek and the search has ended. The chart does not wait for them."""
    recording, within, stretch, examples, channels, most = asked
    if stretch:
        name = f"{recording.name} from {recording.when(stretch[0])}"
        examples = (replace(recording[slice(*stretch)], name=name, notes=()),)
    if examples:
        with show.errors():
            return work.needed(
                workspace,
                ("find", asked),
                "Searching",
                lambda progress: find(examples, within, most, channels=channels, progress=progress),
            )
    return None


def answer(workspace: Workspace, asked: Question, matches: Matches | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        is_dragged = workspace.view("seek", _SEEK[0]) == _SEEK[0]
        prompt = "Drag across a stretch to seek it." if is_dragged else "Choose or upload examples to seek."
        st.subheader(prompt if matches is None else matches.summary, anchor=False, width="content")
        if matches:
            recordings.keep(workspace, "Keep the matches", matches.stretches)
    lanes = Lanes(asked.recording, asked.channels or asked.recording.channels)
    recordings.chart(
        lanes,
        lambda window: matches_figure(
            matches or (), lanes, window, asked.stretch, dragmode="select", selectdirection="h"
        ),
        f"Drag across a stretch to seek it; it turns blue. {CAPTION}",
        lambda stretch: workspace.look(seek=_SEEK[0], start=stretch[0], stop=stretch[1]),
    )


def thumbnails(matches: Matches) -> None:
    with st.container(key="thumbnails"):
        for rank, match in enumerate(matches, 1):
            label = _label(rank, match, len(matches.recordings) > 1)
            st.button(label, f"match_{rank}", on_click=_open, args=(match,), width="stretch")
    st.caption("Each match is drawn over the query, which is blue. Click one to see the two aligned.")


def _open(match: Match) -> None:
    navigation.open_pair(match.query, match.compared, match.settings)


def _label(rank: int, match: Match, named: bool) -> str:
    picture = b64encode(thumbnail(match).encode()).decode()
    where = show.literal(f"{match.series.name}, " * named + match.series.when(match.start))
    verdict = "closer than chance" if match.closer_than_chance else "could be chance"
    verdict = verdict if match.distance else "an exact copy"
    return f"![](data:image/svg+xml;base64,{picture}) **{rank}** · {where}  \n:gray[{verdict}]"


def table(matches: Matches) -> None:
    show.table(export.matches_table(matches), "matches")
    st.caption("These distances rank the matches of this search. Alignment measures a pair on its own scale.")


def take_it_away(workspace: Workspace, asked: Question, matches: Matches) -> None:
    inputs = {"data": asked.within} if isinstance(asked.within, Dataset) else {}
    query = "recording[{}:{}]".format(*asked.stretch) if asked.stretch else "examples"
    chosen = f", channels={asked.channels!r}" if asked.channels else ""
    line = f"result = cb.find({query}, {'data' if inputs else 'recording'}, k={asked.most}{chosen})"
    examples = {} if asked.stretch else {"examples": asked.examples}
    code = take_away.script(workspace, line, **inputs, recording=asked.recording, **examples)
    show.download("Report", lambda: export.matches_report(matches, code), "matches.html", type="primary")
    take_away.code(workspace, code)
