"""Matrices of Fractions (SPEC 2.1 to 2.3). Inputs may hold ints, floats or Fractions."""

from fractions import Fraction

from .exact import DIGITS, NEGLIGIBLE, matrix, require, rounded, sqrt, vector


def dot(u, v):
    return sum((a * b for a, b in zip(u, v)), Fraction(0))


def minus(u, v):
    return [a - b for a, b in zip(u, v)]


def transpose(A):
    return [list(column) for column in zip(*A)]


def apply(A, v):
    return [dot(row, v) for row in A]


def product(A, B):
    columns = transpose(B)
    return [apply(columns, row) for row in A]


def outer(u, v):
    return [[a * b for b in v] for a in u]


def identity(p):
    return [[Fraction(i == j) for j in range(p)] for i in range(p)]


def trace(A):
    return sum(A[i][i] for i in range(len(A)))


def blend(weights, matrices):
    """Σ weight · matrix."""
    return [[dot(weights, cells) for cells in zip(*rows)] for rows in zip(*matrices)]


def eliminate(rows, i, j):
    """Scale row i to 1 in column j, and clear that column in every other row."""
    unit = [cell / rows[i][j] for cell in rows[i]]
    return [
        unit if r == i else [a - row[j] * b for a, b in zip(row, unit)]
        for r, row in enumerate(rows)
    ]


def reduce_rows(rows, width):
    """Gauss-Jordan over the first `width` columns: the rows, pivot columns and pivots' product."""
    rows, pivots, volume = list(rows), [], Fraction(1)
    for j in range(width):
        top = len(pivots)
        i = next((i for i in range(top, len(rows)) if rows[i][j]), None)
        if i is not None:
            volume *= rows[i][j] if i == top else -rows[i][j]
            rows[top], rows[i] = rows[i], rows[top]
            rows = eliminate(rows, top, j)
            pivots.append(j)
    return rows, pivots, volume


def _square(A):
    A = matrix(A)
    require(len(A) == len(A[0]), "bad-shape")
    return A


def inverse_and_determinant(A):
    """Both from one elimination; refuses a singular matrix."""
    p = len(A)
    rows, pivots, volume = reduce_rows([a + e for a, e in zip(A, identity(p))], p)
    require(len(pivots) == p, "singular-covariance")
    return [row[p:] for row in rows], volume


def inverse(A):
    return inverse_and_determinant(_square(A))[0]


def solve(A, b):
    return apply(inverse(A), vector(b, len(A)))


def determinant(A):
    _, pivots, volume = reduce_rows(_square(A), len(A))
    return volume if len(pivots) == len(A) else Fraction(0)


def cholesky(A):
    """Peel off one rank-one term at a time; only the final roots are inexact."""
    A = _square(A)
    require(transpose(A) == A, "bad-value")
    columns = []
    for j in range(len(A)):
        pivot = A[j][j]
        require(pivot > 0, "singular-covariance")
        columns.append([cell / sqrt(pivot) for cell in A[j]])
        A = blend([1, -1 / pivot], [A, outer(A[j], A[j])])
    return transpose(columns)


def eigen(A):
    """Eigenvalues of a symmetric matrix, largest first, and a unit eigenvector (a row) for each."""
    A = _square(A)
    shift = 2 * sum(abs(cell) for row in A for cell in row) or 1
    rest = blend([1, shift], [A, identity(len(A))])  # positive definite, with the same vectors
    vectors = []
    for _ in A:
        v = _dominant_vector(rest)
        rest = blend([1, -rounded(dot(v, apply(rest, v)))], [rest, outer(v, v)])
        vectors.append(v)
    return [_settled(dot(v, apply(A, v)) / shift) * shift for v in vectors], vectors


def _settled(x):
    return x if abs(x) > NEGLIGIBLE else Fraction(0)


def _dominant_vector(A):
    """Square A until only its top eigenspace is left, then take a column of that."""
    grid = 10**DIGITS
    for _ in range(DIGITS * 2):
        square = product(A, A)
        scale = grid / trace(square)
        previous, A = A, [[Fraction(round(cell * scale), grid) for cell in row] for row in square]
        if all(abs(d) < NEGLIGIBLE**2 * 10**30 for a, b in zip(A, previous) for d in minus(a, b)):
            break
    column = max(A, key=lambda row: dot(row, row))
    length = sqrt(dot(column, column))
    return [_settled(rounded(cell / length)) for cell in column]
