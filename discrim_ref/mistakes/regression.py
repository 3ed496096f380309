"""Mistakes in logistic regression and least squares (SPEC 5)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..conformance.exact.fits import Job, LazyOutputs, ready
from ..maths import estimates, least_squares, logistic, multinomial, probability
from ..maths.arithmetic import Labels, Matrix, Number, Vector
from ..maths.linalg import dot, transpose
from ..models.reference import Exact
from .mistake import Function, Mistake, Steps, deciding_by, with_job, with_outputs


def on_the_intercept(penalty: Callable[[Number], Number]) -> Steps:
    """Penalise the intercepts too, by an amount that is made from the ridge."""

    def added(R: Matrix, width: int, ridge: Number) -> Matrix:
        extra = [penalty(ridge) if i % width == 0 else 0 for i in range(len(R))]
        return [[v + extra[i] if i == j else v for j, v in enumerate(r)] for i, r in enumerate(R)]

    def logistic_penalty(original: Function, fit: Any, ridge: Number) -> Matrix:
        return added(original(fit, ridge), len(fit.beta[0]), ridge)

    def linear(original: Function, X: Matrix, ridge: Number) -> Matrix:
        return added(original(X, ridge), 1 + len(X[0]), ridge)

    return {
        "multinomial.penalty": logistic_penalty,
        "logistic.fit": binary_fit,
        "logistic.standard_errors": binary_standard_errors,
        "least_squares.normal_matrix": linear,
    }


def binary_fit(original: Function, X: Matrix, y: Labels, start: Vector) -> logistic.Fit:
    """`maths.logistic` has no penalty to replace, so `maths.multinomial` stands in for it."""
    classes, [beta] = multinomial.fit(X, y, start=[start])
    return logistic.Fit(classes, beta)


def binary_standard_errors(original: Function, fit: logistic.Fit, X: Matrix) -> Vector:
    return multinomial.standard_errors(multinomial.Fit(fit.classes, [fit.beta]), X)


def with_ridge(ridge: Callable[[float, int], float]) -> Steps:
    """Use another ridge, made from the one that was asked for and n."""
    return with_job(
        lambda job: job.with_params(ridge=ridge(job.params.get("ridge", 0), len(job.y)))
    )


def by_default(size: float, per_row: bool = False) -> Steps:
    return with_ridge(lambda ridge, n: ridge or size * (n if per_row else 1))


def from_log_odds(change: Callable[[Number, Number], Number]) -> Callable[[LazyOutputs], Any]:
    """Predict from this function of x·β + β_0 and β_0: for least squares, and two classes."""

    def outputs(found: LazyOutputs) -> LazyOutputs:
        intercept = found["intercept"]()
        if "classes" not in found:
            return ready(predict=[change(value, intercept) for value in found["predict"]()])
        if isinstance(intercept, list):
            return {}
        etas = [change(eta, intercept) for _, eta in found["scores"]()]
        return ready(
            proba=[[logistic.sigmoid(-eta), logistic.sigmoid(eta)] for eta in etas],
            predict=[found["classes"]()[probability.bayes_classifier([0, eta])] for eta in etas],
        )

    return outputs


def cut_off(p: float) -> Steps:
    return deciding_by(lambda proba: proba.index(max(proba)) if proba[2:] else int(proba[1] > p))


def by_least_squares(original: Function, X: Matrix, y: Labels, start: Vector) -> logistic.Fit:
    classes = sorted(set(y))
    return logistic.Fit(classes, least_squares.fit(X, list(map(classes.index, y))).beta)


def one_against_the_rest(original: Function, exact: Exact, job: Job) -> Any:
    classes = sorted(set(job.y))
    if len(classes) == 2:
        return original(exact, job)
    fits = [original(exact, job._replace(y=[int(label == c) for label in job.y])) for c in classes]
    rows = transpose([[p for _, p in found["proba"]()] for found in fits])
    return ready(
        proba=[[p / sum(row) for p in row] for row in rows],
        predict=[classes[probability.bayes_classifier(row)] for row in rows],
    )


def with_slopes(slopes: Callable[[Vector, Matrix, Vector], Vector], sign: int = -1) -> Steps:
    """Other slopes, from the right ones, X and y; then the intercept ȳ + sign · slopes·x̄."""

    def fit(original: Function, X: Matrix, y: Vector, ridge: Number) -> least_squares.Fit:
        beta = slopes(original(X, y, ridge).beta[1:], X, y)
        return least_squares.Fit([sum(y) / len(y) + sign * dot(beta, estimates.mean(X)), *beta])

    return {"least_squares.fit": fit}


def simple_slopes(beta: Vector, X: Matrix, y: Vector) -> Vector:
    return [dot(d, y) / dot(d, d) for d in transpose(estimates.deviations(X))]


def residuals_over(divisor: Callable[[int, int], int]) -> Steps:
    def variance(original: Function, fit: Any, X: Matrix, y: Vector) -> Number:
        n, p = len(X), len(fit.beta) - 1
        return original(fit, X, y) * (n - p - 1) / divisor(n, p)

    return {"least_squares.residual_variance": variance}


MISTAKES = [
    Mistake(
        "no-intercept", "5.1", "logistic linear",
        "a fit without an intercept",
        "The fit is forced through the origin.",
        "Put a column of ones before the columns of X.",
        defensible={"": on_the_intercept(lambda _: 10**30)},
        group="intercept",
    ),
    Mistake(
        "intercept-not-added", "5.1", "logistic linear",
        "predicting without the intercept that was fitted",
        "The slopes are right, and every prediction is shifted.",
        "Add the intercept to x times the coefficients.",
        with_outputs(from_log_odds(lambda value, intercept: value - intercept)),
        group="intercept", rare=True,
    ),
    Mistake(
        "wrong-intercept", "5.5", "linear",
        "right slopes with a wrong intercept",
        "The line must pass through the means of x and y.",
        "Take the mean of y, minus the slopes times the means of the columns.",
        named={
            "the mean of y": with_slopes(lambda beta, X, y: beta, sign=0),
            "with plus for minus": with_slopes(lambda beta, X, y: beta, sign=+1),
        },
        group="intercept", rare=True,
    ),
    Mistake(
        "one-slope-at-a-time", "5.5", "linear",
        "a separate simple regression for each column",
        "cov(x, y) / var(x) is the slope only if the columns are uncorrelated.",
        "Solve the normal equations for all the slopes together.",
        with_slopes(simple_slopes),
        group="slopes", rare=True,
    ),
    Mistake(
        "mixed-divisors", "5.5", "linear",
        "a covariance and a variance with different divisors",
        "One divides by n and the other by n - 1, as a library's defaults may do.",
        "Use the same divisor in both, so that it cancels.",
        with_slopes(lambda beta, X, y: [b * len(y) / (len(y) - 1) for b in beta]),
        with_slopes(lambda beta, X, y: [b * (len(y) - 1) / len(y) for b in beta]),
        group="slopes", rare=True,
    ),
    Mistake(
        "log-odds-negated", "5.1", "logistic",
        "each class getting the other's probability",
        "The sigmoid lacks its minus, or the two columns are swapped.",
        "The second class has the probability 1 / (1 + exp(-z)).",
        with_outputs(from_log_odds(lambda value, intercept: -value)),
        group="decision", rare=True,
    ),
    Mistake(
        "wrong-cut-off", "4.3", "logistic",
        "a cut-off other than a probability of one half",
        "The log-odds z and the probability are on different scales.",
        "Predict the second class if z > 0, which is where the probability exceeds 0.5.",
        named={
            "z > 0.5": cut_off(logistic.sigmoid(0.5)),
            **{f"p > {p}": cut_off(p) for p in (0.3, 0.4, 0.6, 0.7)},
        },
        group="decision", rare=True,
    ),
    Mistake(
        "no-sigmoid-in-fit", "5.1", "logistic",
        "least squares on the labels 0 and 1",
        "The residuals are taken from x times the coefficients, without the sigmoid.",
        "The gradient is X'(y - p), where p = sigmoid(z).",
        {"logistic.fit": by_least_squares},
        {"logistic.fit": by_least_squares, **cut_off(logistic.sigmoid(0.5))},
        group="intercept", rare=True,
    ),
    Mistake(
        "one-against-the-rest", "5.1", "logistic",
        "a separate fit of each class against the rest",
        "That is another model for three or more classes, with other boundaries.",
        "Fit all the classes together, with the softmax.",
        defensible={"": {"fits.fitted": one_against_the_rest}},
        rare=True,
    ),
    Mistake(
        "penalised-intercept", "5.3", "logistic linear",
        "a ridge on the intercept too",
        "The intercept is pulled towards 0, so shifting a column changes the answers.",
        "Leave the intercept out of the penalty.",
        on_the_intercept(lambda ridge: ridge),
        group="intercept",
    ),
    Mistake(
        "penalty-by-default", "5.3", "logistic linear",
        "a ridge when none was asked for",
        "The coefficients are shrunk, as by scikit-learn's default C = 1.",
        "Use no penalty unless ridge is above 0.",
        by_default(1),
        named={
            **{f"{size:g}": by_default(size) for size in (0.1, 0.01, 0.001, 0.5, 2, 10)},
            **{f"{size:g} n": by_default(size, per_row=True) for size in (1, 0.1, 0.01, 0.001)},
        },
        group="ridge",
    ),
    Mistake(
        "ridge-doubled", "5.3", "logistic",
        "a penalty without its factor 1/2",
        "The penalty is twice as strong as was asked.",
        "Add ridge / 2 times the sum of squares, whose gradient is ridge times the coefficients.",
        with_ridge(lambda ridge, n: 2 * ridge),
        group="ridge",
    ),
    Mistake(
        "ridge-on-the-mean-loss", "5.3", "logistic linear",
        "a penalty beside the mean loss",
        "The loss is divided by n and the penalty is not, so it is n times too strong.",
        "Add the penalty to the sum over the rows, or divide both by n.",
        with_ridge(lambda ridge, n: ridge * n),
        group="ridge",
    ),
    Mistake(
        "residual-degrees-of-freedom", "5.5", "linear",
        "a residual variance that does not divide by n - p - 1",
        "The standard errors are too small.",
        "Each coefficient uses up a degree of freedom, and so does the intercept.",
        residuals_over(lambda n, p: n),
        residuals_over(lambda n, p: n - 1),
        residuals_over(lambda n, p: n - p),
    ),
]  # fmt: skip
