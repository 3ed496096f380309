"""A table's columns by name, with the derived ones, and the rows that a condition chooses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import DiscrimError, quote, suggestion
from ..text import count
from .cells import folded
from .columns import Column
from .numeric_columns import numbers
from .recipe import Recipe, texts
from .table import Table

if TYPE_CHECKING:
    from .expressions import Expression


class Formula(NamedTuple):
    name: str
    expression: Expression

    def __str__(self) -> str:
        return f"`{self.name}` = {self.expression.text}"


def parsed(text: str) -> Expression:
    from .expressions import Expression  # `ast` is slow to import, and seldom needed

    return Expression(text.strip())


def conditions(name: str, given: Any) -> list[Expression]:
    return list(map(parsed, texts(name, given)))


def formulas(derive: Any) -> list[Formula]:
    """From texts such as "square = x^2", or from a mapping of names to expressions."""
    if isinstance(derive, Mapping):
        derive = [f"`{name}` = {text}" for name, text in derive.items()]
    found = []
    for text in texts("derive", derive):
        start = text.find("`", text.find("`") + 1) if text.lstrip().startswith("`") else 0
        name, _, expression = text[start:].partition("=")
        name = (text[:start] + name).strip()
        if not name.strip("`") or expression[:1] in "=" or name[-1] in "<>!" or "`" in name[1:-1]:
            problem = f"--derive needs NAME = EXPRESSION, as in 'square = x^2', not {quote(text)}"
            raise DiscrimError("bad-parameter", problem)
        found.append(Formula(name.strip("`"), parsed(expression)))
    return found


class Terms:
    """The columns are numbered: first the file's, then the derived ones in order.

    A derived column may use the earlier ones, and may take the name, and so the place, of one.
    """

    def __init__(self, table: Table, derived: Sequence[Formula]) -> None:
        self.table, self.derived, self.width = table, derived, len(table.header)
        self.names = table.names + [f.name for f in derived]
        self.trained = table.trained or Recipe()
        self.kinds = {folded(name): kind for name, kind in self.trained.kinds.items()}
        self.columns: dict[int, Column] = {}
        self.computed: dict[int, Sequence[Any]] = {}
        self.statistics = dict(self.trained.statistics)  # once found, they hold for any part

    def __len__(self) -> int:
        return len(self.table.rows)

    def find(self, name: str, before: int | None = None) -> int:
        """The last column of this name, among those before a derived one if that is given."""
        derived = range(self.width, len(self.names) if before is None else before)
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
        for k in range(j, self.width - 1, -1):
            if k in found:
                names = self.derived[k - self.width].expression.columns.values()
                found.update(self.in_expression(name, k) for name in names)
        return found

    def values(self, j: int) -> Sequence[Any]:
        """Numbers or text, as in training if the column was there, else as its cells suggest."""
        if j not in self.computed:
            self.computed[j] = self.read(self.column(j)) if j < self.width else self.derive(j)
        return self.computed[j]

    def read(self, column: Column) -> Sequence[Any]:
        kind = self.kinds.get(folded(column.name)) or column.kind
        if kind == "text":
            return column.texts_like(()) if self.table.trained else column.texts()
        return column.dates() if kind == "date" else numbers(column)

    def derive(self, j: int) -> Sequence[Any]:
        formula = self.derived[j - self.width]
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

    def in_expression(self, name: str, before: int | None) -> int:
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
            return self.values(self.in_expression(name, before))

        return expression.values(column, len(self), statistics)

    def rows_where(self, tests: Sequence[Expression]) -> list[int]:
        """The rows in which every condition is true: neither false, nor unknown for a gap."""
        with self.without_notices():
            results = [self.evaluate(test) for test in tests]
        for test, values in zip(tests, results):
            if not set(values) <= {0.0, 1.0, None}:
                raise test.error("it must be true or false, as x > 0 is")
        return [i for i, row in enumerate(zip(*results)) if all(row)]

    def take(self, rows: Sequence[int]) -> Terms:
        part = Terms(self.table.take(rows), self.derived)
        part.statistics.update(self.statistics)
        return part

    def find_statistics(self) -> None:
        """Work out the derived columns' means and medians now, from these rows."""
        with self.without_notices():
            for j in range(self.width, len(self.names)):
                self.values(j)

    @contextmanager
    def without_notices(self) -> Iterator[None]:
        """For a first look at rows whose notices are given later, if they stay."""
        given = len(self.table.notices)
        yield
        del self.table.notices[given:]

    def where(self, tests: Sequence[Expression]) -> Terms:
        """Only the rows that meet the conditions, of which there must be some."""
        if not tests:
            return self
        rows = self.rows_where(tests)
        if not rows:
            raise self.no_rows(tests)
        kept = f"kept {len(rows):,} of {count(len(self), 'row')}"
        self.table.notices.append(f"{kept}, where {wording(tests)}")
        return self.take(rows)

    def no_rows(self, tests: Sequence[Expression]) -> DiscrimError:
        problem = f"there is no row where {wording(tests)}"
        used = [self.values(self.find(name)) for test in tests for name in test.columns.values()]
        levels = sorted({value for values in used for value in values if isinstance(value, str)})
        for text in (c for test in tests for c in test.constants.values() if isinstance(c, str)):
            if levels and text not in levels:
                problem += f"; {suggestion(text, levels)}"
                break
        return self.table.error(problem, code="bad-shape")


def wording(tests: Sequence[Expression]) -> str:
    text = " and ".join(test.text if len(tests) == 1 else f"({test.text})" for test in tests)
    return text if len(text) <= 100 else text[:97] + "..."


def names_in(derived: Sequence[Formula], *tests: Expression) -> list[str]:
    expressions = [*(formula.expression for formula in derived), *tests]
    return [name for expression in expressions for name in expression.columns.values()]
