"""How much of the target each predictor explains alone. One that explains it all may be a leak."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import fsum, isqrt
from random import Random
from typing import Any

from ..blocks import Block
from ..errors import listing, quote
from ..fast.summaries import spread
from ..inputs import checks
from ..inputs.frame import Frame, pick

MAX_NAMED = 3
MIN_ROWS = 15  # with fewer, any column may seem to explain everything
SAMPLE_ROWS = 2_000  # a sample of this many gives a share to within a few hundredths
MAX_BINS = 30
LEAK = 0.93  # a predictor that explains this share alone is too good to go unremarked
TELLING_BLANKS = 0.1  # the share that a column's blanks must explain to be worth a column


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
    X, y = sample(X, y)
    names = X.names or [f"x{j + 1}" for j in range(len(X.columns))]
    shares = zip(names, shares_explained(map(binned, X.columns), y, regression))
    return sorted(shares, key=lambda named: -named[1])[:MAX_NAMED]


def sample(X: Frame, y: Sequence[Any]) -> tuple[Frame, Sequence[Any]]:
    if len(y) <= SAMPLE_ROWS:
        return X, y
    random = Random(0).random
    rows = [i for i in range(len(y)) if random() * len(y) < SAMPLE_ROWS]
    return X.take(rows), pick(y, rows)


def shares_explained(
    columns: Iterable[Sequence[Any]], y: Sequence[Any], regression: bool
) -> Iterator[float]:
    """Each binned column's share. A blank explains nothing, since models see only its filling."""
    within = squares_within if regression else impurity_within
    n, total = len(y), within([0] * len(y), y)
    for bins in columns if total > 0 else ():
        unexplained = within(bins, y)
        if None in bins:  # what lies between the blank rows and the others stays unexplained
            unexplained += total - within([b is None for b in bins], y)
        df = n - len(set(bins))
        yield max(1 - unexplained / total * (n - 1) / df, 0.0) if df else 0.0


def blanks_notices(X: Frame, y: Sequence[Any], regression: bool) -> list[str]:
    """If being blank in some column of numbers tells much, say how to let the models see it."""
    if not X.gaps or len(y) < MIN_ROWS:
        return []
    X, y = sample(X, y)
    named = dict(zip(X.names or (), map(list, X.columns)))
    blanks = {name: [float(cell is None) for cell in named[name]] for name in X.gaps}
    blanks = {name: column for name, column in blanks.items() if column not in named.values()}
    share, name = max(
        zip(shares_explained(blanks.values(), y, regression), blanks), default=(0, "")
    )
    if share < TELLING_BLANKS:
        return []
    import shlex

    formula = f"blank = missing({name if name.isidentifier() else f'`{name}`'})"
    return [
        f"whether {quote(name)} is blank explains {share:.0%} of the target's variation, but the "
        f"models cannot see that once it is filled; --derive {shlex.quote(formula)} lets them"
    ]


def binned(column: Sequence[Any]) -> Sequence[Any]:
    """Text and a few distinct numbers stay as they are. Missing cells stay None."""
    values, count = set(column), min(MAX_BINS, max(isqrt(len(column)), 2))
    if len(values) <= count or not set(map(type, values)) <= {float, type(None)}:
        return column
    ranked = sorted([x for x in column if x is not None])
    edges = [ranked[b * len(ranked) // count - 1] for b in range(1, count)]
    return [None if x is None else bisect_left(edges, x) for x in column]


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


def leak_warning(shares: Sequence[tuple[str, float]], is_dependent: bool = False) -> str:
    suspects = [name for name, share in shares if share >= LEAK]
    if not suspects:
        return ""
    unless = ", unless it only marks the subject or the period" if is_dependent else ""
    others = f" So may {listing(suspects[1:])}." if suspects[1:] else ""
    return (
        f"Possible leak: {quote(suspects[0])} alone explains {shares[0][1]:.0%} of the target's "
        f"variation, so it probably gives the answer away{unless}.{others} Use --ignore for any "
        "column that will not be known when a prediction is needed."
    )
