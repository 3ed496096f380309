"""The rows that were read from a table, and what becomes of those with a missing cell."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import quote
from ..inputs.frame import Frame, pick
from ..text import count
from .table import Table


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

    @property
    def groups(self) -> Sequence[Any] | None:
        """Each row's group. `X` carries them into every split."""
        return self.X.groups

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {self.target!r} from {repr(self.X)[1:]}"


def dataset(
    table: Table, rows: Sequence[int], X: Frame, y: Sequence[Any], target: str | None
) -> Dataset:
    """`X` and `y` are those of these `rows` of the table."""
    positions, lines = taken(table.positions, rows), list(taken(table.lines, rows))
    return Dataset(X, list(y), target, table.name, positions, table.total, lines, table.notices)


def taken(values: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    return values if len(rows) == len(values) else list(pick(values, rows))


def gaps_in(columns: Mapping[str, Sequence[Any]]) -> dict[str, list[int]]:
    """The rows of the missing cells, for each column that has any."""
    return {
        name: [i for i, value in enumerate(values) if value is None]
        for name, values in columns.items()
        if None in values
    }


def tally(gaps: Mapping[str, Sequence[int]]) -> str:
    """
    >>> tally({"Embarked": [5], "Age": [0, 5]})
    "2 in 'Age', 1 in 'Embarked'"
    """
    names = sorted(gaps, key=lambda name: -len(gaps[name]))
    rest = f" and some in {count(len(names) - 6, 'other column')}" if len(names) > 6 else ""
    return ", ".join(f"{len(gaps[name]):,} in {quote(name)}" for name in names[:6]) + rest


def complete_rows(table: Table, gaps: Mapping[str, Sequence[int]], fate: str) -> Sequence[int]:
    """The rows without one of these gaps. The others are counted in a notice."""
    n = len(table.rows)
    if not gaps:
        return range(n)
    lacking = set().union(*gaps.values())
    table.notices.append(
        f"{count(len(lacking), 'row')} of {n:,} {fate} for missing cells: {tally(gaps)} "
        f"(the first on line {table.lines[min(lacking)]})"
    )
    return [i for i in range(n) if i not in lacking]
