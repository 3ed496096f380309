"""What all models share: parameters, the checks on input, and the questions that each must answer.

A model's own file declares its parameters, and supplies the methods under "For each model".
Other folders use only the names without a leading underscore, and never ask which model they have.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from ..blocks import Block, as_html, as_text
from ..errors import DiscrimError, listing, quote
from ..fast.metrics import r_squared
from ..inputs import checks, shapes
from ..inputs.frame import Frame, Levels, coded_names, coded_sources
from ..inputs.limits import check_answer_size
from ..inputs.parameters import Parameter, Signature, one_of, positive_class, priors_for, share
from ..maths.arithmetic import Label, Matrix, Vector
from ..maths.metrics import accuracy
from . import scikit_learn
from .answers import Answers, ChunkedAnswers, ScoredAnswers, finite_scores, needs_chunks
from .saved_state import Field, Sizes, State, read_fields
from .titles import decision_line, heading

if TYPE_CHECKING:
    from .folds import Folds, Part
    from .reference import Exact, Reference
    from .work import Size

M = TypeVar("M", bound="Model")
C = TypeVar("C", bound="Classifier")
T = TypeVar("T")


def like(X: Any, result: T) -> T:
    """Arrays or frames in, arrays out; lists in, lists out."""
    converted: T = shapes.as_array(result, shapes.is_array(X))
    return converted


class Contender(NamedTuple):
    """A line of `compare`: a model, and the values to tune it over, if any."""

    model: Model
    grid: Mapping[str, Sequence[Any]]


class Model(scikit_learn.Estimator):
    """What a fit learns is kept in attributes whose names end in an underscore."""

    name: ClassVar[str]  # in commands and saved files
    title: ClassVar[str]  # in printouts
    parameters: ClassVar[dict[str, Parameter]] = {}  # collected from the class's body
    every_level: ClassVar[bool] = False  # whether a text column's first level gets a 0/1 column
    takes_text: ClassVar[bool] = False  # whether text columns are left as they are
    may_be_left_out: ClassVar[bool] = False  # of `compare`, on a table where it would be slow

    saved_fields: ClassVar[Mapping[str, Field]] = {}  # the parts of `fit_` that a file holds
    __signature__ = Signature()

    # For the checker.
    aliases: ClassVar[tuple[str, ...]] = ()  # words that others put in the name of such a class
    tolerance: ClassVar[float] = 1e-9  # how near the exact answers right code in floats comes
    iterative: ClassVar[bool] = False  # whether the fit is a search, with no closed form
    discrete: ClassVar[bool] = False  # whether it can only answer for rows that it has seen

    # For `explain`: the largest table that `maths` handles in a few seconds.
    max_exact_cells: ClassVar[int] = 300_000  # to fit: rows × predictors × classes (at least 2)
    max_exact_products: ClassVar[float] = float("inf")  # to fit a covariance: rows × predictors²
    max_exact_predictors: ClassVar[int] = 40  # to fit, or even to predict one row

    params_: dict[str, Any]  # the parameters, checked, as they were when fitted
    n_features_in_: int
    features_: Sequence[str] | None  # the names of the columns of X, if it had any
    levels_: Levels
    fills_: Mapping[str, Any] | None  # what stands in for a missing cell, if anything does
    recipe_: Mapping[str, Any]  # how the training table was read, for reading others alike
    sources_: Sequence[str] | None  # if X came already coded: the user's column behind each
    fit_: Any  # the record of what was learned
    class_weights_: Mapping[Label, float] | None = None  # from `compare`; see `Answers.weighted`
    _fitted_to_array_ = False

    def __init_subclass__(cls) -> None:
        declared = {name: p for name, p in vars(cls).items() if isinstance(p, Parameter)}
        cls.parameters = {**cls.parameters, **declared}

    def __init__(self, *values: Any, **params: Any) -> None:
        names = list(self.parameters)
        unknown = set(params) - set(names[len(values) :])
        if unknown or len(values) > len(names):
            problem = f"{type(self).__name__}() takes {listing(names) or 'nothing'}"
            raise TypeError(f"{problem}; the data go to fit(X, y)")
        defaults = {name: parameter.default for name, parameter in self.parameters.items()}
        vars(self).update({**defaults, **dict(zip(names, values)), **params})

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, as given to the constructor."""
        return {name: getattr(self, name) for name in self.parameters}

    def set_params(self: M, **params: Any) -> M:
        """Change parameters. A fit made with the old ones is discarded."""
        for name in params:
            one_of(f"{type(self).__name__} parameter", name, list(self.parameters))
        if params:
            self._discard_fit()
            vars(self).update(params)
        return self

    def checked_params(self) -> dict[str, Any]:
        """The parameters in plain Python form, or the refusal of one."""
        values = list(self.get_params().values())
        if len(values) > 1 and all(map(shapes.is_row, values[:2])):
            name = type(self).__name__
            problem = f"{name}(X, y) takes the data for parameters; write {name}().fit(X, y)"
            raise DiscrimError("bad-parameter", problem)
        return {name: p.check(name, getattr(self, name)) for name, p in self.parameters.items()}

    def per_class_params(self) -> dict[str, Any]:
        """Those that were given and hold a probability for each class, such as the priors."""
        values = {name: getattr(self, name) for name, p in self.parameters.items() if p.per_class}
        return {name: value for name, value in values.items() if value is not None}

    def copy(self: M, **params: Any) -> M:
        """An unfitted model like this one, with some parameters changed."""
        return type(self)(**self.get_params()).set_params(**params)

    def fit(self: M, X: Any, y: Any) -> M:
        """Learn from the rows of X and their targets y. A refusal leaves the model as it was."""
        frame, y = self.training_data(X, y)
        fitted = self.for_columns(frame)
        fitted._fit(fitted.coded(frame), y)
        fitted._fitted_to_array_ = shapes.is_array(X)
        return self._adopt_fit(fitted)

    def predict(self, X: Any) -> list[Any]:
        """One prediction for each row."""
        return like(X, self.answers(X).predictions)

    def answers(self, X: Any) -> Answers:
        """Predictions and probabilities together, computed in one pass."""
        return self._answers(self.queries(X))

    def reference(self, X: Any = None, y: Any = None, kind: Any = None) -> Reference:
        """The same fit by `maths`, on the rows that this model was fitted to.

        Without those, `maths` starts from the estimates that the model holds. `kind` is Fraction
        (the default), Decimal or float. `maths` refuses nothing and drops no column, so those
        decisions are this model's.
        """
        from fractions import Fraction

        from ..maths.exact import as_written

        self.require_fit()
        if len(self.dropped_) == len(self.predictors_):  # no number is left to set the type
            kind = Fraction
        exact = partial(as_written, kind=kind or Fraction)
        if X is None:
            return self._reference_of_fit(exact)
        frame = self.queries(X)
        return self._reference(exact(frame), self.checked_targets(y, len(frame)), exact)

    @property
    def predictors_(self) -> list[str]:
        """The names of the columns that the model sees, after text is coded as 0/1."""
        names = self.features_ or [f"x{j + 1}" for j in range(self.n_features_in_)]
        return coded_names(names, {} if self.takes_text else self.levels_, self.every_level)

    @property
    def dropped_(self) -> list[int]:
        """The positions of the redundant predictors, which the fit left out."""
        return list(getattr(getattr(self, "fit_", None), "dropped", ()))

    def source_columns(self) -> Sequence[Any]:
        """For each predictor, the user's column that it is from: its name, or else its position."""
        if self.features_ is None:
            return range(self.n_features_in_)
        levels = {} if self.takes_text else self.levels_
        return self.sources_ or coded_sources(self.features_, levels, self.every_level)

    def _attribute(self, values: T) -> T:
        """A fitted attribute, which is an array if the model was fitted to one."""
        result: T = shapes.as_array(values, self._fitted_to_array_)
        return result

    @property
    def is_given(self) -> bool:
        """Whether the estimates were stated, as by `LDA.given`, and not learned from rows."""
        return False

    @property
    def stored_rows(self) -> int:
        """How many training rows a prediction goes through. Most models keep only estimates."""
        return 0

    def decision(self, threshold: Any, positive: Label) -> tuple[float | None, Label]:
        """A classifier's threshold and positive class: those asked for, or else its own."""
        if (threshold, positive) != (None, None):
            raise DiscrimError("bad-parameter", "regression has no threshold and no positive class")
        return None, None

    def class_normals(self) -> list[tuple[Vector, Matrix]]:
        """Each class's mean and covariance, if the model takes the classes to be normal."""
        return []

    def notices(self) -> list[str]:
        """What the user should be told about this fit."""
        names = listing(self.predictors_[j] for j in self.dropped_)
        why = "as constant, or a combination of earlier columns"
        return [f"dropped {names} {why}"] if names else []

    def __repr__(self) -> str:
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = [f"{n}={v}" for n, v in shown.items() if v != repr(self.parameters[n].default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def blocks(self, table: str = "") -> list[Block]:
        """The tables that `fit` prints. `table` describes the data that it was fitted to."""
        return [heading(self, table), *self.estimate_tables()]

    def _printout(self) -> list[Block]:
        try:
            self.require_fit()
        except DiscrimError:
            return [Block(repr(self))]
        return [*self.blocks(), *map(Block, self.notices())]

    def __str__(self) -> str:
        return as_text(self._printout())

    def _repr_html_(self) -> str:
        return as_html(self._printout())

    # From what the user passed to checked, coded columns.

    def training_data(self, X: Any, y: Any) -> tuple[Frame, Sequence[Any]]:
        frame = checks.training_frame(X, self.takes_text)
        return frame, self.checked_targets(y, len(frame))

    def checked_targets(self, y: Any, n: int) -> Sequence[Any]:
        return checks.targets(y, n)

    def for_columns(self: M, X: Frame) -> M:
        """A copy that knows its parameters and its columns, and is ready to fit or `restore`."""
        model = self.copy()
        model.params_ = self.checked_params()
        model.n_features_in_, model.features_, model.levels_ = len(X.columns), X.names, X.levels
        model.fills_, model.recipe_ = X.fills() if X.fill else None, X.recipe
        model.sources_ = X.sources
        return model

    def coded(self, X: Frame) -> Frame:
        """X as this fitted model's formulas take it: gaps filled, and text as 0/1."""
        X = X.filled(self.fills_ or {})
        return X if self.takes_text else X.coded(self.every_level)

    def queries(self, X: Any) -> Frame:
        """New rows, checked against the training columns, and coded."""
        self.require_fit()
        return self._checked_queries(X)

    def _checked_queries(self, X: Any) -> Frame:
        columns = self.n_features_in_, self.features_, self.levels_
        return self.coded(checks.query_frame(X, *columns, self.takes_text, self.fills_))

    def require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            self.checked_params()
            raise DiscrimError("not-fitted", f"{self!r} is not fitted; call fit(X, y) first")

    def _adopt_fit(self: M, fitted: M) -> M:
        self._discard_fit()
        vars(self).update(vars(fitted))
        return self

    def _discard_fit(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    # Saving and loading.

    def state(self) -> State:
        """What a saved file must hold, as JSON values."""
        return {name: getattr(self.fit_, name) for name in self.saved_fields}

    def restore(self, state: State) -> None:
        """The reverse of `state`, on a copy from `for_columns`."""
        self._restore(**read_fields(self.saved_fields, state, self._saved_sizes()))

    def _saved_sizes(self) -> Sizes:
        return {"K": len(getattr(self, "labels_", ())), "p": len(self.predictors_)}

    # For each model. X is checked and coded.

    def _fit(self, X: Frame, y: Sequence[Any]) -> None:
        """Set `fit_`, the record of what was learned, and a classifier's `labels_`."""
        raise NotImplementedError

    def _answers(self, X: Frame) -> Answers:
        raise NotImplementedError

    def _reference(self, X: Matrix, y: Sequence[Any], exact: Exact) -> Reference:
        """Run this model's file of `maths`. X is exact already; `exact` makes anything else so."""
        raise NotImplementedError

    def _reference_of_fit(self, exact: Exact) -> Reference:
        """Likewise without the rows, from the estimates in `fit_`."""
        raise DiscrimError("bad-parameter", f"{self!r} needs its training rows for this")

    def estimates(self) -> dict[str, Any]:
        """What was learned, as the keys of `fit --json`."""
        return {}

    def estimate_tables(self) -> list[Block]:
        """What was learned, as the tables that R prints."""
        return []

    def _restore(self, **saved: Any) -> None:
        """Set `fit_` from the checked values of `saved_fields`."""
        raise NotImplementedError

    @classmethod
    def contenders(cls, X: Frame, y: Sequence[Any]) -> list[Contender]:
        """This model's lines in `compare`, for these training rows."""
        return [Contender(cls(), {})]

    @classmethod
    def brief_contenders(cls, X: Frame, y: Sequence[Any]) -> list[Contender]:
        """The same with only the likeliest and quickest candidates, for a heavy table."""
        return cls.contenders(X, y)

    def work(self, size: Size) -> float:
        """Roughly that of one fold of a cross-validation."""
        return 300 * size.columns * (size.rows / 4 + size.queries * size.classes)

    @classmethod
    def fold_shortcuts(cls, candidates: Sequence[Any], folds: Folds) -> Iterable[Iterable[Part]]:
        """For each candidate in turn, the folds' answers that it has a quicker way to compute.

        They must equal those of a fresh fit. Any fold that is left out is refitted.
        """
        return [()] * len(candidates)


class Regressor(Model):
    """A model that predicts a number."""

    _estimator_type = "regressor"

    def score(self, X: Any, y: Any) -> float:
        """R²."""
        predictions = self.answers(X).predictions
        r2 = r_squared(checks.targets(y, len(predictions)), predictions)
        if r2 is None:
            raise DiscrimError("bad-value", "y is the same in every row, so R^2 is undefined")
        return r2


class Classifier(Model):
    """A model that predicts classes, with a probability for each."""

    _estimator_type = "classifier"

    labels_: list[Label]  # the sorted classes, always as a list
    threshold_: float | None = None
    positive_: Label = None

    @property
    def classes_(self) -> list[Label]:
        """The sorted classes."""
        return self._attribute(list(self.labels_))

    def decision(self, threshold: Any, positive: Label) -> tuple[float | None, Label]:
        threshold = self.threshold_ if threshold is None else share("threshold", threshold)
        return threshold, self.positive_ if positive is None else positive

    def set_threshold(self: C, threshold: float | None, positive: Label = None) -> C:
        """Make this cut-off the fitted model's own, so that it is used and saved from now on."""
        self.require_fit()
        label = self.labels_[positive_class(positive, self.labels_)]
        self.threshold_ = None if threshold is None else share("threshold", threshold)
        self.positive_ = label
        return self

    def predict(self, X: Any, threshold: Any = None, positive: Label = None) -> list[Label]:
        """The likeliest class; or the positive class wherever it exceeds a given threshold."""
        return like(X, self.answers(X, threshold, positive).predictions)

    def answers(self, X: Any, threshold: Any = None, positive: Label = None) -> Answers:
        rows = self.queries(X)
        if isinstance(rows, Frame) and needs_chunks(rows, self.labels_):
            answers: Answers = ChunkedAnswers(self.labels_, self._answers, rows)
        else:
            answers = self._answers(rows)
        threshold, positive = self.decision(threshold, positive)
        k = self.positive_index(positive)
        if self.class_weights_:
            answers = answers.weighted(self.class_weights_)
        return answers if threshold is None else answers.cut_off(threshold, k)

    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, the probability of each of `classes_`."""
        return like(X, self.answers(X).probabilities)

    def score(self, X: Any, y: Any) -> float:
        """The accuracy."""
        predictions = self.answers(X).predictions
        actual = checks.labels(y, len(predictions))
        for label in dict.fromkeys(actual):
            if not checks.comparable(label, self.labels_[0]):  # "1" against 1 would just score 0
                problem = f"y holds {quote(label)}, but the classes are {listing(self.labels_)}"
                raise DiscrimError("bad-value", f"{problem}; give labels of the same type")
        return accuracy(actual, predictions)

    def blocks(self, table: str = "") -> list[Block]:
        return [*super().blocks(table), Block(decision_line(self))]

    def positive_index(self, positive: Label = None) -> int:
        """The position of the positive class: the one named, else the model's own or the last."""
        return positive_class(self.positive_ if positive is None else positive, self.labels_)

    def checked_targets(self, y: Any, n: int) -> Sequence[Label]:
        return checks.labels(y, n)

    def _given_priors(self) -> list[float] | None:
        """The parameter `priors`, if it was given, in the order of `labels_`."""
        if self.params_["priors"] is not None:
            self.params_["priors"] = priors_for(self.params_["priors"], self.labels_)
        given: list[float] | None = self.params_["priors"]
        return given


class ScoringClassifier(Classifier):
    """A classifier whose probabilities come from scores on the log scale."""

    def predict_log_proba(self, X: Any) -> list[list[float]]:
        """The logs of the probabilities, finite even where those underflow to 0."""
        return like(X, self.answers(X).log_probabilities())

    def _scores(self, X: Frame) -> Sequence[Vector]:
        """log(π_k f_k(x)) for each row and class, up to a constant for the row."""
        raise NotImplementedError

    def _answers(self, X: Frame) -> Answers:
        return ScoredAnswers(self.labels_, finite_scores(self._scores, X))

    def _score_table(self, X: Any, scores_of: Callable[[Matrix], Matrix]) -> list[list[float]]:
        """Scores as a user sees them, a row for each row of X. `scores_of` works by columns."""
        rows = self.queries(X)
        check_answer_size(len(rows), self.labels_)
        scores = finite_scores(lambda rows: Frame(scores_of(rows.columns)), rows)
        return like(X, list(map(list, scores)))
