"""Eigenvalues of small symmetric matrices, where a LAPACK call costs more than the arithmetic."""

from math import copysign, sqrt

from cbdtw_core.compute.jit import helper
from cbdtw_core.series import Floats

_NEGLIGIBLE = 1e-16


@helper
def eigen(matrix: Floats, size: int, vectors: Floats, work: Floats) -> None:
    """Decompose the positive semi-definite matrix[:size, :size], destroying it.

    The eigenvalues go to work[0], largest first; `work` has three rows. The eigenvectors go to the
    rows of `vectors`, unless it has none.
    """
    width = min(size, len(vectors))
    trace = 0.0
    for i in range(size):
        trace += matrix[i, i]
    inverse = 1.0 / trace if trace > 1e-300 else 0.0
    for i in range(size):
        for j in range(size):
            matrix[i, j] *= inverse
        for j in range(width):
            vectors[i, j] = 1.0 if i == j else 0.0
    _tridiagonalize(matrix, size, vectors, width, work)
    _diagonalize(size, vectors, width, work)
    for i in range(size):
        largest = i
        for j in range(i + 1, size):
            if work[0, j] > work[0, largest]:
                largest = j
        work[0, i], work[0, largest] = work[0, largest], work[0, i]
        work[0, i] *= trace
        for j in range(width):
            vectors[i, j], vectors[largest, j] = vectors[largest, j], vectors[i, j]


@helper
def _tridiagonalize(matrix: Floats, size: int, vectors: Floats, width: int, work: Floats) -> None:
    """Householder reflections, from the last row up. The diagonal goes to work[0], its neighbour to work[1]."""
    for k in range(size - 1, 0, -1):
        work[0, k] = matrix[k, k]
        work[1, k - 1] = last = matrix[k, k - 1]
        rest = 0.0
        for i in range(k - 1):
            rest += matrix[k, i] * matrix[k, i]
        if rest <= _NEGLIGIBLE**2:
            continue
        # Row k becomes v, the normal of the mirror I − β v vᵀ.
        work[1, k - 1] = image = -copysign(sqrt(rest + last * last), last)
        matrix[k, k - 1] = last - image
        beta = 1.0 / (image * (image - last))
        overlap = 0.0
        for i in range(k):
            total = 0.0
            for j in range(k):
                total += matrix[i, j] * matrix[k, j]
            work[2, i] = beta * total
            overlap += beta * total * matrix[k, i]
        for i in range(k):
            work[2, i] -= 0.5 * beta * overlap * matrix[k, i]
        for i in range(k):
            v, w = matrix[k, i], work[2, i]
            for j in range(k):
                matrix[i, j] -= v * work[2, j] + w * matrix[k, j]
        for j in range(width):
            work[2, j] = 0.0
        for i in range(k):
            v = beta * matrix[k, i]
            for j in range(width):
                work[2, j] += v * vectors[i, j]
        for i in range(k):
            v = matrix[k, i]
            for j in range(width):
                vectors[i, j] -= v * work[2, j]
    work[0, 0] = matrix[0, 0]


@helper
def _diagonalize(size: int, vectors: Floats, width: int, work: Floats) -> None:
    """Implicit QR steps with Wilkinson's shift, until the off-diagonal in work[1] is gone."""
    high = size - 1
    while high > 0:
        low = high
        while low > 0 and abs(work[1, low - 1]) > _NEGLIGIBLE:
            low -= 1
        if low == high:
            high -= 1
            continue
        half, coupling = 0.5 * (work[0, high - 1] - work[0, high]), work[1, high - 1] ** 2
        x = work[0, low] - work[0, high] + coupling / (half + copysign(sqrt(half * half + coupling), half))
        bulge = work[1, low]
        for k in range(low, high):
            length = sqrt(x * x + bulge * bulge)
            cos, sin = (x / length, bulge / length) if length > 1e-150 else (1.0, 0.0)
            if k > low:
                work[1, k - 1] = length
            turn = sin * (work[0, k + 1] - work[0, k]) + 2.0 * cos * work[1, k]
            work[0, k] += sin * turn
            work[0, k + 1] -= sin * turn
            work[1, k] = x = cos * turn - work[1, k]
            if k + 1 < high:
                bulge = sin * work[1, k + 1]
                work[1, k + 1] *= cos
            for j in range(width):
                upper, lower = vectors[k, j], vectors[k + 1, j]
                vectors[k, j] = cos * upper + sin * lower
                vectors[k + 1, j] = cos * lower - sin * upper
