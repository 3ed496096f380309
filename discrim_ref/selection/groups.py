"""Which rows must stay on one side of every split: groups, equal times, or copies of one row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import sub
from typing import Any, NamedTuple

from ..errors import DiscrimError
from ..inputs import checks, parameters, shapes
from ..inputs.frame import Frame, pick

MIN_COPIED = 10  # rows, or one in a hundred if that is more: fewer cannot move a score much
MAX_ROWS_PER_GROUP = 4  # as evidence of copying, so that one very common row is not enough
MIN_RATIO_TO_CHANCE = 20  # of the pairs of equal rows to the number that chance would give
Column = Sequence[Any]


class Grouping(NamedTuple):
    labels: Sequence[Any] | None  # for each row; None if every row stands alone
    notices: Sequence[str] = ()
    in_time: bool = False  # whether the labels are times, whose order the splits must follow
    is_assumed: bool = False  # whether nothing was said or known of how the rows belong together

    def take(self, rows: Sequence[int]) -> Grouping:
        """The grouping of these rows, about which there is nothing more to say."""
        return self._replace(labels=self.labels and pick(self.labels, rows), notices=())

    def size(self, rows: int) -> int:
        """The number of groups in the table, which has so many rows."""
        return rows if self.labels is None else len(set(self.labels))


def grouping(X: Any, y: Sequence[Any], groups: Any) -> Grouping:
    """`groups` is a label for each row, or "none". By default X's own are used, or its copies."""
    if isinstance(groups, Grouping):
        return groups
    if groups is None and isinstance(X, Frame):
        if X.time:
            return Grouping(X.groups, in_time=True)
        groups = X.groups
    if groups is not None:
        return Grouping(checked_groups(groups, len(y)))
    labels = copies(X, y)
    if labels is None:
        return Grouping(None, is_assumed=True)
    notice = (
        f"{len(y) - len(set(labels)):,} of {len(y):,} rows are copies of others, far more than "
        "chance would give, so copies stay on one side of every split; "
        '--group none, or groups="none", lets them part'
    )
    return Grouping(labels, [notice], is_assumed=True)


def checked_groups(groups: Any, n: int) -> Sequence[Any] | None:
    if isinstance(groups, str) and groups != "none":
        raise parameters.refusal("groups", 'a label for each row, or "none"', groups)
    if groups is None or isinstance(groups, str):
        return None
    labels = checks.labels(groups, n, "groups")
    return labels if len(set(labels)) < n else None


def copies(X: Any, y: Sequence[Any]) -> list[int] | None:
    """For each row, the first row that equals it; or None if equal rows could be chance."""
    first: dict[Any, int] = {}
    try:
        columns, _ = shapes.raw_columns(X)
        distinct = len(set(map(hash, zip(*columns[:4]))))  # a quick look that settles most tables
        if len(y) - distinct < max(MIN_COPIED, distinct // 100):
            return None
        labels = list(map(first.setdefault, zip(*columns), range(len(y))))
    except (DiscrimError, TypeError):  # the rows do not form a table, or cannot be hashed
        return None
    copied = len({label for i, label in enumerate(labels) if label != i})
    if copied < max(MIN_COPIED, len(first) // 100):
        return None
    rows = [
        i for equal in checks.rows_by_label(labels).values() for i in equal[:MAX_ROWS_PER_GROUP]
    ]
    evidence = [pick(column, rows) for column in columns], pick(labels, rows), pick(y, rows)
    return labels if beyond_chance(*evidence) else None


def beyond_chance(columns: Sequence[Column], labels: Sequence[int], y: Sequence[Any]) -> bool:
    """Whether the rows that share a label, being equal, are copies.

    Copies share their target. Rows that are equal by chance, as in a table of a few discrete
    columns, often do not; and they come with many rows that agree in only some of the columns.
    """
    equal, pairs = equal_pairs(labels), len(y) * (len(y) - 1) / 2
    other_target_share = 1 - equal_pairs(zip(labels, y)) / equal
    if other_target_share > (1 - equal_pairs(y) / pairs) / 4:
        return False
    needed = distinguishing(columns, len(set(labels)))
    if len(needed) == 1:
        chance = resolution(needed[0])
    else:  # as if one half of the columns were independent of the other half
        a, b = (equal_pairs(zip(*needed[half::2])) - equal + 1 for half in (0, 1))
        chance = a / pairs * b / pairs
    return equal > MIN_RATIO_TO_CHANCE * chance * pairs


def equal_pairs(values: Iterable[Any]) -> int:
    return sum(m * (m - 1) for m in Counter(values).values()) // 2


def distinguishing(columns: Sequence[Column], distinct_rows: int) -> list[Column]:
    """Enough columns to tell the rows apart, the most varied first. x² adds nothing after x."""
    needed, keys, kinds = [], [0] * len(columns[0]), 1
    for column in sorted(columns, key=lambda c: (-len(set(c)), -resolution(c))):
        first: dict[Any, int] = {}
        keys = list(map(first.setdefault, zip(keys, column), range(len(keys))))
        if len(first) > kinds:
            needed.append(column)
            kinds = len(first)
        if kinds == distinct_rows:
            break
    return needed


def resolution(column: Column) -> float:
    """The chance that two cells are equal, if they fall anywhere on the column's own grid."""
    values = set(column) - {None}
    if len(values) < 2 or not all(map(checks.is_number, values)):
        return 1 / max(len(values), 1)
    ranked = sorted(map(float, values))
    return float(min(map(sub, ranked[1:], ranked)) / (ranked[-1] - ranked[0] or 1))
