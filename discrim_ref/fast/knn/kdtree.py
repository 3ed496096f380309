"""A k-d tree: the points near a query, without measuring the distance to all of them.

Each node cuts its points in two across one column, and if it can, not through equal values: so a
0/1 column separates its levels, and the gap between them rules the other side out. Where the
points fill many dimensions, further cuts would skip little, and a leaf is a `PackedScan` of up
to thousands of points. Outliers would coarsen its grid, so a sphere cuts them off first.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import repeat
from math import dist, inf, log
from typing import Any

from ...maths.arithmetic import Matrix, Vector
from .packed_scan import MARGIN, PackedScan, Point

Found = tuple[list[float], list[int]]  # distances, nearest first, and the numbers of their points
# A leaf is (numbers, their points or a scan of them). A cut is (column, lower half, its top,
# upper half, its bottom). A sphere is a cut with a centre in place of the column.
Node = tuple[Any, ...]

LEAF_SIZE = 28
MIN_SCAN, MAX_SCAN = 200, 12_000  # points
SCAN_SIZE = 300  # points, times the dimension squared; beyond that, a cut pays
FEW_COLUMNS, MIN_DIMENSION = 4, 2.8  # up to either, a tree beats a scan at any size
OUTLYING = 2  # times the distance from the centre that nine points in ten are within


class KDTree:
    def __init__(self, columns: Matrix) -> None:
        points = list(zip(*columns))
        self.root = build(points, columns, list(range(len(points))))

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
                is_sphere = type(j) is tuple
                x = dist(query, j) if is_sphere else query[j]
                gap = cut - x
                if gap < x - top:
                    node, other, cut, gap = other, node, top, x - top
                if is_sphere:  # its gap is rounded, and it does not move the corner
                    gap, j, cut = gap * (1 - MARGIN), 0, corner[0]
                if gap <= radius:
                    waiting.append((gap, other, j, cut, corner))
            shortlist, points = node
            if type(points) is list:
                measured = list(map(dist, points, queries))
            else:
                positions, measured = points.near(query, k, stretch, slack, radius)
                shortlist = map(shortlist.__getitem__, positions)
            if measured and min(measured) <= radius:
                distances += measured
                numbers += shortlist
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


def build(points: Sequence[Point], columns: Matrix, numbers: list[int]) -> Node:
    """The tree over the points with these numbers. `columns` holds the same points."""
    n = len(numbers)
    if n <= LEAF_SIZE:
        if len(points) > 10_000:  # fresh floats lie together in memory, which is quicker
            return numbers, [tuple([x and x + 0.0 for x in points[i]]) for i in numbers]
        return numbers, [points[i] for i in numbers]
    if n < MIN_SCAN or len(columns) <= FEW_COLUMNS:
        sample = [points[i] for i in numbers[:: n // 12]]  # simply cut the widest column
        merits = [max(column) - min(column) for column in zip(*sample)]
    else:
        sample = [points[i] for i in numbers[:: max(n // 100, 16)]]
        ordered = list(map(sorted, zip(*sample)))
        d = dimension(sample)
        if d > MIN_DIMENSION and n <= min(SCAN_SIZE * d**2, MAX_SCAN):
            centre = tuple(column[len(column) // 2] for column in ordered)
            return scanned(points, columns, numbers, centre)
        merits = list(map(separation, ordered))
    j = merits.index(max(merits))
    numbers = sorted(numbers, key=columns[j].__getitem__)
    values = list(map(columns[j].__getitem__, numbers))
    half = middle_gap(values)
    if not n / 50 < half < n - n / 50:  # such cuts would make the tree too deep
        half = n // 2
    lower, upper = build(points, columns, numbers[:half]), build(points, columns, numbers[half:])
    return j, lower, values[half - 1], upper, values[half]


def scanned(points: Sequence[Point], columns: Matrix, numbers: list[int], centre: Point) -> Node:
    """A scan of the points, and a tree of their own for any outliers."""
    lengths = [dist(points[i], centre) for i in numbers]
    ordered = sorted(lengths)
    count = bisect_right(ordered, OUTLYING * ordered[len(ordered) * 9 // 10])
    size = ordered[count - 1]
    inner = [i for i, length in zip(numbers, lengths) if length <= size]
    leaf = inner, PackedScan([points[i] for i in inner], centre, size)
    if count == len(numbers):
        return leaf
    outliers = build(points, columns, [i for i, length in zip(numbers, lengths) if length > size])
    return centre, leaf, size * (1 + MARGIN), outliers, ordered[count] * (1 - MARGIN)


def middle_gap(ordered: Vector) -> int:
    """The position nearest the middle that does not separate equal values."""
    middle = ordered[len(ordered) // 2]
    ends = bisect_left(ordered, middle), bisect_right(ordered, middle)
    return min(ends, key=lambda end: abs(2 * end - len(ordered)))


def separation(ordered: Vector) -> float:
    """How well a cut in this column rules points out: the number of pairs that it separates,
    times the median gaps from each half to the other. A common level beats a wider column.

    >>> separation([0, 0, 0, 3, 3, 3]), separation([0, 1, 2, 3, 4, 5])
    (54, 36)
    """
    n, half = len(ordered), middle_gap(ordered)
    if half in (0, n):
        return 0
    gaps: float = ordered[half] - ordered[half // 2] + ordered[(half + n) // 2] - ordered[half - 1]
    return half * (n - half) * gaps


def dimension(sample: Sequence[Point]) -> float:
    """About how many dimensions the points fill. Clusters and correlated columns make it low.

    In d dimensions, the m-th nearest point is about m^(1/d) times as far away as the nearest.
    """
    m, log_ratios = len(sample) * 3 // 4, []
    for point in sample[:: len(sample) // 8]:
        distances = sorted(map(dist, sample, repeat(point)))
        log_ratios.append(log(distances[m] + 1e-300) - log(distances[1] + 1e-300))
    return log(2 * m) * len(log_ratios) / (sum(log_ratios) or 1e-9)
