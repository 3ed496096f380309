"""The outcome of a check: the counts, the causes, and a verdict in words on each level."""

from __future__ import annotations

import statistics
from array import array
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ...models import MODELS, model_class
from ..cases.fairness import MANY_CLASSES, features, row_count_parameter
from ..compare import MAX_DIGITS, Finding, to_digits
from ..judge import EXPECTED, FAILED, NOT_ANSWERED, PASSED, Run, Verdict, never_given
from ..mistakes.catalogue import MISTAKES
from ..mistakes.diagnose import Causes, diagnose
from ..mistakes.limits import kinds_that_fail
from ..protocol import (
    LEVELS,
    OUTPUT,
    PREDICTIONS,
    UNSUPPORTED,
    Answer,
    Case,
    Json,
    is_finite_number,
    is_list,
    numbers_in,
    safe_text,
)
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


class Mark(NamedTuple):
    """One model's result, and how many of the cases that any code for it can answer are right."""

    result: str
    passed: int
    cases: int


def _is_basic(case: Case) -> bool:
    """Whether it asks for predictions, and for nothing that an implementation may lack."""
    needed = {row_count_parameter(case.op)}
    if not model_class(case.op).iterative:
        needed.add(MANY_CLASSES)
    return "predict" in case.want and features(case.op, case.input) <= needed


def _predicts_rightly(verdict: Verdict) -> bool:
    """By labels alone: code must not lose marks by showing its probabilities."""
    if verdict.status == PASSED or not (verdict.answer and verdict.gave_outputs):
        return verdict.status == PASSED
    if "predict" in verdict.declined:
        classes, proba = sorted(set(verdict.case.input["y"])), verdict.answer.outputs.get("proba")
        if not isinstance(proba, list) or not all(is_list(row, len(classes)) for row in proba):
            return False
        labels = [
            classes[row.index(max(filter(is_finite_number, row), default=row[0]))] for row in proba
        ]
        verdict = verdict._replace(answer=Answer(OUTPUT, outputs={"predict": labels}))
    return verdict.status != UNSUPPORTED and not verdict.rejudged(want=["predict"]).fault


def _as_reported(verdict: Verdict, run: Run, causes: Causes) -> Verdict:
    """A failure is forgiven if all its causes are allowed. A file that never ran fails nothing."""
    names = {name for name, _ in causes.get(verdict.case.id, ())}
    if names and names <= run.allowed:
        return verdict._replace(status=PASSED, finding=Finding())
    if run.stopped and not verdict.answer and not any(v.answer for v in run.verdicts):
        return verdict._replace(status=UNSUPPORTED, finding=Finding())
    return verdict.with_labels_as_given()


class Report:
    """The outcome of a check. It is true for a pass, and prints as the summary."""

    def __init__(self, run: Run) -> None:
        causes = diagnose(run)
        verdicts = [_as_reported(verdict, run, causes) for verdict in run.verdicts]
        wrong = {verdict.case.id: verdict for verdict in verdicts if verdict.is_wrong}
        shrunk = run.shrunk and wrong.get(run.shrunk.case.id)
        self.run = run = replace(run, verdicts=verdicts, shrunk=shrunk)
        self.failures = run.having(FAILED)
        self.forgiven = len(causes.keys() - {verdict.case.id for verdict in self.failures})

        accounts: dict[str, list[str]] = {}
        self.forms: dict[str, set[int]] = {}  # those in which each named mistake is made
        for verdict in self.failures:
            for name, form in causes.get(verdict.case.id, ()):
                if name not in run.allowed:
                    accounts.setdefault(name, []).append(verdict.case.id)
                    self.forms.setdefault(name, set()).add(form)
        # The ids of the cases that each named mistake or limit explains, the commonest first.
        self.diagnoses = dict(sorted(accounts.items(), key=lambda item: (-len(item[1]), item[0])))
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
        self.result = "PASS" if self.ok else "FAIL" if self.total.checked else "NOT CHECKED"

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

    def feedback(self) -> str:
        """The summary and, for a failure that has no name, all of its worked steps."""
        first = self.first_failure
        is_unnamed = first and first.answer and not self.causes(first)
        return f"{self}\n\n{self.show(first.case.id)}" if first and is_unnamed else str(self)

    def causes(self, verdict: Verdict) -> list[str]:
        """The named mistakes that make this case fail."""
        return [name for name, ids in self.diagnoses.items() if verdict.case.id in ids]

    @cached_property
    def why_not_checked(self) -> str | None:
        if self.total.checked:
            return None
        answers = filter(None, (verdict.answer for verdict in self.run.verdicts))
        declined = next((safe_text(answer.message) for answer in answers if answer.message), None)
        return self.run.stopped or declined or "It supports none of the chosen cases."

    @cached_property
    def marks(self) -> dict[str, Mark]:
        """For each model that a chosen case is about."""
        marks, by_op = {}, grouped(self.run.verdicts, "op")
        for op in filter(by_op.__contains__, MODELS):
            counts, levels = counted(by_op[op]), grouped(by_op[op], "level")
            has_gap = any(gap.startswith((f"{op}:", f"{op}.")) for gap in self.run.unchecked)
            result = "FAIL" if counts.failed or has_gap else "PASS"
            chosen = levels[min(levels, key=LEVELS.index)]
            basic = [v for v in chosen if OUTPUT in v.case.expect and _is_basic(v.case)]
            passed = sum(map(_predicts_rightly, basic))
            marks[op] = Mark(result if counts.checked else "NOT CHECKED", passed, len(basic))
        return marks

    @cached_property
    def patterns(self) -> dict[str, str]:
        """For each operation with core failures that have no name: which inputs pass and fail."""
        found, core = {}, [v for v in self.run.verdicts if v.case.level == "core"]
        for op, group in grouped([v for v in core if v.was_answered], "op").items():
            wrong = [v for v in group if v.is_wrong and v in self.unexplained]
            if wrong and len(group) > 1 and not _digits_of_near_misses(wrong):
                # A case that never asks for the faulty output says nothing by passing.
                faulty = {v.finding.output for v in wrong}
                faulty |= PREDICTIONS if None in faulty else set()
                explained = [v for v in group if v.gave_outputs and v not in wrong]
                right = [v for v in explained if faulty & v.judged_outputs]
                found[op] = kinds_that_fail(wrong, right)
        return found

    @cached_property
    def first_failure(self) -> Verdict | None:
        """From the most basic level; within it, the smallest answered one without a diagnosis."""

        def rank(v: Verdict) -> tuple[int, ...]:
            level, is_explained = LEVELS.index(v.case.level), bool(self.causes(v))
            size = 0 if is_explained else len(list(numbers_in(v.case.input.get("X", []))))
            is_aside = v.answer is not None and not (v.finding.output or "predict" in v.case.want)
            is_crash = not (is_explained or v.gave_outputs)
            return (
                level,
                v is not self.run.shrunk,
                not v.answer,
                is_explained,
                is_aside,
                is_crash,
                size,
            )

        return min(self.failures, key=rank, default=None)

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
        named = [name for name in self.diagnoses if any(name in self.causes(v) for v in wrong)]
        if any(max(self.forms[name]) >= MISTAKES[name].defensible for name in named):
            return differing
        rest = [verdict for verdict in wrong if not self.causes(verdict)]
        if not rest:
            return f"right apart from {' and '.join(named)}"
        if not any(verdict.gave_outputs for verdict in rest):
            return "fails to answer on ordinary input"
        digits = _digits_of_near_misses(rest)
        return f"formulas agree to only {int(min(digits))} digits" if digits else differing

    def _wrong(self, level: str) -> list[Verdict]:
        return [v for v in self.run.verdicts if v.case.level == level and v.is_wrong]

    @cached_property
    def precision_remark(self) -> str | None:
        """Where core cases fail for want of digits, the option that judges the formulas alone."""
        wrong = [verdict for verdict in self._wrong("core") if verdict.status == FAILED]
        if all(to_digits(verdict.case, FLOAT32_DIGITS) == verdict.case for verdict in wrong):
            return None
        digits = _digits_of_near_misses([v for v in wrong if not self.causes(v)])
        advice = f"--digits {FLOAT32_DIGITS} judges the formulas at that precision."
        if _are_float32(wrong) or (len(digits) > 2 and 6 <= statistics.median(digits) <= 8.5):
            return f"The answers look like float32, which keeps about 7 digits. {advice}"
        if not digits:
            return None
        cause = "as if rounded, nudged by a small constant, or from an iteration that stopped early"
        return f"The wrong answers agree to {FLOAT32_DIGITS} digits or more, {cause}. {advice}"


def _digits_of_near_misses(wrong: Sequence[Verdict]) -> list[float]:
    """The correct digits of each wrong answer, if all are near misses."""
    findings = [v.rejudged(tolerance=to_digits(v.case, FLOAT32_DIGITS).tolerance) for v in wrong]
    if any(finding.fault for finding in findings):
        return []
    return [finding.digits or MAX_DIGITS for finding in findings]


def _are_float32(verdicts: Sequence[Verdict]) -> bool:
    """Whether most long numbers of some output are exact in 32 bits, as few are by chance."""
    is_exact: dict[str, list[bool]] = {}
    for answer in filter(None, [verdict.answer for verdict in verdicts]):
        for name, value in answer.outputs.items():
            sizes = (x for x in map(abs, numbers_in(value)) if 1e-30 < x < 1e30)
            long = (x for x in sizes if x != float(f"{x:.9g}"))
            is_exact.setdefault(name, []).extend(array("f", [x])[0] == x for x in long)
    return any(sum(each) > max(2, len(each) / 2) for each in is_exact.values())
