"""A column's cells as numbers: its unit, its decimal mark, and numbers that are class labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs.limits import LARGEST, check_classes
from .cells import MISSING_NUMBERS, MISSING_WORDS, decimal_mark, figure, folded, is_ambiguous, value
from .columns import Column
from .recipe import Recipe
from .table import Table


def numbers(column: Column) -> Sequence[Any]:
    """The values, with None for a missing cell."""
    if not column.plain:
        check_units(column)
    column.decimal = mark = column.table.form.decimal or mark_of(column)
    if column.plain and mark != ",":
        return column.plain
    values = {}
    for cell, (digits, _) in column.figures.items():
        values[cell] = x = value(digits, mark or decimal_mark(digits))
        if x is None:
            raise column.error(cell, f"is not a number with the decimal mark {quote(mark)}")
        if abs(x) > LARGEST:
            raise column.error(cell, "is beyond the limit of 1e100")
    return column.mapped(values)


def check_units(column: Column) -> None:
    """Every cell must be a number, in the one unit of the column, and of the training column."""
    for cell in column.words:
        if cell not in column.figures:
            raise not_a_number(column, cell)
    trained = column.table.trained
    column.unit = trained_unit(column) or column.usual_unit
    for cell, (digits, unit) in column.figures.items():
        if unit != column.unit and (unit or not trained) and digits.strip("+-0.,"):
            usual = f"the unit {quote(column.unit)}" if column.unit else "no unit"
            advice = "use one unit" + ("" if trained else ", or name the column in --categorical")
            raise column.error(cell, f"stands among numbers with {usual}; {advice}")


def trained_unit(column: Column) -> str:
    return column.table.trained_units.get(folded(column.name), "")


def check_no_new_percentage(column: Column) -> None:
    """Where training had no unit, 5% may have been 5 or 0.05."""
    if column.unit == "%" != trained_unit(column):
        cell = next(cell for cell in column.figures if "%" in cell)
        raise column.error(cell, "is a percentage, unlike in training; write it as it was then")


def not_a_number(column: Column, cell: str) -> DiscrimError:
    table = column.table
    if cell.strip().endswith("-") and figure(cell.strip()[:-1]):
        return column.error(cell, "is not a number; if it is negative, put its sign in front")
    in_use = table.form.na
    if in_use is None:  # --na replaces the usual words, so the advice names those that occur
        cells = {other.strip() for row in table.rows for other in row}
        among_numbers = (c.strip() for c in column.counts if c.strip().lower() in MISSING_NUMBERS)
        in_use = sorted({*(cells & MISSING_WORDS), *among_numbers})
    words = ",".join(filter(None, [cell.strip(), *in_use]))
    advice = (
        "correct it" if "," in cell else f"correct it, or use --na {quote(words)} if it is missing"
    )
    if not table.trained:
        advice += ", or name the column in --categorical"
    if not any(map(figure, table.rows[column.cells.index(cell)])) and len(table.header) > 2:
        advice = f"if this is a row of units or headings, remove it; else {advice}"
    return column.error(cell, f"is not a number; {advice}")


def marked(column: Column) -> Iterable[str]:
    """The numbers that have a point or a comma."""
    if column.plain:
        cells = column.cells if "." in column.cells[0] or "." in "".join(column.cells) else ()
        return (cell.strip() for cell in cells if "." in cell)
    return (digits for digits, _ in column.figures.values() if "." in digits or "," in digits)


def certain_marks(column: Column) -> set[str]:
    """The decimal marks of the numbers that can be read in only one way."""
    marks = (decimal_mark(digits) for digits in marked(column) if not is_ambiguous(digits))
    return {mark for mark, _ in zip(marks, "1")} if column.plain else set(marks)


def mark_of(column: Column) -> str | None:
    """The column's decimal mark; None if no number needs one, or each shows its own."""
    certain = certain_marks(column)
    if column.plain and (certain or has_only_separating_commas(column.table)):
        return "." if certain or any(marked(column)) else None
    ambiguous = [digits for digits in marked(column) if is_ambiguous(digits)]
    if not ambiguous:
        return certain.pop() if len(certain) == 1 else None
    theirs = {digits[-4] for digits in ambiguous}
    mark = None
    if len(certain) == 1:
        mark = certain.pop()
        if theirs != {mark} and not shows_thousands(list(marked(column)), mark):
            mark = None
    elif not certain and len(theirs) == 1:
        mark = mark_of_file(column, ambiguous[0][-4])
    if mark is None:
        cell = next(cell for cell, (digits, _) in column.figures.items() if is_ambiguous(digits))
        advice = "say which mark is the decimal one, with --decimal . or --decimal ,"
        raise column.error(cell, f"may hold a thousands separator; {advice}")
    return mark


def has_only_separating_commas(table: Table) -> bool:
    """In such a file 1.200 needs no further look, unless training had decimal commas."""
    if table.separator != "," or (table.trained and table.trained.decimal == ","):
        return False
    return not table.has_commas_in_cells


def shows_thousands(digits: Sequence[str], decimal: str) -> bool:
    """Whether 1,200 is no slip of the finger: it stands beside 5,100.00, or beside only 99.5."""
    if any(text.count(".") + text.count(",") > 1 for text in digits):
        return True
    return decimal == "." and not any(text[-4:-3] == "." for text in digits)


def mark_of_file(column: Column, theirs: str) -> str | None:
    """For a column whose marks all stand as in 1.200: the mark of the other columns, else that of
    the training file, else the one that goes with the separator."""
    table, trained = column.table, column.table.trained or Recipe()
    certain = marks_in(table.file or table)
    if len(certain) == 1:
        (mark,) = certain
        return None if mark == table.separator != theirs else mark
    if trained.decimal and (trained.separator == table.separator or len(table.header) == 1):
        return trained.decimal
    if certain or trained.decimal not in (None, theirs):
        return None
    if table.separator in "\t;" and len(table.header) > 1:
        whole_numbers = any(digits.lstrip("+-").isdigit() for digits, _ in column.figures.values())
        if whole_numbers and not trained.decimal:
            return None
    return theirs if theirs == "." or table.separator == ";" else None


def marks_in(table: Table) -> set[str]:
    if table.decimal_marks is None:
        columns = (Column(table, j) for j in range(len(table.header)))
        table.decimal_marks = {m for c in columns if c.kind == "number" for m in certain_marks(c)}
    return table.decimal_marks


def whole_numbers(column: Column) -> list[int | None] | None:
    """The column as integers, if it holds nothing else. A code such as 007 is text."""
    if column.words or not column.figures:
        return None
    for digits, unit in column.figures.values():
        if unit or re.match(r"[-+]?0[0-9]", digits):
            return None
    values = dict(zip(column.cells, numbers(column)))
    if not all(x is None or x.is_integer() for x in values.values()):
        return None
    exact = {c: int(d) for c, (d, _) in column.figures.items() if d.lstrip("+-").isdigit()}
    return column.mapped({c: exact.get(c, int(x)) for c, x in values.items() if x is not None})


def labels(column: Column, certain: bool) -> list[Any]:
    """The target of a classifier. Unless the user is `certain`, it must look like classes."""
    whole = whole_numbers(column)
    if not certain and column.is_mostly_numbers:
        given = whole or column.mapped({cell: cell for cell in column.number_counts})
        check_not_measured(column.table, column.name, given)
        if sum(column.words.values()) == 1 < len(column.cells) / 4 and not column.usual_unit:
            raise not_a_number(column, next(iter(column.words)))
    values: list[Any] = whole or column.texts()
    check_classes(len(set(values) - {None}))
    return values


def check_not_measured(table: Table, name: str, values: Sequence[Any]) -> None:
    """Refuse numbers that seldom repeat, or many that are not codes counting up from 0 or 1."""
    counts = Counter(values)
    del counts[None]
    distinct, n = len(counts), sum(counts.values())
    if all(isinstance(label, int) for label in counts):
        many = distinct > 15 and min(counts.values()) < 3 and max(counts) - min(counts) >= distinct
    else:
        many = distinct > 10
    if many or (distinct >= 5 and 2 * distinct > n):
        raise table.error(
            f"the target {quote(name)} has {distinct:,} different numbers in {n:,} rows, and looks "
            "like a measurement; use the model linear or knn-regression, or compare --regression, "
            "or name it in --categorical if these are classes",
            table.header_line,
            "bad-value",
        )


def as_labels(values: Sequence[Any]) -> Sequence[Any]:
    """A derived column as classes: integers if all are whole, and else text."""
    if all(x is None or (isinstance(x, float) and x.is_integer()) for x in values):
        return [None if x is None else int(x) for x in values]
    return as_levels(values)


def as_levels(values: Sequence[Any]) -> Sequence[Any]:
    """A derived column as text."""
    return [repr(x + 0.0).removesuffix(".0") if isinstance(x, float) else x for x in values]
