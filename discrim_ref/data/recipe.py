"""How a file is written, how each of its columns is read, and the recipe that holds both."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import DiscrimError
from ..inputs import parameters
from .cells import DATE_ORDERS, folded

NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}
KINDS = ("number", "date", "text", "tick box")
SAVED_FIELDS = ("kind", "role", "unit", "decimal", "date_order", "first_year")


class Format(NamedTuple):
    """How the file was written, where that cannot be told from the file."""

    encoding: str | None = None  # UTF-8 unless named
    header: bool = True  # without one, the columns are V1, V2, ...
    skip: int = 0  # the number of lines to skip at the top
    separator: str | None = None  # one character; a space stands for any run of spaces and tabs
    decimal: str | None = None  # "." or ","; the other may then group thousands
    na: Sequence[str] | None = None  # the words for a missing value, in place of the usual ones
    case: str | None = None  # "merge" or "keep" values that differ only in how they are typed
    dates: str | None = None  # the order of day, month and year in 01/02/2024: "dmy", "mdy", "ymd"
    years_from: Any = None  # the earliest year of two digits: 1920, "born=1920", or by column
    exact_numbers: bool = False  # whether to keep the digits that floats lose, for `golden`

    def checked(self) -> Format:
        parameters.one_of("decimal mark", self.decimal, (None, ".", ","))
        parameters.one_of("case option", self.case, (None, "merge", "keep"))
        parameters.one_of("order of dates", self.dates, (None, *DATE_ORDERS))
        separator = NAMED_SEPARATORS.get(str(self.separator), self.separator)
        if separator is not None and not is_separator(separator):
            raise parameters.refusal("the separator", "one character, tab or space", separator)
        words = self.na.split(",") if isinstance(self.na, str) else self.na
        return self._replace(
            header=parameters.flag("header", self.header),
            skip=min(parameters.whole("skip", self.skip, least=0), 2**30),
            separator=separator,
            years_from=None if self.years_from is None else years_by_column(self.years_from),
            na=None if words is None else [word.strip() for word in text_list("na", words)],
        )


class Description(NamedTuple):
    """How one column is read. `decisions` makes it, and `values.values_of` applies it."""

    name: str
    kind: str  # one of KINDS
    role: str = ""  # "target", "predictor", "group", "time" or "left out"
    unit: str = ""
    decimal: str | None = None  # None if no number needs a mark, or each shows its own
    date_order: str | None = None  # None if it makes no difference
    first_year: int = 0  # a year of two digits is one of the hundred from this one on
    levels: Sequence[str] = ()
    reasons: Mapping[str, str] = {}  # by the name of the field

    def decided(self, field: str, value: Any, reason: str) -> Description:
        """A copy with this decision. One that has no value needs no reason."""
        reasons = {**self.reasons, field: reason} if value and reason else self.reasons
        return self._replace(**{field: value}, reasons=reasons)

    def saved(self) -> dict[str, Any]:
        """What a recipe holds. The model itself has the levels that it was fitted to."""
        return {field: value for field in SAVED_FIELDS if (value := getattr(self, field))}


class Recipe(NamedTuple):
    """How the training file was read. A model saves this, so every field is a JSON value."""

    encoding: str | None = None
    header: bool = True
    separator: str | None = None
    decimal: str | None = None
    na: Sequence[str] | None = None
    case: str | None = None
    width: int = 0  # the number of columns in the file
    target: str | None = None
    group: str | None = None
    columns: Mapping[str, Mapping[str, Any]] = {}  # the `saved` description of each, by its name
    derive: Sequence[str] = ()  # each as NAME = EXPRESSION
    statistics: Mapping[str, Sequence[float]] = {}  # the means and medians in each of those
    subheaders: Sequence[Mapping[str, str]] = ()  # each row of headings, by the names above it
    question_names_first: bool = False  # as in version 3: a block's first column has its name

    @classmethod
    def of(cls, saved: Mapping[str, Any]) -> Recipe:
        """From a frame's or a model's `recipe`, which may have come from a file."""
        try:
            recipe = cls(**saved)
            Format(decimal=recipe.decimal, na=recipe.na, case=recipe.case).checked()
            names = [*recipe.derive, recipe.encoding or "", recipe.target or ""]
            names += [text for row in recipe.subheaders for pair in row.items() for text in pair]
            numbers = [x for values in recipe.statistics.values() for x in values]
            valid = all(isinstance(name, str) for name in names) and isinstance(recipe.width, int)
            valid &= recipe.separator in (None, "  ") or is_separator(recipe.separator)
            valid &= all(map(is_valid, recipe.descriptions().values()))
            if valid and all(isinstance(x, float) for x in numbers):
                return recipe
        except (TypeError, AttributeError, DiscrimError):
            pass
        raise DiscrimError("bad-file", "the model's recipe is damaged; fit and save it again")

    def descriptions(self) -> dict[str, Description]:
        """By the folded names of their columns."""
        return {folded(name): Description(name, **saved) for name, saved in self.columns.items()}

    def format(self, **given: Any) -> Format:
        """The options that were given for another file, with the training file's as defaults."""
        saved = {"encoding": self.encoding, "na": self.na, "case": self.case}
        return Format(**{**saved, **{k: v for k, v in given.items() if v is not None}}).checked()


def is_valid(description: Description) -> bool:
    return (
        description.kind in KINDS
        and isinstance(description.unit, str)
        and description.decimal in (None, ".", ",")
        and description.date_order in (None, *DATE_ORDERS)
        and isinstance(description.first_year, int)
        and abs(description.first_year) < 10_000
    )


def years_by_column(given: Any) -> dict[str, int]:
    """The name of the column is empty where the year is for all of them.

    >>> years_by_column(["born=1920", 2000])
    {'born': 1920, '': 2000}
    """
    if isinstance(given, Mapping):
        given = [f"{name}={year}" for name, year in given.items()]
    years = {}
    for text in text_list("years_from", str(given) if isinstance(given, int) else given):
        name, _, year = map(str.strip, text.rpartition("="))
        if not (year.isdecimal() and len(year) == 4):
            raise parameters.refusal("--years-from", "a year, as in 1920 or born=1920", text)
        years[name] = int(year)
    return years


def is_separator(value: Any) -> bool:
    return isinstance(value, str) and len(value) == 1 and value not in '"\r\n\0\x03'


def text_list(name: str, values: Any) -> list[str]:
    """An option that takes one text or several, as a list."""
    if values is None or isinstance(values, str):
        return [] if values is None else [values]
    if not hasattr(values, "__iter__"):
        raise parameters.refusal(name, "text or a list of texts", values)
    return list(map(str, values))
