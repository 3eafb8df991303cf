"""A query, its match and a decoy, with their regimes in view."""

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.figures.alignment import joined_figure
from cbdtw_core.figures.base import CYCLE, GREY, A, B, area, axis, broken, faded, figure, label, line
from cbdtw_core.lessons.cbdtw.arithmetic import LENGTH, Case
from cbdtw_core.pipeline.alignment import Alignment

HEIGHT = 310
_LANES = (0.2, -0.2)


def warp_figure(alignment: Alignment) -> Figure:
    """The query joined to its match, at the size of the picture that it replaces."""
    return joined_figure(alignment, height=HEIGHT)


def case_figure(case: Case) -> Figure:
    """Each series' two channels, all on one scale, over its regimes and their directions."""
    scale = 0.19 / max(np.abs(run.series.values).max() for run in case)
    time, traces, labels = np.tile(np.arange(LENGTH), (2, 1)), [], []
    for row, (run, colour) in enumerate(zip(case, (A, B, GREY), strict=True)):
        for start, stop, regime, angle in zip(
            run.bounds[:-1], run.bounds[1:], run.regimes, run.angles, strict=True
        ):
            x, y = np.array([start, start, stop, stop]) - 0.5, np.array([-0.42, 0.42, 0.42, -0.42]) - row
            traces.append(area(x, y, faded(CYCLE[regime], 0.16), meta=f"regime {run.series.name}"))
            text = f"<b>{angle:.0f}°</b>".replace("-", "−")
            labels.append(label((start + stop) / 2, -row, text, "white", bgcolor=CYCLE[regime]))
        heights = (scale * run.series.values + _LANES).T - row
        traces.append(line(broken(time), broken(heights), colour, 1.6, meta=run.series.name))
    ticks = {
        "tickvals": [lane - row for row in range(len(case)) for lane in _LANES],
        "ticktext": [f"{run.series.name} {channel}" for run in case for channel in run.series.channels],
    }
    return figure(
        traces,
        HEIGHT,
        annotations=labels,
        xaxis=axis("Sample", showgrid=False, range=[-0.5, LENGTH - 0.5], fixedrange=True),
        yaxis=axis("Channel", showgrid=False, range=[-2.45, 0.45], fixedrange=True, **ticks),
    )
