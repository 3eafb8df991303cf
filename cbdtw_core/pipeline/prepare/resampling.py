"""A series at another length."""

from collections.abc import Sequence

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import contiguous, kernel


def resample(values: Floats, length: int, breaks: Ints | Sequence[int] = ()) -> Floats:
    """Linear interpolation at `length` evenly spaced places, from the first sample to the last.

    A place within a break takes the nearer sample.

    >>> resample(np.array([[0.0], [2.0], [0.0]]), 5).ravel()
    array([0., 1., 2., 1., 0.])
    """
    if length == len(values):
        return values
    resampled = np.empty((length, values.shape[1]))
    _interpolate(contiguous(values), resampled)
    if len(breaks):
        places = np.linspace(0, len(values) - 1, length)
        within = np.isin(np.ceil(places), breaks)
        resampled[within] = values[np.floor(places[within] + 0.5).astype(np.int64)]
    return resampled


def resampled_breaks(breaks: Ints, samples: int, length: int) -> Ints:
    """Where the breaks of so many samples lie once they are resampled to `length`."""
    if length == samples or not breaks.size:
        return breaks
    return np.unique(np.searchsorted(np.linspace(0, samples - 1, length), breaks - 0.5))


@kernel
def _interpolate(values: Floats, out: Floats) -> None:
    last, steps = len(values) - 1, max(len(out) - 1, 1)
    for i in range(len(out)):
        before = i * last // steps
        after, share = min(before + 1, last), (i * last - before * steps) / steps
        for k in range(values.shape[1]):
            out[i, k] = values[before, k] + share * (values[after, k] - values[before, k])
