"""Mistakes in logistic regression and least squares (SPEC 5)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...maths import logistic, multinomial
from ...maths.arithmetic import Labels, Matrix, Number, Vector
from .mistake import Function, Mistake, Steps, with_params


def on_the_intercept(penalty: Callable[[Number], Number]) -> Steps:
    """Penalise the intercepts too, by an amount that is made from the ridge."""

    def added(R: Matrix, width: int, ridge: Number) -> Matrix:
        extra = [penalty(ridge) if i % width == 0 else 0 for i in range(len(R))]
        return [[v + extra[i] if i == j else v for j, v in enumerate(r)] for i, r in enumerate(R)]

    def logistic_penalty(right: Function, fit: Any, ridge: Number) -> Matrix:
        return added(right(fit, ridge), len(fit.beta[0]), ridge)

    def linear(right: Function, X: Matrix, ridge: Number) -> Matrix:
        return added(right(X, ridge), 1 + len(X[0]), ridge)

    return {
        "multinomial.penalty": logistic_penalty,
        "logistic.fit": binary_fit,
        "logistic.standard_errors": binary_standard_errors,
        "least_squares.normal_matrix": linear,
    }


def binary_fit(right: Function, X: Matrix, y: Labels, start: Vector) -> logistic.Fit:
    """`maths.logistic` has no penalty to replace, so `maths.multinomial` stands in for it."""
    classes, [beta] = multinomial.fit(X, y, start=[start])
    return logistic.Fit(classes, beta)


def binary_standard_errors(right: Function, fit: logistic.Fit, X: Matrix) -> Vector:
    return multinomial.standard_errors(multinomial.Fit(fit.classes, [fit.beta]), X)


def ridge_times_n(right: Function, exact: Any, job: Any) -> Any:
    ridge = job.params.get("ridge", 0) * len(job.y)
    return right(exact, job._replace(params={**job.params, "ridge": ridge}))


def residuals_over(divisor: Callable[[int, int], int]) -> Steps:
    def variance(right: Function, fit: Any, X: Matrix, y: Vector) -> Number:
        n, p = len(X), len(fit.beta) - 1
        return right(fit, X, y) * (n - p - 1) / divisor(n, p)

    return {"least_squares.residual_variance": variance}


MISTAKES = [
    Mistake(
        "no-intercept", "5.1", "logistic linear",
        "a fit without an intercept",
        "The fit is forced through the origin.",
        "Put a column of ones before the columns of X.",
        on_the_intercept(lambda _: 10**30),
        group="intercept",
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
        "a ridge of 1 when none was asked for",
        "The coefficients are shrunk, as by scikit-learn's default C = 1.",
        "Use no penalty unless ridge is above 0.",
        with_params(lambda params: {"ridge": params.get("ridge") or 1}),
        group="ridge",
    ),
    Mistake(
        "ridge-doubled", "5.3", "logistic",
        "a penalty without its factor 1/2",
        "The penalty is twice as strong as was asked.",
        "Add ridge / 2 times the sum of squares, whose gradient is ridge times the coefficients.",
        with_params(lambda params: {"ridge": 2 * params.get("ridge", 0)}),
        group="ridge",
    ),
    Mistake(
        "ridge-on-the-mean-loss", "5.3", "logistic linear",
        "a penalty beside the mean loss",
        "The loss is divided by n and the penalty is not, so it is n times too strong.",
        "Add the penalty to the sum over the rows, or divide both by n.",
        {"fits.fitted": ridge_times_n},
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
