"""Checks on the values that are read from a saved model."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..errors import DiscrimError
from ..inputs.limits import LARGEST

State = dict[str, Any]


def expect(condition: bool, part: str) -> None:
    if not condition:
        raise DiscrimError("bad-file", f"its {part!r} is not what a saved model holds")


def list_of(values: Any, length: int | None, is_item: Callable[[Any], Any], part: str) -> list[Any]:
    """A list that is not empty, of this length if one is given."""
    expect(isinstance(values, list) and len(values) == (length or len(values) or 1), part)
    expect(all(map(is_item, values)), part)
    return list(values)


def is_float(value: Any, limit: float = 1e300) -> bool:
    return type(value) in (int, float) and abs(value) <= limit


def is_count(value: Any) -> bool:
    return type(value) is int and 0 < value < 2**53


def is_label(value: Any) -> bool:
    return isinstance(value, (str, int)) or (isinstance(value, float) and abs(value) <= LARGEST)


def vector(values: Any, length: int | None, part: str, limit: float = 1e300) -> list[float]:
    return list(map(float, list_of(values, length, lambda v: is_float(v, limit), part)))


def matrix(rows: Any, height: int | None, width: int, part: str, limit: float) -> list[list[float]]:
    rows = list_of(rows, height, lambda row: isinstance(row, list), part)
    return [vector(row, width, part, limit) for row in rows]
