"""The numbers that CbDTW+ takes from each segment and from each whole series, before any weighting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.parallel import run
from cbdtw_core.pipeline.describe.plus import tuning
from cbdtw_core.pipeline.describe.plus.moments import Moments, View
from cbdtw_core.pipeline.segment import Segmentation

_BATCH = 128


class Features(NamedTuple):
    """Several series' segments end to end, a row each; where each series starts; and a row for each whole."""

    segments: Floats
    starts: Ints
    wholes: Floats

    def order(self) -> Ints:
        """The series in an order that their content decides, and the collection's does not."""
        return np.argsort(np.einsum("ij,ij->i", self.wholes, self.wholes), kind="stable")

    def outlines(self, most: int) -> Floats:
        """Series × segments × features, with neighbouring segments averaged until there are at most `most`."""
        return _pooled(self.segments, self.starts, min(most, np.diff(self.starts).max()))


class Block(NamedTuple):
    """Some features of one kind.

    Attributes:
        values: a row for each segment, or for each series.
        part: the part of the distance that they count towards.
        source: what a column comes from: a `channel`, a `pair` of them or of shape `axes`, or two `distinct` ones.
        needs_labels: whether only learning can tell how much they are worth.
    """

    values: Floats
    part: str = "whole series"
    source: str = "channel"
    needs_labels: bool = False


class Columns(NamedTuple):
    """For each column of some blocks side by side: its part, its channels' shares, and whether it needs labels."""

    parts: NDArray[np.str_]
    shares: Floats
    needs_labels: NDArray[np.bool_]


class Extractor:
    """Fitted to the stored series' scales, so that no feature has units. `rich` adds those that only learning can use.

    Attributes:
        view: the dimensions that are described.
        centre: the stored series' mean level in them.
        stored: the features of the series that it was fitted to.
        segment_columns, whole_columns: what each feature is.
    """

    def __init__(self, pieces: Sequence[Segmentation], rich: bool) -> None:
        self._rich, self.view = rich, View(pieces)
        moments = Moments.of(pieces, self.view, self._rich)
        self.centre = moments.level[0] + (moments.level - moments.level[0]).mean(axis=0)
        self._level_spread = np.sqrt(1 + moments.level.var(axis=0))
        self._floors = [
            tuning.COVARIANCE_FLOOR * np.einsum("nii->ni", each).mean() + 1e-6
            for each in (moments.values, moments.steps)
        ]
        self._lag_floor = tuning.LAG_FLOOR * moments.lags.mean(axis=0) + 1e-6
        blocks = _segment_blocks(moments)
        self._weights = {
            name: weight / max(np.sqrt(blocks[name].values.var(axis=0).sum()), tuning.LEAST_SPREAD)
            for name, weight in tuning.SEGMENT_WEIGHTS.items()
        }
        segments, wholes = self._blocks(moments)
        self.segment_columns, self.whole_columns = self._columns(segments), self._columns(wholes)
        self.stored = _joined(segments, wholes, moments.counts)

    def __call__(self, pieces: Sequence[Segmentation]) -> Features:
        moments = Moments.of(pieces, self.view, self._rich)
        return _joined(*self._blocks(moments), moments.counts)

    def _columns(self, blocks: dict[str, Block]) -> Columns:
        own, shape = (
            np.square(each / np.linalg.norm(each, axis=0).clip(1e-300)).T
            for each in (self.view.dimensions, self.view.dimensions @ self.view.axes)
        )

        def pairs(shares: Floats, offset: int = 0) -> Floats:
            return shares[np.array(np.triu_indices(len(shares), offset))].mean(axis=0)

        sources = {"channel": own, "pair": pairs(own), "distinct": pairs(own, 1), "axes": pairs(shape)}
        each = list(blocks.values())
        widths = [block.values.shape[1] for block in each]
        shares = [np.resize(sources[block.source], (block.values.shape[1], own.shape[1])) for block in each]
        return Columns(
            np.repeat([block.part for block in each], widths),
            np.vstack(shares),
            np.repeat([block.needs_labels for block in each], widths),
        )

    def _blocks(self, moments: Moments) -> tuple[dict[str, Block], dict[str, Block]]:
        """The weighted blocks of the segments and of the wholes."""
        count, width = moments.level.shape
        level = (moments.level - self.centre) / self._level_spread
        values, steps = (
            _packed(_logarithm(each, floor)) / 2
            for each, floor in zip((moments.values, moments.steps), self._floors, strict=True)
        )
        # The area that two channels sweep out is positive when the first leads the second.
        sweep = np.sqrt(np.einsum("nii->n", moments.values) * np.einsum("nii->n", moments.steps) + 1e-6)
        i, j = np.triu_indices(width, 1)
        lead = (moments.area[:, i, j] - moments.area[:, j, i]) / sweep[:, None] * width**0.5
        lags = np.log(moments.lags + self._lag_floor) / 2 / len(tuning.LAGS) ** 0.5
        wholes = {
            "level": Block(level),
            "values": Block(values, source="pair"),
            "steps": Block(steps, source="pair"),
            "lead": Block(lead, source="distinct"),
        }
        segments = _segment_blocks(moments)
        if self._rich:
            wholes["lags"] = Block(lags.reshape(count, -1), needs_labels=True)
            outline = _pooled(moments.place, np.append(0, np.cumsum(moments.counts)), tuning.COARSE)
            for name, each in {"quantiles": moments.quantiles, "outline": outline}.items():
                wholes[name] = Block(each.reshape(count, -1) / each.shape[1] ** 0.5, needs_labels=True)
            levels = level.repeat(moments.counts, axis=0) / width**0.5
            segments["level"] = Block(levels, "place", needs_labels=True)
        return _weighted(segments, self._weights), _weighted(wholes, tuning.WHOLE_WEIGHTS, width**-0.5)


def _weighted(blocks: dict[str, Block], weights: dict[str, float], scale: float = 1.0) -> dict[str, Block]:
    return {
        name: block._replace(values=block.values * (scale * weights.get(name, 1.0)))
        for name, block in blocks.items()
    }


def _joined(segments: dict[str, Block], wholes: dict[str, Block], counts: Ints) -> Features:
    rows, points = (np.hstack([block.values for block in each.values()]) for each in (segments, wholes))
    return Features(rows, np.append(0, np.cumsum(counts)), points)


def _pooled(rows: Floats, starts: Ints, count: int) -> Floats:
    """Series × count × features: the means of equal runs of each series' rows, which repeat if they are too few."""
    sizes = np.diff(starts)
    if (sizes == sizes[0]).all() and sizes[0] % count == 0:
        runs = rows.reshape(len(sizes), count, -1, rows.shape[1])
        return runs[:, :, 0] if sizes[0] == count else runs.mean(axis=2)
    edges = (starts[:-1, None] + np.arange(count) * sizes[:, None] // count).ravel()
    means = np.add.reduceat(rows, edges) / np.diff(edges, append=len(rows)).clip(1)[:, None]
    return means.reshape(len(sizes), count, -1)


def _segment_blocks(moments: Moments) -> dict[str, Block]:
    """Where each segment lies, which way it is travelled, how large it is, and the root of its covariance."""
    rows, stops = np.arange(len(moments.place)), np.cumsum(moments.counts)
    before = np.maximum(rows - 1, (stops - moments.counts).repeat(moments.counts))
    after = np.minimum(rows + 1, stops.repeat(moments.counts) - 1)
    travel = (moments.course[after] - moments.course[before]) / np.maximum(after - before, 1)[:, None]
    return {
        "place": Block(moments.place, "place"),
        "direction": Block(_nearly_unit(travel, moments.counts), "direction"),
        # The small constant keeps rounding noise in a still channel from being magnified by the root.
        "size": Block((moments.variance + 1e-12) ** 0.25, "correlation"),
        "shape": Block(_nearly_unit(_packed(moments.root), moments.counts), "correlation", "axes"),
    }


def _nearly_unit(vectors: Floats, counts: Ints) -> Floats:
    """Directions, which fade to nothing where a series is much stiller than it is on average."""
    sizes = np.linalg.norm(vectors, axis=1)
    typical = np.add.reduceat(sizes, np.cumsum(counts) - counts) / counts
    return vectors / (sizes + typical.repeat(counts) / 2 + 1e-3)[:, None]


def _logarithm(matrices: Floats, floor: float) -> Floats:
    def of(batch: Floats) -> Floats:
        variances, axes = np.linalg.eigh(batch)
        return (axes * np.log(variances.clip(0) + floor)[:, None]) @ axes.transpose(0, 2, 1)

    batches = [matrices[start : start + _BATCH] for start in range(0, len(matrices), _BATCH)]
    return np.concatenate(list(run(of, batches, "Describing")))


def _packed(matrices: Floats) -> Floats:
    """Symmetric matrices as vectors of the same Euclidean norm."""
    i, j = np.triu_indices(matrices.shape[1])
    return matrices[:, i, j] * np.where(i == j, 1, 2**0.5)
