"""A report as one screen of text."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ...models import MODELS
from ...text import printable
from ..cases.suite import as_file
from ..exact.answers import exact_answer
from ..judge import Verdict
from ..mistakes.catalogue import MISTAKES
from ..protocol import BROKEN, LEVELS, OUTPUT, OUTPUTS, Case, numbers_in, safe_text

if TYPE_CHECKING:
    from .report import Report

NO_MISTAKE = "no known mistake fits"
WIDTH = 100
MAX_EXPLAINED = 3  # Further diagnoses get one line each, so that the summary fits a screen.
MAX_TABLE_CELLS = 120  # A larger failing table is left to --show.
PER_QUERY = "|".join(name for name, output in OUTPUTS.items() if output.axes.startswith("query"))
WORKING = (
    "classes priors means covariance covariances intercept coef scores distances proba predict"
)


def as_text(report: Report) -> str:
    run, answered = report.run, _any_answered(report.run.verdicts)
    blocks = [
        [line for note in run.notes for line in _wrapped(f"Note: {note}")],
        _table(report) if answered and report.total.checked else [],
        list(_diagnoses(report)) if _any_answered(report.failures) else [],
        _wrapped(report.precision_remark or ""),
        _first_failure(report) if answered or not run.stopped else [],
        _case_to_keep(run.shrunk) if run.shrunk else [],
        list(_closing(report)),
    ]
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def _any_answered(verdicts: Sequence[Verdict]) -> bool:
    return any(verdict.answer and verdict.answer.kind != BROKEN for verdict in verdicts)


def _table(report: Report) -> list[str]:
    rows = [["passed/checked", *LEVELS, "unsupported", "digits: median", "worst"]]
    for topic, counts in report.topics.items():
        if counts.checked:
            levels = [report.by_topic_and_level[topic, level] for level in LEVELS]
            passes = [f"{c.passed}/{c.checked}" if c.checked else "-" for c in levels]
            digits = [f"{d:.1f}" for d in counts.digits.values()] if counts.digits else ["-", "-"]
            rows.append([topic, *passes, str(counts.unsupported or "-"), *digits])
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]


def _diagnoses(report: Report) -> Iterator[str]:
    failed = len(report.failures)
    yield f"{failed} cases differ:" if failed > 1 else "1 case differs:"
    for rank, (name, ids) in enumerate(report.diagnoses.items()):
        mistake = MISTAKES[name]
        count = "it" if failed == 1 else "all" if len(ids) == failed else len(ids)
        verb = "match" if len(ids) > 1 else "matches"
        matches = f"{count} {verb} "
        if not mistake.forms:  # A limit has no answers to match.
            matches = "other causes aside, " if len(report.diagnoses) > 1 else ""
        forms = [mistake.form_names[i] for i in sorted(report.forms[name] & {*mistake.form_names})]
        which = f": {' or '.join(forms)}" if forms else ""
        yield from _wrapped(
            f"{name}: {matches}{mistake.summary}{which} (SPEC {mistake.section})", "  "
        )
        if rank < MAX_EXPLAINED:
            yield from (f"      {line}" for line in mistake.explanation)
    if levels := [verdict.case.level for verdict in report.unexplained]:
        counts = ", ".join(f"{levels.count(level)} {level}" for level in LEVELS if level in levels)
        yield f"  {NO_MISTAKE}{' the rest' if report.diagnoses else ''} ({counts})"
    for op, pattern in list(report.patterns.items())[: 2 * MAX_EXPLAINED]:
        yield from _wrapped(f"{op}: {pattern}", "      ")
    if allowable := [name for name in report.diagnoses if MISTAKES[name].can_be_allowed]:
        names = [*sorted(report.run.allowed), *allowable]
        yield f"If that is deliberate: --allow {','.join(names)}"


def _first_failure(report: Report) -> list[str]:
    first = report.first_failure
    if first is None:
        return []
    case, finding, step = first.case, first.finding, ""
    given = json.dumps(case.input, separators=(",", ":"))
    details = [
        *_wrapped(f"What the case is for (not a diagnosis): {case.why}", "  "),
        f"  {case.op} {safe_text(given, WIDTH - 3 - len(case.op))}",
    ]
    if not report.causes(first):
        right = report.right_before(first)
        if finding.output and len({*right, *first.judged_outputs}) > 1:
            before = "" if finding.output in right else ", ".join(right)
            step = f"The first wrong step is {case.op}.{finding.output}"
            step += f"; right before it: {before}." if before else "."
        is_small = len(list(numbers_in(case.input.get("X", [])))) <= MAX_TABLE_CELLS
        if case.op in MODELS and case.level == "core" and OUTPUT in case.expect and is_small:
            details = list(_table_and_working(case, finding.fault or ""))
    return [
        f"First failure: {case.id} ({case.level}, SPEC {case.section})",
        *_wrapped(finding.fault or "", "  "),
        *_wrapped(step, "  "),
        *details,
        f"  --show {case.id} prints all of it, with the worked steps.",
    ]


def failing_query(fault: str) -> int:
    """The position of the query that a fault is about; 0 if it is about none."""
    found = re.match(rf"(?:{PER_QUERY})\[(\d+)\]", fault)
    return int(found[1]) if found else 0


def _table_and_working(case: Case, fault: str) -> Iterator[str]:
    """The whole table as Python, and the right value of each step at the query that failed."""
    given = case.input
    queries = given["queries"][failing_query(fault) :][:1]
    shown = {"X": given["X"], "y": given["y"], **given["params"], "queries": queries}
    yield f"  The smallest table on which {case.op} fails, with only the query that it fails on:"
    for name, value in shown.items():
        yield from _wrapped(f"{name} = {value!a}", "    ")
    yield "  The right working:"
    working = exact_answer(case.op, {**given, "queries": queries}, WORKING.split())
    for name, value in working.get(OUTPUT, {}).items():
        yield from _wrapped(f"{name} = {_to_five_digits(value)!a}", "    ") if value != [] else []


def _to_five_digits(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_to_five_digits, value))
    if not isinstance(value, float):
        return value
    return float(f"{value:.5g}") if abs(value) > 1e-25 else 0.0  # An iterative fit only nears 0.


def _case_to_keep(shrunk: Verdict) -> list[str]:
    return [
        f"{shrunk.case.id} was shrunk. To keep it, save the next line for --cases FILE:",
        json.dumps(as_file("shrunk", [shrunk.case]), separators=(",", ":")),
    ]


def _closing(report: Report) -> Iterator[str]:
    run, total = report.run, report.total
    if report.why_not_checked:
        yield from _wrapped(f"NOT CHECKED: {report.why_not_checked}")
        return
    if never := [name for name in report.never_given if name.endswith((".predict", ".proba"))]:
        yield from _wrapped(f"Never given, so not checked: {', '.join(never)}")
    yield from _wrapped(run.stopped or "")
    for gap in run.unchecked:
        yield from _wrapped(f"Not passed: {gap}")
    if report.checked_nothing:
        yield "No case passed, and a run that checks nothing does not pass."
    if run.allowed:
        forgiven = f" ({report.forgiven} of the passes are forgiven failures)"
        names = ", ".join(sorted(run.allowed))
        yield from _wrapped(f"Allowed: {names}{forgiven if report.forgiven else ''}")
    in_part = f" ({report.passed_in_part} on some outputs only)" if report.passed_in_part else ""
    unanswered = f" ({report.unanswered} never answered)" if report.unanswered else ""
    expected = f", {total.expected_failures} failed as expected" if total.expected_failures else ""
    yield (
        f"{report.result}: {total.passed} passed{in_part}, "
        f"{total.failed} failed{unanswered}, {total.unsupported} unsupported{expected}"
    )
    yield "; ".join(report.level_verdicts.values())


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
