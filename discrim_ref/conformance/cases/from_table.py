"""Cases made from the user's own table, with the answers that `golden` gives."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache
from typing import Any

from ...errors import DiscrimError
from ...inputs.checks import is_number
from ...models import MODELS, model_class
from ...models.base import Model, Regressor
from ..exact.answers import exact_outputs
from ..protocol import Case, Json, encode
from .fairness import (
    Difficulty,
    Support,
    difficulty,
    far_from_ties,
    features,
    row_count_parameter,
    stated_params,
    without_ties,
)
from .random_cases import HARD_TOLERANCE, portable_outputs
from .suite import section_of

MIN_QUERIES, MAX_QUERIES = 20, 100
MAX_DISTANCES = 35_000  # rows × queries, for neighbours: a diagnosis computes them many times
VARIED = {"standardize": True, "ridge": 1.0}  # Each gets a case of its own, where it is supported.
CORE_LIMITS = Difficulty(inflation=1e3, offset=1e3, scale=1e3, exponent=700)  # e^710 overflows


class TableCases:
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
        affordable = MAX_DISTANCES // len(self.y) if row_count_parameter(op) else MAX_QUERIES
        given = case_input(fitted, self.X, self.y, min(MAX_QUERIES, max(MIN_QUERIES, affordable)))
        if lacking := features(op, given) - supported - given["params"].keys():
            raise DiscrimError("bad-value", f"it does not support {' or '.join(sorted(lacking))}")
        kept = [j for j in range(len(given["X"][0])) if j not in fitted.dropped_]
        for key in ("X", "queries"):  # What to do with a redundant column is a convention.
            given[key] = [[row[j] for j in kept] for row in given[key]]
        given = without_ties(op, given)
        if not given["queries"]:
            raise DiscrimError("bad-value", "every row is near a tie")
        name = f"data-{op}-{varied}".rstrip("-")
        return as_case(name, op, given, exact_outputs(op, given, portable_outputs(op)))


def _is_measurement(y: list[Any]) -> bool:
    """Numbers name classes only if they are whole, and most of them repeat."""
    return all(map(is_number, y)) and (any(v % 1 for v in y) or 2 * len(set(y)) > len(y))


def case_input(fitted: Model, X: Any, y: Any, max_queries: int) -> Json:
    """The input of a case: the rows as the model sees them, and some of them as the queries."""
    rows = json_rows(fitted.queries(X))
    params = stated_params(fitted.params_, type(fitted))
    targets = list(fitted.checked_targets(y, len(rows)))
    queries = [rows[i] for i in evenly_spaced(len(rows), max_queries)]
    return {"X": rows, "y": targets, "params": params, "queries": queries}


def evenly_spaced(n: int, count: int) -> list[int]:
    """Evenly spaced positions among n, the first and last included."""
    return sorted({i * (n - 1) // (count - 1) for i in range(count)})


def json_rows(rows: Any) -> list[list[Any]]:
    """Rows in which 26.0 is written 26."""
    return [
        [int(x) if isinstance(x, float) and x % 1 == 0 and abs(x) < 1e15 else x for x in row]
        for row in rows
    ]


def as_case(name: str, op: str, given: Json, exact: Json) -> Case:
    """A case with these outputs, at a level and tolerance that right code in floats can pass."""
    measured = difficulty(op, given)
    level = "core" if measured.within(CORE_LIMITS) else "numerical"
    # Storing a number has a relative error of 1e-16; the offset and the inflation multiply that.
    rounding = 1e-14 * measured.inflation * max(1, measured.offset) ** (2 if level == "core" else 1)
    tightest = HARD_TOLERANCE if level == "numerical" else model_class(op).tolerance
    error = float(f"1e{math.ceil(math.log10(min(0.1, max(tightest, rounding))))}")
    if exact.get("dropped") or not all(far_from_ties(op, given)):
        level = "convention"
    why = "Exact answers for a table of the user's."
    expect, tolerance = {"output": encode(exact)}, {"relative": error, "absolute": error}
    case = Case(name, op, why, section_of(op), level, op, given, list(exact), tolerance, expect)
    return replace(case, large_offset=measured.offset > 1e5)
