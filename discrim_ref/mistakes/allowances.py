"""The deviations that a user declares deliberate, and the answers that are then expected."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import product

from ..conformance.judge import FAILED, PASSED, Verdict
from ..conformance.protocol import LEVELS, unknown
from .catalogue import (
    MISTAKES,
    Form,
    Forms,
    is_defensible,
    mistaken_answer,
    with_ties_open,
)


def allowed_mistakes(names: Collection[str]) -> frozenset[str]:
    for name in names:
        if name not in MISTAKES:
            raise unknown("deviation", name, MISTAKES)
    return frozenset(names)


def is_allowed(form: Form, allowed: Collection[str]) -> bool:
    """If a mistake has defensible forms, its name stands for those alone."""
    name, _ = form
    return name in allowed and (is_defensible(form) or not MISTAKES[name].defensible)


def followed_forms(verdicts: Sequence[Verdict], allowed: Collection[str]) -> Forms:
    """The allowed deviations that one model or operation follows, in all of its cases.

    They are those that put most answers right, and that make no right core answer wrong.
    """
    options = []
    for name in sorted(allowed):
        if any(MISTAKES[name].applies_to(verdict.case) for verdict in verdicts):
            forms = [(name, i) for i in range(len(MISTAKES[name].forms))]
            options.append([None, *(form for form in forms if is_allowed(form, allowed))])
    best, *choices = sorted((frozenset(filter(None, c)) for c in product(*options)), key=len)

    def failures(forms: Forms, among: Sequence[Verdict]) -> int:
        return sum(verdict_under(forms, verdict).status == FAILED for verdict in among)

    passed = [v for v in verdicts if v.case.level == "core" and v.status == PASSED]
    for level in LEVELS:  # A later level only decides between choices that the earlier ones tie.
        wrong = [v for v in verdicts if v.case.level == level and v.status == FAILED]
        left = {forms: failures(forms, wrong) for forms in [best, *choices]}
        ranked = sorted(left, key=left.__getitem__)
        best = next(forms for forms in ranked if forms == best or not failures(forms, passed))
        choices = [forms for forms in choices if left[forms] == left[best]]
    return best


def verdict_under(forms: Forms, verdict: Verdict) -> Verdict:
    """The verdict if these deviations are expected. Ties count only in cases of conventions."""
    case, answer = verdict.case, verdict.answer
    if not (forms and answer and verdict.was_answered):
        return verdict
    if case.level == "convention":
        expect = mistaken_answer(case, forms)
    else:
        expect = with_ties_open(case, forms, answer)
    return verdict.rejudged(expect=expect or case.expect)
