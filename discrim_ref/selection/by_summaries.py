"""Cross-validating LDA, QDA and RDA in one pass over the data, in place of `Plan.refit`.

Each fold is summarised once, and an analysis set's summary is the merger of the other folds'.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ..fast.merge import all_but_each
from ..models import inputs
from ..models.answers import Answers
from ..models.discriminant import Discriminant, class_summaries
from ..models.far_rows import far_rows
from .plan import Plan

MOST_NUMBERS = 5_000_000  # to hold in summaries at once


def discriminant_answers(model: Discriminant, plan: Plan) -> Iterator[Answers]:
    """The answers for each fold in turn."""
    inputs.check_squarable(plan.X)
    if plan.leaves_one_out and not model.shrinkage:
        from .by_downdating import leave_one_out

        shortcut = leave_one_out(model, plan)
        if shortcut:
            return shortcut
    summaries = min(len(plan.rows) * len(plan.classes), len(plan.y))
    if summaries * len(plan.X.columns) ** 2 > MOST_NUMBERS:
        return plan.refit_each(model)
    return by_merging(model, plan)


def by_merging(model: Discriminant, plan: Plan) -> Iterator[Answers]:
    folds = [plan.X.take(rows) for rows in plan.rows]
    parts = [class_summaries(X, y) for X, y in zip(folds, plan.actual)]
    has_far_rows = cache(lambda: bool(far_rows(plan.X)))
    for f, summaries in enumerate(all_but_each(parts, {})):
        answers = plan.lone_class(f)
        if not answers:
            fitted = plan.model_for(model, f)._begin(plan.X)
            fitted._estimate(summaries)
            in_doubt = fitted.dropped_ and has_far_rows()  # only the rows can settle it
            answers = plan.refit(model, f) if in_doubt else fitted._answers(folds[f])
        yield answers
