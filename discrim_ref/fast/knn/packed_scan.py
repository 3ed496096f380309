"""For many columns, where a tree skips little: rough distances to all the points at once.

The points are rounded to a grid, and each column is packed into one huge integer with 32 bits to
a point. Then ‖x‖² − 2xᵀq + ‖q‖² takes one multiplication per column for all the points together,
and one subtraction shows which are within a limit. Rounding moves a distance by at most √p grid
steps, so only a few points need measuring properly.
"""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress, repeat
from math import dist, inf, sqrt
from operator import itemgetter, ne

from ...maths.arithmetic import Matrix
from ..summaries import spread
from .kdtree import Found, Point, within

POINT_RADIUS, QUERY_RADIUS = 15_000, 30_000  # in grid steps; their sum, squared, is under 2³¹
SAMPLE = 10  # the distances to every tenth point estimate how far to look
FEW_VALUES = 12  # the multiples of a column with at most this many values are cached
TOP_BIT = bytes(128) + b"\1" * 128


def beats_tree(columns: Matrix) -> bool:
    """Whether this scan beats a tree, whose work grows with each column wide enough to cut.

    A column that mostly holds one value counts for less, since a cut in it separates few points.
    """
    n = len(columns[0])
    if n < 200:
        return False
    samples = [column[:: n // 50] for column in columns]
    spreads = list(map(spread, samples))
    least = max(spreads) / 10
    others = [1 - max(Counter(sample).values()) / len(sample) for sample in samples]
    wide = sum(share for share, size in zip(others, spreads) if size > least)
    too_deep = len(columns) > 300  # a tree may take two levels of recursion for each column
    return too_deep or n < 300 * 1.7 ** min(wide, 50) * (1 + len(columns) / 40)


def pack(values: Sequence[int]) -> int:
    """The first value goes in the lowest 32 bits."""
    return int.from_bytes(struct.pack(f"<{len(values)}I", *values), "little")


def unpack(packed: int, count: int) -> Sequence[int]:
    """The first `count` values."""
    first = packed & ((1 << 32 * count) - 1)
    return struct.unpack(f"<{count}I", first.to_bytes(4 * count, "little"))


class PackedScan:
    def __init__(self, columns: Matrix) -> None:
        self.points = list(zip(*columns))
        n = len(self.points)
        # The sample comes first, in the lowest bits.
        self.numbers = [i for start in range(SAMPLE) for i in range(start, n, SAMPLE)]
        self.sampled = len(range(0, n, SAMPLE))
        self.centre = tuple(sorted(column[::SAMPLE])[self.sampled // 2] for column in columns)
        self.scale = POINT_RADIUS / max(1e-300, *map(dist, self.points, repeat(self.centre)))
        self.ones = pack([1] * n)
        self.columns: list[int] = []
        self.multiples: list[dict[int, int] | None] = []
        grid, in_order = [], itemgetter(*self.numbers)
        for column, c in zip(map(in_order, columns), self.centre):
            # `pack` takes no negative numbers, but the packed integer can hold them.
            lift, scale = POINT_RADIUS, self.scale
            grid.append([lift if x == c else lift + round((x - c) * scale) for x in column])
            self.columns.append(pack(grid[-1]) - lift * self.ones)
            self.multiples.append({} if len(set(grid[-1][:200])) <= FEW_VALUES else None)
        lengths = map(dist, zip(*grid), repeat((POINT_RADIUS,) * len(columns)))
        self.squares = pack([round(length * length) for length in lengths])

    def near(self, query: Point, k: int, stretch: float, slack: float) -> Found:
        """Every point within stretch × the k-th distance + slack."""
        error = sqrt(len(query)) + 1
        squared, limits = 0, []
        if dist(query, self.centre) * self.scale + error < QUERY_RADIUS:
            squared = self.squared_distances(query)
            sample = sorted(unpack(squared, self.sampled))
            limits = [sqrt(d2) + 2 * error for d2 in sample[k // SAMPLE + 2 : k + 3 : 2]]
        for limit in [*limits, inf]:
            numbers = self.within(squared, limit)
            if len(numbers) >= k:
                break
        while True:
            distances = list(map(dist, map(self.points.__getitem__, numbers), repeat(query)))
            radius = sorted(distances)[k - 1] * stretch + slack
            if radius * self.scale + error <= limit:
                return within(radius, distances, numbers)
            limit = radius * self.scale + error
            numbers = self.within(squared, limit)

    def squared_distances(self, query: Point) -> int:
        """From the query to all the points, on the grid, and packed."""
        total, length = self.squares, 0
        for j in compress(range(len(query)), map(ne, query, self.centre)):
            v = round((query[j] - self.centre[j]) * self.scale)
            if v:
                length += v * v
                kept = self.multiples[j]
                term = kept.get(v) if kept else None
                if term is None:
                    term = -2 * v * self.columns[j]
                    if kept is not None and len(kept) < FEW_VALUES:
                        kept[v] = term
                total += term
        return total + length * self.ones

    def within(self, squared: int, limit: float) -> list[int]:
        """The numbers of the points whose distance on the grid is at most the limit."""
        if limit > POINT_RADIUS + QUERY_RADIUS:
            return self.numbers
        margins = (2**31 + int(limit * limit)) * self.ones - squared
        top_bytes = margins.to_bytes(4 * len(self.numbers), "little")[3::4]
        between = top_bytes.translate(TOP_BIT).split(b"\1")[:-1]
        return [self.numbers[at + i] for i, at in enumerate(accumulate(map(len, between)))]
