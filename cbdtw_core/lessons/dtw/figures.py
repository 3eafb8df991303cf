"""DTW's pictures: two series tied together, and a matrix whose numbers can be read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.base.arrays import Floats
from cbdtw_core.figures.alignment import matrix_figure
from cbdtw_core.figures.base import (
    ACCENT,
    CLEAR,
    GOOD,
    GREY,
    HIGHLIGHT,
    A,
    B,
    Trace,
    area,
    axis,
    broken,
    dots,
    faded,
    figure,
    line,
)
from cbdtw_core.lessons.dtw import arithmetic as dtw
from cbdtw_core.lessons.dtw.arithmetic import Cell, number
from cbdtw_core.lessons.frames import HEIGHT, Frame, film
from cbdtw_core.pipeline.alignment import Alignment

_SUBSCRIPT = ord("₀")
_SQUARE = 0.48 * np.array([[-1, -1, 1, 1, -1], [-1, 1, 1, -1, -1]])


def shift_figure(shifts: Sequence[tuple[Alignment, Alignment]]) -> Figure:
    """A series and its late copy, tied in lock step on the left and by DTW on the right."""
    series, _ = dtw.values(shifts[0][0])
    drop = 1.15 * (np.ptp(series) or 1)
    frames = [
        Frame(
            str(shift),
            f"Lock step: <b>{rigid.distance:.2f}</b>   ·   DTW: <b>{warped.distance:.2f}</b>",
            _tied(rigid, drop, "x") + _tied(warped, drop, "x2"),
        )
        for shift, (rigid, warped) in enumerate(shifts)
    ]
    across = {"range": [0, len(series) + 1], "showgrid": False, "fixedrange": True}
    ticks = {"tickvals": [series[0], series[0] - drop], "ticktext": ["A", "Copy"], "fixedrange": True}
    return film(
        [],
        frames,
        "Shift",
        400,
        len(frames) // 2,
        xaxis=axis("Sample, in lock step", domain=[0, 0.48], **across),
        xaxis2=axis("Sample, warped", domain=[0.52, 1], **across),
        yaxis=axis("Value", range=[series.min() - 1.05 * drop, series.max() + 0.05 * drop], **ticks),
    )


def fill_figure(alignment: Alignment) -> Figure:
    """The cumulative matrix, filled one cell a frame, with the candidates lit and the sum written out."""
    cells, frames = _cells(alignment), []
    for count, cell in enumerate(cells, 1):
        source = dtw.cheapest(alignment, cell)
        traces = [
            _lit(dtw.candidates(cell), GREY, "candidates"),
            _lit([source] if source else [], GOOD, "cheapest"),
            _lit([cell], HIGHLIGHT, "current"),
            _numbers(alignment.cumulative, cells[:count]),
        ]
        frames.append(Frame(f"{count}/{len(cells)}", dtw.working(alignment, cell), traces))
    return film(_board(alignment), frames, "Cell", 900, **_axes(alignment))


def trace_figure(alignment: Alignment) -> Figure:
    """The path, found one cell a frame from the last cell back to the first."""
    back, frames = dtw.best_path(alignment)[::-1], []
    for count, cell in enumerate(back, 1):
        totals = ", ".join(number(alignment.cumulative[each]) for each in dtw.candidates(cell))
        headline = (
            f"At {dtw.named(cell)}, min({totals}) leads to {dtw.named(back[count])}"
            if totals
            else f"{dtw.attempt(alignment, back[::-1]).working} = {number(alignment.distance)}"
        )
        traces = [
            _lit(dtw.candidates(cell), GREY, "candidates"),
            _lit(back[count : count + 1], GOOD, "cheapest"),
            *_route(back[:count], ACCENT, "path"),
            _numbers(alignment.cumulative, _cells(alignment)),
        ]
        frames.append(Frame(f"{count}/{len(back)}", headline, traces))
    return film(_board(alignment), frames, "Cell", 1100, **_axes(alignment))


def path_figure(alignment: Alignment, path: Sequence[Cell] = (), best: bool = False) -> Figure:
    """The local distances under a learner's path and, if `best`, DTW's. Every cell can be clicked."""
    cells = _cells(alignment)
    traces = [
        _lit(cells, GREY, "board", 0.1),
        *_route(dtw.best_path(alignment) if best else [], ACCENT, "path"),
        *_route(path, HIGHLIGHT, "own"),
        _numbers(alignment.local, cells),
        dots(*_places(cells), CLEAR, 30, hovertemplate="A %{y}, B %{x}<extra></extra>", meta="cells"),
    ]
    return figure(traces, HEIGHT, **_axes(alignment))


def window_figure(banded: Alignment, free: Alignment) -> Figure:
    """The cells that a band leaves open, with its path and, dotted, the path with no band."""
    return matrix_figure(banded, other=free).update_layout(height=HEIGHT)


def _tied(alignment: Alignment, drop: float, xaxis: str) -> list[Trace]:
    (a, b), (i, j) = dtw.values(alignment), alignment.path.T
    ties = broken(alignment.path + 1), broken(np.column_stack([a[i], b[j] - drop]))
    return [
        line(*ties, faded(GREY, 0.6), 1, xaxis=xaxis),
        line(np.arange(len(a)) + 1, a, A, 3, xaxis=xaxis),
        line(np.arange(len(b)) + 1, b - drop, B, 3, xaxis=xaxis, meta="copy"),
    ]


def _cells(alignment: Alignment) -> list[Cell]:
    return [(i, j) for i, j in np.ndindex(alignment.local.shape)]


def _places(cells: Sequence[Cell]) -> tuple[Floats, Floats]:
    """Where cells are drawn: B across and A up, counted from 1."""
    up, across = np.reshape(cells, (-1, 2)).T + 1.0
    return across, up


def _lit(cells: Sequence[Cell], colour: str, meta: str, opacity: float = 0.35) -> Trace:
    x, y = (broken(centres[:, None] + side) for centres, side in zip(_places(cells), _SQUARE, strict=True))
    # A trace with no points would be dropped, and the frames after it could not bring it back.
    return area(np.append(x, np.nan), np.append(y, np.nan), faded(colour, opacity), meta=meta)


def _route(cells: Sequence[Cell], colour: str, meta: str) -> list[Trace]:
    return [_lit(cells, colour, "shade", 0.25), line(*_places(cells), faded(colour, 0.4), 5, meta=meta)]


def _numbers(matrix: Floats, cells: Sequence[Cell]) -> Trace:
    text = [f"<b>{number(matrix[cell])}</b>" for cell in cells]
    font = {"size": 19 if max(len(number(total)) for total in matrix.flat) <= 3 else 13}
    return line(*_places(cells), CLEAR, mode="text", text=text, textfont=font, meta="numbers")


def _board(alignment: Alignment) -> list[Trace]:
    """Empty cells, each with its local distance in a corner."""
    cells = _cells(alignment)
    (x, y), text = _places(cells), [number(alignment.local[cell]) for cell in cells]
    small: Trace = {"mode": "text", "text": text, "textfont": {"size": 12, "color": GREY}, "meta": "local"}
    return [_lit(cells, GREY, "board", 0.1), line(x - 0.33, y + 0.2, CLEAR, **small)]


def _axes(alignment: Alignment) -> dict[str, Any]:
    """Axes that show each sample's number and value."""
    layout = {}
    for name, side, colour, series in zip(
        ("yaxis", "xaxis"), "AB", (A, B), dtw.values(alignment), strict=True
    ):
        layout[name] = axis(
            f"Sample of {side}",
            range=[0.5, len(series) + 0.5],
            tickvals=list(range(1, len(series) + 1)),
            ticktext=[
                f"{side.lower()}{chr(_SUBSCRIPT + k)} = {number(value)}" for k, value in enumerate(series, 1)
            ],
            tickfont={"color": colour, "size": 15},
            showgrid=False,
            fixedrange=True,
        )
    return layout
