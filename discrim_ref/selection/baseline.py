"""What a model must beat: the same folds, without a look at the predictors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import fsum

from ..maths.probability import bayes_classifier
from ..models.answers import Answers
from ..models.base import Model
from ..models.folds import Folds
from .cross_validate import CrossValidation, at_thresholds
from .scoring import Scoring


class Baseline(Model):
    """Guesses the commonest class, or the mean."""

    name, title = "baseline", "Baseline"


def baseline_result(scoring: Scoring) -> CrossValidation:
    guesses = commonest_classes if scoring.plan.classes else means
    held_out = [folds.joined(guesses(folds)) for folds in scoring.plan.repeats]
    return next(at_thresholds(Baseline(), held_out, scoring, [scoring.threshold]))


def commonest_classes(folds: Folds) -> Iterator[Answers]:
    overall = Counter(folds.y)
    for f, held in enumerate(folds.actual):
        counts, classes = overall - Counter(held), folds.classes_in(f)
        shares = [counts[label] / (len(folds.y) - len(held)) for label in classes]
        commonest = classes[bayes_classifier(shares)]
        yield Answers([commonest] * len(held), classes, ([shares] * len(held)).copy)


def means(folds: Folds) -> Iterator[Answers]:
    total = fsum(folds.y)
    rounded_off = fsum([*folds.y, -total])  # which matters once an outlier is taken out again
    for held in folds.actual:
        rest = fsum([total, rounded_off, *[-value for value in held]])
        yield Answers([rest / (len(folds.y) - len(held))] * len(held))
