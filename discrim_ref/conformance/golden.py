"""Exact estimates and answers for the user's own table, to read or to keep as a case."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import inf, isclose
from typing import Any

from ..blocks import Block, as_text
from ..data.exact_numbers import FLOAT_DIGITS, digits_of
from ..errors import DiscrimError, listing, quote
from ..inputs.parameters import refusal
from ..maths import exact
from ..maths.exact import as_written, long_decimals
from ..models.base import Model
from ..text import count
from .cases.from_table import as_case, case_input, evenly_spaced, json_rows
from .cases.suite import as_file
from .exact.answers import exact_outputs
from .exact.tables import ExactTable, is_beyond_floats
from .protocol import OUTPUTS, Case, Json, leaves

DIGITS = 15
DEFAULT_QUERIES = 10
IRRATIONAL_OUTPUTS = {"scores", "distances", "standard_errors"}


def golden(
    model: Model, X: Any, y: Any, queries: Any = None, *, lines: Sequence[int] | None = None
) -> Golden:
    """Fit the model in exact arithmetic, and answer `queries`: by default, ten rows of X.

    Fractions, Decimals and integers are taken as they are, and a float as the decimal that it
    prints as. `lines` names those rows in the printout by their lines in a file.

    >>> from discrim_ref import LDA, load_dataset
    >>> cars = load_dataset("cars")
    >>> exact = golden(LDA(), cars.X, cars.y, [26]).outputs
    >>> exact["covariance"], exact["predict"]
    ([[Fraction(475, 96)]], ['Compact'])
    """
    if not isinstance(model, Model):
        raise refusal("the model", "one of this package's, such as LDA()", model)
    return Golden(ExactTable(model, X, y), queries, lines)


class Golden:
    """`outputs` holds Fractions or long Decimals, by their names in SPEC 9.3.

    `notes` says what was not exact. Printing shows both, the outputs to 15 digits, and `to_dict`
    gives a file in the format of spec/cases.
    """

    def __init__(self, table: ExactTable, queries: Any, lines: Sequence[int] | None) -> None:
        self.model, self.floats, self.X, self.y = table.model, table.floats, table.X, table.y
        rows: Sequence[int] = evenly_spaced(len(self.X), DEFAULT_QUERIES)
        self.queries = self.X.take(rows)
        if queries is not None:
            self.queries = table.queries(queries)
            rows = range(len(self.queries))
        self.query_names = [f"line {lines[i]}" if lines else f"row {i + 1}" for i in rows]
        self.kind, self.digits = table.number_type(self.queries), table.digits(self.queries)
        want = [name for name, output in OUTPUTS.items() if output.title]
        self.outputs = stated(table.outputs(self.queries, want, self.kind, self.digits))
        self.rounded_inputs = list(self.notes_on_inputs())
        self.notes = [*self.rounded_inputs, *self.notes_on_arithmetic()]

    def inputs(self) -> dict[str, list[Any]]:
        """All the numbers that went in, by what a note calls their column or parameter."""
        columns = zip(self.model.predictors_, self.X.columns, self.queries.columns)
        found = {quote(name): [*column, *asked] for name, column, asked in columns}
        found["the target"] = [] if "classes" in self.outputs else list(self.y)
        found.update({name: list(leaves(x)) for name, x in self.model.params_.items()})
        return {name: [x for x in cells if isinstance(x, float)] for name, cells in found.items()}

    def notes_on_inputs(self) -> Iterator[str]:
        digits = {name: min(map(digits_of, x), default=inf) for name, x in self.inputs().items()}
        if names := listing((name for name in digits if digits[name] == FLOAT_DIGITS), show=str):
            yield (
                f"Not exact if they were rounded: the floats of over {FLOAT_DIGITS} digits in "
                f"{names} are taken as they print."
            )
        if names := listing((name for name in digits if digits[name] == exact.DIGITS), show=str):
            yield f"Not exact: the values of {names} are rounded to {exact.DIGITS} digits."
        if self.model.dropped_ and any(map(is_beyond_floats, self.X.columns)):
            yield "Which columns are redundant was decided in floats, which cannot hold this table."

    def notes_on_arithmetic(self) -> Iterator[str]:
        if self.model.iterative:
            yield "The fit is iterative, and stops when the scores are right to about 20 places."
        if self.kind is Decimal:
            yield "Each step is rounded, so a 0 may show as a tiny number."
        elif IRRATIONAL_OUTPUTS & self.outputs.keys() or self.model.params_.get("standardize"):
            yield f"Logarithms, exponentials and roots are rounded to {exact.DIGITS} digits."

    def to_dict(self) -> Json:
        """JSON holds floats. If rounding to those changes the answers, it gets the changed ones."""
        op, given = self.model.name, case_input(self.model, self.floats, self.y, DEFAULT_QUERIES)
        given.update(X=json_rows(as_floats(self.X)), queries=json_rows(as_floats(self.queries)))
        outputs = {name: x for name, x in self.outputs.items() if name != "distributions"}
        if not any(map(is_beyond_floats, self.inputs().values())):
            return as_file("golden", [as_case(f"golden-{op}", op, given, outputs)])
        try:
            case = as_case(f"golden-{op}", op, given, outputs)
            found = exact_outputs(op, given, ["dropped", *outputs], Decimal)
            rounded = as_case(case.id, op, given, stated(found))
        except DiscrimError as error:
            problem = f"a case holds floats, and rounded to those the table has no answer: {error}"
            raise DiscrimError(error.code, problem) from None
        if is_fair(case, rounded):
            why = "Answers for a table of the user's, of which the input has the nearest floats."
            return as_file("golden", [replace(case, why=why)])
        why = "Answers for a table of the user's after rounding it to floats, which changes them."
        return as_file("golden", [replace(rounded, why=why)])

    def blocks(self) -> list[Block]:
        arithmetic = "fractions" if self.rounded_inputs else "exact arithmetic"
        if self.kind is Decimal:
            arithmetic = f"{self.digits}-digit decimals"
        heading = f"{self.model!r} on {count(len(self.y), 'row')}"
        heading += f", in {arithmetic}, printed to {DIGITS} digits"
        results = tables(self.outputs, self.model.predictors_, self.query_names)
        return [*map(Block, [heading, *self.notes]), *results]

    def __repr__(self) -> str:
        return as_text(self.blocks())


def as_floats(rows: Any) -> list[list[Any]]:
    return [[x if isinstance(x, str) else float(x) for x in row] for row in rows]


def stated(outputs: Json) -> Json:
    """Without those that have nothing to say, as `dropped` has if no column was."""
    return {name: value for name, value in outputs.items() if value not in (None, [])}


def is_fair(case: Case, rounded: Case) -> bool:
    """Whether the answers for the rounded input use up at most a tenth of the case's tolerance."""
    margin = case.tolerance["relative"] / 10
    ours, theirs = (c.expect["output"] for c in (case, rounded))

    def is_close(a: Any, b: Any) -> bool:
        are_numbers = isinstance(a, float) and isinstance(b, float)
        return isclose(a, b, rel_tol=margin, abs_tol=margin) if are_numbers else bool(a == b)

    if ours.keys() != theirs.keys():
        return False
    return all(all(map(is_close, leaves(ours[name]), leaves(theirs[name]))) for name in ours)


def tables(outputs: Json, columns: Sequence[str], queries: Sequence[str]) -> Iterator[Block]:
    """A table for each output. They go by their names in SPEC 9.3."""
    classes, terms = outputs.get("classes", []), ["(Intercept)", *columns]
    labels = {"class": classes, "column": columns, "query": queries}
    for name, values in outputs.items():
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
            yield table(title, [outputs["intercept"], *zip(*values)], terms, classes)
        elif name == "coef":
            yield table(title, zip([outputs["intercept"], *values]), terms, ["estimate"])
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
