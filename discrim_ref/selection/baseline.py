"""What a model must beat: guesses that take no look at the predictors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import fsum, inf
from typing import Any, NamedTuple

from ..inputs.frame import median
from ..maths.arithmetic import Label
from ..models.answers import Answers
from ..text import printable
from .plan import Scoring


class Guess(NamedTuple):
    """One answer for every row."""

    name: str  # such as "the mean"
    value: Any
    shares: dict[Label, float]  # its probability for each class; empty in regression

    def answers(self, rows: int, classes: Sequence[Label]) -> Answers:
        probabilities = [self.shares.get(label, 0.0) for label in classes]
        return Answers([self.value] * rows, classes, ([probabilities] * rows).copy)


def usual_guess(y: Sequence[Any], regression: bool) -> Guess:
    """The mean, or the commonest class.

    >>> usual_guess("abbb", regression=False)
    Guess(name='the commonest class', value='b', shares={'a': 0.25, 'b': 0.75})
    """
    if regression:
        return Guess("the mean", fsum(y) / len(y), {})
    shares = {label: n / len(y) for label, n in sorted(Counter(y).items())}
    return Guess("the commonest class", max(shares, key=shares.__getitem__), shares)


def best_guess(y: Sequence[Any], classes: Sequence[Label], scoring: Scoring) -> Guess:
    """The constant that scores best on these rows.

    That is the usual one, unless the metric favours another. The MAE favours the median, F1 the
    positive class, and specificity any other class.
    """
    usual, positive = usual_guess(y, regression=not classes), scoring.positive
    if not classes:
        return Guess("the median", median(y), {}) if scoring.metric.name == "mae" else usual
    if not scoring.metric.of_one_class:
        return usual

    def loss(guess: Guess) -> float:
        score = scoring.metric.compute(y, guess.answers(len(y), classes), positive)
        return inf if score is None else scoring.loss(score)

    negative = next(label for label in classes if label != positive)
    others = [Guess(printable(label), label, usual.shares) for label in (positive, negative)]
    return min([usual, *others], key=loss)
