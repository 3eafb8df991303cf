"""Figures that move in the browser, one frame for each position of a slider."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from plotly.graph_objects import Figure

from cbdtw_core.figures.base import Trace, figure

HEIGHT = 420
"""What a 768-pixel screen has left under a lesson's headings, less a caption."""
SHORT = 280
"""The same, under a few rows of controls."""
_PLAYER = 60


class Frame(NamedTuple):
    """One position of the slider: its value, the words that go with it (HTML), and the traces that move."""

    value: float
    headline: str
    traces: list[Trace]


class Film(NamedTuple):
    """`still` under each frame in turn.

    The slider is called `name`, counts in `unit` and first stands at `start`. Play shows a frame for `pace` ms.
    """

    still: list[Trace]
    frames: Sequence[Frame]
    layout: dict[str, Any]
    name: str
    pace: int
    unit: str = ""
    start: float = 0

    def place(self, value: float) -> int:
        """The frame that is nearest to a value."""
        return min(range(len(self.frames)), key=lambda k: abs(self.frames[k].value - value))

    def figure(self, place: int = 0) -> Figure:
        """The figure, open at one frame. Its `meta` always tells which frame is in view."""
        moving = list(range(len(self.still), len(self.still) + len(self.frames[0].traces)))
        frames = [
            {"name": str(k), "data": frame.traces, "traces": moving, "layout": {"meta": k}}
            for k, frame in enumerate(self.frames)
        ]
        traces = self.still + self.frames[place].traces
        return figure(traces, HEIGHT - _PLAYER, frames, meta=place, **self.layout)
