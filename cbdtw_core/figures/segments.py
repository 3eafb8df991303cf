"""Where the cuts fall, what they cost, and which way each segment's axes point."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.base.arrays import Floats
from cbdtw_core.figures.base import (
    ACCENT,
    CLEAR,
    DIVERGING,
    GREY,
    HIGHLIGHT,
    SIDES,
    Trace,
    area,
    axis,
    colour_bar,
    dots,
    escaped,
    faded,
    figure,
    label,
    line,
    margins,
)
from cbdtw_core.figures.series import caption, lane_axis, lane_margins, lanes, shown_channels
from cbdtw_core.pipeline.segment import Segmentation
from cbdtw_core.pipeline.segment.suggest import MOST_SEGMENTS

_PITCH = 1.36


def segments_figure(members: Sequence[Segmentation], chosen: tuple[int, int] | None = None) -> Figure:
    """Each series with its segments shaded and numbered. `chosen` is a series and a segment to light up.

    The traces marked "shade" and "numbers" depend on the cuts through their x alone, so that a browser can
    move the cuts by itself.
    """
    channels = shown_channels([each.prepared for each in members])
    traces, names = [], []
    for side, each in enumerate(members):
        bottom, edges, turns = -_PITCH * side, each.edges, np.arange(max(len(each), MOST_SEGMENTS) + 1)
        shade = line(edges, 1 - turns % 2, CLEAR, 0, fill="tozeroy", fillcolor=faded(SIDES[side], 0.22))
        shade["line"]["shape"] = "hv"
        traces.append(shade | {"yaxis": f"y{side + 2}", "meta": f"shade {side}"})
        if chosen is not None and chosen[0] == side:
            traces.append(band(edges, chosen[1], bottom))
        drawn = lanes(each.prepared, channels)
        numbers: Trace = {
            "mode": "markers+text",
            "text": (turns + 1).astype(str).tolist(),
            "textfont": {"size": 10, "color": GREY},
        }
        hover: Trace = {
            "customdata": [[side, k] for k in turns.tolist()],
            "hovertemplate": "Segment %{text}<extra></extra>",
        }
        centres, heights = (edges[:-1] + edges[1:]) / 2, np.full(len(turns), bottom - 0.07)
        traces += [
            drawn.trace(SIDES[side], bottom),
            dots(centres, heights, CLEAR, 16, meta=f"numbers {side}", **numbers | hover),
        ]
        names.append(caption(side, each.prepared, bottom + 1))
    bottoms = [-_PITCH * side for side in range(len(members))]
    low, high = bottoms[-1] - 0.16, 1.16
    shading: Trace = {
        f"yaxis{side + 2}": {
            "overlaying": "y",
            "visible": False,
            "fixedrange": True,
            "range": [low - bottom, high - bottom],
        }
        for side, bottom in enumerate(bottoms)
    }
    return figure(
        traces,
        60 + len(members) * max(190, 28 * len(channels)),
        annotations=names,
        margin=lane_margins(drawn),
        xaxis=axis("Sample", showgrid=False, range=[0, max(len(each.series) for each in members) - 1]),
        yaxis=lane_axis(drawn, bottoms, range=[low, high]),
        **shading,
    )


def band(edges: Floats, item: int, bottom: float) -> Trace:
    """One item lit up, in a series whose lanes begin at `bottom`."""
    start, stop = edges[item : item + 2]
    lit = area([start, start, stop, stop, start], bottom + np.array([0, 1, 1, 0, 0]), faded(HIGHLIGHT, 0.3))
    return lit | {"line": {"color": HIGHLIGHT, "width": 1.5}, "meta": "chosen"}


def cost_figure(curves: Sequence[Floats], count: int, suggested: int) -> Figure:
    """Total cost against segment count, with the current and the suggested count marked."""
    traces = []
    for side, curve in enumerate(curves):
        hover = "%{x} segments: %{y:.4g}<extra></extra>"
        traces.append(
            line(np.arange(len(curve)) + 1, curve, SIDES[side], name="AB"[side], hovertemplate=hover)
        )
        traces.append(dots([count], curve[count - 1 : count], SIDES[side], 11, meta="current"))
    marks = ((count, f"now: {count}", GREY, 1.0), (suggested, f"elbow: {suggested}", ACCENT, 0.9))
    rules = [
        {
            "type": "line",
            "x0": x,
            "x1": x,
            "y0": 0,
            "y1": 1,
            "yref": "paper",
            "line": {"color": colour, "dash": "dot", "width": 1.5},
        }
        for x, _, colour, _ in marks
    ]
    names = [
        label(x, y, text, colour, yref="paper", xanchor="left", xshift=4) for x, text, colour, y in marks
    ]
    layout: Trace = {
        "shapes": rules,
        "annotations": names,
        "xaxis": axis("Segments"),
        "yaxis": axis("Total cost"),
    }
    return figure(traces, 300, showlegend=True, margin=margins(68, 12, 36), **layout)


def axes_figure(members: Sequence[Segmentation], most: int = 3) -> Figure:
    """Every segment's first axes at a glance: a column a segment, a row a channel."""
    channels = shown_channels([each.prepared for each in members], 24)
    names = [escaped(members[0].prepared.channels[channel], 22) for channel in channels]
    ranks = min(members[0].axes.shape[1], most)
    traces: list[Trace] = []
    layout: Trace = {}
    for side, each in enumerate(members):
        width = 1 / len(members)
        title = f"Segment of {'AB'[side]}"
        layout[f"xaxis{side + 1}"] = axis(
            title, domain=[side * width, (side + 0.97) * width], anchor=f"y{ranks}".removesuffix("1")
        )
        for rank in range(ranks):
            traces.append(
                {
                    "type": "heatmap",
                    "z": each.axes[:, rank, channels].T,
                    "x0": 1,
                    "coloraxis": "coloraxis",
                    "xgap": 1,
                    "ygap": 1,
                    "xaxis": f"x{side + 1}".removesuffix("1"),
                    "yaxis": f"y{rank + 1}".removesuffix("1"),
                    "hovertemplate": "Segment %{x}: loading %{z:.2f}<extra></extra>",
                }
            )
    for rank in range(ranks):
        ticks = {
            "tickvals": list(range(len(names))),
            "ticktext": names,
            "autorange": "reversed",
            "showgrid": False,
        }
        layout[f"yaxis{rank + 1}"] = axis(
            f"Axis {rank + 1}", domain=[1 - (rank + 0.94) / ranks, 1 - rank / ranks], **ticks
        )
    colours = {
        "colorscale": DIVERGING,
        "cmin": -1,
        "cmax": 1,
        "colorbar": colour_bar("Loading"),
    }
    layout = {name.removesuffix("1"): options for name, options in layout.items()}
    return figure(traces, 70 + ranks * max(110, 17 * len(names)), coloraxis=colours, **layout)
