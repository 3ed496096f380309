"""The size of a fit, from which each model estimates its work for `compare`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..inputs.frame import Frame


class Size(NamedTuple):
    """Work is counted in nanoseconds of a typical machine. It is never measured by the clock,
    so that a table gets the same answer on every machine.
    """

    rows: int  # to fit
    queries: int  # to answer
    classes: int  # 1 in regression
    smallest_class: int  # its rows
    columns: int  # as given, which is also about the number that are not 0 in a coded row
    coded: int  # once text is coded
    levels: int  # of the text column that has most

    @classmethod
    def of(cls, X: Frame, y: Sequence[Any], regression: bool) -> Size:
        counts = [len(y)] if regression else Counter(y).values()
        levels = max(map(len, X.levels.values()), default=0)
        return cls(len(X), 0, len(counts), min(counts), len(X.columns), X.coded_width(), levels)

    def holding_out(self, queries: int) -> Size:
        return self._replace(rows=self.rows - queries, queries=queries)
