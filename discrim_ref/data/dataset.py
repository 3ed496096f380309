"""The rows that were read from a table, and those that cannot be used: incomplete, or totals."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from math import fsum, isclose
from typing import Any, NamedTuple

from ..blocks import Block, shows_itself
from ..errors import quote
from ..inputs.frame import Frame, pick
from ..text import count
from .cells import folded, is_text
from .column_roles import Roles
from .derived_columns import Variables
from .recipe import Format
from .summary import MAX_NAMED, column_summaries, description_block, pointer, with_values
from .table import Table

TOTAL_WORDS = ("total", "totals", "grand total", "sum")
MEAN_WORDS = ("mean", "average")  # these are common as levels too


@shows_itself
class Dataset(NamedTuple):
    """The usable rows of a table. `X` keeps its columns' names and its text, for any model."""

    X: Frame
    y: list[Any]
    target: str | None
    name: str
    rows: Sequence[int]  # the position of each row among all `total` rows of the file
    total: int
    lines: Sequence[int]  # the line of the file on which each row stands
    notices: list[str]  # the decisions that were made in reading it
    test: Dataset | None = None  # the rows that `test_where` kept out
    kept: Mapping[str, Sequence[Any]] = {}  # the columns named in `keep`, for all `total` rows
    roles: Roles | None = None  # a training file's columns, and how each was read
    format: Format = Format()  # from `read_queries`: the file's separator and decimal mark

    @property
    def groups(self) -> Sequence[Any] | None:
        """Each row's group, or its time. `X` carries them into every split."""
        return self.X.groups

    def blocks(self) -> list[Block]:
        """The table of `describe`: how every column was read. For new rows, the predictors."""
        if self.roles:
            return [description_block(column_summaries(self.roles, is_regression(self)))]
        summaries = []
        for name, values in zip(self.X.names or range(len(self.X.columns)), self.X.columns):
            about = {"name": str(name), "role": "predictor", "reason": None}
            summaries.append(with_values(about, "text" if is_text(values) else "number", values))
        return [description_block(summaries)]

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {self.target!r} from {repr(self.X)[1:]}"


def dataset_of(
    table: Table, rows: Sequence[int], X: Frame, y: Sequence[Any], target: str | None
) -> Dataset:
    """These `rows` of the table. `X` and `y` are given for all its rows."""
    columns, y = [subset(column, rows) for column in X.columns], y and subset(y, rows)
    X = X.replace(columns=columns, groups=groups_of_rows(X, rows))
    positions, lines = subset(table.positions, rows), list(subset(table.lines, rows))
    return Dataset(X, list(y), target, table.name, positions, table.total, lines, table.notices)


def groups_of_rows(X: Frame, rows: Sequence[int]) -> Sequence[Any] | None:
    """Apart from times, only --group none gives each row a group of its own, as a range."""
    if X.groups is None or isinstance(X.groups, range):
        return X.groups and range(len(rows))
    groups = subset(X.groups, rows)
    return groups if X.time or len(set(groups)) < len(groups) else None


def is_regression(data: Dataset) -> bool:
    return isinstance(data.y[0], float)  # class labels are text or integers


def all_rows(data: Dataset) -> tuple[Frame, list[Any]]:
    """X and y, with the rows that `test_where` kept out put back."""
    X, test = data.X, data.test
    if test is None:
        return X, data.y
    columns = [(*ours, *theirs) for ours, theirs in zip(X.columns, test.X.columns)]
    named = dict(zip(X.names or (), columns))
    levels = {name: sorted(set(named[name])) for name in X.levels}
    return X.replace(columns=columns, levels=levels, groups=None, time=None), data.y + test.y


def subset(values: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    return values if len(rows) == len(values) else list(pick(values, rows))


class MissingCells(dict[str, list[int]]):
    """The rows of the missing cells, for each column that has any.

    >>> print(MissingCells({"Cabin": ["C1", None], "Sex": ["F", "M"], "Age": [None, None]}))
    2 in 'Age', 1 in 'Cabin'
    """

    def __init__(self, columns: Mapping[str, Sequence[Any]]) -> None:
        for name, values in columns.items():
            if None in values:
                self[name] = [i for i, value in enumerate(values) if value is None]

    def __str__(self) -> str:
        names = sorted(self, key=lambda name: -len(self[name]))
        shown, others = names[:MAX_NAMED], len(names[MAX_NAMED:])
        rest = f" and some in {count(others, 'other column')}" if others else ""
        return ", ".join(f"{len(self[name]):,} in {quote(name)}" for name in shown) + rest

    def complete_rows(self, table: Table, outcome: str) -> Sequence[int]:
        """The rows without any of these cells. A notice gives the `outcome` for the others."""
        n, incomplete = len(table.rows), set().union(*self.values())
        if not incomplete:
            return range(n)
        table.notices.append(
            f"{count(len(incomplete), 'row')} of {n:,} {outcome} for missing cells: {self} "
            f"(the first on line {table.lines[min(incomplete)]}){pointer(self)}"
        )
        return [i for i in range(n) if i not in incomplete]


def check_no_totals_row(
    variables: Variables, used: Sequence[int], levels: Container[str] = ()
) -> None:
    """Refuse a last row that is labelled as a total, or that is the sum of the rows above."""
    table, last, n = variables.table, variables.table.rows[-1], len(variables)
    used = [j for j in used if not variables.is_derived(j)]
    numeric = [values for j in used if (values := variables.column(j).floats) and n > 2]
    for j in dict.fromkeys([0, *used]):
        word = folded(last[j]).rstrip(":")
        is_mean_row = word in MEAN_WORDS and numeric and all(map(ends_with_mean, numeric))
        is_summary = (word in TOTAL_WORDS or is_mean_row) and last[j] not in levels
        if is_summary and n > 1 and table.cells(j).count(last[j]) == 1:
            problem = f"this looks like a totals row ({quote(last[j])}); remove it"
            raise table.error(problem, table.lines[-1], "bad-value")
    if n > 5 and sum(map(ends_with_sum, numeric)) > max(1, len(numeric) / 2):
        problem = "this row is the sum of those above; if it is a totals row, remove it"
        raise table.error(problem, table.lines[-1], "bad-value")


def ends_with_sum(values: Sequence[float]) -> bool:
    above, last = values[:-1], values[-1]
    return isclose(sum(above), last, rel_tol=1e-6) and abs(last) > 2 * max(map(abs, above))


def ends_with_mean(values: Sequence[float]) -> bool:
    above, last = values[:-1], values[-1]
    return abs(fsum(above) / len(above) - last) <= (max(above) - min(above)) / 20
