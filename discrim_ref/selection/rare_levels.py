"""Rare levels that `compare` pools into one, which saves a coded column for each.

Pooling is only there to save time. So a column keeps its rare levels if they are few, if the user
named it, or if they tell something about the target in the training rows. The levels of one
column cost little, but each further column's are kept only while a fit stays quick.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from math import fsum
from operator import sub
from typing import Any, NamedTuple

from ..errors import DiscrimError, listing
from ..fast.distributions import f_tail
from ..fast.summaries import spread
from ..inputs.checks import rows_by_label
from ..inputs.frame import MANY_RARE_LEVELS, MISSING, RARE, Frame, is_too_rare, pick
from ..inputs.limits import MAX_CELLS, MAX_PREDICTORS
from ..models import model_class
from ..text import count
from .effort import is_quick_to_fit

ALPHA = 0.001  # how often each F test keeps levels that tell nothing, which only costs time
LEAST_SHARE = 0.01  # of the variation over all training rows, that the rare levels must explain
Targets = list[Sequence[float]]  # a column of numbers, or a 0/1 column for each class


class Pooling(NamedTuple):
    rare: Mapping[str, set[str]]  # the levels that are pooled, by their column
    too_many: Sequence[str] = ()  # the columns that are pooled only for their size

    def applied(self, X: Frame) -> Frame:
        if not self.rare:
            return X
        columns, levels = dict(zip(X.names or (), X.columns)), dict(X.levels)
        for name, rare in self.rare.items():
            columns[name] = [RARE if cell in rare else cell for cell in columns[name]]
            levels[name] = sorted(set(columns[name]))
        return X.replace(columns=[*columns.values()], levels=levels)

    @property
    def notices(self) -> list[str]:
        if not self.rare:
            return []
        levels = count(sum(map(len, self.rare.values())), "rare level")
        reason = "they tell little about the target; a column in --features is kept whole"
        if self.too_many:
            names = listing(self.too_many)
            reason = f"those of {names} tell about the target, but are too many to fit soon"
        return [f"pooled {levels} of {listing(self.rare, max_items=4)} as {RARE}: {reason}"]


def choose_pooling(
    X: Frame, y: Sequence[Any], regression: bool, train_rows: Sequence[int]
) -> Pooling:
    """Only the targets of the training rows are used."""
    rare = {}
    for name, column in zip(X.names or (), X.columns):
        if name in X.levels and name not in X.named:
            levels = {level for level, n in Counter(column).items() if is_too_rare(n, len(X))}
            if len(levels - {MISSING}) >= MANY_RARE_LEVELS:
                rare[name] = levels - {MISSING}
    if not rare:
        return Pooling({})
    X_train, y_train = X.take(train_rows), pick(y, train_rows)
    telling = telling_columns(X_train, y_train, regression, rare)
    is_first, most_columns = True, min(MAX_PREDICTORS, MAX_CELLS // len(X))
    for name in sorted(telling, key=lambda name: len(rare[name])):
        others = {other: levels for other, levels in rare.items() if other != name}
        wider = Pooling(others).applied(X_train)
        if wider.coded_width(True) <= most_columns and (
            is_first or is_quick_to_fit(wider, y_train, regression)
        ):
            rare, is_first = others, False
    return Pooling(rare, [name for name in telling if name in rare])


def telling_columns(
    X: Frame, y: Sequence[Any], regression: bool, rare: Mapping[str, set[str]]
) -> list[str]:
    """Those whose rare levels differ in the target, or in what the other columns leave of it.

    A plant's variety may show only after the far larger effect of its field is taken away.
    """
    targets: Targets = [y] if regression else [[float(a == b) for a in y] for b in sorted(set(y))]
    pooled = Pooling(rare).applied(X)
    try:
        model: Any = model_class("linear" if regression else "lda")().fit(pooled, y)
        fitted = [model.predict(pooled)] if regression else zip(*model.predict_proba(pooled))
        residuals: Targets = [list(map(sub, *pair)) for pair in zip(targets, fitted)]
    except DiscrimError:
        residuals = targets
    telling = []
    for name, column in zip(X.names or (), X.columns):
        if name in rare:
            groups = [rows for level, rows in rows_by_label(column).items() if level in rare[name]]
            if means_differ(groups, targets) or means_differ(groups, residuals):
                telling.append(name)
    return telling


def means_differ(groups: Sequence[Sequence[int]], targets: Targets) -> bool:
    """A one-way analysis of variance: whether these groups of rows differ, and by enough."""
    rows = [i for group in groups for i in group]
    if not 1 < len(groups) < len(rows):
        return False
    within = fsum(squares(pick(column, group)) for column in targets for group in groups)
    between = fsum(squares(pick(column, rows)) for column in targets) - within
    df_between, df_within = len(groups) - 1, len(rows) - len(groups)
    by_chance = within / df_within * df_between
    if between - by_chance <= LEAST_SHARE * fsum(map(squares, targets)):
        return False
    free = max(len(targets) - 1, 1)  # the classes' columns sum to a constant
    return not within or f_tail(between / by_chance, free * df_between, free * df_within) < ALPHA


def squares(values: Sequence[float]) -> float:
    return spread(values) ** 2
