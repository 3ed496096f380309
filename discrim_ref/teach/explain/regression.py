"""The two methods that learn a coefficient for each predictor: least squares and logistic."""

from __future__ import annotations

from itertools import islice
from typing import Any

from ...inputs.frame import pick
from ...maths import estimates, least_squares, linalg, logistic, multinomial
from ...maths.arithmetic import Matrix, Vector, exp, log, sqrt
from ...maths.boundary import Boundary, crossings
from ..sheet.notation import decimal
from ..sheet.steps import MAX_COLUMNS, MAX_ROWS, SheetText
from .query_sheet import QuerySheet, as_floats
from .shared_steps import decision_step, fit_in_floats, predicted_number, softmax_step

LINEAR = "beta_{0}0 + sum_j(beta_{0}j * x_j)"
MAX_STEPS = 1000  # of Newton's method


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
        by = [least_squares.residual_variance, least_squares.standard_errors]
        q.step("Standard errors", "C = (X^T * X)^-1", by=by)
        if q.model.clusters_:
            q.say("These take the rows to be independent. Those of fit are cluster-robust.")
        sigma2 = least_squares.residual_variance(q.fit, q.rows, y)
        fitted = [least_squares.predict(q.fit, x) for x in q.rows]
        symbols = {"y_i": q.y, "yhat_i": fitted, "n": n, "p": p}
        q.work("sigma^2 = sum_i((y_i - yhat_i)^2) / (n - p - 1)", symbols, sigma2)
        C = linalg.inverse(least_squares.normal_matrix(q.rows, penalty))
        for j, error in enumerate(least_squares.standard_errors(q.fit, q.rows, y)[:MAX_COLUMNS]):
            symbols = {"sigma^2": sigma2, "C[j, j]": C[j][j]}
            q.work("SE_j = sqrt(sigma^2 * C[j, j])", symbols, error, names[j])
        q.note_truncation(MAX_COLUMNS, p + 1, "coefficients")
    q.step("Prediction", by=[least_squares.predict])
    predicted_number(q, f"yhat = {LINEAR.format('')}", linear_symbols(q, beta, ""))


def logistic_working(q: QuerySheet) -> None:
    eta, two = q.answer["scores"], len(q.classes) == 2
    is_plain = q.method is logistic  # two classes, and no ridge
    beta = [q.fit.beta] if is_plain else q.fit.beta
    standardising(q)
    if q.rows:
        newton(q)
    q.step("Coefficients", by=q.if_refitted(q.method.fit))
    q.say("Each class's log-odds are against the first class, {}, whose own are 0.", q.classes[0])
    others = [k for k in q.shown if k]
    rows = list(zip(["intercept", *q.names], *[beta[k - 1] for k in others]))
    q.table(["beta", *[q.classes[k] for k in others]], rows, "coefficients")

    symbol, subscript = ("eta", "") if two else ("eta_k", "k")
    q.step("Log-odds", by=[logistic.log_odds if is_plain else multinomial.scores])
    for k in others:
        symbols = linear_symbols(q, beta[k - 1], subscript)
        q.work(f"{symbol} = {LINEAR.format(subscript)}", symbols, eta[k], q.classes[k])
    if two:
        q.step("Probabilities", by=[logistic.sigmoid if is_plain else multinomial.posteriors])
        q.work("p = 1 / (1 + exp(-eta))", {"eta": eta[1]}, q.posteriors[1], q.classes[1])
        q.work("1 - p = 1 / (1 + exp(eta))", {"eta": eta[1]}, q.posteriors[0], q.classes[0])
        boundary_step(q)
    else:
        odds = [exp(decimal(min(eta_k, 1000))) for eta_k in eta]  # e^1000 already overflows a float
        softmax_step(q, "eta_k", less_top=not fit_in_floats(q, odds))
    decision_step(q)


def linear_symbols(q: QuerySheet, beta: Vector, subscript: str) -> dict[str, Any]:
    x = q.x if q.rows and q.model.params_["standardize"] else as_floats(q.x)
    return {f"beta_{subscript}0": beta[0], f"beta_{subscript}j": beta[1:], "x_j": x}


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
    X, y, method, is_plain = q.rows, q.y, q.method, q.method is logistic
    penalty = [] if is_plain else [q.number(ridge)]
    objective = method.log_likelihood if is_plain else method.loss
    path = list(islice(method.newton(X, y, *penalty), MAX_STEPS))
    shows_equations = two and len(q.names) < MAX_COLUMNS
    formulas = ["g = X^T * (y - p)", "H = X^T * W * X"] if two else []
    if two and ridge:
        formulas = [formulas[0] + " - ridge * beta", formulas[1] + " + ridge * I"]
    by: list[Any] = [method.gradient, method.information] if shows_equations else []
    by += [method.newton, objective]
    q.step("Newton's method", *formulas, "beta_next = beta + H^-1 * g", by=by)
    meaning = "The vector g is the gradient of the log-likelihood, and H is minus its Hessian."
    if not is_plain:
        loss = "minus the log-likelihood, with the penalty" if ridge else "minus the log-likelihood"
        meaning = f"The loss is {loss}; g is minus its gradient and H its Hessian."
    q.say(f"It starts from 0, and halves a step that overshoots. {meaning}")
    note_ridge(q)
    if two:
        coding = "Here y is 1 for {} and 0 for {}, X has a first column of ones, and W weighs each "
        q.say(coding + "row by p(1-p), where p is 1/2 at the start.", *reversed(q.classes))
    if shows_equations:
        H, g = method.information(path[0], X, *penalty), method.gradient(path[0], X, y, *penalty)
        equations(q, "H at the start", H, "g", g)
    names = ["intercept", *q.names][:MAX_COLUMNS] if two else []
    numbers = sorted({*range(min(len(path), MAX_ROWS - 1)), len(path) - 1})
    rows = []
    for i in numbers:
        beta = path[i].beta if is_plain else path[i].beta[0]
        rows.append([i, *beta[: len(names)], objective(path[i], X, y, *penalty)])
    q.full_table([["step", *names, "log-likelihood" if is_plain else "loss"], *rows])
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
        q.step("Boundary", by=[crossings])
        q.say("Where the probability of {} is the cut-off t, in the data's units.", q.classes[1])
        for x in crossings(Boundary(intercept - log(t / (1 - t)), [slope], [[0]])):
            symbols = {"t": t, "beta_0": intercept, "beta_1": slope}
            q.work("x = (log(t / (1 - t)) - beta_0) / beta_1", symbols, x, scale=1 / slope)
