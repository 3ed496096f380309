"""What an explanation is made of: steps, which hold remarks, worked lines and tables."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, Union

from ...blocks import Block
from ...maths.arithmetic import Matrix, Number
from ...text import printable, shown_width
from .notation import (
    contradiction,
    decimal,
    digits_for,
    fraction,
    number_text,
    round_working,
    substitute,
)

MAX_ROWS = 20  # of a table
MAX_COLUMNS = 6  # of a matrix, or names in a list
MAX_NAME_WIDTH = 30
MISMATCH = "The code no longer matches this formula: it gives {}, which the later steps use."


class Remark(NamedTuple):
    """A sentence. The user's `names` go in place of its {}, and are never read as markup."""

    template: str
    names: Sequence[object]

    def text(self, show: Callable[[object], str] = str, words: Callable[[str], str] = str) -> str:
        first, *rest = map(words, self.template.split("{}"))
        return first + "".join(show(name) + after for name, after in zip(self.names, rest))


class Line(NamedTuple):
    """symbol = working = result, for the class, row or fold named by the label."""

    label: str | None
    symbol: str
    working: str
    result: str
    value: float

    def sides(self) -> list[str]:
        """The sides of the equation, without a working that only repeats the result."""
        repeats = self.working.replace(" ", "").strip("()") in ("", self.result)
        return [self.symbol, *([] if repeats else [self.working]), self.result]


class SheetText(str):
    """Text that we wrote, such as a number. Unlike a user's name, it is never quoted or cut."""


Item = Union[Remark, Line, Block]  # a Block is a table, whose first row is its header


class Step(NamedTuple):
    title: str
    formulas: list[str]
    blocks: list[Item]
    functions: Sequence[Any]  # the functions that computed the results
    on_one_page: bool = False  # whether no page break may fall inside it

    def function_names(self) -> list[str]:
        return [f"{function.__module__}.{function.__qualname__}" for function in self.functions]

    def short_function_names(self) -> str:
        return ", ".join(name.removeprefix("discrim_ref.") for name in self.function_names())


class Sheet:
    """An explanation being written. `step` starts a step, and the other methods add to it."""

    def __init__(self, exact: bool = False) -> None:
        self.exact = exact  # whether results are shown as fractions, where those are short
        self.steps: list[Step] = []
        self.checks_lines = True  # False while results come from floats, whose errors are unknown

    def step(self, title: str, *formulas: str, by: Sequence[Any] = ()) -> None:
        """Start a step, with its general formulas. `by` lists the functions that compute it."""
        self.steps.append(Step(title, list(formulas), [], by))

    def state(self, *formulas: str) -> None:
        """Add general formulas to the step, each only once."""
        stated = self.steps[-1].formulas
        stated += [formula for formula in formulas if formula not in stated]

    def say(self, template: str, *names: object) -> None:
        self.steps[-1].blocks.append(Remark(template, list(map(self.cell, names))))

    def list_names(self, start: str, names: Sequence[object], end: str = ".") -> None:
        """A sentence around a list of names, which is cut short if it is long."""
        shown = names[:MAX_COLUMNS]
        rest = f" and {len(names) - len(shown):,} more" if len(shown) < len(names) else ""
        self.say(start + ", ".join(["{}"] * len(shown)) + rest + end, *shown)

    def work(
        self,
        formula: str,
        symbols: Mapping[str, Any],
        value: Number,
        label: object = None,
        scale: Number = 0,
        entry: str = "",
    ) -> None:
        """State a formula, once in its step, and add its line with numbers for the `symbols`.

        Of a formula for a matrix, the line is that of one `entry`, such as "[1, 2]".
        """
        self.state(formula)
        left, right = formula.split(" = ")
        symbol = re.sub(r"(?<=_k)\(x\)", "", left) + entry  # delta_k(x) is shortened to delta_k
        self.line(symbol, substitute(right, symbols), value, label, scale)

    def line(
        self, symbol: str, working: str, value: Number, label: object = None, scale: Number = 0
    ) -> None:
        """Add symbol = working = value, with enough digits to show a difference of `scale`.

        If the working does not come to `value`, the line has its true result, and a remark follows.
        """
        result, redone = decimal(value), None
        if working and self.checks_lines:
            redone = contradiction(working, result, digits_for(result, scale))
        if redone is not None:
            result = redone
        if working:
            working, result = round_working(working, result, digits_for(result, scale), self.exact)
        label = None if label is None else str(label)
        line = Line(label, symbol, working, self.figure(result, scale), float(result))
        self.steps[-1].blocks.append(line)
        if redone is not None:
            self.say(MISMATCH, self.figure(value, scale))

    def figure(self, value: Number, scale: Number = 0) -> SheetText:
        in_decimals = number_text(value, digits_for(value, scale))
        return SheetText((self.exact and fraction(value)) or in_decimals)

    def cell(self, value: object) -> object:
        """Format a cell: a result is rounded, a user's number is not, and a name is unchanged."""
        if isinstance(value, (Fraction, Decimal)):
            return self.figure(value)
        return SheetText(number_text(value, 17)) if isinstance(value, float) else value

    def table(
        self, header: Sequence[object], rows: Sequence[Sequence[object]], things: str, left: int = 1
    ) -> None:
        """A table, cut to its first rows. `things` says what the rows are."""
        self.full_table([header, *rows[:MAX_ROWS]], left)
        self.note_truncation(MAX_ROWS, len(rows), things)

    def full_table(self, rows: Sequence[Sequence[object]], left: int = 1) -> None:
        self.steps[-1].blocks.append(Block("", [list(map(self.cell, row)) for row in rows], left))

    def matrices(self, titled: Sequence[tuple[object, Matrix]], names: Sequence[object]) -> None:
        """The top left corner of each matrix."""
        shown = names[:MAX_COLUMNS]
        for title, A in titled:
            rows = [[name, *row[: len(shown)]] for name, row in zip(shown, A)]
            self.full_table([[title, *shown], *rows])
        self.note_truncation(len(shown), len(names), "rows and columns")

    def note_truncation(self, shown: int, total: int, things: str) -> None:
        if shown < total:
            self.say(f"({shown:,} of the {total:,} {things} are shown.)")


def short_name(name: object) -> str:
    """A name with its control characters escaped and, if it is long, its middle cut out.

    >>> short_name("the_length_of_the_first_petal_in_centimetres")
    'the_length_of...n_centimetres'
    """
    text = printable(name)
    if isinstance(name, SheetText) or shown_width(text) <= MAX_NAME_WIDTH:
        return text
    end = (MAX_NAME_WIDTH - 3) // 2
    while shown_width(text[:end] + text[-end:]) > MAX_NAME_WIDTH - 3:
        end -= 1
    return f"{text[:end]}...{text[-end:]}"
