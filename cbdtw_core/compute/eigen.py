"""Eigenvalues of small symmetric matrices, where a LAPACK call costs more than the arithmetic.

The code takes no branch that depends on a single number, so it serves one matrix or one in every lane:
each array here is a row of cells, as `lanes.get` reads them.
"""

from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.jit import helper
from cbdtw_core.compute.lanes import cell, get, greater, highest, magnitude, put, root, signed

_NEGLIGIBLE = 1e-16
# Added away from zero before a length is divided by, in place of a test for zero.
_NUDGE = 1e-100


@helper
def eigen(matrix: Floats, size: int, vectors: Floats, work: Floats) -> None:
    """Decompose a positive semi-definite matrix, destroying it. Entry (i, j ≤ i) is matrix[i * size + j].

    The eigenvalues go to the start of `work`, which has 3 * size cells, in no order. The eigenvectors
    go to the rows of `vectors`, laid out like the matrix, unless that is empty.
    """
    width = size if len(vectors) else 0
    trace = cell(matrix, 0.0)
    for i in range(size):
        trace = trace + get(matrix, i * size + i)
    inverse = 1.0 / greater(trace, 1e-300)
    for i in range(size):
        for j in range(i + 1):
            put(matrix, i * size + j, get(matrix, i * size + j) * inverse)
        for j in range(width):
            put(vectors, i * size + j, 1.0 if i == j else 0.0)
    diagonal, beside = work[:size], work[size:]
    _tridiagonalize(matrix, size, vectors, width, diagonal, beside, work[2 * size :])
    _diagonalize(size, vectors, width, diagonal, beside)
    for i in range(size):
        put(diagonal, i, get(diagonal, i) * trace)


@helper
def _tridiagonalize(
    matrix: Floats, size: int, vectors: Floats, width: int, diagonal: Floats, beside: Floats, w: Floats
) -> None:
    """Householder reflections, from the last row up."""
    zero = cell(matrix, 0.0)
    for k in range(size - 1, 1, -1):
        # Row k becomes v, the normal of the mirror I − β v vᵀ.
        v = matrix[k * size :]
        last = get(v, k - 1) + signed(cell(v, _NUDGE), get(v, k - 1))
        squares = last * last
        for i in range(k - 1):
            squares = squares + get(v, i) * get(v, i)
        image = 0.0 - signed(root(squares), last)
        beta = 1.0 / (image * (image - last))
        put(beside, k - 1, image)
        put(v, k - 1, last - image)
        for i in range(k):
            row, own = matrix[i * size :], get(v, i)
            total = get(row, i) * own
            for j in range(i):
                total = total + get(row, j) * get(v, j)
                put(w, j, get(w, j) + get(row, j) * own)
            put(w, i, total)
        overlap = zero
        for i in range(k):
            overlap = overlap + get(w, i) * get(v, i)
        for i in range(k):
            row, own = matrix[i * size :], get(v, i)
            put(w, i, beta * (get(w, i) - 0.5 * beta * overlap * own))
            other = get(w, i)
            for j in range(i + 1):
                put(row, j, get(row, j) - own * get(w, j) - other * get(v, j))
        for j in range(width):
            put(w, j, 0.0)
        for i in range(k if width else 0):
            for j in range(width):
                put(w, j, get(w, j) + get(v, i) * get(vectors, i * size + j))
        for i in range(k if width else 0):
            for j in range(width):
                put(vectors, i * size + j, get(vectors, i * size + j) - beta * get(v, i) * get(w, j))
    for k in range(size):
        put(diagonal, k, get(matrix, k * size + k))
    if size > 1:
        put(beside, 0, get(matrix, size))


@helper
def _diagonalize(size: int, vectors: Floats, width: int, diagonal: Floats, beside: Floats) -> None:
    """QR steps with Wilkinson's shift, each until the last entry beside the diagonal is gone."""
    nudge = cell(diagonal, _NUDGE)
    for high in range(size - 1, 0, -1):
        while highest(magnitude(get(beside, high - 1))) > _NEGLIGIBLE:
            half = 0.5 * (get(diagonal, high - 1) - get(diagonal, high))
            coupling = get(beside, high - 1) * get(beside, high - 1)
            shift = get(diagonal, high) - coupling / (
                half + signed(root(half * half + coupling) + nudge, half)
            )
            pivot, cos, sin = get(diagonal, 0) - shift, cell(diagonal, 1.0), cell(diagonal, 0.0)
            for k in range(high):
                pivot = pivot + signed(nudge, pivot)
                below, following = get(beside, k), get(diagonal, k + 1) - shift
                turned, kept, length = cos * below, cos * pivot, root(pivot * pivot + below * below)
                if k > 0:
                    put(beside, k - 1, sin * length)
                inverse = 1.0 / length
                cos, sin = pivot * inverse, below * inverse
                pivot = cos * following - sin * turned
                put(diagonal, k, shift + kept + sin * (cos * turned + sin * following))
                for j in range(k * size, k * size + width):
                    upper, lower = get(vectors, j), get(vectors, j + size)
                    put(vectors, j, cos * upper + sin * lower)
                    put(vectors, j + size, cos * lower - sin * upper)
            put(beside, high - 1, sin * pivot)
            put(diagonal, high, shift + cos * pivot)
