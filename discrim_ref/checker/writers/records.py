"""A report for programs: as JSON, as a row of the CSV of marks, and as a list of failures."""

from __future__ import annotations

from collections.abc import Sequence

from ...conformance.cases.suite import as_file
from ...conformance.coverage import never_given
from ...conformance.judge import grouped
from ...conformance.protocol import FORMAT, LEVELS, Json
from ...models import MODELS
from ..findings import Findings, counted
from ..outcome import NOT_CHECKED, is_wrong
from ..python.starter import ROUTINES
from .text import NO_MISTAKE, passed_in_part

MARKED = [*MODELS, *ROUTINES]
STATUSES = "passed", "failed", "unsupported", "expected_failures"


def as_json(report: Findings) -> Json:
    return {
        "format": FORMAT,
        "ok": report.ok,
        "result": report.result,
        "not_checked": report.why_not_checked,
        "models": {
            op: {"result": outcome.result, **outcome.mark._asdict()}
            for op in MARKED
            if (outcome := report.outcomes.get(op)) and (op in MODELS or op in _checked(report))
        },
        **{status: getattr(report.total, status) for status in STATUSES},
        "passed_in_part": passed_in_part(report),
        "diagnoses": list(report.diagnoses),
        "explained": report.diagnoses,
        "patterns": report.patterns,
        "allowed": sorted(report.allowed),
        "forgiven": report.total.unverified,
        "stopped": report.transcript.stopped,
        "verdicts": report.level_verdicts,
        "precision": report.precision_remark,
        "unchecked": list(report.unchecked),
        "never_given": never_given(report.verdicts),
        "notes": list(report.notes),
        "shrunk": report.shrunk and as_file("shrunk", [report.shrunk]),
        "topics": _counts_by("topic", report),
        "levels": _counts_by("level", report),
        "failures": [
            {
                **{key: getattr(verdict.case, key) for key in ("id", "level", "section", "why")},
                "fault": verdict.finding.fault,
                "diagnoses": report.causes(verdict),
                "input": verdict.case.input,
            }
            for verdict in report.failures
        ],
    }


def _counts_by(field: str, report: Findings) -> Json:
    return {
        name: {key: getattr(counted(group), key) for key in (*STATUSES, "digits")}
        for name, group in grouped(report.verdicts, field).items()
    }


def as_marks(reports: Sequence[tuple[str, Findings]]) -> list[Json]:
    """Each file's row of the CSV. A model has columns if any of the files was checked on it."""
    models = [op for op in MARKED if any(op in _checked(report) for _, report in reports)]
    return [_row(path, report, models) for path, report in reports]


def _checked(report: Findings) -> list[str]:
    return [
        op for op in MARKED if op in report.outcomes and report.outcomes[op].result != NOT_CHECKED
    ]


def _row(path: str, report: Findings, models: Sequence[str]) -> Json:
    checked, levels = _checked(report), _counts_by("level", report)
    first = None if report.transcript.stopped else report.first_failure
    is_unexplained = first and first.case.level == "core" and not report.causes(first)
    patterns = [f"{op}: {pattern}" for op, pattern in report.patterns.items()]
    notes = [
        report.transcript.stopped,
        *report.unchecked,
        *patterns,
        report.precision_remark,
        *report.notes,
    ]
    counts = {
        **{
            f"{level}_{status}": levels.get(level, {}).get(status, 0)
            for level in LEVELS
            for status in ("passed", "failed")
        },
        **{status: getattr(report.total, status) for status in ("passed", "failed", "unsupported")},
    }
    row = {
        "file": path,
        "result": report.result,
        "models": " ".join(checked),
        "diagnoses": "; ".join([*report.diagnoses, *([NO_MISTAKE] if is_unexplained else [])]),
        "verdict": report.why_not_checked or "; ".join(report.level_verdicts.values()),
        **(dict.fromkeys(counts, "") if report.why_not_checked else counts),
        "first_failure": f"{first.case.id}: {first.finding.fault}" if first else "",
        "notes": "; ".join(filter(None, notes)),
    }
    for op in models:
        cells: tuple[object, ...] = (NOT_CHECKED, "", "")
        if op in report.outcomes and report.outcomes[op].is_marked:
            cells = report.outcomes[op].result, *report.outcomes[op].mark
        row.update(zip([op, f"{op}_passed", f"{op}_cases"], cells))
    return row


def as_list(report: Findings) -> list[str]:
    """A line for each wrong answer, in the form of a file of expected failures."""
    return [
        f"{verdict.case.id}  # {', '.join(report.causes(verdict)) or verdict.finding.fault}"
        for verdict in report.verdicts
        if verdict.was_answered and is_wrong(verdict)
    ]
