"""Why classes cannot be given normal densities, in the terms of the user's table."""

from __future__ import annotations

from collections.abc import Sequence

from ...errors import DiscrimError, quote
from ...fast.gaussian.fit import TooFewRows
from ...fast.gaussian.scores import SingularCovariance
from ...inputs.frame import column_name
from ...maths.arithmetic import Label
from ..base import Model


def predictor(model: Model, j: int) -> str:
    return column_name(model.predictors_ if model.features_ else None, j)


def leave_out(model: Model, j: int) -> str:
    """Advice that can be followed: one level of a text column cannot be left out alone."""
    source = model.source_columns()[j]
    is_coded = model.features_ and source != model.predictors_[j]
    return f"leave out {quote(source)}" if is_coded else "leave it out"


def singular(
    model: Model, classes: Sequence[Label], error: SingularCovariance, remedy: str
) -> DiscrimError:
    what = "constant" if error.constant else "a combination of earlier columns"
    where = "the classes" if error.group is None else f"class {quote(classes[error.group])}"
    problem = f"{predictor(model, error.column)} is {what} within {where}"
    advice = f"{leave_out(model, error.column)}, or {remedy}"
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
    remedy = "LDA pools the classes and needs fewer"
    if sum(counts) - len(counts) < error.least - 1:
        remedy = "RDA with shrinkage needs fewer"
    return DiscrimError(
        "too-few-rows",
        f"class {quote(classes[error.group])} has {counts[error.group]} of the {error.least} or "
        f"more rows that {what} of its own needs; {remedy}",
    )
