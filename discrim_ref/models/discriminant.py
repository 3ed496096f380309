"""LDA, QDA, and RDA, which has the other two as its ends."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import fsum
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from ..errors import DiscrimError
from ..fast import batch
from ..fast.merge import ByClass, merge_classes
from ..fast.scatter import summarise
from ..maths import estimates, gaussian
from ..maths.estimates import Mean, Summary
from ..maths.gaussian import Gaussian, Line
from ..maths.linalg import Matrix, Vector, dot
from ..maths.metrics import Label
from . import inputs, parameters
from .base import ScoringClassifier
from .covariances import Covariances, require_degrees_of_freedom
from .far_rows import check_dropped
from .frame import Frame, pick
from .limits import check_cells, check_classes

if TYPE_CHECKING:
    from ..maths.boundary import Boundary

D = TypeVar("D", bound="Discriminant")
MANY_ROWS = 12  # from here on, scoring by columns beats scoring row by row


def class_summaries(X: Frame, y: Sequence[Label]) -> ByClass:
    """The count, mean and scatter of each class."""
    rows = inputs.rows_by_label(y)
    check_summary_size(len(rows), len(X.columns))
    return {label: summarise([pick(c, rows[label]) for c in X.columns]) for label in rows}


def impersonal(summary: Summary) -> Summary:
    """The same, anchored on the rounded mean, so that a saved model gives away no one's row."""
    rounded = summary.mean.value()
    remainder = [fsum((a, o, -mu)) for a, o, mu in zip(*summary.mean, rounded)]
    return Summary(summary.n, Mean(rounded, remainder), summary.scatter)


def check_summary_size(K: int, p: int) -> None:
    check_classes(K)
    check_cells(K * p * p, f"{K:,} covariances of {p:,} predictors", "use fewer columns")


def pooled_covariance(X: Any, y: Any) -> list[list[float]]:
    """The covariance within the classes, with divisor n − K.

    >>> pooled_covariance([[4, 30], [32, 43], [2, 22], [24, 36]], ["no", "yes", "no", "yes"])
    [[17.0, 18.0], [18.0, 28.25]]
    """
    frame = inputs.training_frame(X).coded(every_level=False)
    inputs.check_squarable(frame)
    summaries = list(class_summaries(frame, inputs.labels(y, len(frame))).values())
    require_degrees_of_freedom(summaries)
    return estimates.pool([s.scatter for s in summaries], [s.n - 1 for s in summaries])


class Discriminant(ScoringClassifier):
    """Bayes' rule with a normal density for each class."""

    parameters: ClassVar[tuple[str, ...]] = ("priors", "unbiased")
    pooling: Any
    shrinkage: Any = 0.0

    def __init__(self, priors: Any = None, unbiased: bool = True) -> None:
        self.priors = priors
        self.unbiased = unbiased

    def _checked_params(self) -> dict[str, Any]:
        return {
            "pooling": parameters.share("pooling", self.pooling),
            "shrinkage": parameters.share("shrinkage", self.shrinkage),
            "unbiased": parameters.flag("unbiased", self.unbiased),
        }

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        inputs.check_squarable(X)
        self._estimate(class_summaries(X, y))
        if self.dropped_:
            check_dropped(X, self.dropped_)

    def _estimate(self, summaries: ByClass) -> None:
        """Everything else follows from the classes' summaries."""
        self.summaries_ = summaries = {label: impersonal(s) for label, s in summaries.items()}
        self.classes_ = inputs.classes_of(list(summaries))
        ordered = [summaries[label] for label in self.classes_]
        self.counts_ = [s.n for s in ordered]
        if self.priors is None:
            self.priors_ = estimates.class_priors(self.counts_)
        else:
            self.priors_ = self.given_priors_ = parameters.priors_for(self.priors, self.classes_)
        names = self.predictors_ if self.features_ else None
        self._spread_ = spread = Covariances(self.classes_, ordered, names, **self.params_)
        self.means_ = spread.means
        self.kept_ = spread.kept
        self.dropped_ = sorted(set(range(len(self.means_[0]))) - set(self.kept_))
        self.gaussians_ = [
            Gaussian(pi_k, Mean(*map(self._narrow, s.mean)), L)
            for pi_k, s, L in zip(self.priors_, ordered, spread.factors)
        ]
        self._lines_: dict[int, list[Line]] = {}

    def partial_fit(self: D, X: Any, y: Any) -> D:
        """Add rows to those already seen, keeping only their summaries.

        If the rows so far cannot be fitted (one class, say), predicting says why.
        """
        if hasattr(self, "summaries_"):
            frame = inputs.query_frame(X, self.n_features_in_, self.features_, self.levels_, False)
        else:
            frame = inputs.training_frame(X)
        coded = self._code(frame)
        inputs.check_squarable(coded)
        new = class_summaries(coded, self._targets(y, len(frame)))
        summaries = merge_classes(getattr(self, "summaries_", {}), new)
        check_summary_size(len(inputs.sorted_labels(list(summaries))), len(coded.columns))
        fitted = self._begin(frame)
        try:
            fitted._estimate(summaries)
        except DiscrimError as error:
            fitted._refusal_ = error
        return self._become(fitted)

    _refusal_: DiscrimError | None = None

    def _require_fit(self) -> None:
        super()._require_fit()
        if self._refusal_:
            raise DiscrimError(self._refusal_.code, self._refusal_.message)

    def _narrow(self, values: Sequence[Any]) -> Sequence[Any]:
        """One value per column, without those of the dropped columns."""
        return [values[j] for j in self.kept_] if self.dropped_ else values

    def _widen(self, values: Sequence[Any], blank: Any = 0.0) -> list[Any]:
        """The reverse: a blank for each dropped column."""
        by_column = dict(zip(self.kept_, values))
        return [by_column.get(j, blank) for j in range(len(self.means_[0]))]

    def _kept_rows(self, X: Frame) -> list[Vector]:
        return [self._narrow(x) for x in zip(*X.columns)]

    def _scores(self, X: Frame) -> Sequence[Vector]:
        """log(π_k f_k(x)) for each row and class, up to a constant for the row (SPEC 4.3)."""
        if not self._spread_.shared:
            return self._deltas(X)
        if len(X) >= MANY_ROWS and self.kept_:
            return batch.linear_scores(self._narrow(X.columns), self.gaussians_, self._lines_from)
        return [self._linear_scores(x) for x in self._kept_rows(X)]

    def _linear_scores(self, x: Vector) -> Vector:
        """Centred on any class to find the leader, and then on the leader."""
        rough = self._centred_scores(x, 0)
        leader = rough.index(max(rough))
        return self._centred_scores(x, leader) if leader else rough

    def _centred_scores(self, x: Vector, b: int) -> list[float]:
        d = self.gaussians_[b].mean.deviation(x)
        return [gaussian.linear_score(d, line) for line in self._lines_from(b)]

    def _lines_from(self, b: int) -> list[Line]:
        if b not in self._lines_:
            if len(self._lines_) > 50:  # with many classes, keeping all would take K²p numbers
                self._lines_.popitem()
            self._lines_[b] = gaussian.lines_from(self.gaussians_[b], self.gaussians_)
        return self._lines_[b]

    def discriminant_scores(self, X: Any) -> list[list[float]]:
        """The slides' δ_k(x), one column per class (SPEC 4.2)."""
        return list(map(list, self._scored(self._deltas, self._queries(X)).scores))

    def _deltas(self, X: Frame) -> Sequence[Vector]:
        if len(X) >= MANY_ROWS and self.kept_:
            return batch.quadratic_scores(self._narrow(X.columns), self.gaussians_)
        rows = self._kept_rows(X)
        return [[gaussian.quadratic_score(x, k) for k in self.gaussians_] for x in rows]

    def boundary(self, a: Label = None, b: Label = None) -> Boundary:
        """δ_a(x) − δ_b(x) as a polynomial in x. With two classes, a and b may be left out."""
        from ..maths.boundary import Boundary, uncentre

        f = uncentre(*self._centred_boundary(a, b))
        quadratic = self._widen([self._widen(row) for row in f.quadratic], self._widen([]))
        return Boundary(f.constant, self._widen(f.linear), quadratic)

    def crossings(self, a: Label = None, b: Label = None) -> list[float]:
        """For one predictor: the values at which the choice between a and b flips."""
        from ..maths.boundary import roots

        f, origin = self._centred_boundary(a, b)
        if len(self.kept_) > 1:
            problem = "crossing points need exactly one predictor; use boundary() for more"
            raise DiscrimError("bad-shape", problem)
        if not self.kept_:
            return []
        return [origin[0] + d for d in roots(f.quadratic[0][0], f.linear[0], f.constant)]

    def _centred_boundary(self, a: Label, b: Label) -> tuple[Boundary, Vector]:
        from ..maths.boundary import boundary

        self._require_fit()
        if a is None and b is None and len(self.classes_) == 2:
            b, a = self.classes_
        first, second = (
            self.gaussians_[parameters.one_of("class", c, self.classes_)] for c in (a, b)
        )
        if a == b or not (first.prior and second.prior):
            problem = "a boundary needs two different classes, each with a prior above 0"
            raise DiscrimError("bad-parameter", problem)
        return boundary(first, second), second.mean.anchor


class LDA(Discriminant):
    """Linear discriminant analysis: the classes share one covariance.

    `priors` maps each class to its probability (default: its share of the rows).
    `unbiased=False` divides by n instead of n − K.

    >>> lda = LDA().fit([20, 16, 19, 16, 32, 27, 29, 28, 28, 25], ["SUV"] * 4 + ["Compact"] * 6)
    >>> lda.predict([26]), round(lda.crossings()[0], 4)
    (['Compact'], 22.7657)
    """

    name, title = "lda", "LDA"
    pooling = 1.0

    @property
    def covariance_(self) -> list[list[float]]:
        """The pooled covariance."""
        return self._spread_.pooled

    def _deltas(self, X: Frame) -> Sequence[Vector]:
        lines = [gaussian.score_line(k.prior, k.mean.value(), k.L) for k in self.gaussians_]
        return [[gaussian.linear_score(x, line) for line in lines] for x in self._kept_rows(X)]

    @cached_property
    def _axes_(self) -> list[tuple[float, Vector]]:
        from ..maths.fisher import fisher_axes

        return fisher_axes(self.gaussians_)

    @property
    def scalings_(self) -> list[list[float]]:
        """Fisher's axes: a row per predictor and a column per axis, as MASS prints them."""
        axes = [self._widen(a) for _, a in self._axes_]
        return [[a[j] for a in axes] for j in range(len(self.means_[0]))]

    @property
    def explained_variance_ratio_(self) -> list[float]:
        """Each axis's share of the spread between the classes: MASS's proportion of trace."""
        total = fsum(spread for spread, _ in self._axes_)
        return [spread / total for spread, _ in self._axes_]

    def transform(self, X: Any) -> list[list[float]]:
        """Each row's position on Fisher's axes (SPEC 4.5)."""
        from ..maths.fisher import overall_mean

        rows = self._kept_rows(self._queries(X))
        mu = overall_mean(self.gaussians_)
        return [[dot(a, d) for _, a in self._axes_] for d in map(mu.deviation, rows)]

    def fit_transform(self, X: Any, y: Any) -> list[list[float]]:
        """`fit`, then `transform`."""
        return self.fit(X, y).transform(X)


class QDA(Discriminant):
    """Quadratic discriminant analysis: each class has its own covariance.

    `priors` is as in LDA. `unbiased=False` divides by n_k instead of n_k − 1.
    """

    name, title = "qda", "QDA"
    pooling = 0.0

    @property
    def covariances_(self) -> Sequence[Matrix]:
        """The covariance of each class."""
        return self._spread_.by_class


class RDA(Discriminant):
    """Regularised discriminant analysis (Friedman, 1989), from QDA to LDA.

    `pooling` moves each class's covariance towards the pooled one, and `shrinkage` then moves
    it towards a multiple of the identity. Both run from 0 to 1.
    """

    name, title = "rda", "RDA"
    parameters = ("pooling", "shrinkage", "priors", "unbiased")
    covariances_ = QDA.covariances_

    def __init__(
        self,
        pooling: float = 0.5,
        shrinkage: float = 0.0,
        priors: Any = None,
        unbiased: bool = True,
    ) -> None:
        super().__init__(priors, unbiased)
        self.pooling = pooling
        self.shrinkage = shrinkage
