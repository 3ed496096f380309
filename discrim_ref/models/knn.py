"""K nearest neighbours, for classes and for numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal, getcontext
from functools import cache, partial
from math import inf
from typing import Any, ClassVar, NamedTuple

from ..blocks import Block
from ..errors import DiscrimError
from ..fast.knn.leave_one_out import left_out
from ..fast.knn.search import NeighbourSearch
from ..fast.knn.votes import ClassTargets, EveryK, Neighbourhood, NumberTargets, Targets
from ..inputs import checks, parameters
from ..inputs.frame import Frame, pick
from ..inputs.parameters import STANDARDIZE, Parameter
from ..maths.arithmetic import Label, Matrix, log
from ..maths.exact import context
from ..text import figure
from .answers import Answers
from .base import Classifier, Contender, Model, Regressor
from .folds import Folds, Part
from .reference import Exact, Reference
from .saved_state import State, expect, labels, numbers
from .work import Size

WEIGHTS = ("equal", "distance")
MIN_SHARING = 5  # folds; with fewer, an index for each is quicker than one over the whole table


class Neighbour(NamedTuple):
    """A training row that counts towards a prediction. A query's shares sum to 1."""

    row: int
    distance: float
    share: float


class Fit(NamedTuple):
    rows: Frame  # filled and coded
    y: list[Any]
    classes: list[Label]  # none in regression
    search: NeighbourSearch


class KNN(Model):
    """What the two models share, which is nearly everything."""

    k = Parameter(
        5,
        partial(parameters.whole, least=1),
        "the number of neighbours",
        always_noted=True,
        usual=range(1, 31),
        counts_rows=True,
    )
    standardize = STANDARDIZE
    weights = Parameter(
        "equal",
        lambda name, value: WEIGHTS[parameters.one_of(f"choice of {name}", value, WEIGHTS)],
        "equal, or distance to weigh each neighbour by 1/d",
        "weighted by {value}",
    )
    every_level = True  # so that all levels of a text column are equally far apart
    max_exact_predictors = 1000
    saved_fields: ClassVar = {"rows": numbers("n", "p"), "y": labels("n")}

    fit_: Fit

    @property
    def rows_(self) -> Frame:
        """The training rows, with text coded as 0/1."""
        return self.fit_.rows.take(range(len(self.fit_.rows)))

    @property
    def y_(self) -> list[Any]:
        """Their targets."""
        return list(self.fit_.y)

    @property
    def scales_(self) -> list[float]:
        """What each column is divided by: 1, or its standard deviation (0 if it is ignored)."""
        constant = 0.0 if self.params_["standardize"] else 1.0
        return [s if s < inf else constant for s in self.fit_.search.metric.divisors]

    @property
    def stored_rows(self) -> int:
        return len(self.fit_.y)

    def kneighbors(self, X: Any) -> list[list[Neighbour]]:
        """For each row of X: who voted, nearest first. A tie for last place gives more than k."""
        queries = zip(*self.queries(X).columns)
        search, k = self.fit_.search, self.params_["k"]
        return [list(map(Neighbour._make, search.voters(query, k))) for query in queries]

    def _learn(self, X: Frame, y: Sequence[Any], classes: list[Label]) -> None:
        check_k(self.params_["k"], len(X))
        search = search_of(classes, self.params_["standardize"], self.params_["weights"], X, y)
        self.fit_ = Fit(X, list(y), classes, search)

    def _answers(self, X: Frame) -> Answers:
        k, search = self.params_["k"], self.fit_.search
        every_k = EveryK(search.neighbourhoods(zip(*X.columns), k), [k], search.targets.width)
        return answers_for(k, every_k, self.fit_.classes)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        return self._reference(exact(self.fit_.rows), self.fit_.y, exact)

    def _reference(self, X: Matrix, y: Sequence[Any], exact: Exact) -> Reference:
        from ..maths import arithmetic, estimates, knn

        k, standardize, classes = self.params_["k"], self.params_["standardize"], self.fit_.classes
        variances = estimates.variances(X) if standardize and len(X) > 1 else []
        targets = y if classes else exact(y)

        def answer(query: Sequence[float]) -> dict[str, Any]:
            x = exact(query)
            if standardize:
                d2 = keeping_ties([knn.standardized_distance(row, x, variances) for row in X])
            else:
                d2 = [knn.squared_distance(row, x) for row in X]
            shares = knn.shares(d2, k)
            if self.params_["weights"] == "distance":
                shares = knn.by_distance(shares, d2)
            nearest = list(map(arithmetic.sqrt, sorted(d2)[:k]))
            found = {"squared_distances": d2, "distances": nearest, "shares": shares}
            if not classes:
                return {**found, "predict": knn.average(targets, shares)}
            votes = knn.vote(y, shares)
            return {**found, "proba": list(votes.values()), "predict": knn.winner(votes, y, d2)}

        return Reference(knn, (X, targets), exact, {"classes": classes} if classes else {}, answer)

    def estimate_tables(self) -> list[Block]:
        rows = [[name, figure(s or None)] for name, s in zip(self.predictors_, self.scales_)]
        scales = Block("Standard deviations that the columns are divided by", rows, header=False)
        return [scales] if self.params_["standardize"] else []

    def state(self) -> State:
        return {"rows": list(self.fit_.rows), "y": self.fit_.y}

    def _restore(self, **saved: Any) -> None:
        rows, classes = saved["rows"], getattr(self, "labels_", [])
        y = self.checked_targets(saved["y"], len(rows))
        self._fit(Frame(list(zip(*rows)), self.predictors_ if self.features_ else None), y)
        expect(self.fit_.classes == classes, "y")

    @classmethod
    def contenders(cls, X: Frame, y: Sequence[Any]) -> list[Contender]:
        grid = {"k": [*cls.k.usual, 45, 60]}
        return [Contender(cls(standardize=s), grid) for s in (False, True)]

    @classmethod
    def brief_contenders(cls, X: Frame, y: Sequence[Any]) -> list[Contender]:
        return [Contender(model, {"k": cls.k.usual}) for model, _ in cls.contenders(X, y)]

    def work(self, size: Size) -> float:
        """Building the index, and searching it."""
        search = 50_000 + 1_200 * size.coded + size.rows * min(size.columns, 30)
        return 250 * size.rows * size.coded + size.queries * search

    @classmethod
    def fold_shortcuts(cls, candidates: Sequence[Any], folds: Folds) -> Iterable[Iterable[Part]]:
        """Candidates that differ only in k share one search, for the largest k."""

        @cache
        def searched(standardize: bool, weights: str) -> EveryK:
            same = (m for m in candidates if (m.standardize, m.weights) == (standardize, weights))
            ks = [int(model.k) for model in same if model.k <= folds.fewest_rows]
            search = partial(search_of, folds.classes, standardize, weights)
            found = held_out_neighbourhoods(candidates[0], max(ks), folds, search)
            return EveryK(found, ks, len(folds.classes) or 1)

        def all_rows(model: Any) -> Iterator[Part]:
            check_k(model.k, folds.fewest_rows)
            every_k = searched(model.standardize, model.weights)
            yield Part(folds.assessed_rows, answers_for(model.k, every_k, folds.classes))

        return map(all_rows, candidates)


class KNNClassifier(KNN, Classifier):
    """The k nearest training rows vote. `standardize` first gives each column a spread of 1.

    Read the method in maths/knn.py. This class gets the same answers from fast/knn/search.py and
    fast/knn/votes.py.

    >>> KNNClassifier(k=1).fit([0.1, 0.3], ["a", "b"]).predict_proba([0.2])
    [[0.5, 0.5]]
    >>> KNNClassifier(k=2, weights="distance").fit([1, 5], ["a", "b"]).predict_proba([2])
    [[0.75, 0.25]]
    """

    name, title = "knn", "KNN"
    aliases = ("knn", "neighb")

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        self.labels_ = checks.classes_of(y)
        self._learn(X, y, self.labels_)


class KNNRegressor(KNN, Regressor):
    """The mean of the k nearest training rows' targets.

    Read the method in maths/knn.py. This class gets the same answers from fast/knn/search.py and
    fast/knn/votes.py.

    >>> KNNRegressor(k=4).fit([26, 28, 28, 29, 33, 35], [35, 33, 37, 41, 44, 44]).predict([30])
    [38.75]
    """

    name, title = "knn-regression", "KNN regression"
    aliases = ("knn", "neighb")

    def _fit(self, X: Frame, y: Sequence[float]) -> None:
        self._learn(X, y, [])


def keeping_ties(d2: list[Any]) -> list[Any]:
    """Sums of quotients that are equal on paper differ in the last digits of a Decimal."""
    shorter = context(getcontext().prec * 3 // 4)
    return [shorter.plus(d) if isinstance(d, Decimal) else d for d in d2]


def answers_for(k: int, every_k: EveryK, classes: Sequence[Label]) -> Answers:
    if not classes:
        return Answers(every_k.means(k)[0])

    def log_columns() -> Matrix:
        cached_log = cache(log)  # shares of k votes take few values
        return [list(map(cached_log, column)) for column in every_k.means(k)]

    predictions = list(pick(classes, every_k.winners(k)))
    return Answers(
        predictions, classes, lambda: list(map(list, zip(*every_k.means(k)))), log_columns
    )


def search_of(
    classes: list[Label], standardize: bool, weights: str, X: Frame, y: Sequence[Any]
) -> NeighbourSearch:
    targets: Targets = (
        ClassTargets(checks.class_numbers(classes, y), len(classes))
        if classes
        else NumberTargets(y)
    )
    return NeighbourSearch(X.columns, targets, bool(standardize), weights == "distance")


def check_k(k: int, n: int) -> None:
    if k > n:
        problem = f"k is {k}, but there are only {n} rows to learn from; use a smaller k"
        raise DiscrimError("bad-parameter", problem)


# Cross-validation, with as few searches as the folds allow.


def held_out_neighbourhoods(
    model: Model, k: int, folds: Folds, search_of: Callable[[Frame, Sequence[Any]], NeighbourSearch]
) -> list[Neighbourhood]:
    """For each assessed row, its neighbourhood among the rows outside its fold."""
    found: dict[int, Neighbourhood] = {}
    n = len(folds.assessed_rows)
    # Skipping over more rows than this in a shared index is slower than building a new one.
    small = [rows for rows in folds.rows if len(rows) ** 2 <= max(len(folds.y) / 3, 4)]
    if len(small) >= MIN_SHARING:
        for row, neighbourhood in left_out(search_of(folds.coded(model), folds.y), k, small):
            found[row] = neighbourhood
            folds.progress(len(found) / n)
    for f, rows in enumerate(folds.rows):
        if rows[0] not in found:
            X, y, queries = folds.split(model, f)
            found.update(zip(rows, search_of(X, y).neighbourhoods(zip(*queries.columns), k)))
            folds.progress(len(found) / n)
    return list(map(found.__getitem__, folds.assessed_rows))
