"""LDA, QDA and RDA, straight from their definitions (SPEC 3 and 4)."""

from fractions import Fraction
from functools import cached_property

from . import linalg
from .exact import NEGLIGIBLE, exp, first_largest, ln, rational, require, sqrt, vector
from .linalg import apply, blend, dot, minus, outer, product, transpose
from .probability import Classifier
from .sample import Columns, classes_of, moments


def given_priors(priors, classes):
    if isinstance(priors, dict):
        require(set(priors) == set(classes), "bad-parameter")
        priors = [priors[k] for k in classes]
    priors = vector(priors)
    require(len(priors) == len(classes) and min(priors) >= 0, "bad-parameter")
    require(abs(sum(priors) - 1) < 1e-12, "bad-parameter")  # Thirds cannot be written as decimals.
    return priors


class RDA(Classifier):
    def __init__(
        self, X, y, pooling=0.5, shrinkage=0, priors=None, unbiased=True, deviations=frozenset()
    ):
        self.pooling, self.shrinkage = rational(pooling), rational(shrinkage)
        require(0 <= self.pooling <= 1 and 0 <= self.shrinkage <= 1, "bad-parameter")
        self.deviations = deviations
        self.lost = int(unbiased and "divide-by-n" not in deviations)  # degrees a mean uses up
        self.columns = Columns(X, keep_all=self.shrinkage > 0)
        self.dropped = self.columns.dropped
        self.classes = classes_of(X, y)
        groups = [[row for row, label in zip(X, y) if label == k] for k in self.classes]
        self.counts = [len(group) for group in groups]
        self.priors = self._shares() if priors is None else given_priors(priors, self.classes)
        self._require_rows()
        self.means, self.scatters = map(list, zip(*map(moments, groups)))
        self.covariance = blend(self._pooling_weights(), self.scatters)
        self.covariances = self._covariances()
        self.precisions, self.volumes = zip(*self._inverted())

    def _shares(self):
        weights = [1] * len(self.counts) if "equal-priors" in self.deviations else self.counts
        return [Fraction(weight, sum(weights)) for weight in weights]

    def _require_rows(self):
        require(self.pooling == 0 or max(self.counts) > 1, "too-few-rows")
        require(self.pooling == 1 or min(self.counts) > 1, "too-few-rows")
        if self.pooling == self.shrinkage == 0:
            require(min(self.counts) > len(self.columns.kept), "too-few-rows")

    def _class_weights(self):
        return [Fraction(1, max(n_k - self.lost, 1)) for n_k in self.counts]

    def _pooling_weights(self):
        n, K = sum(self.counts), len(self.counts)
        if "unweighted-pooling" in self.deviations:
            return [weight / K for weight in self._class_weights()]
        if "prior-weighted-pooling" in self.deviations:
            return [weight * pi for weight, pi in zip(self._class_weights(), self.priors)]
        means_counted = 1 if "divide-by-n-minus-1" in self.deviations else K
        return [Fraction(1, n - self.lost * means_counted)] * K

    def _covariances(self):
        p, result = self.columns.width, []
        for weight, scatter in zip(self._class_weights(), self.scatters):
            S = blend([(1 - self.pooling) * weight, self.pooling], [scatter, self.covariance])
            if self.shrinkage:
                ridge = self.shrinkage * linalg.trace(S) / p
                S = blend([1 - self.shrinkage, ridge], [S, linalg.identity(p)])
            result.append(S)
        return result

    def _inverted(self):
        return [self._invert(S) for S in self.covariances]

    def _invert(self, S):
        precision, volume = linalg.inverse_and_determinant(self.columns.narrow_matrix(S))
        return precision, 1 if "no-log-determinant" in self.deviations else volume

    def _query(self, x):
        return self.columns.narrow(vector(x, self.columns.width))

    def _score(self, k, x):
        d = minus(x, self.columns.narrow(self.means[k]))
        return -(dot(d, apply(self.precisions[k], d)) + ln(self.volumes[k])) / 2

    def scores(self, x):
        x = self._query(x)
        return [self._score(k, x) + ln(pi) if pi else ln(0) for k, pi in enumerate(self.priors)]

    def log_proba(self, x):
        scores = self.scores(x)
        top = max(scores)
        log_total = top + ln(sum(exp(score - top) for score in scores))
        return [score - log_total for score in scores]

    def proba(self, x):
        return [exp(value) for value in self.log_proba(x)]

    def predict(self, x):
        return self.classes[first_largest(self.scores(x))]

    def boundary(self, a, b):
        """Q, w and c in δ_a(x) − δ_b(x) = xᵀQx + wᵀx + c, for two class labels."""
        a, b = self.classes.index(a), self.classes.index(b)
        columns = self.columns
        Q = blend([Fraction(-1, 2), Fraction(1, 2)], [self.precisions[a], self.precisions[b]])
        w = minus(*(apply(self.precisions[k], columns.narrow(self.means[k])) for k in (a, b)))
        origin = [0] * columns.width
        at_origin = self.scores(origin)
        Q = columns.widen([columns.widen(row) for row in Q], filler=vector(origin))
        return Q, columns.widen(w), at_origin[a] - at_origin[b]

    def crossings(self, a, b):
        """Where the two scores change places, for one predictor, in rising order."""
        [[q]], [w], c = self.boundary(a, b)
        if q == 0:
            return [-c / w] if w else []
        discriminant = w * w - 4 * q * c
        if discriminant <= 0:
            return []
        return sorted((sign * sqrt(discriminant) - w) / (2 * q) for sign in (-1, 1))


class QDA(RDA):
    def __init__(self, X, y, **params):
        super().__init__(X, y, pooling=0, **params)


class LDA(RDA):
    def __init__(self, X, y, **params):
        super().__init__(X, y, pooling=1, **params)

    def _covariances(self):
        return [self.covariance] * len(self.classes)

    def _inverted(self):
        return [self._invert(self.covariance)] * len(self.classes)

    def _score(self, k, x):
        mu = self.columns.narrow(self.means[k])
        w = apply(self.precisions[k], mu)
        return dot(x, w) - dot(mu, w) / 2

    @cached_property
    def _centre(self):
        return [dot(self.priors, column) / sum(self.priors) for column in zip(*self.means)]

    @cached_property
    def _fisher(self):
        """Eigenvalues and directions of B·a = λ·Σ·a with aᵀΣa = 1, for λ > 0."""
        offsets = [self.columns.narrow(minus(mu, self._centre)) for mu in self.means]
        between = blend(self.priors, [outer(d, d) for d in offsets])
        whiten = linalg.inverse(linalg.cholesky(self.columns.narrow_matrix(self.covariance)))
        values, vectors = linalg.eigen(product(product(whiten, between), transpose(whiten)))
        return [
            (value, self.columns.widen(apply(transpose(whiten), v)))
            for value, v in zip(values, vectors)
            if value > NEGLIGIBLE
        ]

    @property
    def axes(self):
        return [self._signed(axis) for _, axis in self._fisher]

    def _signed(self, axis):
        weights = [a * a * self.covariance[j][j] for j, a in enumerate(axis)]
        return axis if axis[first_largest(weights)] > 0 else [-a for a in axis]

    @property
    def explained(self):
        values = [value for value, _ in self._fisher]
        return [value / sum(values) for value in values]

    def project(self, x):
        return apply(self.axes, minus(vector(x, self.columns.width), self._centre))
