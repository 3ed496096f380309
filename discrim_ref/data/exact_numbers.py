"""A table's numbers without rounding, for `golden`: its long decimals and its derived columns.

A float stands for the decimal that it prints as (SPEC 1.1). A number that no float stands for is an
`ExactFloat`: the nearest float, so that the reader and the models take it as any other, with the
number itself attached.

>>> third = OPERATIONS[ast.Div](0.1, 0.3)
>>> third, third.exact, OPERATIONS[ast.Add](0.1, 0.2)
(0.3333333333333333, Fraction(1, 3), 0.3)
"""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal, Inexact
from fractions import Fraction
from functools import reduce
from typing import Any

from ..maths import exact
from ..maths.exact import DIGITS, as_written
from . import expressions
from .cells import decimal_mark, parse_date, parse_number, with_plain_characters
from .columns import Column
from .recipe import Description

FLOAT_DIGITS = 15  # A decimal of this many digits is always what its float prints as.
MAX_DIGITS = 2000  # A longer denominator would make every later step slow.
MAX_DENOMINATOR = 10**MAX_DIGITS
MILLISECONDS = 86_400_000  # in a day


class ExactFloat(float):
    exact: Fraction
    digits: float  # how many digits of `exact` are right; infinite unless it had to be rounded


def exact_float(number: Fraction | Decimal, digits: float = math.inf) -> float:
    """A plain float if one stands for the number, and else an ExactFloat."""
    if isinstance(number, Decimal):
        limits = exact.context(MAX_DIGITS, exponent=MAX_DIGITS)
        number = Fraction(limits.create_decimal(number))
        digits = min(digits, DIGITS) if limits.flags[Inexact] else digits
    if number.denominator > MAX_DENOMINATOR:
        number, digits = exact.by_decimals(operator.pos, number), min(digits, DIGITS)
    nearest = float(number)
    if digits == digits_of(nearest) and as_written(nearest) == number:
        return nearest
    x = ExactFloat(nearest)
    x.exact, x.digits = Fraction(number), digits
    return x


def value_of(x: float) -> Fraction:
    return x.exact if isinstance(x, ExactFloat) else Fraction(repr(x))


def digits_of(x: float) -> float:
    """How many digits are known. A float that prints long is probably rounded from something."""
    if isinstance(x, ExactFloat):
        return x.digits
    is_short = float(f"{x:.{FLOAT_DIGITS}g}") == x or (x.is_integer() and abs(x) < 2**53)
    return math.inf if is_short else FLOAT_DIGITS


def of_text(text: str, mark: str = ".") -> float | None:
    """As `parse_number`."""
    if parse_number(text, mark) is None:
        return None
    return of_digits(with_plain_characters(text), "," if mark == "," and "," in text else ".")


def of_digits(digits: str, mark: str) -> float:
    """A number with this decimal mark, and any grouping of its thousands."""
    plain = re.sub(rf"[^\deE{mark}+-]", "", digits).replace(mark, ".")
    try:
        return exact_float(Decimal(plain))
    except ArithmeticError:  # an exponent beyond any limit
        return float(plain)


def of_column(column: Column, description: Description, values: Sequence[Any]) -> Sequence[Any]:
    """The column's `values`, with the digits that their floats have lost."""
    if description.kind != "number":
        return list(map(of_days, values)) if description.kind == "date" else values
    long = {
        cell: of_digits(digits, description.decimal or decimal_mark(digits))
        for cell, (digits, _) in column.numeric_cells.items()
        if len(digits) > FLOAT_DIGITS or "e" in digits.lower()
    }
    return [long.get(cell, x) for cell, x in zip(column.cells, values)]


def of_days(days: float | None) -> float | None:
    """A date with a time of day, which is exact if that is whole milliseconds."""
    if days is None:
        return None
    nearest = Fraction(round(days * MILLISECONDS), MILLISECONDS)
    is_whole = abs(float(nearest) - days) <= math.ulp(max(abs(days), 1))
    return exact_float(nearest) if is_whole else exact_float(value_of(days), FLOAT_DIGITS)


# The operations of expressions.


def rational(operation: Callable[..., Any]) -> Callable[..., float]:
    def exactly(*operands: float) -> float:
        result = operation(*map(value_of, operands))
        return exact_float(Fraction(result), min(map(digits_of, operands)))

    return exactly


def irrational(in_floats: Callable[..., float], in_decimals: Any) -> Callable[..., float]:
    """To 80 digits, unless fewer hold the result, as for log(1) or 0.25^0.5."""

    def rounded(*operands: float) -> float:
        in_floats(*operands)  # for its errors, as with log(0)
        with exact.long_decimals() as context:
            result = in_decimals(*[as_written(value_of(x), Decimal) for x in operands])
        digits = DIGITS if context.flags[Inexact] else math.inf
        return exact_float(result, min(digits, *map(digits_of, operands)))

    return rounded


def root(x: float) -> float:
    if x >= 0 and exact.sqrt(value_of(x)) ** 2 == value_of(x):
        return rational(exact.sqrt)(x)
    return irrational(math.sqrt, Decimal.sqrt)(x)


def power(x: float, y: float) -> float:
    base, exponent = value_of(x), value_of(y)
    bits = abs(exponent) * max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator > 2 or bits > MAX_DENOMINATOR.bit_length():
        return irrational(math.pow, operator.pow)(x, y)
    if exponent.denominator == 2:
        return rational(operator.pow)(root(x), rational(operator.mul)(y, 2.0))
    return rational(operator.pow)(x, y)


def comparison(holds: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    """Numbers that were rounded to 80 digits are equal if they share 60, as sqrt(2)^2 and 2 do."""

    def exactly(a: Any, b: Any) -> bool:
        if not isinstance(a, ExactFloat) and not isinstance(b, ExactFloat):
            return holds(a, b)
        difference = value_of(a) - value_of(b)
        is_rounded = min(digits_of(a), digits_of(b)) == DIGITS
        is_tie = is_rounded and abs(difference) * 10**60 < abs(value_of(a))
        return holds(0 if is_tie else difference, 0)

    return exactly


def mean(values: Sequence[float]) -> float:
    total = reduce(rational(operator.add), values)
    return rational(operator.truediv)(total, float(len(values)))


def median(values: Sequence[float]) -> float:
    ordered = sorted(values, key=value_of)
    return mean([ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]])


RATIONAL = ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.USub, ast.UAdd, "abs"
COMPARISONS = ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE
OPERATIONS: dict[Any, Callable[..., Any]] = {
    **expressions.OPERATIONS,
    **{name: rational(expressions.OPERATIONS[name]) for name in RATIONAL},
    **{name: comparison(expressions.OPERATIONS[name]) for name in COMPARISONS},
    ast.Pow: power,
    "log": irrational(math.log, Decimal.ln),
    "exp": irrational(math.exp, Decimal.exp),
    "sqrt": root,
    "mean": mean,
    "median": median,
    "number": of_text,
    "date": lambda text: of_days(parse_date(text)),
}
