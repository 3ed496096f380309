"""Mistakes in nearest neighbours (SPEC 6)."""

from __future__ import annotations

import sys
from collections.abc import Callable
from fractions import Fraction
from statistics import median
from typing import Any

from ..conformance.exact.fits import Job
from ..inputs.frame import pick
from ..maths import estimates
from ..maths.arithmetic import Label, Labels, Matrix, Number, Vector, sqrt
from ..maths.linalg import dot, minus, transpose
from ..models.reference import Exact
from .mistake import Function, Mistake, Steps, during_fit, replaced, with_job, with_params
from .scores import leaders

KNN = "knn knn-regression"


def recording_ties(ties: list[bool]) -> Steps:
    """Not a mistake: this records whether each choice of neighbours, or of a class, was tied."""

    def shares(original: Function, d2: Vector, k: int) -> Any:
        ties.append(len(set(sorted(d2)[k - 1 : k + 1])) < min(2, len(d2) - k + 1))
        return original(d2, k)

    def choice(original: Function, scores: Vector) -> Any:
        ties.append(len(leaders(dict(enumerate(scores)))) > 1)
        return original(scores)

    return {"knn.shares": shares, "probability.bayes_classifier": choice}


def distance(squared: Callable[[Vector], Number]) -> Steps:
    """Another distance, as its square, from the gaps in each column."""

    def standardized(original: Function, a: Vector, b: Vector, variances: Vector) -> Number:
        return squared(estimates.standardize(a, b, variances))

    return {
        "knn.squared_distance": lambda _, a, b: squared(minus(a, b)),
        "knn.standardized_distance": standardized,
    }


def cosine_distance(original: Function, a: Vector, b: Vector) -> Number:
    return round(1 - dot(a, b) / sqrt(dot(a, a) * dot(b, b)), 40) ** 2  # Rounding keeps its ties.


def standardized_first(job: Job) -> Job:
    """An angle depends on the origin, so the rows must be centred as well as scaled."""
    if not job.params.get("standardize"):
        return job
    means, variances = estimates.mean(job.X), estimates.variances(job.X)
    X, queries = (
        [estimates.standardize(x, means, variances) for x in rows] for rows in (job.X, job.queries)
    )
    return job._replace(X=X, queries=queries).with_params(standardize=False)


def fixed_k(k: int) -> Steps:
    return {"knn.shares": lambda original, d2, _: original(d2, min(k, len(d2)))}


def only_kth(original: Function, d2: Vector, k: int) -> Vector:
    nearer = original(d2, k - 1) if k > 1 else [0] * len(d2)
    return [k * a - (k - 1) * b for a, b in zip(original(d2, k), nearer)]


def first_rows(original: Function, d2: Vector, k: int) -> Any:
    return original(range(len(d2)), k)


def winner_among_voters(choose: Callable[[dict[Label, Number]], Labels]) -> Steps:
    """Let only the classes stand that `choose` takes from those with any vote."""

    def winner(original: Function, votes: dict[Label, Number], y: Labels, d2: Vector) -> Label:
        chosen = choose({label: vote for label, vote in votes.items() if vote})
        return original({label: int(label in chosen) for label in votes}, y, d2)

    return {"knn.winner": winner}


def sum_over(divisor: Callable[[int, int], int]) -> Steps:
    """Divide the sum of the neighbours' values by this function of k and n."""

    def steps(exact: Exact, job: Job) -> Steps:
        k, n = job.params.get("k", 5), len(job.y)
        return {"knn.average": lambda original, y, shares: original(y, shares) * k / divisor(k, n)}

    return during_fit(steps)


def unasked(steps: Steps, **params: Any) -> Steps:
    """A mistake in an option, in code that always uses that option."""
    inner: Function = steps.get("fits.fitted", lambda original, exact, job: original(exact, job))

    def fitted(original: Function, exact: Exact, job: Job) -> Any:
        return inner(original, exact, job.with_params(**params))

    return {**steps, "fits.fitted": fitted}


def other_k(change: int, over_k: bool) -> Steps:
    """Take more or fewer neighbours, and perhaps still divide by k."""

    def shares(original: Function, d2: Vector, k: int) -> Vector:
        taken = min(k + change, len(d2))
        return [share and share * taken / (k if over_k else taken) for share in original(d2, taken)]

    return {"knn.shares": shares}


def skipping_nearest(then: int) -> Steps:
    """Of the k + `then` nearest rows, leave out the first."""

    def shares(original: Function, d2: Vector, k: int) -> Vector:
        taken = min(k + then, len(d2))
        return [
            a and (taken * a - b) / (taken - 1)
            for a, b in zip(original(d2, taken), original(d2, 1))
        ]

    return {"knn.shares": shares}


def listed_distances(positions: Callable[[int], slice]) -> Steps:
    """Show the distances of the rows that were taken: for each k, these of the sorted ones."""

    def fitted(original: Function, exact: Exact, job: Job) -> Any:
        def distances() -> Matrix:
            found = original(exact, job.with_params(k=len(job.y)))
            return [row[positions(job.params.get("k", 5))] for row in found["distances"]()]

        return {**original(exact, job), "distances": distances}

    return {"fits.fitted": fitted}


def farthest(original: Function, d2: Vector, k: int) -> Any:
    return original([-d for d in d2], k)


def first_k(order: Callable[[int], Any]) -> Steps:
    """Sort the rows by distance and then in this order, and take k of them."""

    def shares(original: Function, d2: Vector, k: int) -> Vector:
        nearest = set(sorted(range(len(d2)), key=lambda i: (d2[i], order(i)))[:k])
        share, none = Fraction(1, k), Fraction(0)
        return [share if i in nearest else none for i in range(len(d2))]

    return {"knn.shares": shares}


def sorted_by_label(original: Function, exact: Exact, job: Job) -> Any:
    order = sorted(range(len(job.y)), key=job.y.__getitem__)
    found = original(exact, job._replace(X=pick(job.X, order), y=pick(job.y, order)))
    places = sorted(range(len(order)), key=order.__getitem__)
    return {**found, "shares": lambda: [pick(row, places) for row in found["shares"]()]}


def all_tied_rows(original: Function, d2: Vector, k: int) -> Vector:
    edge = sorted(d2)[k - 1]
    found: Vector = original(d2, sum(d <= edge for d in d2))
    return found


def vote_tie_to(choose: Callable[[Labels], Label]) -> Steps:
    """Settle a tied vote by the classes' names."""

    def winner(original: Function, votes: dict[Label, Number], y: Labels, d2: Vector) -> Label:
        return choose(leaders(votes))

    def position(original: Function, scores: Vector) -> Label:  # for mistakes that choose otherwise
        return choose(leaders(dict(enumerate(scores))))

    return {"knn.winner": winner, "probability.bayes_classifier": position}


def scaled_by(squares: Callable[[Vector, Matrix], Vector]) -> Steps:
    """Divide the columns by other spreads: their squares, from the variances and the rows."""

    def variances(original: Function, rows: Matrix) -> Vector:
        return squares(original(rows), rows)

    def standardize(original: Function, *args: Any, **given: Any) -> Any:
        with replaced({"estimates.variances": variances}):
            return original(*args, **given)

    in_a_fit = during_fit(lambda *_: {"estimates.variances": variances})
    return {**in_a_fit, "formulas.standardize": standardize}


def queries_standardized(scales: Callable[[Matrix, Matrix], tuple[Vector, Vector]]) -> Steps:
    """Standardise the queries by other means and variances, from their rows and those of X."""

    def fitted(original: Function, exact: Exact, job: Job) -> Any:
        if not job.params.get("standardize"):
            return original(exact, job)
        X, queries = exact(job.X), exact(job.queries)
        own = scales(queries, X)
        back = list(zip(estimates.mean(X), map(sqrt, estimates.variances(X))))
        scaled = [estimates.standardize(x, *own) for x in queries]
        moved = [[float(m + s * z) for z, (m, s) in zip(row, back)] for row in scaled]
        return original(exact, job._replace(queries=moved))

    return {"fits.fitted": fitted}


def population_ratio(queries: Matrix, X: Matrix) -> tuple[Vector, Vector]:
    """If both tables divide by their own n, only the ratio of the two changes is left."""
    m, n = len(queries), len(X)
    variances = [v * (m - 1) * n / (m * (n - 1)) for v in estimates.variances(queries)]
    return estimates.mean(queries), variances


BY_RANGE = scaled_by(lambda _, X: [(max(column) - min(column)) ** 2 for column in transpose(X)])
RAW_QUERIES = queries_standardized(lambda Q, X: ([0] * len(X[0]), [type(X[0][0])(1)] * len(X[0])))
BY_SQUARES = {"knn.by_distance": lambda original, shares, d2: original(shares, [d * d for d in d2])}
BY_DISTANCE = {
    "knn.by_distance": lambda original, shares, d2: original(shares, [1 / d for d in d2])
}

MISTAKES = [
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
        "other-distance", "6.1", KNN,
        "a distance that is not the Euclidean one",
        "It ranks the rows in another order.",
        "Square the gaps, add them up, and take the root.",
        named={
            "the largest gap": distance(lambda gaps: max(map(abs, gaps)) ** 2),
            "the cubes of the gaps": distance(lambda gaps: sum(abs(gap) ** 3 for gap in gaps)),
            "the cosine distance": {
                "knn.squared_distance": cosine_distance, **with_job(standardized_first)
            },
        },
        group="distance", rare=True,
    ),
    Mistake(
        "fixed-k", "6.2", KNN,
        "the same number of neighbours whatever k is",
        "The parameter k is not used, or something else stands in its place.",
        "Take the k nearest rows, for the k that was given.",
        defensible={str(k): fixed_k(k) for k in (3, 5, 7, 10)},
        named={"1": fixed_k(1), "all the rows": fixed_k(sys.maxsize)},
        group="neighbours", rare=True,
    ),
    Mistake(
        "wrong-rows-vote", "6.2", KNN,
        "other rows than the k nearest",
        "The order of the distances is lost, or an index stands where a slice belongs.",
        "Sort the rows by distance, and take the first k of that order.",
        named={
            "only the k-th nearest": {"knn.shares": only_kth},
            "the table's first k": {"knn.shares": first_rows},
        },
        group="neighbours", rare=True,
    ),
    Mistake(
        "equal-rows-skipped", "6.2", KNN,
        "skipping the rows at distance 0",
        "A training row that equals the query is taken for the query itself.",
        "Let every training row count. To test on those rows, leave each out of the fit.",
        {"knn.shares": lambda original, d2, k: original([d or 2 * max(d2) for d in d2], k)},
        group="neighbours", rare=True,
    ),
    Mistake(
        "votes-not-counted", "6.3", "knn",
        "choosing among the neighbours' classes, but not the commonest",
        "The classes' names are compared in place of their votes, or the order is reversed.",
        "Count each class's votes, and take the class with the largest count.",
        named={
            "the last in order": winner_among_voters(lambda votes: [max(votes)]),
            "the first in order": winner_among_voters(lambda votes: [min(votes)]),
            "the rarest": winner_among_voters(lambda v: leaders({c: -v[c] for c in v})),
        },
        group="decision", rare=True,
    ),
    Mistake(
        "neighbours-not-averaged", "6.4", "knn-regression",
        "dividing the sum of the neighbours' values by something other than k",
        "Every prediction is off by the same factor.",
        "Add up the k values, and divide by k.",
        named={
            "1": sum_over(lambda k, n: 1),
            "n": sum_over(lambda k, n: n),
            "k - 1": sum_over(lambda k, n: k - 1),
            "k + 1": sum_over(lambda k, n: k + 1),
        },
        rare=True,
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
        defensible={
            "": with_params(lambda _: {"standardize": True}),
            "by the ranges": unasked(BY_RANGE, standardize=True),
        },
        named={
            "the queries by their own mean": unasked(
                queries_standardized(population_ratio), standardize=True
            ),
        },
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
        BY_RANGE,
        group="spread",
    ),
    Mistake(
        "scaling-by-population-sd", "6.5", f"{KNN} standardize",
        "a standard deviation that divides by n",
        "All distances grow by the same factor, so the neighbours stay the same.",
        "Divide the sum of squares by n - 1.",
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
        RAW_QUERIES,
        unasked(RAW_QUERIES, standardize=True),
        group="standardize",
    ),
    Mistake(
        "always-weighted", "6.6", KNN,
        "weighting by distance without being asked to",
        "Nearer neighbours count for more, though the weights are to be equal.",
        "Give each of the k rows the share 1 / k, unless weights is \"distance\".",
        defensible={
            "": with_params(lambda _: {"weights": "distance"}),
            "by 1 / d^2": unasked(BY_SQUARES, weights="distance"),
        },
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
        BY_SQUARES,
    ),
    Mistake(
        "weights-grow-with-distance", "6.6", KNN,
        "weighting each neighbour by its distance",
        "The furthest of the neighbours then counts most.",
        "Give each the same weight; or 1 / d, if weights is \"distance\".",
        BY_DISTANCE,
        unasked(BY_DISTANCE, weights="distance"),
        group="weights", rare=True,
    ),
]  # fmt: skip
