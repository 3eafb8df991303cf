"""Smoothing and differencing, channel by channel."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError

_WINDOWS: dict[str, Callable[[Any, int], Any]] = {
    "moving-average": lambda table, span: table.rolling(span, min_periods=1),
    "exponential": lambda table, span: table.ewm(span=span, adjust=False),
}


def smooth(values: Floats, smoothing: str, span: int, breaks: Ints | Sequence[int] = ()) -> Floats:
    """Smooth each column of samples × channels, looking only backwards in time, and not past a break.

    >>> smooth(np.array([[0.0], [2.0], [4.0]]), "moving-average", 2).ravel()
    array([0., 1., 3.])
    """
    if smoothing == "none":
        return values
    if len(breaks):
        return np.vstack([smooth(stretch, smoothing, span) for stretch in np.split(values, breaks)])
    import pandas as pd

    window = _WINDOWS[smoothing](pd.DataFrame(values - values[0]), span)
    return np.add(window.mean().to_numpy(), values[0], order="C")


def logarithm(values: Floats, channels: tuple[str, ...], name: str) -> Floats:
    """The natural logarithm of samples × channels, all of which must be positive."""
    for row, column in np.argwhere(values <= 0)[:1]:
        raise InputError(
            f"{name} has {values[row, column]:g} in {channels[column]}, sample {row + 1}, and only positive "
            "values have a logarithm. Use plain differences, or leave that channel out."
        )
    return np.log(values)
