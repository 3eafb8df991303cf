"""Finds the groups among some series, and says which of them any other series joins."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbdtw_core.analyses.groups import partition, tuning
from cbdtw_core.analyses.groups.average import Average
from cbdtw_core.analyses.groups.units import Units
from cbdtw_core.analyses.groups.usual import heeded
from cbdtw_core.base.arrays import Floats, Ints, evenly
from cbdtw_core.base.errors import InputError
from cbdtw_core.compute.parallel import Progress, quietly, within
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.warp.batch import Stack
from cbdtw_core.pipeline.warp.local import EUCLIDEAN, Items

_BLOCK = 1024


class Nearest(NamedTuple):
    """For each of some series, its nearest landmarks and the distances to them, nearest first."""

    positions: Ints
    distances: Floats

    @classmethod
    def of(cls, distances: Floats, most: int) -> "Nearest":
        positions = np.argsort(distances, axis=1, kind="stable")[:, :most].copy()
        return cls(positions, np.take_along_axis(distances, positions, axis=1))

    @property
    def shares(self) -> Floats:
        """Each one's say. A landmark at no distance has it all."""
        say = ((self.distances[:, :1] + 1e-100) / (self.distances + 1e-100)) ** 2
        return say / say.sum(axis=1, keepdims=True)


class Sorter:
    """The groups of the landmarks.

    Attributes:
        distances: between the landmarks, by the measure.
        labels: each landmark's group.
    """

    def __init__(
        self,
        fit: Fit,
        series: Sequence[Series],
        landmarks: Sequence[Items],
        k: int | None,
        progress: Progress,
    ) -> None:
        self.fit, self._landmarks = fit, landmarks
        self._weights: Items | None = None
        self.distances = self._apart(landmarks, within(progress, 0, 0.35))
        distinct = len(landmarks) - int(np.tril(self.distances == 0, -1).any(axis=1).sum())
        if k and k > distinct:
            differ = (
                "all the series are alike" if distinct == 1 else f"only {distinct:,} of the series differ"
            )
            raise InputError(f"There cannot be {k:,} groups: {differ}. Ask for at most {distinct:,}.")
        if k == 1 or distinct == 1:
            self.labels = np.zeros(len(landmarks), np.int64)
        elif partition.is_few(len(landmarks), k) or (k and partition.is_few(distinct, k)):
            self.labels = partition.by_tree(self.distances, k)
        else:
            self.labels = self._by_graph(k, progress)
        if k is None and self.labels.any() and self._differ_in_pace_alone(series):
            self.labels = np.zeros_like(self.labels)

    def nearest(self, members: Sequence[Items], progress: Progress = quietly, sharp: bool = True) -> Nearest:
        """The nearest landmarks: by the features that tell the groups apart or, unless `sharp`, by the measure."""
        weighted = self._weighted if sharp else list
        stack, blocks = Stack.of(weighted(self._landmarks)), []
        for start in range(0, len(members), _BLOCK):
            share = within(progress, start / len(members), min((start + _BLOCK) / len(members), 1))
            block = self.fit.distances(Stack.of(weighted(members[start : start + _BLOCK])), stack, share)
            blocks.append(Nearest.of(block, tuning.VOTERS))
        return Nearest(*map(np.concatenate, zip(*blocks, strict=True)))

    def vote(self, nearest: Nearest) -> Ints:
        votes = np.zeros((len(nearest.positions), self.labels.max() + 1))
        np.add.at(votes, (np.arange(len(votes))[:, None], self.labels[nearest.positions]), nearest.shares)
        return votes.argmax(axis=1)

    def _by_graph(self, k: int | None, progress: Progress) -> Ints:
        """Groups often differ in a few features among many, so a first cut says which to look at for a second."""
        landmarks, links = self._landmarks, partition.graph(self.distances)
        if landmarks[0].whole.size:
            # What is said of a whole series can drown its course, which therefore gets links of its own.
            courses = self._apart([Items(each.rows) for each in landmarks], within(progress, 0.35, 0.65))
            links = (links + partition.graph(courses)) / 2
        labels = partition.by_graph(links, k) if k else partition.likeliest(links, self.distances)
        is_tabular = len({len(each.rows) for each in landmarks}) == 1 and self.fit.measure.items == "segments"
        if not (labels.any() and is_tabular and self.fit.description.local.formula == EUCLIDEAN):
            return labels
        self._weights = Items(*(_explained(np.array(part), labels) for part in zip(*landmarks, strict=True)))
        links += partition.graph(self._apart(self._weighted(landmarks), within(progress, 0.65, 1)))
        return partition.by_graph(links, labels.max() + 1)

    def _differ_in_pace_alone(self, series: Sequence[Series]) -> bool:
        """One shape at all manner of paces is one kind, unless the paces fall clearly apart."""
        if (
            self.fit.measure.pairing != "warp"
            or partition.silhouette(self.distances, self.labels) >= tuning.CLEAR
        ):
            return False
        some = evenly(len(series), tuning.PACE_SAMPLE)
        units, labels = (
            Units(series, some, heeded(self.fit.settings)),
            np.unique(self.labels[some], return_inverse=True)[1],
        )
        before, after = (
            _between(outlines[:, :, : len(units.channels)], labels).sum()
            for outlines in (units.example_outlines, Average.of(units, quietly).outlines)
        )
        return bool(after < tuning.PACE_ALONE * before)

    def _weighted(self, members: Sequence[Items]) -> list[Items]:
        if (weights := self._weights) is None:
            return list(members)
        return [Items(each.rows * weights.rows, each.whole * weights.whole) for each in members]

    def _apart(self, members: Sequence[Items], progress: Progress) -> Floats:
        stack = Stack.of(members)
        distances = self.fit.distances(stack, stack, progress)
        distances = (distances + distances.T) / 2
        # Copies of one series may differ by rounding.
        distances[distances <= 1e-9 * distances.max()] = 0
        np.fill_diagonal(distances, 0)
        return distances


def _between(features: Floats, labels: Ints) -> Floats:
    """The variance, over the series (the first axis), of their groups' means."""
    means = np.array([features[labels == group].mean(axis=0) for group in range(labels.max() + 1)])
    return means[labels].var(axis=0)


def _explained(features: Floats, labels: Ints) -> Floats:
    """For each feature (the last axis), the share of its variance over the series that lies between the groups."""
    between, total = _between(features, labels), features.var(axis=0)
    if features.ndim == 3:
        between, total = between.sum(axis=0), total.sum(axis=0)
    return between / (total + 1e-12)
