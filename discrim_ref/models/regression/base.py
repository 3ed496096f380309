"""What logistic and linear regression share: a ridge, and coefficients to print or save."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from math import log10
from typing import Any, NamedTuple

from ...errors import DiscrimError
from ...fast.linalg import Matrix, Vector
from ...fast.regression.basis import LinearFunctions
from ...fast.summaries import standard_deviation
from ...inputs import checks, parameters
from ...inputs.frame import Frame
from ...inputs.limits import MAX_PREDICTORS, check_predictors
from ...inputs.parameters import Parameter
from ...maths.arithmetic import Number
from ...text import figure
from ..base import Model
from ..saved_state import (
    RESIDUAL_STEPS,
    Sizes,
    counts,
    numbers,
    optional,
    positions,
    record,
    single,
)
from ..stretches import stretches

LINE_FIELDS = {
    "residuals": optional(RESIDUAL_STEPS),  # version 1 has none
    "centres": numbers("p"),
    "beta": numbers("coefficients", limit=1e200),
    "dropped": positions,
}
STRETCHES = 10  # of time, as clusters. Long ones are nearly independent of each other.


class Clusters(NamedTuple):
    """What the standard errors take to be independent, where that is not the rows."""

    number: int
    unit: str  # "groups" or "stretches of time"


CLUSTERS_FIELD = optional(record(Clusters, counts(), single(lambda unit: isinstance(unit, str))))


class Regression(Model):
    """Its `fit_` has the fields of `LINE_FIELDS`, and then its own."""

    ridge = Parameter(
        0.0,
        parameters.not_negative,
        "the penalty on the coefficients",
        usual=(0.0, 0.01, 0.1, 1.0, 10.0, 100.0),
    )
    standardize = parameters.STANDARDIZE

    @property
    def clusters_(self) -> Clusters | None:
        """With groups or time order, the standard errors are cluster-robust, over these."""
        clusters: Clusters | None = self.fit_.clusters
        return clusters

    def coded(self, X: Frame) -> Frame:
        """The groups stay, for the standard errors."""
        coded = super().coded(X)
        return coded if X.groups is None else coded.replace(groups=X.groups, time=X.time)

    def _clusters_remark(self) -> str:
        if not self.clusters_:
            return ""
        number, unit = self.clusters_
        return (
            f"The standard errors are cluster-robust: they take the {number:,} {unit} to be "
            "independent, and not the rows."
        )

    @property
    def _functions(self) -> LinearFunctions:
        """The prediction, or the log-odds of each class against the first."""
        fit = self.fit_
        return LinearFunctions(fit.residuals or (), fit.centres, self._in_rows(fit.beta))

    def _in_rows(self, entries: Sequence[float]) -> list[list[float]]:
        """Flat coefficients, as a row for each function."""
        return in_rows(entries, 1 + len(self.fit_.centres))

    def _saved_sizes(self) -> Sizes:
        sizes = super()._saved_sizes()
        return {**sizes, "coefficients": max(sizes["K"] - 1, 1) * (1 + sizes["p"])}

    def _scales(self, X: Frame) -> list[float]:
        """What each coefficient is multiplied by in the penalty, after the checks on X."""
        ridge = self.params_["ridge"]
        check_columns(X, ridge)
        return scales_of(X.columns, bool(ridge) and self.params_["standardize"])

    def _ridge_too_weak(self) -> DiscrimError:
        remedy = "raise it" if self.params_["standardize"] else "raise it, or standardize"
        return DiscrimError(
            "singular-covariance",
            f"a ridge of {self.params_['ridge']:g} is lost in rounding beside values of this size, "
            f"and without it there is no single best fit; {remedy}",
        )

    def _enough_digits(self) -> AbstractContextManager[Any]:
        """Where only the ridge makes a matrix invertible, Decimals need the digits to hold it."""
        from decimal import getcontext

        from ...maths.exact import long_decimals

        ridge = self.params_["ridge"]
        return long_decimals(getcontext().prec + (-int(log10(ridge)) if 0 < ridge < 1 else 0))


def clusters_of(X: Frame) -> tuple[Clusters | None, list[list[int]]]:
    """The clusters and their rows, if the rows are in time order or in two or more groups."""
    if X.groups is None:
        return None, []
    labels, unit = X.groups, "groups"
    if X.time:
        labels, unit = stretches(labels, min(STRETCHES, len(set(labels)))), "stretches of time"
    rows = list(checks.rows_by_label(labels).values())
    return (Clusters(len(rows), unit), rows) if 1 < len(rows) < len(X) else (None, [])


def check_columns(X: Frame, ridge: float) -> None:
    """With a ridge, the size of the problem is the smaller of the rows and the columns."""
    checks.check_squarable(X)
    if len(X) > MAX_PREDICTORS:
        check_predictors(len(X.columns))
    elif not ridge:
        check_predictors(len(X.columns), "use fewer columns, or a ridge")


def scales_of(columns: Matrix, standardize: bool) -> list[float]:
    """A constant column's coefficient is 0 under any penalty, so its scale can be 1."""
    return [standard_deviation(column) or 1.0 if standardize else 1.0 for column in columns]


def likely_ridges(X: Frame, least: float, most: float) -> list[float]:
    """The powers of ten between these multiples of the number of predictors, strongest first.

    The more standardised columns share the signal, the smaller each one's coefficient is.
    """
    p = X.coded_width()
    return [10.0**e for e in range(9, -9, -1) if least * p <= 10.0**e <= most * p]


def ratios(estimates: Vector, errors: Vector) -> list[float | None]:
    """z or t values. An estimate without an error has none."""
    return [estimate / error if error else None for estimate, error in zip(estimates, errors)]


def p_value_text(p: float | None) -> str:
    return "<2e-16" if p is not None and p < 2e-16 else figure(p, 3)


def coefficient_table(model: Model, letter: str, *columns: Sequence[Any] | None) -> list[list[str]]:
    """As R prints it: the estimates, and any standard errors, z or t values and p values."""
    layouts: list[tuple[str, Callable[[Any], str]]] = [
        ("Estimate", figure),
        ("Std. Error", figure),
        (f"{letter} value", lambda value: "-" if value is None else f"{value:.2f}"),
        (f"Pr(>|{letter}|)", p_value_text),
    ]
    cells = [[title, *map(show, c)] for (title, show), c in zip(layouts, columns) if c]
    rows = list(map(list, zip(["", "(Intercept)", *model.predictors_], *cells)))
    for j in model.dropped_:
        rows[2 + j][1:] = ["dropped"] + [""] * (len(cells) - 1)
    return rows


def flat(rows: Matrix) -> list[float]:
    return [entry for row in rows for entry in row]


def in_rows(entries: Sequence[Any], width: int) -> list[list[Any]]:
    return [list(entries[start : start + width]) for start in range(0, len(entries), width)]


class ExactColumns:
    """The columns that `maths` is given: those that are kept, divided by their scales."""

    def __init__(self, model: Model, exact: Callable[[Any], Any], X: Matrix = ()) -> None:
        from ...maths.arithmetic import sqrt
        from ...maths.estimates import variances

        self.exact, self.p, dropped = exact, len(model.predictors_), model.dropped_
        self.scales: dict[int, Number] = {j: 1 for j in range(self.p) if j not in dropped}
        if model.params_["standardize"] and len(X) > 1:
            self.scales = {j: sqrt(v) or 1 for j, v in enumerate(variances(X)) if j in self.scales}

    def row(self, x: Vector) -> Vector:
        return [self.exact(x[j]) / s for j, s in self.scales.items()]

    def widened(self, beta: Vector, dropped: Any = 0) -> list[Any]:
        """An intercept and coefficients, or their errors, for all columns in their own units."""
        kept = {j: b / s for (j, s), b in zip(self.scales.items(), beta[1:])}
        return [beta[0], *[kept.get(j, dropped) for j in range(self.p)]]

    def beta(self, functions: LinearFunctions) -> Matrix:
        """Fitted functions as intercepts and coefficients, with no rounding on the way."""
        from fractions import Fraction

        rows = []
        for at_centres, *slopes in self.exact(functions.beta):
            intercept = at_centres - sum(
                b * c for b, c in zip(slopes, self.exact(functions.centres))
            )
            for j, constant, terms in reversed(functions.residuals):
                intercept -= slopes[j] * self.exact(constant)
                for i, weight in terms:
                    slopes[i] -= slopes[j] * self.exact(Fraction(weight))  # as it was applied
            rows.append([intercept, *[slopes[j] * s for j, s in self.scales.items()]])
        return rows
