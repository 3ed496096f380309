"""A mark: of the cases that any code for a model can answer, those that it predicts rightly.

Only predictions count, so that no code loses marks by showing its probabilities. Defensible
choices and limits are forgiven, whether or not they are allowed.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..conformance.cases.fairness import MANY_CLASSES, features
from ..conformance.judge import PASSED, Verdict, grouped, verdict_on
from ..conformance.protocol import LEVELS, OUTPUT, Answer, Case, is_finite_number, is_list
from ..mistakes.allowances import verdict_under
from ..mistakes.catalogue import is_defensible
from ..mistakes.diagnose import Diagnosis
from ..models import MODELS, model_class


class Mark(NamedTuple):
    passed: int
    cases: int


def mark(verdicts: Sequence[Verdict], diagnoses: Mapping[str, Diagnosis]) -> Mark:
    """From the verdicts on one operation, at the most basic level that was asked."""
    levels = grouped(verdicts, "level")
    basic = [v for v in levels[min(levels, key=LEVELS.index)] if _is_basic(v.case)]
    missed = [v for v in basic if not _predicts_rightly(v, diagnoses[v.case.id])]
    # Otherwise a wrong formula would gain marks by a limit that keeps it from being seen.
    is_otherwise_right = all(_is_beyond_a_limit(v, diagnoses[v.case.id]) for v in missed)
    return Mark(len(basic) - (0 if is_otherwise_right else len(missed)), len(basic))


def _is_basic(case: Case) -> bool:
    """Whether it asks for predictions, and for nothing that an implementation may lack."""
    if OUTPUT not in case.expect or case.op not in MODELS:
        return OUTPUT in case.expect
    model = model_class(case.op)
    needed = {name for name, parameter in model.parameters.items() if parameter.always_noted}
    if not model.iterative:
        needed.add(MANY_CLASSES)
    return "predict" in case.want and features(case.op, case.input) <= needed


def _predicts_rightly(verdict: Verdict, diagnosis: Diagnosis) -> bool:
    case, answer = verdict.case, verdict.answer
    if case.op in MODELS and answer and verdict.gave_outputs:
        if "predict" in verdict.declined:
            answer = _likeliest_classes(case, answer)
        verdict = verdict_on(replace(case, want=["predict"]), answer)
    forgiven = verdict_under(diagnosis.choices | diagnosis.followed, verdict)
    return PASSED in (verdict.status, forgiven.status)


def _likeliest_classes(case: Case, answer: Answer) -> Answer:
    """The predictions that follow from an answer's probabilities, if it has any."""
    classes, proba = sorted(set(case.input["y"])), answer.outputs.get("proba")
    if not isinstance(proba, list) or not all(is_list(row, len(classes)) for row in proba):
        return answer
    largest = [row.index(max(filter(is_finite_number, row), default=row[0])) for row in proba]
    return Answer(OUTPUT, outputs={"predict": [classes[k] for k in largest]})


def _is_beyond_a_limit(verdict: Verdict, diagnosis: Diagnosis) -> bool:
    if verdict.answer and verdict.answer.is_beyond_limit:
        return True
    return bool(diagnosis.causes) and all(map(is_defensible, diagnosis.causes))
