"""Starting a search for the logistic maximum near its end, and stopping once it has said enough."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, inf, log, sqrt

from ..factor import Factor
from ..linalg import Matrix, minus
from .design import Design
from .likelihood import Likelihood
from .newton import Search, largest_size, moved


def from_shares(likelihood: Likelihood, blocks: bool) -> Search:
    """From the fit with intercepts alone."""
    counts, width = [likelihood.y.count(k) for k in range(likelihood.K)], likelihood.design.width
    theta = [0.0] * likelihood.size
    theta[::width] = [log(n_k / counts[0]) for n_k in counts[1:]]
    return Search(likelihood, theta, blocks)


def resumed(last: Search, likelihood: Likelihood) -> Search:
    """From where a search over the same rows, with another ridge, ended."""
    search = Search(likelihood, last.theta, last.blocks, last.eta)
    search.curvature = last.curvature
    search.solve = last.curvature.rescaled(likelihood, likelihood.diagonal(search.eta))
    return search


class AllRows:
    """A search over all the rows, run until it is a good start for each of so many folds."""

    def __init__(self, search: Search, folds: int) -> None:
        self.search, likelihood = search, search.likelihood
        near = sqrt(likelihood.size / folds) / 10  # of the way to a typical fold's maximum
        for _ in search.steps():
            if likelihood.R and search.lengths[-1] < near and not likelihood.design.swamped:
                break
        self.H = [] if search.blocks else likelihood.information(search.eta)
        self.curvature = search.renewed(self.H)
        self.pull = likelihood.pull(search.eta)

    def without(self, fold: Likelihood, held: Design) -> Search:
        """The search for a fold. Without a ridge, `Singular` if H needed the held-out rows."""
        whole = self.search
        if fold.design is whole.likelihood.design:  # so take the held-out rows from each sum
            search = Search(fold, whole.theta, whole.blocks, whole.eta)
            part = Likelihood(held, [fold.y[i] for i in fold.held], fold.K, [])
            eta = at_rows(whole.eta, fold.held)
            search.gradient = minus(
                minus(self.pull, part.pull(eta)), fold.penalty_times(whole.theta)
            )
            if fold.R:
                sums: Matrix = list(map(minus, self.curvature.diagonal, part.diagonal(eta)))
            else:
                sums = list(map(minus, self.H, part.information(eta)))
        else:
            search = Search(fold, whole.theta, whole.blocks)
            sums = fold.diagonal(search.eta) if fold.R else fold.information(search.eta)
        if fold.R:
            search.solve = self.curvature.rescaled(fold, sums)
        else:
            search.solve = Factor(sums, beside=self.curvature.factors[0]).solve
        return search


def at_rows(eta: Matrix, rows: Sequence[int]) -> Matrix:
    return [[eta_k[i] for i in rows] for eta_k in eta]


def held_log_odds(search: Search, held: Design, exactly: bool) -> Matrix:
    """Those of the held-out rows: `exactly`, or near enough to know each row's class."""
    likelihood = search.likelihood
    for step in search.steps():
        if not exactly and (rate := convergence(search)) < 0.8:
            change = list(map(held.times, likelihood.rows(step)))
            eta = [moved(e, c, 1) for e, c in zip(at_rows(search.eta, likelihood.held), change)]
            size = search.moves[-1] * rate / 2 if search.moves else largest_size(change)
            if decided(eta, change, rate, size):
                return eta
    return at_rows(search.eta, likelihood.held)


def convergence(search: Search) -> float:
    """How much of a step the next one is; or 1, while it is not sure that there is a maximum.

    Towards a separation, Newton's step moves some log-odds by 1 or more. Since H was found, no
    row's weight can have fallen by more than e to the power of how far its log-odds have moved.
    """
    likelihood, moves, lengths = search.likelihood, search.moves, search.lengths
    if likelihood.design.swamped and not (moves and moves[-1] < 1e-2):
        return 1.0  # while a far row is losing its weight, the others only seem to have settled
    if not moves:  # with many rows to a coefficient, a first step goes most of the way
        return 0.5 if likelihood.R and len(likelihood.y) >= 10 * likelihood.size else 1.0
    if not likelihood.R and moves[-1] > exp(-2 * sum(moves)) / 2:
        return 1.0
    before = moves[-2] if len(moves) > 1 else inf
    return max(lengths[-1] / lengths[-2], moves[-1] / before) if lengths[-2] else 0.0


def decided(eta: Matrix, change: Matrix, rate: float, size: float) -> bool:
    """Whether each row's leading class is ahead by many times what the steps left could undo.

    Those add up to about rate / (1 − rate) of this step's `size`. A row of a rare level converges
    more slowly than the rest, so its own change counts for far more.
    """
    leads, shifts, zeros = [], [], [0.0] * len(eta[0])
    for scores, changes in zip(zip(zeros, *eta), zip(zeros, *change)):
        *_, second, first = sorted(range(len(scores)), key=scores.__getitem__)
        leads.append(scores[first] - scores[second])
        shifts.append(abs(changes[first] - changes[second]))
    doubt = max(*shifts, size) * max(1, 6 * rate / (1 - rate)) + 1e-9
    return all(lead > doubt + 15 * shift for lead, shift in zip(leads, shifts))
