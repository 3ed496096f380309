"""With more columns than rows, a ridge fit can work on as many new columns as there are rows.

Any part of β that is orthogonal to every row changes no fitted value and only adds to the penalty.
So β = Qθ, where Q's orthonormal columns span the rows. With XXᵀ = LLᵀ, the new columns XQ are L's.
"""

from __future__ import annotations

from math import hypot, sqrt
from typing import NamedTuple

from ..linalg import Cholesky, Matrix, Vector, gram, quick_dot

MAX_SIZE_RATIO = 100  # between columns that are summed into one XXᵀ


class Band(NamedTuple):
    """Columns of similar size. `rows` span all their rows, and Q = rowsᵀ L⁻ᵀ."""

    columns: dict[int, int]  # each one's place in the rows
    rows: Matrix
    L: Cholesky


class RowSpan:
    """`columns` stand in for the given ones: first any that are left alone, then each band's."""

    def __init__(self, columns: Matrix) -> None:
        self.p = len(columns)
        self.alone: list[int] = []
        self.bands: list[Band] = []
        new: list[Vector] = []
        for band in by_size(columns):
            if len(band) <= len(columns[0]):
                self.alone += band
                continue
            rows = list(zip(*[columns[j] for j in band]))
            pivots, L = pivoted_cholesky(gram(rows))
            factor, places = Cholesky(), {j: a for a, j in enumerate(band)}
            for a, i in enumerate(pivots):
                factor.append(L[i][:a], L[i][a] ** 2)
            self.bands.append(Band(places, [rows[i] for i in pivots], factor))
            new += zip(*L)
        self.columns = [*[columns[j] for j in self.alone], *new]

    def expand(self, theta: Vector) -> list[float]:
        """Qθ"""
        beta, done = dict(zip(self.alone, theta)), len(self.alone)
        for columns, rows, L in self.bands:
            weights = L.backward(theta[done : done + len(rows)])
            beta.update(zip(columns, [quick_dot(weights, cells) for cells in zip(*rows)]))
            done += len(rows)
        return [beta.get(j, 0.0) for j in range(self.p)]

    def project(self, c: dict[int, float]) -> list[float]:
        """Qᵀc, given the entries of c that are not 0."""
        along = [c.get(j, 0.0) for j in self.alone]
        for columns, rows, L in self.bands:
            terms = [(columns[j], v) for j, v in c.items() if j in columns]
            along += L.forward([sum([row[a] * v for a, v in terms]) for row in rows])
        return along


def by_size(columns: Matrix) -> list[list[int]]:
    """The columns in bands of similar size. A column of zeros is in none."""
    sizes = [hypot(*column) for column in columns]
    bands: list[list[int]] = []
    for j in sorted(filter(sizes.__getitem__, range(len(sizes))), key=lambda j: -sizes[j]):
        if not bands or sizes[j] * MAX_SIZE_RATIO < sizes[bands[-1][0]]:
            bands.append([])
        bands[-1].append(j)
    return bands


def pivoted_cholesky(A: Matrix) -> tuple[list[int], Matrix]:
    """The pivot rows, and L with LLᵀ = A and as many columns as A's rank.

    Unlike `Cholesky`, this takes the largest remaining pivot each time, which reveals the rank.

    >>> pivoted_cholesky([[1, 2], [2, 4]])
    ([1], [[1.0], [2.0]])
    """
    L: list[list[float]] = [[] for _ in A]
    remaining, pivots = {i: row[i] for i, row in enumerate(A)}, []
    while remaining := {i: rest for i, rest in remaining.items() if rest > 1e-13 * A[i][i]}:
        lead = max(remaining, key=remaining.__getitem__)
        root, above = sqrt(remaining.pop(lead)), L[lead][:]
        for i, (row, entry) in enumerate(zip(L, A[lead])):
            row.append(0.0 if i in pivots else (entry - quick_dot(row, above)) / root)
        remaining = {i: rest - L[i][-1] ** 2 for i, rest in remaining.items()}
        pivots.append(lead)
    return pivots, L
