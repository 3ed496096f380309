"""The loss of `maths.multinomial` and its derivatives, a column at a time (SPEC 5.1, 5.3).

θ is flat: a row of weights for each class but the first, one after another. η has a list of
log-odds for each of those classes. Neither g nor H forms 1 − p, which has no digits near p = 1.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from math import exp, fsum, inf, log1p, sqrt
from operator import mul, sub, truediv

from ..linalg import Matrix, Vector, minus, quick_dot
from ..softmax import log_posterior_columns
from .basis import Penalty, penalised, penalty_times
from .design import Design

Pairs = Mapping[tuple[int, int], Matrix]  # a matrix for each two classes k < m

ABOVE_ONE = 1 + 1e-15  # in place of the 1 in p (1 − p), so that a p rounded to 1 keeps some weight


class Likelihood:
    """`y` numbers the classes from 0 to K − 1. Rows that are `held` out count for nothing."""

    def __init__(
        self, design: Design, y: Sequence[int], K: int, R: Penalty, held: Sequence[int] = ()
    ) -> None:
        self.design, self.y, self.K, self.R, self.held = design, y, K, R, held
        self.size = (K - 1) * design.width
        self.from_mean = 1 / K if K > 2 else 0.0  # see maths.multinomial.penalty
        if K == 2:
            self.signs = [1.0 if c else -1.0 for c in y]
            for i in held:
                self.signs[i] = 0.0

    def rows(self, theta: Vector) -> list[Vector]:
        width = self.design.width
        return [theta[start : start + width] for start in range(0, self.size, width)]

    def log_odds(self, theta: Vector) -> Matrix:
        return list(map(self.design.times, self.rows(theta)))

    def deviance(self, eta: Matrix) -> float:
        """−2 Σ_i log P(y_i | x_i)"""
        if self.K == 2:
            margins = list(map(mul, self.signs, eta[0]))
            logs = [-log1p(exp(-m)) if m > 0 else m - log1p(exp(m)) for m in margins]
        else:
            by_class = log_posterior_columns([[0.0] * self.design.n, *eta])
            logs = [by_class[c][i] for i, c in enumerate(self.y)]
        for i in self.held:
            logs[i] = 0.0
        return -2 * fsum(logs)

    def loss(self, theta: Vector, eta: Matrix) -> float:
        return (self.deviance(eta) + quick_dot(theta, self.penalty_times(theta))) / 2

    def gradient(self, theta: Vector, eta: Matrix) -> Vector:
        """Zᵀ(y − p) − Rθ"""
        return minus(self.unpenalised_gradient(eta), self.penalty_times(theta))

    def unpenalised_gradient(self, eta: Matrix) -> Vector:
        return [g for r in self.residuals(eta) for g in self.design.transposed_times(r)]

    def penalty_times(self, theta: Vector) -> Vector:
        rows = self.rows(theta)
        if self.from_mean:
            mean = [sum(entries) * self.from_mean for entries in zip(*rows)]
            rows = [minus(row, mean) for row in rows]
        return [entry for row in rows for entry in penalty_times(self.R, row)]

    def residuals(self, eta: Matrix) -> Matrix:
        """y − p. For a row's own class, that is the sum of the other classes' probabilities."""
        if self.K == 2:
            pairs = zip(self.signs, eta[0])
            return [[s / (1.0 + exp(m)) if (m := s * e) < 700.0 else 0.0 for s, e in pairs]]
        odds, totals = self._odds(eta), []
        for i, c in enumerate(self.y):
            totals.append(odds[c][i])
            odds[c][i] = 0.0
        for i, (c, others) in enumerate(zip(self.y, map(sum, zip(*odds)))):
            odds[c][i] = -others
            totals[i] = -others - totals[i]
        for i in self.held:
            totals[i] = inf
        return [tuple(map(truediv, odds_k, totals)) for odds_k in odds[1:]]

    def _odds(self, eta: Matrix) -> list[list[float]]:
        """e^η for all K classes, up to a factor for each row."""
        with suppress(OverflowError):
            odds = [[1.0] * self.design.n, *[list(map(exp, eta_k)) for eta_k in eta]]
            if sum(map(sum, odds)) < inf:
                return odds
        eta = [[0.0] * self.design.n, *eta]
        tops = list(map(max, *eta))
        return [list(map(exp, map(sub, eta_k, tops))) for eta_k in eta]

    def probabilities(self, eta: Matrix) -> list[list[float]]:
        odds = self._odds(eta)
        totals: list[float] = list(map(sum, zip(*odds)))
        for i in self.held:
            totals[i] = inf
        return [list(map(truediv, odds_k, totals)) for odds_k in odds]

    def information(self, eta: Matrix) -> list[list[float]]:
        """H without the penalty. A row tells classes k and m apart with the weight p_k p_m."""
        roots = [list(map(sqrt, p_k)) for p_k in self.probabilities(eta)]
        pairs = combinations(range(self.K), 2)
        grams = {(k, m): self.design.gram(list(map(mul, roots[k], roots[m]))) for k, m in pairs}
        return from_pairs(grams, self.K)

    def sampled_information(self, eta: Matrix, size: int, damping: float) -> Matrix:
        """Roughly H, from about `size` of its terms, each of which is a row and a pair of classes.

        Far from the maximum, a row that is confidently wrong has a large gradient and no weight,
        so steps overshoot. `damping` is added to each row's probability of its own class. Were the
        model right, that would scale the expected H by 1 + 2 × damping, which is divided out.
        """
        p, design, held = self.probabilities(eta), self.design, set(self.held)
        for i, c in enumerate(self.y):
            if i not in held:
                p[c][i] += damping
        leverages = [h / (1 + 2 * damping) for h in design.leverages]
        importances = [list(map(mul, p_k, leverages)) for p_k in p]
        few = [p_k[:: self.K] for p_k in p]  # rows enough to tell which pairs matter most
        shares = {
            (k, m): sqrt(quick_dot(few[k], few[m])) for k, m in combinations(range(self.K), 2)
        }
        unit = size / (sum(shares.values()) or 1.0)
        grams = {
            (k, m): design.sampled_gram(
                list(map(mul, importances[k], p[m])), design.width + int(unit * share)
            )
            for (k, m), share in shares.items()
        }
        return from_pairs(grams, self.K)

    def penalised(self, H: Matrix) -> Matrix:
        """H + R"""
        result, width = [list(row) for row in H], self.design.width
        for k in range(self.K - 1):
            for m in range(k + 1):
                share = (1.0 if k == m else 0.0) - self.from_mean
                for a, b, entry in self.R:
                    result[k * width + a][m * width + b] += share * entry
        return result

    def information_by_class(self, eta: Matrix) -> list[Matrix]:
        """For each of the K classes, roughly its block of H + R with the others held fixed."""
        roots = [[sqrt(p * (ABOVE_ONE - p)) for p in p_k] for p_k in self.probabilities(eta)]
        return [penalised(self.design.gram(roots_k), self.R) for roots_k in roots]


def from_pairs(grams: Pairs, K: int) -> list[list[float]]:
    """H, up to the end of its diagonal blocks: H_km = −G_km, and H_kk = Σ_m G_km."""
    H = []
    for k in range(1, K):
        own = [G for pair, G in grams.items() if k in pair]
        for a, rows in enumerate(zip(*own)):
            left = [-entry for m in range(1, k) for entry in grams[m, k][a]]
            H.append(left + list(map(sum, zip(*rows))))
    return H
