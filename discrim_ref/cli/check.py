"""discrim-ref check: put cases to an implementation, or mark files of homework."""

from __future__ import annotations

import json
import os
import signal
import sys
from argparse import REMAINDER, ArgumentParser, Namespace
from binascii import crc32
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from glob import glob
from itertools import takewhile
from pathlib import Path
from time import monotonic

from ..checker.check import (
    ADAPTER_LEVELS,
    PYTHON_LEVELS,
    CheckOptions,
    Report,
    all_cases,
    examine,
    names,
)
from ..checker.python.class_names import model_named
from ..checker.python.routines import python_cases
from ..checker.writers import junit, records
from ..conformance.cases import suite
from ..conformance.cases.from_table import TableCases
from ..conformance.implementations import builtin, results_file
from ..conformance.protocol import LEVELS, Ask, unknown
from ..data.cells import csv_line
from ..data.files import check_output, chunks, write_atomically
from ..errors import DiscrimError, listing, quote
from ..mistakes.allowances import allowed_mistakes
from ..text import printable
from . import reading
from .console import Progress, notice, show
from .options import usage_error

EXAMPLES = """examples:
  discrim-ref check                                       test this installation
  discrim-ref check --python homework.py                  test the classes in a file
  discrim-ref check --python hand-in --feedback comments > marks.csv
  discrim-ref check --allow divide-by-n -- ./my_adapter   test a program in any language
  discrim-ref check --random 200 -- ./my_adapter
  discrim-ref check --data mine.csv --target species -- ./my_adapter

`discrim-ref starter lda` prints a Python file to fill in.
`discrim-ref export DIR` writes the specification and adapters to start from."""
DEFAULT_LEVELS = "the first with --python, the first two with an adapter"
RUNS_CODE = "--python runs each file's code with your permissions; it is not a sandbox"


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Check an implementation against exact answers, and name the mistake if it is a known one."
    )
    parser.epilog = EXAMPLES
    add = parser.add_argument_group("the implementation (default: this package)").add_argument

    def add_list(option: str, metavar: str, meaning: str, dest: str | None = None) -> None:
        add(
            option,
            dest=dest,
            type=names,
            action="extend",
            default=[],
            metavar=metavar,
            help=meaning,
        )

    add("adapter", nargs=REMAINDER, metavar="-- COMMAND", help="an adapter to run")
    what = (
        "RUN these .py or .ipynb files, and check them; several, or a folder, give a CSV of marks"
    )
    add("--python", nargs="+", action="extend", default=[], metavar="FILE", help=what)
    add_list("--class", "MODEL=NAME", "which class or function is which, as knn=MyKNN", "classes")
    add("--results", metavar="FILE", help="a file of answers, one a line (see --encoding)")
    add("--timeout", type=float, default=15, metavar="SECONDS", help="for an answer (default 15)")

    add = parser.add_argument_group("the cases (default: the fixed suite)").add_argument
    add_list("--only", "NAMES", "topics, operations, SPEC sections or case ids (with *)")
    add_list("--level", "LEVELS", f"any of {', '.join(LEVELS)} (default: {DEFAULT_LEVELS})")
    add("--random", type=int, metavar="N", help="N new cases, at the core level unless told")
    add("--seed", type=int, default=0, metavar="N", help="for --random (default 0)")
    add("--cases", metavar="FILE", help="a file of cases, from golden --json or --random")

    add = parser.add_argument_group("judging").add_argument
    add_list("--allow", "IDS", "deliberate deviations, to be judged by their own exact answers")
    add("--digits", type=int, metavar="N", help="ask for at most N digits, such as 4 for float32")
    add_list("--require", "OUTPUTS", "outputs that may not be declined, such as lda.proba")
    add("--expected-failures", metavar="FILE", help="case ids, one a line")

    output = parser.add_argument_group("output")
    output.add_argument("--junit", metavar="FILE", help="also write the verdicts as JUnit XML")
    what = "with --python: also write a text for each file into this folder"
    output.add_argument("--feedback", metavar="FOLDER", help=what)
    add = output.add_mutually_exclusive_group().add_argument
    add("--show", metavar="CASE", help="print one case in full, with the worked steps")
    add("--json", action="store_true", help="print the verdicts as JSON")
    add("--csv", action="store_true", help="print the CSV of marks, even for one file")
    add("--list-failures", action="store_true", help="print them in --expected-failures' form")
    reading.add_data(parser, name="--data")
    what = "with --data: the target is a measurement"
    parser.add_argument("--regression", action="store_true", default=None, help=what)


def run(args: Namespace) -> int:
    command = args.adapter[1:] if args.adapter[:1] == ["--"] else args.adapter
    has_folder = any(map(os.path.isdir, args.python))
    args.python = submissions(args.python)
    check_usage(args, command)
    inputs = args.expected_failures, args.results, args.cases, args.data, *args.python
    if args.junit is not None:
        require_replaceable(args.junit, inputs)
    options, outcomes = options_of(args), []
    texts = [] if args.feedback is None else feedback_paths(args.feedback, args.python, inputs)
    guard = stopping_cleanly() if command or args.python else nullcontext()
    with guard, Progress("checking") as progress:
        for i, (name, ask) in enumerate(implementations(args, command, options)):
            progress("checking", i / max(1, len(args.python)))
            start, report = monotonic(), examine(ask, options)
            outcomes.append((name, report, monotonic() - start))
            if texts:
                text = f"Feedback from discrim-ref on {printable(name)}\n\n{report.feedback()}\n"
                write_atomically(texts[i], text + seal(text.encode()))
    if args.junit is not None:
        write_atomically(args.junit, junit.as_xml(outcomes))
    if args.csv or len(outcomes) > 1 or (has_folder and not (args.show or args.list_failures)):
        print_marks([(name, report) for name, report, _ in outcomes], args.json)
    else:
        print_report(args, report)
    return 0 if all(report.ok for _, report, _ in outcomes) else 1


def submissions(given: Sequence[str]) -> list[str]:
    """The files to check. A folder that has none stands for itself, so that it still gets a row."""
    paths, passed_over = [], []
    for name in (match for pattern in given for match in matches(pattern)):
        inside = sorted(Path(name).glob("[!.]*")) if os.path.isdir(name) else []
        code = [path for path in inside if path.suffix.lower() in (".py", ".ipynb")]
        paths += list(map(str, code)) or [name]
        passed_over += [
            str(path) for path in inside if path not in [*code, Path(name, "__pycache__")]
        ]
    if paths and all(map(os.path.isdir, paths)):
        advice = f"if each student has a folder, give {os.path.join(paths[0], '*')}"
        raise DiscrimError("bad-file", f"{quote(paths[0])} has no .py or .ipynb file; {advice}")
    if passed_over:
        notice(f"passed over, as not .py or .ipynb files: {listing(passed_over, 50, str)}")
    return paths


def matches(pattern: str) -> list[str]:
    """Windows's shells leave * and ? to the program. A bracket is part of a name."""
    found = [] if os.path.exists(pattern) else sorted(glob(pattern.replace("[", "[[]")))
    return found or [pattern]


def require_replaceable(path: str, inputs: Sequence[str]) -> None:
    """Only an earlier report, or an empty file that is not an input, may be written over."""
    check_output(path, *inputs)
    start = next(chunks(path), b"") if os.path.exists(path) else b""
    if start and not start.startswith(junit.OPENINGS):
        raise DiscrimError("bad-file", f"{path} exists and is not an earlier report; name another")


def feedback_paths(folder: str, files: Sequence[str], inputs: Sequence[str]) -> list[str]:
    """ann.py gets ann.py.txt. Files from several folders also get the folders' names."""
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise DiscrimError("bad-file", f"cannot make {quote(folder)}: {error.strerror}") from None
    places = [Path(os.path.abspath(file)).parts for file in files]
    shared = list(takewhile(lambda same: len(set(same)) == 1, zip(*(p[:-1] for p in places))))
    paths: dict[str, str] = {}  # by a name without case, which some file systems ignore
    for parts in places:
        name = "-".join(parts[max(1, len(shared)) :])
        while name.casefold() in paths:
            name += "-2"
        paths[name.casefold()] = path = os.path.join(folder, f"{name}.txt")
        check_output(path, *inputs)
        earlier = b"".join(chunks(path)) if os.path.exists(path) else b""
        text = earlier[: -len(seal(b""))]
        if earlier and earlier != text + seal(text).encode():
            problem = f"{path} has been edited, or is not earlier feedback"
            raise DiscrimError("bad-file", f"{problem}; move it, or name another folder")
    return list(paths.values())


def seal(feedback: bytes) -> str:
    """A last line, by which a later run knows that no one has added a comment."""
    return f"\n(checksum {crc32(feedback):08x})\n"


def check_usage(args: Namespace, command: Sequence[str]) -> None:
    def at_most_one(*options: str) -> None:
        given = [name for name in options if vars(args)[name.strip("-")] not in (None, [])]
        if len(given) > 1:
            raise usage_error(f"give {given[0]} or {given[1]}, not both")

    if args.adapter and not command:  # Say, an unset variable: a self-test would pass in its name.
        raise usage_error("the adapter's command is missing after --")
    at_most_one("adapter", "--python", "--results")
    at_most_one("--random", "--data", "--cases")
    at_most_one("--random", "--data", "--results")  # New cases depend on what is supported.
    if not args.timeout > 0:
        raise usage_error(f"--timeout must be above 0, not {args.timeout:g}")
    if (args.classes or args.csv or args.feedback is not None) and not args.python:
        raise usage_error("--class, --csv and --feedback are for --python FILE")
    if args.target is not None and args.data is None:
        raise usage_error("--target is for --data FILE")
    if len(args.python) > 1 and (args.show or args.list_failures):
        raise usage_error("--show and --list-failures take one file at a time")
    if len(args.python) == 1 and not os.path.isfile(args.python[0]):
        raise DiscrimError("bad-file", f"there is no file {quote(args.python[0])}")


def options_of(args: Namespace) -> CheckOptions:
    cases, usual_levels = all_cases(), LEVELS
    if args.cases is not None:
        cases = suite.read_cases(args.cases, args.encoding)
    elif args.python:
        cases, usual_levels = python_cases(cases), PYTHON_LEVELS
    elif args.adapter or args.results is not None:
        usual_levels = ADAPTER_LEVELS
    options = CheckOptions(
        cases,
        only=args.only,
        levels=args.level,
        usual_levels=usual_levels,
        allowed=allowed_mistakes(args.allow),
        digits=args.digits,
        required=args.require,
        random=args.random,
        seed=args.seed,
        table=None if args.data is None else table_of(args),
    )
    ids = {case.id for case in cases}
    if args.expected_failures is not None:
        listed = results_file.read_expected_failures(args.expected_failures, ids)
        options = replace(options, expected_failures=listed)
    if args.show is not None and args.random is None and args.data is None:
        if args.show not in ids:
            raise unknown("case", args.show, ids)
        options = replace(options, only=[args.show], levels=[], required=[])
    return options


def table_of(args: Namespace) -> TableCases:
    """No model is named, so a target that is refused as classes may still be a measurement."""
    try:
        data = reading.data_of(args, args.regression)
    except DiscrimError:
        with suppress(DiscrimError):
            data = reading.data_of(args, regression=True)
            return TableCases(data.X, data.y, regression=True)
        raise
    return TableCases(data.X, data.y, args.regression)


def implementations(
    args: Namespace, command: Sequence[str], options: CheckOptions
) -> Iterator[tuple[str, Ask]]:
    """Each with its file's name, if it has one. The imports are late: Pyodide has no processes."""
    if args.python:
        from ..checker.python import homework

        other_names = list(map(model_and_class, args.classes))
        notice(RUNS_CODE)
        for path in args.python:
            yield path, partial(homework.ask, path, other_names, args.timeout)
    elif command:
        from ..conformance.implementations import process

        yield "", partial(process.ask, command, args.timeout)
    elif args.results is not None:
        ids = {case.id for case in options.cases}
        yield "", lambda _: results_file.read_results(args.results, ids, args.encoding)
    else:
        yield "", builtin.answer_all


def model_and_class(text: str) -> tuple[str, str]:
    model, _, name = text.partition("=")
    if not name.strip().isidentifier():
        raise usage_error(f"--class takes MODEL=NAME, such as knn=MyKNN, not {quote(text)}")
    return model_named(model.strip()), name.strip()


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """SIGTERM must unwind the stack as Ctrl-C does, or the adapter would outlive the checker."""
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def print_marks(reports: Sequence[tuple[str, Report]], as_json: bool) -> None:
    if as_json:
        print(json.dumps([{"file": path, **one.to_dict()} for path, one in reports], indent=2))
        return
    marks = records.as_marks(reports)
    rows = [list(marks[0]), *(list(row.values()) for row in marks)]
    show("\n".join(map(csv_line, rows)))


def print_report(args: Namespace, report: Report) -> None:
    if args.json:
        print(json.dumps(report.to_dict(), indent=2))
    elif args.list_failures:
        for line in records.as_list(report):
            print(line)
        notice(*filter(None, [report.transcript.stopped, *report.unchecked]))
    else:
        print(report if args.show is None or report.transcript.stopped else report.show(args.show))
