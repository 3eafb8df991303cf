"""The few nearest of many series, exactly, without finishing the pairs that cannot be among them."""

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.pipeline.warp.batch import Stack, distances
from cbdtw_core.pipeline.warp.local import Local
from cbdtw_core.pipeline.warp.rules import Rule

# Rounds grow: early ones lower the ceiling, and late ones are few.
_FIRST_ROUND, _GROWTH, _LARGEST_ROUND = 128, 4, 4096
_ROUNDING = 1e-9


class Pruned:
    """Searches one stack, many times."""

    def __init__(self, stored: Stack, local: Local, rule: Rule) -> None:
        self._stored, self._local, self._rule = stored, local, rule
        self._wholes, self._lengths = stored.whole[: len(stored.order)], np.diff(stored.starts)
        self._squares = np.einsum("ij,ij->i", self._wholes, self._wholes)

    def __call__(self, query: Stack, k: int) -> Floats:
        """The one query's distance to each stored series. Those past the k-th least may be infinite instead."""
        stored, count = self._stored, len(self._lengths)
        if not self._rule.is_symmetric or count <= _GROWTH * max(k, _FIRST_ROUND):
            return distances(query, stored, self._local, self._rule)[0]
        bounds = self._bounds(query)
        waiting, found = np.argsort(bounds, stable=True), np.full(count, np.inf)
        ceiling, size = np.inf, max(k, _FIRST_ROUND)
        while len(waiting):
            turn = np.sort(waiting[:size])
            found[turn] = distances(query, stored.take(turn), self._local, self._rule, ceiling=ceiling)[0]
            ceiling = float(np.partition(found, k - 1)[k - 1]) * (1 + _ROUNDING)
            waiting, size = (
                waiting[size:][bounds[waiting[size:]] <= ceiling],
                min(_GROWTH * size, _LARGEST_ROUND),
            )
        row = np.empty(count)
        row[stored.order] = found
        return row

    def _bounds(self, query: Stack) -> Floats:
        """The whole series' term is in every cell, and a path has a cell for each item of the longer series."""
        whole = query.whole[0]
        squares = (self._squares + whole @ whole) * (1 - _ROUNDING) - 2 * (self._wholes @ whole)
        return np.sqrt(squares.clip(0)) * np.maximum(self._lengths, query.starts[1])
