"""Linear regression by least squares (SPEC 5.5)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import fsum, hypot, isfinite, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from ...blocks import Block
from ...errors import DiscrimError
from ...fast.distributions import f_tail, t_tails
from ...fast.linalg import Matrix, Vector
from ...fast.regression import least_squares as engine
from ...fast.regression.basis import Lines, medians
from ...inputs import parameters
from ...inputs.frame import Frame
from ...inputs.limits import MOST_PREDICTORS
from ...maths import least_squares
from ...text import count, figure
from ..answers import Answers
from ..base import Contender, Regressor
from ..reference import Exact, Outputs, Reference
from ..saved_state import State, expect, is_count, vector
from . import coefficients
from .coefficients import ExactColumns

if TYPE_CHECKING:
    from ..folds import Folds

PLENTY = 10  # rows for each coefficient


class Fit(NamedTuple):
    line: Lines
    standard_errors: Vector | None
    n: int
    unexplained: float  # the root of the residual sum of squares
    spread: float  # the root of y's sum of squares about its mean


class LinearRegression(Regressor):
    """ŷ = `intercept_` + `coef_` · x, with the least sum of squared errors + ridge · ‖coef‖².

    With `standardize`, the ridge acts on the coefficients of the standardised columns.

    >>> model = LinearRegression().fit([26, 28, 28, 29, 33, 35], [35, 33, 37, 41, 44, 44])
    >>> round(model.coef_[0], 4), round(model.p_values_[1], 4), round(model.r_squared_, 4)
    (1.1898, 0.0242, 0.7571)
    """

    name, title = "linear", "Linear regression"
    aliases = ("linear",)
    max_exact_cells, max_exact_predictors = 60_000, 100
    ridge = coefficients.RIDGE
    standardize = parameters.STANDARDIZE

    fit_: Fit

    @property
    def intercept_(self) -> float:
        return self.fit_.line.coefficients()[0][0]

    @property
    def coef_(self) -> list[float]:
        return self._result(self.fit_.line.coefficients()[0][1:])

    @property
    def standard_errors_(self) -> list[float] | None:
        """The intercept's first, and 0 for a dropped column. None with a ridge, or if n ≤ p + 1."""
        return None if self.fit_.standard_errors is None else list(self.fit_.standard_errors)

    @property
    def t_values_(self) -> list[float | None] | None:
        errors = self.fit_.standard_errors
        return coefficients.ratios(self.fit_.line.coefficients()[0], errors) if errors else None

    @property
    def p_values_(self) -> list[float | None] | None:
        values, df = self.t_values_, self.degrees_of_freedom_
        return values and [None if t is None else t_tails(t, df) for t in values]

    @property
    def degrees_of_freedom_(self) -> int:
        """Of the residuals: the rows, less one for the intercept and each kept column."""
        return self.fit_.n - 1 - len(self.fit_.line.centres) + len(self.dropped_)

    @property
    def residual_standard_error_(self) -> float | None:
        if self.fit_.standard_errors is None:
            return None
        return self.fit_.unexplained / sqrt(self.degrees_of_freedom_)

    @property
    def r_squared_(self) -> float | None:
        """On the training rows. None if y is constant."""
        return 1 - (self.fit_.unexplained / self.fit_.spread) ** 2 if self.fit_.spread else None

    @property
    def adjusted_r_squared_(self) -> float | None:
        if self.r_squared_ is None or self.fit_.standard_errors is None:
            return None
        return 1 - (1 - self.r_squared_) * (self.fit_.n - 1) / self.degrees_of_freedom_

    @property
    def f_statistic_(self) -> float | None:
        """For the hypothesis that every coefficient is 0."""
        sigma, kept = self.residual_standard_error_, self.fit_.n - 1 - self.degrees_of_freedom_
        if not (sigma and kept):
            return None
        ratio = self.fit_.spread / sigma
        return max(0.0, ratio * ratio - self.degrees_of_freedom_) / kept

    def _fit(self, X: Frame, y: Sequence[float]) -> None:
        ridge, scales = self.params_["ridge"], coefficients.scales_for(self.params_, X)
        directions = coefficients.directions_for(X, ridge, scales)
        design, R = directions.design, directions.penalty(ridge, scales)
        factor = engine.penalised(design.gram([1.0] * len(X)), R)
        theta, residuals = engine.solve(design, y, factor, R)
        unexplained, df, errors = hypot(*residuals), len(X) - design.width, None
        if not ridge and df > 0:
            sigma = unexplained / sqrt(df)
            errors = [sigma * factor.standard_error(c) for c, _ in directions.terms()]
        self.dropped_ = directions.dropped
        self.fit_ = Fit(directions.lines([theta]), errors, len(X), unexplained, spread(y))

    def _answers(self, X: Frame) -> Answers:
        (predictions,) = self.fit_.line.values(X.columns)
        if not all(map(isfinite, predictions)):
            raise DiscrimError("bad-value", "a row lies so far out that its prediction overflows")
        answers = Answers(predictions)
        answers.dropped = self.dropped_
        return answers

    def estimates(self) -> dict[str, Any]:
        names = (
            "intercept coef standard_errors t_values p_values residual_standard_error "
            "degrees_of_freedom r_squared adjusted_r_squared f_statistic"
        )
        return {name: getattr(self, f"{name}_") for name in names.split()}

    def estimate_tables(self) -> list[Block]:
        (beta,), df = self.fit_.line.coefficients(), self.degrees_of_freedom_
        columns = beta, self.standard_errors_, self.t_values_, self.p_values_
        lines = [f"Multiple R-squared: {figure(self.r_squared_, 4)}"]
        if self.standard_errors_:
            lines[0] += f", adjusted R-squared: {figure(self.adjusted_r_squared_, 4)}"
            error = figure(self.residual_standard_error_, 4)
            lines.insert(0, f"Residual standard error: {error} on {count(df, 'degree')} of freedom")
        if (f := self.f_statistic_) is not None:
            kept = self.fit_.n - 1 - df
            p = coefficients.p_value(f_tail(f, kept, df))
            lines.append(f"F-statistic: {figure(f, 4)} on {kept:,} and {df:,} DF, p-value: {p}")
        return [Block("Coefficients", coefficients.table(self, "t", *columns)), *map(Block, lines)]

    def state(self) -> State:
        line, errors, n, *lengths = self.fit_
        summary = {"standard_errors": errors, "rows": n, "lengths": lengths}
        return {**coefficients.lines_state(line, self.dropped_), **summary}

    def restore(self, state: State) -> None:
        p, errors, n = len(self.predictors_), state["standard_errors"], state["rows"]
        line, self.dropped_ = coefficients.read_lines(state, 1, p)
        errors = None if errors is None else vector(errors, p + 1, "standard_errors")
        expect(is_count(n) and (errors is None or n > 1 + p - len(self.dropped_)), "rows")
        unexplained, about_mean = vector(state["lengths"], 2, "lengths")
        expect(0 <= unexplained <= 2 * about_mean, "lengths")
        self.fit_ = Fit(line, errors, n, unexplained, about_mean)

    @classmethod
    def contenders(cls, X: Frame, y: Sequence[float]) -> list[Contender]:
        """Least squares if it has the rows, and a tuned ridge if it has few to spare."""
        p, lines = X.coded_width(), []
        if p + 1 < len(X) and p <= MOST_PREDICTORS:
            lines.append(Contender(cls(), {}))
        if not lines or len(X) < PLENTY * p:
            ridges = coefficients.likely_ridges(X, 0.0005, 20)
            lines.append(Contender(cls(standardize=True), {"ridge": ridges}))
        return lines

    @classmethod
    def held_out(cls, candidates: Sequence[Any], folds: Folds) -> Iterator[Answers | DiscrimError]:
        from .linear_folds import held_out

        return held_out(candidates, folds)

    def _reference(self, X: Matrix, y: Sequence[float], exact: Exact) -> Reference:
        columns, y = ExactColumns(self, exact, X), exact(y)
        X = list(map(columns.row, X))
        fit, errors = least_squares.fit(X, y, exact(self.params_["ridge"])), None
        if self.standard_errors_:
            errors = columns.widened(least_squares.standard_errors(fit, X, y), dropped=None)
        return self._reference_to(fit, columns, standard_errors=errors)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        columns = ExactColumns(self, exact)
        return self._reference_to(least_squares.Fit(columns.beta(self.fit_.line)[0]), columns)

    def _reference_to(
        self, fit: least_squares.Fit, columns: ExactColumns, **more: Any
    ) -> Reference:
        def answer(query: Vector) -> Outputs:
            return {"predict": least_squares.predict(fit, columns.row(query))}

        intercept, *coef = columns.widened(fit.beta)
        estimates = {"dropped": self.dropped_, "intercept": intercept, "coef": coef, **more}
        return Reference(least_squares, fit, columns.row, estimates, answer)


def spread(y: Vector) -> float:
    (centre,) = medians([y])
    offset = fsum([v - centre for v in y]) / len(y)
    return hypot(*[v - centre - offset for v in y])
