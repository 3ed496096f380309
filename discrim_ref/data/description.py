"""One record for each column of how it was read, and the table that `describe` makes of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..blocks import Block
from ..errors import DiscrimError, shortened
from ..inputs.frame import MISSING, is_too_rare, median
from ..text import WIDTH, count, printable
from .cells import is_text
from .columns import Column, read_numbers

SEE_DESCRIBE = "; the command describe lists every column"  # ends a notice that is cut short
MAX_NAME, MAX_LEVEL = 28, 16  # characters in the table
Summary = dict[str, Any]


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
        counts = Counter(values)
        missing = counts.pop(None, 0) + counts.pop(MISSING, 0)
        summary.update(kind=kind if counts else "empty", missing=missing, distinct=len(counts))
        if kind in ("number", "date") and counts:
            ends = {"min": min(counts), "median": median(values), "max": max(counts)}
            summary.update({key: iso_date(x) if kind == "date" else x for key, x in ends.items()})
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

    return str(date.fromordinal(max(date(1970, 1, 1).toordinal() + int(days // 1), 1)))


def description_block(summaries: Sequence[Summary]) -> Block:
    """A line for each column. Names and levels are cut short so that it fits on a terminal."""
    rows = [["column", "role", "kind", "missing"]]
    for summary in summaries:
        role = ": ".join(filter(None, [summary["role"], summary["reason"]]))
        rows.append([short_name(summary["name"]), role, summary["kind"], f"{summary['missing']:,}"])
    room = WIDTH - sum(max(map(len, cells)) + 2 for cells in zip(*rows))
    values = ["values", *[values_text(summary, room) for summary in summaries]]
    return Block("", [[*row, text] for row, text in zip(rows, values)], left=5)


def short_name(name: str) -> str:
    """Cut in the middle, since a survey's long names often differ only at the end."""
    name, half = printable(name), (MAX_NAME - 3) // 2
    return name if len(name) <= MAX_NAME else f"{name[:half]}...{name[-half:]}"


def values_text(summary: Summary, room: int) -> str:
    """The range, or as many of the commonest levels as there is room for.

    A report is shared, so ids and the levels of only a few rows are counted and not shown.
    """
    if "min" in summary:
        ends = [summary["min"], summary["max"]]
        return " to ".join(end if isinstance(end, str) else number_text(end) for end in ends)
    levels, rare = summary.get("levels", {}), summary.get("rare")
    if not levels:
        return ""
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
