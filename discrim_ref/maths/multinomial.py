"""Logistic regression for any number of classes, with an optional ridge. Read `logistic` first.

Each class but the first has its own row β_k, and its log-odds against the first class are linear in
x. Three classes at one value of x get their shares of the rows there:

>>> X, y = [[0]] * 4 + [[1]] * 4, ["a", "a", "b", "c"] + ["a", "b", "c", "c"]
>>> [round(p, 4) for p in posteriors(fit(X, y), [1])]
[0.25, 0.25, 0.5]

In the formulas, X has a first column of ones, and y_k is 1 in the rows of class k and 0 elsewhere.
The gradient g and the matrices H and R take β as one long vector, row after row.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .arithmetic import Label, Labels, Matrix, Number, Vector, exp, number, sqrt
from .linalg import dot, inverse, minus, plus, solve, times, transpose
from .logistic import TOLERANCE
from .probability import bayes_classifier, log_softmax


class Fit(NamedTuple):
    classes: Labels
    beta: Matrix  # a row for each class but the first: the intercept, then the coefficients


def scores(fit: Fit, x: Vector) -> Vector:
    """η_k(x) = β_k0 + β_k1 x_1 + ... + β_kp x_p, and 0 for the first class  (SPEC 5.1)"""
    return [number(0, like=fit.beta), *times(fit.beta, [1, *x])]


def posteriors(fit: Fit, x: Vector) -> Vector:
    """p_k = exp η_k / sum_j exp η_j  (SPEC 5.1)"""
    return [exp(log_p) for log_p in log_softmax(scores(fit, x))]


def predict(fit: Fit, x: Vector) -> Label:
    """The class with the largest η_k(x)  (SPEC 4.3)"""
    return fit.classes[bayes_classifier(scores(fit, x))]


def penalty(fit: Fit, ridge: Number) -> Matrix:
    """R, for which βᵀRβ is ridge × the sum of the squared coefficients  (SPEC 5.3)

    Intercepts are free. With three or more classes, each class's coefficients are measured from
    the mean of all the classes', so that it does not matter which class comes first.
    """
    K = number(len(fit.classes), like=fit.beta)
    from_mean = ridge / K if K > 2 else 0

    def entry(k: int, j: int, m: int, h: int) -> Number:
        if j == 0 or j != h:
            return 0
        return ridge - from_mean if k == m else -from_mean

    return [[entry(k, j, m, h) for m, h in positions(fit)] for k, j in positions(fit)]


def positions(fit: Fit) -> list[tuple[int, int]]:
    """The class k and the column j of each entry of the long vector β."""
    return [(k, j) for k in range(1, len(fit.classes)) for j in range(len(fit.beta[0]))]


def loss(fit: Fit, X: Matrix, y: Labels, ridge: Number = 0) -> Number:
    """−sum_i log P(y_i | x_i) + ½ βᵀRβ: minus the log-likelihood, and the penalty  (SPEC 5.1)"""
    logs = [log_softmax(scores(fit, x))[fit.classes.index(label)] for x, label in zip(X, y)]
    beta = [entry for row in fit.beta for entry in row]
    return -sum(logs) + dot(beta, times(penalty(fit, ridge), beta)) / 2


def gradient(fit: Fit, X: Matrix, y: Labels, ridge: Number = 0) -> Vector:
    """g = Xᵀ(y_k − p_k) for each class k in turn, less Rβ: the way in which the loss falls."""
    columns, p = transpose([[1, *x] for x in X]), transpose([posteriors(fit, x) for x in X])
    residuals = [minus([int(label == c) for label in y], p_k) for c, p_k in zip(fit.classes, p)]
    unpenalised = [dot(columns[j], residuals[k]) for k, j in positions(fit)]
    beta = [entry for row in fit.beta for entry in row]
    return minus(unpenalised, times(penalty(fit, ridge), beta))


def information(fit: Fit, X: Matrix, ridge: Number = 0) -> Matrix:
    """H has the block XᵀW_km X for each two classes k and m, and then R is added  (SPEC 5.2)"""
    columns, p = transpose([[1, *x] for x in X]), transpose([posteriors(fit, x) for x in X])
    H = []
    for k, j in positions(fit):
        weighted = [
            [w_i * x_i for w_i, x_i in zip(weights(p, k, m), columns[j])] for m in range(len(p))
        ]
        H.append([dot(weighted[m], columns[h]) for m, h in positions(fit)])
    return [plus(H_row, R_row) for H_row, R_row in zip(H, penalty(fit, ridge))]


def weights(p: Matrix, k: int, m: int) -> Vector:
    """The diagonal of W_km: p_k (1 − p_k) within a class, and −p_k p_m between two."""
    if k == m:
        return [p_k * (1 - p_k) for p_k in p[k]]
    return [-p_k * p_m for p_k, p_m in zip(p[k], p[m])]


def newton(X: Matrix, y: Labels, ridge: Number, start: Matrix = ()) -> Iterator[Fit]:
    """Each fit on the way to the least loss, by Newton's step β ← β + H⁻¹g from `start` or 0."""
    classes, width = sorted(set(y)), 1 + len(X[0])
    now = Fit(classes, start or [[number(0, like=X)] * width for _ in classes[1:]])
    yield now
    converged = False
    while not converged:
        entries = solve(information(now, X, ridge), gradient(now, X, y, ridge))
        step = [entries[at : at + width] for at in range(0, len(entries), width)]
        converged = all(abs(change) < TOLERANCE for x in X for change in times(step, [1, *x]))
        before = loss(now, X, y, ridge)
        while loss(moved(now, step), X, y, ridge) - before > TOLERANCE:
            step = [[entry / 2 for entry in row] for row in step]  # it overshot the minimum
        now = moved(now, step)
        yield now


def moved(fit: Fit, step: Matrix) -> Fit:
    """The fit with the coefficients β + step."""
    return Fit(fit.classes, [plus(beta_k, step_k) for beta_k, step_k in zip(fit.beta, step)])


def fit(X: Matrix, y: Labels, ridge: Number = 0, max_steps: int = 100, start: Matrix = ()) -> Fit:
    """The β with the least loss. Separated classes have none without a ridge  (SPEC 5.4)"""
    path = list(islice(newton(X, y, ridge, start), 1 + max_steps))
    return path[-1]


def standard_errors(fit: Fit, X: Matrix, ridge: Number = 0) -> Vector:
    """The square roots of the diagonal of H⁻¹, in the order of `positions`  (SPEC 5.2)"""
    return [sqrt(row[i]) for i, row in enumerate(inverse(information(fit, X, ridge)))]
