"""The typical series of some examples, and its spread."""

from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

import numpy as np

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.analyses.groups.average import Average
from cbdtw_core.analyses.groups.clock import typical_times
from cbdtw_core.analyses.groups.departure import Departure
from cbdtw_core.analyses.groups.lifts import typical_strokes
from cbdtw_core.analyses.groups.timing import at
from cbdtw_core.analyses.groups.units import Units
from cbdtw_core.analyses.groups.yardstick import Evidence, Gaps, Yardstick, guessed, plain_spread
from cbdtw_core.base.arrays import Floats, Ints, evenly
from cbdtw_core.base.settings import Settings, as_settings
from cbdtw_core.base.tabular import Tabular
from cbdtw_core.compute.parallel import Progress, checkpoint, quietly
from cbdtw_core.data.dataset import Dataset, SeriesLike, as_dataset, as_series
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.measures import SAMPLEWISE

if TYPE_CHECKING:
    import pandas as pd

HEEDED = ("channels", "derived", "smoothing", "span", "difference", "scaling")
"""The settings that a typical series has a use for."""


def typical(
    examples: Iterable[SeriesLike],
    settings: Settings | None = None,
    *,
    progress: Progress = quietly,
    **fields: Any,
) -> "Typical":
    """The average of some series under warping, with the spread about it.

    >>> import cbdtw_core as cb
    >>> usual = typical([[0, 0, 4, 0, 0, 0, 0], [0, 0, 0, 4, 0, 0, 0], [0, 0, 0, 0, 4, 0, 0]])
    >>> usual.mean.values.ravel().round().astype(int)
    array([0, 0, 0, 4, 0, 0, 0])
    """
    return Typical(as_dataset(examples), as_settings(settings, **fields), progress)


def heeded(settings: Settings) -> Settings:
    """The settings by which series are averaged. Samples are warped, whatever the measure."""
    return Settings(measure=SAMPLEWISE.name, **{name: getattr(settings, name) for name in HEEDED})


def content_order(members: Iterable[Series]) -> Ints:
    """An order that depends on the values alone, so that ties fall the same way however series are listed."""
    digests = [blake2b(series.values.tobytes(), digest_size=8).digest() for series in members]
    return np.argsort(digests, kind="stable")


class Typical(Tabular):
    """What some examples have in common.

    Attributes:
        examples: as they were given.
        mean: the typical series: of the examples' median length, at their mean pace, in their units.
            If they all have times, so has it: the time since the start.
        central: the positions of the examples, from the nearest to the mean to the furthest.
        strays: the positions of the examples that lie too far from the rest to count.
    """

    def __init__(self, examples: Dataset, settings: Settings, progress: Progress = quietly) -> None:
        self.examples, self.settings = examples, heeded(settings)
        order = content_order(examples)
        self._units = units = Units(examples, order, self.settings)
        self._average = average = Average.of(units, progress)
        self.central: Ints = order[np.argsort(average.distances, kind="stable")]
        self.strays: tuple[int, ...] = tuple(sorted(order[average.trust == 0].tolist()))
        self._judged, self._places = evenly(len(examples), tuning.MOST_JUDGED), len(average.model.outline)
        values, labels = average.mean(), set(examples.labels)
        strokes = typical_strokes(values, average, units) if units.is_pen else None
        time, time_unit = typical_times(average, units, strokes)
        self.mean = Series(
            values,
            units.channels,
            name=f"typical of {len(examples):,}",
            label=labels.pop() if len(labels) == 1 else None,
            time=time,
            time_unit=time_unit,
            strokes=strokes,
        )
        self.notes = (*examples.notes, *units.notes, *self._remarks(settings))

    def __repr__(self) -> str:
        shape = f"{len(self.mean)} samples × {len(self.mean.channels)} channels"
        return f"<Typical of {len(self.examples):,} series: {shape}>"

    @cached_property
    def spread(self) -> Floats:
        """Samples × channels: the standard deviation of a further example about the mean."""
        trust = self._average.trust[self._judged]
        spread = plain_spread(self._gaps, trust, self._places) if self._gaps else self._yardstick.spread
        return at(spread, np.linspace(0, 1, len(self.mean))) * self._units.scale

    @property
    def scores(self) -> Floats:
        """The scores of the examples (of at most 64), each judged without itself, in rising order."""
        return np.sort(self._sizes) / self._ordinary

    def departure(self, series: SeriesLike) -> Departure:
        """Where, in which channel and by how many spreads a series departs. An example is judged by the others."""
        member, units = as_series(series, channels=len(self.examples[0].channels)), self._units
        prepared = units(member)
        mean, model, yardstick, notes = self.mean.values, self._average.model, self._yardstick, self.notes
        same = (k for k, values in enumerate(units.values) if np.array_equal(values, prepared.values))
        if self._evidence and (example := next(same, None)) is not None:
            ((mean, model),) = self._average.without([example])
            yardstick = self._evidence.yardstick(without=np.flatnonzero(self._judged == example))
            notes += (f"{member.name} is one of the examples, and was judged by the others.",)
        gaps = Gaps.of(prepared.values, mean, model, units)
        measured = yardstick(gaps)
        energies = measured.energies
        shares = (energies[:-1] + 1e-300) / (energies[:-1] + 1e-300).sum()
        given = np.interp(np.arange(len(member)), prepared.samples, np.linspace(0, 1, len(prepared.values)))
        return Departure(
            series=member,
            typical=self,
            score=measured.size / self._ordinary,
            values=at(measured.values, given),
            channels={units.channels[k]: float(shares[k]) for k in np.argsort(-shares, kind="stable")},
            timing=at(measured.times, given)[:, 0],
            duration=float(measured.times[:, 1].mean()),
            kind="timing" if energies[-1] > energies[:-1].max() else "value",
            places=gaps.timing.model_at(given) * (len(self.mean) - 1),
            observed=at(prepared.values, given),
            expected=at(at(mean, gaps.places) + measured.usual * units.scale, given),
            spread=at(measured.spread, given) * units.scale,
            notes=(*notes, *(f"{member.name}: {note}" for note in prepared.notes)),
        )

    def to_frame(self) -> "pd.DataFrame":
        """A row for each sample, indexed by its time if it has one, with each channel's mean and spread."""
        import pandas as pd

        names = [*self.mean.channels, *(f"{channel} spread" for channel in self.mean.channels)]
        frame = pd.DataFrame(np.hstack([self.mean.values, self.spread]), self.mean.time, names)
        return frame.rename_axis("sample" if self.mean.time is None else "time")

    @cached_property
    def _gaps(self) -> list[Gaps]:
        """Each judged example's, from the typical series of the others. One alone has none."""
        judged, gaps = self._judged[: 0 if len(self.examples) == 1 else None], []
        for k, (mean, model) in zip(judged, self._average.without(judged), strict=True):
            checkpoint()
            gaps.append(Gaps.of(self._units.values[k], mean, model, self._units))
        return gaps

    @cached_property
    def _evidence(self) -> Evidence | None:
        return Evidence(self._gaps, self._average.trust[self._judged], self._places) if self._gaps else None

    @cached_property
    def _yardstick(self) -> Yardstick:
        if self._evidence:
            return self._evidence.yardstick()
        return guessed(self._places, len(self.mean.channels))

    @cached_property
    def _sizes(self) -> Floats:
        return self._evidence.sizes() if self._evidence else np.empty(0)

    @property
    def _ordinary(self) -> float:
        """The size that scores 1. Examples that agree exactly have none, and the spread's floor stands in."""
        return max(float(np.median(self._sizes)), tuning.LEAST_SIZE) if self._sizes.size else 1.0

    def _remarks(self, given: Settings) -> list[str]:
        remarks = []
        if ignored := [
            name for name, value in given.changes().items() if getattr(self.settings, name) != value
        ]:
            remarks.append(
                f"A typical series is averaged sample by sample, with no use for {', '.join(ignored)}."
            )
        if len(self.examples) < 3:
            known = "a guess" if len(self.examples) == 1 else "rough"
            remarks.append(f"With fewer than three examples the spread is {known}, and so is any score.")
        if self.strays:
            names = [self.examples[position].name for position in self.strays]
            more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
            remarks.append(f"Left out of the average, as far from the rest: {', '.join(names[:5])}{more}.")
        return remarks
