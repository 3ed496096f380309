"""The summary of two groups of rows from their own summaries, without the rows.

This stands in for summarising again. It gives `partial_fit`, and cross-validation in one pass.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import TypeVar

from ..maths.arithmetic import Label
from .summaries import Mean, Summary

S = TypeVar("S")  # any kind of summary


def merge_means(a: Mean, n_a: int, b: Mean, n_b: int) -> tuple[Mean, list[float]]:
    """The mean of both groups, and the gap between their own."""
    gap = b.minus(a)
    return Mean(a.anchor, [o + g * n_b / (n_a + n_b) for o, g in zip(a.offset, gap)]), gap


def merge(a: Summary, b: Summary) -> Summary:
    """The scatters add, and the gap g between the means adds (n_a n_b / n) ggᵀ.

    Nothing is subtracted, so nothing cancels, and a constant column keeps a scatter of 0.
    """
    mean, gap = merge_means(a.mean, a.n, b.mean, b.n)
    weight = type(gap[0])(a.n * b.n) / (a.n + b.n)  # the summaries may be in Decimals
    scatter = [
        [s + t + weight * (g_i * g_j) for s, t, g_j in zip(row_a, row_b, gap)]
        for row_a, row_b, g_i in zip(a.scatter, b.scatter, gap)
    ]
    return Summary(a.n + b.n, mean, scatter)


def merge_classes(
    both: Callable[[S, S], S], a: Mapping[Label, S], b: Mapping[Label, S]
) -> Mapping[Label, S]:
    """Merge class by class; either side may lack some classes."""
    return {**a, **{k: both(a[k], b_k) if k in a else b_k for k, b_k in b.items()}}


def all_but_each(
    both: Callable[[S, S], S], parts: Sequence[Mapping[Label, S]], outside: Mapping[Label, S]
) -> Iterator[Mapping[Label, S]]:
    """For each part in turn, all the other parts merged with `outside`: K log K merges in all."""
    if len(parts) == 1:
        yield outside
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    for inside, others in (left, right), (right, left):
        yield from all_but_each(both, inside, reduce(partial(merge_classes, both), others, outside))
