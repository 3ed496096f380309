"""Scores and cross-validation results, as text and as JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..data.dataset import Dataset
from ..errors import DiscrimError
from ..maths.metrics import Label
from ..models.base import Model
from ..selection.metrics import RATES, Evaluation
from ..selection.validation import CrossValidation
from ..text import count, figure, printable, table
from .console import plus_minus

TITLES = {"auc": "AUC", "f1": "F1", "rmse": "RMSE", "mae": "MAE", "r2": "R-squared"}
MOST_CLASSES = 40  # for which a confusion matrix is printed


def metric_title(metric: str, positive: Label = None) -> str:
    title = TITLES.get(metric, metric.replace("_", " "))
    return f"{title} (positive: {printable(positive)})" if metric in RATES else title


def score(metric: str, value: float | None) -> str:
    """Four decimals, or five digits of a figure that is in the target's units."""
    return figure(value, 5) if value is None or metric in ("rmse", "mae") else f"{value:.4f}"


def mean_and_error(result: CrossValidation) -> str:
    error = result.standard_error
    shown = figure(error, 3) if result.metric in ("rmse", "mae") else f"{error:.4f}"
    return f"{score(result.metric, result.mean)} {plus_minus()} {shown}"


def params_text(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {figure(value)}" for name, value in params.items())


def model_title(model: Model, tuned: Mapping[str, Any] = {}) -> str:
    """Such as 'KNN (k = 5, standardised)', without the parameters being tuned."""
    params = {name: value for name, value in model.get_params().items() if name not in tuned}
    numbers = {
        n: v
        for n, v in params.items()
        if n in ("k", "pooling", "shrinkage") or (n == "ridge" and v)
    }
    notes = [
        params_text(numbers),
        "standardised" if params.get("standardize") else "",
        "given priors" if params.get("priors") is not None else "",
        "dividing by n" if params.get("unbiased") is False else "",
    ]
    return model.title + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")


def data_title(data: Dataset) -> str:
    size = f"{count(len(data.y), 'row')}, {count(len(data.X.columns), 'predictor')}"
    return printable(f"{data.name}: {data.target} from {size}")


def folds_title(result: CrossValidation, seed: int) -> str:
    folds = len(set(result.folds))
    if folds == len(result.folds):
        return "leave-one-out cross-validation"
    return f"{folds}-fold cross-validation (seed {seed})"


def threshold_line(threshold: float | None, positive: Label) -> str:
    if threshold is None:
        return ""
    return f"Predicting {printable(positive)} where its probability exceeds {threshold:g}."


def confusion_table(confusion: Mapping[Label, Mapping[Label, int]]) -> str:
    if not confusion or len(confusion) > MOST_CLASSES:
        return ""
    rows = [[actual, *row.values()] for actual, row in confusion.items()]
    return table([["actual \\ predicted", *confusion], *rows])


def scores_table(parts: Mapping[str, Evaluation]) -> str:
    """A column for each set of rows."""
    first = next(iter(parts.values()))
    rows = [
        [metric_title(m, first.positive), *[score(m, part.scores[m]) for part in parts.values()]]
        for m in first.scores
    ]
    return table([["", *parts], *rows])


def evaluation_json(evaluation: Evaluation) -> dict[str, Any]:
    result: dict[str, Any] = {"rows": evaluation.rows, **evaluation.scores}
    if evaluation.confusion:
        result.update(confusion=evaluation.confusion, positive=evaluation.positive)
    return result


def validation_json(result: CrossValidation) -> dict[str, Any]:
    if result.error:
        return {"mean": None, "error": error_json(result.error)}
    return {"mean": result.mean, "standard_error": result.standard_error, "scores": result.scores}


def error_json(error: DiscrimError) -> dict[str, str]:
    return {"code": error.code, "message": error.message}


def with_reasons(rows: list[list[str]], reasons: list[DiscrimError | None], left: int = 1) -> str:
    """A table under a header row, in which a row that failed ends with its reason."""
    from textwrap import fill

    header, *lines = table(rows, left, width=10_000).split("\n")
    indent = " " * (max(map(len, table([row[:left] for row in rows], left).split("\n"))) + 2)
    for i, reason in enumerate(reasons):
        if reason:
            start = lines[i].ljust(len(indent))
            text = printable(f"not fitted: {reason}")
            lines[i] = fill(text, 100, initial_indent=start, subsequent_indent=indent + "  ")
    return "\n".join([header, *lines])
