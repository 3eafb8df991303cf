"""Series as they are averaged: prepared, in their own units, and as the outlines by which they are warped."""

from collections.abc import Sequence

import numpy as np

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.analyses.groups.timing import smoothed
from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.settings import Settings
from cbdtw_core.data.pens import POSITION
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline import stages
from cbdtw_core.pipeline.prepare import Preparation, Prepared, resample
from cbdtw_core.pipeline.prepare.preparation import CONSTANT


class Units:
    """Reads any series the way that the examples are read.

    Attributes:
        examples, values: the examples as prepared, in the given order, and their values.
        is_pen: whether the values hold ink, which is moved to the examples' usual place and size.
        scale: how much each channel moves in an ordinary example.
    """

    def __init__(self, examples: Sequence[Series], order: Ints, settings: Settings) -> None:
        scaling = "series" if settings.scaling == "series" else "none"
        self._prepare = Preparation(examples, stages.unscaled_steps(settings)._replace(scaling=scaling))
        self.channels, self.notes = self._prepare.channels, self._prepare.notes
        self.is_pen = (
            all(series.is_pen for series in examples)
            and set(POSITION) <= set(self.channels)
            and settings.difference == "none"
        )
        self._ink = [
            self.channels.index(name) for name in POSITION if self.is_pen and settings.scaling == "auto"
        ]
        self.examples = [self._prepare(examples[position]) for position in order]
        if self._ink:
            self._frame = np.median([_frame(each.values[:, self._ink]) for each in self.examples], axis=0)
        self.values = [self._placed(each).values for each in self.examples]
        self.length = int(np.median([len(values) for values in self.values]))
        limits.check_memory(
            "Averaging", 6 * len(examples) * self.length * len(self.channels), "Use fewer series or channels."
        )
        coarse = self._coarse(self.values)
        self._centre = np.median(coarse.mean(axis=0), axis=0)
        magnitude = np.abs(self._centre)
        self.scale = _ordinary_size(coarse - self._centre, magnitude + (magnitude == 0))
        self._slope_scale = _ordinary_size(_slopes(coarse) / self.scale, np.ones(len(self.channels)))
        self.example_outlines = self._outlines(coarse)

    def __call__(self, series: Series) -> Prepared:
        return self._placed(self._prepare(series))

    def outline(self, values: Floats) -> Floats:
        """Places × features: each channel's level, then each one's slope."""
        return self._outlines(self._coarse([values]))[0]

    def _placed(self, prepared: Prepared) -> Prepared:
        if self._ink:
            values = prepared.values
            own = _frame(values[:, self._ink])
            values[:, self._ink] = (values[:, self._ink] - own[:2]) * self._frame[2] / own[2] + self._frame[
                :2
            ]
        return prepared

    def _coarse(self, members: Sequence[Floats]) -> Floats:
        """Places × count × channels."""
        places = min(self.length, tuning.PLACES)
        return np.stack(
            [resample(smoothed(each, len(each) // (2 * places)), places) for each in members], axis=1
        )

    def _outlines(self, coarse: Floats) -> Floats:
        levels = (coarse - self._centre) / self.scale
        # Bounded, so that a jump, as between two strokes, does not decide the whole path.
        slopes = _slopes(levels) / self._slope_scale
        slopes *= tuning.SLOPE / np.sqrt(1 + slopes * slopes / 4)
        return np.concatenate([levels, slopes], axis=2).transpose(1, 0, 2).copy()


def _frame(ink: Floats) -> Floats:
    """The centre of some ink, and its size."""
    return np.append(ink.mean(axis=0), np.sqrt(ink.var(axis=0).sum()) or 1.0)


def _slopes(coarse: Floats) -> Floats:
    reach, places = max(1, round(tuning.SLOPE_REACH * len(coarse))), np.arange(len(coarse))
    return coarse.take(places + reach, axis=0, mode="clip") - coarse.take(places - reach, axis=0, mode="clip")


def _ordinary_size(centred: Floats, still: Floats) -> Floats:
    """Each channel's root mean square in the middle one of the series in which it moves; `still` if in none."""
    sizes = np.sort(np.sqrt(np.einsum("pnk,pnk->nk", centred, centred) / len(centred)), axis=0)
    moving = np.count_nonzero(sizes > CONSTANT * still, axis=0)
    return np.where(moving, sizes[-1 - moving // 2, np.arange(len(still))], still)
