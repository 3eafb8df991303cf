"""What the stored labels teach: the directions that tell classes apart, and votes for each class."""

from collections.abc import Sequence

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints, evenly
from cbdtw_core.pipeline.describe.plus import tuning
from cbdtw_core.pipeline.describe.plus.features import Features
from cbdtw_core.pipeline.describe.plus.weights import Maps, distances, matched
from cbdtw_core.pipeline.warp.local import Items


class Discriminant:
    """Shrinkage LDA on the segments and on the wholes, then ridge regression from distances to class votes.

    It learns from the series at `members`, whose classes are `codes`. `aligned` are all the series' items
    without labels, which say which segments of two classmates correspond.
    """

    def __init__(self, features: Features, aligned: Sequence[Items], members: Ints, codes: Ints) -> None:
        codes = np.unique(codes, return_inverse=True)[1]
        self.maps = Maps(
            _segment_map(features, aligned, members, codes), _whole_map(features.wholes[members], codes) / 2
        )
        everything = self.maps(features)
        items = [everything[member] for member in members]
        self._landmarks = [
            items[k] for k in np.argsort(codes, kind="stable")[evenly(len(codes), tuning.LANDMARKS)]
        ]
        apart = distances(items, self._landmarks)
        self._width = apart.mean() + 1e-12
        nearness = np.exp(-apart / self._width)
        self._typical = nearness.mean(axis=0)
        nearness -= self._typical
        ridge = nearness.T @ nearness + tuning.RIDGE * np.eye(len(self._landmarks))
        self._votes = np.linalg.solve(ridge, nearness.T @ np.eye(codes.max() + 1)[codes])

    def __call__(self, items: Sequence[Items]) -> list[Items]:
        """Add the votes to items that have been through `maps`."""
        votes = (np.exp(-distances(items, self._landmarks) / self._width) - self._typical) @ self._votes
        return [
            Items(tuning.BESIDE_VOTES * rows, np.append(tuning.BESIDE_VOTES * whole, vote))
            for (rows, whole), vote in zip(items, votes, strict=True)
        ]


def is_learnable(codes: Ints) -> bool:
    """Whether there are two classes, and two series of one."""
    return 1 < len(np.unique(codes)) < len(codes)


def beats_chance(features: Features, aligned: Sequence[Items], members: Ints, codes: Ints) -> bool:
    """Whether each half's model classifies the other half three standard errors above chance.

    Classes that are too small to halve get the benefit of the doubt.
    """
    order = np.argsort(codes, kind="stable")[evenly(len(codes), tuning.LANDMARKS)]
    halves = order[::2], order[1::2]
    if len(order) < tuning.ENOUGH_TO_CHECK * (codes.max() + 1) or not all(
        is_learnable(codes[half]) for half in halves
    ):
        return True
    chance, right = np.sum((np.bincount(codes) / len(codes)) ** 2), 0
    needed = min(len(order) * chance + 3 * np.sqrt(len(order) * chance * (1 - chance)), len(order) - 1)
    for taught, tested in (halves, halves[::-1]):
        model = Discriminant(features, aligned, members[taught], codes[taught])
        items = model.maps(features)
        apart = distances(*(model([items[member] for member in members[half]]) for half in (tested, taught)))
        right += int(np.sum(codes[taught][apart.argmin(axis=1)] == codes[tested]))
        if right > needed:
            return True
    return False


def _segment_map(features: Features, aligned: Sequence[Items], members: Ints, codes: Ints) -> Floats:
    """LDA in which a class is the segments that warping matches between classmates."""
    a, b = np.nonzero(np.triu(codes[:, None] == codes, 1))
    some = evenly(len(a), tuning.PAIRS)
    i, j = matched(aligned, features.starts, members[a[some]], members[b[some]])
    gaps = features.segments[i] - features.segments[j]
    values = np.concatenate([features.segments[features.starts[k] : features.starts[k + 1]] for k in members])
    within, total = gaps.T @ gaps / (2 * len(gaps)), np.cov(values.T, bias=True)
    whiten = np.linalg.inv(np.linalg.cholesky(_shrunk(within, total.diagonal())))
    ratios, directions = np.linalg.eigh(whiten @ (total - within) @ whiten.T)
    return _faded(whiten.T @ directions[:, -tuning.DIRECTIONS :], ratios[-tuning.DIRECTIONS :], values)


def _whole_map(values: Floats, codes: Ints) -> Floats:
    """Ordinary LDA, solved in the span of the class means."""
    sizes = np.bincount(codes)
    centres = np.eye(len(sizes))[codes].T @ values / sizes[:, None]
    gaps, between = (
        values - centres[codes],
        (centres - values.mean(axis=0)) * np.sqrt(sizes / len(codes))[:, None],
    )
    within = gaps.T @ gaps / (len(codes) - len(sizes))
    solved = np.linalg.solve(_shrunk(within, within.diagonal() + np.sum(between**2, axis=0)), between.T)
    ratios, directions = np.linalg.eigh(between @ solved)
    real = ratios > 1e-9 * ratios[-1] + 1e-12
    return _faded(solved @ directions[:, real] / np.sqrt(ratios[real]), ratios[real], values)


def _shrunk(within: Floats, total: Floats) -> Floats:
    """Towards its diagonal, so that a few examples a class cannot make any direction look perfect."""
    diagonal = tuning.SHRINKAGE * (within.diagonal() + 0.02 * total) + 1e-3 * total.mean() + 1e-12
    return (1 - tuning.SHRINKAGE) * within + np.diag(diagonal)


def _faded(directions: Floats, ratios: Floats, values: Floats) -> Floats:
    """Directions that hardly separate the classes fade away; the result has a total variance of 1."""
    weighted = directions * np.sqrt(ratios.clip(0) / (1 + ratios.clip(0)))
    return weighted / np.sqrt((values @ weighted).var(axis=0).sum() + 1e-12)
