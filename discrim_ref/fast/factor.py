"""A Cholesky factor that is solved with many times, and that notices a singular matrix."""

from __future__ import annotations

from itertools import zip_longest
from math import hypot, sqrt

from .linalg import Matrix, Vector
from .regression.design import dot

LOST = 1e-6


class Singular(ArithmeticError):
    """A pivot was lost in rounding."""


class Factor:
    """A = LLᵀ. Only the lower triangle of A is read.

    A pivot under `resolution` times its diagonal entry counts as 0. If A is what is left
    of the matrix `beside` without some rows, so does a pivot that has lost most of its digits.

    >>> Factor([[4], [2, 10]]).solve([8, 22])
    [1.0, 2.0]
    """

    def __init__(self, A: Matrix, resolution: float = 2e-15, beside: Factor | None = None) -> None:
        self.rows: list[Vector] = []  # left of the diagonal
        self.diagonal: list[float] = []
        for i, a in enumerate(A):
            row = self.whiten(a)
            pivot = a[i] - dot(row, row)
            if not pivot > max(resolution * a[i], LOST * beside.diagonal[i] ** 2 if beside else 0):
                raise Singular
            self.rows.append(row)
            self.diagonal.append(sqrt(pivot))
        upwards = [*zip_longest(*reversed(self.rows), fillvalue=0.0), ()]
        # Below the diagonal: from the last column, and each from the bottom up.
        self.columns = [column[:i] for i, column in enumerate(reversed(upwards))]

    def whiten(self, b: Vector) -> list[float]:
        """L⁻¹b"""
        return substitute(self.rows, self.diagonal, b)

    def solve(self, b: Vector) -> list[float]:
        """A⁻¹b"""
        return substitute(self.columns, self.diagonal[::-1], self.whiten(b)[::-1])[::-1]

    def standard_error(self, c: Vector) -> float:
        """√(cᵀA⁻¹c): that of cᵀθ, if A is the information about θ  (SPEC 5.2)"""
        skip = next((i for i, entry in enumerate(c) if entry), len(c))
        return hypot(*self._whiten_from(skip, c[skip:]))

    def inverse(self) -> Matrix:
        """L⁻¹"""
        return list(zip(*[[0.0] * j + self._whiten_from(j, [1.0]) for j in range(len(self.rows))]))

    def _whiten_from(self, start: int, b: Vector) -> list[float]:
        """The end of L⁻¹b, where b has these entries from `start` on, and is otherwise 0."""
        rows = [row[start:] for row in self.rows[start:]]
        return substitute(rows, self.diagonal[start:], [*b, *[0.0] * len(rows)])


def substitute(rows: Matrix, diagonal: Vector, b: Vector) -> list[float]:
    z: list[float] = []
    for row, d, b_i in zip(rows, diagonal, b):
        z.append((b_i - dot(row, z)) / d)
    return z
