"""With a rare class, a model that never finds it can have the best accuracy. Then `compare` judges
the models by how well they rank the rows, and has the winner give the rare class its due.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ..maths.arithmetic import Label
from .baseline import beats_baseline
from .cross_validate import CrossValidation
from .lines import Line
from .plan import Scoring

MAX_RARE_RATIO = 2 / 3  # of the smallest class to the largest; above it, accuracy is fair to all
MIN_ERRORS_REMOVED = 0.1  # of the baseline's, for a model's accuracy to be worth choosing by


def defeats_accuracy(best: CrossValidation, baseline: CrossValidation) -> bool:
    """Whether some class is rare, and the best accuracy is not clearly above the baseline's."""
    if not best.classes:
        return False
    sizes = Counter(best.plan.y).values()
    if min(sizes) >= MAX_RARE_RATIO * max(sizes):
        return False
    gain_matters = best.mean - baseline.mean >= MIN_ERRORS_REMOVED * (1 - baseline.mean)
    return not (gain_matters and beats_baseline(best, baseline))


def fair_contest(
    lines: Sequence[Line], scoring: Scoring, positive: Label
) -> tuple[Sequence[Line], Scoring]:
    """Two classes get the AUC, and a cut-off at the rare one's share. That predicts whichever class
    has the higher likelihood, as equal priors do; so more classes get those, and balanced accuracy.

    The user's own priors or thresholds stay. Thresholds to tune need a metric that they change.
    """
    plan, settings, threshold = scoring.plan, lines[0].settings, scoring.threshold
    sizes, K = Counter(plan.y), len(plan.classes)
    if threshold is None and not settings.thresholds and settings.priors is None:
        if K > 2:
            lines = [line.with_priors([1 / K] * K) for line in lines]
        else:
            positive = min(plan.classes, key=sizes.__getitem__) if positive is None else positive
            threshold = cut_off(sizes[positive] / len(plan.y))
    by_ranking = K == 2 and threshold is not None
    fair = Scoring(plan, "auc" if by_ranking else "balanced_accuracy", positive, threshold)
    fair.skips_undefined = True  # since a fold may have no row of the rare class
    return lines, fair


def cut_off(probability: float) -> float:
    """Rounded to three digits, counted from the nearer of 0 and 1.

    >>> cut_off(0.059836), cut_off(0.998765)
    (0.0598, 0.99877)
    """
    if probability > 0.5:
        return round(1 - cut_off(1 - probability), 12)
    return float(f"{probability:.3g}")
