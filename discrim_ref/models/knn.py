"""K nearest neighbours, for classes and for numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from math import fsum, hypot
from typing import Any, NamedTuple

from ..errors import DiscrimError
from ..fast import every_k
from ..fast.search import Ring, Search
from ..maths import metrics, neighbours
from ..maths.metrics import Label
from . import inputs, parameters
from .answers import Answers
from .base import Classifier, Model
from .frame import Frame

Tally = Mapping[int, int]  # the number of rows of each class
MANY_QUERIES = 200  # from here on, counting the votes is worth its fast path


class Neighbour(NamedTuple):
    """A training row that had a say in a prediction. A query's shares sum to 1."""

    row: int
    distance: float
    share: float


class KNN(Model):
    """What the two models share: finding each query's nearest rings of training rows."""

    parameters = ("k", "standardize")
    _every_level = True  # so that all levels of a text column are equally far apart

    def __init__(self, k: int = 5, standardize: bool = False) -> None:
        self.k = k
        self.standardize = standardize

    def _checked_params(self) -> dict[str, Any]:
        return {
            "k": parameters.whole("k", self.k, least=1),
            "standardize": parameters.flag("standardize", self.standardize),
        }

    def _fit(self, X: Frame, y: Sequence[Any]) -> None:
        require_neighbours(self.params_["k"], len(X))
        self.search_ = Search(X.columns, self.params_["standardize"])
        self.y_ = list(y)

    @property
    def scales_(self) -> list[float]:
        """What each column is divided by: 1, or its standard deviation (0 if it is ignored)."""
        scales = dict(zip(self.search_.varying, self.search_.scales))
        constant = 0.0 if self.params_["standardize"] else 1.0
        return [scales.get(j, constant) for j in range(len(self.search_.columns))]

    def kneighbors(self, X: Any) -> list[list[Neighbour]]:
        """For each row of X: who voted, nearest first. A tie for last place gives more than k."""
        queries = zip(*self._queries(X).columns)
        search, k, scales = self.search_, self.params_["k"], self.scales_
        result = []
        for query in queries:
            rings = search.rings(query, k)
            numerators, denominator = neighbours.shares([len(search.rows(r)) for r in rings], k)
            voters = []
            for ring, numerator in zip(rings, numerators):
                x = min(search.points[i] for i in ring)
                distance = hypot(*[(a - b) / s for a, b, s in zip(x, query, scales) if s])
                share = numerator / denominator
                voters += [Neighbour(row, distance, share) for row in sorted(search.rows(ring))]
            result.append(voters)
        return result

    def _answers(self, X: Frame) -> Answers:
        return self._answers_for(self._nearby(X), [self.params_["k"]])[0]

    def _nearby(self, X: Frame) -> list[list[Any]]:
        """For each query, what its nearest rings say. Repeated queries and rings are done once."""
        search, k = self.search_, self.params_["k"]
        said: Callable[[Ring], Any] = cache(lambda ring: self._sum_up(search.rows(ring)))
        nearby = cache(lambda query: list(map(said, search.rings(query, k))))
        return list(map(nearby, zip(*X.columns)))

    def _sum_up(self, rows: Sequence[int]) -> Any:
        """What a prediction needs to know of the rows in one ring."""
        raise NotImplementedError

    def _answers_for(self, nearby: Sequence[Sequence[Any]], ks: Sequence[int]) -> list[Answers]:
        """The answers for each of several k, none of them larger than the model's own."""
        raise NotImplementedError


def require_neighbours(k: int, n: int) -> None:
    if k > n:
        problem = f"k is {k}, but there are only {n} rows to learn from; use a smaller k"
        raise DiscrimError("bad-parameter", problem)


def for_each_k(walks: Iterable[Sequence[Any]], ks: Sequence[int]) -> list[Sequence[Any]]:
    """From each query's answers at k = 1, 2, ..., all the queries' answers at each of `ks`."""
    by_k = list(zip(*walks))
    return [by_k[k - 1] for k in ks]


class KNNClassifier(KNN, Classifier):
    """The k nearest training rows vote. `standardize` first gives each column a spread of 1.

    >>> KNNClassifier(k=1).fit([0.1, 0.3], ["a", "b"]).predict_proba([0.2])
    [[0.5, 0.5]]
    """

    name, title = "knn", "KNN"

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        self.classes_ = inputs.classes_of(y)
        super()._fit(X, y)
        number = {label: c for c, label in enumerate(self.classes_)}
        self._numbers_ = [number[label] for label in y]
        self._lone_ = [{c: 1} for c in number.values()]  # shared by all rings of one row

    def _sum_up(self, rows: Sequence[int]) -> Tally:
        if len(rows) == 1:
            return self._lone_[self._numbers_[rows[0]]]
        tally: dict[int, int] = {}
        for i in rows:
            c = self._numbers_[i]
            tally[c] = tally.get(c, 0) + 1
        return tally

    def _answers_for(self, nearby: Sequence[Sequence[Tally]], ks: Sequence[int]) -> list[Answers]:
        classes, most = self.classes_, max(ks)
        winners: list[Sequence[int]]
        if len(ks) == 1 and len(nearby) < MANY_QUERIES:
            winners = [[neighbours.winner(neighbours.vote(tallies, most)) for tallies in nearby]]
        else:
            winners = for_each_k((every_k.winners(tallies, most) for tallies in nearby), ks)
        return [
            Answers([classes[c] for c in won], classes, partial(vote_shares, nearby, k, classes))
            for k, won in zip(ks, winners)
        ]


def vote_shares(
    nearby: Sequence[Sequence[Tally]], k: int, classes: Sequence[Label]
) -> list[list[float]]:
    votes = (neighbours.vote(tallies[:k], k) for tallies in nearby)
    return [[shares.get(c, 0.0) for c in range(len(classes))] for shares in votes]


class KNNRegressor(KNN):
    """The mean of the k nearest training rows' targets.

    >>> KNNRegressor(k=4).fit([26, 28, 28, 29, 33, 35], [35, 33, 37, 41, 44, 44]).predict([30])
    [38.75]
    """

    name, title = "knn-regression", "KNN regression"

    def score(self, X: Any, y: Any) -> float:
        """R²."""
        predictions = self.predict(X)
        r2 = metrics.r_squared(inputs.targets(y, len(predictions)), predictions)
        if r2 is None:
            raise DiscrimError("bad-value", "y is the same in every row, so R^2 is undefined")
        return r2

    def _sum_up(self, rows: Sequence[int]) -> tuple[int, float]:
        return len(rows), fsum([self.y_[i] for i in rows])

    def _answers_for(
        self, nearby: Sequence[Sequence[tuple[int, float]]], ks: Sequence[int]
    ) -> list[Answers]:
        most = max(ks)
        if len(ks) == 1:
            rings = (zip(*sums) for sums in nearby)
            return [Answers([neighbours.average(sizes, totals, most) for sizes, totals in rings])]
        walks = (every_k.averages(sums, most) for sums in nearby)
        return [Answers(list(averages)) for averages in for_each_k(walks, ks)]
