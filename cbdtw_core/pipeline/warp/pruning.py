"""The few nearest of many series, exactly, without finishing the pairs that cannot be among them."""

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.pipeline.warp.batch import Stack, distances
from cbdtw_core.pipeline.warp.local import Local
from cbdtw_core.pipeline.warp.rules import Rule

# Rounds grow by this factor from this size: early ones lower the ceiling, and late ones are few.
_FIRST_ROUND, _GROWTH = 128, 4
_ROUNDING = 1 + 1e-9


def nearest(query: Stack, stored: Stack, local: Local, rule: Rule, k: int) -> Floats:
    """The one query's distance to each stored series. Those past the k-th least may be infinite instead."""
    count = len(stored.order)
    if not rule.is_symmetric or count <= _GROWTH * max(k, _FIRST_ROUND):
        return distances(query, stored, local, rule)[0]
    # The whole series' term is in every cell, and a path has a cell for each item of the longer series.
    gaps = stored.whole[:count] - query.whole[0]
    lengths, length = np.diff(stored.starts), query.starts[1]
    bounds = np.sqrt(np.einsum("ij,ij->i", gaps, gaps)) * np.maximum(lengths, length)
    waiting = np.argsort(bounds if bounds.any() else np.abs(lengths - length))
    found, ceiling, size = np.full(count, np.inf), np.inf, max(k, _FIRST_ROUND)
    while len(waiting):
        turn = np.sort(waiting[:size])
        found[turn] = distances(query, stored.take(turn), local, rule, ceiling=ceiling)[0]
        ceiling = float(np.partition(found, k - 1)[k - 1]) * _ROUNDING
        waiting, size = waiting[size:][bounds[waiting[size:]] <= ceiling], _GROWTH * size
    row = np.empty(count)
    row[stored.order] = found
    return row
