"""Which measure finds the right series in this collection?"""

import streamlit as st

from cbdtw_core.analyses.retrieval import Retrieval
from cbdtw_core.pipeline.measures import MEASURES
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.picks import COLLECTION
from cbdtw_core.ui.views import retrieval as views
from cbdtw_core.ui.widgets import controls, show, sources

workspace = navigation.begin(
    "Retrieval", "Which measure finds the right series in this collection?", COLLECTION
)

with st.container(border=True):
    pick, segments, learn = st.columns([4, 4, 3], gap="medium", vertical_alignment="center")
    with pick:
        sources.collection(workspace)
    with segments:
        controls.count(workspace)
    with learn:
        controls.setting(workspace, "learn")
    choose, paper, more = st.columns([8, 2, 1.6], vertical_alignment="bottom")
    with choose:
        measures = views.contenders(workspace)
    with paper:
        help = (
            "20 optimal segments by Hotelling's T², two components, the PCA similarity factor and no scaling."
        )
        st.button(
            "Paper's settings",
            on_click=views.use_paper_settings,
            args=[workspace],
            width="stretch",
            help=help,
        )
    with more:
        controls.more(workspace, measures, besides=["learn"])
sources.about(workspace)

if not measures:
    st.info("Choose at least one measure.")
    raise show.Unfinished

results: list[Retrieval] = []
with st.container():
    if scored := views.can_score(workspace):
        results = views.compare(workspace, measures)
learners = [each for each in measures if MEASURES[each.measure].learns]
show.tabs(
    {
        "Neighbours": lambda: views.neighbours(workspace, measures),
        "Classes": (lambda: views.classes(results)) if scored else None,
        "What mattered": (lambda: views.importance(workspace, learners[0])) if learners else None,
        "Sweep": (lambda: views.sweep(workspace, measures)) if scored else None,
        "Map": lambda: views.collection_map(workspace, measures),
        "Take it away": (lambda: views.export(workspace, results)) if scored else None,
    },
    "view",
)
