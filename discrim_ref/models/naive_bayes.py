"""Naive Bayes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from ..blocks import Block, labelled, priors_table
from ..errors import DiscrimError, listing
from ..fast.gaussian.fit import TooFewRows
from ..fast.gaussian.naive_bayes import Densities, Tally, merge, tally
from ..fast.gaussian.scores import Singular
from ..fast.merge import all_but_each
from ..fast.summaries import Mean
from ..inputs import checks
from ..inputs.frame import Frame, pick
from ..inputs.limits import check_cells
from ..inputs.parameters import PRIORS
from ..maths import naive_bayes
from ..maths.arithmetic import Label, Matrix, Vector
from ..maths.estimates import class_priors
from .answers import Answers, score_table
from .base import ScoringClassifier
from .column_kinds import Kinds, check_kinds, kinds_of
from .discriminant import refusals
from .discriminant import summaries as class_summaries
from .discriminant.base import by_predictor
from .discriminant.fits import exact_mean
from .reference import Exact, Reference, by_scores
from .saved_state import State, expect, is_count, list_of, matrix

if TYPE_CHECKING:
    from .folds import Folds

MOST_LEVELS = 30  # of a text column, for which the shares are shown


class Fit(NamedTuple):
    kinds: Kinds
    densities: Densities


class NaiveBayes(ScoringClassifier):
    """Within a class, numbers are normal, text is counted, and the columns are independent.

    `priors` is as in LDA. Each count is raised by 1, and a level never seen in training is ignored.

    >>> X = [[20, "4wd"], [16, "4wd"], [19, "4wd"], [32, "front"], [27, "front"], [25, "4wd"]]
    >>> cars = NaiveBayes().fit(X, ["SUV"] * 3 + ["Compact"] * 3)
    >>> cars.means_[0], cars.shares_[0]  # of the compact cars
    ([28.0, None], [None, {'4wd': 0.4, 'front': 0.6}])
    >>> cars.predict([[22, "4wd"], [22, "front"]])
    ['SUV', 'Compact']
    """

    name, title = "naive-bayes", "Naive Bayes"
    aliases = ("bayes",)
    max_exact_predictors = 1000
    takes_text = True
    priors = PRIORS

    fit_: Fit

    @property
    def priors_(self) -> list[float]:
        return list(self.fit_.densities.priors)

    @property
    def counts_(self) -> list[int]:
        return [t.n for t in self.fit_.densities.tallies]

    @property
    def means_(self) -> list[list[Any]]:
        """By class and column; None for text."""
        return [self.fit_.kinds.join(t.mean.value()) for t in self.fit_.densities.tallies]

    @property
    def variances_(self) -> list[list[Any]]:
        """Likewise, with divisor n_k − 1."""
        return list(map(self.fit_.kinds.join, self.fit_.densities.variances))

    @property
    def shares_(self) -> list[list[Any]]:
        """By class and column, the probability of each level; None for numbers."""
        kinds, densities = self.fit_
        classes, columns = range(len(self.labels_)), range(len(kinds.text))
        return [kinds.join((), [densities.shares(k, j) for j in columns]) for k in classes]

    def class_normals(self) -> list[tuple[Vector, Matrix]]:
        def diagonal(variances: Vector) -> Matrix:
            columns = range(len(variances))
            return [[variances[i] if i == j else 0.0 for j in columns] for i in columns]

        return list(zip(self.means_, map(diagonal, self.variances_)))

    def log_joint(self, X: Any) -> list[list[float]]:
        """log(π_k f_k(x)), one column per class. This is naive Bayes's δ_k(x) (SPEC 4.6)."""
        frame = self.queries(X)
        return self._result(score_table(self.labels_, lambda c: self._by_class(c, True), frame))

    discriminant_scores = log_joint

    def _scores(self, X: Frame) -> Sequence[Vector]:
        return Frame(self._by_class(X.columns, False))

    def _by_class(self, columns: Matrix, in_full: bool) -> Matrix:
        return self.fit_.densities.scores(*self.fit_.kinds.split(columns), in_full)

    def _like_training(self, X: Any) -> Frame:
        """Text is checked here and not against `levels_`, since an unseen level is no fault."""
        levels = self.levels_ if self.fills_ or getattr(X, "levels", None) == self.levels_ else {}
        width, text = self.n_features_in_, self.fit_.kinds.text
        frame = self.coded(checks.query_frame(X, width, self.features_, levels, True, self.fills_))
        check_kinds(frame, set(text))
        return frame

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        kinds = kinds_of(X)
        self._fit_tallies(kinds, tallies(kinds, X, y))

    def _fit_tallies(self, kinds: Kinds, found: Mapping[Label, Tally]) -> None:
        self.labels_ = checks.classes_of(list(found))
        ordered = [found[label] for label in self.labels_]
        ordered = [t._replace(mean=t.mean.recentred()) for t in ordered]
        counts = [t.n for t in ordered]
        try:
            densities = Densities(self._given_priors() or class_priors(counts), ordered)
        except TooFewRows as error:
            raise refusals.too_few_rows(self.labels_, counts, error, "a variance") from None
        except Singular as error:
            error.column = kinds.numbers[error.column]
            cure = "use LDA, which pools the classes"
            raise refusals.singular(self, self.labels_, error, cure) from None
        levels = sum(map(len, densities.levels))
        what = f"the shares of {levels:,} levels in {len(counts):,} classes"
        check_cells(levels * len(counts), what, "leave out the text column with the most levels")
        self.fit_ = Fit(kinds, densities)
        self.dropped_ = sorted(set(kinds.numbers) - {kinds.numbers[j] for j in densities.kept})

    def notices(self) -> list[str]:
        names = listing(self.predictors_[j] for j in self.dropped_)
        return [f"dropped {names} as constant"] if names else []

    @classmethod
    def held_out(cls, candidates: Sequence[Any], folds: Folds) -> Iterator[Answers | DiscrimError]:
        if folds.given.gaps:
            return super().held_out(candidates, folds)
        return (folds.joined(model._by_merging(folds)) for model in candidates)

    def _by_merging(self, folds: Folds) -> Iterator[Answers]:
        """Each fold is tallied once, and an analysis set's tally is the merger of the others."""
        X = folds.coded(self)
        kinds, parts = kinds_of(X), list(map(X.take, folds.rows))
        tallied = [tallies(kinds, part, y) for part, y in zip(parts, folds.actual)]
        for f, found in enumerate(all_but_each(merge, tallied, {})):
            answers = folds.lone_class(f)
            if not answers:
                fitted = folds.model_for(self, f).for_columns(X)
                fitted._fit_tallies(kinds, found)
                answers = fitted._answers(parts[f])
            yield answers

    def estimates(self) -> dict[str, Any]:
        return {n: getattr(self, f"{n}_") for n in ("priors", "means", "variances", "shares")}

    def estimate_tables(self) -> list[Block]:
        (kinds, densities), classes = self.fit_, self.labels_
        numbers, text = kinds.split(self.predictors_)
        blocks = [priors_table(classes, self.priors_)]
        if numbers:
            means = [t.mean.value() for t in densities.tallies]
            sds = [list(map(sqrt, row)) for row in densities.variances]
            blocks.append(by_predictor("Group means", means, classes, numbers))
            blocks.append(by_predictor("Group standard deviations", sds, classes, numbers))
        for j, (name, levels) in enumerate(zip(text, densities.levels)):
            if len(levels) > MOST_LEVELS:
                where = "the output of fit --json"
                blocks.append(
                    Block(f"The shares of {name}'s {len(levels):,} levels are in {where}.")
                )
            else:
                shares = [list(densities.shares(k, j).values()) for k in range(len(classes))]
                title = f"Shares of {name}, with 1 added to each count"
                blocks.append(labelled(title, shares, classes, levels))
        return blocks

    def state(self) -> State:
        found = self.fit_.densities.tallies
        return {
            "counts": self.counts_,
            "text": self.fit_.kinds.text,
            **class_summaries.means_state([t.mean for t in found]),
            "squares": [t.squares for t in found],
            "levels": [[dict(sorted(counts.items())) for counts in t.levels] for t in found],
        }

    def restore(self, state: State) -> None:
        K, p = len(self.labels_), self.n_features_in_
        text = class_summaries.read_columns(state["text"], p, "text")
        kinds = Kinds(sorted(set(range(p)) - set(text)), text)
        counts, m = class_summaries.read_counts(state, K), len(kinds.numbers)
        means = class_summaries.read_means(state, K, m) if m else [Mean([], [])] * K
        squares = matrix(state["squares"], K, m, "squares", 1e220) if m else [[]] * K
        expect(all(s >= 0 for row in squares for s in row), "squares")

        def are_counts(row: Any) -> bool:
            fits = isinstance(row, list) and len(row) == len(text)
            return fits and all(isinstance(c, dict) and all(map(is_count, c.values())) for c in row)

        levels: list[list[Counter[str]]] = [
            list(map(Counter, row)) for row in list_of(state["levels"], K, are_counts, "levels")
        ]
        self._fit_tallies(
            kinds, dict(zip(self.labels_, map(Tally, counts, means, squares, levels)))
        )

    def _reference(self, X: Matrix, y: Sequence[Label], exact: Exact) -> Reference:
        kept = self._kept()
        return self._reference_to(naive_bayes.fit([[x[j] for j in kept] for x in X], y), exact)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        (kinds, densities), distributions = self.fit_, []
        for t, variances in zip(densities.tallies, densities.variances):
            normals = list(map(naive_bayes.Normal, exact_mean(t.mean, exact), exact(variances)))
            shares = [
                {level: exact(counts[level] + 1) / (t.n + len(levels)) for level in levels}
                for counts, levels in zip(t.levels, densities.levels)
            ]
            distributions.append(pick(kinds.join(normals, shares), self._kept()))
        priors = class_priors(exact(self.counts_))
        return self._reference_to(naive_bayes.Fit(self.labels_, priors, distributions), exact)

    def _reference_to(self, fit: naive_bayes.Fit, exact: Exact) -> Reference:
        from ..maths.exact import as_written

        given, kept = self._given_priors(), self._kept()
        if given:  # of the kind that `maths` counted in, which for text alone is Fraction
            fit = fit._replace(priors=as_written(given, type(fit.priors[0])))

        def row(x: Vector) -> Vector:
            cells = zip([x[j] for j in kept], fit.distributions[0])
            return [(v if v in f else None) if isinstance(f, dict) else exact(v) for v, f in cells]

        columns = range(self.n_features_in_)
        every = [list(map(dict(zip(kept, f_k)).get, columns)) for f_k in fit.distributions]
        more = {"priors": fit.priors, "dropped": self.dropped_, "distributions": every}
        return by_scores(naive_bayes, fit, row, **more)

    def _kept(self) -> list[int]:
        return sorted(set(range(self.n_features_in_)) - set(self.dropped_))


def tallies(kinds: Kinds, X: Frame, y: Sequence[Label]) -> dict[Label, Tally]:
    groups = class_summaries.by_class(X, y)
    return {label: tally(*kinds.split(columns)) for label, columns in groups.items()}
