"""How LDA, QDA and RDA get their fit: from rows, from chunks, as given, or from a file."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ...errors import DiscrimError, listing
from ...fast.collinearity.redundant_columns import Groups
from ...fast.collinearity.rounding import Storage, storage
from ...fast.gaussian.fit import Refined, Settings, TooFewRows, examine
from ...fast.gaussian.scores import SingularCovariance
from ...fast.linalg import Matrix, Vector
from ...fast.summaries import Summary
from ...inputs import checks, shapes
from ...inputs.frame import Frame
from ...maths.arithmetic import Label
from ...maths.estimates import class_priors
from .. import saved_state
from ..base import ScoringClassifier
from ..saved_state import State, read_fields
from . import refusals
from .fits import Fit, FromSummaries, Given, InSpan, check_summary_size, summarised

if TYPE_CHECKING:
    from ...fast.gaussian.streaming import Stream

D = TypeVar("D", bound="Fitting")


class Fitting(ScoringClassifier):
    """The half of `Discriminant` that makes `fit_`."""

    fit_: Fit
    _unfitted_: tuple[Stream, DiscrimError] | None = None  # rows so far that give no fit yet

    def _settings(self) -> Settings:
        raise NotImplementedError

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        checks.check_squarable(X)
        self._fit_rows(checks.columns_by_class(X, y), list(map(storage, X.columns)))

    def _fit_rows(self, groups: Mapping[Label, Matrix], stored: Sequence[Storage]) -> None:
        """With more columns than rows, fit the first columns first, so as to refuse early."""
        n, p = sum(len(columns[0]) for columns in groups.values()), len(stored)
        check_summary_size(len(groups), p, n)
        width = p if self._settings().shrinkage else min(n, p)
        while True:
            first = {label: columns[:width] for label, columns in groups.items()}
            try:
                self._fit_summaries(summarised(first), first.copy, stored[:width])
            except DiscrimError as error:  # QDA's "too few rows" would come before "singular"
                if width == p or self._settings().pooling or error.code != "singular-covariance":
                    raise
            if width == p:
                return
            width = min(2 * width, p)

    def _fit_summaries(
        self,
        summaries: Mapping[Label, Summary],
        rows: Callable[[], Mapping[Label, Matrix]],
        stored: Sequence[Storage],
    ) -> None:
        """`rows` is called only if a column is nearly dependent."""
        self.labels_ = labels = checks.classes_of(list(summaries))
        groups = Groups([summaries[label] for label in labels], lambda: [rows()[k] for k in labels])
        self._fit_groups(groups, stored)

    def _fit_groups(self, groups: Groups, stored: Sequence[Storage]) -> None:
        def fit(priors: Vector) -> Fit:
            refined, dropped = examine(groups, stored, self._settings())
            refined = [Refined(recentred(summary), steps) for summary, steps in refined]
            stepped = any(r.steps for r in refined)
            summaries = list(map(recentred, plain)) if stepped else [r.summary for r in refined]
            return FromSummaries(priors, self._settings(), summaries, refined, dropped, stored)

        plain = list(groups.summaries)
        self._set_fit(fit, [s.n for s in plain])

    def _set_fit(self, make: Callable[[Vector], Fit], counts: Sequence[int]) -> None:
        """Make the fit from the priors, or say in the table's terms why there is none."""
        priors = self._given_priors() or class_priors(counts)
        try:
            self.fit_ = make(priors)
        except TooFewRows as error:
            raise refusals.too_few_rows(self.labels_, counts, error) from None
        except SingularCovariance as error:
            raise self._singular(error, counts) from None
        except (OverflowError, ValueError) as error:
            if isinstance(error, DiscrimError):
                raise
            problem = "the values differ so much in size that their products overflow"
            raise DiscrimError("bad-value", f"{problem}; look for a wrong value") from None

    def _singular(self, error: SingularCovariance, counts: Sequence[int]) -> DiscrimError:
        shrinkage = self._settings().shrinkage
        n, p = sum(counts), len(self.predictors_)
        if not shrinkage and not error.constant and error.column >= n - len(counts) > 0:
            problem = f"{n:,} rows in {len(counts)} classes are too few for {p:,} predictors"
            advice = "use RDA with shrinkage, or fewer columns"
            return DiscrimError("singular-covariance", f"{problem}; {advice}")
        remedy = "raise the shrinkage" if shrinkage else "use RDA with shrinkage"
        if shrinkage and error.constant:
            remedy = "raise the pooling" if error.group is not None else "add a column that varies"
        return refusals.singular(self, self.labels_, error, remedy)

    def partial_fit(self: D, X: Any, y: Any, classes: Any = None) -> D:
        """Add rows to those already seen, keeping only their summaries.

        If the rows so far cannot be fitted (one class, say), predicting says why. `classes`
        is never needed; if it is given, as in scikit-learn, it must hold every label in y.
        """
        from ...fast.gaussian import streaming

        if self.__sklearn_is_fitted__():
            frame, fitted = self._checked_queries(X), self.copy()
            vars(fitted).update(vars(self), params_=self.checked_params(), _unfitted_=None)
        else:
            frame = checks.training_frame(X)
            fitted = self.for_columns(frame)
            frame, fitted._fitted_to_array_ = fitted.coded(frame), shapes.is_array(X)
        checks.check_squarable(frame)
        groups = checks.columns_by_class(frame, self.checked_targets(y, len(frame)))
        if classes is not None and (
            others := set(groups) - set(shapes.as_list(classes, "classes"))
        ):
            problem = f"y has {listing(checks.sorted_labels(list(others)))}, which `classes` lacks"
            raise DiscrimError("bad-value", problem)
        seen = streaming.of_rows(summarised(groups), groups, list(map(storage, frame.columns)))
        if self._unfitted_:
            seen = streaming.joined(self._unfitted_[0], seen)
        elif self.__sklearn_is_fitted__():
            seen = streaming.joined(self.fit_.stream(self.labels_), seen)
        check_summary_size(len(checks.sorted_labels(list(seen.summaries))), len(frame.columns))
        try:
            fitted._fit_stream(seen)
        except DiscrimError as error:
            vars(fitted).pop("fit_", None)
            fitted._unfitted_ = seen.without_rows(), DiscrimError(error.code, error.message)
        return self._adopt_fit(fitted)

    def _fit_stream(self, seen: Stream) -> None:
        from ...fast.gaussian.streaming import NeedsRows

        self.labels_ = checks.classes_of(list(seen.summaries))
        try:
            self._fit_groups(seen.groups(self.labels_), seen.stored)
        except NeedsRows as error:
            raise DiscrimError(
                "bad-value",
                "some rows lie so far from the others that the summaries cannot tell whether "
                f"{refusals.predictor(self, error.column)} is redundant; correct them, or use fit",
            ) from None

    def require_fit(self) -> None:
        super().require_fit()
        if self._unfitted_:
            raise DiscrimError(self._unfitted_[1].code, self._unfitted_[1].message)

    @classmethod
    def _given(
        cls: type[D], priors: Any, means: Any, spread: Any, shared: bool, features: Any
    ) -> D:
        from .given import stated

        labels, priors, means, sigmas, X = stated(priors, means, spread, shared, features)
        model = cls(priors=dict(zip(labels, priors))).for_columns(X)
        model.labels_ = labels
        model._set_fit(lambda priors: Given(priors, means, sigmas), [1] * len(labels))
        return model

    def state(self) -> State:
        return self.fit_.state()

    def restore(self, state: State) -> None:
        sizes, settings = self._saved_sizes(), self._settings()
        if "covariances" in state:
            read, n = Given.read, [1] * sizes["K"]
        else:
            read = InSpan.read if "factors" in state else FromSummaries.read
            n = read_fields({"counts": saved_state.counts("K")}, state, sizes)["counts"]
        self._set_fit(partial(read, state, sizes, settings), n)


def recentred(summary: Summary) -> Summary:
    return Summary(summary.n, summary.mean.recentred(), summary.scatter)
