"""Exact estimates and answers for the user's own table, to read or to keep as a case."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..blocks import Block, as_text
from ..inputs.parameters import refusal
from ..maths.exact import as_written, long_decimals
from ..models.base import Model
from ..text import count
from .cases.from_table import as_case, case_input, evenly_spaced, json_rows
from .cases.suite import as_file
from .exact.answers import exact_outputs
from .protocol import OUTPUTS, Json

DIGITS = 15
DEFAULT_QUERIES = 10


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
    given = case_input(fitted, X, y, DEFAULT_QUERIES)
    rows: Sequence[int] = evenly_spaced(len(given["X"]), DEFAULT_QUERIES)
    if queries is not None:
        given["queries"] = json_rows(fitted.queries(queries))
        rows = range(len(given["queries"]))
    return Golden(fitted, given, [f"line {lines[i]}" if lines else f"row {i + 1}" for i in rows])


class Golden:
    """`outputs` holds Fractions or 80-digit Decimals, by their names in SPEC 9.3.

    Printing shows them to 15 digits, and `to_dict` gives a file in the format of spec/cases.
    """

    def __init__(self, fitted: Model, given: Json, query_names: Sequence[str]) -> None:
        self.model, self.input, self.query_names = fitted, given, query_names
        want = [name for name, output in OUTPUTS.items() if output.title]
        if not fitted.dropped_:
            want.remove("dropped")
        found = exact_outputs(fitted.name, given, want)
        self.outputs = {name: value for name, value in found.items() if value is not None}

    def to_dict(self) -> Json:
        op = self.model.name
        in_spec = {name: value for name, value in self.outputs.items() if name != "distributions"}
        case = as_case(f"golden-{op}", op, self.input, in_spec)
        return as_file("golden", [case])

    def blocks(self) -> list[Block]:
        heading = f"{self.model!r} on {count(len(self.input['y']), 'row')}"
        heading += f", in exact arithmetic, rounded once to {DIGITS} digits"
        return [Block(heading), *tables(self.outputs, self.model.predictors_, self.query_names)]

    def __repr__(self) -> str:
        return as_text(self.blocks())


def tables(exact: Json, columns: Sequence[str], queries: Sequence[str]) -> Iterator[Block]:
    """A table for each output. `exact` holds them by their names in SPEC 9.3."""
    classes, terms = exact.get("classes", []), ["(Intercept)", *columns]
    labels = {"class": classes, "column": columns, "query": queries}
    for name, values in exact.items():
        title, axes = OUTPUTS[name].title, OUTPUTS[name].axes.split()
        if name == "priors":
            yield table(title, zip(values), classes, ["prior"])
        elif name == "predict":
            yield table(title, zip(values), queries, ["prediction"])
        elif name == "covariances":
            for label, S in zip(classes, values):
                yield table(f"{title} of {label}", S, columns, columns)
        elif name == "distributions":
            for column, by_class in zip(columns, zip(*values)):
                if by_class[0] is not None:
                    found = [f if isinstance(f, dict) else f._asdict() for f in by_class]
                    yield table(column, [f.values() for f in found], classes, found[0])
        elif name == "coef" and len(classes) > 2:
            yield table(title, [exact["intercept"], *zip(*values)], terms, classes)
        elif name == "coef":
            yield table(title, zip([exact["intercept"], *values]), terms, ["estimate"])
        elif name == "standard_errors":
            rows, headings = (values, classes) if len(classes) > 2 else ([values], ["error"])
            yield table(title, zip(*rows), terms, headings)
        elif len(axes) == 2:
            numbered = range(1, len(values[0]) + 1)
            yield table(title, values, labels[axes[0]], labels.get(axes[1], numbered))


def table(title: str, values: Any, rows: Any, columns: Any) -> Block:
    cells = [[name, *map(rounded_once, row)] for name, row in zip(rows, values)]
    return Block(title, [["", *columns], *cells])


def rounded_once(value: Any) -> str:
    """A number rounded from its exact value, not from a float's.

    >>> rounded_once(Fraction(475, 96)), rounded_once(Decimal("0.0100")), rounded_once(None)
    ('4.94791666666667', '0.01', '-')
    """
    if not isinstance(value, (Fraction, Decimal, float)):
        return "-" if value is None else str(value)
    with long_decimals(DIGITS):
        rounded = (+as_written(value, Decimal)).normalize()
    return f"{float(rounded) + 0:.{DIGITS}g}" if abs(rounded.adjusted()) < 300 else f"{rounded:e}"
