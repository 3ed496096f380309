"""The fit of LDA, QDA or RDA. It comes from summaries, from the span of the rows, or is given."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ...fast.collinearity.rounding import Storage
from ...fast.gaussian import fit as covariances
from ...fast.gaussian.fit import Refined, Settings
from ...fast.gaussian.scores import Gaussians
from ...fast.linalg import Matrix, Vector
from ...fast.summaries import Mean, Summary
from ...maths.arithmetic import Label
from ..reference import Exact
from ..saved_state import State
from . import summaries as class_summaries

if TYPE_CHECKING:
    from ...fast.gaussian.fisher import Axes
    from ...fast.gaussian.streaming import Stream
    from ...fast.gaussian.wide import Span


class Fit:
    """Means and covariances cover every column, in the data's units."""

    priors: Vector
    counts: list[int] | None
    means: Sequence[Mean]
    dropped: Sequence[int]
    gaussians: Gaussians  # what gives the scores

    @cached_property
    def covariances(self) -> Sequence[Matrix]:
        raise NotImplementedError

    @cached_property
    def fisher(self) -> Axes:
        from ...fast.gaussian.fisher import Axes

        return Axes(self.gaussians, [row[j] for j, row in enumerate(self.covariances[0])])

    def stream(self, labels: Sequence[Label]) -> Stream:
        """What `partial_fit` adds rows to."""
        raise NotImplementedError

    def state(self) -> State:
        raise NotImplementedError

    def exact(self, exact: Exact) -> tuple[Vector, Matrix, Sequence[Matrix]]:
        """The priors, means and covariances, with all the digits that are held."""
        means = [exact_mean(mu, exact) for mu in self.means]
        sigmas = self.covariances
        shared = sigmas[0] is sigmas[-1]
        return (
            exact(self.priors),
            means,
            [exact(sigmas[0])] * len(means) if shared else exact(sigmas),
        )


class FromSummaries(Fit):
    def __init__(
        self,
        priors: Vector,
        settings: Settings,
        summaries: Sequence[Summary],
        refined: Sequence[Refined],
        dropped: Sequence[int],
        stored: Sequence[Storage],
    ) -> None:
        self.priors, self.settings, self.dropped, self.stored = priors, settings, dropped, stored
        self.summaries, self.refined = summaries, refined
        self.counts, self.means = [s.n for s in summaries], [s.mean for s in summaries]
        sigmas = covariances.covariances([r.summary for r in refined], settings)
        self.gaussians = covariances.gaussians(priors, refined, sigmas, dropped)

    @cached_property
    def covariances(self) -> Sequence[Matrix]:
        return covariances.covariances(self.summaries, self.settings)

    def stream(self, labels: Sequence[Label]) -> Stream:
        from ...fast.gaussian.streaming import of_fit

        return of_fit(dict(zip(labels, self.summaries)), self.refined, self.stored)

    def state(self) -> State:
        return {
            **class_summaries.summaries_state(self.summaries),
            "dropped": self.dropped,
            "storage": self.stored,
            "residuals": class_summaries.refined_state(self.refined),
        }

    def exact(self, exact: Exact) -> tuple[Vector, Matrix, Sequence[Matrix]]:
        from ...fast.gaussian.streaming import precise_estimates

        if not any(k.steps for k in self.gaussians.classes):
            return super().exact(exact)
        means, sigmas = precise_estimates(self.refined, self.settings)
        return exact(self.priors), exact(means), exact(sigmas)


class InSpan(Fit):
    """With shrinkage, and more columns than rows."""

    def __init__(self, priors: Vector, settings: Settings, span: Span) -> None:
        self.priors, self.settings, self.classes = priors, settings, span.classes
        self.counts, self.means = [k.n for k in span.classes], [k.mean for k in span.classes]
        self.gaussians = span.gaussians(priors, settings)
        self.dropped = sorted(set(range(span.p)) - set(span.kept))

    @cached_property
    def summaries(self) -> list[Summary]:
        class_summaries.check_summary_size(len(self.classes), len(self.means[0].anchor))
        return [k.summary() for k in self.classes]

    @cached_property
    def covariances(self) -> Sequence[Matrix]:
        return covariances.covariances(self.summaries, self.settings)

    def stream(self, labels: Sequence[Label]) -> Stream:
        from ...fast.gaussian.streaming import of_fit

        stored = [Storage(False, False, False, 0.0)] * len(self.means[0].anchor)
        refined = [Refined(s, ()) for s in self.summaries]
        return of_fit(dict(zip(labels, self.summaries)), refined, stored)

    def state(self) -> State:
        factors = [k.rows for k in self.classes]
        return {
            "counts": self.counts,
            **class_summaries.means_state(self.means),
            "factors": factors,
        }


def exact_mean(mean: Mean, exact: Exact) -> Vector:
    """Both parts count in full, since the remainder is what the anchor's binary digits lack."""
    from fractions import Fraction

    return [exact(Fraction(a) + Fraction(o)) for a, o in zip(*mean)]
