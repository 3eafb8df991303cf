"""Which axis of an array is time, and where its padding starts: one set of rules for files and for Python."""

from collections.abc import Sequence

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.options import ReadOptions, ask, setting

# An axis that is so many times as long as another, or as smooth, is clearly so.
_CLEARLY = 2
# So few numbers in a row are a sample's channels, and say little about smoothness.
FEW = 8
_JUDGED_SERIES, _JUDGED_LENGTH = 20, 300


def roughness(arrays: Sequence[np.ndarray], axis: int) -> float:
    """The mean step along an axis. Time is the smooth axis: a sample is more like the next than a channel is."""
    corners = (array[(slice(_JUDGED_LENGTH),) * array.ndim] for array in arrays[:_JUDGED_SERIES])
    with np.errstate(all="ignore"):
        steps = np.concatenate([np.diff(corner.astype(float), axis=axis).ravel() for corner in corners])
        steps = np.abs(steps[np.isfinite(steps)])
        return float(steps.mean()) if steps.size else np.inf


def time_axis(matrices: Sequence[np.ndarray]) -> int | None:
    """0 for samples × channels, 1 for aeon's channels × samples, and None where either may be meant.

    >>> time_axis([np.ones((50, 3))]), time_axis([np.ones((3, 50))]), time_axis([np.ones((20, 24))])
    (0, 1, None)
    """
    heights, widths = ({matrix.shape[axis] for matrix in matrices} for axis in (0, 1))
    if len(heights) > 1 or len(widths) > 1:
        return int(len(heights) == 1)
    (rows,), (columns,) = heights, widths
    if columns < limits.MIN_SAMPLES or rows > limits.MAX_CHANNELS or rows >= _CLEARLY**2 * columns:
        return 0
    if rows == 1 or columns > limits.MAX_CHANNELS or rows < limits.MIN_SAMPLES:
        return 1
    if columns <= FEW:
        return 0
    down, across = roughness(matrices, 0), roughness(matrices, 1)
    if rows >= columns:
        return None if _CLEARLY * across < down else 0
    if columns >= _CLEARLY * rows:
        return None if _CLEARLY * down < across else 1
    return 0 if _CLEARLY * down < across else None


def rows_are_series(matrix: np.ndarray) -> bool | None:
    """Whether a matrix with a label on each row holds a series in each, or a sample; None if either may be."""
    rows, columns = matrix.shape
    if columns <= FEW:
        return False
    down, across = roughness([matrix], 0), roughness([matrix], 1)
    if columns > limits.MAX_CHANNELS or _CLEARLY * across < down or rows < limits.MIN_SAMPLES:
        return True
    if _CLEARLY * down < across:
        return False
    return True if columns > rows else None


def oriented(
    matrices: Sequence[np.ndarray], name: str, options: ReadOptions, channels: int | None = None
) -> tuple[list[np.ndarray], tuple[str, ...]]:
    """Each matrix as samples × channels. `channels` is their count, where other series have settled it."""
    axes = [axis for axis in options.axes if axis != "series"]
    fitting = [axis for axis in (0, 1) if all(matrix.shape[1 - axis] == channels for matrix in matrices)]
    axis = (
        axes.index("samples") if len(axes) == 2 else fitting[0] if len(fitting) == 1 else time_axis(matrices)
    )
    rows, columns = matrices[0].shape
    if axis is None:
        first = "series," * (len(matrices) > 1)
        raise ask(
            f"{name} holds {rows} × {columns} values{' a series' * bool(first)}, and either axis may be time.",
            "layout",
            {f"{first}samples,channels": f"for {rows} samples", f"{first}channels,samples": f"for {columns}"},
        )
    if axis == 0:
        return list(matrices), ()
    note = f"The array was read as channels × samples, as aeon stores it: {rows} × {columns:,}."
    return [matrix.T for matrix in matrices], () if axes else (note,)


def stacked(array: np.ndarray, name: str, options: ReadOptions, count: int | None = None) -> np.ndarray:
    """A collection's array with its series along the first axis. `count` is how many labels came with it."""
    if array.ndim not in (2, 3) or len(options.axes) > array.ndim:
        raise InputError(
            f"{name} has the shape {array.shape}, which is not that of "
            f"{' × '.join(options.axes or ['series', 'samples', 'channels'])}. Reshape it."
        )
    if "series" in options.axes:
        if len(options.axes) < array.ndim:
            raise ask(f"{name} has three axes.", "layout", {"series,samples,channels": "or another order"})
        axis = options.axes.index("series")
    else:
        axis = next((axis for axis in (0, -1, 1) if array.shape[axis] == count), 0)
    limits.check_count(name, array.shape[axis])
    return np.moveaxis(array, axis, 0)


def unpadded(members: Sequence[np.ndarray], padded: bool | None) -> tuple[list[np.ndarray], tuple[str, ...]]:
    """Series that are stored at one length, without the missing values or zeros that pad either end.

    >>> [len(each) for each in unpadded(np.array([[1, 2, 3, 4], [1, 2, 3, np.nan]]), None)[0]]
    [4, 3]
    """
    if len(members) < 2 or len({each.shape for each in members}) > 1 or not members[0].size:
        return list(members), ()
    ends = np.array([(each[0], each[-1]) for each in members], dtype=float).reshape(2 * len(members), -1)
    if not (np.isnan(ends).all(axis=1) | (ends == 0).all(axis=1)).any():
        return list(members), ()
    values = np.array(members, dtype=float).reshape(len(members), len(members[0]), -1)
    starts, stops = _extent(np.isnan(values).all(axis=2))
    note = "Missing values that pad the series to one length were left out."
    if not (starts.any() or (stops < values.shape[1]).any()):
        starts, stops = _between_zeros(values, padded)
        note = f"Zeros that pad the series to one length were left out. Set {setting('padded', False)} to keep them."
    if not (starts.any() or (stops < values.shape[1]).any()):
        return list(members), ()
    return [each[start:stop] for each, start, stop in zip(members, starts, stops, strict=True)], (note,)


def _extent(blank: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each series' first sample that is not blank stands, and where its last ends."""
    return blank.argmin(axis=1), blank.shape[1] - blank[:, ::-1].argmin(axis=1)


def _between_zeros(values: Floats, padded: bool | None) -> tuple[np.ndarray, np.ndarray]:
    """Zeros are padding if they fill one end to different lengths, and no sample elsewhere is all zeros."""
    count, length, channels = values.shape
    zero = (values == 0).all(axis=2)
    starts, stops = _extent(zero)
    whole = np.zeros(count, dtype=int), np.full(count, length)
    if padded is not None:
        return (starts, stops) if padded else whole
    # Counts and switches come to rest at zero, as a pulse does on both sides. A path may start at its origin.
    is_measured = channels > 1 or (values % 1 > 0).any()
    is_rare = (zero.sum(axis=1) - starts - (length - stops)).clip(0).sum() <= 0.002 * zero.size
    if not is_measured or not is_rare or (stops - starts).min() < limits.MIN_SAMPLES:
        return whole
    if starts.max() <= 1 and np.ptp(stops) > 0 and stops.min() < length - 1:
        return whole[0], stops
    if stops.min() == length and np.ptp(starts) > 0 and starts.max() > 1 and channels > 1:
        return starts, stops
    return whole
