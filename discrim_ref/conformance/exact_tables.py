"""A model's exact outputs as tables, to 15 digits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..blocks import Block
from ..maths.exact import as_written, long_decimals
from .suite import Json

DIGITS = 15
BY_CLASS = {"scores": "Scores", "log_proba": "Log probabilities", "proba": "Probabilities"}


def tables(exact: Json, columns: Sequence[str], queries: Sequence[str]) -> Iterator[Block]:
    """`exact` holds outputs by their names in SPEC 9.3."""
    classes, terms = exact.get("classes", []), ["(Intercept)", *columns]
    for name, values in exact.items():
        if name == "priors":
            yield table("Prior probabilities", zip(values), classes, ["prior"])
        elif name == "means":
            yield table("Class means", values, classes, columns)
        elif name == "covariance":
            yield table("Pooled covariance", values, columns, columns)
        elif name == "covariances":
            for label, S in zip(classes, values):
                yield table(f"Covariance of {label}", S, columns, columns)
        elif name == "distributions":
            for column, by_class in zip(columns, zip(*values)):
                if by_class[0] is not None:
                    found = [f if isinstance(f, dict) else f._asdict() for f in by_class]
                    yield table(column, [f.values() for f in found], classes, found[0])
        elif name == "coef" and len(classes) > 2:
            yield table("Coefficients", [exact["intercept"], *zip(*values)], terms, classes)
        elif name == "coef":
            yield table("Coefficients", zip([exact["intercept"], *values]), terms, ["estimate"])
        elif name == "standard_errors":
            rows, headings = (values, classes) if len(classes) > 2 else ([values], ["error"])
            yield table("Standard errors", zip(*rows), terms, headings)
        elif name in BY_CLASS:
            yield table(BY_CLASS[name], values, queries, classes)
        elif name == "distances":
            yield table(
                "Distances to the nearest rows", values, queries, range(1, len(values[0]) + 1)
            )
        elif name == "predict":
            yield table("Predictions", zip(values), queries, ["prediction"])


def table(title: str, values: Any, rows: Any, columns: Any) -> Block:
    cells = [[name, *map(figure, row)] for name, row in zip(rows, values)]
    return Block(title, [["", *columns], *cells])


def figure(value: Any) -> str:
    """A number rounded from its exact value, not from a float's.

    >>> figure(Fraction(475, 96)), figure(Decimal("0.0100")), figure(None)
    ('4.94791666666667', '0.01', '-')
    """
    if not isinstance(value, (Fraction, Decimal, float)):
        return "-" if value is None else str(value)
    with long_decimals(DIGITS):
        rounded = (+as_written(value, Decimal)).normalize()
    return f"{float(rounded) + 0:.{DIGITS}g}" if abs(rounded.adjusted()) < 300 else f"{rounded:e}"
