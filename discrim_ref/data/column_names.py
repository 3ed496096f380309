"""What a column's name says about it: that it numbers the rows, is an id, or is a date."""

from __future__ import annotations

from functools import lru_cache
from itertools import takewhile

from .cells import folded

# Words in the names of columns that number the rows, or that identify a subject.
ROW_NAMES = {"index", "idx", "rownames", "rowname", "row", "obs", "observation", "no", "nr", "s no"}
SUBJECTS = {"subject", "subj", "patient", "participant", "respondent", "customer", "user"}
SUBJECTS |= {"person", "individual"}
NUMBERED = SUBJECTS | {"row", "obs", "case", "sample", "record", "serial", "student"}
NUMBERED |= {"client", "employee", "member", "account", "order", "passenger", "sl", "sr", "seq"}
ID_WORDS = ("uuid", "guid", "uid", "pid", "identifier")
NUMBER_WORDS = ("id", "no", "nr", "num", "number", "index", "code", "key", "name", "names")
PREPOSITIONS = {"to", "at", "on", "by", "per", "of", "since", "until", "from", "before", "after"}


def is_unnamed(name: str) -> bool:
    """As R and pandas write a column of row names, and as they name it on reading it back."""
    return name in ("", "...1") or folded(name).startswith("unnamed: ")


def words_of(name: str) -> list[str]:
    """
    >>> words_of("PatientID_no.2")
    ['patient', 'id', 'no', '2']
    """
    spaced = "".join(
        f" {b}" if a.islower() and b.isupper() else b if b.isalnum() else " "
        for a, b in zip(f" {name}", name)
    )
    return spaced.casefold().split() or [""]


@lru_cache(maxsize=4096)
def name_kind(name: str) -> str | None:
    """Whether a column's name says that it numbers the "rows", or is an "id" of something.

    >>> [name_kind(name) for name in ["Row No.", "PatientID", "userid", "acid", "Heat index"]]
    ['rows', 'id', 'id', None, None]
    """
    if is_unnamed(name) or name in ("#", "№"):
        return "rows"
    words = words_of(name)
    joined = "".join(words)
    stems = {joined[: -len(word)] for word in NUMBER_WORDS if joined.endswith(word)}
    if " ".join(words) in ROW_NAMES or stems & {"row", "obs"}:
        return "rows"
    is_id = "id" in (words[0], words[-1]) or words[-1] in ID_WORDS
    return "id" if is_id or joined in SUBJECTS or stems & NUMBERED else None


def names_a_date(name: str) -> bool:
    """Whether a name is that of a date, and not of something else on that date.

    >>> [names_a_date(name) for name in ["StartDate", "date of birth", "sales_to_date", "update"]]
    [True, True, False, False]
    """
    lower = name.lower()
    if "date" not in lower and "timestamp" not in lower:
        return lower == "day"
    subject = list(takewhile(lambda word: word not in PREPOSITIONS, words_of(name)))
    return not {"date", "datetime", "timestamp"}.isdisjoint(subject[:1] + subject[-1:])
