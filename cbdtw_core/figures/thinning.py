"""Fewer points to draw, with the peaks kept. Nothing that is computed goes through here."""

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints


def peaks(values: Floats, most: int) -> Ints:
    """At most `most` positions in order: both ends, and the lowest and highest value of each stretch."""
    count = len(values)
    if count <= most:
        return np.arange(count)
    size = -(-count // (most // 2 - 1))
    stretches = np.pad(values, (0, -count % size), mode="edge").reshape(-1, size)
    extremes = np.array([stretches.argmin(axis=1), stretches.argmax(axis=1)]) + np.arange(0, count, size)
    return np.unique(np.append(extremes, [0, count - 1]).clip(max=count - 1))


def blocks(matrix: Floats, most: int) -> tuple[Floats, Ints, Ints]:
    """The largest finite value of each block, in at most `most` blocks a side, and the blocks' edges."""
    rows, columns = (np.unique(np.linspace(0, side, most + 1).astype(np.int64)) for side in matrix.shape)
    finite = np.where(np.isinf(matrix), np.nan, matrix)
    return np.fmax.reduceat(np.fmax.reduceat(finite, columns[:-1], axis=1), rows[:-1], axis=0), rows, columns
