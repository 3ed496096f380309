"""LDA, QDA and RDA: from each class's normal density to its score, and the boundary."""

from __future__ import annotations

from decimal import Decimal

from ...maths import gaussian, lda, linalg, qda
from ...maths.arithmetic import Number, exp, sqrt
from ...maths.boundary import boundary, crossings
from ...maths.exact import as_written
from ...maths.linalg import dot, minus, times
from ..sheet.notation import decimal, fill, sum_of
from ..sheet.steps import MAX_ROWS
from .discriminant_estimates import Estimates
from .query_sheet import QuerySheet, as_floats
from .shared_steps import (
    decision_step,
    posteriors_step,
    priors_step,
    score_line,
    start_scores,
)

# The boundary for one predictor. In these templates, {0} to {5} stand for the six SYMBOLS.
SYMBOLS = "mu_a", "mu_b", "s_a^2", "s_b^2", "pi_a", "pi_b"
POINT = "({0} + {1}) / 2 + {2} * log({5} / {4}) / ({0} - {1})"
COEFFICIENTS = {
    "A": "(1 / {3} - 1 / {2}) / 2",
    "B": "{0} / {2} - {1} / {3}",
    "C": "({1}^2 / {3} - {0}^2 / {2} + log({3} / {2})) / 2 + log({4} / {5})",
}
ROOT = "(-{1} %s sqrt({1}^2 - 4 * {0} * {2})) / (2 * {0})"


def working(q: QuerySheet) -> None:
    priors_step(q, q.fit.priors)
    if q.names:
        e = Estimates(q)
        e.steps()
        working_of_scores = one_predictor if e.univariate else several_predictors
        working_of_scores(q, e)
    posteriors_step(q)
    if q.names:
        boundary_step(q, e)
    decision_step(q)


def one_predictor(q: QuerySheet, e: Estimates) -> None:
    sigma = "sigma" if e.pooling == 1 else "sigma_k"
    q.step("Standard deviation", f"{sigma} = sqrt({e.symbol})", by=[sqrt])
    for label, [[variance]] in e.distinct():
        q.line(sigma, fill("sqrt({})", variance), sqrt(variance), label)

    x, priors = float(q.x[0]), q.fit.priors
    template = "{0} * exp(-(({1} - {2}) / {3})^2 / 2) / (sqrt(2 * pi) * {3})"
    formula = "pi_k * f_k(x) = " + template.format("pi_k", "x", "mu_k", sigma)
    q.step("Prior times density", formula, by=[gaussian.normal_density])
    for k in q.shown:  # in Decimals, since a density may underflow in Fractions and floats
        mu, s = decimal(q.fit.means[k][0]), decimal(sqrt(e.covariances[k][0][0]))
        joint = decimal(priors[k]) * gaussian.normal_density(decimal(x), mu, s)
        q.line("pi_k * f_k", fill(template, priors[k], x, mu, s), joint, q.classes[k])

    template = "-({0} - {1})^2 / (2 * {2}) - log({2}) / 2 + log({3})"
    if q.method is lda:
        template = "{0} * {1} / {2} - {1}^2 / (2 * {2}) + log({3})"
    start_scores(q, "delta_k(x) = " + template.format("x", "mu_k", e.symbol, "pi_k"))
    for k in q.shown:
        score_line(q, k, fill(template, x, q.fit.means[k][0], e.covariances[k][0][0], priors[k]))


def several_predictors(q: QuerySheet, e: Estimates) -> None:
    S, p = e.symbol, len(q.names)
    classes = q.shown[:1] if e.pooling == 1 else q.shown  # one for each distinct matrix
    labels = dict(zip(classes, [label for label, _ in e.distinct()]))
    det = {k: linalg.determinant(e.covariances[k]) for k in classes}
    inverse = {k: linalg.inverse(e.covariances[k]) for k in classes}
    L = {k: linalg.cholesky(as_written(e.covariances[k], Decimal)) for k in classes}
    matrix_of = {k: k if k in classes else classes[0] for k in q.shown}

    formulas = [f"det({S}) = {S}[1, 1] * {S}[2, 2] - {S}[1, 2]^2"] if p == 2 else []
    q.step("Determinant", *formulas, by=[linalg.determinant])
    for k, label in labels.items():
        (a, b, *_), (_, d, *_) = e.covariances[k][:2]
        q.line(f"det({S})", fill("{} * {} - {}^2", a, d, b) if p == 2 else "", det[k], label)
    q.step("Inverse", f"{S} * {S}^-1 = I", by=[linalg.inverse])
    e.show([(label, inverse[k]) for k, label in labels.items()], "inverse")

    formulas = [f"v_k = {S}^-1 * (x - mu_k)", "D_k^2 = (x - mu_k)^T * v_k"]
    q.step("Mahalanobis distances", *formulas, by=[qda.squared_distance])
    q.say("D_k is the distance from x to the class's mean, in standard deviations.")
    centred = {k: minus(q.x, q.fit.means[k]) for k in q.shown}
    v = {k: times(inverse[matrix_of[k]], centred[k]) for k in q.shown}
    D2: dict[int, Number] = {}
    q.predictor_table("v_k", list(v.values()))
    for k in q.shown:
        D2[k] = qda.squared_distance(q.x, q.fit.means[k], e.covariances[k])
        q.line("D_k^2", sum_of("{} * {}", centred[k], v[k], total=D2[k]), D2[k], q.classes[k])

    q.step("Cholesky factor", f"L * L^T = {S}", by=[linalg.cholesky])
    q.say("L is the covariance's square root. The density is computed from it, with no inverse.")
    e.show([(label, L[k]) for k, label in labels.items()], "L")

    template = "{} * exp(-{} / 2) / sqrt((2 * pi)^{} * {})"
    formula = "pi_k * f_k(x) = " + template.format("pi_k", "D_k^2", "p", f"det({S})")
    q.step("Prior times density", formula, by=[gaussian.log_density])
    for k in q.shown:
        pi_k = decimal(q.fit.priors[k])
        f_k = exp(gaussian.log_density(as_written(centred[k], Decimal), L[matrix_of[k]]))
        filled = fill(template, pi_k, D2[k], p, det[matrix_of[k]])
        q.line("pi_k * f_k", filled, pi_k * f_k, q.classes[k])

    if q.method is lda:
        formula = "delta_k(x) = x^T * w_k - mu_k^T * w_k / 2 + log(pi_k)"
        start_scores(q, f"w_k = {S}^-1 * mu_k", formula)
        weights = {k: times(inverse[matrix_of[k]], q.fit.means[k]) for k in q.shown}
        q.predictor_table("w_k", list(weights.values()))
        for k, w in weights.items():
            mu = q.fit.means[k]
            first = sum_of("{} * {}", as_floats(q.x), w, total=dot(q.x, w))
            second = sum_of("{} * {}", mu, w, total=dot(mu, w))
            score_line(q, k, fill("({}) - ({}) / 2 + log({})", first, second, q.fit.priors[k]))
    else:
        template = "-{} / 2 - log({}) / 2 + log({})"
        start_scores(q, "delta_k(x) = " + template.format("D_k^2", f"det({S})", "pi_k"))
        for k in q.shown:
            score_line(q, k, fill(template, D2[k], det[matrix_of[k]], q.fit.priors[k]))


def boundary_step(q: QuerySheet, e: Estimates) -> None:
    """Between the two leading classes. Skipped if one has prior 0, or the predictors are many."""
    pair, shared = sorted(q.ranking[:2]), e.pooling == 1
    by_class = q.fit.classes, q.fit.priors, q.fit.means, e.covariances
    labels, priors, means, S = ([values[k] for k in pair] for values in by_class)
    if not all(priors) or len(q.names) > MAX_ROWS:
        return
    f = boundary(qda.Fit(labels, priors, means, S), 0, 1)
    equal = "delta_a(x) - delta_b(x) = {} = 0"
    formulas = [equal.format("c + w^T * x" + ("" if shared else " + x^T * Q * x"))]
    if e.univariate and shared:
        formulas = ["x = " + POINT.format(*SYMBOLS).replace("s_a", "sigma")]
    elif e.univariate:
        formulas = [equal.format("A * x^2 + B * x + C")]
        formulas += [f"{name} = {form.format(*SYMBOLS)}" for name, form in COEFFICIENTS.items()]
    q.step("Boundary", *formulas, by=[boundary, crossings] if e.univariate else [boundary])
    which = ", the two leading classes here," if len(q.classes) > 2 else ""
    q.say(f"Where a = {{}} and b = {{}}{which} score the same.", *labels)
    if e.univariate:
        numbers = *means[0], *means[1], *S[0][0], *S[1][0], *priors
        points, A, B, C = crossings(f), f.quadratic[0][0], f.linear[0], f.constant
        if not shared:
            for (name, template), value in zip(COEFFICIENTS.items(), (A, B, C)):
                q.line(name, fill(template, *numbers), value)
        for sign, x in zip("-+" if A > 0 else "+-", points):
            working = fill(ROOT % sign, A, B, C) if A else fill("-{} / {}", C, B)
            if shared:
                working = fill(POINT, *numbers)
            q.line("x", working, x, scale=sqrt(S[1][0][0]))
        if not points and shared:
            q.say("Their means are equal, so x makes no difference and there is no boundary.")
        elif not points:
            q.say("This never changes sign: one of the two leads everywhere.")
    else:
        q.line("c", "", f.constant, scale=1)
        q.table(["predictor", "w"], list(zip(q.names, f.linear)), "predictors")
        if not shared:
            q.matrices([("Q", f.quadratic)], q.names)
    if q.model.threshold_ is not None:
        q.say("The threshold plays no part in this.")
