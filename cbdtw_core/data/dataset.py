"""A collection of series, and the conversion of what callers pass into one."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.series import Series, label_text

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
        items = _items(self.series)
        if not items:
            raise InputError(f"There are no series in {self.name}. Give at least one.")
        limits.check_count(self.name, len(items))
        members = tuple(as_series(item, f"series {number}") for number, item in enumerate(items, 1))
        object.__setattr__(self, "series", members)

    @classmethod
    def from_arrays(cls, arrays: Iterable[SeriesLike], labels: Iterable[object] | None = None) -> "Dataset":
        """Collect samples × channels arrays. Labels become text; None and NaN mean no label."""
        data = cls(_items(arrays), notes=_axis_notes(arrays))
        if labels is None:
            return data
        given = list(np.asarray(labels) if _is_frame(labels) else labels)
        if len(given) != len(data):
            raise InputError(f"There are {len(data)} series but {len(given)} labels. Give one label each.")
        pairs = zip(data, map(label_text, given), strict=True)
        return replace(data, series=tuple(replace(member, label=text) for member, text in pairs))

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
        values: Any = list(item) if isinstance(item, Iterator) else item
        return Series(values, name=name)
    members = _from_frame(item, name)
    if len(members) > 1:
        raise InputError(
            f"{name} holds {len(members)} series, told apart by an id column. "
            "Pass the rows of one of them, or use the table as a collection."
        )
    return members[0]


def as_dataset(items: Iterable[SeriesLike]) -> Dataset:
    """The Dataset that a list of series, or one long DataFrame with an id column, stands for."""
    return items if isinstance(items, Dataset) else Dataset.from_arrays(items)


def _items(collection: Any) -> tuple[SeriesLike, ...]:
    if _is_frame(collection):
        return tuple(_from_frame(collection, "the table"))
    if isinstance(collection, str | os.PathLike):
        raise InputError(
            f"{collection} is a name, not a collection. Open it with read_dataset or load_sample first."
        )
    if isinstance(collection, Mapping) or not np.iterable(collection):
        raise InputError(
            f"A {type(collection).__name__} is not a collection. Give a list of series, even of just one."
        )
    return tuple(collection)


def _axis_notes(arrays: object) -> tuple[str, ...]:
    """How one array was read, where its shape suggests that something else was meant."""
    shape: tuple[int, ...] = arrays.shape if isinstance(arrays, np.ndarray) else ()
    if len(shape) == 2:
        return ("Each row of the array was taken for a series of one channel. Put one series in a list.",)
    if len(shape) == 3 and shape[2] > shape[1]:
        return (
            f"The array was taken for series of {shape[1]} samples and {shape[2]} channels. "
            "If it is the other way round, swap its last two axes.",
        )
    return ()


def _is_frame(item: object) -> bool:
    # Whoever holds a DataFrame has imported pandas; nobody else has to wait for it.
    return isinstance(item, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def _from_frame(frame: Any, name: str) -> list[Series]:
    from cbdtw_core.data.tables import from_frame

    return from_frame(frame, name)
