"""A report for programs: as JSON, as a row of the CSV of marks, and as a list of failures."""

from __future__ import annotations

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
        **{status: n for status, n in report.total._asdict().items() if status != "digits"},
        "passed_in_part": report.passed_in_part,
        "diagnoses": list(report.diagnoses),
        "explained": report.diagnoses,
        "allowed": sorted(run.allowed),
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


def as_marks(path: str, report: Report) -> Json:
    """One file's row of the CSV, by the columns' headings."""
    run = report.run
    first = None if run.stopped else report.first_failure
    is_unexplained = first and first.case.level == "core" and not report.causes(first)
    answered = {verdict.case.op for verdict in run.verdicts if verdict.was_answered}
    notes = [run.stopped, *run.unchecked, report.precision_remark, *run.notes]
    return {
        "file": path,
        "result": "PASS" if report.ok else "FAIL",
        "models": " ".join(op for op in MODELS if op in answered),
        "diagnoses": "; ".join([*report.diagnoses, *([NO_MISTAKE] if is_unexplained else [])]),
        "verdict": "; ".join(report.level_verdicts.values()),
        **{
            f"{level}_{status}": getattr(report.levels.get(level), status, 0)
            for level in LEVELS
            for status in ("passed", "failed")
        },
        **{status: getattr(report.total, status) for status in ("passed", "failed", "unsupported")},
        "first_failure": f"{first.case.id}: {first.finding.fault}" if first else "",
        "notes": "; ".join(filter(None, notes)),
    }


def as_list(report: Report) -> list[str]:
    """A line for each wrong answer, in the form of a file of expected failures."""
    return [
        f"{verdict.case.id}  # {', '.join(report.causes(verdict)) or verdict.finding.fault}"
        for verdict in report.run.verdicts
        if verdict.was_answered and verdict.is_wrong
    ]
