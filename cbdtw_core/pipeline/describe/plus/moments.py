"""What CbDTW+ reads from a series' samples: means, variances and covariances of its segments and of its whole."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.jit import kernel
from cbdtw_core.compute.parallel import checkpoint
from cbdtw_core.compute.pca import NO_VARIANCE, analyse
from cbdtw_core.pipeline.describe.plus import tuning
from cbdtw_core.pipeline.segment import Segmentation


class View:
    """The stored series' own frame: at most MOST_DIMENSIONS dimensions, whose mean variance is 1.

    Attributes:
        dimensions: channels × dimensions.
        axes: dimensions × the few along which a segment's shape is described.
    """

    def __init__(self, pieces: Sequence[Segmentation]) -> None:
        scatter = np.zeros((pieces[0].values.shape[1],) * 2)
        for piece in pieces:
            centred = piece.values - piece.values[0]
            _centre(centred, np.empty(len(scatter)))
            scatter += centred.T @ centred
        covariance = scatter / sum(len(piece.values) for piece in pieces)
        moving = covariance.diagonal()[covariance.diagonal() > 0]
        self._scale = 1 / np.sqrt(moving.mean()) if moving.size else 1.0
        self.dimensions = _leading_axes(covariance, tuning.MOST_DIMENSIONS) * self._scale
        self.axes = _leading_axes(self.dimensions.T @ covariance @ self.dimensions, tuning.SHAPE_AXES)
        self._origin = pieces[0].values[0]

    def __call__(self, values: Floats) -> tuple[Floats, Floats]:
        """The values about their mean, and that mean."""
        centred = np.subtract(values, self._origin, order="C")
        if len(self.dimensions) > tuning.MOST_DIMENSIONS:
            centred = centred @ self.dimensions
        else:
            centred *= self._scale
        level = np.empty(centred.shape[1])
        _centre(centred, level)
        return centred, level


class Moments(NamedTuple):
    """`place`, `course`, `variance` and `root` have a row a segment, and the rest one a series.

    Attributes:
        course: the segments' places once the jump at each break is taken out.
        root: the square root of a segment's covariance along the view's axes.
        counts: how many segments each series has.
        values, steps, area: the second moments of the values, of their steps, and of the one with the other.
        lags, quantiles: each dimension's mean squared change over each of LAGS, and its QUANTILES.
    """

    place: Floats
    course: Floats
    variance: Floats
    root: Floats
    counts: Ints
    level: Floats
    values: Floats
    steps: Floats
    area: Floats
    lags: Floats
    quantiles: Floats

    @classmethod
    def of(cls, pieces: Sequence[Segmentation], view: View, rich: bool) -> "Moments":
        """Unless `rich`, there are no lags and no quantiles."""
        counts, (width, rank) = np.array([len(piece) for piece in pieces]), view.axes.shape
        (place, course, variance), level = np.zeros((3, counts.sum(), width)), np.empty((len(pieces), width))
        axes, spreads = np.empty((len(place), rank, rank)), np.empty((len(place), 1, rank))
        values, steps, area = np.empty((3, len(pieces), width, width))
        lags = np.zeros((len(pieces), len(tuning.LAGS) * rich, width))
        quantiles = np.empty((len(pieces), len(tuning.QUANTILES) * rich, width))
        for k, (piece, stop) in enumerate(zip(pieces, np.cumsum(counts).tolist(), strict=True)):
            checkpoint()
            y, level[k] = view(piece.values)
            n, rows, moves = len(y), slice(stop - len(piece), stop), y[1:] - y[:-1]
            _spreads(y, piece.bounds, place[rows], variance[rows])
            unbroken, course[rows] = y, place[rows]
            if len(piece.prepared.breaks):
                moves[piece.breaks - 1] = 0
                unbroken = np.cumsum(np.vstack([y[:1], moves]), axis=0)
                course[rows] = np.add.reduceat(unbroken, piece.bounds[:-1]) / np.diff(piece.bounds)[:, None]
            values[k], steps[k], area[k] = y.T @ y / n, moves.T @ moves * n, y[:-1].T @ moves
            _, axes[rows], spreads[rows, 0], _ = analyse(y @ view.axes, rank, piece.bounds)
            if rich:
                _changes(unbroken, tuning.LAGS, lags[k])
                y.sort(axis=0)
                quantiles[k] = y[(tuning.QUANTILES * (n - 1) + 0.5).astype(int)]
        root = (axes.transpose(0, 2, 1) * np.sqrt(spreads)) @ axes
        return cls(place, course, variance, root, counts, level, values, steps, area, lags, quantiles)


@kernel
def _centre(y: Floats, mean: Floats) -> None:
    for k in range(len(mean)):
        mean[k] = 0.0
    for i in range(len(y)):
        for k in range(len(mean)):
            mean[k] += y[i, k]
    for k in range(len(mean)):
        mean[k] /= len(y)
    for i in range(len(y)):
        for k in range(len(mean)):
            y[i, k] -= mean[k]


@kernel
def _spreads(y: Floats, bounds: Ints, place: Floats, variance: Floats) -> None:
    """Add up each segment's mean and variance."""
    width = y.shape[1]
    for s in range(len(place)):
        weight = 1 / (bounds[s + 1] - bounds[s])
        for i in range(bounds[s], bounds[s + 1]):
            for k in range(width):
                place[s, k] += weight * y[i, k]
        for i in range(bounds[s], bounds[s + 1]):
            for k in range(width):
                variance[s, k] += weight * (y[i, k] - place[s, k]) ** 2


@kernel
def _changes(y: Floats, shares: Floats, lags: Floats) -> None:
    """Add up the mean squared change over these shares of the length."""
    n, width = y.shape
    for s in range(len(lags)):
        lag = max(1, int(n * shares[s]))
        weight = 1 / (n - lag)
        for i in range(n - lag):
            for k in range(width):
                lags[s, k] += weight * (y[i + lag, k] - y[i, k]) ** 2


def _leading_axes(covariance: Floats, most: int) -> Floats:
    """As columns: the channels themselves if there are few enough, else their leading principal axes."""
    if len(covariance) <= most:
        return np.eye(len(covariance))
    variances, axes = np.linalg.eigh(covariance)
    axes = axes[:, -most:] * (variances[-most:] > NO_VARIANCE * variances[-1])
    # Rounding must not choose an axis' sign.
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(most)])
