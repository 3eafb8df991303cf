"""DTW on series short enough to check by hand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbdtw_core.api import align
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.limits import MIN_SAMPLES
from cbdtw_core.base.settings import Settings
from cbdtw_core.data.series import Series
from cbdtw_core.lessons import typed
from cbdtw_core.lessons.board import Cell, named
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.prepare import resample

EXAMPLE = ("1 3 4 2 1", "1 1 2 4 3 1")
TYPED, LARGEST = range(MIN_SAMPLES, 9), 99
LENGTH, SHIFTS = 40, 12
MOST_SAMPLES = 1500
"""Each move of a slider fills a whole matrix, which past this is no longer instant."""
PLAIN = Settings(measure="dtw", scaling="none")


def warp(a: Floats, b: Floats) -> Alignment:
    """DTW on the numbers as they stand, so that a cell's local distance is |a − b|."""
    return align(a, b, PLAIN)


def values(alignment: Alignment) -> tuple[Floats, Floats]:
    a, b = alignment.prepared
    return a.values[:, 0], b.values[:, 0]


def about(alignment: Alignment) -> str:
    return "A = {} and B = {}.".format(*(" ".join(map(exact, series)) for series in values(alignment)))


def parse_series(text: str, name: str) -> Floats:
    return np.array(typed.row(text, name, TYPED, LARGEST))


def own(series: Series, channel: str) -> Floats:
    """One channel, sample for sample up to a limit, on a scale from 0 to 1. Without that channel, the first."""
    column = series.channels.index(channel) if channel in series.channels else 0
    return _from_0_to_1(series.values[:MOST_SAMPLES, column])


def own_notes(used: Sequence[Series], channel: str) -> list[str]:
    """What `own` does to these series that a reader would not expect."""
    notes = [
        f"{each.name} has no {channel}, so it gives {each.channels[0]}."
        for each in used
        if channel not in each.channels
    ]
    if max(map(len, used)) > MOST_SAMPLES:
        notes.append(f"To keep it quick, the lesson uses the first {MOST_SAMPLES:,} samples.")
    return notes


def digits(series: Series) -> str:
    """The first channel as if typed: as it is where it could have been, and else as a few digits."""
    column = series.values[:, 0]
    if len(column) not in TYPED or (abs(column) > LARGEST).any() or (column.round(1) != column).any():
        column = np.round(9 * _from_0_to_1(resample(column[:, None], min(len(column), TYPED[-1]))[:, 0]))
    return " ".join(map(exact, column))


def bump() -> Floats:
    """A synthetic rise and dip, with exact zeros after it for the longest shift."""
    time = np.arange(LENGTH)
    return np.round(np.exp(-(((time - 9) / 3) ** 2)) - 0.5 * np.exp(-(((time - 18) / 3) ** 2)), 3)


def shifted(series: Floats, shift: int) -> Floats:
    """A copy that starts late: it holds the first value, and loses its end.

    >>> shifted(np.array([1.0, 2, 3, 4]), 2)
    array([1., 1., 1., 2.])
    """
    return np.pad(series, (shift, 0), mode="edge")[: len(series)]


class Shift(NamedTuple):
    """A series against a copy that is so many samples `late`: both distances, and DTW's path."""

    late: int
    rigid: float
    warped: float
    path: Ints


def shifts(series: Floats) -> list[Shift]:
    """From no shift to three tenths of the series."""
    most, found = max(len(series) * SHIFTS // LENGTH, 1), []
    for late in np.unique(np.arange(SHIFTS + 1) * most // SHIFTS).tolist():
        alignment = warp(series, shifted(series, late))
        found.append(Shift(late, float(alignment.local.trace()), alignment.distance, alignment.path))
    return found


def exact(value: float) -> str:
    """A sum of typed numbers, without rounding's tail."""
    return f"{round(value, 6) + 0.0:g}".replace("-", "−")


def candidates(cell: Cell) -> list[Cell]:
    """The cells from which a path can enter, in the order that settles ties."""
    i, j = cell
    return [each for each in ((i - 1, j - 1), (i - 1, j), (i, j - 1)) if min(each) >= 0]


def cheapest(cumulative: Floats, cell: Cell) -> Cell | None:
    """The candidate that the cell's total builds on. The first cell has none."""
    return min(candidates(cell), key=lambda each: cumulative[each], default=None)


def gap(alignment: Alignment, cell: Cell) -> str:
    """A cell's own distance, written out."""
    (i, j), (a, b) = cell, values(alignment)
    return f"|{exact(a[i])} − {f'({exact(b[j])})' if b[j] < 0 else exact(b[j])}|"


def working(alignment: Alignment, cell: Cell) -> str:
    """The sum that fills a cell.

    >>> working(warp(np.array([1, 3, 0]), np.array([2, -1, 0])), (1, 1))
    'C(2, 2) = |3 − (−1)| + min(1, 3, 2) = 5'
    """
    own, totals = gap(alignment, cell), [exact(alignment.cumulative[each]) for each in candidates(cell)]
    terms = [own, f"min({', '.join(totals)})"] if len(totals) > 1 else [own, *totals]
    return f"C{named(cell)} = {' + '.join(terms)} = {exact(alignment.cumulative[cell])}"


def best_path(alignment: Alignment) -> list[Cell]:
    return [(i, j) for i, j in alignment.path.tolist()]


def _from_0_to_1(samples: Floats) -> Floats:
    return (samples - samples.min()) / (np.ptp(samples) or 1)
