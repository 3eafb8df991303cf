"""From a pointer's trail to a signature like a tablet's."""

from collections.abc import Sequence

import numpy as np

from cbdtw_core.base.errors import InputError
from cbdtw_core.data.series import Series

_INTERVAL = 10
_UNITS_A_PIXEL = 10
_FULL_PRESSURE = 1023
_LONGEST_WAIT = 100


def from_strokes(
    strokes: Sequence[Sequence[Sequence[float]]], name: str, writer: str | None = None
) -> Series:
    """Strokes of (x, y, milliseconds, pressure from 0 to 1) in screen pixels, as SVC2004 would record them.

    That is 100 samples a second in whole units, with y upwards and no pen angles.

    >>> from_strokes([[(0, 5, 0, 0), (3, 1, 30, 0)]], "line").select(["x"]).ravel()
    array([ 0., 10., 20., 30.])
    """
    parts = []
    for stroke in strokes:
        x, y, time, pressure = np.array(stroke, dtype=float).T
        # A pointer sends nothing while it rests, so a long wait would be read as a slow drift.
        clock = np.concatenate([[0], np.cumsum(np.diff(time).clip(1, _LONGEST_WAIT))])
        ticks = np.arange(0, clock[-1] + _INTERVAL, _INTERVAL)
        parts.append(
            np.column_stack([*(np.interp(ticks, clock, each) for each in (x, -y, pressure)), time[0] + ticks])
        )
    if sum(map(len, parts)) < 3:
        raise InputError("There is too little on the pad. Draw a signature first.")
    samples = np.vstack(parts)
    samples -= samples.min(axis=0) * (1, 1, 0, 1)
    x, y, pressure, time = np.round(samples * (_UNITS_A_PIXEL, _UNITS_A_PIXEL, _FULL_PRESSURE, 1)).T
    return Series(
        np.column_stack([x, y, np.zeros((len(x), 2)), pressure]),
        ("x", "y", "azimuth", "altitude", "pressure"),
        name=name,
        label=writer,
        writer=writer,
        time=time,
        strokes=np.cumsum([0, *map(len, parts[:-1])]),
    )
