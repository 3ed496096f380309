"""A model fitted to the user's own table, whose numbers may be more than floats can hold."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Rational
from typing import Any

from ...data.exact_numbers import ExactFloat, exact_float, median, value_of
from ...errors import DiscrimError
from ...inputs import checks
from ...inputs.frame import Frame
from ...inputs.shapes import raw_columns
from ...maths.exact import DIGITS, as_written, long_decimals
from ...models.base import Model, Regressor
from ..protocol import Json
from .answers import MAX_FRACTION_CELLS
from .fits import for_each_query, ready

LARGE_OFFSET = 1e6  # times a column's range: rounding to floats then costs six digits or more
SPARE_DIGITS = 50  # beyond those that the sizes of the numbers can cost


class ExactTable:
    """`X` and `y`, filled and coded as the model takes them, with nothing rounded.

    `maths` refuses nothing and drops no column. `model`, which is fitted in floats, decides that.
    """

    def __init__(self, model: Model, X: Any, y: Any) -> None:
        self.floats, self.y = model.training_data(X, y)
        if isinstance(model, Regressor):
            self.y = list(map(unrounded, checks.one_per_row(y, len(self.floats))))
        # The columns of numbers, by their names as predictors.
        self.names = self.floats.names or [f"x{j + 1}" for j in range(len(self.floats.columns))]
        self.numbers = {
            name: list(map(unrounded, given))
            for name, given, checked in zip(self.names, raw_columns(X)[0], self.floats.columns)
            if not any(isinstance(cell, str) for cell in checked)
        }
        self.origins = {name: x for name in self.numbers if (x := origin_of(self.numbers[name]))}
        self.model = self.fit_in_floats(model)
        self.X = self.coded(X)

    def fit_in_floats(self, model: Model) -> Model:
        """Subtracting a constant from a column changes no decision, and saves its digits.

        An iterative fit cannot have that, since the exact one starts from its coefficients.
        """
        frame, shifted = self.floats, {}
        for name, origin in self.origins.items():
            cells = self.numbers[name]
            shifted[name] = [None if x is None else float(value_of(x) - origin) for x in cells]
        columns = [shifted.get(name, column) for name, column in zip(self.names, frame.columns)]
        moved = Frame(columns, frame.names, frame.levels, fill=frame.fill, sources=frame.sources)
        try:
            fitted = model.copy().fit(frame if model.iterative else moved, self.y)
        except DiscrimError as error:
            if not any(map(is_beyond_floats, self.numbers.values())):
                raise
            remark = "this was decided in floats, which cannot hold all the digits of this table"
            raise DiscrimError(error.code, f"{error} ({remark})") from None
        for name in (fitted.predictors_[j] for j in fitted.dropped_ if model.iterative):
            if len(set(shifted.get(name, ())) - {None}) > 1:
                problem = f"{name} varies too little beside its size; subtract a constant from it"
                raise DiscrimError("bad-value", problem)
        return fitted

    def coded(self, rows: Any) -> Frame:
        """As `model.queries`, with the numbers that were given and the exact medians."""
        checked = self.model.queries(rows)
        given = dict(zip(self.names, raw_columns(rows, self.floats.names)[0]))
        columns = list(checked.columns)
        for j, name in enumerate(self.model.predictors_):
            if name in self.numbers:
                columns[j] = cells = list(map(unrounded, given[name]))
                if None in cells:
                    fill = median([x for x in self.numbers[name] if x is not None] or [0.0])
                    columns[j] = [fill if x is None else x for x in cells]
        return Frame(columns)

    def queries(self, rows: Any) -> Frame:
        if not self.origins:
            self.model.answers(rows)  # for its refusals
        return self.coded(rows)

    def number_type(self, queries: Frame) -> Any:
        """Fraction, unless Fractions would grow too long."""
        X, model = self.X, self.model
        kept = [column for j, column in enumerate(X.columns) if j not in model.dropped_]
        if all(isinstance(column[0], str) for column in kept):  # There are only counts.
            return Fraction
        # In Decimals, 1/3 would be nearer to 0 than to 2/3. Standardised distances allow for that.
        compares_rows = model.stored_rows and not model.params_.get("standardize")
        if compares_rows and any(map(is_beyond_floats, [*X.columns, *queries.columns])):
            return Fraction
        is_small = len(X) * len(X.columns) <= MAX_FRACTION_CELLS
        return Fraction if is_small and not model.iterative else Decimal

    def digits(self, queries: Frame) -> int:
        """How many the Decimals need. The formulas have squares, which cost twice the digits."""
        orders = list(map(orders_of_magnitude, self.X.columns, queries.columns))
        if isinstance(self.model, Regressor):
            orders.append(orders_of_magnitude(self.y, []))
        return max(DIGITS, SPARE_DIGITS + 2 * max(orders))

    def outputs(self, queries: Frame, want: Sequence[str], kind: Any, digits: int) -> Json:
        rows, exact = list(map(attached, self.X)), partial(as_written, kind=kind)
        try:
            with long_decimals(digits):
                # `Model.reference` would round X and y to floats as it checks them.
                reference = self.model._reference(exact(rows), attached(self.y), exact)
                answers = for_each_query(reference, list(map(attached, queries)), rows)
                lazy = {**ready(**reference.estimates), **answers}
                found = {name: lazy[name]() for name in want if name in lazy}
                if logs := found.get("log_proba"):
                    found["log_proba"] = list(map(with_tiny_logarithm, logs, found["proba"]))
        except ArithmeticError:
            problem = f"{self.model!r} has no exact answer for these rows: a step divides by 0"
            raise DiscrimError("bad-value", problem) from None
        return found


def unrounded(number: Any) -> float | None:
    """A checked number of any type as a float or an ExactFloat; None if it is missing."""
    if isinstance(number, Rational):
        return exact_float(Fraction(int(number.numerator), int(number.denominator)))
    if checks.is_blank(number):
        return None
    if isinstance(number, Decimal):
        return exact_float(number)
    return number if isinstance(number, ExactFloat) else float(number)


def attached(cells: Sequence[Any]) -> list[Any]:
    return [x.exact if isinstance(x, ExactFloat) else x for x in cells]


def is_beyond_floats(cells: Sequence[Any]) -> bool:
    return any(isinstance(x, ExactFloat) for x in cells)


def origin_of(column: Sequence[Any]) -> Fraction | None:
    """What to subtract from a column like 10²⁰ + 1, 10²⁰ + 2, which is constant in floats."""
    if not is_beyond_floats(column):
        return None
    present = [x for x in column if x is not None]
    is_offset = (max(present) - min(present)) * LARGE_OFFSET < abs(present[0])
    return value_of(present[0]) if is_offset else None


def orders_of_magnitude(column: Sequence[Any], queries: Sequence[Any]) -> int:
    """How far the largest value exceeds the column's range, or a ridge of 1."""
    numbers = [x for x in column if isinstance(x, float)] or [0.0]
    key = value_of if is_beyond_floats(numbers) else float
    spread = value_of(max(numbers, key=key)) - value_of(min(numbers, key=key))
    size = max(abs(x) for x in [*numbers, *queries] if isinstance(x, float))
    return len(str(int(value_of(size) / min(spread or 1, 1))))


def with_tiny_logarithm(logs: Sequence[Any], probabilities: Sequence[Any]) -> list[Any]:
    """If the other classes share only ε, then 1 − ε loses its digits; but log(1 − ε) is −ε."""
    *others, top = sorted(probabilities)
    epsilon = sum(others)
    is_tiny = epsilon * 10**SPARE_DIGITS < 1
    return [-epsilon if is_tiny and p == top else log for log, p in zip(logs, probabilities)]
