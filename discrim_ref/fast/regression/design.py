"""A design matrix Z, and the three products that fitting a regression repeats: Zθ, Zᵀr and ZᵀWZ.

Z is a column of ones and then the given columns. A column that is mostly 0, as the 0/1 columns of
text are, is kept as a list of row numbers for each of its other values.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, combinations, compress, repeat
from math import hypot, sqrt
from operator import itemgetter, mul
from typing import NamedTuple

from ..linalg import Matrix, Products, Vector, add_multiples, gram, quick_dot

MOSTLY_ZERO = 0.15  # the share of cells that are not 0, under which a list of rows is quicker
MANY_COLUMNS = 5  # with fewer, plain sums are quicker than `Products`
MAX_SKEW = 10  # above this, a few outliers make up most of a column's sum of squares
MAX_PRODUCTS_SKEW = 100  # above this, `Products` would lose the other rows' digits


class Cells(NamedTuple):
    """The cells of a sparse column that have one value."""

    column: int
    value: float
    rows: list[int]
    pick: Callable[[Vector], Vector]  # from an entry for every row to those for these rows


class Design:
    """
    >>> Z = Design([[1.0, 2.0, 3.0]])
    >>> Z.times([10, 1]), Z.transposed_times([1, 0, 1]), Z.gram([1.0, 0.0, 1.0])
    ([11.0, 12.0, 13.0], [2.0, 4.0], [[2.0, 4.0], [4.0, 10.0]])
    """

    def __init__(self, columns: Matrix, n: int = 0) -> None:
        self.columns, self.n, self.width = columns, n or len(columns[0]), 1 + len(columns)
        self.dense: dict[int, Vector] = {}
        self.sparse: list[Cells] = []
        for j, column in enumerate(columns, start=1):
            if self.n - column.count(0.0) > MOSTLY_ZERO * self.n:
                self.dense[j] = column
                continue
            by_value: dict[float, list[int]] = {}
            for i in compress(range(self.n), column):
                by_value.setdefault(column[i], []).append(i)
            self.sparse += [Cells(j, value, rows, picker(rows)) for value, rows in by_value.items()]

    def take(self, rows: Sequence[int]) -> Design:
        return Design(list(map(picker(rows), self.columns)), len(rows))

    def times(self, theta: Vector) -> list[float]:
        """Zθ"""
        slopes = [theta[j] for j in self.dense]
        if self._by_products:
            columns, by_row = self._by_products
            eta = by_row.times([theta[0] * sqrt(self.n), *map(mul, slopes, columns.lengths)])
        else:
            eta = add_multiples([float(theta[0])] * self.n, slopes, list(self.dense.values()))
        for j, value, rows, _ in self.sparse:
            term = value * theta[j]
            for i in rows:
                eta[i] += term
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
        for j, value, _, pick in self.sparse:
            result[j] += value * sum(pick(r))
        return result

    def gram(self, roots: Vector) -> list[list[float]]:
        """ZᵀWZ, given the square root of each row's weight."""
        weighted = [roots, *[list(map(mul, roots, column)) for column in self.dense.values()]]
        among_dense = gram(weighted)
        if len(weighted) == self.width:
            return among_dense
        G = [[0.0] * self.width for _ in range(self.width)]
        dense = [0, *self.dense]
        for j, row in zip(dense, among_dense):
            for h, entry in zip(dense, row):
                G[j][h] = entry
        weighted = [list(map(mul, roots, column)) for column in weighted]
        for (j, value, _, pick), crossings in zip(self.sparse, self._crossings):
            row = G[j]
            for h, column in zip(dense, weighted):
                row[h] = G[h][j] = row[h] + value * sum(pick(column))
            for w_i, cells in zip(pick(weighted[0]), crossings):
                w_i *= value
                for h, other in cells:
                    row[h] += w_i * other
        for j, h in combinations(sorted({cells.column for cells in self.sparse}), 2):
            G[j][h] = G[h][j]
        return G

    def gram_diagonal(self, weights: Vector) -> list[float]:
        """That of ZᵀWZ."""
        result = [float(sum(weights))] + [0.0] * len(self.columns)
        for j, squares in zip(self.dense, self._squares):
            result[j] = quick_dot(squares, weights)
        for j, value, _, pick in self.sparse:
            result[j] += value * value * sum(pick(weights))
        return result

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
        shares = [1 / (total or 1.0) for total in self.gram_diagonal([1.0] * self.n)]
        result = add_multiples([shares[0]] * self.n, [shares[j] for j in self.dense], self._squares)
        for j, value, rows, _ in self.sparse:
            for i in rows:
                result[i] += value * value * shares[j]
        return result

    @cached_property
    def has_outliers(self) -> bool:
        """Whether a few outliers make up most of some column's sum of squares."""
        sparse = {cells.column for cells in self.sparse}
        nonzero = [list(filter(None, self.columns[j - 1])) for j in sparse]
        return any(skew(values) > MAX_SKEW for values in [*self.dense.values(), *nonzero])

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
    def _squares(self) -> list[Vector]:
        """Of the dense columns."""
        return [list(map(mul, column, column)) for column in self.dense.values()]

    @cached_property
    def _crossings(self) -> list[list[tuple[tuple[int, float], ...]]]:
        """For each sparse cell: its own column and value, and those of the ones to its left."""
        so_far: list[tuple[tuple[int, float], ...]] = [()] * self.n
        crossings = []
        for j, value, rows, _ in self.sparse:
            cell = ((j, value),)
            for i in rows:
                so_far[i] += cell
            crossings.append([so_far[i] for i in rows])
        return crossings


def picker(rows: Sequence[int]) -> Callable[[Vector], Vector]:
    """An `itemgetter` that gives a sequence even for one row."""
    return itemgetter(*rows) if len(rows) > 1 else itemgetter(slice(rows[0], rows[0] + 1))


def typical_size(values: Vector) -> float:
    """About the median of the sizes that are not 0, or 1 if there are none."""
    sizes = sorted(map(abs, filter(None, values[:: len(values) // 50 + 1])))
    return sizes[(len(sizes) - 1) // 2] if sizes else max(map(abs, values), default=0.0) or 1.0


def skew(values: Vector) -> float:
    """The root mean square over the typical size. A code for a missing value makes this large."""
    return hypot(*values) / typical_size(values) / sqrt(len(values) or 1)
