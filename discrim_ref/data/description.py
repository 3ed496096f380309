"""One record for each column of how it was read, and the table that `describe` makes of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..blocks import Block
from ..errors import DiscrimError, listing, quote, shortened
from ..inputs.frame import MISSING, is_too_rare, median
from ..text import WIDTH, count, printable
from .cells import is_text
from .columns import NOT_TICKED, Column, read_numbers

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


class ColumnRecord(NamedTuple):
    name: str
    role: str  # "target", "predictor", "group", "time" or "left out"
    reason: str  # why it is left out, or what else a predictor is
    as_levels: bool  # whether any numbers in it are names
    source: Column | Sequence[Any]  # the file's column, or the values of a derived one

    def summary(self) -> Summary:
        """The record with what the cells hold, and any question about them, as JSON values."""
        summary: Summary = {"name": self.name, "role": self.role, "reason": self.reason or None}
        try:
            kind, values = self.read()
        except DiscrimError as error:
            assert isinstance(self.source, Column)
            kind, values = "unclear", self.source.mapped({c: c.strip() for c in self.source.counts})
            summary["question"] = error.message
        if kind == "text" and self.role == "target":
            kind = "classes"
        counts = Counter(values)
        missing = counts.pop(None, 0) + counts.pop(MISSING, 0)
        summary.update(kind=kind if counts else "empty", missing=missing, distinct=len(counts))
        if kind in ("number", "date") and counts:
            ends = {"min": min(counts), "median": median(values), "max": max(counts)}
            summary.update({key: iso_date(x) if kind == "date" else x for key, x in ends.items()})
            if isinstance(self.source, Column):
                bounds = sum(map(self.source.counts.__getitem__, self.source.bounds))
                summary.update(unit=self.source.unit or None, bounds=bounds)
        elif counts:
            summary["rare"] = sum(is_too_rare(n, len(values)) for n in counts.values())
            summary["levels"] = dict(counts.most_common())
        return summary

    def read(self) -> tuple[str, Sequence[Any]]:
        column = self.source
        if not isinstance(column, Column):
            return "text" if self.as_levels or is_text(column) else "number", column
        if column.is_tick_box and (self.as_levels or self.role != "target"):
            return "tick box", column.ticks()
        if self.as_levels or column.kind == "text":
            is_used = self.role in ("target", "predictor")  # else its spellings do not matter
            return "text", column.texts() if is_used else column.texts_as_in_training(())
        return column.kind, column.dates() if column.kind == "date" else read_numbers(column)


def iso_date(days: float) -> str:
    from datetime import date

    ordinal = date(1970, 1, 1).toordinal() + int(days // 1)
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
