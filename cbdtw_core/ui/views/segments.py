"""The views of the Segments page."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from cbdtw_core.base.settings import FIELDS
from cbdtw_core.export import tables
from cbdtw_core.figures.planes import loadings_figure, planes_figure
from cbdtw_core.figures.segments import axes_figure, cost_figure, segments_figure
from cbdtw_core.pipeline.pieces import Pieces
from cbdtw_core.pipeline.segment import SEGMENTERS, Segmentation
from cbdtw_core.pipeline.segment.suggest import (
    MOST_SEGMENTS,
    cost_curve,
    outline_all,
    outline_seconds,
    suggest_components,
    suggest_segments,
)
from cbdtw_core.pipeline.stages import most_components
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import browser, controls, show, take_away, work

_UNASKED = 5.0
INSIDE = "Inside a segment"
NOT_FOLDED = FIELDS.keys() - {"channels", "derived", "scaling"}


def fixed_cuts(workspace: Workspace, pieces: Pieces) -> None:
    """Say so if the chosen measure takes no notice of the cost and the segmenter."""
    if pieces.measure.segmenter:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"{pieces.measure.title} always uses {pieces.measure.segmenter} segments.", width="content"
            )
            st.button(
                "Switch to CbDTW",
                on_click=workspace.change,
                kwargs={"measure": "cbdtw"},
                help="Let a cost choose the cuts.",
            )


def cuts(workspace: Workspace, segmentations: Sequence[Segmentation]) -> None:
    def choose(point: dict[str, Any]) -> None:
        if isinstance(point.get("customdata"), list):
            side, segment = point["customdata"]
            workspace.look(view=INSIDE, side="AB"[side], segment=segment + 1)

    explained = " and ".join(
        f"{each.explained:.1%} in {name}" for name, each in zip("AB", segmentations, strict=True)
    )
    show.chart(
        segments_figure(
            segmentations, _chosen(workspace, segmentations) if workspace.view("view", "") == INSIDE else None
        ),
        "Shaded and clear bands are the segments: drag the slider to see them move, or click a number to look "
        f"inside. Of the variance within segments, their axes explain {explained}.",
        "segments_chart",
        choose,
    )


def live_cuts(workspace: Workspace, pieces: Pieces) -> None:
    """Let the slider move the cuts in mid-drag, if every count is known or soon can be."""
    cutters = [pieces.cutter(series) for series in workspace.pair]
    if SEGMENTERS[pieces.cutting.segmenter].takes_count and outline_seconds(cutters) < _UNASKED:
        browser.scrub(outline_all(cutters))


def how_many(workspace: Workspace, pieces: Pieces, segmentations: Sequence[Segmentation]) -> None:
    if not SEGMENTERS[pieces.cutting.segmenter].takes_count:
        st.markdown(
            f"The hidden states set the count: {len(segmentations[0])} in A and {len(segmentations[1])} in B."
        )
        return
    cutters = [pieces.cutter(series) for series in workspace.pair]
    work.needed(
        workspace, ("outlines", *cutters), "Trying every count", lambda told: outline_all(cutters, told)
    )
    count = pieces.settings.segments
    curves = [cost_curve(cutter, max(MOST_SEGMENTS, count)) for cutter in cutters]
    segments, components = (
        suggest_segments(cutters),
        suggest_components(segmentations, most_components(pieces.preparation)),
    )
    left, right = st.columns([3, 1], vertical_alignment="center")
    with left:
        caption = "More segments fit better, but past the elbow each one gains little."
        show.chart(cost_figure(curves, count, segments), caption, "cost_chart")
    with right:
        for name, value, now, reason in (
            ("segments", segments, count, "The elbow of the cost curve."),
            (
                "components",
                components,
                pieces.cutting.components,
                "The fewest that explain 90% of the variance, where the channels allow.",
            ),
        ):
            label = f"Use {value} {name if value > 1 else name[:-1]}"
            st.button(
                label,
                on_click=workspace.change,
                kwargs={name: value},
                disabled=value == now,
                width="stretch",
                help=reason,
            )
            st.caption(reason)


def inside(workspace: Workspace, segmentations: Sequence[Segmentation]) -> None:
    side, segment = _chosen(workspace, segmentations)
    with st.container(horizontal=True):
        controls.switch("Series", ["A", "B"], "side", "Whose segment to show.")
        numbers = range(1, len(segmentations[side]) + 1)
        chosen = controls.view("segment", 1, numbers)
        st.number_input("Segment", 1, numbers[-1], width=160, help="Counted from the left.", **chosen)
    left, right = st.columns(2)
    with left:
        caption = (
            "The segment's samples about their mean, with its principal axes and the plane that they span."
        )
        show.chart(planes_figure([(side, segmentations[side], segment)]), caption, "plane_chart")
    with right:
        caption = "How much of each channel goes into each axis. Channels of one sign rise and fall together."
        show.chart(loadings_figure(segmentations[side], segment), caption, "loadings_chart")


def all_axes(segmentations: Sequence[Segmentation]) -> None:
    caption = "Each column is one segment's axis. Where neighbouring columns differ, the correlation changes."
    show.chart(axes_figure(segmentations), caption, "axes_chart")


def export(workspace: Workspace, pieces: Pieces, segmentations: Sequence[Segmentation]) -> None:
    left, right = st.columns(2)
    with left:
        show.table(tables.segments_table(segmentations), "segments")
    with right:
        show.download(
            "Loadings (CSV)", lambda: tables.table_csv(tables.axes_table(segmentations)), "loadings.csv"
        )
        take_away.code(workspace, take_away.pair_code(workspace, pieces.settings, segments_only=True))


def _chosen(workspace: Workspace, segmentations: Sequence[Segmentation]) -> tuple[int, int]:
    side = int(workspace.view("side", "A") == "B")
    return side, workspace.view("segment", 1, range(1, len(segmentations[side]) + 1)) - 1
