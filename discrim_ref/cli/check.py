"""discrim-ref check: run the conformance suite against an implementation."""

from __future__ import annotations

import argparse
import json
import signal
import sys
from collections.abc import Sequence

from ..conformance import adapter, answers, deviations, junit, suite, summary
from ..conformance.diagnose import diagnose
from ..conformance.judge import Run, judge
from ..data.files import write_atomically
from ..errors import DiscrimError

EXAMPLES = """examples:
  discrim-ref check                                   test this installation
  discrim-ref check -- python3 my_adapter.py          test your implementation
  discrim-ref check --only lda --level core --allow divide-by-n -- ./my_adapter
  discrim-ref check --results answers.jsonl           judge answers made elsewhere

`discrim-ref export DIR` writes the specification and an adapter to start from."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Check an implementation against exact answers, and name the mistake if it is a known one."
    )
    parser.epilog = EXAMPLES
    parser.add_argument(
        "adapter",
        nargs=argparse.REMAINDER,
        metavar="-- COMMAND",
        help="the adapter to run (default: this package)",
    )
    parser.add_argument("--results", metavar="FILE", help="judge a file of answers, one a line")
    for option, metavar, meaning in (
        ("--only", "NAMES", "topics, operations, SPEC sections or case ids (with *)"),
        ("--level", "LEVELS", f"any of {', '.join(suite.LEVELS)}"),
        ("--allow", "IDS", "deliberate deviations, to be judged by their own exact answers"),
    ):
        parser.add_argument(
            option, type=_names, action="extend", default=[], metavar=metavar, help=meaning
        )
    parser.add_argument("--expected-failures", metavar="FILE", help="case ids, one a line")
    parser.add_argument(
        "--timeout", type=float, default=15, metavar="SECONDS", help="for each answer (default: 15)"
    )
    parser.add_argument("--junit", metavar="FILE", help="also write the verdicts as JUnit XML")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    form.add_argument(
        "--list-failures", action="store_true", help="print them in --expected-failures' form"
    )


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def run(args: argparse.Namespace) -> int:
    everything = suite.load()
    ids = {case.id for case in everything}
    cases = suite.select(everything, args.only, args.level)
    allowed = deviations.allowed(args.allow)
    listed = args.expected_failures
    expected = set() if listed is None else answers.read_expected_failures(listed, ids)
    if args.junit is not None:
        junit.require_replaceable(args.junit, listed, args.results)
    outcome = judge(cases, _transcript(args, cases, ids), allowed, expected)
    diagnoses = diagnose(outcome)
    if args.junit is not None:
        write_atomically(args.junit, junit.as_xml(outcome, diagnoses))
    _print(args, outcome, diagnoses)
    return 0 if outcome.ok else 1


def _transcript(
    args: argparse.Namespace, cases: Sequence[suite.Case], ids: set[str]
) -> answers.Transcript:
    command = args.adapter[1:] if args.adapter[:1] == ["--"] else args.adapter
    if args.adapter and not command:  # Say, an unset variable: a self-test would pass in its name.
        raise DiscrimError("bad-parameter", "the adapter's command is missing after --")
    if command and args.results is not None:
        raise DiscrimError("bad-parameter", "give an adapter's command or --results, not both")
    if not args.timeout > 0:
        raise DiscrimError("bad-parameter", f"--timeout must be above 0, not {args.timeout:g}")
    if args.results is not None:
        return answers.read_results(args.results, ids)
    if not command:
        return adapter.answer_all(cases)
    from ..conformance import child  # Only here: some Pythons have no processes.

    # Being told to stop must unwind like Ctrl-C, or the adapter would outlive the checker.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return child.ask(command, cases, args.timeout)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _print(args: argparse.Namespace, outcome: Run, diagnoses: summary.Diagnoses) -> None:
    if args.json:
        print(json.dumps(summary.as_json(outcome, diagnoses), indent=2))
    elif args.list_failures:
        for line in summary.as_list(outcome, diagnoses):
            print(line)
        if outcome.stopped:
            print(outcome.stopped, file=sys.stderr)
    else:
        print(summary.as_text(outcome, diagnoses))
