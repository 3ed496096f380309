"""Deciding how a column is read. Each decision is made here, once, and carries its reason."""

from __future__ import annotations

from ..errors import quote
from ..inputs.frame import MANY_RARE_LEVELS, is_too_rare
from .cells import spelling_key, tidy
from .columns import NOT_TICKED, Column
from .dates import checked_dates, date_question, ways_to_read
from .decimal_marks import column_mark
from .recipe import Description, Recipe
from .values import TRY_CATEGORICAL, check_numbers

KIND_REASONS = {
    "number": "most of its cells are numbers",
    "date": "most of its cells are dates",
    "text": "its cells are words or codes",
    "tick box": "each cell is blank, or holds the same mark",
}
KEPT_APART = "with rare spellings kept apart, unless --case merge"


def describe(column: Column, kind: str, may_be_pooled: bool) -> Description:
    """A column of training rows, to be read as this kind. Where it is unclear, this asks."""
    reason = KIND_REASONS[kind] if kind in (column.kind, "tick box") else "its role calls for it"
    description = Description(column.name, kind, reasons={"kind": reason})
    if kind == "number":
        if not column.floats:
            check_numbers(column, [column.usual_unit], TRY_CATEGORICAL)
            description = description.decided("unit", column.usual_unit, "its numbers have it")
        return description.decided("decimal", *column_mark(column, Recipe()))
    if kind == "date":
        return with_calendar(description, column)
    levels, reason = usual_spellings(column, may_be_pooled)
    blank = [NOT_TICKED] if kind == "tick box" else []
    return description.decided("levels", sorted(levels.union(blank)), reason)


def for_new_rows(trained: Description, column: Column, training: Recipe) -> Description:
    """The description from training, with only what depends on how the new file is written."""
    if trained.kind == "number":
        unit = trained.unit or ("" if column.floats else column.usual_unit)
        training = training._replace(decimal=trained.decimal or training.decimal)
        return trained._replace(unit=unit).decided("decimal", *column_mark(column, training))
    return with_calendar(trained, column) if trained.kind == "date" else trained


def with_calendar(description: Description, column: Column) -> Description:
    """With the order of day, month and year, and the century of years that have two digits."""
    ways = ways_to_read(column, description)
    if len(ways) > 1:
        checked_dates(column, ways[0])  # a cell that is no date is the plainer fault
        raise date_question(column, ways)
    return ways[0]


def usual_spellings(column: Column, may_be_pooled: bool) -> tuple[set[str], str]:
    """The levels and the reason for them. Dry beside dry is refused, unless --case says what to do.

    If rare levels may be pooled, there is no question about a level whose spellings are all rare,
    nor about a rare spelling in a column of many rare levels, such as names.
    """
    case, counts = column.table.format.case, column.counts
    if case == "keep":
        return set(map(tidy, counts)), "--case"
    rows = len(column.cells)
    rare = {cell for cell, n in counts.items() if may_be_pooled and is_too_rare(n, rows)}
    levels, usual, reason = set(), dict[str, str](), "--case" if case else "each has one spelling"
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        commonest = usual.setdefault(spelling_key(cell), cell)
        text, first = tidy(cell), tidy(commonest)
        if text != first and case is None:
            if cell not in rare or (commonest not in rare and len(rare) < MANY_RARE_LEVELS):
                raise column.error(
                    cell,
                    f"differs from {quote(first)} only in how it is typed; "
                    "use --case merge if they are the same, or --case keep if they are not",
                )
            reason = KEPT_APART
        levels.add(first if case else text)
    return levels, reason
