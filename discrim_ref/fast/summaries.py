"""Means that keep their digits, and the summary of a class.

Data comes here as columns: `columns[j]` holds predictor j for all the rows of one class.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from .linalg import Matrix, Vector


class Mean(NamedTuple):
    """μ in two parts: any point near the class, and the rest.

    Adding them would round. A float near 1.7e9 (a Unix time) has room for only seven decimals,
    while x − anchor is small and loses nothing.
    """

    anchor: Vector
    offset: Vector

    def value(self) -> list[float]:
        """μ"""
        return [a + o for a, o in zip(self.anchor, self.offset)]

    def deviation(self, x: Vector) -> list[float]:
        """x − μ"""
        return [(x_j - a) - o for x_j, a, o in zip(x, self.anchor, self.offset)]

    def minus(self, other: Mean) -> list[float]:
        """μ − μ_other"""
        return [(a - b) + (o - q) for a, o, b, q in zip(*self, *other)]

    def over(self, columns: Sequence[int]) -> Mean:
        """The mean of these columns alone."""
        if len(columns) == len(self.anchor):
            return self
        return Mean([self.anchor[j] for j in columns], [self.offset[j] for j in columns])

    def recentred(self) -> Mean:
        """Anchored on the rounded mean, so that a saved model gives away no one's row."""
        rounded = self.value()
        return Mean(rounded, [fsum((a, o, -mu)) for a, o, mu in zip(*self, rounded)])


class Summary(NamedTuple):
    """All that LDA and QDA need to know of a class."""

    n: int
    mean: Mean
    scatter: Matrix  # Σ_i (x_i − μ)(x_i − μ)ᵀ


def centre(columns: Matrix) -> tuple[Mean, list[list[float]]]:
    """The mean, and each column's deviations from it.

    >>> mean, deviations = centre([[20, 16, 19, 16]])
    >>> mean.value(), deviations
    ([17.75], [[2.25, -1.75, 1.25, -1.75]])
    """
    anchor = [sum(column) / len(column) for column in columns]
    deviations = [[x - a for x in column] for column, a in zip(columns, anchor)]
    offset = [fsum(d) / len(d) for d in deviations]
    for j, (d, o) in enumerate(zip(deviations, offset)):
        if abs(o) > 1e-12 * abs(d[0]) / len(
            d
        ):  # else the anchor is the mean, for all that squares can tell
            deviations[j] = [x - o for x in d]
    return Mean(anchor, offset), deviations


def pool(scatters: Sequence[Matrix], divisor: float) -> list[list[float]]:
    """The sum of some scatters, over their degrees of freedom  (SPEC 3.2)"""
    if len(scatters) == 1:
        return [[entry / divisor for entry in row] for row in scatters[0]]
    return [[fsum(entries) / divisor for entries in zip(*rows)] for rows in zip(*scatters)]
