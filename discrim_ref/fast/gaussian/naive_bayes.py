"""`maths.naive_bayes` by columns. Its numbers make a QDA whose covariances are diagonal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from math import fsum, hypot, log, sqrt
from operator import add, truediv
from typing import Any, NamedTuple

from ..collinearity.rounding import DOUBLE
from ..linalg import Matrix, Vector
from ..summaries import Mean, centre, merge_means
from .fit import SAME_COVARIANCE, require_rows, total_variances
from .scores import Covariance, Gaussian, Gaussians, SingularCovariance, log_prior


class ClassSummary(NamedTuple):
    """All that naive Bayes needs to know of a class."""

    n: int
    mean: Mean  # of the columns of numbers
    squares: Vector  # of their deviations
    levels: Sequence[Counter[str]]  # the counts in each text column


def summarise(numbers: Matrix, text: Sequence[Sequence[str]]) -> ClassSummary:
    """The summary of one class, from its columns of numbers and its columns of text."""
    mean, deviations = centre(numbers)
    squares = [fsum([d * d for d in column]) for column in deviations]
    return ClassSummary(len([*numbers, *text][0]), mean, squares, list(map(Counter, text)))


def merge(a: ClassSummary, b: ClassSummary) -> ClassSummary:
    """As `summaries.merge`, for the diagonal alone."""
    mean, gap = merge_means(a.mean, a.n, b.mean, b.n)
    weight = a.n * b.n / (a.n + b.n)
    squares = [s + t + weight * g * g for s, t, g in zip(a.squares, b.squares, gap)]
    return ClassSummary(a.n + b.n, mean, squares, list(map(add, a.levels, b.levels)))


class Diagonal(Covariance):
    """Σ for independent columns."""

    def __init__(self, variances: Vector) -> None:
        self.variances, self.sds = variances, list(map(sqrt, variances))
        self.log_determinant = fsum(map(log, variances))

    def solve(self, b: Vector) -> Vector:
        return list(map(truediv, b, self.variances))

    def distance(self, d: Vector) -> float:
        return hypot(*map(truediv, d, self.sds))

    def distances(self, columns: Matrix, mean: Mean) -> Vector:
        if len(columns[0]) < len(columns):
            return super().distances(columns, mean)
        terms = zip(columns, *mean, self.sds)
        return list(map(hypot, *[[((x - a) - o) / s for x in c] for c, a, o, s in terms]))


class Densities:
    """The fitted classes. The columns of numbers and those of text are numbered separately."""

    def __init__(self, priors: Vector, summaries: Sequence[ClassSummary]) -> None:
        counts, means = [c.n for c in summaries], [c.mean for c in summaries]
        self.priors, self.summaries = priors, summaries
        overall = total_variances(counts, means, [c.squares for c in summaries])
        self.kept = [j for j, variance in enumerate(overall) if variance]
        self.variances = [[s / max(c.n - 1, 1) for s in c.squares] for c in summaries]
        if self.kept:
            require_rows(counts, pooling=0)
        for k, (variances, mu) in enumerate(zip(self.variances, map(Mean.value, means))):
            for j in self.kept:
                if variances[j] <= (DOUBLE * mu[j]) ** 2:
                    raise SingularCovariance(j, constant=True, group=k)
        # Where the classes share a variance, x² cancels on paper, and must not be left to floats.
        by_column = list(zip(*self.variances))
        shared = {
            j for j in self.kept if max(by_column[j]) <= (1 + SAME_COVARIANCE) * min(by_column[j])
        }
        own = [j for j in self.kept if j not in shared]
        self.parts = [
            self.normal(c, same) for c, same in [(own, False), (sorted(shared), True)] if c
        ]
        self.levels = [
            sorted(set().union(*counted)) for counted in zip(*[c.levels for c in summaries])
        ]

    def normal(self, columns: Sequence[int], shared: bool) -> Gaussians:
        sigmas = [
            Diagonal([v[j] for j in columns]) for v in self.variances[: 1 if shared else None]
        ]
        sigmas *= len(self.summaries) // len(sigmas)
        classes = [Gaussian(1.0, c.mean.over(columns), S) for c, S in zip(self.summaries, sigmas)]
        return Gaussians(classes, columns)

    def shares(self, k: int, j: int) -> Mapping[str, float]:
        """(count + 1) / (n_k + levels), for class k and text column j  (SPEC 4.6)"""
        counts, total = self.summaries[k].levels[j], self.summaries[k].n + len(self.levels[j])
        return {level: (counts[level] + 1) / total for level in self.levels[j]}

    @cached_property
    def log_shares(self) -> list[list[dict[str, float]]]:
        columns = range(len(self.levels))
        by_class = [[self.shares(k, j) for j in columns] for k in range(len(self.summaries))]
        return [[{v: log(p) for v, p in shares.items()} for shares in row] for row in by_class]

    def scores(self, numbers: Matrix, text: Sequence[Sequence[Any]], in_full: bool) -> Matrix:
        """log(π_k f_k(x)) for each class, `in_full` or up to a constant for each row.

        A level that no training row has gives no factor.
        """
        n = len([*numbers, *text][0])
        parts = [p.log_joint(numbers) if in_full else p.scores(numbers) for p in self.parts]
        by_class = []
        for k, (prior, logs) in enumerate(zip(self.priors, self.log_shares)):
            terms: list[Iterable[float]] = [repeat(log_prior(prior), n), *[p[k] for p in parts]]
            terms += [map(f.get, column, repeat(0.0)) for f, column in zip(logs, text)]
            by_class.append(list(map(fsum, zip(*terms))))
        return by_class
