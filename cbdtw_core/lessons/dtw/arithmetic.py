"""DTW on series short enough to check by hand."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import comb
from typing import Any, NamedTuple

import numpy as np

from cbdtw_core.api import align
from cbdtw_core.base.arrays import Floats
from cbdtw_core.base.errors import InputError
from cbdtw_core.base.limits import MIN_SAMPLES
from cbdtw_core.base.settings import Settings
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.prepare import resample

Cell = tuple[int, int]
"""A sample of A and one of B, counted from 0. People count from 1."""

EXAMPLE = ("1 3 4 2 1", "1 1 2 4 3 1")
FEWEST_TYPED, MOST_TYPED, LARGEST = MIN_SAMPLES, 8, 99
LENGTH, MOST_SHIFT = 40, 12
_PLAIN = Settings(measure="dtw", scaling="none")


def warp(a: Floats, b: Floats, **changes: Any) -> Alignment:
    """DTW on the numbers as they stand, so that a cell's local distance is |a − b|."""
    return align(a, b, _PLAIN.but(**changes))


def banded(a: Floats, b: Floats, radius: int) -> Alignment:
    """DTW within a band. At radius 0, series of one length go in lock step."""
    return warp(a, b, window="band", radius=radius)


def values(alignment: Alignment) -> tuple[Floats, Floats]:
    a, b = alignment.prepared
    return a.values[:, 0], b.values[:, 0]


def open_cells(alignment: Alignment) -> int:
    """How many cells a path may visit, and so have to be computed."""
    return int(np.isfinite(alignment.cumulative).sum())


def least_radius(a: Floats, b: Floats) -> int:
    """The narrowest band that still holds a cheapest path."""
    best = warp(a, b).distance
    return next(r for r in range(max(len(a), len(b))) if np.isclose(banded(a, b, r).distance, best))


def parse_series(text: str, name: str) -> Floats:
    """Typed numbers, parted by spaces, commas or semicolons.

    >>> parse_series("1, 2.5 −3", "A")
    array([ 1. ,  2.5, -3. ])
    """
    words = re.findall(r"[^\s,;]+", text.replace("−", "-"))
    for word in words:
        # One decimal keeps every sum exact at the width that a cell can show.
        if not re.fullmatch(r"[-+]?(\d+\.?\d?|\.\d)", word) or abs(float(word)) > LARGEST:
            raise InputError(
                f"{name} holds {word[:20]!r}. Type numbers from −{LARGEST} to {LARGEST} with one decimal "
                "at most, such as 1 3 4.5."
            )
    if not FEWEST_TYPED <= len(words) <= MOST_TYPED:
        raise InputError(
            f"{name} has {len(words)} {'number' if len(words) == 1 else 'numbers'}. "
            f"Type {FEWEST_TYPED} to {MOST_TYPED}, with spaces between. The Alignment page takes longer series."
        )
    return np.array([float(word) for word in words])


def outline(series: Series, channel: str, length: int = LENGTH) -> Floats:
    """One channel at `length` samples, stretched to run from 0 to 1."""
    samples = resample(series.values[:, [series.channels.index(channel)]], length)[:, 0]
    return (samples - samples.min()) / (np.ptp(samples) or 1)


def digits(series: Series) -> str:
    """The first channel as a few digits, as if typed."""
    return " ".join(f"{9 * value:.0f}" for value in outline(series, series.channels[0], MOST_TYPED))


def bump() -> Floats:
    """A synthetic rise and dip, with room after it for the longest shift."""
    time = np.arange(LENGTH)
    return np.exp(-(((time - 9) / 3) ** 2)) - 0.5 * np.exp(-(((time - 18) / 3) ** 2))


def shifted(series: Floats, shift: int) -> Floats:
    """A copy that starts late: it holds the first value, and loses its end.

    >>> shifted(np.array([1.0, 2, 3, 4]), 2)
    array([1., 1., 1., 2.])
    """
    return np.pad(series, (shift, 0), mode="edge")[: len(series)]


def shifts(series: Floats) -> list[tuple[Alignment, Alignment]]:
    """For each shift, the series against its late copy: in lock step, and warped."""
    copies = (shifted(series, shift) for shift in range(MOST_SHIFT + 1))
    return [(banded(series, copy, 0), warp(series, copy)) for copy in copies]


def number(value: float) -> str:
    """A sum of typed numbers, without rounding's tail."""
    return f"{round(value, 6) + 0.0:g}".replace("-", "−")


def candidates(cell: Cell) -> list[Cell]:
    """The cells from which a path can enter, in the order that settles ties."""
    i, j = cell
    return [each for each in ((i - 1, j - 1), (i - 1, j), (i, j - 1)) if min(each) >= 0]


def cheapest(alignment: Alignment, cell: Cell) -> Cell | None:
    """The candidate that the cell's total builds on. The first cell has none."""
    return min(candidates(cell), key=lambda each: alignment.cumulative[each], default=None)


def working(alignment: Alignment, cell: Cell) -> str:
    """The sum that fills a cell.

    >>> working(warp(np.array([1, 3, 0]), np.array([2, -1, 0])), (1, 1))
    'C(2, 2) = |3 − (−1)| + min(1, 3, 2) = 5'
    """
    (i, j), (a, b) = cell, values(alignment)
    gap = f"|{number(a[i])} − {f'({number(b[j])})' if b[j] < 0 else number(b[j])}|"
    totals = [number(alignment.cumulative[each]) for each in candidates(cell)]
    terms = [gap, f"min({', '.join(totals)})"] if len(totals) > 1 else [gap, *totals]
    return f"C{named(cell)} = {' + '.join(terms)} = {number(alignment.cumulative[cell])}"


def named(cell: Cell) -> str:
    return f"({cell[0] + 1}, {cell[1] + 1})"


def best_path(alignment: Alignment) -> list[Cell]:
    return [(i, j) for i, j in alignment.path.tolist()]


def parse_path(text: str, shape: tuple[int, ...]) -> list[Cell]:
    """Typed cells, such as "1,1 2,2" or "(1, 1) (2, 2)".

    >>> parse_path("(1, 1) 2,3", (3, 3))
    [(0, 0), (1, 2)]
    """
    pair = r"(\d{1,3})\s*,\s*(\d{1,3})"
    if stray := re.sub(r"[\s(),;]+", " ", re.sub(pair, " ", text)).split():
        raise InputError(
            f"The path holds {stray[0][:20]!r}, which is not a cell. Write each as A's sample, a comma and "
            "B's sample, such as 1,1 2,2."
        )
    path = [(int(i) - 1, int(j) - 1) for i, j in re.findall(pair, text)]
    for i, j in path:
        if not (0 <= i < shape[0] and 0 <= j < shape[1]):
            raise InputError(
                f"Cell {named((i, j))} is outside the matrix. Keep A's sample within 1 to {shape[0]}, "
                f"and B's within 1 to {shape[1]}."
            )
    if len(path) > shape[0] * shape[1]:
        raise InputError(f"The path has {len(path)} cells, more than the matrix. Visit each cell once.")
    return path


def toggled(path: Sequence[Cell], cell: Cell) -> str:
    """The path as if typed, with `cell` added at its end, or taken out if it is there."""
    cells = [each for each in path if each != cell] if cell in path else [*path, cell]
    return " ".join(f"{i + 1},{j + 1}" for i, j in cells)


class Attempt(NamedTuple):
    """A learner's path, judged. `faults` says for each rule how it is broken, or None where it holds."""

    cost: float
    working: str
    faults: dict[str, str | None]
    verdict: str


def attempt(alignment: Alignment, path: Sequence[Cell]) -> Attempt:
    last = best_path(alignment)[-1]
    moves = [(np.subtract(to, at), f"{named(at)} to {named(to)}") for at, to in pairwise(path)]
    spans = bool(path) and (path[0], path[-1]) == ((0, 0), last)
    faults = {
        "Boundary": None if spans else f"start at (1, 1) and end at {named(last)}",
        "Monotonicity": next(
            (f"{name} does not go forward" for move, name in moves if move.min() < 0 or not move.any()), None
        ),
        "Continuity": next((f"{name} skips a sample" for move, name in moves if move.max() > 1), None),
    }
    terms = [float(alignment.local[cell]) for cell in path]
    excess = round(sum(terms) - alignment.distance, 6)
    if any(faults.values()):
        verdict = "Not a warping path yet."
    elif excess:
        verdict = f"A warping path, {number(excess)} dearer than DTW's {number(alignment.distance)}."
    else:
        verdict = "No path is cheaper: this is the DTW distance."
    return Attempt(sum(terms), " + ".join(map(number, terms)) or "0", faults, verdict)


def count_paths(rows: int, columns: int) -> int:
    """How many warping paths a matrix holds: a Delannoy number.

    >>> count_paths(3, 3)
    13
    """
    n, m = rows - 1, columns - 1
    return sum(comb(n, k) * comb(m, k) * 2**k for k in range(min(n, m) + 1))
