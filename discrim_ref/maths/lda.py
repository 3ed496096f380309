"""Linear discriminant analysis: normal classes that share one covariance.

Four SUVs and six compact cars have these highway mileages. Which is a car that does 26?

>>> X = [[20], [16], [19], [16], [32], [27], [29], [28], [28], [25]]
>>> cars = fit(X, ["SUV"] * 4 + ["Compact"] * 6)
>>> cars.classes, cars.priors
(['Compact', 'SUV'], [0.6, 0.4])
>>> [round(delta, 4) for delta in scores(cars, [26])]
[67.3264, 60.5174]
>>> [round(p, 4) for p in posteriors(cars, [26])], predict(cars, [26])
([0.9989, 0.0011], 'Compact')
"""

from __future__ import annotations

from typing import NamedTuple

from .arithmetic import Label, Labels, Matrix, Vector, log, row_count
from .estimates import by_class, class_priors, mean, pooled_covariance
from .linalg import dot, inverse, times
from .probability import bayes_classifier, softmax


class Fit(NamedTuple):
    classes: Labels
    priors: Vector  # π_k
    means: Matrix  # μ_k
    covariance: Matrix  # Σ


def fit(X: Matrix, y: Labels) -> Fit:
    """Estimate each class's prior and mean, and the covariance that they share  (SPEC 3.1, 3.2)"""
    groups = by_class(X, y)
    return Fit(
        classes=list(groups),
        priors=class_priors([row_count(rows) for rows in groups.values()]),
        means=[mean(rows) for rows in groups.values()],
        covariance=pooled_covariance(groups.values()),
    )


def scores(fit: Fit, x: Vector) -> Vector:
    """δ_k(x) = xᵀΣ⁻¹μ_k − ½ μ_kᵀΣ⁻¹μ_k + log π_k  (SPEC 4.2)

    This is log(π_k f_k(x)) without the terms that all classes share. It is linear in x.
    """
    precision = inverse(fit.covariance)
    return [
        dot(x, times(precision, mu_k)) - dot(mu_k, times(precision, mu_k)) / 2 + log(pi_k)
        for pi_k, mu_k in zip(fit.priors, fit.means)
    ]


def posteriors(fit: Fit, x: Vector) -> Vector:
    """P(Y = k | x) = exp δ_k / sum_j exp δ_j, which is Bayes' rule  (SPEC 4.3)"""
    return softmax(scores(fit, x))


def predict(fit: Fit, x: Vector) -> Label:
    """The class with the largest δ_k(x)  (SPEC 4.3)"""
    return fit.classes[bayes_classifier(scores(fit, x))]
