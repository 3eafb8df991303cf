"""A series drawn with each channel in a lane of its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.base.arrays import Floats
from cbdtw_core.figures.base import SIDES, Trace, axis, escaped, figure, label, line, margins
from cbdtw_core.figures.thinning import peaks
from cbdtw_core.pipeline.prepare import Prepared

MOST_LANES = 8
_POINTS = 1200


class Lanes(NamedTuple):
    """Channels as one broken line. `heights` run from 0 to 1, with the first channel on top."""

    samples: Floats
    heights: Floats
    values: Floats
    names: list[str]
    title: str

    def trace(self, colour: str, bottom: float = 0.0, **options: Any) -> Trace:
        hover: Trace = {
            "customdata": self.values,
            "hovertemplate": "sample %{x:.0f}: %{customdata:.4g}<extra></extra>",
        }
        return line(self.samples, bottom + self.heights, colour, 1.6, **hover | options)


def shown_channels(members: Sequence[Prepared], most: int = MOST_LANES) -> list[int]:
    """The channels to draw, in order: all of them, or the `most` that move most."""
    if len(members[0].channels) <= most:
        return list(range(len(members[0].channels)))
    movement = sum(each.values[:: 1 + len(each.values) // _POINTS].std(axis=0) for each in members)
    return sorted(np.argsort(-np.round(movement, 9), kind="stable")[:most].tolist())


def lanes(prepared: Prepared, channels: Sequence[int], points: int = _POINTS) -> Lanes:
    """Each channel stretched to fill its lane."""
    parts: list[Any] = []
    samples = prepared.samples
    for lane, channel in enumerate(channels):
        kept = peaks(prepared.values[:, channel], points)
        values = prepared.values[kept, channel]
        unit = (values - values.min()) / np.ptp(values) if np.ptp(values) else np.full(len(kept), 0.5)
        parts += [
            [samples[kept], 1 - (lane + 0.9 - 0.8 * unit) / len(channels), values],
            np.full((3, 1), np.nan),
        ]
    samples, heights, values = np.hstack(parts)
    names, total = [escaped(prepared.channels[channel], 22) for channel in channels], len(prepared.channels)
    title = "Channel" if len(names) == total else f"Channel ({len(names)} of {total})"
    return Lanes(samples, heights, values, names, title)


def lane_axis(drawn: Lanes, bottoms: Sequence[float], **options: Any) -> dict[str, Any]:
    """A y axis that names the lanes of series whose lowest points are at `bottoms`."""
    names = drawn.names
    ticks = [bottom + 1 - (lane + 0.5) / len(names) for bottom in bottoms for lane in range(len(names))]
    style = {"showgrid": False, "fixedrange": True, "tickfont": {"size": 11}}
    return axis(drawn.title, tickvals=ticks, ticktext=names * len(bottoms), **style | options)


def lane_margins(drawn: Lanes) -> dict[str, int]:
    return margins(44 + 6 * max(map(len, drawn.names)))


def caption(side: int, prepared: Prepared, y: float, **options: Any) -> dict[str, Any]:
    """The letter and name of A (0) or B (1), at the left edge."""
    text = f"<b>{'AB'[side]}</b> · {escaped(prepared.series.name)}"
    return label(
        0, y, text, SIDES[side], **{"xref": "paper", "xanchor": "left", "yanchor": "bottom"} | options
    )


def channels_figure(members: Sequence[Prepared], most: int = 24) -> Figure:
    """A and B on top of each other, channel by channel."""
    channels = shown_channels(members, most)
    drawn = [lanes(each, channels) for each in members]
    traces = [
        each.trace(SIDES[side], name=f"{'AB'[side]} · {escaped(members[side].series.name)}")
        for side, each in enumerate(drawn)
    ]
    height = 110 + max(200, min(46 * len(channels), 620))
    return figure(traces, height, showlegend=True, xaxis=axis("Sample"), yaxis=lane_axis(drawn[0], [0]))
