"""A verdict on each case of a run, and what the run never got to check.

An implementation may decline an output, but that must not earn it a pass.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

from ..errors import DiscrimError
from ..models import MODELS
from .cases import suite
from .compare import Finding, compare
from .mistakes.catalogue import MISTAKES, Forms, mistaken_answer, with_ties_open
from .protocol import (
    LEVELS,
    OUTPUT,
    PREDICTIONS,
    UNSUPPORTED,
    Answer,
    Case,
    Json,
    Transcript,
    safe_text,
    unknown,
)

PASSED, FAILED, EXPECTED = "passed", "failed", "expected_failures"  # or UNSUPPORTED
NOT_ANSWERED = "no answer was given"
WRONGLY_LISTED = "passes, but is an expected failure"


class Verdict(NamedTuple):
    case: Case
    answer: Answer | None
    status: str
    finding: Finding
    forms: Forms = frozenset()  # the allowed deviations by which it was judged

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

    @property
    def is_wrong(self) -> bool:
        """A case that fails only for being listed as an expected failure is not wrong."""
        return self.finding.fault not in (None, WRONGLY_LISTED)

    def rejudged(self, **changes: Any) -> Finding:
        """How the answer compares if the case has other fields, such as `want`."""
        return _finding(replace(self.case, **changes), self.answer, self.forms)

    def with_labels_as_given(self) -> Verdict:
        """If the code was given 0 and 1 for "a" and "b", a wrong answer is shown in those terms."""
        case, answer = self.case, self.answer
        if not (self.is_wrong and answer and answer.labels and case.level == "core"):
            return self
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
        shown = self._replace(
            case=replace(case, input=given, expect=coded(case.expect)),
            answer=replace(answer, outputs=coded(answer.outputs)),
        )
        return shown._replace(finding=shown.rejudged())


@dataclass(frozen=True)
class Run:
    verdicts: list[Verdict]
    allowed: frozenset[str]
    stopped: str | None
    notes: Sequence[str] = ()
    unchecked: Sequence[str] = ()  # a sentence for each thing that a pass needs, and was not shown
    shrunk: Verdict | None = None  # a failed random case, made small
    descent: dict[str, list[str]] = field(default_factory=dict)  # by model, its `descent_limits`
    trial: Sequence[Verdict] = ()  # fixed cases that were asked before new ones: evidence only

    def having(self, status: str) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.status == status]


def judge(
    cases: Sequence[Case],
    transcript: Transcript,
    allowed: frozenset[str] = frozenset(),
    expected_failures: Collection[str] = (),
    required: Collection[str] = (),
) -> Run:
    answers, by_subject = transcript.answers, dict[str, list[Case]]()
    for case in cases:
        by_subject.setdefault(case.subject, []).append(case)
    forms = {name: _followed(group, answers, allowed) for name, group in by_subject.items()}
    verdicts = [
        verdict_on(case, answers.get(case.id), forms[case.subject], case.id in expected_failures)
        for case in cases
    ]
    supported = _of_supported_operations(verdicts)
    unchecked = [*_missing_predictions(supported), *_missing_required(supported, required)]
    notes = [*transcript.notes, *_misspelt_outputs(verdicts)]
    return Run(verdicts, allowed, transcript.stopped, notes, unchecked)


def _followed(cases: Sequence[Case], answers: dict[str, Answer], allowed: frozenset[str]) -> Forms:
    """The allowed deviations that one model or operation follows, in all of its cases.

    They are those that put most answers right, and that make no right core answer wrong.
    """
    options = [
        [None, *((name, i) for i in range(len(MISTAKES[name].forms)))]
        for name in sorted(allowed)
        if any(map(MISTAKES[name].applies_to, cases))
    ]
    plain, *choices = sorted((frozenset(filter(None, c)) for c in product(*options)), key=len)

    def fails(case: Case, forms: Forms) -> bool:
        return verdict_on(case, answers.get(case.id), forms).status == FAILED

    wrong = [case for case in cases if choices and fails(case, plain)]
    right = [case for case in cases if case.level == "core" and case not in wrong]
    best = plain
    for level in LEVELS:  # A later level only decides between choices that the earlier ones tie.
        at_level = [case for case in wrong if case.level == level]
        failures = {forms: sum(fails(c, forms) for c in at_level) for forms in [best, *choices]}
        ranked = sorted(failures, key=failures.__getitem__)
        best = next(f for f in ranked if f == best or not any(fails(case, f) for case in right))
        choices = [forms for forms in choices if failures[forms] == failures[best]]
    return best


def verdict_on(case: Case, answer: Answer | None, forms: Forms, may_fail: bool = False) -> Verdict:
    if answer and answer.declined(case) == case.want:
        return Verdict(case, answer, UNSUPPORTED, Finding(), forms)
    finding, status = _finding(case, answer, forms), PASSED
    if finding.fault:
        status = EXPECTED if answer and may_fail else FAILED
    elif may_fail:  # Left on the list, it would hide the day that this case breaks again.
        finding, status = Finding(fault=WRONGLY_LISTED), FAILED
    return Verdict(case, answer, status, finding, forms)


def expectation(case: Case, answer: Answer | None, forms: Forms) -> Json:
    """The right answer under these deviations. Only a case of conventions judges their ties."""
    if forms and answer and case.level != "convention":
        return with_ties_open(case, forms, answer) or case.expect
    return mistaken_answer(case, forms) or case.expect


def _finding(case: Case, answer: Answer | None, forms: Forms) -> Finding:
    if answer is None:
        return Finding(fault=NOT_ANSWERED)
    expect = expectation(case, answer, forms)
    finding = compare(case, answer, expect)
    if finding.fault and _value(expect, finding.output) != _value(case.expect, finding.output):
        source = f"the expected value is the one under {', '.join(n for n, _ in sorted(forms))}"
        return finding._replace(fault=f"{finding.fault} ({source})")
    return finding


def _value(expect: Json, output: str | None) -> object:
    return expect.get("error") or expect["output"].get(output)


# What was never checked.


def check_required(required: Collection[str], cases: Sequence[Case]) -> None:
    """Check the names of `--require`: lda.proba, or proba for every operation that has it."""
    for name in required:
        if not any(_asks_for(case, name) for case in cases):
            full = {f"{case.op}.{output}" for case in suite.load() for output in case.want}
            known = full | {spelling.partition(".")[2] for spelling in full}
            if name not in known:
                raise unknown("output", name, known)
            raise DiscrimError("bad-parameter", f"none of the chosen cases asks for {name}")


def _asks_for(case: Case, name: str) -> bool:
    op, _, output = name.rpartition(".")
    return op in ("", case.op) and output in case.want


def _of_supported_operations(verdicts: Sequence[Verdict]) -> list[Verdict]:
    ops = {v.case.op for v in verdicts if v.answer and v.answer.kind != UNSUPPORTED}
    return [verdict for verdict in verdicts if verdict.case.op in ops]


def _missing_predictions(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """Each model must show predictions, at the most basic level that asks for them."""
    for op in MODELS:
        own = [v for v in verdicts if v.case.op == op and "output" in v.case.expect]
        asking = [v for v in own if PREDICTIONS.intersection(v.case.want)]
        basic = min((v.case.level for v in asking), key=LEVELS.index, default=None)
        asking = [v for v in asking if v.case.level == basic]
        if asking and not any(PREDICTIONS & v.judged_outputs for v in asking):
            message = asking[0].answer and asking[0].answer.message
            reason = f" ({safe_text(message)})" if message else ""
            yield f"{op}: no prediction or probability was checked{reason}"


def _missing_required(verdicts: Sequence[Verdict], required: Collection[str]) -> Iterator[str]:
    for name in required:
        named_op, _, output = name.rpartition(".")
        asking = [verdict for verdict in verdicts if _asks_for(verdict.case, name)]
        for op in dict.fromkeys(verdict.case.op for verdict in asking) or [named_op]:
            given = [verdict.judged_outputs for verdict in asking if verdict.case.op == op]
            # A case that is declined whole, as for a parameter, does not count against an output.
            withheld = sum(output not in names for names in given if names)
            how = f"was declined in {withheld} of the cases" if withheld else "was never given"
            if withheld or not any(given):
                yield f"{op}.{output} is required, and {how}".lstrip(".")


def never_given(verdicts: Sequence[Verdict]) -> list[str]:
    """The outputs, such as lda.proba, that a supported operation declined every time."""
    supported = [v for v in _of_supported_operations(verdicts) if "output" in v.case.expect]
    given = {f"{v.case.op}.{name}" for v in supported for name in v.judged_outputs}
    asked = dict.fromkeys(f"{v.case.op}.{name}" for v in supported for name in v.case.want)
    return [name for name in asked if name not in given]


def _misspelt_outputs(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """A note on each output that no case knows, in an answer that lacks a wanted one."""
    unwanted = {
        (case.op, name): None
        for case, answer, *_ in verdicts
        if answer and any(answer.outputs.get(n, UNSUPPORTED) == UNSUPPORTED for n in case.want)
        for name in answer.outputs
        if name not in case.want
    }
    cases = [*(verdict.case for verdict in verdicts), *suite.load()] if unwanted else []
    for op, name in list(unwanted)[:100]:
        known = {output for case in cases if case.op == op for output in case.want}
        if name not in known:
            yield safe_text(str(unknown(f"{op} output", name[:60], known)))
