"""Tables in which channels have times of their own, put side by side with one row a moment."""

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.data.tables.times import Times


def are_one_clock(columns: list[Times]) -> bool:
    """Whether time columns note moments of one period in one unit, as a date and the seconds elapsed do not."""
    known = [times.values[np.isfinite(times.values)] for times in columns]
    if len({times.unit for times in columns}) > 1 or min(map(len, known)) < 2:
        return False
    starts, stops = np.array([(each.min(), each.max()) for each in known]).T
    return bool(4 * (stops.min() - starts.max()) > stops.max() - starts.min())


def pivot(times: Floats, tags: Ints, values: Floats, name: str) -> tuple[Ints, Floats]:
    """Readings as moments × tags × values, NaN where a tag was not read, and a reading of each moment.

    A tag that is read twice at one time fills two rows, as it would in a table with a column for each tag.

    >>> first, table = pivot(np.array([0.0, 0, 1]), np.array([0, 1, 0]), np.array([[5.0], [6], [7]]), "log")
    >>> first.tolist(), table.tolist()
    ([0, 2], [[5.0, 6.0], [7.0, nan]])
    """
    order = np.lexsort((tags, times))
    positions = np.arange(len(order))
    is_new = (np.diff(times[order], prepend=np.nan) != 0) | (np.diff(tags[order], prepend=-1) != 0)
    repeats = np.empty_like(order)
    repeats[order] = positions - np.maximum.accumulate(positions * is_new)
    moments = np.unique(times, return_inverse=True)[1] * (repeats.max() + 1) + repeats
    _, first, rows = np.unique(moments, return_index=True, return_inverse=True)
    width = int(tags.max()) + 1
    limits.check_memory(f"Reading {name}", 2 * len(first) * width * values.shape[1], "Use a part of it.")
    table = np.full((len(first), width, values.shape[1]), np.nan)
    table[rows, tags] = values
    return first, table.reshape(len(first), -1)
