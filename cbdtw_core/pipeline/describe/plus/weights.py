"""Weights that need no labels: a feature counts for more the better that near neighbours agree on it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints, evenly
from cbdtw_core.pipeline.describe.plus.features import Features
from cbdtw_core.pipeline.warp import batch, pair
from cbdtw_core.pipeline.warp.local import EUCLIDEAN, Items, Local
from cbdtw_core.pipeline.warp.rules import Rule

LOCAL = Local(EUCLIDEAN)
_PROBES, _NEIGHBOURS, _KEPT = 128, 8, 32


class Maps(NamedTuple):
    """Linear maps from features to what is compared. `wholes` is a matrix, or the diagonal of one."""

    segments: Floats
    wholes: Floats

    def __call__(self, features: Features) -> list[Items]:
        rows, wholes = (
            features.segments[:, : len(self.segments)] @ self.segments,
            features.wholes[:, : len(self.wholes)],
        )
        wholes = wholes * self.wholes if self.wholes.ndim == 1 else wholes @ self.wholes
        return [
            Items(rows[start:stop], whole)
            for start, stop, whole in zip(features.starts, features.starts[1:], wholes, strict=False)
        ]


def by_agreement(features: Features, plain: tuple[int, int]) -> Maps:
    """Weight the first `plain` features by their variance over their variance between neighbours."""
    segments, wholes = features.segments[:, : plain[0]], features.wholes[:, : plain[1]]
    maps, count = Maps(np.eye(plain[0]), np.ones(plain[1])), len(wholes)
    if count > 1:
        # Probes are spread by content, so that the order of the collection does not matter.
        items, probes = maps(features), np.argsort(np.linalg.norm(wholes, axis=1))[evenly(count, _PROBES)]
        apart = distances([items[probe] for probe in probes], items)
        apart[np.arange(len(probes)), probes] = np.inf
        nearest = np.argsort(apart, axis=1, kind="stable")[:, : min(_NEIGHBOURS, count - 1)]
        a, b = probes.repeat(nearest.shape[1]), nearest.ravel()
        i, j = matched(items, features.starts, a, b)
        maps = Maps(
            np.diag(_agreement(segments, segments[i] - segments[j], count)),
            _agreement(wholes, wholes[a] - wholes[b], count),
        )
    strength = segments.var(axis=0) * maps.segments.diagonal() ** 2
    # Features that tie, as those of copied channels do, stay or go together.
    return Maps(maps.segments[:, strength >= np.sort(strength)[-_KEPT:][0] * (1 - 1e-6)], maps.wholes)


def distances(a: Sequence[Items], b: Sequence[Items]) -> Floats:
    return batch.distances(batch.Stack.of(a), batch.Stack.of(b), LOCAL, Rule())


def matched(items: Sequence[Items], starts: Ints, a: Ints, b: Ints) -> Ints:
    """2 × k: the rows of the segments that warping matches in each pair of series a[n], b[n]."""
    paths = [
        pair.warp(items[p], items[q], LOCAL, Rule()).path + starts[[p, q]] for p, q in zip(a, b, strict=True)
    ]
    return np.concatenate(paths).T


def _agreement(values: Floats, differences: Floats, count: int) -> Floats:
    """The fewer the series, the nearer the weights stay to equal. The total variance does not change."""
    total, near = values.var(axis=0) + 1e-9, np.mean(differences**2, axis=0) / 2 + 1e-9
    weights = total / (near + (0.02 + 2 / count) * total)
    return weights * np.sqrt(total.sum() / (total @ weights**2))
