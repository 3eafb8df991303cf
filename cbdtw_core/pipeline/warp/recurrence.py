"""The recurrence of dynamic time warping, for one pair or for a pair in every lane."""

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.jit import helper
from cbdtw_core.compute.lanes import cell, get, lesser, put
from cbdtw_core.pipeline.warp.rules import ASYMMETRIC, NO_WINDOW, SYMMETRIC1, SYMMETRIC2, Rule

MARGIN = 2
"""Rows of cumulative distances start with this many forbidden cells, so that no step needs a bounds check."""


@helper
def advance(rule: Rule, i: int, low: int, high: int, local: Floats, above: Floats, row: Floats) -> None:
    """Fill columns low to high of row i of the cumulative matrix. Cells beyond `high` must be infinite."""
    put(row, low, np.inf)
    put(row, low + 1, np.inf)
    left, diagonal = get(row, low + 1), get(above, low + 1)
    if i == 0:
        for j in range(low, high):
            if j == 0 or rule.open_ends:
                left = get(local, j)
            else:
                left = left + (np.inf if rule.step == ASYMMETRIC else 0.0) + get(local, j)
            put(row, j + MARGIN, left)
    elif rule.step == SYMMETRIC1:
        for j in range(low, high):
            up = get(above, j + MARGIN)
            left = lesser(lesser(up, diagonal), left) + get(local, j)
            put(row, j + MARGIN, left)
            diagonal = up
    elif rule.step == SYMMETRIC2:
        for j in range(low, high):
            up, cost = get(above, j + MARGIN), get(local, j)
            left = lesser(lesser(up, diagonal + cost), left) + cost
            put(row, j + MARGIN, left)
            diagonal = up
    else:
        for j in range(low, high):
            up = get(above, j + MARGIN)
            put(row, j + MARGIN, lesser(lesser(up, diagonal), get(above, j)) + get(local, j))
            diagonal = up


@helper
def is_usual(rule: Rule) -> bool:
    """Whether `advance_strip` serves this rule."""
    return rule.window == NO_WINDOW and rule.step == SYMMETRIC1 and not rule.open_ends


@helper
def advance_strip(top: int, columns: int, strip: Floats, row: Floats) -> None:
    """Turn row top − 1 into row top + 3, with no window and the usual steps.

    Each cell waits for the one before it. Four rows at once give the processor something to do meanwhile.
    """
    first = second = third = fourth = cell(row, np.inf)
    diagonal = cell(row, np.inf if top else 0.0)
    for j in range(-MARGIN, 0 if top else columns):
        put(row, j + MARGIN, np.inf)
    for j in range(columns):
        up = get(row, j + MARGIN)
        one = lesser(lesser(diagonal, up), first) + get(strip[0], j)
        two = lesser(lesser(first, second), one) + get(strip[1], j)
        three = lesser(lesser(second, third), two) + get(strip[2], j)
        fourth = lesser(lesser(third, fourth), three) + get(strip[3], j)
        first, second, third, diagonal = one, two, three, up
        put(row, j + MARGIN, fourth)
