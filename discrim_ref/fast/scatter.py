"""Dot products of long vectors.

Before Python 3.12's `math.sumprod`, `math.dist` runs through a vector several times faster than
`fsum(map(mul, ...))`, and is as exact. For unit vectors, aᵀb = 1 − ‖a − b‖² / 2.
"""

from __future__ import annotations

import sys
from math import dist, hypot

from .linalg import Matrix, Vector, dot
from .summaries import Summary, centre

PRODUCTS_ARE_QUICK = sys.implementation.name == "cpython"  # beside a loop in Python
DIST_IS_FASTER = PRODUCTS_ARE_QUICK and sys.version_info < (3, 12)
LONG = 40  # entries; below this, scaling the vectors costs more than it saves


class Products:
    """Some vectors, ready to be multiplied by many others."""

    def __init__(self, vectors: Matrix) -> None:
        self.vectors = vectors
        self.by_distance = DIST_IS_FASTER and bool(vectors) and len(vectors[0]) >= LONG
        self.units = list(map(direction, vectors)) if self.by_distance else []

    def times(self, v: Vector) -> list[float]:
        """The dot product of each with v."""
        if not self.by_distance:
            return [dot(a, v) for a in self.vectors]
        b, s = direction(v)
        return [r * s * (1 - dist(a, b) ** 2 / 2) for a, r in self.units]

    def gram(self) -> list[list[float]]:
        """The dot product of each with every other."""
        if self.by_distance:
            lower = [
                [r * s * (1 - dist(a, b) ** 2 / 2) for b, s in self.units[:i]] + [r * r]
                for i, (a, r) in enumerate(self.units)
            ]
        else:
            lower = [[dot(a, b) for b in self.vectors[: i + 1]] for i, a in enumerate(self.vectors)]
        return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def direction(v: Vector) -> tuple[Vector, float]:
    """v as a unit vector and a length."""
    length = hypot(*v)
    return tuple([x / length for x in v] if length else v), length


def gram(columns: Matrix) -> list[list[float]]:
    """XᵀX

    >>> gram([[1.0, 2.0], [3.0, 4.0]])
    [[5.0, 11.0], [11.0, 25.0]]
    """
    return Products(columns).gram()


def summarise(columns: Matrix) -> Summary:
    """The count, mean and scatter of the rows of one class."""
    mean, deviations = centre(columns)
    return Summary(len(columns[0]), mean, gram(deviations))
