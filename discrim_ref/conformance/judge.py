"""A verdict on each case, by its expected answer alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .compare import Finding, compare
from .protocol import OUTPUT, UNSUPPORTED, Answer, Case, Transcript

PASSED, FAILED = "passed", "failed"  # or UNSUPPORTED
NOT_ANSWERED = "no answer was given"


class Verdict(NamedTuple):
    case: Case
    answer: Answer | None
    status: str
    finding: Finding

    @property
    def declined(self) -> list[str]:
        return self.answer.declined(self.case) if self.answer else []

    @property
    def judged_outputs(self) -> set[str]:
        """A crash fails all the wanted outputs, and an expected refusal shows none."""
        return set() if "error" in self.case.expect else set(self.case.want) - set(self.declined)

    @property
    def was_answered(self) -> bool:
        return self.answer is not None and self.status != UNSUPPORTED

    @property
    def gave_outputs(self) -> bool:
        return self.answer is not None and self.answer.kind == OUTPUT

    def rejudged(self, **changes: Any) -> Verdict:
        """The verdict on the same answer if the case has other fields, such as `want`."""
        return verdict_on(replace(self.case, **changes), self.answer)


def judge(cases: Sequence[Case], transcript: Transcript) -> list[Verdict]:
    """A case without an answer fails, unless the code could not be asked at all."""
    if transcript.stopped and not transcript.answers:
        return [Verdict(case, None, UNSUPPORTED, Finding()) for case in cases]
    return [verdict_on(case, transcript.answers.get(case.id)) for case in cases]


def verdict_on(case: Case, answer: Answer | None) -> Verdict:
    if answer is None:
        return Verdict(case, answer, FAILED, Finding(fault=NOT_ANSWERED))
    if answer.declined(case) == case.want:
        return Verdict(case, answer, UNSUPPORTED, Finding())
    finding = compare(case, answer, case.expect)
    return Verdict(case, answer, FAILED if finding.fault else PASSED, finding)


def grouped(verdicts: Iterable[Verdict], field: str) -> dict[str, list[Verdict]]:
    """By a field of their cases, such as `op`."""
    groups: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        groups.setdefault(getattr(verdict.case, field), []).append(verdict)
    return groups
