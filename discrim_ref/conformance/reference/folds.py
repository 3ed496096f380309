"""Cross-validation and tuning, by fitting afresh for every fold (SPEC 8)."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from ...errors import DiscrimError
from ...inputs.frame import Frame, pick
from ...inputs.parameters import priors_for, refusal
from ...maths import (
    cross_validation,
)
from ...maths.arithmetic import Label, Labels, Matrix, Number, Vector
from ...models import model_class
from ...models.base import Classifier
from ...models.reference import Exact
from ..steps import Function
from ..suite import Json
from .fits import Job, Outputs, fitted, ready
from .formulas import log_loss, multiclass_auc, rates, regression_errors

LOSSES = ("error_rate", "log_loss", "mse", "rmse", "mae")


def held_out(
    exact: Exact, job: Job, fold_of: Labels, fold: Label
) -> list[tuple[Any, Mapping[Label, Number]]]:
    """For each row of one fold: its prediction, and the probabilities of the classes seen."""
    op, X, y, params, *_ = job
    analysis, assessment = cross_validation.split(fold_of, fold)
    take = X.take if isinstance(X, Frame) else partial(pick, X)
    known, seen = pick(y, analysis), sorted(set(pick(y, analysis)))
    classifies = issubclass(model_class(op), Classifier)
    if classifies and len(seen) == 1:
        return [(seen[0], {seen[0]: 1})] * len(assessment)
    if params.get("priors") is not None and len(seen) < len(set(y)):
        priors = dict(zip(sorted(set(y)), priors_for(params["priors"], sorted(set(y)))))
        total = sum(priors[label] for label in seen) or 1
        params = {**params, "priors": [priors[label] / total for label in seen]}
    found = fitted(exact, Job(op, take(analysis), known, params, take(assessment), {}))
    if not classifies:
        return [(prediction, {}) for prediction in found["predict"]()]
    return [(c, dict(zip(seen, p))) for c, p in zip(found["predict"](), found["proba"]())]


def cross_validate(
    exact: Exact, model: str, params: Json, X: Any, y: Labels, folds: Any, **scoring: Any
) -> Outputs:
    fold_of = range(len(y)) if folds == "loo" else folds
    if len(set(fold_of)) < 2:
        raise refusal("folds", "two or more", folds)
    classes = sorted(set(y)) if issubclass(model_class(model), Classifier) else []
    job = Job(model, X, y, params, (), {})
    predictions: list[Any] = [None] * len(y)
    proba: list[Any] = [None] * len(y)
    parts = {fold: cross_validation.split(fold_of, fold)[1] for fold in sorted(set(fold_of))}
    for fold, rows in parts.items():
        for i, (called, p) in zip(rows, held_out(exact, job, fold_of, fold)):
            predictions[i], proba[i] = called, [p.get(label, 0.0) for label in classes]

    def score(rows: Sequence[int]) -> Number:
        actual, predicted = pick(y, rows), pick(predictions, rows)
        return measure(exact, classes, actual, predicted, pick(proba, rows), **scoring)

    scores = [score(rows) for rows in parts.values()]
    mean, standard_error = summed_up(scores, list(parts.values()), score)
    return ready(
        probabilities=proba if classes else None,
        predictions=predictions,
        scores=scores,
        mean=mean,
        standard_error=standard_error,
    )


def measure(
    exact: Exact,
    classes: Labels,
    actual: Labels,
    predicted: Labels,
    proba: Matrix,
    metric: str | None = None,
    positive: Label = None,
) -> Number:
    """One fold's score. Regression has no classes."""
    if not classes:
        score = regression_errors(exact, actual, predicted)[metric or "rmse"]()
    elif metric in ("log_loss", "auc"):
        operation = log_loss if metric == "log_loss" else multiclass_auc
        score = operation(exact, actual, proba, classes)[metric]()
    else:
        positive = classes[-1] if positive is None else positive
        score = rates(actual, predicted, positive)[metric or "accuracy"]
    if score is None:
        raise refusal("the metric", "defined in every fold", metric)
    return score if score == math.inf else exact(score)


def summed_up(scores: Vector, parts: Sequence[Any], score: Function) -> tuple[Number, Number]:
    """The mean and its standard error. `score` measures any rows, such as one of the `parts`."""
    if math.inf in scores:
        return math.inf, math.inf
    return cross_validation.mean_and_standard_error(scores)


def tune(
    exact: Exact, model: str, params: Json, grid: Json, rule: str = "best", **given: Any
) -> Outputs:
    candidates = list(product(*grid.values()))
    results, error = {}, refusal("the grid", "a list of values for each parameter", grid)
    for values in candidates:
        try:
            found = cross_validate(exact, model, {**params, **dict(zip(grid, values))}, **given)
            results[values] = found["mean"](), found["standard_error"]()
        except DiscrimError as refused:
            error = refused
    if not results:
        raise error
    usual = "accuracy" if issubclass(model_class(model), Classifier) else "rmse"
    sign = 1 if (given.get("metric") or usual) in LOSSES else -1
    rising = sorted(results)
    losses, errors = zip(*[(sign * results[v][0], results[v][1]) for v in rising])
    means, standard_errors = zip(*[results.get(values, (None, None)) for values in candidates])
    best = rising[winner(list(map(float, losses)), list(map(float, errors)), rule)]
    return ready(means=means, standard_errors=standard_errors, best_params=dict(zip(grid, best)))


def winner(losses: Vector, standard_errors: Vector, rule: str) -> int:
    """Which candidate is chosen, when they are listed from the smallest to the largest."""
    rounding = 1e-13 * abs(min(losses))
    best = cross_validation.smoothest_within(losses, rounding)
    if rule == "one-se":
        return cross_validation.smoothest_within(losses, rounding + standard_errors[best])
    return best
