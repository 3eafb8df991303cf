"""What makes a likelihood ratio unsafe to go by, and is not the writer's doing."""

from dataclasses import replace

import numpy as np

from cbdtw_core.analyses.verification import tuned
from cbdtw_core.analyses.verification.score import Scored, Verifier
from cbdtw_core.analyses.verification.trace import Pen
from cbdtw_core.data.series import Series


def doubt(verifier: Verifier, series: Series, scored: Scored) -> str | None:
    """Why no verdict can be given, if there is a reason."""
    if scored.panel.device is None:
        return "Only signatures get a verdict: keep the columns x, y and any time and pressure, under those names."
    if scored.calibration is None:
        return "Only the default measure has a calibration: use it, or compare the scores instead."
    if scored.panel.all.spread > scored.calibration.widest:
        return (
            "The references differ too much to be one signature. Check that they are all the same writer's."
        )
    if scored.ratio > 1 / tuned.DECISIVE:
        return None
    pens = {each: Pen.of(each) for each in (series, *verifier.references)}
    for each, pen in pens.items():
        if pen.interval > 1 / tuned.SLOWEST_RATE and len(each) < tuned.FEWEST_SAMPLES:
            return f"{each.name} has too few samples, too far apart, to show how it was written."
    if untimed := [each.name for each, pen in pens.items() if not pen.is_timed]:
        usual = np.median([trace.duration for trace in scored.panel.traces])
        times = pens[series].times * usual / scored.panel.trace(series).duration
        paced = verifier.scored(replace(series, time=times))
        # If none has times they are likely from one device, so another rate must do more to explain it.
        if paced.ratio > (1 if len(untimed) == len(pens) else 1 / tuned.DECISIVE):
            return f"{untimed[0]} has no times, so what looks like another pace may be another rate."
    flip = np.where(np.array(series.channels) == "y", -1, 1)
    if verifier.scored(replace(series, values=series.values * flip)).ratio > 1:
        return "It fits only upside down: the devices' y axes may run opposite ways."
    return None
