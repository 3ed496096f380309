"""The neighbours of a few training rows when they are left out, from one search over all the rows.

Standardising is done afresh without them. That stretches each column a little, so the search
looks further by the same amount, and what it finds is measured again in the new scales.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from math import hypot, inf, sqrt
from operator import sub, truediv

from ...maths.exact import context
from .distance import EXACT, Distance, Ring, scaled_variance, to_decimal
from .kdtree import within
from .packed_scan import Point
from .search import NeighbourSearch
from .votes import Neighbourhood

MAX_STRETCH = 1.5
ROUNDED = context(20)


def left_out(
    search: NeighbourSearch, k: int, folds: Iterable[Sequence[int]]
) -> Iterator[tuple[int, Neighbourhood]]:
    """For each row of each fold: its number, and its neighbourhood outside the fold.

    A fold is skipped if it holds most of a column's variance, and so needs a search of its own.
    """
    point_of = {row: point for point, rows in enumerate(search.members) for row in rows}
    remainder = cache(lambda ring: search.targets.remainder(search.rows(ring)))

    def points_of(fold: Sequence[int]) -> list[int]:
        return sorted([point_of[row] for row in fold])

    # Folds of the same points differ only in their targets, and so have the same rings.
    for points, alike in groupby(sorted(folds, key=points_of), points_of):
        metric = search.metric
        if metric.standardize:
            metric = Restandardised(metric, [search.points[i] for i in points])
            if metric.stretch > MAX_STRETCH:
                continue
        # Without the fold's rows, some points are gone and others have fewer rows.
        gone = {i for i, m in Counter(points).items() if m == len(search.members[i])}
        thinned, around = set(points) - gone, {}
        for point in set(points):
            query = search.points[point]
            rings = without(gone, rings_by(metric, search, query, k + len(gone)))
            around[point] = rings, search.neighbourhood(rings, query, metric)
        for fold in alike:
            for row in fold:
                rings, (tallies, weights) = around[point_of[row]]
                if thinned:
                    tallies = [
                        tally
                        if thinned.isdisjoint(ring)
                        else remainder(ring)([i for i in fold if point_of[i] in ring])
                        for ring, tally in zip(rings, tallies)
                    ]
                yield row, Neighbourhood(tallies, weights)


def without(points: set[int], rings: list[Ring]) -> list[Ring]:
    left = [r if points.isdisjoint(r) else tuple(i for i in r if i not in points) for r in rings]
    return list(filter(None, left))


def rings_by(metric: Distance, search: NeighbourSearch, query: Point, k: int) -> list[Ring]:
    """`search.rings`, in scales that may differ a little from those of its index."""
    whole, points, divisors = search.metric, search.points, metric.divisors
    if metric is whole:
        return search.rings(query, k)
    scaled_query, k, stretch = (
        whole.scaled(query),
        min(k, len(points)),
        1 + 4 * metric.relative_error,
    )
    slack = whole.slack(scaled_query) + metric.slack(metric.scaled(query))
    _, numbers = search.index.near(scaled_query, k, metric.stretch * stretch, 8 * slack)
    distances = [hypot(*map(truediv, map(sub, points[i], query), divisors)) for i in numbers]
    radius = sorted(distances)[k - 1] * stretch + slack
    return metric.rings(points, query, within(radius, distances, numbers), slack)


class Restandardised(Distance):
    """The standardised distance, once some rows are taken out of the training rows."""

    standardize, is_unscaled = True, False

    def __init__(self, whole: Distance, rows: Sequence[Point]) -> None:
        self.relative_error = 2 * whole.relative_error
        self.absolute_error = 2 * whole.absolute_error
        self.sums, self.divisors, factors = [], [], []
        for (n, total, squares), s, column in zip(whole.sums, whole.divisors, zip(*rows)):
            before, m = scaled_variance(n, total, squares), n - len(rows)
            for x in map(to_decimal, column):
                total = EXACT.subtract(total, x)
                squares = EXACT.fma(x, x.copy_negate(), squares)
            if before:
                ratio = float(ROUNDED.divide(scaled_variance(m, total, squares), before))
                factors.append(sqrt(ratio * n * (n - 1) / (m * (m - 1) or 1)))
            self.sums.append((m, total, squares))
            self.divisors.append(s * factors[-1] if before else s)
        least = min(factors, default=1.0)
        # A column that has become constant, or nearly, no longer counts as it did in the index.
        self.stretch = max(factors, default=1.0) / least if least > 0.5 else inf
