"""From held-out answers to a score for each fold."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs import parameters
from ..inputs.frame import pick
from ..maths.arithmetic import Label
from ..models.answers import Answers
from ..models.folds import Folds
from .evaluate import Columns
from .metrics import TABLE, find_metric
from .plan import Plan


class Scoring:
    """How the answers on a plan's folds are judged."""

    def __init__(self, plan: Plan, metric: Any, positive: Label, threshold: float | None) -> None:
        self.plan, self.metric = plan, find_metric(metric, regression=not plan.classes)
        self.positive = None
        if plan.classes:
            self.positive = plan.classes[parameters.positive_class(positive, plan.classes)]
        elif positive is not None:
            raise DiscrimError("bad-parameter", "a positive class needs a classifier")
        self.threshold = self.checked_threshold(threshold)

    def checked_threshold(self, threshold: Any) -> float | None:
        if threshold is not None and not self.plan.classes:
            raise DiscrimError("bad-parameter", "a threshold needs a classifier, not regression")
        return None if threshold is None else parameters.share("threshold", threshold)

    @cached_property
    def lower_is_better(self) -> bool:
        """The user's own function shows its direction by how it scores the right answers."""
        if self.metric in TABLE:
            return self.metric.lower_is_better
        y = list(self.plan.y)
        right, wrong = (self.metric.compute(y, Answers(p), None) for p in (y, y[1:] + y[:1]))
        if right is None or wrong is None or right == wrong:
            problem = f"{self.metric.name} must score right predictions apart from wrong ones"
            raise DiscrimError("bad-parameter", problem)
        return bool(right < wrong)

    def decided(self, answers: Answers, threshold: float | None) -> Answers:
        if threshold is None:
            return answers
        return answers.cut_off(threshold, self.plan.classes.index(self.positive))

    def fold_scores(self, folds: Folds, answers: Answers) -> list[float]:
        metric = self.metric
        if folds.leaves_one_out and metric.by_row:
            return list(map(list(metric.by_row(folds.y, answers)).__getitem__, folds.order))
        scores = []
        for f, (actual, rows) in enumerate(zip(folds.actual, folds.rows)):
            columns = partial(picked_columns, answers, rows)
            part = Columns(list(pick(answers.predictions, rows)), folds.classes, columns)
            scores.append(metric.compute(actual, part, self.positive))
            if scores[-1] is None:
                raise DiscrimError(
                    "bad-parameter",
                    f"{metric.name} needs {metric.needs}, which fold {quote(folds.label(f))} "
                    "lacks; use fewer folds or another metric",
                )
        return scores


def picked_columns(answers: Answers, rows: Sequence[int]) -> list[Sequence[float]]:
    return [pick(column, rows) for column in answers.log_columns()]
