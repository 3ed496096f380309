"""The ways in which a column of dates can be read: the order of its day, month and year."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..errors import DiscrimError
from .cells import DATE_IN_ANY_ORDER, DATE_ORDERS, is_date
from .columns import Column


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


def order_question(column: Column, orders: Sequence[str | None]) -> DiscrimError:
    first, second = map(column.days, orders[:2])
    cell = next(cell for cell in first if first[cell] != second[cell])
    options = " or ".join(f"--dates {order}" for order in orders)
    return column.error(cell, f"can be read in several ways; give its order with {options}")


def check_dates(column: Column, order: str | None, advice: str = "") -> None:
    """Refuse a cell that is no date in this order."""
    for cell in (cell for cell, day in column.days(order).items() if day is None):
        if is_date(cell):
            raise column.error(cell, f"is not in the order {order}; correct it, or use --dates")
        raise column.error(cell, f"is not a date, such as 2024-01-31; correct it{advice}")
