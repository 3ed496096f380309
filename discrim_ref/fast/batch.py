"""Vector arithmetic for many rows at once, a column at a time."""

from __future__ import annotations

from itertools import repeat

from .linalg import Matrix, Vector
from .summaries import Mean

MANY_ROWS = 12  # from here on, working by columns beats working row by row


def deviations(columns: Matrix, mean: Mean) -> list[list[float]]:
    """x − μ, for every row."""
    return [[(x - a) - o for x in column] for column, a, o in zip(columns, *mean)]


def add_multiples(total: list[float], weights: Vector, columns: Matrix) -> list[float]:
    """total + Σ_j w_j column_j, up to four columns to a pass."""
    m = len(columns)
    for j in range(0, m - 3, 4):
        (s, t, u, v), rows = weights[j : j + 4], zip(total, *columns[j : j + 4])
        total = [e + s * a + t * b + u * c + v * d for e, a, b, c, d in rows]
    if m % 4 == 3:
        s, t, u = weights[m - 3 : m]
        return [e + s * a + t * b + u * c for e, a, b, c in zip(total, *columns[-3:])]
    if m % 4 == 2:
        s, t = weights[m - 2 : m]
        return [e + s * a + t * b for e, a, b in zip(total, *columns[-2:])]
    if m % 4 == 1:
        s = weights[m - 1]
        return [e + s * a for e, a in zip(total, columns[-1])]
    return total


def whiten(columns: Matrix, L: Matrix, mean: Mean | None = None) -> list[list[float]]:
    """L⁻¹(x − μ) for every row: `forward_substitute`."""
    z: list[list[float]] = []
    for column, row, a, o in zip(columns, L, *mean or [repeat(0.0)] * 2):
        s = 1 / row[-1]
        z.append(add_multiples([((x - a) - o) * s for x in column], [-v * s for v in row], z))
    return z
