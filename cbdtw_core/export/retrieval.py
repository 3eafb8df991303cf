"""The report of a comparison of measures."""

from collections.abc import Mapping, Sequence

from cbdtw_core.analyses.retrieval import Retrieval
from cbdtw_core.export import html, tables
from cbdtw_core.figures import captions, ink
from cbdtw_core.figures.alignment import joined_figure, matrix_figure
from cbdtw_core.figures.retrieval import parts_figure, recall_precision_figure
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.measures import title


def pair_report(alignment: Alignment, distances: Mapping[str, float], code: str) -> str:
    a, b = (each.series for each in alignment.prepared)
    parts = [html.table([{"Measure": name, "Distance": value} for name, value in distances.items()])]
    if a.is_pen and b.is_pen:
        parts += [
            html.figure("Matched strokes", ink.matched_figure(alignment), captions.MATCHED_INK),
            html.figure("Where they differ", ink.differences_figure(alignment), captions.DIFFERENCES),
        ]
    parts += [
        html.figure("Matched stretches", joined_figure(alignment), captions.JOINED),
        html.figure("Warping path", matrix_figure(alignment), captions.CUMULATIVE),
    ]
    if alignment.parts:
        parts.append(html.figure("Parts of the distance", parts_figure(alignment), captions.PARTS))
    return html.page(
        f"{a.name} and {b.name}, aligned by {title(alignment.settings)}", parts, alignment.notes, code
    )


def comparison_report(name: str, results: Sequence[Retrieval], code: str) -> str:
    parts = [
        html.table(tables.comparison_table(results)),
        html.figure("Recall and precision", recall_precision_figure(results), captions.RECALL_PRECISION),
        *(
            html.heading(f"Classes under {title(each.settings)}") + html.table(tables.classes_table(each))
            for each in results
        ),
    ]
    return html.page(f"Retrieval on {name}", parts, [note for each in results for note in each.notes], code)
