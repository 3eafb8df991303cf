"""Channels in lanes, each in a band of two spreads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.analyses.groups import Departure, Typical
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.numbers import d3_format
from cbdtw_core.figures.base import (
    ACCENT,
    BAD,
    HIDDEN,
    A,
    Trace,
    area,
    axis,
    broken,
    escaped,
    faded,
    figure,
    label,
    line,
    margins,
)
from cbdtw_core.figures.groups.marks import ACROSS, colour
from cbdtw_core.figures.series import MOST_LANES
from cbdtw_core.figures.thinning import peaks
from cbdtw_core.figures.time import TimeAxis
from cbdtw_core.pipeline.prepare import resample

WIDTH = 2
"""A band reaches this many spreads to either side."""
_POINTS, _SMALL_POINTS, _SMALL_LANES = 800, 300, 4
_LANE_AXIS: dict[str, Any] = {"showgrid": False, "fixedrange": True, "tickfont": {"size": 11}}
_BAND = faded(ACCENT, 0.2)


class Lane(NamedTuple):
    """Maps values from `low` to `high` onto the lane that is `number` from the top."""

    number: int
    low: float
    high: float

    @classmethod
    def around(cls, number: int, *values: Floats) -> "Lane":
        return cls(number, min(each.min() for each in values), max(each.max() for each in values))

    def __call__(self, values: Floats) -> Floats:
        middle = (self.low + self.high) / 2
        return 0.88 * (values - middle) / (self.high - self.low or 1) - self.number


def band_figure(usual: Typical, channels: Sequence[str] | None = None) -> Figure:
    """The typical series in its band: the given channels, or those whose course stands out most from their band."""
    mean, time, traces = usual.mean, TimeAxis(usual.mean), []
    clarity = mean.values.std(axis=0) / usual.spread.mean(axis=0)
    names = channels or [mean.channels[k] for k in np.sort(np.argsort(-clarity, kind="stable")[:MOST_LANES])]
    for number, name in enumerate(names):
        k = mean.channels.index(name)
        middle, reach = mean.values[:, k], WIDTH * usual.spread[:, k]
        traces += _band(
            time, Lane.around(number, middle - reach, middle + reach), middle, reach, "Typical", 2
        )
    return _page(traces, names, len(mean.channels), time.layout())


def departure_figure(found: Departure, channels: Sequence[str] | None = None) -> Figure:
    """A series over the band expected of it, red where it departs: the given channels or the worst, then timing."""
    known, time, traces = found.typical.mean.channels, TimeAxis(found.series), []
    names = list(channels or list(found.channels)[: MOST_LANES - 1])
    count = len(found.series)
    for number, name in enumerate([*names, None]):
        if name is None:
            own, middle, reach, spreads = found.timing, np.zeros(count), np.full(count, WIDTH), found.timing
        else:
            k = known.index(name)
            own, middle, spreads = found.observed[:, k], found.expected[:, k], found.values[:, k]
            reach = WIDTH * found.spread[:, k]
        lane, departs = Lane.around(number, own, middle - reach, middle + reach), np.zeros(count, bool)
        for stretch in found.stretches:
            if stretch.channel == name and stretch.way not in ("long", "short"):
                departs[max(stretch.start - 1, 0) : stretch.stop + 1] = True
        kept = peaks(own, _POINTS)
        at, y, values, sizes = time.gapped(kept, lane(own[kept]), own[kept], spreads[kept])
        red = time.gapped(kept, np.where(departs, lane(own), np.nan)[kept])[1]
        value = "" if name is None else f"%{{customdata[0]:{d3_format(own)}}}, "
        hover: Trace = {
            "customdata": np.column_stack([values, sizes]),
            "hovertemplate": f"{time.hover}: {value}%{{customdata[1]:+.1f}} spreads<extra></extra>",
        }
        traces += _band(time, lane, middle, reach, "Expected", 1)
        traces.append(line(time.at(at), y, A, 1.8, **hover, **_keyed(escaped(found.series.name, 28), number)))
        traces.append(line(time.at(at), red, BAD, 3.5, meta="departs", **_keyed("Departs", number)))
    return _page(traces, [*names, "timing (up is late)"], len(known) + 1, time.layout())


def typicals_figure(typicals: Sequence[Typical], names: Sequence[str], shown: Sequence[int] = ()) -> Figure:
    """Typical series (all, or those `shown`) in a grid, on shared scales, in the channels in which they differ most."""
    shown, channels = shown or range(len(typicals)), typicals[0].mean.channels
    means = np.array([resample(each.mean.select(channels), _SMALL_POINTS) for each in typicals])
    differ = means.var(axis=0).mean(axis=0) / (means.var(axis=(0, 1)) + 1e-300)
    drawn = np.sort(np.argsort(-differ, kind="stable")[:_SMALL_LANES])
    pitch, rows, traces, captions = len(drawn) + 1, -(-len(shown) // ACROSS), [], []
    lanes = [Lane.around(number, means[:, :, k]) for number, k in enumerate(drawn)]
    for place, group in enumerate(shown):
        left, top = 1.1 * (place % ACROSS), -pitch * (place // ACROSS)
        x = np.tile(left + np.linspace(0, 1, _SMALL_POINTS), (len(drawn), 1))
        y = [top + lane(means[group, :, k]) for lane, k in zip(lanes, drawn, strict=True)]
        traces.append(line(broken(x), broken(y), colour(group), 1.6))
        captions.append(label(left + 0.5, top + 0.75, escaped(names[group], 20), colour(group)))
    yaxis = axis(
        tickvals=[-pitch * row - lane.number for row in range(rows) for lane in lanes],
        ticktext=[escaped(channels[k], 22) for k in drawn] * rows,
        range=[1.4 - pitch * rows, 1.1],
        **_LANE_AXIS,
    )
    return figure(traces, 30 + rows * max(34 * pitch, 150), annotations=captions, xaxis=HIDDEN, yaxis=yaxis)


def _band(time: TimeAxis, lane: Lane, middle: Floats, reach: Floats, name: str, width: float) -> list[Trace]:
    kept = peaks(middle, _POINTS)
    at, middle, reach = time.gapped(kept, middle[kept], reach[kept])
    # Each stretch between two breaks is an outline of its own, ended by the NaN at -1.
    stretches = np.split(np.arange(len(at)), np.flatnonzero(np.isnan(at)))
    rows = [each[~np.isnan(at[each])] for each in stretches]
    around = np.concatenate([np.concatenate([each, each[::-1], [-1]]) for each in rows])
    sides = np.concatenate([np.repeat([1, -1, np.nan], [len(each), len(each), 1]) for each in rows])
    style = d3_format(middle[~np.isnan(middle)])
    hover: Trace = {
        "customdata": np.column_stack([middle, reach]),
        "hovertemplate": f"{time.hover}: %{{customdata[0]:{style}}} ± %{{customdata[1]:.3~g}}<extra></extra>",
    }
    outline = lane(middle[around] + sides * reach[around])
    return [
        area(
            time.at(at[around] + 0 * sides), outline, _BAND, meta="band", **_keyed("Two spreads", lane.number)
        ),
        line(time.at(at), lane(middle), ACCENT, width, **hover, **_keyed(name, lane.number)),
    ]


def _keyed(name: str, lane: int) -> dict[str, Any]:
    """One entry in the key stands for the same trace of every lane."""
    return {"name": name, "legendgroup": name, "showlegend": lane == 0}


def _page(traces: list[Trace], names: Sequence[str], total: int, xaxis: dict[str, Any]) -> Figure:
    ticks = [escaped(name, 22) for name in names]
    yaxis = axis(
        "Channel" if len(names) == total else f"Channel ({total - len(names)} more not shown)",
        tickvals=-np.arange(len(names)),
        ticktext=ticks,
        range=[0.5 - len(names), 0.5],
        **_LANE_AXIS,
    )
    height = 100 + max(220, min(90 * len(names), 480), 40 * len(names))
    margin = margins(44 + 6 * max(map(len, ticks)), top=34)
    return figure(traces, height, showlegend=True, margin=margin, xaxis=xaxis, yaxis=yaxis)
