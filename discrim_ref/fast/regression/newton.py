"""Newton's method for logistic regression, with quasi-Newton steps where H is costly (SPEC 5.1).

Each step is H⁻¹g. Where computing and factoring H costs as much as many gradients, one factor
serves for that many steps, corrected by limited-memory BFGS (L-BFGS). H only steers the search, so
on a tall table it is sampled. The gradient, which decides where the search ends, is always exact.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from math import log, sqrt
from operator import add

from ..linalg import Matrix, Singular, Vector, minus, quick_dot
from .hessian import Hessian, Solve, costs, needs_blocks, sample_size
from .likelihood import Likelihood
from .separation import step_separates

# The search has converged once a step changes no log-odds by this much.
NEWTON_TOLERANCE = 1e-7  # a true Newton step leaves an error of about its square
QUASI_NEWTON_TOLERANCE = 1e-12  # any other step leaves about its own size
CONFIRMED = 1e-10  # a check on that, with room for rounding
MEMORY = 12  # the number of past steps that L-BFGS uses
CHEAP_HESSIAN = 12  # its cost in steps, below which a fit from zero computes it at every step
QUICK_HESSIAN = 3e7  # ... provided that it also takes under this many nanoseconds
EXTREME_SKEW = 1e4  # with such outliers, H changes too fast for an old one to be of use
MIN_SAMPLED_PIVOT = 1e-9  # below this, a sample has missed the only rows that fix some direction
MAX_SAMPLED = 3  # Hessians. Nearly separated classes need more, and then the exact H is quicker
FRESH_RATE = 0.15  # the share of the error that each step leaves, soon after a new H


class NoMaximum(ArithmeticError):
    """The classes are separated along `direction`, or H is singular in floats.

    In the second case the rows where the classes overlap may just lie far from the centres of the
    columns. `row` is one of those rows.
    """

    def __init__(self, direction: Vector, row: int | None = None) -> None:
        self.direction, self.row = direction, row


class Newton:
    """A search from `theta` to the maximum. `path` is θ wherever H was computed, and at the end."""

    hessian: Hessian  # the last that was computed
    damping = 0.0  # of a sampled H
    max_hessians = 20  # a warm start that needs more is given up, for a fit from zero

    def __init__(
        self, likelihood: Likelihood, theta: Vector, eta: Matrix | None = None, exact: bool = False
    ) -> None:
        self.likelihood, self.theta = likelihood, theta
        self.eta = eta or likelihood.log_odds(theta)
        self.sample = 0 if exact else sample_size(likelihood)  # how many of H's terms; 0 for all
        hessian_cost, step_cost = costs(likelihood, self.sample)
        self.steps_per_hessian = max(hessian_cost / step_cost, 2)
        self.solve: Solve | None = None  # a warm start sets this and the gradient beforehand
        self.gradient: Vector = []
        self.path: list[Vector] = []
        self.history: deque[tuple[Vector, Vector, float]] = deque(maxlen=MEMORY)  # s, y and sᵀy
        self.lengths: list[float] = []  # of each step, in standard errors
        self.last_change = 0.0  # the most that the last step changed any log-odds

    def finish(self) -> Newton:
        for _ in self.steps():
            pass
        return self

    def is_confirmed(self) -> bool:
        """Whether a finished search is at the maximum by Newton's own step, from the exact H."""
        self.sample, gradient = 0, self.likelihood.gradient(self.theta, self.eta)
        change = self.likelihood.log_odds(self.new_hessian().solve(gradient))
        return largest_entry(change) < CONFIRMED or is_negligible(change, self.eta, CONFIRMED)

    def steps(self) -> Iterator[Vector]:
        """Each step, before it is taken."""
        likelihood, age = self.likelihood, 0
        self.gradient = self.gradient or likelihood.gradient(self.theta, self.eta)
        while True:
            is_newton = False
            if not self.solve or (age > self.steps_per_hessian and self._converges_slowly()):
                self.path.append(self.theta)
                self.solve, age = self.new_hessian().solve, 0
                is_newton = not (self.sample or needs_blocks(likelihood))
            step = self._lbfgs_step(self.solve)
            self.lengths.append(sqrt(abs(quick_dot(step, self.gradient))))
            yield step
            change = likelihood.log_odds(step)
            largest = largest_entry(change)
            may_separate = age == 0 and not likelihood.R and largest > 0.5
            if may_separate and step_separates(likelihood, self.eta, change):
                raise NoMaximum(step)
            tolerance = NEWTON_TOLERANCE if is_newton else QUASI_NEWTON_TOLERANCE
            if largest < tolerance or is_negligible(change, self.eta, tolerance):
                self._move(self.theta, self.eta, step, change, 1.0)
                self.path.append(self.theta)
                return
            self._line_search(step, change, largest)
            age += 1

    def _converges_slowly(self) -> bool:
        """Whether, at the recent rate, a new H would save more steps than it costs."""
        *_, earlier, _, last = 0.0, 0.0, *self.lengths
        if not self.steps_per_hessian or not 0 < last < 0.99 * earlier:
            return True
        to_go = log(QUASI_NEWTON_TOLERANCE / self.last_change)
        saved = to_go / log(last / earlier) * 2 - to_go / log(FRESH_RATE)
        return saved > self.steps_per_hessian

    def new_hessian(self, H: Matrix | None = None) -> Hessian:
        """The Hessian at the current θ."""
        self.history.clear()
        if self.sample and len(self.path) > MAX_SAMPLED:
            hessian_cost, step_cost = costs(self.likelihood)
            self.sample = 0 if hessian_cost < CHEAP_HESSIAN * step_cost else self.sample
        if len(self.path) <= self.max_hessians:
            if self.sample and not H:
                with suppress(Singular):
                    return self._sampled_hessian()
                self.sample = 0
            with suppress(Singular):  # the rows that still have any weight lie in a plane
                self.hessian = Hessian(self.likelihood, self.eta, H)
                return self.hessian
        confidences = list(map(max, *self.likelihood.probabilities(self.eta)))
        raise NoMaximum(self.theta, confidences.index(min(confidences)))

    def _sampled_hessian(self) -> Hessian:
        """Damped for as long as the steps still lower the loss by much for each row."""
        likelihood = self.likelihood
        if self.lengths:
            self.damping = min(3 * self.lengths[-1] ** 2 / likelihood.design.n, 1)
        size = int(self.sample / (1 + 4 * self.damping))  # a damped H is rough in any case
        H = likelihood.sampled_information(self.eta, size, self.damping)
        self.hessian = Hessian(likelihood, self.eta, H, MIN_SAMPLED_PIVOT)
        return self.hessian

    def _lbfgs_step(self, solve: Solve) -> Vector:
        """The two-loop recursion of L-BFGS. With no history, it is just H⁻¹g."""
        q, alphas = self.gradient, []
        for s, y, sy in reversed(self.history):
            alphas.append(quick_dot(s, q) / sy)
            q = moved(q, y, -alphas[-1])
        step = solve(q)
        for s, y, sy in self.history:
            step = moved(step, s, alphas.pop() - quick_dot(y, step) / sy)
        return step

    def _move(self, theta: Vector, eta: Matrix, step: Vector, change: Matrix, size: float) -> None:
        self.theta = moved(theta, step, size)
        self.eta = [moved(e, c, size) for e, c in zip(eta, change)]

    def _line_search(self, step: Vector, change: Matrix, largest: float) -> None:
        """Take the step, halved for as long as it overshoots."""
        likelihood, theta, eta = self.likelihood, self.theta, self.eta
        size, first_slope = 1.0, quick_dot(self.gradient, step)
        while True:
            self._move(theta, eta, step, change, size)
            gradient = likelihood.gradient(self.theta, self.eta)
            slope = quick_dot(gradient, step)
            if slope >= 0 or size * largest < QUASI_NEWTON_TOLERANCE:  # the loss is still falling
                break
            if size * largest <= 1:  # the loss is nearly quadratic, so the slope shows its fall
                if slope > -0.9 * first_slope:
                    break
            elif likelihood.loss(self.theta, self.eta) <= likelihood.loss(theta, eta) * (1 + 1e-14):
                break
            size /= 2
        s, y = [size * entry for entry in step], minus(self.gradient, gradient)
        if (sy := quick_dot(s, y)) > 0:
            self.history.append((s, y, sy))
        self.gradient, self.last_change = gradient, size * largest


def from_intercepts(likelihood: Likelihood) -> Newton:
    """A search from the fit that ignores the predictors."""
    first, *others = map(likelihood.y.count, range(likelihood.K))
    theta = [0.0] * likelihood.size
    theta[:: likelihood.design.width] = [log(n_k / first) for n_k in others]
    search = Newton(likelihood, theta)
    search.damping = 1.0
    return search


def maximise(likelihood: Likelihood) -> Newton:
    """The finished search. If H is cheap and quick, its path is every one of Newton's steps.

    A large table first gets the quickest search. Only the careful one after that may refuse it.
    """
    has_errors = likelihood.K == 2 or not likelihood.R  # they need the exact H at the maximum
    hessian_cost, step_cost = costs(likelihood)
    is_large = hessian_cost > QUICK_HESSIAN and not needs_blocks(likelihood)
    if is_large and likelihood.design.skew < EXTREME_SKEW:
        with suppress(NoMaximum):
            search = from_intercepts(likelihood).finish()
            if not has_errors or search.is_confirmed():
                return search
    search = Newton(likelihood, [0.0] * likelihood.size, exact=True)
    search.max_hessians = 1000  # an extreme outlier gains one unit of log-odds a step, up to 745
    is_cheap = max(hessian_cost / step_cost, 3) < CHEAP_HESSIAN / min(likelihood.K - 1, 2)
    if is_cheap and not needs_blocks(likelihood):
        search.steps_per_hessian = 0
    search.finish()
    if has_errors:
        search.new_hessian()
    return search


def largest_entry(change: Matrix) -> float:
    return max([max(max(c), -min(c)) for c in change])


def is_negligible(change: Matrix, eta: Matrix, tolerance: float) -> bool:
    """Whether each gap to a row's top score changes by under this share of max(gap, 1)."""
    zeros = [0.0] * len(eta[0])
    for changes, scores in zip(zip(zeros, *change), zip(zeros, *eta)):
        top = max(scores)
        shift, rounding = changes[scores.index(top)], 1e-15 * top
        for c, score in zip(changes, scores):
            if abs(c - shift) > tolerance * max(1, top - score) + rounding:
                return False
    return True


def moved(start: Vector, direction: Vector, size: float) -> Vector:
    """start + size × direction"""
    if size == 1:
        return list(map(add, start, direction))
    return [a + size * d for a, d in zip(start, direction)]
