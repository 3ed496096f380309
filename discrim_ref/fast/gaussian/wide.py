"""RDA with more columns than rows, in time and memory that grow as p and not as p³ or p².

A shrunk covariance is a sphere plus a matrix in the span of the rows' deviations: a(I + UᵀU), where
U has a row for each of them. Woodbury's identity leaves only the small matrix I + UUᵀ to factor:

    (I + UᵀU)⁻¹ = I − Uᵀ(I + UUᵀ)⁻¹U        |I + UᵀU| = |I + UUᵀ|
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from math import cos, fsum, hypot, log, sin, sqrt
from operator import mul, truediv
from typing import NamedTuple

from ...maths.fisher import rotate
from ..linalg import Matrix, Products, Singular, Vector, gram
from ..summaries import Mean, Summary, centre
from .fit import Settings, require_rows, total_variances
from .scores import Covariance, Factored, Gaussian, Gaussians, SingularCovariance


class Deviations(NamedTuple):
    """A class's summary, with rows D in place of its scatter DᵀD."""

    n: int
    mean: Mean
    rows: Matrix

    def summary(self) -> Summary:
        return Summary(self.n, self.mean, gram(list(zip(*self.rows))))


def deviations_of(columns: Matrix) -> Deviations:
    mean, deviations = centre(columns)
    return Deviations(len(columns[0]), mean, list(zip(*deviations)))


def anonymised(d: Deviations) -> Deviations:
    """Other rows with the same scatter, so that a saved model does not reveal a training row.

    The rows are rotated in pairs, by random angles whose seed depends on the original rows.
    """
    from random import Random

    rng, rows = Random(hash((*d.rows, *d.mean.anchor))), list(d.rows)
    for _ in range(d.n.bit_length() + 3):
        rng.shuffle(rows)
        for i in range(1, d.n, 2):
            angle = rng.uniform(0.4, 1.2)
            rows[i - 1], rows[i] = rotate(rows[i - 1], rows[i], cos(angle), sin(angle))
    return Deviations(d.n, d.mean.recentred(), rows)


class Span:
    """The rows' deviations and their dot products, which every pooling and shrinkage share."""

    def __init__(self, classes: Sequence[Deviations], standardize: bool) -> None:
        self.classes, self.p = classes, len(classes[0].mean.anchor)
        rows = [row for k in classes for row in k.rows]
        self.scales: Vector = []  # the standard deviations of the kept columns, if they are used
        self.kept = list(range(self.p))
        if standardize:
            squares = [[hypot(*column) ** 2 for column in zip(*rows)]]
            units = total_variances([k.n for k in classes], [k.mean for k in classes], squares)
            self.kept = list(compress(self.kept, units))
            self.scales = list(map(sqrt, filter(None, units)))
            rows = [self.scaled(list(compress(row, units))) for row in rows]
        self.products = Products(rows)
        self.gram = self.products.gram()

    @cached_property
    def columns(self) -> Products:
        return Products(list(zip(*self.products.vectors)))

    def scaled(self, v: Vector) -> Vector:
        return list(map(truediv, v, self.scales)) if self.scales else v

    def gaussians(self, priors: Vector, settings: Settings) -> Gaussians:
        pooling, counts = settings.pooling, [k.n for k in self.classes]
        require_rows(counts, pooling)
        divisors = [n - settings.unbiased for n in counts]
        owners = [k for k, n in enumerate(counts) for _ in range(n)]
        shared = pooling == 1 or not self.kept
        factors: list[Covariance] = []
        for k in range(1 if shared else len(counts)):
            own = 0.0 if shared else (1 - pooling) / divisors[k]
            weights = [pooling / sum(divisors) + (own if owner == k else 0.0) for owner in owners]
            try:
                factors.append(Shrunk(self, weights, settings.shrinkage) if self.kept else EMPTY)
            except Singular:
                no_spread = not any(w * self.gram[i][i] > 1e-300 for i, w in enumerate(weights))
                raise SingularCovariance(self.kept[0], no_spread, None if shared else k) from None
        factors *= len(counts) // len(factors)
        means = [k.mean.over(self.kept) for k in self.classes]
        return Gaussians(list(map(Gaussian, priors, means, factors)), self.kept)


EMPTY = Factored([])


class Shrunk(Covariance):
    """Σ_i weight_i d_i d_iᵀ over the span's rows d_i, after shrinkage."""

    def __init__(self, span: Span, weights: Vector, shrinkage: float) -> None:
        self.span, G, p = span, span.gram, len(span.kept)
        self.a = shrinkage * fsum([w * G[i][i] for i, w in enumerate(weights)]) / p
        if not self.a > 1e-300 or shrinkage < 1e-13 * p:
            raise Singular(0)
        self.weights = weights
        self.g = [sqrt((1 - shrinkage) * w / self.a) for w in filter(None, weights)]  # U = gD
        small = [
            [g_i * entry * g_j for g_j, entry in zip(self.g, compress(row, weights))]
            for g_i, row in zip(self.g, compress(G, weights))
        ]
        for i, row in enumerate(small):
            row[i] += 1
        self.small = Factored(small)
        scales = 2 * fsum(map(log, span.scales))
        self.log_determinant = p * log(self.a) + self.small.log_determinant + scales

    def times_U(self, v: Vector) -> Vector:
        return list(map(mul, self.g, compress(self.span.products.times(v), self.weights)))

    def solve(self, b: Vector) -> Vector:
        v = self.span.scaled(b)
        solved = map(mul, self.g, self.small.solve(self.times_U(v)))
        inside = self.span.columns.times([next(solved) if w else 0.0 for w in self.weights])
        return self.span.scaled([(t - s) / self.a for t, s in zip(v, inside)])

    def distance(self, d: Vector) -> float:
        v = self.span.scaled(d)
        whole, inside = hypot(*v), self.small.distance(self.times_U(v))
        return sqrt(max(whole - inside, 0.0) * (whole + inside) / self.a)
