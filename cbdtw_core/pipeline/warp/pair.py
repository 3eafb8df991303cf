"""Warping one pair: the distance alone, or with its matrices and path."""

from typing import NamedTuple

import numpy as np

from cbdtw_core.base import limits
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import kernel
from cbdtw_core.compute.lanes import LANES, ROWS, aligned
from cbdtw_core.pipeline.warp.local import Items, Local, fill_local
from cbdtw_core.pipeline.warp.recurrence import MARGIN, advance
from cbdtw_core.pipeline.warp.rules import ASYMMETRIC, SYMMETRIC2, Rule, allowed


class Warping(NamedTuple):
    """`local` and `cumulative` are n × m, `path` is k × 2, and `weights` says how often each of its cells counts."""

    distance: float
    local: Floats
    cumulative: Floats
    path: Ints
    weights: Floats


def distance(a: Items, b: Items, local: Local, rule: Rule) -> float:
    """The cost of the cheapest path, in memory linear in the lengths."""
    return _run(a, b, local, rule, np.empty((2, 0, 0)))


def warp(a: Items, b: Items, local: Local, rule: Rule) -> Warping:
    """The cheapest path, with the matrices that it runs through."""
    n, m = len(a.rows), len(b.rows)
    limits.check_matrix(n, m, "Ask for the distance alone, or compare segments instead of samples.")
    matrices = np.full((2, n, m), np.inf)
    total = _run(a, b, local, rule, matrices)
    path = np.empty((n + m, 2), np.int64)
    end = int(np.argmin(matrices[1, -1])) if rule.open_ends else m - 1
    path = path[_trace(rule, matrices[0], matrices[1], end, path) :]
    weights = np.ones(len(path))
    if rule.step == SYMMETRIC2:
        weights[1:] = np.diff(path, axis=0).sum(axis=1)
    return Warping(total, matrices[0], matrices[1], path, weights)


def _run(a: Items, b: Items, local: Local, rule: Rule, matrices: Floats) -> float:
    (n, features), m = a.rows.shape, len(b.rows)
    blocks = -(-m // LANES)
    padded, packed = np.zeros((max(n + ROWS, blocks * LANES), features)), aligned(blocks, features, LANES)
    padded[:m] = b.rows
    packed[:] = padded[: blocks * LANES].reshape(blocks, LANES, features).transpose(0, 2, 1)
    padded[:n] = a.rows
    shift = np.full(LANES, np.linalg.norm(a.whole - b.whole))
    rows = np.full((2, m + MARGIN), np.inf)
    _warp(local, rule, padded, n, packed, m, shift, aligned(ROWS, blocks, LANES), rows, matrices)
    last = rows[(n - 1) % 2, MARGIN:]
    total = float(last.min() if rule.open_ends else last[-1])
    if total == np.inf:
        raise rule.no_path(n, m)
    return total


@kernel
def _warp(
    local: Local,
    rule: Rule,
    a: Floats,
    n: int,
    b: Floats,
    m: int,
    shift: Floats,
    strip: Floats,
    rows: Floats,
    matrices: Floats,
) -> None:
    """Work through A's items ROWS at a time. The lanes hold consecutive items of B."""
    keep = matrices.size > 0
    costs = strip.reshape((ROWS, strip.shape[1] * LANES))
    for top in range(0, n, ROWS):
        bottom = min(top + ROWS, n)
        low = 0 if keep else allowed(rule, top, n, m)[0]
        high = m if keep else allowed(rule, bottom - 1, n, m)[1]
        fill_local(local, a, top, b, low // LANES, (high + LANES - 1) // LANES, shift, strip)
        for i in range(top, bottom):
            low, high = allowed(rule, i, n, m)
            advance(rule, i, low, high, costs[i - top], rows[1 - i % 2], rows[i % 2])
            if keep:
                for j in range(m):
                    matrices[0, i, j] = costs[i - top, j]
                for j in range(low, high):
                    matrices[1, i, j] = rows[i % 2, j + MARGIN]
    # Left of the window, the last row still holds distances from earlier ones.
    for j in range(allowed(rule, n - 1, n, m)[0]):
        rows[(n - 1) % 2, j + MARGIN] = np.inf


@kernel
def _trace(rule: Rule, local: Floats, cumulative: Floats, j: int, path: Ints) -> int:
    """Walk back from column j of the last row, filling `path` from its end. Returns where the path starts.

    Ties go to the diagonal, then to (i − 1, j).
    """
    i, start = len(local) - 1, len(path) - 1
    path[start, 0], path[start, 1] = i, j
    while i > 0 or (j > 0 and not rule.open_ends):
        diagonal = cumulative[i - 1, j - 1] if i > 0 and j > 0 else np.inf
        if rule.step == SYMMETRIC2:
            diagonal += local[i, j]
        up = cumulative[i - 1, j] if i > 0 else np.inf
        back, over = (1, 2) if rule.step == ASYMMETRIC else (0, 1)
        third = cumulative[i - back, j - over] if j >= over else np.inf
        if diagonal <= up and diagonal <= third:
            back, over = 1, 1
        elif up <= third:
            back, over = 1, 0
        i, j, start = i - back, j - over, start - 1
        path[start, 0], path[start, 1] = i, j
    return start
