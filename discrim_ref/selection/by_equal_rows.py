"""Leave-one-out for `CountingBayes`, whose rows repeat, in place of `Plan.refit`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..models.answers import Answers
from ..models.base import Model
from .plan import Plan


def refit_once_for_equal_rows(model: Model, plan: Plan) -> Iterator[Answers]:
    """Leaving out either of two equal rows leaves the same rows."""
    known: dict[tuple[Any, ...], Answers] = {}
    for f, (i,) in enumerate(plan.rows):
        row = (*plan.X[i], plan.y[i])
        if row not in known:
            known[row] = plan.refit(model, f)
        same = known[row]
        yield Answers(list(same.predictions), same.classes, [list(same.probabilities[0])].copy)
