"""Whether `maths` can do a job in a few seconds, by the limits that the model declares.

A table's size is rows × predictors × classes, where a regression counts as two classes.
"""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import Any

from ...models.base import Model
from ...selection.plan import Plan

MAX_CV_PREDICTORS, MAX_CV_PREDICTIONS = 10, 2000  # Each prediction may invert a matrix.
MAX_FRACTION_SIZE, MAX_FRACTION_PREDICTORS = 5000, 6  # Beyond these, Fractions grow too long.


def number_type(model: Model, rows: int, predictors: int, classes: int, runs: int = 1) -> Any:
    """Fraction or Decimal, on which to fit the table `runs` times; None if it is too large.

    With no rows, this is for a prediction from estimates that the model holds.
    """
    size = runs * rows * predictors * max(classes, 2)
    if size > model.max_exact_cells or predictors > model.max_exact_predictors:
        return None
    if rows * predictors**2 > model.max_exact_products:
        return None
    is_small = size <= MAX_FRACTION_SIZE and predictors <= MAX_FRACTION_PREDICTORS
    iterates = model.iterative and rows > 0
    return Fraction if is_small and not iterates else Decimal


def for_prediction(model: Model, rows: int, classes: int) -> tuple[Any, bool]:
    """The type of number, and whether to fit the rows or start from what the model holds."""
    predictors = len(model.predictors_)
    if rows and (kind := number_type(model, rows, predictors, classes)):
        return kind, True
    return number_type(model, model.stored_rows, predictors, classes), False


def for_cross_validation(model: Model, plan: Plan, candidates: int) -> Any:
    """The type of number, or None. The table counts once for each held-out prediction."""
    predictions = len(plan.y) * len(plan.repeats) * candidates
    predictors = len(model.for_columns(plan.given).predictors_)
    if predictors > MAX_CV_PREDICTORS or predictions > MAX_CV_PREDICTIONS:
        return None
    return number_type(model, len(plan.y), predictors, len(plan.classes), runs=predictions)
