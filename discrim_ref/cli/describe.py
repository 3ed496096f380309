"""discrim-ref describe"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from ..blocks import Block
from ..data.bundled import usual_options
from ..data.column_roles import Roles
from ..data.summary import SEE_DESCRIBE, column_summaries, description_block
from ..data.target import check_header_is_not_data, is_measurement
from ..data.training_rows import assign_roles, training_rows
from ..errors import DiscrimError
from ..text import count
from . import options, reading
from .console import Progress, show_blocks, show_json


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Show how each column is read: its role, its kind, its missing cells, and its range or\n"
        "commonest levels. Questions that would stop another command are listed at the end."
    )
    parser.epilog = (
        "examples:\n  discrim-ref describe penguins\n"
        "  discrim-ref describe mine.csv --target species --json"
    )
    reading.add_data(parser, missing="fill")
    what = "the target is a number (default: if it looks like a measurement)"
    parser.add_argument("--regression", action="store_true", default=None, help=what)
    options.add_json(parser)


def run(args: Namespace) -> int:
    keywords = {**reading.options_of(args), "regression": args.regression}
    if reading.is_bundled(args.data):
        keywords = usual_options(args.data, keywords)
    fill, regression = keywords["missing"] == "fill", keywords.pop("regression")
    with Progress("reading"):
        roles, _ = assign_roles(reading.source_of(args.data), **keywords)
        variables, table, t = roles.variables, roles.variables.table, roles.target
        variables.compute_statistics()
        if t is not None and t not in roles.categorical:
            with suppress(DiscrimError):  # it is among the questions below
                regression = regression or is_measurement(variables, t)
        questions = first_question(roles, regression, fill)
        columns = column_summaries(roles, regression)
    questions += [c["question"] for c in columns if "question" in c and c["role"] != "left out"]
    questions = list(dict.fromkeys(questions))
    notices = [notice.removesuffix(SEE_DESCRIBE) for notice in table.notices]
    if args.json:
        about = {"target": None if t is None else variables.names[t], "rows": len(variables)}
        show_json({**about, "columns": columns, "decisions": notices, "questions": questions})
        return 0
    show_blocks(
        Block(f"{table.name}: {count(len(variables), 'row')}, {count(len(columns), 'column')}"),
        description_block(columns),
        *[Block(f"note: {notice}") for notice in notices if not notice.startswith("left out,")],
        *[Block(f"question: {question}") for question in questions],
    )
    return 0


def first_question(roles: Roles, regression: bool, fill: bool) -> list[str]:
    """Read the rows as another command would. Returns the question that stops it, if one does."""
    try:
        check_header_is_not_data(roles.variables, roles.target)
        training_rows(roles, regression, fill)
    except DiscrimError as error:
        return [error.message]
    return []
