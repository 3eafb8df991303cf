"""Whether a channel's past says anything about its future: stationarity and autocorrelation."""

from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError


class Stretches(NamedTuple):
    """Consecutive stretches of a channel. A stationary one has much the same mean and deviation in each."""

    bounds: Ints
    means: Floats
    deviations: Floats


def stretches(values: Floats, count: int = 4) -> Stretches:
    """`count` near-equal stretches, or as many as can have two samples each.

    >>> stretches(np.array([1.0, 3.0, 10.0, 20.0]))
    Stretches(bounds=array([0, 2, 4]), means=array([ 2., 15.]), deviations=array([1., 5.]))
    """
    parts = np.array_split(values - values[0], min(count, len(values) // 2))
    means, deviations = np.array([(part.mean(), part.std()) for part in parts]).T
    return Stretches(np.cumsum([0, *map(len, parts)]), means + values[0], deviations)


def is_constant(values: Floats) -> bool:
    """Whether the values differ by no more than rounding."""
    return bool(np.ptp(values) <= 1e-12 * np.abs(values).max())


def deviation(values: Floats) -> float:
    """The standard deviation of values that a model is to be made of."""
    if is_constant(values):
        raise InputError(
            "These values are constant, so there is nothing to correlate or predict. "
            "Choose another series, or difference it less."
        )
    return float(values.std())


def autocorrelation(values: Floats, lags: int) -> Floats:
    """The covariance of y(t) and y(t + L) over the variance, for L from 0 to `lags` at most.

    Every lag uses the whole series' mean and length, as statsmodels and R do.

    >>> autocorrelation(np.array([1.0, 3.0, 1.0, 3.0]), 2)
    array([ 1.  , -0.75,  0.5 ])
    """
    scores, count = (values - values.mean()) / deviation(values), len(values)
    return np.array([scores[lag:] @ scores[: count - lag] for lag in range(min(lags + 1, count))]) / count


def chance(count: int) -> float:
    """The size that 95% of the autocorrelations of `count` samples of pure noise stay under."""
    return 1.96 / count**0.5
