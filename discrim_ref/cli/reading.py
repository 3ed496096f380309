"""The options that say how a table is read: declaring them, and reading it accordingly."""

from __future__ import annotations

import csv
import os
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from ..data.bundled import BUNDLED, load_dataset, open_bundled
from ..data.cells import DATE_ORDERS
from ..data.dataset import Dataset
from ..data.files import check_output
from ..data.recipe import Format
from ..data.training_rows import read_csv
from ..errors import DiscrimError, suggestion
from ..inputs import parameters
from ..models import model_class
from .console import Progress, notice


def add_data(parser: ArgumentParser, missing: str = "drop", name: str = "data") -> None:
    """The table, as DATA or as an option of this `name`; its columns, its rows and its format."""
    what = f"a CSV file, - or {', '.join(BUNDLED)}"
    parser.add_argument(name, metavar="DATA" if name == "data" else "FILE", help=what)
    add = parser.add_argument_group("columns").add_argument
    add("--target", metavar="COL", help="the column to predict")
    add("--features", metavar="A,B", help="the predictors (default: every other usable column)")
    add("--ignore", metavar="A,B", help="columns to leave out")
    add("--categorical", metavar="A,B", help="columns whose numbers are names of categories")
    add("--group", metavar="COL|none", help="rows that stay together (default: a repeating id)")
    what = "split by this time, or by the file's order (default: a sorted date)"
    add("--time", metavar="COL|rows|none", help=what)
    what = f"drop rows with missing cells, or fill the cells (default {missing})"
    add("--missing", choices=["drop", "fill"], default=missing, help=what)
    add_expressions(parser, "keep these rows out of training, as the test")
    add_format(parser)


def add_expressions(parser: ArgumentParser, test_rows: str) -> None:
    add = partial(parser.add_argument_group("rows and terms").add_argument, action="append")
    add("--where", metavar="EXPR", help="use only these rows, such as \"x < 5 and sp == 'B'\"")
    add("--test-where", metavar="EXPR", help=test_rows)
    add("--derive", metavar="'NAME = EXPR'", help="add a column, such as 'square = x^2'")


def add_format(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("file format").add_argument
    add("--encoding", metavar="NAME", help="such as cp1252 (default: UTF-8)")
    add("--no-header", dest="header", action="store_false", help="call the columns V1, V2, ...")
    add("--skip", metavar="N", type=int, default=0, help="lines to pass over first")
    add("--separator", metavar="C", help="a character, tab or space (default: found in the file)")
    add("--decimal", metavar="MARK", help=". or , (the other may then group thousands)")
    add("--na", metavar="A,B", type=items, help="the words for a missing value (default: NA, ...)")
    add("--case", choices=["merge", "keep"], help="for values such as Dry and dry, or 0.5 and 0.50")
    add("--dates", choices=DATE_ORDERS, help="the order of day, month and year in 01/02/2024")
    what = "the earliest two-digit year, such as born=1920 (default: found in the column)"
    add("--years-from", metavar="[COL=]YEAR", action="append", help=what)
    parser.set_defaults(exact_numbers=False)


def items(text: str | None) -> list[str]:
    """A comma-separated list, in which an item that holds a comma is put in double quotes."""
    try:
        return [item.strip() for item in next(csv.reader([text or ""], skipinitialspace=True), [])]
    except csv.Error:
        raise parameters.refusal("a list", "on one line, with commas", text) from None


def format_of(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in Format._fields}


def options_of(args: Namespace) -> dict[str, Any]:
    """The keywords of `read_csv`."""
    options = format_of(args)
    for name in ("target", "missing", "group", "time", "where", "test_where", "derive"):
        options[name] = getattr(args, name)
    options.update(ignore=items(args.ignore), categorical=items(args.categorical))
    return {**options, "features": items(args.features) or None}


def uses_time(args: Namespace) -> bool:
    """Whether the command splits the rows, or prints standard errors."""
    if args.command_name == "explain":
        return args.job is not None
    if args.command_name == "fit" and hasattr(model_class(args.model.lower()), "clusters_"):
        return True
    return hasattr(args, "folds") or getattr(args, "holdout", None) is not None


def is_bundled(name: str) -> bool:
    """Whether DATA is a bundled data set, and not a file. Refuses a name that is neither."""
    if name in BUNDLED or name == "-" or os.path.exists(name):
        return name in BUNDLED and not os.path.isfile(name)
    problem = f"there is no file {name!r}"
    if name.isidentifier():
        problem += f"; among the bundled data sets, {suggestion(name, BUNDLED)}"
    raise DiscrimError("bad-file", problem)


def source_of(name: str) -> Any:
    return open_bundled(name) if is_bundled(name) else name


def data_of(args: Namespace, regression: bool | None) -> Dataset:
    """The table, with its notices shown. `regression=None` leaves it to a bundled data set."""
    for name in ("test", "holdout"):
        if args.test_where and getattr(args, name, None) is not None:
            raise DiscrimError("bad-parameter", f"give --{name} or --test-where, not both")
    if getattr(args, "save", None) is not None:  # refuse it now, and not after the work
        check_output(args.save, args.data, getattr(args, "test", None))
    options = options_of(args)
    if args.time is None and not uses_time(args):  # their order then calls for no notice
        options["time"] = "none"
    if regression is not None:
        options["regression"] = regression
    read = load_dataset if is_bundled(args.data) else read_csv
    with Progress("reading"):
        data = read(args.data, **options)
    notice(*data.notices)
    # The roles hold the file's cells in memory, and only the report shows them.
    return data if args.command_name == "report" else data._replace(roles=None)


def test_rows(args: Namespace, data: Dataset) -> Dataset | None:
    """The rows of --test-where or of --test FILE, with the columns of `data`; else None."""
    if getattr(args, "test", None) is None:
        return data.test
    from ..data.new_rows import read_test  # most commands start without it

    test = read_test(source_of(args.test), data, args.where, args.derive, **format_of(args))
    notice(*[f"{test.name}: {message}" for message in test.notices])
    return test
