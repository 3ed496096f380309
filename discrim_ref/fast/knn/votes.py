"""KNN's answers for many values of k, in one walk through a query's rings (SPEC 6.2 to 6.6).

The k places are filled ring by ring, nearest first, and the rows of the last ring share those that
are left.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from operator import truediv
from typing import NamedTuple

from ...maths.arithmetic import Vector
from ...maths.probability import bayes_classifier
from .tallies import Tally

MOST_HELD = 2_000_000  # totals kept at a time


class Nearby(NamedTuple):
    """What a query's answers follow from: its rings' tallies, and their weights unless equal."""

    tallies: Sequence[Tally]
    weights: Vector | None = None


class EveryK:
    """The answers to some queries for each of some k, worked out when they are first asked for."""

    def __init__(self, queries: Sequence[Nearby], ks: Iterable[int], width: int) -> None:
        self.queries, self.ks, self.width = queries, sorted(set(ks)), width
        self.held: tuple[list[int], Vector] = ([], [])  # some k, and every query's totals for them

    @cached_property
    def all_winners(self) -> Sequence[int]:
        found = array("H")
        for nearby in self.queries:
            found.fromlist(winners(nearby, self.ks, self.width))
        return found

    def winners(self, k: int) -> Sequence[int]:
        """Each query's class number."""
        return self.all_winners[bisect_left(self.ks, k) :: len(self.ks)]

    def means(self, k: int) -> list[list[float]]:
        """For each class, every query's share of the vote; or the one column of averages."""
        size = self.width + 1
        if k not in self.held[0]:
            ks = self.ks[bisect_left(self.ks, k) :][: 1 + MOST_HELD // (len(self.queries) * size)]
            found = array("d")
            for nearby in self.queries:
                found.fromlist(totals(nearby, ks, self.width))
            self.held = ks, found
        ks, table = self.held
        *columns, weights = (table[ks.index(k) * size + c :: len(ks) * size] for c in range(size))
        return [list(map(truediv, column, weights)) for column in columns]


def by_distance(distances: Vector) -> list[float]:
    """Weights in proportion to 1/d. A ring at distance 0 has all the weight."""
    nearest = distances[0]
    return [1.0 if d == nearest else nearest / d for d in distances]


def totals(nearby: Nearby, ks: Sequence[int], width: int) -> list[float]:
    """For each k in rising order: the `width` weighted totals of k places, then the weight of all.

    With equal weights, each total is rounded once, so that equal votes stay equal.

    >>> totals(Nearby([(1, ((1, 1),)), (2, ((0, 1), (1, 1)))]), ks=[1, 2], width=2)
    [0.0, 1.0, 1.0, 0.5, 1.5, 2.0]
    """
    result: list[float] = []
    full = [0.0] * (width + 1)  # from the rings already passed
    passed, wanted = 0, iter(ks)
    k = next(wanted)
    for (m, tally), w in zip(nearby.tallies, nearby.weights or repeat(1.0)):
        while 0 < k < passed + m:
            shared = full.copy()
            for c, total in (*tally, (width, m)):
                shared[c] = (full[c] * m + w * (k - passed) * total) / m
            result += shared
            k = next(wanted, 0)
        for c, total in tally:
            full[c] += w * total
        full[width] += w * m
        passed += m
        if k == passed:
            result += full
            k = next(wanted, 0)
        if not k:
            break
    return result


def winners(nearby: Nearby, ks: Sequence[int], width: int) -> list[int]:
    """The class with the most votes for each k in rising order. A tie goes to the nearest."""
    if nearby.weights is None:
        by_k = leaders(nearby.tallies, ks[-1])
        return by_k[: len(ks)] if len(ks) == ks[-1] else [by_k[k - 1] for k in ks]
    order = list(dict.fromkeys([c for _, tally in nearby.tallies for c, _ in tally]))
    by_class = zip(*[iter(totals(nearby, ks, width))] * (width + 1))
    return [order[bayes_classifier([votes[c] / votes[-1] for c in order])] for votes in by_class]


def leaders(tallies: Sequence[Tally], most: int) -> list[int]:
    """The winners with equal weights, for k = 1 to `most` or beyond, without dividing anything."""
    first = tallies[0]
    if len(first[1]) == 1 and tallies.count(first) == len(tallies):
        return [first[1][0][0]] * most
    result: list[int] = []
    votes: dict[int, int] = {}  # from the rings already passed, with the nearest class first
    leader, lead = -1, 0
    for m, tally in tallies:
        c = tally[0][0]
        if m == 1:  # the usual case: one row takes one place
            votes[c] = count = votes.get(c, 0) + 1
            if count > lead:
                leader, lead = c, count
            elif count == lead:
                leader = max(votes, key=votes.__getitem__)
            result.append(leader)
        elif c == leader and len(tally) == 1:
            votes[c] = lead = lead + m
            result += [c] * min(m, most)
        elif len(result) < most:
            before = {**votes, **{c: votes.get(c, 0) for c, _ in tally}}
            classes, added = list(before), {c: int(count) for c, count in tally}
            for left in range(1, min(m, most - len(result)) + 1):
                shared = [count * m + left * added.get(c, 0) for c, count in before.items()]
                result.append(classes[shared.index(max(shared))])
            votes = {c: count + added.get(c, 0) for c, count in before.items()}
            leader = result[-1]
            lead = votes[leader]
    return result
