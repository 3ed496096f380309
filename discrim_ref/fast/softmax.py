"""`maths.probability` for many rows at once, and `log_softmax` without losing small terms."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import exp, fsum, log1p
from operator import add, sub, truediv

from ..maths.probability import TIE, bayes_classifier
from .linalg import Matrix


def log_posteriors(scores: Sequence[float]) -> list[float]:
    """log P(Y = k | x) = s_k − log Σ_j exp(s_j), finite where P underflows  (SPEC 4.3)

    >>> log_posteriors([0.0, -5000.0])
    [0.0, -5000.0]
    """
    *others, top = sorted(scores)
    log_p_x = log1p(fsum([exp(s_j - top) for s_j in others]))  # the top's own term is the 1
    return [s_k - top - log_p_x for s_k in scores]


def largest(by_class: Matrix) -> list[float]:
    """Each row's top score."""
    if len(by_class) == 2:
        return [a if a > b else b for a, b in zip(*by_class)]
    return list(map(max, zip(*by_class)))


def choices(by_class: Matrix) -> list[int]:
    """`bayes_classifier` of every row."""
    if len(by_class) == 2:
        return [1 if b - a > TIE else 0 for a, b in zip(*by_class)]
    return list(map(bayes_classifier, zip(*by_class)))


def totals(columns: Matrix) -> list[float]:
    """Each row's sum."""
    return list(map(add, *columns) if len(columns) == 2 else map(fsum, zip(*columns)))


def posterior_columns(by_class: Matrix) -> list[list[float]]:
    """`softmax` of every row, given and returned as a column for each class."""
    top = largest(by_class)
    joint = [list(map(exp, map(sub, scores, top))) for scores in by_class]
    p_x = totals(joint)
    return [list(map(truediv, column, p_x)) for column in joint]


def log_posterior_columns(by_class: Matrix) -> list[list[float]]:
    """`log_posteriors` likewise."""
    top = largest(by_class)
    below = [list(map(sub, scores, top)) for scores in by_class]
    others = map(fsum, zip(repeat(-1.0), *[map(exp, column) for column in below]))
    log_p_x = list(map(log1p, others))
    return [list(map(sub, column, log_p_x)) for column in below]
