"""The cheapest cuts, by dynamic programming."""

from math import ceil

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import kernel
from cbdtw_core.compute.lanes import LANES, get, lesser, put
from cbdtw_core.pipeline.segment.costs import Cost
from cbdtw_core.pipeline.segment.search import Search, even_cuts
from cbdtw_core.pipeline.segment.sums import SPREAD, tabulate

_NEARBY = 3
# So many steps a segment always leave a way to give each its shortest length.
_STEPS = 3
# However many segments there are, one on the grid may be so many times as long as the average.
_LONGEST = 4


class Optimal(Search):
    """Exact where every sample can be a candidate cut; else exact on a grid, then refined around its cuts."""

    def __init__(self, cost: Cost, shortest: int) -> None:
        self.cost, self.shortest, self._length = cost, shortest, len(cost.values)
        self._table: _Table | None = None

    def cuts(self, count: int) -> Ints:
        length, steps = self._length, self._steps(count)
        bounds = self._grid(steps, count).cuts(count)
        stride = ceil(length / steps)
        while stride > 1:
            stride = ceil(stride / _NEARBY)
            points = np.unique(
                np.add.outer(bounds, stride * np.arange(-_NEARBY, _NEARBY + 1)).clip(0, length)
            )
            reach = np.diff(np.searchsorted(points, bounds)).max() + 2 * _NEARBY
            bounds = _Table(self.cost, self.shortest, points, int(reach)).cuts(count)
        return bounds

    def _grid(self, steps: int, count: int) -> "_Table":
        """The costs between `steps` even candidates, less those of segments that so many cuts cannot want."""
        cost, points, ceiling = self.cost, even_cuts(self._length, steps), np.inf
        kept = self._table if self._table and len(self._table.points) == len(points) else None
        # No segment of the best cuts costs more than all those of the even cuts together.
        if cost.formula != SPREAD:
            ceiling = cost.of(points[even_cuts(steps, count)]) - cost.baseline + 2 * count * cost.tolerance
        if kept and ceiling <= kept.ceiling:
            return kept
        # Past twice the affordable grid, its segments are kept short instead.
        reach = min(steps, max(_LONGEST * _STEPS, (2 * cost.affordable) ** 2 // steps))
        # Whoever asks for a second count will ask for more, so that table is made whole.
        self._table = _Table(cost, self.shortest, points, reach, np.inf if kept else ceiling)
        return self._table

    def notes(self, count: int) -> tuple[str, ...]:
        if self._steps(count) == self._length:
            return ()
        return ("Too long or wide for an exact search: the cuts were found on a grid, then refined.",)

    def _steps(self, count: int) -> int:
        return min(self._length, max(self.cost.affordable, _STEPS * count))


class _Table:
    """The cost of every segment up to `reach` points long, and the least total for each count up to each point."""

    def __init__(self, cost: Cost, shortest: int, points: Ints, reach: int, ceiling: float = np.inf) -> None:
        self.ceiling = ceiling
        self.points, self._tolerance = points, cost.tolerance
        self._costs = tabulate(cost.over(points), reach, shortest, ceiling)
        self._least = np.empty((0, 0, LANES))

    def cuts(self, count: int) -> Ints:
        least = self._least
        if count >= len(least) * LANES:
            least = np.full((count // LANES + 1, len(self.points), LANES), np.inf)
            minimise(self._costs, least, np.empty((1, LANES)))
            self._least = least
        bounds = np.empty(count + 1, np.int64)
        squares, following = np.empty((2, count + 1, len(self.points)), np.int64)
        trace(self._costs, least, self.points, self._tolerance, squares, following, bounds)
        return bounds


@kernel
def minimise(costs: Floats, least: Floats, spare: Floats) -> None:
    """least[k // LANES, j, k % LANES]: the least total of k segments up to point j. One count a lane."""
    reach = costs.shape[1]
    least[0, 0, 0] = 0.0
    for block in range(len(least)):
        totals = least[block]
        for j in range(1, len(costs)):
            first = max(j - reach, 0)
            row = costs[j, first - j + reach :]
            best = get(totals, first) + row[0]
            for r in range(1, len(row)):
                best = lesser(get(totals, first + r) + row[r], best)
            # One more segment moves each total one lane up.
            put(spare, 0, best)
            for lane in range(1, LANES):
                totals[j, lane] = spare[0, lane - 1]
            if block + 1 < len(least):
                least[block + 1, j, 0] = spare[0, LANES - 1]


@kernel
def trace(
    costs: Floats, least: Floats, points: Ints, tolerance: float, squares: Ints, following: Ints, bounds: Ints
) -> None:
    """Among the cheapest cuts, find those with the least sum of squared lengths: the most even."""
    reach, count, end = costs.shape[1], len(bounds) - 1, len(points) - 1
    for k in range(count + 1):
        for j in range(end + 1):
            squares[k, j] = -1
    squares[count, end] = 0
    for k in range(count, 0, -1):
        before, lane = least[(k - 1) // LANES], (k - 1) % LANES
        for j in range(1, end + 1):
            if squares[k, j] < 0:
                continue
            ceiling = least[k // LANES, j, k % LANES] + tolerance
            for i in range(max(j - reach, 0), j):
                if before[i, lane] + costs[j, i - j + reach] <= ceiling:
                    total = squares[k, j] + (points[j] - points[i]) ** 2
                    if squares[k - 1, i] < 0 or total < squares[k - 1, i]:
                        squares[k - 1, i], following[k - 1, i] = total, j
    point = bounds[0] = 0
    for k in range(count):
        point = following[k, point]
        bounds[k + 1] = points[point]
