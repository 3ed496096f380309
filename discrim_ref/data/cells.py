"""What one cell of a table holds: a number, a date, text or nothing.

The regular expressions are compiled on first use, since a clean file needs few of them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
MISSING_WORDS = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "<NA>", "\\N"}
MISSING_WORDS |= {"na", "n.a.", "N.A.", "NAN", "Null", "NaT", *SPREADSHEET_ERRORS}
# Among numbers these are missing too, in any letter case. Among text they may be real values.
MISSING_AMONG_NUMBERS = {"na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing"}
MISSING_AMONG_NUMBERS |= {"unknown", ".", "..", "-", "--", "---", "–", "—"}

PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|(?:Rs|kr|Fr)\.?"
DIGITS = r"[.,]?[0-9](?:[0-9.,]|[' ][0-9])*(?:[eE][-+]?[0-9]+)?"
UNIT = r"[%‰$€£¥₹₩₽₺₪฿]|[°/]?[^\W\d_]{1,10}(?:/[^\W\d_]{1,6})?[23.]?|°"
NUMBER_WITH_UNIT = rf"([-+]?)(?:({CURRENCY}) ?)?([-+]?)({DIGITS}) ?({UNIT})?"

TIME = r"(?:[T ](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:Z|UTC|([-+])(\d\d):?(\d\d)?)?)?"
ISO_DATE = rf"(\d{{4}})[-/](0[1-9]|1[0-2]|[1-9](?=[-/]))(?:[-/](\d\d?){TIME})?"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
OTHER_DATE = (
    rf"(?:[A-Z][a-z]+,? )?(?:\d\d?([-/.])\d\d?\1|\d{{4}}\.\d\d\.|\d\d?[- ]?{MONTH}[- ,]*"
    rf"|{MONTH}[- ](?:\d\d?,? )?)\d\d(?:\d\d)?(?:,? \d\d?:\d\d.*)?"
)


def tidy(cell: str) -> str:
    """Without the spaces around it, and in one Unicode form."""
    return normalize("NFC", cell.strip())


def folded(name: str) -> str:
    """A name without differences of letter case, spacing or Unicode form."""
    return " ".join(normalize("NFKC", name).casefold().split())


def spelling_key(text: str) -> str:
    """As `folded`, and without differences in a final full stop or in how decimals are written.

    >>> spelling_key("Dry."), spelling_key("0,50"), spelling_key("2.0"), spelling_key("20")
    ('dry', '0.5', '2', '20')
    """
    text = folded(text)
    if text[-1:].isdigit() and re.fullmatch(r"[-+]?[0-9]*[.,][0-9]+", text):
        text = re.sub(r"^(-?)\.", r"\g<1>0.", text.replace(",", ".")).rstrip("0")
    return text.removesuffix(".")


def with_plain_characters(cell: str) -> str:
    """Typographic digits, minus signs, apostrophes and spaces as their plain forms."""
    if not cell.isascii():
        cell = cell.translate(str.maketrans("０１２３４５６７８９．－−’", "0123456789.--'"))
    return " ".join(cell.split())


def has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def digits_and_unit(cell: str) -> tuple[str, str] | None:
    """The digits and the unit of a cell that a person would read as a number.

    >>> tuple(map(digits_and_unit, ["-$1,234.50", "12 km/h", "B3", "1.2.3"]))
    (('-1,234.50', '$'), ('12', 'km/h'), None, None)
    """
    cell = with_plain_characters(cell) if len(cell) < 400 else ""
    if cell[:1] + cell[-1:] == "()":  # a negative number, as accountants write it
        cell = f"-{cell[1:-1]}"
    match = re.fullmatch(NUMBER_WITH_UNIT, cell)
    if not match:
        return None
    sign, currency, later_sign, digits, unit = match.groups("")
    digits, unit = sign + later_sign + digits, currency + unit
    return None if parse_digits(digits, decimal_mark(digits)) is None else (digits, unit)


def is_numeric(cell: str) -> bool:
    """Whether a person would read a cell as a number. Easy cases need no regular expression."""
    return cell.replace(".", "", 1).isdigit() or (has_digit(cell) and bool(digits_and_unit(cell)))


def decimal_mark(digits: str) -> str:
    """The last point or comma; or the other of the two, if that one is repeated."""
    last, other = ",." if digits.rfind(",") > digits.rfind(".") else ".,"
    return other if digits.count(last) > 1 else last


def is_ambiguous(digits: str) -> bool:
    """Whether the one mark in a number could be the decimal mark or could group thousands.

    >>> [is_ambiguous(digits) for digits in ["1,200", "-12.345", "0.345", "1,5", "5,100.00"]]
    [True, True, False, False, False]
    """
    body = digits.lstrip("+-")
    if not 5 <= len(body) <= 7 or body[-4] not in ".," or body[0] == "0":
        return False
    return (body[:-4] + body[-3:]).isdigit()


def parse_digits(digits: str, decimal: str) -> float | None:
    """A number with this decimal mark. The other mark, spaces or apostrophes group thousands.

    >>> parse_digits("1.234,5", ","), parse_digits("1,234", "."), parse_digits("1,5", ".")
    (1234.5, 1234.0, None)
    """
    other = "," if decimal == "." else "."
    if other in digits or " " in digits or "'" in digits:
        whole_part = rf"[1-9]\d{{0,2}}([{other} '])(?:\d{{2}},|\d{{3}}\1)*\d{{3}}"  # or 12,34,567
        match = re.fullmatch(rf"[-+]?{whole_part}(?:[{decimal}]\d+)?", digits)
        if not match:
            return None
        digits = digits.replace(match[1], "")
    try:
        return float(digits.replace(decimal, "."))
    except ValueError:
        return None


def parse_number(text: str, decimal: str = ".") -> float | None:
    """A number that was typed without grouping or unit, as in an option."""
    text = with_plain_characters(text).replace(decimal, ".")
    return float(text) if len(text) < 400 and re.fullmatch(PLAIN_NUMBER, text) else None


def is_date(cell: str) -> bool:
    """
    >>> [is_date(cell) for cell in ["2024-01-31T09:30", "31.01.2024", "Jan 31, 2024", "20-29"]]
    [True, True, True, False]
    """
    if not 6 <= len(cell) < 50 or sum(map(str.isdigit, cell)) < 2:
        return False
    return bool(re.fullmatch(ISO_DATE, cell) or re.fullmatch(OTHER_DATE, cell))


def parse_date(cell: str) -> float | None:
    """An ISO date as days since 1970-01-01, with any time of day as their fraction.

    >>> parse_date("1970-02-01"), parse_date("1970-01-02T08:00+02:00"), parse_date("1970-02-30")
    (31.0, 1.25, None)
    """
    from datetime import date

    match = re.fullmatch(ISO_DATE, cell.strip())
    if not match:
        return None
    year, month, day, hour, minute, second, sign, zone_hour, zone_minute = match.groups("0")
    try:
        whole = date(int(year), int(month), int(day) if match[3] else 1) - date(1970, 1, 1)
    except ValueError:
        return None
    zone = (int(zone_hour) * 60 + int(zone_minute)) * (-1 if sign == "-" else 1)
    return whole.days + ((int(hour) * 60 + int(minute) - zone) * 60 + float(second)) / 86400


def is_text(values: Iterable[Any]) -> bool:
    """Whether a parsed column holds text. It holds only text or only numbers, apart from None."""
    return isinstance(first_present(values), str)


def first_present(values: Iterable[Any]) -> Any:
    return next((value for value in values if value is not None), None)


def csv_cell(cell: object) -> str:
    """A cell for CSV output, which no spreadsheet will split or run as a formula.

    >>> print(csv_line(["a;=1+1", "=1+1", "-1", 0.5, None]))
    "a;=1+1",'=1+1,-1,0.5,
    """
    if not isinstance(cell, str):
        return "" if cell is None else repr(cell)
    if re.match(r"[\t\r\n]|\s*[-+=@＝＋－＠]", cell) and parse_number(cell, ",") is None:
        cell = f"'{cell}"
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[,;\t"\r\n]', cell) else cell


def csv_line(cells: Iterable[object]) -> str:
    return ",".join(map(csv_cell, cells))
