"""Which rows go where: folds, and the train/test split (SPEC 8.1)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from ..errors import DiscrimError
from ..inputs import checks, parameters, shapes
from ..inputs.frame import Frame, pick
from ..maths import cross_validation as maths
from ..models.stretches import stretches
from .groups import Grouping, checked_groups, grouping

DEFAULT_FOLDS = 10
HISTORY_SHARE = 0.4  # in time order, these earliest rows only train, so that no fit has too few
HISTORY = -1  # their fold


def kfold(
    y: Any, folds: Any = None, seed: int = 0, stratify: bool = True, *, groups: Any = None
) -> list[int]:
    """A fold number, from 0, for each row. Rows with the same label in `groups` share a fold.

    `folds` is a count, or "loo" for a fold per row or group. By default there are 10, or as many
    as there can be.

    >>> sorted(kfold(list("aaabbb"), folds=3))
    [0, 0, 1, 1, 2, 2]
    """
    y = checks.labels(y, None)
    return assign_folds(y, folds, seed, stratify, Grouping(checked_groups(groups, len(y))))


def assign_folds(
    y: Sequence[Any], folds: Any, seed: int, stratify: bool, together: Grouping
) -> list[int]:
    groups, most = together.labels, together.size(len(y))
    if groups and together.in_time:
        return forward_folds(groups, folds)
    unit = "rows" if groups is None else "groups"
    if most < 2:
        raise DiscrimError("bad-parameter", f"folds need two {unit} or more, and there is one")
    count = fold_count(folds, most)
    if folds == "loo":
        number: dict[Any, int] = {}
        return [number.setdefault(g, len(number)) for g in groups or range(len(y))]
    if count > most:
        problem = f"{most} {unit} cannot make {count} folds; use {most} or fewer"
        raise DiscrimError("bad-parameter", problem)
    if groups is None:
        return maths.deal(maths.shuffled(*strata_and_seed(y, stratify, seed)), count)
    return deal_groups(shuffled_groups(groups, *strata_and_seed(y, stratify, seed)), count)


def fold_count(folds: Any, units: int) -> int:
    """The number of folds that is asked for, of so many rows, groups or times."""
    if not isinstance(folds, str):
        return min(DEFAULT_FOLDS, units) if folds is None else parameters.whole("folds", folds, 2)
    if folds != "loo":
        raise parameters.refusal("folds", 'a count or "loo"', folds)
    return units


def forward_folds(times: Sequence[float], folds: Any) -> list[int]:
    """The earliest rows are the `HISTORY`, and the rest are cut into stretches of time.

    >>> forward_folds([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], folds=3)
    [-1, -1, -1, -1, 0, 0, 1, 1, 2, 2]
    """
    distinct, start = sorted(set(times)), sorted(times)[int(HISTORY_SHARE * len(times))]
    count = fold_count(folds, max(len(distinct) - max(distinct.index(start), 1), 2))
    if count >= len(distinct):
        problem = f"{count} folds in time order need {count + 1} different times, to start from one"
        advice = "use fewer folds" if len(distinct) > 2 else "use --group in place of --time"
        raise DiscrimError("bad-parameter", f"{problem}, and there are {len(distinct)}; {advice}")
    start = min(max(start, distinct[1]), distinct[-count])
    later = iter(stretches([time for time in times if time >= start], count))
    return [next(later) if time >= start else HISTORY for time in times]


def strata_and_seed(y: Sequence[Any], stratify: bool, seed: int) -> tuple[Sequence[Any], int]:
    strata = y if parameters.flag("stratify", stratify) else [0] * len(y)
    return strata, parameters.whole("seed", seed, least=0)


Stratum = list[list[int]]  # its groups, each as its rows


def shuffled_groups(groups: Sequence[Any], strata: Sequence[Any], seed: int) -> list[Stratum]:
    """The groups in random order, but the much larger ones first, while they are easy to balance.

    A group of several classes is in the stratum of the rarest, which most needs spreading.
    """
    members = list(checks.rows_by_label(groups).values())
    rarity = {c: rank for rank, (c, _) in enumerate(Counter(strata).most_common())}
    rarest = [max(rarity[strata[i]] for i in rows) for rows in members]
    by_stratum: dict[int, Stratum] = {}
    for g in maths.shuffled(rarest, seed):
        by_stratum.setdefault(rarest[g], []).append(members[g])
    return [
        sorted(stratum, key=lambda rows: -len(rows).bit_length()) for stratum in by_stratum.values()
    ]


def deal_groups(by_stratum: Sequence[Stratum], count: int) -> list[int]:
    """Each group goes to the fold with the fewest rows of its stratum, and then of all."""
    from heapq import heapreplace

    sizes, fold_of = [0] * count, {}
    for stratum in by_stratum:
        emptiest = sorted((0, size, f) for f, size in enumerate(sizes))
        for rows in stratum:
            in_stratum, _, f = emptiest[0]
            sizes[f] += len(rows)
            heapreplace(emptiest, (in_stratum + len(rows), sizes[f], f))
            fold_of.update(dict.fromkeys(rows, f))
    return [fold_of[i] for i in range(len(fold_of))]


def split_rows(
    y: Sequence[Any], test_size: float, seed: int, stratify: bool, together: Grouping
) -> tuple[list[int], list[int]]:
    """The numbers of the training rows and of the test rows. In time, those are the latest."""
    n, groups = len(y), together.labels
    if not checks.is_number(test_size) or not 0 < test_size < 1:
        raise parameters.refusal("the share of test rows", "between 0 and 1", test_size)
    if together.size(n) < 2:
        unit = "group" if groups else "row"
        raise DiscrimError("too-few-rows", f"one {unit} cannot be split into two parts")
    strata, seed = strata_and_seed(y, stratify, seed)
    m = min(max(int(n * test_size + 0.5), 1), n - 1)
    if groups is None:
        return maths.hold_out(maths.shuffled(strata, seed), m)
    if together.in_time:
        first_test_time = max(sorted(groups)[n - m], sorted(set(groups))[1])
        test = {i for i, time in enumerate(groups) if time >= first_test_time}
    else:
        order = list(chain.from_iterable(shuffled_groups(groups, strata, seed)))
        test = set(chain.from_iterable(hold_out_groups(order, test_size)))
    return [i for i in range(n) if i not in test], sorted(test)


def hold_out_groups(order: Stratum, test_size: float) -> Stratum:
    """A group is taken if that brings the test part nearer to its share of the rows so far."""
    test, shortfall = [], 0.0
    for rows in order:
        shortfall += test_size * len(rows)
        if shortfall >= len(rows) / 2:
            test.append(rows)
            shortfall -= len(rows)
    return test[: len(order) - 1] or [min(order, key=len)]


def train_test_split(
    X: Any,
    y: Any,
    test_size: float = 0.25,
    seed: int = 0,
    stratify: bool = True,
    *,
    groups: Any = None,
) -> tuple[Any, Any, list[Any], list[Any]]:
    """X_train, X_test, y_train, y_test. Rows keep their order, and a frame keeps its names.

    `groups` is as in `cross_validate`. If X was read in time order, the test rows are the latest.

    >>> X_train, X_test, y_train, y_test = train_test_split(range(8), list("aaaabbbb"))
    >>> len(X_train), y_test
    (6, ['a', 'b'])
    """
    X = as_table(X)
    y = checks.labels(y, len(X))
    train, test = split_rows(y, test_size, seed, stratify, grouping(X, y, groups))
    return take_rows(X, train), take_rows(X, test), list(pick(y, train)), list(pick(y, test))


def as_table(X: Any) -> Any:
    """X as a sequence of rows, unless that would lose the names of its columns."""
    records = getattr(getattr(X, "dtype", None), "names", None)
    has_names = records or isinstance(X, Frame) or shapes.is_data_frame(X) or hasattr(X, "iloc")
    return X if has_names else shapes.as_list(X, "X")


def take_rows(X: Any, rows: Sequence[int]) -> Any:
    """These rows of a frame, an array or a sequence, in the same form."""
    if isinstance(X, Frame) or hasattr(X, "iloc"):
        return X.take(rows)
    return X[list(rows)] if hasattr(X, "shape") or hasattr(X, "columns") else list(pick(X, rows))
