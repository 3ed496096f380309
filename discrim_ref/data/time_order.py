"""Whether the rows stand in the order of a date, and each row's time for splitting by it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from ..errors import DiscrimError, quote
from .cells import first_present, is_date, is_text, parse_clock
from .column_names import names_a_date
from .columns import Column
from .dates import announce_years, checked_dates, date_question, ways_to_read
from .derived_columns import Variables

MIN_TIMES = 10  # with fewer different times, the folds cannot each have one
MAX_MISPLACED = 0.05  # the share of rows that may be out of order, or be that far from their place
MAX_UNDATED = 0.1  # the share of rows that may have no date
Times = Sequence[Any]  # numbers, with None where missing


def ordering_column(variables: Variables, candidates: Iterable[int]) -> int | None:
    """The first column of dates in whose order the rows stand."""
    table = variables.table
    sample = table.rows[:: len(table.rows) // 4 + 1]  # spares most columns a closer look
    for j in candidates:
        if names_a_date(table.header[j]) or any(is_date(row[j]) for row in sample):
            column = variables.column(j)
            is_time = column.kind == "date" or is_day_number(column)
            if is_time and any(map(in_order, readings(variables, j))):
                return j
    return None


def is_day_number(column: Column) -> bool:
    """Whether numbers are dates by the column's name: a spreadsheet's days, or Unix time."""
    return names_a_date(column.name) and min(column.floats or [0]) > 10_000


def row_times(variables: Variables, j: int | None, is_named: bool) -> Times:
    """Each row's time in column j, or else its position in the file.

    Where the rows are in order, one without a time takes that of the last.
    """
    effect = "held-out rows are predicted from earlier rows only, and fit allows for the order"
    if j is None:
        variables.table.notices.append(f"the order of the file is the time: {effect}")
        return list(variables.table.positions)
    times, *others = readings(variables, j)
    if not variables.is_derived(j) and (column := variables.column(j)).kind == "date":
        ways = ways_to_read(column)
        if any(ranking(other) != ranking(times) for other in others):
            raise date_question(column, ways)
        if is_named:
            checked_dates(column, ways[0])
        announce_years(column, ways[0])
    name = quote(variables.names[j])
    found = f"the rows are in the order of {name}, so {effect}; --time none turns this off"
    variables.table.notices.append(f"{name} orders the rows: {effect}" if is_named else found)
    if None in times and in_order(times):
        filled = accumulate(times, lambda a, b: a if b is None else b, initial=first_present(times))
        return list(filled)[1:]
    return times


def readings(variables: Variables, j: int) -> list[Times]:
    """The times, for each way in which the column can be read."""
    column = None if variables.is_derived(j) else variables.column(j)
    if column and column.kind == "date":
        days = (
            column.mapped(column.dates(w.date_order, w.first_year)) for w in ways_to_read(column)
        )
        return [times if can_split(times) else with_clock(variables, times) for times in days]
    times = (column and clock_times(column)) or variables.values(j)
    if is_text(times):
        raise DiscrimError(
            "bad-parameter",
            f"--time needs dates or numbers, but {quote(variables.names[j])} holds text, such as "
            f"{quote(first_present(times))}; if the rows are in time order, use --time rows",
        )
    return [times]


def with_clock(variables: Variables, days: Times) -> Times:
    """Dates that are too few to split by, with the time of day if another column has it."""
    for j in range(variables.file_width):
        if clock := clock_times(variables.column(j)):
            return [None if None in pair else sum(pair) for pair in zip(days, clock)]
    return days


def clock_times(column: Column) -> Times | None:
    """The column as fractions of a day, if it holds only times such as 09:30 or 18.00.00."""
    if column.floats or not column.counts:
        return None
    if not all(":" in cell or cell.count(".") == 2 for cell in column.counts):
        return None
    times = {cell: parse_clock(cell) for cell in column.counts}
    return None if None in times.values() or column.kind == "date" else column.mapped(times)


def can_split(times: Times) -> bool:
    counts = Counter(times)
    del counts[None]
    return len(counts) >= MIN_TIMES and 2 * max(counts.values()) <= len(times)


def in_order(times: Times) -> bool:
    """Whether the times rise or fall, apart from a few that are missing or misplaced."""
    if times.count(None) > MAX_UNDATED * len(times) or not can_split(times):
        return False
    tolerance = MAX_MISPLACED * len(times)
    known = [time for time in times if time is not None]
    if known == sorted(known):
        return True
    return any(
        sum(abs(place - i) > tolerance for place, i in enumerate(ranking(way))) <= tolerance
        for way in (known, known[::-1])
    )


def ranking(times: Times) -> list[int]:
    """The rows that have a time, from the earliest to the latest."""
    return sorted((i for i, time in enumerate(times) if time is not None), key=times.__getitem__)


def places_in_time(times: Times) -> Times:
    """For each row, its place from the earliest on, so that rows of equal time may part."""
    places = {i: place for place, i in enumerate(ranking(times))}
    return list(map(places.get, range(len(times))))


def latest_of_groups(times: Times, groups: Sequence[Any]) -> Times:
    """For each row, the time of its group's latest row."""
    latest = {groups[i]: times[i] for i in ranking(times)}
    return list(map(latest.get, groups))
