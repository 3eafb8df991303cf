"""Greedy cuts: start with many small pieces and keep merging the cheapest neighbours."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import helper, kernel
from cbdtw_core.compute.lanes import LANES
from cbdtw_core.pipeline.segment.costs import Cost
from cbdtw_core.pipeline.segment.search import Search, even_cuts
from cbdtw_core.pipeline.segment.sums import Sums, fill_costs


class BottomUp(Search):
    """One order of merges answers every count."""

    def __init__(self, cost: Cost, shortest: int) -> None:
        self.cost, self.shortest, self._length = cost, shortest, len(cost.values)

    def cuts(self, count: int) -> Ints:
        return np.sort(self._survivors[: count + 1])

    @cached_property
    def _survivors(self) -> Ints:
        """The cuts, longest-lived first."""
        points = even_cuts(self._length, self._length // self.shortest)
        size = len(points)
        chain = _Chain(
            np.arange(-1, size - 1),
            np.arange(1, size + 1),
            np.empty(size),
            np.empty(size),
            np.full(2 << size.bit_length(), np.inf),
        )
        ahead = _Ahead(
            np.full((size, 4), -1), np.empty((size, 2)), np.empty((3, LANES), np.int64), np.empty(LANES)
        )
        order = np.empty(size, np.int64)
        _merge(self.cost.over(points), self.cost.tolerance, chain, ahead, order)
        return points[order]


class _Chain(NamedTuple):
    """For each cut that is left: its neighbours, the cost of the segment after it, and of both around it as one.

    `tree` is a tournament over what removing each would add to the total.
    """

    before: Ints
    after: Ints
    own: Floats
    joined: Floats
    tree: Floats


class _Ahead(NamedTuple):
    """The two costs that removing a cut will call for, and the four cuts around it when they were computed.

    Costs come cheaply only LANES at a time, so those of the likeliest next merges are computed together.
    """

    around: Ints
    costs: Floats
    requests: Ints
    answers: Floats


@kernel
def _merge(sums: Sums, tolerance: float, chain: _Chain, ahead: _Ahead, order: Ints) -> None:
    before, after, own, joined, tree = chain
    end = len(order) - 1
    for first in range(0, end, LANES):
        fill_costs(sums, before[1:][first : first + LANES], after[:end][first : first + LANES], own[first:])
    for first in range(1, end, LANES):
        fill_costs(
            sums, before[:end][first : first + LANES], after[:end][first : first + LANES], joined[first:]
        )
    for cut in range(1, end):
        _enter(tree, cut, _rise(chain, cut))
    order[0], order[1] = 0, end
    for place in range(end, 1, -1):
        order[place] = cut = _cheapest(tree, tolerance)
        around = _around(chain, cut)
        if around != (ahead.around[cut, 0], ahead.around[cut, 1], ahead.around[cut, 2], ahead.around[cut, 3]):
            _look_ahead(sums, tolerance, chain, ahead)
        _, left, right, _ = around
        own[left], after[left], before[right] = joined[cut], right, left
        _enter(tree, cut, np.inf)
        for side, neighbour in enumerate((left, right)):
            if 0 < neighbour < end:
                joined[neighbour] = ahead.costs[cut, side]
                _enter(tree, neighbour, _rise(chain, neighbour))


@helper
def _look_ahead(sums: Sums, tolerance: float, chain: _Chain, ahead: _Ahead) -> None:
    starts, stops, cuts = ahead.requests[0], ahead.requests[1], ahead.requests[2]
    count = 0
    while 2 * count < LANES and chain.tree[1] < np.inf:
        cuts[count] = cut = _cheapest(chain.tree, tolerance)
        _enter(chain.tree, cut, np.inf)
        around = _around(chain, cut)
        starts[2 * count], starts[2 * count + 1], stops[2 * count], stops[2 * count + 1] = around
        for k in range(4):
            ahead.around[cut, k] = around[k]
        count += 1
    fill_costs(sums, starts[: 2 * count], stops[: 2 * count], ahead.answers)
    for k in range(count):
        ahead.costs[cuts[k], 0], ahead.costs[cuts[k], 1] = ahead.answers[2 * k], ahead.answers[2 * k + 1]
        _enter(chain.tree, cuts[k], _rise(chain, cuts[k]))


@helper
def _around(chain: _Chain, cut: int) -> tuple[int, int, int, int]:
    left, right = chain.before[cut], chain.after[cut]
    return max(chain.before[left], 0), left, right, min(chain.after[right], len(chain.after) - 1)


@helper
def _rise(chain: _Chain, cut: int) -> float:
    return chain.joined[cut] - chain.own[chain.before[cut]] - chain.own[cut]


@helper
def _cheapest(tree: Floats, tolerance: float) -> int:
    """The leftmost cut that ties with the cheapest."""
    node = 1
    while 2 * node < len(tree):
        node = 2 * node + (tree[2 * node] > tree[1] + tolerance)
    return node - len(tree) // 2


@helper
def _enter(tree: Floats, cut: int, rise: float) -> None:
    node = len(tree) // 2 + cut
    tree[node] = rise
    while node > 1:
        rise, node = min(rise, tree[node ^ 1]), node // 2
        tree[node] = rise
