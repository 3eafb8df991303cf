"""CbDTW+ as a description: D(i, j) = ‖fᵢ − f′ⱼ‖ + ‖g − g′‖, for segment features f and whole-series features g."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.errors import InputError
from cbdtw_core.pipeline.describe.description import Describing, Description
from cbdtw_core.pipeline.describe.plus.features import Extractor, Features
from cbdtw_core.pipeline.describe.plus.learning import Discriminant, beats_chance, is_learnable
from cbdtw_core.pipeline.describe.plus.weights import LOCAL, by_agreement
from cbdtw_core.pipeline.segment import Segmentation
from cbdtw_core.pipeline.warp.local import Items

_SEGMENT_PARTS = ("place", "direction", "correlation")


class Plus(Description[Segmentation]):
    needs_examples = True
    local = LOCAL

    def __init__(self, examples: Sequence[Segmentation], describing: Describing) -> None:
        self._channels = describing.channels
        self._extract = Extractor(examples, rich=describing.learn)
        self._maps = self._unlabelled = by_agreement(self._extract)
        self._discriminant: Discriminant | None = None

    @property
    def learned(self) -> bool:
        """Whether labels shaped it: False before `taught`, and after it where it declined."""
        return self._discriminant is not None

    def taught(self, labels: Sequence[str | None]) -> Self:
        members = np.flatnonzero([label is not None for label in labels])
        if not members.size:
            raise InputError(
                "There are no labels to learn from. Store labelled series, or turn learning off."
            )
        codes = np.unique([label for label in labels if label is not None], return_inverse=True)[1]
        examples = self._extract.stored, self._unlabelled(self._extract.stored), members, codes
        taught = copy(self)
        if is_learnable(codes) and beats_chance(*examples):
            taught._discriminant = Discriminant(*examples)
            taught._maps = taught._discriminant.maps
        else:
            taught.notes = (
                "The labels were too few, or no better than chance, so CbDTW+ did not learn from them.",
            )
        return taught

    def __call__(self, pieces: Sequence[Segmentation]) -> list[Items]:
        return self._items(self._extract(pieces))

    def examples(self) -> list[Items]:
        return self._items(self._extract.stored)

    def _items(self, features: Features) -> list[Items]:
        items = self._maps(features)
        return self._discriminant(items) if self._discriminant else items

    def working(self, a: Segmentation, b: Segmentation, i: int, j: int) -> str:
        parts = self.parts(a, b, np.array([[i, j]]))
        return " + ".join(
            rf"\underbrace{{{amounts[0]:.3g}}}_{{\text{{{name}}}}}" for name, amounts in parts.items()
        )

    def importance(self) -> tuple[dict[str, float], dict[str, float]]:
        """Each part's and each channel's share of the variance that the weighted features bring."""
        features, maps = self._extract.stored, self._maps
        segments = features.segments.var(axis=0) * np.sum(maps.segments**2, axis=1)
        wholes = features.wholes.var(axis=0) * np.sum(maps.wholes.reshape(len(maps.wholes), -1) ** 2, axis=1)
        total = segments.sum() + wholes.sum() or 1.0
        parts = {name: segments[self._members(name)].sum() for name in _SEGMENT_PARTS} | {
            "whole series": wholes.sum()
        }
        channels = (
            segments @ self._extract.segment_columns.shares + wholes @ self._extract.whole_columns.shares
        )
        ranked = sorted(zip(self._channels, channels / total, strict=True), key=lambda each: -each[1])
        return {name: share / total for name, share in parts.items()}, dict(ranked)

    def _members(self, part: str) -> Ints:
        return np.flatnonzero(self._extract.segment_columns.parts == part)

    def parts(self, a: Segmentation, b: Segmentation, cells: Ints) -> dict[str, Floats]:
        """Each norm is shared out in proportion to its parts' squares."""
        (i, j), features = cells.T, self._extract([a, b])
        first, second = self._items(features)
        gaps = features.segments[i] - features.segments[len(a) + j]
        squares = {
            name: np.sum((gaps[:, (k := self._members(name))] @ self._maps.segments[k]) ** 2, axis=1)
            for name in _SEGMENT_PARTS
        }
        whole, own = (first.whole - second.whole) ** 2, len(self._maps(features)[0].whole)
        overall = {"whole series": whole[:own].sum()} | (
            {"class votes": whole[own:].sum()} if self._discriminant else {}
        )
        norms = np.linalg.norm(first.rows[i] - second.rows[j], axis=1)
        return _shared(norms, squares) | _shared(np.full(len(cells), np.sqrt(whole.sum())), overall)


def _shared(norms: Floats, squares: dict[str, Floats]) -> dict[str, Floats]:
    total = np.maximum(sum(squares.values()), 1e-300)
    return {name: norms * square / total for name, square in squares.items()}
