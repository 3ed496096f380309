"""The columns of a table, whatever its form: rows, an array, a frame or records.

NumPy, pandas and polars objects are recognised by their attributes, and are never imported.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import Any

from ..errors import DiscrimError, listing, quote
from .frame import Frame, require_columns
from .limits import check_size


def as_list(values: Any, what: str) -> Sequence[Any]:
    """A list, tuple, array, series or iterator, as a sequence of Python values."""
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, (list, tuple)):
        return values
    if not is_row(values):
        raise DiscrimError("bad-shape", f"{what} must be a sequence, not {quote(values)}")
    return list(values)


def is_row(value: Any) -> bool:
    """Whether this holds values in an order, as opposed to being one value."""
    return hasattr(value, "__iter__") and not isinstance(value, (str, bytes, Mapping, Set))


def is_array(X: Any) -> bool:
    """Whether this is an array, or a frame or series of pandas or polars."""
    return hasattr(X, "__array__")


def as_array(values: Any, wanted: bool) -> Any:
    """Lists as a NumPy array if that is wanted, and the caller's program has loaded NumPy."""
    numpy = sys.modules.get("numpy") if wanted else None
    return numpy.asarray(values) if numpy else values


def is_data_frame(X: Any) -> bool:
    """Whether X has named columns. A table that cannot be read by those names is refused."""
    if not hasattr(X, "columns") or isinstance(X, Frame):
        return False
    if not hasattr(X, "__len__") or any(is_row(c) and type(c) is not tuple for c in X.columns):
        kinds = "a list of rows, a NumPy array, or a pandas or polars DataFrame"
        problem = f"the type {type(X).__name__} cannot be read; convert it to {kinds}"
        raise DiscrimError("bad-shape", problem)
    return True


def categorical_columns(X: Any) -> set[int]:
    """The positions of the columns that a pandas frame or series declares to hold categories."""
    types = getattr(X, "dtypes", ())
    listed = types if is_row(types) else [types]
    return {j for j, dtype in enumerate(listed) if str(dtype) == "category"}


def raw_columns(
    X: Any, wanted: Sequence[str] | None = None
) -> tuple[Sequence[Sequence[Any]], Sequence[str] | None]:
    """The columns of X and their names, if it has any. Named columns are matched to `wanted`."""
    if isinstance(X, Frame):
        X = X.select(wanted) if wanted and X.names and X.names != wanted else X
        return X.columns, X.names
    if is_data_frame(X):
        return frame_columns(X, wanted)
    if getattr(getattr(X, "dtype", None), "names", None):  # an array of records
        X = list(X)
    if len(getattr(X, "shape", ())) == 2:
        check_size(*X.shape)
        X = X.toarray() if hasattr(X, "toarray") else X  # a sparse matrix
    rows = as_list(X, "X")
    if not rows:
        raise DiscrimError("bad-shape", "X has no rows")
    if not set(map(type, rows)) <= {list, tuple}:
        if any(map(field_names, rows)):
            return record_columns(rows, wanted)
        if not any(map(is_row, rows)):
            check_size(len(rows), 1)
            return [rows], None
        rows = [as_list(row, f"row {i} of X") for i, row in enumerate(rows)]
    width = len(rows[0])
    check_size(len(rows), width)
    if len(set(map(len, rows))) > 1:
        i = next(i for i, row in enumerate(rows) if len(row) != width)
        problem = f"row {i} has {len(rows[i])} values, but row 0 has {width}"
        raise DiscrimError("bad-shape", problem)
    if not width:
        raise DiscrimError("bad-shape", "X has no columns")
    return list(zip(*rows)), None


def field_names(row: Any) -> list[str]:
    """The names of a row's values, if it is a mapping, a series, a named tuple or a record."""
    if hasattr(row, "keys"):
        return list(map(str, row.keys()))
    return list(
        getattr(row, "_fields", None) or getattr(getattr(row, "dtype", None), "names", None) or ()
    )


def record_columns(
    rows: Sequence[Any], wanted: Sequence[str] | None
) -> tuple[Sequence[Sequence[Any]], list[str]]:
    """Rows whose values have names are matched by them, never by position."""
    names = matched_names(wanted, field_names(next(filter(field_names, rows))), len(rows))
    table = []
    for i, row in enumerate(rows):
        values = row.values() if isinstance(row, Mapping) else as_list(row, f"row {i} of X")
        named = dict(zip(field_names(row), values))
        if not named.keys() >= set(names):
            lacking = listing(name for name in names if name not in named)
            raise DiscrimError("bad-shape", f"row {i} of X has no value named {lacking}")
        table.append([named[name] for name in names])
    return list(zip(*table)), names


def frame_columns(X: Any, wanted: Sequence[str] | None) -> tuple[list[Sequence[Any]], list[str]]:
    keys = {str(key): key for key in X.columns}
    names = matched_names(wanted, [str(key) for key in X.columns], len(X))
    return [as_list(X[keys[name]], name) for name in names], names


def matched_names(wanted: Sequence[str] | None, present: list[str], rows: int) -> list[str]:
    """The columns to take, each of which must be there once."""
    names = list(wanted or present)
    check_size(rows, len(names))
    require_columns(names, present)
    counts = Counter(present)
    repeated = [name for name in dict.fromkeys(names) if counts[name] > 1]
    if repeated:
        raise DiscrimError("bad-shape", f"X has more than one column called {listing(repeated)}")
    if not names or not rows:
        raise DiscrimError("bad-shape", "X has no rows" if names else "X has no columns")
    return names
