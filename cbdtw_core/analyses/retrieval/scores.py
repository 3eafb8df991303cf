"""How good a ranking is: precision, recall and their summaries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.settings import Settings

_LEVELS = np.arange(1, 11)


class ClassResult(NamedTuple):
    """One class as a group of queries. `confused_with` is the most common wrong nearest neighbour's class."""

    label: str
    queries: int
    mean_average_precision: float
    accuracy: float
    confused_with: str | None
    confusions: int


@dataclass(frozen=True, eq=False, repr=False)
class Retrieval:
    """The outcome of using each labelled series in turn as the query against all the others.

    Attributes:
        recall: 0.1, 0.2, … 1.0.
        precision: at each recall r, the mean of k / (rank of the k-th of the query's R classmates), k = ⌈r·R⌉.
        average_precisions: for each query, the mean of k / rank over all k.
        labels: each query's class.
        predictions: the class of each query's nearest neighbour.
        left_out: how many series were no query: the unlabelled, and those alone in their class.
        seconds: how long it took.
        settings: what it was computed with.
        notes: what was done to the series.
    """

    recall: Floats
    precision: Floats
    average_precisions: Floats
    labels: tuple[str, ...]
    predictions: tuple[str, ...]
    left_out: int
    seconds: float
    settings: Settings
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return (
            f"<Retrieval by {self.settings.measure}: mAP {self.mean_average_precision:.3f}, "
            f"accuracy {self.accuracy:.3f}, {len(self.labels)} queries>"
        )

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


class Scores(NamedTuple):
    """For each query: its position, ten precisions, their average, and a series of its nearest's class."""

    queries: Ints
    precisions: Floats
    average_precisions: Floats
    nearest: Ints


def score(strips: Iterable[tuple[Ints, Floats]], labels: Sequence[str | None]) -> Scores:
    """Rank each row of distances, leaving out the query itself. On a tie, other classes come first."""
    codes = np.unique(np.array(labels, dtype=object), return_inverse=True)[1]
    scored = []
    for queries, distances in strips:
        for query, row in zip(queries.tolist(), distances, strict=True):
            same = codes == codes[query]
            others = np.where(same, np.inf, row)
            same[query] = False
            if not same.any():
                continue
            precision = precisions(row[same], others)
            nearest = query if precision[0] == 1 else others.argmin()
            scored.append(
                (query, precision[-(-_LEVELS * len(precision) // 10) - 1], precision.mean(), nearest)
            )
    return Scores(*map(np.array, zip(*sorted(scored, key=lambda each: each[0]), strict=True)))


def precisions(mates: Floats, others: Floats) -> Floats:
    """k / rank for the k-th nearest classmate, given the distances to classmates and to the others."""
    found = np.arange(1, len(mates) + 1)
    return found / (found + np.searchsorted(np.sort(others), np.sort(mates), side="right"))


def recalls() -> Floats:
    return _LEVELS / 10
