"""With more columns than rows, a ridge fit can work on as many new columns as there are rows.

Any part of β that is orthogonal to every row changes no fitted value and only adds to the penalty.
So β = Qθ, where Q's orthonormal columns span the rows. With XXᵀ = LLᵀ, the new columns XQ are L's.
"""

from __future__ import annotations

from math import hypot, sqrt
from typing import NamedTuple

from .. import scatter
from ..linalg import Matrix, Vector, back_substitute, forward_substitute
from .design import dot

ALIKE = 100  # columns are summed into one XXᵀ only if their sizes are within this factor


class Band(NamedTuple):
    """Columns of like size. `rows` are those of their rows that span the rest: Q = rowsᵀ L⁻ᵀ."""

    columns: dict[int, int]  # each one's place in the rows
    rows: Matrix
    L: Matrix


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
            pivots, L = pivoted_cholesky(scatter.gram(rows))
            square = [L[i][: a + 1] for a, i in enumerate(pivots)]
            self.bands.append(
                Band({j: a for a, j in enumerate(band)}, [rows[i] for i in pivots], square)
            )
            new += zip(*L)
        self.columns = [*[columns[j] for j in self.alone], *new]

    def expand(self, theta: Vector) -> list[float]:
        """Qθ"""
        beta, done = dict(zip(self.alone, theta)), len(self.alone)
        for columns, rows, L in self.bands:
            weights = back_substitute(L, theta[done : done + len(L)])
            beta.update(zip(columns, [dot(weights, cells) for cells in zip(*rows)]))
            done += len(L)
        return [beta.get(j, 0.0) for j in range(self.p)]

    def project(self, c: dict[int, float]) -> list[float]:
        """Qᵀc, given the entries of c that are not 0."""
        along = [c.get(j, 0.0) for j in self.alone]
        for columns, rows, L in self.bands:
            terms = [(columns[j], v) for j, v in c.items() if j in columns]
            along += forward_substitute(L, [sum([row[a] * v for a, v in terms]) for row in rows])
        return along


def by_size(columns: Matrix) -> list[list[int]]:
    """The columns in bands of like size. A column of zeros is in none."""
    sizes = [hypot(*column) for column in columns]
    bands: list[list[int]] = []
    for j in sorted(filter(sizes.__getitem__, range(len(sizes))), key=lambda j: -sizes[j]):
        if not bands or sizes[j] * ALIKE < sizes[bands[-1][0]]:
            bands.append([])
        bands[-1].append(j)
    return bands


def pivoted_cholesky(A: Matrix) -> tuple[list[int], Matrix]:
    """LLᵀ = A, with as many columns as A's rank. Each is led by the row with the most left over.

    >>> pivoted_cholesky([[1, 2], [2, 4]])
    ([1], [[1.0], [2.0]])
    """
    L: list[list[float]] = [[] for _ in A]
    left, pivots = {i: row[i] for i, row in enumerate(A)}, []
    while left := {i: rest for i, rest in left.items() if rest > 1e-13 * A[i][i]}:
        lead = max(left, key=left.__getitem__)
        root, above = sqrt(left.pop(lead)), L[lead][:]
        for i, (row, entry) in enumerate(zip(L, A[lead])):
            row.append(0.0 if i in pivots else (entry - dot(row, above)) / root)
        left = {i: rest - L[i][-1] ** 2 for i, rest in left.items()}
        pivots.append(lead)
    return pivots, L
