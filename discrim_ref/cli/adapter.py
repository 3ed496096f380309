"""discrim-ref adapter: answer the conformance suite's protocol with this package."""

from __future__ import annotations

import argparse
import sys

from ..conformance.implementations.builtin import respond


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Answer conformance requests: a line of JSON in, a line of JSON out."
    parser.epilog = "example: discrim-ref check -- discrim-ref adapter"


def run(args: argparse.Namespace) -> int:
    for line in sys.stdin.buffer:
        if line.strip():
            print(respond(line), flush=True)
    return 0
