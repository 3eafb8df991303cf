"""The average under warping."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.analyses.groups.timing import Timing, at, timings
from cbdtw_core.analyses.groups.units import Units
from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.parallel import Progress


class Model(NamedTuple):
    """What series are warped onto: an outline, what each of its features counts for, and the toll on a cell."""

    outline: Floats
    weights: Floats
    toll: float

    def timings(self, outlines: Floats) -> list[Timing]:
        return timings(self.outline * self.weights, outlines * self.weights, self.toll)

    def timing(self, outline: Floats) -> Timing:
        """Warped twice, or a channel that fits badly would bend time to hide its departure.

        The second time, each channel has been brought to the model's level, and a misfit has less of a say.
        """
        (timing,) = self.timings(outline[None])
        gaps = at(outline, timing.in_series(len(outline))) - self.outline
        level = np.median(gaps, axis=0)
        misfit = np.mean(((gaps - level) * self.weights) ** 2, axis=0)[: len(level) // 2]
        say = np.tile(1 / np.maximum(misfit / max(np.median(misfit), 1), 1), 2)
        return self._replace(weights=self.weights * say).timings((outline - level)[None])[0]


class Average(NamedTuple):
    """The examples warped onto their common time.

    Attributes:
        timings: each example's, against the average.
        distances: each example's from the average.
        trust: from 1 for an ordinary example to 0 for a stray.
        outlines, values: count × places × features, and count × samples × channels.
        weights: what each of `values` counts for.
    """

    model: Model
    timings: list[Timing]
    distances: Floats
    trust: Floats
    outlines: Floats
    values: Floats
    weights: Floats

    @classmethod
    def of(cls, units: Units, progress: Progress) -> "Average":
        outlines = units.example_outlines
        places, channels = outlines.shape[1], len(units.channels)
        model, grid = _first_model(outlines), np.linspace(0, 1, places)
        for done in range(tuning.ROUNDS):
            found = model.timings(outlines)
            shares = np.array([each.in_series(places) for each in found])
            warped = np.array([at(*pair) for pair in zip(outlines, shares, strict=True)])
            squares = _squares(warped - model.outline)
            distances = np.sqrt(squares[:, :channels].sum(axis=1))
            trust = _trust(distances)
            # The average keeps the examples' mean pace, and not that of the one from which it started.
            pace = trust @ shares / trust.sum()
            outline = at(np.tensordot(trust / trust.sum(), warped, 1), np.interp(grid, pace, grid))
            model = _model(outline, trust @ squares / trust.sum())
            progress("Averaging", (done + 1) / tuning.ROUNDS)
        found = [Timing(np.interp(each.model, grid, pace), each.own) for each in found]
        warped = np.array(
            [at(each, timing.in_series(places)) for each, timing in zip(outlines, found, strict=True)]
        )
        values = np.array(
            [
                at(each, timing.in_series(units.length))
                for each, timing in zip(units.values, found, strict=True)
            ]
        )
        return cls(model, found, distances, trust, warped, values, _biweights(values, trust))

    def mean(self) -> Floats:
        return np.einsum("nik,nik->ik", self.values, self.weights) / self.weights.sum(axis=0)

    def without(self, examples: Iterable[int]) -> Iterator[tuple[Floats, Model]]:
        """For each of these examples, the mean and the model that the others make."""
        sums, weights = np.einsum("nik,nik->ik", self.values, self.weights), self.weights.sum(axis=0)
        outlines, trust = np.tensordot(self.trust, self.outlines, 1), self.trust.sum()
        for k in examples:
            mean = (sums - self.weights[k] * self.values[k]) / (weights - self.weights[k])
            outline = (outlines - self.trust[k] * self.outlines[k]) / (trust - self.trust[k])
            yield mean, self.model._replace(outline=outline)


def _first_model(outlines: Floats) -> Model:
    """The most central example. A real one is crisp, where the plain mean is blurred."""
    gaps = _squares(outlines - np.median(outlines, axis=0))
    central = outlines[np.argmin(gaps.sum(axis=1))]
    return Model(
        central, np.ones(central.shape[1]), tuning.TOLL * float(np.sqrt(np.median(gaps.sum(axis=1)))) + 1e-6
    )


def _model(outline: Floats, noise: Floats) -> Model:
    """A feature on which the examples agree says more about the moment than one on which they do not."""
    weights = 1 / np.sqrt(noise + tuning.NOISE**2)
    return Model(outline, weights, tuning.TOLL * float(np.sqrt(noise @ weights**2)) + 1e-6)


def _squares(gaps: Floats) -> Floats:
    return np.einsum("nik,nik->nk", gaps, gaps) / gaps.shape[1]


def _trust(distances: Floats) -> Floats:
    """Of two, neither is the stray."""
    if len(distances) < 3:
        return np.ones(len(distances))
    ordinary = np.sort(distances)[len(distances) // 2] + tuning.FLOOR
    return np.interp(distances / ordinary, tuning.STRAY, (1, 0))


def _biweights(values: Floats, trust: Floats) -> Floats:
    """Tukey's weights, by which a value far from the others at its place counts for nothing."""
    gaps = np.abs(values - np.median(values[trust > 0], axis=0))
    usual = np.median(gaps[trust > 0], axis=0)
    limit = tuning.TUKEY * np.maximum(usual, usual.mean(axis=0)) + 1e-300
    return (1 - (np.minimum(gaps, limit) / limit) ** 2) ** 2 * trust[:, None, None]
