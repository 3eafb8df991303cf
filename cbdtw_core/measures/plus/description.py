"""CbDTW+ as a description: D(i, j) = ‖fᵢ − f′ⱼ‖ + ‖g − g′‖, for segment features f and whole-series features g."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from cbdtw_core.errors import InputError
from cbdtw_core.measures.description import BATCH, Description, Stored
from cbdtw_core.measures.plus.features import Extractor
from cbdtw_core.measures.plus.learning import Lesson, beats_chance, is_learnable
from cbdtw_core.measures.plus.weights import LOCAL, by_agreement
from cbdtw_core.prepare.resampling import evenly
from cbdtw_core.segmentation import Segmentation
from cbdtw_core.series import Floats, Ints
from cbdtw_core.warping.local import Items

_SEGMENT_PARTS = ("place", "direction", "correlation")


class Plus(Description):
    local = LOCAL

    def __init__(self, stored: Stored) -> None:
        self._channels, self._positions = stored.channels, evenly(len(stored.series), BATCH)
        self._fitted = [stored.series[position] for position in self._positions]
        (pieces,) = stored.batches(self._fitted)
        self._extract = Extractor(pieces, rich=stored.settings.learn)
        self._maps = self._unlabelled = by_agreement(self._extract.stored, self._extract.plain)
        self._lesson: Lesson | None = None

    def taught(self, labels: Sequence[str | None]) -> "Plus":
        known = [labels[position] for position in self._positions]
        members = np.flatnonzero([label is not None for label in known])
        if not members.size:
            raise InputError(
                "There are no labels to learn from. Store labelled series, or turn learning off."
            )
        codes = np.unique([str(known[member]) for member in members], return_inverse=True)[1]
        examples = self._extract.stored, self._unlabelled(self._extract.stored), members, codes
        pupil = copy(self)
        if is_learnable(codes) and beats_chance(*examples):
            pupil._lesson = Lesson(*examples)
            pupil._maps = pupil._lesson.maps
        else:
            pupil.notes = (
                "The labels were too few, or no better than chance, so CbDTW+ did not learn from them.",
            )
        return pupil

    def __call__(self, piece: Segmentation) -> Items:
        return self.many([piece])[0]

    def many(self, pieces: Sequence[Segmentation]) -> list[Items]:
        is_fitted = [piece.series for piece in pieces] == self._fitted
        items = self._maps(self._extract.stored if is_fitted else self._extract(pieces))
        return self._lesson(items) if self._lesson else items

    def working(self, a: Segmentation, b: Segmentation, i: int, j: int) -> str:
        parts = self.parts(a, b, np.array([[i, j]]))
        return " + ".join(
            rf"\underbrace{{{amounts[0]:.3g}}}_{{\text{{{name}}}}}" for name, amounts in parts.items()
        )

    def importance(self) -> tuple[dict[str, float], dict[str, float]]:
        """Each part's and each channel's share of the variance that the weighted features bring."""
        features, maps = self._extract.stored, self._maps
        segments = features.segments.var(axis=0)[: len(maps.segments)] * np.sum(maps.segments**2, axis=1)
        wholes = features.wholes.var(axis=0)[: len(maps.wholes)] * np.sum(
            maps.wholes.reshape(len(maps.wholes), -1) ** 2, axis=1
        )
        total = segments.sum() + wholes.sum() or 1.0
        parts = {name: segments[self._members(name)].sum() for name in _SEGMENT_PARTS} | {
            "whole series": wholes.sum()
        }
        channels = sum(
            each @ shares[: len(each)]
            for each, shares in zip((segments, wholes), self._extract.channel_shares(), strict=True)
        )
        ranked = sorted(
            zip(self._channels, np.asarray(channels) / total, strict=True), key=lambda each: -each[1]
        )
        return {name: share / total for name, share in parts.items()}, dict(ranked)

    def _members(self, part: str) -> Ints:
        return np.flatnonzero(np.array(self._extract.parts[: len(self._maps.segments)]) == part)

    def parts(self, a: Segmentation, b: Segmentation, cells: Ints) -> dict[str, Floats]:
        """Each norm is shared out in proportion to its parts' squares."""
        (i, j), first, second, features = cells.T, self(a), self(b), self._extract([a, b])
        gaps = features.segments[i] - features.segments[len(a) + j]
        squares = {
            name: np.sum((gaps[:, (k := self._members(name))] @ self._maps.segments[k]) ** 2, axis=1)
            for name in _SEGMENT_PARTS
        }
        whole, own = (first.whole - second.whole) ** 2, self._maps.wholes.shape[-1]
        overall = {"whole series": whole[:own].sum()} | (
            {"class votes": whole[own:].sum()} if self._lesson else {}
        )
        norms = np.linalg.norm(first.rows[i] - second.rows[j], axis=1)
        return _shared(norms, squares) | _shared(np.full(len(cells), np.sqrt(whole.sum())), overall)


def _shared(norms: Floats, squares: dict[str, Floats]) -> dict[str, Floats]:
    total = np.maximum(sum(squares.values()), 1e-300)
    return {name: norms * square / total for name, square in squares.items()}
