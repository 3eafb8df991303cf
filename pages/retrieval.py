"""Which measure finds the right series in this collection?"""

import streamlit as st

from cbdtw_core.pipeline.measures import MEASURES
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.picks import COLLECTION
from cbdtw_core.ui.views import moved
from cbdtw_core.ui.views.retrieval import comparison, neighbours, tuning
from cbdtw_core.ui.widgets import controls, show, sources

workspace = navigation.begin(
    "Retrieval", "Which measure finds the right series in this collection?", COLLECTION
)
moved.from_retrieval(workspace)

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
        measures = comparison.choose(workspace)
    with paper:
        comparison.paper_button(workspace)
    with more:
        controls.more(workspace, list(measures.values()), besides=["learn"])
sources.about(workspace)

if not measures:
    st.info("Choose at least one measure.")
    raise show.Unfinished

with st.container():
    is_scored = comparison.can_score(workspace)
    compared = comparison.score(workspace, measures) if is_scored else comparison.Comparison(measures, {})
learners = [each for each in measures.values() if MEASURES[each.measure].learns]
if workspace.settings.learn and not learners:
    show.notes(["None of the chosen measures learns from labels."])
show.tabs(
    {
        "Neighbours": lambda: neighbours.neighbours(workspace, compared),
        "Classes": (lambda: neighbours.classes(compared)) if is_scored else None,
        "What mattered": (lambda: tuning.importance(workspace, learners[0])) if learners else None,
        "Sweep": (lambda: tuning.sweep(workspace, compared)) if is_scored else None,
        "Take it away": lambda: comparison.export(workspace, compared),
    }
)
navigation.link("groups", "See the whole collection as a map and a tree")
