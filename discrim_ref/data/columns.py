"""Whole columns of cells as numbers, levels or class labels. A missing cell becomes None."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import hypot
from typing import Any

from ..errors import DiscrimError, quote, suggestion
from ..models.limits import LARGEST, check_classes
from .cells import MISSING, is_grouped, looks_like_number, number, tidy
from .table import Table, folded


class Columns:
    """The cells that were read from a table, and the user's word on what is ambiguous in them."""

    def __init__(
        self, table: Table, wanted: Sequence[int], decimal: str | None, case: str | None
    ) -> None:
        self.table, self.decimal, self.case = table, decimal, case
        self.cells = table.read(wanted)
        self.plain = {j: plain_numbers(cells) for j, cells in self.cells.items()}
        self.counted: dict[int, Counter[str]] = {}
        self.gaps: set[int] = set()  # the columns that were found to have missing cells

    def counts(self, j: int) -> Counter[str]:
        """How often each cell occurs that is not missing, in order of appearance."""
        if j not in self.counted:
            counts = Counter(self.cells[j])
            self.counted[j] = Counter({c: n for c, n in counts.items() if c.strip() not in MISSING})
        return self.counted[j]

    def line(self, j: int, cell: str) -> int:
        return self.table.lines[self.cells[j].index(cell)]

    def error(self, j: int, cell: str, problem: str) -> DiscrimError:
        where = f"{quote(cell.strip())} in column {quote(self.table.header[j])}"
        return self.table.error(f"{where} {problem}", self.line(j, cell), "bad-value")

    def mapped(self, j: int, meanings: dict[str, Any]) -> list[Any]:
        values = list(map(meanings.get, self.cells[j]))
        if sum(self.counts(j).values()) < len(values):
            self.gaps.add(j)
        return values

    def is_numeric(self, j: int) -> bool:
        """Whether the column is meant as numbers, so that any word in it is a mistake."""
        if self.plain[j]:
            return True
        counts = self.counts(j)
        if not any(cell.strip().lstrip("-+−($€£¥., ")[:1].isdigit() for cell in counts):
            return False
        numbers = [n for cell, n in counts.items() if looks_like_number(cell)]
        return 2 * len(numbers) >= len(counts) or sum(numbers) >= 0.8 * sum(counts.values())

    def numbers(self, j: int) -> Sequence[Any]:
        plain = self.plain[j]
        if plain and self.decimal != "," and not (self.decimal is None and self.comma_cells):
            return plain
        mark = self.decimal or self.decimal_mark(j)
        grouping = "" if self.decimal is None else "'’ " + (".,".replace(mark, ""))
        values = {cell: number(cell, mark, grouping) for cell in self.counts(j)}
        for cell, value in values.items():
            if value is None or abs(value) > LARGEST:
                raise self.not_a_number(j, cell, value)
        return self.mapped(j, values)

    @cached_property
    def comma_cells(self) -> dict[int, list[str]]:
        """The cells of each column that would be numbers with a decimal comma."""
        found = {
            j: [c.strip() for c in self.counts(j) if "," in c and number(c, ",") is not None]
            for j, plain in self.plain.items()
            if not plain
        }
        return {j: cells for j, cells in found.items() if cells and self.is_numeric(j)}

    def decimal_mark(self, j: int) -> str:
        """The mark of column j, unless a number such as 1,234 could be read two ways."""
        if not self.comma_cells:
            return "."
        mark = "," if j in self.comma_cells else "."
        marked = {m: [cell for cell in self.counts(j) if m in cell] for m in ",."}
        doubtful = [cell for cell in marked["."] if is_grouped(cell.strip(), ".")]
        if mark == "." and len(doubtful) < len(marked["."]):
            return mark
        if mark == "," and not self.commas_are_decimal:
            doubtful = marked[","]
        elif mark == "," and marked["."]:
            doubtful = doubtful or [cell for cell in marked[","] if is_grouped(cell.strip(), ",")]
        if doubtful:
            raise self.thousands(j, doubtful[0])
        return mark

    @cached_property
    def commas_are_decimal(self) -> bool:
        """Whether the file shows it: by a number such as 5,1, or by semicolons and no points."""
        sure = [not all(is_grouped(c, ",") for c in cells) for cells in self.comma_cells.values()]
        if all(sure):
            return True
        numeric = [self.cells[j] for j in self.cells if self.is_numeric(j)]
        has_points = any("." in cell for cells in numeric for cell in cells)
        return not has_points and (any(sure) or self.table.delimiter == ";")

    def thousands(self, j: int, cell: str) -> DiscrimError:
        advice = "say which mark is the decimal one, with --decimal . or --decimal ,"
        return self.error(j, cell, f"may hold a thousands separator; {advice}")

    def not_a_number(self, j: int, cell: str, value: float | None) -> DiscrimError:
        if value is not None:
            return self.error(j, cell, "is beyond the limit of 1e100")
        if self.decimal is None and is_grouped(" ".join(cell.split()), ".,'’ "):
            return self.thousands(j, cell)
        if looks_like_number(cell):
            return self.error(j, cell, "is not a plain number; remove its unit or symbols")
        advice = "correct it, empty it if it is missing, or name the column in --categorical"
        row = self.cells[j].index(cell)
        if not any(looks_like_number(cells[row]) for cells in self.cells.values()):
            advice = f"if this is a row of units or headings, remove it; else {advice}"
        return self.error(j, cell, f"is not a number; {advice}")

    def texts(self, j: int, known: Iterable[str] = ()) -> list[Any]:
        """Text, with one spelling for each value. `known` spellings come from training."""
        counts, known = self.counts(j), set(known)
        meanings = {cell: tidy(cell) for cell in counts}
        if self.case == "keep":
            return self.mapped(j, meanings)
        usual = {spelling(text): text for text in sorted(known)}
        for cell, _ in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
            text = usual.setdefault(spelling(cell), meanings[cell])
            if text != meanings[cell] and meanings[cell] not in known:
                if self.case != "merge":
                    raise self.error(
                        j,
                        cell,
                        f"differs from {quote(text)} only in case, spacing or a full stop; "
                        "use --case merge if they are the same, or --case keep if they are not",
                    )
                meanings[cell] = text
        return self.mapped(j, meanings)

    def known_texts(self, j: int, levels: Sequence[str]) -> list[Any]:
        values = self.texts(j, levels)
        known = {None, *levels}
        for cell, value in zip(self.cells[j], values):
            if value not in known:
                raise self.error(j, cell, f"was not seen in training; {suggestion(value, levels)}")
        return values

    def whole_numbers(self, j: int) -> list[Any] | None:
        """The column as integers, if it holds nothing else. A code such as 007 is text."""
        values = {}
        for cell in self.counts(j):
            match = re.fullmatch(r"([-+]?(?:0|[1-9][0-9]{0,30}))(?:[.,]0+)?", cell.strip())
            if not match:
                return None
            values[cell] = int(match[1])
        return self.mapped(j, values)

    def labels(self, j: int, certain: bool) -> list[Any]:
        """The target of a classifier. Unless the user is `certain`, it must look like classes."""
        whole = self.whole_numbers(j)
        counts = self.counts(j)
        if not certain and self.is_numeric(j) and is_measurement(counts, whole):
            raise self.table.error(
                f"the target {quote(self.table.header[j])} has {len(counts):,} different numbers "
                f"in {len(self.cells[j]):,} rows, and looks like a measurement; use knn-regression "
                "or --regression, or name it in --categorical if these are classes",
                self.table.header_line,
                "bad-value",
            )
        if not certain and not whole and self.is_numeric(j):
            words = [cell for cell in counts if not looks_like_number(cell)]
            if words and sum(counts[word] for word in words) == 1 < len(self.cells[j]) / 4:
                raise self.not_a_number(j, words[0], None)
        values = whole or self.texts(j)
        check_classes(len(set(values) - {None}))
        return values


def spelling(text: str) -> str:
    """The form in which two ways of typing a value are the same."""
    return folded(text).removesuffix(".")


def plain_numbers(cells: Sequence[str]) -> Sequence[float] | None:
    """The quick way, for a column of nothing but ordinary numbers."""
    try:
        values = tuple(map(float, cells))
    except ValueError:
        return None
    return values if hypot(*values) <= LARGEST and "_" not in "".join(cells) else None


def is_measurement(counts: Counter[str], whole: Sequence[int | None] | None) -> bool:
    """Numbers that seldom repeat, or many that are not codes counting up from 0 or 1."""
    distinct, n = len(counts), sum(counts.values())
    if distinct >= 5 and 2 * distinct > n:
        return True
    if whole is None:
        return distinct > 10
    codes = {value for value in whole if value is not None}
    return distinct > 15 and min(counts.values()) < 3 and max(codes) - min(codes) >= distinct
