"""Mistakes in the metrics, cross-validation and tuning (SPEC 7 and 8)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..conformance.exact.fits import Job
from ..conformance.protocol import Json
from ..maths import metrics
from ..maths.arithmetic import Label, Labels, Matrix, Number, Vector, log, sqrt
from ..maths.linalg import dot, minus
from ..models.base import Model
from ..models.reference import Exact
from .mistake import Function, Mistake, Steps, during_fit, replaced

FOLDS = "cross-validate tune"
RATES = "confusion sensitivity specificity precision f1 balanced_accuracy macro_f1"


def swapped(a: str, b: str) -> Steps:
    def rates(original: Function, *args: Any) -> Json:
        found = original(*args)
        return {**found, a: found[b], b: found[a]}

    return {"formulas.rates": rates}


def transposed(original: Function, actual: Labels, predicted: Labels, more: Any) -> Any:
    return original(predicted, actual, more)


def log_loss_times(factor: Callable[[Any, int], Number]) -> Steps:
    """`factor` is given the kind of number, and the number of rows."""

    def log_loss(original: Function, actual: Sequence[int], logs: Matrix) -> Number:
        loss = original(actual, logs)
        return loss * factor(type(loss), len(actual))

    return {"metrics.log_loss": log_loss}


def squared_correlation(original: Function, actual: Vector, predicted: Vector) -> Number:
    a, p = (minus(v, [sum(v) / len(v)] * len(v)) for v in (actual, predicted))
    return dot(a, p) ** 2 / (dot(a, a) * dot(p, p))


def trained_on(rows: Callable[[list[int], list[int]], list[int]]) -> Steps:
    """Fit on other rows, made from the analysis set and the fold."""

    def split(original: Function, fold_of: Labels, fold: Label) -> tuple[list[int], list[int]]:
        analysis, assessment = original(fold_of, fold)
        return rows(analysis, assessment), assessment

    def plan_for(original: Function, *args: Any) -> Any:
        plan = original(*args)
        plan.absent = {}  # No class is missing from a fit that includes the fold.
        return plan

    return {"cross_validation.split": split, "folds.plan_for": plan_for}


def scales_of_all_rows(
    original: Function, exact: Exact, model: Model, X: Matrix, **more: Any
) -> Any:
    def in_each_fit(exact: Exact, job: Job) -> Steps:
        if not job.params.get("standardize"):
            return {}
        return {"estimates.variances": lambda variances, _: variances(exact(X))}

    with replaced(during_fit(in_each_fit)):
        return original(exact, model, X=X, **more)


def priors_of_all_rows(only_leaving_one_out: bool) -> Steps:
    def validated(original: Function, exact: Exact, model: Model, **given: Any) -> Any:
        y, folds = given["y"], given["folds"]
        applies = folds == "loo" or len(set(folds)) == len(y) or not only_leaving_one_out
        if applies and "priors" in model.parameters and model.get_params()["priors"] is None:
            model = model.copy(priors=[y.count(label) / len(y) for label in sorted(set(y))])
        return original(exact, model, **given)

    return {"folds.validated": validated}


def standard_error_times(factor: Callable[[Number], Number]) -> Steps:
    """`factor` is given the number of folds."""

    def summed_up(original: Function, scores: Vector) -> tuple[Number, Number]:
        mean, error = original(scores)
        return mean, error * factor(type(error)(len(scores)))

    return {"cross_validation.mean_and_standard_error": summed_up}


def over_all_rows(original: Function, *args: Any, **given: Any) -> Any:
    result = original(*args, **given)
    result.mean = result.score(given["y"], result.outputs)
    return result


def smallest_within(original: Function, losses: Vector, allowance: Number) -> Number:
    return len(losses) - 1 - original(losses[::-1], allowance)


MISTAKES = [
    Mistake(
        "sensitivity-specificity-swapped", "7.1", RATES,
        "sensitivity and specificity swapped",
        "Each is computed for the other class, as if the positive class were the negative one.",
        "Sensitivity is TP / (TP + FN), of the positive rows; specificity is TN / (TN + FP).",
        swapped("sensitivity", "specificity"),
        {"metrics.outcomes": lambda original, *args: metrics.Outcomes(*original(*args)[::-1])},
        group="rates",
    ),
    Mistake(
        "precision-recall-swapped", "7.1", RATES,
        "precision and sensitivity swapped",
        "False positives and false negatives have changed places.",
        "Sensitivity (recall) is TP / (TP + FN); precision is TP / (TP + FP).",
        swapped("sensitivity", "precision"),
        group="rates",
    ),
    Mistake(
        "matrix-transposed", "7.1", RATES,
        "a transposed confusion matrix",
        "Its rows are the predicted classes, so any rate that is read from it is wrong too.",
        "Give it a row for each actual class, and a column for each predicted one.",
        {"metrics.confusion_matrix": transposed},
        {"metrics.confusion_matrix": transposed, "metrics.outcomes": transposed},
    ),
    Mistake(
        "log-loss-summed", "7.2", "log-loss log_loss",
        "a log loss that is summed over the rows",
        "It grows with the number of rows.",
        "Divide by n.",
        log_loss_times(lambda kind, n: n),
    ),
    Mistake(
        "log-loss-in-other-base", "7.2", "log-loss log_loss",
        "a log loss in base 2 or 10",
        "It is off by a constant factor.",
        "Use the natural logarithm.",
        log_loss_times(lambda kind, n: 1 / log(kind(2))),
        log_loss_times(lambda kind, n: 1 / log(kind(10))),
    ),
    Mistake(
        "rmse-without-root", "7.4", "regression-errors rmse",
        "the mean squared error in place of its root",
        "It is in the square of y's units.",
        "Take the root of the mean.",
        {"metrics.rmse": lambda original, actual, predicted: original(actual, predicted) ** 2},
    ),
    Mistake(
        "r2-as-correlation", "7.4", "regression-errors r2",
        "R^2 as a squared correlation",
        "The two agree only for least squares on its own training rows.",
        "Use 1 - sum (y - prediction)^2 / sum (y - mean)^2, which may be negative.",
        {"metrics.r_squared": squared_correlation},
    ),
    Mistake(
        "test-fold-in-training", "8.2", FOLDS,
        "fitting on all the rows in every fold",
        "Each row is predicted by a model that has seen it, so the scores are too good.",
        "Fit a new model for each fold, on the other folds only.",
        trained_on(lambda others, fold: sorted(others + fold)),
        group="analysis set",
    ),
    Mistake(
        "scaling-outside-fold", "8.2", FOLDS,
        "standardising before cross-validation",
        "The scales come from all rows, so held-out rows leak into their own model.",
        "Compute the standard deviations again on each analysis set.",
        {"folds.validated": scales_of_all_rows},
    ),
    Mistake(
        "priors-outside-fold", "8.2", FOLDS,
        "keeping the whole data's priors in every fold",
        "The priors count the held-out rows, which favours those rows' own classes.",
        "Count the classes again on each analysis set.",
        priors_of_all_rows(only_leaving_one_out=False),
        priors_of_all_rows(only_leaving_one_out=True),  # as MASS's CV = TRUE
    ),
    Mistake(
        "mean-over-rows", "8.2", FOLDS,
        "one score for all the held-out rows together",
        "Large folds then count for more, and a rate or a root is not averaged at all.",
        "Score each fold by itself, and take the plain mean of the F scores.",
        {"folds.validated": over_all_rows},
    ),
    Mistake(
        "population-sd-in-standard-error", "8.2", FOLDS,
        "a standard error whose standard deviation divides by F",
        "It is too small, by the factor sqrt((F - 1) / F).",
        "Divide the scores' sum of squares by F - 1.",
        standard_error_times(lambda F: sqrt((F - 1) / F)),
    ),
    Mistake(
        "sd-for-standard-error", "8.2", FOLDS,
        "the scores' standard deviation as the standard error",
        "That is the spread of one fold's score, not of their mean.",
        "Divide it by the root of the number of folds.",
        standard_error_times(sqrt),
    ),
    Mistake(
        "worst-candidate", "8.3", "tune",
        "choosing the worst candidate",
        "A loss is maximised, or a gain minimised.",
        "Take the least error_rate, log_loss, mse, rmse or mae, and the greatest of the others.",
        {"folds.winner": lambda original, losses, *more: original([-v for v in losses], *more)},
    ),
    Mistake(
        "tie-to-smallest-candidate", "8.3", "tune",
        "choosing the smallest of the candidates that are good enough",
        "That is the most flexible of them.",
        "Take the largest, which gives the smoothest model.",
        {"cross_validation.smoothest_within": smallest_within},
        level="convention",
    ),
]  # fmt: skip
