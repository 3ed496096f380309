"""Regularised discriminant analysis."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...errors import DiscrimError
from ...fast.gaussian.fit import Settings
from ...fast.linalg import Matrix
from ...inputs import checks, parameters
from ...inputs.frame import Frame
from ...inputs.limits import LARGEST, MOST_PREDICTORS
from ...inputs.parameters import PRIORS, STANDARDIZE, Parameter
from ...maths.arithmetic import Label
from ..answers import Answers
from ..base import Contender
from ..reference import Exact
from ..saved_state import State, expect, list_of, matrix
from . import summaries as class_summaries
from .base import UNBIASED, Discriminant
from .fits import InSpan
from .summaries import by_class

if TYPE_CHECKING:
    from ...fast.gaussian.wide import Deviations, Span
    from ...maths import qda
    from ..folds import Folds

AMPLE = 8  # rows of the smallest class for each predictor, with which shrinkage seldom helps


class RDA(Discriminant):
    """Regularised discriminant analysis (Friedman, 1989), from QDA to LDA.

    `pooling` moves each class's covariance towards the pooled one, and `shrinkage` then moves
    it towards a multiple of the identity. Both run from 0 to 1. With `standardize`, the shrinkage
    acts on columns of equal spread, so that their units do not matter.
    """

    name, title = "rda", "RDA"
    aliases = ("rda", "regularized", "regularised")
    pooling = Parameter(
        0.5,
        parameters.share,
        "from 0 (QDA) to 1 (LDA)",
        always_noted=True,
        usual=(0.0, 0.25, 0.5, 0.75, 1.0),
    )
    shrinkage = Parameter(
        0.0,
        parameters.share,
        "from 0 to 1, towards a sphere",
        always_noted=True,
        usual=(0.0, 0.01, 0.1, 0.5),
    )
    priors = PRIORS
    unbiased = UNBIASED
    standardize = STANDARDIZE

    def _settings(self) -> Settings:
        return Settings(*[self.params_[name] for name in Settings._fields])

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        if not works_in_span(self, len(X), len(X.columns)):
            return super()._fit(X, y)
        from ...fast.gaussian.wide import deviations_of, mixed

        checks.check_squarable(X)
        groups = by_class(X, y)
        self._fit_span({label: mixed(deviations_of(columns)) for label, columns in groups.items()})

    def _fit_span(self, classes: Mapping[Label, Deviations], span: Span | None = None) -> Span:
        """Gives the span, which serves again for other amounts of pooling and shrinkage."""
        from ...fast.gaussian.wide import Span

        self.labels_ = checks.classes_of(list(classes))
        ordered, settings = [classes[label] for label in self.labels_], self._settings()
        found = span or Span(ordered, settings.standardize)
        self._set_fit(lambda priors: InSpan(priors, settings, found), [k.n for k in ordered])
        return found

    def restore(self, state: State) -> None:
        if "factors" not in state:
            return super().restore(state)
        from ...fast.gaussian.wide import Deviations

        K, p = len(self.labels_), len(self.predictors_)
        counts, means = (
            class_summaries.read_counts(state, K),
            class_summaries.read_means(state, K, p),
        )
        expect(works_in_span(self, sum(counts), p), "factors")
        factors = zip(list_of(state["factors"], K, bool, "factors"), counts)
        rows = [matrix(factor, n_k, p, "factors", 100 * LARGEST) for factor, n_k in factors]
        self._fit_span(dict(zip(self.labels_, map(Deviations, counts, means, rows))))

    def _exact_fit(self, X: Matrix, y: Sequence[Label], exact: Exact) -> qda.Fit:
        from ...maths import estimates, lda, qda, rda

        pooling, shrinkage = exact(self._settings()[:2])
        units: Sequence[Any] = ()
        if self.params_["standardize"] and shrinkage and len(self.dropped_) < len(X[0]):
            units = [0 if j in self.dropped_ else v for j, v in enumerate(estimates.variances(X))]
        if self.params_["unbiased"] and pooling < 1:
            return rda.fit(X, y, pooling, shrinkage, units)
        classes, priors, means, sigma = lda.fit(X, y)  # a class of one row has no Σ_k
        sigmas = [self._by_n(sigma, len(y), len(classes))] * len(classes)
        if pooling < 1:
            own = zip(qda.fit(X, y).covariances, map(y.count, classes))
            sigmas = [estimates.blend(self._by_n(S, n, 1), sigmas[0], pooling) for S, n in own]
        return qda.Fit(
            classes, priors, means, [estimates.shrink(S, shrinkage, units) for S in sigmas]
        )

    @classmethod
    def contenders(cls, X: Frame, y: Sequence[Any]) -> list[Contender]:
        p = X.coded_width()
        if p == 1 or min(Counter(y).values()) >= AMPLE * p:
            return [Contender(cls(), {})]
        grid = {"pooling": [0.5, 1.0], "shrinkage": [0.05, 0.4]}
        return [Contender(cls(standardize=True), grid)]

    @classmethod
    def held_out(cls, candidates: Sequence[Any], folds: Folds) -> Iterator[Answers | DiscrimError]:
        from .folds import held_out, in_span

        n, p = folds.fewest_rows, len(folds.coded(candidates[0]).columns)
        wide = [model for model in candidates if works_in_span(model, n, p)]
        answers = in_span(wide, folds)
        return (next(answers) if model in wide else held_out(model, folds) for model in candidates)


def works_in_span(model: RDA, n: int, p: int) -> bool:
    """Whether there are fewer rows than columns to work with."""
    return n < p and n <= MOST_PREDICTORS and bool(model.get_params()["shrinkage"])
