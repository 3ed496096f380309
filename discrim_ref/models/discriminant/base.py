"""What LDA, QDA and RDA share: Bayes' rule with a normal density for each class."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ...blocks import Block, labelled, priors_table
from ...errors import DiscrimError
from ...fast.gaussian.fit import TooFewRows
from ...fast.linalg import Matrix, Vector
from ...fast.summaries import pool
from ...inputs import checks, parameters
from ...inputs.frame import Frame
from ...inputs.limits import MAX_CELLS, MAX_PREDICTORS, check_predictors
from ...inputs.parameters import Parameter
from ...maths.arithmetic import Label
from ...maths.estimates import blend, class_priors, shrink, variances
from ...text import figure
from ..reference import Exact, Reference, by_scores
from . import refusals
from .fits import summarised
from .fitting import Fitting

if TYPE_CHECKING:
    from ...maths import qda
    from ...maths.boundary import Boundary
    from ..folds import Folds, Part
    from ..work import Size

UNBIASED = Parameter(True, parameters.flag, "divide by n - K, not by n", "dividing by n")
MAX_COVARIANCE_COLUMNS = 12  # with more predictors, the covariances are not printed
MAX_MEAN_COLUMNS = 150  # likewise the means


class Discriminant(Fitting):
    """A subclass says how its covariances are made, by `_settings`."""

    is_linear: ClassVar[bool] = False  # whether it is stated with one covariance, as LDA is
    may_be_left_out = True  # on very many columns, where logistic regression stands in for it

    @property
    def priors_(self) -> list[float]:
        return list(self.fit_.priors)

    @property
    def counts_(self) -> list[int] | None:
        """The rows in each class, or None if the estimates were given."""
        return self.fit_.counts and list(self.fit_.counts)

    @property
    def means_(self) -> list[list[float]]:
        return [mu.value() for mu in self.fit_.means]

    @property
    def covariances_(self) -> Sequence[Matrix]:
        """The covariance that each class is given."""
        sigmas = self.fit_.covariances
        copies = {id(S): S for S in sigmas}  # a covariance that classes share is copied once
        copies = {key: list(map(list, S)) for key, S in copies.items()}
        return [copies[id(S)] for S in sigmas]

    @property
    def is_given(self) -> bool:
        return hasattr(self, "fit_") and self.fit_.counts is None

    def class_normals(self) -> list[tuple[Vector, Matrix]]:
        return list(zip(self.means_, self.covariances_))

    def discriminant_scores(self, X: Any) -> list[list[float]]:
        """The slides' δ_k(x), one column per class (SPEC 4.2)."""
        return self._score_table(X, self._deltas)

    def _deltas(self, X: Matrix) -> Matrix:
        return self.fit_.gaussians.quadratic_scores(X)

    def log_joint(self, X: Any) -> list[list[float]]:
        """log(π_k f_k(x)), one column per class."""
        return self._score_table(X, lambda columns: self.fit_.gaussians.log_joint(columns))

    def boundary(self, a: Label = None, b: Label = None) -> Boundary:
        """δ_a(x) − δ_b(x) as a polynomial in x. With two classes, a and b may be left out."""
        from ...fast.gaussian.boundaries import boundary

        pair, p = self._pair(a, b), len(self.predictors_)
        check_predictors(p)
        return boundary(self.fit_.gaussians, *pair, p)

    def crossings(self, a: Label = None, b: Label = None) -> list[float]:
        """For one predictor: the values at which the choice between a and b flips."""
        from ...fast.gaussian.boundaries import crossings

        pair, kept = self._pair(a, b), self.fit_.gaussians.kept
        if len(kept) > 1:
            problem = "crossing points need exactly one predictor; use boundary() for more"
            raise DiscrimError("bad-shape", problem)
        return crossings(self.fit_.gaussians, *pair) if kept else []

    def _pair(self, a: Label, b: Label) -> tuple[int, int]:
        self.require_fit()
        if a is None and b is None and len(self.labels_) == 2:
            b, a = self.labels_
        first, second = (parameters.one_of("class", c, self.labels_) for c in (a, b))
        if a == b or not (self.priors_[first] and self.priors_[second]):
            problem = "a boundary needs two different classes, each with a prior above 0"
            raise DiscrimError("bad-parameter", problem)
        return first, second

    def _scores(self, X: Frame) -> Sequence[Vector]:
        return Frame(self.fit_.gaussians.scores(X.columns))

    def work(self, size: Size) -> float:
        """Summarising the rows, factoring each covariance, and scoring by it."""
        pooling, shrinkage, *_ = self.for_columns(Frame([()]))._settings()
        K, p = size.classes, min(size.coded, size.rows) if shrinkage else size.coded
        factors = 1 if pooling == 1 else K
        if not (pooling or shrinkage) and size.smallest_class <= p:  # refused before any factor
            return p * p * (size.rows / 2 + 200 * K + 2 * p)
        cubic = 4.5 * factors + (0 if shrinkage else 12)  # the second finds the redundant columns
        scoring = 0 if pooling == 1 else 14 * K * size.queries
        return cubic * p**3 + p * size.coded * (size.rows / 2 + 200 * K + 400 * factors + scoring)

    @classmethod
    def fold_shortcuts(cls, candidates: Sequence[Any], folds: Folds) -> Iterable[Iterable[Part]]:
        from .folds import shortcuts

        return shortcuts(candidates, folds)

    # The printed estimates.

    def estimates(self) -> dict[str, Any]:
        found: dict[str, Any] = {"priors": self.priors_, "means": self.means_}
        return {**found, "covariances": self.covariances_} if self._fits_in_json() else found

    def _fits_in_json(self) -> bool:
        p = len(self.predictors_)
        return p <= MAX_PREDICTORS and len(self.labels_) * p * p <= MAX_CELLS

    def estimate_tables(self) -> list[Block]:
        priors = priors_table(self.labels_, self.priors_)
        names = self.predictors_
        means = by_predictor("Group means", self.means_, self.labels_, names)
        if len(names) > MAX_COVARIANCE_COLUMNS:
            where = f"The covariances of {len(names)} predictors are in the output of fit --json."
            covariances = [Block(where)] if self._fits_in_json() else []
        else:
            covariances = [
                labelled(title, S, names, names) for title, S in self._named_covariances()
            ]
        return [priors, means, *covariances, *self._more_tables()]

    def _named_covariances(self) -> list[tuple[str, Matrix]]:
        return [(f"Covariance of {k}", S) for k, S in zip(self.labels_, self.covariances_)]

    def _has_boundary(self) -> bool:
        return len(self.labels_) == 2 and all(self.priors_)

    def _more_tables(self) -> list[Block]:
        if len(self.predictors_) > 1 or not self._has_boundary():
            return []
        points = " and ".join(map(figure, self.crossings()))
        return [Block(f"Decision boundary: {self.predictors_[0]} = {points}")] if points else []

    # The reference.

    def _exact_fit(self, X: Matrix, y: Sequence[Label], exact: Exact) -> qda.Fit:
        """By `maths`, over all the columns. LDA has pooling 1, and QDA pooling 0."""
        from ...maths import lda, qda, rda

        settings, units = self._settings(), list[Any]()
        pooling, shrinkage = exact([settings.pooling, settings.shrinkage])
        if settings.standardize and shrinkage and self.fit_.gaussians.kept:
            units = [0 if j in self.fit_.dropped else v for j, v in enumerate(variances(X))]
        if settings.unbiased and 0 < pooling < 1:
            return rda.fit(X, y, pooling, shrinkage, units)

        def divided(S: Matrix, n: int, means: int) -> Matrix:
            """With the divisor that `unbiased` asks for, from S with the divisor n − means."""
            return S if settings.unbiased else [[v * (n - means) / n for v in row] for row in S]

        if pooling > 0:
            classes, priors, means, sigma = lda.fit(X, y)
            pooled = divided(sigma, len(y), len(classes))
            sigmas = [pooled] * len(classes)
        if pooling < 1:
            classes, priors, means, own = qda.fit(X, y)
            sigmas = [divided(S, y.count(label), 1) for label, S in zip(classes, own)]
        if 0 < pooling < 1:
            sigmas = [blend(sigma_k, pooled, pooling) for sigma_k in sigmas]
        if shrinkage:
            sigmas = [shrink(S, shrinkage, units) for S in sigmas]
        return qda.Fit(classes, priors, means, sigmas)

    def _reference_to(
        self, priors: Vector, means: Matrix, sigmas: Sequence[Matrix], exact: Exact
    ) -> Reference:
        """`maths.lda` or `maths.qda` on these estimates, over the columns that are kept."""
        from ...maths import lda, qda

        def kept(values: Sequence[Any]) -> list[Any]:
            return [values[j] for j in self.fit_.gaussians.kept]

        def row(x: Vector) -> Any:
            return exact(kept(x))

        known = {"priors": priors, "dropped": self.dropped_, "means": means}
        first = self.labels_, priors, list(map(kept, means))
        if self.is_linear:
            linear = lda.Fit(*first, list(map(kept, kept(sigmas[0]))))
            return by_scores(lda, linear, row, **known, covariance=sigmas[0])
        quadratic = qda.Fit(*first, [list(map(kept, kept(S))) for S in sigmas])
        return by_scores(qda, quadratic, row, **known, covariances=sigmas)

    def _reference(self, X: Matrix, y: Sequence[Label], exact: Exact) -> Reference:
        if self.is_given:
            return self._reference_of_fit(exact)
        _, priors, means, sigmas = self._exact_fit(X, y, exact)
        return self._reference_to(exact(self._given_priors() or priors), means, sigmas, exact)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        priors, means, sigmas = self.fit_.exact(exact)
        if self._given_priors() is None and self.counts_:
            priors = class_priors(exact(self.counts_))
        return self._reference_to(priors, means, sigmas, exact)


def by_predictor(title: str, rows: Matrix, classes: Sequence[Label], names: Sequence[str]) -> Block:
    """A value for each class and predictor."""
    if len(names) > MAX_MEAN_COLUMNS:
        return Block(f"{title} of {len(names):,} predictors are not shown; fit --json has them.")
    return labelled(title, rows, classes, names)


def pooled_covariance(X: Any, y: Any) -> list[list[float]]:
    """The covariance within the classes, with divisor n − K.

    >>> pooled_covariance([[4, 30], [32, 43], [2, 22], [24, 36]], ["no", "yes", "no", "yes"])
    [[17.0, 18.0], [18.0, 28.25]]
    """
    frame = checks.training_frame(X).coded(every_level=False)
    checks.check_squarable(frame)
    summaries = summarised(checks.columns_by_class(frame, checks.labels(y, len(frame))))
    if len(summaries) == len(frame):
        raise refusals.too_few_rows(list(summaries), [], TooFewRows(None, 2))
    return pool([s.scatter for s in summaries.values()], len(frame) - len(summaries))
