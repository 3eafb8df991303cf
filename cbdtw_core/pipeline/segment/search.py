"""What a segmenter must supply, and the simplest one."""

from abc import ABC, abstractmethod

import numpy as np

from cbdtw_core.base.arrays import Ints


def even_cuts(length: int | Ints, count: int) -> Ints:
    """The bounds of `count` near-equal pieces; for a column of lengths, a row each."""
    return np.arange(count + 1) * length // count


class Search(ABC):
    """Finds the cuts of one series for any number of segments, keeping what serves the next request."""

    @abstractmethod
    def cuts(self, count: int) -> Ints:
        """count + 1 bounds, from 0 to the length. The series has room for twice as many of the shortest segments."""

    def notes(self, count: int) -> tuple[str, ...]:
        """What the user should know about those cuts."""
        return ()


class Equal(Search):
    """Pieces of one length, whatever is in them."""

    def __init__(self, length: int) -> None:
        self._length = length

    def cuts(self, count: int) -> Ints:
        return even_cuts(self._length, count)
