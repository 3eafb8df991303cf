"""One multivariate time series, checked once so that everything after it can trust its numbers."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError

ROLES = ("channel", "time", "id", "label", "pen", "ignore")
"""What a table's column can be taken for. "pen" is the pen state: 0 where the pen is lifted."""


@dataclass(frozen=True)
class Column:
    """A column of the table that a series came from, and what it was taken for."""

    name: str
    role: str


@dataclass(frozen=True, eq=False, repr=False)
class Series:
    """Samples of one or more channels, in time order.

    Attributes:
        values: samples × channels, float64, finite and read-only. Short gaps (NaN) are interpolated.
        channels: a name for each column; "channel 1", "channel 2", … where the source has none.
        name: what messages and figures call the series.
        label: its class, or None where it has none (a forgery).
        time: a time for each sample, or None. Measures treat samples as evenly spaced.
        notes: what was done to the input, a sentence each.
        strokes: for pen data, the first sample of each stroke; None for anything else.
        writer: for a signature, the writer whom it belongs to or imitates.
        columns: the source table's columns with their roles, where it was a table.

    >>> Series([[0, 1], [np.nan, 3], [2, 5]], channels=("x", "y")).values[:, 0]
    array([0., 1., 2.])
    """

    values: Floats
    channels: tuple[str, ...] = ()
    name: str = "series"
    label: str | None = None
    time: Floats | None = None
    notes: tuple[str, ...] = ()
    strokes: Ints | None = None
    writer: str | None = None
    columns: tuple[Column, ...] = ()

    def __post_init__(self) -> None:
        values = _as_matrix(self.values, self.name)
        channels = tuple(map(str, self.channels)) or numbered_channels(values.shape[1])
        if len(channels) != values.shape[1] or len(set(channels)) != len(channels):
            raise InputError(
                f"{self.name} has {values.shape[1]} channels, named {', '.join(channels)}. "
                "Give each channel one name of its own."
            )
        if self.time is not None and len(self.time) != len(values):
            raise InputError(
                f"{self.name} has {len(values)} samples but {len(self.time)} times. Give one each."
            )
        notes = tuple(self.notes)
        if not np.abs(values).max() <= limits.MAX_MAGNITUDE:
            _refuse_huge(values, channels, self.name)
            notes += _fill_gaps(values, channels, self.name)
        values.flags.writeable = False
        label = label_text(self.label)
        strokes = None if self.strokes is None else _as_strokes(self.strokes, len(values), self.name)
        checked = {"values": values, "channels": channels, "notes": notes, "label": label, "strokes": strokes}
        for field, value in checked.items():
            object.__setattr__(self, field, value)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Series {self.name!r}: {len(self)} samples × {len(self.channels)} channels>"

    @property
    def is_pen(self) -> bool:
        """Whether this is handwriting: it has strokes, and channels called x and y."""
        return self.strokes is not None and "x" in self.channels and "y" in self.channels

    @property
    def is_named(self) -> bool:
        """Whether the channels have names, as opposed to numbers."""
        return self.channels != numbered_channels(len(self.channels))

    def select(self, channels: Sequence[str]) -> Floats:
        """A copy of the named channels, in the order given."""
        if missing := [channel for channel in channels if channel not in self.channels]:
            raise InputError(
                f"{self.name} has no channel called {', '.join(missing)}. "
                f"Choose among {', '.join(self.channels)}."
            )
        return self.values.take([self.channels.index(channel) for channel in channels], axis=1)

    def matched(self, channels: tuple[str, ...], owner: str) -> Floats:
        """The values in the order of `owner`'s channels: by name, or by position where either has none."""
        same_count = len(channels) == len(self.channels)
        if same_count and (
            channels == self.channels or not self.is_named or channels == numbered_channels(len(channels))
        ):
            return self.values
        if set(channels) != set(self.channels):
            raise InputError(
                f"The channels differ: {owner} has {', '.join(channels)}; {self.name} has "
                f"{', '.join(self.channels)}. Choose the channels that they share, or rename the columns."
            )
        return self.select(channels)


@cache
def numbered_channels(count: int) -> tuple[str, ...]:
    """The names of channels that have none."""
    return tuple(f"channel {number}" for number in range(1, count + 1))


def label_text(label: object) -> str | None:
    """A class as text, so that 1, 1.0 and "1" are one class. Anything that marks a missing value is None.

    >>> label_text(1.0), label_text(np.array([1])), label_text("007"), label_text(np.nan)
    ('1', '1', '007', None)
    """
    if isinstance(label, np.ndarray):
        if label.size != 1:
            raise InputError(f"A label holds {label.size} values. Give one name or number for each series.")
        label = label.item()
    # NaN and NaT differ from themselves, and pandas' NA answers a comparison with itself.
    if label is None or not isinstance(differs := label != label, bool | np.bool_) or differs:
        return None
    return str(label).removesuffix(".0") if isinstance(label, float | np.floating) else str(label)


def stroke_starts(state: Floats) -> tuple[Ints, tuple[str, ...]]:
    """The first sample of each stroke, and any note, from a pen state that is 0 where the pen is lifted.

    SVC2004 marks the first point of a stroke with 0. Tablets that follow the pen through the air give a run
    of zeros: each is a stroke of one point, which draws no line.

    >>> stroke_starts(np.array([0, 1, 1, 0, 1]))
    (array([0, 3]), ())
    """
    lifted = state == 0
    starts = np.union1d([0], np.flatnonzero(lifted)).astype(np.int64)
    airborne = np.count_nonzero(lifted[:-1] & lifted[1:])
    return starts, (f"{airborne} samples with the pen in the air are kept.",) if airborne > 1 else ()


def _as_strokes(strokes: ArrayLike, samples: int, name: str) -> Ints:
    starts = np.asarray(strokes)
    if starts.size and (starts.dtype.kind not in "iu" or starts.min() < 0 or starts.max() >= samples):
        raise InputError(
            f"{name} has strokes that start at no sample. Give whole numbers from 0 to {samples - 1}."
        )
    return np.union1d([0], starts).astype(np.int64)


def _as_matrix(values: ArrayLike, name: str) -> Floats:
    if isinstance(values, str | os.PathLike):
        raise InputError(f"{name} is a name, not a series. Open the file with read_series first.")
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its values are {array.dtype}")
        if array.ndim not in (1, 2):
            raise TypeError(f"its shape is {array.shape}")
        array = array[:, None] if array.ndim == 1 else array
        limits.check_shape(name, *array.shape)
        return np.asarray(np.ma.filled(array.astype(np.float64, order="C"), np.nan))
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name} is not a table of real numbers ({error}). "
            "Give one row a sample and one column a channel."
        ) from error


def _refuse_huge(values: Floats, channels: tuple[str, ...], name: str) -> None:
    for row, column in np.argwhere(np.abs(values) > limits.MAX_MAGNITUDE)[:1]:
        value = values[row, column]
        kind = "an infinite value" if np.isinf(value) else f"a value too large to compute with ({value:g})"
        raise InputError(
            f"{name} has {kind} in {channels[column]}, sample {row + 1}. "
            "Correct it, or leave it empty to have it interpolated."
        )


def _fill_gaps(values: Floats, channels: tuple[str, ...], name: str) -> tuple[str, ...]:
    """Interpolate short runs of NaN in place, and say where."""
    longest = max(limits.MAX_GAP_SAMPLES, int(limits.MAX_GAP_SHARE * len(values)))
    filled = []
    for channel, column in zip(channels, values.T, strict=True):
        missing = np.isnan(column)
        if missing.all():
            raise InputError(f"{name} has no values in {channel}: it is empty. Remove or ignore that column.")
        if not missing.any():
            continue
        starts, stops = np.flatnonzero(np.diff(missing, prepend=False, append=False)).reshape(-1, 2).T
        worst = np.argmax(stops - starts)
        if stops[worst] - starts[worst] > longest:
            raise InputError(
                f"{name} has no values in {channel} from sample {starts[worst] + 1} to {stops[worst]}; gaps "
                f"of up to {longest} are interpolated. Fill the gap, cut those rows or ignore that column."
            )
        column[missing] = np.interp(np.flatnonzero(missing), np.flatnonzero(~missing), column[~missing])
        filled.append(f"{missing.sum()} in {channel}")
    return (f"Missing values were interpolated: {', '.join(filled)}.",)
