"""Finding a number that stands for "missing", such as -200 among small positive readings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import quote
from .columns import Column, na_option


def suspected_code(column: Column, values: Sequence[Any]) -> str | None:
    """The least or the greatest value, if it repeats and lies far outside all the others."""
    if column.kind != "number" or (not column.floats and column.usual_unit):
        return None
    present = values if column.floats else set(values) - {None}
    for x in (min(present), max(present)) if present else ():
        could_be = x != 0 and (x % 1 == 0 or is_nines(x))
        if could_be and values.count(x) > 1 and is_far_outside(x, sorted(set(present) - {x})):
            return repr(x).removesuffix(".0")
    return None


def is_nines(x: float) -> bool:
    return x == -9 or str(abs(float(x))).startswith(("99", "9.99"))


def is_far_outside(x: float, others: Sequence[float]) -> bool:
    """`others` are the other values, sorted and without repeats.

    A long tail, a cap and a pile of zeros are all real, so the more usual x is as a measurement,
    the wider its gap must be.

    >>> is_far_outside(-200, range(1500)), is_far_outside(-1, range(1500))
    (True, False)
    >>> is_far_outside(999, range(18, 90)), is_far_outside(500, range(18, 90))
    (True, False)
    """
    if len(others) < (2 if is_nines(x) else 5):
        return False
    gap, spread = max(others[0] - x, x - others[-1]), others[-1] - others[0]
    if x < 0 <= others[0]:  # the only negative value need only stand apart from its neighbours
        return gap > others[:6][-1] - others[0]
    return gap > (2 if x < 0 or is_nines(x) else 10) * spread


def check_target_has_no_code(column: Column, values: Sequence[Any]) -> None:
    """Ask, unless --na has already said what is missing."""
    code = suspected_code(column, values) if column.table.format.na is None else None
    if code is not None:
        raise column.table.error(
            f"the target {quote(column.name)} is {code} in {values.count(float(code)):,} rows, far "
            f"outside its other values; use {na_option(column.table, [code])} if that is a code "
            f"for missing, or {na_option(column.table, [])} if it is real",
            column.table.lines[values.index(float(code))],
            "bad-value",
        )
