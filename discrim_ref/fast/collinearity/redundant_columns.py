"""Which columns are constant, or combinations of earlier ones (SPEC 3.4).

Such a column leaves a Cholesky pivot of zero on paper. Covariances hold squares, so in floats a
small pivot has few digits, and cannot tell a combination from a near one. The column is then
replaced by its residual, whose pivot can. Only the rounding of the stored values counts as zero.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from math import fsum, hypot, sqrt
from operator import mul
from typing import NamedTuple

from ..linalg import (
    Cholesky,
    Matrix,
    Vector,
    dot,
)
from ..summaries import Mean, Summary, centre, summarise
from .residuals import ResidualStep, Terms, on_original, residual
from .rounding import DOUBLE, Storage

# The first two compare the standard deviation of a residual with that of the terms in it.
RESOLUTION = 1e-7  # a covariance matrix of floats cannot show a smaller one
MIN_RESIDUAL_RATIO = 3e-3  # below this a pivot has under eleven digits, so the column is replaced
MAX_STEPS = 40  # for one column; each gains about ten digits


class Dependency(NamedTuple):
    """column = Σ_i weights_i · (the i-th kept column) + a constant, up to `noise`.

    It is stated in the columns as they are after the residual steps.
    """

    column: int
    weights: Vector
    noise: float


class ColumnAnalysis(NamedTuple):
    """Which columns are independent, and how the others follow from them."""

    kept: list[int]
    dependencies: list[Dependency]
    steps: Sequence[ResidualStep]  # which replace the nearly dependent columns by their residuals
    factor: Cholesky  # of the kept columns' covariance, after those steps

    @property
    def dropped(self) -> list[int]:
        return [dependency.column for dependency in self.dependencies]


class Groups:
    """The summaries of some groups of rows. The rows are fetched only if a column needs them."""

    def __init__(self, summaries: Sequence[Summary], rows: Callable[[], Sequence[Matrix]]) -> None:
        self.summaries, self.fetch = list(summaries), rows
        self.steps: list[ResidualStep] = []

    @cached_property
    def original(self) -> Sequence[Matrix]:
        return self.fetch()

    @cached_property
    def columns(self) -> list[list[Vector]]:
        return list(map(list, self.original))

    @cached_property
    def deviations(self) -> list[list[list[float]]]:
        return [centre(columns)[1] for columns in self.original]

    def only(self, k: int, summary: Summary) -> Groups:
        """Group k alone, given its summary before any step."""
        return Groups([summary], lambda: [self.original[k]])

    def replace(self, j: int, terms: Terms) -> None:
        """Subtract these terms from column j, and a constant that brings a typical row to 0."""
        sample = [column[:: len(column) // 8 + 1] for column in self.columns[0]]
        residuals = sorted(residual(sample, ResidualStep(j, 0.0, terms)))
        self.steps.append(ResidualStep(j, residuals[len(residuals) // 2], terms))
        for k, (columns, deviations) in enumerate(zip(self.columns, self.deviations)):
            columns[j] = residual(columns, self.steps[-1])
            ([anchor], [offset]), [deviations[j]] = centre([columns[j]])
            products = [dot(deviations[j], d) for d in deviations]
            self.summaries[k] = with_column(self.summaries[k], j, anchor, offset, products)

    def varies_without_outliers(self, j: int, stored: Sequence[Storage]) -> bool:
        """Whether column j is independent of the earlier ones once outlying rows are set aside."""
        groups = []
        for columns in self.original:
            rows = zip(*columns[: j + 1])
            near = [x for x in rows if all(s.capped(abs(v)) == abs(v) for s, v in zip(stored, x))]
            groups += [list(zip(*near))] if near else []
        if sum(len(columns[0]) for columns in groups) in (0, sum(s.n for s in self.summaries)):
            return False
        typical = Groups(list(map(summarise, groups)), lambda: groups)
        return j in analyse_columns(typical, stored[: j + 1], 1).kept


def with_column(s: Summary, j: int, anchor: float, offset: float, products: Vector) -> Summary:
    """A summary with another mean and other products for column j."""

    def put(values: Vector, value: float) -> Vector:
        return [*values[:j], value, *values[j + 1 :]]

    scatter = [products if i == j else put(row, products[i]) for i, row in enumerate(s.scatter)]
    return Summary(s.n, Mean(put(s.mean.anchor, anchor), put(s.mean.offset, offset)), scatter)


def analyse_columns(
    groups: Groups, stored: Sequence[Storage], divisor: int, known: Collection[int] = ()
) -> ColumnAnalysis:
    """Factor the pooled covariance, skipping each column that the earlier ones explain entirely.

    The columns in `known` are already known to be redundant, and are not examined.

    >>> start, end = [1.6e9, 1.7e9, 1.8e9, 1.9e9], [1.6e9 + 4, 1.7e9 + 1, 1.8e9 + 9, 1.9e9 + 2]
    >>> columns = [start, end, [4.0, 1.0, 9.0, 2.0]]
    >>> from .rounding import storage
    >>> groups = Groups([summarise(columns)], lambda: [columns])
    >>> analyse_columns(groups, list(map(storage, columns)), divisor=3).dropped
    [2]
    """
    with_outliers, without_outliers = rounding_noise(groups.summaries, stored, divisor)
    factor, p = Cholesky(), len(stored)
    kept: list[int] = []
    sds: list[float] = []  # of the kept columns
    dependencies = []
    for j in range(p):
        if j in known:
            dependencies.append(Dependency(j, [], 0.0))
            continue
        for _ in range(MAX_STEPS):
            sigma = [fsum(s) / divisor for s in zip(*[s.scatter[j] for s in groups.summaries])]
            row, pivot = factor.next_row([sigma[i] for i in kept], sigma[j])
            weights = factor.backward(row)  # the regression of column j on the kept columns
            size = hypot(sqrt(sigma[j]), *map(mul, weights, sds))  # of the terms that cancel
            combination = [0.0] * p
            for i, weight in zip([*kept, j], [*weights, -1.0]):
                combination[i] = weight
            shares = list(map(abs, on_original(combination, groups.steps)[1]))
            residual_sd = sqrt(max(pivot, 0.0))
            vanishes = residual_sd + RESOLUTION * size <= dot(shares, without_outliers)
            if vanishes or residual_sd >= MIN_RESIDUAL_RATIO * size:
                break
            terms = zip(kept, weights, sds)
            groups.replace(j, [(i, w) for i, w, s in terms if abs(w) * s > 1e-10 * size])
        noise = dot(shares, with_outliers)
        has_residual = residual_sd > 0 and not vanishes
        if has_residual and (residual_sd > noise or groups.varies_without_outliers(j, stored)):
            factor.append(row, pivot)
            kept.append(j)
            sds.append(sqrt(sigma[j]))
        else:
            dependencies.append(Dependency(j, weights, noise))
    return ColumnAnalysis(kept, dependencies, groups.steps, factor)


def rounding_noise(
    summaries: Sequence[Summary], stored: Sequence[Storage], divisor: int
) -> tuple[Vector, Vector]:
    """The standard deviation that rounding alone gives each column: with its outliers, and not."""
    scale = sqrt(sum(s.n for s in summaries) / divisor)
    means = zip(*[[sqrt(s.n / divisor) * mu for mu in s.mean.value()] for s in summaries])
    with_outliers, without_outliers = [], []
    for j, (mu, column) in enumerate(zip(means, stored)):
        spread = sqrt(fsum([s.scatter[j][j] for s in summaries]) / divisor)
        size = hypot(spread, *mu)
        if column.precision == DOUBLE and size < 2**51:  # whole numbers are stored exactly
            size = min(size, 20 * spread)
        typical = scale * column.capped(size / scale)
        with_outliers.append(column.precision * size + column.extra_noise)
        without_outliers.append(column.precision * typical + column.extra_noise)
    return with_outliers, without_outliers


def dependent_columns(sigma: Matrix, tolerances: Vector) -> list[int]:
    """The dependent columns of a covariance matrix whose rows are not at hand.

    `tolerances` holds, for each column, the standard deviation that counts as none.

    >>> dependent_columns([[4, 8], [8, 16]], tolerances=[1e-7, 1e-7])
    [1]
    """
    factor, kept = Cholesky(), list[int]()
    for j, covariances in enumerate(sigma):
        row, pivot = factor.next_row([covariances[i] for i in kept], covariances[j])
        weights = factor.backward(row)  # the regression of column j on the kept columns
        noise = tolerances[j] + sum([abs(w) * tolerances[i] for w, i in zip(weights, kept)])
        if pivot > noise * noise:
            factor.append(row, pivot)
            kept.append(j)
    return sorted(set(range(len(sigma))) - set(kept))


def holds_between(dependency: Dependency, gap: Vector, within: ColumnAnalysis) -> bool:
    """Whether a dependency found within the classes also holds for the gap between two means.

    If it always does, the column is redundant. If not, it separates those classes perfectly.
    """
    m = len(dependency.weights)
    earlier = [gap[i] for i in within.kept[:m]]
    remainder = gap[dependency.column] - dot(dependency.weights, earlier)
    D = hypot(*within.factor.forward(earlier))
    # Each mean brings its noise, and the weights are off by less than that per unit of D.
    return abs(remainder) <= dependency.noise * (2 + D)
