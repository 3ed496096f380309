"""The fields of a saved model: each is declared by its shape and entries, and read with checks.

>>> fields = {"counts": counts("K"), "means": numbers("K", "p")}
>>> read_fields(fields, {"counts": [4, 6], "means": [[17], [28]]}, {"K": 2, "p": 1})
{'counts': [4, 6], 'means': [[17.0], [28.0]]}
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ..errors import DiscrimError
from ..fast.collinearity.residuals import ResidualStep
from ..inputs.limits import LARGEST

State = dict[str, Any]  # JSON values
Sizes = dict[str, int]  # K classes and p predictors. Any other size is set where it is first met.
Field = Callable[[Any, Sizes], Any]  # gives the value as the model holds it, or raises Invalid


class Invalid(Exception):
    """A value is not of its field's form."""


def read_fields(fields: Mapping[str, Field], state: State, sizes: Sizes) -> dict[str, Any]:
    """Nothing in a file is trusted. A field that is missing reads as null."""
    values = {}
    for name, field in fields.items():
        try:
            values[name] = field(state.get(name), sizes)
        except Invalid:
            expect(False, name)
    return values


def expect(condition: bool, name: str) -> None:
    if not condition:
        raise DiscrimError("bad-file", f"its {name!r} is not what a saved model holds")


# The kinds of field. A shape is a size for each level of nesting; with none, it is one entry.


def single(is_valid: Callable[[Any], bool], convert: Callable[[Any], Any] = lambda v: v) -> Field:
    def read(value: Any, _: Sizes) -> Any:
        if not is_valid(value):
            raise Invalid
        return convert(value)

    return read


def array(entry: Field, *shape: str | None) -> Field:
    """Nested lists of entries. A size of None is any length."""
    if not shape:
        return entry
    size, item = shape[0], array(entry, *shape[1:])

    def read(values: Any, sizes: Sizes) -> list[Any]:
        if not isinstance(values, list):
            raise Invalid
        if size and len(values) != sizes.setdefault(size, len(values)):
            raise Invalid
        return [item(value, sizes) for value in values]

    return read


def record(make: Callable[..., Any], *entries: Field) -> Field:
    """A list with one entry of each kind, which are passed to `make`."""

    def read(values: Any, sizes: Sizes) -> Any:
        if not isinstance(values, list) or len(values) != len(entries):
            raise Invalid
        return make(*[entry(value, sizes) for entry, value in zip(entries, values)])

    return read


def optional(field: Field) -> Field:
    """Null is allowed too."""
    return lambda value, sizes: None if value is None else field(value, sizes)


def numbers(*shape: str | None, limit: float = LARGEST, signed: bool = True) -> Field:
    least = -limit if signed else 0
    return array(single(lambda v: type(v) in (int, float) and least <= v <= limit, float), *shape)


def counts(*shape: str | None, least: int = 1) -> Field:
    return array(single(lambda n: type(n) is int and least <= n < 2**53), *shape)


def labels(*shape: str | None) -> Field:
    return array(single(is_label), *shape)


def is_label(value: Any) -> bool:
    return isinstance(value, (str, int)) or (isinstance(value, float) and abs(value) <= LARGEST)


def position(j: Any, sizes: Sizes) -> int:
    """The position of a predictor."""
    if type(j) is not int or not 0 <= j < sizes["p"]:
        raise Invalid
    return j


def positions(values: Any, sizes: Sizes) -> list[int]:
    """The positions of some predictors, in rising order."""
    found: list[int] = array(position, None)(values, sizes)
    if found != sorted(set(found)):
        raise Invalid
    return found


ANY_NUMBER = numbers(limit=1e300)
TERMS = array(record(lambda *term: term, position, ANY_NUMBER), None)
RESIDUAL_STEPS = array(record(ResidualStep, position, ANY_NUMBER, TERMS), None)
