"""All that a check found: the outcomes of its models, added up for the writers."""

from __future__ import annotations

import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..conformance.judge import FAILED, PASSED, Verdict
from ..conformance.protocol import LEVELS, UNSUPPORTED, Case, Json, Transcript, safe_text
from .outcome import (
    EXPECTED,
    FAIL,
    NOT_CHECKED,
    PASS,
    UNFINISHED,
    UNVERIFIED,
    Outcome,
    Standing,
    is_wrong,
)
from .precision import digits_of_near_misses, precision_remark

PHRASES = {  # If every case passes; if some fail; and the subject of any other phrase.
    "core": ("formulas right", "formulas differ", "formulas"),
    "numerical": ("keeps its digits", "loses digits at hard scales", "hard scales"),
    "convention": ("same conventions", "other conventions", "conventions"),
}


class Counts(NamedTuple):
    """Of some cases. `digits` has the median and the worst of the passed cases' correct digits."""

    passed: int
    failed: int
    unsupported: int
    expected_failures: int
    unverified: int
    digits: Json | None

    @property
    def checked(self) -> int:
        return self.passed + self.failed + self.expected_failures + self.unverified


def counted(verdicts: Sequence[Verdict]) -> Counts:
    count = [verdict.status for verdict in verdicts].count
    each = [d for v in verdicts if v.status == PASSED and (d := v.finding.digits) is not None]
    digits = None
    if each:
        digits = {"median": round(statistics.median(each), 1), "worst": round(min(each), 1)}
    return Counts(
        count(PASSED), count(FAILED), count(UNSUPPORTED), count(EXPECTED), count(UNVERIFIED), digits
    )


@dataclass(frozen=True, repr=False)
class Findings:
    outcomes: dict[str, Outcome]  # by operation
    verdicts: list[Verdict]  # those of all the outcomes, in the order of the cases
    transcript: Transcript  # for what it says of how the code was run
    notes: Sequence[str]
    unchecked: Sequence[str]  # a sentence for each thing that a pass needs, and was not shown
    allowed: Collection[str]
    shrunk: Case | None  # a failed random case, made small

    @cached_property
    def total(self) -> Counts:
        return counted(self.verdicts)

    @cached_property
    def failures(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.status == FAILED]

    @property
    def checked_nothing(self) -> bool:
        return not (self.total.passed or self.total.unverified or self.failures)

    @property
    def ok(self) -> bool:
        return self.result == PASS

    @property
    def result(self) -> str:
        if not self.total.checked:
            return NOT_CHECKED
        if self.failures or self.checked_nothing or self.transcript.stopped:
            return FAIL
        if any(outcome.result == UNFINISHED for outcome in self.outcomes.values()):
            return UNFINISHED
        return FAIL if self.unchecked else PASS

    @cached_property
    def why_not_checked(self) -> str | None:
        if self.total.checked:
            return None
        answers = filter(None, (verdict.answer for verdict in self.verdicts))
        declined = next((safe_text(answer.message) for answer in answers if answer.message), None)
        if self.transcript.unwritten:
            declined = "The functions that are written need others that are not."
        return self.transcript.stopped or declined or "It supports none of the chosen cases."

    def causes(self, verdict: Verdict) -> list[str]:
        """The names of the mistakes and limits that make this case fail."""
        return [name for name, _ in self.outcomes[verdict.case.op].causes(verdict)]

    @cached_property
    def diagnoses(self) -> dict[str, list[str]]:
        """The ids of the cases that each mistake or limit explains, the commonest first.

        A mistake that would give the same answers as a named one is listed too.
        """
        found: dict[str, list[str]] = {}
        alike: dict[str, list[str]] = {}
        for verdict in self.failures:
            for name in self.causes(verdict):
                found.setdefault(name, []).append(verdict.case.id)
            for name in self.outcomes[verdict.case.op].alike(verdict):
                alike.setdefault(name, []).append(verdict.case.id)
        ranked = dict(sorted(found.items(), key=lambda item: (-len(item[1]), item[0])))
        return {**ranked, **{name: ids for name, ids in alike.items() if name not in ranked}}

    @cached_property
    def unexplained(self) -> list[Verdict]:
        return [verdict for verdict in self.failures if not self.causes(verdict)]

    @property
    def patterns(self) -> dict[str, str]:
        return {op: outcome.pattern for op, outcome in self.outcomes.items() if outcome.pattern}

    @cached_property
    def first_failure(self) -> Verdict | None:
        shrunk = [v for v in self.failures if self.shrunk and v.case.id == self.shrunk.id]
        failures = shrunk or self.failures
        return min(failures, key=lambda v: self.outcomes[v.case.op].rank(v), default=None)

    @cached_property
    def precision_remark(self) -> str | None:
        wrong = [v for v in self.failures if v.case.level == "core" and is_wrong(v)]
        return precision_remark(wrong, [verdict for verdict in wrong if not self.causes(verdict)])

    @cached_property
    def level_verdicts(self) -> dict[str, str]:
        """For each level that was asked, a phrase such as "formulas right (78 of 78)"."""
        phrases = {}
        for level in LEVELS:
            if verdicts := [verdict for verdict in self.verdicts if verdict.case.level == level]:
                counts = counted(verdicts)
                tally = f"{counts.passed} of {counts.checked}"
                tally += " pass" if counts.passed < counts.checked else ""
                tally += f", {counts.unverified} unverified" if counts.unverified else ""
                phrase = in_words(list(self.outcomes.values()), level, bool(self.unchecked))
                unchecked = f"{PHRASES[level][2]} not checked"
                phrases[level] = f"{phrase} ({tally})" if counts.checked else unchecked
        return phrases


def in_words(outcomes: Sequence[Outcome], level: str, has_gaps: bool) -> str:
    """The verdict on one level, for one model or for several."""
    passing, differing, subject = PHRASES[level]
    standing = max(outcome.standing(level) for outcome in outcomes)
    deviations = [form for outcome in outcomes for form in outcome.deviations(level)]
    names = " and ".join(dict.fromkeys(name for name, _ in deviations))
    if level != "core":  # Wrong formulas fail the later levels too.
        if any(v.case.level == "core" and is_wrong(v) for o in outcomes for v in o.verdicts):
            return f"{subject} not judged"
        has_causes = any(o.causes(v) for o in outcomes for v in o.verdicts if v.case.level == level)
        return passing if standing <= Standing.AS_ALLOWED and not has_causes else differing
    if standing == Standing.FEW_DIGITS:
        near_misses = [verdict for outcome in outcomes for verdict in outcome.unexplained(level)]
        return f"formulas agree to only {int(min(digits_of_near_misses(near_misses)))} digits"
    if standing == Standing.RIGHT and any(outcome.result == UNFINISHED for outcome in outcomes):
        return "right so far"
    return {
        Standing.RIGHT: "formulas not all checked" if has_gaps else passing,
        Standing.AS_ALLOWED: f"formulas differ only by {names}",
        Standing.DEFENSIBLE: f"right apart from {names}",
        Standing.CRASHES: "fails to answer on ordinary input",
        Standing.UNEXPLAINED: differing,
        Standing.MISTAKEN: "formulas wrong",
    }[standing]
