"""From class summaries to the covariances of LDA, QDA and RDA, or to the reason there are none."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import fsum, sqrt
from typing import NamedTuple

from ..collinearity.redundant_columns import Groups, analyse_columns, holds_between
from ..collinearity.residuals import ResidualStep
from ..collinearity.rounding import DOUBLE, Storage
from ..linalg import Matrix, Singular, Vector
from ..summaries import Mean, Summary, pool
from .scores import Covariance, Factored, Gaussian, Gaussians, SingularCovariance

SAME_COVARIANCE = 2e-14  # entries this close, relative to the variances, differ only by rounding


class Settings(NamedTuple):
    """LDA has pooling 1 and QDA pooling 0  (SPEC 3.3)"""

    pooling: float
    shrinkage: float = 0.0
    unbiased: bool = True
    standardize: bool = False


class TooFewRows(ArithmeticError):
    """A class has too few rows for a covariance."""

    def __init__(self, group: int | None, least: int) -> None:
        self.group, self.least = group, least  # the number of the class; None if any would do


class Refined(NamedTuple):
    """A class's summary after its nearly dependent columns are replaced by their residuals."""

    summary: Summary
    steps: Sequence[ResidualStep]


def require_rows(counts: Sequence[int], pooling: float, least: int = 2) -> None:
    if max(counts) == 1:
        raise TooFewRows(None, 2)
    for k, n in enumerate(counts):
        if pooling < 1 and n < least:
            raise TooFewRows(k, least)


def examine(
    groups: Groups, stored: Sequence[Storage], settings: Settings
) -> tuple[list[Refined], list[int]]:
    """The summaries to work from, and the columns to drop  (SPEC 3.4)

    A column that is dependent within the classes is dropped if the same dependency holds between
    them. Otherwise it separates them perfectly, and is refused.
    """
    plain = list(groups.summaries)
    counts = [s.n for s in plain]
    require_rows(counts, settings.pooling)
    if settings.shrinkage:
        constant = [j for j, unit in enumerate(sphere_variances(plain, settings)) if not unit]
        return [Refined(s, ()) for s in plain], constant
    within = analyse_columns(groups, stored, sum(counts) - len(counts))
    first, *others = [s.mean for s in groups.summaries]
    gaps = [mu.minus(first) for mu in others] if within.dependencies else []
    separating = [
        dependency.column
        for dependency in within.dependencies
        if not all(holds_between(dependency, gap, within) for gap in gaps)
    ]
    if settings.pooling == 0:
        require_rows(counts, 0, len(within.kept) + (2 if separating else 1))
    if separating:
        j = separating[0]
        raise SingularCovariance(j, constant=not any(s.scatter[j][j] for s in plain))
    if settings.pooling:
        return [Refined(s, within.steps) for s in groups.summaries], within.dropped
    refined = []
    for k, summary in enumerate(plain):  # in QDA, each class has dependencies of its own
        alone = groups.only(k, summary)
        own = analyse_columns(alone, stored, summary.n - 1)
        if not set(own.kept) <= set(within.kept):
            alone = groups.only(k, summary)
            own = analyse_columns(alone, stored, summary.n - 1, within.dropped)
        if lost := set(within.kept) - set(own.kept):
            j = min(lost)
            raise SingularCovariance(j, constant=not summary.scatter[j][j], group=k)
        refined.append(Refined(alone.summaries[0], own.steps))
    return refined, within.dropped


def sphere_variances(summaries: Sequence[Summary], settings: Settings) -> Vector:
    """The variances of the sphere that shrinkage moves towards, up to a factor."""
    if not settings.standardize:
        return [1.0] * len(summaries[0].scatter)
    squares = [[row[j] for j, row in enumerate(s.scatter)] for s in summaries]
    return total_variances([s.n for s in summaries], [s.mean for s in summaries], squares)


def total_variances(counts: Sequence[int], means: Sequence[Mean], squares: Matrix) -> list[float]:
    """Each column's variance over all the classes, or 0 if it is constant but for rounding."""
    n, result = sum(counts), []
    gaps = zip(*[mean.minus(means[0]) for mean in means])
    for gap, within, size in zip(gaps, zip(*squares), means[0].value()):
        centre = fsum([n_k * g for n_k, g in zip(counts, gap)]) / n
        total = fsum([*within, *[n_k * (g - centre) ** 2 for n_k, g in zip(counts, gap)]])
        result.append(total / (n - 1) if total > n * (DOUBLE * size) ** 2 else 0.0)
    return result


def covariances(summaries: Sequence[Summary], settings: Settings) -> list[Matrix]:
    """Each class's covariance, blended with the pooled one and shrunk  (SPEC 3.3)"""
    pooling, divisors = settings.pooling, [s.n - settings.unbiased for s in summaries]
    pooled = pool([s.scatter for s in summaries], sum(divisors)) if pooling else []
    sigmas: list[Matrix] = [pooled]
    if pooling < 1:
        sigmas = [pool([s.scatter], divisor) for s, divisor in zip(summaries, divisors)]
    if 0 < pooling < 1:
        sigmas = [blend(sigma_k, pooled, pooling) for sigma_k in sigmas]
    if settings.shrinkage:
        sphere = sphere_variances(summaries, settings)
        sigmas = [shrink(S, settings.shrinkage, sphere) for S in sigmas]
    return sigmas * len(summaries) if pooling == 1 else sigmas


def blend(own: Matrix, pooled: Matrix, pooling: float) -> list[list[float]]:
    """`maths.estimates.blend`, without a call for each entry."""
    rest = 1 - pooling
    return [[rest * a + pooling * b for a, b in zip(*rows)] for rows in zip(own, pooled)]


def shrink(S: Matrix, shrinkage: float, sphere: Vector) -> list[list[float]]:
    """`maths.estimates.shrink`, which changes the diagonal in place of adding a whole matrix."""
    diagonal = [S[j][j] / unit for j, unit in enumerate(sphere) if unit] or [0.0]
    size = shrinkage * fsum(diagonal) / len(diagonal)
    shrunk = [[(1 - shrinkage) * entry for entry in row] for row in S]
    for j, unit in enumerate(sphere):
        shrunk[j][j] += size * unit
    return shrunk


def gaussians(
    priors: Vector, refined: Sequence[Refined], sigmas: Sequence[Matrix], dropped: Collection[int]
) -> Gaussians:
    """The fitted classes, given their covariances after the residual steps."""
    kept = [j for j in range(len(sigmas[0])) if j not in dropped]
    steps = [[step for step in r.steps if step.column not in dropped] for r in refined]
    shared = all(s == steps[0] for s in steps) and all(
        nearly_equal(S, sigmas[0], kept) for S in sigmas
    )
    factors: list[Covariance] = []
    for k, S in enumerate(sigmas[: 1 if shared else None]):
        try:
            factors.append(Factored([[S[i][j] for j in kept] for i in kept] if dropped else S))
        except Singular as error:
            j = kept[error.column]
            raise SingularCovariance(j, not S[j][j], None if shared else k) from None
    means = [r.summary.mean.over(kept) for r in refined]
    factors *= len(means) // len(factors)
    return Gaussians(list(map(Gaussian, priors, means, factors, steps)), kept)


def nearly_equal(A: Matrix, B: Matrix, kept: Sequence[int]) -> bool:
    return A is B or all(
        abs(A[i][j] - B[i][j]) <= SAME_COVARIANCE * sqrt(B[i][i]) * sqrt(B[j][j])
        for i in kept
        for j in kept
    )
