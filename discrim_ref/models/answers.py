"""What a model says about some rows. Probabilities are computed only when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from math import inf, isfinite, isnan
from typing import Any

from ..errors import DiscrimError
from ..fast import softmax as by_columns
from ..fast.linalg import MANY_ROWS, Matrix, Vector
from ..inputs.frame import Frame, pick
from ..inputs.limits import check_answer_size
from ..maths.arithmetic import Label, log
from ..maths.probability import TIE, bayes_classifier, softmax

CHUNK = 500_000  # the most scores that are computed at one time
Rows = list[list[float]]  # for each row, a value for each class


class Answers:
    """Predictions and, from a classifier, the probabilities of its classes.

    `probabilities` and `log_columns` are functions that compute those. Without `log_columns`, the
    logs are taken of the probabilities.
    """

    _log_columns: Callable[[], Matrix] | None = None

    def __init__(
        self,
        predictions: list[Any],
        classes: Sequence[Label] = (),
        probabilities: Callable[[], Rows] = list,
        log_columns: Callable[[], Matrix] | None = None,
    ) -> None:
        self.predictions, self.classes = predictions, list(classes)
        self._probabilities, self._log_columns = probabilities, log_columns

    @cached_property
    def probabilities(self) -> Rows:
        check_answer_size(len(self.predictions), self.classes)
        return self._probabilities()

    def log_columns(self) -> Matrix:
        """The log-probabilities, as a column for each class."""
        if self._log_columns:
            return self._log_columns()
        return [list(map(log, column)) for column in zip(*self.probabilities)]

    def log_probabilities(self) -> Rows:
        return list(map(list, zip(*self.log_columns())))

    def cached(self) -> Answers:
        """The same answers, which compute their log-probabilities at most once."""
        return self._with(self.predictions, cache(self.log_columns))

    def _with(self, predictions: list[Any], log_columns: Callable[[], Matrix]) -> Answers:
        return Answers(predictions, self.classes, lambda: self.probabilities, log_columns)

    def take(self, rows: Sequence[int]) -> Answers:
        """The answers for these rows."""
        return Answers(
            list(pick(self.predictions, rows)),
            self.classes,
            lambda: list(pick(self.probabilities, rows if self.classes else ())),
            lambda: [pick(column, rows) for column in self.log_columns()],
        )

    def over(self, classes: Sequence[Label]) -> Answers:
        """The same answers over more classes. Those that the model never saw have probability 0."""
        if self.classes == list(classes):
            return self

        def widened(values: Sequence[Any], unseen: Any) -> list[Any]:
            known = dict(zip(self.classes, values))
            return [known.get(label, unseen) for label in classes]

        return Answers(
            self.predictions,
            classes,
            lambda: [widened(row, 0.0) for row in self.probabilities],
            lambda: widened(self.log_columns(), [-inf] * len(self.predictions)),
        )

    def weighted(self, weights: Mapping[Label, float]) -> Answers:
        """Predict the class with the largest probability × weight. The probabilities stay."""
        shifts = [log(weights.get(label, 1.0)) for label in self.classes]
        scores = [[v + shift for v in logs] for logs, shift in zip(self.log_columns(), shifts)]
        return self._with(list(pick(self.classes, by_columns.choices(scores))), self.log_columns)

    def cut_off(self, threshold: float, positive: int) -> Answers:
        """Predict the positive class where its probability exceeds the threshold (SPEC 4.3).

        Elsewhere the prediction stands, or passes to the likeliest other class.
        """
        logs = self.log_columns()
        bar, label = log(threshold) + TIE, self.classes[positive]
        others = [k for k in range(len(self.classes)) if k != positive]
        otherwise = [self.classes[others[0]]] * len(self.predictions)
        if len(others) > 1:
            for i, (predicted, v) in enumerate(zip(self.predictions, logs[positive])):
                if predicted != label:
                    otherwise[i] = predicted
                elif v <= bar:
                    runner_up = others[bayes_classifier([logs[k][i] for k in others])]
                    otherwise[i] = self.classes[runner_up]
        predictions = [label if v > bar else o for v, o in zip(logs[positive], otherwise)]
        return self._with(predictions, self.log_columns)


def concatenated(parts: Sequence[Answers]) -> Answers:
    """The answers for several sets of rows, one after another. All have the same classes."""

    def joined(lists: Any) -> list[Any]:
        return list(chain.from_iterable(lists))

    return Answers(
        joined(part.predictions for part in parts),
        parts[0].classes,
        lambda: joined(part.probabilities for part in parts),
        lambda: list(map(joined, zip(*[part.log_columns() for part in parts]))),
    )


class ScoredAnswers(Answers):
    """Answers from scores: for each row, log(π_k f_k) of each class plus any constant.

    The scores are a list of rows, or a Frame with a column for each class.
    """

    def __init__(self, classes: Sequence[Label], scores: Sequence[Vector]) -> None:
        self.classes, self.scores, self.is_many = list(classes), scores, len(scores) >= MANY_ROWS

    @property
    def columns(self) -> Matrix:
        return self.scores.columns if isinstance(self.scores, Frame) else list(zip(*self.scores))

    @cached_property
    def predictions(self) -> list[Any]:  # type: ignore[override]
        if self.is_many:
            return [self.classes[k] for k in by_columns.choices(self.columns)]
        return [self.classes[k] for k in map(bayes_classifier, self.scores)]

    @cached_property
    def probabilities(self) -> Rows:
        if self.is_many:
            return list(map(list, zip(*by_columns.posterior_columns(self.columns))))
        return list(map(softmax, self.scores))

    def log_columns(self) -> Matrix:
        if self.is_many:
            return by_columns.log_posterior_columns(self.columns)
        return list(zip(*map(by_columns.log_posteriors, self.scores)))


class ChunkedAnswers(Answers):
    """For many rows of many classes: `answer` is given a chunk of rows at a time.

    Only what was asked for is kept. Each pass over the chunks also yields the predictions.
    """

    def __init__(self, classes: Sequence[Label], answer: Callable[[Frame], Answers], X: Frame):
        self.classes, self.answer, self.X = list(classes), answer, X
        self._predictions: list[Any] = []

    def _chunks(self) -> Iterator[Answers]:
        size, predictions = CHUNK // len(self.classes), []
        for start in range(0, len(self.X), size):
            try:
                chunk = self.answer(self.X[start : start + size])
            except DiscrimError as error:
                raise DiscrimError(error.code, f"{error} (counting from row {start})") from None
            predictions += chunk.predictions
            yield chunk
        self._predictions = predictions

    @property
    def predictions(self) -> list[Any]:  # type: ignore[override]
        if not self._predictions:
            for _ in self._chunks():
                pass
        return self._predictions

    @cached_property
    def probabilities(self) -> Rows:
        check_answer_size(len(self.X), self.classes)
        return [row for chunk in self._chunks() for row in chunk.probabilities]

    def log_probabilities(self) -> Rows:
        check_answer_size(len(self.X), self.classes)
        return super().log_probabilities()

    def log_columns(self) -> Matrix:
        from array import array  # which takes 8 bytes a number, where a list takes 32

        columns = [array("d") for _ in self.classes]
        for chunk in self._chunks():
            for column, part in zip(columns, chunk.log_columns()):
                column.extend(part)
        return columns


def needs_chunks(X: Frame, classes: Sequence[Label]) -> bool:
    return len(classes) > 2 and len(X) * len(classes) > CHUNK


def finite_scores(scores_of: Callable[[Frame], Sequence[Vector]], X: Frame) -> Sequence[Vector]:
    """The scores of these rows, or a refusal if a row lies so far out that they overflow."""
    try:
        scores = scores_of(X)
    except (OverflowError, ValueError):  # fsum's ways of saying that a sum is not finite
        raise too_far("a row") from None
    cells = scores.columns if isinstance(scores, Frame) else scores
    if not isfinite(sum(map(sum, cells))):
        for i, row in enumerate(scores):
            if any(map(isnan, row)) or abs(max(row)) == inf:
                raise too_far(f"row {i}")
    return scores


def too_far(what: str) -> DiscrimError:
    problem = f"{what} lies so many standard deviations from the data that its scores overflow"
    return DiscrimError("bad-value", problem)
