"""The ways in which the examples themselves leave the typical series: a wider swing, say, or an earlier rest."""

from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.base.arrays import Floats


class Styles(NamedTuple):
    """Channels × examples × places of gaps from the examples' mean, in units of `spread` (places × channels).

    Levels are no part of them, or a blend would forgive a level far beyond any example's.
    """

    ways: Floats
    spread: Floats

    @classmethod
    def of(cls, gaps: Floats, trust: Floats, spread: Floats) -> "Styles":
        """From examples × places × channels."""
        gaps = gaps - np.median(gaps, axis=1, keepdims=True)
        shares = (trust / trust.sum())[:, None, None]
        ways = (gaps - (shares * gaps).sum(axis=0)) * np.sqrt(shares) / spread
        return cls(ways[trust > 0].transpose(2, 0, 1).copy(), spread)

    def blend(self, gaps: Floats) -> Floats:
        """For each channel of places × channels, the mixture of the ways that is most like it.

        It is a ridge regression, reweighted so that a stretch which no way explains does not pull the rest.
        """
        own = ((gaps - np.median(gaps, axis=0)) / self.spread).T[:, None]
        ridge, say = tuning.STYLE_RIDGE * len(gaps) * np.eye(self.ways.shape[1]), np.ones_like(own)
        for _ in range(tuning.ROUNDS):
            heard = self.ways * say
            mixture = np.linalg.solve(heard @ self.ways.swapaxes(1, 2) + ridge, heard @ own.swapaxes(1, 2))
            fitted = mixture.swapaxes(1, 2) @ self.ways
            say = 1 / (1 + ((own - fitted) / tuning.STYLE_MISFIT) ** 2)
        return fitted[:, 0].T * self.spread
