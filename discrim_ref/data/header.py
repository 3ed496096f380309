"""From a file to lines, and from its first lines to the separator and the header."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import accumulate, takewhile
from typing import Any, NamedTuple

from ..errors import DiscrimError
from ..inputs.limits import check_cells
from . import files
from .cells import figure, folded, has_digit, parse_number

SPACES, WIDE_SPACES = " ", "  "  # runs of spaces and tabs; the second leaves single spaces in cells
SEPARATORS = ["\t", ";", ",", "|", SPACES, WIDE_SPACES]  # a tie goes to the earlier
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")

Row = list[str]


class Layout(NamedTuple):
    separator: str
    start: int  # the number of lines above the header, or above the first row if there is none
    width: int  # the number of names in the header
    names_found: int
    regularity: float  # the share of the rows below that have as many cells as the header
    row_names: bool  # whether each row starts with a name that the header leaves out, as in R

    def merit(self) -> tuple[Any, ...]:
        regular = self.regularity >= 0.5
        found = self.names_found
        return found * regular, regular and self.width > 1, found, self.width > 1, self.regularity


def read_lines(source: Any, encoding: str | None) -> list[str]:
    """The whole file. Cells are counted as it comes in, so that a huge one is refused early."""
    name = files.name_of(source)
    pieces: list[Any] = []
    separators, lines = dict.fromkeys("\t;,|", 0), 0
    for piece in files.chunks(source):
        pieces.append(piece)
        if len(piece) == 2**20 or len(pieces) > 1:
            view = piece if isinstance(piece, str) else piece.decode("latin-1")
            separators = {mark: seen + view.count(mark) for mark, seen in separators.items()}
            lines += view.count("\n") or view.count("\r")
            cells = max(separators.values()) + lines - 1001  # the header does not count
            check_cells(cells, f"the contents of {name}", "use fewer rows or columns")
    if not pieces or isinstance(pieces[0], str):
        text = "".join(pieces)
    elif pieces[0].startswith(WORKBOOKS):
        raise DiscrimError("bad-file", f"{name} is a workbook or an archive; save it as CSV")
    else:
        try:
            text = b"".join(pieces).decode(encoding or "utf-8")
        except (ValueError, LookupError) as error:
            problem = f"cannot decode {name} ({error}); name its encoding with --encoding"
            raise DiscrimError("bad-file", f"{problem}, such as utf-8, cp1252 or utf-16") from None
    if "\0" in text:
        problem = "it holds NUL characters; save it as CSV, or name its --encoding"
        raise DiscrimError("bad-file", f"{name}: {problem}")
    found = io.StringIO(text.replace("\ufeff", ""), newline="").readlines()
    for i, line in enumerate(takewhile(lambda line: line.startswith("#"), found)):
        if line.count('"') % 2:  # in a comment at the top, a quotation mark opens no cell
            found[i] = line.replace('"', "")
    return found


def records(
    lines: Sequence[str], separator: str, start: int = 0
) -> tuple[list[Row], Sequence[int]]:
    """The rows from `start` on, and the line on which each starts, and then the next line."""
    lines = lines[start:]
    if separator == WIDE_SPACES:
        lines, separator = [re.sub(r"\s{2,}", "\t", s.strip()) + "\n" for s in lines], "\t"
    elif separator == SPACES:
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    usual_limit = csv.field_size_limit(files.MOST_BYTES)
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        if len(rows) == len(lines):
            return rows, range(start + 1, start + len(rows) + 2)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return rows, [start + 1, *(start + 1 + reader.line_num for _ in reader)]
    finally:
        csv.field_size_limit(usual_limit)


def find_layout(
    lines: Sequence[str], skip: int, separators: Sequence[str], names: Set[str] | None
) -> Layout:
    """The separator that best cuts the first lines into a header with these names, and rows.

    `names` are as `name_key` gives them. They are None for a file without a header.
    """
    sizes = accumulate(map(len, lines[skip : skip + 300]))
    head = lines[: skip + 30 + sum(size < 50_000 for size in sizes)]
    text = "".join(head[skip:])
    layouts = []
    for separator in (s for s in separators if s in text):
        layouts.append(layout := layout_with(head, skip, separator, names))
        if layout.names_found and layout.width > 1 and layout.regularity == 1:
            return layout
    one_column = layout_with(head, skip, separators[0], names)
    return max([one_column, *layouts], key=Layout.merit)


def layout_with(lines: Sequence[str], skip: int, separator: str, names: Set[str] | None) -> Layout:
    filled = [(row, at - 1) for row, at in zip(*records(lines, separator, skip)) if used_width(row)]
    rows = [row for row, _ in filled]
    if not rows:
        return Layout(separator, len(lines), 0, 0, 0.0, False)
    if names is None:
        i = next((i for i, row in enumerate(rows) if not is_comment(row)), 0)
        width = max(map(used_width, rows[i:]))
        width = min(width, len(rows[i]))
    else:
        i = header_among(rows, names)
        width = used_width(rows[i])
    below = [row for row in rows[i + 1 : i + 31] if row != rows[i] and not is_comment(row)]
    width -= rows[i][0] == "#" and usual_width(below) == width - 1  # a header as a comment
    quoted = i + 1 < len(rows) and lines[filled[i + 1][1]].startswith('"')
    row_names = (
        names is not None
        and usual_width(below) == len(rows[i]) + 1
        and (quoted or are_row_names([row[0] for row in below], separator))
    )
    fitting = sum(used_width(row) <= width + row_names <= len(row) for row in below)
    found = len(names & set(map(name_key, rows[i]))) if names else 0
    regularity = fitting / len(below) if below else 1.0
    return Layout(separator, filled[i][1], width, found, regularity, row_names)


def header_among(rows: Sequence[Row], names: Set[str]) -> int:
    """The row that holds one of the names, and names every column; or the nearest thing to it.

    A title may do both, so the last such row above the numbers wins.
    """

    def unnamed(i: int) -> int:
        return usual_width(rows[i + 1 :][-20:]) - filled_cells(rows[i]) - (not rows[i][0].strip())

    def has_numbers(i: int) -> bool:
        return i < len(rows) and any(map(is_figure, rows[i]))

    whole, partial = None, None
    for i, row in enumerate(rows):
        if whole is not None and has_numbers(i) and unnamed(i) <= 0:
            break
        j = next((j for j, cell in enumerate(row) if name_key(cell) in names), None)
        if j is None or (i and is_data(rows, i, j)):
            continue
        if unnamed(i) > 0 or is_comment(row):
            partial = i if partial is None or is_comment(rows[partial]) else partial
        elif whole is None or (has_numbers(i + 1) and row != rows[whole]):
            whole = i
    wide = (i for i, row in enumerate(rows) if unnamed(i) < min(filled_cells(row), 2))
    found = partial if whole is None else whole
    return next((i for i in wide if not is_comment(rows[i])), 0) if found is None else found


def is_figure(cell: str) -> bool:
    """As `figure`, but spares a clean file the compiling of its pattern."""
    return cell.replace(".", "", 1).isdigit() or (has_digit(cell) and bool(figure(cell)))


def is_data(rows: Sequence[Row], i: int, j: int) -> bool:
    """Whether the name in cell j of row i is a value: it recurs, or stands among numbers."""
    row = rows[i]
    if any(other[j : j + 1] == [row[j]] and other != row for other in rows[i + 1 :]):
        return True
    return filled_cells(rows[i - 1]) >= max(filled_cells(row) - 1, 2) and any(map(is_figure, row))


def are_row_names(cells: Sequence[str], separator: str) -> bool:
    """In a few rows with commas, a cell too many is as likely the start of a number such as 1,5."""
    fractions = any("." in cell and parse_number(cell) is not None for cell in cells)
    enough = separator != "," or len(cells) >= 10 or not any(map(figure, cells))
    return len(set(cells)) == len(cells) and enough and not fractions


def name_key(name: str) -> str:
    """The form in which names match. NumPy writes its header as a comment."""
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
