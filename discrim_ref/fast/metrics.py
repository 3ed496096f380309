"""The metrics of `maths` in floats: without cancellation or underflow, and in fewer passes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress, repeat
from math import fsum, hypot, sqrt
from operator import add, eq, mul

from ..maths.arithmetic import Label, Labels
from ..maths.metrics import Outcomes, ratio
from ..maths.probability import TIE
from .linalg import Vector, minus
from .summaries import centre, spread


def rmse(actual: Vector, predicted: Vector) -> float:
    """√((1/n) Σ_i (y_i − ŷ_i)²). `hypot` is the root of a sum of squares.

    >>> rmse([1, 2, 3, 4], [1, 2, 3, 8])
    2.0
    """
    return hypot(*minus(actual, predicted)) / sqrt(len(actual))


def r_squared(actual: Vector, predicted: Vector) -> float | None:
    """1 − Σ_i (y_i − ŷ_i)² / Σ_i (y_i − ȳ)²: how much better than always guessing the mean."""
    unexplained = ratio(hypot(*minus(actual, predicted)), spread(actual))
    return None if unexplained is None else 1 - unexplained * unexplained


def mean_and_standard_error(scores: Vector) -> tuple[float, float]:
    """Equal scores have exactly their own mean, and an error of 0."""
    F = len(scores)
    mean, (deviations,) = centre([scores])
    return mean.value()[0], hypot(*deviations) / sqrt(F - 1) / sqrt(F)


def outcomes_by_class(actual: Labels, predicted: Labels) -> dict[Label, Outcomes]:
    """`maths.metrics.outcomes` for each class that occurs, in one pass over the rows."""
    right = Counter(compress(actual, map(eq, actual, predicted)))
    real, called = Counter(actual), Counter(predicted)
    return {c: from_totals(right[c], real[c], called[c], len(actual)) for c in {**real, **called}}


def from_totals(right: int, real: int, called: int, n: int) -> Outcomes:
    """Of n rows, `real` are of a class, `called` are predicted so, and `right` are both."""
    return Outcomes(right, real - right, called - right, n - real - called + right)


def auc(positives: Vector, negatives: Vector) -> float:
    """The share of pairs in which the positive has the higher log-odds; a tie counts a half.

    Log-odds within TIE of each other tie, so that rounding does not rank rows that are equal.

    >>> auc([0.9, 0.1 + 0.2], [0.6, 0.3])
    0.625
    """
    ranked = repeat(sorted(negatives))
    beaten = sum(map(bisect_left, ranked, map(add, positives, repeat(-TIE))))
    beaten_or_tied = sum(map(bisect_right, ranked, map(add, positives, repeat(TIE))))
    return (beaten + beaten_or_tied) / (2 * len(positives) * len(negatives))


def hand_till_auc(rows: Mapping[int, Sequence[int]], columns: Sequence[Vector]) -> float:
    """`maths.metrics.hand_till_auc`, given each class's rows and its column of log-probabilities.

    Class a's own scores are sorted once, and every other row is placed among them. A row weighs
    1 / its class's size, so that every pair of classes counts alike. The tolerance for a tie is
    relative, since the logs of probabilities near 1 are all near 0.
    """
    weights = [0.0] * len(columns[0])
    for members in rows.values():
        for i in members:
            weights[i] = 1 / len(members)
    areas = []
    for a, members in rows.items():
        column = columns[a]
        own = sorted([column[i] for i in members])
        highs, lows = (repeat([s * (1 + tie) for s in own]) for tie in (-TIE, TIE))
        places = list(map(add, map(bisect_left, highs, column), map(bisect_right, lows, column)))
        for i in members:
            places[i] = 0
        areas.append(1 - fsum(map(mul, places, weights)) / (2 * len(members) * (len(rows) - 1)))
    return fsum(areas) / len(areas)
