"""Why classes cannot be given normal densities, in the terms of the user's table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...errors import DiscrimError, quote
from ...fast.gaussian.fit import TooFewRows
from ...fast.gaussian.scores import Singular
from ...inputs.frame import coded_names, column_name
from ...maths.arithmetic import Label
from ..base import Model


def predictor(model: Model, j: int) -> str:
    return column_name(model.predictors_ if model.features_ else None, j)


def source_columns(model: Model) -> list[Any]:
    """For each predictor, the user's column that it was coded from: its name, or its position."""
    levels = {} if model.takes_text else model.levels_
    names: Sequence[object] = model.features_ or range(model.n_features_in_)
    return [name for name in names for _ in coded_names([str(name)], levels, model.every_level)]


def leave_out(model: Model, j: int) -> str:
    """Advice that can be followed: one level of a text column cannot be left out alone."""
    source = source_columns(model)[j]
    is_coded = source in model.levels_ and not model.takes_text
    return f"leave out {quote(source)}" if is_coded else "leave it out"


def singular(model: Model, classes: Sequence[Label], error: Singular, cure: str) -> DiscrimError:
    what = "constant" if error.constant else "a combination of earlier columns"
    where = "the classes" if error.group is None else f"class {quote(classes[error.group])}"
    problem = f"{predictor(model, error.column)} is {what} within {where}"
    advice = f"{leave_out(model, error.column)}, or {cure}"
    return DiscrimError("singular-covariance", f"{problem}; {advice}")


def too_few_rows(
    classes: Sequence[Label], counts: Sequence[int], error: TooFewRows, what: str = "a covariance"
) -> DiscrimError:
    if error.group is None:
        return DiscrimError(
            "too-few-rows",
            f"each of the {len(classes)} classes has one row, which shows no spread; "
            "some class needs a second row",
        )
    cure = "LDA pools the classes and needs fewer"
    if sum(counts) - len(counts) < error.least - 1:
        cure = "RDA with shrinkage needs fewer"
    return DiscrimError(
        "too-few-rows",
        f"class {quote(classes[error.group])} has {counts[error.group]} of the {error.least} or "
        f"more rows that {what} of its own needs; {cure}",
    )
