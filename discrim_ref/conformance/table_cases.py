"""Cases made of the user's own table, with the answers that `golden` gives."""

from __future__ import annotations

from functools import cache
from typing import Any

from ..errors import DiscrimError
from ..inputs.checks import is_number
from ..models import MODELS, model_class
from ..models.base import Regressor
from . import reference
from .difficulty import without_ties
from .features import Support, features
from .golden import as_case, request
from .random_cases import wanted_of
from .suite import Case

MOST_QUERIES = 100
VARIED = {"standardize": True, "ridge": 1.0}  # Each gets a case of its own, where it is supported.


class Table:
    """Exact answers take time, so they are kept for the next implementation."""

    def __init__(self, X: Any, y: Any, regression: bool | None = None) -> None:
        self.X, self.y = X, y
        self.regression = regression or _is_measurement(list(y))
        self._case = cache(self._new_case)

    def cases(self, support: Support) -> tuple[list[Case], list[str]]:
        """The cases for the supported models, and a note on each that had to be left out."""
        cases, notes = [], []
        for op in MODELS:
            if (op, op) not in support or issubclass(model_class(op), Regressor) != self.regression:
                continue
            for varied in ["", *(name for name in VARIED if name in support[op, op])]:
                title = f"{op} with {varied}" if varied else op
                try:
                    cases.append(self._case(op, varied, support[op, op]))
                except DiscrimError as error:
                    notes.append(f"{title} is left out: {error}")
        if not cases and not notes:
            kind = "a measurement" if self.regression else "classes (see --regression)"
            notes.append(f"the target is taken for {kind}, which no supported model predicts")
        return cases, notes

    def _new_case(self, op: str, varied: str, supported: frozenset[str]) -> Case:
        fitted = model_class(op)(**{varied: VARIED[varied]} if varied else {}).fit(self.X, self.y)
        given = request(fitted, self.X, self.y, MOST_QUERIES)
        if lacking := features(op, given) - supported - given["params"].keys():
            raise DiscrimError("bad-value", f"it does not support {' or '.join(sorted(lacking))}")
        kept = [j for j in range(len(given["X"][0])) if j not in fitted.dropped_]
        for key in ("X", "queries"):  # What to do with a redundant column is a convention.
            given[key] = [[row[j] for j in kept] for row in given[key]]
        given = without_ties(op, given)
        if not given["queries"]:
            raise DiscrimError("bad-value", "every row is near a tie")
        name = f"data-{op}-{varied}".rstrip("-")
        return as_case(name, op, given, reference.outputs(op, given, wanted_of(op)))


def _is_measurement(y: list[Any]) -> bool:
    """Numbers name classes only if they are whole, and most of them repeat."""
    return all(map(is_number, y)) and (any(v % 1 for v in y) or 2 * len(set(y)) > len(y))
