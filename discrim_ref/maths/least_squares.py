"""Linear regression: ŷ = β_0 + β_1 x_1 + ... + β_p x_p, with the least sum of squared errors.

Six cars have these city and highway mileages. A seventh does 30 in the city.

>>> fuel = fit([[26], [28], [28], [29], [33], [35]], [35, 33, 37, 41, 44, 44])
>>> [round(b, 4) for b in fuel.beta], round(predict(fuel, [30]), 4)
([3.5042, 1.1898], 39.1983)
"""

from __future__ import annotations

from typing import NamedTuple

from .arithmetic import Matrix, Number, Vector, number, sqrt
from .linalg import dot, inverse, solve, times, transpose


class Fit(NamedTuple):
    beta: Vector  # the intercept, then a coefficient for each column


def fit(X: Matrix, y: Vector, ridge: Number = 0) -> Fit:
    """Solve the normal equations ZᵀZ β = Zᵀy, where Z is X after a column of ones  (SPEC 5.5)"""
    return Fit(solve(normal_matrix(X, ridge), times(design_columns(X), y)))


def predict(fit: Fit, x: Vector) -> Number:
    """ŷ = β_0 + β_1 x_1 + ... + β_p x_p  (SPEC 5.5)"""
    return dot(fit.beta, [1, *x])


def design_columns(X: Matrix) -> Matrix:
    """The columns of Z: ones, for the intercept, and then those of X."""
    return [[number(1, like=X)] * len(X), *transpose(X)]


def normal_matrix(X: Matrix, ridge: Number) -> Matrix:
    """ZᵀZ; or with a ridge, ZᵀZ + ridge I, but for the intercept's entry  (SPEC 5.5)"""
    columns = design_columns(X)
    A = [[dot(a, b) for b in columns] for a in columns]
    for j in range(1, len(A)):
        A[j][j] += ridge
    return A


def residual_variance(fit: Fit, X: Matrix, y: Vector) -> Number:
    """σ² = sum_i (y_i − ŷ_i)² / (n − p − 1): each β_j costs a degree of freedom  (SPEC 5.5)"""
    residuals = [y_i - predict(fit, x) for x, y_i in zip(X, y)]
    return dot(residuals, residuals) / (len(X) - len(fit.beta))


def standard_errors(fit: Fit, X: Matrix, y: Vector) -> Vector:
    """SE(β_j) = √(σ² (ZᵀZ)⁻¹_jj), for a fit without ridge  (SPEC 5.5)"""
    sigma2, C = residual_variance(fit, X, y), inverse(normal_matrix(X, ridge=0))
    return [sqrt(sigma2 * C[j][j]) for j in range(len(C))]
