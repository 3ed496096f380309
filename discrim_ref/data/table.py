"""A delimited text file as a header and columns of cells. No cell is interpreted here."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any
from unicodedata import normalize

from ..errors import DiscrimError, quote, suggestion
from ..models.limits import check_cells
from ..text import count
from . import files
from .cells import looks_like_number

DELIMITERS = "\t;,"  # a tie goes to the earlier, since commas may be decimal marks
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
END = "\x03"  # a line put after the last: a quote that is never closed swallows it


def read_text(source: Any, encoding: str | None) -> str:
    """The whole file. Cells are counted as it comes in, so that a huge one is refused early."""
    name = files.name_of(source)
    pieces: list[Any] = []
    separators, lines = dict.fromkeys(DELIMITERS, 0), 0
    for piece in files.chunks(source):
        pieces.append(piece)
        if len(piece) == 2**20 or len(pieces) > 1:
            view = piece if isinstance(piece, str) else piece.decode("latin-1")
            separators = {mark: seen + view.count(mark) for mark, seen in separators.items()}
            lines += view.count("\n") or view.count("\r")
            cells = max(separators.values()) + lines - 1001  # the header does not count
            check_cells(cells, f"the contents of {name}", "use fewer rows or columns")
    if not pieces or isinstance(pieces[0], str):
        return "".join(pieces)
    if pieces[0].startswith(WORKBOOKS):
        raise DiscrimError("bad-file", f"{name} is a workbook or an archive; save it as CSV")
    try:
        return b"".join(pieces).decode(encoding or "utf-8-sig")
    except (ValueError, LookupError) as error:
        problem = f"cannot decode {name} ({error}); name its encoding with --encoding"
        raise DiscrimError("bad-file", f"{problem}, such as cp1252 or utf-16") from None


def folded(name: str) -> str:
    """The form in which two spellings of a name are the same."""
    return " ".join(normalize("NFKC", name).casefold().split())


class Table:
    """The header is read at once; `read` then takes the cells of the columns that are wanted."""

    def __init__(self, source: Any, encoding: str | None, header: bool, skip: int) -> None:
        self.name = files.name_of(source)
        text = read_text(source, encoding).lstrip("\ufeff")
        if "\0" in text:
            raise self.error("it holds NUL characters; save it as CSV, or name its --encoding")
        self.file, self.skip = io.StringIO(text, newline=""), skip
        self.delimiter = max(DELIMITERS, key=self.regularity)
        self.records = self.parse(self.delimiter)
        first = list(islice(self.records, 21))
        if not first:
            raise self.error("it is empty")
        self.header_line, self.header = first[0][0], [cell.strip() for cell in first[0][1]]
        self.sample = [row for _, row in first[1:]]
        width = max(map(used_width, [self.header, *self.sample]))
        if header:
            self.check_header()
            self.header = self.header[:width]
        else:
            self.header = [f"V{j + 1}" for j in range(min(width, len(self.header)))]
        self.has_header = header
        self.records = chain(first[header:], self.records)
        self.positions: dict[str, list[int]] = {}
        for j, name in enumerate(self.header):
            self.positions.setdefault(folded(name), []).append(j)
        self.lines: list[int] = []  # the line on which each row starts
        self.last_row: list[str] = []

    def error(self, problem: str, line: int | None = None, code: str = "bad-file") -> DiscrimError:
        return DiscrimError(code, f"{self.name}{f', line {line}' if line else ''}: {problem}")

    def parse(self, delimiter: str) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with its line number."""
        self.file.seek(0)
        lines = chain(islice(self.file, self.skip, None), [END])
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        line, first = self.skip + 1, self.skip + 1
        try:
            for row in reader:
                following = reader.line_num + first
                if following > line + 1 and swallows_rows(row, delimiter):
                    raise csv.Error("a quotation mark here is never closed")
                if row and (row[0].strip() not in ("", END) or "".join(row[1:]).strip()):
                    yield line, row
                line = following
        except csv.Error as error:
            raise self.error(f"{error}; check the quotation marks", line) from None

    def regularity(self, delimiter: str) -> int:
        """How many of the first rows this delimiter cuts into the same number of cells."""
        widths: Counter[int] = Counter()
        try:
            for _, row in islice(self.parse(delimiter), 30):
                widths[len(row)] += len(row) > 1
        except DiscrimError:
            pass  # the real reading will say so
        return 2 * max(widths.values(), default=0) or delimiter == ","

    def check_header(self) -> None:
        """A first row with far fewer names than the rows below have cells is a title."""
        if not self.sample:
            raise self.error("there is a header, but no rows", code="bad-shape")
        named = sum(map(bool, self.header))
        width = Counter(map(used_width, self.sample)).most_common(1)[0][0]
        if width > used_width(self.header) or (self.header[0] and named < width - 1):
            raise self.error(
                f"{quote(self.delimiter.join(self.header))} names {count(named, 'column')}, but "
                f"the rows below have {width}; if it is a title above the header, remove it or "
                f"use --skip {self.header_line}",
                self.header_line,
            )

    def find(self, name: str) -> int:
        """The column with this name, in any letter case or Unicode form."""
        alike = self.positions.get(folded(name), [])
        matches = [j for j in alike if self.header[j] == name] or alike
        if len(matches) > 1:
            numbers = " and ".join(str(j + 1) for j in matches[:2])
            problem = f"columns {numbers} are both called {quote(name)}; rename one"
            raise self.error(problem, self.header_line)
        if not matches:
            raise self.not_found(name)
        return matches[0]

    def not_found(self, name: str) -> DiscrimError:
        problem = f"there is no column {quote(name)}"
        if any(folded(name) in map(folded, row) for row in self.sample[:5]):
            advice = "if this line is a title above the header, remove it or use --skip"
            return self.error(f"{problem}; {advice} {self.header_line}", self.header_line)
        if any(map(looks_like_number, self.header)):
            return self.no_header(f"{problem}, and this")
        if len(self.header) == 1 and " " in self.header[0]:
            problem += " (columns must be separated by commas, semicolons or tabs)"
        return self.error(f"{problem}; {suggestion(name, filter(None, self.header))}")

    def no_header(self, subject: str) -> DiscrimError:
        return self.error(
            f"{subject} line looks like data; if there is no header, use --no-header, "
            f"which calls the columns V1 to V{len(self.header)}",
            self.header_line,
        )

    def read(self, wanted: Sequence[int]) -> dict[int, Sequence[str]]:
        """The cells of these columns, by position."""
        width, rows = len(self.header), []
        for line, row in self.records:
            if len(row) != width:
                row = self.fitted(row, line)
            rows.append(row)
            self.lines.append(line)
        self.last_row = rows[-1]
        self.file.close()
        return {j: [row[j] for row in rows] for j in wanted}

    def fitted(self, row: list[str], line: int) -> list[str]:
        """A row without its trailing separators."""
        width = len(self.header)
        if len(row) < width or used_width(row) > width:
            cause = "a note or a row cut short" if len(row) < width else "an unquoted separator"
            problem = f"{count(len(row), 'cell')} where there are {count(width, 'column')}"
            raise self.error(f"{problem}; is it {cause}?", line, "bad-shape")
        return row[:width]


def used_width(row: Sequence[str]) -> int:
    """The number of cells up to the last that is not empty."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def swallows_rows(row: Sequence[str], delimiter: str) -> bool:
    """Whether a cell that spans lines has taken in the end of the file, or what look like rows."""
    inner_lines = [line for cell in row for line in cell.splitlines()[1:]]
    return row[-1].endswith(END) or any(
        line.count(delimiter) == len(row) - 1 > 1 for line in inner_lines
    )
