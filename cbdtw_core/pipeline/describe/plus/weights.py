"""Weights that need no labels: a feature counts for more the better that near neighbours agree on it."""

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

    def __call__(self, features: Features) -> Features:
        if self.wholes.ndim == 1:
            wholes = (features.wholes * self.wholes)[:, self.wholes > 0]
        else:
            wholes = features.wholes @ self.wholes
        return Features(features.segments @ self.segments, features.starts, wholes)


def by_agreement(extract: Extractor) -> Maps:
    """Weight the features that need no labels by their variance over their variance between neighbours."""
    in_segments, in_wholes = ~extract.segment_columns.needs_labels, ~extract.whole_columns.needs_labels
    maps = Maps(np.eye(len(in_segments))[:, in_segments], in_wholes.astype(float))
    segments, starts, wholes = features = maps(extract.stored)
    if (count := len(wholes)) > 1:
        a, b = _near_pairs(features)
        some = evenly(len(a), max(tuning.PROBES // 4, tuning.MATCHES * count // len(segments)))
        items = as_items(features)
        paths = (
            pair.warp(items[p], items[q], LOCAL, Rule()).path + starts[[p, q]]
            for p, q in zip(a[some], b[some], strict=True)
        )
        i, j = np.concatenate(list(paths)).T
        maps.segments[:] *= _agreement(segments, segments[i] - segments[j], count)
        maps.wholes[in_wholes] = _agreement(wholes, wholes[a] - wholes[b], count)
    strength = segments.var(axis=0) * maps.segments.sum(axis=0) ** 2
    # Features that tie, as those of copied channels do, stay or go together.
    kept = strength >= np.sort(strength)[-tuning.KEPT :][0] * (1 - 1e-6)
    return Maps(maps.segments[:, kept], maps.wholes)


def as_items(features: Features) -> list[Items]:
    segments, starts, wholes = features
    return list(map(Items, np.split(segments, starts[1:-1]), wholes))


def outlined(features: Features, most: int, some: Ints | slice = slice(None)) -> batch.Stack:
    """Some of the series, with at most so many segments each."""
    return batch.Stack.of(list(map(Items, features.outlines(most)[some], features.wholes[some])))


def distances(a: batch.Stack, b: batch.Stack) -> Floats:
    return batch.distances(a, b, LOCAL, Rule())


def _near_pairs(features: Features) -> tuple[Ints, Ints]:
    """Each probe with each of its nearest series."""
    order = features.order()
    probes = order[evenly(len(order), tuning.PROBES)]
    apart = distances(outlined(features, tuning.COARSE, probes), outlined(features, tuning.COARSE))
    apart[np.arange(len(probes)), probes] = np.inf
    nearest = np.argsort(apart, axis=1)[:, : min(tuning.NEIGHBOURS, len(order) - 1)]
    return np.tile(probes, nearest.shape[1]), nearest.T.ravel()


def _agreement(values: Floats, differences: Floats, count: int) -> Floats:
    """The fewer the series, the nearer the weights stay to equal. The total variance does not change."""
    total, near = values.var(axis=0) + 1e-9, np.mean(differences**2, axis=0) / 2 + 1e-9
    weights = total / (near + (tuning.DISAGREEMENT_FLOOR + 2 / count) * total)
    return weights * np.sqrt(total.sum() / (total @ weights**2))
