"""Linear discriminant analysis."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from ...blocks import Block, labelled
from ...fast.gaussian.fit import Settings
from ...fast.linalg import Matrix
from ...inputs.parameters import PRIORS, one_of
from ...text import figure
from ..base import like
from .base import UNBIASED, Discriminant


class LDA(Discriminant):
    """Linear discriminant analysis: the classes share one covariance.

    Read the method in maths/lda.py. This class gets the same answers from fast/gaussian/fit.py and
    fast/gaussian/scores.py.

    `priors` maps each class to its probability (default: its share of the rows).
    `unbiased=False` divides by n instead of n − K.

    >>> lda = LDA().fit([20, 16, 19, 16, 32, 27, 29, 28, 28, 25], ["SUV"] * 4 + ["Compact"] * 6)
    >>> lda.predict([26]), round(lda.crossings()[0], 4)
    (['Compact'], 22.7657)
    """

    name, title = "lda", "LDA"
    aliases = ("lda", "discriminant")
    max_exact_products, max_exact_predictors = 1_000_000, 60
    priors = PRIORS
    unbiased = UNBIASED
    is_linear = True

    @classmethod
    def given(cls, priors: Any, means: Any, covariance: Any, features: Any = None) -> LDA:
        """A fitted model with these estimates. For one predictor they may be plain numbers.

        The classes are the keys of `priors` or `means`; a plain list follows that
        order. With lists alone they are 0, 1, ... `features` names the predictors.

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
        return self.fit_.fisher.explained()

    def transform(self, X: Any) -> Any:
        """Each row's position on Fisher's axes (SPEC 4.5)."""
        columns = self.queries(X).columns
        projected = like(X, self.fit_.fisher.project(columns))
        library = getattr(self, "_sklearn_output_config", {}).get("transform", "default")
        if library == "default":
            return projected
        names = self.get_feature_names_out()
        frame = import_module(library).DataFrame(dict(zip(names, map(list, zip(*projected)))))
        if library == "pandas" and hasattr(X, "iloc"):
            frame.index = X.index
        return frame

    def get_feature_names_out(self, input_features: Any = None) -> list[str]:
        """The names of `transform`'s columns, for scikit-learn."""
        self.require_fit()
        return self._attribute([f"lda{i}" for i in range(len(self.fit_.fisher.axes))])

    def set_output(self, *, transform: str | None = None) -> LDA:
        """As in scikit-learn: "pandas" or "polars" makes `transform` give a DataFrame."""
        if transform is not None:
            one_of("output", transform, ["default", "pandas", "polars"])
            self._sklearn_output_config = {"transform": transform}  # `clone` copies this name
        return self

    def fit_transform(self, X: Any, y: Any) -> Any:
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
