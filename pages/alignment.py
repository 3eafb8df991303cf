"""Which part matches which, and why?"""

import streamlit as st

from cbdtw_core.ui import alignment_views as views
from cbdtw_core.ui import controls, navigation, show

workspace = navigation.begin("Alignment", "Which part matches which, and why?")

with st.container(border=True):
    a, b, measure, segments, more = st.columns([3, 3, 2.4, 4.5, 2], vertical_alignment="center")
    with a:
        controls.series(workspace, 0)
    with b:
        controls.series(workspace, 1)
    with measure:
        controls.choice(workspace, "measure")
    with segments:
        controls.segments(workspace)
    with more:
        controls.more(workspace)

distances = views.distances(workspace)
alignment = workspace.fit().align(*workspace.pair)

if workspace.is_pen:
    views.signatures(workspace, alignment)
views.matrix_and_series(workspace, alignment)
show.notes(alignment.notes)
show.tabs(
    {
        "Cell by cell": lambda: views.cell_by_cell(workspace, alignment),
        "Is that close?": lambda: views.in_context(workspace, alignment),
        "Take it away": lambda: views.export(workspace, alignment, distances),
    },
    "view",
)
