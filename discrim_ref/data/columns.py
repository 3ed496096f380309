"""One column of cells: whether it holds numbers, dates or text, and its values as such."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from math import hypot
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs.frame import is_too_rare
from ..inputs.limits import LARGEST
from .cells import (
    CURRENCY,
    DATE_IN_ANY_ORDER,
    DATE_ORDERS,
    MISSING_AMONG_NUMBERS,
    MISSING_WORDS,
    decimal_mark,
    digits_and_unit,
    folded,
    has_digit,
    is_ambiguous,
    is_date,
    is_numeric,
    parse_dates,
    parse_digits,
    parse_number,
    spelling_key,
    tidy,
    without_bound,
)
from .recipe import Recipe
from .table import Table

MAX_LEVELS = 25  # of a categorical column that mixes numbers and words, such as 1, 2, many
MAX_BOUNDED_LEVELS = 6  # of one that mixes numbers and bounds, such as 1, 2, 3+
MARKED_NUMBER = r"[^\w.,]*[\d.,]+[^\w.,]*"  # such as ~2.5 and 2.5*
NOT_TICKED = "(not ticked)"  # the level of a tick box's blank cells


class Column:
    def __init__(self, table: Table, j: int) -> None:
        self.table, self.position, self.name = table, j, table.names[j]
        self.unit = ""  # this and the decimal mark are set by `read_numbers`
        self.decimal: str | None = None
        self.pools_rare_levels = False  # if so, how a rare level is spelt does not matter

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
        if not has_digit("".join(cells)) and not self.table.recipe:  # a new row may be just $ -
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

    def ticks(self) -> list[str]:
        return ticks(self.texts())

    def mapped(self, values: Mapping[str, Any]) -> list[Any]:
        """The value of each cell, or None if it is not among `values`."""
        return list(map(values.get, self.cells))

    @cached_property
    def date_readings(self) -> dict[str | None, dict[str, float | None]]:
        """The cells as dates, in each order of day, month and year that fits them best.

        The order is None where it makes no difference.
        """
        cells = self.counts_as_numbers
        readings = {order: parse_dates(cells, order) for order in self.possible_date_orders()}
        failures = {order: [*days.values()].count(None) for order, days in readings.items()}
        best = {o: days for o, days in readings.items() if failures[o] == min(failures.values())}
        first, *others = best.values()
        return {None: first} if others and all(days == first for days in others) else best

    def possible_date_orders(self) -> Sequence[str | None]:
        trained = (self.table.recipe or Recipe()).date_orders
        known = [order for name, order in trained.items() if folded(name) == folded(self.name)]
        if self.table.format.dates or known:
            return [self.table.format.dates or known[0]]
        if self.table.whole_table:  # the rows that were not chosen may decide
            return list(Column(self.table.whole_table, self.position).date_readings)
        fields = re.findall(rf" {DATE_IN_ANY_ORDER}", " ".join(["", *self.counts_as_numbers]))
        if not fields:
            return [None]
        # In 24-01-31 the year may come first, if that field has fewer values than the last one.
        firsts, _, _, lasts = map(set, zip(*fields))
        return DATE_ORDERS if len(firsts) < len(lasts) else DATE_ORDERS[:2]

    def date_question(self) -> DiscrimError:
        first, second, *_ = self.date_readings.values()
        cell = next(cell for cell in first if first[cell] != second[cell])
        options = " or ".join(f"--dates {order}" for order in self.date_readings)
        return self.error(cell, f"can be read in several ways; give its order with {options}")

    def check_dates(self) -> None:
        order, days = next(iter(self.date_readings.items()))
        for cell in (cell for cell, day in days.items() if day is None):
            if is_date(cell):
                raise self.error(cell, f"is not in the order {order}; correct it, or use --dates")
            advice = "" if self.table.recipe else ", or name the column in --categorical"
            raise self.error(cell, f"is not a date, such as 2024-01-31; correct it{advice}")

    def dates(self) -> list[float | None]:
        self.check_dates()
        if len(self.date_readings) > 1:
            raise self.date_question()
        return self.mapped(*self.date_readings.values())

    def texts(self) -> list[str | None]:
        """Text. Spellings such as Dry and dry are refused, unless --case says what to do."""
        values = {cell: tidy(cell) for cell in self.counts}
        usual: dict[str, str] = {}
        case = self.table.format.case
        commonest_first = sorted(self.counts.items(), key=lambda item: (-item[1], item[0]))
        for cell, n in commonest_first if case != "keep" else ():
            is_rare = self.pools_rare_levels and is_too_rare(n, len(self.cells))
            if is_rare and case is None and spelling_key(cell) not in usual:
                continue  # none of its spellings has enough rows to learn from
            text = usual.setdefault(spelling_key(cell), values[cell])
            if text != values[cell] and case != "merge":
                raise self.error(
                    cell,
                    f"differs from {quote(text)} only in how it is typed; "
                    "use --case merge if they are the same, or --case keep if they are not",
                )
            values[cell] = text
        return self.mapped(values)

    def texts_as_in_training(self, known: Iterable[str]) -> list[str | None]:
        """Text, with other spellings of the `known` levels replaced by those."""
        known = set(known)
        keep_case = self.table.format.case == "keep"
        usual = {} if keep_case else {spelling_key(level): level for level in sorted(known)}
        texts = {cell: tidy(cell) for cell in set(self.cells)}
        return self.mapped(
            {
                cell: text if text in known else usual.get(spelling_key(text), text)
                for cell, text in texts.items()
                if cell in self.counts or text in known
            }
        )


def ticks(values: Sequence[Any]) -> list[Any]:
    return [NOT_TICKED if value is None else value for value in values]


def as_floats(cells: Sequence[str]) -> Sequence[float] | None:
    try:
        values = tuple(map(float, cells))
    except ValueError:
        return None
    # `hypot` finds NaN, infinity and huge values in one pass. `float` would read 1_0 as 10.
    return values if hypot(*values) <= LARGEST and "_" not in "".join(cells) else None


def read_numbers(column: Column) -> Sequence[Any]:
    """The values, with None for a missing cell."""
    if not column.floats:
        check_units(column)
    column.decimal = mark = column.table.format.decimal or column_mark(column)
    if column.floats and mark != ",":
        return column.floats
    values = {}
    for cell, (digits, _) in column.numeric_cells.items():
        values[cell] = x = parse_digits(digits, mark or decimal_mark(digits))
        if x is None:
            raise column.error(cell, f"is not a number with the decimal mark {quote(mark)}")
        if abs(x) > LARGEST:
            raise column.error(cell, "is beyond the limit of 1e100")
    return column.mapped(values)


def check_units(column: Column) -> None:
    """Every cell must be a number in the column's unit: that of training, or else the commonest."""
    for cell in column.other_cells:
        if cell not in column.numeric_cells:
            raise not_a_number(column, cell)
    trained = column.table.recipe is not None
    column.unit = training_unit(column) or column.usual_unit
    for cell, (digits, unit) in column.numeric_cells.items():
        # Zero is the same in any unit, and new rows may leave the unit out.
        if unit != column.unit and (unit or not trained) and digits.strip("+-0.,"):
            usual = f"the unit {quote(column.unit)}" if column.unit else "no unit"
            advice = "use one unit" + ("" if trained else ", or name the column in --categorical")
            raise column.error(cell, f"stands among numbers with {usual}; {advice}")


def training_unit(column: Column) -> str:
    return column.table.training_units.get(folded(column.name), "")


def check_no_new_percentage(column: Column) -> None:
    """Where training had no unit, 5% may have been 5 or 0.05."""
    if column.unit == "%" and training_unit(column) != "%":
        cell = next(cell for cell in column.numeric_cells if "%" in cell)
        raise column.error(cell, "is a percentage, unlike in training; write it as it was then")


def not_a_number(column: Column, cell: str) -> DiscrimError:
    table = column.table
    if cell.strip().endswith("-") and is_numeric(cell.strip()[:-1]):
        return column.error(cell, "is not a number; if it is negative, put its sign in front")
    advice = "correct it"
    if "," not in cell:
        advice += f", or use {na_option(table, [cell.strip()])} if it is missing"
    if not table.recipe:
        advice += ", or name the column in --categorical"
    if not any(map(is_numeric, table.rows[column.cells.index(cell)])) and len(table.header) > 2:
        advice = f"if this is a row of units or headings, remove it; else {advice}"
    return column.error(cell, f"is not a number; {advice}")


def na_option(table: Table, words: Sequence[str]) -> str:
    """--na with these words. It replaces the usual ones, so those in the table are named too."""
    in_use = table.format.na
    if in_use is None:
        columns = [Column(table, j) for j in range(len(table.header))]
        read = [(c, c.counts if c.kind == "text" else c.counts_as_numbers) for c in columns]
        in_use = sorted({cell.strip() for c, present in read for cell in {*c.cells} - {*present}})
    return f"--na {quote(','.join(filter(None, dict.fromkeys([*words, *in_use]))))}"


def column_mark(column: Column) -> str | None:
    """The column's decimal mark; None if no number needs one, or each shows its own.

    A number such as 1.200 is ambiguous. The column's other numbers decide, or else the file's.
    """
    certain = certain_marks(column)
    if column.floats and (certain or has_only_separating_commas(column.table)):
        return "." if certain or any(with_marks(column)) else None
    mark = next(iter(certain)) if len(certain) == 1 else None
    ambiguous = {digits[-4] for digits in with_marks(column) if is_ambiguous(digits)}
    if not ambiguous:
        return mark
    if mark and (ambiguous == {mark} or groups_thousands(list(with_marks(column)), mark)):
        return mark
    if not certain and len(ambiguous) == 1 and (mark := file_mark(column, ambiguous.pop())):
        return mark
    cell = next(cell for cell, (digits, _) in column.numeric_cells.items() if is_ambiguous(digits))
    advice = "say which mark is the decimal one, with --decimal . or --decimal ,"
    raise column.error(cell, f"may hold a thousands separator; {advice}")


def with_marks(column: Column) -> Iterable[str]:
    """The numbers that have a point or a comma."""
    if column.floats:  # one search of the joined cells is quicker than a loop that finds nothing
        cells = column.cells if "." in column.cells[0] or "." in "".join(column.cells) else ()
        return (cell.strip() for cell in cells if "." in cell)
    return (digits for digits, _ in column.numeric_cells.values() if "." in digits or "," in digits)


def certain_marks(column: Column) -> set[str]:
    """The decimal marks of the numbers that can be read in only one way."""
    marks = (decimal_mark(digits) for digits in with_marks(column) if not is_ambiguous(digits))
    return set(islice(marks, 1) if column.floats else marks)  # floats can only have a point


def has_only_separating_commas(table: Table) -> bool:
    """In such a file 1.200 has a decimal point, unless training had decimal commas."""
    if table.separator != "," or (table.recipe and table.recipe.decimal == ","):
        return False
    return not table.has_commas_in_cells


def groups_thousands(numbers: Sequence[str], decimal: str) -> bool:
    """Whether the other mark groups thousands in this column, and is not a mistyped decimal mark.

    So it is where 1,200 stands beside 5,100.00, or beside 99.5 with no number like 0.125.
    """
    if any(digits.count(".") + digits.count(",") > 1 for digits in numbers):
        return True
    return decimal == "." and not any(digits[-4:-3] == "." for digits in numbers)


def file_mark(column: Column, ambiguous: str) -> str | None:
    """The decimal mark for a column in which every mark stands as in 1.200; None if in doubt.

    It is that of the other columns, else of the training file, else the separator's usual partner.
    """
    table, recipe = column.table, column.table.recipe or Recipe()
    certain = marks_in(table.whole_table or table)
    if len(certain) == 1:
        (mark,) = certain
        return None if mark == table.separator and mark != ambiguous else mark
    if recipe.decimal and (recipe.separator == table.separator or len(table.header) == 1):
        return recipe.decimal
    if certain or recipe.decimal not in (None, ambiguous):
        return None
    has_integers = any(digits.lstrip("+-").isdigit() for digits, _ in column.numeric_cells.values())
    if table.separator in "\t;" and len(table.header) > 1 and has_integers and not recipe.decimal:
        return None  # as with 1.200 beside 850
    return ambiguous if ambiguous == "." or table.separator == ";" else None


def marks_in(table: Table) -> set[str]:
    if table.decimal_marks is None:
        columns = (Column(table, j) for j in range(len(table.header)))
        table.decimal_marks = {m for c in columns if c.kind == "number" for m in certain_marks(c)}
    return table.decimal_marks
