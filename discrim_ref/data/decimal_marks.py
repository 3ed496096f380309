"""Whether a column's decimal mark is a point or a comma, which 1.200 does not show."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from .cells import decimal_mark, is_ambiguous
from .columns import Column
from .recipe import Recipe
from .table import Table

SHOWN = "its own numbers show it"


def column_mark(column: Column, training: Recipe) -> tuple[str | None, str]:
    """The decimal mark and the reason for it; None if no number needs one, or each shows its own.

    For an ambiguous number, the column's other numbers decide, or else the file's.
    """
    if column.table.format.decimal:
        return column.table.format.decimal, "--decimal"
    certain = certain_marks(column)
    if column.floats and certain:
        return ".", SHOWN
    if column.floats and has_only_separating_commas(column.table, training):
        return "." if any(with_marks(column)) else None, "commas only separate the cells"
    mark = next(iter(certain)) if len(certain) == 1 else None
    ambiguous = {digits[-4] for digits in with_marks(column) if is_ambiguous(digits)}
    if not ambiguous:
        return mark, SHOWN
    if mark and (ambiguous == {mark} or groups_thousands(list(with_marks(column)), mark)):
        return mark, SHOWN
    if (
        not certain
        and len(ambiguous) == 1
        and (mark := file_mark(column, min(ambiguous), training))
    ):
        return mark, "it suits the file's other numbers, or its separator"
    cell = next(cell for cell, (digits, _) in column.numeric_cells.items() if is_ambiguous(digits))
    advice = "say which mark is the decimal one, with --decimal . or --decimal ,"
    raise column.error(cell, f"may hold a thousands separator; {advice}")


def with_marks(column: Column) -> Iterable[str]:
    """The numbers that have a point or a comma."""
    if column.floats:  # one search of the joined cells is quicker than a loop that finds nothing
        cells = column.cells if "." in column.cells[0] or "." in "".join(column.cells) else ()
        return (cell.strip() for cell in cells if "." in cell)
    return (digits for digits, _ in column.numeric_cells.values() if "." in digits or "," in digits)


def certain_marks(column: Column) -> set[str]:
    """The decimal marks of the numbers that can be read in only one way."""
    marks = (decimal_mark(digits) for digits in with_marks(column) if not is_ambiguous(digits))
    return set(islice(marks, 1) if column.floats else marks)  # floats can only have a point


def has_only_separating_commas(table: Table, training: Recipe) -> bool:
    """In such a file 1.200 has a decimal point, unless training had decimal commas."""
    if table.separator != "," or training.decimal == ",":
        return False
    return not table.has_commas_in_cells


def groups_thousands(numbers: Sequence[str], decimal: str) -> bool:
    """Whether the other mark groups thousands in this column, and is not a mistyped decimal mark.

    So it is where 1,200 stands beside 5,100.00, or beside 99.5 with no number like 0.125.
    """
    if any(digits.count(".") + digits.count(",") > 1 for digits in numbers):
        return True
    return decimal == "." and not any(digits[-4:-3] == "." for digits in numbers)


def file_mark(column: Column, ambiguous: str, training: Recipe) -> str | None:
    """The decimal mark for a column in which every mark stands as in 1.200; None if in doubt.

    It is that of the other columns, else of the training file, else the separator's usual partner.
    """
    table = column.table
    certain = marks_in(table.whole_table or table)
    if len(certain) == 1:
        (mark,) = certain
        return None if mark == table.separator and mark != ambiguous else mark
    if training.decimal and (training.separator == table.separator or len(table.header) == 1):
        return training.decimal
    if certain or training.decimal not in (None, ambiguous):
        return None
    has_integers = any(digits.lstrip("+-").isdigit() for digits, _ in column.numeric_cells.values())
    if table.separator in "\t;" and len(table.header) > 1 and has_integers and not training.decimal:
        return None  # as with 1.200 beside 850
    return ambiguous if ambiguous == "." or table.separator == ";" else None


def marks_in(table: Table) -> set[str]:
    if table.decimal_marks is None:
        columns = (Column(table, j) for j in range(len(table.header)))
        table.decimal_marks = {m for c in columns if c.kind == "number" for m in certain_marks(c)}
    return table.decimal_marks
