"""All the estimates of any model's reference, as one table with a row for each number."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...models.base import Model
from ...models.reference import Outputs
from ..sheet.steps import Sheet


def estimate_rows(estimates: Outputs, model: Model) -> list[list[Any]]:
    """Rows such as ["means", class, predictor, value]. An unknown estimate gets 1, 2, ..."""
    classes, predictors = estimates.get("classes", []), model.predictors_
    per_class = [classes] if len(classes) > 2 else []  # Two classes share one set of coefficients.
    indices = {
        "priors": [classes],
        "means": [classes, predictors],
        "covariance": [predictors, predictors],
        "covariances": [classes, predictors, predictors],
        "distributions": [classes, predictors],
        "intercept": per_class,
        "coef": [*per_class, predictors],
        "standard_errors": [*per_class, ["intercept", *predictors]],
    }
    names = [name for name in estimates if name not in ("classes", "dropped")]
    return [
        [name, *row] for name in names for row in entries(estimates[name], indices.get(name, []))
    ]


def entries(value: Any, indices: Sequence[Sequence[Any]]) -> Iterator[list[Any]]:
    """Each number in nested lists, after the names of its place at each depth."""
    if isinstance(value, (list, tuple)):
        is_named = indices and len(indices[0]) == len(value)
        labels = indices[0] if is_named else getattr(value, "_fields", range(1, len(value) + 1))
        value = dict(zip(labels, value))
    if isinstance(value, dict):
        for label, part in value.items():
            yield from ([label, *row] for row in entries(part, indices[1:]))
    elif value is not None:
        yield [value]


def estimates_table(sheet: Sheet, rows: Sequence[Sequence[Any]]) -> None:
    """Each name has a cell of its own, so that long ones are shortened one by one."""
    left = max(map(len, rows)) - 1
    header = [*["estimate", "of", *[""] * left][:left], "value"]
    padded = [[*names, *[""] * (left - len(names)), value] for *names, value in rows]
    sheet.table(header, padded, "estimates", left)
