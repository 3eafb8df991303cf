"""Where, in what and by how much one series departs from a typical one."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.analyses.groups.yardstick import sustained
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.settings import Settings
from cbdtw_core.base.tabular import Tabular
from cbdtw_core.data.series import Series

if TYPE_CHECKING:
    import pandas as pd

    from cbdtw_core.analyses.groups.usual import Typical

Kind = Literal["value", "timing"]


class Stretch(NamedTuple):
    """Samples `start` to `stop` (half-open) depart, at most by `spreads`. `channel` is None for timing.

    `way` is high, low, late, early, long or short.
    """

    kind: Kind
    channel: str | None
    start: int
    stop: int
    spreads: float
    way: str


@dataclass(frozen=True, eq=False, repr=False)
class Departure(Tabular):
    """A series beside a typical one. Every array has a row for each of the series' samples.

    Attributes:
        score: how far it departs, where an ordinary example that is judged without itself scores 1.
        values: samples × channels, in spreads; positive above what is expected.
        channels: each channel's share of the departure in value, largest first.
        timing: in spreads; positive where it is late, once it is stretched evenly to the typical length.
        duration: its length, in spreads; positive if it is long.
        kind: whether it departs more in "value" or in "timing".
        places: the sample of the typical series that each sample answers to.
        observed, expected, spread: samples × channels, in the typical series' units. What is expected is the
            typical series at this one's pace, moved as far as the examples' courses, levels and correlations allow.
    """

    series: Series
    typical: "Typical"
    score: float
    values: Floats
    channels: dict[str, float]
    timing: Floats
    duration: float
    kind: Kind
    places: Floats
    observed: Floats
    expected: Floats
    spread: Floats
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Departure of {self.series.name!r}: score {self.score:.2f}. {self.summary}>"

    @property
    def settings(self) -> Settings:
        return self.typical.settings

    @property
    def p_value(self) -> float:
        """The share of the examples, with this series among them, that score at least as high."""
        scores = self.typical.scores
        return float(1 + np.count_nonzero(scores >= self.score)) / (1 + len(scores))

    @cached_property
    def stretches(self) -> tuple[Stretch, ...]:
        """Where it lies three spreads out or more, worst first."""
        found = [
            Stretch("value", channel, start, stop, abs(peak), "high" if peak > 0 else "low")
            for channel, column in zip(self.typical.mean.channels, self.values.T, strict=True)
            for start, stop, peak in _runs(column)
        ]
        found += [
            Stretch("timing", None, start, stop, abs(peak), "late" if peak > 0 else "early")
            for start, stop, peak in _runs(self.timing)
        ]
        if abs(self.duration) >= tuning.NOTABLE:
            way = "long" if self.duration > 0 else "short"
            found.append(Stretch("timing", None, 0, len(self.series), abs(self.duration), way))
        first = next(iter(self.channels)) if self.kind == "value" else None
        return tuple(sorted(found, key=lambda each: (each.channel != first, -each.spreads)))

    @property
    def standing(self) -> str:
        """The score beside the examples' own, in a sentence."""
        scores = self.typical.scores
        others = f", where the examples score {scores[0]:.1f} to {scores[-1]:.1f}" if scores.size else ""
        return f"Score {self.score:,.1f}{others}."

    @property
    def summary(self) -> str:
        """The worst stretch, in a sentence."""
        return (
            self.sentence(self.stretches[0])
            if self.stretches
            else "It stays within three spreads throughout."
        )

    def sentence(self, stretch: Stretch) -> str:
        size = f"{stretch.spreads:,.1f} spreads {stretch.way}"
        if stretch.way in ("long", "short"):
            return f"It is {size}."
        first, last = self.series.when(stretch.start), self.series.when(stretch.stop - 1)
        where = f"at {first}" if first == last else f"from {first} to {last}"
        return f"{stretch.channel or 'It'} runs up to {size} {where}."

    def to_frame(self) -> "pd.DataFrame":
        """A row for each of the `stretches`."""
        import pandas as pd

        return pd.DataFrame(self.stretches, columns=Stretch._fields)


def _runs(spreads: Floats) -> list[tuple[int, int, float]]:
    """The start, stop and peak of each run on one side that reaches far out. A run ends half as far out."""
    slow, runs = sustained(spreads), []
    for side in (1, -1):
        out = (side * slow >= tuning.NOTABLE / 2) | (side * spreads >= tuning.NOTABLE)
        for start, stop in np.flatnonzero(np.diff(out, prepend=False, append=False)).reshape(-1, 2).tolist():
            own = side * spreads[start:stop]
            if own.max() >= tuning.NOTABLE:
                # Smoothing widens a sharp departure, so its own samples say where it begins and ends.
                first, last = np.flatnonzero(own >= max(tuning.NOTABLE / 2, own.max() / 5))[[0, -1]].tolist()
                runs.append((start + first, start + last + 1, side * float(own.max())))
    return runs
