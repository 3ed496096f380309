"""Cross-validation and tuning, by fitting afresh for every fold (SPEC 8)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

from ...errors import DiscrimError
from ...inputs.frame import Frame
from ...inputs.parameters import refusal
from ...maths import cross_validation
from ...maths.arithmetic import Label, Labels, Vector
from ...maths.exact import as_written
from ...models import model_class
from ...models.answers import Answers
from ...models.base import Model
from ...models.reference import Exact
from ...selection.exact import ExactCrossValidation
from ...selection.plan import Plan, Scoring
from ..protocol import Json
from .fits import Job, LazyOutputs, fitted, ready
from .formulas import rates


class CaseValidation(ExactCrossValidation):
    """Fits each fold by `fitted` and scores it by `rates`, so that mistakes in those carry over."""

    def fit_and_answer(self, model: Model, X: Frame, y: Labels, queries: Frame) -> list[Json]:
        job = Job(model.name, list(X), y, model.get_params(), list(queries), {})
        found = fitted(partial(as_written, kind=self.kind), job)
        names = ["predict", "proba"] if self.classes else ["predict"]
        return [dict(zip(names, row)) for row in zip(*[found[name]() for name in names])]

    def score_answers(self, actual: Sequence[Any], answers: Answers) -> Any:
        return rates(actual, answers.predictions, self.scoring.positive)[self.scoring.metric.name]


def plan_for(model: Model, X: Any, y: Labels, folds: Any) -> Plan:
    return Plan(model, X, y, folds, groups="none")


def validated(
    exact: Exact,
    model: Model,
    X: Any,
    y: Labels,
    folds: Any,
    metric: str | None = None,
    positive: Label = None,
) -> CaseValidation:
    scoring = Scoring(plan_for(model, X, y, folds), metric, positive, None)
    return CaseValidation(model, scoring, kind=type(exact(1)))


def cross_validate(exact: Exact, model: str, params: Json, **given: Any) -> LazyOutputs:
    result = validated(exact, model_class(model)(**params), **given)
    return ready(
        probabilities=[row["proba"] for row in result.outputs] if result.classes else None,
        predictions=result.predictions,
        scores=result.scores[0],
        mean=result.mean,
        standard_error=result.standard_error,
    )


def tune(
    exact: Exact, model: str, params: Json, grid: Json, rule: str = "best", **given: Any
) -> LazyOutputs:
    candidates = list(product(*grid.values()))
    results, error = {}, refusal("the grid", "a list of values for each parameter", grid)
    for values in candidates:
        try:
            candidate = model_class(model)(**{**params, **dict(zip(grid, values))})
            result = validated(exact, candidate, **given)
            results[values] = result.mean, result.standard_error
        except DiscrimError as refused:
            error = refused
    if not results:
        raise error
    sign = 1 if result.scoring.lower_is_better else -1
    ascending = sorted(results)
    losses, errors = zip(*[(sign * results[v][0], results[v][1]) for v in ascending])
    means, standard_errors = zip(*[results.get(values, (None, None)) for values in candidates])
    best = ascending[winner(list(map(float, losses)), list(map(float, errors)), rule)]
    return ready(means=means, standard_errors=standard_errors, best_params=dict(zip(grid, best)))


def winner(losses: Vector, standard_errors: Vector, rule: str) -> int:
    """Which candidate is chosen, when they are listed from the smallest to the largest."""
    rounding = 1e-13 * abs(min(losses))
    best = cross_validation.smoothest_within(losses, rounding)
    if rule == "one-se":
        return cross_validation.smoothest_within(losses, rounding + standard_errors[best])
    return best
