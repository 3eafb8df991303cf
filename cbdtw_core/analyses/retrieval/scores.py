"""How good a ranking is: precision, recall and their summaries."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.settings import Settings
from cbdtw_core.base.tabular import Tabular
from cbdtw_core.data.series import Series

if TYPE_CHECKING:
    import pandas as pd

_LEVELS = np.arange(1, 11)
RECALLS = _LEVELS / 10
NEIGHBOURS = 5


class ClassResult(NamedTuple):
    """One class as a group of queries. `confused_with` is the most common wrong nearest neighbour's class."""

    label: str
    queries: int
    mean_average_precision: float
    accuracy: float
    confused_with: str | None
    confusions: int


@dataclass(frozen=True, eq=False, repr=False)
class Retrieval(Tabular):
    """The outcome of using each labelled series in turn as the query against all the others.

    Attributes:
        recall: 0.1, 0.2, … 1.0.
        precision: at each recall r, the mean of k / (rank of the k-th of the query's R classmates), k = ⌈r·R⌉.
        average_precisions: for each query, the mean of k / rank over all k.
        queries: the series that were queries.
        neighbours: for each, the five that it ranked first.
        left_out: how many series were no query: the unlabelled, and those alone in their class.
        seconds: how long it took.
        settings: what it was computed with.
        notes: what was done to the series.
    """

    recall: Floats
    precision: Floats
    average_precisions: Floats
    queries: tuple[Series, ...]
    neighbours: tuple[tuple[Series, ...], ...]
    left_out: int
    seconds: float
    settings: Settings
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return (
            f"<Retrieval by {self.settings.measure}: mAP {self.mean_average_precision:.3f}, "
            f"accuracy {self.accuracy:.3f}, {len(self.labels)} queries>"
        )

    def to_frame(self) -> "pd.DataFrame":
        """A row for each query."""
        import pandas as pd

        return pd.DataFrame(
            {
                "query": [series.name for series in self.queries],
                "label": self.labels,
                "nearest": [found[0].name for found in self.neighbours],
                "prediction": self.predictions,
                "average precision": self.average_precisions,
            }
        )

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each query's class."""
        return tuple(str(series.label) for series in self.queries)

    @cached_property
    def predictions(self) -> tuple[str, ...]:
        """The class of each query's nearest neighbour."""
        return tuple(str(found[0].label) for found in self.neighbours)

    @property
    def failures(self) -> list[tuple[Series, Series]]:
        """The queries whose nearest neighbour is of another class, each with that neighbour."""
        pairs = zip(self.queries, self.neighbours, strict=True)
        return [(query, found[0]) for query, found in pairs if query.label != found[0].label]

    @property
    def mean_average_precision(self) -> float:
        return float(self.average_precisions.mean())

    @property
    def accuracy(self) -> float:
        """The share of queries whose nearest neighbour is of their own class."""
        return float(np.mean(np.array(self.labels) == np.array(self.predictions)))

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for mAP, by the jackknife over classes.

        Queries of one class share their neighbours, so the class is the independent unit.
        """
        from scipy.special import stdtrit

        codes = np.unique(self.labels, return_inverse=True)[1]
        sums, counts = np.bincount(codes, self.average_precisions), np.bincount(codes)
        if len(counts) < 2:
            return 0.0, 1.0
        without = (sums.sum() - sums) / (counts.sum() - counts)
        margin = stdtrit(len(counts) - 1, 0.975) * np.sqrt((len(counts) - 1) * without.var())
        low, high = np.clip(self.mean_average_precision + np.array([-margin, margin]), 0, 1).tolist()
        return low, high

    @property
    def classes(self) -> list[ClassResult]:
        """Each class's results, worst first."""
        members: dict[str, list[int]] = {}
        for query, label in enumerate(self.labels):
            members.setdefault(label, []).append(query)
        results = []
        for label, queries in members.items():
            wrong = Counter(self.predictions[query] for query in queries if self.predictions[query] != label)
            rival, count = wrong.most_common(1)[0] if wrong else (None, 0)
            quality = float(self.average_precisions[queries].mean())
            results.append(
                ClassResult(label, len(queries), quality, 1 - wrong.total() / len(queries), rival, count)
            )
        return sorted(results, key=lambda result: result.mean_average_precision)


class Ranked(NamedTuple):
    """One query: its position, its ten precisions, their average over all ranks, and its nearest few."""

    query: int
    precisions: Floats
    average_precision: float
    nearest: Ints


def score(query: int, row: Floats, codes: Ints, apart: Ints) -> Ranked | None:
    """Rank the series whose `apart` differs from the query's. On a tie, other classes come first.

    None if no classmate is among them.
    """
    gallery, same = apart != apart[query], codes == codes[query]
    if not (mates := row[gallery & same]).size:
        return None
    precision, count = precisions(mates, row[gallery & ~same]), min(NEIGHBOURS, int(gallery.sum()))
    reach = np.partition(row[gallery], count - 1)[count - 1]
    near = np.flatnonzero(gallery & (row <= reach))
    nearest = near[np.lexsort((same[near], row[near]))[:NEIGHBOURS]]
    return Ranked(int(query), precision[-(-_LEVELS * len(mates) // 10) - 1], float(precision.mean()), nearest)


def precisions(mates: Floats, others: Floats) -> Floats:
    """k / rank for the k-th nearest classmate, given the distances to classmates and to the others."""
    found = np.arange(1, len(mates) + 1)
    return found / (found + np.searchsorted(np.sort(others), np.sort(mates), side="right"))
