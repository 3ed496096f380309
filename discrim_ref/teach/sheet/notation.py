"""The notation of formulas: Python's expressions, with ^ for a power.

A working is a formula with numbers in it, each with enough digits to redo it on a calculator.
A float is a value that the user gave, and is shown as written. A Fraction or a Decimal is a result.
All of this runs inside `long_decimals`.
"""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ...maths.arithmetic import Number
from ...maths.exact import PI, as_written, context
from ...text import figure

DIGITS = 7  # significant digits, unless a number needs more
MAX_DIGITS = 30
SHORT_DIGITS = 12  # the digits of a decimal or a fraction that is short enough to read
MAX_TERMS = 15  # a longer sum is shown by its total
UNROUNDED = re.compile("<(.*?)>")  # a result, before `round_working` rounds it

OPERATIONS: dict[Any, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    "abs": abs,
    "exp": Decimal.exp,
    "log": Decimal.ln,
    "sqrt": Decimal.sqrt,
}


def decimal(value: Number) -> Decimal:
    result: Decimal = as_written(value, Decimal)
    return result


def number_text(value: Number, digits: int = DIGITS) -> str:
    """A number to so many digits, but never rounding a whole part of up to 15 digits.

    >>> number_text(169 / 6), number_text(1700000017.75), number_text(1.5e-7)
    ('28.16667', '1700000018', '1.5e-07')
    """
    d = decimal(value)
    return figure(d, max(digits, d.adjusted() + 1) if d.adjusted() < 15 else digits)


def fraction(value: Number) -> str | None:
    """The number as a short fraction, if it equals one to 60 digits."""
    d = decimal(value)
    if not d.is_finite() or abs(d.adjusted()) > SHORT_DIGITS:
        return None
    near = Fraction(d).limit_denominator(10 ** (SHORT_DIGITS // 2))
    equal = abs(near - Fraction(d)) <= abs(near) / 10**60
    return str(near) if equal and len(str(abs(near))) <= SHORT_DIGITS + 1 else None


def digits_for(value: Number, scale: Number) -> int:
    """More digits for a number, such as a timestamp, that is huge beside the scale that matters."""
    extra = decimal(value).adjusted() - decimal(scale).adjusted() - 2 if scale else 0
    return min(DIGITS + max(extra, 0), MAX_DIGITS)


def fill(template: str, *values: Number) -> str:
    """The template with a number, or a piece of notation, in place of each {}."""
    return template.format(*map(operand, values))


def operand(value: Number) -> str:
    if isinstance(value, str):
        return value
    as_given = isinstance(value, (int, float)) and is_short(decimal(value))
    return bracketed(number_text(value, SHORT_DIGITS)) if as_given else f"<{decimal(value)}>"


def is_short(d: Decimal) -> bool:
    return context(SHORT_DIGITS).plus(d) == d


def bracketed(number: str) -> str:
    return f"({number})" if number[0] == "-" or "/" in number else number


def sum_of(template: str, *columns: Sequence[Number], total: Number) -> str:
    """A sum written out term by term or, if that would be too long, its total.

    >>> sum_of("{} * {}", [1, 2], [3, -4], total=-5), sum_of("{}", range(100), total=4950)
    ('1 * 3 + 2 * (-4)', '4950')
    """
    if not 0 < len(columns[0]) <= MAX_TERMS:
        return operand(total)
    return " + ".join(fill(template, *values) for values in zip(*columns))


def mean_of(values: Sequence[Number]) -> str:
    """A mean, written out; or an empty working, if there are no values."""
    total = sum_of("{}", values, total=sum(map(decimal, values)))
    return fill("({}) / {}", total, len(values)) if values else ""


def sum_of_squares(values: Sequence[Number], mean: Number, total: Number) -> str:
    """The sum of the squared deviations of some values from their mean."""
    return sum_of("({} - {})^2", values, [mean] * len(values), total=total)


def rounded(working: str, digits: int, exact: bool) -> str:
    """Round the long results in a working. With `exact`, write fractions where they are short."""

    def shorten(match: re.Match[str]) -> str:
        d = Decimal(match[1])
        in_decimals = number_text(d, SHORT_DIGITS if is_short(d) else digits)
        return bracketed((exact and fraction(d)) or in_decimals)

    return without_spare_brackets(UNROUNDED.sub(shorten, working))


def without_spare_brackets(working: str) -> str:
    """
    >>> without_spare_brackets("(-1) + exp((-2)) * (3) - (-4) + (1/2)")
    '-1 + exp(-2) * 3 - (-4) + 1/2'
    """
    working = re.sub(r"(?<!\w)\((\d[\d.]*(?:e[-+]\d+)?)\)", r"\1", working)
    working = re.sub(r"(?:^|(?<=\()|(?<=[-+] ))\((\d+/\d+)\)(?= [-+]|\)|$)", r"\1", working)
    return re.sub(r"(?:^|(?<=\())\((-[-+\w./]+)\)(?= [-+]|\)|$)", r"\1", working)


def round_working(working: str, result: Decimal, digits: int, exact: bool) -> tuple[str, Decimal]:
    """Round a working to the fewest digits that reproduce all but two of its result's digits.

    Also returns the result, which becomes 0 if it is only the rounding error of a cancellation.

    >>> round_working(fill("1 - {}", 1 - 1 / 7e4), decimal(1 / 7e4), DIGITS, exact=False)[0]
    '1 - 0.9999857143'
    """
    for precision in range(DIGITS, MAX_DIGITS + 1):
        text = rounded(working, precision, exact)
        try:
            redone = evaluate(parse(text), source(text))
            if redone == result or abs(redone - result) < abs(result) / 10 ** (digits - 2):
                return text, result
        except ArithmeticError:  # rounding made a divisor 0, or a square negative
            continue
    sizes = [abs(Decimal(number)) for number in UNROUNDED.findall(working)]
    cancelled = abs(result) < max(sizes, default=Decimal(0)) / 10 ** (MAX_DIGITS - DIGITS)
    return rounded(working, DIGITS, exact), Decimal(0) if cancelled else result


def source(notation: str) -> str:
    return notation.replace("^", "**")


def parse(notation: str) -> ast.expr:
    return ast.parse(source(notation), mode="eval").body


def evaluate(node: Any, text: str) -> Decimal:
    """Evaluate a working as a calculator would. This only decides how many digits to show."""
    if isinstance(node, ast.BinOp):
        return OPERATIONS[type(node.op)](evaluate(node.left, text), evaluate(node.right, text))
    if isinstance(node, ast.UnaryOp):
        return -evaluate(node.operand, text)
    if isinstance(node, ast.Call):
        return OPERATIONS[ast.unparse(node.func)](evaluate(node.args[0], text))
    return Decimal(text[node.col_offset : node.end_col_offset].replace("pi", PI))
