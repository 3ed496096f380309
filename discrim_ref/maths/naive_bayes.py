"""Naive Bayes: within a class, the predictors are taken to be independent.

So f_k(x) is a product, with a factor for each column: a normal density for a number, and a share
of the class's rows for text.

>>> X = [[20, "4wd"], [16, "4wd"], [19, "4wd"], [32, "front"], [27, "front"], [25, "4wd"]]
>>> cars = fit(X, ["SUV"] * 3 + ["Compact"] * 3)
>>> cars.distributions[0]  # of the compact cars
[Normal(mean=28.0, variance=13.0), {'4wd': 0.4, 'front': 0.6}]
>>> predict(cars, [22, "4wd"]), predict(cars, [22, "front"])
('SUV', 'Compact')
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Union

from .arithmetic import Label, Labels, Matrix, Number, Vector, log, pi, row_count
from .estimates import by_class, class_priors, mean, variances
from .linalg import pairs
from .probability import bayes_classifier, softmax


class Normal(NamedTuple):
    mean: Number
    variance: Number


Distribution = Union[Normal, dict[str, Number]]  # for text, the probability of each level


class Fit(NamedTuple):
    classes: Labels
    priors: Vector  # π_k
    distributions: Sequence[Sequence[Distribution]]  # f_kj, for each class k and column j


def fit(X: Matrix, y: Labels) -> Fit:
    """Estimate each class's prior, and its distribution in each column  (SPEC 4.6)"""
    groups = by_class(X, y)
    return Fit(
        classes=list(groups),
        priors=class_priors([row_count(rows) for rows in groups.values()]),
        distributions=[
            [distribution(X, rows, j) for j in range(len(X[0]))] for rows in groups.values()
        ],
    )


def distribution(X: Matrix, rows: Matrix, j: int) -> Distribution:
    """f_kj = N(μ_kj, s_kj²) for a number, and (count + 1) / (n_k + levels) for text  (SPEC 4.6)

    Adding 1 (Laplace's smoothing) keeps a level that a class never showed from ruling it out.
    """
    column = [[row[j]] for row in rows]
    if isinstance(X[0][j], str):
        levels = sorted({row[j] for row in X})
        return {v: (column.count([v]) + 1) / (row_count(rows) + len(levels)) for v in levels}
    return Normal(*mean(column), *variances(column))


def log_likelihood(f: Distribution, x_j: Number) -> Number:
    """log f_kj(x_j)  (SPEC 4.6)"""
    if isinstance(f, Normal):
        return -((x_j - f.mean) ** 2 / f.variance + log(2 * pi(like=f.mean) * f.variance)) / 2
    return log(f[x_j])


def scores(fit: Fit, x: Vector) -> Vector:
    """δ_k(x) = log π_k + sum_j log f_kj(x_j), over the x_j that are not missing  (SPEC 4.6)"""
    return [
        log(pi_k) + sum(log_likelihood(f_kj, x_j) for f_kj, x_j in pairs(f_k, x) if x_j is not None)
        for pi_k, f_k in zip(fit.priors, fit.distributions)
    ]


def posteriors(fit: Fit, x: Vector) -> Vector:
    """P(Y = k | x) = exp δ_k / sum_j exp δ_j, which is Bayes' rule  (SPEC 4.3)"""
    return softmax(scores(fit, x))


def predict(fit: Fit, x: Vector) -> Label:
    """The class with the largest δ_k(x)  (SPEC 4.3)"""
    return fit.classes[bayes_classifier(scores(fit, x))]
