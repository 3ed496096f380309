"""The outcome for one model or operation: its result, its standing at each level, and its mark.

`decide` is the one place where allowances and expected failures change a verdict.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

from ..conformance.compare import Finding
from ..conformance.judge import FAILED, PASSED, Verdict, verdict_on
from ..conformance.protocol import (
    LEVELS,
    PREDICTIONS,
    UNSUPPORTED,
    Transcript,
    numbers_in,
    safe_text,
)
from ..mistakes.allowances import is_allowed, verdict_under
from ..mistakes.catalogue import MISTAKES, Form, has_answers, is_defensible
from ..mistakes.diagnose import Diagnosis
from ..mistakes.patterns import contradiction, kinds_that_fail
from .marks import Mark, mark
from .precision import digits_of_near_misses

# The statuses that a case can have besides those of `judge`.
EXPECTED = "expected_failures"
UNVERIFIED = (
    "unverified"  # An allowed limit explains its failure, but cannot show that it is right.
)
WRONGLY_LISTED = "passes, but is an expected failure"

PASS, FAIL, NOT_CHECKED = "PASS", "FAIL", "NOT CHECKED"
UNFINISHED = "UNFINISHED"  # A starter is right so far, but part of the model is still to write.


class Standing(IntEnum):
    """How an implementation stands at one level. The worst of its cases decides."""

    RIGHT, AS_ALLOWED, DEFENSIBLE, FEW_DIGITS, CRASHES, UNEXPLAINED, MISTAKEN = range(7)


@dataclass(frozen=True)
class Outcome:
    op: str
    verdicts: list[Verdict]  # final
    diagnoses: Mapping[str, Diagnosis]  # by case id
    allowed: Collection[str]
    gaps: Sequence[str]  # a sentence for each thing that a pass needs, and that was not shown
    mark: Mark
    cannot_run: bool  # If so it has no marks; if it could only not be called, its mark is unknown.
    unwritten: Sequence[str]  # the functions of a starter that are still empty

    @property
    def result(self) -> str:
        if all(verdict.status == UNSUPPORTED for verdict in self.verdicts):
            return NOT_CHECKED
        if self.unwritten and not self.failures:
            return UNFINISHED
        return FAIL if self.failures or self.gaps else PASS

    @property
    def is_marked(self) -> bool:
        return self.result != NOT_CHECKED or self.cannot_run or bool(self.unwritten)

    @cached_property
    def failures(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.status == FAILED]

    def causes(self, verdict: Verdict) -> list[Form]:
        """The mistakes and limits that make a case fail, or that leave it unverified."""
        causes = self.diagnoses[verdict.case.id].causes
        if verdict.status == UNVERIFIED:
            return list(causes)
        return [form for form in causes if is_wrong(verdict) and not is_allowed(form, self.allowed)]

    def alike(self, verdict: Verdict) -> list[str]:
        """Other mistakes that would give the same answers as those that explain this case."""
        levels = {MISTAKES[form[0]].level for form in self.causes(verdict) if has_answers(form)}
        names = {name for name, _ in self.diagnoses[verdict.case.id].alike}
        return sorted(name for name in names if MISTAKES[name].level in levels)

    def unexplained(self, level: str) -> list[Verdict]:
        wrong = [v for v in self.verdicts if v.case.level == level and is_wrong(v)]
        return [verdict for verdict in wrong if not self.causes(verdict)]

    def deviations(self, level: str) -> list[Form]:
        """The causes at this level, and any allowed mistake that is no defensible choice."""
        found: list[Form] = []
        for verdict in self.verdicts:
            if verdict.case.level == level and verdict.was_answered:
                followed = sorted(self.diagnoses[verdict.case.id].followed)
                found += [*self.causes(verdict), *(f for f in followed if not is_defensible(f))]
        return list(dict.fromkeys(found))

    def standing(self, level: str) -> Standing:
        causes = [form for v in self.verdicts if v.case.level == level for form in self.causes(v)]
        if not all(is_defensible(form) or is_allowed(form, self.allowed) for form in causes):
            return Standing.MISTAKEN
        if rest := self.unexplained(level):
            if not any(verdict.gave_outputs for verdict in rest):
                return Standing.CRASHES
            return Standing.FEW_DIGITS if digits_of_near_misses(rest) else Standing.UNEXPLAINED
        if not all(map(is_defensible, self.deviations(level))):
            return Standing.AS_ALLOWED
        return Standing.DEFENSIBLE if causes else Standing.RIGHT

    @cached_property
    def first_failure(self) -> Verdict | None:
        return min(self.failures, key=self.rank, default=None)

    def rank(self, failure: Verdict) -> tuple[int, ...]:
        """The best to show: at the most basic level, unexplained, a wrong value, and small."""
        case, is_explained = failure.case, bool(self.causes(failure))
        size = 0 if is_explained else len(list(numbers_in(case.input.get("X", case.input))))
        is_aside = not (failure.finding.output or "predict" in case.want)
        is_crash = not (is_explained or failure.gave_outputs)
        return LEVELS.index(case.level), not failure.answer, is_explained, is_aside, is_crash, size

    def right_before(self, failure: Verdict) -> list[str]:
        """The outputs that were right before a failure, in the order of the calculation."""
        names: list[str] = []
        for verdict in self.verdicts[: self.verdicts.index(failure) + 1]:
            case, wrong = verdict.case, verdict.finding.output
            if case.level == failure.case.level:
                before = case.want[: case.want.index(wrong)] if wrong else []
                shown = case.want if verdict.status == PASSED else before
                names += [name for name in shown if name not in verdict.declined]
        return list(dict.fromkeys(names))

    @cached_property
    def pattern(self) -> str:
        """What can be said of the core failures that have no name."""
        core = [v for v in self.verdicts if v.case.level == "core" and v.was_answered]
        failed = [v for v in self.unexplained("core") if v.answer and v.status == FAILED]
        if len(core) < 2 or digits_of_near_misses(failed):
            return ""
        answered = [v for v in core if v.gave_outputs]
        sentences = []
        if wrong := [v for v in failed if v.gave_outputs]:
            # A case that never asks for the faulty output says nothing by passing.
            faulty = {v.finding.output for v in wrong}
            faulty |= PREDICTIONS if None in faulty else set()
            others = [v for v in answered if v not in wrong and faulty & v.judged_outputs]
            sentences.append(
                next(filter(None, map(_remark, wrong)), None) or kinds_that_fail(wrong, others)
            )
        if crashes := [v for v in failed if not v.gave_outputs]:
            error = next(safe_text(v.answer.text, 240) for v in crashes if v.answer)
            sentences.append(f"{kinds_that_fail(crashes, answered)}: {error}")
        return "; ".join(sentences)


def _remark(wrong: Verdict) -> str | None:
    """What a wrong answer shows by itself, without the expected one."""
    if not wrong.answer:
        return None
    return contradiction(wrong.case, wrong.answer.outputs) or safe_text(wrong.answer.message)


def is_wrong(verdict: Verdict) -> bool:
    """A case that fails only for being listed as an expected failure is not wrong."""
    return verdict.finding.fault not in (None, WRONGLY_LISTED)


def decide(
    verdicts: Sequence[Verdict],
    diagnoses: Mapping[str, Diagnosis],
    transcript: Transcript,
    gaps: Sequence[str],
    allowed: Collection[str],
    expected_failures: Collection[str],
) -> Outcome:
    """From the verdicts on one operation's cases, as `judge` gives them."""
    own = {v.case.id: diagnoses.get(v.case.id, Diagnosis()) for v in verdicts}
    final = [_with_allowances(verdict, own[verdict.case.id], allowed) for verdict in verdicts]
    final = [_as_expected(v) if v.case.id in expected_failures else v for v in final]
    op = verdicts[0].case.op
    cannot_run, unwritten = op in transcript.cannot_run, transcript.unwritten.get(op, ())
    return Outcome(op, final, own, allowed, gaps, mark(verdicts, own), cannot_run, unwritten)


def _with_allowances(plain: Verdict, diagnosis: Diagnosis, allowed: Collection[str]) -> Verdict:
    verdict = verdict_under(diagnosis.followed, plain)
    if verdict.status != FAILED:
        return verdict
    if diagnosis.causes and all(is_allowed(form, allowed) for form in diagnosis.causes):
        return verdict._replace(status=UNVERIFIED, finding=Finding())
    shown, output = _with_labels_as_given(verdict), verdict.finding.output
    if _expected(verdict, output) == _expected(plain, output):
        return shown
    names = ", ".join(name for name, _ in sorted(diagnosis.followed))
    fault = f"{shown.finding.fault} (the expected value is the one under {names})"
    return shown._replace(finding=shown.finding._replace(fault=fault))


def _expected(verdict: Verdict, output: str | None) -> object:
    return verdict.case.expect.get("error") or verdict.case.expect["output"].get(output)


def _as_expected(listed: Verdict) -> Verdict:
    """A listed case that passes must leave the list, or it would hide the day that it breaks."""
    if not listed.was_answered:
        return listed
    if listed.status == PASSED:
        return listed._replace(status=FAILED, finding=Finding(fault=WRONGLY_LISTED))
    return listed._replace(status=EXPECTED) if listed.status == FAILED else listed


def _with_labels_as_given(failure: Verdict) -> Verdict:
    """If the code was given 0 and 1 for "a" and "b", its wrong answer is shown in those terms."""
    case, answer = failure.case, failure.answer
    if not (answer and answer.labels and case.level == "core"):
        return failure
    codes = dict(zip(sorted(set(case.input["y"])), answer.labels))

    def coded(value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {key: coded(item, key) for key, item in value.items()}
        if name not in ("y", "classes", "predict"):
            return value
        if isinstance(value, list):
            return [coded(item, name) for item in value]
        return codes.get(value, value)

    given = coded(case.input)
    if isinstance(priors := given["params"].get("priors"), dict):
        given["params"]["priors"] = [priors.get(label) for label in codes]
    case = replace(case, input=given, expect=coded(case.expect))
    answer = replace(answer, outputs=coded(answer.outputs))
    return Verdict(case, answer, FAILED, verdict_on(case, answer).finding)
