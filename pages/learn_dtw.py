"""How does dynamic time warping work?"""

from typing import Any

import streamlit as st

from cbdtw_core.base.arrays import Floats
from cbdtw_core.lessons.dtw import arithmetic as dtw
from cbdtw_core.lessons.dtw import figures
from cbdtw_core.lessons.dtw.arithmetic import named, number
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.ui import navigation
from cbdtw_core.ui.widgets import lesson, show

workspace = navigation.begin(
    "Dynamic time warping", "How do you compare two series that keep different time?"
)


def typed() -> Alignment:
    """The two short series that steps 2, 3, 4 and 6 share, aligned."""
    keys, texts = ("series_a", "series_b"), []
    for column, side, key, example in zip(st.columns(2), "AB", keys, dtw.EXAMPLE, strict=True):
        tip = (
            f"From {dtw.FEWEST_TYPED} to {dtw.MOST_TYPED} numbers, with spaces between. Press Enter to apply."
        )
        texts.append(column.text_input(side, example, max_chars=80, **lesson.linked(key, tip)))
    st.button(
        "Use my series A and B",
        on_click=lambda: st.session_state.update(zip(keys, map(dtw.digits, workspace.pair), strict=True)),
        type="tertiary",
        icon=":material/input:",
        help=f"The first channel of each series from the Data page, as {dtw.MOST_TYPED} digits from 0 to 9.",
    )
    return dtw.warp(*map(dtw.parse_series, texts, "AB"))


def curves() -> tuple[Floats, Floats]:
    """Two longer series: a synthetic bump and a late copy, or a channel of A and of B."""
    tip = f"Mine takes series A and B from the Data page, at {dtw.LENGTH} samples from 0 to 1."
    if lesson.switch("Series", ["Synthetic", "Mine"], "source", tip) == "Synthetic":
        return dtw.bump(), dtw.shifted(dtw.bump(), 6)
    a, b = workspace.pair
    channel = st.selectbox(
        "Channel", a.channels, **lesson.linked("channel", "B gives its first if it lacks this.")
    )
    return dtw.outline(a, channel), dtw.outline(b, channel if channel in b.channels else b.channels[0])


def lock_step() -> None:
    words, picture = lesson.stage(
        "Compare sample 1 with sample 1, 2 with 2, and a copy that merely starts late looks like a stranger. "
        "DTW may pair a sample with an earlier or a later one, so peak meets peak."
    )
    with words:
        st.latex(r"\text{lock step: } \sum_i |a_i - b_i|")
        st.latex(r"\text{DTW: } \min_{\text{paths}} \sum_{(i,\,j)} |a_i - b_j|")
        series, _ = curves()
    with picture:
        caption = (
            "Drag the shift; the copy loses its end. Each distance adds up the gaps of the tied samples."
        )
        show.chart(figures.shift_figure(dtw.shifts(series)), caption, "shift_chart")


def fill() -> None:
    words, picture = lesson.stage(
        "Each cell holds the cost of the cheapest way to it: its own distance, plus the least of the three "
        "cells that lead into it. The last cell is the DTW distance."
    )
    with words:
        st.latex(
            r"C_{i,j} = |a_i - b_j| + \min"
            r"\begin{cases} C_{i-1,\,j-1} \\ C_{i-1,\,j} \\ C_{i,\,j-1} \end{cases}"
        )
        alignment = typed()
    with picture:
        caption = (
            "Yellow is being filled from the shaded cells; green is their least. Small numbers are |a − b|."
        )
        show.chart(figures.fill_figure(alignment), caption, "fill_chart")


def trace() -> None:
    words, picture = lesson.stage(
        "The totals remember the way. From the last cell, step to the cheapest of the three cells that lead "
        "into it, until you reach the first. On a tie, the diagonal wins."
    )
    with words:
        alignment = typed()
        st.metric("DTW distance", number(alignment.distance), help="The last cell of the matrix.")
    with picture:
        caption = (
            "Each cell of the purple path pairs two samples. Their small numbers add up to the distance."
        )
        show.chart(figures.trace_figure(alignment), caption, "trace_chart")


def own_path() -> None:
    words, picture = lesson.stage("Can you beat DTW? Click cells in order, from lower left to upper right.")
    with words:
        alignment = typed()
        tip = "Cells in order, each as A's sample, a comma and B's sample: 1,1 2,2 2,3."
        path = dtw.parse_path(
            st.text_input("Your path", "1,1", **lesson.linked("path", tip)), alignment.local.shape
        )
        attempt = dtw.attempt(alignment, path)
        rules = (
            f":red[✗ {rule}:] {fault}" if fault else f":green[✓ {rule}]"
            for rule, fault in attempt.faults.items()
        )
        st.markdown("  \n".join(rules))
        st.markdown(f"Cost: {attempt.working} = **{number(attempt.cost)}**. {attempt.verdict}")
        best = st.toggle("Show DTW's path", **lesson.linked("best", "Draw the cheapest path in purple."))

    def toggle(point: dict[str, Any]) -> None:
        st.session_state.path = dtw.toggled(path, (round(point["y"]) - 1, round(point["x"]) - 1))

    with picture:
        caption = "Each number is |a − b|, and your path is yellow. Click a cell again to take it out."
        show.chart(figures.path_figure(alignment, path, best), caption, "path_chart", toggle)


def window() -> None:
    words, picture = lesson.stage(
        "A window keeps the path near the diagonal. It saves work and forbids far-fetched matches, but if it "
        "is narrower than the true delay, the distance rises. Radius 0 is lock step."
    )
    with words:
        st.latex(r"|i - j| \le r")
        radius = st.slider(
            "Radius r", 0, 20, 3, **lesson.linked("reach", "How far a sample's partner may be.")
        )
        a, b = curves()
        banded, free = dtw.banded(a, b, radius), dtw.warp(a, b)
        with st.container(horizontal=True):
            st.metric("In the window", f"{banded.distance:.2f}", help="The cost of the white path.")
            st.metric("No window", f"{free.distance:.2f}", help="The cost of the dotted path.")
            st.metric("Cells", dtw.open_cells(banded), help=f"To compute, out of {free.local.size:,}.")
    with picture:
        caption = "The white path may not enter blank cells. The dotted one has no window."
        show.chart(figures.window_figure(banded, free), caption, "window_chart")


def questions() -> None:
    words, picture = lesson.stage("Predict, then reveal. Change the series for a new set.")
    with words:
        alignment = typed()
        a, b = dtw.values(alignment)
        lesson.question("What is C(2, 2)?", dtw.working(alignment, (1, 1)))
        path = dtw.best_path(alignment)
        lesson.question(
            "What is the DTW distance?",
            f"{dtw.attempt(alignment, path).working} = **{number(alignment.distance)}**, along "
            f"{' '.join(map(named, path))}. Filling {alignment.local.size} cells finds the best of "
            f"{dtw.count_paths(len(a), len(b)):,} paths.",
        )
        lesson.question(
            "And with A and B swapped?",
            f"**{number(dtw.warp(b, a).distance)}** again: the matrix and the moves are mirrored.",
        )
        lesson.question(
            "How narrow can the window be, at no extra cost?",
            f"Radius **{dtw.least_radius(a, b)}**, measured from the line that joins the two corners.",
        )
    with picture:
        show.chart(
            figures.path_figure(alignment), "Each number is the local distance |a − b|.", "question_chart"
        )
        navigation.link("learn_pca", "Next lesson: Principal components")


lesson.steps(
    {
        "Why lock step fails": lock_step,
        "Fill the matrix": fill,
        "Trace the path back": trace,
        "Try a path of your own": own_path,
        "What a window does": window,
        "Check yourself": questions,
    },
    ["Lock step", "Fill", "Trace back", "Your path", "Window", "Questions"],
)
