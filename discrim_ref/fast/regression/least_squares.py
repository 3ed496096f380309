"""`maths.least_squares` on a design whose columns are far from dependent (SPEC 5.5)."""

from __future__ import annotations

from collections.abc import Sequence
from operator import add

from ...maths.linalg import identity
from ..linalg import Cholesky, Vector, minus
from .basis import Penalty, penalty_times
from .design import Design


def solve(
    design: Design, y: Vector, factor: Cholesky, R: Penalty, held: Sequence[int] = ()
) -> tuple[Vector, Vector]:
    """θ and every row's residual, from the rows that are not `held` out.

    The normal equations lose twice as many digits as the data do. Solving them again for the
    residuals (iterative refinement) wins those back.
    """
    centre = sorted(y)[len(y) // 2]
    theta = [0.0] * design.width
    residuals = y = [v - centre for v in y]
    for _ in range(2):
        used = list(residuals)
        for i in held:
            used[i] = 0.0
        step = factor.solve(minus(design.transposed_times(used), penalty_times(R, theta)))
        theta = list(map(add, theta, step))
        residuals = minus(y, design.times(theta))
    return [centre + theta[0], *theta[1:]], residuals


def leverages(design: Design, factor: Cholesky) -> list[float]:
    """h_i = z_iᵀ(ZᵀZ + R)⁻¹z_i. Left out of the fit, row i has the residual e_i / (1 − h_i)."""
    h = [0.0] * design.n
    for row in zip(*map(factor.forward, identity(design.width))):  # the rows of L⁻¹
        h = [total + v * v for total, v in zip(h, design.times(row))]
    return h
