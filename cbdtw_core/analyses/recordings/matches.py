"""What `find` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cbdtw_core.base.settings import Settings
from cbdtw_core.base.tabular import Tabular
from cbdtw_core.data.dataset import Dataset
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.fit import Fit

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Match(Tabular):
    """A stretch that is like the query: series[start:stop].

    Attributes:
        series: the recording that it lies in.
        start, stop: among that recording's samples as given.
        distance: 0 for an exact copy. Those of one search can be compared.
        closer_than_chance: whether noise like the recordings would seldom warp onto the query so well.
        query: what was sought, in the channels that were compared.
        settings: what it was ranked with.
        notes: those of the search.
    """

    series: Series
    start: int
    stop: int
    distance: float
    closer_than_chance: bool
    query: Series = field(repr=False)
    settings: Settings = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)

    @property
    def start_time(self) -> Any:
        """When its first sample was taken: a date, a number as in `series.time`, or else its position."""
        return self.series.times_at(self.start)[()]

    @property
    def stop_time(self) -> Any:
        """When its last sample was taken."""
        return self.series.times_at(self.stop - 1)[()]

    @cached_property
    def excerpt(self) -> Series:
        """The stretch itself, with all the recording's channels."""
        name = f"{self.series.name} from {self.series.when(self.start)}"
        return replace(self.series[self.start : self.stop], name=name, notes=())

    @cached_property
    def compared(self) -> Series:
        """The stretch in the query's channels."""
        names = self.query.channels
        return replace(self.excerpt, values=self.excerpt.select(names), channels=names)

    @cached_property
    def alignment(self) -> Alignment:
        """The query aligned with the stretch, as `cb.align` would with these settings."""
        pair = self.query, self.compared
        return Fit.of(pair, self.settings).align(*pair)

    def to_frame(self) -> "pd.DataFrame":
        """The one row that it has among the matches."""
        return _frame([self], self.series.time is not None)


@dataclass(frozen=True, eq=False, repr=False)
class Matches(Tabular, Sequence[Match]):
    """The matches, best first. They index, slice and iterate like a tuple.

    Attributes:
        query: what was sought, in the channels that were compared.
        recordings: where it was sought.
        settings: the resolved ones.
        notes: what was done.
    """

    found: tuple[Match, ...]
    query: Series
    recordings: tuple[Series, ...]
    settings: Settings
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.found)

    def __getitem__(self, position: Any) -> Any:
        return self.found[position]

    def __repr__(self) -> str:
        return f"<Matches of {self.query.name!r}: {self.summary}>"

    @property
    def summary(self) -> str:
        """The answer in a sentence."""
        if not self:
            return "No stretch between breaks is half as long as the query."
        if len(self) == 1:
            return f"The best match {'is closer than' if self[0].closer_than_chance else 'could be'} chance."
        close = sum(match.closer_than_chance for match in self)
        return (
            f"{close or 'None'} of the {len(self):,} best {'are' if close > 1 else 'is'} closer than chance."
        )

    def stretches(self) -> Dataset:
        """The matches as a collection."""
        return Dataset(tuple(match.excerpt for match in self), f"Matches of {self.query.name}")

    def to_frame(self) -> "pd.DataFrame":
        """A row a match: where and when it is, its distance, and whether that is closer than chance."""
        return _frame(self, all(recording.time is not None for recording in self.recordings))


def _frame(matches: Sequence[Match], timed: bool) -> "pd.DataFrame":
    import pandas as pd

    names = ["start", "stop", *["start_time", "stop_time"] * timed, "distance", "closer_than_chance"]
    columns = {name.replace("_", " "): [getattr(match, name) for match in matches] for name in names}
    series = {"series": [match.series.name for match in matches]}
    return pd.DataFrame(series | columns, pd.RangeIndex(1, len(matches) + 1, name="rank"))
