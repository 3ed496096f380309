"""Exact estimates and answers for the user's own table, to read or to keep as a case."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..blocks import Block, as_text
from ..inputs.parameters import refusal
from ..models.base import Model
from ..text import count
from . import case_files, reference
from .difficulty import Difficulty, clear_queries, difficulty
from .exact_tables import DIGITS, tables
from .features import worth_stating
from .suite import Case, Json

ESTIMATES = ["classes", "priors", "means", "covariance", "covariances", "distributions"]
ESTIMATES += ["intercept", "coef", "standard_errors"]
ANSWERS = ["scores", "log_proba", "distances", "proba", "predict"]
ORDINARY = Difficulty(inflation=1e3, offset=1e3, scale=1e3, exponent=700)  # e^710 is no float


def golden(
    model: Model, X: Any, y: Any, queries: Any = None, *, lines: Sequence[int] | None = None
) -> Golden:
    """Fit the model in exact arithmetic, and answer `queries`: by default, ten rows of X.

    `lines` names those rows in the printout by their lines in a file.

    >>> from discrim_ref import LDA, load_dataset
    >>> cars = load_dataset("cars")
    >>> exact = golden(LDA(), cars.X, cars.y, [26]).outputs
    >>> exact["covariance"], exact["predict"]
    ([[Fraction(475, 96)]], ['Compact'])
    """
    if not isinstance(model, Model):
        raise refusal("the model", "one of this package's, such as LDA()", model)
    fitted = model.copy().fit(X, y)
    given = request(fitted, X, y, most_queries=10)
    rows: Sequence[int] = spread(len(given["X"]), 10)
    if queries is not None:
        given["queries"] = short(fitted.queries(queries))
        rows = range(len(given["queries"]))
    return Golden(fitted, given, [f"line {lines[i]}" if lines else f"row {i + 1}" for i in rows])


def request(fitted: Model, X: Any, y: Any, most_queries: int) -> Json:
    """The input of a case: the rows as the model sees them, and some of them as the queries."""
    rows = short(fitted.queries(X))
    params = worth_stating(fitted.params_, type(fitted))
    targets = list(fitted.checked_targets(y, len(rows)))
    queries = [rows[i] for i in spread(len(rows), most_queries)]
    return {"X": rows, "y": targets, "params": params, "queries": queries}


def spread(n: int, most: int) -> list[int]:
    """Evenly spaced positions among n, the first and last included."""
    return sorted({i * (n - 1) // (most - 1) for i in range(most)})


def short(rows: Any) -> list[list[Any]]:
    """Rows in which 26.0 is written 26."""
    return [
        [int(x) if isinstance(x, float) and x % 1 == 0 and abs(x) < 1e15 else x for x in row]
        for row in rows
    ]


def as_case(name: str, op: str, given: Json, exact: Json) -> Case:
    """At the level, and with the tolerance, at which right code in floats can pass."""
    hardness = difficulty(op, given)
    level = "core" if hardness.within(ORDINARY) else "numerical"
    # Storing a number costs 1e-16 of it; the offset and the inflation multiply that.
    lost = 1e-14 * hardness.inflation * max(1, hardness.offset) ** (2 if level == "core" else 1)
    least = 1e-6 if level == "numerical" or op == "logistic" else 1e-9
    error = float(f"1e{math.ceil(math.log10(min(0.1, max(least, lost))))}")
    if exact.get("dropped") or not all(clear_queries(op, given)):
        level = "convention"
    why = "Exact answers for a table of the user's."
    section = case_files.section_of(op)
    expect, tolerance = {"output": reference.written(exact)}, {"relative": error, "absolute": error}
    case = Case(name, op, why, section, level, op, given, list(exact), tolerance, expect)
    return replace(case, large_offset=hardness.offset > 1e5)


class Golden:
    """`outputs` holds Fractions or 80-digit Decimals, by their names in SPEC 9.3.

    Printing shows them to 15 digits, and `to_dict` gives a file in the format of spec/cases.
    """

    def __init__(self, fitted: Model, given: Json, query_names: Sequence[str]) -> None:
        self.model, self.input, self.query_names = fitted, given, query_names
        want = ["dropped"] * bool(fitted.dropped_) + ESTIMATES + ANSWERS
        found = reference.outputs(fitted.name, given, want)
        self.outputs = {name: value for name, value in found.items() if value is not None}

    def to_dict(self) -> Json:
        op = self.model.name
        in_spec = {name: value for name, value in self.outputs.items() if name != "distributions"}
        case = as_case(f"golden-{op}", op, self.input, in_spec)
        return case_files.as_file("golden", [case])

    def blocks(self) -> list[Block]:
        heading = f"{self.model!r} on {count(len(self.input['y']), 'row')}"
        heading += f", in exact arithmetic, rounded once to {DIGITS} digits"
        return [Block(heading), *tables(self.outputs, self.model.predictors_, self.query_names)]

    def __repr__(self) -> str:
        return as_text(self.blocks())
