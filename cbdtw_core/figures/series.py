"""A series drawn with each channel in a lane of its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.numbers import d3_format
from cbdtw_core.data.series import Series
from cbdtw_core.figures.base import SIDES, Trace, axis, escaped, figure, label, line, margins
from cbdtw_core.figures.ink import signatures_figure
from cbdtw_core.figures.thinning import peaks
from cbdtw_core.figures.time import TimeAxis, time_axes
from cbdtw_core.pipeline.prepare import Prepared

MOST_LANES = 8
STILL = "still"
"""Marks a trace that is the same for every count of segments, and so is sent to the browser once."""
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top"}
_POINTS = 1200
_BLOCKS = 12


class Lanes(NamedTuple):
    """Channels as one broken line. `heights` run from 0 to 1, with the first channel on top."""

    samples: Floats
    heights: Floats
    values: Floats
    names: list[str]
    title: str
    time: TimeAxis

    def trace(self, colour: str, bottom: float = 0.0, **options: Any) -> Trace:
        hover = self.time.hovering(self.samples, f"%{{customdata:{d3_format(self.values)}}}")
        heights = (bottom + self.heights).astype(np.float32)
        return line(
            self.time.at(self.samples), heights, colour, 1.6, customdata=self.values, **hover | options
        )


def shown_channels(members: Sequence[Prepared], most: int = MOST_LANES) -> list[int]:
    """The channels to draw, in order: all of them, or the `most` that change most, as opposed to jittering."""
    if len(members[0].channels) <= most:
        return list(range(len(members[0].channels)))
    change = sum(_change(each.values[:: 1 + len(each.values) // _POINTS]) for each in members)
    return sorted(np.argsort(-np.round(change, 9), kind="stable")[:most].tolist())


def _change(values: Floats) -> Floats:
    """The share of each channel's variance that is a change of level or spread between stretches."""
    size = max(len(values) // _BLOCKS, 2)
    stretches = values[: len(values) // size * size].reshape(-1, size, values.shape[1])
    between, total = (
        stretches.mean(axis=1).var(axis=0) + stretches.std(axis=1).var(axis=0),
        values.var(axis=0),
    )
    return between / np.where(np.ptp(values, axis=0) > 0, total, np.inf)


def lanes(prepared: Prepared, channels: Sequence[int], points: int = _POINTS) -> Lanes:
    """Each channel stretched to fill its lane."""
    parts: list[Any] = []
    samples, time, breaks = prepared.samples, TimeAxis(prepared.series), prepared.breaks[:points]
    for lane, channel in enumerate(channels):
        kept = np.union1d(peaks(prepared.values[:, channel], points), np.append(breaks - 1, breaks))
        values = prepared.values[kept, channel]
        unit = (values - values.min()) / np.ptp(values) if np.ptp(values) else np.full(len(kept), 0.5)
        heights = 1 - (lane + 0.9 - 0.8 * unit) / len(channels)
        parts += [time.gapped(samples[kept], heights, values), np.full((3, 1), np.nan)]
    samples, heights, values = np.hstack(parts)
    names, total = [escaped(prepared.channels[channel], 22) for channel in channels], len(prepared.channels)
    title = "Channel" if len(names) == total else f"Channel ({len(names)} of {total})"
    return Lanes(samples, heights, values, names, title, time)


def lane_axis(drawn: Lanes, bottoms: Sequence[float], **options: Any) -> dict[str, Any]:
    """A y axis that names the lanes of series whose lowest points are at `bottoms`."""
    names = drawn.names
    ticks = [bottom + 1 - (lane + 0.5) / len(names) for bottom in bottoms for lane in range(len(names))]
    style = {"showgrid": False, "fixedrange": True, "tickfont": {"size": 11}}
    return axis(drawn.title, tickvals=ticks, ticktext=names * len(bottoms), **style | options)


def lane_margins(drawn: Lanes) -> dict[str, int]:
    return margins(60 + 6 * max(map(len, drawn.names)))


def caption(side: int, prepared: Prepared, y: float, **options: Any) -> dict[str, Any]:
    """The letter and name of A (0) or B (1), at the left edge."""
    text = f"<b>{'AB'[side]}</b> · {escaped(prepared.series.name)}"
    return label(
        0, y, text, SIDES[side], **{"xref": "paper", "xanchor": "left", "yanchor": "bottom"} | options
    )


def overlaid(
    members: Sequence[Prepared], drawn: Sequence[Lanes], second: str = "x2"
) -> tuple[list[Trace], dict[str, Any]]:
    """The lanes of A and B on top of each other, and their x axes: B has its own if its times are others."""
    first, *rest = axes = time_axes([each.series for each in members])
    layout = {"xaxis": first.layout(range=first.range, showgrid=False)}
    traces = [
        each.trace(SIDES[side], name=f"{'AB'[side]} · {escaped(members[side].series.name, 30)}")
        for side, each in enumerate(drawn)
    ]
    if rest and (rest[0].range, rest[0].layout()) != (first.range, first.layout()):
        traces[1]["xaxis"] = second
        layout["xaxis"]["tickfont"] = {"color": SIDES[0]}
        style = {
            "overlaying": "x",
            "tickmode": "auto",
            "side": "top",
            "showgrid": False,
            "tickfont": {"color": SIDES[1]},
        }
        layout[f"xaxis{second[1:]}"] = axes[1].layout(range=axes[1].range, **style) | {"title": {"text": ""}}
    return traces, layout


def channels_figure(members: Sequence[Prepared], most: int = 24) -> Figure:
    """One series, or A and B on top of each other, channel by channel."""
    channels = shown_channels(members, most)
    drawn = [lanes(each, channels) for each in members]
    traces, layout = overlaid(members, drawn)
    return figure(
        traces,
        110 + max(200, min(46 * len(channels), 620)),
        showlegend=len(members) > 1,
        legend=LEGEND,
        annotations=drawn[0].time.break_labels(1),
        yaxis=lane_axis(drawn[0], [0]),
        **layout,
    )


def series_figure(members: Sequence[Series]) -> Figure:
    """One or two series as they were recorded: handwriting as ink, and anything else channel by channel."""
    if all(series.is_pen for series in members):
        return signatures_figure(members)
    first = members[0]
    return channels_figure(
        [Prepared(each, each.matched(first.channels, first.name), first.channels, 0.0) for each in members]
    )
