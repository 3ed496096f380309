"""discrim-ref predict"""

from __future__ import annotations

import io
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from ..data.cells import csv_cell
from ..data.dataset import Dataset
from ..data.new_rows import read_queries
from ..data.saved import load
from ..errors import DiscrimError
from ..models.base import Classifier, Model
from ..models.titles import decision_line
from ..text import printable
from . import options, reading
from .console import Progress, notice, show_json


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Apply a saved model to a file, which is read as the training file was. Writes CSV with\n"
        "a line for each row: the columns in --keep, the prediction, and p_<class> for each\n"
        "class. A row with a missing cell or an unseen level has no prediction, unless the model\n"
        "was fitted with --missing fill. The separator and the decimal mark are those of FILE."
    )
    parser.epilog = (
        "example:\n  discrim-ref fit lda iris_train --save model.json\n"
        "  discrim-ref predict model.json iris_test > predictions.csv"
    )
    parser.add_argument("model", metavar="MODEL.json", help="from --save in compare, fit or tune")
    parser.add_argument("data", metavar="FILE", help="a CSV file, - or a bundled name")
    about = "columns to copy to the output, such as an id"
    parser.add_argument("--keep", metavar="A,B", help=about)
    options.add_decision(parser)
    reading.add_expressions(parser, "the same as --where, since no row is used for training")
    reading.add_format(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    with Progress("reading"):
        model = load(args.model)
        data = read_queries(
            reading.source_of(args.data),
            model,
            keep=reading.items(args.keep),
            where=[*(args.where or ()), *(args.test_where or ())],
            derive=args.derive,
            **reading.format_of(args),
        )
    notice(*data.notices)
    classes = set_decision(model, args)
    with Progress("predicting"):
        rows = answer_rows(model, data)
    if not args.json:
        write_csv(data, classes, rows)
        return 0
    result: dict[str, Any] = {"predictions": [row and row[0] for row in rows]}
    if classes:
        result.update(classes=classes, probabilities=[row and row[1:] for row in rows])
    if data.kept:
        result.update(kept=data.kept)
    show_json({**result, "notices": data.notices})
    return 0


def write_csv(data: Dataset, classes: list[Any], rows: list[Any]) -> None:
    """A file gets the labels as they are. On a terminal, control characters are escaped."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")  # a line break inside a label stays as it is
    separator, decimal = data.format.separator or ",", data.format.decimal or "."
    cell = partial(csv_cell, separator=separator)
    labels = {label: cell(label) for label in classes}

    def number(x: float) -> str:
        return repr(x) if decimal == "." else cell(repr(x).replace(".", decimal))

    def answer(row: Any) -> list[str]:
        if not row:
            return [cell(None)] * (1 + len(classes))
        return [labels[row[0]] if classes else number(row[0]), *map(number, row[1:])]

    header = [*data.kept, "prediction", *[f"p_{label}" for label in classes]]
    lines = [separator.join(map(cell, header))]
    for *kept, row in zip(*data.kept.values(), rows):
        line = separator.join([*map(cell, kept), *answer(row)])
        lines.append(line or '""')  # readers skip an empty line
    if sys.stdout.isatty():
        lines = [separator.join(map(printable, line.split(separator))) for line in lines]
    print("\n".join(lines))


def set_decision(model: Model, args: Namespace) -> list[Any]:
    """Let the options override the saved cut-off. Returns the classes, if there are any."""
    if not isinstance(model, Classifier):
        options.refuse_decision(args)
        return []
    positive = options.label_of(args.positive, model.labels_)
    model.set_threshold(*model.decision(args.threshold, positive))
    if rule := decision_line(model):
        notice(rule[0].lower() + rule[1:-1])
    return model.labels_


def answer_rows(model: Model, data: Dataset) -> list[Any]:
    """For each row of the file, the prediction and the probabilities; None if it is incomplete."""
    rows: list[Any] = [None] * data.total
    if data.rows:
        try:
            answers = model.answers(data.X)
            probabilities = answers.probabilities or [[]] * len(data.rows)
        except DiscrimError as error:
            raise with_line_number(error, model, data) from None
        for i, prediction, shares in zip(data.rows, answers.predictions, probabilities):
            rows[i] = [prediction, *shares]
    return rows


def with_line_number(error: DiscrimError, model: Model, data: Dataset) -> DiscrimError:
    """The error of the first row that the model refuses, with its line in the file."""
    for i, line in enumerate(data.lines if error.code != "too-large" else ()):
        try:
            model.answers(data.X.take([i]))
        except DiscrimError as row_error:
            problem = row_error.message.replace("row 0", "this row")
            return DiscrimError(row_error.code, f"{data.name}, line {line}: {problem}")
    return error
