"""`maths.boundary` and LDA's δ_k as functions of the original columns, from the fitted factors."""

from __future__ import annotations

from math import copysign, sqrt

from ...maths.boundary import Boundary
from ...maths.linalg import identity, transpose, weighted_sum
from ..collinearity.residuals import on_original
from ..linalg import Matrix, Vector, add_multiples, dot, minus
from .scores import Gaussians, Line, log_prior


def original(fit: Gaussians, k: int, weights: Vector, p: int) -> Line:
    """A weighted sum of class k's columns, as a line in all p original ones."""
    by_column = dict(zip(fit.kept, weights))
    constant, w = on_original([by_column.get(j, 0.0) for j in range(p)], fit.classes[k].steps)
    return w, constant


def slope_at_origin(fit: Gaussians, k: int, p: int) -> tuple[Vector, Vector, float]:
    """The origin and Σ_k⁻¹μ_k, both in class k's columns, and μ_kᵀΣ_k⁻¹μ_k."""
    _, mean, covariance, _ = fit.classes[k]
    origin = [column[0] for column in fit.columns([[0.0]] * p, k)]
    mu = [-d for d in mean.deviation(origin)]
    w = covariance.solve(mu)
    return origin, w, dot(w, mu)


def linear_scores(fit: Gaussians, X: Matrix) -> Matrix:
    """LDA's δ_k(x) = xᵀΣ⁻¹μ_k − ½ μ_kᵀΣ⁻¹μ_k + log π_k, for each class  (SPEC 4.2)"""
    columns, by_class = fit.columns(X), []
    for k, gaussian in enumerate(fit.classes):
        origin, w, D2 = slope_at_origin(fit, k, len(X))
        constant = log_prior(gaussian.prior) - D2 / 2 - dot(w, origin)
        by_class.append(add_multiples([constant] * len(X[0]), w, columns))
    return by_class


def precision(fit: Gaussians, k: int, p: int) -> Matrix:
    """Σ_k⁻¹, with 0 for the dropped columns."""
    inverse = map(fit.classes[k].covariance.solve, identity(len(fit.kept)))
    half = [original(fit, k, row, p)[0] for row in inverse]
    whole = [original(fit, k, column, p)[0] for column in transpose(half)]
    return weighted_sum([whole, transpose(whole)], [0.5, 0.5])  # symmetric to the last digit


def straight_boundary(fit: Gaussians, a: int, b: int, p: int) -> Line:
    """δ_a − δ_b, for classes that share their covariance."""
    weights, c = fit.line(a, b)
    w, constant = original(fit, b, weights, p)
    prior, mean, _, _ = fit.classes[b]
    return w, c - log_prior(prior) + constant - dot(weights, mean.value())


def boundary(fit: Gaussians, a: int, b: int, p: int) -> Boundary:
    """δ_a − δ_b, from its value, slope and curvature at the origin  (SPEC 4.4)"""
    if fit.shared:
        w, c = straight_boundary(fit, a, b, p)
        return Boundary(c, w, [[0.0] * p for _ in range(p)])
    (_, w_a, D2_a), (_, w_b, D2_b) = (slope_at_origin(fit, k, p) for k in (a, b))
    return Boundary(
        constant=fit.classes[a].constant - fit.classes[b].constant - (D2_a - D2_b) / 2,
        linear=minus(original(fit, a, w_a, p)[0], original(fit, b, w_b, p)[0]),
        quadratic=weighted_sum([precision(fit, a, p), precision(fit, b, p)], [-0.5, 0.5]),
    )


def crossings(fit: Gaussians, a: int, b: int) -> list[float]:
    """For one kept column: where δ_a − δ_b changes sign, worked out from μ_b and not from 0."""
    first, second = fit.classes[a], fit.classes[b]
    [gap], [origin] = first.mean.minus(second.mean), second.mean.value()
    [precision_a], [precision_b] = (k.covariance.solve([1.0]) for k in (first, second))
    at_origin = first.constant - second.constant - gap * precision_a * gap / 2
    found = roots((precision_b - precision_a) / 2, precision_a * gap, at_origin)
    return [origin + d for d in found]


def roots(a: float, b: float, c: float) -> list[float]:
    """Where ax² + bx + c changes sign.

    >>> roots(1, -5, 6), roots(0, 2, -6), roots(1, 0, 6)
    ([2.0, 3.0], [3.0], [])
    """
    discriminant = b * b - 4 * a * c
    if discriminant <= 0:
        return []
    q = -(b + copysign(sqrt(discriminant), b)) / 2  # adds like signs, so that nothing cancels
    return sorted([c / q, q / a]) if a else [c / q]
