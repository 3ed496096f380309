"""Cholesky's factor of ZᵀWZ + R, where Z holds the 0/1 columns of a text column with many levels.

No row has two levels, so the levels' part of the matrix is block diagonal. Factored first, it costs
almost nothing, and leaves only the Schur complement, which has a row for each other coefficient:

    [D  B]   [L  0] [Lᵀ W ]
    [Bᵀ C] = [Wᵀ M] [0  Mᵀ]     D = LLᵀ,  W = L⁻¹B,  C − WᵀW = MMᵀ
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from math import hypot
from typing import Any

from ..linalg import MIN_PIVOT_RATIO, ROUNDING, Cholesky, Matrix, Products, Vector, minus
from .design import Design, picker

MIN_LEVELS = 20  # with fewer, the plain factor is as quick


def factored(A: Matrix, design: Design, tolerance: float = ROUNDING) -> Cholesky:
    """The factor of A, which has a row for each of the design's columns in each of some classes."""
    levels = design.levels
    # The penalty ties levels together if some column is nearly a combination of them.
    if len(levels) < MIN_LEVELS or any(any(picker(levels[:a])(A[j])) for a, j in enumerate(levels)):
        return Cholesky(A, tolerance)
    blocks = [range(j, len(A), design.width) for j in levels]
    return LevelBlocks(A, blocks, [tolerance * row[j] for j, row in enumerate(A)])


class LevelBlocks(Cholesky):
    """A pivot counts as 0 if it is at most its entry of `floors`. Only A's lower half is read."""

    def __init__(self, A: Matrix, blocks: Sequence[Sequence[int]], floors: Vector) -> None:
        def factor(M: Matrix, rows: Sequence[int]) -> Cholesky:
            return Cholesky(M, 0.0, [floors[i] for i in rows])

        def part(rows: Sequence[int]) -> Matrix:
            return [[A[i][j] for j in rows[: a + 1]] for a, i in enumerate(rows)]

        self.blocks, first = blocks, list(chain.from_iterable(blocks))
        self.rest = sorted(set(range(len(A))) - set(first))
        self.order = [*first, *self.rest]
        self.L = [factor(part(block), block) for block in blocks]
        W = [self._by_blocks({j: A[max(i, j)][min(i, j)] for j in first}) for i in self.rest]
        self.W, self.W_rows = Products(W), Products(list(zip(*W)))
        self.M = factor(list(map(minus, part(self.rest), self.W.gram())), self.rest)
        self.diagonal = self._in_place([d for L in (*self.L, self.M) for d in L.diagonal])

    def _by_blocks(self, b: Any) -> list[float]:
        """L⁻¹b, over the levels' entries of b."""
        z: list[float] = []
        for block, L in zip(self.blocks, self.L):
            own = [b[j] for j in block]
            z += L.forward(own) if any(own) else own
        return z

    def _in_place(self, values: Vector) -> list[float]:
        """From the order of the factor to that of A."""
        return [value for _, value in sorted(zip(self.order, values))]

    def forward(self, b: Vector) -> list[float]:
        z = self._by_blocks(b)
        return z + self.M.forward(minus([b[j] for j in self.rest], self.W.times(z)))

    def backward(self, z: Vector) -> list[float]:
        size, last = len(self.blocks[0]), self.M.backward(z[-len(self.rest) :])
        left = minus(z, self.W_rows.times(last))
        first = [
            x for a, L in enumerate(self.L) for x in L.backward(left[a * size : (a + 1) * size])
        ]
        return self._in_place(first + last)

    def standard_error(self, c: Vector) -> float:
        return hypot(*self.forward(c))

    def downdated(self, A: Matrix) -> Cholesky:
        return LevelBlocks(A, self.blocks, [MIN_PIVOT_RATIO * d * d for d in self.diagonal])
