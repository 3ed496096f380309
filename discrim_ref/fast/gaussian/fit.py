"""From class summaries to the covariances of LDA, QDA and RDA, or to the reason there are none."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import fsum, sqrt
from typing import NamedTuple

from ..collinearity.redundant_columns import Groups, holds_between, search
from ..collinearity.residuals import Step
from ..collinearity.rounding import DOUBLE, Storage
from ..linalg import Matrix, Vector
from ..summaries import Mean, Summary, pool
from .scores import Covariance, Factored, Gaussian, Gaussians, Singular

ALIKE = 2e-14  # covariances this close, relative to the variances, differ only by rounding


class Settings(NamedTuple):
    """LDA has pooling 1 and QDA pooling 0  (SPEC 3.3)"""

    pooling: float
    shrinkage: float = 0.0
    unbiased: bool = True
    standardize: bool = False


class TooFewRows(ArithmeticError):
    def __init__(self, group: int | None, least: int) -> None:
        self.group, self.least = group, least  # the number of the class; None if any would do


class Refined(NamedTuple):
    """A class's summary after its nearly dependent columns are replaced by their residuals."""

    summary: Summary
    steps: Sequence[Step]


def require_rows(counts: Sequence[int], pooling: float, least: int = 2) -> None:
    if max(counts) == 1:
        raise TooFewRows(None, 2)
    for k, n in enumerate(counts):
        if pooling < 1 and n < least:
            raise TooFewRows(k, least)


def examine(
    groups: Groups, stored: Sequence[Storage], settings: Settings, known: Collection[int] = ()
) -> tuple[list[Refined], list[int]]:
    """The summaries to work from, and the columns to drop  (SPEC 3.4)

    A column without spread of its own within the classes is refused, unless it is redundant.
    """
    plain = list(groups.summaries)
    counts = [s.n for s in plain]
    require_rows(counts, settings.pooling)
    if settings.shrinkage:
        constant = [j for j, unit in enumerate(units(plain, settings)) if not unit]
        return [Refined(s, ()) for s in plain], constant
    within = search(groups, stored, sum(counts) - len(counts), known)
    first, *others = [s.mean for s in groups.summaries]
    gaps = [mu.minus(first) for mu in others] if within.relations else []
    separating = [
        relation
        for relation in within.relations
        if relation.column not in known
        and not all(holds_between(relation, g, within) for g in gaps)
    ]
    if settings.pooling == 0:
        require_rows(counts, 0, len(within.kept) + bool(separating) + 1)
    for j, _, _ in separating:
        raise Singular(j, constant=not any(s.scatter[j][j] for s in plain))
    if settings.pooling:
        return [Refined(s, within.steps) for s in groups.summaries], within.dropped
    refined = []
    for k, summary in enumerate(plain):  # each class has dependencies of its own
        own = search(alone := groups.only(k, summary), stored, summary.n - 1, known)
        if not set(own.kept) <= set(within.kept):
            own = search(alone := groups.only(k, summary), stored, summary.n - 1, within.dropped)
        for j in sorted(set(within.kept) - set(own.kept)):
            raise Singular(j, constant=not summary.scatter[j][j], group=k)
        refined.append(Refined(alone.summaries[0], own.steps))
    return refined, within.dropped


def units(summaries: Sequence[Summary], settings: Settings) -> Vector:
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
    """`maths.estimates.blend` and `shrink`, for each class  (SPEC 3.3)"""
    pooling, divisors = settings.pooling, [s.n - settings.unbiased for s in summaries]
    pooled = pool([s.scatter for s in summaries], sum(divisors)) if pooling else []
    if pooling == 1:
        own = [pooled]
    else:
        own = [pool([s.scatter], d) for s, d in zip(summaries, divisors)]
        if pooling:
            own = [
                [
                    [(1 - pooling) * a + pooling * b for a, b in zip(*rows)]
                    for rows in zip(S, pooled)
                ]
                for S in own
            ]
    if settings.shrinkage:
        sphere = units(summaries, settings)
        own = [shrink(S, settings.shrinkage, sphere) for S in own]
    return [*own] * (len(summaries) // len(own))


def shrink(S: Matrix, shrinkage: float, sphere: Vector) -> list[list[float]]:
    diagonal = [S[j][j] / unit for j, unit in enumerate(sphere) if unit] or [0.0]
    size = shrinkage * fsum(diagonal) / len(diagonal)
    shrunk = [[(1 - shrinkage) * entry for entry in row] for row in S]
    for j, unit in enumerate(sphere):
        shrunk[j][j] += size * unit
    return shrunk


def gaussians(
    priors: Vector, refined: Sequence[Refined], sigmas: Sequence[Matrix], dropped: Collection[int]
) -> Gaussians:
    """The classes, given their covariances after the steps."""
    kept = [j for j in range(len(sigmas[0])) if j not in dropped]
    steps = [[step for step in r.steps if step.column not in dropped] for r in refined]
    shared = all(s == steps[0] for s in steps) and all(alike(S, sigmas[0], kept) for S in sigmas)
    factors: list[Covariance] = []
    for k, S in enumerate(sigmas[: 1 if shared else None]):
        try:
            factors.append(Factored([[S[i][j] for j in kept] for i in kept] if dropped else S))
        except Singular as error:
            raise Singular(kept[error.column], error.constant, None if shared else k) from None
    means = [r.summary.mean.over(kept) for r in refined]
    factors *= len(means) // len(factors)
    return Gaussians(list(map(Gaussian, priors, means, factors, steps)), kept)


def alike(A: Matrix, B: Matrix, kept: Sequence[int]) -> bool:
    return A is B or all(
        abs(A[i][j] - B[i][j]) <= ALIKE * sqrt(B[i][i]) * sqrt(B[j][j]) for i in kept for j in kept
    )
