"""Logistic regression, for any number of classes (SPEC 5.1 to 5.4)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import fsum, log
from typing import TYPE_CHECKING, Any, NamedTuple

from ...blocks import Block, labelled
from ...errors import DiscrimError
from ...fast.distributions import normal_tails
from ...fast.linalg import Matrix, Vector, minus
from ...fast.regression.basis import Lines
from ...inputs import checks, parameters
from ...inputs.frame import Frame
from ...maths.arithmetic import Label
from ...text import count, figure
from ..answers import Answers
from ..base import Contender, ScoringClassifier
from ..reference import Exact, Reference, by_scores
from ..saved_state import State, expect, is_count, matrix, vector
from . import coefficients
from .coefficients import ExactColumns, flat, in_rows
from .logistic_fit import has_rare_value, maximum

if TYPE_CHECKING:
    from ..folds import Folds

PLENTY = 20  # rows of the smallest class, for each coefficient


class Fit(NamedTuple):
    """Each part has a row for every class but the first, which the log-odds are against."""

    log_odds: Lines
    standard_errors: Matrix | None
    deviance: float
    null_deviance: float | None  # a model saved in version 1 has none
    steps: Sequence[Matrix]
    step_count: int  # with any cheaper steps between those


class LogisticRegression(ScoringClassifier):
    """With two classes, the log-odds of `classes_[1]` are `intercept_` + `coef_` · x.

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
    max_exact_cells, max_exact_predictors = 1000, 100
    tolerance, iterative = 1e-6, True
    ridge = coefficients.RIDGE
    standardize = parameters.STANDARDIZE

    fit_: Fit

    @property
    def intercept_(self) -> Any:
        intercepts = [row[0] for row in self._by_class(self.fit_.log_odds.coefficients())]
        return self._result(intercepts) if len(intercepts) > 1 else intercepts[0]

    @property
    def coef_(self) -> Any:
        rows = self._by_class(self.fit_.log_odds.coefficients())
        return self._result(unwrapped([row[1:] for row in rows]))

    @property
    def standard_errors_(self) -> Any:
        """The intercept's first, and 0 for a dropped column. None with a ridge and K ≥ 3."""
        errors = self.fit_.standard_errors
        return errors and unwrapped(self._by_class(errors))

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

        A fit with very many coefficients takes cheaper steps between these, which are not listed.
        """
        return [unwrapped(self._by_class(step)) for step in self.fit_.steps]

    def _by_class(self, rows: Matrix) -> list[list[float]]:
        """With three or more classes, add the first class's row."""
        if len(rows) == 1:
            return [list(rows[0])]
        first, K = [0 * abs(entry) for entry in rows[0]], len(self.labels_)
        origin = [sum(c) / K for c in zip(*rows)] if self.params_["ridge"] else first
        return [minus(row, origin) for row in [first, *rows]]

    def _z_values(self) -> list[list[float | None]]:
        beta = self._by_class(self.fit_.log_odds.coefficients())
        errors = self._by_class(self.fit_.standard_errors or ())
        return list(map(coefficients.ratios, beta, errors))

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        self.labels_ = checks.classes_of(y)
        path, errors, deviance, taken, self.dropped_ = maximum(self, X, y)
        null_deviance = 2 * fsum([n_k * log(len(y) / n_k) for n_k in Counter(y).values()])
        steps = [lines.coefficients() for lines in path]
        self.fit_ = Fit(path[-1], errors, deviance, null_deviance, steps, taken)

    def _scores(self, X: Frame) -> Sequence[Vector]:
        return Frame([[0.0] * len(X), *self.fit_.log_odds.values(X.columns)])

    def log_odds(self, X: Any) -> list[Any]:
        """For each row, η of `classes_[1]`; with K ≥ 3, that of each class against the first."""
        scores = self._scores(self.queries(X))
        return self._result(list(scores) if len(self.labels_) > 2 else [eta for _, eta in scores])

    def estimates(self) -> dict[str, Any]:
        names = "intercept coef standard_errors z_values p_values deviance null_deviance aic"
        return {name: getattr(self, f"{name}_") for name in names.split()}

    def estimate_tables(self) -> list[Block]:
        first, *others = self.labels_
        beta, errors, blocks = self.fit_.log_odds.coefficients(), self.fit_.standard_errors, []
        against = f" against {first}" if len(others) > 1 else ""
        for label, row, row_errors in zip(others, beta, errors or ()):
            z = [] if self.params_["ridge"] else coefficients.ratios(row, row_errors)
            cells = coefficients.table(self, "z", row, row_errors, z, p_values(z))
            blocks.append(Block(f"Coefficients, for the log-odds of {label}{against}", cells))
        if not errors:
            title, terms = "Coefficients of each class's score", ["(Intercept)", *self.predictors_]
            blocks = [labelled(title, list(zip(*self._by_class(beta))), terms, self.labels_)]
        taken = self.fit_.step_count
        steps = count(taken, "Newton step" if taken < len(self.fit_.steps) else "quasi-Newton step")
        remarks = [
            self.null_deviance_ and f"Null deviance: {figure(self.null_deviance_)}",
            f"Residual deviance: {figure(self.deviance_)}, after {steps}",
            self.aic_ and f"AIC: {figure(self.aic_)}",
        ]
        return blocks + [Block(remark) for remark in remarks if remark]

    def state(self) -> State:
        log_odds, errors, deviance, null_deviance, steps, step_count = self.fit_
        return {
            **coefficients.lines_state(log_odds, self.dropped_),
            "standard_errors": errors and flat(errors),
            "deviance": deviance,
            "null_deviance": null_deviance,
            "steps": list(map(flat, steps)),
            "step_count": step_count,
        }

    def restore(self, state: State) -> None:
        rows, width = len(self.labels_) - 1, len(self.predictors_) + 1
        log_odds, self.dropped_ = coefficients.read_lines(state, rows, width - 1)
        errors, null_deviance = None, state.get("null_deviance")
        if rows == 1 or not self.params_["ridge"]:
            entries = vector(state["standard_errors"], rows * width, "standard_errors")
            errors = in_rows(entries, width)
        steps = matrix(state["steps"], None, rows * width, "steps", 1e300)
        step_count = state.get("step_count", len(steps) - 1)
        expect(is_count(step_count), "step_count")
        self.fit_ = Fit(
            log_odds,
            errors,
            vector([state["deviance"]], 1, "deviance")[0],
            None if null_deviance is None else vector([null_deviance], 1, "null_deviance")[0],
            [in_rows(step, width) for step in steps],
            step_count,
        )

    @classmethod
    def contenders(cls, X: Frame, y: Sequence[Label]) -> list[Contender]:
        """A tuned ridge, unless every coefficient is so well pinned down that none could help."""
        size = 1 + X.coded_width()
        if min(Counter(y).values()) >= PLENTY * size and not has_rare_value(X, y):
            with suppress(DiscrimError):
                if cls().fit(X, y).deviance_ > PLENTY * size:  # else it is nearly separated
                    return [Contender(cls(), {})]
        ridges = coefficients.likely_ridges(X, 0.005, 2)
        ridges = [r for r in ridges if r >= 1 or len(X) < 1000]  # beside so many rows, 1 is weak
        return [Contender(cls(standardize=True), {"ridge": ridges})]

    @classmethod
    def held_out(cls, candidates: Sequence[Any], folds: Folds) -> Iterator[Answers | DiscrimError]:
        from .logistic_folds import held_out

        return held_out(candidates, folds)

    def _reference(self, X: Matrix, y: Sequence[Label], exact: Exact) -> Reference:
        from ...maths import logistic

        columns, ridge = ExactColumns(self, exact, X), exact(self.params_["ridge"])
        X = list(map(columns.row, X))
        fit, errors = logistic.fit(X, y, ridge, start=columns.beta(self.fit_.log_odds)), None
        if self.fit_.standard_errors:
            rows = in_rows(logistic.standard_errors(fit, X, ridge), len(fit.beta[0]))
            rows = [[0] * len(rows[0])] * (len(rows) > 1) + rows
            errors = unwrapped([columns.widened(row, dropped=None) for row in rows])
        loss = logistic.loss(fit, X, y, ridge)
        return self._reference_to(fit.beta, columns, loss=loss, standard_errors=errors)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        columns = ExactColumns(self, exact)
        return self._reference_to(columns.beta(self.fit_.log_odds), columns)

    def _reference_to(self, beta: Matrix, columns: ExactColumns, **more: Any) -> Reference:
        from ...maths import logistic

        rows = self._by_class(list(map(columns.widened, beta)))
        intercept, coef = unwrapped([row[0] for row in rows]), unwrapped([row[1:] for row in rows])
        estimates = {"dropped": self.dropped_, "intercept": intercept, "coef": coef, **more}
        return by_scores(logistic, logistic.Fit(self.labels_, beta), columns.row, **estimates)


def unwrapped(by_class: list[Any]) -> Any:
    """Two classes have one row, which is given bare."""
    return by_class if len(by_class) > 1 else by_class[0]


def p_values(z_values: Sequence[float | None]) -> list[float | None]:
    return [None if z is None else normal_tails(z) for z in z_values]
