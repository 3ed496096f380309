"""The Hessian H + R of the logistic loss, factored, for turning gradients into steps.

Any positive definite approximation to H leads to the same maximum, only in more steps. So an old H
can be used again, and a sample of a tall table's rows can stand for them all. Where H is too large
to hold or to factor soon, a block for each class replaces it.
"""

from __future__ import annotations

from collections.abc import Callable

from ..linalg import ROUNDING, Matrix, Vector, minus
from .design import Design
from .level_blocks import MIN_LEVELS, factored
from .likelihood import Likelihood

Solve = Callable[[Vector], Vector]  # from a gradient to a step

MAX_COEFFICIENTS = 1000  # for which H is held whole
QUICK_COEFFICIENTS = 200  # for which H is quick to factor
FIRM_RIDGE = 1e-4  # of each column's sum of squares; with less, blocks take too many steps
TERMS_PER_COEFFICIENT = 150  # in a sampled H; each step then leaves about a tenth of the error


class Hessian:
    """At the log-odds `eta`. `H` is the unpenalised Hessian there, if known or sampled already."""

    def __init__(
        self,
        likelihood: Likelihood,
        eta: Matrix,
        H: Matrix | None = None,
        tolerance: float = ROUNDING,
    ) -> None:
        self.likelihood = likelihood
        if needs_blocks(likelihood):
            blocks = likelihood.information_by_class(eta)
        else:
            blocks = [likelihood.penalised(H or likelihood.information(eta))]
        self.factors = [factored(block, likelihood.design, tolerance) for block in blocks]

    def solve(self, gradient: Vector) -> Vector:
        """With blocks, each class takes its step as if the others were held fixed."""
        if len(self.factors) == 1:
            return self.factors[0].solve(gradient)
        rows = self.likelihood.rows(gradient)
        by_class = [[-sum(entries) for entries in zip(*rows)], *rows]
        first, *steps = [factor.solve(g) for factor, g in zip(self.factors, by_class)]
        return [entry for step in steps for entry in minus(step, first)]


def is_too_large(likelihood: Likelihood) -> bool:
    """Whether there are too many coefficients, not counting intercepts, to hold H whole."""
    return likelihood.K > 2 and likelihood.size - likelihood.K + 1 > MAX_COEFFICIENTS


def needs_blocks(likelihood: Likelihood) -> bool:
    """Whether H is too large, or else is slow to factor and has a ridge that lets blocks serve."""
    design, K = likelihood.design, likelihood.K
    if is_too_large(likelihood):
        return True
    if K == 2 or (K - 1) * (design.width - many_levels(design)) <= QUICK_COEFFICIENTS:
        return False
    shares = [
        r / design.lengths[a] ** 2 for a, b, r in likelihood.R if a == b and design.lengths[a]
    ]
    return not sample_size(likelihood) and min(shares, default=0) > FIRM_RIDGE


def many_levels(design: Design) -> int:
    return len(design.levels) if len(design.levels) >= MIN_LEVELS else 0


def sample_size(likelihood: Likelihood) -> int:
    """The number of H's terms to sample, or 0 if a sample would not do or would save little."""
    design, K, size = likelihood.design, likelihood.K, TERMS_PER_COEFFICIENT * likelihood.size
    is_tall = design.n * (K * (K - 1) // 2) > 3 * size
    return size if is_tall and not is_too_large(likelihood) else 0


def costs(likelihood: Likelihood, sample: int = 0) -> tuple[float, float]:
    """Roughly the nanoseconds to compute and factor H, and those of one step."""
    design, K = likelihood.design, likelihood.K
    n, dense = design.n, len(design.dense)
    sparse = sum(len(column.rows) for column in design.sparse.values()) / n  # in a row
    if needs_blocks(likelihood):
        grams, factors, d = K, K, design.width
    else:
        grams, factors, d = K * (K - 1) // 2, 1, likelihood.size
    term = 200 + 90 * dense + 3 * dense**2 + 30 * sparse * (dense + 5)
    terms = 50 * grams * n + 1.5 * sample * term if sample else grams * n * term
    rest = d - d // design.width * many_levels(
        design
    )  # the coefficients that `level_blocks` leaves
    factor, solve = 4.5 * rest**2 * d + 200 * d * d, 26 * rest * d + 2000 * d
    hessian = terms + 200 * grams * design.width**2 + factors * factor
    step = (K - 1) * n * (300 + 15 * dense + 60 * sparse) + factors * solve
    return hessian, step
