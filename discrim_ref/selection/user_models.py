"""A model of the user's own, which is any object with `fit` and `predict`, wrapped as one of ours.

It is given rows in the form that the user passed: lists, an array or a frame. The X of a data set
becomes lists of numbers, filled and coded as for LDA. Only copies of the model are ever fitted.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs import checks, parameters, shapes
from ..inputs.frame import Frame
from ..models.answers import Answers
from ..models.base import Classifier, Model, Regressor
from .metrics import METRICS, spelling
from .splits import take_rows

MAX_NUMERIC_CLASSES = 20  # whole numbers with more values than this are taken for a measurement


def wrap(model: Any, X: Any, y: Any, metric: Any) -> UserModel:
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise parameters.refusal("model", "an object with fit and predict, such as LDA()", model)
    X = X if isinstance(X, Frame) or hasattr(X, "shape") else shapes.as_list(X, "X")
    y = y if hasattr(y, "shape") else shapes.as_list(y, "y")
    wrapper = UserRegressor() if predicts_numbers(model, y, metric) else UserClassifier()
    wrapper.user_model, wrapper.user_X, wrapper.user_y = model, X, y
    wrapper.title = type(model).__name__
    if isinstance(wrapper, UserClassifier) and not callable(metric):
        wrapper.known = set(checks.labels(y, None))
    return wrapper


def predicts_numbers(model: Any, y: Any, metric: Any) -> bool:
    """Decided by a named metric; or else by the model's own tags; or else by the targets."""
    if isinstance(metric, str) and spelling(metric) in METRICS:
        return METRICS[spelling(metric)].regression
    kind = getattr(model, "_estimator_type", None)
    if hasattr(model, "__sklearn_tags__"):
        kind = model.__sklearn_tags__().estimator_type
    if kind or hasattr(model, "predict_proba"):
        return kind == "regressor"
    values = set(checks.labels(y, None))
    numbers = all(map(checks.is_number, values))
    return numbers and (len(values) > MAX_NUMERIC_CLASSES or any(v % 1 for v in values))


class UserModel(Model):
    """Unless X is a data set's, the folds see only row numbers, which `queries` looks up."""

    name = "user"
    title: str  # type: ignore[misc]
    user_model: Any
    user_X: Any
    user_y: Any

    def training_data(self, X: Any, y: Any) -> tuple[Frame, Sequence[Any]]:
        if isinstance(self.user_X, Frame):
            return super().training_data(self.user_X, self.user_y)
        rows = range(size(self.user_X))
        return Frame([rows]), self.checked_targets(self.user_y, len(rows))

    def copy(self: Any, **params: Any) -> Any:
        copied = copy(self)
        clone = getattr(self.user_model, "__sklearn_clone__", None)  # drops an earlier fit
        copied.user_model = model = clone() if clone else deepcopy(self.user_model)
        known = model.get_params() if hasattr(model, "set_params") else dir(model)
        for name, value in params.items():
            parameters.one_of(f"{self.title} parameter", name, [n for n in known if n[:2] != "__"])
            if hasattr(model, "set_params"):
                model.set_params(**{name: value})
            else:
                setattr(model, name, value)
        return copied

    def queries(self, X: Frame) -> Any:
        """The rows are fresh copies, so a model that changes them in place does no harm."""
        if isinstance(self.user_X, Frame):
            return list(X.filled(X.fills() if X.gaps else {}).coded(every_level=False))
        rows = take_rows(self.user_X, X.columns[0])
        return list(map(copy, rows)) if isinstance(rows, list) else rows

    def fit(self: Any, X: Frame, y: Sequence[Any]) -> Any:
        by_number = not isinstance(self.user_X, Frame)
        targets = take_rows(self.user_y, X.columns[0]) if by_number else list(y)
        self.user_model.fit(self.queries(X), targets)
        self.params_, self.labels_ = {}, checks.sorted_labels(y)
        return self

    def result_of(self, method: str) -> str:
        return f"the result of {self.title}.{method}"


class UserRegressor(UserModel, Regressor):
    def _answers(self, X: Any) -> Answers:
        found = checks.one_per_row(self.user_model.predict(X), size(X), self.result_of("predict"))
        return Answers(list(checks.numbers(found, self.result_of("predict"))))


class UserClassifier(UserModel, Classifier):
    known: set[Any] | None = None  # the labels of y; a metric of the user's own may take any

    def _answers(self, X: Any) -> Answers:
        found = checks.labels(self.user_model.predict(X), size(X), self.result_of("predict"))
        unknown = [label for label in found if self.known and label not in self.known]
        if unknown:
            raise DiscrimError(
                "bad-value",
                f"{self.title} predicts {quote(unknown[0])}, which is no class of y; "
                'if it predicts numbers, name a metric such as "rmse"',
            )
        return Answers(list(found), self.labels_, lambda: self._probabilities(X))

    def _probabilities(self, X: Any) -> list[list[float]]:
        """A row is a mapping, or follows the model's `classes_`, or else the sorted classes."""
        model, what = self.user_model, self.result_of("predict_proba")
        if not hasattr(model, "predict_proba"):
            problem = f"{self.title} has no predict_proba, which AUC, log loss and thresholds need"
            raise DiscrimError("bad-parameter", problem)
        order = shapes.as_list(getattr(model, "classes_", self.labels_), "classes_")
        table = []
        for row in checks.one_per_row(model.predict_proba(X), size(X), what):
            if not isinstance(row, Mapping):
                row = dict(zip(order, checks.one_per_row(row, len(order), f"a row in {what}")))
            table.append([parameters.not_negative(what, row.get(c, 0.0)) for c in self.labels_])
        return table


def size(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)
