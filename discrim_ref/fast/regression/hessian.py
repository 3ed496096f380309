"""H + R, factored, for turning gradients of the logistic likelihood into steps.

Any positive definite stand-in for H leads to the same maximum, only in more steps. So where H is
dear, an old one is rescaled, or a block for each class takes its place.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import sqrt
from operator import mul

from ..factor import Factor
from ..linalg import Matrix, Vector, minus
from .likelihood import Likelihood

Solve = Callable[[Vector], Vector]  # from a gradient to a step

DEAR = 40  # the cost of H, in steps, above which blocks are quicker


class Curvature:
    """At these log-odds. `H` is the information there, if it is known."""

    def __init__(
        self, likelihood: Likelihood, eta: Matrix, blocks: bool, H: Matrix | None = None
    ) -> None:
        self.likelihood, self.eta = likelihood, eta
        if blocks:
            self.factors = list(map(Factor, likelihood.information_by_class(eta)))
        else:
            self.factors = [Factor(likelihood.penalised(H or likelihood.information(eta)))]

    @cached_property
    def diagonal(self) -> Matrix:
        return self.likelihood.diagonal(self.eta)

    def solver(self) -> Solve:
        return self._joined([factor.solve for factor in self.factors])

    def rescaled(self, other: Likelihood, diagonal: Matrix) -> Solve:
        """For other rows or another ridge, given the diagonal of their H."""
        ours = self.likelihood.penalised_diagonal(self.diagonal)
        pairs = zip(ours, other.penalised_diagonal(diagonal))
        scales = [[sqrt(a / b) for a, b in zip(*pair)] for pair in pairs]
        if len(self.factors) == 1:
            scales = [[scale for row in scales[1:] for scale in row]]
        return self._joined(list(map(between_scales, self.factors, scales)))

    def _joined(self, solvers: list[Solve]) -> Solve:
        """With blocks, each class moves as if the others stayed still."""

        def solve(gradient: Vector) -> Vector:
            rows = self.likelihood.rows(gradient)
            pulls = [[-sum(entries) for entries in zip(*rows)], *rows]
            first, *moves = [solver(pull) for solver, pull in zip(solvers, pulls)]
            return [entry for move in moves for entry in minus(move, first)]

        return solve if len(solvers) > 1 else solvers[0]


def between_scales(factor: Factor, D: Vector) -> Solve:
    """g → D A⁻¹ D g"""
    return lambda g: list(map(mul, D, factor.solve(list(map(mul, D, g)))))


def cost_in_steps(likelihood: Likelihood, blocks: bool) -> float:
    """The time to find and factor H, over that of a step without. The constants are nanoseconds."""
    design, K = likelihood.design, likelihood.K
    n, dense, sparse = design.n, len(design.dense), len(design.sparse_cells)
    grams, factors, d = (K, K, design.width) if blocks else (K * (K - 1) / 2, 1, likelihood.size)
    gram = n * (200 + 90 * dense + 3 * dense**2) + 30 * sparse * (dense + 5) + 200 * design.width**2
    step = (K - 1) * (n * (300 + 15 * dense) + 110 * sparse) + factors * (26 * d * d + 2000 * d)
    return (grams * gram + factors * (4.5 * d**3 + 200 * d * d)) / step


def blocks_suit(likelihood: Likelihood, ridge: float) -> bool:
    """Only a ridge that is not faint keeps the blocks close enough to H."""
    return likelihood.K > 2 and ridge >= 1e-3 and cost_in_steps(likelihood, False) > DEAR
