"""Where is each series cut, and which way do each segment's axes point?"""

import streamlit as st

from cbdtw_core.pipeline.measures import segmenting
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.picks import PAIR, A, B
from cbdtw_core.ui.views import segments as views
from cbdtw_core.ui.widgets import controls, show, sources

workspace = navigation.begin(
    "Segments", "Where is each series cut, and which way do each segment's axes point?", *PAIR
)
settings = segmenting(workspace.settings)

with st.container(border=True, key="controls"):
    a, b, cost, segments, more = st.columns([3, 3, 2.4, 4.5, 2], vertical_alignment="center")
    with a:
        sources.series(workspace, A)
    with b:
        sources.series(workspace, B)
    with cost:
        controls.setting(workspace, "cost", under=settings)
    with segments:
        controls.count(workspace, settings)
    with more:
        controls.more(workspace, [settings], besides=views.NOT_FOLDED)

cuts = views.cut(workspace, settings.measure)

views.fixed_cuts(workspace, cuts)
views.pictures(workspace, cuts)
views.remarks(workspace, cuts)
show.tabs(
    {
        "How many?": lambda: views.how_many(workspace, cuts),
        views.INSIDE: lambda: views.inside(workspace, cuts),
        "Take it away": lambda: views.export(workspace, cuts),
    }
)
