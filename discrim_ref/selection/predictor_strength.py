"""How much of the target each predictor explains alone. One that explains it all may be a leak."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from math import fsum, isqrt
from random import Random
from typing import Any

from ..blocks import Block
from ..errors import listing
from ..fast.summaries import spread
from ..inputs import checks
from ..inputs.frame import Frame, pick

MAX_NAMED = 3
MIN_ROWS = 15  # with fewer, any column may seem to explain everything
SAMPLE_ROWS = 2_000  # a sample of this many gives a share to within a few hundredths
MAX_BINS = 30
LEAK = 0.93  # a predictor that explains this share alone is too good to go unremarked


def most_telling(X: Frame, y: Sequence[Any], regression: bool) -> list[tuple[str, float]]:
    """The best few predictors, each with the share of the target's variation that it explains.

    That is the adjusted R² of predicting y by its mean within the predictor's levels, or within
    bins of equal size. Classes count as a 0/1 column each.

    >>> X = Frame([[1.0, 2.0] * 8, [1.0] * 8 + [2.0] * 8], ["noise", "leak"])
    >>> most_telling(X, "aaaaaaaabbbbbbbb", regression=False)
    [('leak', 1.0), ('noise', 0.0)]
    """
    if len(X.columns) < 2 or len(y) < MIN_ROWS:
        return []
    if len(y) > SAMPLE_ROWS:
        random = Random(0).random
        rows = [i for i in range(len(y)) if random() * len(y) < SAMPLE_ROWS]
        X, y = X.take(rows), pick(y, rows)
    within = squares_within if regression else impurity_within
    n, total = len(y), within([0] * len(y), y)
    shares = []
    for j, column in enumerate(X.columns if total > 0 else ()):
        bins = binned(column)
        df = n - len(set(bins))
        unexplained = within(bins, y) / total * (n - 1) / df if df else 1.0
        shares.append((X.names[j] if X.names else f"x{j + 1}", max(1 - unexplained, 0.0)))
    return sorted(shares, key=lambda named: -named[1])[:MAX_NAMED]


def binned(column: Sequence[Any]) -> Sequence[Any]:
    """Text and a few distinct numbers stay as they are. Missing cells have a bin of their own."""
    values, count = set(column), min(MAX_BINS, max(isqrt(len(column)), 2))
    if len(values) <= count or not set(map(type, values)) <= {float, type(None)}:
        return column
    ranked = sorted([x for x in column if x is not None])
    edges = [ranked[b * len(ranked) // count - 1] for b in range(1, count)]
    return [-1 if x is None else bisect_left(edges, x) for x in column]


def squares_within(bins: Sequence[Any], y: Sequence[float]) -> float:
    """Σ_i (y_i − the mean of its bin)²"""
    return fsum([spread(pick(y, rows)) ** 2 for rows in checks.rows_by_label(bins).values()])


def impurity_within(bins: Sequence[Any], y: Sequence[Any]) -> float:
    """The same sum for the classes' 0/1 columns, which is the Gini impurity."""
    sizes = Counter(bins)
    return fsum([m * (1 - m / sizes[b]) for (b, _), m in Counter(zip(bins, y)).items()])


def telling_block(shares: Sequence[tuple[str, float]]) -> Block:
    rows = [[name, f"{share:.0%}"] for name, share in shares]
    title = "Most telling predictors, with the share of the target's variation that each explains"
    return Block(title, rows, header=False) if rows else Block("")


def leak_warning(shares: Sequence[tuple[str, float]]) -> Block:
    suspects = [name for name, share in shares if share >= LEAK]
    if not suspects:
        return Block("")
    return Block(
        f"Possible leak: {listing(suspects)} can explain up to {shares[0][1]:.0%} of the target's "
        "variation alone. Leave out any column that will not be known when a prediction is needed."
    )
