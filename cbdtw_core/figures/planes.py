"""Segments as clouds of points, with their principal axes and planes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.pca import analyse
from cbdtw_core.figures.base import (
    CLEAR,
    CYCLE,
    GREY,
    SIDES,
    Trace,
    axis,
    broken,
    dots,
    escaped,
    figure,
    line,
)
from cbdtw_core.pipeline.segment import Segmentation

_POINTS = 800
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def planes_figure(chosen: Sequence[tuple[int, Segmentation, int]]) -> Figure:
    """Each (side, segmentation, segment) about its own mean. Several are drawn at one size, to compare their tilt.

    More than three channels are seen along the three directions that show the axes best.
    """
    clouds = []
    for _, each, k in chosen:
        size = np.sqrt(each.totals[k]) if len(chosen) > 1 and each.totals[k] else 1.0
        points = each.points(k)
        points = (points[:: 1 + len(points) // _POINTS] - each.means[k]) / size
        clouds.append((points, each.axes[k], 2 * np.sqrt(each.variances[k]) / size))
    view, titles = _view(chosen[0][1].prepared.channels, clouds)
    traces = []
    for (side, _, k), (points, axes, reaches) in zip(chosen, clouds, strict=True):
        # A thin plane is widened, or its tilt could not be seen.
        arms = (axes * np.maximum(reaches, 0.45 * reaches[0])[:, None]) @ view
        traces += cloud(points @ view, arms, SIDES[side], f"{'AB'[side]}, segment {k + 1}")
    return space(traces, titles)


def cloud(points: Floats, arms: Floats, colour: str, name: str) -> list[Trace]:
    """Points in two or three dimensions, a line each way along each arm, and the plane of the first two."""
    ends = [broken(np.column_stack([-arm, arm])) for arm in arms.T]
    if points.shape[1] == 2:
        return [
            dots(points[:, 0], points[:, 1], colour, name=name, opacity=0.7),
            line(ends[0], ends[1], colour, 3),
        ]
    solid = {"type": "scatter3d", "hoverinfo": "skip"}
    traces = [
        solid | _xyz(points.T) | {"mode": "markers", "marker": {"color": colour, "size": 3}, "name": name},
        solid | _xyz(ends) | {"mode": "lines", "line": {"color": colour, "width": 6}, "showlegend": False},
    ]
    if len(arms) > 1:
        sheet = {"type": "mesh3d", "i": [0, 0], "j": [1, 2], "k": [2, 3], "color": colour, "opacity": 0.22}
        traces.append(
            sheet | _xyz((_CORNERS @ arms[:2]).T) | {"hoverinfo": "skip", "lighting": {"ambient": 1}}
        )
    return traces


def space(traces: list[Trace], titles: Sequence[str], height: int = 400) -> Figure:
    """Two or three axes on one scale, so that angles are true."""
    if len(titles) == 2:
        return figure(
            traces, height, showlegend=True, xaxis=axis(titles[0]), yaxis=axis(titles[1], scaleanchor="x")
        )
    reach = max(np.nanmax(np.abs(trace[name])) for trace in traces for name in "xyz") or 1
    style = {
        "range": [-reach, reach],
        "backgroundcolor": CLEAR,
        "gridcolor": GREY,
        "zeroline": False,
        "nticks": 5,
    }
    scene = {
        f"{name}axis": {"title": {"text": title}} | style for name, title in zip("xyz", titles, strict=True)
    }
    camera = {"eye": {"x": 1.35, "y": -1.5, "z": 0.85}, "center": {"z": -0.15}}
    return figure(traces, height, showlegend=True, scene=scene | {"aspectmode": "cube", "camera": camera})


def loadings_figure(segmentation: Segmentation, segment: int) -> Figure:
    """How much of each channel goes into each of a segment's axes, and the variance that each axis explains."""
    channels = segmentation.prepared.channels
    traces = [
        {
            "type": "bar",
            "x": np.arange(len(channels)),
            "y": loadings,
            "marker": {"color": CYCLE[rank % len(CYCLE)]},
            "name": f"Axis {rank + 1}: {share:.1%} of the variance",
            "hovertemplate": "%{y:.3f}<extra></extra>",
        }
        for rank, (loadings, share) in enumerate(
            zip(segmentation.axes[segment], segmentation.shares[segment], strict=True)
        )
    ]
    ticks = {
        "tickvals": list(range(len(channels))),
        "ticktext": [escaped(channel, 18) for channel in channels],
    }
    return figure(
        traces,
        400,
        showlegend=True,
        xaxis=axis("Channel", **ticks),
        yaxis=axis("Loading", range=[-1.05, 1.05]),
    )


def _view(channels: Sequence[str], clouds: list[tuple[Floats, Floats, Floats]]) -> tuple[Floats, list[str]]:
    if len(channels) == 1:
        return np.array([[1.0, 0.0]]), [escaped(channels[0]), ""]
    if len(channels) <= 3:
        return np.eye(len(channels)), [escaped(channel, 22) for channel in channels]
    # The axes outweigh the points, which only choose among the directions that are left.
    rows = np.vstack(
        [part for points, axes, _ in clouds for part in (axes, 0.01 * points / (np.abs(points).max() or 1))]
    )
    view = analyse(np.vstack([rows, -rows]), 3).axes[0]
    return view.T, [
        f"mostly {escaped(channels[np.abs(direction).argmax()], 16)}" if direction.any() else ""
        for direction in view
    ]


def _xyz(coordinates: Any) -> Trace:
    return {name: np.ascontiguousarray(values) for name, values in zip("xyz", coordinates, strict=True)}
