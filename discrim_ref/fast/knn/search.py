"""Finding the rings of training rows around a query. Identical rows count as one point."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import repeat
from math import fsum

from ...maths.arithmetic import Matrix
from .distance import Distance, Ring
from .kdtree import KDTree
from .packed_scan import Point
from .votes import Neighbourhood, Tally, Targets, distance_weights


class NeighbourSearch:
    """The training rows, ready to be searched."""

    def __init__(
        self, columns: Matrix, targets: Targets, standardize: bool, weighted: bool
    ) -> None:
        self.targets, self.weighted = targets, weighted
        self.metric = Distance(columns, standardize)
        self.points: list[Point] = list(zip(*columns))
        # The training rows at each point.
        self.members: Sequence[Sequence[int]] = list(zip(range(len(self.points))))
        if len(set(self.points)) < len(self.points):
            rows_at: dict[Point, list[int]] = {}
            for i, row in enumerate(self.points):
                rows_at.setdefault(row, []).append(i)
            self.points, self.members = list(rows_at), list(rows_at.values())
        self.of_point = list(map(targets.tally, self.members))
        self.of_ring: dict[Ring, Tally] = {}  # for rings of many copies, which are slow to count

    @cached_property
    def index(self) -> KDTree:
        columns = self.metric.columns
        if len(self.points) < len(columns[0]):
            columns = list(zip(*self.points))
        return KDTree(self.metric.scaled_columns(columns))

    def neighbourhoods(self, queries: Iterable[Point], k: int) -> list[Neighbourhood]:
        """Each query's neighbourhood, which serves for this k and any smaller one."""
        once = cache(lambda query: self.neighbourhood(self.rings(query, k), query, self.metric))
        return list(map(once, queries))

    def voters(self, query: Point, k: int) -> list[tuple[int, float, float]]:
        """The row, distance and share of each row that has a share, nearest first."""
        rings = self.rings(query, k)
        distances = self.distances(rings, query, self.metric)
        voters, places = [], k
        weights = distance_weights(distances) if self.weighted else repeat(1)
        for ring, d, w in zip(rings, distances, weights):
            rows = sorted(self.rows(ring))
            if places > 0 and w:
                voters += [(row, d, w * min(places / len(rows), 1)) for row in rows]
            places -= len(rows)
        total = fsum([weight for _, _, weight in voters]) if self.weighted else k
        return [(row, d, weight / total) for row, d, weight in voters]

    def rings(self, query: Point, k: int) -> list[Ring]:
        """The nearest rings, which hold k rows or more."""
        metric = self.metric
        scaled_query = metric.scaled(query)
        slack = metric.slack(scaled_query)
        found = self.index.near(
            scaled_query, min(k, len(self.points)), 1 + 2 * metric.relative_error, slack
        )
        return metric.rings(self.points, query, found, slack)

    def neighbourhood(self, rings: list[Ring], query: Point, metric: Distance) -> Neighbourhood:
        of_point = self.of_point
        tallies = [of_point[ring[0]] if len(ring) == 1 else self.tally(ring) for ring in rings]
        if not self.weighted:
            return Neighbourhood(tallies)
        return Neighbourhood(
            tallies, array("d", distance_weights(self.distances(rings, query, metric)))
        )

    def tally(self, ring: Ring) -> Tally:
        tally = self.of_ring.get(ring) or self.targets.tally(self.rows(ring))
        if tally[0] > 10 * len(ring):
            self.of_ring[ring] = tally
        return tally

    def distances(self, rings: list[Ring], query: Point, metric: Distance) -> list[float]:
        """Each ring is measured at its least point, whatever the order of the rows."""
        return metric.distances([min([self.points[i] for i in ring]) for ring in rings], query)

    def rows(self, ring: Ring) -> list[int]:
        """The training rows in a ring."""
        return [row for i in ring for row in self.members[i]]
