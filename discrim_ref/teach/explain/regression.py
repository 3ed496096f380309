"""The two methods that learn a coefficient for each predictor: least squares and logistic."""

from __future__ import annotations

from itertools import islice
from typing import Any

from ...inputs.frame import pick
from ...maths import estimates, least_squares, linalg, logistic, multinomial
from ...maths.arithmetic import Matrix, Vector, log, sqrt
from ...maths.boundary import Boundary, crossings
from ..sheet.notation import fill, sum_of
from ..sheet.steps import MAX_COLUMNS, MAX_ROWS, SheetText
from .query_sheet import QuerySheet, as_floats
from .shared_steps import (
    decision_step,
    posteriors_step,
    predicted_number,
)

LINEAR = "beta_{0}0 + sum_j(beta_{0}j * x_j)"


def linear_working(q: QuerySheet) -> None:
    ridge, beta, names = q.model.params_["ridge"], q.fit.beta, ["intercept", *q.names]
    standardising(q)
    if q.rows:
        y, penalty = q.number([q.y, ridge])
        left = "(X^T * X + ridge * I)" if ridge else "X^T * X"
        q.step("Normal equations", f"{left} * beta = X^T * y", by=[least_squares.normal_matrix])
        q.say("They minimise the sum of the squared errors. X has a first column of ones.")
        note_ridge(q)
        right = linalg.times(least_squares.design_columns(q.rows), y)
        equations(q, "left side", least_squares.normal_matrix(q.rows, penalty), "right side", right)
    q.step("Coefficients", by=q.if_refitted(least_squares.fit))
    q.table(["term", "beta"], list(zip(names, beta)), "coefficients")
    n, p = len(q.rows), len(q.names)
    if not ridge and n > p + 1:
        variance = "sigma^2 = sum_i((y_i - yhat_i)^2) / (n - p - 1)"
        formulas = variance, "C = (X^T * X)^-1", "SE_j = sqrt(sigma^2 * C[j, j])"
        by = [least_squares.residual_variance, least_squares.standard_errors]
        q.step("Standard errors", *formulas, by=by)
        sigma2 = least_squares.residual_variance(q.fit, q.rows, y)
        fitted = [least_squares.predict(q.fit, x) for x in q.rows]
        total = sum_of("({} - {})^2", q.y, fitted, total=sigma2 * (n - p - 1))
        q.line("sigma^2", fill("({}) / ({} - {} - 1)", total, n, p), sigma2)
        C = linalg.inverse(least_squares.normal_matrix(q.rows, penalty))
        for j, error in enumerate(least_squares.standard_errors(q.fit, q.rows, y)[:MAX_COLUMNS]):
            q.line("SE_j", fill("sqrt({} * {})", sigma2, C[j][j]), error, names[j])
        q.note_truncation(MAX_COLUMNS, p + 1, "coefficients")
    q.step("Prediction", "yhat = " + LINEAR.format(""), by=[least_squares.predict])
    predicted_number(q, linear_predictor(q, beta))


def logistic_working(q: QuerySheet) -> None:
    eta, two = q.answer["scores"], len(q.classes) == 2
    method: Any = logistic if isinstance(q.fit, logistic.Fit) else multinomial
    beta = [q.fit.beta] if method is logistic else q.fit.beta
    standardising(q)
    if q.rows:
        newton(q)
    q.step("Coefficients", by=q.if_refitted(method.fit))
    q.say("Each class's log-odds are against the first class, {}, whose own are 0.", q.classes[0])
    others = [k for k in q.shown if k]
    rows = list(zip(["intercept", *q.names], *[beta[k - 1] for k in others]))
    q.table(["beta", *[q.classes[k] for k in others]], rows, "coefficients")

    symbol, subscript = ("eta", "") if two else ("eta_k", "k")
    q.step("Log-odds", f"{symbol} = {LINEAR.format(subscript)}", by=[method.scores])
    for k in others:
        q.line(symbol, linear_predictor(q, beta[k - 1]), eta[k], q.classes[k])
    if two:
        q.step("Probabilities", "p = 1 / (1 + exp(-eta))", by=[method.posteriors])
        q.line("p", fill("1 / (1 + exp(-{}))", eta[1]), q.posteriors[1], q.classes[1])
        q.line("1 - p", fill("1 / (1 + exp({}))", eta[1]), q.posteriors[0], q.classes[0])
        boundary_step(q)
    else:
        posteriors_step(q, "eta")
    decision_step(q)


def linear_predictor(q: QuerySheet, beta: Vector) -> str:
    total = sum_of("{} * {}", beta[1:], as_floats(q.x), total=linalg.dot(beta[1:], q.x))
    return fill("{} + {}", beta[0], total)


def note_ridge(q: QuerySheet) -> None:
    if q.model.params_["ridge"]:
        q.say("The ridge, {}, leaves out the intercept.", q.model.params_["ridge"])


def equations(q: QuerySheet, left: str, A: Matrix, right: str, b: Vector) -> None:
    """A system of equations in the coefficients, if it is small enough to show."""
    names = ["intercept", *q.names]
    if len(names) <= MAX_COLUMNS:
        rows = [[name, *row, b_j] for name, row, b_j in zip(names, A, b)]
        q.full_table([[left, *names, right], *rows])


def newton(q: QuerySheet) -> None:
    ridge, two = q.model.params_["ridge"], len(q.classes) == 2
    penalty = q.number(ridge)
    path = list(islice(multinomial.newton(q.rows, q.y, penalty), 1000))
    shows_equations = two and len(q.names) < MAX_COLUMNS
    formulas = ["g = X^T * (y - p)", "H = X^T * W * X"] if two else []
    if two and ridge:
        formulas = [formulas[0] + " - ridge * beta", formulas[1] + " + ridge * I"]
    by: list[Any] = [multinomial.gradient, multinomial.information] if shows_equations else []
    by += [multinomial.newton, multinomial.loss]
    q.step("Newton's method", *formulas, "beta_next = beta + H^-1 * g", by=by)
    q.say(
        "It starts from 0, and halves a step that overshoots. The loss is minus the log-likelihood"
        f"{', with the penalty' if ridge else ''}; g is minus its gradient and H its Hessian."
    )
    note_ridge(q)
    if two:
        coding = "Here y is 1 for {} and 0 for {}, X has a first column of ones, and W weighs each "
        q.say(coding + "row by p(1-p), where p is 1/2 at the start.", *reversed(q.classes))
    if shows_equations:
        H = multinomial.information(path[0], q.rows, penalty)
        equations(q, "H at the start", H, "g", multinomial.gradient(path[0], q.rows, q.y, penalty))
    names = ["intercept", *q.names][:MAX_COLUMNS] if two else []
    numbers = sorted({*range(min(len(path), MAX_ROWS - 1)), len(path) - 1})
    rows = [
        [i, *path[i].beta[0][: len(names)], multinomial.loss(path[i], q.rows, q.y, penalty)]
        for i in numbers
    ]
    q.full_table([["step", *names, "loss"], *rows])
    q.note_truncation(len(numbers), len(path), "steps")


def standardising(q: QuerySheet) -> None:
    """Skipped without the rows, since a fitted model's coefficients are in the data's units."""
    if q.rows and q.model.params_["standardize"]:
        kept = [j for j in range(len(q.at)) if j not in q.model.dropped_]
        variances = estimates.variances(q.number(q.model.queries(q.X)))
        q.step("Standard deviations", "x_j = given_j / s_j", by=[estimates.variances])
        q.say(
            "From here on, each column is divided by its standard deviation, so that the ridge "
            "treats all alike. A coefficient in the data's units is beta_j divided by s_j."
        )
        rows = list(zip(q.names, pick(q.at, kept), map(sqrt, pick(variances, kept)), q.x))
        q.table(["predictor", "given", SheetText("s_j"), SheetText("x_j")], rows, "predictors")


def boundary_step(q: QuerySheet) -> None:
    """For one predictor: the x at which p reaches the cut-off t."""
    model, intercept, slope = q.model, q.estimates["intercept"], sum(q.estimates["coef"])
    t = q.number(0.5 if model.threshold_ is None else model.threshold_)
    t = t if model.positive_index() else 1 - t
    if len(q.names) == 1 and slope and 0 < t < 1:
        template = "(log({0} / (1 - {0})) - {1}) / {2}"
        q.step("Boundary", "x = " + template.format("t", "beta_0", "beta_1"), by=[crossings])
        q.say("Where the probability of {} is the cut-off t, in the data's units.", q.classes[1])
        for x in crossings(Boundary(intercept - log(t / (1 - t)), [slope], [[0]])):
            q.line("x", fill(template, t, intercept, slope), x, scale=1 / slope)
