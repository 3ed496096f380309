"""Which columns hold numbers and which hold text, for a model that takes both as they are."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..errors import DiscrimError, quote
from ..inputs import checks
from ..inputs.frame import Frame, column_name


class Kinds(NamedTuple):
    """The positions of the columns of numbers, and of text."""

    numbers: Sequence[int]
    text: Sequence[int]

    def split(self, columns: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        return [columns[j] for j in self.numbers], [columns[j] for j in self.text]

    def join(self, numbers: Sequence[Any], text: Sequence[Any] = ()) -> list[Any]:
        """A value for every column, or None where none is given."""
        found = {**dict(zip(self.numbers, numbers)), **dict(zip(self.text, text))}
        return list(map(found.get, range(len(self.numbers) + len(self.text))))


def kinds_of(X: Frame) -> Kinds:
    """Each column is of the kind of its first row."""
    is_text = [isinstance(column[0], str) for column in X.columns]
    columns = range(len(is_text))
    kinds = Kinds([j for j in columns if not is_text[j]], [j for j in columns if is_text[j]])
    check_kinds(X, set(kinds.text))
    numbers = [[1.0] if text else column for text, column in zip(is_text, X.columns)]
    checks.check_squarable(Frame(numbers, X.names))
    return kinds


def check_kinds(X: Frame, text: Collection[int]) -> None:
    for j, column in enumerate(X.columns):
        if any(issubclass(kind, str) != (j in text) for kind in set(map(type, column))):
            i = next(i for i, cell in enumerate(column) if isinstance(cell, str) != (j in text))
            problem = f"{quote(column[i])} is in a column of {'text' if j in text else 'numbers'}"
            raise DiscrimError("bad-value", f"row {i}, {column_name(X.names, j)}: {problem}")
