"""The matrix routines for any input: checks around `maths.linalg` (SPEC 2.1, 2.2)."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from math import isinf, prod, sqrt
from typing import Any

from .errors import DiscrimError
from .fast.collinearity.redundant_columns import dependent_columns
from .inputs import checks
from .inputs.limits import check_predictors
from .maths import linalg
from .maths.arithmetic import Matrix
from .maths.exact import as_written, long_decimals

DIGITS = 60, 120


def cholesky(A: Any) -> list[list[float]]:
    """The lower triangular L with LLᵀ = A.

    >>> cholesky([[4, 2], [2, 10]])
    [[2.0, 0.0], [1.0, 3.0]]
    """
    rows = square(A)
    for i, row in enumerate(rows):
        for j in range(i):
            if abs(row[j] - rows[j][i]) > 1e-12 * sqrt(abs(row[i])) * sqrt(abs(rows[j][j])):
                problem = f"the matrix is not symmetric: A[{i}][{j}] differs from A[{j}][{i}]"
                raise DiscrimError("bad-value", problem)
    diagonal = [row[j] for j, row in enumerate(rows)]
    failed = [j for j, entry in enumerate(diagonal) if entry <= 0]
    failed = failed or dependent_columns(rows, [2e-8 * sqrt(entry) for entry in diagonal])
    if failed:
        problem = f"the matrix is not positive definite: column {failed[0]} has no positive pivot"
        raise DiscrimError("singular-covariance", problem)
    return [list(map(float, row)) for row in linalg.cholesky(rows)]


def determinant(A: Any) -> float:
    """|A|, which is exactly 0 for a singular matrix.

    >>> determinant([[17, 18], [18, 28.25]]), determinant([[1, 2, 3], [4, 5, 6], [7, 8, 9]])
    (156.25, 0.0)
    """
    rows = square(A)
    return floats([eliminate(rows, [[]] * len(rows))[0]])[0]


def inverse(A: Any) -> list[list[float]]:
    """A⁻¹.

    >>> inverse([[1, 2], [3, 4]])
    [[-2.0, 1.0], [1.5, -0.5]]
    """
    rows = square(A)
    return divide(rows, linalg.identity(len(rows)))


def solve(A: Any, b: Any) -> list[float]:
    """The x with Ax = b.

    >>> solve([[1, 2], [3, 4]], [5, 11])
    [1.0, 2.0]
    """
    rows = square(A)
    column = checks.numbers(checks.one_per_row(b, len(rows), "b"), "b")
    return [x for (x,) in divide(rows, [[b_i] for b_i in column])]


def square(A: Any) -> Matrix:
    rows = list(checks.training_frame(A).coded(every_level=True))
    check_predictors(len(rows[0]))
    if len(rows) != len(rows[0]):
        problem = f"the matrix has {len(rows)} rows and {len(rows[0])} columns; it must be square"
        raise DiscrimError("bad-shape", problem)
    return rows


def divide(A: Matrix, B: Matrix) -> list[list[float]]:
    det, quotient = eliminate(A, B)
    if not det:
        problem = "the matrix is singular: some column is a combination of the others"
        raise DiscrimError("singular-covariance", problem)
    return list(map(floats, quotient))


def eliminate(A: Matrix, B: Matrix) -> tuple[Decimal, Matrix]:
    """|A| and A⁻¹B for the decimals as written; |A| is 0 if A is singular.

    A singular matrix seldom leaves a pivot of exactly 0: it leaves rounding noise, and no fixed
    tolerance tells noise from a small pivot. But noise changes with the working precision and a
    real determinant does not, so the elimination runs at two precisions.
    """
    exact_A, exact_B = as_written(A, Decimal), as_written(B, Decimal)
    determinants = []
    for digits in DIGITS:
        with long_decimals(digits):
            try:
                pivots, quotient = linalg.eliminate(exact_A, exact_B)
            except ArithmeticError:
                return Decimal(0), []
            determinants.append(prod(pivots, start=Decimal(1)))
    with long_decimals():
        rough, fine = determinants
        return (fine, quotient) if abs(rough - fine) * 1000 < abs(fine) else (Decimal(0), [])


def floats(values: Sequence[Decimal]) -> list[float]:
    result = [float(value) + 0.0 for value in values]  # adding 0.0 turns −0.0 into 0.0
    if any(map(isinf, result)):
        raise DiscrimError("bad-value", "the answer is too large for a float; rescale the matrix")
    return result
