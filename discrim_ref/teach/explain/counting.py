"""Bayes' rule by counting, which is always shown in fractions."""

from __future__ import annotations

from ...maths.estimates import class_priors
from ...maths.exact import as_written
from ...maths.linalg import dot
from ...maths.probability import bayes_by_counting, bayes_classifier, bayes_rule, conditional
from ..sheet.notation import fill, sum_of
from .query_sheet import QuerySheet
from .shared_steps import (
    decision_step,
    priors_step,
)


def working(q: QuerySheet) -> None:
    q.exact = True
    counts = as_written([len(rows) for rows in q.fit.values()])
    matches = as_written([rows.count(q.x) for rows in q.fit.values()])
    priors = class_priors(counts)
    likelihoods = [conditional(m_k / sum(counts), pi_k) for m_k, pi_k in zip(matches, priors)]
    priors_step(q, priors)

    q.step("Likelihoods", "P(x | k) = m_k / n_k", by=[conditional])
    q.say("Of the n_k rows of class k, m_k equal the new row in every column.")
    for k in q.shown:
        q.line("P(x | k)", fill("{} / {}", matches[k], counts[k]), likelihoods[k], q.classes[k])

    rule = "P(x) = sum_k(P(x | k) * pi_k)", "P(k | x) = P(x | k) * pi_k / P(x)"
    q.step("Posteriors", *rule, by=[bayes_by_counting, bayes_rule])
    p_x = dot(likelihoods, priors)
    q.line("P(x)", sum_of("{} * {}", likelihoods, priors, total=p_x), p_x)
    for k in q.shown:
        by_bayes = fill("{} * {} / {}", likelihoods[k], priors[k], p_x)
        q.line("P(k | x)", by_bayes, q.posteriors[k], q.classes[k])
    decision_step(q, by=bayes_classifier)
