"""Labelled series dealt into folds, so that each can be judged by a model that never saw its label."""

from collections.abc import Sequence

import numpy as np

from cbdtw_core.base.arrays import Ints
from cbdtw_core.data.series import Series

FOLDS = 5
NO_FOLD = -1
"""The fold of a series that has no label to hide."""


def deal(members: Sequence[Series]) -> Ints:
    """Each series' fold. Every class is dealt round in turn, in an order that comes from the series' contents.

    >>> deal([Series(range(3 + k), label=label) for k, label in enumerate(["a", "b", None, "a"])]).tolist()
    [0, 2, -1, 1]
    """
    known = [position for position, series in enumerate(members) if series.label is not None]
    known.sort(key=lambda position: _place(members[position]))
    folds = np.full(len(members), NO_FOLD)
    folds[known] = np.arange(len(known)) % FOLDS
    return folds


def _place(series: Series) -> tuple[str | None, int, float, bytes]:
    """A sort key that is the same in any units and any order of channels, but for its last resort."""
    values = series.values - series.values[0]
    spans = np.ptp(values, axis=0)
    shape = float((np.abs(values).mean(axis=0) / (spans + (spans == 0))).sum())
    return series.label, len(series), round(shape, 6), series.values[:8].tobytes()
