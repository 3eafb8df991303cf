"""From a prepared series to its Segmentation, for any number of segments."""

from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.pca import Models, analyse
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
            values, cost, search = self._problem(count)
            bounds, notes = search.cuts(count), search.notes(count)
        models = analyse(values, self._cutting.components, bounds, self._prepared.floor)
        return segmentation(self._prepared, values, bounds, cost.of(bounds), models, notes)

    def cost(self, count: int) -> float:
        """Only the total cost that `count` segments would have."""
        with self._lock:
            values, cost, search = self._problem(count)
            return _at_own_length(cost.of(search.cuts(count)), self._prepared, values)

    def _problem(self, count: int) -> _Problem:
        needed = self._cutting.samples_needed(count)
        if needed > len(self._prepared.values):
            limits.check_memory(
                "Segmenting", 8 * needed * len(self._prepared.channels), "Use fewer segments."
            )
            return self._start(needed)
        if self._own is None:
            self._own = self._start(needed)
        return self._own

    def _start(self, needed: int) -> _Problem:
        cutting, values = self._cutting, departures(self._prepared, needed)
        cost = COSTS[cutting.cost](values, cutting.components, self._prepared.floor)
        return _Problem(values, cost, SEGMENTERS[cutting.segmenter].start(values, cost, cutting))


def whole(prepared: Prepared, components: int) -> Segmentation:
    """The series as a single segment."""
    values, bounds = departures(prepared), np.array([0, len(prepared.values)])
    return segmentation(prepared, values, bounds, 0.0, analyse(values, components, bounds, prepared.floor))


def departures(prepared: Prepared, needed: int = 0) -> Floats:
    """At least `needed` values, less the first: they keep their precision however large the offset is."""
    values = prepared.values
    return resample(values - values[0], max(needed, len(values)), prepared.breaks)


def segmentation(
    prepared: Prepared, values: Floats, bounds: Ints, cost: float, models: Models, notes: tuple[str, ...] = ()
) -> Segmentation:
    """The result, from the bounds, cost and models of the series' `departures`."""
    origin, notes = prepared.values[0], prepared.notes + notes
    if len(values) != len(prepared.values):
        notes += (f"Interpolated to {len(values)} samples, to give {len(bounds) - 1} segments room.",)
    cost = _at_own_length(cost, prepared, values)
    return Segmentation(prepared, values + origin, bounds, cost, models.means + origin, *models[1:], notes)


def _at_own_length(cost: float, prepared: Prepared, values: Floats) -> float:
    return float(cost) * len(prepared.values) / len(values)
