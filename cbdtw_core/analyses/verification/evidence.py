"""The signatures of a case on one footing, for showing: turned, slanted and sized alike, at one rate."""

from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.verification import motion
from cbdtw_core.analyses.verification.panel import Panel
from cbdtw_core.analyses.verification.trace import Pen
from cbdtw_core.base.arrays import Floats
from cbdtw_core.data.series import Series

_MOST_SAMPLES = 20_000


class Lifts(NamedTuple):
    """A signature's pen lifts: where the middle of each falls among the questioned samples, and how long it lasts."""

    name: str
    samples: Floats
    seconds: Floats


def footed(panel: Panel, series: Series, interval: float) -> Series:
    """x and y in radii, speed in radii a second, and any pressure over its mean, about `interval` seconds apart."""
    pen, trace = Pen.of(series), panel.trace(series)
    spin = motion.turn(trace, panel.outline)
    usual = np.mean([motion.slant(t.velocity * motion.turn(t, panel.outline)) for t in panel.traces])
    lean = motion.slant(trace.velocity * spin) - usual
    position = trace.position * spin
    ink = (pen.points - trace.centre) / trace.radius * spin
    ink = (ink - lean * ink.imag) / (position - lean * position.imag).std()
    places = trace.clock * len(position) - 0.5
    lanes = {"speed": np.abs(trace.velocity) / trace.duration}
    if panel.device and "pressure" in panel.device.sensors:
        lanes["pressure"] = trace.sensors["pressure"]
    columns = [
        ink.real,
        ink.imag,
        *(np.interp(places, np.arange(len(each)), each) for each in lanes.values()),
    ]

    samples = np.arange(len(series))
    count = int(np.clip(round(len(series) * pen.interval / interval), 3, max(len(series), _MOST_SAMPLES)))
    at = np.linspace(0, samples[-1], count)
    at = np.where(np.append(pen.jumps, False)[at.astype(int)], np.floor(at), at)
    is_start = np.append(True, pen.lifted)
    return Series(
        np.column_stack([np.interp(at, samples, column) for column in columns]),
        ("x", "y", *lanes),
        series.name,
        time=np.interp(at, samples, np.maximum.accumulate(pen.times)),
        time_unit="s",
        strokes=np.flatnonzero(np.diff(is_start.cumsum()[np.ceil(at - 0.999).astype(int)], prepend=0)),
    )


def lifts(panel: Panel, questioned: Series) -> list[Lifts]:
    """Those of the questioned signature, and then of each reference."""
    clock, matched = panel.trace(questioned).clock, panel.matched(questioned)
    shares = (np.arange(matched.shape[1]) + 0.5) / matched.shape[1]
    found = []
    for series, partners in zip((questioned, *panel.references), (None, *matched), strict=True):
        pen = Pen.of(series)
        starts, stops = np.flatnonzero(np.diff(pen.lifted, prepend=False, append=False)).reshape(-1, 2).T
        samples = (starts + stops) / 2
        if partners is not None:
            places = panel.trace(series).clock[[starts, stops]].mean(axis=0) * len(shares) - 0.5
            samples = np.interp(np.interp(places, partners, shares), clock, np.arange(len(clock)))
        found.append(Lifts(series.name, samples, (pen.times[stops] - pen.times[starts]).clip(0)))
    return found
