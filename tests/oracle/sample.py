"""What every model asks of its training rows: classes, moments, redundant columns."""

from fractions import Fraction
from functools import lru_cache
from math import lcm
from operator import mul

from .exact import matrix, require
from .linalg import reduce_rows


def classes_of(X, y):
    require(len(X) == len(y), "bad-shape")
    require(None not in y, "bad-value")
    require(len(set(y)) > 1, "one-class")
    return sorted(set(y))


def moments(rows):
    """The mean and the scatter matrix Σ (x − μ)(x − μ)ᵀ."""
    return _moments(tuple(map(tuple, rows)))


@lru_cache(maxsize=1 << 10)
def _moments(rows):
    """Raw sums of squares, in whole numbers: ruinous in floats, exact and quick here."""
    rows = matrix(rows)
    n, unit = len(rows), lcm(*(cell.denominator for row in rows for cell in row))
    columns = [[c.numerator * (unit // c.denominator) for c in column] for column in zip(*rows)]
    scatter = [
        [Fraction(n * sum(map(mul, u, v)) - sum(u) * sum(v), n * unit**2) for v in columns]
        for u in columns
    ]
    return [Fraction(sum(u), n * unit) for u in columns], scatter


class Columns:
    """Which columns a model uses (SPEC 3.4), and the way to and from them."""

    def __init__(self, X, keep_all):
        _, scatter = moments(X)
        self.width = len(scatter)
        self.kept = range(self.width) if keep_all else reduce_rows(scatter, self.width)[1]
        self.dropped = [j for j in range(self.width) if j not in self.kept]

    def narrow(self, row):
        return [row[j] for j in self.kept]

    def narrow_matrix(self, A):
        return [self.narrow(row) for row in self.narrow(A)]

    def widen(self, values, filler=Fraction(0)):
        by_column = dict(zip(self.kept, values))
        return [by_column.get(j, filler) for j in range(self.width)]
