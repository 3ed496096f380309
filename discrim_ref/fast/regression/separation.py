"""Whether the classes are separated, so that the likelihood has no maximum (SPEC 5.4)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from math import hypot

from ..factor import Factor, Singular
from ..linalg import Matrix, Vector
from .basis import centred
from .design import Design, usual_size
from .likelihood import Likelihood, from_pairs

STILL = 1e-7  # a change in the log-odds that is only what is left of converging


def column_separates(column: Vector, rows_by_class: Sequence[Sequence[int]]) -> bool:
    """Whether some cut leaves every class whole. A level that some class lacks is such a column.

    >>> column_separates([0, 0, 0, 1], [[0, 1], [2, 3]])
    True
    """
    parts = [[column[i] for i in rows] for rows in rows_by_class]
    lows, highs = zip(*sorted([(min(part), max(part)) for part in parts]))
    cuts = zip(accumulate(highs, max), lows[1:])
    return lows[0] < max(highs) and any(below <= above for below, above in cuts)


def step_separates(likelihood: Likelihood, eta: Matrix, change: Matrix) -> bool:
    """Whether this step of Newton's shows planes that have no row on their wrong side.

    Either it puts every row on its right side, or it moves no row the wrong way, and what it
    leaves still does not pin down every coefficient. If that does, it is only chasing an outlier.
    """
    y, K = likelihood.y, likelihood.K
    rows = sorted(set(range(len(y))) - set(likelihood.held))
    eta, change = [[0.0] * len(y), *eta], [[0.0] * len(y), *change]

    def lead(values: Matrix, i: int, k: int) -> float:
        return values[y[i]][i] - values[k][i]

    def rivals() -> Iterator[tuple[int, int]]:
        return ((i, k) for i in rows for k in range(K) if k != y[i])

    if all(lead(eta, i, k) + lead(change, i, k) > STILL for i, k in rivals()):
        return True
    if any(lead(change, i, k) < -STILL for i, k in rivals()):
        return False
    still = [(i, k) for i, k in rivals() if lead(change, i, k) <= STILL]
    return not still or leaves_a_direction_free(likelihood, still)


def leaves_a_direction_free(likelihood: Likelihood, still: Sequence[tuple[int, int]]) -> bool:
    """Whether θ can move without changing these rows' leads over these classes."""
    y, K, columns = likelihood.y, likelihood.K, likelihood.design.columns
    usual = [[x / size for x in c] for c, size in zip(columns, map(usual_size, columns))]
    lengths = list(map(hypot, [1.0] * len(y), *usual))
    weights = {pair: [0.0] * len(y) for pair in combinations(range(K), 2)}
    for i, k in still:
        weights[min(k, y[i]), max(k, y[i])][i] = 1 / lengths[i]  # so that no far row hides the rest
    centre = min([i for i, _ in still], key=lengths.__getitem__)
    design = Design(centred(columns, [column[centre] for column in columns]), len(y))
    try:
        Factor(from_pairs({pair: design.gram(w) for pair, w in weights.items()}, K), 1e-12)
    except Singular:
        return True
    return False
