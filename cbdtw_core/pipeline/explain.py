"""One cell of the matrix, worked out so that it can be checked by hand."""

from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.pca import principal_angles
from cbdtw_core.pipeline.alignment import Alignment


class Cell(NamedTuple):
    """Item i of A against item j of B.

    `angles` are the principal angles between their planes, in degrees. `working` is the sum that
    gives `local`, in LaTeX.
    """

    i: int
    j: int
    local: float
    cumulative: float
    on_path: bool
    angles: Floats
    working: str

    @property
    def total(self) -> str:
        """The cumulative distance, in a sentence."""
        if np.isinf(self.cumulative):
            return "No path may visit this cell."
        return f"The cheapest way to this cell costs {self.cumulative:.4g} in all."


def explain(alignment: Alignment, i: int, j: int) -> Cell:
    local, angles = float(alignment.local[i, j]), np.empty(0)
    if alignment.segmentations:
        a, b = alignment.segmentations
        angles = principal_angles(a.axes[i], b.axes[j])
    first, second = alignment.pieces
    terms = alignment.description.working(first, second, i, j)
    on_path = bool((alignment.path == (i, j)).all(axis=1).any())
    working = rf"D({i + 1}, {j + 1}) = {terms} = {local:.4g}"
    return Cell(i, j, local, float(alignment.cumulative[i, j]), on_path, angles, working)
