"""What is this? Two signatures already aligned, and where to go next."""

import streamlit as st

import cbdtw_core as cb
from cbdtw_core.figures import captions, ink
from cbdtw_core.figures.alignment import joined_figure
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.picks import FIRST_SAMPLE
from cbdtw_core.ui.state.sources import sample
from cbdtw_core.ui.widgets import show

navigation.begin(
    "Correlation Based Dynamic Time Warping", "See how two multivariate time series match, and why."
)

named = {series.name: series for series in sample(FIRST_SAMPLE)}
a, b = (named[name] for name in cb.SAMPLES[FIRST_SAMPLE].pair)
alignment = cb.align(a, b)

show.chart(ink.matched_figure(alignment), captions.MATCHED_INK, "ink_chart")

left, right = st.columns([2, 3], gap="large", vertical_alignment="center")
with left:
    st.markdown(
        "These two synthetic signatures are by the same hand, but not at the same pace. "
        "CbDTW **cuts** each into segments and **describes** every segment by how its channels move together. "
        "It then **warps** one sequence of segments against the other to find which part matches which."
    )
    navigation.link("data", "Upload or draw your own")
    navigation.link("segments", "Tune the segments")
    navigation.link("alignment", "Follow the alignment, cell by cell")
    navigation.link("retrieval", "Compare measures on a collection")
    navigation.link("learn_dtw", "Learn how it works")
with right:
    show.chart(joined_figure(alignment, height=350), captions.JOINED, "series_chart")
