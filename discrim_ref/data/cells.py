"""What one cell of a table holds: a number, a date, text or nothing.

The regular expressions are compiled on first use, since a clean file needs few of them.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

if TYPE_CHECKING:
    from datetime import date

Day = tuple["date", bool]  # and whether its century was written; if not, it stands in the 2000s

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
# A cell that names nothing and has no operator, so that a spreadsheet has nothing to run.
SIGNED_AMOUNT = r"-+|[-+]?[0-9.,' $€£¥₹₩₽₺₪฿%‰]+(?:[eE][-+]?[0-9]+)?"

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
DATE_ORDERS = ("dmy", "mdy", "ymd")
EPOCH = 719_163  # the ordinal of 1970-01-01
POSIX_FIRST_YEAR = 1969  # of the years with two digits, where no column decides
YEAR, MONTH, DAY = r"(?P<y>\d{4}|\d\d)", r"(?P<m>[a-z]{3,9})\.?", r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
DATE_IN_ANY_ORDER = r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)"
DATES_IN_KNOWN_ORDER = (
    r"(?P<y>\d{4})([-/.])(?P<m>\d\d?|[a-z]{3,9})\2(?P<d>\d\d?)",  # 2024-01-31
    r"(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)",  # 20240131
    r"(?P<y>\d{4})(?:[-/]| (?=[a-z]))(?P<m>\d\d|[a-z]{3,9})",  # 2024-01, 2024 Jan
    r"(?P<m>\d\d?(?=/)|\d\d)[-/](?P<y>(?:19|20)\d\d)",  # 1/2024
    rf"{DAY}[-/. ]*{MONTH}[-/, ]*{YEAR}",  # 31 Jan 2024
    rf"{MONTH}[-/ ]{DAY}[-/, ]+{YEAR}",  # Jan 31, 2024
    rf"{MONTH}(?:-|,? (?=\d{{4}})){YEAR}",  # January 2024, Jan-24
)
PLAIN_TIMESTAMP = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?"
BEFORE_CLOCK = (
    r"(?<=\d)t(?=\d)|,? (?:at )?(?=\d\d?(?::\d| ?[ap]\.?m))"
    r"|(?<=\d{4}) (?=\d\d?\.\d\d)|(?<=^\d{8}) ?(?=\d{4}(?:\d\d)?$)"
)
CLOCK = (
    r"(\d\d?)(?:[:.]?(\d\d)(?:[:.]?(\d\d(?:\.\d+)?))?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|[a-z]{1,3}t)?"  # the name of a time zone
    r"(?:([-+])([01]\d|(?<=[tc].)\d):?([0-5]\d)?)?"  # its offset, of one digit only as in GMT+1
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
    >>> tuple(map(digits_and_unit, ["$(3.50)", "$ -"]))
    (('-3.50', '$'), ('0', '$'))
    """
    cell = with_plain_characters(cell) if len(cell) < 400 else ""
    if cell[:2] in ("'-", "'+"):  # as `csv_cell` keeps -3 kg from being run as a formula
        cell = cell[1:]
    # Accountants put a negative number in brackets, and write zero as a dash.
    if "(" in cell and (match := re.fullmatch(rf"(?:({CURRENCY}) ?)?\( ?(.*?) ?\)( ?\W)?", cell)):
        cell = "-" + "".join(match.groups(""))
    elif "-" in cell and re.fullmatch(rf"(?:{CURRENCY}) ?-|- ?€", cell):
        cell = cell.replace("-", "0")
    match = re.fullmatch(NUMBER_WITH_UNIT, cell)
    if not match:
        return None
    sign, currency, later_sign, digits, unit = match.groups("")
    digits, unit = sign + later_sign + digits, currency + unit
    return None if parse_digits(digits, decimal_mark(digits)) is None else (digits, unit)


def without_bound(cell: str) -> str:
    """
    >>> [without_bound(cell) for cell in ["<0.5", ">=10 mg", "90+", "1e+5"]]
    ['0.5', '10 mg', '90', '1e+5']
    """
    return re.sub(r"^\s*(?:[<>]=?|[≤≥])|(?<=[0-9])\+(?=\s|$)", "", cell)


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
    """Whether a cell is a date, with its day, month and year in any order.

    >>> [is_date(cell) for cell in ["2024-01-31T09:30", "01.02.2024", "Jan 31, 2024", "20-29"]]
    [True, True, True, False]
    """
    cell = cell.strip().lower()
    if cell.replace(".", "", 1).isdigit():  # the easy cases need no regular expression
        could_be = cell.isdigit() and len(cell) in (8, 12, 14)
    else:
        starts_well = cell[:1].isdigit() or cell[:3] in MONTHS or cell[:3] in WEEKDAYS
        could_be = starts_well and 6 <= len(cell) < 60 and has_digit(cell)
    return could_be and any(parse_date(cell, order) is not None for order in DATE_ORDERS)


def parse_date(
    cell: str, order: str | None = None, first_year: int = POSIX_FIRST_YEAR
) -> float | None:
    """A date as days since 1970-01-01, with any time of day as their fraction.

    A date such as 01/02/70 needs its `order`, which is one of DATE_ORDERS. A year of two digits
    is one of the hundred from `first_year` on.

    >>> parse_date("1970-02-01"), parse_date("1970-01-02T08:00+02:00"), parse_date("1970-02-30")
    (31.0, 1.25, None)
    >>> parse_date("01/02/70", "dmy"), parse_date("01/02/70"), parse_date("Jan 2, 1970 6:00 PM")
    (31.0, None, 1.75)
    """
    text, time = split_date(cell)
    day = day_number(parse_day(text, order), first_year)
    return None if day is None or time is None else day + time


def split_date(cell: str) -> tuple[str, float | None]:
    """The text of the day, in lower case; and the time of day, which is None if it is no time."""
    text, *clock = re.split(BEFORE_CLOCK, " ".join(cell.lower().split()), maxsplit=1)
    return text, parse_clock(*clock) if clock else 0.0


def split_dates(cells: Collection[str]) -> tuple[list[str], list[float | None]]:
    """The two parts of `split_date` for all the cells; several times as quick on ISO timestamps."""
    from datetime import datetime

    if all(map(re.compile(PLAIN_TIMESTAMP).fullmatch, cells)):
        with suppress(ValueError):
            moments = map(datetime.fromisoformat, cells)
            times: list[Any] = [(t.hour * 3600 + t.minute * 60 + t.second) / 86400 for t in moments]
            return [cell[:10] for cell in cells], times
    parts = list(map(split_date, cells))
    return [text for text, _ in parts], [time for _, time in parts]


def parse_day(text: str, order: str | None) -> Day | None:
    """A date in lower case, without a time of day."""
    if text[:3] in WEEKDAYS:
        text = text.partition(" ")[2]
    if match := re.fullmatch(DATE_IN_ANY_ORDER, text):
        orders = [order] if order else ["dmy", "mdy"]
        days = {written_day(**dict(zip(letters, match.group(1, 3, 4)))) for letters in orders}
        days.discard(None)
        return days.pop() if len(days) == 1 else None
    for shape in DATES_IN_KNOWN_ORDER:
        if match := re.fullmatch(shape, text):
            return written_day(**match.groupdict())
    return None


def written_day(y: str, m: str, d: str = "1") -> Day | None:
    """The month may be a name."""
    import datetime

    named = (i for i, name in enumerate(MONTHS.split(), 1) if name.startswith(m))
    has_century = len(y) == 4
    try:
        month = int(m if m.isdigit() else next(named, m))
        return datetime.date(int(y) + (0 if has_century else 2000), month, int(d)), has_century
    except ValueError:
        return None


def full_year(year: int, first_year: int) -> int:
    """The year with the same last two digits, among the hundred from `first_year` on."""
    return first_year + (year - first_year) % 100


def day_number(day: Day | None, first_year: int) -> int | None:
    """The days since 1970-01-01."""
    if day is None:
        return None
    written, has_century = day
    try:
        dated = written if has_century else written.replace(full_year(written.year, first_year))
    except ValueError:  # 1900 had no 29 February
        return None
    return dated.toordinal() - EPOCH


@lru_cache(maxsize=4096)
def parse_clock(text: str) -> float | None:
    """A time of day as a fraction of the day; in UTC, if it has an offset.

    >>> [parse_clock(text) for text in ["06:00", "18.00.00", "12:00 AM", "24:00", "25:61"]]
    [0.25, 0.75, 0.0, 1.0, None]
    """
    match = re.fullmatch(CLOCK, text.strip().lower())
    if not match:
        return None
    hour, minute, second, half, sign, zone_hour, zone_minute = match.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + (12 if half == "p" else 0)
    seconds = (hours * 60 + int(minute)) * 60 + float(second)
    if int(minute) > 59 or float(second) >= 61 or seconds > 86400 or int(hour) > max(hours, 12):
        return None
    zone = (int(zone_hour) * 60 + int(zone_minute)) * (-60 if sign == "-" else 60)
    return (seconds - zone) / 86400


def is_text(values: Iterable[Any]) -> bool:
    """Whether a parsed column holds text. It holds only text or only numbers, apart from None."""
    return isinstance(first_present(values), str)


def first_present(values: Iterable[Any]) -> Any:
    return next((value for value in values if value is not None), None)


def csv_cell(cell: object, separator: str = ",") -> str:
    """A cell for CSV output, which no spreadsheet will split or run as a formula.

    >>> print(csv_line(["a;=1+1", "=1+1", "-1", 0.5, None]))
    "a;=1+1",'=1+1,-1,0.5,
    """
    text = cell if isinstance(cell, str) else "" if cell is None else repr(cell)
    is_number = re.fullmatch(SIGNED_AMOUNT, text.strip(" "))
    if re.match(r"[\t\r\n]|\s*[-+=@＝＋－＠]", text) and not is_number:
        text = f"'{text}"
    splits = separator in text or (not is_number and re.search(r'[,;\t"\r\n]', text))
    return '"' + text.replace('"', '""') + '"' if splits or (separator, text) == (" ", "") else text


def csv_line(cells: Iterable[object]) -> str:
    return ",".join(map(csv_cell, cells))
