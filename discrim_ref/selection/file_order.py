"""Whether rows resemble their neighbours in the file, as in a series or in one patient's visits."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import compress
from math import hypot
from operator import ge, le, ne, sub
from random import Random
from typing import Any

from ..fast.metrics import mean_and_standard_error
from ..inputs.frame import Frame, pick

MIN_ROWS = 20
MIN_RUN = 5  # rows, on average; in shorter runs a column may be sorted by chance
MAX_PAIRS, MAX_COLUMNS = 1_000, 50  # a sample of so many shows any resemblance that matters
MAX_GAP_RATIO = 0.8  # of the mean difference between neighbours to that between other rows
BEYOND_LUCK = 3.5  # standard errors, by which the first must also fall short of the second
Pairs = tuple[Sequence[int], Sequence[int]]  # the first row of each pair, and the second


def resembles_neighbours(X: Frame, y: Sequence[Any], regression: bool) -> bool:
    """Whether neighbouring rows have similar targets, and are alike in the predictors too.

    Sorting a file must not be enough. So the columns that it is sorted by are no evidence, and
    neighbours must be more alike than rows with the same target are. If it is sorted by a
    predictor, they must also be more alike than rows a little apart.
    """
    n, random = len(y), Random(0).random
    if n < MIN_ROWS:
        return False
    shuffled, neighbours = sorted(range(n), key=lambda _: random()), pairs(range(n))
    if not is_closer(y, regression, neighbours, pairs(shuffled)):
        return False
    columns = X.filled(X.fills() if X.gaps else {}).columns[:: len(X.columns) // MAX_COLUMNS + 1]
    keys = sort_keys([*columns, y])
    usual = [pairs(sorted(shuffled, key=y.__getitem__))]
    if keys - {len(columns)}:
        usual.append(pairs(range(n), apart=n // 10))
        if len(columns) not in keys and is_closer(y, regression, neighbours, usual[-1]):
            return True
    return any(
        all(is_closer(column, isinstance(column[0], float), neighbours, far) for far in usual)
        for j, column in enumerate(columns)
        if j not in keys
    )


def pairs(order: Sequence[int], apart: int = 1) -> Pairs:
    step = len(order) // MAX_PAIRS + 1
    return order[:-apart:step], order[apart::step]


def sort_keys(columns: Sequence[Sequence[Any]]) -> set[int]:
    """The columns that the file is sorted by: first of all, or among the ties of an earlier one.

    >>> sort_keys([[1.0, 2.0] * 10, list("aaaaabbbbb") * 2, [3.0] * 10 + [1.0] * 10])
    {1, 2}
    """
    n, keys = len(columns[0]), set[int]()
    cuts = [0, n]  # between the runs of rows that tie in the keys so far
    while n >= MIN_RUN * (len(cuts) - 1):
        changes: set[int] = set()
        for j, column in enumerate(columns):
            if j in keys or not all(is_sorted(column[a:b]) for a, b in zip(cuts, cuts[1:])):
                continue
            if own := set(compress(range(1, n), map(ne, column, column[1:]))) - set(cuts):
                keys.add(j)
                changes |= own
        if not changes:
            break
        cuts = sorted(changes.union(cuts))
    return keys


def is_sorted(column: Sequence[Any]) -> bool:
    """Whether numbers rise or fall throughout. Other values need only stand together."""
    if isinstance(column[0], float):
        return all(map(le, column, column[1:])) or all(map(ge, column, column[1:]))
    return len(set(column)) == 1 + sum(map(ne, column, column[1:]))


def is_closer(column: Sequence[Any], is_numeric: bool, near: Pairs, usual: Pairs) -> bool:
    """Whether the `near` pairs of rows clearly differ less in this column than the `usual` ones.

    Numbers differ by their ranks, so that no outlier decides. Other values differ by 1 or 0.
    """
    cells = [pick(column, rows) for rows in (*near, *usual)]
    if is_numeric:
        ranked = sorted(cells[2])
        cells = [[bisect_left(ranked, x) + bisect_right(ranked, x) for x in c] for c in cells]
    ours, theirs = (
        [float(abs(gap)) for gap in map(sub if is_numeric else ne, *pairs)]
        for pairs in (cells[:2], cells[2:])
    )
    (mean, error), (usual_mean, usual_error) = map(mean_and_standard_error, (ours, theirs))
    is_clear = usual_mean - mean > BEYOND_LUCK * hypot(error, usual_error)
    return is_clear and mean < MAX_GAP_RATIO * usual_mean
