"""Means that keep their digits, and summaries of rows that can be merged without the rows.

Data comes here as columns: `columns[j]` holds predictor j for all the rows of one class.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial, reduce
from math import dist, fsum, sqrt
from typing import NamedTuple, TypeVar

from .linalg import Matrix, Vector, gram

S = TypeVar("S")  # any kind of summary


class Mean(NamedTuple):
    """μ in two parts: any point near the class, and the rest.

    Adding them would round. A float near 1.7e9 (a Unix time) has room for only seven decimals,
    while x − anchor is small and loses nothing.
    """

    anchor: Vector
    offset: Vector

    def value(self) -> list[float]:
        """μ"""
        return [a + o for a, o in zip(self.anchor, self.offset)]

    def deviation(self, x: Vector) -> list[float]:
        """x − μ"""
        return [(x_j - a) - o for x_j, a, o in zip(x, self.anchor, self.offset)]

    def deviations(self, columns: Matrix) -> list[list[float]]:
        """x − μ for many rows, which are given and returned as columns."""
        return [[(x - a) - o for x in column] for column, a, o in zip(columns, *self)]

    def minus(self, other: Mean) -> list[float]:
        """μ − μ_other"""
        return [(a - b) + (o - q) for a, o, b, q in zip(*self, *other)]

    def over(self, columns: Sequence[int]) -> Mean:
        """The mean of these columns alone."""
        if len(columns) == len(self.anchor):
            return self
        return Mean([self.anchor[j] for j in columns], [self.offset[j] for j in columns])

    def recentred(self) -> Mean:
        """Anchored on the rounded mean, so that a saved model does not reveal a training row."""
        rounded = self.value()
        return Mean(rounded, [fsum((a, o, -mu)) for a, o, mu in zip(*self, rounded)])


class Summary(NamedTuple):
    """All that LDA and QDA need to know of a class."""

    n: int
    mean: Mean
    scatter: Matrix  # Σ_i (x_i − μ)(x_i − μ)ᵀ


def centre(columns: Matrix) -> tuple[Mean, list[list[float]]]:
    """The mean, and each column's deviations from it.

    >>> mean, deviations = centre([[20, 16, 19, 16]])
    >>> mean.value(), deviations
    ([17.75], [[2.25, -1.75, 1.25, -1.75]])
    """
    anchor = [sum(column) / len(column) for column in columns]
    deviations = [[x - a for x in column] for column, a in zip(columns, anchor)]
    offset = [fsum(d) / len(d) for d in deviations]
    for j, (d, o) in enumerate(zip(deviations, offset)):
        # A smaller offset would change no sum of squares.
        if abs(o) > 1e-12 * abs(d[0]) / len(d):
            deviations[j] = [x - o for x in d]
    return Mean(anchor, offset), deviations


def spread(column: Vector) -> float:
    """√Σ_i (x_i − μ)², which is exactly 0 for a constant column.

    >>> spread([1e15 + 1, 1e15 + 1, 1e15 + 3, 1e15 + 3])
    2.0
    """
    n, first = len(column), column[0]
    shifted = tuple([x - first for x in column] if first else column)
    return dist(shifted, (fsum(shifted) / n,) * n)


def standard_deviation(column: Vector) -> float:
    """With divisor n − 1."""
    return spread(column) / sqrt(max(len(column) - 1, 1))


def summarise(columns: Matrix) -> Summary:
    """The count, mean and scatter of the rows of one class."""
    mean, deviations = centre(columns)
    return Summary(len(columns[0]), mean, gram(deviations))


def pool(scatters: Sequence[Matrix], divisor: float) -> list[list[float]]:
    """The sum of some scatters, over their degrees of freedom  (SPEC 3.2)"""
    if len(scatters) == 1:
        return [[entry / divisor for entry in row] for row in scatters[0]]
    return [[fsum(entries) / divisor for entries in zip(*rows)] for rows in zip(*scatters)]


def merge_means(a: Mean, n_a: int, b: Mean, n_b: int) -> tuple[Mean, list[float]]:
    """The mean of both groups, and the gap between their own."""
    gap = b.minus(a)
    return Mean(a.anchor, [o + g * n_b / (n_a + n_b) for o, g in zip(a.offset, gap)]), gap


def merge(a: Summary, b: Summary) -> Summary:
    """The summary of both groups. This gives `partial_fit`, and cross-validation in one pass.

    The scatters add, and the gap g between the means adds (n_a n_b / n) ggᵀ. Nothing is
    subtracted, so nothing cancels, and a constant column keeps a scatter of 0.
    """
    mean, gap = merge_means(a.mean, a.n, b.mean, b.n)
    weight = type(gap[0])(a.n * b.n) / (a.n + b.n)  # the summaries may be in Decimals
    scatter = [
        [s + t + weight * (g_i * g_j) for s, t, g_j in zip(row_a, row_b, gap)]
        for row_a, row_b, g_i in zip(a.scatter, b.scatter, gap)
    ]
    return Summary(a.n + b.n, mean, scatter)


def merge_classes(
    both: Callable[[S, S], S], a: Mapping[Hashable, S], b: Mapping[Hashable, S]
) -> Mapping[Hashable, S]:
    """Merge class by class; either side may lack some classes."""
    return {**a, **{k: both(a[k], b_k) if k in a else b_k for k, b_k in b.items()}}


def all_but_each(
    both: Callable[[S, S], S], parts: Sequence[Mapping[Hashable, S]], outside: Mapping[Hashable, S]
) -> Iterator[Mapping[Hashable, S]]:
    """For each part in turn, all the other parts merged with `outside`: K log K merges in all."""
    if len(parts) == 1:
        yield outside
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    for inside, others in (left, right), (right, left):
        yield from all_but_each(both, inside, reduce(partial(merge_classes, both), others, outside))
