"""The preparation steps in their order, with the scaling fitted to the stored series."""

from collections.abc import Sequence
from math import sqrt
from statistics import median
from typing import NamedTuple

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.compute.jit import kernel
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.compute.pca import NO_VARIANCE
from cbdtw_core.data.pens import compared_channels, shared_channels
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.prepare.channels import derive
from cbdtw_core.pipeline.prepare.filters import logarithm, smooth
from cbdtw_core.pipeline.prepare.grid import Grid
from cbdtw_core.pipeline.prepare.prepared import Prepared

CONSTANT = 1e-13
"""A channel whose deviation is under this share of its magnitude does not move.

That is some hundreds of roundings, and leaves a deviation of 1 alive on a time stamp in milliseconds.
"""
_ROUNDING = 4 * np.finfo(np.float64).eps


class Steps(NamedTuple):
    """This stage's settings, in the order of their steps. `scaling` is never "auto"."""

    channels: tuple[str, ...] | None = None
    derived: tuple[str, ...] = ()
    smoothing: str = "none"
    span: int = 1
    difference: str = "none"
    scaling: str = "none"


class _Filtered(NamedTuple):
    values: Floats
    channels: tuple[str, ...]
    mean: Floats
    deviation: Floats
    magnitude: Floats
    moved: Floats | None
    notes: tuple[str, ...]


class Preparation:
    """Prepares any series the way that the stored ones are.

    Attributes:
        channels: the names of the prepared channels.
        rank: how many dimensions the prepared stored series span between them.
        length: their median length.
        grid: puts any series on their even grid in time.
        notes: what was decided for all of them.
    """

    def __init__(self, stored: Sequence[Series], steps: Steps) -> None:
        self._steps = steps
        self._model = next((series for series in stored if series.is_named), stored[0])
        self._recorded = steps.channels or self._model.channels
        self._stored = set(stored)
        self.notes: tuple[str, ...] = ()
        if steps.channels is None and all(series.is_pen for series in stored):
            self._keep_shared(stored)
        self.grid = Grid(stored)
        filtered = [self._filter(series) for series in stored]
        self.length = int(median(len(each.values) for each in filtered))
        self.channels = filtered[0].channels
        self._centre, self._divisor = _pooled(filtered)
        scatter = np.zeros((len(self.channels),) * 2)
        for each in filtered:
            centred = each.values - each.mean
            centred /= self._scale(each)[1]
            scatter += centred.T @ centred
        spectrum = np.linalg.eigvalsh(scatter)
        noise = sum(len(each.values) * self._floor(each) for each in filtered)
        self.rank = int(np.count_nonzero(spectrum > max(NO_VARIANCE * spectrum[-1], noise)))

    def __call__(self, series: Series) -> Prepared:
        if self._steps.channels is None and series not in self._stored:
            self._refuse_unrecorded(series)
        filtered = self._filter(series)
        values = filtered.values
        if self._steps.scaling != "none":
            centre, divisor = self._scale(filtered)
            values -= centre
            values /= divisor
        return Prepared(series, values, self.channels, self._floor(filtered), filtered.moved, filtered.notes)

    def _keep_shared(self, stored: Sequence[Series]) -> None:
        """Compare a mouse with a tablet on what both measured."""
        shared = compared_channels(stored)
        everything = dict.fromkeys(channel for series in stored for channel in series.channels)
        if left_out := [channel for channel in everything if channel not in shared]:
            self._recorded = shared
            self.notes = (f"Left out {', '.join(left_out)}, which not every signature recorded.",)

    def _refuse_unrecorded(self, series: Series) -> None:
        if not (self._model.is_pen and series.is_pen):
            return
        if lacking := set(self._recorded) - set(shared_channels([series])):
            raise InputError(
                f"{series.name} recorded no {', '.join(sorted(lacking))}, and the stored signatures did. "
                f"Choose the channels that they share: {', '.join(shared_channels([self._model, series]))}."
            )

    def _filter(self, series: Series) -> _Filtered:
        checkpoint()
        steps, channels = self._steps, self._recorded
        series, moved, notes = self.grid(series)
        if (
            channels == self._model.channels
            and steps.channels is None
            and not (series.is_pen and self._model.is_pen)
        ):
            values = series.matched(channels, self._model.name).copy()
        elif series.is_named or not self._model.is_named:
            values = series.select(channels)
        else:
            values = Series(
                series.matched(self._model.channels, self._model.name), self._model.channels
            ).select(channels)
        sizes = np.zeros(len(channels))
        if steps.derived:
            if series.is_pen != self._model.is_pen:
                raise InputError(
                    f"Only one of {self._model.name} and {series.name} is pen data, so their derived channels "
                    "would differ. Read both from pen files, or give both a pen state."
                )
            values, channels, sizes = derive(series, values, channels, steps.derived)
        values = smooth(values, steps.smoothing, steps.span, series.breaks)
        if steps.difference == "log":
            values, sizes = logarithm(values, channels, series.name), np.ones(len(channels))
        if steps.difference != "none":
            kept = np.delete(np.arange(len(values)), np.append(0, series.breaks))
            limits.check_shape(f"{series.name}, once differenced,", len(kept), 1)
            values, sizes = values[kept] - values[kept - 1], np.maximum(sizes, np.abs(values).max(axis=0))
            moved = kept.astype(float) if moved is None else moved[kept]
        mean, deviation = np.empty(len(channels)), np.empty(len(channels))
        _settle(values, mean, deviation, sizes)
        return _Filtered(values, channels, mean, deviation, sizes, moved, notes)

    def _scale(self, filtered: _Filtered) -> tuple[Floats | float, Floats | float]:
        """What is subtracted from each channel, and what it is then divided by."""
        if self._steps.scaling == "series":
            return filtered.mean, filtered.deviation + (filtered.deviation == 0)
        return (self._centre, self._divisor) if self._steps.scaling == "dataset" else (0.0, 1.0)

    def _floor(self, filtered: _Filtered) -> float:
        sizes = filtered.magnitude * (filtered.deviation > 0) / self._scale(filtered)[1]
        return _ROUNDING**2 * float(sizes.dot(sizes))


def _pooled(filtered: list[_Filtered]) -> tuple[Floats, Floats]:
    """Each channel's overall mean, and its deviation about each series' own mean."""
    weights = np.array([len(each.values) for each in filtered], dtype=float)
    weights /= weights.sum()
    means = np.array([each.mean for each in filtered])
    centre = means[0] + weights @ (means - means[0])
    within = np.sqrt(weights @ np.array([each.deviation for each in filtered]) ** 2)
    # A channel that never moves may still stand at different levels, in units as arbitrary as any other's.
    between = np.sqrt(weights @ (means - centre) ** 2)
    magnitude = np.max([each.magnitude for each in filtered], axis=0)
    levels = np.where(between > CONSTANT * magnitude, between, magnitude + (magnitude == 0))
    return centre, np.where(within > 0, within, levels)


@kernel
def _settle(values: Floats, mean: Floats, deviation: Floats, sizes: Floats) -> None:
    """Measure each channel and make the still ones exactly constant. `sizes` rise to the channels' magnitudes."""
    length = len(values)
    for k in range(values.shape[1]):
        first, size, total, squares = values[0, k], sizes[k], 0.0, 0.0
        for i in range(length):
            size = max(size, abs(values[i, k]))
            total += values[i, k] - first
        mean[k] = centre = first + total / length
        for i in range(length):
            squares += (values[i, k] - centre) ** 2
        deviation[k], sizes[k] = sqrt(squares / length), size
        if deviation[k] <= CONSTANT * size:
            deviation[k] = 0.0
            for i in range(length):
                values[i, k] = centre
