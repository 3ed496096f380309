"""Replacing a nearly dependent column by its residual on earlier ones.

If `end` is `start` plus a few seconds, their covariance matrix has no room for those seconds. That
of `start` and `end − start` has, and such a change of columns leaves the models' answers alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from math import fsum
from operator import mul, sub
from typing import NamedTuple

from ..linalg import Matrix, Vector

Terms = Sequence[tuple[int, float]]  # columns, each with its weight


class ResidualStep(NamedTuple):
    """x_column becomes x_column − constant − Σ weight · x_i, over columns as they then stand."""

    column: int
    constant: float
    terms: Terms


def split_bits(values: Vector) -> list[Vector]:
    """Two parts of 26 bits for each value, so that a product of parts is exact (Veltkamp)."""
    high = [(big := x * (2.0**27 + 1)) - (big - x) for x in values]
    low = list(map(sub, values, high))
    return [high, low] if any(low) else [high]


def residual(columns: Matrix, step: ResidualStep) -> list[float]:
    """The step's new column, rounded only once."""
    parts: list[Iterable[float]] = [columns[step.column], repeat(-step.constant)]
    for i, weight in step.terms:
        weights = split_bits([-weight])
        parts += [map(mul, half, repeat(w)) for half in split_bits(columns[i]) for [w] in weights]
    return list(map(fsum, zip(*parts)))


def replaced(columns: Matrix, steps: Sequence[ResidualStep]) -> Matrix:
    """The columns after these steps.

    >>> replaced([[100.0, 200.0], [103.0, 205.0]], [ResidualStep(1, 0.0, [(0, 1.0)])])
    [[100.0, 200.0], [3.0, 5.0]]
    """
    columns = list(columns)
    for step in steps:
        columns[step.column] = residual(columns, step)
    return columns


def on_original(weights: Vector, steps: Sequence[ResidualStep]) -> tuple[float, list[float]]:
    """A weighted sum of the replaced columns, as a constant and weights on the original ones.

    >>> on_original([0.0, 2.0], [ResidualStep(1, 3.0, [(0, 1.0)])])
    (-6.0, [-2.0, 2.0])
    """
    constant, result = 0.0, list(weights)
    for j, c, terms in reversed(steps):
        constant -= result[j] * c
        for i, weight in terms:
            result[i] -= result[j] * weight
    return constant, result
