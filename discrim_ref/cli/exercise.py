"""discrim-ref exercise"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..teach.exercises import KINDS, exercise
from .explain import add_output_formats, show_explanation


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Write a question to work by hand. A seed gives the same sheet everywhere, so each\n"
        "student can have their own."
    )
    parser.epilog = (
        "examples:\n  discrim-ref exercise lda --seed 7\n"
        "  discrim-ref exercise lda --seed 7 --answers --latex > answers.tex"
    )
    add = parser.add_argument
    add("model", metavar="MODEL", help=", ".join(KINDS))
    add("--seed", metavar="N", type=int, default=0, help="which sheet (default 0)")
    add("--answers", action="store_true", help="add the worked answer")
    add_output_formats(parser)


def run(args: Namespace) -> int:
    show_explanation(exercise(args.model.lower(), args.seed, args.answers), args)
    return 0
