"""Which predictors say most about the target alone. One that says nearly all may be a leak."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from math import fsum, isqrt
from random import Random
from typing import Any

from ..blocks import Block
from ..inputs import checks
from ..inputs.frame import Frame, pick

MOST_NAMED = 3
FEWEST_ROWS = 15  # on fewer, any column may seem to tell all
MOST_ROWS = 2_000  # a sample of this many gives a share to within a few hundredths
MOST_BINS = 30


def most_telling(X: Frame, y: Sequence[Any], regression: bool) -> list[tuple[str, float]]:
    """The best few predictors, each with the share of the target's variation that it explains.

    That is the adjusted R² of predicting y by its mean within the predictor's levels, or within
    bins of equal size. Classes count as a 0/1 column each.

    >>> X = Frame([[1.0, 2.0] * 8, [1.0] * 8 + [2.0] * 8], ["noise", "leak"])
    >>> most_telling(X, "aaaaaaaabbbbbbbb", regression=False)
    [('leak', 1.0), ('noise', 0.0)]
    """
    if len(X.columns) < 2 or len(y) < FEWEST_ROWS:
        return []
    if len(y) > MOST_ROWS:
        random = Random(0).random
        rows = [i for i in range(len(y)) if random() * len(y) < MOST_ROWS]
        X, y = X.take(rows), pick(y, rows)
    spread = squares_within if regression else impurity_within
    n, total = len(y), spread([0] * len(y), y)
    shares = []
    for j, column in enumerate(X.columns if total > 0 else ()):
        bins = binned(column)
        left = spread(bins, y) / total * (n - 1) / free if (free := n - len(set(bins))) else 1.0
        shares.append((X.names[j] if X.names else f"x{j + 1}", max(1 - left, 0.0)))
    return sorted(shares, key=lambda named: -named[1])[:MOST_NAMED]


def binned(column: Sequence[Any]) -> Sequence[Any]:
    """Text and a few distinct numbers stay as they are. Missing cells have a bin of their own."""
    values, count = set(column), min(MOST_BINS, max(isqrt(len(column)), 2))
    if len(values) <= count or not set(map(type, values)) <= {float, type(None)}:
        return column
    ranked = sorted([x for x in column if x is not None])
    edges = [ranked[b * len(ranked) // count - 1] for b in range(1, count)]
    return [-1 if x is None else bisect_left(edges, x) for x in column]


def squares_within(bins: Sequence[Any], y: Sequence[float]) -> float:
    """Σ_i (y_i − the mean of its bin)²"""
    total = 0.0
    for rows in checks.rows_by_label(bins).values():
        values = pick(y, rows)
        mean = values[0] + fsum([v - values[0] for v in values]) / len(values)
        total += fsum([(v - mean) ** 2 for v in values])
    return total


def impurity_within(bins: Sequence[Any], y: Sequence[Any]) -> float:
    """The same sum for the classes' 0/1 columns, which is the Gini impurity."""
    sizes = Counter(bins)
    return fsum([m * (1 - m / sizes[b]) for (b, _), m in Counter(zip(bins, y)).items()])


def telling_block(shares: Sequence[tuple[str, float]]) -> Block:
    rows = [[name, f"{share:.0%}"] for name, share in shares]
    title = "Most telling predictors, with the share of the target's variation that each explains"
    return Block(title, rows, header=False) if rows else Block("")
