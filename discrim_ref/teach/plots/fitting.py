"""The models of a figure: checked, fitted as copies, and given a panel each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, TypeVar

from ...errors import DiscrimError, listing
from ...inputs import parameters
from ...inputs.frame import Frame
from ...maths.arithmetic import Matrix, Vector
from ...models.base import Model
from ...models.titles import model_title
from ...text import count
from .chart import refusal, size_for
from .figure import Panel
from .observations import one_or_more

M = TypeVar("M", bound=Model)
MAX_MODELS = 12


def checked(models: Any, kind: type[M], example: str) -> list[M]:
    """One model or several, as copies."""
    models = one_or_more(models)
    if not 0 < len(models) <= MAX_MODELS:
        raise parameters.refusal("the number of models", f"from 1 to {MAX_MODELS}", len(models))
    for model in models:
        if not isinstance(model, kind):
            raise parameters.refusal("a model for this plot", f"one such as {example}", model)
        model.checked_params()
    return [copy(model) if is_given(model) else model.copy() for model in models]


def is_given(model: Model) -> bool:
    """Whether its estimates were stated, as by `LDA.given`, and so must not be fitted afresh."""
    return getattr(model, "counts_", ()) is None


def fitted(model: M, X: Frame, y: Sequence[Any]) -> M:
    if not is_given(model):
        return model.fit(X, y)
    classes, p = getattr(model, "labels_", []), len(model.predictors_)
    if set(classes) != set(y) or p != len(X.columns):
        has = f"the classes {listing(classes)} and {count(p, 'predictor')}"
        wanted = f"{listing(sorted(set(y)))} and {len(X.columns)}"
        raise DiscrimError("bad-shape", f"the given model has {has}, but the plot has {wanted}")
    return model


def normals(model: Any) -> list[tuple[Vector, Matrix]]:
    """Each class's mean and covariance, if the model takes the classes to be normal."""
    if hasattr(model, "covariances_"):
        return list(zip(model.means_, model.covariances_))
    diagonals = [
        [[s2 * (i == j) for j in range(len(row))] for i, s2 in enumerate(row)]
        for row in getattr(model, "variances_", ())
    ]
    return list(zip(getattr(model, "means_", ()), diagonals))


def points(model: Model, *columns: Sequence[float]) -> Frame:
    """Places in a chart, as rows to ask a fitted model about."""
    return Frame(columns, model.features_)


def side_by_side(
    models: Sequence[M], X: Frame, y: Sequence[Any], draw: Callable[[M], Panel]
) -> list[Panel]:
    """A panel for each model, or the reason that it has none. One of them must fit."""
    panels, errors = [], []
    for model in models:
        try:
            panels.append(draw(fitted(model, X, y)))
        except DiscrimError as error:
            panels.append(refusal(model_title(model), error, size_for(len(models))))
            errors.append(error)
    if len(errors) == len(models):
        raise errors[0]
    return panels
