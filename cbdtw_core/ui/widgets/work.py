"""Work that may take a while. It runs off the script's thread, and after a second shows progress and Cancel."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cbdtw_core.analyses.retrieval import Index
from cbdtw_core.base.settings import Settings
from cbdtw_core.compute.parallel import Progress, quietly
from cbdtw_core.ui.state.jobs import Job
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import show

T = TypeVar("T")
_PATIENCE = 0.8
_GLANCE = 0.05
_LINGER = 1.5
_REDRAW = 0.25


@dataclass
class _Run:
    """The jobs that this run of the script has asked for, those that it shows unfinished, and its patience left."""

    names: set[str] = field(default_factory=set)
    unfinished: list[Job] = field(default_factory=list)
    patience: float = _PATIENCE


def needed(
    workspace: Workspace,
    key: Hashable,
    name: str,
    compute: Callable[[Progress], T],
    *,
    ask: bool = False,
    keep: bool = True,
) -> T:
    """The result under `key`. Until it is there, its progress stands in for the rest of the block.

    That block is the nearest `show.errors()`, tab or page. The page is run again when the work is done.

    Args:
        key: everything that the result depends on. Work of the same name for another key is stopped.
        name: what the visitor is told is going on.
        compute: runs on another thread, so it must not call Streamlit or read the workspace's picks.
        ask: wait for the visitor to press Start.
        keep: whether the result is worth its place in the cache.
    """
    run, place, slot = st.session_state.work, st.empty(), name
    while slot in run.names:
        slot += " "
    run.names.add(slot)
    if key in workspace.results:
        workspace.jobs.drop(slot)
        return workspace.remember(key, lambda: compute(quietly))

    def cached(progress: Progress) -> T:
        return workspace.remember(key, lambda: compute(progress)) if keep else compute(progress)

    def start() -> Job:
        return workspace.jobs.ensure(slot, key, cached, workspace.still_as_now())

    def restart() -> None:
        if (job := workspace.jobs[slot]) and job.is_cancelled:
            workspace.jobs.drop(slot)
        start()

    job = workspace.jobs[slot]
    if job and job.key != key:
        workspace.jobs.drop(slot)
        job = None
    if (job is None and ask) or (job and job.is_cancelled):
        with place.container(horizontal=True, vertical_alignment="center"):
            help = "You can cancel at any time."
            st.button("Start", f"start_{slot}", help, restart, type="primary", icon=":material/play_arrow:")
            st.markdown(f"{show.literal(name)}{': cancelled' if job else ' may take a while'}.")
        raise show.Unfinished
    job, began = start(), monotonic()
    job.ended.wait(max(min(run.patience, job.started + _PATIENCE - began), _GLANCE))
    run.patience -= monotonic() - began
    if job.ended.is_set() and not job.is_cancelled:
        return job.result()
    _panel(place, slot, job)
    raise show.Unfinished


def result(
    workspace: Workspace, key: Hashable, name: str, compute: Callable[[Progress], T], *, ask: bool = False
) -> T | None:
    """As `needed`, but None until the result is there, so that the page can go on without it."""
    try:
        return needed(workspace, key, name, compute, ask=ask)
    except show.Unfinished:
        return None


def index(workspace: Workspace, settings: Settings, name: str) -> Index:
    """The collection's index."""
    data = workspace.collection
    return needed(
        workspace, ("index", data, settings), name, lambda told: Index(data, settings, progress=told)
    )


def begin_run() -> None:
    st.session_state.work = _Run()


def end_run(workspace: Workspace) -> None:
    """Show the work that is going on out of sight, and give unfinished work a last moment."""
    run = st.session_state.work
    workspace.jobs.tidy(run.names)
    for name, job in workspace.jobs.running().items():
        if name not in run.names:
            _panel(st.empty(), name, job)
    # The old figures stay on the page until the script ends, so work of a second or two does not make it jump.
    deadline = monotonic() + _LINGER
    # Reading the session's state lets anything that the visitor does cut in.
    while st.session_state.work.unfinished and monotonic() < deadline:
        sleep(_GLANCE)
        if not all(job.is_running for job in run.unfinished):
            st.rerun()


def _panel(place: DeltaGenerator, name: str, job: Job) -> None:
    with place.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", f"cancel_{name}", "Stop this work.", job.cancel)
        with st.container():
            _bar(name, job)
    st.session_state.work.unfinished.append(job)


@st.fragment(run_every=_REDRAW)
def _bar(name: str, job: Job) -> None:
    if not job.is_running:
        st.rerun()
    stage = f": {job.stage[0].lower()}{job.stage[1:]}" if job.stage and job.stage != name else ""
    st.progress(job.share, show.literal(f"{name.strip()}{stage}… {monotonic() - job.started:.0f} s"))
