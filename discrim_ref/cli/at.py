"""The option --at: one new row, typed on the command line."""

from __future__ import annotations

import csv
import io
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from ..data import cells
from ..data.bundled import BUNDLED
from ..data.columns import NOT_TICKED
from ..data.dataset import Dataset
from ..data.derived_columns import Formula, exact_numbers, formulas, names_in
from ..data.new_rows import TrainingSchema, open_new_table, read_new_rows
from ..errors import DiscrimError, listing, quote, suggestion
from ..inputs.checks import is_number
from ..models import MODELS
from ..text import count
from . import options, reading


def add_at(parser: ArgumentParser) -> None:
    what = "the new row: a value for each predictor, in order or as NAME=VALUE"
    parser.add_argument("--at", metavar="VALUES", help=what)


def check_next_word(before: Sequence[str], word: str) -> None:
    """Refuse a word after --at=VALUE that is no option, no model and no table: a second value."""
    tables = [w for w in [*before, word] if w in (*BUNDLED, "-") or os.path.exists(w)]
    is_numeric = cells.is_numeric(word.strip(","))
    is_other = word.lower() in (*MODELS, "cv", "tune") or word.startswith("-") or word in tables
    if (is_numeric and word not in tables) or (tables and not is_other):
        example = f"{before[-1].removeprefix('--at=').rstrip(',')},{word.strip(',')}"
        raise options.usage_error(
            f"put commas between the values of --at, and no spaces: {example}"
        )


def row_of(args: Namespace, data: Dataset) -> list[Any]:
    """A value for each predictor. Derived ones are computed, if --at gives their sources."""
    names, items = list(data.X.names or []), reading.items(args.at)
    derived = formulas(data.X.recipe.get("derive"))
    sources = source_columns(names, derived)
    given = by_name(items, list(dict.fromkeys(names + sources)), data)
    if not given:
        if len(items) not in (len(names), len(sources)):
            wanted = f"--at needs {count(len(sources), 'value')}, for {listing(sources)}"
            wanted += f", not {len(items)}" if items else ""
            advice = "; put commas between them" if len(items) == 1 else ""
            raise DiscrimError("bad-shape", wanted + advice)
        given = dict(zip(names if len(items) == len(names) else sources, items))
    # If a derived column replaces a column of the same name, --at gives the original value.
    direct = [n for n in names if n in given and not (n in sources and n in dict(derived))]
    row = {n: value_of(given[n], n, data, args) for n in direct}
    if len(row) < len(names):
        if lacking := listing(name for name in sources if name not in given):
            raise DiscrimError("bad-parameter", f"--at has no value for {lacking}")
        row = {**derived_row({name: given[name] for name in sources}, data, args), **row}
    return [row[name] for name in names]


def source_columns(predictors: Sequence[str], derived: Sequence[Formula]) -> list[str]:
    """The file's own columns from which the predictors come."""
    names, known = list(predictors), [*predictors, *dict(derived)]
    for formula in reversed(derived):
        used = [(options.spellings_of(n, known) or [n])[0] for n in names_in([formula])]
        names = [n for name in names for n in (used if name == formula.name else [name])]
    return list(dict.fromkeys(names))


def derived_row(given: dict[str, str], data: Dataset, args: Namespace) -> dict[str, Any]:
    """The predictors, as `predict` would read them from a file of this one row."""
    file: Any = io.StringIO()
    csv.writer(file).writerows([given, given.values()])
    file.name, expected = "--at", TrainingSchema.of_data(data)
    file.seek(0)
    form = {"separator": ",", "decimal": args.decimal or ".", "exact_numbers": args.exact_numbers}
    rows = read_new_rows(open_new_table(file, expected, None, [], form), expected, None)
    if not len(rows.X):
        raise DiscrimError("bad-value", "--at: a derived column has no value for this row")
    return dict(zip(data.X.names or [], rows.X[0]))


def by_name(items: Sequence[str], names: Sequence[str], data: Dataset) -> dict[str, str]:
    """The values, if they were given as NAME=VALUE."""
    levels = {level for column in data.X.levels.values() for level in column}
    if not all("=" in item and item not in levels for item in items):
        return {}
    pairs = [item.partition("=") for item in items]
    return {matching_choice(name.strip(), names, "predictor"): text for name, _, text in pairs}


def value_of(text: str, name: str, data: Dataset, args: Namespace) -> Any:
    levels, missing = data.X.levels.get(name, ()), data.X.recipe.get("na") or cells.MISSING_WORDS
    if text.strip() in ("", *missing) and text not in levels:
        if NOT_TICKED in levels:
            return NOT_TICKED
        if data.X.fill:
            return None
    if levels:
        return matching_choice(cells.tidy(text), levels, f"level of {quote(name)}")
    parse_number = exact_numbers().of_text if args.exact_numbers else cells.parse_number
    value = parse_number(text, args.decimal or ".")
    described = data.X.recipe.get("columns", {}).get(name, {})
    if value is None and described.get("kind") == "date":
        value = cells.parse_date(text, described.get("date_order"), described.get("first_year", 0))
        value = exact_numbers().of_days(value) if args.exact_numbers else value
    if not is_number(value):
        problem = f"--at: {quote(text)} for {quote(name)} is not a number from -1e100 to 1e100"
        raise DiscrimError("bad-value", problem)
    return value


def matching_choice(text: str, choices: Sequence[str], what: str) -> str:
    """The choice that the user means, which may be typed in another case."""
    alike: list[str] = options.spellings_of(text, choices)
    if len(alike) != 1:
        problem = f"--at: {quote(text)} is no {what}; {suggestion(text, choices)}"
        raise DiscrimError("bad-value", problem)
    return alike[0]
