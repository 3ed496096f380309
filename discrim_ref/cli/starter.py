"""discrim-ref starter: print a Python file to fill in."""

from __future__ import annotations

import argparse
import textwrap

from ..checker.python.starter import TASKS, starter


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Print a Python file to fill in: each function's signature, formula and example.\n"
        + textwrap.fill(f"The names are {', '.join(TASKS)}.", 96, break_on_hyphens=False)
    )
    parser.epilog = (
        "example:\n  discrim-ref starter lda,cholesky,cross-validate > mine.py\n"
        "  discrim-ref check --python mine.py"
    )
    parser.add_argument("names", metavar="NAMES", help="models and functions, with commas between")


def run(args: argparse.Namespace) -> int:
    print(starter([name.strip() for name in args.names.split(",")]), end="")
    return 0
