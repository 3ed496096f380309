"""Logistic regression for two classes: the log-odds of the second class are linear in x.

Seven patients have these maximum heart rates. What is the chance of heart disease at 120?

>>> X = [[140], [124], [140], [98], [102], [140], [101]]
>>> heart = fit(X, ["Yes"] * 3 + ["No"] * 4)
>>> heart.classes, [round(b, 4) for b in heart.beta]
(['No', 'Yes'], [-12.0145, 0.0948])
>>> [round(p, 4) for p in posteriors(heart, [120])], predict(heart, [120])
([0.6545, 0.3455], 'No')

In the formulas, X has a first column of ones, and y_i is 1 for the second class and 0 for the
first. For more classes, or a ridge, see `multinomial`.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .arithmetic import Label, Labels, Matrix, Number, Vector, exp, log, number, sqrt
from .linalg import dot, inverse, minus, plus, solve, times, transpose
from .probability import bayes_classifier

TOLERANCE = 1e-10  # a change in the log-odds or the log-likelihood that is too small to matter


class Fit(NamedTuple):
    classes: Labels
    beta: Vector  # the intercept, then a coefficient for each column


# The model.


def sigmoid(eta: Number) -> Number:
    """p = 1 / (1 + e^−η) = e^η / (1 + e^η), in the form with the small exponential  (SPEC 5.1)"""
    return 1 / (1 + exp(-eta)) if eta > 0 else exp(eta) / (1 + exp(eta))


def log_odds(beta: Vector, x: Vector) -> Number:
    """η = β_0 + β_1 x_1 + ... + β_p x_p  (SPEC 5.1)"""
    return dot(beta, [1, *x])


def scores(fit: Fit, x: Vector) -> Vector:
    """Each class's log-odds against the first class: 0 and η  (SPEC 5.1)"""
    return [number(0, like=[fit.beta]), log_odds(fit.beta, x)]


def posteriors(fit: Fit, x: Vector) -> Vector:
    """1 − p and p, where 1 − sigmoid(η) = sigmoid(−η)  (SPEC 5.1)"""
    eta = log_odds(fit.beta, x)
    return [sigmoid(-eta), sigmoid(eta)]


def predict(fit: Fit, x: Vector) -> Label:
    """The second class if η > 0, which is where p > ½  (SPEC 4.3)"""
    return fit.classes[bayes_classifier(scores(fit, x))]


# Fitting it: the β that makes the observed classes likeliest.


def log_likelihood(fit: Fit, X: Matrix, y: Labels) -> Number:
    """ℓ = sum_i (y_i log p_i + (1 − y_i) log(1 − p_i)), over each row's own class  (SPEC 5.1)"""
    return sum(log(posteriors(fit, x)[fit.classes.index(label)]) for x, label in zip(X, y))


def gradient(fit: Fit, X: Matrix, y: Labels) -> Vector:
    """g = Xᵀ(y − p): the slope of ℓ along each coefficient. It is 0 at the maximum  (SPEC 5.1)"""
    p = [sigmoid(log_odds(fit.beta, x)) for x in X]
    zeros_and_ones = [fit.classes.index(label) for label in y]
    columns = transpose([[1, *x] for x in X])
    return times(columns, minus(zeros_and_ones, p))


def information(fit: Fit, X: Matrix) -> Matrix:
    """H = XᵀWX, where W weights row i by p_i (1 − p_i): how sharply ℓ curves  (SPEC 5.2)"""
    p = [sigmoid(log_odds(fit.beta, x)) for x in X]
    columns = transpose([[1, *x] for x in X])
    weighted = [[p_i * (1 - p_i) * x_i for p_i, x_i in zip(p, column)] for column in columns]
    return [times(columns, column) for column in weighted]


def newton(X: Matrix, y: Labels, start: Vector = ()) -> Iterator[Fit]:
    """Newton's method: repeat β ← β + H⁻¹g until the step is negligible.

    This gives each fit on the way to the maximum, from `start` or 0.
    """
    classes = sorted(set(y))
    now = Fit(classes, start or [number(0, like=X)] * (1 + len(X[0])))
    yield now
    converged = False
    while not converged:
        step = solve(information(now, X), gradient(now, X, y))
        converged = all(abs(log_odds(step, x)) < TOLERANCE for x in X)
        before = log_likelihood(now, X, y)
        while before - log_likelihood(Fit(classes, plus(now.beta, step)), X, y) > TOLERANCE:
            step = [entry / 2 for entry in step]  # it overshot the maximum
        now = Fit(classes, plus(now.beta, step))
        yield now


def fit(X: Matrix, y: Labels, max_steps: int = 100, start: Vector = ()) -> Fit:
    """The β with the largest ℓ. If a plane separates the classes, there is none  (SPEC 5.4)

    A steeper curve then always fits better, so β grows until the steps run out, or until every p_i
    rounds to 0 or 1 and solving for the step divides by zero. A ridge cures that.
    """
    path = list(islice(newton(X, y, start), 1 + max_steps))
    return path[-1]


def standard_errors(fit: Fit, X: Matrix) -> Vector:
    """The square roots of the diagonal of H⁻¹  (SPEC 5.2)"""
    return [sqrt(row[j]) for j, row in enumerate(inverse(information(fit, X)))]
