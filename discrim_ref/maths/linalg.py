"""The matrix routines. A vector is a list of numbers, and a matrix is a list of rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

from .arithmetic import Matrix, Number, Vector, sqrt


def pairs(a: Sequence[Any], b: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Each a_i with its b_i. Plain `zip` would silently drop the end of the longer vector."""
    if len(a) != len(b):
        raise ValueError(f"the vectors have different lengths: {len(a)} and {len(b)}")
    return zip(a, b)


def dot(a: Vector, b: Vector) -> Number:
    """aᵀb = sum_i a_i b_i"""
    return sum(a_i * b_i for a_i, b_i in pairs(a, b))


def plus(a: Vector, b: Vector) -> Vector:
    """a + b"""
    return [a_i + b_i for a_i, b_i in pairs(a, b)]


def minus(a: Vector, b: Vector) -> Vector:
    """a − b"""
    return [a_i - b_i for a_i, b_i in pairs(a, b)]


def times(A: Matrix, x: Vector) -> Vector:
    """Ax"""
    return [dot(row, x) for row in A]


def transpose(A: Matrix) -> Matrix:
    """Aᵀ, whose rows are the columns of A."""
    return list(zip(*A))


def identity(p: int) -> Matrix:
    """I, with p rows."""
    return [[int(i == j) for j in range(p)] for i in range(p)]


def weighted_sum(matrices: Sequence[Matrix], weights: Vector) -> Matrix:
    """sum_k w_k A_k

    >>> weighted_sum([[[1, 2]], [[10, 20]]], weights=[1, 0.5])
    [[6.0, 12.0]]
    """
    return [[dot(weights, entries) for entries in zip(*rows)] for rows in zip(*matrices)]


def solve(A: Matrix, b: Vector) -> Vector:
    """The x with Ax = b  (SPEC 2.2)

    >>> solve([[0, 2], [4, 0]], [6, 8])
    [2.0, 3.0]
    """
    _, column = eliminate(A, [[b_i] for b_i in b])
    return [x_i for [x_i] in column]


def inverse(A: Matrix) -> Matrix:
    """A⁻¹  (SPEC 2.2)

    >>> inverse([[2, 1], [1, 1]])
    [[1.0, -1.0], [-1.0, 2.0]]
    """
    _, A_inverse = eliminate(A, identity(len(A)))
    return A_inverse


def determinant(A: Matrix) -> Number:
    """|A|, the product of the pivots, negated for each swap of two rows  (SPEC 2.2)

    >>> round(determinant([[17, 18], [18, 28.25]]), 9), determinant([[1, 2], [2, 4]]) == 0
    (156.25, True)
    """
    try:
        pivots, _ = eliminate(A, [[] for _ in A])
    except ArithmeticError:  # a pivot of 0
        return 0
    return prod(pivots)


def eliminate(A: Matrix, B: Matrix) -> tuple[Vector, Matrix]:
    """Gauss–Jordan elimination: row operations turn [A | B] into [I | A⁻¹B].

    Gives the pivots and A⁻¹B. A singular A leaves a column with nothing to pivot on.
    """
    p = len(A)
    rows = [[*a, *b] for a, b in zip(A, B)]
    pivots = []
    for j in range(p):
        _, largest = max((abs(rows[i][j]), i) for i in range(j, p))
        rows[j], rows[largest] = rows[largest], rows[j]
        pivot = rows[j][j]
        pivots.append(pivot if largest == j else -pivot)  # a swap flips the determinant's sign
        unit = [entry / pivot for entry in rows[j]]
        rows = [[entry - row[j] * u for entry, u in zip(row, unit)] for row in rows]
        rows[j] = unit
    return pivots, [row[p:] for row in rows]


def cholesky(A: Matrix) -> Matrix:
    """The lower triangular L with LLᵀ = A: the square root of a covariance matrix  (SPEC 2.1)

    L_ij = (A_ij − sum_{m<j} L_im L_jm) / L_jj for j < i, and L_ii = √(A_ii − sum_{m<i} L_im²).

    >>> cholesky([[4, 2], [2, 10]]) == [[2, 0], [1, 3]]
    True
    """
    L: list[Vector] = []
    for i, a in enumerate(A):
        left = forward_substitute(L, a[:i])
        diagonal = sqrt(a[i] - dot(left, left))
        L.append([*left, diagonal] + [0] * (len(A) - i - 1))
    return L


def forward_substitute(L: Matrix, b: Vector) -> Vector:
    """The z with Lz = b, from the top down: z_i = (b_i − sum_{j<i} L_ij z_j) / L_ii  (SPEC 2.1)

    >>> forward_substitute([[2, 0], [1, 3]], [4, 11])
    [2.0, 3.0]
    """
    z: list[Number] = []
    for i, row in enumerate(L):
        z.append((b[i] - dot(row[:i], z)) / row[i])
    return z


def back_substitute(L: Matrix, z: Vector) -> Vector:
    """The x with Lᵀx = z, from the bottom up: x_i = (z_i − sum_{j>i} L_ji x_j) / L_ii  (SPEC 2.1)

    >>> back_substitute([[2, 0], [1, 3]], [2, 3])
    [0.5, 1.0]
    """
    x: list[Number] = []
    for i in reversed(range(len(L))):
        column = [row[i] for row in L[i + 1 :]]
        x.insert(0, (z[i] - dot(column, x)) / L[i][i])
    return x
