"""Fitting logistic regression to columns: the maximum likelihood, or why there is none."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import combinations
from math import dist, hypot, sqrt
from typing import NamedTuple

from ...maths.linalg import identity
from ..linalg import Matrix, Vector, minus
from . import newton
from .basis import Basis, LinearFunctions
from .clustered import Clusters, Sandwich
from .design import skew
from .hessian import is_too_large
from .likelihood import Likelihood
from .newton import Newton, NoMaximum
from .separation import column_separates

MIN_BLOCK_RIDGE = 1e-3  # with less, a block for each class is too poor an approximation to H


class Separated(Exception):
    """The classes are separated by these columns: by each `alone`, or by all together."""

    def __init__(self, columns: Collection[int], alone: bool) -> None:
        self.columns, self.alone = columns, alone


class TooManyCoefficients(Exception):
    """H is too large to hold, and the ridge is too weak for blocks to replace it."""

    def __init__(self, count: int) -> None:
        self.count = count


class Maximum(NamedTuple):
    """Each part has a row for every class but the first, which the log-odds are against."""

    path: list[LinearFunctions]  # at the start, and after each of Newton's steps
    standard_errors: Matrix | None
    deviance: float
    step_count: int  # with the quasi-Newton steps
    dropped: list[int]


def fit(
    columns: Matrix, y: Sequence[int], ridge: float, scales: Vector, clusters: Clusters = ()
) -> Maximum:
    """`y` numbers the classes from 0. `scales` weigh the coefficients in the penalty.

    With `clusters`, the standard errors are cluster-robust.
    """
    is_symmetric = bool(ridge) and max(y) > 1  # the penalty then treats all classes alike
    base = most_central_class(columns, y, scales) if is_symmetric else 0
    basis, search, base = find_maximum(columns, y, ridge, scales, base)
    path = [basis.functions(against_first(search.likelihood.rows(t), base)) for t in search.path]
    errors = None if is_symmetric else standard_errors(basis, search, ridge, base, clusters)
    deviance = search.likelihood.deviance(search.eta)
    return Maximum(path, errors, deviance, len(search.lengths), basis.dropped)


def find_maximum(
    columns: Matrix, y: Sequence[int], ridge: float, scales: Vector, base: int
) -> tuple[Basis, Newton, int]:
    """The finished search, and the class that its log-odds are against.

    Outliers can make H singular in floats, which looks like separation. So before reporting that,
    it tries again centred on a row where the classes overlap, and then against the outlier's class.
    """
    K, basis = max(y) + 1, Basis(columns, ridge, scales)
    if not ridge:
        check_single_columns(columns, y, basis.kept)
    for attempt in range(3):
        swapped = [{0: base, base: 0}.get(k, k) for k in y] if base else y
        likelihood = Likelihood(basis.design, swapped, K, basis.penalty(ridge, scales))
        check_size(likelihood, ridge)
        try:
            return basis, newton.maximise(likelihood), base
        except NoMaximum as error:
            failure = error
        if failure.row is None or attempt == min(K - 1, 2):
            break
        if attempt:
            base = y[farthest_row(basis.design.columns)]
        basis = Basis(columns, ridge, scales, failure.row)
    _, *slopes = zip(*basis.functions(likelihood.rows(failure.direction)).coefficients())
    effects = [max(map(abs, b)) * (max(x) - min(x)) for b, x in zip(slopes, columns)]
    least = max(effects) / 1000
    raise Separated([j for j, effect in enumerate(effects) if effect >= least], alone=False)


def check_size(likelihood: Likelihood, ridge: float) -> None:
    if is_too_large(likelihood) and ridge < MIN_BLOCK_RIDGE:
        raise TooManyCoefficients(likelihood.size - likelihood.K + 1)


def check_single_columns(columns: Matrix, y: Sequence[int], kept: Sequence[int]) -> None:
    """Most separation is by one column, such as a rare level's, and needs no search to find."""
    rows = rows_by_class(y)
    separating = [j for j in kept if column_separates(columns[j], rows)]
    if separating:
        raise Separated(separating, alone=True)


def most_central_class(columns: Matrix, y: Sequence[int], scales: Vector) -> int:
    """The class whose mean is nearest another's, for the search to take the log-odds against.

    Against a class that lies far from the others, its small terms in H would be lost in rounding.
    """
    means = [
        [sum([column[i] for i in rows]) / len(rows) / s for column, s in zip(columns, scales)]
        for rows in rows_by_class(y)
    ]
    return min(combinations(range(len(means)), 2), key=lambda ab: dist(*[means[k] for k in ab]))[0]


def rows_by_class(y: Sequence[int]) -> list[list[int]]:
    rows: list[list[int]] = [[] for _ in range(max(y) + 1)]
    for i, k in enumerate(y):
        rows[k].append(i)
    return rows


def farthest_row(columns: Matrix) -> int:
    sizes = list(map(abs, max(columns, key=skew)))
    return sizes.index(max(sizes))


def against_first(rows: Matrix, base: int) -> Matrix:
    """Log-odds against the first class, from a search in which it changed places with `base`."""
    rows = [[0.0] * len(rows[0]), *rows]
    rows[0], rows[base] = rows[base], rows[0]
    return [minus(row, rows[0]) for row in rows[1:]]


def standard_errors(
    basis: Basis, search: Newton, ridge: float, base: int, clusters: Clusters
) -> Matrix:
    """Outside the span of the rows, the only information is the ridge's  (SPEC 5.2)"""
    (factor,), terms = search.hessian.factors, list(basis.terms())
    by_ridge = 1 / sqrt(ridge) if ridge else 0.0
    error = factor.standard_error
    if clusters:
        residuals = search.likelihood.residuals(search.eta)
        error = Sandwich(factor, basis.design, residuals, clusters).standard_error
    return [
        [
            hypot(error([s * v for s in signs for v in c]), outside * by_ridge)
            for c, outside in terms
        ]
        for signs in against_first(identity(search.likelihood.K - 1), base)
    ]
