"""Quadratic discriminant analysis."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...fast.gaussian.fit import Settings
from ...inputs.frame import Frame
from ...inputs.parameters import PRIORS
from ..base import Contender
from .base import UNBIASED, Discriminant


class QDA(Discriminant):
    """Quadratic discriminant analysis: each class has its own covariance.

    Read the method in maths/qda.py. This class gets the same answers from fast/gaussian/fit.py and
    fast/gaussian/scores.py.

    `priors` is as in LDA. `unbiased=False` divides by n_k instead of n_k − 1.
    """

    name, title = "qda", "QDA"
    aliases = ("qda", "quadratic")
    max_exact_products = 1_000_000
    priors = PRIORS
    unbiased = UNBIASED

    @classmethod
    def given(cls, priors: Any, means: Any, covariances: Any, features: Any = None) -> QDA:
        """As `LDA.given`, with a covariance (or a variance) for each class.

        >>> model = QDA.given([0.5, 0.5], {"narrow": 0, "wide": 0}, {"narrow": 1, "wide": 4})
        >>> [round(x, 4) for x in model.crossings()]
        [-1.3596, 1.3596]
        """
        return cls._given(priors, means, covariances, shared=False, features=features)

    def _settings(self) -> Settings:
        return Settings(pooling=0.0, unbiased=self.params_["unbiased"])

    @classmethod
    def brief_contenders(cls, X: Frame, y: Sequence[Any]) -> list[Contender]:
        """None if some class has fewer rows than there are columns: it would be refused, slowly."""
        return cls.contenders(X, y) if min(Counter(y).values()) > X.coded_width() else []
