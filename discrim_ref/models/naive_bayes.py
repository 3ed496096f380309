"""Naive Bayes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import sqrt
from typing import Any, ClassVar, NamedTuple

from ..blocks import Block, labelled, priors_table
from ..errors import DiscrimError, listing, quote
from ..fast.gaussian.fit import TooFewRows
from ..fast.gaussian.naive_bayes import ClassSummary, Densities, merge, summarise
from ..fast.gaussian.scores import SingularCovariance
from ..fast.summaries import Mean, all_but_each
from ..inputs import checks
from ..inputs.frame import Frame, column_name, pick
from ..inputs.limits import check_cells
from ..inputs.parameters import PRIORS
from ..maths import naive_bayes
from ..maths.arithmetic import Label, Matrix, Vector
from ..maths.estimates import class_priors
from . import saved_state
from .base import ScoringClassifier
from .discriminant import refusals
from .discriminant.base import by_predictor
from .discriminant.fits import exact_mean, mean_fields, means_state
from .folds import Folds, Part
from .reference import Exact, Reference, by_scores
from .saved_state import State, array, expect, positions, single

MAX_LEVELS_SHOWN = 30  # the shares of a text column with more levels are not printed


class Kinds(NamedTuple):
    """The positions of the columns of numbers, and of text."""

    numbers: Sequence[int]
    text: Sequence[int]

    def split(self, columns: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        return [columns[j] for j in self.numbers], [columns[j] for j in self.text]

    def join(self, numbers: Sequence[Any], text: Sequence[Any] = ()) -> list[Any]:
        """A value for every column, or None where none is given."""
        found = {**dict(zip(self.numbers, numbers)), **dict(zip(self.text, text))}
        return list(map(found.get, range(len(self.numbers) + len(self.text))))


class Fit(NamedTuple):
    kinds: Kinds
    densities: Densities

    @property
    def dropped(self) -> list[int]:
        return sorted(set(self.kinds.numbers) - set(pick(self.kinds.numbers, self.densities.kept)))


def are_level_counts(value: Any) -> bool:
    return isinstance(value, dict) and all(type(n) is int and 0 < n < 2**53 for n in value.values())


class NaiveBayes(ScoringClassifier):
    """Within a class, numbers are normal, text is counted, and the columns are independent.

    Read the method in maths/naive_bayes.py. This class gets the same answers from
    fast/gaussian/naive_bayes.py.

    `priors` is as in LDA. Each count is raised by 1, and a level never seen in training is ignored.
    Boolean columns, and pandas' categorical ones, are counted like text.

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
    saved_fields: ClassVar = {
        **mean_fields("numeric columns"),
        "text": positions,
        "squares": saved_state.numbers("K", "numeric columns", limit=1e220, signed=False),
        "levels": array(single(are_level_counts, Counter), "K", "text columns"),
    }

    fit_: Fit

    @property
    def priors_(self) -> list[float]:
        return list(self.fit_.densities.priors)

    @property
    def counts_(self) -> list[int]:
        return [k.n for k in self.fit_.densities.summaries]

    @property
    def means_(self) -> list[list[Any]]:
        """By class and column; None for text."""
        return [self.fit_.kinds.join(k.mean.value()) for k in self.fit_.densities.summaries]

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
        return self._score_table(X, lambda columns: self._by_class(columns, in_full=True))

    discriminant_scores = log_joint

    def _scores(self, X: Frame) -> Sequence[Vector]:
        return Frame(self._by_class(X.columns, in_full=False))

    def _by_class(self, columns: Matrix, in_full: bool) -> Matrix:
        return self.fit_.densities.scores(*self.fit_.kinds.split(columns), in_full)

    def training_data(self, X: Any, y: Any) -> tuple[Frame, Sequence[Any]]:
        frame = checks.training_frame(X, text=True, categories=True)
        return frame, self.checked_targets(y, len(frame))

    def _checked_queries(self, X: Any) -> Frame:
        """Text is not checked against `levels_`, since an unseen level is allowed."""
        levels = self.levels_ if self.fills_ or getattr(X, "levels", None) == self.levels_ else {}
        width, (kinds, densities) = self.n_features_in_, self.fit_
        frame = self.coded(checks.query_frame(X, width, self.features_, levels, True, self.fills_))
        columns = list(frame.columns)
        for j, seen in zip(kinds.text, densities.levels):
            if set(map(type, columns[j])) != {str}:
                columns[j] = as_levels(columns[j], seen)
        frame = Frame(columns, frame.names, frame.levels)
        check_kinds(frame, set(kinds.text))
        return frame

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        kinds = kinds_of(X)
        self._fit_summaries(kinds, summarised(kinds, X, y))

    def _fit_summaries(self, kinds: Kinds, found: Mapping[Label, ClassSummary]) -> None:
        self.labels_ = checks.classes_of(list(found))
        ordered = [found[label] for label in self.labels_]
        ordered = [k._replace(mean=k.mean.recentred()) for k in ordered]
        counts = [k.n for k in ordered]
        try:
            densities = Densities(self._given_priors() or class_priors(counts), ordered)
        except TooFewRows as error:
            raise refusals.too_few_rows(self.labels_, counts, error, "a variance") from None
        except SingularCovariance as error:
            error.column = kinds.numbers[error.column]
            remedy = "use LDA, which pools the classes"
            raise refusals.singular(self, self.labels_, error, remedy) from None
        levels = sum(map(len, densities.levels))
        what = f"the shares of {levels:,} levels in {len(counts):,} classes"
        check_cells(levels * len(counts), what, "leave out the text column with the most levels")
        self.fit_ = Fit(kinds, densities)

    def notices(self) -> list[str]:
        names = listing(self.predictors_[j] for j in self.dropped_)
        return [f"dropped {names} as constant"] if names else []

    @classmethod
    def fold_shortcuts(cls, candidates: Sequence[Any], folds: Folds) -> Iterable[Iterable[Part]]:
        return [model._by_merging(folds) for model in candidates]

    def _by_merging(self, folds: Folds) -> Iterator[Part]:
        """Each fold is summarised once, and an analysis set is the other folds, merged."""
        X = folds.coded(self)
        kinds, own_rows = kinds_of(X), list(map(X.take, folds.rows))
        own = [summarised(kinds, rows, y) for rows, y in zip(own_rows, folds.actual)]
        spare = summarised(kinds, X.take(folds.spare_rows), pick(folds.y, folds.spare_rows))
        for f, summaries in enumerate(all_but_each(merge, own, spare)):
            if f not in folds.absent:
                fitted = self.for_columns(X)
                fitted._fit_summaries(kinds, summaries)
                yield Part(folds.rows[f], fitted._answers(own_rows[f]), fitted.dropped_)

    def estimates(self) -> dict[str, Any]:
        return {n: getattr(self, f"{n}_") for n in ("priors", "means", "variances", "shares")}

    def estimate_tables(self) -> list[Block]:
        (kinds, densities), classes = self.fit_, self.labels_
        numbers, text = kinds.split(self.predictors_)
        blocks = [priors_table(classes, self.priors_)]
        if numbers:
            means = [k.mean.value() for k in densities.summaries]
            sds = [list(map(sqrt, row)) for row in densities.variances]
            blocks.append(by_predictor("Group means", means, classes, numbers))
            blocks.append(by_predictor("Group standard deviations", sds, classes, numbers))
        for j, (name, levels) in enumerate(zip(text, densities.levels)):
            if len(levels) > MAX_LEVELS_SHOWN:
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
        classes = self.fit_.densities.summaries
        return {
            **means_state(classes),
            "text": self.fit_.kinds.text,
            "squares": [k.squares for k in classes],
            "levels": [[dict(sorted(counts.items())) for counts in k.levels] for k in classes],
        }

    def _restore(self, **saved: Any) -> None:
        n, anchors, offsets, text, squares, levels = saved.values()
        kinds = Kinds(sorted(set(range(self.n_features_in_)) - set(text)), text)
        expect((len(anchors[0]), len(levels[0])) == tuple(map(len, kinds)), "text")
        summaries = map(ClassSummary, n, map(Mean, anchors, offsets), squares, levels)
        self._fit_summaries(kinds, dict(zip(self.labels_, summaries)))

    def _reference(self, X: Matrix, y: Sequence[Label], exact: Exact) -> Reference:
        kept = self._kept()
        return self._reference_to(naive_bayes.fit([[x[j] for j in kept] for x in X], y), exact)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        (kinds, densities), distributions = self.fit_, []
        for k, variances in zip(densities.summaries, densities.variances):
            normals = list(map(naive_bayes.Normal, exact_mean(k.mean, exact), exact(variances)))
            shares = [
                {level: exact(counts[level] + 1) / (k.n + len(levels)) for level in levels}
                for counts, levels in zip(k.levels, densities.levels)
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


def summarised(kinds: Kinds, X: Frame, y: Sequence[Label]) -> dict[Label, ClassSummary]:
    groups = checks.columns_by_class(X, y)
    return {label: summarise(*kinds.split(columns)) for label, columns in groups.items()}


def kinds_of(X: Frame) -> Kinds:
    """Each column is of the kind of its first row."""
    is_text = [isinstance(column[0], str) for column in X.columns]
    columns = range(len(is_text))
    kinds = Kinds([j for j in columns if not is_text[j]], [j for j in columns if is_text[j]])
    check_kinds(X, set(kinds.text))
    numeric = [[1.0] if text else column for text, column in zip(is_text, X.columns)]
    checks.check_squarable(Frame(numeric, X.names))
    return kinds


def check_kinds(X: Frame, text: Collection[int]) -> None:
    for j, column in enumerate(X.columns):
        if any(issubclass(kind, str) != (j in text) for kind in set(map(type, column))):
            i = next(i for i, cell in enumerate(column) if isinstance(cell, str) != (j in text))
            problem = f"{quote(column[i])} is in a column of {'text' if j in text else 'numbers'}"
            raise DiscrimError("bad-value", f"row {i}, {column_name(X.names, j)}: {problem}")


def as_levels(cells: Sequence[Any], levels: Sequence[str]) -> Sequence[Any]:
    """Numbers as the levels that stand for them, if every level is a number or a truth value.

    >>> as_levels([1.0, 0.0], ["False", "True"]), as_levels([4.0, 5.0], ["4", "6"])
    (['True', 'False'], ['4', '5.0'])
    """
    truth_values = {"False": "0", "True": "1"}
    try:
        by_value = {float(truth_values.get(level, level)): level for level in levels}
    except ValueError:
        return cells
    return [by_value.get(cell, str(cell)) for cell in cells]
