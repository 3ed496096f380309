"""Trying each mutant in a forked process, on a copy of the package."""

import argparse
import os
import re
import resource
import shutil
import signal
import sys
import tempfile
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path
from random import Random

from .mutants import mutants

HERE = Path(__file__).resolve().parent
TARGET = 0.95
SECONDS, BYTES = 90, 2**31  # for one mutant; the whole suite needs far less of both


def first_failure(cases):
    """The id of the first case that the package or its reference fails, or "" if none."""
    builtin, compare, judge, exact = (
        import_module(f"discrim_ref.conformance.{name}")
        for name in ("implementations.builtin", "compare", "judge", "exact.answers")
    )

    def passes(case):
        if "output" in case.expect and case.op in (*exact.MODELS, *exact.OPERATIONS):
            kind = Fraction if "knn" in case.subject else Decimal  # Only Fractions keep every tie.
            answer = exact.exact_answer(case.op, case.input, case.want, kind)
            if compare.differ(case, answer, case.expect):
                return False
        return judge.judge([case], builtin.answer_all([case]))[0].status == "passed"

    return next((case.id for case in cases if not passes(case)), "")


def in_a_fork(cases):
    """`first_failure`, with the package imported afresh. Dying or hanging is failing."""
    reader, writer = os.pipe()
    if (pid := os.fork()) == 0:
        status = 1
        try:
            resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)  # Processor time: load cannot kill.
            os.write(writer, first_failure(cases).encode())
            status = 0
        finally:
            os._exit(status)
    os.close(writer)
    with open(reader) as pipe:
        failure = pipe.read()
    return "died" if os.waitpid(pid, 0)[1] else failure


def write(path, source):
    path.write_text(source, encoding="utf-8")
    Path(cache_from_source(path)).unlink(missing_ok=True)  # It may match in size and time.


def survivors(path, cases, share):
    """The number of mutants of one module, and those that pass every case."""
    original, alive = path.read_text(encoding="utf-8"), []
    made = [m for m in mutants(path.stem, original) if Random(m.source).random() < share]
    cited = re.findall(r"SPEC (\d\.\d)", original)
    cases.sort(key=lambda case: case.section not in cited)  # These are the likeliest to fail.
    for mutant in made:
        write(path, mutant.source)
        if failure := in_a_fork(cases):
            cases.sort(key=lambda case: case.id != failure)  # It may catch the next one too.
        else:
            alive.append(mutant)
    write(path, original)
    return len(made), alive


def listed_as_equivalent():
    lines = (HERE / "equivalent.txt").read_text(encoding="utf-8").splitlines()
    return {line for line in lines if line and not line.startswith("#")}


def measure(package, options):
    suite, modules = import_module("discrim_ref.conformance.cases.suite"), options.modules
    cases, listed = suite.select(suite.load(), options.only, ()), listed_as_equivalent()
    if failure := in_a_fork(cases):
        sys.exit(f"the package fails {failure} before any mutation")
    total = equivalent = missed = 0
    for path in sorted((package / "maths").glob("[a-z]*.py")):
        if modules and path.stem not in modules:
            continue
        made, alive = survivors(path, cases, options.share)
        real = [mutant for mutant in alive if mutant.name not in listed]
        total, equivalent = total + made, equivalent + len(alive) - len(real)
        missed += len(real)
        print(f"{path.name}: {made} mutants, {len(real)} missed")
        for mutant in real:
            print(f"  missed, line {mutant.line}: {mutant.name}")
        for name in sorted(listed - {mutant.name for mutant in alive}):
            if name.startswith(f"{path.stem}.") and options.share == 1:
                print(f"  listed as equivalent, but caught or gone: {name}")
        sys.stdout.flush()
    return total, equivalent, missed


def main(arguments):
    parser = argparse.ArgumentParser(prog="python3 -m tests.conformance.mutation")
    parser.add_argument("modules", nargs="*", metavar="MODULE", help="of maths/ (default: all)")
    parser.add_argument("--share", type=float, default=1, help="of the mutants, as a fixed sample")
    parser.add_argument("--only", action="append", default=[], help="cases, as for check")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "discrim_ref")
        shutil.copytree(HERE.parents[2] / "discrim_ref", package)
        sys.path.insert(0, folder)
        assert Path(import_module("discrim_ref").__file__).parent == package
        total, equivalent, missed = measure(package, options)
    if not total:
        sys.exit("no mutant was made: name a module of maths/, or take a larger share")
    caught = total - equivalent - missed
    share = caught / (caught + missed)
    print(f"{total} mutants: {caught} caught, {missed} missed, {equivalent} equivalent")
    print(f"caught: {share:.1%} of those that change behaviour, {caught / total:.1%} of all")
    return 0 if share >= TARGET else 1
