"""A few references, described once, and the terms by which any series differs from them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.verification import motion, tuned
from cbdtw_core.analyses.verification.trace import Pen, Trace
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.settings import Settings
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.data import pens
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.measures import MEASURES
from cbdtw_core.pipeline.warp import pair


class Device(NamedTuple):
    """What some signatures have in common beyond x and y: sensors, and whether the pen's way in the air counts."""

    sensors: tuple[str, ...]
    air: bool

    @classmethod
    def shared(cls, members: Sequence[Series], channels: Sequence[str] | None) -> "Device":
        each = [Pen.of(series) for series in members]
        wanted = (name for name in each[0].sensors if channels is None or name in channels)
        sensors = tuple(name for name in wanted if all(name in pen.sensors for pen in each))
        return cls(sensors, not any(pen.is_blind for pen in each))

    @property
    def channels(self) -> tuple[str, ...]:
        return (*pens.POSITION, *self.sensors)


class Comparison(NamedTuple):
    """One series against each reference: references × places of costs. `habits` are its log tempo and length."""

    costs: Floats
    habits: Floats


class Terms(NamedTuple):
    """Natural logarithms. A score is the exponential of their weighted sum.

    Attributes:
        mismatch: the geometric mean, over the places, of the cost at the reference that fits each best.
        steadiness: minus the references' mismatch with each other, trusted more the more they are.
        slowness: by how much the tempo is under the references', or 0. Forgers draw where writers write.
        plainness: by how much the ink is shorter, for its size. Forgers leave out what they cannot make out.
    """

    mismatch: float
    steadiness: float
    slowness: float
    plainness: float


class Panel:
    """References under one measure. `device` is None unless they are signatures.

    Every measure is given a signature's features of motion. The one that `verifies` warps them as they are.
    """

    def __init__(self, references: Sequence[Series], settings: Settings, device: Device | None) -> None:
        self.references, self.device = references, device
        self.fit: Fit | None = None
        described = references
        if device:
            self.traces = [self.trace(series) for series in references]
            self.outline = motion.outline(self.traces)
            self._rows = np.array([self._row(series) for series in references])
            if MEASURES[settings.measure].verifies:
                return
            described = [self._described(series) for series in references]
            settings = settings.but(channels=None, derived=(), scaling="none")
        self.fit = Fit.of(described, settings.but(learn=False)).alone()
        self._items = self.fit.describe_stored().items

    def trace(self, series: Series) -> Trace:
        return Pen.of(series).trace(bool(self.device and self.device.air))

    def compare(self, series: Series) -> Comparison:
        checkpoint()
        trace = self.trace(series) if self.device else None
        habits = np.log([trace.tempo, trace.length]) if trace else np.zeros(2)
        if self.fit is None:
            return Comparison(motion.match(self._row(series), self._rows)[0], habits)
        own, costs = self.fit.items(self._described(series)), []
        for other in self._items:
            warping = pair.warp(own, other, self.fit.description.local, self.fit.rule)
            i, j = warping.path.T
            costs.append(np.bincount(i, warping.local[i, j]) / np.bincount(i))
        return Comparison(np.array(costs), habits)

    def matched(self, series: Series) -> Floats:
        """References × places: the place of each reference that each of a signature's answers to."""
        return motion.match(self._row(series), self._rows)[1]

    def original(self, series: Series, among: Sequence[int]) -> int | None:
        """Which of these references a series is a copy of, perhaps at another size, angle or rate."""
        same = next((k for k in among if np.array_equal(series.values, self.references[k].values)), None)
        if same is not None or not self.device or not among:
            return same
        costs, matched = motion.match(self._row(series), self._rows[list(among)])
        best = int(costs.sum(axis=1).argmin())
        gap = motion.line_gap(self.trace(series), self.traces[among[best]], matched[best])
        return among[best] if gap < tuned.COPY else None

    @cached_property
    def mutual(self) -> list[Comparison]:
        """Each reference against all of them."""
        return [self.compare(series) for series in self.references]

    @cached_property
    def all(self) -> "Standard":
        return self.among(range(len(self.references)))

    def among(self, members: Sequence[int]) -> "Standard":
        """What these of the references set to compare with."""
        spreads = [
            _mismatch(self.mutual[k], others) for k in members if (others := [j for j in members if j != k])
        ]
        habits = np.mean([self.mutual[k].habits for k in members], axis=0)
        return Standard(list(members), float(np.mean(spreads or 0)), habits)

    def _features(self, series: Series) -> Floats:
        return motion.features(self.trace(series), self.outline, self.device.sensors if self.device else ())

    def _row(self, series: Series) -> motion.Singles:
        return np.ascontiguousarray(self._features(series).T, np.float32)

    def _described(self, series: Series) -> Series:
        return Series(self._features(series), name=series.name) if self.device else series


class Standard(NamedTuple):
    """Some of a panel's references: the mean mismatch of each with the others, and their mean habits."""

    members: list[int]
    spread: float
    habits: Floats

    def terms(self, comparison: Comparison) -> Terms:
        slowness, plainness = (self.habits - comparison.habits).tolist()
        trust = 1 - 1 / len(self.members)
        return Terms(_mismatch(comparison, self.members), -self.spread * trust, max(slowness, 0), plainness)


def _mismatch(comparison: Comparison, members: list[int]) -> float:
    best = comparison.costs[members].min(axis=0).clip(0)
    return float(np.log(best + tuned.FLOOR * best.mean() + 1e-12).mean())
