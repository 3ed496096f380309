"""Cholesky's factor of ZᵀWZ + R, where Z holds the 0/1 columns of a text column with many levels.

No row has two levels, so the levels' part of the matrix is block diagonal. Factored first, it costs
almost nothing, and leaves only the Schur complement, which has a row for each other coefficient:

    [D  B]   [L  0] [Lᵀ W ]
    [Bᵀ C] = [Wᵀ M] [0  Mᵀ]     D = LLᵀ,  W = L⁻¹B,  C − WᵀW = MMᵀ
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from math import hypot, sqrt
from operator import truediv

from ..linalg import (
    MIN_PIVOT_RATIO,
    ROUNDING,
    Cholesky,
    Matrix,
    Products,
    Singular,
    Vector,
    minus,
)
from .design import Design, picker

MIN_LEVELS = 20  # with fewer, the plain factor is as quick


def factored(A: Matrix, design: Design, tolerance: float = ROUNDING) -> Cholesky:
    """The factor of A, which has a row for each of the design's columns in each of some classes."""
    levels = design.levels
    # The penalty ties levels together if some column is nearly a combination of them.
    if len(levels) < MIN_LEVELS or any(any(picker(levels[:a])(A[j])) for a, j in enumerate(levels)):
        return Cholesky(A, tolerance)
    by_class = [[start + j for j in levels] for start in range(0, len(A), design.width)]
    return LevelBlocks(A, by_class, [tolerance * row[j] for j, row in enumerate(A)])


class LevelBlocks(Cholesky):
    """Each level's block has a row for each class. All the blocks are worked on together, so
    `L[k][m]` lists their entries (k, m), and `levels[k]` lists the rows of A that class k has.

    A pivot counts as 0 if it is at most its entry of `floors`. Only A's lower half is read.
    """

    def __init__(self, A: Matrix, levels: Sequence[Sequence[int]], floors: Vector) -> None:
        self.levels, first = levels, list(chain.from_iterable(levels))
        self.rest = sorted(set(range(len(A))) - set(first))
        order = [*first, *self.rest]
        self.in_place = picker(sorted(range(len(A)), key=order.__getitem__))
        self.L: list[list[Vector]] = []
        for k, own in enumerate(levels):
            *left, squares = ([A[i][j] for i, j in zip(own, other)] for other in levels[: k + 1])
            row = self._substituted(left)
            pivots = less_products(squares, zip(row, row))
            for j, pivot in zip(own, pivots):
                if not pivot > floors[j]:
                    raise Singular(j)
            self.L.append([*row, list(map(sqrt, pivots))])
        W = [
            joined(
                self._substituted([[A[i][j] if j < i else A[j][i] for j in own] for own in levels])
            )
            for i in self.rest
        ]
        self.W, self.W_rows = Products(W), Products(list(zip(*W)))
        C = [[A[i][j] for j in self.rest[: a + 1]] for a, i in enumerate(self.rest)]
        self.M = Cholesky(list(map(minus, C, self.W.gram())), 0.0, picker(self.rest)(floors))
        self.diagonal = list(self.in_place(joined([*(row[-1] for row in self.L), self.M.diagonal])))

    def _substituted(self, b: Matrix) -> list[Vector]:
        """L⁻¹b, given and returned class by class."""
        z: list[Vector] = []
        for row, b_k in zip(self.L, b):
            z.append(list(map(truediv, less_products(b_k, zip(row, z)), row[-1])))
        return z

    def forward(self, b: Vector) -> list[float]:
        z = joined(self._substituted([picker(own)(b) for own in self.levels]))
        return z + self.M.forward(minus(picker(self.rest)(b), self.W.times(z)))

    def backward(self, z: Vector) -> list[float]:
        last, m = self.M.backward(z[-len(self.rest) :]), len(self.levels[0])
        left, x = minus(z, self.W_rows.times(last)), list[Vector]()
        for k in reversed(range(len(self.L))):
            below = [row[k] for row in self.L[k + 1 :]]
            x_k = less_products(left[k * m : (k + 1) * m], zip(below, x))
            x.insert(0, list(map(truediv, x_k, self.L[k][k])))
        return list(self.in_place(joined([*x, last])))

    def standard_error(self, c: Vector) -> float:
        return hypot(*self.forward(c))

    def downdated(self, A: Matrix) -> Cholesky:
        return LevelBlocks(A, self.levels, [MIN_PIVOT_RATIO * d * d for d in self.diagonal])


def less_products(total: Vector, pairs: Iterable[tuple[Vector, Vector]]) -> Vector:
    """total − Σ a × b, entry by entry"""
    for a, b in pairs:
        total = [t - u * v for t, u, v in zip(total, a, b)]
    return total


def joined(parts: Iterable[Vector]) -> list[float]:
    return list(chain.from_iterable(parts))
