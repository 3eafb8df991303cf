"""Smoothing and differencing, channel by channel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cbdtw_core.errors import InputError
from cbdtw_core.series import Floats
from cbdtw_core.settings import Choice, offer


@dataclass(frozen=True)
class Smoothing(Choice):
    window: Callable[[Any, int], Any] | None


SMOOTHINGS = offer(
    "smoothing",
    {
        "none": Smoothing("None", "The samples as recorded.", None),
        "moving-average": Smoothing(
            "Moving average",
            "The mean of the last `span` samples.",
            lambda table, span: table.rolling(span, min_periods=1),
        ),
        "exponential": Smoothing(
            "Exponential",
            "Each sample pulls the result a share α = 2 / (span + 1) of the way towards itself.",
            lambda table, span: table.ewm(span=span, adjust=False),
        ),
    },
)

offer(
    "difference",
    {
        "none": Choice("None", "The values themselves."),
        "plain": Choice("Plain", "Each sample less the one before: removes a trend."),
        "log": Choice("Of logarithms", "The logarithm of each sample over the one before: removes growth."),
    },
)


def smooth(values: Floats, smoothing: str, span: int) -> Floats:
    """Smooth each column of samples × channels, looking only backwards in time.

    >>> smooth(np.array([[0.0], [2.0], [4.0]]), "moving-average", 2).ravel()
    array([0., 1., 3.])
    """
    window = SMOOTHINGS[smoothing].window
    if window is None:
        return values
    import pandas as pd

    return np.add(window(pd.DataFrame(values - values[0]), span).mean().to_numpy(), values[0], order="C")


def logarithm(values: Floats, channels: tuple[str, ...], name: str) -> Floats:
    """The natural logarithm of samples × channels, all of which must be positive."""
    for row, column in np.argwhere(values <= 0)[:1]:
        raise InputError(
            f"{name} has {values[row, column]:g} in {channels[column]}, sample {row + 1}, and only positive "
            "values have a logarithm. Use plain differences, or leave that channel out."
        )
    return np.log(values)
