"""The Hessian H + R of the logistic loss, factored, for turning gradients into steps.

Any positive definite approximation to H leads to the same maximum, only in more steps. So an old H
can be rescaled and used again, and a sample of a tall table's rows can stand for them all. Where H
is too large to hold, a block for each class replaces it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import sqrt
from operator import mul

from ..linalg import ROUNDING, Cholesky, Matrix, Vector, minus
from .likelihood import Likelihood

Solve = Callable[[Vector], Vector]  # from a gradient to a step

MAX_COEFFICIENTS = 1000  # for which H is held whole
TERMS_PER_COEFFICIENT = 150  # in a sampled H; each step then leaves about a tenth of the error


class Hessian:
    """At the log-odds `eta`. `H` is the unpenalised Hessian there, if it is already known."""

    def __init__(
        self,
        likelihood: Likelihood,
        eta: Matrix,
        H: Matrix | None = None,
        tolerance: float = ROUNDING,
    ) -> None:
        self.likelihood, self.eta = likelihood, eta
        if needs_blocks(likelihood):
            self.factors = list(map(Cholesky, likelihood.information_by_class(eta)))
        else:
            self.factors = [
                Cholesky(likelihood.penalised(H or likelihood.information(eta)), tolerance)
            ]

    @cached_property
    def diagonal(self) -> Matrix:
        return self.likelihood.diagonal(self.eta)

    def solver(self) -> Solve:
        return self._joined([factor.solve for factor in self.factors])

    def rescaled(self, other: Likelihood, diagonal: Matrix) -> Solve:
        """An approximate solver for other rows or another ridge, given the diagonal of their H."""
        ours = self.likelihood.penalised_diagonal(self.diagonal)
        pairs = zip(ours, other.penalised_diagonal(diagonal))
        scales = [[sqrt(a / b) for a, b in zip(*pair)] for pair in pairs]
        if len(self.factors) == 1:
            scales = [[scale for row in scales[1:] for scale in row]]
        return self._joined(list(map(scaled_solver, self.factors, scales)))

    def _joined(self, solvers: list[Solve]) -> Solve:
        """With blocks, each class takes its step as if the others were held fixed."""

        def solve(gradient: Vector) -> Vector:
            rows = self.likelihood.rows(gradient)
            by_class = [[-sum(entries) for entries in zip(*rows)], *rows]
            first, *steps = [solver(g) for solver, g in zip(solvers, by_class)]
            return [entry for step in steps for entry in minus(step, first)]

        return solve if len(solvers) > 1 else solvers[0]


def scaled_solver(factor: Cholesky, D: Vector) -> Solve:
    """g → D A⁻¹ D g"""
    return lambda g: list(map(mul, D, factor.solve(list(map(mul, D, g)))))


def needs_blocks(likelihood: Likelihood) -> bool:
    """Whether there are too many coefficients, not counting intercepts, to hold H whole."""
    return likelihood.K > 2 and likelihood.size - likelihood.K + 1 > MAX_COEFFICIENTS


def sample_size(likelihood: Likelihood) -> int:
    """The number of H's terms to sample, or 0 if a sample would not do or would save little."""
    design, K, size = likelihood.design, likelihood.K, TERMS_PER_COEFFICIENT * likelihood.size
    is_tall = design.n * (K * (K - 1) // 2) > 3 * size
    return size if is_tall and not needs_blocks(likelihood) else 0


def costs(likelihood: Likelihood, sample: int = 0) -> tuple[float, float]:
    """Roughly the nanoseconds to compute and factor H, and those of one step."""
    design, K = likelihood.design, likelihood.K
    n, dense = design.n, len(design.dense)
    sparse = sum(len(cells.rows) for cells in design.sparse) / n  # in a row
    if needs_blocks(likelihood):
        grams, factors, d = K, K, design.width
    else:
        grams, factors, d = K * (K - 1) // 2, 1, likelihood.size
    term = 200 + 90 * dense + 3 * dense**2 + 30 * sparse * (dense + 5)
    terms = 50 * grams * n + 1.5 * sample * term if sample else grams * n * term
    hessian = terms + 200 * grams * design.width**2 + factors * (4.5 * d**3 + 200 * d * d)
    step = (K - 1) * n * (300 + 15 * dense + 60 * sparse) + factors * (26 * d * d + 2000 * d)
    return hessian, step
