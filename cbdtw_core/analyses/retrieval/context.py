"""What a distance means: how it stands among a collection's other distances."""

from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.retrieval.index import Index
from cbdtw_core.base.arrays import Floats, evenly
from cbdtw_core.data.series import Series

QUERIES = 64
MAP_SIDE = 1500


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


class Clustering(NamedTuple):
    """Series in the order of their dendrogram, the distances in that order, and each link's four corners.

    `places` counts series from 0 and `heights` is in the distance's units.
    """

    members: tuple[Series, ...]
    distances: Floats
    places: Floats
    heights: Floats


def cluster(index: Index) -> Clustering:
    """Average-linkage clustering, which needs no labels. A large collection is thinned evenly first."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    members = [index.data[position] for position in evenly(len(index), MAP_SIDE)]
    stack = index.fit.stack(members)
    distances = index.fit.distances(stack, stack)
    merges = linkage(squareform((distances + distances.T) / 2, checks=False), "average")
    order = leaves_list(merges)
    # scipy's own dendrogram recurses, which a long chain of merges would overflow.
    places, heights = list(np.argsort(order).astype(float)), [0.0] * len(order) + list(merges[:, 2])
    children = merges[:, :2].astype(int)
    for left, right in children:
        places.append((places[left] + places[right]) / 2)
    corners = np.take(heights, children)
    return Clustering(
        tuple(members[position] for position in order),
        distances[np.ix_(order, order)],
        np.take(places, children).repeat(2, axis=1),
        np.column_stack([corners[:, 0], merges[:, 2], merges[:, 2], corners[:, 1]]),
    )
