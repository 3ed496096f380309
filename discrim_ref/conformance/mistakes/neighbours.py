"""Mistakes in nearest neighbours (SPEC 6)."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from statistics import median
from typing import Any

from ...inputs.frame import pick
from ...maths import estimates
from ...maths.arithmetic import Label, Labels, Matrix, Number, Vector, sqrt
from ...maths.linalg import minus, transpose
from ...maths.probability import TIE
from ...models.reference import Exact
from ..exact.fits import Job
from .mistake import Function, Mistake, Steps, during_fit, replaced, with_params

KNN = "knn knn-regression"


def recording_ties(ties: list[bool]) -> Steps:
    """Not a mistake: this records whether each choice of neighbours, and each vote, was tied."""

    def shares(right: Function, d2: Vector, k: int) -> Any:
        ties.append(len(set(sorted(d2)[k - 1 : k + 1])) < min(2, len(d2) - k + 1))
        return right(d2, k)

    def winner(right: Function, votes: dict[Label, Number], *more: Any) -> Label:
        ties.append(len(leaders(votes)) > 1)
        return right(votes, *more)

    return {"knn.shares": shares, "knn.winner": winner}


def leaders(votes: dict[Label, Number]) -> list[Label]:
    return [label for label, vote in votes.items() if float(max(votes.values()) - vote) <= TIE]


def distance(squared: Callable[[Vector], Number]) -> Steps:
    """Another distance, as its square, from the gaps in each column."""

    def standardized(right: Function, a: Vector, b: Vector, variances: Vector) -> Number:
        return squared(estimates.standardize(a, b, variances))

    return {
        "knn.squared_distance": lambda _, a, b: squared(minus(a, b)),
        "knn.standardized_distance": standardized,
    }


def other_k(change: int, over_k: bool) -> Steps:
    """Take more or fewer neighbours, and perhaps still divide by k."""

    def shares(right: Function, d2: Vector, k: int) -> Vector:
        taken = min(k + change, len(d2))
        return [share and share * taken / (k if over_k else taken) for share in right(d2, taken)]

    return {"knn.shares": shares}


def skipping_nearest(then: int) -> Steps:
    """Of the k + `then` nearest rows, leave out the first."""

    def shares(right: Function, d2: Vector, k: int) -> Vector:
        taken = min(k + then, len(d2))
        return [a and (taken * a - b) / (taken - 1) for a, b in zip(right(d2, taken), right(d2, 1))]

    return {"knn.shares": shares}


def listed_distances(positions: Callable[[int], slice]) -> Steps:
    """Show the distances of the rows that were taken: for each k, these of the sorted ones."""

    def fitted(right: Function, exact: Exact, job: Job) -> Any:
        def distances() -> Matrix:
            found = right(exact, job._replace(params={**job.params, "k": len(job.y)}))
            return [row[positions(job.params.get("k", 5))] for row in found["distances"]()]

        return {**right(exact, job), "distances": distances}

    return {"fits.fitted": fitted}


def farthest(right: Function, d2: Vector, k: int) -> Any:
    return right([-d for d in d2], k)


def first_k(order: Callable[[int], Any]) -> Steps:
    """Sort the rows by distance and then in this order, and take k of them."""

    def shares(right: Function, d2: Vector, k: int) -> Vector:
        nearest = set(sorted(range(len(d2)), key=lambda i: (d2[i], order(i)))[:k])
        share, none = Fraction(1, k), Fraction(0)
        return [share if i in nearest else none for i in range(len(d2))]

    return {"knn.shares": shares}


def sorted_by_label(right: Function, exact: Exact, job: Job) -> Any:
    order = sorted(range(len(job.y)), key=job.y.__getitem__)
    found = right(exact, job._replace(X=pick(job.X, order), y=pick(job.y, order)))
    places = sorted(range(len(order)), key=order.__getitem__)
    return {**found, "shares": lambda: [pick(row, places) for row in found["shares"]()]}


def all_tied_rows(right: Function, d2: Vector, k: int) -> Vector:
    edge = sorted(d2)[k - 1]
    found: Vector = right(d2, sum(d <= edge for d in d2))
    return found


def vote_tie_to(choose: Callable[[Labels], Label]) -> Steps:
    """Settle a tied vote by the classes' names."""

    def winner(right: Function, votes: dict[Label, Number], y: Labels, d2: Vector) -> Label:
        return choose(leaders(votes))

    return {"knn.winner": winner}


def scaled_by(squares: Callable[[Vector, Matrix], Vector]) -> Steps:
    """Divide the columns by other spreads: their squares, from the variances and the rows."""

    def variances(right: Function, rows: Matrix) -> Vector:
        return squares(right(rows), rows)

    def standardize(right: Function, *args: Any, **given: Any) -> Any:
        with replaced({"estimates.variances": variances}):
            return right(*args, **given)

    in_a_fit = during_fit(lambda *_: {"estimates.variances": variances})
    return {**in_a_fit, "formulas.standardize": standardize}


def queries_standardized(scales: Callable[[Matrix, Matrix], tuple[Vector, Vector]]) -> Steps:
    """Standardise the queries by other means and variances, from their rows and those of X."""

    def fitted(right: Function, exact: Exact, job: Job) -> Any:
        if not job.params.get("standardize"):
            return right(exact, job)
        X, queries = exact(job.X), exact(job.queries)
        own = scales(queries, X)
        back = list(zip(estimates.mean(X), map(sqrt, estimates.variances(X))))
        scaled = [estimates.standardize(x, *own) for x in queries]
        moved = [[float(m + s * z) for z, (m, s) in zip(row, back)] for row in scaled]
        return right(exact, job._replace(queries=moved))

    return {"fits.fitted": fitted}


def population_ratio(queries: Matrix, X: Matrix) -> tuple[Vector, Vector]:
    """If both tables divide by their own n, only the ratio of the two changes is left."""
    m, n = len(queries), len(X)
    variances = [v * (m - 1) * n / (m * (n - 1)) for v in estimates.variances(queries)]
    return estimates.mean(queries), variances


MISTAKES = [
    # The rules for ties come first, so that the mistakes below can build on them.
    Mistake(
        "ties-by-row-order", "6.2", KNN,
        "breaking distance ties by row order",
        "Of the rows tied at the k-th distance the earliest win, so shuffling matters.",
        "Let all the tied rows share the remaining places equally.",
        first_k(lambda i: i),
        level="convention", group="ties",
    ),
    Mistake(
        "ties-by-last-row", "6.2", KNN,
        "breaking distance ties in favour of later rows",
        "Of the rows tied at the k-th distance the latest win, so shuffling matters.",
        "Let all the tied rows share the remaining places equally.",
        first_k(lambda i: -i),
        level="convention", group="ties",
    ),
    Mistake(
        "ties-by-label", "6.2", KNN,
        "breaking distance ties by the rows' labels",
        "Sorting pairs of distance and label favours the first class, so renaming matters.",
        "Let all the tied rows share the remaining places equally.",
        {**first_k(lambda i: i), "fits.fitted": sorted_by_label},
        level="convention", group="ties",
    ),
    Mistake(
        "all-tied-rows-vote", "6.2", KNN,
        "a whole vote for every row tied at the k-th distance",
        "More than k rows then vote, as in R's class::knn, and the nearer ones count for less.",
        "Let all the tied rows share the remaining places equally.",
        {"knn.shares": all_tied_rows},
        level="convention", group="ties",
    ),
    Mistake(
        "vote-tie-to-first-class", "6.3", "knn",
        "giving a tied vote to the first class",
        "A tied vote is settled by the classes' names, so renaming them matters.",
        "Give it to the tied class with the nearest member first.",
        vote_tie_to(min),
        level="convention", group="tied vote",
    ),
    Mistake(
        "vote-tie-to-last-class", "6.3", "knn",
        "giving a tied vote to the last class",
        "A tied vote is settled by the classes' names, so renaming them matters.",
        "Give it to the tied class with the nearest member first.",
        vote_tie_to(max),
        level="convention", group="tied vote",
    ),
    Mistake(
        "manhattan-distance", "6.1", KNN,
        "the Manhattan distance",
        "The absolute gaps are added up, as when the root is taken before the sum.",
        "Square the gaps, add them up, and only then take the root.",
        distance(lambda gaps: sum(map(abs, gaps)) ** 2),
        group="distance",
    ),
    Mistake(
        "summed-before-squaring", "6.1", KNN,
        "adding up the gaps before squaring them",
        "Gaps of opposite signs cancel, so a far row can look near.",
        "Square each column's gap, and then add them up.",
        distance(lambda gaps: sum(gaps) ** 2),
        group="distance",
    ),
    Mistake(
        "last-column-left-out", "6.1", KNN,
        "distances without the last column",
        "The loop over the columns stops one short, as if the last held the label.",
        "X holds predictors only: use every column.",
        distance(lambda gaps: sum(gap * gap for gap in [*gaps[:-1], 0 * gaps[-1]])),
        group="distance",
    ),
    Mistake(
        "k-plus-one", "6.2", KNN,
        "k + 1 neighbours",
        "One row too many has a say.",
        "Take the rows at positions 0 to k - 1 in the order of distance.",
        other_k(+1, over_k=False),
        {**other_k(+1, over_k=False), **listed_distances(lambda k: slice(k + 1))},
        other_k(+1, over_k=True),
        group="neighbours",
    ),
    Mistake(
        "k-minus-one", "6.2", KNN,
        "k - 1 neighbours",
        "The k-th nearest row has no say.",
        "Take the rows at positions 0 to k - 1 in the order of distance.",
        other_k(-1, over_k=False),
        {**other_k(-1, over_k=False), **listed_distances(lambda k: slice(k - 1))},
        other_k(-1, over_k=True),
        group="neighbours",
    ),
    Mistake(
        "nearest-row-skipped", "6.2", KNN,
        "skipping the nearest row",
        "The list of neighbours starts at the second, as if the first were the query itself.",
        "Take the rows at positions 0 to k - 1 in the order of distance.",
        {**skipping_nearest(then=1), **listed_distances(lambda k: slice(1, k + 1))},
        skipping_nearest(then=1),
        {**skipping_nearest(then=0), **listed_distances(lambda k: slice(1, k))},
        group="neighbours",
    ),
    Mistake(
        "farthest-rows", "6.2", KNN,
        "the k farthest rows",
        "The rows are sorted by falling distance, or taken from the wrong end.",
        "Sort by rising distance, and take the first k.",
        {"knn.shares": farthest, **listed_distances(lambda k: slice(-1, -k - 1, -1))},
        {"knn.shares": farthest, **listed_distances(lambda k: slice(-k, None))},
        group="neighbours",
    ),
    Mistake(
        "median-of-neighbours", "6.4", "knn-regression",
        "the median of the neighbours' values",
        "The prediction is the middle value of the k, and not their mean.",
        "Add up the k values, and divide by k.",
        {"knn.average": lambda _, y, shares: median(v for v, share in zip(y, shares) if share)},
    ),
    Mistake(
        "always-standardized", "6.5", KNN,
        "standardising without being asked to",
        "The columns are scaled though the parameter standardize is false.",
        "Measure distances in the columns' own units, unless standardize is true.",
        with_params(lambda _: {"standardize": True}),
        group="standardize",
    ),
    Mistake(
        "never-standardized", "6.5", KNN,
        "ignoring the parameter standardize",
        "Distances stay in the columns' own units, so the widest column decides.",
        "Divide each column, in the rows and the queries, by its standard deviation in training.",
        with_params(lambda _: {"standardize": False}),
        group="standardize",
    ),
    Mistake(
        "scaling-by-variance", "6.5", f"{KNN} standardize",
        "dividing the columns by their variances",
        "That overcorrects: the narrowest column now decides.",
        "Divide by the standard deviation, which is the root of the variance.",
        scaled_by(lambda variances, _: [v * v for v in variances]),
        scaled_by(lambda variances, X: [(v * (len(X) - 1) / len(X)) ** 2 for v in variances]),
        group="spread",
    ),
    Mistake(
        "scaling-by-range", "6.5", KNN,
        "dividing the columns by their ranges",
        "Scaling to run from 0 to 1 lets the two most extreme rows set each column's weight.",
        "Divide by the standard deviation.",
        scaled_by(lambda _, X: [(max(column) - min(column)) ** 2 for column in transpose(X)]),
        group="spread",
    ),
    Mistake(
        "scaling-by-population-sd", "6.5", f"{KNN} standardize",
        "a standard deviation that divides by n",
        "All distances grow by the same factor, so the neighbours stay the same.",
        "Divide the sum of squares by n - 1 (in NumPy, ddof=1).",
        scaled_by(lambda variances, X: [v * (len(X) - 1) / len(X) for v in variances]),
        level="convention", group="spread",
    ),
    Mistake(
        "scaling-by-the-queries", "6.5", KNN,
        "standardising the queries by their own mean",
        "Rows and queries get different scales, and each answer depends on the other queries.",
        "Keep the training rows' means and standard deviations, and apply those to the queries.",
        queries_standardized(lambda Q, X: (estimates.mean(Q), estimates.variances(Q))),
        queries_standardized(population_ratio),
        queries_standardized(lambda Q, X: (estimates.mean(Q), estimates.variances(X))),
        group="standardize",
    ),
    Mistake(
        "queries-not-scaled", "6.5", KNN,
        "standardising the rows but not the queries",
        "Raw queries are compared with scaled rows.",
        "Keep the training rows' means and standard deviations, and apply those to the queries.",
        queries_standardized(lambda Q, X: ([0] * len(X[0]), [type(X[0][0])(1)] * len(X[0]))),
        group="standardize",
    ),
    Mistake(
        "always-weighted", "6.6", KNN,
        "weighting by distance without being asked to",
        "Nearer neighbours count for more, though the weights are to be equal.",
        "Give each of the k rows the share 1 / k, unless weights is \"distance\".",
        with_params(lambda _: {"weights": "distance"}),
        group="weights",
    ),
    Mistake(
        "never-weighted", "6.6", KNN,
        "ignoring the parameter weights",
        "Every neighbour counts the same, though the weights are to go by distance.",
        "Weight each neighbour by 1 / d, and divide by the sum of the weights.",
        with_params(lambda _: {"weights": "equal"}),
        group="weights",
    ),
    Mistake(
        "weights-by-squared-distance", "6.6", KNN,
        "weights of 1 / d^2",
        "The squared distance finds the same neighbours, but gives other weights.",
        "Take the root before the reciprocal.",
        {"knn.by_distance": lambda right, shares, d2: right(shares, [d * d for d in d2])},
    ),
]  # fmt: skip
