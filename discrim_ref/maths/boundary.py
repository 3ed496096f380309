"""The decision boundary: the points at which two classes do equally well (SPEC 4.4)."""

from __future__ import annotations

from typing import NamedTuple

from . import lda, qda
from .arithmetic import Matrix, Number, Vector, sqrt
from .linalg import inverse, minus, times, weighted_sum


class Boundary(NamedTuple):
    """δ_a(x) − δ_b(x) = constant + linearᵀx + xᵀ quadratic x, which is 0 on the boundary."""

    constant: Number
    linear: Vector
    quadratic: Matrix  # all zero for LDA: that is why its boundary is straight


def boundary(fit: lda.Fit | qda.Fit, a: int, b: int) -> Boundary:
    """Multiply out δ_k(x) = δ_k(0) + xᵀΣ_k⁻¹μ_k − ½ xᵀΣ_k⁻¹x for classes a and b, and subtract.

    With one predictor, LDA's boundary works out as
    x = (μ_a + μ_b) / 2 + σ² log(π_b / π_a) / (μ_a − μ_b).

    >>> cars = lda.Fit(["Compact", "SUV"], [0.6, 0.4], [[169 / 6], [17.75]], [[475 / 96]])
    >>> [round(x, 4) for x in crossings(boundary(cars, 0, 1))]
    [22.7657]
    """
    if isinstance(fit, lda.Fit):  # LDA is QDA in which every class has the pooled covariance
        fit = qda.Fit(fit.classes, fit.priors, fit.means, [fit.covariance] * len(fit.classes))
    at_origin = qda.scores(fit, [0] * len(fit.means[a]))
    precision_a, precision_b = inverse(fit.covariances[a]), inverse(fit.covariances[b])
    difference = weighted_sum([precision_a, precision_b], [-1, 1])
    return Boundary(
        constant=at_origin[a] - at_origin[b],
        linear=minus(times(precision_a, fit.means[a]), times(precision_b, fit.means[b])),
        quadratic=[[entry / 2 for entry in row] for row in difference],
    )


def crossings(f: Boundary) -> Vector:
    """For one predictor: where ax² + bx + c changes sign.

    >>> crossings(Boundary(6, [-5], [[1]])), crossings(Boundary(6, [0], [[1]]))
    ([2.0, 3.0], [])
    """
    c, [b], [[a]] = f
    discriminant = b * b - 4 * a * c
    if discriminant <= 0:
        return []
    if a == 0:
        return [-c / b]
    return sorted((-b + sign * sqrt(discriminant)) / (2 * a) for sign in (-1, 1))
