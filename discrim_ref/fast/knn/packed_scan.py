"""Rough distances from a query to a few thousand points at once, to shortlist the nearest.

Each column is rounded to whole steps h_j from a centre, x′_j = a_j h_j, and its a_j are packed into
one huge integer, with a *lane* of 16 or 32 bits for each point. For a unit u of squared distance,
the query is rounded to q′_j = m_j u / 2h_j. Then 2x′ᵀq′ = u Σ m_j a_j, and so for any offset b,

    ⌈(‖x′‖² + b) / u⌉ − Σ m_j a_j = ⌈(‖x′ − q′‖² − ‖q′‖² + b) / u⌉.

The left side takes one addition for each column, for all the points together, once the multiples
of the packed columns are cached.

No lane overflows. If ‖x′‖ < R and ‖q′‖ ≤ N, where R ≤ N, then ‖x′‖² − 2x′ᵀq′ lies between R² − 2RN
and R² + 2RN. So with b = 2RN − R², a lane is between 0 and 4RN / u, and u is chosen to fit that.

No neighbour is missed. By the triangle inequality, a point within r of the query has

    ‖x′ − q′‖ ≤ r + ‖x − x′‖ + ‖q − q′‖,

which limits its lane. A point moves by at most half a step in each column that is rounded, and the
query's move is measured. Columns that are constant among the points add the same to every d², so
they are taken out of r² first. Each bound is widened by MARGIN, or by a unit, which is far more
than the floats' own rounding. So the centre and the steps affect only the length of the shortlist.
"""

from __future__ import annotations

import struct
import sys
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, repeat
from math import ceil, dist, floor, hypot, sqrt
from operator import mul, sub, truediv
from typing import Literal

from ...maths.arithmetic import Vector

Point = tuple[float, ...]

MARGIN = 1e-9  # relative to the largest length in a calculation
MAX_REMOTENESS = 1e4  # in radii of the points; from farther off, all the points are measured
PLAIN_QUERIES = 2  # are answered by measuring all the points, since packing costs as much as 25
MAX_NARROW_COLUMNS = 150  # with more columns to round, lanes of 16 bits rule few points out
MAX_CACHED_BYTES = 64  # of multiples, for each cell; a float in a list takes 32


class PackedScan:
    """Some points, all within `size` of a centre. They are packed only if queries keep coming."""

    def __init__(self, points: Sequence[Point], centre: Point, size: float) -> None:
        self.points, self.centre, self.size = points, centre, max(size, 1e-290)
        self.queries = 0

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.points, self.centre, self.size)

    def near(
        self, query: Point, k: int, stretch: float, slack: float, radius: float
    ) -> tuple[Sequence[int], list[float]]:
        """The positions and distances of a shortlist of the points, in no order.

        It has every point within both the radius and stretch × the k-th distance + slack.
        """
        self.queries += 1
        size, everything = self.size, range(len(self.points))
        offsets = list(map(sub, query, self.centre))
        whole = hypot(*offsets) / size
        if self.queries <= PLAIN_QUERIES or whole > MAX_REMOTENESS:
            return everything, self.distances(everything, query)
        grid = self.grid
        q = list(compress(offsets, grid.varies))
        inside = hypot(*q) / size
        constant_part = max(whole**2 * (1 - MARGIN) - inside**2, 0)
        if hypot(sqrt(constant_part), max(inside - grid.reach, 0)) * (1 - MARGIN) > radius / size:
            return [], []
        lanes, top_bytes, zero, unit, error = grid.lanes(q)

        def last_lane(radius: float) -> int:
            r = min(radius / size, 2 * MAX_REMOTENESS)
            on_grid = sqrt(max(r**2 * (1 + MARGIN) - constant_part, 0)) + error
            return ceil(zero + on_grid**2 / unit) + 1

        # The lanes are collected in order of their top bytes, which `bytes.find` can search.
        found: list[int] = []
        distances: list[float] = []
        limit, shift, find = last_lane(radius), grid.shift, top_bytes.find
        byte = max(floor(zero) - 1, 0) >> shift
        while byte <= limit >> shift and byte < 256:
            at = find(byte)
            while at >= 0:
                found.append(at)
                at = find(byte, at + 1)
            if len(found) >= k and not distances:  # any k points limit the k-th distance
                found.sort(key=lanes.__getitem__)
                distances = self.distances(found[:k], query)
                limit = min(limit, last_lane(max(distances) * stretch + slack))
            byte += 1
        others = [i for i in found[len(distances) :] if lanes[i] <= limit]
        return found[: len(distances)] + others, distances + self.distances(others, query)

    def distances(self, positions: Sequence[int], query: Point) -> list[float]:
        return list(map(dist, map(self.points.__getitem__, positions), repeat(query)))


class Grid:
    """The points, rounded and packed. Lengths are fractions of `size`, so that squares are safe."""

    def __init__(self, points: Sequence[Point], centre: Point, size: float) -> None:
        self.size, self.count = size, len(points)
        columns = list(zip(*points))
        distinct = list(map(set, columns))
        self.varies = [values != {c} for values, c in zip(distinct, centre)]
        is_wide = sum(len(values) > 2 for values in distinct) > MAX_NARROW_COLUMNS
        self.format: Literal["I", "H"] = "I" if is_wide else "H"  # a lane's C type
        self.width = struct.calcsize(self.format)
        self.shift = 8 * self.width - 8  # from a lane to its top byte
        finest = size / 2 ** (4 * self.width)  # so that points and queries move about as far
        signs = self.pack([128 << self.shift] * self.count, self.format)
        self.steps: list[float] = []  # h_j, for each column that varies
        self.multiples: list[dict[int, int]] = []  # of its packed a_j, by the factor
        rounded_columns, inexact = [], 0
        for column, values, c in compress(zip(columns, distinct, centre), self.varies):
            h = exact_step(values, c, finest)
            if not h:
                h, inexact = finest, inexact + 1
            a = [0 if x == c else floor((x - c) / h + 0.5) for x in column]
            packed = self.pack(a, self.format.lower())
            # A negative lane is in two's complement, and must borrow from the lane above it.
            self.multiples.append({1: packed - 2 * (packed & signs)})
            self.steps.append(h / size)
            rounded_columns.append(map(mul, a, repeat(h / size)))
        self.error = sqrt(inexact) * finest / size / 2 + MARGIN  # ‖x − x′‖ at most
        self.lengths = list(map(hypot, repeat(0.0, self.count), *rounded_columns))
        self.reach = max(1.0, *self.lengths) + MARGIN  # R
        self.squares: dict[float, int] = {}  # the packed ⌈(‖x′‖² + b) / u⌉, by N

    def pack(self, values: Sequence[int], code: str) -> int:
        return int.from_bytes(struct.pack(f"{self.count}{code}", *values), sys.byteorder)

    def lanes(self, offsets: Vector) -> tuple[Sequence[int], bytes, float, float, float]:
        """For a query at these offsets from the centre, in the columns that vary: the lanes, their
        top bytes, the lane of a distance of 0, the unit u, and the most that a distance is off by.
        """
        q = [x / self.size for x in offsets if x]
        steps = list(compress(self.steps, offsets))
        R = N = self.reach
        length = hypot(*q)
        while True:
            while length > N:
                N *= 2
            b, unit = 2 * R * N - R * R, 4 * R * N / (255 << self.shift)
            scales = [2 * h / unit for h in steps]
            factors = [floor(x + 0.5) for x in map(mul, q, scales)]
            rounded = list(map(truediv, factors, scales))
            length = hypot(*rounded)
            if length <= N:
                break
        if N not in self.squares:
            squares = [ceil((x * x + b) / unit) for x in self.lengths]
            self.squares[N] = self.pack(squares, self.format)
        total = self.squares[N]
        for m, multiples in zip(factors, compress(self.multiples, offsets)):
            if m:
                term = multiples.get(abs(m))
                if term is None:
                    term = abs(m) * multiples[1]
                    if len(multiples) * self.width < MAX_CACHED_BYTES:
                        multiples[abs(m)] = term
                total = total - term if m > 0 else total + term
        data = total.to_bytes(self.width * self.count, sys.byteorder)
        top_bytes = data[self.width - 1 if sys.byteorder == "little" else 0 :: self.width]
        lanes = memoryview(data).cast(self.format)
        return lanes, top_bytes, (b - length**2) / unit, unit, self.error + dist(q, rounded)


def exact_step(values: set[float], centre: float, finest: float) -> float:
    """A step that needs no rounding, as between whole numbers or a level's 0 and 1; or else 0.

    >>> exact_step({1.0, 1.5, 3.0}, 1.5, 0.01), exact_step({1.0, 1.5, 2.7}, 1.5, 0.01)
    (0.5, 0.0)
    """
    gaps = [abs(x - centre) for x in values if x != centre]
    step = min(gaps)
    fits = step > finest and all(abs(gap / step - round(gap / step)) < 1e-12 for gap in gaps)
    return step if fits else 0.0
