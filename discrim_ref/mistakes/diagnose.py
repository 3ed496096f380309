"""Why each case failed. Every model or operation is diagnosed by itself, in five steps:

1. Find which of the allowed deviations it follows.
2. Set aside the cases that are beyond its limits, such as those with three classes.
3. Search for mistakes in its formulas. A tiny constant in the variances may blur them.
4. If they do not explain it, test for a gradient descent that stops early.
5. If its formulas are understood, search its conventions and its cross-validation.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..conformance.cases.fairness import features
from ..conformance.compare import FLOAT32_DIGITS, to_digits
from ..conformance.judge import FAILED, Verdict
from ..conformance.protocol import Ask
from ..models import MODELS
from . import descent
from .allowances import followed_forms, is_allowed
from .catalogue import MISTAKES, UNKNOWN_RIDGE, Form, Forms, is_defensible
from .evidence import Clue, account_for, clues
from .mistake import Mistake
from .patterns import MANY_CLASSES, ONE_COLUMN, ONE_QUERY, contradiction
from .search import Explanation, explained

Causes = dict[str, list[Form]]  # by case id

RIDGE_DIGITS = 2  # In ordinary units, a constant of up to 0.001 leaves so many digits right.
MIN_CASES_AGAINST_DESCENT = 3  # Stopping early moves the boundary much as a ridge does.


class Diagnosis(NamedTuple):
    """Of one case."""

    followed: Forms = frozenset()  # the allowed deviations that its model makes
    choices: Forms = frozenset()  # its model's defensible choices, allowed or not
    causes: Sequence[Form] = ()  # the other mistakes and limits that make it fail
    alike: Forms = frozenset()  # mistakes that would give the same answers as those


def diagnose(
    verdicts: Sequence[Verdict], allowed: Collection[str], ask: Ask, earlier: Sequence[Verdict] = ()
) -> dict[str, Diagnosis]:
    """By case id, for the models that fail any case. The `earlier` answers are evidence too."""
    found: dict[str, Diagnosis] = {}
    more = _by_subject(earlier)
    for subject, group in _by_subject(verdicts).items():
        if any(verdict.status == FAILED for verdict in group):
            found.update(_diagnose_subject(subject, [*group, *more.get(subject, ())], allowed, ask))
    return found


def _by_subject(verdicts: Sequence[Verdict]) -> dict[str, list[Verdict]]:
    """A cross-validation goes with the model that it runs, unless that model was ours."""
    groups: dict[str, list[Verdict]] = {}
    for v in verdicts:
        subject = v.case.op if v.answer and v.answer.uses_our_model else v.case.subject
        groups.setdefault(subject, []).append(v)
    return groups


def _diagnose_subject(
    subject: str, verdicts: Sequence[Verdict], allowed: Collection[str], ask: Ask
) -> dict[str, Diagnosis]:
    evidence = sorted(clues(verdicts), key=lambda clue: clue.size)  # the quickest to try first
    followed = followed_forms(verdicts, allowed)

    stops_early = _descent_limits(subject, evidence, followed, ask)
    limited = _beyond_limits(evidence, bool(stops_early))
    within = [clue for clue in evidence if clue.case.id not in limited]
    own = [clue for clue in within if clue.case.op == subject]
    core = [clue for clue in own if clue.case.level == "core"]

    found, digits = _formulas(subject, own, followed)
    is_understood = account_for(found.forms, core)
    if stops_early and not (is_understood and _outweigh_descent(found.forms, followed, core)):
        found = Explanation(followed)
        causes = {clue.case.id: stops_early for clue in within if _may_be_unconverged(clue)}
    else:
        if is_understood:
            found = _conventions_and_validation(subject, within, found)
        followed = frozenset(form for form in found.forms if is_allowed(form, allowed))
        causes = {clue.case.id: clue.causes(found.forms, followed) for clue in evidence}
        if digits:
            causes.update(_blurred_causes(core, found.forms, followed, digits))

    if core and all(causes.get(clue.case.id) or clue.fits(followed) for clue in core):
        causes.update({name: causes.get(name) or limits for name, limits in limited.items()})
    choices = frozenset(filter(is_defensible, found.forms))
    return {
        v.case.id: Diagnosis(followed, choices, causes.get(v.case.id, ()), found.alike)
        for v in verdicts
    }


def _forms_of(mistakes: Iterable[Mistake]) -> list[Form]:
    return [(mistake.id, i) for mistake in mistakes for i in range(len(mistake.forms))]


def _suspects(subject: str) -> list[Form]:
    return _forms_of(mistake for mistake in MISTAKES.values() if subject in mistake.subjects)


# Limits.


def _beyond_limits(evidence: Sequence[Clue], stops_early: bool) -> Causes:
    """The limits that the code seems to have, for each case that they explain.

    Code has a limit if it does not even attempt such cases. Code that attempts them and gets other
    numbers has a mistake. A descent that `stops_early` may predict only two classes of three.
    """
    found: Causes = {}
    tables = [c for c in evidence if c.case.subject in MODELS and c.case.input["X"]]
    for name, feature, is_not_attempted in [
        ("two-classes-only", MANY_CLASSES, _breaks_down if stops_early else _knows_two_classes),
        ("needs-two-columns", ONE_COLUMN, _breaks_down),
        ("needs-two-queries", ONE_QUERY, _breaks_down),
    ]:
        beyond = [clue for clue in tables if feature.holds(clue.case)]
        predicting = [clue for clue in beyond if clue.case.level == "core" and clue.predicts]
        if predicting and all(map(is_not_attempted, predicting)):
            for clue in filter(is_not_attempted, beyond):
                found.setdefault(clue.case.id, []).append((name, 0))
    return found


def _breaks_down(clue: Clue) -> bool:
    return clue.breaks_down


def _knows_two_classes(clue: Clue) -> bool:
    if not clue.is_informative:
        return True
    return "proba" not in clue.case.want and len({*clue.answer.outputs.get("predict", ())}) <= 2


# Formulas.


def _formulas(subject: str, own: Sequence[Clue], followed: Forms) -> tuple[Explanation, int | None]:
    """The mistakes in one model's formulas; and to how many digits they fit, if not to all.

    If nothing explains every answer, these are the mistakes that some of them prove.
    """
    suspects = _suspects(subject)
    core = [clue for clue in own if clue.case.level == "core" and clue.is_informative]
    ordinary = [clue for clue in core if not clue.is_in_small_units]
    small = [clue for clue in core if clue.is_in_small_units]
    exact = explained(own, Explanation(followed), suspects, "core")
    if account_for(exact.forms, core):
        return exact, None
    # An allowed deviation may have put a few answers right by luck.
    without = explained(own, Explanation(), suspects, "core") if followed else exact
    if account_for(without.forms, core):
        return without, None
    for digits in (FLOAT32_DIGITS, RIDGE_DIGITS) if ordinary else ():
        rough = _rounded(ordinary, digits)
        found = explained(rough, Explanation(followed), suspects, "core")
        if account_for(found.forms, rough):
            with_constant = explained(own, found, suspects, "core")
            if account_for(with_constant.forms, core):
                return with_constant, None
            # Only a constant, which shows in small units, excuses so few digits.
            if digits == FLOAT32_DIGITS or not account_for(found.forms, _rounded(small, digits)):
                return found, digits
    return exact, None


def _rounded(evidence: Sequence[Clue], digits: int) -> list[Clue]:
    return [Clue(to_digits(clue.case, digits), clue.answer) for clue in evidence]


def _blurred_causes(core: Sequence[Clue], forms: Forms, followed: Forms, digits: int) -> Causes:
    """If more is wrong in small units than these mistakes explain, the code adds a constant."""
    core = [clue for clue in core if clue.is_informative]
    rough = _rounded(core, digits)
    causes = {clue.case.id: clue.causes(forms, followed) for clue in rough}
    if not account_for(forms, rough):
        for clue in core:
            causes[clue.case.id] += [] if clue.fits(forms) else [UNKNOWN_RIDGE]
    return causes


def _conventions_and_validation(
    subject: str, evidence: Sequence[Clue], found: Explanation
) -> Explanation:
    own = [clue for clue in evidence if clue.case.op == subject]
    folds = [clue for clue in evidence if clue.case.op != subject]
    found = explained(own, found, _suspects(subject), "convention")
    untried = _forms_of(
        mistake
        for mistake in MISTAKES.values()
        if not (own and subject in mistake.subjects)
        if any(mistake.applies_to(clue.case) for clue in folds)
    )
    for level in ("core", "convention"):
        found = explained(folds, found, untried, level)
    return found


# Gradient descent.


def _descent_limits(
    subject: str, evidence: Sequence[Clue], followed: Forms, ask: Ask
) -> list[Form]:
    """The test is made only if a model that descent can fit fails one of its plainest cases."""
    plainest = [
        clue
        for clue in evidence
        if clue.case.op in descent.MODELS and clue.case.level == "core"
        if clue.predicts and not features(subject, clue.case.input)
    ]
    if all(clue.fits(followed) for clue in plainest):
        return []
    return [(name, 0) for name in descent.descent_limits(ask, subject)]


def _outweigh_descent(forms: Forms, followed: Forms, core: Sequence[Clue]) -> bool:
    """Whether mistakes that fit are a better explanation than a descent that stopped early."""
    each = [[m for c in core if (m := c.matches_due_to(forms, form))] for form in forms - followed]
    if len(forms) == len(each) == 1 and len(each[0]) >= MIN_CASES_AGAINST_DESCENT:
        return True
    return bool(each) and all(any(map(any, matches)) for matches in each)


def _may_be_unconverged(clue: Clue) -> bool:
    """Stopping early gives other coefficients, but never a crash or an inconsistent answer."""
    if clue.case.level == "convention" or clue.breaks_down:
        return False
    return not contradiction(clue.case, clue.answer.outputs)
