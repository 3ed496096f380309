"""Formatting of numbers, names and aligned tables as plain text."""

from __future__ import annotations

from collections.abc import Sequence
from math import floor, inf, isfinite, log10
from typing import Any
from unicodedata import combining, east_asian_width

WIDTH = 100


def printable(value: object) -> str:
    """The text with its control characters escaped, so that a terminal does not act on them."""
    text = str(value)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def shown_width(text: str) -> int:
    """The number of columns that the text takes up on a terminal."""
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)


def figure(value: Any, digits: int = 7) -> str:
    """A float or a Decimal to so many significant digits, by default R's 7. None is a dash.

    This is the format "%g", written out because Decimal has its own rules for "g".

    >>> figure(169 / 6), figure(1.5e-7), figure(1700000017.75), figure(None)
    ('28.16667', '1.5e-07', '1.7e+09', '-')
    """
    if value is None:
        return "-"
    if value in (0, inf, -inf) or value != value:
        return f"{float(value) + 0:g}"  # adding 0 turns -0.0 into 0.0
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    exponent, suffix = int(power), f"e{int(power):+03d}"
    if -5 < exponent < digits:
        mantissa, suffix = f"{value:.{digits - 1 - exponent}f}", ""
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + suffix


def amount(value: float, digits: int = 5) -> str:
    """Like `figure`, but a size such as a price's is written out, with commas.

    >>> amount(171468.2), amount(1234.56), amount(1234.56, 3), amount(0.5), amount(2e20)
    ('171,470', '1,234.6', '1,230', '0.5', '2e+20')
    """
    text = figure(value, digits)
    return f"{float(text):,.15g}" if 1000 <= abs(float(text)) < 1e15 else text


def figures(values: Sequence[float], digits: int = 7) -> list[str]:
    """A column of numbers with the same decimals, enough to show each to so many digits.

    >>> figures([17.75, 169 / 6]), figures([0.5, 0.25]), figures([1e-9, 2.0])
    (['17.75000', '28.16667'], ['0.50', '0.25'], ['1e-09', '2'])
    """
    sizes = [floor(log10(abs(v))) for v in values if v and isfinite(v)] or [0]
    if min(sizes) < -5 or max(sizes) > 11:
        return [figure(v, digits) for v in values]
    return same_decimals(values, max(digits - 1 - min(sizes), 0))


def same_decimals(values: Sequence[Any], decimals: int) -> list[str]:
    """Floats or Decimals to at most so many decimals, without trailing zeros that all share."""
    while decimals and all(f"{v:.{decimals}f}".endswith("0") for v in values):
        decimals -= 1
    return [f"{v + 0:.{decimals}f}" for v in values]


def count(n: int, thing: str) -> str:
    """'1 row', '1,200 rows', '3 classes'."""
    return f"{n:,} {thing}" + ("" if n == 1 else "es" if thing.endswith("s") else "s")


def table(rows: Sequence[Sequence[object]], left: int = 1, width: int = WIDTH) -> str:
    """The first `left` columns align left, the rest right. A wide table wraps, as R's do.

    >>> print(table([["", "n"], ["SUV", 4], ["Compact", 16]]))
              n
    SUV       4
    Compact  16
    """
    columns = []
    for j, column in enumerate(zip(*rows)):
        cells = list(map(printable, column))
        size = max(map(shown_width, cells))
        pads = [" " * (size - shown_width(cell)) for cell in cells]
        columns.append([cell + pad if j < left else pad + cell for cell, pad in zip(cells, pads)])
    blocks, used = [[columns[0]]], shown_width(columns[0][0])
    for cells in columns[1:]:
        used += 2 + shown_width(cells[0])
        if used > width and len(blocks[-1]) > 1:
            blocks.append([columns[0]])
            used = shown_width(columns[0][0]) + 2 + shown_width(cells[0])
        blocks[-1].append(cells)
    return "\n\n".join("\n".join("  ".join(row).rstrip() for row in zip(*b)) for b in blocks)
