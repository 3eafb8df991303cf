"""The Alignment page's answer to "genuine or forged?"."""

import streamlit as st

from cbdtw_core.analyses.retrieval.estimate import all_pairs_seconds
from cbdtw_core.analyses.verification.score import REFERENCES, Verifier, trial, writers
from cbdtw_core.base.settings import Settings
from cbdtw_core.data.pens import shared_channels
from cbdtw_core.figures.base import GOOD
from cbdtw_core.figures.collection import populations_figure, thumbnail
from cbdtw_core.pipeline.pieces import Pieces
from cbdtw_core.ui import navigation
from cbdtw_core.ui.state.workspace import Workspace
from cbdtw_core.ui.widgets import show, work


def verify(workspace: Workspace) -> None:
    (a, b), collection = workspace.pair, workspace.collection
    known = writers([series for series in collection if series.is_pen and series is not a])
    if not known:
        st.markdown(
            "Open a collection with at least two signatures by one writer, or draw some, to serve as references."
        )
        return
    # A file of the visitor's own is not by a sample's writer just because both are numbered alike.
    related = [each for each in (b, a) if not (workspace.sample and each in workspace.own)]
    claimed = next((name for each in related for name in (each.writer, each.label) if name in known), None)
    help = "Who A is said to be by. Their first five signatures in the collection, other than A, are the references."
    first = None if claimed is None else list(known).index(claimed)
    writer = st.selectbox("Writer", list(known), first, help=help, width=240)
    if writer is None:
        st.markdown(
            f"Choose who in {show.literal(collection.name)} A is said to be by. "
            "For anyone else, upload some of their genuine signatures as the collection."
        )
        navigation.link("data", "Upload a collection")
        return
    references = known[writer][:REFERENCES]
    settings = Settings(
        measure="cbdtw+", channels=workspace.settings.channels or shared_channels([a, *collection])
    )
    score = workspace.remember(("score", a, *references, settings), lambda: Verifier(references, settings)(a))

    prepare = Pieces(references, settings).preparation
    st.image([thumbnail(prepare(series), GOOD) for series in references], width=150)
    st.markdown(
        f"Against these {len(references)} references from {show.literal(collection.name)}, "
        f"A scores **{score:.2f}** by CbDTW+. Lower is more like them."
    )
    scores = work.result(
        workspace.results,
        ("trial", collection, settings),
        "Scoring the collection",
        lambda progress: trial(collection, settings, progress),
        lambda: 2 * all_pairs_seconds(collection, settings, REFERENCES),
    )
    if scores is None:
        st.caption(
            "An error rate needs a collection with forgeries, and more than five genuine signatures a writer."
        )
        return
    rate, threshold = scores.equal_error()
    st.markdown(
        f"That falls among the **{'genuine' if score <= threshold else 'forged'}** ones. The threshold is "
        f"{threshold:.2f}, where {rate:.1%} of this collection's genuine signatures and of its forgeries are misjudged."
    )
    figure = populations_figure({"Genuine": scores.genuine, "Forged": scores.forged}, score, "A", "Score")
    show.chart(
        figure,
        "Every writer's other signatures and forgeries, scored in the same way. It is evidence, not proof.",
        "verification_chart",
    )
