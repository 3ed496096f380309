"""Deciding how a column is read. Each decision is made here, once, and carries its reason."""

from __future__ import annotations

from ..errors import quote
from ..inputs.frame import is_too_rare
from .cells import spelling_key, tidy
from .columns import NOT_TICKED, Column
from .dates import calendars, checked_dates, date_question, given_first_year
from .decimal_marks import column_mark
from .recipe import Description, Recipe
from .values import TRY_CATEGORICAL, check_numbers


def describe(column: Column, kind: str, may_be_pooled: bool) -> Description:
    """A column of training rows, to be read as this kind. Where it is unclear, this asks."""
    description = Description(column.name, kind)
    if kind == "number":
        if not column.floats:
            check_numbers(column, [column.usual_unit], TRY_CATEGORICAL)
            description = description.decided("unit", column.usual_unit, "its numbers have it")
        return description.decided("decimal", *column_mark(column, Recipe()))
    if kind == "date":
        return with_calendar(description, column)
    levels = usual_spellings(column, may_be_pooled) | (
        {NOT_TICKED} if kind == "tick box" else set()
    )
    reason = "--case" if column.table.format.case else "as they are written"
    return description.decided("levels", sorted(levels), reason)


def for_new_rows(trained: Description, column: Column, training: Recipe) -> Description:
    """The description from training, with only what depends on how the new file is written."""
    if trained.kind == "number":
        unit = trained.unit or ("" if column.floats else column.usual_unit)
        training = training._replace(decimal=trained.decimal or training.decimal)
        return trained._replace(unit=unit).decided("decimal", *column_mark(column, training))
    return with_calendar(trained, column) if trained.kind == "date" else trained


def with_calendar(description: Description, column: Column) -> Description:
    """With the order of day, month and year, and the century of years that have two digits."""
    calendar, *others = calendars(column, description.date_order, description.first_year)
    if others:
        checked_dates(column, calendar)  # a cell that is no date is the plainer fault
        raise date_question(column, [calendar, *others])
    reason = "--dates" if column.table.format.dates else "no other order fits as many dates"
    description = description.decided("date_order", calendar.order, reason)
    reason = "--years-from" if given_first_year(column) else "its own years lie in the middle"
    return description.decided("first_year", calendar.first_year, reason)


def usual_spellings(column: Column, may_be_pooled: bool) -> set[str]:
    """The levels. Spellings such as Dry and dry are refused, unless --case says what to do."""
    case = column.table.format.case
    if case == "keep":
        return set(map(tidy, column.counts))
    levels, usual = set(), dict[str, str]()
    for cell, n in sorted(column.counts.items(), key=lambda item: (-item[1], item[0])):
        text, key = tidy(cell), spelling_key(cell)
        if (
            may_be_pooled
            and case is None
            and key not in usual
            and is_too_rare(n, len(column.cells))
        ):
            levels.add(text)  # none of its spellings has enough rows to learn from
        elif usual.setdefault(key, text) != text and case != "merge":
            raise column.error(
                cell,
                f"differs from {quote(usual[key])} only in how it is typed; "
                "use --case merge if they are the same, or --case keep if they are not",
            )
    return levels.union(usual.values())
