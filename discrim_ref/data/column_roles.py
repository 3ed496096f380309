"""Which columns of a table are predictors, which holds the groups, and which are left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from operator import lt
from typing import Any

from ..errors import DiscrimError, listing, quote
from .cells import folded, tidy
from .columns import Column, plain_numbers
from .derived_columns import Terms

ROW_NAMES = {"index", "idx", "rownames", "rowname", "row", "obs", "observation", "no", "nr", "s no"}
SUBJECTS = {"subject", "subj", "patient", "participant", "respondent", "customer", "user"}
SUBJECTS |= {"person", "individual"}
NUMBERED = SUBJECTS | {"row", "obs", "case", "sample", "record", "serial", "student"}
NUMBERED |= {"client", "employee", "member", "account", "order", "passenger", "sl", "sr", "seq"}
ID_WORDS = ("uuid", "guid", "uid", "pid", "identifier")
NUMBER_WORDS = ("id", "no", "nr", "num", "number", "index", "code", "key", "name", "names")

FEWEST_GROUPS = 10  # an id with fewer values is a category
FEWEST_NUMBERED_ROWS = 10  # a shorter table may well be typed in the order of its first column

REASONS = {
    "rows": "row numbers",
    "id": "ids",
    "rare": "names or codes that seldom repeat",
    "date": "dates",
    "gaps": "mostly empty",
    "target": "would give the target away",
    "unnamed": "no name",
}


class Roles:
    """A column that the user names is used. The others are judged by their names and cells."""

    def __init__(
        self,
        terms: Terms,
        target: int,
        features: Sequence[str] | None,
        ignore: Sequence[str],
        categorical: Sequence[str],
    ) -> None:
        self.terms, self.target, self.notices = terms, target, terms.table.notices
        self.named = None if features is None else list(dict.fromkeys(map(terms.find, features)))
        self.ignored = set(map(terms.find, ignore))
        self.categorical = set(map(terms.find, categorical))
        self.asked_for = self.categorical.union(self.named or ())
        self.group: int | None = None
        for j in self.named or ():
            if target in terms.sources(j) and j not in self.ignored:
                what = "the target" if j == target else "derived from the target"
                problem = f"{quote(terms.names[j])} is {what}, so it cannot also be a feature"
                raise DiscrimError("bad-parameter", problem)

    def groups(self, group: str | None, y: Sequence[Any]) -> Sequence[Any] | None:
        """Each row's group. By default, an id column that repeats; of several, the coarsest."""
        terms = self.terms
        if group is not None and group.lower() == "none":
            return range(len(terms))
        if group is not None:
            self.group = terms.find(group)
            if self.group == self.target:
                problem = f"{quote(group)} is the target, so it cannot also be the group"
                raise DiscrimError("bad-parameter", problem)
        else:
            ids = [j for j in range(terms.width) if self.holds_groups(j, y)]
            self.group = min(ids, key=lambda j: len(terms.column(j).counts), default=None)
        if self.group is None:
            return None
        if self.group < terms.width:
            column = terms.column(self.group)
            names = column.mapped({cell: tidy(cell) for cell in column.counts})
        else:
            names = list(terms.values(self.group))
        groups = [f"line {i}" if g is None else str(g) for g, i in zip(names, terms.table.lines)]
        self.notices.append(
            f"{quote(terms.names[self.group])} puts the rows in {len(set(groups)):,} groups, and "
            "no split divides one" + ("" if group else "; --group none turns this off")
        )
        return groups

    def holds_groups(self, j: int, y: Sequence[Any]) -> bool:
        if name_kind(self.terms.table.header[j]) != "id" or j == self.target or j in self.asked_for:
            return False
        column = self.terms.column(j)
        repeats = FEWEST_GROUPS <= len(column.counts) < column.present
        # Another name for the classes would keep each class out of its own training rows.
        return repeats and is_whole(column) and len(set(zip(column.cells, y))) > len(set(y))

    def predictors(self) -> list[int]:
        terms = self.terms
        if self.named is not None:
            chosen = [j for j in self.named if j not in self.ignored]
        else:
            replaced = {folded(formula.name) for formula in terms.derived}
            others = self.ignored | {self.target, self.group}
            chosen = self.without_hazards(
                [
                    j
                    for j, name in enumerate(terms.names)
                    if j not in others and (folded(name) not in replaced or terms.find(name) == j)
                ]
            )
        if not chosen:
            problem = "; ".join(["there is no column to predict from", *self.notices])
            raise terms.table.error(problem, code="bad-shape")
        for j in chosen:
            terms.find(terms.names[j])  # refuses a name that two columns have
        return chosen

    def without_hazards(self, candidates: list[int]) -> list[int]:
        terms, header = self.terms, self.terms.table.header
        behind_target = terms.sources(self.target)
        reasons = {
            j: "target" if terms.sources(j) & behind_target else self.hazard(j)
            for j in candidates
            if j >= terms.width or header[j] or terms.column(j).counts
        }
        kept = [j for j, reason in reasons.items() if reason is None]
        first = int(header[:2] == ["", "X"])  # R's new row names, then those that it read back
        if len(kept) > 1 and kept[0] == first < terms.width and first not in self.asked_for:
            reasons[first] = "rows" if rises(terms.column(first)) else None
            kept = [j for j in kept if reasons[j] is None]
        left_out = [
            f"{listing(names, most=5)} ({text})"
            for reason, text in REASONS.items()
            if (names := [terms.names[j] for j in reasons if reasons[j] == reason])
        ]
        if left_out:
            self.notices.append(f"left out, unless named in --features: {'; '.join(left_out)}")
        counting = [
            terms.names[j] for j in kept if 0 < j < terms.width and counts_up(terms.column(j))
        ]
        if counting and len(kept) > 1:
            self.notices.append(f"{listing(counting)} counts like row numbers; if so, --ignore it")
        return kept

    def hazard(self, j: int) -> str | None:
        """The reason to leave out column j, if there is one."""
        if j >= self.terms.width or j in self.categorical:
            return None
        column, name = self.terms.column(j), self.terms.table.header[j]
        if j and not name:
            return "unnamed"
        if 2 * column.present < len(column.cells):
            return "gaps"
        kind = name_kind(name)
        if kind and is_whole(column) and column.kind != "date":
            distinct = len(column.counts)
            if name and 2 * distinct <= column.present and distinct < FEWEST_GROUPS:
                self.categorical.update([j] if kind == "id" else [])
                return None
            if kind == "id" or is_unnamed(name) or 2 * distinct > column.present:
                return "rows" if kind == "rows" or distinct == column.present else "id"
        if column.kind == "date" or is_day_number(column):
            return "date"
        if column.kind == "text" or has_leading_zeros(column):
            distinct = len(column.counts)
            if distinct == column.present >= 5 or distinct > max(20, column.present / 2):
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


def is_whole(column: Column) -> bool:
    """Whether the column is free of fractions and units, as row numbers and ids are."""
    if column.kind != "number":
        return True
    return not column.has_fractions and bool(column.plain or not column.usual_unit)


def is_day_number(column: Column) -> bool:
    """Dates that only the name shows: a spreadsheet's count of days, or the form 20240131."""
    words = words_of(column.name)
    return ("date" in words or words == ["day"]) and min(column.plain or [0]) > 10_000


def rises(column: Column) -> bool:
    values = column.plain or ()
    if not values and column.present == len(column.number_counts):  # some cells are missing
        values = plain_numbers(list(column.number_counts)) or ()
    rising = len(values) >= FEWEST_NUMBERED_ROWS and all(map(lt, values, values[1:]))
    return rising and not column.has_fractions


def counts_up(column: Column) -> bool:
    """Whether a column runs 1, 2, 3, ... or 0, 1, 2, ... for many rows."""
    values = column.plain or ()
    n = len(values)
    return n >= 30 and values[0] in (0, 1) and values[-1] - values[0] == n - 1 and rises(column)


def has_leading_zeros(column: Column) -> bool:
    """Whether whole numbers are written as codes are, such as 00742."""
    first = column.cells[0].strip()
    if not (first.isdigit() and len(first) > 3):
        return False
    return bool(re.search(r"(?m)^0[0-9]{3,}$", "\n".join(column.cells))) and is_whole(column)
