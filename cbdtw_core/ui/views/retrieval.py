"""The views of the Retrieval page."""

from collections.abc import Sequence

import streamlit as st

from cbdtw_core.analyses.retrieval import Index, Retrieval, evaluate, sweeps
from cbdtw_core.analyses.retrieval.context import MAP_SIDE, cluster
from cbdtw_core.analyses.retrieval.evaluation import labelled
from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.settings import CHOICES, Settings
from cbdtw_core.data.series import Series
from cbdtw_core.export import tables
from cbdtw_core.export.code import comparison_code
from cbdtw_core.figures import captions
from cbdtw_core.figures.base import BAD, GOOD, GREY, A
from cbdtw_core.figures.collection import map_figure, thumbnail
from cbdtw_core.figures.retrieval import recall_precision_figure, shares_figure, sweep_figure
from cbdtw_core.pipeline.measures import MEASURES, title
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.picks import COLLECTION
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import controls, show, sources, take_away, work

_CONTENDERS = {name: (title(Settings(measure=name)), {"measure": name}) for name in MEASURES} | {
    "weighted": ("Weighted SPCA", {"measure": "spca", "similarity": "weighted"}),
    "eros": ("Eros", {"measure": "spca", "similarity": "eros"}),
}
_FIRST = ("cbdtw", "cbdtw+", "segpca", "spca")
_NEIGHBOURS = 5
_SWEPT = 300
_MOST_BARS = 15
_NO_SCORES = "This fills in once a measure above has been scored."


def contenders(workspace: Workspace) -> list[Settings]:
    """Let the visitor choose measures, and return the settings of each."""
    names = st.pills(
        "Measures",
        list(_CONTENDERS),
        selection_mode="multi",
        format_func=lambda name: _CONTENDERS[name][0],
        wrap=True,
        **controls.view("measures", _FIRST, _CONTENDERS),
        help="\n\n".join(f"**{measure.title}**: {measure.help}" for measure in MEASURES.values()),
    )
    chosen = (changes for name, (_, changes) in _CONTENDERS.items() if name in names)
    return list(dict.fromkeys(workspace.settings_for(**changes) for changes in chosen))


def use_paper_settings(workspace: Workspace) -> None:
    workspace.change(**vars(Settings.paper()))


def can_score(workspace: Workspace) -> bool:
    """Whether the collection has the labels that scores need. If not, say what works without them."""
    try:
        labelled(workspace.collection)
    except InputError as error:
        st.info(f"**Neighbours** and the **Map** work, but there are no scores. {show.literal(error)}")
        return False
    return True


def compare(workspace: Workspace, measures: Sequence[Settings]) -> list[Retrieval]:
    """Each measure's retrieval, as the paper's graph and a table. One that cannot run says why."""
    collection = workspace.collection

    def one(settings: Settings) -> Retrieval | None:
        return work.result(
            workspace,
            ("retrieval", collection, settings),
            title(settings),
            lambda progress: evaluate(collection, settings, progress=progress),
        )

    results: list[Retrieval] = []
    problems = []
    for settings in measures:
        try:
            results += filter(None, [one(settings)])
        except InputError as error:
            problems.append(str(error))
    for problem in dict.fromkeys(problems):
        show.problem(problem)
    if results:
        left, right = st.columns([6, 5], gap="medium")
        with left:
            show.chart(recall_precision_figure(results), captions.RECALL_PRECISION, "curves_chart")
        with right:
            show.table(tables.comparison_table(results), "comparison")
            st.caption(
                "mAP is the mean precision over all right answers; accuracy is how often the nearest is right."
            )
            show.notes(note for result in results for note in result.notes if note not in collection.notes)
    return results


def neighbours(workspace: Workspace, measures: Sequence[Settings]) -> None:
    members = workspace.source(COLLECTION).members
    first = workspace.source(COLLECTION).pair[0].member or next(iter(members))
    query = members[
        st.selectbox(
            "Query",
            list(members),
            format_func=lambda name: sources.title(members[name], name),
            width=320,
            help="The series whose neighbours are wanted.",
            **controls.view("query", first, members, until="picks"),
        )
    ]
    st.caption(
        "The query in blue, then its nearest series under each measure: green is the query's class and red "
        "another. Press a name to see why it was chosen."
    )
    with st.container(key="nearest"):
        for settings in measures:
            with show.errors():
                _row(work.index(workspace, settings, f"Searching by {title(settings)}"), query)


def _row(index: Index, query: Series) -> None:
    found = [each for each in index.nearest(query, _NEIGHBOURS + 1) if each.series is not query][:_NEIGHBOURS]
    heading, *places = st.columns(_NEIGHBOURS + 1)
    with heading:
        st.image(thumbnail(index.fit.pieces.preparation(query), A))
        st.markdown(f"**{title(index.settings)}**")
    for place, (position, distance, series) in zip(places, found, strict=False):
        right = series.label == query.label
        colour, icon = (GREY, "help") if query.label is None else (GOOD, "check") if right else (BAD, "close")
        name = sources.title(series)
        place.image(thumbnail(index.fit.pieces.preparation(series), colour))
        key = f"neighbour {title(index.settings)} {position}"
        if place.button(
            show.literal(name),
            key,
            f"Distance {distance:.4g}. Open this pair on the Alignment page.",
            icon=f":material/{icon}:",
            type="tertiary",
            wrap=True,
        ):
            navigation.open_pair(query, series, index.settings)


def classes(results: Sequence[Retrieval]) -> None:
    if not results:
        st.markdown(_NO_SCORES)
        return
    result = results[_which([each.settings for each in results], "classes")]
    show.table(tables.classes_table(result), "classes")
    st.caption(
        "Worst class first. It is most confused with the commonest class among its wrong nearest neighbours."
    )


def importance(workspace: Workspace, settings: Settings) -> None:
    index = work.index(workspace, settings, f"Fitting {title(settings)}")
    source = (
        "the labels"
        if settings.learn
        else "which features near neighbours agree on (turn on learning to use the labels)"
    )
    st.markdown(f"What {index.fit.measure.title} gives weight to, judging by {source}.")
    show.notes(index.fit.description.notes)
    for column, shares, kind in zip(
        st.columns(2), index.fit.description.importance(), ("part", "channel"), strict=True
    ):
        with column:
            largest = dict(list(shares.items())[:_MOST_BARS])
            show.chart(
                shares_figure(largest, "Share of the weighted variance", index.fit.measure.colour),
                f"The longer the bar, the more that {kind} moves the distance.",
                f"{kind}_chart",
            )


def sweep(workspace: Workspace, measures: Sequence[Settings]) -> None:
    segmented = [each for each in measures if MEASURES[each.measure].uses("segments")]
    if not segmented:
        st.markdown("Choose a measure that uses segments, such as CbDTW.")
        return
    settings = segmented[_which(segmented, "sweep")].but(segments=1, cost="t2", segmenter="optimal")
    members = sweeps.thinned(workspace.collection, _SWEPT)

    key = ("sweep", workspace.collection, settings)
    results = work.result(
        workspace,
        key,
        "The sweep",
        lambda progress: sweeps.sweep(members, settings, progress=progress),
        ask=True,
    )
    if results is None:
        st.caption(
            "It evaluates several segment counts under every cost and segmenter, to find what suits this collection."
        )
        return
    best = max(results, key=lambda each: each.mean_average_precision)
    show.chart(
        sweep_figure(results),
        f"Each point is one evaluation on {len(members):,} of the labelled series; the best is ringed. "
        "Picked on these series, its mAP is a little hopeful.",
        "sweep_chart",
    )
    changes = {name: getattr(best.settings, name) for name in ("segments", "cost", "segmenter")}
    with st.container(horizontal=True):
        way = ", ".join(CHOICES[name][changes[name]].title for name in ("segmenter", "cost"))
        st.button(
            f"Adopt the best: {best.settings.segments} segments, {way}",
            wrap=True,
            type="primary",
            on_click=workspace.change,
            kwargs=changes,
            help="Use these settings on every page.",
        )
        show.download("CSV", lambda: tables.table_csv(tables.sweep_table(results)), "sweep.csv")


def collection_map(workspace: Workspace, measures: Sequence[Settings]) -> None:
    settings, collection = measures[_which(measures, "map")], workspace.collection
    index = work.index(workspace, settings, "Mapping the collection")
    figure = map_figure(
        work.needed(workspace, ("map", collection, settings), "Drawing the map", lambda _: cluster(index))
    )
    thinned = f" It shows {MAP_SIDE:,} of the series, evenly spread." if len(collection) > MAP_SIDE else ""
    show.chart(
        figure,
        "Dark squares on the diagonal are groups of alike series; "
        f"an odd one is a bright stripe, and joins the tree last.{thinned}",
        "map_chart",
    )
    if len(collection) ** 2 <= limits.MAX_MATRIX_CELLS:
        names = [series.name for series in collection]
        show.download(
            "Distances (CSV)", lambda: tables.matrix_csv(index.pairwise(), names, names), "distances.csv"
        )


def export(workspace: Workspace, results: Sequence[Retrieval]) -> None:
    if not results:
        st.markdown(_NO_SCORES)
        return
    code, name = (
        comparison_code(workspace.origin(workspace.collection), [each.settings for each in results]),
        workspace.collection.name,
    )

    def report() -> str:
        from cbdtw_core.export.report import comparison_report

        return comparison_report(name, results, code)

    with st.container(horizontal=True):
        show.download("Report", report, "retrieval.html", type="primary")
        show.download("Curves (CSV)", lambda: tables.table_csv(tables.curves_table(results)), "curves.csv")
    take_away.code(workspace, code)


def _which(measures: Sequence[Settings], view: str) -> int:
    titles = [title(each) for each in measures]
    if len(titles) == 1:
        return 0
    chosen = controls.switch("Measure", titles, f"{view}_by", "Which of the chosen measures this view uses.")
    return titles.index(chosen)
