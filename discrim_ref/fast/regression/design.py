"""A design matrix Z, and the three products that fitting a regression repeats: Zθ, Zᵀr and ZᵀWZ.

Z is a column of ones and then the given columns. A column that is mostly 0, as the 0/1 columns of
text are, is kept as a list of row numbers.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import compress, repeat
from math import hypot, sqrt
from operator import mul

from ..linalg import Matrix, Products, Vector, add_multiples, gram, quick_dot

MOSTLY_ZERO = 0.15  # the share of cells that are not 0, under which a list of rows is quicker
MANY_COLUMNS = 5  # with fewer, plain sums are quicker than `Products`
MAX_SKEW = 10  # above this, a few outliers make up most of a column's sum of squares
MAX_PRODUCTS_SKEW = 100  # above this, `Products` would lose the other rows' digits


class Design:
    """
    >>> Z = Design([[1.0, 2.0, 3.0]])
    >>> Z.times([10, 1]), Z.transposed_times([1, 0, 1]), Z.gram([1.0, 0.0, 1.0])
    ([11.0, 12.0, 13.0], [2.0, 4.0], [[2.0, 4.0], [4.0, 10.0]])
    """

    def __init__(self, columns: Matrix, n: int = 0) -> None:
        self.columns, self.n, self.width = columns, n or len(columns[0]), 1 + len(columns)
        self.dense: dict[int, Vector] = {}
        self.sparse: dict[int, tuple[list[int], Vector]] = {}  # the rows and values that are not 0
        for j, column in enumerate(columns, start=1):
            if self.n - column.count(0.0) > MOSTLY_ZERO * self.n:
                self.dense[j] = column
            else:
                self.sparse[j] = list(compress(range(self.n), column)), list(filter(None, column))

    @cached_property
    def sparse_cells(self) -> list[tuple[int, int, float]]:
        """The row, column and value of each cell of the sparse columns that is not 0."""
        return [
            (i, j, v) for j, (rows, values) in self.sparse.items() for i, v in zip(rows, values)
        ]

    def take(self, rows: Sequence[int]) -> Design:
        return Design([[column[i] for i in rows] for column in self.columns], len(rows))

    def times(self, theta: Vector) -> list[float]:
        """Zθ"""
        slopes = [theta[j] for j in self.dense]
        if self._by_products:
            columns, rows = self._by_products
            eta = rows.times([theta[0] * sqrt(self.n), *map(mul, slopes, columns.lengths)])
        else:
            eta = add_multiples([float(theta[0])] * self.n, slopes, list(self.dense.values()))
        for i, j, value in self.sparse_cells:
            eta[i] += value * theta[j]
        return eta

    def transposed_times(self, r: Vector) -> list[float]:
        """Zᵀr"""
        result = [float(sum(r))] + [0.0] * len(self.columns)
        if self._by_products:
            products = self._by_products[0].times(r)
        else:
            products = [quick_dot(column, r) for column in self.dense.values()]
        for j, product in zip(self.dense, products):
            result[j] = product
        for i, j, value in self.sparse_cells:
            result[j] += value * r[i]
        return result

    def gram(self, roots: Vector) -> list[list[float]]:
        """ZᵀWZ, given the square root of each row's weight."""
        weighted = [roots, *[list(map(mul, roots, column)) for column in self.dense.values()]]
        among_dense = gram(weighted)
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
                row[h] = G[h][j] = quick_dot(w, part)
            for i, w_i in zip(rows, w):
                for h, value in self._sparse_rows[i]:
                    row[h] += w_i * value
        return G

    @cached_property
    def has_outliers(self) -> bool:
        """Whether a few outliers make up most of some column's sum of squares."""
        sparse = [values for _, values in self.sparse.values()]
        return any(skew(values) > MAX_SKEW for values in [*self.dense.values(), *sparse])

    @cached_property
    def _by_products(self) -> tuple[Products, Products] | None:
        """The dense columns; and Z's dense rows, once every column is scaled to length 1."""
        dense = list(self.dense.values())
        if len(dense) < MANY_COLUMNS or any(skew(c) > MAX_PRODUCTS_SKEW for c in dense):
            return None
        columns = Products(dense)
        if not columns.by_distance:
            return None
        return columns, Products(list(zip(repeat(1 / sqrt(self.n)), *columns.units)), min_length=0)

    @cached_property
    def squared(self) -> Design:
        return Design([list(map(mul, column, column)) for column in self.columns], self.n)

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


def typical_size(values: Vector) -> float:
    """About the median of the sizes that are not 0, or 1 if there are none."""
    sizes = sorted(map(abs, filter(None, values[:: len(values) // 50 + 1])))
    return sizes[(len(sizes) - 1) // 2] if sizes else max(map(abs, values), default=0.0) or 1.0


def skew(values: Vector) -> float:
    """The root mean square over the typical size. A code for a missing value makes this large."""
    return hypot(*values) / typical_size(values) / sqrt(len(values) or 1)
