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

from ..linalg import Matrix, Vector, back_substitute, cholesky_row, dot, forward_substitute
from ..scatter import summarise
from ..summaries import Mean, Summary, centre
from .residuals import Step, Terms, on_original, replaced, residual
from .rounding import DOUBLE, Storage, storage

RESOLUTION = 1e-7  # of a residual's spread beside its terms', in a covariance matrix of floats
WEAK = 3e-3  # likewise: below this, a pivot has under eleven digits
MOST_STEPS = 40  # for one column; each gains about ten digits


class Relation(NamedTuple):
    """column = Σ_i weights_i · (the i-th kept column) + a constant, up to `noise`.

    All of these columns are as the factor's steps leave them.
    """

    column: int
    weights: Vector
    noise: float


class Factor(NamedTuple):
    """The Cholesky factor of the kept columns after the steps, and why the others were left out."""

    L: Matrix
    kept: list[int]
    relations: list[Relation]
    steps: Sequence[Step] = ()

    @property
    def dropped(self) -> list[int]:
        return [relation.column for relation in self.relations]

    @property
    def kept_steps(self) -> list[Step]:
        """The steps that a query needs. They read no dropped column."""
        return [step for step in self.steps if step.column in self.kept]

    def columns(self, columns: Matrix) -> Matrix:
        """The kept columns of any rows, with residuals in place of the nearly dependent ones."""
        columns = replaced(columns, self.kept_steps)
        return [columns[j] for j in self.kept]

    def on_original(self, weights: Vector) -> tuple[float, list[float]]:
        """A weighted sum of those columns, as a constant and a weight for every original one."""
        return on_original(self.widened(weights), self.steps)

    def widened(self, weights: Vector) -> list[float]:
        result = [0.0] * (len(self.kept) + len(self.relations))
        for j, weight in zip(self.kept, weights):
            result[j] = weight
        return result


class Groups:
    """The summaries of some groups of rows. The rows are fetched only if a column needs them."""

    def __init__(self, summaries: Sequence[Summary], rows: Callable[[], Sequence[Matrix]]) -> None:
        self.summaries, self.fetch = list(summaries), rows
        self.steps: list[Step] = []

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
        """Take these terms from column j, and a constant that brings a typical row to 0."""
        sample = [column[:: len(column) // 8 + 1] for column in self.columns[0]]
        left = sorted(residual(sample, Step(j, 0.0, terms)))
        self.steps.append(Step(j, left[len(left) // 2], terms))
        for k, (columns, deviations) in enumerate(zip(self.columns, self.deviations)):
            columns[j] = residual(columns, self.steps[-1])
            ([anchor], [offset]), [deviations[j]] = centre([columns[j]])
            products = [dot(deviations[j], d) for d in deviations]
            self.summaries[k] = with_column(self.summaries[k], j, anchor, offset, products)

    def varies_in_ordinary_rows(self, j: int, stored: Sequence[Storage]) -> bool:
        """Whether column j is more than a combination once the far rows are set aside."""
        groups = []
        for columns in self.original:
            rows = zip(*columns[: j + 1])
            near = [x for x in rows if all(s.ordinary(abs(v)) == abs(v) for s, v in zip(stored, x))]
            groups += [list(zip(*near))] if near else []
        if sum(len(columns[0]) for columns in groups) in (0, sum(s.n for s in self.summaries)):
            return False
        return j in search(Groups(list(map(summarise, groups)), lambda: groups), stored, 1).kept


def with_column(s: Summary, j: int, anchor: float, offset: float, products: Vector) -> Summary:
    """A summary with another mean and other products for column j."""

    def put(values: Vector, value: float) -> Vector:
        return [*values[:j], value, *values[j + 1 :]]

    scatter = [products if i == j else put(row, products[i]) for i, row in enumerate(s.scatter)]
    return Summary(s.n, Mean(put(s.mean.anchor, anchor), put(s.mean.offset, offset)), scatter)


def independent(columns: Matrix, summary: Summary | None = None) -> Factor:
    """Search the columns of one table. L is the factor of their covariance with divisor n.

    >>> start, end = [1.6e9, 1.7e9, 1.8e9, 1.9e9], [1.6e9 + 4, 1.7e9 + 1, 1.8e9 + 9, 1.9e9 + 2]
    >>> independent([start, end, [4.0, 1.0, 9.0, 2.0]]).dropped
    [2]
    """
    groups = Groups([summary or summarise(columns)], lambda: [columns])
    return search(groups, list(map(storage, columns)), len(columns[0]))


def search(
    groups: Groups, stored: Sequence[Storage], divisor: int, known: Collection[int] = ()
) -> Factor:
    """Cholesky's method on the pooled covariance, passing over columns without spread of their own.

    The columns in `known` are passed over unexamined.
    """
    full, ordinary = roundings(groups.summaries, stored, divisor)
    L: list[Vector] = []
    kept: list[int] = []
    spreads: list[float] = []
    relations = []
    for j in range(len(full)):
        if j in known:
            relations.append(Relation(j, [], 0.0))
            continue
        for _ in range(MOST_STEPS):
            sigma = [fsum(s) / divisor for s in zip(*[s.scatter[j] for s in groups.summaries])]
            row, pivot = cholesky_row(L, [sigma[i] for i in kept], sigma[j])
            weights = back_substitute(L, row)  # the regression of column j on the kept columns
            size = hypot(sqrt(sigma[j]), *map(mul, weights, spreads))
            combination = [0.0] * len(full)
            for i, weight in zip([*kept, j], [*weights, -1.0]):
                combination[i] = weight
            shares = list(map(abs, on_original(combination, groups.steps)[1]))
            left = sqrt(max(pivot, 0.0))
            vanishes = left + RESOLUTION * size <= dot(shares, ordinary)
            if vanishes or left >= WEAK * size:
                break
            terms = zip(kept, weights, spreads)
            groups.replace(j, [(i, w) for i, w, s in terms if abs(w) * s > 1e-10 * size])
        noise = dot(shares, full)
        if left and not vanishes and (left > noise or groups.varies_in_ordinary_rows(j, stored)):
            L.append([*row, left])
            kept.append(j)
            spreads.append(sqrt(sigma[j]))
        else:
            relations.append(Relation(j, weights, noise))
    return Factor(L, kept, relations, groups.steps)


def roundings(
    summaries: Sequence[Summary], stored: Sequence[Storage], divisor: int
) -> tuple[Vector, Vector]:
    """The spread that rounding alone gives each column: with its far rows, and without."""
    scale = sqrt(sum(s.n for s in summaries) / divisor)
    means = zip(*[[sqrt(s.n / divisor) * mu for mu in s.mean.value()] for s in summaries])
    full, ordinary = [], []
    for j, (mu, column) in enumerate(zip(means, stored)):
        spread = sqrt(fsum([s.scatter[j][j] for s in summaries]) / divisor)
        size = hypot(spread, *mu)
        if column.precision == DOUBLE and size < 2**51:  # exact: only our own rounding counts
            size = min(size, 20 * spread)
        full.append(column.precision * size + column.blur)
        ordinary.append(column.precision * scale * column.ordinary(size / scale) + column.blur)
    return full, ordinary


def blurs(sigma: Matrix, sizes: Vector, resolution: float = RESOLUTION) -> list[float]:
    """For each column, the spread that a covariance matrix alone cannot tell from none."""
    return [resolution * sqrt(sigma[j][j]) + DOUBLE * abs(size) for j, size in enumerate(sizes)]


def factor(sigma: Matrix, sizes: Vector, resolution: float = RESOLUTION) -> Factor:
    """As `search`, for a matrix without its rows, and so only to this resolution.

    `sizes` says how large each column's values are: storing them has already rounded them.

    >>> factor([[4, 8], [8, 16]], sizes=[0, 0]).kept
    [0]
    """
    blur = blurs(sigma, sizes, resolution)
    L: list[Vector] = []
    kept: list[int] = []
    relations = []
    for j, covariances in enumerate(sigma):
        row, pivot = cholesky_row(L, [covariances[i] for i in kept], covariances[j])
        weights = back_substitute(L, row)  # the regression of column j on the kept columns
        noise = blur[j] + sum([abs(w) * blur[i] for w, i in zip(weights, kept)])
        if pivot > noise * noise:
            L.append([*row, sqrt(pivot)])
            kept.append(j)
        else:
            relations.append(Relation(j, weights, noise))
    return Factor(L, kept, relations)


def holds_between(relation: Relation, gap: Vector, within: Factor) -> bool:
    """Whether a relation found within the classes also holds for the gap between two means.

    If it always does, the column is redundant. If not, it separates those classes perfectly.
    """
    m = len(relation.weights)
    earlier = [gap[i] for i in within.kept[:m]]
    left = gap[relation.column] - dot(relation.weights, earlier)
    D = hypot(*forward_substitute(within.L[:m], earlier))
    # Each mean brings its noise, and the weights are off by less than that per unit of D.
    return abs(left) <= relation.noise * (2 + D)
