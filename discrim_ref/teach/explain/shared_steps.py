"""The steps that several methods share: priors, scores, posteriors and the decision."""

from __future__ import annotations

from math import inf
from typing import Any

from ...maths.arithmetic import Vector, exp
from ...maths.estimates import class_priors
from ...maths.probability import TIE, bayes_error
from ...models.answers import Answers
from ...selection.exact import log_probabilities
from ..sheet.notation import fill, number_text, sum_of
from .query_sheet import QuerySheet


def method_function(q: QuerySheet, name: str) -> list[Any]:
    """The method's function of this name, if it has one, for a step to cite."""
    return [getattr(q.method, name)] if hasattr(q.method, name) else []


def priors_step(q: QuerySheet, pi: Vector) -> None:
    declared = q.model.parameters.items()
    given = any(p.per_class and q.model.params_[name] is not None for name, p in declared)
    counted = q.rows and not given
    if counted:
        q.step("Priors", "pi_k = n_k / n", by=[class_priors])
    else:
        q.step("Priors")
        q.say("The priors were given, so no rows are counted." if given else "As already fitted.")
    for k in q.shown:
        working = fill("{} / {}", len(q.rows_of(k)), len(q.rows)) if counted else ""
        q.line("pi_k", working, pi[k], q.classes[k])
    if not all(pi):
        ruled_out = [label for label, pi_k in zip(q.classes, pi) if not pi_k]
        q.list_names("A prior of 0 rules a class out, whatever x is: ", ruled_out)


def start_scores(q: QuerySheet, *formulas: str) -> None:
    q.step("Discriminant scores", *formulas, by=[q.method.scores])


def score_line(q: QuerySheet, k: int, working: str) -> None:
    q.line("delta_k", working, q.answer["scores"][k], q.classes[k], scale=1)


def posteriors_step(q: QuerySheet, s: str = "delta") -> None:
    """Posteriors from scores on the log scale. s is the symbol of a score."""
    top_and_total = f"top = max_k({s}_k)", f"total = sum_k(exp({s}_k - top))"
    posterior = f"P(k | x) = exp({s}_k - top) / total"
    q.step("Posteriors", *top_and_total, posterior, by=[q.method.posteriors])
    if s == "delta":
        q.say(
            "This is Bayes' rule: exp(delta_k) is prior times density, apart from a factor that "
            "all classes share. That factor cancels, and so does the top score."
        )
    scores = q.answer["scores"]
    top = max(scores)
    gaps = [score - top for score in scores]
    total = sum(map(exp, gaps))
    q.line("top", "", top, scale=1)
    q.line("total", sum_of("exp({})", gaps, total=total), total)
    for k in q.shown:
        if -inf < q.logs[k] < -700:  # the posterior underflows in a float, and on a calculator
            working = fill("{} - log({})", gaps[k], total)
            q.line("log(P(k | x))", working, log_probabilities(q.answer)[k], q.classes[k])
        else:
            working = fill("exp({}) / {}", gaps[k], total)
            q.line("P(k | x)", working, q.posteriors[k], q.classes[k])


def decision_step(
    q: QuerySheet, by: Any = None, k: str = "k", ties: str = "the first in sorted order wins"
) -> None:
    """`by` is the function that chose the class, if not `predict`. k is the symbol of a class."""
    if q.model.threshold_ is not None:
        p, threshold = q.posteriors[q.model.positive_index()], q.model.threshold_
        outcome = "exceeds it."
        if q.prediction != q.model.positive_:
            outcome = "does not exceed it, so the leading other class is chosen."
        q.step("Decision", by=[Answers.cut_off])
        rule = "The threshold for the positive class, {}, is {}. Its probability, {}, " + outcome
        if number_text(p) == number_text(threshold):
            p = float(p)  # which is shown with all its digits
        q.say(rule, q.model.positive_, threshold, p)
    else:
        formulas = f"yhat = argmax_{k}(P({k} | x))", f"error = 1 - max_{k}(P({k} | x))"
        chooser = [by] if by else method_function(q, "predict")
        q.step("Decision", *formulas, by=[*chooser, bayes_error])
        q.line("error", fill("1 - {}", max(q.posteriors)), bayes_error(q.posteriors))
        tied = [label for label, log in zip(q.classes, q.logs) if log >= max(q.logs) - TIE]
        if len(tied) > 1:
            q.list_names(f"These classes tie, and {ties}: ", tied)
    q.say("Predict {}.", q.prediction)


def predicted_number(q: QuerySheet, working: str) -> None:
    """The last lines of a regression."""
    scale = max(q.y) - min(q.y) if q.y else 0
    q.line("yhat", working, q.prediction, scale=scale)
    q.say("Predict {}.", q.figure(q.prediction, scale))
