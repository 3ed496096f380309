"""A design matrix Z, and the three products that fitting a regression repeats: Zθ, Zᵀr and ZᵀWZ.

Z is a column of ones and then the given columns. A column that is mostly 0, as the 0/1 columns of
text are, is kept as a list of row numbers.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, combinations, compress, repeat
from math import hypot, sqrt
from operator import itemgetter, mul

from ..linalg import Matrix, Products, Vector, add_multiples, gram, quick_dot

MOSTLY_ZERO = 0.15  # the share of cells that are not 0, under which a list of rows is quicker
MANY_COLUMNS = 5  # with fewer, plain sums are quicker than `Products`
LONG_ROW = 10  # the same, for products with rows
ROWS_AT_ONCE = 1000  # in ZᵀWZ, so that they stay in the processor's cache
MAX_PRODUCTS_SKEW = 100  # above this, `Products` would lose the other rows' digits


class SparseColumn:
    """The rows and values of the cells that are not 0."""

    def __init__(self, column: Vector) -> None:
        self.rows = list(compress(range(len(column)), column))
        self.values, self.pick = list(filter(None, column)), picker(self.rows)
        self.is_indicator = self.values.count(1.0) == len(self.values)

    def dot(self, v: Vector) -> float:
        return sum(self.pick(v), 0.0) if self.is_indicator else quick_dot(self.values, self.pick(v))


class Design:
    """
    >>> Z = Design([[1.0, 2.0, 3.0]])
    >>> Z.times([10, 1]), Z.transposed_times([1, 0, 1]), Z.gram([1.0, 0.0, 1.0])
    ([11.0, 12.0, 13.0], [2.0, 4.0], [[2.0, 4.0], [4.0, 10.0]])
    """

    def __init__(self, columns: Matrix, n: int = 0) -> None:
        self.columns, self.n, self.width = columns, n or len(columns[0]), 1 + len(columns)
        self.dense: dict[int, Vector] = {}
        self.sparse: dict[int, SparseColumn] = {}
        for j, column in enumerate(columns, start=1):
            if self.n - column.count(0.0) > MOSTLY_ZERO * self.n:
                self.dense[j] = column
            else:
                self.sparse[j] = SparseColumn(column)

    def take(self, rows: Sequence[int]) -> Design:
        return Design(list(map(picker(rows), self.columns)), len(rows))

    def times(self, theta: Vector) -> list[float]:
        """Zθ"""
        if self._dense_rows:
            eta = self._dense_rows.times([theta[j] * self.lengths[j] for j in [0, *self.dense]])
        else:
            slopes = [theta[j] for j in self.dense]
            eta = add_multiples([float(theta[0])] * self.n, slopes, list(self.dense.values()))
        for j, column in self.sparse.items():
            slope = theta[j]
            for i, value in zip(column.rows, column.values):
                eta[i] += slope * value
        return eta

    def transposed_times(self, r: Vector) -> list[float]:
        """Zᵀr"""
        result = [float(sum(r))] + [0.0] * len(self.columns)
        if self._dense_columns:
            products = self._dense_columns.times(r)
        else:
            products = [quick_dot(column, r) for column in self.dense.values()]
        for j, product in zip(self.dense, products):
            result[j] = product
        for j, column in self.sparse.items():
            result[j] = column.dot(r)
        return result

    def gram(self, roots: Vector) -> list[list[float]]:
        """ZᵀWZ, given the square root of each row's weight."""
        dense, G = [0, *self.dense], [[0.0] * self.width for _ in range(self.width)]
        for start in range(0, self.n, ROWS_AT_ONCE):
            some = slice(start, start + ROWS_AT_ONCE)
            part = roots[some]
            products = gram([part, *[list(map(mul, part, c[some])) for c in self.dense.values()]])
            if len(part) == self.n and not self.sparse:
                return products
            for j, row in zip(dense, products):
                for h, entry in zip(dense, row):
                    G[j][h] += entry
        if self.sparse:
            self._add_sparse_products(G, list(map(mul, roots, roots)))
        return G

    def _add_sparse_products(self, G: list[list[float]], weights: Vector) -> None:
        weighted = {h: list(map(mul, weights, column)) for h, column in self.dense.items()}
        weighted[0] = list(weights)
        so_far: list[list[tuple[int, float]]] = [[] for _ in weights]  # each row's sparse cells
        for j, column in self.sparse.items():
            row = G[j]
            for i, value in zip(column.rows, column.values):
                cells, w = so_far[i], weights[i] * value
                cells.append((j, value))
                for h, other in cells:
                    row[h] += w * other
            for h, dense in weighted.items():
                row[h] = G[h][j] = column.dot(dense)
        for j, h in combinations(self.sparse, 2):
            G[j][h] = G[h][j]

    def sampled_gram(self, importances: Vector, size: int) -> list[list[float]]:
        """Roughly ZᵀWZ, from at most `size` rows. A row's importance is its weight × its leverage.

        The rows are drawn at equal gaps along the running total of importance. So a row with more
        than the gap is certain to be drawn, and one with less stands for the whole gap.

        >>> Design([[1.0, 1.0, 1.0, 1.0]]).sampled_gram([0.5, 0.5, 0.5, 0.5], 1)
        [[4.0, 4.0], [4.0, 4.0]]
        """
        totals = list(accumulate(importances))
        gap = totals[-1] / size
        rows = sorted({bisect(totals, (s + 0.5) * gap, 0, self.n - 1) for s in range(size)})
        roots = [sqrt(max(importances[i], gap) / self.leverages[i]) for i in rows]
        return self.take(rows).gram(roots)

    @cached_property
    def leverages(self) -> Vector:
        """Each row's leverage, as it would be if the columns were orthogonal."""
        result = [1 / self.n] * self.n
        for j, column in self.dense.items():
            share = 1 / self.lengths[j]
            result = [h + (u := share * x) * u for h, x in zip(result, column)]
        for j, cells in self.sparse.items():
            for i, value in zip(cells.rows, cells.values):
                result[i] += (value / self.lengths[j]) ** 2
        return result

    @cached_property
    def levels(self) -> list[int]:
        """The longest run of sparse columns that share no row, as one text column's levels do."""
        runs: list[list[int]] = [[]]
        taken: set[int] = set()
        for j, column in self.sparse.items():
            if not taken.isdisjoint(column.rows):
                runs.append([])
                taken.clear()
            runs[-1].append(j)
            taken.update(column.rows)
        return max(runs, key=len)

    @cached_property
    def lengths(self) -> Vector:
        """Of each of Z's columns."""
        return [sqrt(self.n), *[hypot(*column) for column in self.columns]]

    @cached_property
    def skew(self) -> float:
        """The largest of the columns'."""
        nonzero = [column.values for column in self.sparse.values()]
        return max(map(skew, [*self.dense.values(), *nonzero]), default=0.0)

    @cached_property
    def _dense_columns(self) -> Products | None:
        dense = list(self.dense.values())
        if len(dense) < MANY_COLUMNS or any(skew(c) > MAX_PRODUCTS_SKEW for c in dense):
            return None
        columns = Products(dense)
        return columns if columns.by_distance else None

    @cached_property
    def _dense_rows(self) -> Products | None:
        """Z's rows over its dense columns, once each of those is scaled to length 1."""
        columns = self._dense_columns
        if len(self.dense) < LONG_ROW or not columns:
            return None
        return Products(list(zip(repeat(1 / sqrt(self.n)), *columns.units)), min_length=0)


def picker(rows: Sequence[int]) -> Callable[[Vector], Vector]:
    """An `itemgetter` that gives a sequence however few the rows are."""
    return itemgetter(*rows) if len(rows) > 1 else lambda values: [values[i] for i in rows]


def typical_size(values: Vector) -> float:
    """About the median of the sizes that are not 0, or 1 if there are none."""
    sizes = sorted(map(abs, filter(None, values[:: len(values) // 50 + 1])))
    return sizes[(len(sizes) - 1) // 2] if sizes else max(map(abs, values), default=0.0) or 1.0


def skew(values: Vector) -> float:
    """The root mean square over the typical size. A code for a missing value makes this large."""
    return hypot(*values) / typical_size(values) / sqrt(len(values) or 1)
