"""Fisher's axes: the directions along which the class means lie furthest apart.

With one predictor there is one axis, and it measures in pooled standard deviations:

>>> from . import lda
>>> fit = lda.fit([[1], [3], [5], [11], [13], [15]], ["a", "a", "a", "b", "b", "b"])
>>> [axis] = axes(fit)
>>> axis, project(fit, axis, [12])
(Axis(spread=6.25, direction=[0.5]), 2.0)

Eigenvectors are seldom fractions, and Fractions that approach them grow very long. Beyond a few
predictors, use Decimals or floats.
"""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from . import lda
from .arithmetic import Matrix, Number, Vector, sqrt
from .linalg import (
    back_substitute,
    cholesky,
    dot,
    forward_substitute,
    identity,
    minus,
    times,
    transpose,
    weighted_sum,
)

NEGLIGIBLE = 10**30  # a number this many times smaller than another counts as 0


class Axis(NamedTuple):
    spread: Number  # λ = aᵀBa, the variance of the class means along the axis
    direction: Vector  # a, scaled so that the variance within the classes, aᵀΣa, is 1


def overall_mean(fit: lda.Fit) -> Vector:
    """μ = sum_k π_k μ_k  (SPEC 4.5)"""
    return times(transpose(fit.means), fit.priors)


def axes(fit: lda.Fit) -> list[Axis]:
    """The solutions of Ba = λΣa, where B = sum_k π_k (μ_k − μ)(μ_k − μ)ᵀ  (SPEC 4.5)

    With LLᵀ = Σ, multiplying by L⁻¹ makes every class a unit sphere. There the best axes are the
    directions v in which the means spread most: B's eigenvectors. Then a = L⁻ᵀv takes them back.
    """
    L, mu = cholesky(fit.covariance), overall_mean(fit)
    sphered = [forward_substitute(L, minus(mu_k, mu)) for mu_k in fit.means]
    B = weighted_sum([[[a * b for b in m] for a in m] for m in sphered], fit.priors)
    pairs = symmetric_eigen(B)[: len(fit.classes) - 1]  # K means span at most K − 1 directions
    variances = [row[j] for j, row in enumerate(fit.covariance)]
    return [
        Axis(spread, with_sign(back_substitute(L, v), variances))
        for spread, v in pairs
        if spread * NEGLIGIBLE > max(pairs[0][0], 1)
    ]


def with_sign(a: Vector, variances: Vector) -> Vector:
    """a or −a, whichever makes the largest a_j σ_j positive  (SPEC 4.5)"""
    j = max(range(len(a)), key=lambda j: abs(a[j]) * sqrt(variances[j]))
    return a if a[j] > 0 else [-a_j for a_j in a]


def explained(axes: list[Axis]) -> Vector:
    """λ / sum λ: each axis's share of the spread between the classes  (SPEC 4.5)"""
    total = sum(axis.spread for axis in axes)
    return [axis.spread / total for axis in axes]


def project(fit: lda.Fit, axis: Axis, x: Vector) -> Number:
    """aᵀ(x − μ): where x lies along the axis  (SPEC 4.5)"""
    return dot(axis.direction, minus(x, overall_mean(fit)))


def symmetric_eigen(A: Matrix) -> list[tuple[Number, Vector]]:
    """Pairs (λ, v) with Av = λv and ‖v‖ = 1, largest λ first, by Jacobi's method  (SPEC 2.3)

    Each rotation of two axes makes one entry off the diagonal zero. Sweeping over all of them a
    few times leaves the eigenvalues on the diagonal, and the rotated axes are the eigenvectors.

    >>> [round(value, 12) for value, _ in symmetric_eigen([[2, 1], [1, 2]])]
    [3.0, 1.0]
    """
    p = len(A)
    D, V = [list(row) for row in A], list(identity(p))
    largest = max((abs(entry) for row in A for entry in row), default=0)
    rotated = True
    while rotated:
        rotated = False
        for i, j in combinations(range(p), 2):
            if abs(D[i][j]) * NEGLIGIBLE > largest:
                cos, sin = angle(cot_2theta=(D[i][i] - D[j][j]) / (2 * D[i][j]))
                V[i], V[j] = rotate(V[i], V[j], cos, sin)
                D[i], D[j] = rotate(D[i], D[j], cos, sin)
                for row in D:  # the same for columns i and j
                    row[i], row[j] = cos * row[i] + sin * row[j], cos * row[j] - sin * row[i]
                D[i][j] = D[j][i] = 0
                rotated = True
    return sorted(((D[i][i], V[i]) for i in range(p)), reverse=True)


def angle(cot_2theta: Number) -> tuple[Number, Number]:
    """cos θ and sin θ, for the smallest θ with this cot 2θ."""
    tan = 1 / (abs(cot_2theta) + sqrt(1 + cot_2theta**2))
    cos, sin = sqrt(1 / (1 + tan**2)), sqrt(tan**2 / (1 + tan**2))
    return cos, -sin if cot_2theta < 0 else sin


def rotate(u: Vector, v: Vector, cos: Number, sin: Number) -> tuple[list[Number], list[Number]]:
    """u and v, turned by θ in the plane that they span."""
    return [cos * a + sin * b for a, b in zip(u, v)], [cos * b - sin * a for a, b in zip(u, v)]
