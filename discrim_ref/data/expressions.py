"""The expressions of --where and --derive, evaluated a whole column at a time.

The text is never run as code. Its names, numbers and strings are replaced by placeholders, `ast`
parses the result, and only the operations in this file are carried out, on floats.

>>> columns = {"x": [1.0, 2.0, 6.0], "Sepal.Length": [5.0, None, 7.0]}
>>> Expression("(x - median(x))^2").values(columns.__getitem__, 3)
[1.0, 0.0, 16.0]
>>> Expression("x in (1, 2) and Sepal.Length < 6").values(columns.__getitem__, 3)
[1.0, None, 0.0]
"""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from ..errors import DiscrimError, quote, suggestion
from ..inputs.frame import median
from ..inputs.limits import LARGEST
from .cells import first_present, is_text, parse_date, parse_number, tidy

MAX_CHARACTERS, MAX_DEPTH = 5_000, 100
TOKEN = (
    r"""\s*(?:(?P<text>'[^']*'|"[^"]*")|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"""
    r"|(?P<call>[^\W\d][\w.]*(?=\s*\())|(?P<name>`[^`]+`|[^\W\d][\w.]*)"
    r"|(?P<sign>[<>=!]=|\*\*|//|&&|\|\||[-+*/%^<>()\[\],&|!])|(?P<other>\S))"
)
KEYWORDS = ("and", "or", "not", "in")
R_OPERATORS = {"^": "**", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"}
HINTS = {"=": "write == to compare", "'": "a quote is never closed", '"': "a quote is never closed"}

ARITHMETIC: dict[Any, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    "log": math.log,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "abs": abs,
}
COMPARISONS: dict[Any, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "mean": lambda values: math.fsum(values) / len(values),
    "median": median,
}
FUNCTIONS = [name for name in [*ARITHMETIC, *STATISTICS] if isinstance(name, str)]

Values = Sequence[Any]  # floats or texts, with None where missing; true and false are 1 and 0


class Expression:
    def __init__(self, text: str) -> None:
        self.text = text
        self.columns: dict[str, str] = {}  # the name of the column behind each placeholder
        self.constants: dict[str, Any] = {}
        if len(text) > MAX_CHARACTERS:
            raise self.error(f"it is over {MAX_CHARACTERS:,} characters long")
        words = [self.translate(token) for token in re.finditer(TOKEN, tidy(text))]
        try:
            self.tree = ast.parse(" ".join(words), mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            advice = "a name with spaces or signs goes in `backticks`, and text in 'quotes'"
            raise self.error(f"it is malformed or nested too deeply; {advice}") from None
        level: list[ast.AST] = [self.tree]
        for _ in range(MAX_DEPTH):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level:
            raise self.error("it is nested too deeply")

    def error(self, problem: str) -> DiscrimError:
        return DiscrimError("bad-parameter", f"cannot work out {quote(self.text)}: {problem}")

    def translate(self, token: re.Match[str]) -> str:
        """A token as Python: an operator, a function's name or a placeholder."""
        kind, text, placeholder = token.lastgroup, token[0].strip(), f"_{token.start()}"
        if kind == "other":
            raise self.error(HINTS.get(text, f"{quote(text)} has no meaning outside `backticks`"))
        if kind == "call" and text not in (*KEYWORDS, *FUNCTIONS):
            raise self.error(f"there is no function {quote(text)}; {suggestion(text, FUNCTIONS)}")
        if kind in ("sign", "call") or text in KEYWORDS:
            return R_OPERATORS.get(text, text)
        if kind == "name":
            self.columns[placeholder] = text.strip("`")
        else:
            self.constants[placeholder] = text[1:-1] if kind == "text" else self.finite(float(text))
        return placeholder

    def finite(self, x: float) -> float:
        if abs(x) > LARGEST:
            raise self.error("it gives a number beyond the limit of 1e100")
        return x

    def values(
        self, column: Callable[[str], Values], n: int, statistics: Sequence[float] = ()
    ) -> Values:
        """The value in each of n rows. Given `statistics` stand in for its means and medians.

        Afterwards, `statistics` holds those that were used, and `undefined` the rows with a step
        such as log(0), which gives a missing value.
        """
        self.column, self.n, self.given = column, n, iter(statistics)
        self.statistics: list[float] = []
        self.undefined: set[int] = set()
        return self.evaluate(self.tree)

    def evaluate(self, node: ast.AST) -> Values:
        if isinstance(node, ast.Name) and node.id in self.columns:
            return self.column(self.columns[node.id])
        if isinstance(node, ast.Name) and node.id in self.constants:
            return [self.constants[node.id]] * self.n
        if isinstance(node, ast.BinOp):
            return self.arithmetic(ARITHMETIC[type(node.op)], node.left, node.right)
        if isinstance(node, ast.UnaryOp):
            return self.arithmetic(ARITHMETIC[type(node.op)], node.operand)
        if isinstance(node, ast.BoolOp):
            combine = logical_and if isinstance(node.op, ast.And) else logical_or
            return reduce(combine, map(self.numbers, node.values))
        if isinstance(node, ast.Compare):
            sides = [self.evaluate(node.left)]
            steps = (self.comparison(sides, *step) for step in zip(node.ops, node.comparators))
            return reduce(logical_and, steps)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            name = node.func.id
            if name in FUNCTIONS and len(node.args) == 1 and not node.keywords:
                if name in ARITHMETIC:
                    return self.arithmetic(ARITHMETIC[name], node.args[0])
                return [self.statistic(name, node.args[0])] * self.n
        raise self.error("a function takes one value, and a list stands only after `in`")

    def numbers(self, node: ast.AST) -> Values:
        values = self.evaluate(node)
        if is_text(values):
            raise self.error(f"{quote(first_present(values))} is text, where a number is needed")
        return values

    def arithmetic(self, operation: Callable[..., float], *nodes: ast.AST) -> Values:
        results: list[float | None] = []
        for row in zip(*map(self.numbers, nodes)):
            try:
                results.append(None if None in row else float(operation(*row)))
            except OverflowError:
                results.append(math.inf)
                break
            except (ValueError, ZeroDivisionError):
                self.undefined.add(len(results))
                results.append(None)
        self.finite(max(map(abs, filter(None, results)), default=0.0))
        return results

    def statistic(self, name: str, node: ast.AST) -> float:
        present = [x for x in self.numbers(node) if x is not None]
        value = next(self.given, None)
        if value is None and not present:
            raise self.error(f"there is no value to take the {name} of")
        self.statistics.append(STATISTICS[name](present) if value is None else value)
        return self.statistics[-1]

    def comparison(self, sides: list[Values], sign: ast.cmpop, node: ast.AST) -> Values:
        """One step of a chain such as 0 < x < 1. Its right side is added to `sides`."""
        left = sides[-1]
        if isinstance(sign, (ast.In, ast.NotIn)):
            items = node.elts if isinstance(node, (ast.Tuple, ast.List)) else [node]
            equal = (self.compare(operator.eq, left, self.evaluate(item)) for item in items)
            false: Values = [0.0] * self.n
            found = reduce(logical_or, equal, false)
            return found if isinstance(sign, ast.In) else [x if x is None else 1 - x for x in found]
        sides.append(self.evaluate(node))
        return self.compare(COMPARISONS[type(sign)], left, sides[-1])

    def compare(self, holds: Callable[[Any, Any], bool], left: Values, right: Values) -> Values:
        both_have_values = None not in (first_present(left), first_present(right))
        if both_have_values and is_text(left) != is_text(right):
            left, right = self.as_numbers(left), self.as_numbers(right)
        return [None if a is None or b is None else float(holds(a, b)) for a, b in zip(left, right)]

    def as_numbers(self, values: Values) -> Values:
        """Text that is compared with numbers must be a number or a date, such as '2024-01-31'."""
        numbers = {}
        for text in (value for value in dict.fromkeys(values) if isinstance(value, str)):
            x = parse_number(text)
            numbers[text] = parse_date(text) if x is None else x
            if numbers[text] is None:
                raise self.error(f"it compares the text {quote(text)} with a number")
        return [numbers.get(value, value) for value in values]


def logical_and(left: Values, right: Values) -> Values:
    """False and anything is false, even where the other is missing."""
    return [0.0 if 0 in pair else None if None in pair else 1.0 for pair in zip(left, right)]


def logical_or(left: Values, right: Values) -> Values:
    return [1.0 if any(pair) else None if None in pair else 0.0 for pair in zip(left, right)]
