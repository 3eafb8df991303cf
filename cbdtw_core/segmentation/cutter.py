"""From a prepared series to its Segmentation, for any number of segments."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from cbdtw_core import limits
from cbdtw_core.pca import analyse
from cbdtw_core.prepare import Prepared, resample
from cbdtw_core.segmentation.bottom_up import BottomUp
from cbdtw_core.segmentation.costs import COSTS
from cbdtw_core.segmentation.hidden_states import HiddenStates
from cbdtw_core.segmentation.optimal import Optimal
from cbdtw_core.segmentation.result import Segmentation
from cbdtw_core.segmentation.search import Search
from cbdtw_core.series import Floats, Ints
from cbdtw_core.settings import Choice, Settings, offer


@dataclass(frozen=True)
class Segmenter(Choice):
    search: type[Search]
    takes_count: bool = True
    takes_cost: bool = True


SEGMENTERS = offer(
    "segmenter",
    {
        "optimal": Segmenter(
            "Optimal", "The cuts with the least total cost, by dynamic programming.", Optimal
        ),
        "bottom-up": Segmenter(
            "Bottom-up", "Merges small pieces, the cheapest first: quick, not exact.", BottomUp
        ),
        "equal": Segmenter(
            "Equal", "Pieces of equal length: shows what segmentation is worth.", Search, takes_cost=False
        ),
        "hmm": Segmenter(
            "Hidden states",
            "Runs of a hidden Markov model's likeliest states: the data decide how many segments.",
            HiddenStates,
            takes_count=False,
            takes_cost=False,
        ),
    },
)


def shortest_segment(components: int) -> int:
    return components + 2


def samples_needed(count: int, components: int) -> int:
    """A shorter series is interpolated to this length, so that the cuts have room to move."""
    return 2 * count * shortest_segment(components)


class Cutter:
    """Segments one series. The search at its own length is kept, so another count costs next to nothing."""

    def __init__(self, prepared: Prepared, components: int, settings: Settings) -> None:
        self._prepared, self._components, self._settings = prepared, components, settings
        self._segmenter = SEGMENTERS[settings.segmenter]
        self._own: Search | None = None
        self._outlines: dict[int, tuple[Floats, float]] = {}

    @property
    def room(self) -> int:
        """The most segments that the series takes without being interpolated."""
        return len(self._prepared.values) // samples_needed(1, self._components)

    def __call__(self, count: int) -> Segmentation:
        search = self._search(count)
        bounds = search.cuts(count)
        notes = search.notes(count)
        if len(search.values) != len(self._prepared.values):
            notes += (f"Interpolated to {len(search.values)} samples, to give {count} segments room.",)
        return _describe(
            self._prepared, search.values, bounds, self._components, self._total(search, bounds), notes
        )

    def outline(self, count: int) -> tuple[Floats, float]:
        """Only the edges and the total cost that `count` segments would have."""
        if count not in self._outlines:
            search = self._search(count)
            bounds = search.cuts(count)
            self._outlines[count] = (
                self._prepared.place(bounds, len(search.values)),
                self._total(search, bounds),
            )
        return self._outlines[count]

    def outline_seconds(self, counts: range) -> float:
        """Roughly how long the outlines of these counts will take, going by one that is not yet known."""
        if not (unknown := [count for count in counts if count not in self._outlines]):
            return 0.0
        started = perf_counter()
        self.outline(unknown[len(unknown) // 2])
        return (perf_counter() - started) * (len(unknown) - 1)

    def _total(self, search: Search, bounds: Ints) -> float:
        return float(search.cost.of(bounds)) * len(self._prepared.values) / len(search.values)

    def _search(self, count: int) -> Search:
        needed = samples_needed(count, self._components) if self._segmenter.takes_count else 0
        if needed > len(self._prepared.values):
            limits.check_memory(
                "Segmenting", 8 * needed * len(self._prepared.channels), "Use fewer segments."
            )
            return self._start(needed)
        if self._own is None:
            self._own = self._start(len(self._prepared.values))
        return self._own

    def _start(self, length: int) -> Search:
        # Departures from the first sample keep their precision however large the offset is.
        values = resample(self._prepared.values - self._prepared.values[0], length)
        cost = COSTS[self._settings.cost].fit(values, self._components, self._prepared.floor)
        return self._segmenter.search(values, cost, shortest_segment(self._components), self._settings)


def whole(prepared: Prepared, components: int) -> Segmentation:
    """The series as a single segment."""
    values = prepared.values - prepared.values[0]
    return _describe(prepared, values, np.array([0, len(values)]), components, 0.0, ())


def _describe(
    prepared: Prepared, departures: Floats, bounds: Ints, components: int, cost: float, notes: tuple[str, ...]
) -> Segmentation:
    means, axes, variances, totals = analyse(departures, components, bounds, prepared.floor)
    origin, notes = prepared.values[0], prepared.series.notes + notes
    return Segmentation(
        prepared, departures + origin, bounds, cost, means + origin, axes, variances, totals, notes
    )
