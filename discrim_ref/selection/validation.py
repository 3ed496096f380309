"""K-fold cross-validation (SPEC 8.2)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf
from typing import Any, TypeVar

from ..errors import DiscrimError, listing, quote
from ..maths.folds import mean_and_standard_error
from ..maths.metrics import Label
from ..models import parameters
from ..models.answers import Answers
from ..models.base import Model
from ..models.frame import column_name
from .metrics import Widened, measure, metric_name, undefined
from .plan import Plan, Progress

T = TypeVar("T")


class Scoring:
    """How the answers are judged."""

    def __init__(
        self, model: Model, plan: Plan, metric: str | None, positive: Label, threshold: float | None
    ) -> None:
        self.metric = metric_name(model, metric)
        self.threshold = None if threshold is None else parameters.share("threshold", threshold)
        self.positive = None
        if plan.classes:
            self.positive = plan.classes[parameters.positive_class(positive, plan.classes)]
        elif (positive, threshold) != (None, None):
            problem = "a threshold or a positive class needs a classifier, not regression"
            raise DiscrimError("bad-parameter", problem)


class CrossValidation:
    """The result: `scores` per fold, their `mean` and `standard_error`, and each row's answer.

    If the model could not be fitted while tuning, `error` says why and the mean is None.
    """

    def __init__(self, plan: Plan, scoring: Scoring, answers: list[Answers] | DiscrimError) -> None:
        self.metric, self.positive = scoring.metric, scoring.positive
        self.classes, self.folds = plan.classes, list(plan.fold_of)
        self.notices = [
            f"fold {quote(plan.names[f])} holds every row of class {listing(labels)}, "
            "which therefore has probability 0 there"
            for f, labels in plan.absent.items()
        ]
        self.scores: list[float] = []
        self.mean: Any = None
        self.standard_error: Any = None
        self.error = answers if isinstance(answers, DiscrimError) else None
        self._rows = plan.rows
        self._answers = [] if isinstance(answers, DiscrimError) else answers
        if self._answers:
            self._score(plan, scoring)

    def _score(self, plan: Plan, scoring: Scoring) -> None:
        dropped = Counter(j for answers in self._answers for j in answers.dropped)
        self.notices += [
            f"{column_name(plan.X.names, j)} was dropped in {times} of {len(plan.rows)} folds, "
            "as constant or a combination of earlier columns"
            for j, times in sorted(dropped.items())
        ]
        for f in plan.absent:
            self._answers[f] = Widened(self._answers[f], self.classes)
        for name, actual, answers in zip(plan.names, plan.actual, self._answers):
            if scoring.threshold is not None:
                answers.cut_off(scoring.threshold, self.classes.index(self.positive))
            score = measure(self.metric, actual, answers, self.positive)
            if score is None:
                self.error, self.scores, self._answers = undefined(self.metric, name), [], []
                return
            self.scores.append(score)
        if inf in self.scores or -inf in self.scores:
            self.mean, self.standard_error = max(self.scores, key=abs), inf
        else:
            self.mean, self.standard_error = mean_and_standard_error(self.scores)

    @cached_property
    def predictions(self) -> list[Any]:
        """For each row, the prediction of the model that did not see it."""
        return self._in_row_order([answers.predictions for answers in self._answers])

    @cached_property
    def probabilities(self) -> list[list[float]] | None:
        """Likewise, the probability of each of `classes`; None for regression."""
        if not self.classes:
            return None
        return self._in_row_order([answers.probabilities for answers in self._answers])

    def _in_row_order(self, by_fold: Sequence[Sequence[Any]]) -> list[Any]:
        result: list[Any] = [None] * len(self.folds) if by_fold else []
        for rows, values in zip(self._rows, by_fold):
            for i, value in zip(rows, values):
                result[i] = value
        return result

    def __repr__(self) -> str:
        if self.error:
            return f"<CrossValidation failed: {self.error}>"
        figure = f"{self.metric} {self.mean:.4g} +/- {self.standard_error:.2g}"
        return f"<CrossValidation: {figure} over {len(self.scores)} folds>"


def cross_validate(
    model: Model,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    metric: str | None = None,
    *,
    positive: Label = None,
    threshold: float | None = None,
    progress: Progress | None = None,
) -> CrossValidation:
    """Score each fold with a model fitted on the other folds. The model given is left alone.

    `folds` is a count, "loo", or a fold number for each row.

    >>> from discrim_ref import LDA, load_dataset
    >>> iris = load_dataset("iris")
    >>> cross_validate(LDA(), iris.X, iris.y, folds="loo")
    <CrossValidation: accuracy 0.98 +/- 0.011 over 150 folds>
    """
    plan = Plan(model, X, y, folds, seed)
    result = validate(model, plan, Scoring(model, plan, metric, positive, threshold), progress)
    if result.error:
        raise result.error
    return result


def validate(
    model: Model, plan: Plan, scoring: Scoring, progress: Progress | None
) -> CrossValidation:
    """One model's result, which holds the refusal if there is one."""
    try:
        model._checked_params()
        if model.get_params().get("priors") is not None:
            parameters.priors_for(model.get_params()["priors"], plan.classes)
        answers = collect(fold_answers(model, plan), plan, model.title, progress)
    except DiscrimError as error:
        return CrossValidation(plan, scoring, error)
    return CrossValidation(plan, scoring, answers)


def fold_answers(model: Model, plan: Plan) -> Iterator[Answers]:
    """The answers for each fold in turn, by the quickest way that this model has."""
    if has_shortcut(model, "discriminant"):
        from .by_summaries import discriminant_answers

        return discriminant_answers(model, plan)  # type: ignore[arg-type]
    if has_shortcut(model, "knn"):
        from .by_one_search import knn_answers

        k = model._checked_params()["k"]
        return (answers for (answers,) in knn_answers(model, plan, [k]))  # type: ignore[arg-type]
    if has_shortcut(model, "counting") and plan.leaves_one_out:
        from .by_equal_rows import refit_once_for_equal_rows

        return refit_once_for_equal_rows(model, plan)
    return plan.refit_each(model)


def has_shortcut(model: Model, module: str) -> bool:
    """A user's subclass may fit in its own way, so only our own classes take shortcuts."""
    return type(model).__module__ == Model.__module__.replace(".base", f".{module}")


def collect(steps: Iterator[T], plan: Plan, task: str, progress: Progress | None) -> list[T]:
    """Run through the folds, reporting progress and naming the fold in any refusal."""
    done: list[T] = []
    try:
        for step in steps:
            done.append(step)
            if progress:
                progress(task, len(done) / len(plan.rows))
    except DiscrimError as error:
        raise plan.in_fold(len(done), error) from None
    return done
