"""A row that is very far out in two columns makes them look like copies of each other.

Its squares swamp the other rows' in every covariance. Dropping a column for that would give wrong
answers, so the row is named instead. It is most often a code for a missing value.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import DiscrimError, quote
from .covariances import independent
from .frame import Frame, column_name

FAR = 1e5  # times the column's usual distance from its median


def far_rows(X: Frame) -> set[int]:
    far: set[int] = set()
    for column in X.columns:
        median = sorted(column)[len(column) // 2]
        gaps = sorted([abs(x - median) for x in column if x != median])
        if gaps and gaps[-1] > (limit := FAR * gaps[len(gaps) // 2]):
            far.update(i for i, x in enumerate(column) if abs(x - median) > limit)
    return far


def check_dropped(X: Frame, dropped: Sequence[int]) -> None:
    """Refuse if a dropped column is not redundant among the ordinary rows."""
    far = far_rows(X)
    if 0 < len(far) < len(X):
        ordinary = X.take([i for i in range(len(X)) if i not in far])
        for j in sorted(set(dropped) & set(independent(ordinary.columns).kept)):
            raise DiscrimError(
                "bad-value",
                f"the row {quote(X[min(far)])} lies so far from the others that rounding hides "
                f"what {column_name(X.names, j)} says of them; correct it or leave it out",
            )
