"""Why join PCA with DTW, and when not to?"""

from functools import partial

import streamlit as st

from cbdtw_core.lessons.cbdtw import arithmetic as cbdtw
from cbdtw_core.lessons.cbdtw import figures
from cbdtw_core.pipeline.measures import MEASURES
from cbdtw_core.ui import navigation
from cbdtw_core.ui.widgets import lesson, show

navigation.begin("Why CbDTW", "Which measure can tell a series' true match from a decoy?")

SERIES = "Synthetic series. Each shade is a regime, and its angle is the direction of y against x."
RIBBONS = "Each ribbon joins segments that CbDTW pairs. A widening ribbon waits for a regime to end."


def conditions(key: str, shift: int) -> tuple[int, float, str]:
    """The shift, the noise and the segmenter."""
    left, right = st.columns(2)
    late = lesson.linked(
        f"{key}_shift", "By how many samples one series changes regime later than the query."
    )
    noise = lesson.linked("noise", "Its deviation on each channel. The query's wave has height 1.")
    tip = (
        f"How each series is cut into {cbdtw.SETTINGS.segments} segments of one axis. Equal cuts show "
        "warping alone. Optimal ones (cost Q) find the changes, but the spare cuts follow the noise."
    )
    return (
        left.slider("Shift", 0, cbdtw.MOST_SHIFT, shift, **late),
        right.slider("Noise", 0.0, 0.6, cbdtw.NOISE, 0.05, **noise),
        lesson.switch("Cuts", ["Equal", "Optimal"], "cuts", tip).lower(),
    )


def trial(key: str, make: cbdtw.Maker, start: int, idea: str, formula: str) -> None:
    words, picture = lesson.stage(idea)
    with words:
        st.latex(formula)
        shift, noise, segmenter = conditions(key, start)
        warp = st.toggle("Show CbDTW's alignment", **lesson.linked("warp", "The query against its match."))
    case, wins = make(shift, noise, 0), cbdtw.tally(make, shift, noise, segmenter)
    with picture:
        with st.container(horizontal=True):
            for name, verdict in cbdtw.verdicts(case, segmenter).items():
                with st.container(key=f"verdict_{name}", gap=None, width=160):
                    near, far = verdict.written
                    mark = ":green[✓ right]" if verdict.is_right else ":red[✗ fooled]"
                    st.markdown(f"**{MEASURES[name].title}** {mark}", help=MEASURES[name].help)
                    st.text(f"match {near}\ndecoy {far}\n{wins[name]} of {cbdtw.DRAWS} right")
        figure = figures.warp_figure(cbdtw.alignment(case, segmenter)) if warp else figures.case_figure(case)
        score = f"A measure is right if the match is nearer; the count is over {cbdtw.DRAWS} random draws."
        show.chart(figure, f"{RIBBONS if warp else SERIES} {score}", "case_chart")


def questions() -> None:
    words, picture = lesson.stage("Predict, then reveal. Each shift gives a new set.")
    with picture:
        figure = st.container()
        shift, noise, segmenter = conditions("quiz", 18)
    case = cbdtw.reordered(shift, noise, 0)
    verdicts = cbdtw.verdicts(case, segmenter)
    with figure:
        show.chart(figures.case_figure(case), SERIES, "question_chart")
    with words:
        first, _, last = cbdtw.ANGLES
        lesson.question(
            f"What is the local distance between regimes at {first:.0f}° and {last:.0f}°?",
            f"1 − cos²({first:.0f}° − {last:.0f}°) = **{cbdtw.regime_distance(0, 2):.3f}**, without noise.",
        )
        lesson.question(
            "How far does SPCA put the decoy from the query?",
            f"**{verdicts['spca'].written[1]}**: same samples, and one PCA ignores their order.",
        )
        lesson.question(
            "Which measures pick the match?",
            "  \n".join(
                f"{MEASURES[name].title} picks the **{'match' if each.is_right else 'decoy'}**: "
                f"{each.written[0]} to the match, {each.written[1]} to the decoy."
                for name, each in verdicts.items()
            ),
        )
        navigation.link("retrieval", "Now try the measures on a whole collection")


lesson.steps(
    {
        "One PCA forgets the order": partial(
            trial,
            "order",
            cbdtw.reordered,
            0,
            "The query passes through three regimes of correlation, and so does its match. The decoy is the "
            "query's own stretches, last first. **SPCA** sees one cloud for each series, and these two are "
            "the same cloud. Segments keep the order.",
            r"\text{SPCA} = 1 - s(A, B)",
        ),
        "Segments in lock step miss a delay": partial(
            trial,
            "delay",
            cbdtw.delayed,
            27,
            "Now the match changes regime late, while the decoy is on time but ends in a wrong direction. "
            "**SegPCA** pairs segment i with segment i, so it pays for the delay. CbDTW lets a segment wait.",
            r"\text{SegPCA} = \frac{1}{c} \sum_{i} \bigl(1 - s(A_i, B_i)\bigr)",
        ),
        "Plain DTW sees only values": partial(
            trial,
            "values",
            cbdtw.revalued,
            0,
            "The match is driven harder and slower, with the same correlation. The decoy copies the query's "
            "wave, in wrong directions. **DTW** warps values and prefers the decoy. CbDTW warps directions.",
            r"\text{CbDTW} = \min_{\text{paths}} \sum_{(i,\,j)} \bigl(1 - s(A_i, B_j)\bigr)",
        ),
        "Where CbDTW loses": partial(
            trial,
            "shape",
            cbdtw.reshaped,
            0,
            "The same series, another task: now the wave is what counts, and the match's sensor is mounted "
            "askew. A direction says nothing of size, level or rhythm, so **CbDTW** has thrown the answer "
            "away. Where shape matters, use DTW.",
            r"s(A,\ kA + m) = 1 \quad \text{for any } k \ne 0 \text{ and } m",
        ),
        "Check yourself": questions,
    },
    ["Order", "Delay", "Values", "Where it loses", "Questions"],
)
