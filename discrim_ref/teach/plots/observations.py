"""X and y, checked as the models check them, and the choice of the columns and rows to draw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import fsum
from random import Random
from typing import Any

from ...errors import DiscrimError, quote
from ...inputs import checks, parameters, shapes
from ...inputs.frame import Frame, pick
from ...maths.arithmetic import Label
from ...maths.metrics import r_squared
from ...text import count
from .axis import Axis, spanning
from .figure import Key, marker_key
from .lettering import shorten
from .style import Style, style
from .svg import Point

MAX_CLASSES = 40
MANY_VALUES = 10  # with fewer, a column's markers stand in stripes
MAX_MARKERS = 1000  # in one panel


class Observations:
    """Number columns with names, and rows in groups: one group for each class, or one in all."""

    merit = ""  # what the columns that are drawn by default have in common

    def __init__(self, X: Any) -> None:
        given = checks.training_frame(X)
        gaps = given.select(given.gaps) if given.gaps else given
        self.missing = {name: c.count(None) for name, c in zip(given.gaps, gaps.columns)}
        frame = given.filled(gaps.fills() if given.gaps else {}).coded(every_level=False)
        self.n, self.columns = len(frame), frame.columns
        self.names = list(frame.names or [f"x{j + 1}" for j in range(len(frame.columns))])
        self.predictors = (
            f"{len(self.names)} {'coded ' * bool(given.levels)}predictors"  # for notes
        )
        self.groups: Sequence[Sequence[int]] = [range(self.n)]
        self.keys: list[Key] = []

    def frame(self, columns: Sequence[int]) -> Frame:
        return Frame(pick(self.columns, columns), list(pick(self.names, columns)))

    def called(self, columns: Sequence[int]) -> str:
        """The columns' names, for a sentence."""
        return " and ".join(shorten(self.names[j], 300) for j in columns)

    @cached_property
    def variety(self) -> list[int]:
        """For each column: 0 if it is constant, 1 for two values, 2 for a few, and 3 for many."""
        many = max(min(MANY_VALUES, self.n // 2), 3)
        counts = [len(set(c[:100])) for c in self.columns]
        counts = [m if m >= many else len(set(c)) for m, c in zip(counts, self.columns)]
        return [3 if m >= many else min(m - 1, 2) for m in counts]

    @property
    def measurements(self) -> int:
        """How many columns have more than two values, which a coded text column has not."""
        return sum(variety > 1 for variety in self.variety)

    def strata(self) -> Sequence[Sequence[int]]:
        """Groups of rows, between which a good predictor differs."""
        return self.sample.groups

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.groups, MAX_MARKERS)

    @cached_property
    def ranked(self) -> list[int]:
        """The columns that vary: those with many values first, and of those the most telling."""
        strata, variety = self.strata(), self.variety
        varying = [j for j in range(len(variety)) if variety[j]]
        return sorted(varying, key=lambda j: (-variety[j], -explained(self.columns[j], strata)))

    def position(self, column: Any) -> int:
        """Of a column that is given by its name or by its position."""
        if isinstance(column, str):
            return parameters.one_of("column", column, self.names)
        j = parameters.whole("a column that is not given by name", column, least=0)
        return parameters.one_of("column", j, range(len(self.names)))

    def choose(self, columns: Any, least: int, most: int) -> list[int]:
        """The columns that were asked for, or else the best, in the table's order."""
        if columns is None:
            if len(self.ranked) < least:
                problem = f"this plot needs {least} of the columns to vary; {len(self.ranked)} do"
                raise DiscrimError("bad-shape", problem)
            return sorted(self.ranked[:most])
        chosen = list(dict.fromkeys(map(self.position, one_or_more(columns))))
        if not least <= len(chosen) <= most:
            wanted = f"from {least} to {most}" if most > least else f"exactly {least}"
            problem = f"this plot takes {wanted} of the columns, not {quote(columns)}"
            raise DiscrimError("bad-parameter", problem)
        return chosen

    def refit_note(self, chosen: Sequence[int], asked_for: Any) -> str:
        """Says that the models which are drawn are not the models of the whole table."""
        if len(chosen) == len(self.names):
            return ""
        why = f" ({self.merit})" if asked_for is None else ""
        return f"Refitted on {self.called(chosen)} alone{why}, out of {self.predictors}."

    def markers_note(self, chosen: Sequence[int], sample: Sample | None = None) -> str:
        """Says why there are far fewer markers than rows, if there are, and what was filled."""
        sample = sample or self.sample
        places = set(zip(*self.frame(chosen).take(sample.rows).columns))
        shared = " Rows with equal values share a marker." * (len(places) < len(sample.rows) / 2)
        return f"{sample.note}{shared} {self.filled_note(chosen)}".strip()

    def filled_note(self, chosen: Iterable[int]) -> str:
        filled = [j for j in chosen if self.names[j] in self.missing]
        cells = count(sum(self.missing[self.names[j]] for j in filled), "missing value")
        where = self.called(filled) if len(filled) < 3 else f"{len(filled)} columns"
        return f"The median stands in for {cells} of {where}." * bool(filled)

    def axis(self, j: int) -> Axis:
        return spanning(self.names[j], self.columns[j])


class Classes(Observations):
    """With a class for each row."""

    merit = "where the class means differ most"

    def __init__(self, X: Any, y: Any) -> None:
        super().__init__(X)
        self.y = checks.labels(y, self.n)
        self.classes = checks.classes_of(self.y)
        rows = checks.rows_by_label(self.y)
        self.groups = [rows[label] for label in self.classes]
        self.keys = class_keys(self.classes)


class Numbers(Observations):
    """With a number to predict for each row."""

    merit = "which follows the target most closely"

    def __init__(self, X: Any, y: Any) -> None:
        super().__init__(X)
        self.y = checks.targets(y, self.n)

    def strata(self) -> Sequence[Sequence[int]]:
        rows = sorted(self.sample.rows, key=self.y.__getitem__)
        size = max(len(rows) // 8, 2)
        return [rows[i : i + size] for i in range(0, len(rows), size)]


class Sample:
    """The rows that get a marker: about `most` of them, with enough of every group to be seen."""

    def __init__(self, groups: Sequence[Sequence[int]], most: int) -> None:
        self.n = sum(map(len, groups))
        fair = [round(len(rows) * most / self.n) for rows in groups]
        least = max(most // (6 * len(groups)), 1)
        self.groups = [spread(rows, max(m, least)) for rows, m in zip(groups, fair)]
        self.rows = [i for rows in self.groups for i in rows]
        self.uneven = any(len(rows) > m for rows, m in zip(self.groups, fair))

    @property
    def note(self) -> str:
        if len(self.rows) == self.n:
            return ""
        rare = ", with rare classes given more than their share" if self.uneven else ""
        return f"The markers are a sample of {len(self.rows):,} of the {self.n:,} rows{rare}."

    def points(self, xs: Any, ys: Any) -> Iterator[tuple[list[Point], Style]]:
        """Each group's points and style, the largest first so that it hides no other."""
        for k in sorted(range(len(self.groups)), key=lambda k: -len(self.groups[k])):
            yield [(xs[i], ys[i]) for i in self.groups[k]], style(k)


def spread(rows: Sequence[int], m: int) -> Sequence[int]:
    """One row at random from each of m even stretches, so that no order in the table misleads."""
    if m >= len(rows):
        return rows
    random, ends = Random(0).random, [i * len(rows) // m for i in range(m + 1)]
    return [rows[a + int(random() * (b - a))] for a, b in zip(ends, ends[1:])]


def explained(column: Sequence[float], strata: Sequence[Sequence[int]]) -> float:
    """R² when each value is guessed by the mean of its stratum, rounded so that ties stay ties."""
    origin = column[strata[0][0]]
    unit = max(abs(column[i] - origin) for rows in strata for i in rows) or 1.0
    parts = [[(column[i] - origin) / unit for i in rows] for rows in strata]
    means = [mean for part in parts if part for mean in [fsum(part) / len(part)] * len(part)]
    return round(r_squared([x for part in parts for x in part], means) or 0.0, 9)


def drawable(classes: Sequence[Label]) -> Sequence[Label]:
    if len(classes) > MAX_CLASSES:
        problem = f"{len(classes):,} classes are more than the {MAX_CLASSES} that a plot can show"
        raise DiscrimError("too-large", problem)
    return classes


def class_keys(classes: Sequence[Label]) -> list[Key]:
    return [marker_key(style(k), label) for k, label in enumerate(drawable(classes))]


def one_or_more(values: Any) -> list[Any]:
    return list(values) if shapes.is_row(values) else [values]
