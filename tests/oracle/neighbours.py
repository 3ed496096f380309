"""Nearest neighbours by sorting exact squared distances (SPEC 6)."""

from fractions import Fraction

from .exact import matrix, require, sqrt, vector
from .linalg import dot
from .sample import classes_of, moments


class Neighbours:
    def __init__(self, X, y, k=5, standardize=False, deviations=frozenset(), scale_on=None):
        self.X, self.y, self.k, self.deviations = matrix(X), y, k, deviations
        require(len(X) == len(y), "bad-shape")
        require(isinstance(k, int) and 1 <= k <= len(X), "bad-parameter")
        self.weights = _reciprocal_variances(scale_on or X) if standardize else [1] * len(X[0])
        self._squares = {}

    def squares(self, x):
        key = tuple(x)
        if key not in self._squares:
            x = vector(x, len(self.weights))
            self._squares[key] = [
                dot(self.weights, [(a - b) ** 2 for a, b in zip(row, x)]) for row in self.X
            ]
        return self._squares[key]

    def distances(self, x):
        return [sqrt(square) for square in sorted(self.squares(x))[: self.k]]

    def shares(self, x):
        """Each row's chance of being among the first k after a shuffle and a stable sort, ÷ k."""
        squares, k = self.squares(x), self.k
        ranked = sorted(range(len(squares)), key=squares.__getitem__)
        if "ties-by-row-order" in self.deviations:
            return [Fraction(i in ranked[:k], k) for i in range(len(squares))]
        edge = squares[ranked[k - 1]]
        at_edge = Fraction(k - sum(s < edge for s in squares), squares.count(edge))
        return [(at_edge if s == edge else Fraction(s < edge)) / k for s in squares]


def _reciprocal_variances(X):
    _, scatter = moments(X)
    return [(len(X) - 1) / row[j] if row[j] else 0 for j, row in enumerate(scatter)]


class NeighbourVote(Neighbours):
    def __init__(self, X, y, **params):
        super().__init__(X, y, **params)
        self.classes = classes_of(X, y)

    def proba(self, x):
        shares = self.shares(x)
        return [dot(shares, [label == k for label in self.y]) for k in self.classes]

    def predict(self, x):
        votes = self.proba(x)
        leaders = [k for k, vote in zip(self.classes, votes) if vote == max(votes)]
        if "vote-tie-to-first-class" in self.deviations:
            return leaders[0]
        return min(pair for pair in zip(self.squares(x), self.y) if pair[1] in leaders)[1]


class NeighbourMean(Neighbours):
    def __init__(self, X, y, **params):
        super().__init__(X, vector(y), **params)

    def predict(self, x):
        return dot(self.shares(x), self.y)
