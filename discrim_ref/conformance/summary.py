"""A run as a screen of text, as a list of failures, and as JSON."""

from __future__ import annotations

import json
import statistics
import textwrap
from collections.abc import Sequence

from .answers import plain
from .deviations import DEVIATIONS
from .judge import EXPECTED, FAILED, NOT_ANSWERED, PASSED, UNSUPPORTED, Run, Verdict
from .suite import FORMAT, LEVELS, Json

Diagnoses = dict[str, list[str]]
NOTHING_CHECKED = "No case passed or failed, and a run that checks nothing does not pass."
WIDTH = 100
MOST_EXPLAINED = 3  # Further diagnoses get one line each, so that the summary fits a screen.


def as_text(run: Run, diagnoses: Diagnoses) -> str:
    answered = any(v.answer and "broken" not in v.answer for v in run.verdicts)
    blocks = [
        _table(run.verdicts) if answered else [],
        _diagnoses(run, diagnoses),
        _first_failure(run, diagnoses) if answered else [],
        _closing(run),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _grouped(verdicts: Sequence[Verdict], field: str) -> dict[str, list[Verdict]]:
    groups: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        groups.setdefault(getattr(verdict.case, field), []).append(verdict)
    return groups


def _counts(verdicts: Sequence[Verdict]) -> Json:
    statuses = [verdict.status for verdict in verdicts]
    return {status: statuses.count(status) for status in (PASSED, FAILED, UNSUPPORTED, EXPECTED)}


def _digits(verdicts: Sequence[Verdict]) -> Json | None:
    """Over the cases that passed, the correct digits of each one's worst number."""
    found = [v.finding.digits for v in verdicts if v.status == PASSED]
    digits = [value for value in found if value is not None]
    if not digits:
        return None
    return {"median": round(statistics.median(digits), 1), "worst": round(min(digits), 1)}


def _table(verdicts: Sequence[Verdict]) -> list[str]:
    rows = [["passed/checked", *LEVELS, "unsupported", "digits: median", "worst"]]
    for topic, group in _grouped(verdicts, "topic").items():
        levels, digits = _grouped(group, "level"), _digits(group)
        rows.append(
            [
                topic,
                *(_fraction(levels.get(level, [])) for level in LEVELS),
                str(_counts(group)[UNSUPPORTED] or "-"),
                *(f"{digits[key]:.1f}" if digits else "-" for key in ("median", "worst")),
            ]
        )
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]


def _fraction(verdicts: Sequence[Verdict]) -> str:
    counts = _counts(verdicts)
    checked = len(verdicts) - counts[UNSUPPORTED]
    return f"{counts[PASSED]}/{checked}" if checked else "-"


def _unexplained(run: Run, diagnoses: Diagnoses) -> list[Verdict]:
    explained = {key for keys in diagnoses.values() for key in keys}
    return [verdict for verdict in run.having(FAILED) if verdict.case.id not in explained]


def _diagnoses(run: Run, diagnoses: Diagnoses) -> list[str]:
    if not diagnoses:
        return []
    failed, left = len(run.having(FAILED)), len(_unexplained(run, diagnoses))
    lines = [f"{failed} cases differ:" if failed > 1 else "1 case differs:"]
    for rank, (name, keys) in enumerate(diagnoses.items()):
        deviation = DEVIATIONS[name]
        count = "it" if failed == 1 else "all" if len(keys) == failed else len(keys)
        verb = "match" if len(keys) > 1 else "matches"
        lines.append(f"  {name}: {count} {verb} {deviation.habit} (SPEC {deviation.section})")
        if rank < MOST_EXPLAINED:
            lines += [f"      {line}" for line in deviation.explanation]
    if left:
        lines.append(f"  {left} {'match' if left > 1 else 'matches'} no known deviation")
    if habits := _held_throughout(run, diagnoses):
        lines.append(f"If that is deliberate: --allow {','.join([*sorted(run.allowed), *habits])}")
    return lines


def _held_throughout(run: Run, diagnoses: Diagnoses) -> list[str]:
    """The named deviations that could be allowed without making any right answer wrong."""
    right = [
        (verdict, run.allowed.union(causes))
        for verdict in run.verdicts
        if (causes := causes_of(verdict, diagnoses)) or verdict.status == PASSED
    ]
    return [
        name
        for name in diagnoses
        if DEVIATIONS[name].exact
        and not any(
            v.under(known | {name}).fault and not v.under(known).fault for v, known in right
        )
    ]


def _first_failure(run: Run, diagnoses: Diagnoses) -> list[str]:
    """The most basic failure that has no diagnosis, or else the most basic one."""
    failures = _unexplained(run, diagnoses) or run.having(FAILED)
    if not failures:
        return []
    first = min(failures, key=lambda v: (v.answer is None, LEVELS.index(v.case.level)))
    case = first.case
    kind = "unexplained failure" if diagnoses and _unexplained(run, diagnoses) else "failure"
    fault = first.finding.fault
    if first.answer and _unexplained(run, diagnoses):  # Show what the diagnoses leave wrong.
        fault = first.under(run.allowed.union(_held_throughout(run, diagnoses))).fault or fault
    given = json.dumps(case.input, separators=(",", ":"))
    return [
        f"First {kind}: {case.id} ({case.level}, SPEC {case.section})",
        *_wrapped(case.why, "  "),
        *_wrapped(fault or "", "  "),
        *_wrapped(f"{case.op} {plain(given, 2 * WIDTH - 40)}", "  "),
    ]


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _partly_answered(run: Run) -> int:
    return sum(bool(verdict.declined) for verdict in run.having(PASSED))


def _closing(run: Run) -> list[str]:
    counts = _counts(run.verdicts)
    unanswered = sum(verdict.finding.fault == NOT_ANSWERED for verdict in run.verdicts)
    in_part = _partly_answered(run)
    parts = [
        f"{counts[PASSED]} passed" + (f" ({in_part} on some outputs only)" if in_part else ""),
        f"{counts[FAILED]} failed" + (f" ({unanswered} never answered)" if unanswered else ""),
        f"{counts[UNSUPPORTED]} unsupported",
    ]
    if counts[EXPECTED]:
        parts.append(f"{counts[EXPECTED]} failed as expected")
    return [
        *_wrapped(run.stopped or ""),
        *([NOTHING_CHECKED] if run.checked_nothing else []),
        *_wrapped(f"Allowed: {', '.join(sorted(run.allowed))}" if run.allowed else ""),
        f"{'PASS' if run.ok else 'FAIL'}: {', '.join(parts)}",
    ]


def causes_of(verdict: Verdict, diagnoses: Diagnoses) -> list[str]:
    return [name for name, keys in diagnoses.items() if verdict.case.id in keys]


def as_list(run: Run, diagnoses: Diagnoses) -> list[str]:
    """A line for each wrong answer, in the form of a file of expected failures."""
    return [
        f"{verdict.case.id}  # {', '.join(causes_of(verdict, diagnoses)) or fault}"
        for verdict in run.verdicts
        if verdict.was_answered and (fault := verdict.under(run.allowed).fault)
    ]


def as_json(run: Run, diagnoses: Diagnoses) -> Json:
    def tallies(field: str) -> Json:
        groups = _grouped(run.verdicts, field).items()
        return {name: {**_counts(group), "digits": _digits(group)} for name, group in groups}

    return {
        "format": FORMAT,
        "ok": run.ok,
        **_counts(run.verdicts),
        "passed_in_part": _partly_answered(run),
        "diagnoses": list(diagnoses),
        "explained": diagnoses,
        "allowed": sorted(run.allowed),
        "stopped": run.stopped,
        "topics": tallies("topic"),
        "levels": tallies("level"),
        "failures": [
            {
                **{key: getattr(verdict.case, key) for key in ("id", "level", "section", "why")},
                "fault": verdict.finding.fault,
                "diagnoses": causes_of(verdict, diagnoses),
                "input": verdict.case.input,
            }
            for verdict in run.having(FAILED)
        ],
    }
