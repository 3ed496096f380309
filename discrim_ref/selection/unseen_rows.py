"""Gathering a model's answers for the rows that it had not seen, for the test of `significance`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..inputs.frame import Frame, pick
from ..models.answers import concatenated
from .baseline import Guess, usual_guess
from .cross_validate import CrossValidation
from .evaluate import Answered
from .groups import Grouping
from .plan import Plan
from .significance import Rival, Unseen, judge

LAST_KNOWN = "repeating the last known value"


def passes_in_folds(result: CrossValidation) -> bool:
    """The test without the test rows, which must play no part in the choice."""
    return judge(in_folds(result), result.scoring).passed


def in_folds(result: CrossValidation) -> Unseen:
    """The held-out training rows. If the user gave the folds, those are the independent units."""
    plan, rival = result.plan, None
    rows, together = plan.assessed_rows, plan.grouping if plan.numbered else Grouping(plan.fold_of)
    if together.in_time:
        series, guesses = series_name(plan), dict[int, Guess]()
        for f, own in enumerate(plan.rows):
            found = last_known(plan, plan.analysis_rows(f), series, plan.given.take(own), len(own))
            guesses.update(zip(own, found))
        answers = [guesses[i].answers(1, plan.classes) for i in rows]
        rival = Rival(LAST_KNOWN, concatenated(answers))
    return Unseen(pick(plan.y, rows), result.decided_answers(), together.take(rows), rival)


def in_folds_and_test(
    result: CrossValidation, X: Any, test: Answered, labels: Sequence[Any] | None
) -> Unseen:
    """Those, and the test rows `X`. `labels` are their groups or times, if those are known."""
    plan, classes = result.plan, test.answers.classes
    actual, answers, together, rival = in_folds(result)
    if rival:
        guesses = last_known(plan, range(len(plan.y)), series_name(plan), X, len(test.y))
        parts = [rival.answers.over(classes), *[guess.answers(1, classes) for guess in guesses]]
        rival = Rival(LAST_KNOWN, concatenated(parts))
    if together.labels:
        if not labels:  # they are taken to stand in runs as long as the usual group
            labels = [i * together.size(len(actual)) // len(actual) for i in range(len(test.y))]
        in_order = [(0, label) for label in together.labels] + [(1, label) for label in labels]
        together = together._replace(labels=in_order)
    answers = concatenated([answers.over(classes), test.answers])
    return Unseen([*actual, *test.y], answers, together, rival)


def series_name(plan: Plan) -> str | None:
    """The text column that tells several series apart, as shops with a row for each day.

    It must have several levels at the usual time, and each level at most once.
    """
    X, times = plan.given, plan.grouping.labels or ()
    if len(X) < 2 * len(set(times)) - 1:
        return None
    for name, column in zip(X.names or (), X.columns):
        if name in X.levels and len(set(zip(times, column))) == len(X) >= 2 * len(set(column)):
            return name
    return None


def last_known(
    plan: Plan, known: Sequence[int], series: str | None, later: Any, rows: int
) -> list[Guess]:
    """For each of the `later` rows, the target of the latest known row of its series.

    Without a series, it is the mean or the commonest class at the latest known time.
    """
    times, y, regression = plan.grouping.labels or (), plan.y, not plan.classes
    known = sorted(known, key=times.__getitem__)
    latest = usual_guess([y[i] for i in known if times[i] == times[known[-1]]], regression)
    if series is None or not isinstance(later, Frame):
        return [latest] * rows
    [ours], [theirs] = plan.given.select([series]).columns, later.select([series]).columns
    last_row = {ours[i]: i for i in known}
    own = {level: usual_guess([y[i]], regression) for level, i in last_row.items()}
    return [own.get(level, latest) for level in theirs]
