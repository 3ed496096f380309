"""Naming the known deviations that explain a run's failures (SPEC 9.4)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .judge import FAILED, Run, Verdict

Cause = frozenset[str]
REAL_VALUED = ("priors", "covariance", "covariances", "density", "proba", "probabilities")
RUINED = 6  # With fewer correct digits than this, more than ordinary rounding is at work.


def diagnose(run: Run) -> dict[str, list[str]]:
    """The ids of the failed cases that each deviation accounts for, the commonest first."""
    answered = [verdict for verdict in run.verdicts if verdict.was_answered]
    wrong = [verdict for verdict in answered if verdict.under(run.allowed).fault]
    causes = {verdict.case.id: _causes(verdict, run.allowed) for verdict in wrong}
    named = {name for options in causes.values() for cause in options for name in cause}
    credible = {name for name in named if _is_habit(name, answered, causes, run.allowed)}
    explained = _fewest_causes(
        {key: [cause for cause in options if cause <= credible] for key, options in causes.items()}
    )
    known = run.allowed.union(*explained.values())
    left = [verdict for verdict in wrong if verdict.case.id not in explained]
    explained.update(_lost_digits(left, answered, known))

    accounts: dict[str, list[str]] = {}
    for verdict in run.having(FAILED):
        for name in sorted(explained.get(verdict.case.id, ())):
            accounts.setdefault(name, []).append(verdict.case.id)
    return dict(sorted(accounts.items(), key=lambda item: -len(item[1])))


def _causes(verdict: Verdict, allowed: Cause) -> list[Cause]:
    """The smallest sets of further deviations under which a wrong answer is right."""
    variants = verdict.case.variants_by_cause()
    in_force = allowed & frozenset().union(*variants)  # A variant without these is no evidence.
    stored = {cause - allowed for cause in variants if cause >= in_force}
    fitting = [cause for cause in stored if not verdict.under(allowed | cause).fault]
    return [cause for cause in fitting if not any(other < cause for other in fitting)]


def _is_habit(
    name: str, answered: Sequence[Verdict], causes: dict[str, list[Cause]], allowed: Cause
) -> bool:
    """Whether the deviation's matches are more than luck.

    A wrong estimate that matches to nine digits is proof. A wrong vote or label is not: then the
    deviation must predict, in some operation, most of the answers that it bears on.
    """
    balance: Counter[str] = Counter()
    for verdict in answered:
        if any(name in cause for cause in causes.get(verdict.case.id, ())):
            if _is_real_valued(verdict, allowed):
                return True
            balance[verdict.case.op] += 1
        elif name in verdict.case.variants and verdict.under(allowed | {name}).fault:
            balance[verdict.case.op] -= 1
    return max(balance.values()) > 0


def _is_real_valued(verdict: Verdict, allowed: Cause) -> bool:
    """Whether the first wrong value is an estimate, rather than a label or a share of a vote."""
    model = verdict.case.input.get("model", verdict.case.op)
    return verdict.under(allowed).output in REAL_VALUED and not model.startswith("knn")


def _fewest_causes(causes: dict[str, list[Cause]]) -> dict[str, Cause]:
    """One cause for each case that has any. Where several fit, the commonest deviations win."""
    votes = Counter(name for options in causes.values() for name in set().union(*options))
    return {
        key: max(options, key=lambda cause: (min(votes[name] for name in cause), sorted(cause)))
        for key, options in causes.items()
        if options
    }


def _lost_digits(
    left: Sequence[Verdict], answered: Sequence[Verdict], known: Cause
) -> dict[str, Cause]:
    """Failures that come from a large offset alone. They have no exact variant, only symptoms."""
    ruined = [
        verdict
        for verdict in left
        if verdict.case.large_offset
        and "broken" not in (verdict.answer or {})
        and (verdict.under(known).digits or 0) < RUINED
        and _is_right_near_zero(verdict.case.op, answered, known)
    ]
    if any(_shows_wrong_spread(verdict, known) for verdict in ruined):
        return {verdict.case.id: frozenset({"one-pass-variance"}) for verdict in ruined}
    return {
        verdict.case.id: frozenset({"uncentred-scores"})
        for verdict in ruined
        if verdict.case.op == "lda" and verdict.under(known).output in ("log_proba", "proba")
    }


def _is_right_near_zero(op: str, answered: Sequence[Verdict], known: Cause) -> bool:
    right = [
        not verdict.under(known).fault
        for verdict in answered
        if verdict.case.op == op and "output" in verdict.case.expect
        if not verdict.case.large_offset
    ]
    return 2 * sum(right) > len(right)


def _shows_wrong_spread(verdict: Verdict, known: Cause) -> bool:
    """A wrong covariance; or, where it is not shown, a wrong QDA, whose scores are centred."""
    if verdict.under(known).output in ("covariance", "covariances", "scaled"):
        return True
    return verdict.case.op == "qda" and "covariances" in verdict.declined
