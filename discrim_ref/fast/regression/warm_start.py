"""Starting the search for the logistic maximum close to it, for each ridge and each fold.

Only the start differs from a fit from zero: every search that gives answers runs to convergence.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import sqrt

from ..linalg import Matrix, minus
from ..softmax import log_posterior_columns
from .basis import NEGLIGIBLE_RIDGE, Penalty
from .design import Design
from .hessian import Hessian, costs, needs_blocks
from .likelihood import Likelihood
from .newton import Newton, from_intercepts

MAX_SKEW = 10  # above this, a few outliers make up most of a column's sum of squares
COSTLY_HESSIAN = 30  # its cost in steps, above which even a poor old one is quicker
NEAR_TIE = 1e-10  # far above the difference between two converged searches


def resumed(last: Newton | None, likelihood: Likelihood) -> Newton:
    """From where the search at the last ridge ended, or else from the intercepts' own fit."""
    if last is None:
        return from_intercepts(likelihood)
    search = Newton(likelihood, last.theta, last.eta)
    if can_steer(last.hessian, likelihood):
        search.hessian, search.solve = last.hessian, last.hessian.solve
    return search


def can_steer(hessian: Hessian, likelihood: Likelihood) -> bool:
    """Whether the likelihood's ridge keeps its own H within a bounded factor of this one.

    An H that is far too large takes steps so small that they look like convergence.
    """
    old, new = diagonal(hessian.likelihood.R), diagonal(likelihood.R)
    return bool(new) and all(
        new[j] > NEGLIGIBLE_RIDGE * (likelihood.design.lengths[j] ** 2 + old[j]) for j in new
    )


def diagonal(R: Penalty) -> dict[int, float]:
    return {a: entry for a, b, entry in R if a == b}


class AllRows:
    """A search over all the rows, run until it is a good start for each of so many folds."""

    def __init__(self, search: Newton, folds: int) -> None:
        self.search, likelihood = search, search.likelihood
        near = sqrt(likelihood.size / folds) / 10  # of the way to a typical fold's maximum
        for _ in search.steps():
            if likelihood.R and search.lengths[-1] < near and likelihood.design.skew < MAX_SKEW:
                break
        exact_cost, step_cost = costs(likelihood)
        if exact_cost < 2 * folds * step_cost:  # a sampled H costs each fold about two more steps
            search.sample = 0
        self.hessian = search.new_hessian(None if likelihood.R else self.H)
        self.gradient = likelihood.unpenalised_gradient(search.eta)

    @cached_property
    def H(self) -> Matrix:
        return self.search.likelihood.information(self.search.eta)

    def without(self, fold: Likelihood, held: Design) -> Newton:
        """The search for a fold, or `Singular` if H needed the held-out rows."""
        whole = self.search
        search = Newton(fold, whole.theta, whole.eta)
        part = Likelihood(held, [fold.y[i] for i in fold.held], fold.K, [])
        eta = at_rows(whole.eta, fold.held)
        gradient = minus(self.gradient, part.unpenalised_gradient(eta))
        search.gradient = minus(gradient, fold.penalty_times(whole.theta))
        ours, theirs = diagonal(whole.likelihood.R), diagonal(fold.R)
        is_alike = all(theirs[j] < 2 * ours[j] for j in ours)  # not if a column became constant
        is_costly = search.steps_per_hessian > COSTLY_HESSIAN
        if (is_alike or is_costly) and can_steer(self.hessian, fold):
            search.solve = self.hessian.solve
        elif not (needs_blocks(fold) or needs_blocks(whole.likelihood)):
            H = fold.penalised(list(map(minus, self.H, part.information(eta))))
            search.solve = self.hessian.factors[0].downdated(H).solve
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
