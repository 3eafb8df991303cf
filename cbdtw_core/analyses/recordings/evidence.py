"""How strongly the traits say that they step at some place, and where exactly they do.

The blocks on either side are averaged in batches. Each trait's evidence comes from Student's t between the
two sides' batches, counting only as many batches as are independent: a drift leaves very few. The batch on
each side of the step is left out, so that a change may take a little time.
"""

from math import log, sqrt

import numpy as np

from cbdtw_core.analyses.recordings import tuning
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import kernel

_STILL = 1e-3
"""Sides that scatter less than this are still, and their batches count as independent."""
_TINY = 0.05
"""The variance that is added to both sides where a step is placed, so that a still side is not infinitely likely."""


@kernel
def evidence(
    sums: Floats, finest: Floats, chance: float, start: int, stop: int, count: int, first: int, last: int
) -> Floats:
    """Each trait's evidence, beyond `chance`, for a step after `first` to `last` of `count` batches."""
    size = (stop - start) / count
    judged = np.flatnonzero(finest <= size)
    width, kept = len(judged), count - 2
    means = np.empty((count, width))
    for k in range(count):
        low, high = start + int(k * size + 0.5), start + int((k + 1) * size + 0.5)
        for f in range(width):
            means[k, f] = (sums[high, judged[f]] - sums[low, judged[f]]) * (1 / (high - low))
    # Running totals of the means, of their squares, of the squares of their differences, and of k times each.
    totals = np.zeros((4, count + 1, width))
    plain, squares, steps, moments = totals[0], totals[1], totals[2], totals[3]
    for k in range(count):
        before = max(k - 1, 0)
        for f in range(width):
            plain[k + 1, f] = plain[k, f] + means[k, f]
            squares[k + 1, f] = squares[k, f] + means[k, f] ** 2
            steps[k + 1, f] = steps[k, f] + (means[k, f] - means[before, f]) ** 2
            moments[k + 1, f] = moments[k, f] + k * means[k, f]
    floor = tuning.SLIGHT * kept * (1 + 2 / size)
    out, student = np.zeros((last - first + 1, len(finest))), np.empty(width)
    for k in range(first, last + 1):
        i, j, rest = k - 1, k + 1, count - k - 1
        leverage, apart = 12 / (i**3 - i + rest**3 - rest), (count + 2) / 2
        for f in range(width):
            left, right = plain[i, f] * (1 / i), (plain[count, f] - plain[j, f]) * (1 / rest)
            scatter = squares[i, f] + squares[count, f] - squares[j, f] - i * left**2 - rest * right**2
            scatter += _STILL
            # Von Neumann's ratio, rough / scatter, is 1 less the autocorrelation.
            rough = min((steps[i, f] + steps[count, f] - steps[j + 1, f]) / 2 + _STILL, scatter)
            independent = max(kept * rough / (2 * scatter - rough), tuning.INDEPENDENT)
            # What a sure slope within the sides accounts for is no step.
            tilt = moments[i, f] + moments[count, f] - moments[j, f]
            tilt -= (left * i * (i - 1) + right * rest * (j + count - 1)) / 2
            doubt = tuning.SURE * sqrt((scatter + floor) * (leverage / kept))
            slope = max((tilt if right > left else -tilt) * leverage - doubt, 0.0)
            step = max(abs(right - left) - slope * apart, 0.0)
            student[f] = independent * step**2 * (i * rest / kept) / (scatter + floor)
        for f in range(width):
            if student[f] > chance:
                out[k - first, judged[f]] = max((kept - 1) * log(1 + student[f] / (kept - 1)) - chance, 0.0)
    return out


@kernel
def total(amounts: Floats, weights: Floats) -> float:
    """The traits' evidence as one number: the strongest counts in full, and the rest add in squares."""
    squares, top = 0.0, 0
    for f in range(len(amounts)):
        squares += weights[f] * amounts[f] ** 2
        top = f if amounts[f] > amounts[top] else top
    return sqrt(squares + (1 - weights[top]) * amounts[top] ** 2)


@kernel
def between(sums: Floats, finest: Floats, chance: float, start: int, cut: int, stop: int) -> Floats:
    """Each trait's evidence for a step at `cut`, in the longest batches that the shorter side allows."""
    size = max(
        min((stop - start) / tuning.BATCHES, min(cut - start, stop - cut) / tuning.FEWEST_BATCHES), 1.0
    )
    left = min(int((cut - start) / size + 1e-9), tuning.MOST_BATCHES)
    right = min(int((stop - cut) / size + 1e-9), tuning.MOST_BATCHES)
    if min(left, right) < tuning.FEWEST_BATCHES:
        return np.zeros(len(finest))
    low, high = cut - int(left * size + 0.5), cut + int(right * size + 0.5)
    return evidence(sums, finest, chance, low, high, left + right, left, left)[0]


@kernel
def weigh(
    sums: Floats, finest: Floats, weights: Floats, chance: float, start: int, cut: int, stop: int
) -> tuple[float, Floats]:
    """The evidence for a step between two others, in all and of each trait.

    A step that is overwhelming close up holds whatever lies further off. Otherwise one that was missed would
    make its neighbours' sides look restless, and they would fall one after another.
    """
    best = between(sums, finest, chance, start, cut, stop)
    reach = max(cut - start, stop - cut) // 2
    while reach >= tuning.NEAREST:
        near = between(sums, finest, chance, max(start, cut - reach), cut, min(stop, cut + reach))
        near *= tuning.NEARBY
        if total(near, weights) > total(best, weights):
            best = near
        reach //= 2
    return total(best, weights), best


@kernel
def place(sums: Floats, shares: Floats, start: int, stop: int, low: int, high: int) -> int:
    """The likeliest cut from `low` to `high`, if each trait has its own mean and variance on each side."""
    scores = np.zeros(high - low + 1)
    for f in np.flatnonzero(shares > shares.max() / 20):
        everything = squares = 0.0
        for t in range(start, stop):
            everything += (sums[t + 1, f] - sums[t, f]) ** 2
        for t in range(start + 1, high + 1):
            squares += (sums[t, f] - sums[t - 1, f]) ** 2
            if t >= low:
                before, after = t - start, stop - t
                left = squares / before - ((sums[t, f] - sums[start, f]) / before) ** 2
                right = (everything - squares) / after - ((sums[stop, f] - sums[t, f]) / after) ** 2
                scores[t - low] -= shares[f] * (before * log(left + _TINY) + after * log(right + _TINY))
    return low + np.argmax(scores)  # type: ignore[return-value]


@kernel
def propose(
    sums: Floats, finest: Floats, weights: Floats, sharp: Floats, chance: float, needed: float, spans: Ints
) -> tuple[Ints, Floats]:
    """The best cut in each span and its evidence, which is 0 where it is less than `needed`."""
    cuts, totals = np.zeros(len(spans), np.int64), np.zeros(len(spans))
    for s in range(len(spans)):
        start, stop = spans[s, 0], spans[s, 1]
        count, side = min(tuning.BATCHES, stop - start), tuning.FEWEST_BATCHES - 1
        amounts = evidence(sums, finest, chance, start, stop, count, side, count - side)
        each = np.empty(len(amounts))
        for k in range(len(amounts)):
            each[k] = total(amounts[k], weights)
        best = np.argmax(each)
        if each[best] >= needed:
            size = (stop - start) / count
            cut = start + int((best + side) * size + 0.5)
            cuts[s] = place(sums, amounts[best] * sharp, start, stop, cut - int(size), cut + int(size))
            totals[s] = max(each[best], total(between(sums, finest, chance, start, cuts[s], stop), weights))
    return cuts, totals
