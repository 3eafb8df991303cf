"""What a distance means: how it stands among a collection's other distances."""

from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.retrieval.index import Index
from cbdtw_core.base.arrays import Floats, evenly

QUERIES = 64


class Populations(NamedTuple):
    """Distances between series of one class, and between series of different classes."""

    same: Floats
    other: Floats

    def shares_below(self, distance: float) -> tuple[float, float]:
        """How many of the same-class and of the other-class distances are smaller than this one."""
        return float(np.mean(self.same < distance)), float(np.mean(self.other < distance))


def populations(index: Index) -> Populations:
    """The distances from some labelled series, evenly spread, to all the other labelled ones."""
    labels = np.array(index.data.labels, dtype=object)
    known = np.flatnonzero([label is not None for label in labels])
    queries = known[evenly(len(known), QUERIES)]
    distances = index.distances([index.data[query] for query in queries])[:, known]
    same = labels[queries, None] == labels[known]
    return Populations(distances[same & (queries[:, None] != known)], distances[~same])
