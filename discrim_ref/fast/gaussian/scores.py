"""The scores of `maths.lda` and `maths.qda`, with their digits kept, for one row or for many."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from math import dist, hypot, log, pi, sqrt
from typing import NamedTuple

from ...maths import arithmetic
from ...maths.probability import TIE
from ..collinearity.residuals import ResidualStep, replaced
from ..linalg import (
    MANY_ROWS,
    Cholesky,
    Matrix,
    Vector,
    add_multiples,
    dot,
)
from ..softmax import choices
from ..summaries import Mean

Line = tuple[Vector, float]  # the weights w and constant c of the function wᵀx + c

NEAR = 300.0  # a squared distance; with the origin this far away, scores lose under three digits
MANY_CLASSES = 9  # from here on, a distance to each mean is quicker than the linear formula


class SingularCovariance(ArithmeticError):
    """A covariance has no inverse: this column is constant, or a combination of earlier ones."""

    def __init__(self, column: int, constant: bool, group: int | None = None) -> None:
        self.column, self.constant = column, constant
        self.group = group  # the number of the class; None for the pooled covariance


class Covariance:
    """Σ, in a form that can be solved with."""

    log_determinant: float

    def solve(self, b: Vector) -> Vector:
        """Σ⁻¹b"""
        raise NotImplementedError

    def distance(self, d: Vector) -> float:
        """√(dᵀΣ⁻¹d), Mahalanobis's distance."""
        raise NotImplementedError

    def distances(self, columns: Matrix, mean: Mean) -> Vector:
        """That of x − μ, for every row."""
        return [self.distance(mean.deviation(x)) for x in zip(*columns)]


class Factored(Covariance):
    """Σ = LLᵀ"""

    def __init__(self, sigma: Matrix) -> None:
        self.L = Cholesky(sigma, tolerance=1e-14)
        self.log_determinant = self.L.log_determinant

    def solve(self, b: Vector) -> Vector:
        return self.L.solve(b)

    def distance(self, d: Vector) -> float:
        return hypot(*self.L.forward(d))

    def whitened(self, columns: Matrix, mean: Mean | None = None) -> Matrix:
        """L⁻¹(x − μ) for every row, or L⁻¹x without a mean."""
        return self.L.forward_columns(columns, *mean or [[0.0] * len(columns)] * 2)

    def distances(self, columns: Matrix, mean: Mean) -> Vector:
        if len(columns[0]) < MANY_ROWS:
            return super().distances(columns, mean)
        return list(map(hypot, *self.whitened(columns, mean)))


class Gaussian(NamedTuple):
    """One class. Its mean and covariance are of the kept columns, after the residual steps."""

    prior: float
    mean: Mean
    covariance: Covariance
    steps: Sequence[ResidualStep] = ()

    @property
    def constant(self) -> float:
        """δ_k at its own mean."""
        return log_prior(self.prior) - self.covariance.log_determinant / 2


def log_prior(pi_k: float) -> float:
    """log π_k, which is −∞ for a class that is ruled out."""
    return float(arithmetic.log(pi_k))


class Gaussians:
    """The fitted classes. Methods take the columns of some rows, and give one for each class."""

    def __init__(self, classes: Sequence[Gaussian], kept: Sequence[int]) -> None:
        self.classes, self.kept = classes, kept
        self.shared = all(k.covariance is classes[0].covariance for k in classes)
        self._lines: dict[int, list[Line]] = {}

    def columns(self, X: Matrix, k: int = 0) -> Matrix:
        """The columns that class k's mean and covariance are of."""
        X = replaced(X, self.classes[k].steps)
        return X if len(X) == len(self.kept) else [X[j] for j in self.kept]

    def quadratic_scores(self, X: Matrix, plus: float = 0.0) -> Matrix:
        """δ_k(x) = −½ D² − ½ log|Σ_k| + log π_k  (SPEC 4.2)"""
        by_class = []
        for k, (_, mean, covariance, steps) in enumerate(self.classes):
            if k == 0 or steps != self.classes[k - 1].steps:
                columns = self.columns(X, k)
            lengths = covariance.distances(columns, mean) if columns else [0.0] * len(X[0])
            constant = self.classes[k].constant + plus
            by_class.append([constant - r * r / 2 for r in lengths])
        return by_class

    def log_joint(self, X: Matrix) -> Matrix:
        """log(π_k f_k(x))"""
        return self.quadratic_scores(X, -len(self.kept) * log(2 * pi) / 2)

    def scores(self, X: Matrix) -> Matrix:
        """log(π_k f_k(x)), up to a constant for each row  (SPEC 4.3)

        Far from the origin every δ_k of LDA is huge, and their differences drown in rounding. So
        the origin is moved to a class's mean: ideally that of the row's likeliest class.
        """
        if not (self.shared and self.kept):
            return self.quadratic_scores(X)
        columns, covariance = self.columns(X), self.classes[0].covariance
        if len(self.classes) >= MANY_CLASSES and isinstance(covariance, Factored):
            return self.scores_by_distance(columns, covariance)
        if len(columns[0]) < MANY_ROWS:
            return list(zip(*map(self.row_scores, zip(*columns))))
        by_class = self.centred_scores(columns, 0)
        leaders = choices(by_class) if self.far_classes else []
        for b in self.far_classes.intersection(leaders):
            rows = [i for i, leader in enumerate(leaders) if leader == b]
            better = self.centred_scores([[column[i] for i in rows] for column in columns], b)
            for scores, values in zip(by_class, better):
                for i, value in zip(rows, values):
                    scores[i] = value
        return by_class

    def row_scores(self, x: Vector, b: int = 0) -> Vector:
        """LDA's scores for one row, with the origin at μ_b."""
        d = self.classes[b].mean.deviation(x)
        scores = [dot(w, d) + c for w, c in self.lines_from(b)]
        leader = b or scores.index(max(scores))
        return self.row_scores(x, leader) if not b and leader in self.far_classes else scores

    def centred_scores(self, columns: Matrix, b: int) -> list[list[float]]:
        """LDA's scores for many rows, with the origin at μ_b."""
        n, lines, mean = len(columns[0]), self.lines_from(b), self.classes[b].mean
        mu = mean.value()
        if all(sum([abs(w_j * m) for w_j, m in zip(w, mu)]) < NEAR for w, _ in lines):
            lines = [(w, c - dot(w, mu)) for w, c in lines]  # the origin is near enough as it is
        else:
            columns = mean.deviations(columns)
        return [add_multiples([c] * n, w, columns) if any(w) else [c] * n for w, c in lines]

    def line(self, k: int, b: int) -> Line:
        """LDA's δ_k, with the origin at μ_b."""
        prior, mean, covariance, _ = self.classes[k]
        gap = mean.minus(self.classes[b].mean)
        w = covariance.solve(gap) if k != b else gap
        return w, log_prior(prior) - dot(gap, w) / 2

    def lines_from(self, b: int) -> list[Line]:
        """Every class's `line`."""
        if b not in self._lines:
            self._lines[b] = [self.line(k, b) for k in range(len(self.classes))]
        return self._lines[b]

    @cached_property
    def far_classes(self) -> set[int]:
        """The classes whose rows lose digits when the origin is at the first class's mean."""
        lines = enumerate(zip(self.classes, self.lines_from(0)))
        return {b for b, (k, (_, c)) in lines if log_prior(k.prior) - c > NEAR / 2}

    @cached_property
    def gaps(self) -> Matrix:
        """μ_k − μ_0, by columns."""
        return list(zip(*[k.mean.minus(self.classes[0].mean) for k in self.classes]))

    def scores_by_distance(self, columns: Matrix, covariance: Factored) -> Matrix:
        """log π_k − ½ ‖z − m_k‖², where z and m_k are x and μ_k after whitening.

        For outlying rows, the scores close to the top are recomputed with the linear formula.
        """
        z = list(zip(*covariance.whitened(columns, self.classes[0].mean)))
        means = zip(*covariance.whitened(self.gaps))
        by_class = [
            [c - r * r / 2 for r in map(dist, z, repeat(m))]
            for c, m in zip([log_prior(k.prior) for k in self.classes], means)
        ]
        for i, (x, z_i, rough) in enumerate(zip(zip(*columns), z, zip(*by_class))):
            top = max(rough)
            error = 1e-16 * (hypot(*z_i) * sqrt(-top) - top)
            if error > TIE:
                b, floor = rough.index(top), top - 50 - 1e10 * error
                d, level = self.classes[b].mean.deviation(x), top - log_prior(self.classes[b].prior)
                if level < -NEAR:  # too far from 0 to hold the digits of the differences
                    for scores in by_class:
                        scores[i] -= level
                    level = 0.0
                for k in [k for k, score in enumerate(rough) if score >= floor]:
                    w, c = self.line(k, b)
                    by_class[k][i] = dot(w, d) + c + level
        return by_class
