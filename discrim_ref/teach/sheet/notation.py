"""The notation of formulas: Python's expressions, with ^ for a power.

A working is a formula with numbers in it, each with enough digits to redo it on a calculator.
A float is a value that the user gave, and is shown as written. A Fraction or a Decimal is a result.
All of this runs inside `long_decimals`.
"""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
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
NUDGE = Decimal("1e-14")  # more than the relative error of any result, even of a float
UNDERFLOW = Decimal("1e-1900")  # `maths` may round a smaller result to 0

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


def sum_of(template: str, *columns: Sequence[Number]) -> str:
    """A sum written out term by term or, if that would be too long, its total.

    >>> sum_of("{} * {}", [1, 2], [3, -4]), sum_of("{}", range(100))
    ('1 * 3 + 2 * (-4)', '<4950>')
    """
    if 0 < len(columns[0]) <= MAX_TERMS:
        return " + ".join(fill(template, *values) for values in zip(*columns))
    names = [f"column_{j}" for j in range(len(columns))]
    term = template.format(*names)
    tree, text, rows = parse(term), source(term), zip(*as_written(columns, Decimal))
    return operand(sum(evaluate(tree, text, dict(zip(names, row))) for row in rows))


def substitute(expression: str, symbols: Mapping[str, Any]) -> str:
    """The working of an expression. A symbol stands for a number, or for other notation.

    Inside a sum, a symbol may stand for a list, with a number for each term.

    >>> substitute("sum_i((x_i - mu)^2) / (n - 1)", {"x_i": [1, 5], "mu": 3, "n": 2})
    '((1 - 3)^2 + (5 - 3)^2) / (2 - 1)'
    """
    for name, value in symbols.items():
        if isinstance(value, str):
            expression = expression.replace(name, value)
    places = {name: f"{{{j}}}" for j, name in enumerate(symbols)}
    longest_first = "|".join(map(re.escape, sorted(symbols, key=len, reverse=True)))
    template = re.sub(rf"(?<!\w)({longest_first})(?!\w)", lambda m: places[m[0]], expression)
    values = list(symbols.values())
    while start := re.search(r"sum_\w\(", template):
        end = start.end()
        while depth(template[start.start() : end]):
            end += 1
        before, after = template[: start.start()], template[end:]
        terms = written_out(template[start.end() : end - 1], values)
        stands_alone = re.search(r"(^|\(|\+ )$", before) and re.match(r"$|\)| [-+]", after)
        template = before + (terms if stands_alone else f"({terms})") + after
    return re.sub(r"\{(\d+)\}", lambda m: operand(values[int(m[1])]), template)


def written_out(term: str, values: Sequence[Any]) -> str:
    """The sum of a term, in which {j} stands for values[j]: a list, or one number for all terms."""
    used = [values[int(j)] for j in re.findall(r"\{(\d+)\}", term)]
    n = max(len(value) for value in used if isinstance(value, Sequence))
    columns = [value if isinstance(value, Sequence) else [value] * n for value in used]
    return sum_of(re.sub(r"\{\d+\}", "{}", term), *columns)


def depth(text: str) -> int:
    return text.count("(") - text.count(")")


def contradiction(working: str, result: Decimal, digits: int) -> Decimal | None:
    """What a working comes to, if that differs from `result` by more than rounding can explain.

    Rounding explains as much as the working moves when each result in it is nudged in turn.

    >>> contradiction("<39> / (10 - 2)", Decimal("3.9"), DIGITS)
    Decimal('4.875')
    >>> contradiction("<1> - 1", Decimal("1e-80"), DIGITS)
    """
    try:
        redone = calculate(working)
        if redone == result:
            return None
        gap, allowed = abs(redone - result), abs(redone) / 10**digits + UNDERFLOW
        if gap.is_infinite():
            return redone
        for match in UNROUNDED.finditer(working):
            if gap > allowed:
                nudged = operand(Decimal(match[1]) * (1 + NUDGE))
                moved = calculate(working[: match.start()] + nudged + working[match.end() :])
                allowed += abs(moved - redone)
    except ArithmeticError:  # it overflows, or a nudge makes it undefined: nothing can be said
        return None
    return redone if gap > allowed else None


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
            redone = calculate(text)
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


def calculate(working: str) -> Decimal:
    """Evaluate a working as a calculator would."""
    text = UNROUNDED.sub(r"(\1)", working)
    return evaluate(parse(text), source(text), {"pi": Decimal(PI)})


def evaluate(node: Any, text: str, names: Mapping[str, Decimal]) -> Decimal:
    if isinstance(node, ast.BinOp):
        left, right = evaluate(node.left, text, names), evaluate(node.right, text, names)
        return OPERATIONS[type(node.op)](left, right)
    if isinstance(node, ast.UnaryOp):
        return -evaluate(node.operand, text, names)
    if isinstance(node, ast.Call):
        return OPERATIONS[ast.unparse(node.func)](evaluate(node.args[0], text, names))
    word = text[node.col_offset : node.end_col_offset]
    return names[word] if word in names else Decimal(word)
