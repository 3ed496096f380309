"""Naive Bayes: each class's distribution in each column, and the sum of their logs."""

from __future__ import annotations

from ...maths import naive_bayes
from ...maths.arithmetic import sqrt
from ...maths.naive_bayes import distribution, log_likelihood
from ..sheet.notation import fill, mean_of, sum_of, sum_of_squares
from .query_sheet import QuerySheet, as_floats
from .shared_steps import (
    decision_step,
    posteriors_step,
    priors_step,
    score_line,
    start_scores,
)

MAX_WORKED = 3  # text columns
NORMAL = "-(({0} - {1})^2 / {2} + log(2 * pi * {2})) / 2"


def working(q: QuerySheet) -> None:
    f, fitted = q.fit.distributions, q.if_refitted(distribution)
    numbers = [j for j, f_j in enumerate(f[0]) if isinstance(f_j, naive_bayes.Normal)]
    text = [j for j, f_j in enumerate(f[0]) if j not in numbers and q.x[j] is not None]
    used = sorted(numbers + text)
    priors_step(q, q.fit.priors)

    if numbers:
        formulas = "mu_kj = sum_i(x_ij) / n_k", "s_kj^2 = sum_i((x_ij - mu_kj)^2) / (n_k - 1)"
        q.step("Means and variances", *formulas, by=fitted)
        normals(q, numbers)
    if text:
        q.step("Shares of the levels", "f_kj = (m_kj + 1) / (n_k + levels)", by=fitted)
        q.say("Of the n_k rows of class k, m_kj have the new row's level in column j.")
        for j in text[:MAX_WORKED]:
            q.say("For {} = {}:", q.names[j], q.x[j])
            for k in q.shown:
                column = [row[j] for row in q.rows_of(k)]
                counts = column.count(q.x[j]), len(column), len(f[k][j])
                counted = fill("({} + 1) / ({} + {})", *counts) if column else ""
                q.line("f_kj", counted, f[k][j][q.x[j]], q.classes[k])
        q.note_truncation(MAX_WORKED, len(text), "text columns")

    log_density = ["log(f_kj) = " + NORMAL.format("x_j", "mu_kj", "s_kj^2")] if numbers else []
    q.step("Log likelihoods", *log_density, by=[log_likelihood] if used else [])
    logs = {k: [log_likelihood(f[k][j], q.x[j]) for j in used] for k in q.shown}
    if numbers:
        j = numbers[0]
        q.say("For {}:", q.names[j])
        for k in q.shown:
            normal = fill(NORMAL, float(q.x[j]), *f[k][j])
            q.line("log(f_kj)", normal, logs[k][used.index(j)], q.classes[k])
    q.predictor_table("log(f_kj)", list(logs.values()), used)
    if len(used) < len(q.names):
        unseen = [name for j, name in enumerate(q.names) if j not in used]
        q.list_names("No training row has the new row's level, so these are left out: ", unseen)

    start_scores(q, "delta_k(x) = log(pi_k) + sum_j(log(f_kj))")
    q.say("Within a class the columns are taken to be independent, so their logs add up.")
    for k, log_f in logs.items():
        total = sum_of("{}", log_f, total=sum(log_f))
        score_line(q, k, fill("log({}) + {}", q.fit.priors[k], total))
    posteriors_step(q)
    decision_step(q)


def normals(q: QuerySheet, columns: list[int]) -> None:
    """Work out the first numeric column's means and variances, and list those of all columns."""
    f, first = q.fit.distributions, columns[0]
    if q.rows:
        q.say("For {}:", q.names[first])
        for k in q.shown:
            values, (mean, variance) = as_floats([row[first] for row in q.rows_of(k)]), f[k][first]
            q.line("mu_kj", mean_of(values), mean, q.classes[k], sqrt(variance))
            total = sum_of_squares(values, mean, variance * (len(values) - 1))
            q.line("s_kj^2", fill("({}) / ({} - 1)", total, len(values)), variance, q.classes[k])
    if len(columns) > 1 or not q.rows:
        by_class = [[f[k][j] for j in columns] for k in q.shown]
        means = [[q.figure(mu, sqrt(s2)) for mu, s2 in row] for row in by_class]
        q.predictor_table("mean", means, columns)
        q.predictor_table("variance", [[s2 for _, s2 in row] for row in by_class], columns)
