"""What every segmenter has in common, and the simplest one."""

import numpy as np

from cbdtw_core.segmentation.costs import Cost
from cbdtw_core.series import Floats, Ints
from cbdtw_core.settings import Settings


def even_cuts(length: int, count: int) -> Ints:
    """The bounds of `count` near-equal pieces."""
    return np.arange(count + 1) * length // count


class Search:
    """Finds the cuts of one series for any number of segments, keeping what serves the next request.

    This base class cuts evenly.
    """

    def __init__(self, values: Floats, cost: Cost, shortest: int, settings: Settings) -> None:
        self.values, self.cost, self.shortest, self.settings = values, cost, shortest, settings

    def cuts(self, count: int) -> Ints:
        """count + 1 bounds, from 0 to the length. The series has at least 2 · count · shortest samples."""
        return even_cuts(len(self.values), count)

    def notes(self, count: int) -> tuple[str, ...]:
        """What the user should know about those cuts."""
        return ()
