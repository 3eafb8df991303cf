"""A collection of series, and the conversion of what callers pass into one."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

from cbdtw_core import limits
from cbdtw_core.errors import InputError
from cbdtw_core.series import Series

SeriesLike = Any
"""A Series, a samples × channels array or a DataFrame."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Sequence[Series]):
    """A sequence of Series.

    Attributes:
        series: the members, in order.
        name: what messages call the collection.
        notes: what was done to the input, such as files that were left out and why.

    >>> Dataset.from_arrays([[1, 2, 3], [3, 2, 1, 0]], labels=["up", "down"]).labels
    ('up', 'down')
    """

    series: tuple[Series, ...]
    name: str = "the collection"
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "series", tuple(self.series))
        if not self.series:
            raise InputError(f"There are no series in {self.name}. Give at least one.")
        limits.check_count(self.name, len(self.series))

    @classmethod
    def from_arrays(cls, arrays: Iterable[SeriesLike], labels: Iterable[object] | None = None) -> "Dataset":
        """Collect samples × channels arrays. Labels become text; None and NaN mean no label."""
        items = list(arrays)
        limits.check_count("The collection", len(items))
        members = [as_series(item, f"series {number}") for number, item in enumerate(items, 1)]
        if labels is None:
            return cls(tuple(members))
        texts = [None if label is None or label != label else str(label) for label in labels]
        if len(texts) != len(members):
            raise InputError(f"There are {len(members)} series but {len(texts)} labels. Give one label each.")
        return cls(tuple(replace(member, label=text) for member, text in zip(members, texts, strict=True)))

    @property
    def labels(self) -> tuple[str | None, ...]:
        """Each series' label, or None where it has none."""
        return tuple(member.label for member in self.series)

    @overload
    def __getitem__(self, position: int) -> Series: ...
    @overload
    def __getitem__(self, position: slice) -> "Dataset": ...
    def __getitem__(self, position: int | slice) -> "Series | Dataset":
        if isinstance(position, slice):
            return replace(self, series=self.series[position])
        return self.series[position]

    def __iter__(self) -> Iterator[Series]:
        return iter(self.series)

    def __len__(self) -> int:
        return len(self.series)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} series in {len(set(self.labels) - {None})} classes>"


def as_series(item: SeriesLike, name: str = "series") -> Series:
    """The Series that an array or a DataFrame stands for."""
    if isinstance(item, Series):
        return item
    if not _is_frame(item):
        return Series(item, name=name)
    members = _from_frame(item, name)
    if len(members) > 1:
        raise InputError(
            f"{name} holds {len(members)} series, told apart by an id column. "
            "Pass the rows of one of them, or use the table as a collection."
        )
    return members[0]


def as_dataset(items: Iterable[SeriesLike]) -> Dataset:
    """The Dataset that a list of series, or one long DataFrame with an id column, stands for."""
    if _is_frame(items):
        return Dataset(tuple(_from_frame(items, "the table")))
    return items if isinstance(items, Dataset) else Dataset.from_arrays(items)


def _is_frame(item: object) -> bool:
    # Whoever holds a DataFrame has imported pandas; nobody else has to wait for it.
    return "pandas" in sys.modules and isinstance(item, sys.modules["pandas"].DataFrame)


def _from_frame(frame: Any, name: str) -> list[Series]:
    from cbdtw_core.tables import from_frame

    return from_frame(frame, name)
