"""A collection laid out for the eye: as a map, and as a tree."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from cbdtw_core.analyses.groups.partition import graph
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import kernel
from cbdtw_core.compute.parallel import checkpoint

TO_SCALE = 40
"""Up to this many series a map keeps their distances; beyond, where no plane could, it keeps their neighbours."""
_STEPS, _EARLY_STEPS, _LOOSENING_STEPS = 250, 60, 40
_ROOM = 0.18


def flattened(distances: Floats) -> Floats:
    """Count × 2 points: classical scaling, then for many series t-SNE's forces on the graph of neighbours."""
    count = len(distances)
    if count == 1:
        return np.zeros((1, 2))
    squares = distances**2
    inner = (squares.mean(axis=0) + squares.mean(axis=1, keepdims=True) - squares.mean() - squares) / 2
    values, vectors = eigh(inner, subset_by_index=(count - 2, count - 1))
    points = (vectors * np.sqrt(values.clip(0)))[:, ::-1].T.copy()
    if count <= TO_SCALE or not points.any():
        return points.T
    links = graph(distances)
    # Each series is held as firmly as any other, or an outlier would drift off and shrink the map.
    links /= links.sum(axis=1, keepdims=True)
    links = (links + links.T) / (2 * count)
    points /= points[0].std()
    velocity, pull, push = (np.zeros_like(points) for _ in range(3))
    for step in range(_STEPS):
        checkpoint()
        total = forces(points, links, pull, push)
        strength = 4 if step < _EARLY_STEPS else 1.5
        velocity = 0.8 * velocity + count / strength * (strength * pull + push / total)
        points += velocity
    return _loosened(points, links).T


def _loosened(points: Floats, links: Floats) -> Floats:
    """Points that would hide each other, pushed about a marker apart."""
    home = points * points.shape[1] ** 0.5 / (_ROOM * np.ptp(points, axis=1).max())
    points, pull, push = home.copy(), np.zeros_like(home), np.zeros_like(home)
    for _ in range(_LOOSENING_STEPS):
        forces(points, links, pull, push)
        points += 0.5 * push + 0.05 * (home - points)
    return points


@kernel
def forces(points: Floats, links: Floats, pull: Floats, push: Floats) -> float:
    """Fill in the two halves of t-SNE's gradient for 2 × count points. Returns what `push` is to be divided by."""
    x, y, total = points[0], points[1], 0.0
    for i in range(len(x)):
        pull_x = pull_y = push_x = push_y = 0.0
        for j in range(len(x)):
            across, up = x[j] - x[i], y[j] - y[i]
            near = 1 / (1 + across * across + up * up)
            pull_x += links[i, j] * near * across
            pull_y += links[i, j] * near * up
            push_x -= near * near * across
            push_y -= near * near * up
            total += near
        pull[0, i], pull[1, i], push[0, i], push[1, i] = pull_x, pull_y, push_x, push_y
    return total - len(x)


class Tree(NamedTuple):
    """Average linkage: the series' positions in the dendrogram's order, and the distances in that order.

    `places` (counting leaves from 0) and `heights` (in the distance's units) hold each link's four corners.
    """

    positions: Ints
    distances: Floats
    places: Floats
    heights: Floats

    @classmethod
    def of(cls, positions: Ints, distances: Floats) -> "Tree":
        if len(positions) == 1:
            return cls(positions, distances, np.empty((0, 4)), np.empty((0, 4)))
        merges = linkage(squareform(distances, checks=False), "average")
        order, children = leaves_list(merges), merges[:, :2].astype(int)
        # scipy's own dendrogram recurses, which a long chain of merges would overflow.
        places = list(np.argsort(order).astype(float))
        for left, right in children:
            places.append((places[left] + places[right]) / 2)
        feet = np.append(np.zeros(len(order)), merges[:, 2])[children]
        heights = np.column_stack([feet[:, 0], merges[:, 2], merges[:, 2], feet[:, 1]])
        return cls(
            positions[order],
            distances[np.ix_(order, order)],
            np.take(places, children).repeat(2, axis=1),
            heights,
        )
