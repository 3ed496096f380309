"""What all models share: parameters, the checks at the door, and scikit-learn's conventions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from ..errors import DiscrimError
from ..maths import metrics
from ..maths.linalg import Vector
from ..maths.metrics import Label
from . import inputs, interop
from .answers import Answers, ScoredAnswers, check_answer_size, too_far
from .frame import Frame, Levels, coded_names
from .parameters import one_of, positive_class, share

M = TypeVar("M", bound="Model")
C = TypeVar("C", bound="Classifier")


class Model:
    """A subclass supplies `_checked_params`, `_fit` and `_answers`, on checked input."""

    name: ClassVar[str]  # in commands and saved files
    title: ClassVar[str]  # in printouts
    parameters: ClassVar[tuple[str, ...]] = ()
    _every_level: ClassVar[bool] = False  # whether a text column's first level gets a column
    _takes_text: ClassVar[bool] = False
    _in_sklearn = False  # whether scikit-learn made this copy

    params_: dict[str, Any]  # the parameters as they were when fitted
    n_features_in_: int
    features_: Sequence[str] | None  # the names of the columns of X, if it had any
    levels_: Levels

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, as given to the constructor."""
        return {name: getattr(self, name) for name in self.parameters}

    def set_params(self: M, **params: Any) -> M:
        """Change parameters. A fit made with the old ones is discarded."""
        for name in params:
            one_of(f"{type(self).__name__} parameter", name, self.parameters)
        if params:
            self._forget()
            vars(self).update(params)
        return self

    def fit(self: M, X: Any, y: Any) -> M:
        """Learn from the rows of X and their targets y. A refusal leaves the model as it was."""
        frame, y = self._training_data(X, y)
        fitted = self._begin(frame)
        fitted._fit(self._code(frame), y)
        return self._become(fitted)

    def predict(self, X: Any) -> list[Any]:
        """One prediction for each row."""
        return self.answers(X).predictions

    def answers(self, X: Any) -> Answers:
        """Predictions and probabilities together, for the work of one."""
        return self._answers(self._queries(X))

    @property
    def predictors_(self) -> list[str]:
        """The names of the columns that the model sees, after text is coded as 0/1."""
        names = self.features_ or [f"x{j + 1}" for j in range(self.n_features_in_)]
        return coded_names(names, {} if self._takes_text else self.levels_, self._every_level)

    def __repr__(self) -> str:
        defaults = type(self)().get_params()
        changed = [(k, v) for k, v in self.get_params().items() if repr(v) != repr(defaults[k])]
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in changed)})"

    def _checked_params(self) -> dict[str, Any]:
        return {}

    def _fit(self, X: Frame, y: Sequence[Any]) -> None:
        raise NotImplementedError

    def _answers(self, X: Frame) -> Answers:
        raise NotImplementedError

    def _targets(self, y: Any, n: int) -> Sequence[Any]:
        return inputs.targets(y, n)

    def _training_data(self, X: Any, y: Any) -> tuple[Frame, Sequence[Any]]:
        frame = inputs.training_frame(X, self._takes_text)
        return frame, self._targets(y, len(frame))

    def _code(self, X: Frame) -> Frame:
        return X if self._takes_text else X.coded(self._every_level)

    def _queries(self, X: Any) -> Frame:
        self._require_fit()
        shape = self.n_features_in_, self.features_, self.levels_
        return self._code(inputs.query_frame(X, *shape, self._takes_text))

    def _copy(self: M, **params: Any) -> M:
        """An unfitted model like this one, with some parameters changed."""
        return type(self)(**self.get_params()).set_params(**params)

    def _begin(self: M, X: Frame) -> M:
        """A copy that knows its parameters and its columns, and is ready for `_fit`."""
        model = self._copy()
        model.params_ = self._checked_params()
        model.n_features_in_, model.features_, model.levels_ = len(X.columns), X.names, X.levels
        return model

    def _become(self: M, fitted: M) -> M:
        self._forget()
        vars(self).update(vars(fitted))
        return self

    def _forget(self) -> None:
        """Discard the fit: the attributes whose names end in an underscore."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise DiscrimError("not-fitted", f"{self!r} is not fitted; call fit(X, y) first")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "params_")

    def __sklearn_tags__(self) -> Any:
        return interop.tags(isinstance(self, Classifier), hasattr(self, "transform"))

    def __sklearn_clone__(self: M) -> M:
        from copy import deepcopy

        clone = self._copy(**deepcopy(self.get_params()))
        clone._in_sklearn = True
        return clone


class Classifier(Model):
    """A model that predicts classes, with a probability for each."""

    classes_: list[Label]
    threshold_: float | None = None
    positive_: Label = None

    def set_threshold(self: C, threshold: float | None, positive: Label = None) -> C:
        """Make this cut-off the fitted model's own, so that it is used and saved from now on."""
        self._require_fit()
        label = self.classes_[positive_class(positive, self.classes_)]
        self.threshold_ = None if threshold is None else share("threshold", threshold)
        self.positive_ = label
        return self

    def predict(self, X: Any, threshold: Any = None, positive: Label = None) -> list[Label]:
        """The likeliest class; or the positive class wherever it exceeds a given threshold."""
        return self.answers(X, threshold, positive).predictions

    def answers(self, X: Any, threshold: Any = None, positive: Label = None) -> Answers:
        answers = super().answers(X)
        k = self._positive(positive)
        threshold = self.threshold_ if threshold is None else threshold
        if threshold is not None:
            answers.cut_off(share("threshold", threshold), k)
        return answers

    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, the probability of each of `classes_`."""
        rows = self.answers(X).probabilities
        return interop.Probabilities(rows) if self._in_sklearn else rows

    def score(self, X: Any, y: Any) -> float:
        """The accuracy."""
        predictions = self.predict(X)
        return metrics.accuracy(inputs.labels(y, len(predictions)), predictions)

    def _become(self: C, fitted: C) -> C:
        if self._in_sklearn and hasattr(fitted, "classes_"):
            fitted.classes_ = interop.Classes(fitted.classes_)
        return super()._become(fitted)

    def _positive(self, positive: Label) -> int:
        return positive_class(self.positive_ if positive is None else positive, self.classes_)

    def _targets(self, y: Any, n: int) -> Sequence[Label]:
        return inputs.labels(y, n)


class ScoringClassifier(Classifier):
    """A classifier whose probabilities come from scores on the log scale."""

    dropped_: list[int]

    def predict_log_proba(self, X: Any) -> list[list[float]]:
        """The logs of the probabilities, finite even where those underflow to 0."""
        return self.answers(X).log_probabilities()

    def _scores(self, X: Frame) -> Sequence[Vector]:
        raise NotImplementedError

    def _answers(self, X: Frame) -> Answers:
        return self._scored(self._scores, X)

    def _scored(self, scores_of: Callable[[Frame], Sequence[Vector]], X: Frame) -> ScoredAnswers:
        check_answer_size(len(X), self.classes_)
        try:
            scores = scores_of(X)
        except (OverflowError, ValueError):  # fsum's ways of saying that a sum is not finite
            raise too_far("a row") from None
        return ScoredAnswers(self.classes_, scores, self.dropped_)
