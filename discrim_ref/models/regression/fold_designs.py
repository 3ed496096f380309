"""The folds of a regression as one design matrix, in which each fold's own rows get no weight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...fast.linalg import Vector
from ...fast.regression.basis import Directions, standard_deviation
from ...fast.regression.design import Design
from ...inputs.frame import Frame, pick
from ..base import Model
from ..folds import Folds
from .coefficients import directions_for

MOST_KEPT = 3_000_000  # cells, in folds' own designs that are kept for the next ridge


class Fold(NamedTuple):
    directions: Directions  # over all the rows
    scales: Vector  # from the analysis set
    held: Design  # the fold's own rows


class FoldDesigns:
    """For a model, at any ridge from `ridge` up; or at 0 alone.

    A fold needs directions of its own if its fills or its scales change the columns.
    """

    def __init__(self, model: Model, folds: Folds, ridge: float, standardize: bool) -> None:
        self.model, self.folds, self.ridge, self.standardize = model, folds, ridge, standardize
        self.X = folds.coded(model).filled(folds.given.fills() if folds.given.gaps else {})
        self.scales = self._scales(self.X, range(len(self.X)))
        self.has_whole = not (standardize and len(self.X.columns) > len(self.X))
        self.shared = self.has_whole and not folds.given.gaps
        self.keeps_folds = len(folds.rows) * len(self.X) * len(self.X.columns) <= MOST_KEPT
        self._made: dict[int, Fold] = {}

    @cached_property
    def whole(self) -> Directions:
        return directions_for(self.X, self.ridge, self.scales)

    def fold(self, f: int) -> Fold:
        if f in self._made:
            return self._made[f]
        X = self.folds.filled(self.model, f)
        scales = self._scales(X, self.folds.analysis_rows(f)) if self.standardize else self.scales
        directions = self.whole if self.shared else directions_for(X, self.ridge, scales)
        fold = Fold(directions, scales, directions.design.take(self.folds.rows[f]))
        if self.shared or self.keeps_folds:
            self._made[f] = fold
        return fold

    def _scales(self, X: Frame, rows: Sequence[int]) -> Vector:
        if not self.standardize:
            return [1.0] * len(X.columns)
        return [standard_deviation(pick(column, rows)) for column in X.columns]


def with_designs(candidates: Sequence[Model], folds: Folds) -> Iterator[tuple[Model, FoldDesigns]]:
    """Each candidate with designs that suit it, and that as many others as possible share."""
    params = [model.checked_params() for model in candidates]
    least = min([p["ridge"] for p in params if p["ridge"]], default=0.0)
    made: dict[tuple[float, bool], FoldDesigns] = {}
    for model, p in zip(candidates, params):
        key = (least, p["standardize"]) if p["ridge"] else (0.0, False)
        if key not in made:
            made[key] = FoldDesigns(model, folds, *key)
        yield model, made[key]
