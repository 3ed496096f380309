"""Logistic regression, for any number of classes (SPEC 5.1 to 5.4)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import fsum, log
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ...blocks import Block, labelled
from ...errors import DiscrimError, listing
from ...fast.collinearity.residuals import ResidualStep
from ...fast.distributions import normal_tails
from ...fast.linalg import Matrix, Vector, minus
from ...fast.regression import logistic as engine
from ...fast.regression.hessian import MAX_COEFFICIENTS, QUICK_COEFFICIENTS
from ...fast.regression.logistic import Separated, TooManyCoefficients
from ...inputs import checks
from ...inputs.frame import Frame
from ...maths.arithmetic import Label
from ...text import count, figure
from ..base import Contender, ScoringClassifier, like
from ..reference import Exact, Reference, by_scores
from ..saved_state import counts, expect, numbers, optional
from .base import (
    CLUSTERS_FIELD,
    LINE_FIELDS,
    Clusters,
    ExactColumns,
    Regression,
    clusters_of,
    coefficient_table,
    flat,
    in_rows,
    likely_ridges,
    ratios,
)

if TYPE_CHECKING:
    from ..folds import Folds, Part
    from ..work import Size

MANY_ROWS = 1_000  # with more, no ridge below 1 is worth trying
AMPLE_ROWS = 20  # in the smallest class, for each coefficient; then a ridge seldom helps


class Fit(NamedTuple):
    """The coefficients are flat: those of every class but the first, one class after another."""

    residuals: Sequence[ResidualStep] | None
    centres: Vector
    beta: Vector
    dropped: Sequence[int]
    standard_errors: Vector | None
    deviance: float
    null_deviance: float | None  # a model saved in version 1 has none
    steps: Matrix  # the intercepts and coefficients at the start, and after each Newton step
    step_count: int  # with any quasi-Newton steps between those
    clusters: Clusters | None


class LogisticRegression(Regression, ScoringClassifier):
    """With two classes, the log-odds of `classes_[1]` are `intercept_` + `coef_` · x.

    Read the method in maths/logistic.py and maths/multinomial.py. This class gets the same answers
    from fast/regression/logistic.py.

    With more, each class has a row of `coef_` and an entry of `intercept_`. Without a ridge the
    first class's are 0, as in R's multinom; with one they sum to 0, as in scikit-learn.

    `ridge` adds ridge/2 · ‖coef‖² to the negative log-likelihood. With `standardize`, it acts on
    the coefficients of the standardised columns; `coef_` is still in the data's units.

    >>> model = LogisticRegression().fit([1, 2, 3, 4, 5, 6], list("aababb"))
    >>> model.predict([3.4, 3.6])
    ['a', 'b']
    """

    name, title = "logistic", "Logistic regression"
    aliases = ("logistic",)
    max_exact_cells, max_exact_predictors = 2000, 100
    tolerance, iterative = 1e-6, True
    saved_fields: ClassVar = {
        **LINE_FIELDS,
        "standard_errors": optional(numbers("coefficients", limit=1e300)),
        "deviance": numbers(limit=1e300),
        "null_deviance": optional(numbers(limit=1e300)),
        "steps": numbers(None, "coefficients", limit=1e300),
        "step_count": optional(counts()),
        "clusters": CLUSTERS_FIELD,
    }

    fit_: Fit

    @property
    def intercept_(self) -> Any:
        intercepts = [row[0] for row in self._by_class(self._functions.coefficients())]
        return self._attribute(intercepts) if len(intercepts) > 1 else intercepts[0]

    @property
    def coef_(self) -> Any:
        rows = self._by_class(self._functions.coefficients())
        return self._attribute(unwrapped([row[1:] for row in rows]))

    @property
    def standard_errors_(self) -> Any:
        """The intercept's first, and 0 for a dropped column. None with a ridge and K ≥ 3."""
        return unwrapped(self._by_class(self._errors)) if self._errors else None

    @property
    def _errors(self) -> Matrix:
        return self._in_rows(self.fit_.standard_errors or ())

    @property
    def z_values_(self) -> Any:
        """None with a ridge: a penalised estimate is biased, so the z test does not hold."""
        return None if self.params_["ridge"] else unwrapped(self._z_values())

    @property
    def p_values_(self) -> Any:
        return None if self.params_["ridge"] else unwrapped(list(map(p_values, self._z_values())))

    @property
    def deviance_(self) -> float:
        """−2 × the log-likelihood."""
        return self.fit_.deviance

    @property
    def null_deviance_(self) -> float | None:
        """The deviance with intercepts alone."""
        return self.fit_.null_deviance

    @property
    def aic_(self) -> float | None:
        """The deviance + 2 × the number of free coefficients. None with a ridge."""
        free = (len(self.labels_) - 1) * (1 + len(self.predictors_) - len(self.dropped_))
        return None if self.params_["ridge"] else self.deviance_ + 2 * free

    @property
    def steps_(self) -> list[Any]:
        """[intercept, *coef] at the start and after each of Newton's steps; with K ≥ 3, by class.

        A fit with very many coefficients takes quasi-Newton steps between these, not listed here.
        """
        return [unwrapped(self._by_class(self._in_rows(step))) for step in self.fit_.steps]

    def _by_class(self, rows: Matrix) -> list[list[float]]:
        """With three or more classes, add the first class's row."""
        if len(rows) == 1:
            return [list(rows[0])]
        first, K = [type(entry)(0) for entry in rows[0]], len(self.labels_)
        origin = [sum(c) / K for c in zip(*rows)] if self.params_["ridge"] else first
        return [minus(row, origin) for row in [first, *rows]]

    def _z_values(self) -> list[list[float | None]]:
        beta = self._by_class(self._functions.coefficients())
        errors = self._by_class(self._errors)
        return list(map(ratios, beta, errors))

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        self.labels_, ridge = checks.classes_of(y), self.params_["ridge"]
        class_of = checks.class_numbers(self.labels_, y)
        clusters, rows = clusters_of(X)
        try:
            found = engine.fit(X.columns, class_of, ridge, self._scales(X), rows)
        except Separated as how:
            raise self._ridge_too_weak() if ridge else self._separation(X, class_of, how) from None
        except TooManyCoefficients as error:
            problem = f"{len(self.labels_):,} classes need {error.count:,} coefficients"
            limit = f"over the limit of {MAX_COEFFICIENTS:,}"
            advice = "use fewer columns, or a ridge such as 1"
            raise DiscrimError("too-large", f"{problem}, {limit}; {advice}") from None
        last = found.path[-1]
        self.fit_ = Fit(
            residuals=last.residuals,
            centres=last.centres,
            beta=flat(last.beta),
            dropped=found.dropped,
            standard_errors=flat(found.standard_errors) if found.standard_errors else None,
            deviance=found.deviance,
            null_deviance=2 * fsum([n_k * log(len(y) / n_k) for n_k in Counter(y).values()]),
            steps=[flat(step.coefficients()) for step in found.path],
            step_count=found.step_count,
            clusters=clusters if found.standard_errors else None,
        )

    def _separation(self, X: Frame, y: Sequence[int], how: Separated) -> DiscrimError:
        """Name the user's own columns, and advise leaving them out only if that is seen to work."""
        sources = self.source_columns()
        named = list(dict.fromkeys(sources[j] for j in sorted(how.columns)))
        rest = [column for column, source in zip(X.columns, sources) if source not in named]
        advice = "use a ridge above 0, such as 1"
        if rest and len(named) <= 2:
            with suppress(Separated, TooManyCoefficients):
                engine.find_maximum(rest, y, ridge=0.0, scales=[1.0] * len(rest), base=0)
                advice += f", or leave out {listing(named)}"
        if len(named) == 1:
            subject = f"column {listing(named)} separates"
        else:
            subject = f"columns {listing(named)} {'each' if how.alone else 'together'} separate"
        return DiscrimError(
            "separation",
            f"{subject} the classes, at least in part of the data, so some coefficient has no "
            f"finite value; {advice}",
        )

    def _scores(self, X: Frame) -> Sequence[Vector]:
        return Frame([[0.0] * len(X), *self._functions.values(X.columns)])

    def log_odds(self, X: Any) -> list[Any]:
        """For each row, η of `classes_[1]`; with K ≥ 3, that of each class against the first."""
        scores = self._scores(self.queries(X))
        return like(X, list(scores) if len(self.labels_) > 2 else [eta for _, eta in scores])

    def estimates(self) -> dict[str, Any]:
        names = "intercept coef standard_errors z_values p_values deviance null_deviance aic"
        names += " clusters"
        return {name: getattr(self, f"{name}_") for name in names.split()}

    def estimate_tables(self) -> list[Block]:
        first, *others = self.labels_
        beta, errors, blocks = self._functions.coefficients(), self._errors, []
        against = f" against {first}" if len(others) > 1 else ""
        for label, row, row_errors in zip(others, beta, errors):
            z = [] if self.params_["ridge"] else ratios(row, row_errors)
            cells = coefficient_table(self, "z", row, row_errors, z, p_values(z))
            blocks.append(Block(f"Coefficients, for the log-odds of {label}{against}", cells))
        if not errors:
            title, terms = "Coefficients of each class's score", ["(Intercept)", *self.predictors_]
            blocks = [labelled(title, list(zip(*self._by_class(beta))), terms, self.labels_)]
        taken = self.fit_.step_count
        steps = count(taken, "Newton step" if taken < len(self.fit_.steps) else "quasi-Newton step")
        remarks = [
            self._clusters_remark(),
            self.null_deviance_ and f"Null deviance: {figure(self.null_deviance_)}",
            f"Residual deviance: {figure(self.deviance_)}, after {steps}",
            self.aic_ and f"AIC: {figure(self.aic_)}",
        ]
        return blocks + [Block(remark) for remark in remarks if remark]

    def _restore(self, **saved: Any) -> None:
        has_errors = len(self.labels_) == 2 or not self.params_["ridge"]
        expect(has_errors == (saved["standard_errors"] is not None), "standard_errors")
        expect(len(saved["steps"]) > 1, "steps")
        step_count = saved["step_count"] or len(saved["steps"]) - 1  # version 1 has none
        self.fit_ = Fit(**saved)._replace(step_count=step_count)

    @classmethod
    def contenders(cls, X: Frame, y: Sequence[Label]) -> list[Contender]:
        """A tuned ridge; or a ridge of 1, where many rows determine every coefficient well.

        Beside so many rows that ridge is faint, but it rules out separation in any fold.
        """
        ridges = likely_ridges(X, 0.005, 2)
        if len(X) > MANY_ROWS:
            if min(Counter(y).values()) >= AMPLE_ROWS * (1 + X.coded_width()):
                return [Contender(cls(ridge=1.0, standardize=True), {})]
            ridges = [ridge for ridge in ridges if ridge >= 1]
        return [Contender(cls(standardize=True), {"ridge": ridges})]

    @classmethod
    def brief_contenders(cls, X: Frame, y: Sequence[Label]) -> list[Contender]:
        """The weakest ridges take the most steps."""
        [(model, grid)] = cls.contenders(X, y)
        return [Contender(model, {name: ridges[:2] for name, ridges in grid.items()})]

    def work(self, size: Size) -> float:
        """Up to 50 steps, which each go through the rows and solve by H; and factoring H."""
        others, p = size.classes - 1, size.coded + 1
        together = others if others * (p - size.levels) <= QUICK_COEFFICIENTS else 1  # classes
        solve = others * p * (26 * together * (p - size.levels) + 2000)
        step = others * size.rows * (500 + 30 * size.columns) + solve
        return min(10 + 8 * others, 50) * step + solve * together * (p - size.levels) / 6

    @classmethod
    def fold_shortcuts(cls, candidates: Sequence[Any], folds: Folds) -> Iterable[Iterable[Part]]:
        from .folds import logistic_shortcuts

        return logistic_shortcuts(candidates, folds)

    def _reference(self, X: Matrix, y: Sequence[Label], exact: Exact) -> Reference:
        from ...maths import logistic, multinomial

        with self._enough_digits():
            columns, ridge = ExactColumns(self, exact, X), exact(self.params_["ridge"])
            X, start = list(map(columns.row, X)), columns.beta(self._functions)
            if self._is_plain_binary:
                binary = logistic.fit(X, y, start=start[0])
                fit = multinomial.Fit(binary.classes, [binary.beta])
                entries = logistic.standard_errors(binary, X)
            else:
                fit = multinomial.fit(X, y, ridge, start=start)
                entries = multinomial.standard_errors(fit, X, ridge) if self._errors else []
        errors, rows = None, in_rows(entries, len(fit.beta[0]))
        if rows:
            if len(rows) > 1:
                rows.insert(0, [0] * len(rows[0]))  # the first class's
            errors = unwrapped([columns.widened(row, dropped=None) for row in rows])
        loss = multinomial.loss(fit, X, y, ridge)
        return self._reference_to(fit.beta, columns, loss=loss, standard_errors=errors)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        columns = ExactColumns(self, exact)
        return self._reference_to(columns.beta(self._functions), columns)

    def _reference_to(self, beta: Matrix, columns: ExactColumns, **more: Any) -> Reference:
        from ...maths import logistic, multinomial

        rows = self._by_class(list(map(columns.widened, beta)))
        intercept, coef = unwrapped([row[0] for row in rows]), unwrapped([row[1:] for row in rows])
        estimates = {"dropped": self.dropped_, "intercept": intercept, "coef": coef, **more}
        if self._is_plain_binary:
            return by_scores(
                logistic, logistic.Fit(self.labels_, beta[0]), columns.row, **estimates
            )
        return by_scores(multinomial, multinomial.Fit(self.labels_, beta), columns.row, **estimates)

    @property
    def _is_plain_binary(self) -> bool:
        """Whether `maths.logistic` covers this model. Otherwise `maths.multinomial` does."""
        return len(self.labels_) == 2 and not self.params_["ridge"]


def unwrapped(by_class: list[Any]) -> Any:
    """Two classes have one row, which is given bare."""
    return by_class if len(by_class) > 1 else by_class[0]


def p_values(z_values: Sequence[float | None]) -> list[float | None]:
    return [None if z is None else normal_tails(z) for z in z_values]
