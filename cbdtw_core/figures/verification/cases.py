"""A case's references, and the questioned signature in their bands."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.analyses.verification import Case
from cbdtw_core.base.numbers import number
from cbdtw_core.data.pens import POSITION
from cbdtw_core.figures.base import (
    ACCENT,
    BAD,
    GOOD,
    GREY,
    HIDDEN,
    A,
    Trace,
    area,
    axis,
    broken,
    dots,
    escaped,
    faded,
    figure,
    label,
    line,
    margins,
)
from cbdtw_core.figures.groups import departure_figure
from cbdtw_core.figures.ink import Ink
from cbdtw_core.figures.time import TimeAxis

_COLOURS = {"genuine": GOOD, "forged": BAD, "inconclusive": GREY}
_ACROSS, _PITCH, _DOWN, _MOST_ROWS, _LEFT = 5, 1.15, 0.72, 11, 130


def references_figure(case: Case) -> Figure:
    """Every signature that was given as a reference, as ink."""
    drawn = [(series, ACCENT, "") for series in case.references] + [
        (each.series, *((BAD, "✗ ") if each.original is None else (GREY, "= "))) for each in case.set_aside
    ]
    traces, names = [], []
    for place, (series, colour, fate) in enumerate(drawn):
        x, y = _PITCH * (place % _ACROSS), -_DOWN * (place // _ACROSS)
        traces.append(line(*Ink(series, x, y).path(), colour, 1.6))
        names.append(label(x, y - 0.23, fate + escaped(series.name, 14), colour, yanchor="top"))
    rows = -(-len(drawn) // _ACROSS)
    xaxis = HIDDEN | {"range": [-0.58, _PITCH * (min(len(drawn), _ACROSS) - 1) + 0.58]}
    yaxis = HIDDEN | {"range": [0.25 - _DOWN * rows, 0.25], "scaleanchor": "x"}
    return figure(traces, 20 + 140 * rows, annotations=names, xaxis=xaxis, yaxis=yaxis)


def bands_figure(case: Case) -> Figure:
    """A signature's speed, pressure and timing, or any other series' worst channels."""
    channels = case.departure.typical.mean.channels
    shown = [name for name in channels if name not in POSITION] if case.is_signature else None
    drawing = departure_figure(case.departure, shown)
    return drawing.update_layout(yaxis_title_text="", margin_l=_LEFT) if shown else drawing


def lifts_figure(case: Case) -> Figure:
    """A row for the questioned signature, and one for each of the first references."""
    time, rows = TimeAxis(case.departure.series), case.lifts[:_MOST_ROWS]
    up = time.at(rows[0].samples)[:, None] + rows[0].seconds[:, None] * [-0.5, -0.5, 0.5, 0.5]
    across = np.tile([0.5, 0.5 - len(rows), 0.5 - len(rows), 0.5], (len(up), 1))
    traces = [area(broken(up), broken(across), faded(A, 0.15))]
    for row, lifts in enumerate(rows):
        colour, at = ACCENT if row else A, time.at(lifts.samples)
        hover: Trace = {
            "customdata": lifts.seconds,
            "hovertemplate": "%{customdata:.2f} s in the air<extra></extra>",
        }
        traces.append(line(time.range, [-row, -row], faded(colour, 0.3), 1))
        sizes = (5 + 14 * np.sqrt(lifts.seconds)).clip(max=20)
        traces.append(dots(at, np.full(len(at), -row), colour, sizes, meta="lifts", **hover))
    ticks = [f"{escaped(each.name, 12)}: {len(each.samples)}" for each in rows]
    yaxis = axis("Pen lifts", tickvals=-np.arange(len(rows)), ticktext=ticks, showgrid=False, fixedrange=True)
    return figure(
        traces, 80 + 24 * len(rows), margin=margins(_LEFT), xaxis=time.layout(range=time.range), yaxis=yaxis
    )


def scores_figure(cases: Sequence[Case]) -> Figure:
    """Several cases' scores, each in its verdict's colour."""
    scores, rows = np.array([case.score for case in cases]), -np.arange(len(cases))
    texts = [f"{escaped(case.questioned.name)}: {case.finding}, {number(case.score)}" for case in cases]
    traces = [
        dots(scores[own], rows[own], colour, 11, name=verdict, text=[texts[k] for k in own], hoverinfo="text")
        for verdict, colour in _COLOURS.items()
        if (own := [k for k, case in enumerate(cases) if case.verdict == verdict])
    ]
    names = [escaped(case.questioned.name, 20) for case in cases]
    yaxis = axis(
        "Questioned", tickvals=rows, ticktext=names, showticklabels=len(cases) <= 40, fixedrange=True
    )
    height = min(130 + 22 * len(cases), 900)
    return figure(
        traces, height, showlegend=True, margin=margins(120, top=34), xaxis=axis("Score"), yaxis=yaxis
    )
