"""Applying a column's description to its cells, in training rows and new rows alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs.limits import LARGEST
from .cells import decimal_mark, is_numeric, parse_digits, spelling_key, tidy
from .columns import NOT_TICKED, Column, na_option
from .dates import checked_dates
from .recipe import Description

TRY_CATEGORICAL = ", or name the column in --categorical"  # advice that is of use only in training


def values_of(column: Column, description: Description) -> Sequence[Any]:
    """Numbers or text, with None for a missing cell. Refuses a cell that does not fit."""
    if description.kind == "number":
        return numbers(column, description)
    if description.kind == "date":
        return checked_dates(column, description)
    return texts(column, description.levels)


def texts(column: Column, levels: Sequence[str]) -> list[str | None]:
    """Other spellings of a level become that level, unless --case keep."""
    known = set(levels)
    values = {cell: tidy(cell) for cell in column.counts}
    if not known.issubset(values.values()):  # a word such as NA may have been a level in training
        values.update({cell: tidy(cell) for cell in set(column.cells) if tidy(cell) in known})
    if known and not known.issuperset(values.values()) and column.table.format.case != "keep":
        usual = {spelling_key(level): level for level in sorted(known)}
        for cell, text in values.items():
            values[cell] = text if text in known else usual.get(spelling_key(text), text)
    if NOT_TICKED in known:
        return [values.get(cell, NOT_TICKED) for cell in column.cells]
    return column.mapped(values)


def numbers(column: Column, description: Description) -> Sequence[Any]:
    mark = description.decimal
    if column.floats and mark != ",":
        return column.floats
    check_numbers(column, [description.unit, ""])  # new rows may leave the unit out
    values = {}
    for cell, (digits, _) in column.numeric_cells.items():
        values[cell] = x = parse_digits(digits, mark or decimal_mark(digits))
        if x is None:
            raise column.error(cell, f"is not a number with the decimal mark {quote(mark)}")
        if abs(x) > LARGEST:
            raise column.error(cell, "is beyond the limit of 1e100")
    return column.mapped(values)


def check_numbers(column: Column, units: Sequence[str], advice: str = "") -> None:
    """Every cell must be a number in one of these units, of which the first is the column's."""
    for cell in column.other_cells:
        if cell not in column.numeric_cells:
            raise not_a_number(column, cell, advice)
    for cell, (digits, unit) in column.numeric_cells.items():
        if unit not in units and digits.strip("+-0.,"):  # zero is the same in any unit
            usual = f"the unit {quote(units[0])}" if units[0] else "no unit"
            raise column.error(cell, f"stands among numbers with {usual}; use one unit{advice}")


def not_a_number(column: Column, cell: str, last_advice: str) -> DiscrimError:
    table = column.table
    if cell.strip().endswith("-") and is_numeric(cell.strip()[:-1]):
        return column.error(cell, "is not a number; if it is negative, put its sign in front")
    advice = "correct it"
    if "," not in cell:
        advice += f", or use {na_option(table, [cell.strip()])} if it is missing"
    advice += last_advice
    if not any(map(is_numeric, table.rows[column.cells.index(cell)])) and len(table.header) > 2:
        advice = f"if this is a row of units or headings, remove it; else {advice}"
    return column.error(cell, f"is not a number; {advice}")
