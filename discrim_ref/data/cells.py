"""What one cell of a table holds: a number, text or nothing."""

from __future__ import annotations

import re
from unicodedata import normalize

MISSING = frozenset(["", "NA", "NaN", "nan", "?"])

# Patterns are compiled on first use: a clean file needs none of them.
PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
# A number with grouped digits, a currency, a percentage, or a unit after a space.
DRESSED = (
    r"[-+(]?[$€£¥]? ?[-+]?[.,]?[0-9][0-9.,'’ ]*(?:[eE][-+]?[0-9]+)?(?:[$€£¥%)]| [^ 0-9]{1,4})?"
)


def tidy(cell: str) -> str:
    """Without the spaces around it, and in one Unicode form."""
    return normalize("NFC", cell.strip())


def signs_and_spaces(cell: str) -> str:
    """Typographic minus signs and spaces as their plain forms."""
    return " ".join(cell.replace("−", "-").split())


def looks_like_number(cell: str) -> bool:
    """Whether a person would read this as a number, even if it is not a plain one.

    >>> [looks_like_number(cell) for cell in ["1,234.5", "12%", "5 kg", "4WD", "1.2.3 beta test"]]
    [True, True, True, False, False]
    """
    return len(cell) < 400 and bool(re.fullmatch(DRESSED, signs_and_spaces(cell)))


def is_grouped(cell: str, marks: str) -> bool:
    """Whether one of these marks stands between groups of three digits, as in 12,345.

    >>> is_grouped("12,345", ","), is_grouped("0,345", ","), is_grouped("1,5", ",")
    (True, False, False)
    """
    pattern = rf"[-+]?[1-9][0-9]{{0,2}}([{marks}])[0-9]{{3}}(?:\1[0-9]{{3}})*(?:(?!\1)[.,][0-9]+)?"
    return bool(re.fullmatch(pattern, cell))


def number(cell: str, decimal: str, grouping: str = "") -> float | None:
    """The cell's value, given the decimal mark and the marks that may group thousands.

    >>> number("5,1", ","), number("1.234,5", ",", grouping="."), number("1,234", ".")
    (5.1, 1234.5, None)
    """
    cell = signs_and_spaces(cell)
    if grouping and is_grouped(cell, grouping):
        cell = re.sub(f"[{grouping}]", "", cell)
    cell = cell.replace(decimal, ".")
    return float(cell) if len(cell) < 400 and re.fullmatch(PLAIN, cell) else None
