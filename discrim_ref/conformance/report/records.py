"""A report for programs: as JSON, as a row of the CSV of marks, and as a list of failures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...models import MODELS
from ..cases.suite import as_file
from ..protocol import FORMAT, LEVELS, Json
from .text import NO_MISTAKE

if TYPE_CHECKING:
    from .report import Report


def as_json(report: Report) -> Json:
    run = report.run
    return {
        "format": FORMAT,
        "ok": report.ok,
        "result": report.result,
        "not_checked": report.why_not_checked,
        "models": {op: mark._asdict() for op, mark in report.marks.items()},
        **{status: n for status, n in report.total._asdict().items() if status != "digits"},
        "passed_in_part": report.passed_in_part,
        "diagnoses": list(report.diagnoses),
        "explained": report.diagnoses,
        "patterns": report.patterns,
        "allowed": sorted(run.allowed),
        "forgiven": report.forgiven,
        "stopped": run.stopped,
        "verdicts": report.level_verdicts,
        "precision": report.precision_remark,
        "unchecked": list(run.unchecked),
        "never_given": report.never_given,
        "notes": list(run.notes),
        "shrunk": run.shrunk and as_file("shrunk", [run.shrunk.case]),
        "topics": {topic: counts._asdict() for topic, counts in report.topics.items()},
        "levels": {level: counts._asdict() for level, counts in report.levels.items()},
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


def as_marks(reports: Sequence[tuple[str, Report]]) -> list[Json]:
    """Each file's row of the CSV. A model has columns if any of the files was checked on it."""
    models = [op for op in MODELS if any(op in _checked(report) for _, report in reports)]
    return [_row(path, report, models) for path, report in reports]


def _checked(report: Report) -> list[str]:
    return [op for op, mark in report.marks.items() if mark.result != "NOT CHECKED"]


def _row(path: str, report: Report, models: Sequence[str]) -> Json:
    run, checked = report.run, _checked(report)
    first = None if run.stopped else report.first_failure
    is_unexplained = first and first.case.level == "core" and not report.causes(first)
    patterns = [f"{op}: {pattern}" for op, pattern in report.patterns.items()]
    notes = [run.stopped, *run.unchecked, *patterns, report.precision_remark, *run.notes]
    counts = {
        **{
            f"{level}_{status}": getattr(report.levels.get(level), status, 0)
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
        cells = report.marks[op] if op in checked else ("NOT CHECKED", "", "")
        row.update(zip([op, f"{op}_passed", f"{op}_cases"], cells))
    return row


def as_list(report: Report) -> list[str]:
    """A line for each wrong answer, in the form of a file of expected failures."""
    return [
        f"{verdict.case.id}  # {', '.join(report.causes(verdict)) or verdict.finding.fault}"
        for verdict in report.run.verdicts
        if verdict.was_answered and verdict.is_wrong
    ]
