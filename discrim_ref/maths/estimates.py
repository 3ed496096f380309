"""Priors, means and covariances, estimated from rows.

The examples use the highway mileage of four SUVs and six compact cars:

>>> suv, compact = [[20], [16], [19], [16]], [[32], [27], [29], [28], [28], [25]]
>>> mean(suv), covariance(suv)
([17.75], [[4.25]])
"""

from __future__ import annotations

from collections.abc import Collection

from .arithmetic import Label, Labels, Matrix, Number, Vector, row_count, sqrt
from .linalg import dot, identity, minus, transpose, weighted_sum


def by_class(X: Matrix, y: Labels) -> dict[Label, Matrix]:
    """The rows of each class, with the classes in sorted order  (SPEC 1.2)"""
    groups: dict[Label, list[Vector]] = {label: [] for label in sorted(set(y))}
    for row, label in zip(X, y):
        groups[label].append(row)
    return dict(groups)


def class_priors(counts: Vector) -> list[Number]:
    """π_k = n_k / n  (SPEC 3.1)

    >>> class_priors([4, 6])
    [0.4, 0.6]
    """
    n = sum(counts)
    return [n_k / n for n_k in counts]


def mean(rows: Matrix) -> Vector:
    """μ = sum_i x_i / n  (SPEC 3.1)"""
    n = row_count(rows)
    return [sum(column) / n for column in transpose(rows)]


def deviations(rows: Matrix) -> Matrix:
    """x_i − μ, for each row."""
    mu = mean(rows)
    return [minus(x, mu) for x in rows]


def covariance(rows: Matrix) -> Matrix:
    """Σ_k = sum_i (x_i − μ_k)(x_i − μ_k)ᵀ / (n_k − 1)  (SPEC 3.2)

    The divisor is n_k − 1 because one degree of freedom went into the mean. Dividing by n_k
    gives the maximum-likelihood estimate, which is too small on average.
    """
    return mean_products(deviations(rows), divisor=len(rows) - 1)


def pooled_covariance(groups: Collection[Matrix]) -> Matrix:
    """Σ = sum_k sum_i (x_i − μ_k)(x_i − μ_k)ᵀ / (n − K)  (SPEC 3.2)

    Each row is measured from its own class's mean. This is the average of the Σ_k, each weighted
    by its n_k − 1 degrees of freedom. `groups` has the rows of each class:

    >>> suv, compact = [[20], [16], [19], [16]], [[32], [27], [29], [28], [28], [25]]
    >>> [[variance]] = pooled_covariance([suv, compact])  # (3 × 4.25 + 5 × 5.3667) / (10 − 2)
    >>> round(variance, 4)
    4.9479
    """
    within = [d for rows in groups for d in deviations(rows)]
    return mean_products(within, divisor=len(within) - len(groups))


def mean_products(rows: Matrix, divisor: int) -> Matrix:
    """sum_i d_i d_iᵀ / divisor. Entry (a, b) of the sum is the dot product of columns a and b."""
    columns = transpose(rows)
    return [[dot(a, b) / divisor for b in columns] for a in columns]


def variances(rows: Matrix) -> Vector:
    """s_j² = sum_i (x_ij − μ_j)² / (n − 1): the diagonal of the covariance  (SPEC 3.2)"""
    return [dot(d, d) / (len(rows) - 1) for d in transpose(deviations(rows))]


def standardize(x: Vector, means: Vector, variances: Vector) -> Vector:
    """z_j = (x_j − μ_j) / s_j, and 0 in a constant column  (SPEC 6.5)

    >>> standardize([26, 7], means=[20, 5], variances=[4, 0])
    [3.0, 0]
    """
    return [d / sqrt(s2) if s2 else 0 for d, s2 in zip(minus(x, means), variances)]


def blend(sigma_k: Matrix, sigma: Matrix, pooling: float) -> Matrix:
    """S = (1 − pooling) Σ_k + pooling Σ: QDA at 0, LDA at 1, RDA between  (SPEC 3.3)

    >>> blend([[4]], [[8]], pooling=0.25)
    [[5.0]]
    """
    return weighted_sum([sigma_k, sigma], [1 - pooling, pooling])


def shrink(S: Matrix, shrinkage: float, units: Vector = ()) -> Matrix:
    """(1 − shrinkage) S + shrinkage (trace(S) / p) I: towards a sphere of equal size  (SPEC 3.3)

    With the columns' variances as `units`, it is a sphere in the standardised columns.

    >>> shrink([[1, 1], [1, 3]], shrinkage=0.5)
    [[1.5, 0.5], [0.5, 2.5]]
    """
    units = units or [1] * len(S)
    diagonal = [S[j][j] / unit for j, unit in enumerate(units) if unit]
    sphere = [[unit * entry for entry in row] for unit, row in zip(units, identity(len(S)))]
    return weighted_sum([S, sphere], [1 - shrinkage, shrinkage * sum(diagonal) / len(diagonal)])
