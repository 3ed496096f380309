"""What logistic and linear regression share: a ridge, and coefficients to print or save."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...fast.linalg import Matrix, Vector
from ...fast.regression.basis import Directions, Lines, standard_deviation
from ...inputs import checks, parameters
from ...inputs.frame import Frame
from ...inputs.limits import LARGEST, MOST_PREDICTORS, check_predictors
from ...inputs.parameters import Parameter
from ...maths.arithmetic import Number
from ...text import figure
from ..base import Model
from ..saved_state import State, vector

RIDGE = Parameter(
    0.0,
    parameters.not_negative,
    "the penalty on the coefficients",
    usual=(0.0, 0.01, 0.1, 1.0, 10.0, 100.0),
)


def likely_ridges(X: Frame, least: float, most: float) -> list[float]:
    """The powers of ten between these multiples of the number of predictors, strongest first.

    The more standardised columns share the signal, the smaller each one's coefficient is.
    """
    p = X.coded_width()
    return [10.0**e for e in range(9, -9, -1) if least * p <= 10.0**e <= most * p]


def scales_for(params: Mapping[str, Any], X: Frame) -> list[float]:
    """What each coefficient is multiplied by in the penalty."""
    if params["standardize"] and params["ridge"]:
        return list(map(standard_deviation, X.columns))
    return [1.0] * len(X.columns)


def directions_for(X: Frame, ridge: float, scales: Vector, row: int | None = None) -> Directions:
    checks.check_squarable(X)
    if not ridge or len(X) > MOST_PREDICTORS:  # else the span of the rows is small enough
        advice = "use fewer columns" + ", or a ridge" * (len(X) <= MOST_PREDICTORS)
        check_predictors(len(X.columns), advice)
    return Directions(X.columns, ridge, scales, row)


def ratios(estimates: Vector, errors: Vector) -> list[float | None]:
    """z or t values. An estimate without an error has none."""
    return [estimate / error if error else None for estimate, error in zip(estimates, errors)]


def p_value(p: float | None) -> str:
    return "<2e-16" if p is not None and p < 2e-16 else figure(p, 3)


def table(model: Model, letter: str, *columns: Sequence[Any] | None) -> list[list[str]]:
    """As R's: the estimates and, where there are any, their errors, z or t values and p values."""
    layouts: list[tuple[str, Callable[[Any], str]]] = [
        ("Estimate", figure),
        ("Std. Error", figure),
        (f"{letter} value", lambda value: "-" if value is None else f"{value:.2f}"),
        (f"Pr(>|{letter}|)", p_value),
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


def lines_state(lines: Lines, dropped: Sequence[int]) -> State:
    from ..discriminant.summaries import steps_state

    return {
        "residuals": steps_state(lines.residuals),
        "centres": lines.centres,
        "beta": flat(lines.beta),
        "dropped": list(dropped),
    }


def read_lines(state: State, count: int, p: int) -> tuple[Lines, list[int]]:
    """The reverse of `lines_state`. Version 1 replaced no column by its residual."""
    from ..discriminant.summaries import read_columns, read_steps

    dropped = read_columns(state["dropped"], p, "dropped")
    steps = read_steps(state.get("residuals", []), p)
    beta = in_rows(vector(state["beta"], count * (p + 1), "beta", 1e200), p + 1)
    return Lines(steps, vector(state["centres"], p, "centres", LARGEST), beta), dropped


class ExactColumns:
    """The columns that `maths` is given: those that are kept, divided by their scales."""

    def __init__(self, model: Model, exact: Callable[[Any], Any], X: Matrix = ()) -> None:
        from ...maths.arithmetic import sqrt
        from ...maths.estimates import variances

        self.exact, self.p = exact, len(model.predictors_)
        self.scales: dict[int, Number] = {j: 1 for j in range(self.p) if j not in model.dropped_}
        if model.params_["standardize"] and len(X) > 1:
            self.scales = {j: sqrt(v) or 1 for j, v in enumerate(variances(X)) if j in self.scales}

    def row(self, x: Vector) -> Vector:
        return [self.exact(x[j]) / s for j, s in self.scales.items()]

    def widened(self, beta: Vector, dropped: Any = 0) -> list[Any]:
        """An intercept and coefficients, or their errors, for all columns in their own units."""
        kept = {j: b / s for (j, s), b in zip(self.scales.items(), beta[1:])}
        return [beta[0], *[kept.get(j, dropped) for j in range(self.p)]]

    def beta(self, lines: Lines) -> Matrix:
        """Stored lines as intercepts and coefficients, with no rounding on the way."""
        from fractions import Fraction

        rows = []
        for at_centres, *slopes in self.exact(lines.beta):
            intercept = at_centres - sum(b * c for b, c in zip(slopes, self.exact(lines.centres)))
            for j, constant, terms in reversed(lines.residuals):
                intercept -= slopes[j] * self.exact(constant)
                for i, weight in terms:
                    slopes[i] -= slopes[j] * self.exact(Fraction(weight))  # as it was applied
            rows.append([intercept, *[slopes[j] * s for j, s in self.scales.items()]])
        return rows
