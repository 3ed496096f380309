"""The column to predict: class labels for a classifier, and numbers for a regression."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from operator import lt
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs.limits import check_classes
from .cells import is_numeric, is_text
from .columns import Column, as_floats
from .derived_columns import Variables
from .missing_codes import check_target_has_no_code
from .values import TRY_CATEGORICAL, not_a_number


def check_header_is_not_data(variables: Variables, t: int | None) -> None:
    """Refuse a header that has a number above every column of numbers.

    With a target, only if its name is also one of its own values. Without one, numbers that rise
    are taken for names, such as years or wavelengths.
    """
    table = variables.table
    if t is not None and (variables.is_derived(t) or table.header[t] not in table.cells(t)):
        return
    names = [n for j, n in enumerate(table.header) if j != t and variables.column(j).floats]
    if t is None:
        numbers = as_floats(names) or ()
        is_header = not names or (len(numbers) > 1 and all(map(lt, numbers, numbers[1:])))
    else:
        is_header = names == [str(i) for i in range(len(names))]  # as pandas names columns
    if table.has_header and all(map(is_numeric, names)) and not is_header:
        raise table.no_header("this")


def numeric_target(variables: Variables, t: int) -> Sequence[Any]:
    if not variables.is_derived(t) and any(map(is_numeric, variables.column(t).counts)):
        values = variables.numbers(t)
        check_target_has_no_code(variables.column(t), values)
        return values
    if is_text(variables.values(t)):
        problem = f"the target {quote(variables.names[t])} is text, not numbers"
        raise DiscrimError("bad-value", f"{problem}; use a classifier, such as lda")
    return variables.values(t)


def class_labels(variables: Variables, t: int, categorical: bool) -> Sequence[Any]:
    """Integers or text. Numbers must look like classes, unless they are declared `categorical`."""
    if not categorical and is_measurement(variables, t):
        raise variables.table.error(
            f"the target {quote(variables.names[t])} looks like a measurement; use the model "
            "linear or knn-regression, or compare --regression (in read_csv, regression=True), or "
            "name it in --categorical if its numbers are classes",
            variables.table.header_line,
            "bad-value",
        )
    integers = as_integers(variables, t)
    if not variables.is_derived(t):
        column = variables.column(t)
        if column.is_tick_box:
            return variables.read(t, "tick box")
        if not categorical and column.is_mostly_numbers:
            check_no_stray_word(column)
            check_target_has_no_code(column, integers or ())
    labels = integers or variables.levels(t)
    check_classes(len(set(labels) - {None}))
    return labels


def target_as_in_training(
    variables: Variables, t: int, classes: Sequence[Any] | None
) -> Sequence[Any]:
    """The target of test rows. `classes` are those of training, or None for a regression."""
    if classes is None:
        return variables.numbers(t)
    if not all(isinstance(label, (int, float)) for label in classes):
        return variables.levels(t, known=list(map(str, classes)))
    integers = as_integers(variables, t)
    return integers or (variables.levels(t) if variables.is_derived(t) else variables.numbers(t))


def as_integers(variables: Variables, t: int) -> Sequence[Any] | None:
    """The column as integers, if it holds nothing else. A code such as 007 is text."""
    if variables.is_derived(t):
        values = variables.values(t)
        if is_text(values) or not all(x is None or x.is_integer() for x in values):
            return None
        return [None if x is None else int(x) for x in values]
    column = variables.column(t)
    if column.other_cells or column.bounds or not column.numeric_cells:
        return None
    if any(unit or re.match(r"[-+]?0[0-9]", d) for d, unit in column.numeric_cells.values()):
        return None
    integers, floats = {}, dict(zip(column.cells, variables.numbers(t)))
    for cell, (digits, _) in column.numeric_cells.items():
        if not floats[cell].is_integer():
            return None
        # From the digits if possible, since a float cannot hold every integer above 2^53.
        integers[cell] = int(digits if digits.lstrip("+-").isdigit() else floats[cell])
    return column.mapped(integers)


def check_no_stray_word(column: Column) -> None:
    """One word among numbered classes is more likely a typing mistake than a class."""
    if sum(column.other_cells.values()) == 1 and len(column.cells) > 4 and not column.usual_unit:
        raise not_a_number(column, next(iter(column.other_cells)), TRY_CATEGORICAL)


def is_measurement(variables: Variables, t: int) -> bool:
    """Whether numbers seldom repeat, or are many different ones that are not consecutive codes."""
    if variables.is_derived(t):
        if is_text(variables.values(t)):
            return False
        counts = Counter(as_integers(variables, t) or variables.values(t))
    elif variables.column(t).is_mostly_numbers:
        counts = Counter(as_integers(variables, t) or variables.column(t).counts_as_numbers)
    else:
        return False
    del counts[None]
    distinct, n = len(counts), sum(counts.values())
    if all(isinstance(label, int) for label in counts):
        many = distinct > 15 and min(counts.values()) < 3 and max(counts) - min(counts) >= distinct
    else:
        many = distinct > 10
    return many or (distinct >= 5 and 2 * distinct > n)
