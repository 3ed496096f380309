"""discrim-ref golden"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..conformance.golden import golden
from . import at, options, reading
from .console import Progress, notice, show, show_json


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Fit one model in exact arithmetic, and print its estimates and answers to 15 digits.\n"
        "The first lines say what had to be rounded, such as a logarithm.\n"
        "With --json, write them as a case in the format of spec/cases, for a test of your own."
    )
    parser.epilog = (
        "examples:\n  discrim-ref golden lda cars --at 26\n"
        "  discrim-ref golden qda mine.csv --target species --test new.csv --json > golden.json"
    )
    options.add_model(parser)
    reading.add_data(parser)
    at.add_at(parser)
    what = "the rows to answer (default: ten rows spread through DATA)"
    parser.add_argument("--test", metavar="FILE", help=what)
    options.add_json(parser)
    parser.set_defaults(positive=None, threshold=None, exact_numbers=True)


def run(args: Namespace) -> int:
    if args.at is not None and (args.test, args.test_where) != (None, None):
        raise options.usage_error("give --at or test rows, not both")
    model, data = options.model_and_data(args)
    test = reading.test_rows(args, data)
    queries = [at.row_of(args, data)] if args.at is not None else test and test.X
    with Progress(f"{model.title}, exactly"):
        result = golden(
            model, data.X, data.y, queries, lines=None if args.at else (test or data).lines
        )
    notice(*result.model.notices())
    if args.json:
        file = result.to_dict()
        notice(*result.rounded_inputs)
        show_json(file)
    else:
        show(str(result))
    return 0
