"""Which columns of a table are predictors, which holds the groups, and which are left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from operator import lt
from typing import Any

from ..errors import DiscrimError, listing, quote
from .cells import folded
from .columns import Column, as_floats
from .derived_columns import Variables
from .recipe import text_list

# Words in the names of columns that number the rows, or that identify a subject.
ROW_NAMES = {"index", "idx", "rownames", "rowname", "row", "obs", "observation", "no", "nr", "s no"}
SUBJECTS = {"subject", "subj", "patient", "participant", "respondent", "customer", "user"}
SUBJECTS |= {"person", "individual"}
NUMBERED = SUBJECTS | {"row", "obs", "case", "sample", "record", "serial", "student"}
NUMBERED |= {"client", "employee", "member", "account", "order", "passenger", "sl", "sr", "seq"}
ID_WORDS = ("uuid", "guid", "uid", "pid", "identifier")
NUMBER_WORDS = ("id", "no", "nr", "num", "number", "index", "code", "key", "name", "names")

MIN_GROUPS = 10  # an id column with fewer values is a categorical predictor
MIN_NUMBERED_ROWS = 10  # a shorter table may simply be sorted by its first column

REASONS_TO_EXCLUDE = {
    "rows": "row numbers",
    "id": "ids",
    "rare": "names or codes that seldom repeat",
    "date": "dates",
    "empty": "mostly empty",
    "target": "would give the target away",
    "unnamed": "no name",
}


class Roles:
    """A column that the user names is used. The others are judged by their names and cells."""

    def __init__(
        self, variables: Variables, target: int, features: Any, ignore: Any, categorical: Any
    ) -> None:
        def find(option: str, names: Any) -> list[int]:
            return list(dict.fromkeys(map(variables.find, text_list(option, names))))

        self.variables, self.target, self.notices = variables, target, variables.table.notices
        self.features = None if features is None else find("features", features)
        self.ignored = set(find("ignore", ignore))
        self.categorical = set(find("categorical", categorical))
        self.requested = self.categorical.union(self.features or ())
        self.group: int | None = None
        for j in self.features or ():
            if target in variables.sources(j) and j not in self.ignored:
                what = "the target" if j == target else "derived from the target"
                problem = f"{quote(variables.names[j])} is {what}, so it cannot also be a feature"
                raise DiscrimError("bad-parameter", problem)

    def groups(self, group: str | None, y: Sequence[Any]) -> Sequence[Any] | None:
        """Each row's group. By default, an id column that repeats.

        Of several, such as patient and visit, the one with the fewest values is taken, since
        keeping a patient together keeps each visit together too.
        """
        variables = self.variables
        if group is not None and group.lower() == "none":
            return range(len(variables))
        if group is not None:
            self.group = variables.find(group)
            if self.group == self.target:
                problem = f"{quote(group)} is the target, so it cannot also be the group"
                raise DiscrimError("bad-parameter", problem)
        else:
            ids = [j for j in range(variables.file_width) if self.holds_groups(j, y)]
            self.group = min(ids, key=lambda j: len(variables.column(j).counts), default=None)
        if self.group is None:
            return None
        cells, lines = variables.levels(self.group, known=()), variables.table.lines
        groups = [f"line {line}" if cell is None else cell for cell, line in zip(cells, lines)]
        name = quote(variables.names[self.group])
        notice = f"{name} puts the rows in {len(set(groups)):,} groups, and no split divides one"
        self.notices.append(notice if group else f"{notice}; --group none turns this off")
        return groups

    def holds_groups(self, j: int, y: Sequence[Any]) -> bool:
        is_id = name_kind(self.variables.table.header[j]) == "id"
        if not is_id or j == self.target or j in self.requested:
            return False
        column = self.variables.column(j)
        repeats = MIN_GROUPS <= len(column.counts) < column.n_present
        # If the id only renames the classes, each class would be missing from its training folds.
        return repeats and could_be_id(column) and len(set(zip(column.cells, y))) > len(set(y))

    def predictors(self) -> list[int]:
        variables = self.variables
        if self.features is not None:
            chosen = [j for j in self.features if j not in self.ignored]
        else:
            chosen = self.default_predictors()
        if not chosen:
            problem = "; ".join(["there is no column to predict from", *self.notices])
            raise variables.table.error(problem, code="bad-shape")
        for j in chosen:
            variables.find(variables.names[j])  # refuses a name that two columns have
        return chosen

    def default_predictors(self) -> list[int]:
        """Every other column, except those with a reason to exclude them, which a notice lists."""
        variables, header = self.variables, self.variables.table.header
        derived_names = {folded(formula.name) for formula in variables.derived}
        target_sources = variables.sources(self.target)
        reasons: dict[int, str | None] = {}
        for j, name in enumerate(variables.names):
            if j in self.ignored or j in (self.target, self.group):
                continue
            if folded(name) in derived_names and variables.find(name) != j:  # it was replaced
                continue
            if variables.sources(j) & target_sources:
                reasons[j] = "target"
            elif variables.is_derived(j) or header[j] or variables.column(j).counts:
                reasons[j] = self.reason_to_exclude(j)
        kept = [j for j, reason in reasons.items() if reason is None]
        # If R writes back a file that it read, the old row names follow the new, under the name X.
        first = 1 if header[:2] == ["", "X"] else 0
        could_go = len(kept) > 1 and kept[0] == first and first not in self.requested
        if could_go and rises(variables.column(first)):
            reasons[kept.pop(0)] = "rows"
        left_out = [
            f"{listing(names, max_items=5)} ({text})"
            for reason, text in REASONS_TO_EXCLUDE.items()
            if (names := [variables.names[j] for j in reasons if reasons[j] == reason])
        ]
        if left_out:
            self.notices.append(f"left out, unless named in --features: {'; '.join(left_out)}")
        later = [j for j in kept if j > 0 and not variables.is_derived(j)]
        counting = [variables.names[j] for j in later if counts_up(variables.column(j))]
        if counting and len(kept) > 1:
            self.notices.append(f"{listing(counting)} counts like row numbers; if so, --ignore it")
        return kept

    def reason_to_exclude(self, j: int) -> str | None:
        """A key of REASONS_TO_EXCLUDE, or None. An id with few values is made categorical."""
        if self.variables.is_derived(j) or j in self.categorical:
            return None
        column, name = self.variables.column(j), self.variables.table.header[j]
        if j and not name:
            return "unnamed"
        if 2 * column.n_present < len(column.cells):
            return "empty"
        kind = name_kind(name)
        if kind and could_be_id(column) and column.kind != "date":
            distinct = len(column.counts)
            if name and 2 * distinct <= column.n_present and distinct < MIN_GROUPS:
                if kind == "id":
                    self.categorical.add(j)
                return None
            if kind == "id" or is_unnamed(name) or 2 * distinct > column.n_present:
                return "rows" if kind == "rows" or distinct == column.n_present else "id"
        if column.kind == "date" or is_day_number(column):
            return "date"
        if column.kind == "text" or has_leading_zeros(column):
            distinct = len(column.counts)
            if distinct == column.n_present >= 5 or distinct > max(20, column.n_present / 2):
                return "rare"
        return None


def is_unnamed(name: str) -> bool:
    """As R and pandas write a column of row names, and as they name it on reading it back."""
    return name in ("", "...1") or folded(name).startswith("unnamed: ")


def words_of(name: str) -> list[str]:
    """
    >>> words_of("PatientID_no.2")
    ['patient', 'id', 'no', '2']
    """
    spaced = "".join(
        f" {b}" if a.islower() and b.isupper() else b if b.isalnum() else " "
        for a, b in zip(f" {name}", name)
    )
    return spaced.casefold().split() or [""]


def name_kind(name: str) -> str | None:
    """Whether a column's name says that it numbers the "rows", or is an "id" of something.

    >>> [name_kind(name) for name in ["Row No.", "PatientID", "userid", "acid", "Heat index"]]
    ['rows', 'id', 'id', None, None]
    """
    if is_unnamed(name) or name in ("#", "№"):
        return "rows"
    words = words_of(name)
    joined = "".join(words)
    stems = {joined[: -len(word)] for word in NUMBER_WORDS if joined.endswith(word)}
    if " ".join(words) in ROW_NAMES or stems & {"row", "obs"}:
        return "rows"
    is_id = "id" in (words[0], words[-1]) or words[-1] in ID_WORDS
    return "id" if is_id or joined in SUBJECTS or stems & NUMBERED else None


def could_be_id(column: Column) -> bool:
    """Whether the column is free of fractions and units, as row numbers and ids are."""
    if column.kind != "number":
        return True
    return not column.has_fractions and bool(column.floats or not column.usual_unit)


def is_day_number(column: Column) -> bool:
    """Whether numbers are dates, by the column's name: a spreadsheet's days, or 20240131."""
    words = words_of(column.name)
    return ("date" in words or words == ["day"]) and min(column.floats or [0]) > 10_000


def rises(column: Column) -> bool:
    """Whether a column is whole numbers in strictly increasing order."""
    values = column.floats or ()
    if not values and column.n_present == len(column.counts_as_numbers):  # some cells are missing
        values = as_floats(list(column.counts_as_numbers)) or ()
    rising = len(values) >= MIN_NUMBERED_ROWS and all(map(lt, values, values[1:]))
    return rising and not column.has_fractions


def counts_up(column: Column) -> bool:
    """Whether a column runs 1, 2, 3, ... or 0, 1, 2, ... for many rows."""
    values = column.floats or ()
    n = len(values)
    return n >= 30 and values[0] in (0, 1) and values[-1] - values[0] == n - 1 and rises(column)


def has_leading_zeros(column: Column) -> bool:
    """Whether whole numbers are written as codes are, such as 00742."""
    first = column.cells[0].strip()
    if not (first.isdigit() and len(first) > 3):
        return False
    return bool(re.search(r"(?m)^0[0-9]{3,}$", "\n".join(column.cells))) and could_be_id(column)
