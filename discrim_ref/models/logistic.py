"""Logistic regression for two classes."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot, sqrt
from typing import Any

from ..errors import DiscrimError
from ..maths import logistic
from ..maths.linalg import Matrix, Vector, dot, identity
from ..maths.metrics import Label
from . import inputs, newton, parameters
from .base import ScoringClassifier
from .directions import Directions
from .far_rows import check_dropped
from .frame import Frame


class LogisticRegression(ScoringClassifier):
    """The log-odds of `classes_[1]` are `intercept_` + `coef_` · x.

    `ridge` adds ridge/2 · ‖coef‖² to the negative log-likelihood.

    >>> model = LogisticRegression().fit([1, 2, 3, 4, 5, 6], list("aababb"))
    >>> model.predict([3.4, 3.6])
    ['a', 'b']
    """

    name, title = "logistic", "Logistic regression"
    parameters = ("ridge",)

    # The fit works on columns centred on their medians, so that a large offset costs no digits.
    centres_: Vector
    beta_: Vector  # the log-odds at the centres, then `coef_`
    standard_errors_: list[float]  # of the intercept, then of each coefficient; 0 if dropped
    deviance_: float  # −2 × the log-likelihood
    steps_: list[Vector]  # [intercept, *coef] at the start and after each of Newton's steps

    def __init__(self, ridge: float = 0.0) -> None:
        self.ridge = ridge

    @property
    def coef_(self) -> list[float]:
        return list(self.beta_[1:])

    @property
    def intercept_(self) -> float:
        return self._uncentred(self.beta_)[0]

    def _uncentred(self, beta: Vector) -> Vector:
        return [beta[0] - dot(beta[1:], self.centres_), *beta[1:]]

    def _checked_params(self) -> dict[str, Any]:
        return {"ridge": parameters.not_negative("ridge", self.ridge)}

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        self.classes_ = inputs.classes_of(y)
        if len(self.classes_) > 2:
            problem = f"logistic regression takes two classes, not {len(self.classes_)}; use LDA"
            raise DiscrimError("bad-parameter", problem)
        inputs.check_squarable(X)
        ridge = self.params_["ridge"]
        self.centres_ = [sorted(column)[len(column) // 2] for column in X.columns]
        directions = Directions(X.columns, ridge)
        columns = directions.columns(self._design(X))
        signs = [1.0 if label == self.classes_[1] else -1.0 for label in y]
        path = newton.maximise(columns, signs, ridge)
        self.dropped_ = directions.dropped
        self.beta_ = directions.beta(path[-1])
        self.steps_ = [self._uncentred(directions.beta(theta)) for theta in path]
        eta = logistic.log_odds(columns, path[-1])
        self.deviance_ = 2 * logistic.loss(signs, eta, path[-1], ridge=0)
        if directions.left_out and self.deviance_ > 1e-9:  # else nothing is left to explain
            check_dropped(X, directions.left_out)
        self._measure_errors(directions, newton.information_factor(columns, eta, ridge))

    def _measure_errors(self, directions: Directions, L: Matrix) -> None:
        """Across the directions that were not searched, only the ridge has any curvature."""
        ridge = self.params_["ridge"]
        intercept = [1.0, *[-c for c in self.centres_]]
        self.standard_errors_ = []
        for c in [intercept, *identity(len(intercept))[1:]]:
            along, across = directions.split(c)
            unsearched = across / sqrt(ridge) if ridge else 0.0
            self.standard_errors_.append(hypot(logistic.standard_error(along, L), unsearched))

    def _design(self, X: Frame) -> Matrix:
        centred = [[x - c for x in column] for column, c in zip(X.columns, self.centres_)]
        return [[1.0] * len(X), *centred]

    def _scores(self, X: Frame) -> Sequence[Vector]:
        return [(0.0, eta) for eta in logistic.log_odds(self._design(X), self.beta_)]

    def log_odds(self, X: Any) -> list[float]:
        """η for each row."""
        return logistic.log_odds(self._design(self._queries(X)), self.beta_)
