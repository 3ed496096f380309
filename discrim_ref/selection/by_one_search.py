"""Cross-validating KNN with one search for all values of k, in place of `Plan.refit`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from math import fsum
from typing import Any

from ..fast.leave_out import rings_without
from ..fast.search import Ring
from ..models.answers import Answers
from ..models.knn import KNN, require_neighbours
from .plan import Plan


def knn_answers(model: KNN, plan: Plan, ks: Sequence[int]) -> Iterator[list[Answers]]:
    """For each fold in turn, the answers for each k."""
    widest = model._copy(k=max(ks))
    if plan.leaves_one_out:
        yield from leave_one_out(widest, plan, ks)
        return
    for f, rows in enumerate(plan.rows):
        if plan.lone_class(f):
            require_neighbours(max(ks), len(plan.y) - len(rows))
            yield [plan.refit(widest, f) for _ in ks]
        else:
            fitted = plan.fitted(widest, f)
            yield fitted._answers_for(fitted._nearby(plan.X.take(rows)), ks)


def leave_one_out(widest: KNN, plan: Plan, ks: Sequence[int]) -> Iterator[list[Answers]]:
    """One tree over all the rows serves every fold."""
    require_neighbours(max(ks), len(plan.y) - 1)
    whole = widest.fit(plan.X, plan.y)
    search = whole.search_
    point_of = {row: point for point, rows in enumerate(search.members) for row in rows}
    rings = cache(lambda point: rings_without(search, point, max(ks)))
    said = cache(lambda ring: whole._sum_up(search.rows(ring)))
    parts = cache(lambda ring: exact_sum([plan.y[row] for row in search.rows(ring)]))

    def said_without(ring: Ring, i: int) -> Any:
        if point_of[i] not in ring:
            return said(ring)
        if plan.classes:
            return Counter(said(ring)) - Counter(whole._sum_up([i]))
        return said(ring)[0] - 1, fsum([*parts(ring), -plan.y[i]])

    for f, (i,) in enumerate(plan.rows):
        if f in plan.absent:
            yield [plan.refit(widest._copy(k=k), f) for k in ks]
        else:
            yield whole._answers_for([[said_without(ring, i) for ring in rings(point_of[i])]], ks)


def exact_sum(values: list[float]) -> list[float]:
    """A few floats whose sum is exactly that of the values, so that one can be taken out again."""
    parts: list[float] = []
    while rest := fsum(values + [-part for part in parts]):
        parts.append(rest)
    return parts
