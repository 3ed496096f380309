"""discrim-ref export: write the conformance suite as plain files."""

from __future__ import annotations

import argparse

from ..conformance.cases.suite import REQUESTS, export


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write the specification, its cases and example adapters as plain files."
    parser.epilog = "example: discrim-ref export suite"
    parser.add_argument("folder", metavar="DIR", help="where to write them; made if need be")


def run(args: argparse.Namespace) -> int:
    print(f"Wrote {len(export(args.folder))} files to {args.folder}. Start with SPEC.md.")
    print(f"{REQUESTS} holds the questions alone; `check --results FILE` judges your answers.")
    return 0
