"""From a table to the maximum of the logistic likelihood, or to the reason that there is none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from math import dist, hypot, sqrt
from typing import NamedTuple

from ...errors import DiscrimError, listing
from ...fast.linalg import Matrix, Vector, minus
from ...fast.regression import newton
from ...fast.regression.basis import Directions, Lines
from ...fast.regression.design import skew
from ...fast.regression.hessian import blocks_suit
from ...fast.regression.likelihood import Likelihood
from ...fast.regression.newton import NoMaximum, Search
from ...fast.regression.separation import column_separates
from ...inputs import checks
from ...inputs.checks import class_numbers
from ...inputs.frame import Frame, pick
from ...inputs.limits import MOST_PREDICTORS
from ...maths.arithmetic import Label
from ...maths.linalg import identity
from ..base import Classifier, Model
from ..discriminant.refusals import source_columns
from . import coefficients


class Separated(Exception):
    """By these predictors: each alone, or all together."""

    def __init__(self, predictors: Collection[int], alone: bool) -> None:
        self.predictors, self.alone = predictors, alone


class Maximum(NamedTuple):
    """Each part has a row for every class but the first, which the log-odds are against."""

    path: list[Lines]  # at the start, and after each of Newton's steps
    standard_errors: Matrix | None
    deviance: float
    step_count: int
    dropped: list[int]


def maximum(model: Classifier, X: Frame, y: Sequence[Label]) -> Maximum:
    """For a model that knows its columns and classes."""
    ridge, scales = model.params_["ridge"], coefficients.scales_for(model.params_, X)
    classes = model.labels_
    numbers, K = class_numbers(classes, y), len(classes)
    base = least_apart(X, numbers, scales) if ridge and K > 2 else 0
    try:
        directions, search, base = search_table(X, numbers, ridge, scales, base)
    except Separated as how:
        raise lost_ridge(model) if ridge else separation(model, X, numbers, how) from None
    path = [directions.lines(against_first(search.likelihood.rows(t), base)) for t in search.path]
    errors = None if ridge and K > 2 else standard_errors(directions, search, ridge, base)
    deviance = search.likelihood.deviance(search.eta)
    return Maximum(path, errors, deviance, len(search.lengths), directions.dropped)


def against_first(rows: Matrix, base: int) -> Matrix:
    """From a search in which the first class and `base` changed places."""
    rows = [[0.0] * len(rows[0]), *rows]
    rows[0], rows[base] = rows[base], rows[0]
    return [minus(row, rows[0]) for row in rows[1:]]


def least_apart(X: Frame, y: Sequence[int], scales: Vector) -> int:
    """The class whose mean is nearest another's, for the search to measure the log-odds against.

    Against a class that lies far apart, what it adds to H is lost beside the others' overlaps.
    """
    means: dict[int, Vector] = {
        label: [sum(pick(column, rows)) / len(rows) / s for column, s in zip(X.columns, scales)]
        for label, rows in checks.rows_by_label(y).items()
    }
    return min(combinations(sorted(means), 2), key=lambda ab: dist(*map(means.__getitem__, ab)))[0]


def standard_errors(directions: Directions, search: Search, ridge: float, base: int) -> Matrix:
    """Outside the span of the rows, only the ridge has any curvature  (SPEC 5.2)"""
    (factor,), terms = search.curvature.factors, list(directions.terms())
    by_ridge = 1 / sqrt(ridge) if ridge else 0.0
    return [
        [
            hypot(factor.standard_error([s * v for s in signs for v in c]), outside * by_ridge)
            for c, outside in terms
        ]
        for signs in against_first(identity(search.likelihood.K - 1), base)
    ]


def search_table(
    X: Frame, y: Sequence[int], ridge: float, scales: Vector, base: int = 0
) -> tuple[Directions, Search, int]:
    """The finished search, and the class that its log-odds are against.

    Far rows can hide part of H in rounding, which looks like separation. So before believing that,
    it centres on a row where the classes overlap, and then measures against the far row's class.
    """
    K = max(y) + 1
    directions = coefficients.directions_for(X, ridge, scales)
    if not ridge:
        check_columns(X, y, directions.kept)
    for attempt in range(3):
        swapped = [{0: base, base: 0}.get(k, k) for k in y] if base else y
        likelihood = Likelihood(directions.design, swapped, K, directions.penalty(ridge, scales))
        try:
            return directions, newton.from_zero(likelihood, uses_blocks(likelihood, ridge)), base
        except NoMaximum as error:
            failure = error
        if failure.row is None or attempt == min(K - 1, 2):
            break
        if attempt:
            base = y[farthest_row(directions.design.columns)]
        directions = coefficients.directions_for(X, ridge, scales, failure.row)
    rows = directions.lines(likelihood.rows(failure.direction)).coefficients()
    slopes = list(zip(*rows))[1:]
    moves = [max(map(abs, b)) * (max(x) - min(x)) for b, x in zip(slopes, X.columns)]
    least = max(moves) / 1000
    raise Separated([j for j, move in enumerate(moves) if move >= least], False)


def farthest_row(columns: Matrix) -> int:
    sizes = list(map(abs, max(columns, key=skew)))
    return sizes.index(max(sizes))


def check_columns(X: Frame, y: Sequence[int], kept: Sequence[int]) -> None:
    """Most separation is by one column, such as a rare level's, and needs no search to find."""
    rows_by_class = list(checks.rows_by_label(y).values())
    alone = [j for j in kept if column_separates(X.columns[j], rows_by_class)]
    if alone:
        raise Separated(alone, True)


def has_rare_value(X: Frame, y: Sequence[Label]) -> bool:
    """Whether a fold might leave some class without a level, or without any but a usual value."""
    classes = set(y)
    for column in X.columns:
        values = Counter(column)
        if len(values) > 2 and not isinstance(column[0], str):
            ((usual, _),) = values.most_common(1)
            column, values = [x != usual for x in column], Counter([True])
        counts = Counter(zip(column, y))
        if any(counts[value, label] < 5 for value in values for label in classes):
            return True
    return False


def uses_blocks(likelihood: Likelihood, ridge: float) -> bool:
    """Otherwise the search holds a number for every pair of coefficients, which has its limit."""
    if blocks_suit(likelihood, ridge):
        return True
    size = likelihood.size - likelihood.K + 1
    if likelihood.K > 2 and size > MOST_PREDICTORS:
        raise DiscrimError(
            "too-large",
            f"{likelihood.K:,} classes need {size:,} coefficients, over the limit of "
            f"{MOST_PREDICTORS:,}; use fewer columns, or a ridge such as 1",
        )
    return False


def lost_ridge(model: Classifier) -> DiscrimError:
    cure = "raise it" if model.params_["standardize"] else "raise it, or standardize"
    return DiscrimError(
        "singular-covariance",
        f"a ridge of {model.params_['ridge']:g} is lost in rounding beside values of this size, "
        f"and without it there is no single maximum; {cure}",
    )


def separation(model: Model, X: Frame, y: Sequence[int], how: Separated) -> DiscrimError:
    """Name the user's own columns, and advise leaving them out only if that has been tried."""
    sources = source_columns(model)
    named = list(dict.fromkeys(sources[j] for j in sorted(how.predictors)))
    rest = [column for column, source in zip(X.columns, sources) if source not in named]
    advice = "use a ridge above 0, such as 1"
    try:
        if rest and len(named) <= 2:
            search_table(Frame(rest), y, 0.0, [1.0] * len(rest))
            advice += f", or leave out {listing(named)}"
    except (Separated, DiscrimError):
        pass
    if len(named) == 1:
        subject = f"column {listing(named)} separates"
    else:
        subject = f"columns {listing(named)} {'each' if how.alone else 'together'} separate"
    return DiscrimError(
        "separation",
        f"{subject} the classes, at least in part of the data, so some coefficient has no finite "
        f"value; {advice}",
    )
