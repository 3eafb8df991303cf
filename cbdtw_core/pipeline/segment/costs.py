"""What a segment costs. A search sees only `Cost.over`, and what `sums` makes of that."""

from collections.abc import Callable
from math import log
from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.pca import analyse
from cbdtw_core.pipeline.segment.sums import LOG_VOLUME, RESIDUAL, SPREAD, Sums, tabulate

TIE = 1e-10
"""Totals that differ by less than this share of the cost's scale are equal."""
MOST_CANDIDATES = 1000
"""So many candidate cuts can be tried against each other in some tens of milliseconds, under the cheapest cost."""
_RIDGE = 0.01


class Cost(NamedTuple):
    """A cost fitted to one series: `formula` applied to centred `values`, plus `baseline` for the whole.

    `scale` is the size of the whole series' cost.
    """

    formula: int
    values: Floats
    components: int
    scale: float
    baseline: float = 0.0

    @property
    def tolerance(self) -> float:
        return TIE * self.scale

    @property
    def affordable(self) -> int:
        """How many candidate cuts are tried against each other."""
        width = 1 if self.formula == SPREAD else self.values.shape[1]
        return min(MOST_CANDIDATES, 4 * MOST_CANDIDATES // width)

    def over(self, points: Ints) -> Sums:
        """Get ready to cost the segments between any two of `points`, which rise from 0 to the length."""
        return Sums.of(self.formula, self.components, self.values, points)

    def of(self, bounds: Ints) -> float:
        """The total cost of the segments between consecutive bounds."""
        return tabulate(self.over(bounds), 1, 1)[1:].sum() + self.baseline


def whitened(values: Floats, mean: Floats, axes: Floats, variances: Floats) -> Floats:
    """The scores along some principal axes, in deviations."""
    return (values - mean) @ (axes.T / np.sqrt(variances + (variances == 0)))


def _t2(values: Floats, components: int, floor: float) -> Cost:
    (mean,), (axes,), (variances,), _ = analyse(values, components, floor=floor)
    scores = whitened(values, mean, axes, variances)
    return Cost(SPREAD, scores, components, float(scores.size))


def _centred(values: Floats, floor: float) -> tuple[Floats, float]:
    """The values about their mean, and their total variance."""
    centred = values - values.mean(axis=0)
    variance = float(np.vdot(centred, centred)) / len(values)
    return (centred, variance) if variance > floor else (np.zeros_like(values), 0.0)


def _q(values: Floats, components: int, floor: float) -> Cost:
    centred, variance = _centred(values, floor)
    return Cost(RESIDUAL, centred, components, variance * len(values))


def _gaussian(values: Floats, components: int, floor: float) -> Cost:
    centred, variance = _centred(values, floor)
    ridge = _RIDGE * variance / values.shape[1] or 1.0
    # log det(C + εI) = d log ε + log det(C / ε + I), and the first term does not depend on the cuts.
    return Cost(LOG_VOLUME, centred / ridge**0.5, components, float(values.size), values.size * log(ridge))


COSTS: dict[str, Callable[[Floats, int, float], Cost]] = {"t2": _t2, "q": _q, "gaussian": _gaussian}
"""Each fits a cost to a series' values, given the count of components and the variance that is only rounding."""
