"""Cross-validation by `maths`, in exact arithmetic (SPEC 8.2): for `explain` and the checker.

>>> from discrim_ref import KNNClassifier
>>> from .plan import Plan
>>> model = KNNClassifier(k=1)
>>> plan = Plan(model, [1, 2, 3, 4, 9, 10], list("aaabbb"), folds=[0, 1, 0, 1, 0, 1])
>>> exact = ExactCrossValidation(model, Scoring(plan, "accuracy", None, None))
>>> exact.scores, exact.mean
([[Fraction(1, 1), Fraction(2, 3)]], Fraction(5, 6))
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import count
from math import inf, isfinite
from typing import Any

from ..inputs.frame import Frame, pick
from ..inputs.parameters import refusal
from ..maths import cross_validation, metrics
from ..maths.arithmetic import Label, Labels, Number, Vector, log
from ..maths.exact import as_written, context, long_decimals
from ..models.answers import Answers
from ..models.base import Model
from ..models.folds import Folds
from ..models.reference import Outputs
from .plan import Scoring

MAX_FRACTION_SCORES = 200  # The common denominator of more scores than this is too long.
RANKING_DIGITS = 30  # Rounded to this many, probabilities that are equal on paper are equal.


class ExactCrossValidation:
    """One model, cross-validated by its reference on the folds of `scoring.plan`.

    `kind` is Fraction or Decimal.
    """

    scores: list[Vector]  # for each repeat, each fold's score
    by_repeat: list[tuple[Number, Number]]  # each repeat's mean and standard error
    outputs: list[Outputs]  # for each row, in the first repeat: see `over_all_classes`
    predictions: list[Any]  # likewise, after the threshold

    def __init__(
        self,
        model: Model,
        scoring: Scoring,
        threshold: float | None = None,
        kind: Any = Fraction,
    ) -> None:
        self.model, self.scoring, self.threshold = model, scoring, threshold
        self.kind, self.classes = kind, scoring.plan.classes
        with long_decimals():
            runs = [self.validate(folds) for folds in scoring.plan.repeats]
            self.scores, self.outputs = [scores for scores, _ in runs], runs[0][1]
            plan = scoring.plan
            self.predictions = plan.by_row(self.decided(pick(self.outputs, plan.assessed_rows)))
            self.by_repeat = list(map(mean_and_standard_error, self.scores))
            self.mean, self.standard_error = over_repeats(self.by_repeat)

    def validate(self, folds: Folds) -> tuple[Vector, list[Outputs]]:
        """One repeat's scores and each row's outputs. `maths` gets row numbers in place of rows."""
        fold_numbers = count()
        outputs: dict[int, Outputs] = {}

        def fit(rows: Any, y: Labels) -> dict[int, Outputs]:
            f = next(fold_numbers)
            outputs.update(zip(folds.rows[f], self.held_out(folds, f, rows, y)))
            return outputs

        numbers: Any = range(len(folds.y))
        look_up: Any = dict.get
        if folds.forward:  # `maths` has only the loop in which all the other folds train
            scores: Any = []
            for f, rows in enumerate(folds.rows):
                earlier = folds.analysis_rows(f)
                fit(earlier, pick(folds.y, earlier))
                scores.append(self.score(folds.actual[f], [outputs[i] for i in rows]))
        else:
            scores = cross_validation.cross_validate(
                fit, look_up, numbers, folds.y, folds.fold_of, self.score
            )
        return scores, [outputs.get(i, {}) for i in numbers]

    def held_out(self, folds: Folds, f: int, rows: Sequence[int], y: Labels) -> list[Outputs]:
        """The outputs for fold f's rows, from a fit to these other rows and their targets."""
        known = folds.classes_in(f)
        if folds.lone_class(f):
            found = [{"predict": known[0], "proba": [self.kind(1)]}] * len(folds.rows[f])
        else:
            X, model = folds.filled(self.model, f), folds.model_for(self.model, f)
            found = self.fit_and_answer(model, X.take(rows), y, X.take(folds.rows[f]))
        return [over_all_classes(outputs, known, self.classes) for outputs in found]

    def fit_and_answer(self, model: Model, X: Frame, y: Labels, queries: Frame) -> list[Outputs]:
        reference = model.fit(X, y).reference(X, y, self.kind)
        return list(map(reference.answer, queries))

    def decided(self, outputs: Sequence[Outputs]) -> list[Any]:
        """The predictions for these rows, after the threshold if there is one."""
        return self.scoring.decided(as_answers(outputs, self.classes), self.threshold).predictions

    def score(self, actual: Sequence[Any], outputs: Sequence[Outputs]) -> Number:
        """The metric on any rows, such as those of one fold."""
        metric = self.scoring.metric
        if metric.regression and metric.formula:
            # Looked up by name, so that the checker's replacement for the function is found.
            formula = getattr(metrics, metric.function.__name__)
            score = formula(*as_written([actual, self.decided(outputs)], self.kind))
        elif metric.name in ("log_loss", "auc"):
            numbers = list(map(self.classes.index, actual))
            logs = as_written(list(map(log_probabilities, outputs)), Decimal)
            score = (metrics.log_loss if metric.name == "log_loss" else auc)(numbers, logs)
        else:
            answers = as_answers(outputs, self.classes)
            predictions = self.decided(outputs)
            answers.predictions = predictions if self.classes else list(map(float, predictions))
            score = as_fraction(self.score_answers(actual, answers))
        if score is None:
            raise refusal("the metric", "defined in every fold", metric.name)
        return score

    def score_answers(self, actual: Sequence[Any], answers: Answers) -> Any:
        """A metric that counts rows, or a function of the user's. Floats are enough for these."""
        return self.scoring.metric.compute(actual, answers, self.scoring.positive)


def over_all_classes(outputs: Outputs, known: Sequence[Label], classes: Sequence[Label]) -> Outputs:
    """One row's `predict`, and its `proba` and `log_proba` if it has them, over all the classes.

    A class that the fit never saw has probability 0.
    """
    found = {"predict": outputs["predict"]}
    for name, unseen in (("proba", 0.0), ("log_proba", -inf)):
        if name in outputs:
            by_class = dict(zip(known, outputs[name]))
            found[name] = [by_class.get(label, unseen) for label in classes]
    return found


def log_probabilities(outputs: Outputs) -> list[Number]:
    return outputs.get("log_proba") or list(map(log, outputs.get("proba", [])))


def as_answers(outputs: Sequence[Outputs], classes: Sequence[Label]) -> Answers:
    """A reference's outputs for some rows, in the floats that thresholds and metrics take."""
    return Answers(
        [row["predict"] for row in outputs],
        classes,
        probabilities=lambda: [list(map(float, row.get("proba", []))) for row in outputs],
        log_columns=lambda: list(zip(*[map(float, log_probabilities(row)) for row in outputs])),
    )


def auc(actual: Sequence[int], logs: Sequence[Sequence[Decimal]]) -> Number:
    """The AUC from log-probabilities, or None if the rows are all of one class."""
    if len(set(actual)) < 2:
        return None
    rounded = [list(map(context(RANKING_DIGITS).plus, row)) for row in logs]
    if len(rounded[0]) > 2:
        return as_fraction(metrics.hand_till_auc(actual, rounded))
    return as_fraction(metrics.auc([k == 1 for k in actual], [b - a for a, b in rounded]))


def as_fraction(score: Any) -> Number:
    """The fraction behind a float that is a ratio of counts.

    >>> as_fraction(2 / 3)
    Fraction(2, 3)
    """
    if score is None or not isfinite(score):
        return score
    near = Fraction(score).limit_denominator(10**6)
    return near if float(near) == score else as_written(score)


def mean_and_standard_error(scores: Vector) -> tuple[Number, Number]:
    """Both are Fractions, or Decimals if the scores are many or one of them is infinite."""
    if inf in scores or -inf in scores:
        return Decimal("inf" if inf in scores else "-inf"), Decimal("inf")
    kind = Fraction if len(scores) < MAX_FRACTION_SCORES else Decimal
    return cross_validation.mean_and_standard_error(as_written(scores, kind))


def over_repeats(by_repeat: Sequence[tuple[Number, Number]]) -> tuple[Number, Number]:
    """The average of the repeats' means, and of their standard errors."""
    if len(by_repeat) == 1:
        return by_repeat[0]
    means, errors = zip(*as_written(by_repeat, Decimal))
    return sum(means) / len(means), sum(errors) / len(errors)
