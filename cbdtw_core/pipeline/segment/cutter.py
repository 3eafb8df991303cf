"""From a prepared series to its Segmentation, for any number of segments."""

from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.pca import analyse
from cbdtw_core.pipeline.prepare import Prepared, resample
from cbdtw_core.pipeline.segment.bottom_up import BottomUp
from cbdtw_core.pipeline.segment.costs import COSTS, Cost
from cbdtw_core.pipeline.segment.hidden_states import HiddenStates
from cbdtw_core.pipeline.segment.optimal import Optimal
from cbdtw_core.pipeline.segment.result import Segmentation
from cbdtw_core.pipeline.segment.search import Equal, Search


class Cutting(NamedTuple):
    """This stage's settings. The count of segments is not one: a search answers every count."""

    components: int
    cost: str
    segmenter: str
    states: int

    @property
    def shortest(self) -> int:
        """The fewest samples in a segment."""
        return self.components + 2

    def samples_needed(self, count: int) -> int:
        """A shorter series is interpolated to this length, so that the cuts have room to move."""
        return 2 * count * self.shortest if SEGMENTERS[self.segmenter].takes_count else 0


class Segmenter(NamedTuple):
    """How to start a search on a series' values and their cost, and which settings it heeds."""

    start: Callable[[Floats, Cost, Cutting], Search]
    takes_count: bool = True
    takes_cost: bool = True


SEGMENTERS = {
    "optimal": Segmenter(lambda _, cost, cutting: Optimal(cost, cutting.shortest)),
    "bottom-up": Segmenter(lambda _, cost, cutting: BottomUp(cost, cutting.shortest)),
    "equal": Segmenter(lambda values, *_: Equal(len(values)), takes_cost=False),
    "hmm": Segmenter(
        lambda values, _, cutting: HiddenStates(values, cutting.states, cutting.shortest),
        takes_count=False,
        takes_cost=False,
    ),
}


class _Problem(NamedTuple):
    """A series at one length, with its cost and its search."""

    values: Floats
    cost: Cost
    search: Search


class Cutter:
    """Segments one series. The search at its own length is kept, so another count costs next to nothing."""

    def __init__(self, prepared: Prepared, cutting: Cutting) -> None:
        self._prepared, self._cutting = prepared, cutting
        self._own: _Problem | None = None
        # A search keeps what it has found, so threads take turns with it.
        self._lock = Lock()

    @property
    def room(self) -> int:
        """The most segments that the series takes without being interpolated."""
        return len(self._prepared.values) // (2 * self._cutting.shortest)

    def __call__(self, count: int) -> Segmentation:
        with self._lock:
            values, _, search = problem = self._problem(count)
            bounds, notes = search.cuts(count), search.notes(count)
        if len(values) != len(self._prepared.values):
            notes += (f"Interpolated to {len(values)} samples, to give {count} segments room.",)
        return _describe(
            self._prepared, values, bounds, self._cutting.components, self._total(problem, bounds), notes
        )

    def cost(self, count: int) -> float:
        """Only the total cost that `count` segments would have."""
        with self._lock:
            problem = self._problem(count)
            return self._total(problem, problem.search.cuts(count))

    def _total(self, problem: _Problem, bounds: Ints) -> float:
        return float(problem.cost.of(bounds)) * len(self._prepared.values) / len(problem.values)

    def _problem(self, count: int) -> _Problem:
        needed = self._cutting.samples_needed(count)
        if needed > len(self._prepared.values):
            limits.check_memory(
                "Segmenting", 8 * needed * len(self._prepared.channels), "Use fewer segments."
            )
            return self._start(needed)
        if self._own is None:
            self._own = self._start(len(self._prepared.values))
        return self._own

    def _start(self, length: int) -> _Problem:
        cutting = self._cutting
        # Departures from the first sample keep their precision however large the offset is.
        values = resample(self._prepared.values - self._prepared.values[0], length, self._prepared.breaks)
        cost = COSTS[cutting.cost](values, cutting.components, self._prepared.floor)
        return _Problem(values, cost, SEGMENTERS[cutting.segmenter].start(values, cost, cutting))


def whole(prepared: Prepared, components: int) -> Segmentation:
    """The series as a single segment."""
    values = prepared.values - prepared.values[0]
    return _describe(prepared, values, np.array([0, len(values)]), components, 0.0, ())


def _describe(
    prepared: Prepared, departures: Floats, bounds: Ints, components: int, cost: float, notes: tuple[str, ...]
) -> Segmentation:
    means, axes, variances, totals = analyse(departures, components, bounds, prepared.floor)
    origin, notes = prepared.values[0], prepared.notes + notes
    return Segmentation(
        prepared, departures + origin, bounds, cost, means + origin, axes, variances, totals, notes
    )
