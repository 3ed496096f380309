"""What a whole column of dates decides: the order of day, month and year, and the century."""

from __future__ import annotations

import re
from collections.abc import Sequence
from time import localtime
from typing import NamedTuple

from ..errors import DiscrimError, quote
from .cells import (
    DATE_IN_ANY_ORDER,
    DATE_ORDERS,
    POSIX_FIRST_YEAR,
    day_number,
    folded,
    full_year,
    is_date,
)
from .columns import Column, na_option
from .recipe import Description

LONGEST_SPAN = 80  # of the years with four digits that count; it leaves ten years for new rows


class Calendar(NamedTuple):
    """One way to read the dates."""

    order: str | None
    first_year: int  # a year of two digits is one of the hundred from this one on


def calendar_of(description: Description) -> Calendar:
    return Calendar(description.date_order, description.first_year or POSIX_FIRST_YEAR)


def calendars(
    column: Column, order: str | None = None, first_year: int | None = None
) -> list[Calendar]:
    """The ways that fit. The options come first, then what is given here, and then the cells."""
    orders = [order] if order and not column.table.format.dates else best_orders(column)
    first_year = given_first_year(column) or first_year
    return [
        Calendar(order, year)
        for order in orders
        for year in ([first_year] if first_year else first_years(column.whole_column, order))
    ]


def best_orders(column: Column) -> Sequence[str | None]:
    """The orders that fit the most cells. The order is None where it makes no difference."""
    readings = {order: column.days(order) for order in possible_orders(column)}
    failures = {order: [*days.values()].count(None) for order, days in readings.items()}
    best = [order for order in readings if failures[order] == min(failures.values())]
    are_alike = len(best) > 1 and all(readings[order] == readings[best[0]] for order in best)
    return [None] if are_alike else best


def possible_orders(column: Column) -> Sequence[str | None]:
    if column.table.format.dates:
        return [column.table.format.dates]
    if column.table.whole_table:  # the rows that were not chosen may decide
        return best_orders(column.whole_column)
    fields = re.findall(rf" {DATE_IN_ANY_ORDER}", " ".join(["", *column.counts_as_numbers]))
    if not fields:
        return [None]
    # In 24-01-31 the year may come first, if that field has fewer values than the last one.
    firsts, _, _, lasts = map(set, zip(*fields))
    return DATE_ORDERS if len(firsts) < len(lasts) else DATE_ORDERS[:2]


def given_first_year(column: Column) -> int | None:
    years = {folded(name): year for name, year in (column.table.format.years_from or {}).items()}
    return years.get(folded(column.name)) or years.get("")


def first_years(column: Column, order: str | None) -> list[int]:
    """Where the years of two digits may start. There is only one answer if the column decides.

    It does so if, with none of them in the future, the years lie closer together than in any
    other reading. The hundred years are then centred on them, to leave room for new rows.
    """
    this_year, days = localtime().tm_year, set(filter(None, column.days(order).values()))
    full = {day.year for day, has_century in days if has_century}
    short = {full_year(day.year, this_year - 99) for day, has_century in days if not has_century}
    if not short:  # new rows may still have such years
        latest = min(max(full, default=this_year), this_year)
        return [centred(max(min(full, default=latest), latest - LONGEST_SPAN), latest)]

    def span(first: int) -> int:
        years = [*full, *(full_year(year, first) for year in short)]
        return max(years) - min(years)

    past, *others = sorted(short)
    past_span, others = span(past), others + [year - 100 for year in others if year >= 2000]
    rivals = [first for first in others if span(first) <= past_span]
    if span(past - 100) < past_span:  # only years of four digits can show this
        rivals.append(past - 100)
    rivals.sort(key=lambda first: (span(first), abs(first + span(first) - this_year)))
    return [*rivals[:2], past] if rivals else [centred(past, max(short))]


def centred(earliest: int, latest: int) -> int:
    """The first of the hundred years that have these in their middle."""
    return (earliest + latest) // 2 - 49


def date_values(column: Column, calendar: Calendar) -> dict[str, float | None]:
    """Each cell as days since 1970-01-01, or None if it is no date."""
    order, first_year = calendar
    days = {text: day_number(day, first_year) for text, day in column.days(order).items()}
    return {
        cell: None if (day := days[text]) is None or time is None else day + time
        for cell, (text, time) in zip(column.counts_as_numbers, column.date_parts)
    }


def checked_dates(column: Column, calendar: Calendar) -> list[float | None]:
    """Each row's date. Refuses a cell that is no date in this calendar."""
    days = date_values(column, calendar)
    for cell in (cell for cell, day in days.items() if day is None):
        if is_date(cell):
            problem = f"is not in the order {calendar.order}; correct it, or use --dates"
            raise column.error(cell, problem)
        advice = f"correct it, or use {na_option(column.table, [cell.strip()])} if it is missing"
        raise column.error(cell, f"is not a date, such as 2024-01-31; {advice}")
    return column.mapped(days)


def date_question(column: Column, ways: Sequence[Calendar]) -> DiscrimError:
    """About the order if the ways differ in that, and else about the century."""
    orders = list(dict.fromkeys(way.order for way in ways))
    if len(orders) > 1:
        ways = [ways[0]._replace(order=order) for order in orders]
        advice = "give its order with " + " or ".join(f"--dates {order}" for order in orders)
    else:
        options = [f"--years-from {quote(f'{column.name}={year}')}" for _, year in ways]
        advice = f"give the column's earliest year, as in {' or '.join(options)}"
    first, second = (date_values(column, way) for way in ways[:2])
    cell = next((cell for cell in first if first[cell] != second[cell]), next(iter(first)))
    return column.error(cell, f"can be read in several ways; {advice}")


def announce_years(column: Column, calendar: Calendar) -> None:
    """Say once which years were read, if any has only two digits."""
    days = filter(None, column.days(calendar.order).values())
    years = {full_year(day.year, calendar.first_year) for day, is_full in days if not is_full}
    if years:
        span = " to ".join(map(str, sorted({min(years), max(years)})))
        advice = f"if that is wrong, use --years-from {quote(f'{column.name}=YEAR')}"
        notice = f"read the two-digit years in {quote(column.name)} as {span}; {advice}"
        if notice not in column.table.notices:
            column.table.notices.append(notice)
