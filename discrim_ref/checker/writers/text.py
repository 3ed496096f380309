"""A report as one screen of text."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from ...conformance.cases.suite import as_file
from ...conformance.coverage import never_given
from ...conformance.exact.answers import exact_answer
from ...conformance.judge import NOT_ANSWERED, PASSED, Verdict, grouped
from ...conformance.protocol import (
    BROKEN,
    LEVELS,
    OUTPUT,
    OUTPUTS,
    Case,
    Json,
    numbers_in,
    safe_text,
)
from ...mistakes.catalogue import MISTAKES, Form, is_defensible
from ...models import MODELS
from ...text import printable
from ..findings import Findings, counted
from ..outcome import NOT_CHECKED, Outcome

NO_MISTAKE = "no known mistake fits"
WIDTH = 100
MAX_EXPLAINED = 3  # Further diagnoses get one line each, so that the summary fits a screen.
MAX_TABLE_CELLS = 120  # A larger failing table is left to --show.
PER_QUERY = "|".join(name for name, output in OUTPUTS.items() if output.axes.startswith("query"))
WORKING = (
    "classes priors means covariance covariances intercept coef scores distances proba predict"
)


def as_text(report: Findings) -> str:
    answered = _any_answered(report.verdicts)
    blocks = [
        [line for note in report.notes for line in wrapped(f"Note: {note}")],
        _table(report) if answered and report.total.checked else [],
        list(_diagnoses(report)) if _any_answered(report.failures) else [],
        wrapped(report.precision_remark or ""),
        _first_failure(report) if answered or not report.transcript.stopped else [],
        _case_to_keep(report.shrunk) if report.shrunk else [],
        list(_closing(report)),
    ]
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def _any_answered(verdicts: Sequence[Verdict]) -> bool:
    return any(verdict.answer and verdict.answer.kind != BROKEN for verdict in verdicts)


def _table(report: Findings) -> list[str]:
    rows = [["passed/checked", *LEVELS, "unsupported", "digits: median", "worst"]]
    for topic, group in grouped(report.verdicts, "topic").items():
        if (counts := counted(group)).checked:
            levels = [counted([v for v in group if v.case.level == level]) for level in LEVELS]
            passes = [f"{c.passed}/{c.checked}" if c.checked else "-" for c in levels]
            digits = [f"{d:.1f}" for d in counts.digits.values()] if counts.digits else ["-", "-"]
            rows.append([topic, *passes, str(counts.unsupported or "-"), *digits])
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]


def _diagnoses(report: Findings) -> Iterator[str]:
    failed = len(report.failures)
    yield f"{failed} cases differ:" if failed > 1 else "1 case differs:"
    forms = named_forms(report.outcomes.values())
    named = [name for name in report.diagnoses if name in forms]
    for rank, name in enumerate(named):
        mistake, explained = MISTAKES[name], len(report.diagnoses[name])
        count = "it" if failed == 1 else "all" if explained == failed else explained
        matches = f"{count} {'match' if explained > 1 else 'matches'} "
        if not mistake.forms:  # A limit has no answers to match.
            matches = "other causes aside, " if len(named) > 1 else ""
        yield from wrapped(
            f"{name}: {matches}{summary(forms[name])} (SPEC {mistake.section})", "  "
        )
        if rank < MAX_EXPLAINED:
            yield from (f"      {line}" for line in mistake.explanation)
    for name in report.diagnoses:
        if name not in named:
            yield from wrapped(f"or {name}, with the same answers: {MISTAKES[name].summary}", "  ")
    if levels := [verdict.case.level for verdict in report.unexplained]:
        counts = ", ".join(f"{levels.count(level)} {level}" for level in LEVELS if level in levels)
        yield f"  {NO_MISTAKE}{' the rest' if report.diagnoses else ''} ({counts})"
    for op, pattern in list(report.patterns.items())[: 2 * MAX_EXPLAINED]:
        yield from wrapped(f"{op}: {pattern}", "      ")
    if defensible := [name for name in named if all(map(is_defensible, forms[name]))]:
        names = dict.fromkeys([*sorted(report.allowed), *defensible])
        yield f"If that is deliberate: --allow {','.join(names)}"


def named_forms(outcomes: Iterable[Outcome]) -> dict[str, set[Form]]:
    """For each mistake or limit that explains a failure, the forms in which it is made."""
    found: dict[str, set[Form]] = {}
    for outcome in outcomes:
        for form in (form for verdict in outcome.failures for form in outcome.causes(verdict)):
            found.setdefault(form[0], set()).add(form)
    return found


def summary(forms: Collection[Form]) -> str:
    """One mistake in a phrase, with the names of these forms of it."""
    mistake = MISTAKES[min(forms)[0]]
    which = [words for i, words in enumerate(mistake.form_names) if (mistake.id, i) in forms]
    return ": ".join(filter(None, [mistake.summary, " or ".join(filter(None, which))]))


def _first_failure(report: Findings) -> list[str]:
    first = report.first_failure
    if first is None:
        return []
    case, outcome = first.case, report.outcomes[first.case.op]
    given = json.dumps(case.input, separators=(",", ":"))
    in_brief = [
        *wrapped(first.finding.fault or "", "  "),
        *wrapped(f"What the case is for (not a diagnosis): {case.why}", "  "),
        f"  {case.op} {safe_text(given, WIDTH - 3 - len(case.op))}",
    ]
    return [
        f"First failure: {case.id} ({case.level}, SPEC {case.section})",
        *(worked_failure(outcome, first) if is_worth_working(outcome, first) else in_brief),
        f"  --show {case.id} prints all of it, with the worked steps.",
    ]


def is_worth_working(outcome: Outcome, failure: Verdict) -> bool:
    """Whether it is a small core case, and nothing else says why it fails."""
    case = failure.case
    is_small = len(list(numbers_in(case.input.get("X", case.input)))) <= MAX_TABLE_CELLS
    return (
        case.level == "core" and OUTPUT in case.expect and is_small and not outcome.causes(failure)
    )


def worked_failure(outcome: Outcome, failure: Verdict) -> Iterator[str]:
    """What differs, the whole input as Python, and the right value of each step."""
    case, fault, output = failure.case, failure.finding.fault or "", failure.finding.output
    yield from wrapped(fault, "  ")
    right = outcome.right_before(failure)
    if output and len({*right, *failure.judged_outputs}) > 1:
        before = f"; right before it: {', '.join(right)}" if right and output not in right else ""
        yield from wrapped(f"The first wrong step is {case.op}.{output}{before}.", "  ")
    if case.op in MODELS:
        queries = case.input["queries"][failing_query(fault) :][:1]
        given = {"X": case.input["X"], "y": case.input["y"], **case.input["params"]}
        given["queries"] = queries
        working = exact_answer(case.op, {**case.input, "queries": queries}, WORKING.split())
        yield f"  The smallest table on which {case.op} fails, with only the failing query:"
    else:
        given, working = case.input, case.expect
        yield f"  The smallest input on which {case.op} fails:"
    yield from _assignments(given)
    yield "  The right working:"
    yield from _assignments({n: _to_five_digits(v) for n, v in working.get(OUTPUT, {}).items()})


def _assignments(values: Json) -> Iterator[str]:
    for name, value in values.items():
        yield from wrapped(f"{name} = {value!a}", "    ") if value not in ([], {}) else []


def failing_query(fault: str) -> int:
    """The position of the query that a fault is about; 0 if it is about none."""
    found = re.match(rf"(?:{PER_QUERY})\[(\d+)\]", fault)
    return int(found[1]) if found else 0


def _to_five_digits(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_to_five_digits, value))
    if not isinstance(value, float):
        return value
    return float(f"{value:.5g}") if abs(value) > 1e-25 else 0.0  # An iterative fit only nears 0.


def _case_to_keep(shrunk: Case) -> list[str]:
    return [
        f"{shrunk.id} was shrunk. To keep it, save the next line for --cases FILE:",
        json.dumps(as_file("shrunk", [shrunk]), separators=(",", ":")),
    ]


def _closing(report: Findings) -> Iterator[str]:
    total = report.total
    if report.why_not_checked:
        yield from wrapped(f"NOT CHECKED: {report.why_not_checked}")
        return
    # A starter's empty functions have a note of their own, which says what is missing.
    finished = [v for v in report.verdicts if not report.outcomes[v.case.op].unwritten]
    if never := [name for name in never_given(finished) if name.endswith((".predict", ".proba"))]:
        yield from wrapped(f"Never given, so not checked: {', '.join(never)}")
    yield from wrapped(report.transcript.stopped or "")
    started = [o for o in report.outcomes.values() if o.unwritten and o.result != NOT_CHECKED]
    for gap in report.unchecked:
        if not any(gap in outcome.gaps for outcome in started):
            yield from wrapped(f"Not passed: {gap}")
    if report.checked_nothing:
        yield "No case passed, and a run that checks nothing does not pass."
    if report.allowed:
        yield from wrapped(f"Allowed: {', '.join(sorted(report.allowed))}")
    in_part = passed_in_part(report)
    unanswered = sum(verdict.finding.fault == NOT_ANSWERED for verdict in report.failures)
    counts = [
        f"{total.passed} passed" + (f" ({in_part} on some outputs only)" if in_part else ""),
        f"{total.unverified} unverified" if total.unverified else "",
        f"{total.failed} failed" + (f" ({unanswered} never answered)" if unanswered else ""),
        f"{total.unsupported} unsupported",
        f"{total.expected_failures} failed as expected" if total.expected_failures else "",
    ]
    yield f"{report.result}: {', '.join(filter(None, counts))}"
    yield "; ".join(report.level_verdicts.values())


def passed_in_part(report: Findings) -> int:
    return sum(verdict.status == PASSED and bool(verdict.declined) for verdict in report.verdicts)


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
