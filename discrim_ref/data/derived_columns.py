"""Adding columns to a table with --derive, and choosing its rows with --where."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import DiscrimError, quote, shortened, suggestion
from ..text import count
from .cells import folded
from .columns import Column, read_numbers
from .recipe import Recipe, text_list
from .table import Table

if TYPE_CHECKING:
    from .expressions import Expression


class Formula(NamedTuple):
    name: str
    expression: Expression

    def __str__(self) -> str:
        return f"`{self.name}` = {self.expression.text}"


def parse_expression(text: str) -> Expression:
    from .expressions import Expression  # `ast` is slow to import, and seldom needed

    return Expression(text.strip())


def parse_conditions(name: str, given: Any) -> list[Expression]:
    return list(map(parse_expression, text_list(name, given)))


def formulas(derive: Any) -> list[Formula]:
    """From texts such as "square = x^2", or from a mapping of names to expressions."""
    if isinstance(derive, Mapping):
        derive = [f"`{name}` = {text}" for name, text in derive.items()]
    found = []
    for text in text_list("derive", derive):
        # A name in backticks may hold "=", so the search for that starts after it.
        start = text.find("`", text.find("`") + 1) if text.lstrip().startswith("`") else 0
        name, _, expression = text[start:].partition("=")
        name = (text[:start] + name).strip()
        if not name.strip("`") or expression[:1] in "=" or name[-1] in "<>!" or "`" in name[1:-1]:
            problem = f"--derive needs NAME = EXPRESSION, as in 'square = x^2', not {quote(text)}"
            raise DiscrimError("bad-parameter", problem)
        found.append(Formula(name.strip("`"), parse_expression(expression)))
    return found


class Variables:
    """A table's columns, numbered: first the file's, then the derived ones in order.

    A derived column may use the earlier ones. If it has the name of one, it replaces that one.
    """

    def __init__(self, table: Table, derived: Sequence[Formula]) -> None:
        self.table, self.derived, self.file_width = table, derived, len(table.header)
        self.names = table.names + [f.name for f in derived]
        self.recipe = table.recipe or Recipe()
        self.kinds = {folded(name): kind for name, kind in self.recipe.kinds.items()}
        self.columns: dict[int, Column] = {}
        self.computed: dict[int, Sequence[Any]] = {}
        self.statistics = dict(self.recipe.statistics)  # the means and medians in formulas

    def __len__(self) -> int:
        return len(self.table.rows)

    def is_derived(self, j: int) -> bool:
        return j >= self.file_width

    def find(self, name: str, before: int | None = None) -> int:
        """The last column of this name. A formula sees only the columns `before` its own."""
        derived = range(self.file_width, len(self.names) if before is None else before)
        for j in reversed(derived):
            if folded(self.names[j]) == folded(name):
                return j
        if derived and not self.table.has(name):
            choices = suggestion(name, self.names[: derived.stop])
            raise self.table.error(f"there is no column {quote(name)}; {choices}")
        return self.table.find(name)

    def column(self, j: int) -> Column:
        if j not in self.columns:
            self.columns[j] = Column(self.table, j)
        return self.columns[j]

    def sources(self, j: int) -> set[int]:
        """Column j, and every column that it is derived from."""
        found = {j}
        for k in range(j, self.file_width - 1, -1):
            if k in found:
                names = self.derived[k - self.file_width].expression.columns.values()
                found.update(self.find_operand(name, k) for name in names)
        return found

    def values(self, j: int) -> Sequence[Any]:
        """Numbers or text, as in training if the column was there, else as its cells suggest."""
        if j not in self.computed:
            self.computed[j] = self.derive(j) if self.is_derived(j) else self.read(self.column(j))
        return self.computed[j]

    def numbers(self, j: int) -> Sequence[Any]:
        """As numbers, whatever its cells suggest."""
        return self.values(j) if self.is_derived(j) else read_numbers(self.column(j))

    def levels(self, j: int, known: Sequence[str] | None = None) -> Sequence[Any]:
        """As text, whatever its cells suggest. In new rows, the levels of training are `known`."""
        if self.is_derived(j):
            values = self.values(j)
            return [repr(x + 0.0).removesuffix(".0") if isinstance(x, float) else x for x in values]
        column = self.column(j)
        return column.texts() if known is None else column.texts_as_in_training(known)

    def read(self, column: Column) -> Sequence[Any]:
        kind = self.kinds.get(folded(column.name)) or column.kind
        if kind == "text":
            return column.texts_as_in_training(()) if self.table.recipe else column.texts()
        return column.dates() if kind == "date" else read_numbers(column)

    def derive(self, j: int) -> Sequence[Any]:
        formula = self.derived[j - self.file_width]
        for k in sorted(self.sources(j) - {j}):  # in order, so that a long chain does not recurse
            self.values(k)
        expression = formula.expression
        values = self.evaluate(expression, j, self.statistics.get(str(formula), ()))
        self.statistics[str(formula)] = expression.statistics
        rows = [i for i in sorted(expression.undefined) if values[i] is None]
        if rows:
            self.table.notices.append(
                f"{quote(formula.name)} is undefined, and so missing, in {count(len(rows), 'row')} "
                f"(the first on line {self.table.lines[rows[0]]})"
            )
        return values

    def find_operand(self, name: str, before: int | None) -> int:
        try:
            return self.find(name, before)
        except DiscrimError:
            if any(name in row for row in self.table.rows):
                problem = f"there is no column {quote(name)}; put text in quotes"
                raise self.table.error(problem) from None
            raise

    def evaluate(
        self, expression: Expression, before: int | None = None, statistics: Sequence[float] = ()
    ) -> Sequence[Any]:
        def column(name: str) -> Sequence[Any]:
            return self.values(self.find_operand(name, before))

        return expression.values(column, len(self), statistics)

    def rows_where(self, conditions: Sequence[Expression]) -> list[int]:
        """The rows in which every condition is true: a missing result is not true."""
        with self.without_notices():
            results = [self.evaluate(condition) for condition in conditions]
        for condition, values in zip(conditions, results):
            if not set(values) <= {0.0, 1.0, None}:
                raise condition.error("it must be true or false, as x > 0 is")
        return [i for i, row in enumerate(zip(*results)) if all(row)]

    def take(self, rows: Sequence[int]) -> Variables:
        part = Variables(self.table.take(rows), self.derived)
        part.statistics.update(self.statistics)
        return part

    def compute_statistics(self) -> None:
        """Compute the derived columns' means and medians now, so that any part shares them."""
        with self.without_notices():
            for j in range(self.file_width, len(self.names)):
                self.values(j)

    @contextmanager
    def without_notices(self) -> Iterator[None]:
        """For a first pass over the rows. Those that are kept give their notices later."""
        given = len(self.table.notices)
        yield
        del self.table.notices[given:]

    def where(self, conditions: Sequence[Expression]) -> Variables:
        """Only the rows that meet the conditions, of which there must be some."""
        if not conditions:
            return self
        rows = self.rows_where(conditions)
        if not rows:
            raise self.no_rows(conditions)
        kept = f"kept {len(rows):,} of {count(len(self), 'row')}"
        self.table.notices.append(f"{kept}, where {describe_conditions(conditions)}")
        return self.take(rows)

    def no_rows(self, conditions: Sequence[Expression]) -> DiscrimError:
        problem = f"there is no row where {describe_conditions(conditions)}"
        used = [self.values(self.find(name)) for c in conditions for name in c.columns.values()]
        levels = sorted({value for values in used for value in values if isinstance(value, str)})
        constants = [value for c in conditions for value in c.constants.values()]
        unknown = [text for text in constants if isinstance(text, str) and text not in levels]
        if levels and unknown:
            problem += f"; {suggestion(unknown[0], levels)}"
        return self.table.error(problem, code="bad-shape")


def describe_conditions(conditions: Sequence[Expression]) -> str:
    texts = [c.text if len(conditions) == 1 else f"({c.text})" for c in conditions]
    return shortened(" and ".join(texts), 100)


def names_in(derived: Sequence[Formula]) -> list[str]:
    """The names of the columns that these formulas use."""
    return [name for formula in derived for name in formula.expression.columns.values()]
