"""Pen data drawn as ink, with the strokes apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.base.arrays import Floats
from cbdtw_core.data.series import Series
from cbdtw_core.figures.base import (
    CYCLE,
    GREY,
    HIDDEN,
    HIGHLIGHT,
    SIDES,
    Trace,
    colour_bar,
    dots,
    escaped,
    faded,
    figure,
    label,
    line,
)
from cbdtw_core.pipeline.alignment import Alignment

_POINTS = 4000
_HEAT = ("#9DB4CF", "#A9AFC0", "#CDAE92", "#EBA04C", "#EC7638", "#D8433B", "#B5174B")


class Ink:
    """A signature fitted into a box of width 1 and the given height, centred on (x, y)."""

    def __init__(self, series: Series, x: float = 0.0, y: float = 0.0, height: float = 0.42) -> None:
        points = series.select(("x", "y"))
        points -= (points.min(axis=0) + points.max(axis=0)) / 2
        self._points = points / (np.max(np.ptp(points, axis=0) / (1, height)) or 1) + (x, y)
        self._lifts = np.setdiff1d(np.asarray(series.strokes), 0)

    def path(self, stretches: Floats | None = None) -> tuple[Floats, Floats]:
        """The ink within each (start, stop) of samples, or all of it."""
        count = len(self._points)
        places: list[Any] = [[np.nan]]
        for start, stop in [(0, count - 1)] if stretches is None else stretches:
            inner = np.arange(np.floor(start) + 1, stop, 1 + count // _POINTS)
            lifts = self._lifts[(self._lifts > start) & (self._lifts - 1 < stop)] - 0.5
            places += [np.sort(np.concatenate([[start, stop], inner, lifts])), [np.nan]]
        at = np.concatenate(places)
        at[np.isin(np.ceil(at), self._lifts) & (at % 1 > 0)] = np.nan
        x, y = (np.interp(at, np.arange(count), coordinate) for coordinate in self._points.T)
        return x, y

    def at(self, samples: Floats) -> tuple[Floats, Floats]:
        """Where the pen is at the samples nearest to these."""
        x, y = self._points[np.round(samples).astype(int)].T
        return x, y


def signatures_figure(members: Sequence[Series]) -> Figure:
    """A and B side by side, each in its own colour."""
    inks = _side_by_side(members)
    return _page([line(*ink.path(), colour, 2.5) for ink, colour in zip(inks, SIDES, strict=False)], members)


def matched_figure(alignment: Alignment, cell: tuple[int, int] | None = None) -> Figure:
    """A and B side by side, with matched stretches in matching colours."""
    members = [each.series for each in alignment.prepared]
    inks, matches = _side_by_side(members), alignment.matches()
    traces = [*_glow(alignment, inks, cell), *(line(*ink.path(), faded(GREY, 0.4), 1) for ink in inks)]
    for turn, colour in enumerate(CYCLE):
        group = matches[turn :: len(CYCLE)]
        x, y = np.hstack([inks[0].path(group[:, :2]), inks[1].path(group[:, 2:])])
        traces.append(line(x, y, colour, 3))
    return _page(traces, members)


def differences_figure(alignment: Alignment, cell: tuple[int, int] | None = None) -> Figure:
    """A and B side by side, hotter and thicker where the local distance along the path is larger."""
    members = [each.series for each in alignment.prepared]
    inks, mismatches = _side_by_side(members), [alignment.mismatch(side) for side in (0, 1)]
    low, high = float(alignment.along_path.min()), float(alignment.along_path.max())
    traces = [*_glow(alignment, inks, cell), *(line(*ink.path(), faded(GREY, 0.4), 1) for ink in inks)]
    for ink, edges, mismatch in zip(inks, alignment.edges, mismatches, strict=True):
        levels = np.minimum((mismatch - low) / (high - low or 1) * len(_HEAT) // 1, len(_HEAT) - 1)
        for level, colour in enumerate(_HEAT):
            runs = np.flatnonzero(np.diff(levels == level, prepend=False, append=False)).reshape(-1, 2)
            traces.append(line(*ink.path(edges[runs]), colour, 2 + 0.5 * level))
        hover: Trace = {
            "customdata": mismatch,
            "hovertemplate": "local distance %{customdata:.3g}<extra></extra>",
        }
        traces.append(dots(*ink.at((edges[:-1] + edges[1:]) / 2), faded(GREY, 0), **hover))
    scale = [[level / (len(_HEAT) - 1), colour] for level, colour in enumerate(_HEAT)]
    bar = colour_bar("Local distance")
    key = {"color": [low], "cmin": low, "cmax": high, "colorscale": scale, "colorbar": bar, "opacity": 0}
    return _page([*traces, dots([0], [0], GREY, marker=key)], members)


def _side_by_side(members: Sequence[Series]) -> list[Ink]:
    return [Ink(series, 1.12 * side) for side, series in enumerate(members)]


def _glow(alignment: Alignment, inks: list[Ink], cell: tuple[int, int] | None) -> list[Trace]:
    if cell is None:
        return []
    paths = [
        ink.path(edges[None, k : k + 2]) for ink, edges, k in zip(inks, alignment.edges, cell, strict=True)
    ]
    x, y = np.hstack(paths)
    return [line(x, y, faded(HIGHLIGHT, 0.55), 15, meta="chosen")]


def _page(traces: list[Trace], members: Sequence[Series]) -> Figure:
    names = [
        label(
            1.12 * side,
            -0.23,
            f"<b>{'AB'[side]}</b> · {escaped(series.name, 40)}",
            SIDES[side],
            yanchor="top",
        )
        for side, series in enumerate(members)
    ]
    xaxis = HIDDEN | {"range": [-0.53, 1.12 * len(members) - 0.59]}
    yaxis = HIDDEN | {"range": [-0.3, 0.23], "scaleanchor": "x"}
    return figure(traces, 225, annotations=names, xaxis=xaxis, yaxis=yaxis)
