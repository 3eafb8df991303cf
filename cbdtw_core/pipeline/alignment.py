"""Two series matched item by item."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.base.settings import Settings
from cbdtw_core.pipeline.describe.description import Description
from cbdtw_core.pipeline.prepare import Prepared
from cbdtw_core.pipeline.segment import Segmentation


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """How the n items (segments or samples) of A match the m items of B.

    Attributes:
        distance: the cumulative distance at the end of the path.
        normalized: that over the path's length (n + m for step "symmetric2").
        local: n × m, the distance between each two items.
        cumulative: n × m, the cost of the cheapest path to each cell; infinite where none may go.
        path: k × 2, the matched items in order.
        segmentations: A's and B's; empty for the measures that compare samples.
        prepared: A and B with their values after preparation.
        weights: k, how many times each cell of the path counts.
        description: the fitted way of turning each series into items.
        settings: what it was computed with.
        notes: what was done to the series.
    """

    distance: float
    normalized: float
    local: Floats
    cumulative: Floats
    path: Ints
    segmentations: tuple[Segmentation, ...]
    prepared: tuple[Prepared, Prepared]
    weights: Floats
    description: Description[Any]
    settings: Settings
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        a, b = (each.series.name for each in self.prepared)
        return f"<Alignment of {a!r} and {b!r}: {self.settings.measure} distance {self.distance:.4g}>"

    @property
    def pieces(self) -> tuple[Segmentation | Prepared, ...]:
        """What was described, for A and for B."""
        return self.segmentations or self.prepared

    @property
    def edges(self) -> tuple[Floats, ...]:
        """For A and B, where their items begin and end on their own axes of samples."""
        if self.segmentations:
            return tuple(each.edges for each in self.segmentations)
        pairs = zip(self.prepared, self.local.shape, strict=True)
        return tuple(each.place(np.arange(count + 1), count) for each, count in pairs)

    @property
    def parts(self) -> dict[str, float]:
        """The distance split into named parts that add up to it, for CbDTW+; otherwise empty."""
        first, second = self.pieces
        parts = self.description.parts(first, second, self.path)
        return {name: float(amounts @ self.weights) for name, amounts in parts.items()}

    @property
    def along_path(self) -> Floats:
        """The local distance at each step of the path."""
        return self.local[self.path[:, 0], self.path[:, 1]]

    def mismatch(self, side: int) -> Floats:
        """For each item of A (0) or B (1), its mean local distance to its partners; NaN if it has none."""
        items, count = self.path[:, side], self.local.shape[side]
        partners = np.bincount(items, minlength=count)
        return np.bincount(items, self.along_path, count) / np.where(partners, partners, np.nan)

    def matches(self, most: int = 60) -> Floats:
        """The stretches that the path pairs, as rows of (A's start, A's stop, B's start, B's stop) in samples.

        A new one begins wherever both series move on. Neighbours are joined if there are more than `most`.
        """
        firsts = np.flatnonzero(np.diff(self.path, axis=0, prepend=-1).all(axis=1))
        if len(firsts) > most:
            firsts = firsts[np.arange(most // 3) * len(firsts) // (most // 3)]
        starts, stops = self.path[firsts], self.path[np.append(firsts[1:], 0) - 1] + 1
        a, b = self.edges
        return np.column_stack([a[starts[:, 0]], a[stops[:, 0]], b[starts[:, 1]], b[stops[:, 1]]])

    def warped(self, steps: int = 1000) -> tuple[Floats, ...]:
        """A's and B's positions, in samples, at `steps` moments along the path: where each is when they meet."""
        corners = []
        for items, edges in zip(self.path.T, self.edges, strict=True):
            # An item that is matched several times is shared out evenly among its partners.
            turn = np.arange(len(items)) - np.searchsorted(items, items)
            starts = np.append(items + turn / np.bincount(items)[items], items[-1] + 1)
            corners.append(np.interp(starts, np.arange(len(edges)), edges))
        clock = corners[0] + corners[1]
        return tuple(np.interp(np.linspace(clock[0], clock[-1], steps), clock, each) for each in corners)
