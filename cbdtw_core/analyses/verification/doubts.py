"""What can make a genuine signature look forged, or references unfit to judge by, and is not the writer's doing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cbdtw_core.analyses.verification import tuned
from cbdtw_core.analyses.verification.score import Scored, Verifier
from cbdtw_core.analyses.verification.trace import Pen
from cbdtw_core.data.series import Series


def doubts(verifier: Verifier, series: Series, scored: Scored) -> Iterator[tuple[float, str]]:
    """Likelihood ratios nearer to 1 that the evidence allows just as well, each with the reason."""
    if scored.calibration is None:
        yield 1.0, "Only signatures under the default measure have a calibration: compare the scores instead."
        return
    if scored.panel.all.spread > scored.calibration.widest:
        yield (
            1.0,
            "The references differ too much to be one signature. Check that they are all the same writer's.",
        )
    if scored.ratio >= 1:
        return
    pens = {each: Pen.of(each) for each in (series, *verifier.references)}
    coarsest = max(pens, key=lambda each: pens[each].interval)
    if pens[coarsest].interval > 1 / tuned.SLOWEST_RATE and len(coarsest) < tuned.FEWEST_SAMPLES:
        yield 1.0, f"{coarsest.name} has too few samples, too far apart, to show how it was written."
    if untimed := [each.name for each, pen in pens.items() if not pen.is_timed]:
        usual = np.exp(np.mean([np.log(trace.duration) for trace in scored.panel.traces]))
        times = pens[series].times * usual / scored.panel.trace(series).duration
        ratio = verifier.scored(replace(series, time=times)).ratio
        yield (
            min(ratio, 1),
            f"{untimed[0]} has no times, so what looks like another pace may be another rate.",
        )
    flip = np.where(np.array(series.channels) == "y", -1, 1)
    ratio = verifier.scored(replace(series, values=series.values * flip)).ratio
    yield min(ratio, 1), "It fits better upside down: the devices' y axes may run opposite ways."
