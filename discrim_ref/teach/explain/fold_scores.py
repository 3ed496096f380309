"""A cross-validation run again by `maths`, and a fold's score with its numbers in it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from itertools import count
from math import inf, isfinite
from operator import eq
from typing import Any

from ...maths import cross_validation, metrics
from ...maths.arithmetic import Label, Number, Vector
from ...maths.exact import as_written, context
from ...maths.linalg import dot, minus
from ...models.folds import Folds
from ...models.reference import Outputs
from ...selection.cross_validate import CrossValidation
from ..sheet.notation import averaged, decimal, fill, squares, terms
from .effort import Way
from .question import exact_answers, logs_of, outputs_of


class Redone:
    """A result with exact scores: the reference's, run in this way, or without one its own.

    `result` is a copy that holds the outcome, and `held_out` has the first repeat's answers.
    """

    def __init__(self, result: CrossValidation, way: Way | None) -> None:
        self.result, self.plan = copy(result), result.plan
        self.kind, self.refits = way or Way(None, False)
        self.held_out: dict[int, Outputs] = {}
        F, scores = len(self.plan.rows), list(map(cache(as_ratio), result.scores))
        self.scores = [
            self.validate(folds) if way else scores[r * F : (r + 1) * F]
            for r, folds in enumerate(self.plan.repeats)
        ]
        self.by_repeat = list(map(mean_and_standard_error, self.scores))
        self.mean, self.error = (sum(of) / len(of) for of in zip(*self.by_repeat))
        self.result.scores = [float(score) for scores in self.scores for score in scores]
        self.result.mean, self.result.standard_error = float(self.mean), float(self.error)
        if way:
            predictions = self.decided([self.held_out[i] for i in range(len(self.plan.y))])
            self.result.predictions = (
                predictions if result.classes else list(map(float, predictions))
            )

    def validate(self, folds: Folds) -> Vector:
        """The loop of `maths`, which is given the rows' numbers in place of the rows."""
        model, fold = self.result.model, count()

        def fit(rows: Any, y: Any) -> Any:
            f = next(fold)
            if lone := folds.lone_class(f):
                return lambda i: outputs_of(lone, 0), lone.classes
            X = folds.filled(model, f)
            fitted = folds.model_for(model, f).fit(X.take(rows), y)
            reference = fitted.reference(X.take(rows) if self.refits else None, y, self.kind)
            return lambda i: reference.answer(X[i]), folds.classes_in(f)

        def predict(fitted: Any, i: Any) -> Outputs:
            answer, classes = fitted
            outputs = widened(answer(i), classes, folds.classes)
            self.held_out.setdefault(i, outputs)
            return outputs

        rows: Any = range(len(folds.y))
        return cross_validation.cross_validate(
            fit, predict, rows, folds.y, folds.fold_of, self.score
        )

    def decided(self, outputs: Sequence[Outputs]) -> list[Any]:
        answers = exact_answers(outputs, self.result.classes)
        return self.result.scoring.decided(answers, self.result.threshold).predictions

    def score(self, actual: Sequence[Any], outputs: Sequence[Outputs]) -> Number:
        result, function = self.result, self.result.measure.function
        if result.measure.regression and result.measure.formula:
            return function(*as_written([actual, self.decided(outputs)], self.kind))
        if function not in (metrics.auc, metrics.log_loss):
            answers = exact_answers(outputs, result.classes)
            answers.predictions = self.decided(outputs)
            return as_ratio(result.measure.compute(actual, answers, result.positive))
        numbers = list(map(result.classes.index, actual))
        logs = [list(map(decimal, logs_of(one))) for one in outputs]
        if function is metrics.log_loss:
            return metrics.log_loss(numbers, logs)
        logs = [list(map(context(30).plus, row)) for row in logs]  # so that ties on paper are ties
        if len(result.classes) > 2:
            return as_ratio(metrics.hand_till_auc(numbers, logs))
        return as_ratio(metrics.auc([k == 1 for k in numbers], [b - a for a, b in logs]))

    def predicted(self, i: int) -> Any:
        prediction = self.result.predictions[i]
        if self.result.classes:
            return prediction
        return self.held_out[i]["predict"] if self.kind else decimal(prediction)

    def working(self, f: int) -> str:
        """The metric's formula with fold f's numbers, where those are few."""
        result, actual, score = self.result, self.plan.actual[f], self.scores[0][f]
        name, classes, rows, m = result.metric, result.classes, self.plan.rows[f], len(actual)
        predicted, formula = list(map(self.predicted, rows)), result.measure.formula
        if not formula:
            return ""
        if not classes:
            return of_numbers(name, actual, as_written(predicted))
        if name == "log_loss":
            known = zip(rows, actual) if self.kind else ()
            own = [self.held_out[i]["proba"][classes.index(label)] for i, label in known]
            total = terms("log({})", own if all(own) else [], total=-score * m)
            return fill("-({}) / {}", total, m)
        if name == "auc":
            a, b = (actual.count(label) for label in classes[:2])
            return fill("{} / ({} * {})", score * a * b, a, b) if len(classes) == 2 else ""
        if result.measure.function is metrics.macro_average:
            rate = metrics.Outcomes.f1 if name == "macro_f1" else metrics.Outcomes.sensitivity
            rates = map(rate, map(partial(metrics.outcomes, actual, predicted), classes))
            return averaged([as_ratio(r) for r in rates if r is not None])
        right = sum(map(eq, actual, predicted))
        outcomes = metrics.outcomes(actual, predicted, result.positive)._asdict()
        counts = {"right": right, "wrong": m - right, "m": m, **outcomes}
        filled = re.sub("[A-Za-z]+", lambda word: str(counts.get(word[0].lower())), formula)
        return "" if "None" in filled else filled


def of_numbers(metric: str, actual: Vector, predicted: Vector) -> str:
    y, m = as_written(actual), len(actual)
    errors, mean = minus(y, predicted), sum(y) / m
    squared = terms("({} - {})^2", actual, predicted, total=dot(errors, errors))
    sizes = terms("abs({} - {})", actual, predicted, total=sum(map(abs, errors)))
    spread = squares(actual, mean, sum((y_i - mean) ** 2 for y_i in y))
    forms = {
        "mse": "({0}) / {3}",
        "rmse": "sqrt(({0}) / {3})",
        "mae": "({1}) / {3}",
        "r2": "1 - ({0}) / ({2})",
    }
    return fill(forms.get(metric, ""), squared, sizes, spread, m)


def widened(outputs: Outputs, known: Sequence[Label], classes: Sequence[Label]) -> Outputs:
    """What is needed of an answer. A class that the fit never saw has probability 0."""
    if not classes:
        return {"predict": outputs["predict"]}
    proba, logs = dict(zip(known, outputs["proba"])), dict(zip(known, logs_of(outputs)))
    return {
        "predict": outputs["predict"],
        "proba": [proba.get(label, 0) for label in classes],
        "log_proba": [logs.get(label, -inf) for label in classes],
    }


def as_ratio(score: Any) -> Number:
    """A score that counts rows is a float, of which this recovers the fraction."""
    if not isfinite(score):
        return score
    near = Fraction(score).limit_denominator(10**6)
    return near if float(near) == score else as_written(score)


def mean_and_standard_error(scores: Vector) -> tuple[Decimal, Decimal]:
    if inf in scores or -inf in scores:
        return decimal(max(scores, key=abs)), Decimal("inf")
    exact = as_written(scores, Fraction if len(scores) < 200 else Decimal)
    mean, error = cross_validation.mean_and_standard_error(exact)
    return decimal(mean), decimal(error)
