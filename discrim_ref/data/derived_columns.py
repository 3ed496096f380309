"""Adding columns to a table with --derive, and choosing its rows with --where."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import DiscrimError, listing, quote, shortened, suggestion
from ..inputs.frame import pick
from ..text import count
from .cells import folded
from .columns import Column
from .dates import announce_years
from .decimal_marks import marks_in
from .decisions import describe, for_new_rows
from .recipe import Description, Format, Recipe, text_list
from .table import Table
from .values import values_of

if TYPE_CHECKING:
    from .expressions import Evaluation, Expression


class Formula(NamedTuple):
    name: str
    expression: Expression

    def __str__(self) -> str:
        return f"`{self.name}` = {self.expression.text}"


def parse_expression(text: str) -> Expression:
    from .expressions import Expression  # `ast` is slow to import, and seldom needed

    return Expression(text.strip())


def exact_numbers() -> Any:
    from . import exact_numbers  # likewise `fractions`

    return exact_numbers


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
    New rows have the `recipe` of their training file. The rare levels of the columns in `pooled`
    may be spelt in any way.
    """

    def __init__(
        self,
        table: Table,
        derived: Sequence[Formula],
        recipe: Recipe | None = None,
        pooled: Container[int] = (),
    ) -> None:
        self.table, self.derived, self.file_width = table, derived, len(table.header)
        self.names = table.names + [f.name for f in derived]
        self.recipe, self.pooled, self.is_exact = recipe, pooled, table.format.exact_numbers
        self.trained = recipe.descriptions() if recipe else {}
        self.columns: dict[int, Column] = {}
        self.descriptions: dict[tuple[Column, str], Description] = {}  # by the kind it is read as
        self.computed: dict[int, Sequence[Any]] = {}
        self.evaluated: dict[Expression, Evaluation] = {}  # the conditions
        self.statistics = dict(recipe.statistics if recipe else {})  # of the formulas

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
                found.update(
                    self.operands(self.derived[k - self.file_width].expression, k).values()
                )
        return found

    def kind(self, j: int) -> str:
        """As in training if the column was there, and else as its cells suggest."""
        column = self.column(j)
        trained = self.trained and self.trained.get(folded(column.name))
        return trained.kind if trained else column.kind

    def description(self, j: int, kind: str) -> Description:
        """How a column of the file is read as this kind. It is decided on first use."""
        column = self.column(j)
        if (column, kind) not in self.descriptions:
            if self.recipe is None:
                description = describe(column, kind, j in self.pooled)
            else:
                trained = self.trained.get(folded(column.name)) or Description(column.name, kind)
                description = for_new_rows(trained._replace(kind=kind), column, self.recipe)
            self.descriptions[column, kind] = description
        return self.descriptions[column, kind]

    def announce_years(self) -> None:
        for (column, kind), description in self.descriptions.items():
            if kind == "date":
                announce_years(column, description)

    def read(self, j: int, kind: str) -> Sequence[Any]:
        column, description = self.column(j), self.description(j, kind)
        values = values_of(column, description)
        return exact_numbers().of_column(column, description, values) if self.is_exact else values

    def values(self, j: int) -> Sequence[Any]:
        """Numbers or text, by the column's own kind."""
        if j not in self.computed:
            self.computed[j] = self.derive(j) if self.is_derived(j) else self.read(j, self.kind(j))
        return self.computed[j]

    def numbers(self, j: int) -> Sequence[Any]:
        """As numbers, whatever its cells suggest."""
        return self.values(j) if self.is_derived(j) else self.read(j, "number")

    def levels(self, j: int, known: Sequence[str] | None = None) -> Sequence[Any]:
        """As text, whatever its cells suggest. In new rows, the levels of training are `known`."""
        if self.is_derived(j):
            values = self.values(j)
            return [repr(x + 0.0).removesuffix(".0") if isinstance(x, float) else x for x in values]
        if known is None:
            return self.read(j, "text")
        return values_of(self.column(j), Description(self.names[j], "text", levels=known))

    def as_written(self, name: str) -> tuple[str, Sequence[Any]]:
        """A column's name and cells. That of the file, even if a derived column replaces it."""
        j = self.table.find(name) if self.table.has(name) else self.find(name)
        return self.names[j], self.levels(j) if self.is_derived(j) else self.table.cells(j)

    def output_format(self) -> Format:
        """The separator and the decimal mark in which to write about these rows."""
        table = self.table
        marks = {d.decimal for d in self.descriptions.values() if d.decimal}
        if not marks and table.separator != ",":
            marks = marks_in(table.whole_table or table)
        usual = "," if table.separator == ";" else "."
        if self.recipe and self.recipe.separator == table.separator:
            usual = self.recipe.decimal or usual
        decimal = table.format.decimal or (min(marks) if len(marks) == 1 else usual)
        if len(table.header) == 1:  # it shows no separator
            return Format(separator=";" if decimal == "," else ",", decimal=decimal)
        return Format(separator=table.separator[0], decimal=decimal)

    def derive(self, j: int) -> Sequence[Any]:
        formula = self.derived[j - self.file_width]
        for k in sorted(self.sources(j) - {j}):  # in order, so that a long chain does not recurse
            self.values(k)
        is_saved = self.recipe is not None and str(formula) in self.recipe.derive
        result = self.evaluate(
            formula.expression, j, self.statistics.get(str(formula), ()), is_saved
        )
        self.statistics[str(formula)], values = result.statistics, result.values
        if not is_saved:
            self.table.notices.extend(f"in {quote(formula.name)}, {hint}" for hint in result.hints)
        rows = [i for i in sorted(result.undefined) if values[i] is None]
        if rows:
            self.table.notices.append(
                f"{quote(formula.name)} is undefined, and so missing, in {count(len(rows), 'row')} "
                f"(the first on line {self.table.lines[rows[0]]})"
            )
        return values

    def operands(self, expression: Expression, before: int | None = None) -> dict[str, int]:
        """The columns that an expression names. TRUE and FALSE need not be columns."""
        found = {}
        for name in expression.columns.values():
            try:
                found[name] = self.find(name, before)
            except DiscrimError:
                if name.lower() in ("true", "false") and not self.table.has(name):
                    continue
                if any(name in row for row in self.table.rows):
                    problem = f"there is no column {quote(name)}; put text in quotes"
                    raise self.table.error(problem) from None
                raise
        return found

    def evaluate(
        self,
        expression: Expression,
        before: int | None = None,
        statistics: Sequence[float] = (),
        is_saved: bool = False,
    ) -> Evaluation:
        from .expressions import OPERATIONS, Dates, Evaluation

        columns = {}
        for name, j in self.operands(expression, before).items():
            is_date = not self.is_derived(j) and self.kind(j) == "date"
            columns[name] = Dates(self.values(j)) if is_date else self.values(j)
        operations = exact_numbers().OPERATIONS if self.is_exact else OPERATIONS
        return Evaluation(expression, columns, len(self), statistics, operations, is_saved)

    def truth_of(self, conditions: Sequence[Expression]) -> tuple[Sequence[Any], list[str]]:
        """For each row 1 if all the conditions hold, else 0 or None; and any spelling hints."""
        from .expressions import logical_and

        for condition in (c for c in conditions if c not in self.evaluated):
            with self.without_notices():
                self.evaluated[condition] = self.evaluate(condition)
        results = [self.evaluated[condition] for condition in conditions]
        truth = reduce(logical_and, (result.truth() for result in results))
        return truth, [hint for result in results for hint in result.hints]

    def rows_where(self, conditions: Sequence[Expression]) -> list[int]:
        """The rows in which every condition is true: a missing result is not true."""
        truth, hints = self.truth_of(conditions)
        self.table.notices.extend(hint for hint in hints if hint not in self.table.notices)
        self.announce_years()
        return [i for i, holds in enumerate(truth) if holds]

    def take(self, rows: Sequence[int]) -> Variables:
        part = Variables(self.table.take(rows), self.derived, self.recipe)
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
        notice = f"{kept}, where {describe_conditions(conditions)}"
        self.table.notices.append("; ".join([notice, *self.undecided(conditions)]))
        return self.take(rows)

    def no_rows(self, conditions: Sequence[Expression]) -> DiscrimError:
        problem = f"there is no row where {describe_conditions(conditions)}"
        _, hints = self.truth_of(conditions)
        remarks = [*hints, *self.undecided(conditions)]
        return self.table.error("; ".join([problem, *remarks]), code="bad-shape")

    def undecided(self, conditions: Sequence[Expression]) -> list[str]:
        """A remark on the rows in which the conditions are neither true nor false, if any."""
        rows = [i for i, holds in enumerate(self.truth_of(conditions)[0]) if holds is None]
        if not rows:
            return []
        used = [pair for condition in conditions for pair in self.operands(condition).items()]
        names = [name for name, j in dict(used).items() if None in pick(self.values(j), rows)]
        left_out = f"{count(len(rows), 'row')} left out"
        if not names:
            return [f"{left_out} for a step that is undefined, such as log(0)"]
        written = names[0] if names[0].isidentifier() else f"`{names[0]}`"
        advice = f"to keep such rows, add: or missing({written})"
        return [f"{left_out} for a missing cell in {listing(names)}; {advice}"]


def describe_conditions(conditions: Sequence[Expression]) -> str:
    texts = [c.text if len(conditions) == 1 else f"({c.text})" for c in conditions]
    return shortened(" and ".join(texts), 100)


def names_in(derived: Sequence[Formula]) -> list[str]:
    """The names of the columns that these formulas use."""
    return [name for formula in derived for name in formula.expression.columns.values()]
