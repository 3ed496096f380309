"""Finding a file's separator and its header line, from its first lines."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import accumulate
from typing import Any, NamedTuple

from .cells import folded, is_numeric, parse_number
from .files import MAX_BYTES
from .recipe import Format, Recipe, is_separator

SPACES, WIDE_SPACES = " ", "  "  # runs of spaces and tabs; the second leaves single spaces in cells
SEPARATORS = ["\t", ";", ",", "|", SPACES, WIDE_SPACES]  # a tie goes to the earlier

Row = list[str]


class Layout(NamedTuple):
    """What the first lines look like when they are split by one separator."""

    separator: str
    start: int  # the number of lines above the header, or above the first row if there is none
    width: int  # the number of names in the header
    names_found: int  # how many of the expected column names the header has
    regularity: float  # the share of the rows below that have as many cells as the header
    row_names: bool  # whether each row starts with a name that the header leaves out, as in R

    def score(self) -> tuple[Any, ...]:
        """Higher is better. Regular rows count first, then the names found, then being split."""
        is_split = self.width > 1
        if self.regularity >= 0.5:
            return self.names_found, is_split, self.names_found, is_split, self.regularity
        return 0, False, self.names_found, is_split, self.regularity


def find_layout(
    lines: Sequence[str], format: Format, recipe: Recipe, names: Iterable[str]
) -> tuple[Layout, bool]:
    """The layout, and whether there is a header. If training had none, new rows need none."""
    first = lines[0].strip('"\r\n') if lines else ""
    hints = [first.removeprefix("sep=") if first[:4] == "sep=" else None, recipe.separator]
    unusual = [s for s in hints if s and is_separator(s) and s not in SEPARATORS]
    separators = [format.separator] if format.separator else [*unusual, *SEPARATORS]
    if format.header:
        layout = best_layout(lines, format.skip, separators, set(map(name_key, names)))
        if recipe.header or layout.names_found:
            return layout, True
    return best_layout(lines, format.skip, separators, None), False


def best_layout(
    lines: Sequence[str], skip: int, separators: Sequence[str], names: Set[str] | None
) -> Layout:
    """The separator that best splits the first lines into a header with these names, and rows.

    `names` are as `name_key` gives them. They are None for a file without a header.
    """
    sizes = accumulate(map(len, lines[skip : skip + 300]))
    head = lines[: skip + 30 + sum(size < 50_000 for size in sizes)]
    text = "".join(head[skip:])
    layouts = []
    for separator in (s for s in separators if s in text):
        layout = layout_with(head, skip, separator, names)
        if separator == "\t" and WIDE_SPACES in text and WIDE_SPACES in separators:
            mixed = layout_with(head, skip, WIDE_SPACES, names)  # both tabs and runs of spaces
            layout = mixed if mixed.regularity == 1 and mixed.width > layout.width else layout
        layouts.append(layout)
        if layout.names_found and layout.width > 1 and layout.regularity == 1:
            return layout
    one_column = layout_with(head, skip, separators[0], names)
    return max([one_column, *layouts], key=Layout.score)


def layout_with(lines: Sequence[str], skip: int, separator: str, names: Set[str] | None) -> Layout:
    numbered = [pair for pair in zip(*split_rows(lines, separator, skip)) if used_width(pair[0])]
    if not numbered:
        return Layout(separator, len(lines), 0, 0, 0.0, False)
    rows, line_numbers = zip(*numbered)
    if names is None:
        i = next((i for i, row in enumerate(rows) if not is_comment(row)), 0)
        width = min(len(rows[i]), max(map(used_width, rows[i:])))
    else:
        i = find_header(rows, names)
        width = used_width(rows[i])
    below = [row for row in rows[i + 1 : i + 31] if row != rows[i] and not is_comment(row)]
    if rows[i][0] == "#" and usual_width(below) == width - 1:  # the header is written as a comment
        width -= 1
    row_names = False
    if names is not None and usual_width(below) == len(rows[i]) + 1:
        quoted = lines[line_numbers[i + 1] - 1].startswith('"')
        row_names = quoted or are_row_names([row[0] for row in below], separator)
    regular = sum(used_width(row) <= width + row_names <= len(row) for row in below)
    found = len(names & set(map(name_key, rows[i]))) if names else 0
    regularity = regular / len(below) if below else 1.0
    return Layout(separator, line_numbers[i] - 1, width, found, regularity, row_names)


def split_rows(
    lines: Sequence[str], separator: str, start: int = 0
) -> tuple[list[Row], Sequence[int]]:
    """The rows from `start` on, and the line number of each, followed by that of the next line."""
    lines = lines[start:]
    if separator == WIDE_SPACES:
        lines, separator = [re.sub(r"\s{2,}", "\t", s.strip()) + "\n" for s in lines], "\t"
    elif separator == SPACES:
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    usual_limit = csv.field_size_limit(MAX_BYTES)
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        if len(rows) == len(lines):  # no cell spans several lines
            return rows, range(start + 1, start + len(rows) + 2)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return rows, [start + 1, *(start + 1 + reader.line_num for _ in reader)]
    finally:
        csv.field_size_limit(usual_limit)


def find_header(rows: Sequence[Row], names: Set[str]) -> int:
    """The row that holds one of the names and has a name for every column.

    A title may do both, so the last such row above the numbers wins. If there is none, it is the
    first row with one of the names, or else the first that is nearly as wide as the table.
    """

    def unnamed_columns(i: int) -> int:
        named = filled_cells(rows[i]) + (not rows[i][0].strip())  # row names need no name
        return usual_width(rows[i + 1 :][-20:]) - named

    def has_numbers(i: int) -> bool:
        return i < len(rows) and any(map(is_numeric, rows[i]))

    complete, partial = None, None
    for i, row in enumerate(rows):
        if complete is not None and has_numbers(i) and unnamed_columns(i) <= 0:
            break
        j = next((j for j, cell in enumerate(row) if name_key(cell) in names), None)
        if j is None or (i and is_data(rows, i, j)):
            continue
        if unnamed_columns(i) > 0 or is_comment(row):
            partial = i if partial is None or is_comment(rows[partial]) else partial
        elif complete is None or (has_numbers(i + 1) and row != rows[complete]):
            complete = i
    wide = (i for i, row in enumerate(rows) if unnamed_columns(i) < min(filled_cells(row), 2))
    found = partial if complete is None else complete
    return next((i for i in wide if not is_comment(rows[i])), 0) if found is None else found


def is_data(rows: Sequence[Row], i: int, j: int) -> bool:
    """Whether the name in cell j of row i is a value: it recurs, or stands among numbers."""
    row = rows[i]
    alike = [k for k, other in enumerate(rows) if other[j : j + 1] == [row[j]] and other != row]
    if len(alike) > 2 or any(k > i for k in alike):  # a title or two above may name it
        return True
    return filled_cells(rows[i - 1]) >= max(filled_cells(row) - 1, 2) and any(map(is_numeric, row))


def are_row_names(cells: Sequence[str], separator: str) -> bool:
    """Whether the first cells of rows that are one cell too long are the names of those rows."""
    if separator == "," and len(cells) < 10 and any(map(is_numeric, cells)):
        return False  # in so few rows, the extra cell is as likely half of a number such as 1,5
    fractions = any("." in cell and parse_number(cell) is not None for cell in cells)
    return len(set(cells)) == len(cells) and not fractions


def name_key(name: str) -> str:
    """The form in which column names are matched. NumPy writes its header as a comment."""
    return folded(name).removeprefix("# ")


def is_comment(row: Row) -> bool:
    return row[0].startswith(("# ", "##", "% ", "sep=", "```")) or row[0] in ("#", "%")


def filled_cells(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def used_width(row: Row) -> int:
    """The number of cells up to the last that is not empty."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def usual_width(rows: Iterable[Row]) -> int:
    widths = Counter(map(used_width, rows))
    return max(widths, key=widths.__getitem__, default=0)
