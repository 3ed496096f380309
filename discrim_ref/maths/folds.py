"""Train/test splits, K-fold cross-validation and the choice among candidates."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import hypot, sqrt
from random import Random

from .estimates import centre
from .linalg import Vector


def shuffled(strata: Sequence[Hashable], seed: int) -> list[int]:
    """The row numbers in random order, with the rows of each stratum (class) together.

    Rows are sorted by a random key because `random()` is the one method whose results Python
    promises to keep from version to version.
    """
    random = Random(seed).random
    keys = [random() for _ in strata]
    piles: dict[Hashable, list[int]] = {}
    for i in sorted(range(len(strata)), key=keys.__getitem__):
        piles.setdefault(strata[i], []).append(i)
    return [i for pile in piles.values() for i in pile]


def deal(order: Sequence[int], folds: int) -> list[int]:
    """Each row's fold, when the rows are dealt out in this order like cards  (SPEC 8.1)

    Every fold gets its share of every class, and sizes differ by one row at most.

    >>> deal([4, 2, 0, 1, 3], folds=2)
    [0, 1, 1, 0, 0]
    """
    fold_of = [0] * len(order)
    for turn, i in enumerate(order):
        fold_of[i] = turn % folds
    return fold_of


def hold_out(order: Sequence[int], m: int) -> tuple[list[int], list[int]]:
    """The training rows, and m test rows: the middles of m equal stretches of the order  (SPEC 8.1)

    >>> hold_out([0, 1, 2, 3, 4, 5, 6, 7], m=2)
    ([0, 1, 3, 4, 5, 7], [2, 6])
    """
    n = len(order)
    test = {order[(2 * step + 1) * n // (2 * m)] for step in range(m)}
    return sorted(set(order) - test), sorted(test)


def mean_and_standard_error(scores: Vector) -> tuple[float, float]:
    """The mean of the K folds' scores, and their standard deviation over √K  (SPEC 8.2)

    >>> [round(v, 12) for v in mean_and_standard_error([0.5, 1.0])]
    [0.75, 0.25]
    """
    K = len(scores)
    mean, (deviations,) = centre([scores])
    return mean.value()[0], hypot(*deviations) / sqrt(K - 1) / sqrt(K)


def smoothest_within(losses: Vector, allowance: float) -> int:
    """The last candidate whose loss is within the allowance of the least  (SPEC 8.3)

    Candidates come from the most flexible to the smoothest. With no allowance this is the best
    one; with the best one's standard error, it is the one-standard-error rule.

    >>> losses = [0.30, 0.10, 0.10, 0.12, 0.20]
    >>> smoothest_within(losses, 0.0), smoothest_within(losses, 0.03)
    (2, 3)
    """
    good_enough = min(losses) + allowance
    return max(i for i, loss in enumerate(losses) if loss <= good_enough)
