"""Where does the correlation change, and which way do each segment's axes point?"""

import streamlit as st

from cbdtw_core.pipeline.measures import segmenting
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.picks import PAIR, A, B
from cbdtw_core.ui.views import segments as views
from cbdtw_core.ui.widgets import controls, show, sources, work

workspace = navigation.begin(
    "Segments", "Where does the correlation change, and which way do each segment's axes point?", *PAIR
)

settings = segmenting(workspace.settings)

with st.container(border=True, key="controls"):
    a, b, cost, segmenter, more = st.columns([3, 3, 3, 3, 2], vertical_alignment="bottom")
    with a:
        sources.series(workspace, A)
    with b:
        sources.series(workspace, B)
    with cost:
        controls.setting(workspace, "cost", under=settings)
    with segmenter:
        controls.setting(workspace, "segmenter", under=settings)
    with more:
        controls.more(workspace, [settings], besides=views.NOT_FOLDED)
    segments, components = st.columns([3, 1], gap="large")
    with segments:
        controls.count(workspace, settings)
    with components:
        controls.setting(workspace, "components", under=settings)

pieces = workspace.pieces(measure=settings.measure)
pair = workspace.pair
key = "segments", pair, pieces.stored, pieces.settings
segmentations = work.needed(workspace, key, "Cutting", lambda _: [pieces.segment(series) for series in pair])

views.fixed_cuts(workspace, pieces)
views.cuts(workspace, segmentations)
show.notes(workspace.notes + pieces.pair_notes(segmentations))
show.tabs(
    {
        "How many?": lambda: views.how_many(workspace, pieces, segmentations),
        views.INSIDE: lambda: views.inside(workspace, segmentations),
        "All axes": lambda: views.all_axes(segmentations),
        "Take it away": lambda: views.export(workspace, pieces, segmentations),
    },
    "view",
)
views.live_cuts(workspace, pieces)
