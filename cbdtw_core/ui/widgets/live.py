"""Charts that follow the Segments slider in mid-drag, are redrawn in place, and report a click anywhere."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from secrets import token_hex
from time import monotonic
from typing import Any, NamedTuple

import streamlit as st
from plotly.graph_objects import Figure
from plotly.io.json import to_json_plotly
from streamlit.delta_generator import DeltaGenerator

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.paths import STATIC
from cbdtw_core.figures.series import STILL
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import show, work

_SCRIPT = (STATIC / "scrub.js").read_text(encoding="utf-8")
_JOB = "Following the slider"
_BATCH, _WAIT = 0.08, 0.25
"""Seconds: how long one batch of counts is worked on, and how long the browser is kept waiting for it."""

Figures = Mapping[str, Figure]
Frame = dict[str, dict[str, str]]
"""For each chart, what the browser needs to redraw it, and a name for that."""


class Click(NamedTuple):
    """A place in a chart: on which pair of `axes`, such as "x2y2", and where on them."""

    axes: str
    x: Any
    y: float


class Chart(NamedTuple):
    place: DeltaGenerator
    caption: str
    on_click: Callable[[Click], object] | None = None


def charts(
    workspace: Workspace,
    shown: Mapping[str, Chart],
    scene: Hashable,
    chosen: Hashable,
    draw: Callable[[int | None], Figures],
) -> None:
    """Show the figures of `draw(None)`, and those of `draw(count)` while the slider is at another count.

    Args:
        scene: all that the figures depend on, but for the count and what is `chosen` in them.
        draw: runs on another thread.
    """
    count = workspace.settings.segments
    with next(iter(shown.values())).place:
        needs = "figures", scene, count, chosen
        figures, frame = work.needed(workspace, needs, "Drawing", lambda _: _packed(draw(None)))
    name, first, ids = workspace.remember(("scene", scene), lambda: (token_hex(8), figures, frame))
    for key, chart in shown.items():
        layout = first[key]["layout"] | {"uirevision": name, "meta": ids[key]["id"]}
        with chart.place:
            show.chart(Figure(first[key] | {"layout": layout}, _validate=False), chart.caption, key)

    def clicked() -> None:
        place = dict(st.session_state.live["click"] or {})
        if (chart := shown.get(place.pop("chart", ""))) and chart.on_click:
            chart.on_click(Click(**place))

    clickable = [key for key, chart in shown.items() if chart.on_click]
    with st.container(key="unseen_live"):
        data = {"scene": name, "count": count, "frame": frame, "clickable": clickable}
        _component(key="live", data=data, on_click_change=clicked)
        _other_counts(workspace, name, draw, workspace.still_as_now())


@st.fragment
def _other_counts(
    workspace: Workspace, scene: str, draw: Callable[[int], Figures], is_current: Callable[[], bool]
) -> None:
    """Answers the browser's requests without running the page. It asks again for whatever it still lacks."""
    data: dict[str, Any] = {"scene": scene, "frames": {}, "answer": token_hex(4)}
    asked = st.session_state.get("live_counts", {}).get("wanted") or ()
    if counts := [count for count in asked if count in range(1, limits.MAX_SEGMENTS + 1)]:
        if not is_current():
            st.rerun()
        # A batch that is under way is worth more than a new one, wherever the slider has gone since.
        job = workspace.jobs.ensure(_JOB, scene, lambda _: _batch(draw, counts), lambda: False)
        if job.ended.wait(_WAIT) and not job.is_cancelled:
            workspace.jobs.drop(_JOB)
            data |= job.result()
    _component(key="live_counts", data=data, on_wanted_change=lambda: None)


def _batch(draw: Callable[[int], Figures], counts: list[int]) -> dict[str, Any]:
    frames: dict[int, Frame] = {}
    started = monotonic()
    for count in counts:
        frames[count] = {}
        # The page says what is wrong with a count once the slider is let go there.
        with suppress(InputError):
            frames[count] = _packed(draw(count))[1]
        if monotonic() - started > _BATCH:
            break
    return {"frames": frames, "is_slow": monotonic() - started > _WAIT * len(frames)}


def _packed(figures: Figures) -> tuple[dict[str, dict[str, Any]], Frame]:
    plain, frame = {key: figure.to_dict() for key, figure in figures.items()}, {}
    for key, figure in plain.items():
        traces = [None if trace.get("meta") == STILL else trace for trace in figure["data"]]
        layout = {name: value for name, value in figure["layout"].items() if name != "template"}
        json = to_json_plotly({"data": traces, "layout": layout})
        frame[key] = {"id": str(hash(json)), "json": json}
    return plain, frame


def _component(**options: Any) -> None:
    st.components.v2.component("scrub", js=_SCRIPT)(**options)
