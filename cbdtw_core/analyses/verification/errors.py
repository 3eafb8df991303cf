"""The two kinds of error that a threshold on scores makes."""

from functools import cached_property

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints

_RESAMPLES, _LEVELS = 1000, 2000


class Errors:
    """The scores of genuine signatures beside those of forgeries. A score up to the threshold is accepted.

    `writers` numbers the writer of each genuine score and of each forged one, from 0. `distinct` is how many
    signatures they are the scores of, where some are scored more than once.

    Attributes:
        thresholds, rejected, accepted: the DET curve. At each threshold, the share of the genuine ones that is
            rejected, and of the forgeries that is accepted.
        equal_error: the rate at which the two are equal.
        threshold: where they are.

    >>> errors = Errors(np.array([1.0, 2, 3, 6]), np.array([4.0, 7, 8, 9]))
    >>> errors.equal_error, errors.threshold
    (0.25, 5.0)
    """

    def __init__(
        self, genuine: Floats, forged: Floats, writers: tuple[Ints, Ints] | None = None, distinct: int = 0
    ) -> None:
        self.genuine, self.forged, self._writers = genuine, forged, writers
        self._distinct = distinct or len(genuine) + len(forged)
        self.thresholds = np.unique(np.concatenate([genuine, forged]))
        self.rejected = 1 - np.searchsorted(np.sort(genuine), self.thresholds, "right") / len(genuine)
        self.accepted = np.searchsorted(np.sort(forged), self.thresholds, "right") / len(forged)
        best = np.abs(self.rejected - self.accepted).argmin()
        self.equal_error = float(self.rejected[best] + self.accepted[best]) / 2
        self.threshold = float(self.thresholds[best : best + 2].mean())

    def __repr__(self) -> str:
        return f"<Errors: equal at {self}>"

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.equal_error:.1%} (95% interval {low:.1%} to {high:.1%})"

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The equal error rate's 95% interval. Writers are resampled, since one's errors go together."""
        if self._writers is None or (count := max(each.max() for each in self._writers) + 1) < 2:
            return 0.0, 1.0
        levels = self.thresholds[:: -(-len(self.thresholds) // _LEVELS)]
        weights = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES) + 1e-9
        shares = []
        for scores, writers in zip((self.genuine, self.forged), self._writers, strict=True):
            counts = np.zeros((count, len(levels) + 1))
            np.add.at(counts, (writers, np.searchsorted(levels, scores)), 1)
            under = weights @ counts.cumsum(axis=1)
            shares.append(under / under[:, -1:])
        rejected, accepted = 1 - shares[0], shares[1]
        rates = ((rejected + accepted) / 2)[np.arange(_RESAMPLES), np.abs(rejected - accepted).argmin(axis=1)]
        low, high = np.quantile(rates, [0.025, 0.975]).tolist()
        # Resampling cannot show errors that were never made, and the rule of three can.
        return min(low, self.equal_error), min(max(high, self.equal_error + 3 / self._distinct), 1)
