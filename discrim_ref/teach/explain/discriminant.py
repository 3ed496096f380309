"""LDA, QDA and RDA: from each class's normal density to its score, and the boundary."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from itertools import cycle
from typing import Any

from ...inputs.frame import pick
from ...maths import gaussian, lda, linalg, qda
from ...maths.arithmetic import Matrix, Number, Vector, exp, sqrt
from ...maths.boundary import boundary, crossings
from ...maths.exact import as_written
from ...maths.linalg import minus, times
from ..sheet.notation import decimal, sum_of
from ..sheet.steps import MAX_ROWS, SheetText
from .discriminant_estimates import Estimates
from .query_sheet import QuerySheet, as_floats
from .shared_steps import (
    bayes_step,
    decision_step,
    fit_in_floats,
    priors_step,
    score_line,
    softmax_step,
    start_scores,
)

DIFFERENCE = "delta_a(x) - delta_b(x) = {} = 0"


def working(q: QuerySheet) -> None:
    priors_step(q, q.fit.priors)
    if not q.names:
        bayes_step(q, q.fit.priors)
        q.say("No predictor is left, so f_k is 1 and the priors decide.")
    else:
        e = Estimates(q)
        e.steps()
        if e.univariate:
            one_predictor(q, e)
        else:
            several_predictors(q, e)
        boundary_step(q, e)
    decision_step(q)


def one_predictor(q: QuerySheet, e: Estimates) -> None:
    sigma, S = "sigma" if e.pooling == 1 else "sigma_k", e.symbol
    q.step("Standard deviation", by=[sqrt])
    for label, [[variance]] in e.distinct():
        q.work(f"{sigma} = sqrt({S})", {S: variance}, sqrt(variance), label)

    q.step("Prior times density", by=[gaussian.normal_density])
    x, joint = float(q.x[0]), []
    density = f"exp(-((x - mu_k) / {sigma})^2 / 2) / (sqrt(2 * pi) * {sigma})"
    for k, label in enumerate(q.classes):  # in Decimals, which underflow last
        [[variance]] = e.covariances[k]
        pi_k, mu, s = as_written([q.fit.priors[k], *q.fit.means[k], sqrt(variance)], Decimal)
        joint.append(pi_k * gaussian.normal_density(decimal(x), mu, s))
        if k in q.shown:
            symbols = {"pi_k": pi_k, "x": x, "mu_k": mu, sigma: s}
            q.work(f"pi_k * f_k(x) = pi_k * {density}", symbols, joint[k], label)

    score = f"-(x - mu_k)^2 / (2 * {S}) - log({S}) / 2 + log(pi_k)"
    if q.method is lda:
        score = f"x * mu_k / {S} - mu_k^2 / (2 * {S}) + log(pi_k)"
    if fit_in_floats(q, joint):
        bayes_step(q, joint)
    start_scores(q)
    for k in q.shown:
        score_line(q, k, score, {"x": x, "mu_k": q.fit.means[k][0], S: e.covariances[k][0][0]})
    if not fit_in_floats(q, joint):
        softmax_step(q, "delta_k", less_top=True)


def several_predictors(q: QuerySheet, e: Estimates) -> None:
    S, p = e.symbol, len(q.names)
    det, inverse = determinants_and_inverses(q, e)
    q.step("Mahalanobis distances", f"v_k = {S}^-1 * (x - mu_k)", by=[qda.squared_distance])
    q.say("D_k is the distance from x to the class's mean, in standard deviations.")
    centred = [minus(q.x, mu) for mu in q.fit.means]
    v = {k: times(inverse[k], centred[k]) for k in q.shown}
    D2 = {k: qda.squared_distance(q.x, q.fit.means[k], e.covariances[k]) for k in q.shown}
    q.predictor_table("v_k", list(v.values()))
    product = "(x - mu_k)^T * v_k"
    for k in q.shown:
        symbols = {product: sum_of("{} * {}", centred[k], v[k])}
        q.work(f"D_k^2 = {product}", symbols, D2[k], q.classes[k])

    q.step("Prior times density", by=[gaussian.log_density])
    formula = f"pi_k * f_k(x) = pi_k * exp(-D_k^2 / 2) / sqrt((2 * pi)^p * det({S}))"
    joint = []
    for k, label in enumerate(q.classes):
        if k == 0 or e.pooling < 1:
            L = linalg.cholesky(as_written(e.covariances[k], Decimal))
        pi_k = decimal(q.fit.priors[k])
        joint.append(pi_k * exp(gaussian.log_density(as_written(centred[k], Decimal), L)))
        if k in q.shown:
            numbers = {"pi_k": pi_k, "D_k^2": D2[k], "p": p, f"det({S})": det[k]}
            q.work(formula, numbers, joint[k], label)

    if fit_in_floats(q, joint):
        bayes_step(q, joint)
    if q.method is lda:
        start_scores(q, f"w_k = {S}^-1 * mu_k")
        weights = {k: times(inverse[k], q.fit.means[k]) for k in q.shown}
        q.predictor_table("w_k", list(weights.values()))
        for k, w in weights.items():
            x_w, mu_w = dot_of(as_floats(q.x), w), dot_of(q.fit.means[k], w)
            products = {"x^T * w_k": x_w, "mu_k^T * w_k": mu_w}
            score_line(q, k, "x^T * w_k - mu_k^T * w_k / 2 + log(pi_k)", products)
    else:
        start_scores(q)
        score = f"-D_k^2 / 2 - log(det({S})) / 2 + log(pi_k)"
        for k in q.shown:
            score_line(q, k, score, {"D_k^2": D2[k], f"det({S})": det[k]})
    if not fit_in_floats(q, joint):
        softmax_step(q, "delta_k", less_top=True)


def determinants_and_inverses(
    q: QuerySheet, e: Estimates
) -> tuple[dict[int, Number], dict[int, Matrix]]:
    """Add their steps, with the working if they are 2 × 2, and return each shown class's."""
    S, is_2_by_2, distinct = e.symbol, len(q.names) == 2, e.distinct()
    dets = [linalg.determinant(A) for _, A in distinct]
    inverses = [linalg.inverse(A) for _, A in distinct]
    entries = [
        {f"{S}[1, 1]": A[0][0], f"{S}[1, 2]": A[0][1], f"{S}[2, 2]": A[1][1], f"det({S})": det}
        for (_, A), det in zip(distinct, dets)
    ]
    q.step("Determinant", by=[linalg.determinant])
    for (label, _), symbols, det in zip(distinct, entries, dets):
        if is_2_by_2:
            q.work(f"det({S}) = {S}[1, 1] * {S}[2, 2] - {S}[1, 2]^2", symbols, det, label)
        else:
            q.line(f"det({S})", "", det, label)
    q.step("Inverse", f"{S} * inverse = I", by=[linalg.inverse])
    if is_2_by_2:
        for (label, _), symbols, [[a, b], [_, d]] in zip(distinct, entries, inverses):
            q.work(f"inverse[1, 1] = {S}[2, 2] / det({S})", symbols, a, label)
            q.work(f"inverse[1, 2] = -{S}[1, 2] / det({S})", symbols, b, label)
            q.work(f"inverse[2, 2] = {S}[1, 1] / det({S})", symbols, d, label)
    e.show([(label, inverse) for (label, _), inverse in zip(distinct, inverses)], "inverse")
    return dict(zip(q.shown, cycle(dets))), dict(zip(q.shown, cycle(inverses)))


def dot_of(a: Vector, b: Vector) -> str:
    return f"({sum_of('{} * {}', a, b)})"


def boundary_step(q: QuerySheet, e: Estimates) -> None:
    """Between the two leading classes. Skipped if one has prior 0, or the predictors are many."""
    pair = sorted(q.ranking[:2])
    if not all(pick(q.fit.priors, pair)) or len(q.names) > MAX_ROWS:
        return
    by_class = {name: v for name, v in q.fit._asdict().items() if name != "covariance"}
    fit = q.fit._replace(**{name: pick(values, pair) for name, values in by_class.items()})
    q.step("Boundary", by=[boundary, crossings] if e.univariate else [boundary])
    which = ", the two leading classes here," if len(q.classes) > 2 else ""
    q.say(f"Where a = {{}} and b = {{}}{which} score the same.", *fit.classes)
    working_of_boundary = boundary_points if e.univariate else boundary_surface
    working_of_boundary(q, fit, pick(e.covariances, pair), shared=e.pooling == 1)
    if q.model.threshold_ is not None:
        q.say("The threshold plays no part in this.")


def boundary_points(q: QuerySheet, fit: Any, S: Sequence[Matrix], shared: bool) -> None:
    f = boundary(fit, 0, 1)
    numbers = *fit.means[0], *fit.means[1], *S[0][0], *S[1][0], *fit.priors
    symbols = dict(zip(["mu_a", "mu_b", "s_a^2", "s_b^2", "pi_a", "pi_b"], numbers))
    points, A, B, C = crossings(f), f.quadratic[0][0], f.linear[0], f.constant
    if shared:
        symbols["sigma^2"] = S[0][0][0]
        roots = ["(mu_a + mu_b) / 2 + sigma^2 * log(pi_b / pi_a) / (mu_a - mu_b)"]
    else:
        q.state(DIFFERENCE.format("A * x^2 + B * x + C"))
        q.work("A = (1 / s_b^2 - 1 / s_a^2) / 2", symbols, A)
        q.work("B = mu_a / s_a^2 - mu_b / s_b^2", symbols, B)
        constant = "(mu_b^2 / s_b^2 - mu_a^2 / s_a^2 + log(s_b^2 / s_a^2)) / 2 + log(pi_a / pi_b)"
        q.work(f"C = {constant}", symbols, C)
        symbols, roots = {"A": A, "B": B, "C": C}, ["-C / B"]
        if A:
            signs = "-+" if A > 0 else "+-"
            roots = [f"(-B {sign} sqrt(B^2 - 4 * A * C)) / (2 * A)" for sign in signs]
    for name, root, x in zip(["x"] if len(roots) == 1 else ["x_1", "x_2"], roots, points):
        q.work(f"{name} = {root}", symbols, x, scale=sqrt(S[1][0][0]))
    if not points and shared:
        q.say("Their means are equal, so x makes no difference and there is no boundary.")
    elif not points:
        q.say("This never changes sign: one of the two leads everywhere.")


def boundary_surface(q: QuerySheet, fit: Any, S: Sequence[Matrix], shared: bool) -> None:
    f, inverses = boundary(fit, 0, 1), list(map(linalg.inverse, S))
    w_a, w_b = map(times, inverses, fit.means)
    difference = DIFFERENCE.format("c + w^T * x" if shared else "c + w^T * x + x^T * Q * x")
    q.state(difference, "w_a = Sigma_a^-1 * mu_a", "w_b = Sigma_b^-1 * mu_b")
    q.say("Each class's covariance is the one that its score uses.")
    symbols = {"mu_a^T * w_a": dot_of(fit.means[0], w_a), "mu_b^T * w_b": dot_of(fit.means[1], w_b)}
    symbols.update(zip(["pi_a", "pi_b"], fit.priors))
    constant = "(mu_b^T * w_b - mu_a^T * w_a) / 2 + log(pi_a / pi_b)"
    if not shared:
        constant += " + log(det(Sigma_b) / det(Sigma_a)) / 2"
        symbols.update(zip(["det(Sigma_a)", "det(Sigma_b)"], map(linalg.determinant, S)))
    q.work(f"c = {constant}", symbols, f.constant, scale=1)
    for j in (0, 1):
        q.work("w = w_a - w_b", {"w_a": w_a[j], "w_b": w_b[j]}, f.linear[j], entry=f"[{j + 1}]")
    header = ["predictor", *map(SheetText, ["w_a", "w_b", "w"])]
    q.table(header, list(zip(q.names, w_a, w_b, f.linear)), "predictors")
    if not shared:
        corners = {"Sigma_a^-1": inverses[0][0][0], "Sigma_b^-1": inverses[1][0][0]}
        q.work("Q = (Sigma_b^-1 - Sigma_a^-1) / 2", corners, f.quadratic[0][0], entry="[1, 1]")
        q.matrices([("Q", f.quadratic)], q.names)
