"""Bayes' rule by counting, which is always shown in fractions."""

from __future__ import annotations

from ...maths.estimates import class_priors
from ...maths.exact import as_written
from ...maths.linalg import dot
from ...maths.probability import bayes_by_counting, bayes_classifier, bayes_rule, conditional
from .query_sheet import QuerySheet
from .shared_steps import decision_step, priors_step


def working(q: QuerySheet) -> None:
    q.exact = True
    counts = as_written([len(rows) for rows in q.fit.values()])
    matches = as_written([rows.count(q.x) for rows in q.fit.values()])
    priors = class_priors(counts)
    likelihoods = [conditional(m_k / sum(counts), pi_k) for m_k, pi_k in zip(matches, priors)]
    priors_step(q, priors)

    q.step("Likelihoods", by=[conditional])
    q.say("Of the n_k rows of class k, m_k equal the new row in every column.")
    for k in q.shown:
        counted = {"m_k": matches[k], "n_k": counts[k]}
        q.work("P(x | k) = m_k / n_k", counted, likelihoods[k], q.classes[k])

    q.step("Posteriors", by=[bayes_by_counting, bayes_rule])
    p_x = dot(likelihoods, priors)
    q.work("P(x) = sum_k(P(x | k) * pi_k)", {"P(x | k)": likelihoods, "pi_k": priors}, p_x)
    for k in q.shown:
        symbols = {"P(x | k)": likelihoods[k], "pi_k": priors[k], "P(x)": p_x}
        q.work("P(k | x) = P(x | k) * pi_k / P(x)", symbols, q.posteriors[k], q.classes[k])
    decision_step(q, by=bayes_classifier)
