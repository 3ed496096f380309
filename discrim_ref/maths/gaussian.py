"""Normal densities, and the scores by which LDA and QDA classify.

Both take class k to be normal with mean μ_k, and choose the class with the largest π_k f_k(x).
LDA gives every class the same covariance Σ; QDA gives each its own Σ_k. A covariance comes here
as its Cholesky factor L. With one predictor, L is [[σ]].

The examples ask about a car that does 26 miles per gallon, for the class SUV:

>>> pi_suv, mu_suv, sigma = 0.4, 17.75, sqrt(475 / 96)
>>> round(pi_suv * normal_density(26, mu_suv, sigma), 10)
7.39141e-05
>>> round(linear_score([26], pi_suv, [mu_suv], [[sigma]]), 4)
60.5174
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, inf, log, pi, sqrt
from typing import NamedTuple

from .estimates import Mean
from .linalg import Matrix, Vector, cholesky_solve, dot, forward_substitute, log_determinant


class Gaussian(NamedTuple):
    """One fitted class: its prior π_k, its mean μ_k and the factor L of its covariance."""

    prior: float
    mean: Mean
    L: Matrix


def log_prior(pi_k: float) -> float:
    """log π_k, which is −∞ for a class that is ruled out."""
    return log(pi_k) if pi_k else -inf


def normal_density(x: float, mu: float, sigma: float) -> float:
    """f(x) = exp(−½ ((x − μ) / σ)²) / (√(2π) σ)  (SPEC 4.1)

    >>> round(normal_density(0, mu=0, sigma=1), 4)
    0.3989
    """
    z = (x - mu) / sigma
    return exp(-z * z / 2) / (sqrt(2 * pi) * sigma)


def mahalanobis_squared(deviation: Vector, L: Matrix) -> float:
    """D² = (x − μ)ᵀ Σ⁻¹ (x − μ) = ‖L⁻¹(x − μ)‖²: distance in standard deviations  (SPEC 4.1)

    >>> mahalanobis_squared([6.0], L=[[2.0]])
    9.0
    """
    z = forward_substitute(L, deviation)
    return dot(z, z)


def log_density(deviation: Vector, L: Matrix) -> float:
    """log f(x) = −½ (D² + log|Σ| + p log 2π), the normal density in p dimensions  (SPEC 4.1)

    >>> round(exp(log_density([0.0], L=[[1.0]])), 4)
    0.3989
    """
    return -(mahalanobis_squared(deviation, L) + log_determinant(L) + len(L) * log(2 * pi)) / 2


def quadratic_score(x: Vector, k: Gaussian) -> float:
    """QDA's δ_k(x) = −½ D² − ½ log|Σ_k| + log π_k  (SPEC 4.2)

    This is log(π_k f_k(x)) without the term in 2π, which all classes share.

    >>> round(quadratic_score([26], Gaussian(0.4, Mean([17.75], [0]), [[sqrt(4.25)]])), 4)
    -9.6471
    """
    D2 = mahalanobis_squared(k.mean.deviation(x), k.L)
    return -D2 / 2 - log_determinant(k.L) / 2 + log_prior(k.prior)


def linear_score(x: Vector, pi_k: float, mu_k: Vector, L: Matrix) -> float:
    """LDA's δ_k(x) = xᵀ Σ⁻¹ μ_k − ½ μ_kᵀ Σ⁻¹ μ_k + log π_k  (SPEC 4.2)

    With one Σ, the classes also share log|Σ| and xᵀ Σ⁻¹ x. What is left is linear in x.
    """
    w = cholesky_solve(L, mu_k)
    return dot(x, w) - dot(mu_k, w) / 2 + log_prior(pi_k)


Line = tuple[Vector, float]  # the weights w and constant c of the function wᵀd + c


def lines_from(b: Gaussian, classes: Sequence[Gaussian]) -> list[Line]:
    """LDA's scores with the origin moved to μ_b, as functions of d = x − μ_b  (SPEC 4.3)

    Far from the origin every δ_k is huge, and their differences, which are all that matters,
    drown in rounding. Moving the origin changes no difference and keeps the numbers small:

        δ_k = dᵀ Σ⁻¹ (μ_k − μ_b) − ½ (μ_k − μ_b)ᵀ Σ⁻¹ (μ_k − μ_b) + log π_k
    """
    lines: list[Line] = []
    for k in classes:
        gap = k.mean.minus(b.mean)
        w = cholesky_solve(b.L, gap)
        lines.append((w, -dot(gap, w) / 2 + log_prior(k.prior)))
    return lines


def centred_scores(x: Vector, b: Gaussian, lines: Sequence[Line]) -> list[float]:
    """The scores of `lines_from(b, ...)` at x. They are most exact when b is the leading class."""
    d = b.mean.deviation(x)
    return [dot(w, d) + c for w, c in lines]
