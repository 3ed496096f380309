"""A delimited text file as a header and rows of cells. The cells are still text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile
from operator import itemgetter
from typing import Any

from ..errors import DiscrimError, quote, suggestion
from ..inputs.frame import pick
from ..text import count
from .cells import folded, is_numeric
from .files import check_table_size, name_of, read_lines
from .header import Layout, Row, find_layout, is_comment, name_key, split_rows, used_width
from .recipe import Format, Recipe
from .subheaders import completed_names, count_subheaders, named_cells, with_upper_header

END = "\x03"  # a line added after the last, to reveal a quotation mark that is never closed


class Table:
    """The header is the line that holds one of `names`.

    For new rows, the `recipe` of the training file says what layout to expect. Their rows of empty
    cells are kept, so that the predictions line up with the file.
    """

    def __init__(
        self, source: Any, format: Format, names: Iterable[str], recipe: Recipe | None = None
    ) -> None:
        self.name, self.format = name_of(source), format
        self.notices: list[str] = []  # every decision about this table
        lines = read_lines(source, format.encoding)
        for i, line in enumerate(takewhile(lambda line: line.startswith("#"), lines)):
            if line.count('"') % 2:  # in a comment at the top, a quotation mark opens no cell
                lines[i] = line.replace('"', "")
        self.refuse_arff(lines)
        layout, self.has_header = find_layout(lines, format, recipe or Recipe(), names)
        if self.has_header and recipe is None:
            layout = with_upper_header(lines, layout, format.skip)
        if any(line.strip() for line in lines[format.skip : layout.start]):
            start = "header" if self.has_header else "first row"
            self.notices.append(f"skipped {count(layout.start, 'line')} above the {start}")
        self.separator, self.header_line = layout.separator, layout.start + 1
        if not layout.width:
            raise self.error("it is empty")
        rows, starts = split_rows([*lines, END], layout.separator, layout.start)
        self.check_quotes(lines, rows, starts)
        self.rows, self.lines = self.data_rows(layout, rows[:-1], starts, recipe)
        self.total = len(self.rows)
        self.positions: Sequence[int] = range(self.total)  # of each row among the file's
        self.decimal_marks: set[str] | None = None  # of all its numbers, found when first needed
        self.whole_table: Table | None = None  # if this is a part of one

    def error(self, problem: str, line: int | None = None, code: str = "bad-file") -> DiscrimError:
        return DiscrimError(code, f"{self.name}{f', line {line}' if line else ''}: {problem}")

    def refuse_arff(self, lines: Sequence[str]) -> None:
        starts = (line.lstrip()[:9].lower() for line in lines[self.format.skip :])
        if next((start for start in starts if start[:1] not in "%"), "") == "@relation":
            above = (i for i, line in enumerate(lines, 1) if line.strip().lower() == "@data")
            advice = f"save it as CSV, or use --skip {next(above, 1)} --no-header"
            raise self.error(f"it is an ARFF file, as Weka writes; {advice}")

    def check_quotes(
        self, lines: Sequence[str], rows: Sequence[Row], starts: Sequence[int]
    ) -> None:
        """Refuse a quoted cell that runs to the end of the file, or over lines that are rows."""
        if not isinstance(starts, range):  # a range means one line for each row
            for row, start, end in zip(rows, starts, starts[1:]):
                spanned = lines[start - 1 : end - 1]
                if end > start + 1 and (end > len(lines) + 1 or self.are_rows(spanned, row)):
                    raise self.error("a quotation mark here is never closed", start)

    def are_rows(self, lines: Sequence[str], row: Row) -> bool:
        """Whether the lines, without quotes, are as wide as `row`, with numbers where it has."""
        alone, _ = split_rows([line.replace('"', "") for line in lines], self.separator)
        if any(len(other) != len(row) for other in alone):
            return False
        numbers = [j for j, cell in enumerate(row) if is_numeric(cell)]
        alike = sum(all(is_numeric(other[j]) for j in numbers) for other in alone)
        return alike > max(1, len(alone) / 2) and (len(row) > 2 or bool(numbers))

    def data_rows(
        self, layout: Layout, rows: list[Row], starts: Sequence[int], recipe: Recipe | None
    ) -> tuple[Sequence[Row], Sequence[int]]:
        """Set the header. Returns the rows of data, and the line on which each starts."""
        heading = rows.pop(0) if self.has_header else []
        names = [cell.strip() for cell in heading[: used_width(heading)][-layout.width :]]
        numbered = [f"V{j + 1}" for j in range(layout.width)]
        lines = starts[1:] if self.has_header else starts
        self.subheaders: list[dict[str, str]] = []
        if layout.row_names:
            names.insert(0, "")
        elif heading and (n := count_subheaders(heading, rows, recipe)):
            self.subheaders = [named_cells(heading, row) for row in rows[:n]]
            names = completed_names(heading, rows[0], (recipe or Recipe()).question_names_first)
            where = " and ".join(f"line {line}" for line in lines[:n])
            self.notices.append(f"read {where} as part of the header, and not as data")
            rows, lines = rows[n:], lines[n:]
        self.set_header(names if heading else numbered)
        width, last_name = len(self.header), heading[-1] if heading else None
        check_table_size(self.name, width * len(rows))
        irregular = [  # a quick test, which passes over almost every ordinary row
            i
            for i, row in enumerate(rows)
            if len(row) != width or row[-1] == last_name or not row[0].strip()
        ]
        repeats = {i for i in irregular if heading and rows[i] == heading}
        skipped = repeats | ({0} if rows and is_underline(rows[0]) else set())
        for i in (i for i in irregular if i not in skipped):
            if self.is_row(rows[i], keep_empty=recipe is not None):
                rows[i] = self.trimmed(rows[i], lines[i])
            else:
                skipped.add(i)
        if skipped:
            kept = [i for i in range(len(rows)) if i not in skipped]
            rows, lines = list(pick(rows, kept)), pick(lines, kept)
        while rows and not used_width(rows[-1]):
            rows.pop()
        if not rows:
            raise self.error("there is a header, but no rows", code="bad-shape")
        if repeats:
            self.notices.append(f"skipped {count(len(repeats), 'repeat')} of the header")
        return rows, lines[: len(rows)]

    def is_row(self, row: Row, keep_empty: bool) -> bool:
        """Comments and blank lines are not rows."""
        if used_width(row):
            return len(row) == len(self.header) or not is_comment(row)
        return keep_empty and (len(row) > 1 or len(self.header) == 1)

    def trimmed(self, row: Row, line: int) -> Row:
        """A row without its trailing separators. It must then have a cell for each column."""
        width = len(self.header)
        if not used_width(row):
            return [""] * width
        if len(row) < width or used_width(row) > width:
            cause = "a note or a row cut short" if len(row) < width else "an unquoted separator"
            problem = f"{count(len(row), 'cell')} where there are {count(width, 'column')}"
            raise self.error(f"{problem}; is it {cause}?", line, "bad-shape")
        return row[:width]

    def set_header(self, names: list[str]) -> None:
        self.header = names
        self.names = [n or (f"unnamed {j + 1}" if j else "unnamed") for j, n in enumerate(names)]
        self.columns_named: dict[str, list[int]] = {}
        for j, name in enumerate(self.names):
            self.columns_named.setdefault(name_key(name), []).append(j)

    def has(self, name: str) -> bool:
        return name_key(name) in self.columns_named

    def find(self, name: str) -> int:
        """The column with this name, in any letter case."""
        if not self.has(name):
            raise self.not_found(name)
        alike = self.columns_named[name_key(name)]
        matches = [j for j in alike if self.header[j] == name] or alike
        if len(matches) > 1:
            numbers = " and ".join(str(j + 1) for j in matches[:2])
            problem = f"columns {numbers} are both called {quote(name)}; rename one"
            raise self.error(problem, self.header_line)
        return matches[0]

    def check_years_from(self) -> None:
        """Refuse a name in --years-from that is no column."""
        for name in filter(None, self.format.years_from or ()):
            self.find(name)

    def not_found(self, name: str) -> DiscrimError:
        problem = f"there is no column {quote(name)}"
        column, equals, _ = name.partition("=")
        if equals and self.has(column):
            return self.error(f"{problem}; that is one level of the column {quote(column)}")
        parts = re.split(r"\s*[+;]\s*" if "+" in name or ";" in name else " +", name)
        if len(parts) > 1 and all(map(self.has, parts)):
            return self.error(f"{problem}; put commas between names, as in {','.join(parts)}")
        for upper, heading in self.subheaders[0].items() if self.subheaders else ():
            if upper == name_key(name):
                return self.error(
                    f"{problem}; it heads several, of which the first is {quote(heading)}"
                )
            if folded(heading) == folded(name) and self.has(upper):
                column = quote(self.names[self.find(upper)])
                return self.error(f"{problem}; that is the second heading of the column {column}")
        if any(map(is_numeric, self.header)) and not self.subheaders:
            return self.no_header(f"{problem}, and this")
        if len(self.header) == 1 and folded(name) in folded(self.header[0]):
            return self.error(f"{problem}; name what separates the columns with --separator")
        return self.error(f"{problem}; {suggestion(name, filter(None, self.header))}")

    def no_header(self, subject: str) -> DiscrimError:
        return self.error(
            f"{subject} line looks like data; if there is no header, use --no-header, "
            f"which calls the columns V1 to V{len(self.header)}",
            self.header_line,
        )

    @cached_property
    def has_commas_in_cells(self) -> bool:
        return any("," in "".join(row) for row in (self.whole_table or self).rows)

    def cells(self, j: int) -> list[str]:
        return list(map(itemgetter(j), self.rows))

    def take(self, rows: Sequence[int]) -> Table:
        """These rows. They share this table's notices."""
        part = object.__new__(Table)  # a shallow copy
        vars(part).update(vars(self))
        part.rows, part.lines = pick(self.rows, rows), pick(self.lines, rows)
        part.positions, part.whole_table = pick(self.positions, rows), self.whole_table or self
        return part


def is_underline(row: Row) -> bool:
    """A line of dashes, as Markdown and databases draw under a header."""
    text = "".join(row)
    return "---" in text and not text.strip("-+:| ")
