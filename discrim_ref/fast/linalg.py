"""Linear algebra in floats: dot products, sums of whole columns, and Cholesky's factor."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Sequence
from itertools import repeat, zip_longest
from math import dist, fsum, hypot, log, sqrt
from operator import mul, sub, truediv

Vector = Sequence[float]
Matrix = Sequence[Vector]

MANY_ROWS = 12  # from here on, working a column at a time beats working a row at a time
LONG = 40  # entries; for shorter vectors, `Products` gains nothing by normalising them
ROUNDING = 2e-15  # a pivot that is a smaller share of its diagonal entry has no digits left
MIN_PIVOT_RATIO = 1e-6  # of a pivot after downdating to what it was before
DIST_IS_FASTER = sys.implementation.name == "cpython" and sys.version_info < (3, 12)


def summed_exactly(a: Vector, b: Vector) -> float:
    return fsum(map(mul, a, b))


def summed_quickly(a: Vector, b: Vector) -> float:
    total: float = sum(map(mul, a, b))
    return total


# aᵀb. From Python 3.12, `math.sumprod` is both accurate and quick. Before that there is a choice:
# `quick_dot` rounds as it goes, and takes half the time.
dot: Callable[[Vector, Vector], float] = getattr(math, "sumprod", summed_exactly)
quick_dot: Callable[[Vector, Vector], float] = getattr(math, "sumprod", summed_quickly)


def minus(a: Vector, b: Vector) -> list[float]:
    """a − b"""
    return list(map(sub, a, b))


def add_multiples(total: list[float], weights: Vector, columns: Matrix) -> list[float]:
    """total + Σ_j w_j column_j, up to four columns to a pass."""
    m = len(columns)
    for j in range(0, m - 3, 4):
        (s, t, u, v), rows = weights[j : j + 4], zip(total, *columns[j : j + 4])
        total = [e + s * a + t * b + u * c + v * d for e, a, b, c, d in rows]
    if m % 4 == 3:
        s, t, u = weights[m - 3 : m]
        return [e + s * a + t * b + u * c for e, a, b, c in zip(total, *columns[-3:])]
    if m % 4 == 2:
        s, t = weights[m - 2 : m]
        return [e + s * a + t * b for e, a, b in zip(total, *columns[-2:])]
    if m % 4 == 1:
        s = weights[m - 1]
        return [e + s * a for e, a in zip(total, columns[-1])]
    return total


class Products:
    """Some vectors, prepared for dot products with many others.

    Without `math.sumprod`, the quickest way through a long vector is `math.dist`. For unit vectors,
    aᵀb = 1 − ‖a − b‖² / 2, with an error of about 1e-16 × ‖a‖ ‖b‖.
    """

    def __init__(self, vectors: Matrix, min_length: int = LONG) -> None:
        self.vectors = vectors
        self.by_distance = DIST_IS_FASTER and bool(vectors) and len(vectors[0]) >= min_length
        if self.by_distance:
            self.units, self.lengths = zip(*map(normalised, vectors))

    def times(self, v: Vector) -> list[float]:
        """The dot product of each with v."""
        if not self.by_distance:
            return [dot(a, v) for a in self.vectors]
        b, s = normalised(v)
        half = s / 2
        distances = map(dist, self.units, repeat(b))
        return [r * (s - half * d * d) for r, d in zip(self.lengths, distances)]

    def gram(self) -> list[list[float]]:
        """The dot product of each with every other."""
        if self.by_distance:
            pairs = list(zip(self.units, self.lengths))
            lower = [
                [r * s * (1 - dist(a, b) ** 2 / 2) for b, s in pairs[:i]] + [r * r]
                for i, (a, r) in enumerate(pairs)
            ]
        else:
            lower = [[dot(a, b) for b in self.vectors[: i + 1]] for i, a in enumerate(self.vectors)]
        return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def normalised(v: Vector) -> tuple[Vector, float]:
    """v as a unit vector and a length."""
    length = hypot(*v)
    return tuple(map(truediv, v, repeat(length or 1.0))), length


def gram(columns: Matrix) -> list[list[float]]:
    """XᵀX

    >>> gram([[1.0, 2.0], [3.0, 4.0]])
    [[5.0, 11.0], [11.0, 25.0]]
    """
    return Products(columns).gram()


class Singular(ArithmeticError):
    """A matrix has no Cholesky factor, because this column's pivot is lost in rounding."""

    def __init__(self, column: int) -> None:
        self.column = column


class Cholesky:
    """The factor L of A = LLᵀ, built a row at a time. Only the lower triangle of A is read.

    A pivot (the square of a diagonal entry of L) counts as 0 if it is at most `tolerance` times
    the same entry of A, or at most the same entry of `floors`.

    >>> Cholesky([[4], [2, 10]]).solve([8, 22])
    [1.0, 2.0]
    """

    def __init__(self, A: Matrix = (), tolerance: float = ROUNDING, floors: Vector = ()) -> None:
        self.rows: list[Vector] = []  # the part of each that is left of the diagonal
        self.diagonal: list[float] = []
        self._columns: list[Vector] = []
        for j, (a, floor) in enumerate(zip(A, floors or repeat(0.0))):
            row, pivot = self.next_row(a, a[j])
            if not pivot > max(tolerance * a[j], floor):
                raise Singular(j)
            self.append(row, pivot)

    def downdated(self, A: Matrix) -> Cholesky:
        """The factor of A, which is this factor's matrix less the terms of some rows of data.

        A counts as singular if that subtraction has cancelled most of a pivot's digits.
        """
        return Cholesky(A, floors=[MIN_PIVOT_RATIO * d * d for d in self.diagonal])

    def next_row(self, covariances: Vector, variance: float) -> tuple[Vector, float]:
        """The row that one more column would add to L, and its pivot.

        The pivot is the part of that column's variance that the earlier columns do not explain.
        """
        row = self.forward(covariances)
        return row, variance - dot(row, row)

    def append(self, row: Vector, pivot: float) -> None:
        self.rows.append(row)
        self.diagonal.append(sqrt(pivot))

    @property
    def log_determinant(self) -> float:
        """log|A| = 2 Σ_i log L_ii, which cannot overflow as the determinant can."""
        return 2 * fsum(map(log, self.diagonal))

    def forward(self, b: Vector) -> list[float]:
        """L⁻¹b. If b is shorter than L, only that many rows of L are used."""
        return substitute(self.rows, self.diagonal, b)

    def backward(self, z: Vector) -> list[float]:
        """L⁻ᵀz, which is forward substitution with the rows and columns of Lᵀ in reverse order."""
        if len(self._columns) != len(self.rows):
            bottom_up = [*zip_longest(*reversed(self.rows), fillvalue=0.0), ()]
            self._columns = [column[:i] for i, column in enumerate(reversed(bottom_up))]
        return substitute(self._columns, self.diagonal[::-1], z[::-1])[::-1]

    def solve(self, b: Vector) -> list[float]:
        """A⁻¹b"""
        return self.backward(self.forward(b))

    def forward_columns(self, columns: Matrix, anchor: Vector, offset: Vector) -> list[list[float]]:
        """L⁻¹(x − anchor − offset) for many rows x, which are given and returned as columns."""
        z: list[list[float]] = []
        for column, row, d, a, o in zip(columns, self.rows, self.diagonal, anchor, offset):
            s = 1 / d
            z.append(add_multiples([((x - a) - o) * s for x in column], [-v * s for v in row], z))
        return z

    def standard_error(self, c: Vector) -> float:
        """√(cᵀA⁻¹c): the standard error of cᵀθ, if A is the information about θ  (SPEC 5.2)"""
        zeros = next((i for i, entry in enumerate(c) if entry), len(c))  # they stay 0 in L⁻¹c
        rows = [row[zeros:] for row in self.rows[zeros:]]
        return hypot(*substitute(rows, self.diagonal[zeros:], c[zeros:]))


def substitute(rows: Matrix, diagonal: Vector, b: Vector) -> list[float]:
    """Forward substitution: z_i = (b_i − Σ_{j<i} L_ij z_j) / L_ii"""
    z: list[float] = []
    for row, d, b_i in zip(rows, diagonal, b):
        z.append((b_i - quick_dot(row, z)) / d)
    return z
