"""Rows of headings below the header: a survey tool's "Response" and options, or units."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .cells import MISSING_AMONG_NUMBERS, MISSING_WORDS, is_date, is_numeric, without_bound
from .header import Layout, Row, filled_cells, name_key, split_rows, used_width
from .recipe import Recipe

MAX_SUBHEADERS = 2
MIN_ROWS_PER_VALUE = 5  # in a column of few values


def count_subheaders(header: Row, rows: Sequence[Row], recipe: Recipe | None) -> int:
    """How many of the first rows are headings. New rows may have those that training had."""
    for i, row in enumerate(rows[:MAX_SUBHEADERS]):
        if recipe is None:
            found = is_subheader(header, row, rows[i + 1 :])
        else:
            cells = named_cells(header, row).items()
            known = recipe.subheaders[i] if i < len(recipe.subheaders) else {}
            shared = [(cell, known[name]) for name, cell in cells if name in known]
            found = any(cell for cell, _ in shared) and all(a == b for a, b in shared)
        if not found:
            return i
    return min(len(rows), MAX_SUBHEADERS)


def named_cells(header: Row, row: Row) -> dict[str, str]:
    return {name_key(name): cell.strip() for name, cell in zip(header, row) if name.strip()}


def is_subheader(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """Whether two or more cells of a row are foreign to their columns, and none is like data."""
    sample = [other for other in below[1 :: len(below) // 200 + 1] if len(other) >= len(header)]
    foreign = 0
    for j, (name, cell) in enumerate(zip(header, map(str.strip, row))):
        if is_missing(cell):
            continue
        values = Counter(v for other in sample if not is_missing(v := other[j].strip()))
        is_tick_label = set(values) <= {cell} and values[cell] < len(sample)
        if is_quantity(cell) and not is_tick_label:
            return False
        if j and not name.strip():  # one of the options of the question to its left
            foreign += 1
        elif not is_tick_label:
            if any(other[j : j + 1] == [row[j]] for other in below):
                return False
            is_few = 0 < MIN_ROWS_PER_VALUE * len(values) <= sum(values.values())
            foreign += is_few or 2 * sum(map(is_quantity, values)) > len(values)
    return foreign >= 2


def is_missing(cell: str) -> bool:
    return not cell or cell in MISSING_WORDS or cell.lower() in MISSING_AMONG_NUMBERS


def is_quantity(cell: str) -> bool:
    return is_numeric(without_bound(cell)) or is_date(cell)


def completed_names(header: Row, subheader: Row, question_names_first: bool) -> list[str]:
    """Each column of a question's block takes its own heading: after the question, if not unique.

    A block is a column and those without a name to its right. If the first is headed Response, it
    holds the answer to the question, and keeps that name.
    """
    width = min(len(header), max(used_width(header), used_width(subheader)))
    pairs = [(a.strip(), b.strip()) for a, b in zip(header[:width], [*subheader, *[""] * width])]
    kept = [name for name, _ in pairs]
    for j, ((_, heading), (next_name, next_heading)) in enumerate(zip(pairs, pairs[1:])):
        starts_block = heading and next_heading and not next_name and not question_names_first
        if starts_block and not heading.lower().endswith("response"):
            kept[j] = ""
    uses = Counter(name_key(name or heading) for name, (_, heading) in zip(kept, pairs))
    names, question = [], ""
    for name, (upper, heading) in zip(kept, pairs):
        question = upper or question
        is_repeated = heading and uses[name_key(heading)] > 1
        names.append(name or (f"{question}: {heading}" if is_repeated else heading))
    return names


def with_upper_header(lines: Sequence[str], layout: Layout, skip: int) -> Layout:
    """If the header repeats names and the line above it has several, that line is the header."""
    if layout.start <= skip:
        return layout
    rows, _ = split_rows(lines[: layout.start + 1], layout.separator, layout.start - 1)
    if len(rows) < 2:
        return layout
    upper, lower = rows[:2]
    names = [cell for cell in lower if cell.strip()]
    if len(set(names)) == len(names) or filled_cells(upper) < 2 or len(upper) != len(lower):
        return layout
    return layout._replace(start=layout.start - 1, width=used_width(upper))
