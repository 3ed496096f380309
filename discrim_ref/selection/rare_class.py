"""With a rare class, a model that never finds it can have the best accuracy. Then `compare` judges
the models by another metric, and has each of them predict as if the classes were equally common.
"""

from __future__ import annotations

from collections import Counter
from typing import Literal, NamedTuple

from ..maths.arithmetic import Label
from .cross_validate import CrossValidation
from .lines import Settings
from .plan import Scoring, equalising_weights
from .unseen_rows import passes_in_folds

MAX_RARE_RATIO = 2 / 3  # of the smallest class to the largest; above it, accuracy is fair to all
MIN_ERRORS_REMOVED = 0.1  # of the baseline's, for a model's accuracy to be worth choosing by


class RareClass(NamedTuple):
    """Why accuracy cannot choose the model."""

    label: Label
    share: float  # of the training rows
    reason: Literal["small gain", "could be luck"]
    accuracy: float  # the best
    guessed: float  # that of the baseline

    @property
    def errors_removed(self) -> float:
        """The share of the baseline's errors that the best model does not make."""
        return round((self.accuracy - self.guessed) / (1 - self.guessed or 1), 12)


def defeating_accuracy(best: CrossValidation, baseline: CrossValidation) -> RareClass | None:
    """The rarest class, if it is rare enough to matter and the best accuracy is little use."""
    if not best.classes:
        return None
    (_, largest), *_, (label, smallest) = Counter(best.plan.y).most_common()
    if smallest >= MAX_RARE_RATIO * largest:
        return None
    rare = RareClass(label, smallest / len(best.plan.y), "small gain", best.mean, baseline.mean)
    if rare.errors_removed < MIN_ERRORS_REMOVED:
        return rare
    return None if passes_in_folds(best) else rare._replace(reason="could be luck")


def fair_scoring(scoring: Scoring, settings: Settings, positive: Label) -> Scoring:
    """Two classes get the AUC, and a cut-off at the rare one's share. More get balanced accuracy,
    and each probability is divided by its class's share. Either predicts as equal priors would.

    The user's own priors or thresholds stay. Thresholds to tune need a metric that they change.
    """
    plan, threshold, weights = scoring.plan, scoring.threshold, None
    sizes, K = Counter(plan.y), len(plan.classes)
    if threshold is None and not settings.thresholds and settings.priors is None:
        if K > 2:
            weights = equalising_weights(plan.y)
        else:
            positive = min(plan.classes, key=sizes.__getitem__) if positive is None else positive
            threshold = cut_off(sizes[positive] / len(plan.y))
    by_ranking = K == 2 and threshold is not None
    fair = Scoring(plan, "auc" if by_ranking else "balanced_accuracy", positive, threshold, weights)
    fair.skips_undefined = True  # since a fold may have no row of the rare class
    return fair


def cut_off(probability: float) -> float:
    """Rounded to three digits, counted from the nearer of 0 and 1.

    >>> cut_off(0.059836), cut_off(0.998765)
    (0.0598, 0.99877)
    """
    if probability > 0.5:
        return round(1 - cut_off(1 - probability), 12)
    return float(f"{probability:.3g}")
