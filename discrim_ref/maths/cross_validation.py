"""K-fold cross-validation: score each fold with a model that was fitted on all the other folds.

Ten cars are dealt into five folds, and LDA tells the SUVs from the compact cars in each:

>>> from . import lda
>>> from .metrics import accuracy
>>> X = [[20], [16], [19], [16], [32], [27], [29], [28], [28], [25]]
>>> y = ["SUV"] * 4 + ["Compact"] * 6
>>> fold_of = deal(shuffled(y, seed=0), folds=5)
>>> cross_validate(lda.fit, lda.predict, X, y, fold_of, accuracy)
[1.0, 1.0, 1.0, 1.0, 1.0]
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from .arithmetic import Label, Labels, Matrix, Number, Vector, sqrt
from .estimates import mean, variances


def cross_validate(
    fit: Callable[[Matrix, Labels], Any],
    predict: Callable[[Any, Vector], Any],
    X: Matrix,
    y: Labels,
    fold_of: Labels,
    metric: Callable[[Labels, Labels], Number],
) -> Vector:
    """The score of each fold, in sorted order, by a model fitted on the other folds  (SPEC 8.2)

    Row i is in fold `fold_of[i]`. `fit(X, y)` gives a model, `predict(model, x)` answers for one
    row, and `metric(actual, predicted)` scores a fold. Here four SUVs' mileages are each predicted
    by the mean of the other fold:

    >>> fit, predict = lambda X, y: sum(y) / len(y), lambda model, x: model
    >>> mse = lambda actual, predicted: sum((a - p) ** 2 for a, p in zip(actual, predicted)) / 2
    >>> cross_validate(fit, predict, [[1], [2], [3], [4]], [20, 16, 19, 16], [0, 0, 1, 1], mse)
    [4.25, 2.5]
    """
    scores = []
    for fold in sorted(set(fold_of)):
        analysis, assessment = split(fold_of, fold)
        model = fit([X[i] for i in analysis], [y[i] for i in analysis])
        predictions = [predict(model, X[i]) for i in assessment]
        scores.append(metric([y[i] for i in assessment], predictions))
    return scores


def split(fold_of: Labels, fold: Label) -> tuple[list[int], list[int]]:
    """The rows to fit on (the analysis set), and those to score (the assessment set)  (SPEC 8.2)"""
    analysis = [i for i, f in enumerate(fold_of) if f != fold]
    assessment = [i for i, f in enumerate(fold_of) if f == fold]
    return analysis, assessment


def mean_and_standard_error(scores: Vector) -> tuple[Number, Number]:
    """The mean of the F folds' scores, and their standard deviation over √F  (SPEC 8.2)

    >>> mean_and_standard_error([0.5, 1.0])
    (0.75, 0.25)
    """
    rows = [[score] for score in scores]
    [average], [variance] = mean(rows), variances(rows)
    return average, sqrt(variance / len(scores))


def smoothest_within(losses: Vector, allowance: Number) -> int:
    """The last candidate whose loss is within the allowance of the least  (SPEC 8.3)

    Candidates come from the most flexible to the smoothest. With no allowance this is the best
    one; with the best one's standard error, it is the one-standard-error rule.

    >>> losses = [0.30, 0.10, 0.10, 0.12, 0.20]
    >>> smoothest_within(losses, 0.0), smoothest_within(losses, 0.03)
    (2, 3)
    """
    good_enough = min(losses) + allowance
    return max(i for i, loss in enumerate(losses) if loss <= good_enough)


def shuffled(strata: Labels, seed: int) -> list[int]:
    """The row numbers in random order, with the rows of each stratum (class) together.

    Rows are sorted by a random key because `random()` is the one method whose results Python
    promises to keep from version to version.
    """
    random = Random(seed).random
    keys = [random() for _ in strata]
    piles: dict[Label, list[int]] = {}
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
