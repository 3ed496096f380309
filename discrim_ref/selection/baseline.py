"""What a model must beat: the best that can be done without a look at the predictors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from math import fsum
from random import Random
from typing import Any

from ..fast.summaries import standard_deviation
from ..inputs import checks
from ..maths.probability import bayes_classifier
from ..models.answers import Answers
from ..models.base import Model
from ..models.folds import Folds, Part
from .cross_validate import CrossValidation, at_thresholds
from .lines import Entry
from .plan import Scoring
from .tune import loss

PERMUTATIONS = 40
BEYOND_LUCK = 3.5  # standard deviations of the permuted scores


class Baseline(Model):
    name, title = "baseline", "Baseline"


def baseline_entry(scoring: Scoring) -> Entry:
    """The mean or the commonest class; or the positive class, if a rate such as F1 favours that."""
    model, plan = Baseline(), scoring.plan
    held_out = [folds.held_out(model, guesses(folds)) for folds in plan.repeats]
    cut_offs = [None, 0.0] if scoring.metric.of_one_class else [None]
    results = list(at_thresholds(model, held_out, scoring, cut_offs))
    best = min([result for result in results if not result.error], key=loss, default=results[0])
    guess = "the commonest class" if plan.classes else "the mean"
    return Entry(f"Always {guess if best.threshold is None else scoring.positive}", model, best)


def beats_baseline(best: CrossValidation, baseline: CrossValidation) -> bool:
    """Whether the best of many results is better by more than luck.

    On noise, one table in eight has a winner that leads clearly in the folds, since ten scores
    give only a rough standard error. So it must also pass a permutation test: its answers must fit
    their own rows far better than they fit other rows.
    """
    if not best.clearly_beats(baseline):
        return False
    actual, answers = list(best.plan.scored[0].y), best.decided_answers()
    own = best.measure.compute(actual, answers, best.positive)
    Random(0).shuffle(actual)
    turns = range(0, len(actual), max(len(actual) // PERMUTATIONS, 1))
    by_luck = [best.measure.compute(actual[i:] + actual[:i], answers, best.positive) for i in turns]
    if not all(map(checks.is_number, [own, *by_luck])):  # undefined or infinite
        return True
    mean = fsum(by_luck) / len(by_luck)
    return bool(abs(own - mean) > BEYOND_LUCK * standard_deviation(by_luck))


def score_on_test(baseline: CrossValidation, y_test: Sequence[Any]) -> float | None:
    """The score of the same guess, made from all the training rows."""
    plan, scoring = baseline.plan, baseline.scoring
    y, is_test = [*plan.y, *y_test], [False] * len(plan.y) + [True] * len(y_test)
    classes = checks.classes_of(y) if plan.classes else []
    [part] = guesses(Folds(plan.given, y, classes, is_test, assessed=[True]))
    answers = part.answers
    if baseline.threshold is not None:
        answers = answers.cut_off(baseline.threshold, classes.index(scoring.positive))
    score: float | None = scoring.metric.compute(y_test, answers, scoring.positive)
    return score


def guesses(folds: Folds) -> Iterator[Part]:
    return commonest_classes(folds) if folds.classes else means(folds)


def commonest_classes(folds: Folds) -> Iterator[Part]:
    overall = Counter(folds.y)
    for rows, held in zip(folds.rows, folds.actual):
        counts = overall - Counter(held)
        shares = [counts[label] / (len(folds.y) - len(held)) for label in folds.classes]
        commonest = folds.classes[bayes_classifier(shares)]
        yield Part(
            rows, Answers([commonest] * len(rows), folds.classes, ([shares] * len(rows)).copy)
        )


def means(folds: Folds) -> Iterator[Part]:
    total = fsum(folds.y)
    rounded_off = fsum([*folds.y, -total])  # which matters once an outlier is subtracted again
    for rows, held in zip(folds.rows, folds.actual):
        rest = fsum([total, rounded_off, *[-value for value in held]])
        yield Part(rows, Answers([rest / (len(folds.y) - len(rows))] * len(rows)))
