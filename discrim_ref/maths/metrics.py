"""How good the predictions are. A rate with nothing to divide by is None."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from operator import eq, ne
from typing import NamedTuple

from .arithmetic import Label, Labels, Matrix, Number, Vector, sqrt
from .linalg import dot, minus


def ratio(part: Number, whole: Number) -> Number | None:
    return part / whole if whole else None


# From predicted classes (SPEC 7.1).


def confusion_matrix(
    actual: Labels, predicted: Labels, classes: Labels
) -> dict[Label, dict[Label, int]]:
    """confusion[a][p] counts the rows of class a that were called p.

    >>> confusion_matrix("aab", "abb", classes="ab")
    {'a': {'a': 1, 'b': 1}, 'b': {'a': 0, 'b': 1}}
    """
    pairs = Counter(zip(actual, predicted))
    return {a: {p: pairs[a, p] for p in classes} for a in classes}


def accuracy(actual: Labels, predicted: Labels) -> float:
    """The share of rows that were called right."""
    return sum(map(eq, actual, predicted)) / len(actual)


def error_rate(actual: Labels, predicted: Labels) -> float:
    """The share of rows that were called wrong."""
    return sum(map(ne, actual, predicted)) / len(actual)


class Outcomes(NamedTuple):
    """True and false positives and negatives, for one positive class against the rest.

    >>> default = Outcomes(tp=81, fn=252, fp=23, tn=9644)
    >>> round(default.sensitivity(), 3), round(default.specificity(), 3)
    (0.243, 0.998)
    """

    tp: int
    fn: int
    fp: int
    tn: int

    def sensitivity(self) -> float | None:
        """TP / (TP + FN): the share of the positives that were found."""
        return ratio(self.tp, self.tp + self.fn)

    def specificity(self) -> float | None:
        """TN / (TN + FP): the share of the negatives that were left alone."""
        return ratio(self.tn, self.tn + self.fp)

    def precision(self) -> float | None:
        """TP / (TP + FP): the share of the alarms that were right."""
        return ratio(self.tp, self.tp + self.fp)

    def f1(self) -> float | None:
        """2TP / (2TP + FP + FN): the harmonic mean of sensitivity and precision."""
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


def outcomes(actual: Labels, predicted: Labels, positive: Label) -> Outcomes:
    """Count the four outcomes."""
    n = Counter([(a == positive, p == positive) for a, p in zip(actual, predicted)])
    return Outcomes(tp=n[True, True], fn=n[True, False], fp=n[False, True], tn=n[False, False])


def macro_average(rates: Sequence[float | None]) -> float | None:
    """The plain mean of a rate over the classes that have one, each as the positive in turn.

    Of the sensitivities, this is the balanced accuracy.

    >>> macro_average([1.0, 0.5, None])
    0.75
    """
    defined = [rate for rate in rates if rate is not None]
    return ratio(sum(defined), len(defined))


# From probabilities. Here classes are numbered, and row i has one probability per class.


def log_loss(actual: Sequence[int], log_probabilities: Matrix) -> Number:
    """−(1/n) sum_i log P(the class that row i really has)  (SPEC 7.2)

    >>> log_loss([0, 1], [[-0.25, -1.5], [-0.64, -0.75]])
    0.5
    """
    return sum([-row[k] for k, row in zip(actual, log_probabilities)]) / len(actual)


def roc_counts(is_positive: Sequence[bool], scores: Vector) -> list[tuple[int, int]]:
    """(FP, TP) as the cut-off falls past each score. Equal scores are passed together."""
    points = [(0, 0)]
    fp = tp = 0
    rows_with = Counter(zip(scores, is_positive))
    for score in sorted(set(scores), reverse=True):
        fp += rows_with[score, False]
        tp += rows_with[score, True]
        points.append((fp, tp))
    return points


def roc_curve(is_positive: Sequence[bool], scores: Vector) -> list[tuple[float, float]]:
    """The points (1 − specificity, sensitivity), for every cut-off  (SPEC 7.3)

    >>> roc_curve([True, False, True], [0.9, 0.6, 0.3])
    [(0.0, 0.0), (0.0, 0.5), (1.0, 0.5), (1.0, 1.0)]
    """
    points = roc_counts(is_positive, scores)
    negatives, positives = points[-1]
    return [(fp / negatives, tp / positives) for fp, tp in points]


def auc(is_positive: Sequence[bool], scores: Vector) -> float:
    """The area under the ROC curve: the chance that a positive outscores a negative  (SPEC 7.3)

    >>> auc([True, False, True], [0.9, 0.6, 0.3])
    0.5
    """
    points = roc_counts(is_positive, scores)
    negatives, positives = points[-1]
    trapezia = [(x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in zip(points, points[1:])]
    return sum(trapezia) / (2 * negatives * positives)


def hand_till_auc(actual: Sequence[int], probabilities: Matrix) -> float | None:
    """The mean AUC over all pairs of classes, with each as the positive in turn  (SPEC 7.3)"""
    rows: dict[int, list[Vector]] = {}
    for k, row in zip(actual, probabilities):
        rows.setdefault(k, []).append(row)
    areas = []
    for pair in combinations(rows, 2):
        for a, b in (pair, pair[::-1]):
            is_a = [True] * len(rows[a]) + [False] * len(rows[b])
            areas.append(auc(is_a, [row[a] for row in rows[a] + rows[b]]))
    return ratio(sum(areas), len(areas))


# From predicted numbers (SPEC 7.4).


def mse(actual: Vector, predicted: Vector) -> Number:
    """(1/n) sum_i (y_i − ŷ_i)²"""
    errors = minus(actual, predicted)
    return dot(errors, errors) / len(actual)


def rmse(actual: Vector, predicted: Vector) -> Number:
    """√mse, which is in the units of y.

    >>> rmse([1, 2, 3, 4], [1, 2, 3, 8])
    2.0
    """
    return sqrt(mse(actual, predicted))


def mae(actual: Vector, predicted: Vector) -> Number:
    """(1/n) sum_i |y_i − ŷ_i|"""
    return sum(map(abs, minus(actual, predicted))) / len(actual)


def r_squared(actual: Vector, predicted: Vector) -> Number | None:
    """1 − sum_i (y_i − ŷ_i)² / sum_i (y_i − ȳ)²: how much better than always guessing the mean."""
    y_bar = sum(actual) / len(actual)
    left = ratio(mse(actual, predicted), mse(actual, [y_bar] * len(actual)))
    return None if left is None else 1 - left
