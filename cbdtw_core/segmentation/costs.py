"""What a segment costs. A search sees only `Cost.over`, and what `sums` makes of that."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from cbdtw_core.pca import analyse
from cbdtw_core.segmentation.sums import LOG_VOLUME, RESIDUAL, SPREAD, Sums, tabulate
from cbdtw_core.series import Floats, Ints
from cbdtw_core.settings import Choice, offer

TIE = 1e-10
"""Totals that differ by less than this share of the cost's scale are equal."""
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
        """How many candidate cuts can be tried against each other in some tens of milliseconds."""
        return 1000 if self.formula == SPREAD else min(1000, 4000 // self.values.shape[1])

    def over(self, points: Ints) -> Sums:
        """Get ready to cost the segments between any two of `points`, which rise from 0 to the length."""
        return Sums.of(self.formula, self.components, self.values, points)

    def of(self, bounds: Ints) -> float:
        """The total cost of the segments between consecutive bounds."""
        return tabulate(self.over(bounds), 1, 1)[1:].sum() + self.baseline


def _t2(values: Floats, components: int, floor: float) -> Cost:
    (mean,), (axes,), (variances,), _ = analyse(values, components, floor=floor)
    scores = (values - mean) @ (axes.T / np.sqrt(variances + (variances == 0)))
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


@dataclass(frozen=True)
class CostChoice(Choice):
    fit: Callable[[Floats, int, float], Cost]


COSTS = offer(
    "cost",
    {
        "t2": CostChoice(
            "Hotelling's T²", "Spread within the series' own plane: finds drift. The paper's.", _t2
        ),
        "q": CostChoice(
            "Q (residual)", "Distance from the segment's plane: finds changes of correlation.", _q
        ),
        "gaussian": CostChoice(
            "Gaussian", "Volume of the segment's cloud: finds any change of mean or covariance.", _gaussian
        ),
    },
)
