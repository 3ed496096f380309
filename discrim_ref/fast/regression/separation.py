"""Whether the classes are separated, so that the likelihood has no maximum (SPEC 5.4)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from math import hypot

from ..linalg import Cholesky, Matrix, Singular, Vector
from .basis import centred
from .design import Design, typical_size
from .likelihood import Likelihood, from_pairs

UNCHANGED = 1e-7  # a smaller change in the log-odds comes from coefficients that are converging


def column_separates(column: Vector, rows_by_class: Sequence[Sequence[int]]) -> bool:
    """Whether a cut in this column splits no class, as for a level that some class lacks.

    >>> column_separates([0, 0, 0, 1], [[0, 1], [2, 3]])
    True
    """
    parts = [[column[i] for i in rows] for rows in rows_by_class]
    lows, highs = zip(*sorted([(min(part), max(part)) for part in parts]))
    cuts = zip(accumulate(highs, max), lows[1:])
    return lows[0] < max(highs) and any(below <= above for below, above in cuts)


def step_separates(likelihood: Likelihood, eta: Matrix, change: Matrix) -> bool:
    """Whether this Newton step reveals separating hyperplanes.

    In complete separation, it puts every row on the right side. In quasi-complete separation, it
    lowers no row's margin, and the margins that it leaves unchanged do not determine θ. If they do
    determine θ, the step is only following an outlier.
    """
    y, K = likelihood.y, likelihood.K
    rows = sorted(set(range(len(y))) - set(likelihood.held))
    eta, change = [[0.0] * len(y), *eta], [[0.0] * len(y), *change]

    def margin(values: Matrix, i: int, k: int) -> float:
        return values[y[i]][i] - values[k][i]

    def rivals() -> Iterator[tuple[int, int]]:
        return ((i, k) for i in rows for k in range(K) if k != y[i])

    if all(margin(eta, i, k) + margin(change, i, k) > UNCHANGED for i, k in rivals()):
        return True
    if any(margin(change, i, k) < -UNCHANGED for i, k in rivals()):
        return False
    unchanged = [(i, k) for i, k in rivals() if margin(change, i, k) <= UNCHANGED]
    return not unchanged or leaves_a_direction_free(likelihood, unchanged)


def leaves_a_direction_free(likelihood: Likelihood, unchanged: Sequence[tuple[int, int]]) -> bool:
    """Whether θ can move without changing these rows' margins over these classes."""
    y, K, columns = likelihood.y, likelihood.K, likelihood.design.columns
    scaled = [[x / size for x in c] for c, size in zip(columns, map(typical_size, columns))]
    lengths = list(map(hypot, [1.0] * len(y), *scaled))
    weights = {pair: [0.0] * len(y) for pair in combinations(range(K), 2)}
    for i, k in unchanged:
        weights[min(k, y[i]), max(k, y[i])][i] = 1 / lengths[i]  # so that no outlier dominates
    centre = min([i for i, _ in unchanged], key=lengths.__getitem__)
    design = Design(centred(columns, [column[centre] for column in columns]), len(y))
    try:
        Cholesky(from_pairs({pair: design.gram(w) for pair, w in weights.items()}, K), 1e-12)
    except Singular:
        return True
    return False
