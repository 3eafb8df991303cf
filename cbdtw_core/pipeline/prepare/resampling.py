"""A series at another length."""

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.jit import contiguous, kernel


def resample(values: Floats, length: int) -> Floats:
    """Linear interpolation at `length` evenly spaced places, from the first sample to the last.

    >>> resample(np.array([[0.0], [2.0], [0.0]]), 5).ravel()
    array([0., 1., 2., 1., 0.])
    """
    if length == len(values):
        return values
    resampled = np.empty((length, values.shape[1]))
    _interpolate(contiguous(values), resampled)
    return resampled


@kernel
def _interpolate(values: Floats, out: Floats) -> None:
    last, steps = len(values) - 1, max(len(out) - 1, 1)
    for i in range(len(out)):
        before = i * last // steps
        after, share = min(before + 1, last), (i * last - before * steps) / steps
        for k in range(values.shape[1]):
            out[i, k] = values[before, k] + share * (values[after, k] - values[before, k])
