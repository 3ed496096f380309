"""What a whole column of dates decides: the order of day, month and year, and the century."""

from __future__ import annotations

import re
from collections.abc import Sequence
from time import localtime

from ..errors import DiscrimError, quote
from .cells import DATE_IN_ANY_ORDER, DATE_ORDERS, folded, full_year, is_date
from .columns import Column, na_option
from .recipe import Description

# Of a longer span of four-digit years, the last 80 set the century of new rows with two digits.
LONGEST_SPAN = 80


def ways_to_read(column: Column, given: Description | None = None) -> list[Description]:
    """A description for each way that fits. Options come first, then `given`, then the cells."""
    given, format = given or Description(column.name, "date"), column.table.format
    orders = [given.date_order] if given.date_order and not format.dates else best_orders(column)
    years_from = {folded(name): year for name, year in (format.years_from or {}).items()}
    option = years_from.get(folded(column.name)) or years_from.get("")
    known = option or given.first_year
    order_reason = "--dates" if format.dates else "no other order fits as many dates"
    year_reason = "--years-from" if option else "the column's years lie in the middle"
    return [
        given.decided("date_order", order, order_reason).decided("first_year", year, year_reason)
        for order in orders
        for year in ([known] if known else first_years(column.whole_column, order))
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
    fields = re.findall(rf" {DATE_IN_ANY_ORDER}", " ".join(["", *set(column.date_parts[0])]))
    if not fields:
        return [None]
    # In 24-01-31 the year may come first, if that field has fewer values than the last one.
    firsts, _, _, lasts = map(set, zip(*fields))
    return DATE_ORDERS if len(firsts) < len(lasts) else DATE_ORDERS[:2]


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

    past, *others = sorted(short)  # each reading starts at one of the years, in 1900 or later
    past_span, others = span(past), others + [year - 100 for year in others if year >= 2000]
    rivals = [first for first in others if span(first) <= past_span]
    if span(past - 100) < past_span:  # only years of four digits can show this
        rivals.append(past - 100)
    # The likeliest come first: those closest together, and then those that end nearest to today.
    rivals.sort(key=lambda first: (span(first), abs(first + span(first) - this_year)))
    return [*rivals[:2], past] if rivals else [centred(past, max(short))]


def centred(earliest: int, latest: int) -> int:
    """The first of the hundred years that have these in their middle."""
    return (earliest + latest) // 2 - 49


def checked_dates(column: Column, way: Description) -> list[float | None]:
    """Each row's date. Refuses a cell that is no date when it is read in this way."""
    days = column.dates(way.date_order, way.first_year)
    for cell in (cell for cell, day in days.items() if day is None):
        if is_date(cell):
            problem = f"is not in the order {way.date_order}; correct it, or use --dates"
            raise column.error(cell, problem)
        advice = f"correct it, or use {na_option(column.table, [cell.strip()])} if it is missing"
        raise column.error(cell, f"is not a date, such as 2024-01-31; {advice}")
    return column.mapped(days)


def date_question(column: Column, ways: Sequence[Description]) -> DiscrimError:
    """About the order if the ways differ in that, and else about the century."""
    orders = list(dict.fromkeys(way.date_order for way in ways))
    if len(orders) > 1:
        ways = [ways[0]._replace(date_order=order) for order in orders]
        advice = "give its order with " + " or ".join(f"--dates {order}" for order in orders)
    else:
        options = " or ".join(years_option(column, way.first_year) for way in ways)
        advice = f"give the column's earliest year, as in {options}"
    first, second = (column.dates(way.date_order, way.first_year) for way in ways[:2])
    cell = next((cell for cell in first if first[cell] != second[cell]), next(iter(first)))
    return column.error(cell, f"can be read in several ways; {advice}")


def years_option(column: Column, year: object) -> str:
    return f"--years-from {f'{column.name}={year}'!r}"


def announce_years(column: Column, way: Description) -> None:
    """Say once which years were read, if any has only two digits."""
    days = filter(None, column.days(way.date_order).values())
    years = {full_year(day.year, way.first_year) for day, has_century in days if not has_century}
    if years:
        span = " to ".join(map(str, sorted({min(years), max(years)})))
        advice = f"if that is wrong, use {years_option(column, 'YEAR')}"
        notice = f"read the two-digit years in {quote(column.name)} as {span}; {advice}"
        if notice not in column.table.notices:
            column.table.notices.append(notice)
