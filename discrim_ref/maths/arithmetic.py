"""`sqrt`, `log` and `exp` for every kind of number: what goes in decides what comes out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

Number = Any  # a Fraction, a Decimal or a float; whole numbers mix with any of them
Vector = Sequence[Number]
Matrix = Sequence[Vector]  # a list of rows
Label = Any  # the name of a class: any value that can be hashed and sorted
Labels = Sequence[Label]

PLAIN = (float, int)


def sqrt(x: Number) -> Number:
    """√x"""
    return math.sqrt(x) if isinstance(x, PLAIN) else _exact().sqrt(x)


def log(x: Number) -> Number:
    """The natural logarithm, which is −∞ at 0."""
    if isinstance(x, PLAIN):
        return math.log(x) if x else -math.inf
    return _exact().log(x)


def exp(x: Number) -> Number:
    """eˣ, which is exactly 0 at −∞."""
    if x == -math.inf:
        return 0
    return math.exp(x) if isinstance(x, PLAIN) else _exact().exp(x)


def pi(like: Number) -> Number:
    """3.14159..., as the same kind of number as `like`."""
    return math.pi if isinstance(like, PLAIN) else type(like)(_exact().PI)


def number(n: int, like: Matrix) -> Number:
    """The whole number n, as the kind of number in the rows `like`.

    Python divides whole numbers into floats, which would end an exact calculation:

    >>> from fractions import Fraction
    >>> 1 / number(3, like=[[Fraction(20)]]), 1 / 3
    (Fraction(1, 3), 0.3333333333333333)
    """
    whole = False
    for row in like:
        for x in row:
            if not isinstance(x, (int, str)):
                return type(x)(n)
            whole = whole or isinstance(x, int)
    return n if whole else _exact().Fraction(n)  # a table of nothing but text is counted exactly


def row_count(rows: Matrix) -> Number:
    """n, the number of rows, as the kind of number in them."""
    return number(len(rows), like=rows)


def _exact() -> Any:
    from . import exact  # only when needed: a program that keeps to floats starts sooner

    return exact
