"""The expressions of --where and --derive, evaluated a whole column at a time.

The text is never run as code. Its names, numbers and strings are replaced by placeholders, `ast`
parses the result, and only the operations in this file are carried out.

>>> columns = {"x": [1.0, 2.0, 6.0], "Sepal.Length": [5.0, None, 7.0]}
>>> Evaluation(Expression("(x - median(x))^2"), columns, 3).values
[1.0, 0.0, 16.0]
>>> Evaluation(Expression("x in (1, 2) and Sepal.Length < 6"), columns, 3).values
[1.0, None, 0.0]
"""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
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
UNQUOTED_DATE = r"(?:19|20)\d\d-\d\d?-\d\d?\b"
TRUTH = dict.fromkeys(["true", "t", "yes", "y"], 1.0)
TRUTH |= dict.fromkeys(["false", "f", "no", "n"], 0.0)

# Everything that makes or compares numbers. `exact_numbers` has the same table without rounding.
OPERATIONS: dict[Any, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: lambda x: float(not x),
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    "log": math.log,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "abs": abs,
    "mean": lambda values: math.fsum(values) / len(values),
    "median": median,
    "number": parse_number,
    "date": parse_date,
}
STATISTICS = ("mean", "median")
FUNCTIONS = ("log", "sqrt", "exp", "abs", "missing", *STATISTICS)

Values = Sequence[Any]  # floats or texts, with None where missing; true and false are 1 and 0


class Dates(list[Any]):
    """Values that are dates, as days since 1970-01-01."""


class Quoted(list[str]):
    """Values that are one text from the expression, in every row."""


class Expression:
    def __init__(self, text: str) -> None:
        self.text = text
        self.columns: dict[str, str] = {}  # the name of the column behind each placeholder
        self.constants: dict[str, str] = {}  # as written: text has its quotes
        self.unquoted_date = ""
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
            self.constants[placeholder] = text
        if kind == "number":
            if parse_number(text) is None:
                raise self.error(f"{quote(text)} is too long for a number, or has foreign digits")
            self.finite(float(text))
            if match := re.match(UNQUOTED_DATE, token.string[token.start(kind) :]):
                self.unquoted_date = match[0]
        return placeholder

    def finite(self, x: float) -> None:
        if abs(x) > LARGEST:
            raise self.error("it gives a number beyond the limit of 1e100")


class Evaluation:
    """An expression's `values` in each of n rows, and what was noticed on the way.

    Given `statistics` stand in for its means and medians. A formula that `is_saved` with a model
    is not checked for mistakes with dates: the model was fitted to whatever it gave.
    """

    def __init__(
        self,
        expression: Expression,
        columns: Mapping[str, Values],
        n: int,
        statistics: Sequence[float] = (),
        operations: Mapping[Any, Callable[..., Any]] = OPERATIONS,
        is_saved: bool = False,
    ) -> None:
        self.expression, self.error, self.columns, self.n = expression, expression.error, columns, n
        self.given, self.operations, self.is_saved = iter(statistics), operations, is_saved
        self.statistics: list[float] = []  # the means and medians that were used
        self.undefined: set[int] = set()  # the rows with a step such as log(0)
        self.hints: list[str] = []  # for each quoted text that equals no cell
        if (text := expression.unquoted_date) and not is_saved:
            raise self.error(f"{text} would be a subtraction; put a date in quotes, as '{text}'")
        self.values = self.evaluate(expression.tree)

    def truth(self) -> Values:
        """The values of a condition."""
        values = self.numbers(self.values)
        if not set(values) <= {0.0, 1.0, None}:
            raise self.error("it must be true or false, as x > 0 is")
        return values

    def evaluate(self, node: ast.AST) -> Values:
        if isinstance(node, ast.Name) and node.id in self.expression.columns:
            name = self.expression.columns[node.id]
            return self.columns[name] if name in self.columns else [truth_of(name)] * self.n
        if isinstance(node, ast.Name) and (text := self.expression.constants.get(node.id)):
            if text[0] in "'\"":
                return Quoted([text[1:-1]] * self.n)
            return [self.operations["number"](text)] * self.n
        if isinstance(node, ast.BinOp):
            return self.binary(type(node.op), self.evaluate(node.left), self.evaluate(node.right))
        if isinstance(node, ast.UnaryOp):
            return self.arithmetic(type(node.op), self.evaluate(node.operand))
        if isinstance(node, ast.BoolOp):
            combine = logical_and if isinstance(node.op, ast.And) else logical_or
            return reduce(combine, (self.numbers(self.evaluate(side)) for side in node.values))
        if isinstance(node, ast.Compare):
            sides = [self.evaluate(node.left)]
            steps = (self.comparison(sides, *step) for step in zip(node.ops, node.comparators))
            return reduce(logical_and, steps)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            name = node.func.id
            if name in FUNCTIONS and len(node.args) == 1 and not node.keywords:
                return self.call(name, self.evaluate(node.args[0]))
        raise self.error("a function takes one value, and a list stands only after `in`")

    def call(self, name: str, values: Values) -> Values:
        if name == "missing":
            return [float(value is None) for value in values]
        if name not in STATISTICS:
            return self.arithmetic(name, values)
        present = [x for x in self.numbers(values) if x is not None]
        value = next(self.given, None)
        if value is None and not present:
            raise self.error(f"there is no value to take the {name} of")
        self.statistics.append(self.operations[name](present) if value is None else value)
        result = [self.statistics[-1]] * self.n
        return Dates(result) if isinstance(values, Dates) else result

    def binary(self, sign: Any, left: Values, right: Values) -> Values:
        """A date plus or minus days is a date. Anything else is a number, as date − date is."""
        if sign is ast.Sub and Dates in (type(left), type(right)):
            left, right = self.beside_dates(left), self.beside_dates(right)
        result = self.arithmetic(sign, left, right)
        has_one_date = isinstance(left, Dates) != isinstance(right, Dates)
        adds_days = sign is ast.Add or (sign is ast.Sub and isinstance(left, Dates))
        return Dates(result) if has_one_date and adds_days else result

    def arithmetic(self, name: Any, *operands: Values) -> Values:
        operation = self.operations[name]
        results: list[float | None] = []
        for row in zip(*map(self.numbers, operands)):
            try:
                results.append(None if None in row else operation(*row))
            except OverflowError:
                results.append(math.inf)
                break
            except (ValueError, ArithmeticError):
                self.undefined.add(len(results))
                results.append(None)
        self.expression.finite(max(map(abs, filter(None, results)), default=0.0))
        return results

    def comparison(self, sides: list[Values], sign: ast.cmpop, node: ast.AST) -> Values:
        """One step of a chain such as 0 < x < 1. Its right side is added to `sides`."""
        left = sides[-1]
        if isinstance(sign, (ast.In, ast.NotIn)):
            items = node.elts if isinstance(node, (ast.Tuple, ast.List)) else [node]
            equal = (self.compare(ast.Eq, left, self.evaluate(item)) for item in items)
            false: Values = [0.0] * self.n
            found = reduce(logical_or, equal, false)
            return found if isinstance(sign, ast.In) else [x if x is None else 1 - x for x in found]
        sides.append(self.evaluate(node))
        return self.compare(type(sign), left, sides[-1])

    def compare(self, sign: Any, left: Values, right: Values) -> Values:
        if first_present(left) is None or first_present(right) is None:
            return [None] * self.n
        if is_text(left) and is_text(right):
            if sign in (ast.Eq, ast.NotEq):
                self.hint_at_spelling(left, right)
                self.hint_at_spelling(right, left)
        else:
            if not self.is_saved:
                self.check_dates(left, right, sign in (ast.GtE, ast.Lt))
                self.check_dates(right, left, sign in (ast.LtE, ast.Gt))
            left, right = self.beside_numbers(left), self.beside_numbers(right)
        holds = self.operations[sign]
        return [None if a is None or b is None else float(holds(a, b)) for a, b in zip(left, right)]

    def hint_at_spelling(self, cells: Values, other: Values) -> None:
        if isinstance(other, Quoted) and other[0] not in cells:
            levels = sorted(set(cells) - {None})
            self.hints.append(f"no cell is {quote(other[0])}; {suggestion(other[0], levels)}")

    def check_dates(self, values: Values, other: Values, is_start: bool) -> None:
        """A date compares only with a date. A month will do where it can only mean its start."""
        example = first_present(other)
        if not isinstance(values, Dates):
            if not is_text(values) and isinstance(example, str) and is_date_text(example):
                raise self.error(f"it compares a number with the date {quote(example)}")
        elif not isinstance(self.beside_dates(other), Dates):
            advice = "write a date in quotes, as '2024-01-31', or subtract one to count the days"
            raise self.error(f"it compares a date with a number; {advice}")
        elif not is_start and is_within_month(values, example):
            raise self.error(f"{quote(example)} is a whole month; name a day of it")

    # What text stands for, where numbers or dates are needed.

    def numbers(self, values: Values) -> Values:
        problem = "{} is text, where a number or true or false is needed"
        return self.parsed(values, truth_of, problem)

    def beside_dates(self, values: Values) -> Values:
        if not is_text(values):
            return values

        def parse(text: str) -> Any:
            has_century = self.is_saved or parse_date(text, None, 1900) == parse_date(
                text, None, 2000
            )
            return self.operations["date"](text) if is_date_text(text) and has_century else None

        return Dates(
            self.parsed(values, parse, "{} is no date; write one in full, as '2024-01-31'")
        )

    def beside_numbers(self, values: Values) -> Values:
        def parse(text: str) -> Any:
            readers = self.operations["number"], self.operations["date"], truth_of
            return first_present(read(text) for read in readers)

        return self.parsed(values, parse, "it compares the text {} with a number")

    def parsed(self, values: Values, parse: Callable[[str], Any], problem: str) -> Values:
        if not is_text(values):
            return values
        numbers = {text: parse(text) for text in dict.fromkeys(values) if text is not None}
        for text in (text for text in numbers if numbers[text] is None):
            raise self.error(problem.format(quote(text)))
        return list(map(numbers.get, values))


def truth_of(text: str) -> float | None:
    return TRUTH.get(text.lower())


def is_date_text(text: str) -> bool:
    return parse_number(text) is None and parse_date(text) is not None


def is_within_month(dates: Values, text: Any) -> bool:
    """Whether the text is a month, as 2024-01 or Jan 2024, with any `dates` after its start."""
    if not isinstance(text, str) or len(re.findall(r"\d+|[^\W\d]+", text)) != 2:
        return False
    start = parse_date(text) or 0.0
    first = date(1970, 1, 1) + timedelta(start)
    days = ((first + timedelta(31)).replace(day=1) - first).days
    return any(x is not None and start < x < start + days for x in dates)


def logical_and(left: Values, right: Values) -> Values:
    """False and anything is false, even where the other is missing."""
    return [0.0 if 0 in pair else None if None in pair else 1.0 for pair in zip(left, right)]


def logical_or(left: Values, right: Values) -> Values:
    return [1.0 if any(pair) else None if None in pair else 0.0 for pair in zip(left, right)]
