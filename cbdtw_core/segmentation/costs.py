"""What a segment costs. A search sees only `Cost.over` and `fill_costs`."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from cbdtw_core import limits
from cbdtw_core.compute.eigen import eigen
from cbdtw_core.compute.jit import helper, kernel
from cbdtw_core.pca import analyse, second_moments
from cbdtw_core.series import Floats, Ints
from cbdtw_core.settings import Choice, offer

TIE = 1e-10
"""Totals that differ by less than this share of the cost's scale are equal."""
_RIDGE = 0.01
_SPREAD, _RESIDUAL, _LOG_VOLUME = range(3)


class Sums(NamedTuple):
    """Running sums up to each candidate cut, from which any segment's cost follows, with room to work in."""

    formula: int
    components: int
    values: Floats
    points: Ints
    first: Floats
    second: Floats
    matrix: Floats
    work: Floats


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
        return 1000 if self.formula == _SPREAD else min(1000, 2000 // self.values.shape[1])

    def over(self, points: Ints) -> Sums:
        """Get ready to cost the segments between any two of `points`, which rise from 0 to the length."""
        width = self.values.shape[1]
        shape = (1, len(points)) if self.formula == _SPREAD else (len(points), width * (width + 1) // 2)
        limits.check_memory("Segmenting", shape[0] * shape[1], "Use the t2 cost or the optimal segmenter.")
        first, second = np.zeros((width, len(points))), np.zeros(shape)
        _accumulate(self.values, points, self.formula == _SPREAD, first, second)
        room = np.empty((width, width)), np.empty((4, width))
        return Sums(self.formula, self.components, self.values, points, first, second, *room)

    def of(self, bounds: Ints) -> float:
        """The total cost of the segments between consecutive bounds."""
        return tabulate(self.over(bounds), 1, 1)[1:].sum() + self.baseline


def _t2(values: Floats, components: int, floor: float) -> Cost:
    (mean,), (axes,), (variances,), _ = analyse(values, components, floor=floor)
    scores = (values - mean) @ (axes.T / np.sqrt(variances + (variances == 0)))
    return Cost(_SPREAD, scores, components, float(scores.size))


def _centred(values: Floats, floor: float) -> tuple[Floats, float]:
    """The values about their mean, and their total variance."""
    centred = values - values.mean(axis=0)
    variance = float(np.vdot(centred, centred)) / len(values)
    return (centred, variance) if variance > floor else (np.zeros_like(values), 0.0)


def _q(values: Floats, components: int, floor: float) -> Cost:
    centred, variance = _centred(values, floor)
    return Cost(_RESIDUAL, centred, components, variance * len(values))


def _gaussian(values: Floats, components: int, floor: float) -> Cost:
    centred, variance = _centred(values, floor)
    ridge = _RIDGE * variance / values.shape[1] or 1.0
    # log det(C + εI) = d log ε + log det(C / ε + I), and the first term does not depend on the cuts.
    return Cost(_LOG_VOLUME, centred / ridge**0.5, components, float(values.size), values.size * log(ridge))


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


def tabulate(sums: Sums, reach: int, shortest: int) -> Floats:
    """table[j, r]: the cost from point j − reach + r to point j. Infinite for fewer than `shortest` samples."""
    table = np.empty((len(sums.points), reach))
    _tabulate(sums, shortest, table)
    return table


@kernel
def _tabulate(sums: Sums, shortest: int, table: Floats) -> None:
    reach, last = table.shape[1], 0
    for j in range(len(table)):
        while sums.points[j] - sums.points[last] >= shortest:
            last += 1
        first = max(j - reach, 0)
        row = table[j]
        for r in range(reach):
            row[r] = np.inf
        fill_costs(sums, first, j, row[first - j + reach : max(last, first) - j + reach])


@helper
def fill_costs(sums: Sums, first: int, j: int, out: Floats) -> None:
    """out[r]: the cost of the segment from point first + r to point j."""
    points, means, squares, matrix, work = sums.points, sums.first, sums.second, sums.matrix, sums.work
    width = len(means)
    if sums.formula == _SPREAD:
        starts, earlier = points[first:], squares[0, first:]
        stop, total = points[j], squares[0, j]
        for r in range(len(out)):
            out[r] = 0.0
        for k in range(width):
            before, upto = means[k, first:], means[k, j]
            for r in range(len(out)):
                out[r] += (upto - before[r]) ** 2
        for r in range(len(out)):
            out[r] = max(total - earlier[r] - out[r] / (stop - starts[r]), 0.0)
        return
    for r in range(len(out)):
        i = first + r
        length, size = points[j] - points[i], width
        if length < width:
            size = second_moments(sums.values, points[i], points[j], matrix, work)
        else:
            cell = 0
            for k in range(width):
                work[3, k] = means[k, j] - means[k, i]
                mean = work[3, k] / length
                for m in range(k + 1):
                    matrix[k, m] = matrix[m, k] = squares[j, cell] - squares[i, cell] - mean * work[3, m]
                    cell += 1
        if sums.formula == _RESIDUAL:
            out[r] = _residual(matrix, size, sums.components, work)
        else:
            out[r] = length * _log_volume(matrix, size, length)


@helper
def _residual(scatter: Floats, size: int, components: int, work: Floats) -> float:
    eigen(scatter, size, scatter[:0], work)
    total = 0.0
    for rank in range(components, size):
        total += work[0, rank]
    return max(total, 0.0)


@helper
def _log_volume(scatter: Floats, size: int, length: int) -> float:
    """log det(scatter / length + I), from the pivots of Gaussian elimination."""
    logarithm, product = 0.0, 1.0
    for k in range(size - 1, -1, -1):
        pivot = scatter[k, k] + length
        product *= pivot / length
        if product > 1e200:
            logarithm, product = logarithm + log(product), 1.0
        for i in range(k):
            factor = scatter[k, i] / pivot
            for j in range(i + 1):
                scatter[i, j] -= factor * scatter[k, j]
    return logarithm + log(product)


@kernel
def _accumulate(values: Floats, points: Ints, trace_only: bool, first: Floats, second: Floats) -> None:
    width = values.shape[1]
    for j in range(1, len(points)):
        for sample in range(points[j - 1], points[j]):
            cell = 0
            for k in range(width):
                value = values[sample, k]
                first[k, j] += value
                if trace_only:
                    second[0, j] += value * value
                else:
                    for m in range(k + 1):
                        second[j, cell + m] += value * values[sample, m]
                    cell += k + 1
        for k in range(width):
            first[k, j] += first[k, j - 1]
        if trace_only:
            second[0, j] += second[0, j - 1]
        else:
            for cell in range(second.shape[1]):
                second[j, cell] += second[j - 1, cell]
