"""Newton's method for logistic regression, with cheaper steps where H is dear (SPEC 5.1).

Each step is H⁻¹g. Where finding and factoring H costs as much as many gradients, one factor serves
for that many steps, corrected by what they show of the curvature (limited-memory BFGS).
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from math import sqrt
from operator import add

from ..factor import Singular
from ..linalg import Matrix, Vector, minus
from .design import dot
from .hessian import Curvature, Solve, cost_in_steps
from .likelihood import Likelihood
from .separation import step_separates

SETTLED = 1e-7  # one of Newton's steps this small in the log-odds leaves about its square
SETTLED_ROUGHLY = 1e-12  # any other step leaves about its own size
MEMORY = 12  # the steps that correct a factor
CHEAP = 12  # the cost of H, in steps, below which a fit from nothing finds it at every step
AFFORDABLE = 1000  # coefficients, for which H can still be factored if blocks fail


class NoMaximum(ArithmeticError):
    """The classes are separated along `direction`, or H is lost in rounding.

    In that case the rows that matter may just lie far from the centres. `row` is one of them.
    """

    def __init__(self, direction: Vector, row: int | None = None) -> None:
        self.direction, self.row = direction, row


class Search:
    """From `theta` to the maximum. `path` is θ wherever H was found, and at the end."""

    curvature: Curvature  # the last that was found
    most_factors = 20  # a search that needs more is better begun again in the safest way

    def __init__(
        self, likelihood: Likelihood, theta: Vector, blocks: bool, eta: Matrix | None = None
    ) -> None:
        self.likelihood, self.theta, self.blocks = likelihood, theta, blocks
        self.eta = eta or likelihood.log_odds(theta)
        self.patience = max(cost_in_steps(likelihood, blocks), 3)  # the steps that a factor serves
        self.solve: Solve | None = None  # this and the gradient may be set before the first step
        self.gradient: Vector = []
        self.path: list[Vector] = []
        self.history: deque[tuple[Vector, Vector, float]] = deque(maxlen=MEMORY)
        self.lengths: list[float] = []  # of each step, in standard errors
        self.moves: list[float] = []  # the most that each step taken has changed any log-odds

    def steps(self) -> Iterator[Vector]:
        """Each step, before it is taken."""
        likelihood, age = self.likelihood, 0
        self.gradient = self.gradient or likelihood.gradient(self.theta, self.eta)
        while True:
            exact = False
            if not self.solve or (age > self.patience and self._far_to_go()):
                self.path.append(self.theta)
                self.solve, age = self.renewed().solver(), 0
                exact = not self.blocks
            step = self._corrected(self.solve)
            self.lengths.append(sqrt(abs(dot(step, self.gradient))))
            yield step
            change = likelihood.log_odds(step)
            largest = largest_size(change)
            suspect = exact and not likelihood.R and largest > 0.5
            if suspect and step_separates(likelihood, self.eta, change):
                raise NoMaximum(step)
            tolerance = SETTLED if exact else SETTLED_ROUGHLY
            if largest < tolerance or settled(change, self.eta, tolerance):
                self._move(self.theta, self.eta, step, change, 1.0)
                self.path.append(self.theta)
                return
            self._take(step, change, largest)
            age += 1

    def _far_to_go(self) -> bool:
        """Whether, at the rate of late, a new factor would save more steps than it costs."""
        *_, earlier, _, last = 0.0, 0.0, *self.lengths
        if not self.patience or last >= earlier:
            return True
        return bool(self.moves[-1] * (last / earlier) ** (self.patience / 2) > SETTLED_ROUGHLY)

    def renewed(self, H: Matrix | None = None) -> Curvature:
        """The curvature where the search now stands."""
        self.history.clear()
        if len(self.path) <= self.most_factors:
            with suppress(Singular):  # the rows that still have any weight lie in a plane
                self.curvature = Curvature(self.likelihood, self.eta, self.blocks, H)
                return self.curvature
        tops = list(map(max, *self.likelihood.probabilities(self.eta)))
        raise NoMaximum(self.theta, tops.index(min(tops)))

    def _corrected(self, solve: Solve) -> Vector:
        """The two loops of limited-memory BFGS. With no history, just H⁻¹g."""
        gradient, shares = self.gradient, []
        for step, fall, bend in reversed(self.history):
            shares.append(dot(step, gradient) / bend)
            gradient = moved(gradient, fall, -shares[-1])
        result = solve(gradient)
        for step, fall, bend in self.history:
            result = moved(result, step, shares.pop() - dot(fall, result) / bend)
        return result

    def _move(self, theta: Vector, eta: Matrix, step: Vector, change: Matrix, size: float) -> None:
        self.theta = moved(theta, step, size)
        self.eta = [moved(e, c, size) for e, c in zip(eta, change)]

    def _take(self, step: Vector, change: Matrix, largest: float) -> None:
        """Take the step, halved for as long as it overshoots."""
        likelihood, theta, eta = self.likelihood, self.theta, self.eta
        size, slope = 1.0, dot(self.gradient, step)
        while True:
            self._move(theta, eta, step, change, size)
            gradient = likelihood.gradient(self.theta, self.eta)
            if dot(gradient, step) >= 0 or size * largest < SETTLED_ROUGHLY:  # still downhill
                break
            if size * largest <= 1:  # the loss is near enough a parabola
                if dot(gradient, step) > -0.9 * slope:
                    break
            elif likelihood.loss(self.theta, self.eta) <= likelihood.loss(theta, eta) * (1 + 1e-14):
                break
            size /= 2
        taken, fall = [size * s for s in step], minus(self.gradient, gradient)
        if (bend := dot(taken, fall)) > 0:
            self.history.append((taken, fall, bend))
        self.gradient = gradient
        self.moves.append(size * largest)


def from_zero(likelihood: Likelihood, blocks: bool) -> Search:
    """The finished search. If H is cheap, its path is every one of Newton's steps."""
    search = Search(likelihood, [0.0] * likelihood.size, blocks)
    if blocks and likelihood.size <= AFFORDABLE:  # they are slow beside a ridge that is faint
        with suppress(NoMaximum):
            deque(search.steps(), maxlen=0)
            return search
        return from_zero(likelihood, blocks=False)
    search.most_factors = 1000  # a far outlier gains one unit of log-odds a step, down to −745
    if not blocks and search.patience < CHEAP / min(likelihood.K - 1, 2):
        search.patience = 0
    deque(search.steps(), maxlen=0)
    if likelihood.K == 2 or not likelihood.R:  # H at the maximum gives the standard errors
        search.renewed()
    return search


def largest_size(change: Matrix) -> float:
    return max([max(max(c), -min(c)) for c in change])


def settled(change: Matrix, eta: Matrix, tolerance: float) -> bool:
    """Whether no score changes against its row's top one by this share of their gap, or of 1."""
    zeros = [0.0] * len(eta[0])
    for changes, scores in zip(zip(zeros, *change), zip(zeros, *eta)):
        top = max(scores)
        shift, rounding = changes[scores.index(top)], 1e-15 * top
        for c, score in zip(changes, scores):
            if abs(c - shift) > tolerance * max(1, top - score) + rounding:
                return False
    return True


def moved(start: Vector, direction: Vector, size: float) -> Vector:
    if size == 1:
        return list(map(add, start, direction))
    return [a + size * d for a, d in zip(start, direction)]
