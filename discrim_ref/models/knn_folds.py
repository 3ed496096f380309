"""Each row's neighbours in cross-validation, with as few searches as the folds allow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..fast.knn.search import Search
from ..fast.knn.votes import Nearby
from ..inputs.frame import Frame, median, pick
from .base import Model
from .folds import Folds

FEW_FOLDS = 5  # which do not repay a search over the whole table


def nearby_in_other_folds(
    model: Model, k: int, folds: Folds, search_of: Callable[[Frame, Sequence[Any]], Search]
) -> list[Nearby]:
    """For each row, what the rows outside its fold say of it."""
    found: dict[int, Nearby] = {}
    for alike in small_folds(folds):
        if len(alike) >= FEW_FOLDS:
            from ..fast.knn.leave_one_out import left_out

            search = search_of(folds.filled(model, alike[0]), folds.y)
            for row, nearby in left_out(search, k, pick(folds.rows, alike)):
                found[row] = nearby
                folds.progress(len(found) / len(folds.y))
    for f, rows in enumerate(folds.rows):
        if rows[0] not in found:
            X, y, queries = folds.split(model, f)
            found.update(zip(rows, search_of(X, y).nearby(zip(*queries.columns), k)))
            folds.progress(len(found) / len(folds.y))
    return [found[row] for row in range(len(folds.y))]


def small_folds(folds: Folds) -> list[list[int]]:
    """The folds of a few rows, in groups that fill the table's gaps with the same medians."""
    X, groups = folds.given, dict[tuple[float, ...], list[int]]()
    columns = X.select(X.gaps).columns if X.gaps else []
    ordered = [sorted([x for x in column if x is not None]) for column in columns]
    for f, rows in enumerate(folds.rows):
        if len(rows) ** 2 <= max(len(X) / 3, 4):  # more, and to look past them costs a new search
            fills = tuple(median_without(s, pick(c, rows)) for s, c in zip(ordered, columns))
            groups.setdefault(fills, []).append(f)
    return list(groups.values())


def median_without(ordered: list[float], cells: Sequence[float | None]) -> float:
    """Only the values near the middle can become the median, and the rest need only be counted.

    >>> median_without([1, 2, 4, 8, 9], [None, 9])
    3.0
    """
    cut = max(len(ordered) // 2 - len(cells) - 1, 0)
    middle = ordered[cut : len(ordered) - cut]
    for x in cells:
        if x is not None:
            middle.remove(min(max(x, middle[0]), middle[-1]))
    return median(middle)
