"""The search for every step: cuts are proposed at all scales, then each must hold between its neighbours."""

from bisect import bisect, insort
from functools import cache, partial
from itertools import pairwise
from math import log
from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.recordings import evidence, tuning
from cbdtw_core.analyses.recordings.traits import Traits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.parallel import Progress, run

SHORTEST = 2 * tuning.FEWEST_BATCHES
"""No change can be judged in fewer samples."""
_SPANS_AT_ONCE = 512


class Step(NamedTuple):
    """A cut before `sample`. `strength` is its evidence over what is needed, and `amounts` is each trait's."""

    sample: int
    strength: float
    amounts: Floats


class Search:
    """Finds the steps in some traits. Cuts count blocks until the very end."""

    def __init__(self, traits: Traits) -> None:
        self._traits, self._length = traits, len(traits.sums) - 1
        self._chance = log(traits.weights.sum()) + 2
        self._needed = tuning.NEEDED + tuning.NEEDED_PER_LOG * log(self._length / 1000)
        # A long lag blurs the moment of a change, so it has less say in placing one.
        self._sharp = traits.weights / np.sqrt(traits.lags.clip(1))
        self._weighed = cache(
            partial(evidence.weigh, traits.sums, traits.finest, traits.weights, self._chance)
        )

    def __call__(self, sensitivity: float, progress: Progress) -> list[Step]:
        """Below a sensitivity of 1, the steps are the strongest of those at 1."""
        bar = self._needed / max(sensitivity, 1)
        proposed = self._proposed(bar, progress)
        bounds = self._pruned(self._revived(self._pruned(proposed, bar), proposed, bar), bar)
        for k in range(1, len(bounds) - 1):
            bounds[k] = self._placed(*bounds[k - 1 : k + 2])
        bounds = self._pruned(bounds, bar)
        weighed = [self._weighed(*three) for three in zip(bounds, bounds[1:], bounds[2:], strict=False)]
        usual = np.median([total for total, _ in weighed if total >= self._needed] or 0)
        bar = np.clip(tuning.BESIDE_OTHERS * usual, self._needed, 2 * self._needed) / sensitivity
        return [
            Step(self._sample(cut, amounts), total / self._needed, amounts)
            for cut, (total, amounts) in zip(bounds[1:], weighed, strict=False)
            if total >= bar
        ]

    def _proposed(self, needed: float, progress: Progress) -> list[int]:
        """The strongest cut of all, then the strongest whose span that does not explain, and so on."""
        traits, spans = self._traits, _spans(self._length)

        def propose(some: Ints) -> tuple[Ints, Floats]:
            return evidence.propose(
                traits.sums, traits.finest, traits.weights, self._sharp, self._chance, needed, some
            )

        parts = np.array_split(spans, -(-len(spans) // _SPANS_AT_ONCE))
        cuts, totals = map(
            np.concatenate, zip(*run(propose, parts, "Looking for changes", progress), strict=True)
        )
        bounds = [0, self._length]
        for k in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]:
            (start, stop), cut = spans[k].tolist(), int(cuts[k])
            margin = (stop - start) / 8
            near = max(margin, tuning.FEWEST_BATCHES)
            taken = bounds[bisect(bounds, min(start + margin, cut - near)) :]
            if taken[0] == self._length or taken[0] >= max(stop - margin, cut + near):
                insort(bounds, cut)
        return bounds

    def _pruned(self, bounds: list[int], needed: float) -> list[int]:
        """Drop the weakest cut, which lengthens its neighbours' stretches, until all are strong enough."""
        bounds, totals = list(bounds), self._totals(bounds)
        while totals and (weakest := min(totals)) < needed:
            k = totals.index(weakest)
            del bounds[k + 1]
            first = max(k - 1, 0)
            totals[first : k + 2] = self._totals(bounds[first : k + 3])
        return bounds

    def _revived(self, bounds: list[int], proposed: list[int], needed: float) -> list[int]:
        """A cut may have fallen only for neighbours that fell after it. Each stretch takes back its best."""
        revived = list(bounds)
        for start, stop in pairwise(bounds):
            inside = proposed[bisect(proposed, start) : bisect(proposed, stop - 1)]
            total, cut = max(((self._weighed(start, cut, stop)[0], cut) for cut in inside), default=(0, 0))
            if total >= needed:
                insort(revived, cut)
        return revived

    def _totals(self, bounds: list[int]) -> list[float]:
        return [self._weighed(*three)[0] for three in zip(bounds, bounds[1:], bounds[2:], strict=False)]

    def _placed(self, start: int, cut: int, stop: int) -> int:
        reach, shares = (
            min(cut - start, stop - cut) // 2,
            self._weighed(start, cut, stop)[1] ** 2 * self._sharp,
        )
        start, stop = max(start, cut - 8 * reach), min(stop, cut + 8 * reach)
        return evidence.place(self._traits.sums, shares, start, stop, cut - reach, cut + reach)

    def _sample(self, cut: int, amounts: Floats) -> int:
        """From a cut between blocks to one between samples."""
        if (block := self._traits.block) == 1:
            return cut
        side = tuning.FEWEST_BATCHES * block
        start = cut * block - side
        sums = self._traits.over(start, start + 2 * side, 1)
        return start + evidence.place(sums, amounts**2 * self._sharp, 0, 2 * side, side - block, side + block)


def _spans(length: int) -> Ints:
    """The whole, then spans that shrink by √2 at a time and overlap by two thirds."""
    spans, size = [np.array([[0, length]])], length / 2**0.5
    while size >= tuning.SHORTEST_SPAN:
        starts = np.linspace(0, length - int(size), int(np.ceil(3 * length / size)) - 2).astype(np.int64)
        spans.append(starts[:, None] + [0, int(size)])
        size /= 2**0.5
    return np.concatenate(spans)
