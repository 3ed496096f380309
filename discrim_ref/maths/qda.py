"""Quadratic discriminant analysis: normal classes, each with a covariance of its own.

Four SUVs and six compact cars have these highway mileages. Which is a car that does 26?

>>> X = [[20], [16], [19], [16], [32], [27], [29], [28], [28], [25]]
>>> cars = fit(X, ["SUV"] * 4 + ["Compact"] * 6)
>>> cars.classes, [round(variance, 4) for [[variance]] in cars.covariances]
(['Compact', 'SUV'], [5.3667, 4.25])
>>> [round(delta, 4) for delta in scores(cars, [26])], predict(cars, [26])
([-1.7883, -9.6471], 'Compact')
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .arithmetic import Label, Labels, Matrix, Number, Vector, log, row_count
from .estimates import by_class, class_priors, covariance, mean
from .linalg import determinant, dot, inverse, minus, times
from .probability import bayes_classifier, softmax


class Fit(NamedTuple):
    classes: Labels
    priors: Vector  # π_k
    means: Matrix  # μ_k
    covariances: Sequence[Matrix]  # Σ_k


def fit(X: Matrix, y: Labels) -> Fit:
    """Estimate each class's prior, mean and covariance  (SPEC 3.1, 3.2)"""
    groups = by_class(X, y)
    return Fit(
        classes=list(groups),
        priors=class_priors([row_count(rows) for rows in groups.values()]),
        means=[mean(rows) for rows in groups.values()],
        covariances=[covariance(rows) for rows in groups.values()],
    )


def squared_distance(x: Vector, mu_k: Vector, sigma_k: Matrix) -> Number:
    """D_k² = (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k): Mahalanobis's distance, squared  (SPEC 4.1)"""
    deviation = minus(x, mu_k)
    return dot(deviation, times(inverse(sigma_k), deviation))


def scores(fit: Fit, x: Vector) -> Vector:
    """δ_k(x) = −½ D_k² − ½ log|Σ_k| + log π_k  (SPEC 4.2)

    This is log(π_k f_k(x)) without the term in 2π, which all classes share. It is quadratic in x.
    """
    return [
        -squared_distance(x, mu_k, sigma_k) / 2 - log(determinant(sigma_k)) / 2 + log(pi_k)
        for pi_k, mu_k, sigma_k in zip(fit.priors, fit.means, fit.covariances)
    ]


def posteriors(fit: Fit, x: Vector) -> Vector:
    """P(Y = k | x) = exp δ_k / sum_j exp δ_j, which is Bayes' rule  (SPEC 4.3)"""
    return softmax(scores(fit, x))


def predict(fit: Fit, x: Vector) -> Label:
    """The class with the largest δ_k(x)  (SPEC 4.3)"""
    return fit.classes[bayes_classifier(scores(fit, x))]
