"""Greedy cuts: start with many small pieces and keep merging the cheapest neighbours."""

from functools import cached_property

import numpy as np

from cbdtw_core.compute.jit import helper, kernel
from cbdtw_core.segmentation.costs import Sums, fill_costs
from cbdtw_core.segmentation.search import Search, even_cuts
from cbdtw_core.series import Floats, Ints


class BottomUp(Search):
    """One order of merges answers every count."""

    def cuts(self, count: int) -> Ints:
        return np.sort(self._survivors[: count + 1])

    @cached_property
    def _survivors(self) -> Ints:
        """The cuts, longest-lived first."""
        points = even_cuts(len(self.values), len(self.values) // self.shortest)
        size = len(points)
        order, tree = np.empty(size, np.int64), np.full(2 << size.bit_length(), np.inf)
        neighbours = np.arange(size) + np.array([[-1], [1]])
        _merge(self.cost.over(points), self.cost.tolerance, neighbours, np.empty((2, size)), tree, order)
        return points[order]


@kernel
def _merge(sums: Sums, tolerance: float, neighbours: Ints, costs: Floats, tree: Floats, order: Ints) -> None:
    """Remove cuts one by one. `tree` is a tournament over what each removal would add to the total."""
    before, after = neighbours[0], neighbours[1]
    own, joined = costs[0], costs[1]  # of the segment that starts at a cut, and of the two around it as one
    end, leaves = len(order) - 1, len(tree) // 2
    for cut in range(end):
        fill_costs(sums, cut, cut + 1, own[cut : cut + 1])
    for cut in range(1, end):
        _offer(sums, cut, before, after, own, joined, tree)
    order[0], order[1] = 0, end
    for place in range(end, 1, -1):
        cut = _cheapest(tree, tree[1] + tolerance) - leaves
        order[place] = cut
        left, right = before[cut], after[cut]
        own[left], after[left], before[right] = joined[cut], right, left
        _enter(tree, cut, np.inf)
        if left > 0:
            _offer(sums, left, before, after, own, joined, tree)
        if right < end:
            _offer(sums, right, before, after, own, joined, tree)


@helper
def _cheapest(tree: Floats, ceiling: float) -> int:
    """The leftmost leaf that is no higher than the ceiling."""
    node = 1
    while 2 * node < len(tree):
        node = 2 * node + (tree[2 * node] > ceiling)
    return node


@helper
def _offer(
    sums: Sums, cut: int, before: Ints, after: Ints, own: Floats, joined: Floats, tree: Floats
) -> None:
    fill_costs(sums, before[cut], after[cut], joined[cut : cut + 1])
    _enter(tree, cut, joined[cut] - own[before[cut]] - own[cut])


@helper
def _enter(tree: Floats, cut: int, rise: float) -> None:
    node = len(tree) // 2 + cut
    tree[node] = rise
    while node > 1:
        node //= 2
        tree[node] = min(tree[2 * node], tree[2 * node + 1])
