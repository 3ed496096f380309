"""Naive Bayes: each class's distribution in each column, and the sum of their logs."""

from __future__ import annotations

from ...maths import naive_bayes
from ...maths.arithmetic import exp, sqrt
from ...maths.naive_bayes import distribution, log_likelihood
from ..sheet.notation import decimal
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

MAX_WORKED = 3  # text columns
NORMAL = "log(f_kj) = -((x_j - mu_kj)^2 / s_kj^2 + log(2 * pi * s_kj^2)) / 2"


def working(q: QuerySheet) -> None:
    f, fitted = q.fit.distributions, q.if_refitted(distribution)
    numbers = [j for j, f_j in enumerate(f[0]) if isinstance(f_j, naive_bayes.Normal)]
    text = [j for j, f_j in enumerate(f[0]) if j not in numbers and q.x[j] is not None]
    used = sorted(numbers + text)
    priors_step(q, q.fit.priors)

    if numbers:
        q.step("Means and variances", by=fitted)
        normals(q, numbers)
    if text:
        q.step("Shares of the levels", by=fitted)
        if q.rows:
            q.say("Of the n_k rows of class k, m_kj have the new row's level in column j.")
        for j in text[:MAX_WORKED]:
            q.say("For {} = {}:", q.names[j], q.x[j])
            for k in q.shown:
                column = [row[j] for row in q.rows_of(k)]
                counts = {"m_kj": column.count(q.x[j]), "n_k": len(column), "levels": len(f[k][j])}
                share = f[k][j][q.x[j]]
                if column:
                    q.work("f_kj = (m_kj + 1) / (n_k + levels)", counts, share, q.classes[k])
                else:
                    q.line("f_kj", "", share, q.classes[k])
        q.note_truncation(MAX_WORKED, len(text), "text columns")

    q.step("Log likelihoods", by=[log_likelihood] if used else [])
    logs = {k: [log_likelihood(f[k][j], q.x[j]) for j in used] for k in q.shown}
    if numbers:
        j = numbers[0]
        q.say("For {}:", q.names[j])
        for k in q.shown:
            symbols = {"x_j": float(q.x[j]), "mu_kj": f[k][j].mean, "s_kj^2": f[k][j].variance}
            q.work(NORMAL, symbols, logs[k][used.index(j)], q.classes[k])
    q.predictor_table("log(f_kj)", list(logs.values()), used)
    if len(used) < len(q.names):
        unseen = [name for j, name in enumerate(q.names) if j not in used]
        q.list_names("No training row has the new row's level, so these are left out: ", unseen)

    start_scores(q)
    q.say("Within a class the columns are taken to be independent, so their logs add up.")
    for k, log_f in logs.items():
        score_line(q, k, "log(pi_k) + sum_j(log(f_kj))", {"log(f_kj)": log_f})
    scores = q.answer["scores"]
    joint = [decimal(exp(decimal(score))) for score in scores]
    if fit_in_floats(q, joint):
        for k in q.shown:
            q.work("pi_k * f_k(x) = exp(delta_k)", {"delta_k": scores[k]}, joint[k], q.classes[k])
        bayes_step(q, joint)
    else:
        softmax_step(q, "delta_k", less_top=True)
    decision_step(q)


def normals(q: QuerySheet, columns: list[int]) -> None:
    """Work out the first numeric column's means and variances, and list those of all columns."""
    f, first = q.fit.distributions, columns[0]
    if q.rows:
        q.say("For {}:", q.names[first])
        for k in q.shown:
            values, (mean, variance) = as_floats([row[first] for row in q.rows_of(k)]), f[k][first]
            symbols, label = {"x_ij": values, "mu_kj": mean, "n_k": len(values)}, q.classes[k]
            q.work("mu_kj = sum_i(x_ij) / n_k", symbols, mean, label, sqrt(variance))
            q.work("s_kj^2 = sum_i((x_ij - mu_kj)^2) / (n_k - 1)", symbols, variance, label)
    if len(columns) > 1 or not q.rows:
        by_class = [[f[k][j] for j in columns] for k in q.shown]
        means = [[q.figure(mu, sqrt(s2)) for mu, s2 in row] for row in by_class]
        q.predictor_table("mean", means, columns)
        q.predictor_table("variance", [[s2 for _, s2 in row] for row in by_class], columns)
