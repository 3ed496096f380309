"""Starting the search for the logistic maximum close to it, for each ridge and each fold.

Only the start differs from a fit from zero: every search that gives answers runs to convergence.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

from ..linalg import Matrix, minus
from ..softmax import log_posterior_columns
from .design import Design
from .likelihood import Likelihood
from .newton import Newton, from_intercepts

NEAR_TIE = 1e-9  # far above the difference between two converged searches


def resumed(last: Newton | None, likelihood: Likelihood) -> Newton:
    """From where the search at the last ridge ended, or else from the intercepts' own fit."""
    if last is None:
        return from_intercepts(likelihood)
    search = Newton(likelihood, last.theta, last.eta)
    search.hessian = last.hessian
    search.solve = last.hessian.rescaled(likelihood, likelihood.diagonal(search.eta))
    return search


class AllRows:
    """A search over all the rows, run until it is a good start for each of so many folds."""

    def __init__(self, search: Newton, folds: int) -> None:
        self.search, likelihood = search, search.likelihood
        near = sqrt(likelihood.size / folds) / 10  # of the way to a typical fold's maximum
        for _ in search.steps():
            if likelihood.R and search.lengths[-1] < near and not likelihood.design.has_outliers:
                break
        self.H = [] if likelihood.R else likelihood.information(search.eta)
        self.hessian = search.new_hessian(self.H)
        self.gradient = likelihood.unpenalised_gradient(search.eta)

    def without(self, fold: Likelihood, held: Design) -> Newton:
        """The search for a fold. Without a ridge, `Singular` if H needed the held-out rows."""
        whole = self.search
        if fold.design is whole.likelihood.design:  # so subtract the held-out rows from each sum
            search = Newton(fold, whole.theta, whole.eta)
            part = Likelihood(held, [fold.y[i] for i in fold.held], fold.K, [])
            eta = at_rows(whole.eta, fold.held)
            gradient = minus(self.gradient, part.unpenalised_gradient(eta))
            search.gradient = minus(gradient, fold.penalty_times(whole.theta))
            if fold.R:
                sums: Matrix = list(map(minus, self.hessian.diagonal, part.diagonal(eta)))
            else:
                sums = list(map(minus, self.H, part.information(eta)))
        else:
            search = Newton(fold, whole.theta)
            sums = fold.diagonal(search.eta) if fold.R else fold.information(search.eta)
        if fold.R:
            search.solve = self.hessian.rescaled(fold, sums)
        else:
            search.solve = self.hessian.factors[0].downdated(sums).solve
        return search


def at_rows(eta: Matrix, rows: Sequence[int]) -> Matrix:
    return [[eta_k[i] for i in rows] for eta_k in eta]


def held_out_scores(search: Newton) -> Matrix:
    """Finish a fold's search, and give each class's scores for the rows that it left out."""
    rows = search.likelihood.held
    return [[0.0] * len(rows), *at_rows(search.finish().eta, rows)]


def has_near_tie(scores: Matrix) -> bool:
    """Whether a row's class, or the order of two rows, could depend on where a search started.

    Such scores are usually equal on paper. A fit from zero keeps the symmetry that makes them so.

    >>> has_near_tie([[0, 0, 0], [1.0, 1.0, 2.0]]), has_near_tie([[0, 0], [1.0, 1.0 + 1e-12]])
    (False, True)
    """
    if any(top - second < NEAR_TIE for *_, second, top in map(sorted, zip(*scores))):
        return True
    for column in log_posterior_columns(scores) if len(scores[0]) > 1 else ():
        ranked = sorted(set(column))
        if any(b - a < NEAR_TIE * -a for a, b in zip(ranked, ranked[1:])):
            return True
    return False
