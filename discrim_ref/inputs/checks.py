"""Whatever was passed as X or y becomes checked columns and labels (SPEC 1.1, 1.2)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import hypot
from typing import Any

from ..errors import DiscrimError, listing, quote, suggestion
from ..maths.arithmetic import Label
from .frame import Frame, Levels, column_name, pick, with_new_levels_pooled
from .limits import LARGEST, check_classes
from .shapes import as_list, categorical_columns, raw_columns


def is_number(value: Any) -> bool:
    """Whether this is a real number within the limit; text and NaN are not."""
    try:
        return hypot(value) <= LARGEST
    except (TypeError, ValueError, OverflowError):
        return False


def numbers(values: Sequence[Any], where: str) -> Sequence[float]:
    """The values as floats, or an error that names the first that is no usable number."""
    try:
        all_fine = hypot(*values) <= LARGEST  # one quick pass that fails on anything odd
    except (TypeError, ValueError, OverflowError):
        all_fine = False
    if not all_fine:
        for i, value in enumerate(values):
            if not is_number(value):
                problem = f"row {i}, {where}: {quote(value)} is not a number from -1e100 to 1e100"
                raise DiscrimError("bad-value", problem)
    return tuple(map(float, values))


def values_or_text(values: Sequence[Any], where: str) -> Sequence[Any]:
    """A column that may hold text as well as numbers."""
    checked = numbers([0 if isinstance(v, str) else v for v in values], where)
    return [str(v) if isinstance(v, str) else x for v, x in zip(values, checked)]


def known_levels(values: Sequence[Any], levels: Sequence[str], where: str) -> Sequence[Any]:
    """A text column in which every value was seen in training."""
    known = set(levels)
    for i, value in enumerate(values):
        if not isinstance(value, str) or value not in known:
            raise DiscrimError(
                "bad-value",
                f"row {i}, {where}: {quote(value)} was not seen in training; "
                + suggestion(value, levels),
            )
    return values


def training_frame(X: Any, text: bool = False, categories: bool = False) -> Frame:
    """X, checked. With `categories`, boolean and categorical columns become text."""
    if isinstance(X, Frame) and len(X):
        return X
    columns, names = raw_columns(X)
    if not columns[0]:
        raise DiscrimError("bad-shape", "X has no rows")
    check = values_or_text if text else numbers
    checked = [check(column, column_name(names, j)) for j, column in enumerate(columns)]
    if categories:
        declared = categorical_columns(X)
        for j, column in enumerate(columns):
            if j in declared or set(map(type, column)) == {bool}:
                checked[j] = list(map(str, column))
    return Frame(checked, names)


def query_frame(
    X: Any,
    width: int,
    names: Sequence[str] | None,
    levels: Levels,
    text: bool,
    fills: Mapping[str, Any] | None = None,
) -> Frame:
    """X, checked, with the columns that a model was fitted on.

    With `fills`, a missing cell or an unseen level gets its column's fill.
    """
    is_checked = isinstance(X, Frame) and (len(X.columns), X.names, X.levels) == (
        width,
        names,
        levels,
    )
    if is_checked and (fills or not X.gaps):
        frame: Frame = X
        return frame
    columns, given_names = raw_columns(X, names)
    if len(columns) != width:
        hint = "; write one row as [[a, b, ...]]" if len(columns) == 1 else ""
        problem = f"the model was fitted on {width} columns, but X has {len(columns)}{hint}"
        raise DiscrimError("bad-shape", problem)
    check = values_or_text if text else numbers
    checked = []
    for j, column in enumerate(columns):
        where = column_name(given_names or names, j)
        if names and names[j] in levels:
            column = with_new_levels_pooled(column, levels[names[j]])
        if names and fills:
            column = filled(column, fills[names[j]], levels.get(names[j]))
        if names and names[j] in levels:
            checked.append(known_levels(column, levels[names[j]], where))
        else:
            checked.append(check(column, where))
    return Frame(checked, names, levels)


def filled(column: Sequence[Any], fill: Any, levels: Sequence[str] | None) -> list[Any]:
    """The column with `fill` in place of each missing cell and each unseen level."""
    known = set(levels or ())
    unseen = [bool(known) and isinstance(cell, str) and cell not in known for cell in column]
    return [fill if new or is_blank(cell) else cell for cell, new in zip(column, unseen)]


def one_per_row(y: Any, n: int | None, what: str = "y") -> Sequence[Any]:
    """A flat sequence of n values. A frame or an array of one column will do."""
    if hasattr(y, "columns") or (hasattr(y, "shape") and y.shape[1:] == (1,)):
        columns, _ = raw_columns(y)
        if len(columns) > 1:
            raise DiscrimError("bad-shape", f"{what} has {len(columns)} columns; it must have one")
        (y,) = columns
    values = as_list(y, what)
    if n is not None and len(values) != n:
        raise DiscrimError("bad-shape", f"there are {n} rows, but {what} has {len(values)} values")
    if not values:
        raise DiscrimError("bad-shape", f"{what} is empty")
    return values


def targets(y: Any, n: int | None) -> Sequence[float]:
    """y for regression."""
    return numbers(one_per_row(y, n), "y")


def labels(y: Any, n: int | None, what: str = "y") -> Sequence[Label]:
    """y for classification: no label is missing, and NumPy's scalars become Python's."""
    values = one_per_row(y, n, what)
    try:
        distinct = set(values)
    except TypeError:
        problem = f"{what} must be flat, with one label for each row"
        raise DiscrimError("bad-shape", problem) from None
    if any(map(is_missing, distinct)):
        i = next(i for i, label in enumerate(values) if is_missing(label))
        problem = f"row {i} of {what} is {quote(values[i])}, which is no label; leave that row out"
        raise DiscrimError("bad-value", problem)
    if any(hasattr(label, "item") for label in distinct):
        return [label.item() if hasattr(label, "item") else label for label in values]
    return values


def is_missing(label: Label) -> bool:
    return not is_number(label) if isinstance(label, float) else is_blank(label)


def is_blank(value: Any) -> bool:
    """None, or a value such as NaN or pandas' NA that is not plainly equal to itself."""
    return value is None or str(value == value) != "True"


def sorted_labels(y: Sequence[Label]) -> list[Label]:
    try:
        return sorted(set(y))
    except TypeError:
        kinds = listing({type(label): label for label in y}.values())
        problem = f"the labels mix kinds that cannot be sorted, such as {kinds}"
        raise DiscrimError("bad-value", problem) from None


def comparable(a: Label, b: Label) -> bool:
    try:
        sorted([a, b])
    except TypeError:
        return False
    return True


def classes_of(y: Sequence[Label]) -> list[Label]:
    """The sorted classes, of which a classifier needs two or more."""
    classes = sorted_labels(y)
    check_classes(len(classes))
    if len(classes) < 2:
        problem = f"every row is of class {quote(classes[0])}; a classifier needs two classes"
        raise DiscrimError("one-class", problem)
    return classes


def class_numbers(classes: Sequence[Label], y: Sequence[Label]) -> list[int]:
    """Each label's position among the classes."""
    return list(map({label: k for k, label in enumerate(classes)}.__getitem__, y))


def rows_by_label(y: Sequence[Label]) -> dict[Label, list[int]]:
    rows: dict[Label, list[int]] = {label: [] for label in dict.fromkeys(y)}
    for i, label in enumerate(y):
        rows[label].append(i)
    return rows


def columns_by_class(X: Frame, y: Sequence[Label]) -> dict[Label, list[Sequence[Any]]]:
    """The columns of each class's rows."""
    rows = rows_by_label(y)
    check_classes(len(rows))
    return {label: [pick(column, rows[label]) for column in X.columns] for label in rows}


def check_squarable(X: Frame) -> None:
    """Refuse a column so small that its variance would underflow and pass for zero."""
    for j, column in enumerate(X.columns):
        if abs(column[0]) < 1 / LARGEST and 0 < max(map(abs, column)) < 1 / LARGEST:
            problem = f"{column_name(X.names, j)} is below 1e-100 throughout; scale it up"
            raise DiscrimError("bad-value", problem)
