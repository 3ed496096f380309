"""K nearest neighbours: ask the k training rows that lie nearest to x.

Six cars have these city and highway mileages. A seventh does 30 in the city.

>>> city, highway = [[26], [28], [28], [29], [33], [35]], [35, 33, 37, 41, 44, 44]
>>> nearest(city, [30], k=4)
[3, 1, 2, 4]
>>> simple_regress(city, highway, [30], k=4)  # (41 + 33 + 37 + 44) / 4
38.75
>>> simple_predict(city, ["low" if mpg < 40 else "high" for mpg in highway], [30], k=3)
'low'
"""

from __future__ import annotations

from collections import Counter
from fractions import Fraction

from .arithmetic import Label, Labels, Matrix, Number, Vector, sqrt
from .linalg import minus
from .probability import bayes_classifier

# The method: sort by distance, take k, and count.


def squared_distance(a: Vector, b: Vector) -> Number:
    """d² = sum_j (a_j − b_j)², which ranks the rows as the Euclidean distance d does  (SPEC 6.1)"""
    return sum(gap * gap for gap in minus(a, b))


def nearest(X: Matrix, x: Vector, k: int) -> list[int]:
    """The numbers of the k rows nearest to x, the nearest first."""
    in_order = sorted(range(len(X)), key=lambda i: squared_distance(X[i], x))
    return in_order[:k]


def simple_predict(X: Matrix, y: Labels, x: Vector, k: int) -> Label:
    """The commonest class among the k nearest rows."""
    votes = Counter(y[i] for i in nearest(X, x, k))
    [(label, _)] = votes.most_common(1)
    return label


def simple_regress(X: Matrix, y: Vector, x: Vector, k: int) -> Number:
    """The mean of y over the k nearest rows."""
    return sum(y[i] for i in nearest(X, x, k)) / k


# A refinement. If rows tie for the k-th place, `nearest` takes whichever comes first in the table.
# `predict` and `regress` let those rows share the place, and otherwise give the same answers.


def predict(X: Matrix, y: Labels, x: Vector, k: int) -> Label:
    """The commonest class among the k nearest rows, with ties shared."""
    d2 = [squared_distance(row, x) for row in X]
    return winner(vote(y, shares(d2, k)), y, d2)


def regress(X: Matrix, y: Vector, x: Vector, k: int) -> Number:
    """The mean of y over the k nearest rows, with ties shared."""
    d2 = [squared_distance(row, x) for row in X]
    return average(y, shares(d2, k))


def shares(d2: Vector, k: int) -> list[Fraction]:
    """Each row's share of the vote: 1/k if it is among the k nearest, else 0  (SPEC 6.2)

    Rows that tie for the last places divide them, so the order of the rows never matters.

    >>> [float(share) for share in shares([16, 4, 4, 1], k=2)]
    [0.0, 0.25, 0.25, 0.5]
    """
    edge = sorted(d2)[k - 1]
    places_left = k - sum(d < edge for d in d2)
    of_nearer, of_tied = Fraction(1, k), Fraction(places_left, k * d2.count(edge))
    return [of_nearer if d < edge else of_tied if d == edge else Fraction(0) for d in d2]


def vote(y: Labels, shares: list[Fraction]) -> dict[Label, Fraction]:
    """P(Y = c | x) = the sum of the shares of class c's rows  (SPEC 6.3)"""
    votes = dict.fromkeys(sorted(set(y)), Fraction(0))
    for label, share in zip(y, shares):
        votes[label] += share
    return votes


def winner(votes: dict[Label, Fraction], y: Labels, d2: Vector) -> Label:
    """The class with the most votes. A tie goes to the one with the nearest row  (SPEC 6.3)"""
    nearest_first = list(dict.fromkeys(label for _, label in sorted(zip(d2, y))))
    return nearest_first[bayes_classifier([votes[label] for label in nearest_first])]


def average(y: Vector, shares: list[Fraction]) -> Number:
    """ŷ = sum_i share_i y_i  (SPEC 6.4)"""
    # A Decimal cannot be multiplied by a Fraction, but by its two whole numbers it can.
    return sum(y_i * share.numerator / share.denominator for y_i, share in zip(y, shares))


# Two options: standardised columns, and more weight for the nearer rows.


def standardized_distance(a: Vector, b: Vector, variances: Vector) -> Number:
    """d² = sum_j (a_j − b_j)² / s_j², which ignores units and constant columns  (SPEC 6.5)"""
    return sum(gap * gap / s2 for gap, s2 in zip(minus(a, b), variances) if s2)


def by_distance(shares: list[Fraction], d2: Vector) -> list[Fraction]:
    """Weigh each share by 1/d. If any rows lie at distance 0, they alone count  (SPEC 6.6)

    >>> [float(share) for share in by_distance(shares([1, 9, 25], k=2), [1, 9, 25])]
    [0.75, 0.25, 0.0]
    """
    if 0 in d2:
        weights = [Fraction(1 if d == 0 else 0) for d in d2]
    else:
        weights = [s / Fraction(sqrt(d)) if s > 0 else Fraction(0) for s, d in zip(shares, d2)]
    total = sum(weights)
    return [weight / total for weight in weights]
