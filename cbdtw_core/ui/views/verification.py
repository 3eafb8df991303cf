"""The Verify page's case: its picks, its verdicts and its evidence."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import streamlit as st

from cbdtw_core.analyses.verification import Case, verify
from cbdtw_core.analyses.verification.case import LIMITS, notes_of
from cbdtw_core.analyses.verification.protocol import writers
from cbdtw_core.analyses.verification.score import REFERENCES as USUAL_COUNT
from cbdtw_core.base.numbers import number
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.readers import write_svc2004
from cbdtw_core.data.samples import SAMPLES
from cbdtw_core.data.series import Series
from cbdtw_core.export.verification import case_report, verdict_table
from cbdtw_core.figures import verification as figures
from cbdtw_core.figures.verification import captions
from cbdtw_core.ui.state.picks import COLLECTION, A, Pick
from cbdtw_core.ui.state.sources import Source
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import controls, show, take_away, work
from cbdtw_core.ui.widgets.titled import titled

REFERENCES = Pick(
    "references",
    "References",
    "references",
    "several",
    members=tuple(f"U1S{attempt}" for attempt in range(1, USUAL_COUNT + 1)),
    help="Signatures that are known to be the writer's. Five or more are best.",
)
QUESTIONED = Pick(
    "questioned",
    "Questioned",
    "questioned",
    "several",
    members=("U1S21",),
    follows=A,
    help="Signatures to judge.",
)
DATABASE = Pick(
    "database",
    "Database",
    "a database",
    "collection",
    follows=COLLECTION,
    help="Many writers' signatures, with forgeries if there are any.",
)
_LOOKS = {"genuine": ("green", "verified"), "forged": ("red", "gpp_bad"), "inconclusive": ("orange", "help")}


def writer(workspace: Workspace) -> None:
    """A short cut that takes the references from the database. It shows whose they are, if they are one writer's."""
    data, references = workspace.dataset(DATABASE), workspace.several(REFERENCES)
    known = writers(series for series in data if series.is_pen)
    current = next((name for name, own in known.items() if references and set(references) <= set(own)), None)

    def choose(name: str | None) -> None:
        if name is None:
            return
        # A sample's questioned signature goes with its writer; the visitor's own stays.
        if not any(map(workspace.is_own, workspace.several(QUESTIONED))):
            forgeries = [series for series in data if series.writer == name and series.label is None]
            workspace.use(QUESTIONED, *(forgeries or known[name][USUAL_COUNT:])[:1])
        others = [series for series in known[name] if series not in workspace.several(QUESTIONED)]
        workspace.use(REFERENCES, *others[:USUAL_COUNT])

    st.selectbox(
        "Writer",
        list(known),
        None,
        placeholder="Someone else",
        help=f"Take the references from a writer in {show.literal(data.name)}.",
        disabled=not known,
        **controls.bound("writer_of_references", current, choose),
    )


def cases(workspace: Workspace) -> list[Case]:
    questioned, references = workspace.several(QUESTIONED), workspace.several(REFERENCES)
    if not questioned or not references:
        lacking = "a questioned signature" if references else "some genuine signatures as references"
        st.info(f"Choose, upload or draw {lacking}.", icon=":material/draw:")
        raise show.Unfinished
    if any(map(workspace.is_own, questioned)) and not any(map(workspace.is_own, references)):
        st.info(
            "These references are a sample's. To judge your own signature, upload or draw genuine ones by its writer.",
            icon=":material/info:",
        )
    return work.needed(
        workspace,
        ("verify", questioned, references),
        "Judging",
        lambda progress: verify(questioned, references, progress=progress),
    )


def chosen(workspace: Workspace, found: Sequence[Case]) -> Case:
    """The one case, or a table of all and the one that is to be looked at."""
    if len(found) == 1:
        return found[0]
    table, choice = st.columns([3, 1])
    with table:
        show.table(verdict_table(found), "verdicts")
    titles = {k: f"{k}. {case.questioned.name}" for k, case in enumerate(found, 1)}
    shown: int = workspace.view("case", 1, titles, "picks")
    with choice:
        titled("Evidence for", "case", titles, shown)
    return found[shown - 1]


def verdict(workspace: Workspace, case: Case) -> None:
    words, picture = st.columns([2, 3])
    with words:
        colour, icon = _LOOKS[case.verdict]
        st.subheader(f":{colour}[:material/{icon}: {case.finding.capitalize()}]", anchor=False)
        st.markdown(f"**{show.literal(case.questioned.name)}**. {show.literal(case.summary)}")
        if not case.copy_of:
            _numbers(case)
    work.needed(workspace, ("departure", case), "Averaging the references", lambda _: case.departure)
    if case.is_signature:
        with picture:
            show.chart(figures.plot(case), captions.INK, "ink_chart")
    show.notes(notes_of([case], _brought(workspace)))


def _brought(workspace: Workspace) -> list[Dataset]:
    """The visitor's own uploads that the case draws on."""
    members = workspace.several(QUESTIONED) + workspace.several(REFERENCES)
    sources = dict.fromkeys(map(workspace.source_of, members))
    return [source.data for source in sources if source and source.is_own]


def _numbers(case: Case) -> None:
    with st.container(horizontal=True):
        if case.error_rates:
            help = "How many times as likely this is for a genuine signature as for a skilled forgery."
            st.metric("Likelihood ratio", case.ratio_text, help=help)
        st.metric("Score", number(case.score), help="Lower is more like the references.")
    st.caption(show.literal(case.expectation))


def bands(case: Case) -> None:
    show.chart(figures.bands_figure(case), captions.BANDS, "bands_chart")
    if case.is_signature:
        show.chart(figures.lifts_figure(case), captions.LIFTS, "lifts_chart")


def replay(case: Case) -> None:
    show.chart(figures.replay_figure(case), captions.REPLAY, "replay_chart")


def references(case: Case) -> None:
    show.chart(figures.references_figure(case), captions.REFERENCES, "references_chart")


def limits() -> None:
    st.markdown("\n".join(f"- {limit}" for limit in LIMITS))


def export(workspace: Workspace, found: Sequence[Case]) -> None:
    questioned, known = workspace.several(QUESTIONED), workspace.several(REFERENCES)
    code = take_away.script(
        workspace, "result = cb.verify(questioned, references)", questioned=questioned, references=known
    )
    sources = {series: workspace.source_of(series) for series in (*questioned, *known)}
    read = _brought(workspace)
    show.download(
        "Report",
        lambda: case_report(found, (file for each in sources.items() for file in _files(*each)), code, read),
        "genuine-or-forged.html",
        type="primary",
    )
    take_away.code(workspace, code)


def _files(series: Series, source: Source | None) -> Iterator[tuple[str, bytes]]:
    """The files that a series came from or, for a drawing, the one that it is saved as."""
    if source and not source.is_own:
        yield SAMPLES[source.id].path.name, SAMPLES[source.id].path.read_bytes()
    elif source and source.files and series not in source.added:
        named = [file for file in source.files if series.name in (file.name, PurePosixPath(file.name).stem)]
        yield from named or source.files
    elif series.is_pen:
        yield f"{series.name}, as an SVC2004 file", write_svc2004(series).encode()
