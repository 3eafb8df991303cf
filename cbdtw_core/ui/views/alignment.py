"""The views of the Alignment page."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from cbdtw_core.analyses.retrieval import Index
from cbdtw_core.analyses.retrieval.context import QUERIES, populations
from cbdtw_core.analyses.retrieval.evaluation import labelled
from cbdtw_core.base.errors import InputError
from cbdtw_core.export import tables
from cbdtw_core.figures import captions, ink
from cbdtw_core.figures.alignment import joined_figure, matrix_figure, warped_figure
from cbdtw_core.figures.collection import populations_figure
from cbdtw_core.figures.planes import planes_figure
from cbdtw_core.figures.retrieval import parts_figure
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.explain import explain
from cbdtw_core.pipeline.measures import MEASURES, title
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import controls, show, take_away, work

_BESIDE = ("cbdtw", "segpca", "spca", "dtw")
CELLS = "Cell by cell"


def distances(workspace: Workspace) -> dict[str, float]:
    """The pair's distance under the main measures. One that cannot be had at once says why instead."""
    found, names = {}, dict.fromkeys([workspace.settings.measure, *_BESIDE])
    with st.container(horizontal=True, gap="medium"):
        for name in names:
            try:
                heading, value = _distance(workspace, name)
                found[heading] = value
                st.metric(
                    heading,
                    f"{value:,.0f}" if value >= 1000 else f"{value:.4g}",
                    help=f"{MEASURES[name].help} Each measure has its own scale; 0 means identical.",
                    width=130,
                )
            except show.Unfinished:
                pass
            except InputError as error:
                st.metric(MEASURES[name].title, None, help=show.literal(error), width=130)
    return found


def _distance(workspace: Workspace, measure: str) -> tuple[str, float]:
    (a, b), stored, settings = workspace.pair, workspace.stored, workspace.pair_settings(measure=measure)
    key = "distance", a, b, stored, settings
    value = work.needed(
        workspace, key, title(settings), lambda told: workspace.fit_of(stored, settings, told).distance(a, b)
    )
    return title(settings), value


def aligned(workspace: Workspace, **changes: Any) -> Alignment:
    (a, b), stored, settings = workspace.pair, workspace.stored, workspace.pair_settings(**changes)
    key, name = ("alignment", a, b, stored, settings), f"Aligning by {title(settings)}"
    return work.needed(
        workspace, key, name, lambda told: workspace.fit_of(stored, settings, told).align(a, b)
    )


def chosen_cell(workspace: Workspace, alignment: Alignment) -> tuple[int, int] | None:
    with suppress(ValueError):
        i, j = (int(number) - 1 for number in workspace.view("cell", "", until="settings").split("-"))
        if 0 <= i < alignment.local.shape[0] and 0 <= j < alignment.local.shape[1]:
            return i, j
    return None


def signatures(workspace: Workspace, alignment: Alignment) -> None:
    cell = chosen_cell(workspace, alignment)
    drawing, choice = st.columns([5, 1], vertical_alignment="center")
    views = {
        "Matches": (ink.matched_figure, captions.MATCHED_INK),
        "Differences": (ink.differences_figure, captions.DIFFERENCES),
    }
    help = "By which stretches were matched, or by how well they match."
    draw, caption = views[
        choice.radio("Colour the ink", list(views), help=help, **controls.view("ink", "Matches", views))
    ]
    with drawing:
        show.chart(draw(alignment, cell), caption, "ink_chart")


def matrix_and_series(workspace: Workspace, alignment: Alignment) -> None:
    def choose(point: dict[str, Any]) -> None:
        workspace.look(cell=f"{round(point['y'])}-{round(point['x'])}", view=CELLS)

    cell, other = chosen_cell(workspace, alignment), None
    left, right = st.columns([5, 6], gap="medium")
    with right, st.container(horizontal=True, vertical_alignment="center"):
        view = _switch(
            "Series",
            ["Joined", "Before and after"],
            "series",
            "The matches, or the series with time bent to fit.",
        )
        if alignment.segmentations and st.toggle(
            "Plain DTW too",
            **controls.view("dtw", False),
            help="Draw DTW's sample-by-sample alignment, dotted, on the same figures.",
        ):
            with left, show.errors():
                other = aligned(workspace, measure="dtw")
    with left:
        local = (
            _switch(
                "Matrix",
                ["Cumulative", "Local"],
                "matrix",
                "The running totals, or each cell's own distance.",
            )
            == "Local"
        )
        caption = (
            f"{captions.LOCAL if local else captions.CUMULATIVE} Click a cell to see it worked out below."
        )
        show.chart(matrix_figure(alignment, local, cell, other), caption, "matrix_chart", choose)
    with right:
        if view == "Joined":
            show.chart(joined_figure(alignment, cell, other), captions.JOINED, "series_chart")
        else:
            show.chart(
                warped_figure(alignment),
                "After warping, matched stretches lie on top of each other.",
                "series_chart",
            )


def _switch(label: str, options: list[str], key: str, help: str) -> str:
    return controls.switch(label, options, key, help, label_visibility="collapsed")


def cell_by_cell(workspace: Workspace, alignment: Alignment) -> None:
    path, cell = [(i, j) for i, j in alignment.path.tolist()], chosen_cell(workspace, alignment)

    def step(number: int) -> None:
        workspace.look(cell="-".join(str(k + 1) for k in path[number - 1]) if number else "")

    position = controls.bound("path_step", path.index(cell) + 1 if cell in path else 0, step)
    st.slider(
        "Step along the path", 0, len(path), help="Each step is one matched pair; 0 is none.", **position
    )
    if cell is None:
        st.caption(
            "Move this slider or click a cell of the matrix, and its local distance is worked out here."
        )
        return
    worked, item = explain(alignment, *cell), "Segment" if alignment.segmentations else "Sample"
    left, right = (
        st.columns(2, vertical_alignment="center") if alignment.segmentations else (st.container(), None)
    )
    with left:
        st.markdown(
            f"**{item} {cell[0] + 1} of A against {item.lower()} {cell[1] + 1} of B**, "
            f"{'on' if worked.on_path else 'off'} the path."
        )
        if worked.angles.size:
            st.markdown(
                f"Principal angles between their planes: {', '.join(f'{angle:.1f}°' for angle in worked.angles)}."
            )
        st.latex(worked.working)
        st.markdown(worked.total)
    if right:
        with right:
            chosen = [(side, alignment.segmentations[side], cell[side]) for side in (0, 1)]
            show.chart(
                planes_figure(chosen),
                "Both segments about their means, at one size. Planes that coincide mean the same correlation.",
                "planes_chart",
            )


def parts(alignment: Alignment) -> None:
    show.chart(parts_figure(alignment), captions.PARTS, "parts_chart")


def in_context(workspace: Workspace, alignment: Alignment) -> None:
    if (collection := workspace.pair_collection) is None:
        st.markdown(
            "Pick A and B from a labelled collection to see how their distance stands among its others."
        )
        navigation.link("data", "Upload a collection")
        return
    labelled(collection)
    groups = work.needed(
        workspace,
        ("populations", collection, alignment.settings),
        "Comparing the collection",
        lambda told: populations(Index(collection, alignment.settings, progress=told)),
    )
    same, other = groups.shares_below(alignment.distance)
    st.markdown(
        f"This pair is further apart than **{same:.0%}** of same-class pairs, and than **{other:.1%}** of other pairs."
    )
    figure = populations_figure(
        {"Same class": groups.same, "Other class": groups.other},
        alignment.distance,
        "This pair",
        f"{title(alignment.settings)} distance",
    )
    show.chart(
        figure,
        f"Distances from up to {QUERIES} of the collection's series to all the others. "
        "The less the two overlap, the better the measure.",
        "context_chart",
    )


def export(workspace: Workspace, alignment: Alignment, found: dict[str, float]) -> None:
    code = take_away.pair_code(workspace, alignment.settings)

    def report() -> str:
        from cbdtw_core.export.report import pair_report

        return pair_report(alignment, found, code)

    files: dict[str, Callable[[], str]] = {
        "path": lambda: tables.table_csv(tables.path_table(alignment)),
        "local": lambda: tables.matrix_csv(alignment.local),
        "cumulative": lambda: tables.matrix_csv(alignment.cumulative),
    }
    with st.container(horizontal=True):
        show.download("Report", report, "alignment.html", type="primary")
        for name, contents in files.items():
            show.download(f"{name.capitalize()} (CSV)", contents, f"{name}.csv")
    take_away.code(workspace, code)
