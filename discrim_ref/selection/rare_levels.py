"""Levels of a text column that `compare` counts as missing, which saves a coded column for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import listing
from ..inputs.frame import MISSING, Frame, is_too_rare
from ..text import count


class Pooling(NamedTuple):
    rare: Mapping[str, set[str]]  # the levels that count as missing, by their column

    def applied(self, X: Frame) -> Frame:
        if not self.rare:
            return X
        columns, levels = dict(zip(X.names or (), X.columns)), dict(X.levels)
        for name, rare in self.rare.items():
            columns[name] = [MISSING if cell in rare else cell for cell in columns[name]]
            levels[name] = sorted(set(columns[name]))
        return X.replace(columns=[*columns.values()], levels=levels, fill=True)

    @property
    def notices(self) -> list[str]:
        levels = count(sum(map(len, self.rare.values())), "level")
        where = f"{levels} of {listing(self.rare, max_items=4)}"
        return [f"counted as missing, being too rare to learn from: {where}"] if self.rare else []


def choose_pooling(
    X: Frame, y: Sequence[Any], regression: bool, train_rows: Sequence[int]
) -> Pooling:
    """The levels that are too rare, unless pooling them would only rename one."""
    found = {}
    for name, column in zip(X.names or (), X.columns):
        if name in X.levels:
            counts = Counter(column)
            rare = {level for level, n in counts.items() if is_too_rare(n, len(X))}
            if len(rare | ({MISSING} & counts.keys())) > 1:
                found[name] = rare - {MISSING}
    return Pooling(found)
