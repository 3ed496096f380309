"""A k-d tree: the points near a query, without measuring the distance to all of them.

Each node cuts its points in half across their widest column, but never through equal values: so a
0/1 column separates its levels, and the gap between them rules the other side out. With many
columns little can be skipped, and `packed_scan` takes over.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import repeat
from math import dist, inf
from typing import Any

from ...maths.arithmetic import Matrix

Point = tuple[float, ...]
Found = tuple[list[float], list[int]]  # distances, nearest first, and the numbers of their points
# A leaf is (numbers, points). A cut is (column, lower half, its top, upper half, its bottom).
Node = tuple[Any, ...]


class KDTree:
    def __init__(self, columns: Matrix, leaf_size: int = 28) -> None:
        points = list(zip(*columns))
        self.root = build(points, columns, list(range(len(points))), leaf_size)

    def near(self, query: Point, k: int, stretch: float, slack: float) -> Found:
        """Every point within stretch × the k-th distance + slack."""
        distances: list[float] = []
        numbers: list[int] = []
        best: list[float] = []
        radius = inf
        # Halves still to visit: the gap to the cut, the half, the cut, the parent's nearest corner.
        waiting: list[tuple[float, Node, int, float, Point]] = []
        node, corner, queries = self.root, query, repeat(query)
        while True:
            while len(node) == 5:
                j, node, top, other, cut = node
                gap = cut - query[j]
                if gap < query[j] - top:
                    node, other, cut, gap = other, node, top, query[j] - top
                if gap <= radius:
                    waiting.append((gap, other, j, cut, corner))
            measured = list(map(dist, node[1], queries))
            if min(measured) <= radius:
                distances += measured
                numbers += node[0]
                best += measured
                if len(best) >= k:
                    best.sort()
                    del best[k:]
                    radius = best[-1] * stretch + slack
            while waiting:
                gap, node, j, cut, corner = waiting.pop()
                if gap <= radius:
                    corner = corner[:j] + (cut,) + corner[j + 1 :]  # noqa: RUF005 (this is faster)
                    if dist(query, corner) <= radius:
                        break
            else:
                return within(radius, distances, numbers)


def within(radius: float, distances: list[float], numbers: Sequence[int]) -> Found:
    """Those of the points that are within the radius, nearest first."""
    order = [at for at, d in enumerate(distances) if d <= radius]
    order.sort(key=distances.__getitem__)
    return [distances[at] for at in order], [numbers[at] for at in order]


def build(points: Sequence[Point], columns: Matrix, numbers: list[int], leaf_size: int) -> Node:
    """The tree over the points with these numbers. `columns` holds the same points."""
    if len(numbers) <= leaf_size:
        if len(points) > 10_000:  # fresh floats lie together in memory, which is quicker
            return numbers, [tuple([x + 0.0 for x in points[i]]) for i in numbers]
        return numbers, [points[i] for i in numbers]
    sample = [points[i] for i in numbers[:: len(numbers) // 12 or 1]]
    widths = [max(column) - min(column) for column in zip(*sample)]
    j = widths.index(max(widths))
    numbers = sorted(numbers, key=columns[j].__getitem__)
    values = list(map(columns[j].__getitem__, numbers))
    half = len(values) // 2
    if values[half - 1] == values[half] and values[0] < values[-1]:
        ends = bisect_left(values, values[half]), bisect_right(values, values[half])
        half = min(ends, key=lambda end: abs(2 * end - len(values)))
    lower = build(points, columns, numbers[:half], leaf_size)
    upper = build(points, columns, numbers[half:], leaf_size)
    return j, lower, values[half - 1], upper, values[half]
