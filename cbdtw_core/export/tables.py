"""Results as tables, and tables as CSV."""

import csv
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import StringIO
from math import ceil
from typing import Any

import numpy as np

from cbdtw_core.analyses.retrieval import Retrieval
from cbdtw_core.base.arrays import Floats
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.measures import title
from cbdtw_core.pipeline.segment import Segmentation

Table = list[dict[str, Any]]
"""Rows that share their keys."""
_YEAR_1973, _YEAR_2286 = 1e8, 1e10


def segments_table(members: Sequence[Segmentation]) -> Table:
    """A row a segment, with its place in samples and the share of its variance that each axis explains."""
    return [
        {"Series": each.series.name, "Segment": k + 1, "From": start, "To": stop}
        | (
            {"Begins": _time(each.series, start)}
            if all(other.series.time is not None for other in members)
            else {}
        )
        | {f"Axis {rank + 1} explains": share for rank, share in enumerate(shares)}
        for each in members
        for k, (start, stop, shares) in enumerate(zip(each.edges, each.edges[1:], each.shares, strict=False))
    ]


def _time(series: Series, edge: float) -> str:
    """The time of the first sample from an edge on. Readers give dates as seconds since 1970."""
    time = float(np.asarray(series.time)[ceil(edge)])
    is_date = not series.is_pen and _YEAR_1973 < time < _YEAR_2286
    return (
        f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S}"
        if is_date
        else f"{time:.12g}".replace("-", "−")
    )


def axes_table(members: Sequence[Segmentation]) -> Table:
    """A row for each loading of each axis of each segment."""
    return [
        {
            "Series": each.series.name,
            "Segment": k + 1,
            "Axis": rank + 1,
            "Channel": channel,
            "Loading": loading,
        }
        for each in members
        for k, axes in enumerate(each.axes)
        for rank, loadings in enumerate(axes)
        for channel, loading in zip(each.prepared.channels, loadings, strict=True)
    ]


def path_table(alignment: Alignment) -> Table:
    """A row for each step of the path. Items count from 1, as in the figures."""
    return [
        {"A": i + 1, "B": j + 1, "Local": alignment.local[i, j], "Cumulative": alignment.cumulative[i, j]}
        for i, j in alignment.path.tolist()
    ]


def comparison_table(results: Sequence[Retrieval]) -> Table:
    return [
        {
            "Measure": title(result.settings),
            "mAP": result.mean_average_precision,
            "95% interval": "{:.3f} to {:.3f}".format(*result.interval),
            "Accuracy": result.accuracy,
            "Seconds": result.seconds,
        }
        for result in results
    ]


def curves_table(results: Sequence[Retrieval]) -> Table:
    return [
        {"Recall": recall} | {title(result.settings): result.precision[level] for result in results}
        for level, recall in enumerate(results[0].recall)
    ]


def classes_table(result: Retrieval) -> Table:
    headings = ("Class", "Queries", "mAP", "Accuracy", "Most confused with", "Times")
    return [dict(zip(headings, row, strict=True)) for row in result.classes]


def sweep_table(results: Sequence[Retrieval]) -> Table:
    return [
        {"Segmenter": each.settings.segmenter, "Cost": each.settings.cost, "Segments": each.settings.segments}
        | {"mAP": each.mean_average_precision, "Accuracy": each.accuracy}
        for each in results
    ]


def table_csv(table: Table) -> str:
    return _csv([_as_text(cell) for cell in row] for row in (table[0], *(row.values() for row in table)))


def matrix_csv(matrix: Floats, rows: Iterable[object] = (), columns: Iterable[object] = ()) -> str:
    """A matrix with a heading for each row and column: those given, or numbers from 1."""
    left, top = (
        list(map(_as_text, names)) or range(1, side + 1)
        for names, side in zip((rows, columns), matrix.shape, strict=True)
    )
    return _csv([["", *top]]) + _csv([name, *row.tolist()] for name, row in zip(left, matrix, strict=True))


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula; a leading apostrophe stops it."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _csv(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue()
