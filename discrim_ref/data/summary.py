"""What `describe` shows of each column: how it is read, and what its cells hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from ..blocks import Block
from ..errors import DiscrimError, listing, quote, shortened
from ..inputs.frame import MISSING, is_too_rare, median
from ..text import WIDTH, count, printable
from .cells import EPOCH, is_text
from .column_roles import Roles
from .columns import NOT_TICKED
from .values import values_of

SEE_DESCRIBE = "; the command describe lists every column"
MAX_NAMED = 6  # columns in one list of a notice
MIN_ROOM_FOR_VALUES, MAX_LEVEL = 31, 14  # characters in the table
Summary = dict[str, Any]


def some_columns(names: Sequence[str]) -> str:
    """
    >>> some_columns("ab"), some_columns("abcdefg")
    ("'a', 'b'", "'a' and 6 more columns")
    """
    if is_too_long(names):
        return f"{quote(names[0])} and {count(len(names) - 1, 'more column')}"
    return listing(names)


def is_too_long(names: Collection[str]) -> bool:
    return len(names) > MAX_NAMED or (len(names) > 1 and sum(map(len, names)) > 2 * WIDTH)


def pointer(*lists: Collection[str]) -> str:
    """The end of a notice, if one of its lists of columns is cut short."""
    return SEE_DESCRIBE if any(map(is_too_long, lists)) else ""


def column_summary(roles: Roles, j: int, regression: bool) -> Summary:
    """A column's description, what its cells hold, and any question about them, as JSON values."""
    variables, (role, reason) = roles.variables, roles.role(j)
    summary: Summary = {"name": variables.names[j], "role": role, "reason": reason or None}
    if variables.is_derived(j):
        values = variables.computed.get(j, ())
        as_levels = not regression if j == roles.target else j in roles.categorical
        return with_values(summary, "text" if as_levels or is_text(values) else "number", values)
    column, kind = variables.column(j), roles.kind(j, regression)
    try:
        if kind == "text" and role not in ("target", "predictor"):  # its spellings do not matter
            return with_values(summary, kind, variables.levels(j, known=()))
        description = roles.description(j, kind)
        summary = with_values(summary, kind, values_of(column, description))
    except DiscrimError as error:
        cells = column.mapped({cell: cell.strip() for cell in column.counts})
        return with_values({**summary, "question": error.message}, "unclear", cells)
    if "min" in summary:
        bounds = sum(map(column.counts.__getitem__, column.bounds))
        summary.update(unit=description.unit or None, bounds=bounds)
    decided = {field: value for field, value in description.saved().items() if field not in summary}
    return {**summary, **decided, "reasons": description.reasons}


def with_values(about: Summary, kind: str, values: Sequence[Any]) -> Summary:
    """With the number of missing cells, and the range or the levels."""
    if kind == "text" and about["role"] == "target":
        kind = "classes"
    counts = Counter(values)
    missing = counts.pop(None, 0) + counts.pop(MISSING, 0)
    summary = dict(about, kind=kind if counts else "empty", missing=missing, distinct=len(counts))
    if kind in ("number", "date") and counts:
        ends = {"min": min(counts), "median": median(values), "max": max(counts)}
        summary.update({key: iso_date(x) if kind == "date" else x for key, x in ends.items()})
    elif counts:
        summary["rare"] = sum(is_too_rare(n, len(values)) for n in counts.values())
        summary["levels"] = dict(counts.most_common())
    return summary


def column_summaries(roles: Roles, regression: bool) -> list[Summary]:
    return [column_summary(roles, j, regression) for j in range(len(roles.variables.names))]


def iso_date(days: float) -> str:
    from datetime import date

    ordinal = EPOCH + int(days // 1)
    return str(date.fromordinal(min(max(ordinal, 1), date.max.toordinal())))


def description_block(summaries: Sequence[Summary]) -> Block:
    """A line for each column. Names and levels are cut short so that it fits on a terminal."""
    rows = [["role", "kind", "missing"]]
    for summary in summaries:
        role = ": ".join(filter(None, [summary["role"], summary["reason"]]))
        rows.append([role, summary["kind"], f"{summary['missing']:,}"])
    room = WIDTH - 2 - sum(max(map(len, cells)) + 2 for cells in zip(*rows))
    names = ["column", *[short_name(s["name"], room - MIN_ROOM_FOR_VALUES) for s in summaries]]
    room -= max(map(len, names))
    values = ["values", *[shortened(values_text(s, room), room) for s in summaries]]
    return Block("", [[name, *row, text] for name, row, text in zip(names, rows, values)], left=5)


def short_name(name: str, room: int) -> str:
    """Cut in the middle, since a survey's long names often differ only at the end."""
    name, half = printable(name), (room - 3) // 2
    return name if len(name) <= room else f"{name[:half]}...{name[-half:]}"


def values_text(summary: Summary, room: int) -> str:
    """The range, or as many of the commonest levels as there is room for.

    A report is shared, so ids and the levels of only a few rows are counted and not shown.
    """
    if "min" in summary:
        ends = [summary["min"], summary["max"]]
        span = " to ".join(end if isinstance(end, str) else number_text(end) for end in ends)
        return f"{span}; {count(summary['bounds'], 'bound')}" if summary.get("bounds") else span
    levels, rare = summary.get("levels", {}), summary.get("rare")
    if not levels:
        return ""
    if summary["kind"] == "tick box":
        return f"{sum(levels.values()) - levels[NOT_TICKED]:,} ticked"
    if summary["role"] == "group" or summary["reason"] in ("row numbers", "ids", "names or codes"):
        return count(len(levels), "value")
    common = [(printable(level), n) for level, n in levels.items()][: len(levels) - (rare or 0)]
    items = [f"{shortened(level, MAX_LEVEL)} ({n:,})" for level, n in common[:8] if n > 1]
    if len(items) == len(levels) and len(", ".join(items)) <= room:
        return ", ".join(items)
    size = count(len(levels), "level") + (f", {rare:,} rare" if rare else "")
    while items and len(f"{size}: {', '.join(items)}") > room:
        items.pop()
    return f"{size}: {', '.join(items)}" if items else size


def number_text(x: float) -> str:
    return f"{x:,.0f}" if 1e5 <= abs(x) < 1e15 else f"{x + 0:.6g}"
