"""Regularised discriminant analysis."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...fast.gaussian.fit import Settings
from ...inputs import checks, parameters
from ...inputs.frame import Frame
from ...inputs.parameters import PRIORS, STANDARDIZE, Parameter
from ...maths.arithmetic import Label
from ..base import Contender
from .base import UNBIASED, Discriminant
from .fits import InSpan, is_wide

if TYPE_CHECKING:
    from ...fast.gaussian.wide import Deviations, Span

AMPLE_ROWS = 8  # in the smallest class, per predictor; with this many, shrinkage seldom helps


class RDA(Discriminant):
    """Regularised discriminant analysis (Friedman, 1989), from QDA to LDA.

    Read the method in maths/rda.py. This class gets the same answers from fast/gaussian/fit.py and
    fast/gaussian/scores.py.

    `pooling` moves each class's covariance towards the pooled one, and `shrinkage` then moves
    it towards a multiple of the identity. Both run from 0 to 1. With `standardize`, the shrinkage
    acts on columns of equal spread, so that their units do not matter.
    """

    name, title = "rda", "RDA"
    aliases = ("rda", "regularized", "regularised")
    max_exact_cells, max_exact_products = 100_000, 300_000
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
        if not is_wide(self._settings(), len(X), len(X.columns)):
            return super()._fit(X, y)
        from ...fast.gaussian.wide import anonymised, deviations_of

        checks.check_squarable(X)
        groups = checks.columns_by_class(X, y).items()
        self._fit_span({label: anonymised(deviations_of(columns)) for label, columns in groups})

    def _fit_span(self, classes: Mapping[Label, Deviations], span: Span | None = None) -> Span:
        """Fit in the span of the rows, and return it for other values of pooling and shrinkage."""
        from ...fast.gaussian.wide import Span

        self.labels_ = checks.classes_of(list(classes))
        ordered, settings = [classes[label] for label in self.labels_], self._settings()
        found = span or Span(ordered, settings.standardize)
        self._set_fit(lambda priors: InSpan(priors, settings, found), [k.n for k in ordered])
        return found

    @classmethod
    def contenders(cls, X: Frame, y: Sequence[Any]) -> list[Contender]:
        p = X.coded_width()
        if p == 1 or min(Counter(y).values()) >= AMPLE_ROWS * p:
            return [Contender(cls(), {})]
        grid = {"pooling": [0.5, 1.0], "shrinkage": [0.05, 0.4]}
        return [Contender(cls(standardize=True), grid)]

    @classmethod
    def brief_contenders(cls, X: Frame, y: Sequence[Any]) -> list[Contender]:
        """One covariance for all the classes, in place of one for each."""
        [(model, grid)] = cls.contenders(X, y)
        return [Contender(model, {**grid, "pooling": [1.0]} if grid else grid)]
