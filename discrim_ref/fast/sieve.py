"""For many columns, where a tree skips nothing: rough distances to all the points at once.

The points are rounded to a grid, and each column is packed into one huge integer with 32 bits to
a point. Then ‖x‖² − 2xᵀq + ‖q‖² takes one multiplication per column for all the points together.
Rounding moves a distance by at most √p grid steps, so only a few points need measuring properly.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Sequence
from heapq import nsmallest
from math import dist, hypot, sqrt

from .kdtree import Point

POINT_RADIUS, QUERY_RADIUS = 20_000, 45_000  # in grid steps; their sum, squared, fits in 32 bits


def suits(columns: Sequence[Point]) -> bool:
    """Whether there are many columns, and none so much wider than the rest that a tree would do."""
    if len(columns) < 20 or len(columns[0]) < 500:
        return False
    spreads = [dist(column, [sum(column) / len(column)] * len(column)) for column in columns]
    return hypot(*spreads) > 1.25 * max(spreads) > 1e-100


def pack(values: Sequence[int]) -> int:
    return int.from_bytes(array("I", values).tobytes(), sys.byteorder)


class Sieve:
    def __init__(self, points: Sequence[Point], columns: Sequence[Point]) -> None:
        self.points = points
        self.centre = tuple(sorted(column)[len(column) // 2] for column in columns)
        self.scale = POINT_RADIUS / max(dist(point, self.centre) for point in points)
        grid = list(map(self.on_grid, points))
        self.ones = pack([1] * len(points))
        self.squares = pack([sum([v * v for v in x]) for x in grid])
        # `pack` takes no negative numbers, but the packed integer can hold them.
        lift = 2 * POINT_RADIUS
        self.columns = [pack([v + lift for v in c]) - lift * self.ones for c in zip(*grid)]

    def on_grid(self, x: Point) -> list[int]:
        return [round((x_j - c) * self.scale) for x_j, c in zip(x, self.centre)]

    def candidates(self, query: Point, k: int, stretch: float, slack: float) -> Sequence[int]:
        """The numbers of at least the points within stretch × the k-th distance + slack."""
        n = len(self.points)
        if dist(query, self.centre) * self.scale > QUERY_RADIUS:
            return range(n)
        q = self.on_grid(query)
        total = self.squares + sum([v * v for v in q]) * self.ones
        for v, column in zip(q, self.columns):
            if v:
                total += -2 * v * column
        squared = array("I", total.to_bytes(4 * n, sys.byteorder)).tolist()
        error = sqrt(len(q)) + 1
        reach = (sqrt(nsmallest(k, squared)[-1]) + error) * stretch + slack * self.scale + error
        limit = int(min(reach, 2**16) ** 2) + 1
        return [i for i, d2 in enumerate(squared) if d2 <= limit]
