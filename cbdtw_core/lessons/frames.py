"""Figures that move in the browser, under plotly's own slider and buttons."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from plotly.graph_objects import Figure

from cbdtw_core.figures.base import ACCENT, CLEAR, GREY, Trace, faded, figure, label

HEIGHT = 460
"""What a 768-pixel screen has left under a lesson's headings, less a caption."""
_BELOW = {"x": 0, "xanchor": "left", "y": 0, "yanchor": "top"}


class Frame(NamedTuple):
    """One position of the slider: its label, the words over the picture, and the traces that move."""

    label: str
    headline: str
    traces: list[Trace]


def film(
    still: list[Trace], frames: Sequence[Frame], name: str, pace: int, start: int = 0, **layout: Any
) -> Figure:
    """`still` under each frame in turn. The slider is called `name`; Play shows a frame for `pace` ms."""
    moving = list(range(len(still), len(still) + len(frames[0].traces)))
    gap = 0 if "scene" in layout else 54
    # Plotly has no "next frame" command, so each frame brings buttons that point at its neighbours.
    around = [
        {"annotations": [_headline(frame.headline)], "updatemenus": [_buttons(k, len(frames), pace, gap)]}
        for k, frame in enumerate(frames)
    ]
    return figure(
        still + frames[start].traces,
        HEIGHT,
        [
            {"name": str(k), "data": frame.traces, "traces": moving, "layout": around[k]}
            for k, frame in enumerate(frames)
        ],
        margin={"l": 8, "r": 8, "t": 48, "b": gap + 70},
        modebar={"bgcolor": CLEAR, "color": GREY},
        sliders=[_slider(frames, name, start, gap)],
        **layout | around[start],
    )


def _headline(text: str) -> dict[str, Any]:
    return label(0.5, 1, text, xref="paper", yref="paper", yanchor="bottom", yshift=4, font={"size": 17})


def _animate(text: str, target: list[Any] | None, pace: int = 0) -> dict[str, Any]:
    timing = {"frame": {"duration": pace, "redraw": True}, "transition": {"duration": 0}}
    options = timing | {"mode": "immediate", "fromcurrent": target is None}
    return {"label": text, "method": "animate", "args": [target, options]}


def _buttons(at: int, count: int, pace: int, gap: int) -> dict[str, Any]:
    return _BELOW | {
        "type": "buttons",
        "direction": "left",
        "showactive": False,
        "buttons": [
            _animate("Play", None, pace),
            _animate("Pause", [None]),
            _animate("Back", [str(max(at - 1, 0))]),
            _animate("Step", [str(min(at + 1, count - 1))]),
        ],
        "pad": {"t": gap},
        "font": {"color": ACCENT, "size": 12},
        "bgcolor": faded(ACCENT, 0.12),
        "bordercolor": ACCENT,
    }


def _slider(frames: Sequence[Frame], name: str, start: int, gap: int) -> dict[str, Any]:
    return _BELOW | {
        "active": start,
        "steps": [_animate(frame.label, [str(k)]) for k, frame in enumerate(frames)],
        "currentvalue": {"prefix": f"{name}: ", "xanchor": "right", "font": {"size": 14, "color": GREY}},
        # Only the current value is read out: a label under every tick would crowd a phone.
        "font": {"size": 1, "color": CLEAR},
        "pad": {"t": gap + 12},
        "bgcolor": ACCENT,
        "activebgcolor": ACCENT,
        "borderwidth": 0,
        "ticklen": 0,
        "minorticklen": 0,
    }
