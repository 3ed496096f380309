"""Linear regression by least squares (SPEC 5.5)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import hypot, isfinite, sqrt
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ...blocks import Block
from ...errors import DiscrimError
from ...fast.collinearity.residuals import ResidualStep
from ...fast.distributions import f_tail, t_tails
from ...fast.linalg import Matrix, Singular, Vector
from ...fast.regression.basis import Basis, penalised
from ...fast.regression.clustered import Sandwich
from ...fast.regression.least_squares import solve
from ...fast.regression.level_blocks import factored
from ...fast.summaries import spread
from ...inputs.frame import Frame
from ...inputs.limits import MAX_PREDICTORS
from ...maths import least_squares
from ...text import amount, count, figure
from ..answers import Answers
from ..base import Contender, Regressor
from ..reference import Exact, Outputs, Reference
from ..saved_state import counts, expect, numbers, optional
from .base import (
    CLUSTERS_FIELD,
    LINE_FIELDS,
    Clusters,
    ExactColumns,
    Regression,
    clusters_of,
    coefficient_table,
    likely_ridges,
    p_value_text,
    ratios,
)

if TYPE_CHECKING:
    from ..folds import Folds, Part
    from ..work import Size

MANY_COLUMNS = 100  # with fewer, the search for redundant ones is quick
AMPLE_ROWS = 10  # for each coefficient; with this many, a ridge seldom helps


class Fit(NamedTuple):
    residuals: Sequence[ResidualStep] | None
    centres: Vector
    beta: Vector
    dropped: Sequence[int]
    standard_errors: Vector | None
    rows: int
    lengths: Vector  # the roots of the residual sum of squares, and of y's about its mean
    clusters: Clusters | None


class LinearRegression(Regression, Regressor):
    """ŷ = `intercept_` + `coef_` · x, with the least sum of squared errors + ridge · ‖coef‖².

    Read the method in maths/least_squares.py. This class gets the same answers from
    fast/regression/least_squares.py.

    With `standardize`, the ridge acts on the coefficients of the standardised columns.

    >>> model = LinearRegression().fit([26, 28, 28, 29, 33, 35], [35, 33, 37, 41, 44, 44])
    >>> round(model.coef_[0], 4), round(model.p_values_[1], 4), round(model.r_squared_, 4)
    (1.1898, 0.0242, 0.7571)
    """

    name, title = "linear", "Linear regression"
    aliases = ("linear",)
    max_exact_cells, max_exact_predictors = 40_000, 100
    saved_fields: ClassVar = {
        **LINE_FIELDS,
        "standard_errors": optional(numbers("coefficients", limit=1e300)),
        "rows": counts(),
        "lengths": numbers(None, limit=1e300, signed=False),
        "clusters": CLUSTERS_FIELD,
    }

    fit_: Fit

    @property
    def intercept_(self) -> float:
        return self._functions.coefficients()[0][0]

    @property
    def coef_(self) -> list[float]:
        return self._attribute(self._functions.coefficients()[0][1:])

    @property
    def standard_errors_(self) -> list[float] | None:
        """The intercept's first, and 0 for a dropped column. None with a ridge, or if n ≤ p + 1."""
        return None if self.fit_.standard_errors is None else list(self.fit_.standard_errors)

    @property
    def t_values_(self) -> list[float | None] | None:
        errors = self.fit_.standard_errors
        return ratios(self._functions.coefficients()[0], errors) if errors else None

    @property
    def p_values_(self) -> list[float | None] | None:
        values = self.t_values_
        df = self.clusters_.number - 1 if self.clusters_ else self.degrees_of_freedom_
        return values and [None if t is None else t_tails(t, df) for t in values]

    @property
    def degrees_of_freedom_(self) -> int:
        """Of the residuals: the rows, less one for the intercept and each kept column."""
        return self.fit_.rows - 1 - len(self.fit_.centres) + len(self.dropped_)

    @property
    def residual_standard_error_(self) -> float | None:
        if self.fit_.standard_errors is None:
            return None
        return self.fit_.lengths[0] / sqrt(self.degrees_of_freedom_)

    @property
    def r_squared_(self) -> float | None:
        """On the training rows. None if y is constant."""
        unexplained, total = self.fit_.lengths
        return 1 - (unexplained / total) ** 2 if total else None

    @property
    def adjusted_r_squared_(self) -> float | None:
        if self.r_squared_ is None or self.fit_.standard_errors is None:
            return None
        return 1 - (1 - self.r_squared_) * (self.fit_.rows - 1) / self.degrees_of_freedom_

    @property
    def f_statistic_(self) -> float | None:
        """For the hypothesis that every coefficient is 0. It needs independent rows."""
        sigma, kept = self.residual_standard_error_, self.fit_.rows - 1 - self.degrees_of_freedom_
        if not (sigma and kept) or self.clusters_:
            return None
        ratio = self.fit_.lengths[1] / sigma
        return max(0.0, ratio * ratio - self.degrees_of_freedom_) / kept

    def _fit(self, X: Frame, y: Sequence[float]) -> None:
        ridge, scales = self.params_["ridge"], self._scales(X)
        basis = Basis(X.columns, ridge, scales)
        design, R = basis.design, basis.penalty(ridge, scales)
        try:
            factor = factored(penalised(design.gram([1.0] * len(X)), R), design)
        except Singular:
            raise self._ridge_too_weak() from None
        theta, residuals = solve(design, y, factor, R)
        unexplained, df, errors = hypot(*residuals), len(X) - design.width, None
        clusters, rows = clusters_of(X) if not ridge and df > 0 else (None, [])
        if clusters:
            sandwich = Sandwich(factor, design, [residuals], rows)
            errors = [sandwich.standard_error(c) for c, _ in basis.terms()]
        elif not ridge and df > 0:
            sigma = unexplained / sqrt(df)
            errors = [sigma * factor.standard_error(c) for c, _ in basis.terms()]
        steps, centres, [beta] = basis.functions([theta])
        lengths = unexplained, spread(y)
        self.fit_ = Fit(steps, centres, beta, basis.dropped, errors, len(X), lengths, clusters)

    def _answers(self, X: Frame) -> Answers:
        (predictions,) = self._functions.values(X.columns)
        if not all(map(isfinite, predictions)):
            raise DiscrimError("bad-value", "a row lies so far out that its prediction overflows")
        return Answers(predictions)

    def estimates(self) -> dict[str, Any]:
        names = (
            "intercept coef standard_errors t_values p_values residual_standard_error "
            "degrees_of_freedom r_squared adjusted_r_squared f_statistic clusters"
        )
        return {name: getattr(self, f"{name}_") for name in names.split()}

    def estimate_tables(self) -> list[Block]:
        (beta,), df = self._functions.coefficients(), self.degrees_of_freedom_
        columns = beta, self.standard_errors_, self.t_values_, self.p_values_
        lines = [f"Multiple R-squared: {figure(self.r_squared_, 4)}"]
        if (sigma := self.residual_standard_error_) is not None:
            lines[0] += f", adjusted R-squared: {figure(self.adjusted_r_squared_, 4)}"
            error = amount(sigma, 4)
            lines.insert(0, f"Residual standard error: {error} on {count(df, 'degree')} of freedom")
        if (f := self.f_statistic_) is not None:
            kept = self.fit_.rows - 1 - df
            p = p_value_text(f_tail(f, kept, df))
            lines.append(f"F-statistic: {figure(f, 4)} on {kept:,} and {df:,} DF, p-value: {p}")
        table = Block("Coefficients", coefficient_table(self, "t", *columns))
        return [table, *map(Block, filter(None, [self._clusters_remark(), *lines]))]

    def _restore(self, **saved: Any) -> None:
        self.fit_ = fit = Fit(**saved)
        expect(fit.standard_errors is None or self.degrees_of_freedom_ > 0, "rows")
        expect(len(fit.lengths) == 2 and fit.lengths[0] <= 2 * fit.lengths[1], "lengths")

    @classmethod
    def contenders(cls, X: Frame, y: Sequence[float]) -> list[Contender]:
        """Least squares if there are enough rows for it, and a tuned ridge if they are few."""
        p, lines = X.coded_width(), []
        if p + 1 < len(X) and p <= MAX_PREDICTORS:
            lines.append(Contender(cls(), {}))
        if not lines or len(X) < AMPLE_ROWS * p:
            ridges = likely_ridges(X, 0.0005, 20)
            lines.append(Contender(cls(standardize=True), {"ridge": ridges}))
        return lines

    @classmethod
    def brief_contenders(cls, X: Frame, y: Sequence[float]) -> list[Contender]:
        """Even a faint ridge saves the search for redundant columns, which is most of the work."""
        if X.coded_width() < MANY_COLUMNS:
            return cls.contenders(X, y)
        ridges = (
            likely_ridges(X, 0.0005, 0.5)[::2] if len(X) < AMPLE_ROWS * X.coded_width() else [0.1]
        )
        return [Contender(cls(standardize=True), {"ridge": ridges})]

    def work(self, size: Size) -> float:
        """Factoring ZᵀZ, which is quick for the levels of one text column if there is a ridge."""
        p = size.coded
        cubic = 4.5 * (p - size.levels) ** 2 * p if self.ridge else 12 * p**3
        return cubic + 300 * p * p + size.rows * (40 * p + 300 * size.columns)

    @classmethod
    def fold_shortcuts(cls, candidates: Sequence[Any], folds: Folds) -> Iterable[Iterable[Part]]:
        from .folds import linear_shortcuts

        return linear_shortcuts(candidates, folds)

    def _reference(self, X: Matrix, y: Sequence[float], exact: Exact) -> Reference:
        with self._enough_digits():
            columns, y = ExactColumns(self, exact, X), exact(y)
            X = list(map(columns.row, X))
            fit, errors = least_squares.fit(X, y, exact(self.params_["ridge"])), None
        if self.standard_errors_:
            errors = columns.widened(least_squares.standard_errors(fit, X, y), dropped=None)
        return self._reference_to(fit, columns, standard_errors=errors)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        columns = ExactColumns(self, exact)
        return self._reference_to(least_squares.Fit(columns.beta(self._functions)[0]), columns)

    def _reference_to(
        self, fit: least_squares.Fit, columns: ExactColumns, **more: Any
    ) -> Reference:
        def answer(query: Vector) -> Outputs:
            return {"predict": least_squares.predict(fit, columns.row(query))}

        intercept, *coef = columns.widened(fit.beta)
        estimates = {"dropped": self.dropped_, "intercept": intercept, "coef": coef, **more}
        return Reference(least_squares, fit, columns.row, estimates, answer)
