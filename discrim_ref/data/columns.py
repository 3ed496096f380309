"""One column of cells: which are missing, and whether the others are numbers, dates or text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from math import hypot
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs.limits import LARGEST
from .cells import (
    CURRENCY,
    MISSING_AMONG_NUMBERS,
    MISSING_WORDS,
    Day,
    day_number,
    digits_and_unit,
    has_digit,
    is_date,
    parse_day,
    parse_number,
    spelling_key,
    split_dates,
    without_bound,
)
from .table import Table

MAX_LEVELS = 25  # of a categorical column that mixes numbers and words, such as 1, 2, many
MAX_BOUNDED_LEVELS = 6  # of one that mixes numbers and bounds, such as 1, 2, 3+
MARKED_NUMBER = r"[^\w.,]*[\d.,]+[^\w.,]*"  # such as ~2.5 and 2.5*
NOT_TICKED = "(not ticked)"  # the level of a tick box's blank cells


class Column:
    """Each property follows from the cells and the file's format, and is found on first use."""

    def __init__(self, table: Table, j: int, name: str | None = None) -> None:
        self.table, self.position, self.name = table, j, name or table.names[j]
        self._days: dict[str | None, dict[str, Day | None]] = {}
        self._dates: dict[tuple[str | None, int], dict[str, float | None]] = {}

    @cached_property
    def cells(self) -> list[str]:
        return self.table.cells(self.position)

    def error(self, cell: str, problem: str) -> DiscrimError:
        where = f"{quote(cell.strip())} in column {quote(self.name)}"
        line = self.table.lines[self.cells.index(cell)]
        return self.table.error(f"{where} {problem}", line, "bad-value")

    @cached_property
    def floats(self) -> Sequence[float] | None:
        """The values, if `float` can read every cell. Such a column skips the slower parsing."""
        values = as_floats(self.cells)
        has_codes = values and self.missing_codes and not self.missing_codes.isdisjoint(values)
        return None if has_codes else values

    @cached_property
    def missing_codes(self) -> set[float | None]:
        """The numbers in --na, such as -999, which match however they are written."""
        return set(map(parse_number, self.table.format.na or ())) - {None}

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each cell occurs that is not missing, in order of appearance."""
        na, codes = self.table.format.na, self.missing_codes
        missing = {"", *(MISSING_WORDS if na is None else na)}
        counts = Counter(self.cells)
        for cell in list(counts):
            if cell.strip() in missing or (codes and parse_number(cell, ",") in codes):
                del counts[cell]
        return counts

    @cached_property
    def counts_as_numbers(self) -> Mapping[str, int]:
        """As `counts`, if the column is read as numbers: words such as None are missing too."""
        missing = MISSING_AMONG_NUMBERS if self.table.format.na is None else ()
        return {c: n for c, n in self.counts.items() if c.strip().lower() not in missing}

    @cached_property
    def numeric_cells(self) -> dict[str, tuple[str, str]]:
        """The digits and the unit of each cell that is a number."""
        cells = self.counts_as_numbers
        if as_floats([cell.replace(",", ".") for cell in cells]):
            return {cell: (cell.strip(), "") for cell in cells}
        text = "".join(cells)
        if not has_digit(text) and not ("-" in text and re.search(CURRENCY, text)):  # $ - is zero
            return {}
        return {cell: found for cell in cells if (found := digits_and_unit(without_bound(cell)))}

    @cached_property
    def usual_unit(self) -> str:
        units = Counter(unit for _, unit in self.numeric_cells.values())
        return max(units, key=units.__getitem__, default="")

    @cached_property
    def other_cells(self) -> dict[str, int]:
        """The cells that are not numbers in the usual unit, and how often each occurs."""
        numeric, units = self.numeric_cells, ("", self.usual_unit)
        counts = self.counts_as_numbers.items()
        return {c: n for c, n in counts if c not in numeric or numeric[c][1] not in units}

    @cached_property
    def bounds(self) -> list[str]:
        """The cells such as <0.5 and 90+, which are read as their numbers."""
        if self.floats or set("<>≤≥+").isdisjoint("".join(self.numeric_cells)):
            return []
        return [cell for cell in self.numeric_cells if without_bound(cell) != cell]

    @cached_property
    def has_fractions(self) -> bool:
        if self.floats:
            return not all(map(float.is_integer, self.floats))
        usual = (
            found for cell, found in self.numeric_cells.items() if cell not in self.other_cells
        )
        return any("." in spelling_key(digits) for digits, _ in usual)

    @cached_property
    def is_mostly_numbers(self) -> bool:
        """Whether numbers are half of the different values, or four fifths of the cells."""
        if self.floats or len(self.numeric_cells) == len(self.bounds):
            return bool(self.floats)
        counts, others = self.counts_as_numbers, self.other_cells
        if len(counts) > MAX_LEVELS and self.has_fractions:  # then marked numbers are no names
            others = {c: n for c, n in others.items() if not re.fullmatch(MARKED_NUMBER, c)}
        needed = 2 * len(others) + (1 if self.usual_unit else 0)  # with a unit, more than half
        return len(counts) >= needed or 5 * sum(others.values()) <= sum(counts.values())

    @cached_property
    def kind(self) -> str:
        """One of "number", "date" and "text". A stray word does not turn numbers into text."""
        if self.holds_dates():
            return "date"
        if self.floats:
            return "number"
        return "number" if self.is_mostly_numbers and not self.holds_codes() else "text"

    def holds_dates(self) -> bool:
        """Whether most of the first values are dates. Numbers such as 20240131 must all be."""
        if self.floats and not is_date(self.cells[0]):
            return False
        sample = [cell.strip() for cell in islice(self.counts_as_numbers, 50)]
        if all(map(str.isdigit, sample)):
            return len(sample) >= 5 and all(map(is_date, self.counts_as_numbers))
        return 2 * sum(map(is_date, sample)) > len(sample)

    def holds_codes(self) -> bool:
        """Whether whole numbers are names: levels such as 1, 2, 3+, or codes such as PC 17599."""
        counts, words = self.counts_as_numbers, self.other_cells
        has_suffix = self.usual_unit.isupper() and not re.fullmatch(CURRENCY, self.usual_unit)
        if not (words or self.bounds or has_suffix) or self.has_fractions:
            return False
        most = MAX_LEVELS if words or not self.bounds else MAX_BOUNDED_LEVELS
        if len(counts) <= min(most, sum(counts.values()) / 2):
            return not words or max(words.values()) > 1  # a word that occurs once may be a typo
        codes = [word for word in words if has_digit(word) and any(map(str.isalpha, word))]
        return len(codes) >= max(3, len(counts) / 20)

    @property
    def n_present(self) -> int:
        """The number of cells that are not missing."""
        if self.floats:
            return len(self.cells)
        return sum((self.counts if self.kind == "text" else self.counts_as_numbers).values())

    @cached_property
    def is_tick_box(self) -> bool:
        """Whether some cells hold one and the same mark, and the others nothing."""
        if self.floats or len(set(map(spelling_key, islice(self.counts, 5)))) != 1:
            return False
        marked = sum(self.counts.values())
        is_mark = len(self.counts) < 5 and self.kind != "date" and not self.has_fractions
        return is_mark and min(marked, len(self.cells) - marked) >= 2

    def mapped(self, values: Mapping[str, Any]) -> list[Any]:
        """The value of each cell, or None if it is not among `values`."""
        return list(map(values.get, self.cells))

    @cached_property
    def date_parts(self) -> tuple[Sequence[str], Sequence[float | None]]:
        """The texts of the days, and the times of day, for the cells in `counts_as_numbers`."""
        return split_dates(self.counts_as_numbers)

    def days(self, order: str | None) -> dict[str, Day | None]:
        """Each day that occurs, with its day, month and year in this order; None if it is none."""
        if order not in self._days:
            self._days[order] = {text: parse_day(text, order) for text in set(self.date_parts[0])}
        return self._days[order]

    def dates(self, order: str | None, first_year: int) -> dict[str, float | None]:
        """Each cell as days since 1970-01-01, or None if it is no date."""
        if (order, first_year) not in self._dates:
            days = {text: day_number(day, first_year) for text, day in self.days(order).items()}
            self._dates[order, first_year] = {
                cell: None if (day := days[text]) is None or time is None else day + time
                for cell, text, time in zip(self.counts_as_numbers, *self.date_parts)
            }
        return self._dates[order, first_year]

    @cached_property
    def whole_column(self) -> Column:
        """With the rows that --where or --test-where left out."""
        whole = self.table.whole_table
        return Column(whole, self.position, self.name) if whole else self


def as_floats(cells: Sequence[str]) -> Sequence[float] | None:
    try:
        values = tuple(map(float, cells))
    except ValueError:
        return None
    # `hypot` finds NaN, infinity and huge values in one pass. `float` would read 1_0 as 10.
    return values if hypot(*values) <= LARGEST and "_" not in "".join(cells) else None


def na_option(table: Table, words: Sequence[str]) -> str:
    """--na with these words. It replaces the usual ones, so those in the table are named too."""
    in_use = table.format.na
    if in_use is None:
        columns = [Column(table, j) for j in range(len(table.header))]
        read = [(c, c.counts if c.kind == "text" else c.counts_as_numbers) for c in columns]
        in_use = sorted({cell.strip() for c, present in read for cell in {*c.cells} - {*present}})
    return f"--na {quote(','.join(filter(None, dict.fromkeys([*words, *in_use]))))}"
