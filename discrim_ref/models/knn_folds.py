"""Each row's neighbours in cross-validation, with as few searches as the folds allow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..fast.knn.leave_one_out import left_out
from ..fast.knn.search import NeighbourSearch
from ..fast.knn.votes import Neighbourhood
from ..inputs.frame import Frame, median, pick
from .base import Model
from .folds import Folds

MIN_SHARING = 5  # folds; with fewer, an index for each is quicker than one over the whole table


def held_out_neighbourhoods(
    model: Model, k: int, folds: Folds, search_of: Callable[[Frame, Sequence[Any]], NeighbourSearch]
) -> list[Neighbourhood]:
    """For each row, its neighbourhood among the rows outside its fold."""
    found: dict[int, Neighbourhood] = {}
    for same_fills in small_folds(folds):
        if len(same_fills) >= MIN_SHARING:
            search = search_of(folds.filled(model, same_fills[0]), folds.y)
            for row, neighbourhood in left_out(search, k, pick(folds.rows, same_fills)):
                found[row] = neighbourhood
                folds.progress(len(found) / len(folds.y))
    for f, rows in enumerate(folds.rows):
        if rows[0] not in found:
            X, y, queries = folds.split(model, f)
            found.update(zip(rows, search_of(X, y).neighbourhoods(zip(*queries.columns), k)))
            folds.progress(len(found) / len(folds.y))
    return [found[row] for row in range(len(folds.y))]


def small_folds(folds: Folds) -> list[list[int]]:
    """The folds of a few rows, grouped by the medians that they fill missing cells with."""
    X, groups = folds.given, dict[tuple[float, ...], list[int]]()
    columns = X.select(X.gaps).columns if X.gaps else []
    ordered = [sorted([x for x in column if x is not None]) for column in columns]
    for f, rows in enumerate(folds.rows):
        # Skipping over more rows than this in a shared index is slower than building a new one.
        if len(rows) ** 2 <= max(len(X) / 3, 4):
            fills = tuple(median_without(s, pick(c, rows)) for s, c in zip(ordered, columns))
            groups.setdefault(fills, []).append(f)
    return list(groups.values())


def median_without(ordered: list[float], cells: Sequence[float | None]) -> float:
    """The median of sorted values, less these cells. Only values near the middle can become it.

    >>> median_without([1, 2, 4, 8, 9], [None, 9])
    3.0
    """
    cut = max(len(ordered) // 2 - len(cells) - 1, 0)
    middle = ordered[cut : len(ordered) - cut]
    for x in cells:
        if x is not None:
            middle.remove(min(max(x, middle[0]), middle[-1]))
    return median(middle)
