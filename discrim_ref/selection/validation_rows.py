"""On a large table, `compare` scores no more rows than its choice needs.

Ten folds would fit every candidate ten times, and score every row. One fit, and a few thousand
held-out rows, rank the models nearly as well. Those rows are scored in ten parts, whose spread
gives the standard error, as that of the folds does.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..inputs import checks
from ..inputs.frame import Frame, pick
from ..models.folds import Folds
from ..models.stretches import stretches
from .groups import Grouping
from .plan import Plan
from .splits import DEFAULT_FOLDS, assign_folds, split_rows

ENOUGH_ROWS = 3_000  # an accuracy on this many has a standard error of under 0.01
ENOUGH_UNCOMMON = 300  # of those rows, outside the commonest class
MIN_UNCOMMON = 50  # with fewer, every one in the training part is needed
MIN_ROWS = 1_500  # with fewer, folds are needed, so that every row is scored
ENOUGH_GROUPS = 30


def uncommon_rows(y: Sequence[Any], regression: bool) -> int:
    """How many are outside the commonest class."""
    return len(y) if regression else len(y) - max(Counter(y).values())


def share_to_score(y: Sequence[Any], regression: bool, together: Grouping) -> float:
    """The share of these rows that is enough for a score."""
    n, uncommon = len(y), uncommon_rows(y, regression) or 1
    return max(ENOUGH_ROWS / n, ENOUGH_UNCOMMON / uncommon, ENOUGH_GROUPS / together.size(n))


def validation_rows(y: Sequence[Any], regression: bool, seed: int, together: Grouping) -> list[int]:
    """The rows to hold out of the training part; or none, if they could not be scored well."""
    share = min(share_to_score(y, regression, together), 1 / 3)
    if share * len(y) < MIN_ROWS:
        return []
    _, rows = split_rows(y, share, seed, not regression, together)
    has_groups = together.take(rows).size(len(rows)) >= DEFAULT_FOLDS
    return rows if has_groups and uncommon_rows(pick(y, rows), regression) >= MIN_UNCOMMON else []


class ValidationPlan(Plan):
    """One fold, of the `held` rows, in place of a whole cross-validation."""

    def __init__(
        self,
        X: Frame,
        y: Sequence[Any],
        regression: bool,
        held: Sequence[int],
        seed: int,
        together: Grouping,
    ) -> None:
        classes, is_held = [] if regression else checks.classes_of(y), set(held)
        Folds.__init__(self, X, y, classes, [i in is_held for i in range(len(y))], [True])
        own = together.take(held)
        if own.labels and own.in_time:
            parts = stretches(own.labels, DEFAULT_FOLDS)
        else:
            parts = assign_folds(pick(y, held), None, seed, not regression, own)
        self.scored, self.repeats = [self.among(held, dict(zip(held, parts)))], [self]
        self.seed, self.grouping = seed, together
        self.numbered = self.scored[0].numbered = True

    @property
    def title(self) -> str:
        which = "the latest" if self.grouping.in_time else f"seed {self.seed}"
        return f"{DEFAULT_FOLDS} parts of {len(self.rows[0]):,} validation rows ({which})"

    @property
    def method(self) -> str:
        return (
            f"Mean and standard error in {self.title}, from one fit to the other "
            f"{len(self.spare_rows):,} training rows. On so large a table that is enough to "
            f"choose by; --folds {DEFAULT_FOLDS} cross-validates in full"
        )
