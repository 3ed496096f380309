"""A design matrix Z, and the three products that fitting a regression repeats: Zθ, Zᵀr and ZᵀWZ.

Z is a column of ones and then the given columns. A column that is mostly 0, as the 0/1 columns of
text are, is kept as a list of row numbers. The others go through `math.dist` where that is the
quickest way to a dot product: for unit vectors, aᵀb = 1 − ‖a − b‖² / 2.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress, repeat
from math import dist, hypot, sqrt
from operator import mul, truediv

from ...maths import linalg as plain
from .. import scatter
from ..batch import add_multiples
from ..linalg import Matrix, Vector

MOSTLY_ZERO = 0.15  # the share of cells that are not 0, under which a list of rows is quicker
MANY = 5  # columns; with fewer, Zθ is quicker a column at a time than a row at a time
SWAMPED, TOO_FAR = 10, 100  # of `skew`: for steady convergence, and for distances to keep digits

# Before Python 3.12 this is twice as quick as `linalg.dot`. Iterations correct their own rounding.
dot: Callable[[Vector, Vector], float] = getattr(math, "sumprod", plain.dot)


class Design:
    """
    >>> Z = Design([[1.0, 2.0, 3.0]])
    >>> Z.times([10, 1]), Z.transposed_times([1, 0, 1]), Z.gram([1.0, 0.0, 1.0])
    ([11.0, 12.0, 13.0], [2.0, 4.0], [[2.0, 4.0], [4.0, 10.0]])
    """

    def __init__(self, columns: Matrix, n: int = 0) -> None:
        self.columns, self.n, self.width = columns, n or len(columns[0]), 1 + len(columns)
        self.dense: dict[int, Vector] = {}
        self.sparse: dict[int, tuple[list[int], Vector]] = {}  # the rows that are not 0, and theirs
        for j, column in enumerate(columns, start=1):
            if self.n - column.count(0.0) > MOSTLY_ZERO * self.n:
                self.dense[j] = column
            else:
                self.sparse[j] = list(compress(range(self.n), column)), list(filter(None, column))

    @cached_property
    def sparse_cells(self) -> list[tuple[int, int, float]]:
        return [
            (i, j, v) for j, (rows, values) in self.sparse.items() for i, v in zip(rows, values)
        ]

    def take(self, rows: Sequence[int]) -> Design:
        return Design([[column[i] for i in rows] for column in self.columns], len(rows))

    def times(self, theta: Vector) -> list[float]:
        """Zθ"""
        slopes = [theta[j] for j in self.dense]
        if len(slopes) >= MANY and self._unit_columns:
            eta = self._times_by_rows(theta[0], slopes)
        else:
            eta = add_multiples([float(theta[0])] * self.n, slopes, list(self.dense.values()))
        for i, j, value in self.sparse_cells:
            eta[i] += value * theta[j]
        return eta

    def _times_by_rows(self, intercept: float, slopes: Vector) -> list[float]:
        radius, rows = self._rows_on_sphere
        size, direction = unit([b * r for b, (r, _) in zip(slopes, self._unit_columns)])
        top, half = intercept + radius * size, radius * size / 2
        return [top - half * d * d for d in map(dist, rows, repeat((*direction, 0.0)))]

    def transposed_times(self, r: Vector) -> list[float]:
        """Zᵀr"""
        result = [float(sum(r))] + [0.0] * len(self.columns)
        if self._unit_columns:
            size, direction = unit(r)
            for j, (length, column) in zip(self.dense, self._unit_columns):
                result[j] = length * size * (1 - dist(column, direction) ** 2 / 2)
        else:
            for j, values in self.dense.items():
                result[j] = dot(values, r)
        for i, j, value in self.sparse_cells:
            result[j] += value * r[i]
        return result

    def gram(self, roots: Vector) -> list[list[float]]:
        """ZᵀWZ, given the square root of each row's weight."""
        weighted = [roots, *[list(map(mul, roots, column)) for column in self.dense.values()]]
        among_dense = scatter.gram(weighted)
        if not self.sparse:
            return among_dense
        G = [[0.0] * self.width for _ in range(self.width)]
        dense = [0, *self.dense]
        for j, row in zip(dense, among_dense):
            for h, entry in zip(dense, row):
                G[j][h] = entry
        for j, (rows, values) in self.sparse.items():
            row, w = G[j], [roots[i] ** 2 * value for i, value in zip(rows, values)]
            for h, part in zip(dense, self._dense_parts[j]):
                row[h] = G[h][j] = dot(w, part)
            for i, w_i in zip(rows, w):
                for h, value in self._sparse_rows[i]:
                    row[h] += w_i * value
        return G

    @cached_property
    def swamped(self) -> bool:
        """Whether a few far values make up some column's sum of squares."""
        sparse = [values for _, values in self.sparse.values()]
        return any(skew(values) > SWAMPED for values in [*self.dense.values(), *sparse])

    @cached_property
    def squared(self) -> Design:
        return Design([list(map(mul, column, column)) for column in self.columns], self.n)

    @cached_property
    def _unit_columns(self) -> list[tuple[float, Vector]]:
        """The dense columns' lengths and directions; or none, if distances would not do."""
        columns = self.dense.values()
        if (
            scatter.DIST_IS_FASTER
            and self.n >= scatter.LONG
            and all(skew(c) < TOO_FAR for c in columns)
        ):
            return list(map(unit, columns))
        return []

    @cached_property
    def _rows_on_sphere(self) -> tuple[float, Matrix]:
        """Their rows as unit vectors: divided by the longest's length, and given one more entry."""
        columns = [column for _, column in self._unit_columns]
        lengths = list(map(hypot, *columns))
        radius = max(lengths)
        columns.append([sqrt((radius - r) * (radius + r)) for r in lengths])
        return radius, list(zip(*[map(truediv, column, repeat(radius)) for column in columns]))

    @cached_property
    def _dense_parts(self) -> dict[int, Matrix]:
        """For each sparse column, the dense columns in its rows."""
        table = list(zip([1.0] * self.n, *self.dense.values()))
        return {j: list(zip(*[table[i] for i in rows])) for j, (rows, _) in self.sparse.items()}

    @cached_property
    def _sparse_rows(self) -> list[list[tuple[int, float]]]:
        """For each row, its sparse columns that are not 0, and their values."""
        entries: list[list[tuple[int, float]]] = [[] for _ in range(self.n)]
        for i, j, value in self.sparse_cells:
            entries[i].append((j, value))
        return entries


def unit(v: Vector) -> tuple[float, Vector]:
    """The length of v and its direction, as the tuple that `dist` is quickest on."""
    length = hypot(*v)
    return length, tuple(map(truediv, v, repeat(length or 1.0)))


def usual_size(values: Vector) -> float:
    """About the median of the sizes that are not 0, or 1 if there are none."""
    sizes = sorted(map(abs, filter(None, values[:: len(values) // 50 + 1])))
    return sizes[(len(sizes) - 1) // 2] if sizes else max(map(abs, values), default=0.0) or 1.0


def skew(values: Vector) -> float:
    """The root mean square over the usual size. A code for a missing value makes this large."""
    return hypot(*values) / usual_size(values) / sqrt(len(values) or 1)
