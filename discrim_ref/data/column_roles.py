"""Each column's role: the target, a predictor, the groups or the time; or why it is left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from operator import lt
from typing import Any

from ..errors import DiscrimError, quote
from .cells import folded
from .column_names import is_unnamed, name_kind
from .columns import Column, as_floats
from .derived_columns import Variables
from .recipe import Description, text_list
from .time_order import is_day_number, latest_of_groups, ordering_column, places_in_time, row_times

ROWS = "rows"  # as the time: the order of the file
MIN_GROUPS = 10  # an id column with fewer values is a categorical predictor
MIN_NUMBERED_ROWS = 10  # a shorter table may simply be sorted by its first column


class Roles:
    """A column that the user names is used. The others are judged by their names and cells."""

    def __init__(
        self,
        variables: Variables,
        target: int | None,
        features: Any = None,
        ignore: Any = (),
        categorical: Any = (),
        group: Any = None,
        time: Any = None,
    ) -> None:
        def find(option: str, names: Any) -> list[int]:
            return list(dict.fromkeys(map(variables.find, text_list(option, names))))

        self.variables, self.target = variables, target
        self.features = None if features is None else find("features", features)
        self.ignored = set(find("ignore", ignore))
        self.categorical = set(find("categorical", categorical))
        self.requested = self.categorical.union(self.features or ())
        for j in self.features or ():
            if target in variables.sources(j) and j not in self.ignored:
                what = "the target" if j == target else "derived from the target"
                problem = f"{quote(variables.names[j])} is {what}, so it cannot also be a feature"
                raise DiscrimError("bad-parameter", problem)

        self.group_given, self.time_given = group is not None, time is not None
        self.rows_are_time = folded(str(time)) == ROWS and ROWS not in map(folded, variables.names)
        self.group = self.named("group", group)
        self.time = None if self.rows_are_time else self.named("time", time)
        in_file = [j for j in range(variables.file_width) if j != target]
        if time is None and group is None:
            self.time = ordering_column(variables, sorted(set(in_file) - self.categorical))
        if group is None and self.time_name is None:
            # Of patient and visit, the one with fewer values keeps the other together too.
            ids = filter(self.holds_groups, in_file)
            self.group = min(ids, key=lambda j: len(variables.column(j).counts), default=None)

        self.left_out = self.reasons_to_leave_out()
        self.predictors = [
            j
            for j in self.features or range(len(variables.names))
            if j != target and j not in self.left_out
        ]
        if self.features is None and self.starts_with_row_numbers():
            self.left_out[self.predictors.pop(0)] = "row numbers"

    @property
    def time_name(self) -> str | None:
        if self.time is None:
            return ROWS if self.rows_are_time else None
        return self.variables.names[self.time]

    def named(self, option: str, name: Any) -> int | None:
        if name is None or str(name).lower() == "none":
            return None
        j = self.variables.find(str(name))
        if j == self.target:
            problem = f"{quote(name)} is the target, so it cannot also be the {option}"
            raise DiscrimError("bad-parameter", problem)
        return j

    def in_use(self) -> list[int]:
        """The target, the predictors, and every column that they are derived from."""
        chosen = self.predictors if self.target is None else [self.target, *self.predictors]
        return sorted(set().union(*map(self.variables.sources, chosen)))

    def labels(self) -> Sequence[Any]:
        """The target as it is written, which needs no answer to any question about it."""
        variables, t = self.variables, self.target
        if t is None:
            return [None] * len(variables)
        return variables.values(t) if variables.is_derived(t) else variables.column(t).cells

    def holds_groups(self, j: int) -> bool:
        """Whether this is an id column that repeats."""
        if name_kind(self.variables.table.header[j]) != "id" or j in self.requested:
            return False
        column, y = self.variables.column(j), self.labels()
        repeats = MIN_GROUPS <= len(column.counts) < column.n_present
        # If the id only renames the classes, each class would be missing from its training folds.
        return repeats and could_be_id(column) and len(set(zip(column.cells, y))) > len(set(y))

    def reasons_to_leave_out(self) -> dict[int, str]:
        variables, reasons, features = self.variables, {}, set(self.features or ())
        derived_names = {folded(formula.name) for formula in variables.derived}
        target_sources = set() if self.target is None else variables.sources(self.target)
        for j, name in enumerate(variables.names):
            if j == self.target:
                continue
            if j in self.ignored:
                reasons[j] = "ignored"
            elif self.features is not None:
                if j not in features:
                    reasons[j] = "not chosen"
            elif j == self.group:
                reasons[j] = "groups"
            elif derived_names and folded(name) in derived_names and variables.find(name) != j:
                reasons[j] = "replaced"
            elif variables.sources(j) & target_sources:
                reasons[j] = "tied to target"
            elif reason := self.reason_in_cells(j) or ("times" if j == self.time else None):
                reasons[j] = reason
        return reasons

    def reason_in_cells(self, j: int) -> str | None:
        """Why a column is no predictor by default. An id with few values is made categorical."""
        if self.variables.is_derived(j) or j in self.categorical:
            return None
        column, name = self.variables.column(j), self.variables.table.header[j]
        if not name and not column.counts:
            return "empty"
        if j and not name:
            return "no name"
        if column.is_tick_box:
            return "name taken" if column.table.header.count(name) > 1 else None
        if 2 * column.n_present < len(column.cells):
            return "mostly empty"
        kind = name_kind(name)
        if kind and could_be_id(column) and column.kind != "date":
            distinct = len(column.counts)
            if name and 2 * distinct <= column.n_present and distinct < MIN_GROUPS:
                if kind == "id":
                    self.categorical.add(j)
                return None
            if kind == "id" or is_unnamed(name) or 2 * distinct > column.n_present:
                numbers_rows = distinct == column.n_present and column.kind == "number"
                return "row numbers" if kind == "rows" or numbers_rows else "ids"
        if column.kind == "date" or is_day_number(column):
            return "dates"
        if column.kind == "text" or has_leading_zeros(column):
            distinct = len(column.counts)
            if distinct == column.n_present >= 5 or distinct > max(20, column.n_present / 2):
                return "names or codes"
        return None

    def rising_first_column(self) -> Column | None:
        """The first column, if it is one of several predictors and its whole numbers rise."""
        # If R writes back a file that it read, the old row names follow the new, under the name X.
        first = 1 if self.variables.table.header[:2] == ["", "X"] else 0
        if len(self.predictors) < 2 or self.predictors[0] != first or first in self.requested:
            return None
        column = self.variables.column(first)
        return column if rises(column) else None

    def starts_with_row_numbers(self) -> bool:
        """A column may rise because the table is sorted by it, so more evidence is needed."""
        column = self.rising_first_column()
        if column is None:
            return False
        if self.predictors[0] == 1:
            return True
        return counts_rows(column) and (column.name in ("X", "V1") or self.is_sorted_by_class())

    def is_sorted_by_class(self) -> bool:
        runs = [label for label, _ in groupby(self.labels())]
        return 1 < len(runs) <= min(2 * len(set(runs)), len(self.variables) / 3)

    def is_sorted_by_target(self) -> bool:
        y = as_floats(list(map(str, self.labels()))) or ()
        is_monotone = len(set(y)) > 1 and sorted(y) in (list(y), list(y[::-1]))
        return is_monotone or self.is_sorted_by_class()

    def groups(self) -> Sequence[Any] | None:
        """For each row, the group or the time that decides its side of a split."""
        variables, notices = self.variables, self.variables.table.notices
        groups: Sequence[Any] | None = range(len(variables)) if self.group_given else None
        if self.group is not None:
            cells, lines = variables.levels(self.group, known=()), variables.table.lines
            groups = [f"line {line}" if cell is None else cell for cell, line in zip(cells, lines)]
            name, n = quote(variables.names[self.group]), len(set(groups))
            notice = f"{name} puts the rows in {n:,} groups, and no split divides one"
            notices.append(notice if self.group_given else f"{notice}; --group none turns this off")
        if self.time_name is None:
            return groups
        times = row_times(variables, self.time, self.time_given)
        if groups is None:
            return times
        return places_in_time(times) if self.group is None else latest_of_groups(times, groups)

    def role(self, j: int) -> tuple[str, str]:
        """The role; and why the column is left out, or what else it is."""
        other_use = {self.group: "group", self.time: "time"}.get(j)
        if j in self.left_out:
            return (other_use, "") if other_use else ("left out", self.left_out[j])
        role = "target" if j == self.target else "predictor"
        return role, other_use or ("derived" if self.variables.is_derived(j) else "")

    def kind(self, j: int, regression: bool = False) -> str:
        """The kind that a column of the file is read as in its role."""
        column = self.variables.column(j)
        if j == self.target and regression:
            return column.kind
        if column.is_tick_box:
            return "tick box"
        return "text" if j == self.target or j in self.categorical else column.kind

    def description(self, j: int, kind: str) -> Description:
        return self.variables.description(j, kind).decided("role", *self.role(j))

    def values(self, j: int) -> Sequence[Any]:
        """The values of a predictor."""
        variables = self.variables
        if variables.is_derived(j):
            return variables.levels(j) if j in self.categorical else variables.values(j)
        kind = self.kind(j)
        is_own_kind = kind == variables.kind(j) and j not in self.categorical
        return variables.values(j) if is_own_kind else variables.read(j, kind)


def could_be_id(column: Column) -> bool:
    """Whether the column is free of fractions and units, as row numbers and ids are."""
    if column.kind != "number":
        return True
    return not column.has_fractions and bool(column.floats or not column.usual_unit)


def rises(column: Column) -> bool:
    """Whether a column is whole numbers in strictly increasing order."""
    values = column.floats or ()
    if not values and column.n_present == len(column.counts_as_numbers):  # some cells are missing
        values = as_floats(list(column.counts_as_numbers)) or ()
    rising = len(values) >= MIN_NUMBERED_ROWS and all(map(lt, values, values[1:]))
    return rising and not column.has_fractions


def counts_rows(column: Column) -> bool:
    """Whether a column holds each row's position in the file, counted from 0 or from 1."""
    positions = column.table.positions
    return any(
        column.cells[-1].strip() == str(positions[-1] + start)
        and all(c.strip() in ("", str(i + start)) for c, i in zip(column.cells, positions))
        for start in (0, 1)
    )


def has_leading_zeros(column: Column) -> bool:
    """Whether whole numbers are written as codes are, such as 00742."""
    first = column.cells[0].strip()
    if not (first.isdigit() and len(first) > 3):
        return False
    return bool(re.search(r"(?m)^0[0-9]{3,}$", "\n".join(column.cells))) and could_be_id(column)
