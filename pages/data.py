"""Which two series, which collection, and what is in them?"""

import streamlit as st

from cbdtw_core.figures.ink import signatures_figure
from cbdtw_core.figures.series import channels_figure
from cbdtw_core.ui import navigation
from cbdtw_core.ui.widgets import controls, pad, show, sources

workspace = navigation.begin("Data", "Which two series, which collection, and what is in them?")

*sides, collection = st.columns(3, border=True)
for side, column in enumerate(sides):
    with column:
        controls.series(workspace, side)
        sources.upload_series(workspace, side)
with collection:
    sources.pick_collection(workspace)
    sources.upload_collection(workspace, folder=st.session_state.get("folder", False))
    st.toggle("A whole folder", key="folder", help="Upload a folder. Its sub-folders name the classes.")
sources.about_collection(workspace)

if workspace.uploads:
    with st.expander(
        "Columns and reading options",
        icon=":material/table:",
        expanded=any(each.error or each.options for each in workspace.uploads.values()),
    ):
        sources.reading_options(workspace)
drawing = st.expander(
    "Draw a signature", icon=":material/draw:", key="draw", on_change="rerun", bind="query-params"
)
if drawing.open:
    with drawing:
        pad.drawing_pad(workspace)

if workspace.is_pen:
    show.chart(
        signatures_figure(workspace.pair),
        "The signatures as written, each fitted to the same box.",
        "ink_chart",
    )

preview, choices = st.columns([3, 1], gap="medium")
with choices:
    controls.setting(workspace, "channels")
    controls.setting(workspace, "scaling")
    with st.expander("Derive, smooth, difference"):
        for name in ("derived", "smoothing", "span", "difference"):
            controls.setting(workspace, name)
    navigation.link("segments", "Next: the segments")
    navigation.link("alignment", "Or straight to the alignment")
with preview:
    preparation = workspace.unscaled()
    caption = "The channels before scaling, each stretched to fill its lane; hover for values."
    show.chart(channels_figure([preparation(series) for series in workspace.pair]), caption, "channels_chart")
    show.notes(
        [
            *workspace.notes,
            *preparation.notes,
            *(f"{series.name}: {note}" for series in workspace.pair for note in series.notes),
        ]
    )
