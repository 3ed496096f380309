"""The steps that several methods share: priors, scores, posteriors and the decision."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import Any

from ...maths.arithmetic import Vector, exp
from ...maths.estimates import class_priors
from ...maths.probability import TIE, bayes_error
from ...models.answers import Answers
from ...models.titles import decision_line
from ...selection.exact import log_probabilities
from ..sheet.notation import decimal, number_text
from .query_sheet import QuerySheet

SMALLEST, LARGEST = 1e-300, 1e300  # Beyond these, a float soon underflows or overflows.


def method_function(q: QuerySheet, name: str) -> list[Any]:
    """The method's function of this name, if it has one, for a step to cite."""
    return [getattr(q.method, name)] if hasattr(q.method, name) else []


def priors_step(q: QuerySheet, pi: Vector) -> None:
    declared = q.model.parameters.items()
    given = any(p.per_class and q.model.params_[name] is not None for name, p in declared)
    if q.rows and not given:
        q.step("Priors", by=[class_priors])
        for k in q.shown:
            counts = {"n_k": len(q.rows_of(k)), "n": len(q.rows)}
            q.work("pi_k = n_k / n", counts, pi[k], q.classes[k])
    else:
        q.step("Priors")
        q.say("The priors were given, so no rows are counted." if given else "As already fitted.")
        for k in q.shown:
            q.line("pi_k", "", pi[k], q.classes[k])
    if not all(pi):
        ruled_out = [label for label, pi_k in zip(q.classes, pi) if not pi_k]
        q.list_names("A prior of 0 rules a class out, whatever x is: ", ruled_out)


def start_scores(q: QuerySheet, *formulas: str) -> None:
    q.step("Discriminant scores", *formulas, by=[q.method.scores])


def score_line(q: QuerySheet, k: int, expression: str, symbols: Mapping[str, Any]) -> None:
    symbols = {**symbols, "pi_k": q.fit.priors[k]}
    q.work(f"delta_k(x) = {expression}", symbols, q.answer["scores"][k], q.classes[k], scale=1)


def fit_in_floats(q: QuerySheet, values: Vector) -> bool:
    """Whether no shown class's value underflows or overflows. A prior of 0 rightly gives 0."""
    return all(
        SMALLEST < float(values[k]) < LARGEST for k in q.shown if q.answer["scores"][k] > -inf
    )


def bayes_step(q: QuerySheet, joint: Vector) -> None:
    """Posteriors by Bayes' rule, from each class's prior times density."""
    q.step("Posteriors", by=[q.method.posteriors])
    p_x = sum(joint)
    q.work("P(x) = sum_k(pi_k * f_k(x))", {"pi_k * f_k(x)": joint}, p_x)
    for k in q.shown:
        symbols = {"pi_k * f_k(x)": joint[k], "P(x)": p_x}
        q.work("P(k | x) = pi_k * f_k(x) / P(x)", symbols, q.posteriors[k], q.classes[k])


def softmax_step(q: QuerySheet, s: str, less_top: bool) -> None:
    """Posteriors from scores on the log scale, whose symbol is s."""
    q.step("Posteriors", by=[q.method.posteriors])
    scores, exponent = q.answer["scores"], s
    if less_top:
        top, exponent = max(scores), f"{s} - top"
        q.state(f"top = max_k({s})")
        q.say(
            "The terms of the sum are too small or too large for a float. Subtracting the top "
            "score divides them all by the same factor, which cancels."
        )
        q.line("top", "", top, scale=1)
        scores = [score - top for score in scores]
    total = sum(exp(decimal(score)) for score in scores)
    q.work(f"total = sum_k(exp({exponent}))", {exponent: scores}, total)
    logs = log_probabilities(q.answer)
    for k in q.shown:
        symbols = {exponent: scores[k], "total": total}
        if -inf < q.logs[k] < -700:  # the posterior itself underflows
            q.work(f"log(P(k | x)) = {exponent} - log(total)", symbols, logs[k], q.classes[k])
        else:
            q.work(f"P(k | x) = exp({exponent}) / total", symbols, q.posteriors[k], q.classes[k])


def decision_step(
    q: QuerySheet,
    by: Any = None,
    k: str = "k",
    ties: str = "the first in sorted order wins",
    with_error: bool = True,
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
    elif q.model.class_weights_:
        q.step("Decision", by=[Answers.weighted])
        q.say(decision_line(q.model))
    else:
        chooser = [by] if by else method_function(q, "predict")
        functions = [*chooser, bayes_error] if with_error else chooser
        q.step("Decision", f"yhat = argmax_{k}(P({k} | x))", by=functions)
        if with_error:
            largest, error = f"max_{k}(P({k} | x))", bayes_error(q.posteriors)
            q.work(f"error = 1 - {largest}", {largest: max(q.posteriors)}, error)
        tied = [label for label, log in zip(q.classes, q.logs) if log >= max(q.logs) - TIE]
        if len(tied) > 1:
            q.list_names(f"These classes tie, and {ties}: ", tied)
    q.say("Predict {}.", q.prediction)


def predicted_number(q: QuerySheet, formula: str = "", symbols: Mapping[str, Any] = {}) -> None:
    """The last lines of a regression."""
    scale = max(q.y) - min(q.y) if q.y else 0
    if formula:
        q.work(formula, symbols, q.prediction, scale=scale)
    else:
        q.line("yhat", "", q.prediction, scale=scale)
    q.say("Predict {}.", q.figure(q.prediction, scale))
