"""KNN's answers for many values of k, in one walk through a query's rings (SPEC 6.2 to 6.6).

The k places are filled ring by ring, nearest first, and the rows of the last ring share those that
are left. Votes and averages are the same sum: a row adds 1 to its class's total, or adds its y
to total 0.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from math import fsum
from operator import truediv
from typing import NamedTuple, Union

from ...maths.arithmetic import Vector
from ...maths.probability import bayes_classifier

MAX_CACHED = 2_000_000  # totals that are kept at one time

# The number of rows in a ring, and their totals as (class number, total), in the classes' order.
Tally = tuple[int, tuple[tuple[int, float], ...]]


class ClassTargets:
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
        """A function that gives the tally of these rows less a few, without recounting."""
        counts = Counter(dict(self.tally(rows)[1]))

        def without(some: Sequence[int]) -> Tally:
            left = counts - Counter([self.y[i] for i in some])
            return len(rows) - len(some), tuple(left.items())

        return without


class NumberTargets:
    """The training rows' targets, in regression."""

    width = 1

    def __init__(self, y: Vector) -> None:
        self.y = y

    def tally(self, rows: Sequence[int]) -> Tally:
        return len(rows), ((0, fsum([self.y[i] for i in rows])),)

    def remainder(self, rows: Sequence[int]) -> Callable[[Sequence[int]], Tally]:
        parts = exact_sum([self.y[i] for i in rows])

        def without(some: Sequence[int]) -> Tally:
            return len(rows) - len(some), ((0, fsum(parts + [-self.y[i] for i in some])),)

        return without


Targets = Union[ClassTargets, NumberTargets]


def exact_sum(values: list[float]) -> list[float]:
    """A few floats whose sum is exactly that of the values, so that one can be taken out again."""
    parts: list[float] = []
    while rest := fsum(values + [-part for part in parts]):
        parts.append(rest)
    return parts


class Neighbourhood(NamedTuple):
    """All that a query's answers depend on: its rings' tallies, and their weights unless equal."""

    tallies: Sequence[Tally]
    weights: Vector | None = None


class EveryK:
    """The answers to some queries for each of some k, worked out when they are first asked for."""

    def __init__(self, queries: Sequence[Neighbourhood], ks: Iterable[int], width: int) -> None:
        self.queries, self.ks, self.width = queries, sorted(set(ks)), width
        self.cached: tuple[list[int], Vector] = (
            [],
            [],
        )  # some k, and every query's totals for them

    @cached_property
    def all_winners(self) -> Sequence[int]:
        found = array("H")
        for neighbourhood in self.queries:
            found.fromlist(winners(neighbourhood, self.ks, self.width))
        return found

    def winners(self, k: int) -> Sequence[int]:
        """Each query's class number."""
        return self.all_winners[bisect_left(self.ks, k) :: len(self.ks)]

    def means(self, k: int) -> list[list[float]]:
        """For each class, every query's share of the vote; or the one column of averages."""
        size = self.width + 1
        if k not in self.cached[0]:
            ks = self.ks[bisect_left(self.ks, k) :][: 1 + MAX_CACHED // (len(self.queries) * size)]
            found = array("d")
            for neighbourhood in self.queries:
                found.fromlist(totals(neighbourhood, ks, self.width))
            self.cached = ks, found
        ks, table = self.cached
        *columns, weights = (table[ks.index(k) * size + c :: len(ks) * size] for c in range(size))
        return [list(map(truediv, column, weights)) for column in columns]


def distance_weights(distances: Vector) -> list[float]:
    """Weights in proportion to 1/d. A ring at distance 0 has all the weight."""
    nearest = distances[0]
    return [1.0 if d == nearest else nearest / d for d in distances]


def totals(neighbourhood: Neighbourhood, ks: Sequence[int], width: int) -> list[float]:
    """For each k in rising order: the `width` weighted totals of k places, then the weight of all.

    With equal weights, each total is rounded once, so that equal votes stay equal.

    >>> totals(Neighbourhood([(1, ((1, 1),)), (2, ((0, 1), (1, 1)))]), ks=[1, 2], width=2)
    [0.0, 1.0, 1.0, 0.5, 1.5, 2.0]
    """
    result: list[float] = []
    full = [0.0] * (width + 1)  # from the rings already passed
    passed, wanted = 0, iter(ks)
    k = next(wanted)
    for (m, tally), w in zip(neighbourhood.tallies, neighbourhood.weights or repeat(1.0)):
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


def winners(neighbourhood: Neighbourhood, ks: Sequence[int], width: int) -> list[int]:
    """The class with the most votes for each k in rising order. A tie goes to the nearest."""
    if neighbourhood.weights is None:
        by_k = unweighted_winners(neighbourhood.tallies, ks[-1])
        return by_k[: len(ks)] if len(ks) == ks[-1] else [by_k[k - 1] for k in ks]
    order = list(dict.fromkeys([c for _, tally in neighbourhood.tallies for c, _ in tally]))
    by_class = zip(*[iter(totals(neighbourhood, ks, width))] * (width + 1))
    return [order[bayes_classifier([votes[c] / votes[-1] for c in order])] for votes in by_class]


def unweighted_winners(tallies: Sequence[Tally], max_k: int) -> list[int]:
    """The winners with equal weights, for k = 1 to `max_k` or beyond, without dividing anything."""
    first = tallies[0]
    if len(first[1]) == 1 and tallies.count(first) == len(tallies):
        return [first[1][0][0]] * max_k
    result: list[int] = []
    votes: dict[int, int] = {}  # from the rings already passed, with the nearest class first
    leader, top_votes = -1, 0
    for m, tally in tallies:
        c = tally[0][0]
        if m == 1:  # the usual case: one row takes one place
            votes[c] = count = votes.get(c, 0) + 1
            if count > top_votes:
                leader, top_votes = c, count
            elif count == top_votes:
                leader = max(votes, key=votes.__getitem__)
            result.append(leader)
        elif c == leader and len(tally) == 1:
            votes[c] = top_votes = top_votes + m
            result += [c] * min(m, max_k)
        elif len(result) < max_k:
            before = {**votes, **{c: votes.get(c, 0) for c, _ in tally}}
            classes, added = list(before), {c: int(count) for c, count in tally}
            for left in range(1, min(m, max_k - len(result)) + 1):
                shared = [count * m + left * added.get(c, 0) for c, count in before.items()]
                result.append(classes[shared.index(max(shared))])
            votes = {c: count + added.get(c, 0) for c, count in before.items()}
            leader = result[-1]
            top_votes = votes[leader]
    return result
