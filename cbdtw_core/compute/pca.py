"""Principal component analysis: a stretch of samples → its mean, axes and variances."""

from math import copysign, sqrt
from typing import NamedTuple

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.eigen import eigen
from cbdtw_core.compute.jit import contiguous, helper, kernel
from cbdtw_core.compute.parallel import checkpoint

NO_VARIANCE = 1e-10
"""An axis with less than this share of the first's variance points nowhere."""
# From this size of matrix on, LAPACK is quicker than our own solver, call and all.
LAPACK_FROM = 56


class Models(NamedTuple):
    """The PCA models of c stretches of d channels, each with p axes.

    Attributes:
        means: c × d.
        axes: c × p × d, unit rows whose largest entry is positive. An axis with no variance is all zeros.
        variances: c × p, along each axis, with the stretch's length as the divisor.
        totals: c, the variance over all channels.
    """

    means: Floats
    axes: Floats
    variances: Floats
    totals: Floats


def analyse(
    values: Floats, components: int, bounds: Ints | None = None, floor: float | Floats = 0.0
) -> Models:
    """The PCA model of each stretch values[bounds[k]:bounds[k + 1]], or of the whole.

    A variance of `floor` or less is rounding noise. Each stretch may have a floor of its own.

    >>> analyse(np.array([[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]]), 2).axes[0]
    array([[0.6, 0.8],
           [0. , 0. ]])
    """
    values = contiguous(np.asarray(values, np.float64))
    bounds = np.array([0, len(values)]) if bounds is None else bounds
    count, width = len(bounds) - 1, values.shape[1]
    shapes = (count, width), (count, components, width), (count, components), (count,)
    models = Models(*(np.zeros(shape) for shape in shapes))
    squares, work, floors = np.empty((2, width * width)), np.empty(3 * width), np.zeros(count) + floor
    if min(width, len(values) // count) < LAPACK_FROM:
        _analyse(values, bounds, floors, False, squares, work, *models)
        return models
    for s in range(count):
        checkpoint()
        # Departures from the first sample leave a constant channel exactly constant.
        centred = values[bounds[s] : bounds[s + 1]] - values[bounds[s]]
        models.means[s] = values[bounds[s]] + (mean := centred.mean(axis=0))
        centred -= mean
        spectrum, vectors = np.linalg.eigh(
            centred.T @ centred if len(centred) >= width else centred @ centred.T
        )
        work[: len(spectrum)], squares[1, : vectors.size] = spectrum, vectors.T.ravel()
        _analyse(values, bounds[s : s + 2], floors[s:], True, squares, work, *(each[s:] for each in models))
    return models


def principal_angles(first: Floats, second: Floats) -> Floats:
    """The angles in degrees, smallest first, between the spaces that two sets of axes (rows) span."""
    cosines = first[first.any(axis=1)] @ second[second.any(axis=1)].T
    return np.degrees(np.arccos(np.minimum(np.linalg.svd(cosines, compute_uv=False), 1.0)))


@helper
def second_moments(values: Floats, start: int, stop: int, mean: Floats, matrix: Floats, size: int) -> None:
    """Write a stretch's mean, and its scatter matrix or, if `size` is under the channel count, its Gram matrix.

    The two have the same non-zero eigenvalues. Entry (i, j ≤ i) goes to matrix[i * size + j].
    """
    samples = values[start:stop]
    length, width = samples.shape
    # Summing departures from the first sample leaves a constant channel exactly constant.
    for k in range(width):
        mean[k] = 0.0
    for i in range(length):
        for k in range(width):
            mean[k] += samples[i, k] - samples[0, k]
    for k in range(width):
        mean[k] = samples[0, k] + mean[k] / length
    for i in range(size):
        row = matrix[i * size :]
        for j in range(i + 1):
            total = 0.0
            for k in range(width if size < width and i < length else 0):
                total += (samples[i, k] - mean[k]) * (samples[j, k] - mean[k])
            row[j] = total
    for sample in range(length if size == width else 0):
        for i in range(width):
            row, departure = matrix[i * size :], samples[sample, i] - mean[i]
            for j in range(i + 1):
                row[j] += departure * (samples[sample, j] - mean[j])


@kernel
def _analyse(
    values: Floats,
    bounds: Ints,
    floors: Floats,
    is_solved: bool,
    squares: Floats,
    work: Floats,
    means: Floats,
    axes: Floats,
    variances: Floats,
    totals: Floats,
) -> None:
    """If `is_solved`, the one stretch's mean, eigenvalues and eigenvectors are in place, and only need ordering."""
    width = values.shape[1]
    matrix, vectors = squares[0], squares[1]
    for s in range(len(bounds) - 1):
        start, length = bounds[s], bounds[s + 1] - bounds[s]
        size, most = min(length, width), 0.0
        if not is_solved:
            second_moments(values, start, start + length, means[s], matrix, size)
            eigen(matrix, size, vectors, work)
        for rank in range(size):
            best = 0
            for i in range(size):
                best = i if work[i] > work[best] else best
            variance, vector, work[best] = work[best] / length, vectors[best * size :], -1.0
            most = max(most, variance)
            if variance <= floors[s] or variance < NO_VARIANCE * most:
                break
            totals[s] += variance
            if rank >= axes.shape[1]:
                continue
            variances[s, rank] = variance
            if size == width:
                for k in range(width):
                    axes[s, rank, k] = vector[k]
            else:
                # A Gram matrix's eigenvector weights the samples, and their weighted sum is the axis.
                for i in range(size):
                    for k in range(width):
                        axes[s, rank, k] += vector[i] * (values[start + i, k] - means[s, k])
            norm, largest = 0.0, 0.0
            for k in range(width):
                norm += axes[s, rank, k] ** 2
                if abs(axes[s, rank, k]) > abs(largest):
                    largest = axes[s, rank, k]
            factor = copysign(1.0 / sqrt(norm), largest)
            for k in range(width):
                axes[s, rank, k] *= factor
