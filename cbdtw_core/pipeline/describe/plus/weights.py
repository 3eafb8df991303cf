"""Weights that need no labels: a feature counts for more the better that near neighbours agree on it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints, evenly
from cbdtw_core.pipeline.describe.plus import tuning
from cbdtw_core.pipeline.describe.plus.features import Extractor, Features
from cbdtw_core.pipeline.warp import batch, pair
from cbdtw_core.pipeline.warp.local import EUCLIDEAN, Items, Local
from cbdtw_core.pipeline.warp.rules import Rule

LOCAL = Local(EUCLIDEAN)


class Maps(NamedTuple):
    """Linear maps from features to what is compared: a matrix each, or for `wholes` the diagonal of one."""

    segments: Floats
    wholes: Floats

    def __call__(self, features: Features) -> list[Items]:
        rows = features.segments @ self.segments
        if self.wholes.ndim == 1:
            wholes = (features.wholes * self.wholes)[:, self.wholes > 0]
        else:
            wholes = features.wholes @ self.wholes
        return [
            Items(rows[start:stop], whole)
            for start, stop, whole in zip(features.starts, features.starts[1:], wholes, strict=False)
        ]


def by_agreement(extract: Extractor) -> Maps:
    """Weight the features that need no labels by their variance over their variance between neighbours."""
    features = extract.stored
    in_segments, in_wholes = ~extract.segment_columns.needs_labels, ~extract.whole_columns.needs_labels
    segments, wholes = features.segments[:, in_segments], features.wholes[:, in_wholes]
    maps, count = Maps(np.eye(len(in_segments))[:, in_segments], in_wholes.astype(float)), len(wholes)
    if count > 1:
        # Probes are spread by content, so that the order of the collection does not matter.
        items, probes = (
            maps(features),
            np.argsort(np.linalg.norm(wholes, axis=1))[evenly(count, tuning.PROBES)],
        )
        apart = distances([items[probe] for probe in probes], items)
        apart[np.arange(len(probes)), probes] = np.inf
        nearest = np.argsort(apart, axis=1, kind="stable")[:, : min(tuning.NEIGHBOURS, count - 1)]
        a, b = probes.repeat(nearest.shape[1]), nearest.ravel()
        i, j = matched(items, features.starts, a, b)
        maps.segments[:] *= _agreement(segments, segments[i] - segments[j], count)
        maps.wholes[in_wholes] = _agreement(wholes, wholes[a] - wholes[b], count)
    strength = (features.segments @ maps.segments).var(axis=0)
    # Features that tie, as those of copied channels do, stay or go together.
    return Maps(maps.segments[:, strength >= np.sort(strength)[-tuning.KEPT :][0] * (1 - 1e-6)], maps.wholes)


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
    weights = total / (near + (tuning.DISAGREEMENT_FLOOR + 2 / count) * total)
    return weights * np.sqrt(total.sum() / (total @ weights**2))
