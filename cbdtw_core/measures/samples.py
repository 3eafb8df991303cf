"""Descriptions that compare the samples themselves."""

from dataclasses import dataclass
from statistics import median

from cbdtw_core.measures.description import Description, Stored, written_sum
from cbdtw_core.prepare import Prepared, resample
from cbdtw_core.settings import Choice, offer
from cbdtw_core.warping.local import EUCLIDEAN, SQUARED, Items, Local


@dataclass(frozen=True)
class LocalChoice(Choice):
    formula: int


LOCALS = offer(
    "local",
    {
        "euclidean": LocalChoice("Euclidean", "The distance between two samples. The paper's.", EUCLIDEAN),
        "squared": LocalChoice("Squared", "Its square, as in most DTW libraries.", SQUARED),
    },
)


class Samples(Description):
    """Each sample is an item."""

    def __init__(self, stored: Stored) -> None:
        self.local = Local(LOCALS[stored.settings.local].formula)

    def __call__(self, piece: Prepared) -> Items:
        return Items(piece.values)

    def working(self, a: Prepared, b: Prepared, i: int, j: int) -> str:
        squares = written_sum(f"{gap:.3g}^2" for gap in abs(self(a).rows[i] - self(b).rows[j]))
        return rf"\sqrt{{{squares}}}" if self.local.formula == EUCLIDEAN else squares


class ResampledSamples(Samples):
    """Each sample is an item, once the series has the stored series' median length."""

    def __init__(self, stored: Stored) -> None:
        super().__init__(stored)
        lost = stored.settings.difference != "none"
        self._length = int(median(len(series) for series in stored.series)) - lost

    def __call__(self, piece: Prepared) -> Items:
        return Items(resample(piece.values, self._length))
