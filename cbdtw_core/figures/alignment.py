"""An alignment as a matrix with its path, and as two series joined."""

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.figures.base import (
    CLEAR,
    CYCLE,
    GREY,
    HIDDEN,
    HIGHLIGHT,
    SEQUENTIAL,
    SIDES,
    A,
    B,
    Trace,
    area,
    axis,
    broken,
    colour_bar,
    dots,
    escaped,
    faded,
    figure,
    label,
    line,
    margins,
)
from cbdtw_core.figures.segments import band
from cbdtw_core.figures.series import caption, lane_axis, lane_margins, lanes, shown_channels
from cbdtw_core.figures.thinning import blocks
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.prepare import Prepared

_BLOCKS = 160
_CLICKABLE = 3600
_STEPS = 1500
_GAP = 0.55
_HEIGHT = 480


def matrix_figure(
    alignment: Alignment,
    local: bool = False,
    cell: tuple[int, int] | None = None,
    other: Alignment | None = None,
) -> Figure:
    """The cumulative (or local) distances with the path on them, A up the side and B along the top.

    Cells that no path may visit are blank. `other` adds a second alignment's path, dotted.
    """
    matrix = (
        np.where(np.isinf(alignment.cumulative), np.inf, alignment.local) if local else alignment.cumulative
    )
    z, rows, columns = blocks(matrix, _BLOCKS)
    title, item = (
        "Local distance" if local else "Cumulative distance",
        "Segment" if alignment.segmentations else "Sample",
    )
    bar = colour_bar(title, len=0.82, y=0.41)
    heat = {
        "type": "heatmap",
        "z": z,
        "x": columns + 0.5,
        "y": rows + 0.5,
        "colorscale": SEQUENTIAL,
        "colorbar": bar,
    }
    path = alignment.path[np.unique(np.linspace(0, len(alignment.path) - 1, _STEPS).astype(int))]
    steps: tuple[Floats, Floats] = (path[:, 1] + 1.0, path[:, 0] + 1.0)
    markers: Trace = {"mode": "lines+markers", "marker": {"size": 6}} if len(path) <= 60 else {}
    traces = [
        heat | {"hoverinfo": "skip"},
        line(*steps, faded("#10122B", 0.55), 5.5),
        line(*steps, "white", 2.5, meta="path", **markers),
    ]
    if other is not None:
        up, along = (
            _in_items(at, edges) for at, edges in zip(other.warped(400), alignment.edges, strict=True)
        )
        traces.append(line(along, up, "#FF8FB8", 2, "dot", meta="other path"))
    if cell is not None:
        x, y = (
            cell[1] + 1 + 0.5 * np.array([-1, -1, 1, 1, -1]),
            cell[0] + 1 + 0.5 * np.array([-1, 1, 1, -1, -1]),
        )
        traces.append(line(x, y, HIGHLIGHT, 4, meta="chosen"))
    channels = shown_channels(alignment.prepared, 3)
    left, top = (lanes(each, channels, 500) for each in alignment.prepared)
    traces += [
        line(1 - left.heights, _in_items(left.samples, alignment.edges[0]), A, 1.4, xaxis="x2"),
        line(_in_items(top.samples, alignment.edges[1]), top.heights, B, 1.4, yaxis="y2"),
        _click_layer(alignment, path),
    ]
    n, m = matrix.shape
    return figure(
        traces,
        _HEIGHT,
        hoverdistance=40,
        margin=margins(56, right=76),
        xaxis=axis(
            f"{item} of B",
            domain=[0.17, 1],
            range=[0.5, m + 0.5],
            showgrid=False,
            fixedrange=True,
            **_whole(m),
        ),
        yaxis=axis(
            f"{item} of A",
            domain=[0, 0.83],
            range=[0.5, n + 0.5],
            showgrid=False,
            fixedrange=True,
            anchor="x2",
            **_whole(n),
        ),
        xaxis2=HIDDEN | {"domain": [0, 0.16], "range": [0, 1]},
        yaxis2=HIDDEN | {"domain": [0.84, 1], "range": [0, 1]},
    )


def _whole(count: int) -> dict[str, int]:
    """Ticks on whole numbers only."""
    return {"dtick": 1} if count < 10 else {}


def _in_items(samples: Floats, edges: Floats) -> Floats:
    return np.interp(samples, edges, np.arange(len(edges)) + 0.5)


def _click_layer(alignment: Alignment, path: Ints) -> Trace:
    """Unseen markers, since a heatmap reports no clicks: on every cell or, in a large matrix, on the path."""
    small = alignment.local.size <= _CLICKABLE
    i, j = np.indices(alignment.local.shape).reshape(2, -1) if small else path[:: 1 + len(path) // 300].T
    values = np.column_stack([alignment.local[i, j], alignment.cumulative[i, j]])
    hover = "A %{y}, B %{x}<br>local %{customdata[0]:.3g}<br>cumulative %{customdata[1]:.3g}<extra></extra>"
    # Markers that are not drawn can still be hovered and clicked, and cost the browser nothing.
    unseen = {"color": CLEAR, "maxdisplayed": 1}
    return dots(j + 1, i + 1, CLEAR, marker=unseen, customdata=values, hovertemplate=hover, meta="cells")


def joined_figure(
    alignment: Alignment,
    cell: tuple[int, int] | None = None,
    other: Alignment | None = None,
    height: int = _HEIGHT,
) -> Figure:
    """A above B, with each two matched stretches joined by a ribbon. `other` adds its matches as dotted lines."""
    channels, matches = shown_channels(alignment.prepared), alignment.matches()
    bottoms = [1 + _GAP, 0.0]
    bend = np.linspace(0, 1, 9)
    ease, levels = bend**2 * (3 - 2 * bend), np.concatenate([[2 + _GAP], 1 + _GAP * (1 - bend), [0]])
    traces = []
    for turn, colour in enumerate(CYCLE):
        group = matches[turn :: len(CYCLE)]
        left, right = (
            group[:, [k]] + (group[:, [k + 2]] - group[:, [k]]) * np.r_[0, ease, 1] for k in (0, 1)
        )
        outline = np.tile(np.concatenate([levels, levels[::-1]]), (len(group), 1))
        traces.append(area(broken(np.hstack([left, right[:, ::-1]])), broken(outline), faded(colour, 0.2)))
    if other is not None:
        above, below = other.warped(45)
        traces.append(
            line(
                broken(np.column_stack([above, below])),
                broken([[1 + _GAP, 1]] * 45),
                GREY,
                1.3,
                "dot",
                meta="other path",
            )
        )
    for side, each in enumerate(alignment.prepared):
        if cell is not None:
            traces.append(band(alignment.edges[side], cell[side], bottoms[side]))
        drawn = lanes(each, channels)
        traces.append(drawn.trace(SIDES[side], bottoms[side]))
    a, b = alignment.prepared
    return figure(
        traces,
        height,
        margin=lane_margins(drawn),
        annotations=[caption(0, a, 2 + _GAP), caption(1, b, 0, yanchor="top")],
        xaxis=axis("Sample", showgrid=False, range=[0, max(len(a.series), len(b.series)) - 1]),
        yaxis=lane_axis(drawn, bottoms, range=[-0.2, 2.2 + _GAP]),
    )


def warped_figure(alignment: Alignment) -> Figure:
    """The two series on top of each other: as recorded, and with time bent so that matched items coincide."""
    channels, traces = shown_channels(alignment.prepared, 6), []
    for side, (each, places) in enumerate(zip(alignment.prepared, alignment.warped(), strict=True)):
        drawn = lanes(each, channels)
        moments = np.interp(
            drawn.samples, places, np.linspace(0, 100, len(places)), left=np.nan, right=np.nan
        )
        traces += [
            drawn.trace(SIDES[side], name=_name(side, each)),
            line(moments, drawn.heights, SIDES[side], 1.6, xaxis="x2", yaxis="y2", meta="warped"),
        ]
    titles = [
        label(1, y, f"<b>{text}</b>", xref="paper", yref="paper", yanchor="bottom")
        for y, text in ((1, "Before"), (0.42, "After"))
    ]
    return figure(
        traces,
        _HEIGHT,
        showlegend=True,
        annotations=titles,
        xaxis=axis("Sample", showgrid=False),
        yaxis=lane_axis(drawn, [0], domain=[0.58, 1]),
        xaxis2=axis("Along the path (%)", anchor="y2", showgrid=False),
        yaxis2=lane_axis(drawn, [0], domain=[0, 0.42], anchor="x2"),
    )


def _name(side: int, prepared: Prepared) -> str:
    return f"{'AB'[side]} · {escaped(prepared.series.name, 24)}"
