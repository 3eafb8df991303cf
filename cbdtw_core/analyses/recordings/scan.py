"""Slope-limited warping of a query against every stretch of a recording, in linear memory."""

import numpy as np
from numpy.typing import NDArray

from cbdtw_core.compute.jit import helper, kernel
from cbdtw_core.compute.parallel import Progress, quietly, run

Singles = NDArray[np.float32]
Places = NDArray[np.int32]

_TILE, _TASK = 2048, 65536


def scan(query: Singles, recording: Singles, progress: Progress = quietly) -> tuple[Singles, Places]:
    """For each place where a match could end, the mean local distance of the best one, and where it starts.

    `query` is places × features and `recording` features × places. A step advances one by one place and the
    other by one or two, so the pace is from half to twice the query's. No match crosses an infinite place.
    """
    length = recording.shape[1]
    costs, starts = np.empty(length, np.float32), np.empty(length, np.int32)

    def work(first: int) -> None:
        _scan(query, recording, first, min(first + _TASK, length), costs, starts)

    list(run(work, range(0, length, _TASK), "Searching", progress))
    return costs, starts


@kernel
def _scan(query: Singles, recording: Singles, first: int, last: int, costs: Singles, starts: Places) -> None:
    """A tile at a time, which stays in the cache. No cell needs its own row, so a row is done in vectors."""
    places, features = query.shape
    room = _TILE + 2 * places + 2
    local, totals = np.zeros((2, room), np.float32), np.empty((3, room), np.float32)
    origins = np.zeros((3, room), np.int32)
    for tile in range(first, last, _TILE):
        low, high = max(tile - 2 * places, 0), min(tile + _TILE, last)
        width = high - low
        totals[:] = np.inf
        for i in range(places):
            here = local[i % 2, 2 : width + 2]
            here[:] = 0
            for k in range(features):
                value, row = query[i, k], recording[k, low:high]
                for j in range(width):
                    here[j] += (row[j] - value) * (row[j] - value)
            for j in range(width):
                here[j] = np.sqrt(here[j])
            if i:
                _advance(i, width, local, totals, origins)
            else:
                for j in range(width):
                    totals[0, j + 2], origins[0, j + 2] = here[j], low + j
        for j in range(tile, high):
            costs[j] = totals[(places - 1) % 3, j - low + 2] / places
            starts[j] = origins[(places - 1) % 3, j - low + 2]


@helper
def _advance(i: int, width: int, local: Singles, totals: Singles, origins: Places) -> None:
    """Row i, in which every place of the query counts once. Rows begin with two forbidden cells."""
    here, above = local[i % 2], local[1 - i % 2]
    row, last, before = totals[i % 3], totals[(i + 2) % 3], totals[(i + 1) % 3]
    origin, last_origin, origin_before = origins[i % 3], origins[(i + 2) % 3], origins[(i + 1) % 3]
    for j in range(width):
        even = last[j + 1] + here[j + 2]
        slow = last[j] + (here[j + 1] + here[j + 2]) * np.float32(0.5)
        fast = before[j + 1] + above[j + 2] + here[j + 2]
        if_even, if_slow, if_fast = last_origin[j + 1], last_origin[j], origin_before[j + 1]
        best, start = (slow if slow < even else even), (if_slow if slow < even else if_even)
        row[j + 2], origin[j + 2] = (fast if fast < best else best), (if_fast if fast < best else start)
