"""Telling gradient descent that stops early from a wrong gradient.

The code's rate and number of steps are out of reach, but the data can stand in for them.
Multiplying the columns by c, or repeating each of them c² times, changes no right prediction and
makes each step on the slopes c² times as long. So one table is put to the code in many units:

- A right gradient reaches the right slopes in some units, from any start. A wrong one does in none.
- Descent fails on large and nearly collinear columns, where a direct solver does not.

The intercept's step cannot be lengthened, so it need only move in the right direction.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache

from ..conformance.protocol import Answer, Ask, Case, is_finite_number, is_list
from ..maths import logistic
from ..maths.arithmetic import Matrix, Vector
from ..maths.linalg import dot, minus, times, transpose

MODELS = ("logistic", "linear")
OUTPUTS = ["proba", "predict"]

# The second class's rows. Mirror images make the first, so that the right intercept is 0. They were
# searched for: descent on them is quick, and the direction of the slopes is off by 0.25 or more
# with least squares, with the squared error of the sigmoid, or without a column or an end row.
HALF = [
    [3, 1, 0, 8], [-1, -5, -3, -3], [-3, 1, 1, 3], [3, 2, 2, 0], [2, 0, 1, 1],
    [-9, 9, 3, 5], [0, 8, 0, -3], [3, 7, 3, -3], [-2, 5, -3, 1], [-3, -5, 5, -1],
]  # fmt: skip
ROWS = [[sign * x for x in row] for row in HALF for sign in (1, -1)]
TARGETS = [1, 0] * len(HALF)
TOLERANCE = 0.12  # of the slopes; loose enough for stochastic descent, and for a stopping rule
LEAD = 5  # a query's log-odds, which outweigh an intercept that is still near its start
HEIGHT = 1000  # For least squares, the targets 0 and 1 become ∓HEIGHT, which dwarfs any start.
UNITS = [2.0**power for power in range(-5, 7)]  # for rates from 1e-6 to 1
COPIES = [8, 64]  # for code that standardises the columns, and so undoes their units


def descent_limits(ask: Ask, op: str) -> list[str]:
    """["not-converged"] if that is shown, with "no-intercept" if there is none; otherwise []."""
    queries = [*ROWS, *_beside_the_boundary()]

    def recoded(change: Callable[[Vector], Vector]) -> tuple[Matrix, Vector, Matrix]:
        return list(map(change, ROWS)), TARGETS, list(map(change, queries))

    def asked(tables: Sequence[tuple[Matrix, Vector, Matrix]]) -> list[tuple[Vector, Vector]]:
        cases = [_case(op, i, *table) for i, table in enumerate(tables)]
        answers = ask(cases).answers
        return [_read(case, answers.get(case.id)) for case in cases]

    # Those on which descent diverges come last, since a loop that waits for it may never end.
    in_units = [recoded(lambda x, c=c: [c * v for v in x]) for c in UNITS]  # type: ignore[misc]
    collinear = recoded(lambda x: [1000 * x[0], *(1000 * x[0] + 10 * v for v in x[1:])])
    fits = asked([*_intercept_tables(), *in_units, collinear])
    below, above, even, swapped = (labels or numbers for numbers, labels in fits[:4])
    *errors, collinear_error = (_error_in_slopes(*fit) for fit in fits[4:])
    if collinear_error < TOLERANCE:
        return []
    if min(errors) > TOLERANCE and math.isclose(errors[0], errors[-1], rel_tol=0.1):
        repeated = [recoded(lambda x, m=m: list(x) * m) for m in COPIES]  # type: ignore[misc]
        errors = [_error_in_slopes(*fit) for fit in asked(repeated)]
    if min(errors) > TOLERANCE:
        return []
    if _mean(above) - _mean(below) > 0.002:
        # With even classes, only a cut-off other than one half predicts one class everywhere.
        return ["not-converged"] if 0 < _mean([*even, *swapped]) < 1 else []
    # Without an intercept, x and −x get opposite answers, unless x is so small that they round.
    is_odd = all(abs(_mean(values[: len(values) // 2]) - 0.5) < 1e-6 for values in (below, above))
    return ["no-intercept", "not-converged"] if is_odd else []


@cache
def _beside_the_boundary() -> Matrix:
    """Rows of the second class and the first in turn, that pin down the slopes' direction."""
    X = [list(map(float, row)) for row in ROWS]
    _, *w = logistic.fit(X, TARGETS).beta
    length, rows = math.sqrt(dot(w, w)), []
    for j in range(len(w)):
        along = [(i == j) - w[j] * w_i / length**2 for i, w_i in enumerate(w)]  # the boundary
        for far in (LEAD / TOLERANCE / length, -LEAD / TOLERANCE / length):
            row = [far * a + LEAD * w_i / length**2 for a, w_i in zip(along, w)]
            rows += [row, [-x for x in row]]
    return rows


def _intercept_tables() -> list[tuple[Matrix, Vector, Matrix]]:
    """Columns too small to matter, with few rows in the second class, most, and half (twice)."""
    X = [[x / 10**5 for x in row] for row in ROWS]
    queries = [[sign * 10 / 1.5**i] * len(X[0]) for i in range(44) for sign in (1, -1)]
    few = [int(i in (0, 4)) for i in range(len(X))]
    return [(X, y, queries) for some in (few, TARGETS) for y in (some, [1 - t for t in some])]


def _case(op: str, number: int, X: Matrix, targets: Vector, queries: Matrix) -> Case:
    y = [HEIGHT * (2.0 * t - 1) if op == "linear" else "ab"[t] for t in targets]
    given = {"X": X, "y": y, "params": {}, "queries": queries}
    want = ["predict"] if op == "linear" else OUTPUTS
    return Case(f"descent-{op}-{number}", op, "", "5.1", "core", op, given, want, {}, {})


def _read(case: Case, answer: Answer | None) -> tuple[Vector, Vector]:
    """The fitted values and the predicted classes, on the scale of 0 to 1. Either may be empty."""
    outputs, n = answer.outputs if answer else {}, len(case.input["queries"])
    lists = {name: values for name, values in outputs.items() if is_list(values, n)}
    proba, predicted = (lists.get(name, []) for name in OUTPUTS)
    if case.op == "linear":
        is_usable = all(map(is_finite_number, predicted))
        return [(v / HEIGHT + 1) / 2 for v in predicted] if is_usable else [], []
    if not all(is_list(row, 2) and is_finite_number(row[1]) for row in proba):
        return [], []
    numbers = [row[1] for row in proba]
    return numbers, [label == "b" for label in predicted] or [p > 0.5 for p in numbers]


def _error_in_slopes(numbers: Vector, labels: Vector) -> float:
    """The gradient Xᵀ(y − fitted) as a share of its size at the start, plus the wrong labels."""
    if not (numbers or labels):
        return math.inf

    def gradient(fitted: Vector) -> float:
        return float(max(map(abs, times(transpose(ROWS), minus(TARGETS, fitted)))))

    n = len(ROWS)
    left = gradient(numbers[:n]) / gradient([0.5] * n) if numbers else 0
    return left + sum(label == i % 2 for i, label in enumerate(labels[n:]))


def _mean(values: Vector) -> float:
    return sum(values) / len(values) if values else math.nan
