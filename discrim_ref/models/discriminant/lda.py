"""Linear discriminant analysis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...blocks import Block, labelled
from ...fast.gaussian.fit import Settings
from ...fast.linalg import Matrix, Vector
from ...inputs.parameters import PRIORS
from ...maths.arithmetic import Label
from ...text import figure
from ..reference import Exact, Reference
from .base import UNBIASED, Discriminant

if TYPE_CHECKING:
    from ...maths import qda


class LDA(Discriminant):
    """Linear discriminant analysis: the classes share one covariance.

    `priors` maps each class to its probability (default: its share of the rows).
    `unbiased=False` divides by n instead of n − K.

    >>> lda = LDA().fit([20, 16, 19, 16, 32, 27, 29, 28, 28, 25], ["SUV"] * 4 + ["Compact"] * 6)
    >>> lda.predict([26]), round(lda.crossings()[0], 4)
    (['Compact'], 22.7657)
    """

    name, title = "lda", "LDA"
    aliases = ("lda", "discriminant")
    max_exact_predictors = 60
    priors = PRIORS
    unbiased = UNBIASED

    @classmethod
    def given(cls, priors: Any, means: Any, covariance: Any, features: Any = None) -> LDA:
        """A fitted model with these estimates. For one predictor they may be plain numbers.

        The classes are the keys of `priors` or `means`; with lists they are 0, 1, ...
        `features` names the predictors.

        >>> dividend = LDA.given({"Yes": 0.8, "No": 0.2}, {"Yes": 10, "No": 0}, covariance=36)
        >>> dividend.classes_, round(dividend.predict_proba([4])[0][1], 3)
        (['No', 'Yes'], 0.752)
        """
        return cls._given(priors, means, covariance, shared=True, features=features)

    @property
    def covariance_(self) -> Matrix:
        """The pooled covariance."""
        return self.covariances_[0]

    @property
    def scalings_(self) -> list[list[float]]:
        """Fisher's axes: a row per predictor and a column per axis, as MASS prints them."""
        axes = self.fit_.fisher.axes
        return [[axis.direction[j] for axis in axes] for j in range(len(self.predictors_))]

    @property
    def explained_variance_ratio_(self) -> list[float]:
        """Each axis's share of the spread between the classes: MASS's proportion of trace."""
        from ...maths.fisher import explained

        return list(explained(self.fit_.fisher.axes))

    def transform(self, X: Any) -> list[list[float]]:
        """Each row's position on Fisher's axes (SPEC 4.5)."""
        columns = self.queries(X).columns
        return self._result(self.fit_.fisher.project(columns))

    def fit_transform(self, X: Any, y: Any) -> list[list[float]]:
        """`fit`, then `transform`."""
        return self.fit(X, y).transform(X)

    def _settings(self) -> Settings:
        return Settings(pooling=1.0, unbiased=self.params_["unbiased"])

    def _deltas(self, X: Matrix) -> Matrix:
        from ...fast.gaussian.boundaries import linear_scores

        return linear_scores(self.fit_.gaussians, X)

    def estimates(self) -> dict[str, Any]:
        names = "priors", "means", "covariance", "scalings", "explained_variance_ratio"
        found = {name: getattr(self, f"{name}_") for name in names}
        if self._has_boundary():
            constant, linear, _ = self.boundary()
            found["boundary"] = {"constant": constant, "linear": linear}
        return found

    def _named_covariances(self) -> list[tuple[str, Matrix]]:
        return [("Pooled covariance", self.covariance_)]

    def _more_tables(self) -> list[Block]:
        shares, names, blocks = self.explained_variance_ratio_, self.predictors_, []
        axes = [f"LD{i + 1}" for i in range(len(shares))]
        if shares:
            blocks += [
                labelled("Coefficients of linear discriminants", self.scalings_, names, axes)
            ]
        if len(shares) > 1:
            blocks += [Block("Proportion of trace", [axes, [f"{s:.4f}" for s in shares]], 0)]
        if self._has_boundary():
            constant, linear, _ = self.boundary()
            terms = zip(["(Constant)", *names], map(figure, [constant, *linear]))
            title = f"Log-odds of {self.labels_[1]}, which are 0 on the decision boundary"
            blocks += [Block(title, [["", "Coefficient"], *terms])]
        return [*blocks, *super()._more_tables()]

    def _exact_fit(self, X: Matrix, y: Sequence[Label], exact: Exact) -> qda.Fit:
        from ...maths import lda, qda

        classes, priors, means, sigma = lda.fit(X, y)
        sigmas = [self._by_n(sigma, len(y), len(classes))] * len(classes)
        return qda.Fit(classes, priors, means, sigmas)

    def _reference_to(
        self, priors: Vector, means: Matrix, sigmas: Sequence[Matrix], exact: Exact
    ) -> Reference:
        from ...maths import lda

        narrowed = list(map(self._kept, self._kept(sigmas[0])))
        fit = lda.Fit(self.labels_, priors, list(map(self._kept, means)), narrowed)
        return self._by_scores(lda, fit, exact, means=means, covariance=sigmas[0])
