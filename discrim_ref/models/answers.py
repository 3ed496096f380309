"""What a model says about some rows. Each part is worked out only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from math import inf, isfinite, isnan
from typing import Any

from ..errors import DiscrimError
from ..maths.gaussian import log_prior
from ..maths.linalg import Vector
from ..maths.metrics import Label
from ..maths.probability import TIE, bayes_classifier, log_posteriors, posteriors
from .limits import check_cells


class Answers:
    """Predictions and, from a classifier, a way to get the probabilities of its classes."""

    dropped: Sequence[int] = ()  # the redundant columns that the model left out

    def __init__(
        self,
        predictions: list[Any],
        classes: Sequence[Label] = (),
        probabilities: Callable[[], list[list[float]]] = list,
    ) -> None:
        self.predictions = predictions
        self.classes = classes
        self._probabilities = probabilities

    @cached_property
    def probabilities(self) -> list[list[float]]:
        check_answer_size(len(self.predictions), self.classes)
        return self._probabilities()

    def log_probabilities(self) -> list[list[float]]:
        return [[log_prior(p) for p in row] for row in self.probabilities]

    def cut_off(self, threshold: float, positive: int) -> None:
        """Predict the positive class where its probability exceeds the threshold (SPEC 4.3).

        Elsewhere the prediction stands, or passes to the likeliest other class.
        """
        bar, label = log_prior(threshold) + TIE, self.classes[positive]
        others = [k for k in range(len(self.classes)) if k != positive]
        for i, logs in enumerate(self.log_probabilities()):
            if logs[positive] > bar:
                self.predictions[i] = label
            elif self.predictions[i] == label:
                runner_up = others[bayes_classifier([logs[k] for k in others])]
                self.predictions[i] = self.classes[runner_up]


class ScoredAnswers(Answers):
    """Answers from scores: for each row, log(π_k f_k) of each class plus any constant."""

    def __init__(
        self, classes: Sequence[Label], scores: Sequence[Vector], dropped: Sequence[int]
    ) -> None:
        if not isfinite(sum(chain.from_iterable(scores))):
            for i, row in enumerate(scores):
                if any(map(isnan, row)) or abs(max(row)) == inf:
                    raise too_far(f"row {i}")
        self.scores, self.dropped = scores, dropped
        predictions = [classes[k] for k in map(bayes_classifier, scores)]
        super().__init__(predictions, classes, self._posteriors)

    def _posteriors(self) -> list[list[float]]:
        return list(map(posteriors, self.scores))

    def log_probabilities(self) -> list[list[float]]:
        return list(map(log_posteriors, self.scores))


def too_far(what: str) -> DiscrimError:
    problem = f"{what} lies so many standard deviations from the data that its scores overflow"
    return DiscrimError("bad-value", problem)


def check_answer_size(rows: int, classes: Sequence[Label]) -> None:
    if len(classes) > 2:
        what = f"the probabilities of {len(classes):,} classes for {rows:,} rows"
        check_cells(rows * len(classes), what, "ask about fewer rows at a time")
