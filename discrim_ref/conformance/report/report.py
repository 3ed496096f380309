"""The outcome of a check: the counts, the causes, and a verdict in words on each level."""

from __future__ import annotations

import statistics
from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ..compare import MAX_DIGITS, to_digits
from ..judge import EXPECTED, FAILED, NOT_ANSWERED, PASSED, Run, Verdict, never_given
from ..mistakes.catalogue import MISTAKES
from ..mistakes.diagnose import diagnose
from ..protocol import LEVELS, OUTPUT, UNSUPPORTED, Json, numbers_in
from . import records, text

STATUSES = PASSED, FAILED, UNSUPPORTED, EXPECTED
PHRASES = {  # If every case passes; if some fail; and the subject of any other phrase.
    "core": ("formulas right", "formulas wrong", "formulas"),
    "numerical": ("keeps its digits", "loses digits at hard scales", "hard scales"),
    "convention": ("same conventions", "other conventions", "conventions"),
}
FLOAT32_DIGITS = 4  # Right code in float32 passes the core cases at this precision.


class StatusCounts(NamedTuple):
    """Of some cases. `digits` has the median and the worst of the passed cases' correct digits."""

    passed: int = 0
    failed: int = 0
    unsupported: int = 0
    expected_failures: int = 0
    digits: Json | None = None

    @property
    def checked(self) -> int:
        return self.passed + self.failed + self.expected_failures


def counted(verdicts: Sequence[Verdict]) -> StatusCounts:
    passed, failed, unsupported, expected = map([v.status for v in verdicts].count, STATUSES)
    each = [d for v in verdicts if v.status == PASSED and (d := v.finding.digits) is not None]
    digits = None
    if each:
        digits = {"median": round(statistics.median(each), 1), "worst": round(min(each), 1)}
    return StatusCounts(passed, failed, unsupported, expected, digits)


def grouped(verdicts: Sequence[Verdict], field: str) -> dict[str, list[Verdict]]:
    groups: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        groups.setdefault(getattr(verdict.case, field), []).append(verdict)
    return groups


class Report:
    """The outcome of a check. It is true for a pass, and prints as the summary."""

    def __init__(self, run: Run) -> None:
        self.run, self.failures = run, run.having(FAILED)
        self.diagnoses = diagnose(run)  # the ids of the cases that each named mistake explains
        self.unexplained = [verdict for verdict in self.failures if not self.causes(verdict)]

        self.total, topics = counted(run.verdicts), grouped(run.verdicts, "topic")
        self.topics = {topic: counted(group) for topic, group in topics.items()}
        self.levels = {level: counted(g) for level, g in grouped(run.verdicts, "level").items()}
        self.by_topic_and_level = {
            (topic, level): counted([verdict for verdict in group if verdict.case.level == level])
            for topic, group in topics.items()
            for level in LEVELS
        }
        self.passed_in_part = sum(bool(verdict.declined) for verdict in run.having(PASSED))
        self.unanswered = sum(verdict.finding.fault == NOT_ANSWERED for verdict in self.failures)
        self.never_given = never_given(run.verdicts)

        self.checked_nothing = not (self.total.passed or self.failures)
        self.ok = not (self.checked_nothing or self.failures or run.stopped or run.unchecked)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return text.as_text(self)

    def to_dict(self) -> Json:
        """As `check --json` prints it."""
        return records.as_json(self)

    def show(self, case: str) -> str:
        """One case in full, as `check --show` prints it."""
        from .show import in_full  # It imports `explain`, which nothing else here needs.

        return in_full(self.run, case)

    def causes(self, verdict: Verdict) -> list[str]:
        """The named mistakes that make this case fail."""
        return [name for name, ids in self.diagnoses.items() if verdict.case.id in ids]

    @cached_property
    def first_failure(self) -> Verdict | None:
        """From the most basic level; within it, one that was answered and has no diagnosis."""

        def rank(v: Verdict) -> tuple[int, ...]:
            is_explained = bool(self.causes(v))
            return LEVELS.index(v.case.level), v is not self.run.shrunk, not v.answer, is_explained

        return min(self.failures, key=rank, default=None)

    @cached_property
    def allowable(self) -> list[str]:
        """The named mistakes that could be allowed without making any right answer wrong."""
        understood = [
            (verdict, self.run.allowed.union(causes))
            for verdict in self.run.verdicts
            if (causes := self.causes(verdict)) or verdict.status == PASSED
        ]

        def is_consistent(name: str) -> bool:
            return not any(
                v.under(k | {name}).fault and not v.under(k).fault for v, k in understood
            )

        return [n for n in self.diagnoses if MISTAKES[n].can_be_allowed and is_consistent(n)]

    def right_before(self, failure: Verdict) -> list[str]:
        """The outputs of its operation that were right, in the order of the calculation."""
        right, verdicts = [], self.run.verdicts
        for verdict in verdicts[: verdicts.index(failure) + 1]:
            case, wrong = verdict.case, verdict.finding.output
            if (case.op, case.level) == (failure.case.op, failure.case.level):
                before = case.want[: case.want.index(wrong)] if wrong else []
                shown = case.want if verdict.status == PASSED else before
                right += [name for name in shown if name not in verdict.declined]
        return list(dict.fromkeys(right))

    @cached_property
    def level_verdicts(self) -> dict[str, str]:
        """For each level that was asked, a phrase such as "formulas right (78 of 78)"."""
        phrases = {}
        for level in filter(self.levels.__contains__, LEVELS):
            passed, checked = self.levels[level].passed, self.levels[level].checked
            count = f"{passed} of {checked}" + (" pass" if passed < checked else "")
            subject = PHRASES[level][2]
            phrases[level] = (
                f"{self._phrase(level)} ({count})" if checked else f"{subject} not checked"
            )
        return phrases

    def _phrase(self, level: str) -> str:
        (right, differing, subject), wrong = PHRASES[level], self._wrong(level)
        if level != "core" and self._wrong("core"):  # Wrong formulas fail the later levels too.
            return f"{subject} not judged"
        if not wrong:
            return f"{subject} not all checked" if self.run.unchecked else right
        if level != "core":
            return differing
        if not any(verdict.answer and verdict.answer.kind == OUTPUT for verdict in wrong):
            return "fails to answer on ordinary input"
        digits = self._digits_of_near_misses(wrong)
        return f"formulas agree to only {int(min(digits))} digits" if digits else differing

    def _wrong(self, level: str) -> list[Verdict]:
        return [v for v in self.run.verdicts if v.case.level == level and v.is_wrong]

    def _digits_of_near_misses(self, wrong: Sequence[Verdict]) -> list[float]:
        """The correct digits of each wrong answer, if all are near misses without a known cause."""
        if any(map(self.causes, wrong)):
            return []
        loose = [
            verdict._replace(case=to_digits(verdict.case, FLOAT32_DIGITS)) for verdict in wrong
        ]
        findings = [verdict.under(self.run.allowed) for verdict in loose]
        if any(finding.fault for finding in findings):
            return []
        return [finding.digits or MAX_DIGITS for finding in findings]

    @cached_property
    def precision_remark(self) -> str | None:
        """Where core cases fail for want of digits, the option that judges the formulas alone."""
        wrong = [verdict for verdict in self._wrong("core") if verdict.status == FAILED]
        if all(to_digits(verdict.case, FLOAT32_DIGITS) == verdict.case for verdict in wrong):
            return None
        digits = self._digits_of_near_misses(wrong)
        advice = f"--digits {FLOAT32_DIGITS} judges the formulas at that precision."
        if _are_float32(wrong) or (len(digits) > 2 and 6 <= statistics.median(digits) <= 8.5):
            return f"The answers look like float32, which keeps about 7 digits. {advice}"
        if not digits:
            return None
        cause = "as if rounded, nudged by a small constant, or from an iteration that stopped early"
        return f"The wrong answers agree to {FLOAT32_DIGITS} digits or more, {cause}. {advice}"


def _are_float32(verdicts: Sequence[Verdict]) -> bool:
    """Whether most long numbers of some output are exact in 32 bits, as few are by chance."""
    is_exact: dict[str, list[bool]] = {}
    for answer in filter(None, [verdict.answer for verdict in verdicts]):
        for name, value in answer.outputs.items():
            sizes = (x for x in map(abs, numbers_in(value)) if 1e-30 < x < 1e30)
            long = (x for x in sizes if x != float(f"{x:.9g}"))
            is_exact.setdefault(name, []).extend(array("f", [x])[0] == x for x in long)
    return any(sum(each) > max(2, len(each) / 2) for each in is_exact.values())
