"""Logistic regression (SPEC 5): separation decided exactly, the maximum found to 30+ digits."""

from fractions import Fraction

from .exact import NEGLIGIBLE, exp, ln, matrix, rational, require, rounded, sqrt, vector
from .linalg import apply, blend, dot, eliminate, inverse, minus, outer, transpose
from .probability import Classifier
from .sample import Columns, classes_of, moments


def overlap(signed_rows):
    """Whether positive weights can balance the rows: by Stiemke's lemma, no plane separates them.

    With weights 1 + u this asks for u ≥ 0 with A·u = −A·1: phase one of the simplex method,
    with Bland's rule so that it cannot cycle.
    """
    n = len(signed_rows)
    rows = [[*a, -sum(a)] for a in transpose(signed_rows)]
    rows = [row if row[n] >= 0 else [-cell for cell in row] for row in rows]
    basis = list(range(n, n + len(rows)))
    rows.append([sum(column) for column in zip(*rows)])  # what the artificial variables still hold
    while (j := next((j for j in range(n) if rows[-1][j] > 0), None)) is not None:
        limits = [(row[n] / row[j], basis[i], i) for i, row in enumerate(rows[:-1]) if row[j] > 0]
        i = min(limits)[2]
        rows, basis[i] = eliminate(rows, i, j), j
    return rows[-1][n] == 0


def log_sigmoid(t):
    return min(t, 0) - ln(1 + exp(-abs(t)))


class Logistic(Classifier):
    def __init__(self, X, y, ridge=0, deviations=frozenset()):
        self.ridge = rational(ridge)
        require(self.ridge >= 0, "bad-parameter")
        self.columns = Columns(X, keep_all=self.ridge > 0)
        self.dropped = self.columns.dropped
        self.classes = classes_of(X, y)
        require(len(self.classes) == 2, "bad-parameter")
        centre = self.columns.narrow(moments(X)[0])
        design = [[Fraction(1), *minus(self.columns.narrow(x), centre)] for x in matrix(X)]
        # Each row times ±1, so that the likelihood is the product of sigmoid(row · beta).
        self.rows = [z if k == self.classes[1] else [-c for c in z] for z, k in zip(design, y)]
        require(self.ridge > 0 or overlap(self.rows), "separation")
        beta, covariance = self._maximise()
        self.loss = -self._objective(beta)
        origin = [1, *(-c for c in centre)]
        self.intercept, self.coef = dot(origin, beta), self.columns.widen(beta[1:])
        slopes = [sqrt(covariance[j][j]) for j in range(1, len(beta))]
        self.standard_errors = [
            sqrt(dot(origin, apply(covariance, origin))),
            *self.columns.widen(slopes, filler=None),
        ]

    def _objective(self, beta):
        penalty = self.ridge * dot(beta[1:], beta[1:]) / 2
        return sum(log_sigmoid(dot(z, beta)) for z in self.rows) - penalty

    def _derivatives(self, beta):
        missed = [exp(log_sigmoid(-dot(z, beta))) for z in self.rows]
        gradient = apply(transpose(self.rows), missed)
        curvature = blend([q * (1 - q) for q in missed], [outer(z, z) for z in self.rows])
        for j in range(1, len(beta)):
            gradient[j] -= self.ridge * beta[j]
            curvature[j][j] += self.ridge
        return gradient, [[rounded(cell) for cell in row] for row in curvature]

    def _maximise(self):
        beta = [Fraction(0)] * len(self.rows[0])
        height = self._objective(beta)
        while True:
            gradient, curvature = self._derivatives(beta)
            covariance = inverse(curvature)
            step = [rounded(s) for s in apply(covariance, gradient)]
            if dot(step, gradient) < NEGLIGIBLE / 10**15:
                return beta, covariance
            while (reached := self._objective(trial := _plus(beta, step))) < height:
                step = [s / 2 for s in step]
            beta, height = trial, reached

    def log_proba(self, x):
        t = self.intercept + dot(self.coef, vector(x, self.columns.width))
        return [log_sigmoid(-t), log_sigmoid(t)]

    def proba(self, x):
        return [exp(value) for value in self.log_proba(x)]

    def predict(self, x):
        first, second = self.proba(x)  # Equal to 30 digits is as equal as the maximum is known.
        return self.classes[second - first > Fraction(1, 10**30)]


def _plus(beta, step):
    return [rounded(b + s) for b, s in zip(beta, step)]
