"""The map of the Groups page, and beside it what was chosen on it: a typical series, or a departure from one."""

from collections.abc import Iterable, Sequence

import streamlit as st

from cbdtw_core.analyses.groups import Departure, Groups, Typical
from cbdtw_core.analyses.groups.usual import heeded
from cbdtw_core.compute.parallel import Progress
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.export.groups import stretches_table, typical_table
from cbdtw_core.export.tables import table_csv
from cbdtw_core.figures import groups as figures
from cbdtw_core.figures.groups import captions
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.views import groups as views
from cbdtw_core.ui.widgets import controls, show, sources, work
from cbdtw_core.ui.widgets.titled import titled

_LASSO, _NOBODY = "lasso", -1
_PLOTLY = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["select2d", "zoomIn2d", "zoomOut2d", "autoScale2d"],
}
_MOST_OPENED = 16


def explore(workspace: Workspace, groups: Groups) -> None:
    left, right = st.columns([5, 6], gap="medium")
    called = views.names(workspace, groups)
    with right, st.container(horizontal=True, wrap=False):
        position = _series(workspace, groups)
        members = _examples(workspace, groups, called, position)
    with left:
        is_lassoed = workspace.view("of", None, until="settings") == _LASSO
        _map(workspace, groups, called, members if is_lassoed else [], position)
    with right, show.errors():
        if not members:
            st.info("There is no other series here to hold this one against. Choose more under Typical of.")
            return
        usual, found = _judged(workspace, groups, members, position)
        if found:
            _departure(found)
        else:
            _typical(usual)
        _pair(groups, usual, found)
        show.notes(note for note in (found or usual).notes if note not in groups.notes)


def _series(workspace: Workspace, groups: Groups) -> int | None:
    """The series whose departure is shown. Among a few, that is at first the oddest."""
    titles = {_NOBODY: "None"} | {k: f"{k}: {sources.title(each)}" for k, each in enumerate(groups.data)}
    first = groups.oddest if 2 < len(groups.data) <= _MOST_OPENED else _NOBODY
    current = workspace.view("series", first, titles, until="picks")
    help = "Its departure is shown. It is left out of the typical series that it is held against."
    titled("Series", "series", titles, current, help=help)
    return None if current == _NOBODY else int(current)


def _examples(workspace: Workspace, groups: Groups, called: Sequence[str], position: int | None) -> list[int]:
    """The positions of the series that make the typical one: a group, a class, or those in the lasso."""
    choices = {
        str(k): (
            f"{name}{f', group {k}' * (called.count(name) > 1)} ({groups.sizes[k]:,})",
            (groups.labels == k).nonzero()[0].tolist(),
        )
        for k, name in enumerate(called)
    }
    for k, label in enumerate(groups.data.labels):
        if label is not None:
            choices.setdefault(f"={label}", (f"label {label}", []))[1].append(k)
    if lassoed := _unpacked(workspace.view("lasso", "", until="picks"), len(groups.data)):
        choices = {_LASSO: (f"the lasso ({len(lassoed):,})", lassoed)} | choices
    peers = [] if position is None else groups.peers(position).tolist()
    current = workspace.view("of", None, choices, until="settings") or str(
        groups.labels[peers[0]] if len(peers) else 0
    )
    help = "The series that are averaged. You can also draw a lasso around some on the map."
    titled("Typical of", "of", {key: title for key, (title, _) in choices.items()}, current, help=help)
    return [k for k in choices[current][1] if k != position]


def _map(
    workspace: Workspace, groups: Groups, called: Sequence[str], lassoed: list[int], position: int | None
) -> None:
    def choose() -> None:
        selection = st.session_state[key].selection
        chosen = {point["customdata"] for point in selection.points if "customdata" in point}
        if len(chosen) > 1:
            workspace.look(lasso=_packed(chosen), of=_LASSO, series=_NOBODY)
        elif chosen:
            workspace.look(series=chosen.pop(), of=_LASSO if lassoed else None)

    key = "map_chart"
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        # Streamlit turns clicks off while the lasso is in hand, so the two take turns.
        help = "Click a series to see how it departs, or draw around several to see their typical one."
        tool = controls.switch("Tool", ["Click", "Lasso"], "tool", help, label_visibility="collapsed")
        figure = figures.map_figure(
            groups, called, views.by_label(groups), lassoed, position, tool == "Lasso"
        )
    st.plotly_chart(figure, key=key, config=_PLOTLY, on_select=choose, selection_mode=("points", "lasso"))
    st.caption(f"{captions.MAP} {help}")


def _packed(positions: Iterable[int]) -> str:
    """Positions as the bits of one number, which an address has room for."""
    return f"{sum(1 << position for position in positions):x}"


def _unpacked(text: str, count: int) -> list[int]:
    bits = int(text, 16) if text and set(text) <= set("0123456789abcdef") else 0
    return [position for position in range(count) if bits >> position & 1]


def _judged(
    workspace: Workspace, groups: Groups, members: list[int], position: int | None
) -> tuple[Typical, Departure | None]:
    examples, settings = tuple(groups.data[k] for k in members), heeded(groups.settings)
    series = None if position is None else groups.data[position]

    def compute(progress: Progress) -> tuple[Typical, Departure | None]:
        usual = Typical(Dataset(examples), settings, progress)
        usual.spread  # noqa: B018
        return usual, None if series is None else usual.departure(series)

    return work.needed(workspace, ("typical", examples, series, settings), "Averaging", compute)


def _typical(usual: Typical) -> None:
    if usual.mean.is_pen:
        show.chart(figures.halo_figure(usual), captions.HALO, "halo_chart")
    show.chart(figures.band_figure(usual), captions.BAND, "band_chart")
    show.download("Typical series", lambda: table_csv(typical_table(usual)), "typical.csv", type="tertiary")


def _departure(found: Departure) -> None:
    st.markdown(f"**{found.standing}** {show.literal(found.summary)}")
    if found.typical.mean.is_pen:
        show.chart(figures.ink_departure_figure(found), captions.INK_DEPARTURE, "halo_chart")
    show.chart(figures.departure_figure(found), captions.DEPARTURE, "band_chart")
    if found.stretches:
        with st.expander(f"Every departure ({len(found.stretches):,})"):
            show.table(stretches_table(found), "departures")


def _pair(groups: Groups, usual: Typical, found: Departure | None) -> None:
    """The most typical example, with the series on show or else with the least typical."""
    a, b = usual.examples[usual.central[0]], found.series if found else usual.examples[usual.central[-1]]
    help = f"Open {show.literal(a.name)}, the most typical, and {show.literal(b.name)} on the Alignment page."
    if a is not b:
        pair, icon = (a, b, groups.settings), ":material/conversion_path:"
        st.button("Open on Alignment", "open_pair", help, navigation.open_pair, pair, icon=icon)
