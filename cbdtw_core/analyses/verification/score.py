"""Genuine or forged: a series' distance to a few references, relative to their spread among themselves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.settings import Settings
from cbdtw_core.compute.parallel import Progress, quietly
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.prepare.channels import velocity
from cbdtw_core.pipeline.warp import pair
from cbdtw_core.pipeline.warp.local import Items

REFERENCES = 5
_SEGMENTS = 100
_LEAST_SPREAD = 0.01


class Verifier:
    """Scores series against references by CbDTW+: mismatch / √spread × (ratios of habits)^¼.

    The measure is fitted again to the references alone, on finer segments and without labels.
    """

    def __init__(self, references: Sequence[Series], settings: Settings) -> None:
        limits.check_references(len(references))
        self._fit = fit = Fit.of(references, settings.but(measure="cbdtw+", segments=_SEGMENTS, learn=False))
        self._items = items = fit.describe_stored().items
        left_out = [self._mismatch(each, items[:k] + items[k + 1 :]) for k, each in enumerate(items)]
        self._spread = max(float(np.mean(left_out)), _LEAST_SPREAD)
        self._is_pen = all(series.is_pen for series in references)
        self._usual = np.mean([self._habits(series) for series in references], axis=0)

    def __call__(self, series: Series) -> float:
        mismatch = self._mismatch(self._fit.items(series), self._items)
        # A habit that the references lack, as a straight line lacks acceleration, says nothing.
        known = self._usual > 1e-9
        ratios = (self._habits(series)[known] / self._usual[known]).clip(0.1, 10)
        return float(mismatch / np.sqrt(self._spread) * np.maximum(ratios, 1 / ratios).prod() ** 0.25)

    def _mismatch(self, a: Items, references: Sequence[Items]) -> float:
        """Each segment at its best reference, plus half the least whole-series term, times the paths' stretch."""
        costs, wholes, stretches = [], [], []
        for b in references:
            warping = pair.warp(Items(a.rows), Items(b.rows), self._fit.description.local, self._fit.rule)
            i, j = warping.path.T
            costs.append(np.bincount(i, warping.local[i, j]) / np.bincount(i))
            wholes.append(np.linalg.norm(a.whole - b.whole))
            stretches.append(len(i) / len(a.rows))
        return float((np.min(costs, axis=0).mean() + min(wholes) / 2) * np.mean(stretches))

    def _habits(self, series: Series) -> Floats:
        """What scaling each signature throws away and forgers miss: mean acceleration and mean pressure."""
        channels, habits = self._fit.pieces.preparation.channels if self._is_pen else (), []
        if "x" in channels and "y" in channels:
            acceleration = velocity(velocity(series.select(("x", "y")), series), series)
            habits.append(np.linalg.norm(acceleration, axis=1).mean())
        if "pressure" in channels:
            habits.append(np.abs(series.select(("pressure",))).mean())
        return np.array(habits)


class Trial(NamedTuple):
    """The scores of genuine and of forged signatures, each against its own writer's references."""

    genuine: Floats
    forged: Floats

    def equal_error(self) -> tuple[float, float]:
        """The rate at which as many genuine ones are rejected as forgeries accepted, and the threshold there."""
        thresholds = np.sort(np.concatenate([self.genuine, self.forged]))
        rejected = 1 - np.searchsorted(np.sort(self.genuine), thresholds, "right") / len(self.genuine)
        accepted = np.searchsorted(np.sort(self.forged), thresholds, "right") / len(self.forged)
        best = np.abs(rejected - accepted).argmin()
        return float(rejected[best] + accepted[best]) / 2, float(thresholds[best : best + 2].mean())


def writers(members: Sequence[Series]) -> dict[str, list[Series]]:
    """The genuine signatures of each writer who has at least two."""
    found: dict[str, list[Series]] = {}
    for series in members:
        if series.label is not None:
            found.setdefault(series.label, []).append(series)
    return {writer: own for writer, own in found.items() if len(own) > 1}


def trial(members: Sequence[Series], settings: Settings, progress: Progress = quietly) -> Trial | None:
    """Each writer's first five as references, against their others and their forgeries. None if there are none."""
    genuine: list[float] = []
    forged: list[float] = []
    known = writers(members)
    for done, (writer, own) in enumerate(known.items()):
        forgeries = [series for series in members if series.writer == writer and series.label is None]
        if forgeries and (others := own[REFERENCES:]):
            verifier = Verifier(own[:REFERENCES], settings)
            genuine += map(verifier, others)
            forged += map(verifier, forgeries)
        progress("Scoring", (done + 1) / len(known))
    return Trial(np.array(genuine), np.array(forged)) if genuine else None
