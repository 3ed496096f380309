"""Cross-validation of least squares from one ZᵀZ, less each fold's own rows (SPEC 8.2)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...errors import DiscrimError
from ...fast.factor import Factor, Singular
from ...fast.linalg import Matrix, Vector, minus
from ...fast.regression import least_squares
from ...fast.regression.basis import Directions, Penalty
from ...inputs.frame import pick
from ..answers import Answers
from ..base import Model
from ..folds import Folds
from .fold_designs import FoldDesigns, with_designs

Found = tuple[Vector, Sequence[int]]  # a fold's held-out residuals, and its dropped columns
LONE = 1 - 1e-4  # a row with more leverage than this is nearly alone in some direction


def held_out(candidates: Sequence[Model], folds: Folds) -> Iterator[Answers | DiscrimError]:
    for model, designs in with_designs(candidates, folds):
        yield joined(model, folds, shortcut(designs, model.checked_params()["ridge"]))


def joined(model: Model, folds: Folds, quick: Iterator[Found | None]) -> Answers | DiscrimError:
    answers, dropped = Answers(list(folds.y)), list[int]()
    for f, rows in enumerate(folds.rows):
        try:
            if found := next(quick, None):
                residuals, lost = found
                predictions = minus(pick(folds.y, rows), residuals)
            else:
                refitted = folds.refit(model, f)
                predictions, lost = refitted.predictions, refitted.dropped
        except DiscrimError as error:
            return folds.in_fold(f, error)
        dropped += lost
        for i, prediction in zip(rows, predictions):
            answers.predictions[i] = prediction
        folds.progress((f + 1) / len(folds.rows))
    answers.dropped = dropped
    return answers


def shortcut(designs: FoldDesigns, ridge: float) -> Iterator[Found | None]:
    """For each fold in turn; None, or nothing more, where a plain refit is needed."""
    folds, y, n = designs.folds, designs.folds.y, len(designs.X)
    if not designs.shared:
        for f, rows in enumerate(folds.rows if ridge else ()):
            directions, scales, _ = designs.fold(f)
            G = directions.design.gram([float(name != folds.names[f]) for name in folds.fold_of])
            yield without(rows, directions, y, G, directions.penalty(ridge, scales))
        return
    whole = designs.whole
    G, R = whole.design.gram([1.0] * n), whole.penalty(ridge, designs.scales)
    factor = least_squares.penalised(G, R)
    if folds.leaves_one_out and not designs.standardize:
        _, e = least_squares.solve(whole.design, y, factor, R)
        h = least_squares.leverages(whole.design, factor)
        for [i] in folds.rows:
            yield ([e[i] / (1 - h[i])], whole.dropped) if h[i] < LONE else None
        return
    for f, rows in enumerate(folds.rows):
        _, scales, held = designs.fold(f)
        rest = list(map(minus, G, held.gram([1.0] * len(rows))))
        yield without(rows, whole, y, rest, whole.penalty(ridge, scales), beside=factor)


def without(
    rows: Sequence[int],
    directions: Directions,
    y: Vector,
    G: Matrix,
    R: Penalty,
    beside: Factor | None = None,
) -> Found | None:
    """From a fit to the other rows, whose ZᵀZ is G."""
    try:
        factor = least_squares.penalised(G, R, beside)
    except Singular:
        return None
    _, residuals = least_squares.solve(directions.design, y, factor, R, rows)
    return pick(residuals, rows), directions.dropped
