"""One column of cells: what kind it is, and its values as text. A missing cell becomes None."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import hypot
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs.limits import LARGEST
from .cells import (
    MISSING_NUMBERS,
    MISSING_WORDS,
    figure,
    has_digit,
    is_date,
    parse_date,
    parse_number,
    spelling,
    tidy,
)
from .table import Table

MOST_LEVELS = 25  # of a category that has numbers among its levels


class Column:
    def __init__(self, table: Table, j: int) -> None:
        self.table, self.cells = table, table.cells(j)
        self.name = table.names[j]
        self.unit = ""  # these two are found as the numbers are read
        self.decimal: str | None = None

    def error(self, cell: str, problem: str) -> DiscrimError:
        where = f"{quote(cell.strip())} in column {quote(self.name)}"
        line = self.table.lines[self.cells.index(cell)]
        return self.table.error(f"{where} {problem}", line, "bad-value")

    @cached_property
    def plain(self) -> Sequence[float] | None:
        """The values, if every cell is an ordinary number. This is the quick way."""
        values = plain_numbers(self.cells)
        return values if values and self.missing_codes.isdisjoint(values) else None

    @cached_property
    def missing_codes(self) -> set[float | None]:
        """The numbers in --na, such as -999, which match however they are written."""
        return set(map(parse_number, self.table.form.na or ())) - {None}

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each cell occurs that is not missing, in order of appearance."""
        na, codes = self.table.form.na, self.missing_codes
        missing = {"", *(MISSING_WORDS if na is None else na)}
        counts = Counter(self.cells)
        for cell in list(counts):
            if cell.strip() in missing or (codes and parse_number(cell, ",") in codes):
                del counts[cell]
        return counts

    @cached_property
    def number_counts(self) -> Mapping[str, int]:
        """The same for a column of numbers, where words such as None are missing too."""
        missing = MISSING_NUMBERS if self.table.form.na is None else ()
        return {c: n for c, n in self.counts.items() if c.strip().lower() not in missing}

    @cached_property
    def figures(self) -> dict[str, tuple[str, str]]:
        """The digits and the unit of each cell that is a number."""
        cells = self.number_counts
        if plain_numbers([cell.replace(",", ".") for cell in cells]):
            return {cell: (cell.strip(), "") for cell in cells}
        if not has_digit("".join(cells)):
            return {}
        return {cell: found for cell in cells if (found := figure(cell))}

    @cached_property
    def usual_unit(self) -> str:
        units = Counter(unit for _, unit in self.figures.values())
        return max(units, key=units.__getitem__, default="")

    @cached_property
    def words(self) -> dict[str, int]:
        """The cells that are no numbers, or not in the usual unit, and how often each occurs."""
        figures, units = self.figures, ("", self.usual_unit)
        counts = self.number_counts.items()
        return {c: n for c, n in counts if c not in figures or figures[c][1] not in units}

    @cached_property
    def has_fractions(self) -> bool:
        if self.plain:
            return not all(map(float.is_integer, self.plain))
        return any("." in spelling(digits) for digits, _ in self.figures.values())

    @cached_property
    def is_mostly_numbers(self) -> bool:
        if self.plain or not self.figures:
            return bool(self.plain)
        counts, words = self.number_counts, self.words
        most_values = 2 * len(words) + bool(self.usual_unit) <= len(counts)
        return most_values or 5 * sum(words.values()) <= sum(counts.values())

    @cached_property
    def kind(self) -> str:
        """One of "number", "date" and "text". A word in a column of numbers is a mistake."""
        if self.plain:
            return "number"
        some = [cell.strip() for cell, _ in zip(self.number_counts, range(50))]
        if 2 * sum(
            cell[-1:].isascii() and has_digit(cell) and is_date(cell) for cell in some
        ) > len(some):
            return "date"
        return "number" if self.is_mostly_numbers and not self.is_codes() else "text"

    def is_codes(self) -> bool:
        """Whether whole numbers are names: levels such as 1, 2, 3+, or codes such as PC 17599."""
        if not (self.words or self.usual_unit.isupper()) or self.has_fractions:
            return False
        counts, words = self.number_counts, self.words
        n = sum(counts.values())
        if len(counts) <= min(MOST_LEVELS, n / 2):
            return max(words.values(), default=2) > 1
        codes = [word for word in words if has_digit(word) and any(map(str.isalpha, word))]
        return len(codes) >= max(3, len(counts) / 20)

    @property
    def present(self) -> int:
        """The number of cells that are not missing."""
        if self.plain:
            return len(self.cells)
        return sum((self.counts if self.kind == "text" else self.number_counts).values())

    def mapped(self, meanings: Mapping[str, Any]) -> list[Any]:
        return list(map(meanings.get, self.cells))

    def dates(self) -> list[float | None]:
        meanings = {cell: parse_date(cell) for cell in self.number_counts}
        for cell in (cell for cell, day in meanings.items() if day is None):
            advice = "write it so, or name the column in --categorical"
            raise self.error(cell, f"is not a date in the form 2024-01-31; {advice}")
        return self.mapped(meanings)

    def texts(self) -> list[str | None]:
        """Text, with one spelling for each value."""
        meanings = {cell: tidy(cell) for cell in self.counts}
        usual: dict[str, str] = {}
        case = self.table.form.case
        commonest_first = sorted(self.counts.items(), key=lambda item: (-item[1], item[0]))
        for cell, _ in commonest_first if case != "keep" else ():
            text = usual.setdefault(spelling(cell), meanings[cell])
            if text != meanings[cell] and case != "merge":
                raise self.error(
                    cell,
                    f"differs from {quote(text)} only in how it is typed; "
                    "use --case merge if they are the same, or --case keep if they are not",
                )
            meanings[cell] = text
        return self.mapped(meanings)

    def texts_like(self, known: Iterable[str]) -> list[str | None]:
        """Text, in the spellings that training had."""
        known = set(known)
        usual = {} if self.table.form.case == "keep" else {spelling(t): t for t in sorted(known)}
        texts = {cell: tidy(cell) for cell in set(self.cells)}
        return self.mapped(
            {
                cell: text if text in known else usual.get(spelling(text), text)
                for cell, text in texts.items()
                if cell in self.counts or text in known
            }
        )


def plain_numbers(cells: Sequence[str]) -> Sequence[float] | None:
    try:
        values = tuple(map(float, cells))
    except ValueError:
        return None
    return values if hypot(*values) <= LARGEST and "_" not in "".join(cells) else None
