"""Cutting rows that have a time, or a place in a file, into consecutive stretches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence


def stretches(times: Sequence[float], count: int) -> list[int]:
    """Each row's stretch, from 0. They are about equal in size, and equal times stay together.

    >>> stretches([9, 8, 8, 8, 3, 1], 3)
    [2, 1, 1, 1, 0, 0]
    """
    sizes = sorted(Counter(times).items())
    fold_at, fold, earlier = {}, -1, 0
    for i, (time, size) in enumerate(sizes):
        of_middle_row = int(count * (earlier + size / 2) / len(times))
        least = count - (len(sizes) - i)  # so that a time is left for each later fold
        fold_at[time] = fold = max(min(of_middle_row, fold + 1), least)
        earlier += size
    return [fold_at[time] for time in times]
