"""Columns and rows that are in a table but are not data."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum, isclose

from ..errors import quote
from .cells import looks_like_number
from .columns import Columns
from .table import folded

ROW_NAMES = ("id", "index", "rownames", "row.names", "rowname", "rowid", "row", "obs", "no.", "#")
TOTALS = frozenset(["total", "totals", "grand total", "sum", "mean", "average"])


def is_unnamed(name: str) -> bool:
    """As R and pandas write a column of row names, and as they name it on reading it back."""
    return name in ("", "...1") or folded(name).startswith("unnamed: ")


def may_number_rows(name: str) -> bool:
    return is_unnamed(name) or folded(name) in ROW_NAMES or folded(name).endswith(("_id", " id"))


def why_no_predictor(columns: Columns, j: int) -> str | None:
    """The reason to leave out a column that was not asked for by name, if there is one."""
    name, n, values = columns.table.header[j], len(columns.cells[j]), columns.plain[j]
    if not values and not columns.counts(j):
        return "is empty"
    if may_number_rows(name) and not is_measured(columns, j):
        repeats = not is_unnamed(name) and 2 * len(columns.counts(j)) <= n
        if not repeats:
            return "only numbers the rows"
    if not columns.is_numeric(j):
        distinct = len(columns.counts(j))
        if distinct == n >= 5:
            return "is text that is different in every row"
        if distinct > max(20, 0.9 * n):
            return "is text that is different in nearly every row"
    return None


def is_measured(columns: Columns, j: int) -> bool:
    """Whether the column holds fractions, which row numbers never do."""
    fractions = (cell.replace(",", ".").partition(".")[2].strip("0 ") for cell in columns.counts(j))
    return columns.is_numeric(j) and any(fractions)


def counts_the_rows(columns: Columns, j: int) -> bool:
    """Whether a column of any name runs 1, 2, 3, ... or 0, 1, 2, ... for many rows."""
    values = columns.plain[j] or ()
    return len(values) >= 30 and any(
        all(value == i for i, value in enumerate(values, start)) for start in (0, 1)
    )


def check_header_is_not_data(columns: Columns, target: int) -> None:
    """A target whose name is one of its own values, beside other names that are numbers."""
    header = columns.table.header
    numeric = [header[j] for j, values in columns.plain.items() if values and j != target]
    recurs = columns.table.has_header and header[target] in columns.cells[target]
    if recurs and all(map(looks_like_number, numeric)):
        raise columns.table.no_header("this")


def check_no_totals_row(columns: Columns) -> None:
    """A last row that calls itself a total, or that is the sum of the rows above."""
    table = columns.table
    for j, cell in enumerate(table.last_row):
        cells = columns.cells.get(j, [cell] if j == 0 else [])
        if folded(cell).rstrip(":") in TOTALS and cells.count(cell) == 1 and len(table.lines) > 2:
            problem = f"this looks like a totals row ({quote(cell)}); remove it"
            raise table.error(problem, table.lines[-1], "bad-value")
    sums = [is_sum(values) for values in columns.plain.values() if values and len(values) > 5]
    if sum(sums) > max(1, len(sums) / 2):
        problem = "this row is the sum of those above; if it is a totals row, remove it"
        raise table.error(problem, table.lines[-1], "bad-value")


def is_sum(values: Sequence[float]) -> bool:
    *above, last = values
    return isclose(fsum(above), last, rel_tol=1e-6) and abs(last) > 2 * max(map(abs, above))
