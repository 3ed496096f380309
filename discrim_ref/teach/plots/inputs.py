"""A plot's data and models: checked, and reduced to the columns and rows that are drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from math import ceil, fsum
from random import Random
from typing import Any, TypeVar

from ...errors import DiscrimError, listing, quote
from ...inputs import checks, parameters, shapes
from ...inputs.frame import Frame, pick
from ...maths.arithmetic import Label
from ...maths.metrics import r_squared
from ...models.base import Classifier, Model
from ...models.titles import model_title
from ...text import count
from .drawing.axis import ChartAxis, axis_spanning
from .drawing.chart import panel_size, refusal_panel
from .drawing.figure import LegendKey, Panel, marker_key
from .drawing.style import MarkerStyle, style
from .drawing.svg import Point
from .drawing.text_layout import shorten

MAX_CLASSES = 40
MIN_CONTINUOUS_VALUES = 10  # A column with fewer distinct values is drawn as stripes.
MAX_MARKERS = 1000  # in one panel
M = TypeVar("M", bound=Model)
MAX_MODELS = 12


class PlotData:
    """X as named numeric columns, and its rows in `groups`: one for each class, or just one."""

    selection_reason = "that come first"  # how the columns that are drawn by default were chosen

    def __init__(self, X: Any) -> None:
        given = checks.training_frame(X)
        gaps = given.select(given.gaps) if given.gaps else given
        self.missing = {name: c.count(None) for name, c in zip(given.gaps, gaps.columns)}
        frame = given.filled(gaps.fills() if given.gaps else {}).coded(every_level=False)
        self.n, self.columns = len(frame), frame.columns
        self.names = column_names(frame)
        coded = "coded " if given.levels else ""
        self.predictors = f"{len(self.names)} {coded}predictors"  # a phrase for notes
        self.groups: Sequence[Sequence[int]] = [range(self.n)]
        self.keys: list[LegendKey] = []

    def frame(self, columns: Sequence[int]) -> Frame:
        return Frame(pick(self.columns, columns), list(pick(self.names, columns)))

    def joined_names(self, columns: Sequence[int]) -> str:
        """The columns' names, for a sentence."""
        return " and ".join(shorten(self.names[j], 300) for j in columns)

    @cached_property
    def variety(self) -> list[int]:
        """For each column: 0 if it is constant, 1 for two values, 2 for a few, and 3 for many."""
        many = max(min(MIN_CONTINUOUS_VALUES, self.n // 2), 3)
        counts = [len(set(c[:100])) for c in self.columns]
        counts = [m if m >= many else len(set(c)) for m, c in zip(counts, self.columns)]
        return [3 if m >= many else min(m - 1, 2) for m in counts]

    def count_non_binary(self) -> int:
        """The number of columns with more than two values, which excludes coded text columns."""
        return sum(variety > 1 for variety in self.variety)

    def strata(self) -> Sequence[Sequence[int]]:
        """Groups of rows, between which a good predictor differs."""
        return self.sample.groups

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.groups, MAX_MARKERS)

    @cached_property
    def strength(self) -> dict[int, float]:
        """As a predictor, of each column that varies."""
        strata, varying = self.strata(), [j for j, variety in enumerate(self.variety) if variety]
        return {j: correlation_ratio(self.columns[j], strata) for j in varying}

    @cached_property
    def ranked(self) -> list[int]:
        """The columns that vary: those with many values first, then the strongest."""
        return sorted(self.strength, key=lambda j: (-self.variety[j], -self.strength[j]))

    def reason_for(self, chosen: Sequence[int]) -> str:
        """Why these columns are the default. It names a stronger one that has too few values."""
        fewest, weakest = min(pick(self.variety, chosen)), min(self.strength[j] for j in chosen)
        rivals = [j for j in self.ranked if self.variety[j] < fewest and self.strength[j] > weakest]
        if not rivals:
            return self.selection_reason
        name = self.joined_names([max(rivals, key=self.strength.__getitem__)])
        return f"chosen for having many values; {name} is a stronger predictor"

    def position(self, column: Any) -> int:
        """The position of a column that is given by name or by position."""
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
        chosen = list(dict.fromkeys(map(self.position, as_list(columns))))
        if not least <= len(chosen) <= most:
            wanted = f"from {least} to {most}" if most > least else f"exactly {least}"
            problem = f"this plot takes {wanted} of the columns, not {quote(columns)}"
            raise DiscrimError("bad-parameter", problem)
        return chosen

    def refit_note(self, chosen: Sequence[int], asked_for: Any) -> str:
        """A note that the models in the plot were fitted on fewer columns than the table has."""
        if len(chosen) == len(self.names):
            return ""
        why = f" ({self.reason_for(chosen)})" if asked_for is None else ""
        return f"Refitted on {self.joined_names(chosen)} alone{why}, out of {self.predictors}."

    def markers_note(self, chosen: Sequence[int], sample: Sample | None = None) -> str:
        """Notes on sampling, on markers that coincide, and on filled cells."""
        sample = sample or self.sample
        places = set(zip(*self.frame(chosen).take(sample.rows).columns))
        overlap = len(places) < len(sample.rows) / 2
        shared = " Rows with equal values share a marker." if overlap else ""
        return f"{sample.note}{shared} {self.filled_note(chosen)}".strip()

    def filled_note(self, chosen: Iterable[int]) -> str:
        filled = [j for j in chosen if self.names[j] in self.missing]
        cells = count(sum(self.missing[self.names[j]] for j in filled), "missing value")
        where = self.joined_names(filled) if len(filled) < 3 else f"{len(filled)} columns"
        return f"The median stands in for {cells} of {where}." if filled else ""

    def axis(self, j: int, margin: float = 0.06) -> ChartAxis:
        """It spans the markers, so that an outlier that is not drawn takes no room."""
        return axis_spanning(self.names[j], pick(self.columns[j], self.sample.rows), margin)


class ClassificationData(PlotData):
    """With a class for each row."""

    selection_reason = "where the class means differ most"

    def __init__(self, X: Any, y: Any) -> None:
        super().__init__(X)
        self.y = checks.labels(y, self.n)
        self.classes = checks.classes_of(self.y)
        rows = checks.rows_by_label(self.y)
        self.groups = [rows[label] for label in self.classes]
        self.keys = class_keys(self.classes)


class RegressionData(PlotData):
    """With a number to predict for each row."""

    selection_reason = "most closely related to the target"

    def __init__(self, X: Any, y: Any) -> None:
        super().__init__(X)
        self.y = checks.targets(y, self.n)

    def strata(self) -> Sequence[Sequence[int]]:
        rows = sorted(self.sample.rows, key=self.y.__getitem__)
        size = max(len(rows) // 8, 2)
        return [rows[i : i + size] for i in range(0, len(rows), size)]


class Sample:
    """The rows that get a marker: about `most` of them, with enough of each group to be seen."""

    def __init__(self, groups: Sequence[Sequence[int]], most: int) -> None:
        self.n = sum(map(len, groups))
        quotas = [round(len(rows) * most / self.n) for rows in groups]
        least = max(most // (6 * len(groups)), 1)
        self.groups = [systematic_sample(rows, max(m, least)) for rows, m in zip(groups, quotas)]
        self.rows = [i for rows in self.groups for i in rows]
        self.oversampled = any(len(rows) > m for rows, m in zip(self.groups, quotas))

    @property
    def note(self) -> str:
        if len(self.rows) == self.n:
            return ""
        rare = ", with rare classes given more than their share" if self.oversampled else ""
        return f"The markers are a sample of {len(self.rows):,} of the {self.n:,} rows{rare}."

    def values(self, column: Any) -> list[list[float]]:
        """Each group's values in this column."""
        return [[column[i] for i in rows] for rows in self.groups]

    def points(self, xs: Any, ys: Any) -> Iterator[tuple[list[Point], MarkerStyle]]:
        """Each group's points and style, the largest first so that it hides no other."""
        for k in sorted(range(len(self.groups)), key=lambda k: -len(self.groups[k])):
            yield [(xs[i], ys[i]) for i in self.groups[k]], style(k)


def systematic_sample(rows: Sequence[int], m: int) -> Sequence[int]:
    """One row at random from each of m equal stretches, so that a sorted table is covered."""
    if m >= len(rows):
        return rows
    random, ends = Random(0).random, [i * len(rows) // m for i in range(m + 1)]
    return [rows[a + int(random() * (b - a))] for a, b in zip(ends, ends[1:])]


def column_names(X: Frame) -> list[str]:
    return list(X.names or [f"x{j + 1}" for j in range(len(X.columns))])


def stratified_sample(y: Sequence[Label], most: int) -> list[int]:
    """About so many rows, with each class in its own proportion: for fitting, not for markers."""
    by_class = checks.rows_by_label(y)
    groups = [by_class[label] for label in checks.classes_of(y)]
    return [i for rows in groups for i in systematic_sample(rows, ceil(len(rows) * most / len(y)))]


def correlation_ratio(column: Sequence[float], strata: Sequence[Sequence[int]]) -> float:
    """The share of a column's variance that lies between strata, rounded so that ties are kept."""
    origin = column[strata[0][0]]
    unit = max(abs(column[i] - origin) for rows in strata for i in rows) or 1.0
    parts = [[(column[i] - origin) / unit for i in rows] for rows in strata]
    means = [mean for part in parts if part for mean in [fsum(part) / len(part)] * len(part)]
    return round(r_squared([x for part in parts for x in part], means) or 0.0, 9)


def check_class_count(classes: Sequence[Label]) -> Sequence[Label]:
    if len(classes) > MAX_CLASSES:
        problem = f"{len(classes):,} classes are more than the {MAX_CLASSES} that a plot can show"
        raise DiscrimError("too-large", problem)
    return classes


def class_keys(classes: Sequence[Label]) -> list[LegendKey]:
    return [marker_key(style(k), label) for k, label in enumerate(check_class_count(classes))]


def as_list(values: Any) -> list[Any]:
    return list(values) if shapes.is_row(values) else [values]


def checked_models(models: Any, kind: type[M], example: str) -> list[M]:
    """One model or several, as copies. A refusal names the `example`."""
    models = as_list(models)
    if not 0 < len(models) <= MAX_MODELS:
        raise parameters.refusal("the number of models", f"from 1 to {MAX_MODELS}", len(models))
    for model in models:
        if not isinstance(model, kind):
            raise parameters.refusal("a model for this plot", f"one such as {example}", model)
        model.checked_params()
    return [copy(model) if model.is_given else model.copy() for model in models]


def fitted(model: M, X: Frame, y: Sequence[Any]) -> M:
    """A model with stated estimates, as from `LDA.given`, is checked and not fitted."""
    if not model.is_given:
        return model.fit(X, y)
    classes, p = model.labels_ if isinstance(model, Classifier) else [], len(model.predictors_)
    if set(classes) != set(y) or p != len(X.columns):
        has = f"the classes {listing(classes)} and {count(p, 'predictor')}"
        wanted = f"{listing(sorted(set(y)))} and {len(X.columns)}"
        raise DiscrimError("bad-shape", f"the given model has {has}, but the plot has {wanted}")
    return model


def as_rows(model: Model, *columns: Sequence[float]) -> Frame:
    """Points of a chart, as rows for a fitted model to predict."""
    return Frame(columns, model.features_)


def side_by_side(
    models: Sequence[M], X: Frame, y: Sequence[Any], draw: Callable[[M], Panel]
) -> list[Panel]:
    """A panel for each model, with the reason if it cannot be fitted. Raises if none can."""
    panels, errors = [], []
    for model in models:
        try:
            panels.append(draw(fitted(model, X, y)))
        except DiscrimError as error:
            panels.append(refusal_panel(model_title(model), error, panel_size(len(models))))
            errors.append(error)
    if len(errors) == len(models):
        raise errors[0]
    return panels
