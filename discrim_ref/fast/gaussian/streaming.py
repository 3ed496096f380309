"""Summaries that grow a chunk at a time, for `partial_fit`.

A later chunk can make columns nearly dependent, when the earlier rows are gone. Their residuals'
summaries are then worked out from the columns' own, in Decimals that are long enough to lose
nothing. Until that is needed, floats do.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from ...maths.estimates import blend
from ...maths.exact import as_written, long_decimals
from ...maths.linalg import weighted_sum
from ..collinearity.redundant_columns import Groups, analyse_columns
from ..collinearity.residuals import ResidualStep, Terms
from ..collinearity.rounding import Storage, merge_storage
from ..linalg import Matrix
from ..summaries import Mean, Summary, merge, merge_classes
from .fit import Refined, Settings

DIGITS = 300

ByClass = Mapping[Hashable, Summary]


class NeedsRows(ArithmeticError):
    """A column looks dependent, but outliers may be the cause, and the rows are gone."""

    def __init__(self, column: int) -> None:
        self.column = column


class Stream(NamedTuple):
    """All the rows so far."""

    summaries: ByClass
    precise: Callable[[], ByClass]  # the same in Decimals
    stored: Sequence[Storage]

    def groups(self, labels: Sequence[Hashable]) -> Groups:
        summaries = [self.summaries[label] for label in labels]
        return PreciseGroups(summaries, lambda: [self.precise()[label] for label in labels])

    def without_rows(self) -> Stream:
        """The same, with the Decimals worked out now, so that no rows need be kept."""
        precise = self.precise()
        return self._replace(precise=lambda: precise)


def of_fit(summaries: ByClass, refined: Sequence[Refined], stored: Sequence[Storage]) -> Stream:
    return Stream(summaries, cache(lambda: dict(zip(summaries, map(precise, refined)))), stored)


def of_rows(
    summaries: ByClass, rows: Mapping[Hashable, Matrix], stored: Sequence[Storage]
) -> Stream:
    # A few rows can look more rounded than their column is, so assume the least rounding.
    finest = [Storage(True, False, False, s.typical) for s in stored]

    def of_class(label: Hashable) -> Summary:
        groups = Groups([summaries[label]], lambda: [rows[label]])
        analyse_columns(groups, finest, summaries[label].n)
        return precise(Refined(groups.summaries[0], groups.steps))

    return Stream(summaries, cache(lambda: {label: of_class(label) for label in rows}), stored)


def joined(a: Stream, b: Stream) -> Stream:
    def both() -> ByClass:
        with long_decimals(DIGITS):
            return merge_classes(merge, a.precise(), b.precise())

    n_a, n_b = (sum(s.n for s in part.summaries.values()) for part in (a, b))
    stored = [merge_storage(*pair, n_b / (n_a + n_b)) for pair in zip(a.stored, b.stored)]
    return Stream(merge_classes(merge, a.summaries, b.summaries), cache(both), stored)


def precise(refined: Refined) -> Summary:
    """The summary of the original columns, in Decimals."""
    (n, (anchor, offset), scatter), steps = refined
    with long_decimals(DIGITS):
        mean = [Decimal(a) + Decimal(o) for a, o in zip(anchor, offset)]
        S: Any = [list(map(Decimal, row)) for row in scatter]
        for step in reversed(steps):
            add_terms(mean, S, step, 1)
    return Summary(n, Mean(mean, [0] * len(mean)), S)  # type: ignore[arg-type]


def precise_estimates(refined: Sequence[Refined], settings: Settings) -> tuple[Any, Any]:
    """The means and covariances of the original columns, in Decimals."""
    summaries = list(map(precise, refined))
    divisors = [s.n - settings.unbiased for s in summaries]
    with long_decimals(DIGITS):
        share = [1 / Decimal(sum(divisors))] * len(divisors)
        pooled = weighted_sum([s.scatter for s in summaries], share)
        pooling = as_written(settings.pooling, Decimal)
        sigmas = [
            blend(weighted_sum([s.scatter], [1 / Decimal(max(divisor, 1))]), pooled, pooling)
            for s, divisor in zip(summaries, divisors)
        ]
    return [s.mean.anchor for s in summaries], sigmas


def add_terms(mean: list[Any], S: list[list[Any]], step: ResidualStep, sign: int) -> None:
    """Change a mean and a scatter as the step changes the rows (sign −1), or change them back."""
    j, terms = step.column, [(i, sign * Decimal(w)) for i, w in step.terms]
    mean[j] += sign * Decimal(step.constant) + sum(w * mean[i] for i, w in terms)
    for i, w in terms:
        S[j] = [a + w * b for a, b in zip(S[j], S[i])]
    S[j][j] += sum(w * S[j][i] for i, w in terms)
    for row, entry in zip(S, S[j]):
        row[j] = entry


class PreciseGroups(Groups):
    """Groups that have summaries in Decimals in place of their rows."""

    def __init__(self, summaries: Sequence[Summary], precise: Callable[[], Any]) -> None:
        super().__init__(summaries, precise)
        self.moments: list[tuple[Any, Any]] = []

    def only(self, k: int, summary: Summary) -> Groups:
        return PreciseGroups([summary], lambda: [self.original[k]])

    def replace(self, j: int, terms: Terms) -> None:
        with long_decimals(DIGITS):
            original: Any = self.original
            self.moments = self.moments or [
                (s.mean.value(), list(map(list, s.scatter))) for s in original
            ]
            first = self.moments[0][0]
            constant = float(first[j] - sum(Decimal(w) * first[i] for i, w in terms))
            self.steps.append(ResidualStep(j, constant, terms))
            for mean, S in self.moments:
                add_terms(mean, S, self.steps[-1], -1)
                S[j][j] = max(S[j][j], 0)
            self.summaries = [
                Summary(s.n, two_parts(mean), [list(map(float, row)) for row in S])
                for s, (mean, S) in zip(self.summaries, self.moments)
            ]

    def varies_without_outliers(self, j: int, stored: Sequence[Storage]) -> bool:
        raise NeedsRows(j)


def two_parts(mean: Sequence[Decimal]) -> Mean:
    anchor = list(map(float, mean))
    return Mean(anchor, [float(mu - Decimal(a)) for mu, a in zip(mean, anchor)])
