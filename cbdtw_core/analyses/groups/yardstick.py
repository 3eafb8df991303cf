"""What the examples' own gaps from the typical series say about how large a gap is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.analyses.groups.average import Model
from cbdtw_core.analyses.groups.styles import Styles
from cbdtw_core.analyses.groups.timing import Timing, at, smoothed
from cbdtw_core.analyses.groups.units import Units
from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.pipeline.prepare import resample

_COARSE = 40
"""What changes slowly is found at no more places than this."""


class Gaps(NamedTuple):
    """A series less the typical one, sample by sample.

    Attributes:
        places: the share of the typical series that has passed at each sample.
        values: samples × channels, in units of each channel's movement.
        times: samples × 2: the lag as a share of the series, and the logarithm of its relative length.
    """

    timing: Timing
    places: Floats
    values: Floats
    times: Floats

    @classmethod
    def of(cls, values: Floats, mean: Floats, model: Model, units: Units) -> "Gaps":
        timing, count = model.timing(units.outline(values)), len(values)
        shares = np.linspace(0, 1, count)
        places = timing.model_at(shares)
        times = np.column_stack([shares - places, np.full(count, np.log(count / len(mean)))])
        return cls(timing, places, (values - at(mean, places)) / units.scale, times)

    def squares(self, columns: Floats, places: int) -> Floats:
        """The squares of some of its columns, at evenly spaced places of the typical series."""
        return self.evenly(columns**2, places)

    def evenly(self, columns: Floats, places: int) -> Floats:
        """Some columns at evenly spaced places of the typical series."""
        return at(smoothed(columns, len(columns) // (2 * places), odd=False), self.timing.in_series(places))

    def unstyled(self, styles: Styles) -> Floats:
        """The values, less what a blend of the examples' ways accounts for."""
        return self.values - at(styles.blend(self.evenly(self.values, len(styles.spread))), self.places)


class Measured(NamedTuple):
    """Gaps against a yardstick.

    Attributes:
        usual, spread: the part of the gaps that the examples account for, and the spread of the rest.
        values, times: in spreads.
        emphasis: what each of `values` counts for in the score.
    """

    usual: Floats
    spread: Floats
    values: Floats
    times: Floats
    emphasis: Floats

    @property
    def energies(self) -> Floats:
        """For each channel and then for time, a mean in which one bad stretch outweighs noise everywhere."""
        columns = np.column_stack([self.emphasis * self.values, self.times]).clip(-1e30, 1e30)
        each = np.mean(((sustained(columns) ** 2 + sustained(columns**2)) / 2) ** 4, axis=0)
        return np.append(each[:-2], each[-2:].max()) ** 0.5

    @property
    def size(self) -> float:
        return float(self.energies.mean() ** 0.25)


class Yardstick(NamedTuple):
    """How the examples vary.

    Attributes:
        styles: the courses that their gaps take.
        level: how far each channel usually drifts from the typical series.
        surprise: takes gaps to what is left of each once the other channels' gaps have predicted it.
        spread, time_spread: that of the surprises and of `Gaps.times`, at evenly spaced places.
        damping: what each channel's flicker is divided by.
    """

    styles: Styles
    level: Floats
    surprise: Floats
    spread: Floats
    time_spread: Floats
    damping: Floats

    def __call__(self, gaps: Gaps) -> Measured:
        unstyled = gaps.unstyled(self.styles)
        level = drift(unstyled)
        counted = np.interp(np.abs(level) / self.level, tuning.LEVEL, (0, 1))
        rest = unstyled - (1 - counted) * level
        local = at(self.spread, gaps.places)
        spread = np.hypot(local, counted * self.level)
        emphasis = spread / np.hypot(local, counted * self.level / tuning.LASTING)
        surprises = self._surprises(rest, spread / emphasis)
        values = surprises / spread
        slow = sustained(values)
        times = gaps.times / at(self.time_spread, gaps.places)
        return Measured(
            gaps.values - surprises, spread, slow + (values - slow) / self.damping, times, emphasis
        )

    def _surprises(self, gaps: Floats, spread: Floats) -> Floats:
        """A channel that departs must not be used to predict the others, which would then seem to depart too."""
        surprises, mended = gaps @ self.surprise, gaps.copy()
        suspects: list[int] = []
        for _ in range(min(gaps.shape[1], tuning.SUSPECTS)):
            worst = np.abs(sustained(surprises / spread)).max(axis=0)
            worst[suspects] = 0
            if worst.max() < tuning.NOTABLE * (2 if suspects else 1):
                break
            suspects.append(int(worst.argmax()))
            own = np.linalg.solve(
                self.surprise[np.ix_(suspects, suspects)].T, (gaps @ self.surprise[:, suspects]).T
            ).T
            mended[:, suspects] = gaps[:, suspects] - own
            surprises = mended @ self.surprise
            surprises[:, suspects] = own
        return surprises


class Evidence:
    """The gaps of some examples, each from the typical series of the others."""

    def __init__(self, gaps: Sequence[Gaps], trust: Floats, places: int) -> None:
        self._gaps, self._trust, self._places = gaps, trust, places
        coarse = min(places, _COARSE)
        self._courses = np.array([each.evenly(each.values, coarse) for each in gaps])
        self._plain = plain_spread(gaps, trust, coarse)
        unstyled = [each.unstyled(self._styles(self._without(k))) for k, each in enumerate(gaps)]
        levels = [drift(each) for each in unstyled]
        self._level_squares = np.array([np.mean(level**2, axis=0) for level in levels])
        rests = [each - level for each, level in zip(unstyled, levels, strict=True)]
        self._scatters = np.array([rest.T @ rest / len(rest) for rest in rests])
        surprises = [
            rest @ _surprise(_mean(self._scatters, self._without(k))) for k, rest in enumerate(rests)
        ]
        self._squares = np.array(
            [each.squares(own, places) for each, own in zip(gaps, surprises, strict=True)]
        )
        self._time_squares = np.array([each.squares(each.times, places) for each in gaps])
        spread = _spread(self._squares, trust, tuning.FLOOR)
        values = (own / at(spread, each.places) for each, own in zip(gaps, surprises, strict=True))
        self._flickers = np.array([np.abs(each - sustained(each)).max(axis=0) for each in values])

    def yardstick(self, without: ArrayLike = ()) -> Yardstick:
        checkpoint()
        trust = self._without(without)
        return Yardstick(
            self._styles(trust),
            np.sqrt(_mean(self._level_squares, trust) + tuning.FLOOR**2),
            _surprise(_mean(self._scatters, trust)),
            _spread(self._squares, trust, tuning.FLOOR),
            _spread(self._time_squares, trust, _time_floors(self._places)),
            np.maximum(_mean(self._flickers, trust) / tuning.FLICKER, 1),
        )

    def sizes(self) -> Floats:
        """Each example's, by the yardstick of the others."""
        return np.array([self.yardstick(k)(gaps).size for k, gaps in enumerate(self._gaps)])

    def _styles(self, trust: Floats) -> Styles:
        checkpoint()
        return Styles.of(self._courses, trust, self._plain)

    def _without(self, examples: ArrayLike) -> Floats:
        return self._trust * ~np.isin(np.arange(len(self._trust)), examples)


def plain_spread(gaps: Sequence[Gaps], trust: Floats, places: int) -> Floats:
    """That of the gaps as they are, with nothing accounted for."""
    return _spread(np.array([each.squares(each.values, places) for each in gaps]), trust, tuning.FLOOR)


def guessed(places: int, channels: int) -> Yardstick:
    """The yardstick of a single example."""
    spread = np.full((places, channels), tuning.ALONE * tuning.FLOOR)
    times = np.tile(tuning.ALONE**0.5 * _time_floors(places), (places, 1))
    styles = Styles(np.zeros((channels, 1, places)), spread)
    return Yardstick(styles, spread[0], np.eye(channels), spread, times, np.ones(channels))


def sustained(columns: Floats) -> Floats:
    """The mean over a short stretch about each sample."""
    return smoothed(columns, round(tuning.STRETCH * len(columns)), odd=False)


def drift(columns: Floats) -> Floats:
    """The running median over a long stretch, which follows a level and passes over a bump."""
    places = min(len(columns), _COARSE)
    coarse, reach = (
        resample(smoothed(columns, len(columns) // (2 * places)), places),
        round(tuning.DRIFT * places),
    )
    around = (
        places - 1 - np.abs(places - 1 - np.abs(np.arange(places)[:, None] + np.arange(-reach, reach + 1)))
    )
    medians = np.sort(coarse[around], axis=1)[:, reach]
    return resample(smoothed(medians, reach // 2, odd=False), len(columns))


def _mean(each: Floats, trust: Floats) -> Floats:
    return np.tensordot(trust / trust.sum(), each, 1)


def _surprise(scatter: Floats) -> Floats:
    precision = np.linalg.inv(scatter + np.diag(tuning.RIDGE * scatter.diagonal() + tuning.FLOOR**2))
    return precision / precision.diagonal()


def _spread(squares: Floats, trust: Floats, floor: Floats | float) -> Floats:
    """A few examples say little about one place, so it borrows from its neighbours and from its whole channel."""
    local = smoothed(_mean(squares, trust), round(tuning.SPREAD_REACH * squares.shape[1]), odd=False)
    pooled = tuning.POOLED + (1 - tuning.POOLED) * tuning.PRIOR / (tuning.PRIOR + trust.sum())
    return np.sqrt((1 - pooled) * local + pooled * local.mean(axis=0) + floor**2)


def _time_floors(places: int) -> Floats:
    return np.array([max(tuning.LAG_FLOOR, 0.5 / places), tuning.DURATION_FLOOR])
