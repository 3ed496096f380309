"""Lines of a table that are not what they seem: a header that is data, and a row of totals."""

from __future__ import annotations

from collections.abc import Container, Sequence
from math import fsum, isclose

from ..errors import quote
from .cells import figure, folded
from .derived_columns import Terms

TOTALS = ("total", "totals", "grand total", "sum")
MEANS = ("mean", "average")  # these are common as levels too


def check_header_is_not_data(terms: Terms, target: int) -> None:
    """A target whose name is one of its own values, beside other names that are numbers."""
    table = terms.table
    if table.has_header and target < terms.width and table.header[target] in table.cells(target):
        numeric = [j for j in range(terms.width) if j != target and terms.column(j).plain]
        names = [table.header[j] for j in numeric]
        counted = names == [str(i) for i in range(len(names))]  # as pandas names columns
        if names and all(map(figure, names)) and not counted:
            raise table.no_header("this")


def check_no_totals_row(terms: Terms, used: Sequence[int], levels: Container[str] = ()) -> None:
    """A last row that calls itself a total, or that is the sum of the rows above."""
    table, last = terms.table, terms.table.rows[-1]
    used = [j for j in used if j < terms.width]
    numeric = [values for j in used if (values := terms.column(j).plain) and len(values) > 2]
    for j in dict.fromkeys([0, *used]):
        word = folded(last[j]).rstrip(":")
        is_summary = word in TOTALS or (word in MEANS and numeric and all(map(is_mean, numeric)))
        if is_summary and last[j] not in levels and table.cells(j).count(last[j]) == 1 < len(terms):
            problem = f"this looks like a totals row ({quote(last[j])}); remove it"
            raise table.error(problem, table.lines[-1], "bad-value")
    if len(terms) > 5 and sum(map(is_sum, numeric)) > max(1, len(numeric) / 2):
        problem = "this row is the sum of those above; if it is a totals row, remove it"
        raise table.error(problem, table.lines[-1], "bad-value")


def is_sum(values: Sequence[float]) -> bool:
    above, last = values[:-1], values[-1]
    return isclose(sum(above), last, rel_tol=1e-6) and abs(last) > 2 * max(map(abs, above))


def is_mean(values: Sequence[float]) -> bool:
    above, last = values[:-1], values[-1]
    return abs(fsum(above) / len(above) - last) <= (max(above) - min(above)) / 20
