"""What KNN needs to know of the rows in one ring.

Votes and averages are the same sum: a row adds 1 to its class's total, or its y to total 0.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from math import fsum
from typing import Union

from ...maths.arithmetic import Vector

# Some rows: how many they are, and their totals as (class number, total), in the classes' order.
Tally = tuple[int, tuple[tuple[int, float], ...]]


class Classes:
    """The training rows' class numbers."""

    def __init__(self, y: Sequence[int], count: int) -> None:
        self.y, self.width = y, count
        self.of_one_row: list[Tally] = [(1, ((c, 1),)) for c in range(count)]

    def tally(self, rows: Sequence[int]) -> Tally:
        if len(rows) == 1:
            return self.of_one_row[self.y[rows[0]]]
        counts: dict[int, int] = {}
        for i in rows:
            counts[self.y[i]] = counts.get(self.y[i], 0) + 1
        return len(rows), tuple(sorted(counts.items()))

    def remainder(self, rows: Sequence[int]) -> Callable[[Sequence[int]], Tally]:
        """For the tally of these rows without some of them, at no cost for the others."""
        counts = Counter(dict(self.tally(rows)[1]))

        def without(some: Sequence[int]) -> Tally:
            left = counts - Counter([self.y[i] for i in some])
            return len(rows) - len(some), tuple(left.items())

        return without


class Numbers:
    """The training rows' targets, in regression."""

    width = 1

    def __init__(self, y: Vector) -> None:
        self.y = y

    def tally(self, rows: Sequence[int]) -> Tally:
        return len(rows), ((0, fsum([self.y[i] for i in rows])),)

    def remainder(self, rows: Sequence[int]) -> Callable[[Sequence[int]], Tally]:
        parts = exact_sum([self.y[i] for i in rows])
        return lambda some: (
            len(rows) - len(some),
            ((0, fsum(parts + [-self.y[i] for i in some])),),
        )


Targets = Union[Classes, Numbers]


def exact_sum(values: list[float]) -> list[float]:
    """A few floats whose sum is exactly that of the values, so that one can be taken out again."""
    parts: list[float] = []
    while rest := fsum(values + [-part for part in parts]):
        parts.append(rest)
    return parts
