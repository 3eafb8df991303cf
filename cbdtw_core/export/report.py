"""One HTML file that holds a result's figures and tables, and opens offline."""

from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from cbdtw_core.analyses.retrieval import Retrieval
from cbdtw_core.export import tables
from cbdtw_core.figures import captions, ink
from cbdtw_core.figures.alignment import joined_figure, matrix_figure
from cbdtw_core.figures.retrieval import parts_figure, recall_precision_figure
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.measures import title

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1D2233; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0 } p { color: #5A6378 }
th, td { padding: .3rem 1rem .3rem 0; text-align: left; border-bottom: 1px solid #E1E4EC }
pre { background: #F3F4F9; padding: 1rem; overflow-x: auto }
"""


def pair_report(alignment: Alignment, distances: Mapping[str, float], code: str) -> str:
    a, b = (each.series for each in alignment.prepared)
    parts = [_table([{"Measure": name, "Distance": value} for name, value in distances.items()])]
    if a.is_pen and b.is_pen:
        parts += [
            _figure("Matched strokes", ink.matched_figure(alignment), captions.MATCHED_INK),
            _figure("Where they differ", ink.differences_figure(alignment), captions.DIFFERENCES),
        ]
    parts += [
        _figure("Matched stretches", joined_figure(alignment), captions.JOINED),
        _figure("Warping path", matrix_figure(alignment), captions.CUMULATIVE),
    ]
    if alignment.parts:
        parts.append(_figure("Parts of the distance", parts_figure(alignment), captions.PARTS))
    return _page(
        f"{a.name} and {b.name}, aligned by {title(alignment.settings)}", parts, alignment.notes, code
    )


def comparison_report(name: str, results: Sequence[Retrieval], code: str) -> str:
    parts = [
        _table(tables.comparison_table(results)),
        _figure("Recall and precision", recall_precision_figure(results), captions.RECALL_PRECISION),
        *(
            f"<h2>Classes under {escape(title(each.settings))}</h2>{_table(tables.classes_table(each))}"
            for each in results
        ),
    ]
    return _page(f"Retrieval on {name}", parts, [note for each in results for note in each.notes], code)


def _table(table: tables.Table) -> str:
    return (
        pd.DataFrame(table)
        .fillna("")
        .to_html(index=False, border=0, float_format="{:.4g}".format, justify="left")
    )


def _figure(heading: str, figure: Figure, caption: str) -> str:
    drawing = figure.to_html(
        full_html=False, include_plotlyjs=False, config={"displayModeBar": False}, validate=False
    )
    return f"<h2>{heading}</h2>{drawing}<p>{caption}</p>"


def _page(heading: str, parts: list[str], notes: Sequence[str], code: str) -> str:
    remarks = "".join(f"<p>{escape(note)}</p>" for note in dict.fromkeys(notes))
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{escape(heading)}</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script>"
        f"<h1>{escape(heading)}</h1>{''.join(parts)}<h2>How it was made</h2>{remarks}<pre>{escape(code)}</pre></html>"
    )
