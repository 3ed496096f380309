"""A short text for whoever wrote the code: each model's verdict, and why.

It has no tallies, and no options that only the teacher can give.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...conformance.judge import Verdict, grouped
from ...conformance.protocol import LEVELS
from ...mistakes.catalogue import MISTAKES, is_defensible
from ...text import printable
from ..findings import Findings, in_words
from ..outcome import NOT_CHECKED, Outcome
from .text import MAX_EXPLAINED, is_worth_working, named_forms, summary, worked_failure, wrapped

# A tally, or advice about an option. Each is always in brackets of its own.
FOR_THE_TEACHER = re.compile(r" \((\d+( of \d+| cases)|[^()]*--[a-z][^()]*)\)")


def as_feedback(report: Findings) -> str:
    checked = [outcome for outcome in report.outcomes.values() if outcome.result != NOT_CHECKED]
    first = report.first_failure
    worked = first if first and is_worth_working(report.outcomes[first.case.op], first) else None
    blocks = [list(_on_one_model(outcome, worked)) for outcome in checked]
    if not checked:
        blocks.append(_lines(f"{NOT_CHECKED}: {report.why_not_checked}"))
    if worked:
        working = worked_failure(report.outcomes[worked.case.op], worked)
        blocks.append([f"Where {worked.case.op} goes wrong:", *map(_for_the_student, working)])
    gaps = [gap for o in report.outcomes.values() if not o.unwritten for gap in o.gaps]
    notes = [report.precision_remark, *gaps, *report.notes]
    blocks.append([line for note in filter(None, notes) for line in _lines(f"Note: {note}")])
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def _on_one_model(outcome: Outcome, worked: Verdict | None) -> Iterator[str]:
    """`worked` is the one failure that the feedback shows in full."""
    asked = grouped([v for v in outcome.verdicts if v.was_answered], "level")
    verdicts = [
        in_words([outcome], level, bool(outcome.gaps)) for level in LEVELS if level in asked
    ]
    yield from _lines(f"{outcome.op}: {outcome.result}, {'; '.join(verdicts)}")

    named = named_forms([outcome])
    mistakes_first = sorted(named, key=lambda name: all(map(is_defensible, named[name])))
    alike = {name for verdict in outcome.failures for name in outcome.alike(verdict)}
    for rank, name in enumerate(mistakes_first):
        opening = "Your answers match" if MISTAKES[name].forms else "A limit:"
        yield from _lines(f"{opening} {summary(named[name])}.", 2)
        if rank < MAX_EXPLAINED:
            yield from (line for text in MISTAKES[name].explanation for line in _lines(text, 4))
    for name in sorted(alike - {*named}):
        yield from _lines(f"The same answers also come from {MISTAKES[name].summary}.", 2)

    if outcome.pattern:
        rest = " the rest" if named else ""
        yield from _lines(f"No known mistake fits{rest}: {outcome.pattern}", 2)
    # A named mistake needs no example, but a crash has a line to look at.
    examples = [v for v in outcome.failures if not (v.gave_outputs and outcome.causes(v))]
    example = min(examples, key=outcome.rank, default=None)
    if example and example is not worked:
        yield from _lines(f"For example, {example.finding.fault}", 2)


def _lines(text: str, indent: int = 0) -> list[str]:
    return wrapped(_for_the_student(text), " " * indent)


def _for_the_student(text: str) -> str:
    return FOR_THE_TEACHER.sub("", text)
