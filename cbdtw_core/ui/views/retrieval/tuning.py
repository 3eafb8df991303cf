"""What a measure gives weight to, and which of its settings suit the collection."""

import streamlit as st

from cbdtw_core.analyses.retrieval import sweeps
from cbdtw_core.base.settings import CHOICES, FIELDS, Settings
from cbdtw_core.export import tables
from cbdtw_core.figures.retrieval import shares_figure, sweep_figure
from cbdtw_core.pipeline.measures import MEASURES, in_effect, title
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.views.retrieval.comparison import Comparison, which
from cbdtw_core.ui.widgets import show, work

_MOST_BARS = 15
_SWEPT = ("segments", "segmenter", "cost")


def importance(workspace: Workspace, settings: Settings) -> None:
    index = work.index(workspace, settings, f"Fitting {title(settings)}")
    source = "the labels" if index.fit.has_learned else "which features near neighbours agree on"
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


def sweep(workspace: Workspace, comparison: Comparison) -> None:
    segmented = [
        name for name, each in comparison.measures.items() if MEASURES[each.measure].uses("segments")
    ]
    if not segmented:
        st.markdown("Choose a measure that uses segments, such as CbDTW.")
        return
    settings = comparison.measures[which(segmented)]
    settings = in_effect(settings.but(**{name: FIELDS[name].default for name in _SWEPT}))
    collection, folded = workspace.collection, comparison.is_folded
    st.caption("It scores several segment counts under every cost and segmenter, on the whole collection.")
    results = work.needed(
        workspace,
        ("sweep", collection, settings, folded),
        "The sweep",
        lambda progress: sweeps.sweep(collection, settings, folded=folded, progress=progress),
        ask=True,
    )
    best = max(results, key=lambda each: each.mean_average_precision)
    caption = "The best is ringed. It was picked on these series, so expect a little less on new ones."
    show.chart(sweep_figure(results), caption, "sweep_chart")
    changes = {name: getattr(best.settings, name) for name in _SWEPT if MEASURES[settings.measure].uses(name)}
    way = [
        CHOICES[name][value].title if name in CHOICES else f"{value} {name}"
        for name, value in changes.items()
    ]
    with st.container(horizontal=True):
        st.button(
            f"Adopt the best: {', '.join(way)}",
            wrap=True,
            type="primary",
            on_click=workspace.change,
            kwargs=changes,
            help="Use these settings on every page.",
        )
        show.download("CSV", lambda: tables.table_csv(tables.sweep_table(results)), "sweep.csv")
