"""A checked table of predictors, and the coding of its text columns as numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any

from ..errors import DiscrimError, listing, quote
from .limits import check_size

Levels = Mapping[str, Sequence[str]]  # the sorted values of each text column, by its name
MISSING = "(missing)"  # the level of a text column's missing cells, where they are filled
RARE = "(rare)"  # the level into which `compare` pools rare ones; any new level joins it
ENOUGH_ROWS_FOR_LEVEL = 20
MANY_RARE_LEVELS = 20  # in one column; to pool fewer would save little time
FIELDS = ("columns", "names", "levels", "fill", "recipe", "groups", "time", "sources", "named")


def pick(values: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    """The values at these positions."""
    return itemgetter(*rows)(values) if len(rows) > 1 else tuple(values[i] for i in rows)


class Frame(Sequence[Any]):
    """Reads as a sequence of rows, and is stored as columns that need no further checks.

    >>> X = Frame([(1.0, 2.0), ("dry", "wet")], ["size", "soil"], {"soil": ["dry", "wet"]})
    >>> list(X)
    [[1.0, 'dry'], [2.0, 'wet']]
    >>> coded = X.coded(every_level=False)
    >>> coded.names, list(coded)
    (['size', 'soil=wet'], [[1.0, 0.0], [2.0, 1.0]])
    """

    def __init__(
        self,
        columns: Sequence[Sequence[Any]],
        names: Sequence[str] | None = None,
        levels: Levels | None = None,
        *,
        fill: bool = False,
        recipe: Mapping[str, Any] | None = None,
        groups: Sequence[Any] | None = None,
        time: str | None = None,
        sources: Sequence[str] | None = None,
        named: Container[str] = (),
    ) -> None:
        self.columns = columns
        self.names = names
        self.levels = levels or {}
        self.fill = fill  # whether a fit learns to fill missing cells, which are None among numbers
        self.recipe = recipe or {}  # how the table was read, as JSON values; models only keep it
        self.groups = groups  # for each row; rows of one group stay on one side of every split
        self.time = time  # if the groups are times, whose order the splits follow: their name
        self.sources = sources  # after coding: for each column, the user's column that it is from
        self.named = named  # the columns that the user asked for, whose levels are never pooled

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[list[Any]]:
        return map(list, zip(*self.columns))

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return self.take(range(len(self))[i])
        return [column[i] for column in self.columns]

    def __repr__(self) -> str:
        return f"<{len(self):,} rows of {listing(self.names or range(len(self.columns)))}>"

    def replace(self, **changes: Any) -> Frame:
        """A copy with these arguments of the constructor changed, and all the others kept."""
        return Frame(**{**{field: getattr(self, field) for field in FIELDS}, **changes})

    def take(self, rows: Sequence[int]) -> Frame:
        """These rows."""
        groups = None if self.groups is None else pick(self.groups, rows)
        return self.replace(columns=[pick(column, rows) for column in self.columns], groups=groups)

    def select(self, names: Sequence[str]) -> Frame:
        """These columns."""
        columns = dict(zip(self.names or (), self.columns))
        require_columns(names, list(columns))
        levels = {name: self.levels[name] for name in names if name in self.levels}
        chosen = [columns[name] for name in names]
        return self.replace(columns=chosen, names=list(names), levels=levels, sources=None)

    def plain(self) -> Frame:
        """The cells alone, without the instructions to fill them or to group them."""
        return self.replace(fill=False, recipe=None, groups=None, time=None)

    @cached_property
    def gaps(self) -> list[str]:
        """The columns that have missing cells to fill."""
        named = zip(self.names or (), self.columns) if self.fill else ()
        return [name for name, column in named if None in column]

    def fills(self) -> dict[str, Any]:
        """What stands in for a missing cell in each column: a median or a level."""
        named = zip(self.names or (), self.columns)
        return {n: fill_level(c) if n in self.levels else median(c) for n, c in named}

    def filled(self, fills: Mapping[str, Any]) -> Frame:
        """The cells alone, with these values in place of the missing ones."""
        if not fills:
            return self.plain()
        columns = [
            [fills[name] if cell is None else cell for cell in column]
            if name in fills and None in column
            else column
            for name, column in zip(self.names or (), self.columns)
        ]
        return self.plain().replace(columns=columns)

    def coded_width(self, every_level: bool = False) -> int:
        """The number of predictors after text is coded."""
        return len(coded_names(self.names or (), self.levels, every_level) or self.columns)

    def coded(self, every_level: bool) -> Frame:
        """Each text column as 0/1 columns, one per level. The first level may be left implicit."""
        if not self.levels or self.names is None:
            return self
        widest = max(self.levels, key=lambda name: len(self.levels[name]))
        check_size(
            len(self),
            self.coded_width(every_level),
            f"leave out the text column {quote(widest)} ({len(self.levels[widest]):,} levels)",
        )
        columns: list[Sequence[Any]] = []
        for name, column in zip(self.names, self.columns):
            if name in self.levels:
                for level in coded_levels(self.levels[name], every_level):
                    columns.append([1.0 if cell == level else 0.0 for cell in column])
            else:
                columns.append(column)
        names = coded_names(self.names, self.levels, every_level)
        return Frame(columns, names, sources=coded_sources(self.names, self.levels, every_level))


def is_too_rare(count: int, rows: int) -> bool:
    """Whether a level with `count` of a table's rows is rare.

    That is under 1 row in 100 of a small table, and under 1 in 1,000 of a large one.
    """
    return count < max(min(rows / 100, ENOUGH_ROWS_FOR_LEVEL), rows / 1000)


def median(column: Sequence[float | None]) -> float:
    """Of the cells that are not missing. Without any, the column is filled with a constant."""
    present = sorted([x for x in column if x is not None]) or [0.0]
    return (present[(len(present) - 1) // 2] + present[len(present) // 2]) / 2


def fill_level(column: Sequence[str]) -> str:
    """The level that stands for missing cells if the column has it, and else the commonest."""
    counts = Counter(column)
    return MISSING if MISSING in counts else max(sorted(counts), key=counts.__getitem__)


def with_new_levels_pooled(column: Sequence[Any], levels: Sequence[str]) -> Sequence[Any]:
    """If rare levels were pooled in training, any text that is not among `levels` joins them."""
    if RARE not in levels:
        return column
    known = {MISSING, *levels}
    return [RARE if isinstance(cell, str) and cell not in known else cell for cell in column]


def coded_levels(levels: Sequence[str], every_level: bool) -> Sequence[str]:
    """The levels that get a column. A lone level keeps its own, to be reported as constant."""
    return levels if every_level or len(levels) == 1 else levels[1:]


def coded_names(names: Sequence[str], levels: Levels, every_level: bool) -> list[str]:
    """The names of the predictors after coding."""
    coded = []
    for name in names:
        if name in levels:
            coded += [f"{name}={level}" for level in coded_levels(levels[name], every_level)]
        else:
            coded.append(name)
    return coded


def coded_sources(names: Sequence[str], levels: Levels, every_level: bool) -> list[str]:
    """For each predictor after coding, the name of the column that it is from."""
    return [name for name in names for _ in coded_names([name], levels, every_level)]


def require_columns(wanted: Sequence[str], present: Sequence[str]) -> None:
    missing = sorted(set(wanted) - set(present), key=list(wanted).index)
    if missing:
        problem = f"X lacks the column {listing(missing)}; it has {listing(present)}"
        raise DiscrimError("bad-shape", problem)


def column_name(names: Sequence[str] | None, j: int) -> str:
    """How a message refers to column j."""
    return f"column {quote(names[j])}" if names else f"column {j}"
