"""Cross-validating a regression from one design matrix, in which a fold's rows get no weight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from ...fast.linalg import Cholesky, Singular, Vector, minus
from ...fast.regression import least_squares, warm_start
from ...fast.regression.basis import Basis, Penalty, penalised
from ...fast.regression.design import Design
from ...fast.regression.level_blocks import factored
from ...fast.regression.likelihood import Likelihood
from ...fast.regression.logistic import (
    Separated,
    TooManyCoefficients,
    check_single_columns,
    check_size,
)
from ...fast.regression.newton import Newton, NoMaximum
from ...fast.regression.warm_start import AllRows
from ...inputs.checks import class_numbers
from ...inputs.frame import Frame, pick
from ..answers import Answers, ScoredAnswers
from ..base import Model
from ..folds import Folds, Part
from .base import check_columns, scales_of

MAX_CACHED_CELLS = 3_000_000  # in folds' own designs that are kept for the next ridge
MAX_LEVERAGE = 1 - 1e-4  # a row with more is nearly alone in some direction, and is refitted


class FoldDesign(NamedTuple):
    basis: Basis  # over all the rows
    scales: Vector  # from the analysis set
    held: Design  # the fold's own rows


class Designs:
    """The design matrices for the folds, at any ridge from `ridge` up; or at 0 alone.

    With more columns than rows, each fold's scales change the basis, so it has one of its own.
    """

    def __init__(self, model: Model, folds: Folds, ridge: float, standardize: bool) -> None:
        self.folds, self.ridge, self.standardize = folds, ridge, standardize
        self.X = folds.coded(model)
        self.scales = scales_of(self.X.columns, standardize)
        self.shares_basis = not (standardize and len(self.X.columns) > len(self.X))
        self.caches_folds = len(folds.rows) * len(self.X) * len(self.X.columns) <= MAX_CACHED_CELLS
        self._cached: dict[int, FoldDesign] = {}

    @cached_property
    def whole(self) -> Basis:
        """The basis of a fit to all the rows."""
        return self._basis(self.X, self.scales)

    def fold(self, f: int) -> FoldDesign:
        if f in self._cached:
            return self._cached[f]
        X, scales = self.X, self.scales
        if self.standardize:
            scales = scales_of(X.take(self.folds.analysis_rows(f)).columns, standardize=True)
        basis = self.whole if self.shares_basis else self._basis(X, scales)
        fold = FoldDesign(basis, scales, basis.design.take(self.folds.rows[f]))
        if self.shares_basis or self.caches_folds:
            self._cached[f] = fold
        return fold

    def _basis(self, X: Frame, scales: Vector) -> Basis:
        check_columns(X, self.ridge)
        return Basis(X.columns, self.ridge, scales)


def with_designs(candidates: Sequence[Model], folds: Folds) -> Iterator[tuple[Designs, float]]:
    """Each candidate's designs, which as many others as possible share, and its ridge."""
    params = [model.checked_params() for model in candidates]
    least = min([p["ridge"] for p in params if p["ridge"]], default=0.0)
    made: dict[tuple[float, bool], Designs] = {}
    for model, p in zip(candidates, params):
        key = (least, p["standardize"]) if p["ridge"] else (0.0, False)
        if key not in made:
            made[key] = Designs(model, folds, *key)
        yield made[key], p["ridge"]


# Linear regression: from one ZᵀZ, less the terms of each fold's own rows.


def linear_shortcuts(candidates: Sequence[Model], folds: Folds) -> Iterator[Iterator[Part]]:
    return starmap(linear_parts, with_designs(candidates, folds))


def linear_parts(designs: Designs, ridge: float) -> Iterator[Part]:
    folds, n = designs.folds, len(designs.X)

    def part(rows: Sequence[int], basis: Basis, residuals: Vector) -> Part:
        return Part(rows, Answers(minus(pick(folds.y, rows), residuals)), basis.dropped)

    def fitted(rows: Sequence[int], basis: Basis, factor: Cholesky, R: Penalty) -> Part:
        _, residuals = least_squares.solve(basis.design, folds.y, factor, R, held=rows)
        return part(rows, basis, pick(residuals, rows))

    if not designs.shares_basis:  # then the only saving is that ridges share each fold's basis
        for f, rows in enumerate(folds.rows if ridge else ()):
            basis, scales, _ = designs.fold(f)
            G = basis.design.gram([float(name != folds.names[f]) for name in folds.fold_of])
            R = basis.penalty(ridge, scales)
            with suppress(Singular):
                yield fitted(rows, basis, Cholesky(penalised(G, R)), R)
        return
    basis = designs.whole
    G, R = basis.design.gram([1.0] * n), basis.penalty(ridge, designs.scales)
    try:
        whole = factored(penalised(G, R), basis.design)
    except Singular:
        return
    if folds.leaves_one_out and not designs.standardize:
        _, e = least_squares.solve(basis.design, folds.y, whole, R)
        h = least_squares.leverages(basis.design, whole)
        if rows := [i for i in folds.assessed_rows if h[i] < MAX_LEVERAGE]:
            yield part(rows, basis, [e[i] / (1 - h[i]) for i in rows])
        return
    for f, rows in enumerate(folds.rows):
        _, scales, held = designs.fold(f)
        rest, R = list(map(minus, G, held.gram([1.0] * len(rows)))), basis.penalty(ridge, scales)
        with suppress(Singular):
            yield fitted(rows, basis, whole.downdated(penalised(rest, R)), R)


# Logistic regression: each search starts from the end of an earlier one.


def logistic_shortcuts(candidates: Sequence[Model], folds: Folds) -> Iterator[Iterator[Part]]:
    """One search goes from ridge to ridge: that of a lone fold, or else one over all the rows,
    from which each fold starts.
    """
    y, K = class_numbers(folds.classes, folds.y), len(folds.classes)
    last: dict[Designs, Newton] = {}

    def searches(designs: Designs, ridge: float) -> Iterator[tuple[int, Newton]]:
        is_lone = len(folds.rows) == 1
        if not designs.shares_basis or (is_lone and (folds.absent or not ridge)):
            return
        basis = designs.whole

        def without(f: int) -> Likelihood:
            penalty = basis.penalty(ridge, designs.fold(f).scales)
            return Likelihood(basis.design, y, K, penalty, folds.rows[f])

        likelihood = Likelihood(basis.design, y, K, basis.penalty(ridge, designs.scales))
        check_size(likelihood, ridge)
        if is_lone:
            last[designs] = warm_start.resumed(last.pop(designs, None), without(0))
            yield 0, last[designs]
            return
        if not ridge:
            check_single_columns(designs.X.columns, y, basis.kept)
        start = AllRows(warm_start.resumed(last.pop(designs, None), likelihood), len(folds.rows))
        last[designs] = start.search
        for f in folds.with_every_class():
            with suppress(Singular):
                yield f, start.without(without(f), designs.fold(f).held)

    def parts(designs: Designs, ridge: float) -> Iterator[Part]:
        with suppress(Separated, NoMaximum, TooManyCoefficients):
            for f, search in searches(designs, ridge):
                try:
                    scores = warm_start.held_out_scores(search)
                except (NoMaximum, Singular):
                    last.pop(designs, None)  # a search that failed is no start for the next
                    continue
                if not warm_start.has_near_tie(scores):
                    answers = ScoredAnswers(folds.classes, Frame(scores))
                    yield Part(folds.rows[f], answers, designs.whole.dropped)

    return starmap(parts, with_designs(candidates, folds))
