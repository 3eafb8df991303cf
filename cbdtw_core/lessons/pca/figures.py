"""PCA's pictures: a cloud, with a line or a plane through it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.base.arrays import Floats
from cbdtw_core.figures.base import (
    ACCENT,
    BAD,
    GOOD,
    GREY,
    HIGHLIGHT,
    A,
    B,
    Trace,
    axis,
    broken,
    dots,
    escaped,
    faded,
    figure,
    line,
)
from cbdtw_core.figures.planes import cloud as cloud_traces
from cbdtw_core.figures.planes import space
from cbdtw_core.lessons.frames import HEIGHT, Frame, film
from cbdtw_core.lessons.pca.arithmetic import Cloud, Planes, Probe, Projection, direction

_FLATTENING = range(0, 101, 10)
# Where the viewer stands.
_ASKANCE, _NEAR_THE_EDGE, _ALONG_THE_HINGE = (0.5, -1.1, 0.65), (0.5, -0.9, 0.2), (1.05, -0.33, 0.25)


def axis_figure(cloud: Cloud, projections: Sequence[Projection]) -> Figure:
    """A line turning through a cloud, beside a bar that splits the variance into kept and lost."""
    reach, total = 1.15 * np.linalg.norm(cloud.points, axis=1).max(), cloud.variances.sum()
    ends, frames = np.array([-reach, reach]), []
    for each in projections:
        (across, up), (run, rise) = _links(cloud.points, each.shadows), direction(each.angle)
        headline = f"variance <b>{each.variance:.3f}</b> + residual <b>{each.residual:.3f}</b> = {total:.3f}"
        traces = [
            line(across, up, faded(BAD, 0.7), 1.3),
            line(run * ends, rise * ends, ACCENT, 2.5, meta="axis"),
            dots(each.shadows[:, 0], each.shadows[:, 1], ACCENT, 6),
            _bar("variance", 0, each.variance, ACCENT),
            _bar("residual", each.variance, total, BAD),
        ]
        best = "<br><b>The first principal axis</b>" if each.angle == cloud.angle else ""
        frames.append(Frame(f"{each.angle:.0f}°", headline + best, traces))
    x, y = (escaped(channel, 22) for channel in cloud.channels)
    square = {"range": [-reach, reach], "fixedrange": True}
    return film(
        [dots(cloud.points[:, 0], cloud.points[:, 1], GREY, 9, meta="points")],
        frames,
        "Angle",
        160,
        xaxis=axis(x, domain=[0, 0.84], **square),
        yaxis=axis(y, scaleanchor="x", **square),
        xaxis2={"domain": [0.88, 1], "visible": False, "fixedrange": True},
        yaxis2=axis("Mean square", anchor="x2", side="right", range=[0, total], fixedrange=True),
        barmode="overlay",
    )


def flatten_figure(cloud: Cloud) -> Figure:
    """A cloud in three channels, pressed by degrees onto the plane of its first two axes."""
    points, *still = _solid(cloud, ACCENT, "Points")
    frames = [
        Frame(
            f"{percent}%",
            f"<b>{Cloud.of(moved).variances.sum() / cloud.variances.sum():.1%}</b> of the variance is left",
            [points | _at(moved), _wire(_links(cloud.points, moved), faded(BAD, 0.6), 2)],
        )
        for percent in _FLATTENING
        for moved in [cloud.flattened(percent / 100)]
    ]
    return film([*still, _compass(cloud)], frames, "Flat", 150, scene=_scene(cloud, _NEAR_THE_EDGE))


def probe_figure(cloud: Cloud, probe: Probe) -> Figure:
    """A point's two distances: within the cloud's plane from its centre, and straight off that plane."""
    points, _, sheet = _solid(cloud, GREY, "Points")
    ring = direction(np.arange(0, 361, 6)) @ cloud.arms[:2]
    traces = [
        points | {"showlegend": False, "opacity": 0.5},
        sheet,
        _compass(cloud),
        _wire(ring.T, ACCENT, 3, name="T² = 4"),
        _wire(np.column_stack([np.zeros(3), probe.shadow]), GOOD, 9, name="In the plane: T²"),
        _wire(np.column_stack([probe.shadow, probe.point]), BAD, 9, name="Off the plane: Q"),
        points
        | _at(probe.point[None])
        | {"marker": {"color": HIGHLIGHT, "size": 8}, "showlegend": False, "meta": "probe"},
    ]
    return figure(traces, HEIGHT, showlegend=True, scene=_scene(cloud, _ASKANCE))


def tilt_figure(tilts: Sequence[Planes]) -> Figure:
    """One plane tilting away from another, under the sum that gives their similarity."""
    still, frames = [*_solid(tilts[0].a, A, "A"), _compass(tilts[0].a)], []
    for each in tilts:
        terms = " + ".join(f"cos² {angle:.0f}°" for angle in each.angles)
        headline = f"s = ({terms}) / 2 = <b>{each.similarity:.3f}</b>"
        frames.append(Frame(f"{each.angles[-1]:.0f}°", headline, _solid(each.b, B, "B")))
    return film(still, frames, "Tilt", 200, len(frames) // 3, scene=_scene(tilts[0].a, _ALONG_THE_HINGE))


def cloud_figure(cloud: Cloud, axes: bool = True) -> Figure:
    """A cloud in two channels on one scale, with or without its principal axes."""
    points, arms = cloud_traces(cloud.points, cloud.arms, GREY, "Points")
    traces = [points, arms | {"line": {"color": ACCENT, "width": 3}, "meta": "axes"}] if axes else [points]
    return space(traces, cloud.channels, HEIGHT).update_layout(showlegend=False)


def _bar(name: str, low: float, high: float, colour: str) -> Trace:
    words = {"text": [name], "textangle": -90, "insidetextanchor": "middle", "textfont": {"color": "white"}}
    place = {"x": [0], "y": [high - low], "base": low, "xaxis": "x2", "yaxis": "y2"}
    style = {"marker": {"color": colour}, "textposition": "inside", "hoverinfo": "skip", "meta": name}
    return {"type": "bar"} | words | place | style


def _links(starts: Floats, ends: Floats) -> list[Floats]:
    """A separate line from each start to its end, channel by channel."""
    return [broken(np.column_stack(pair)) for pair in zip(starts.T, ends.T, strict=True)]


def _solid(cloud: Cloud, colour: str, name: str) -> list[Trace]:
    """A cloud's points, its first two axes and their plane."""
    return cloud_traces(cloud.points, cloud.arms[:2], colour, name)


def _at(points: Floats) -> Trace:
    return dict(zip("xyz", points.T.tolist(), strict=True))


def _wire(coordinates: Any, colour: str, width: float, **options: Any) -> Trace:
    x, y, z = np.ascontiguousarray(coordinates)
    return line(x, y, colour, width, type="scatter3d", z=z, **options)


def _reach(cloud: Cloud) -> float:
    """How far the points and the corners of their plane go along any channel."""
    return max(np.abs(cloud.points).max(), np.abs(cloud.arms).sum(axis=0).max())


def _compass(cloud: Cloud) -> Trace:
    """The channels as three named lines through the mean. A box of grids would leave the cloud no room."""
    tips = 0.8 * _reach(cloud) * np.eye(3)
    names = [text for channel in cloud.channels for text in ("", escaped(channel, 22), "")]
    return _wire(
        _links(-tips, tips), GREY, 2, mode="lines+text", text=names, textfont={"color": GREY, "size": 15}
    )


def _scene(cloud: Cloud, eye: Sequence[float]) -> dict[str, Any]:
    """A cube seen from close by, which keeps its size and the viewer's angle while frames play."""
    side = {"range": [-1.2 * _reach(cloud), 1.2 * _reach(cloud)], "visible": False}
    camera = {"eye": dict(zip("xyz", eye, strict=True))}
    return {f"{name}axis": side for name in "xyz"} | {
        "aspectmode": "cube",
        "camera": camera,
        "uirevision": "kept",
    }
