"""What a model says about some rows. Each part is worked out only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from math import inf, isfinite, isnan
from typing import Any

from ..errors import DiscrimError
from ..fast import softmax as probability
from ..fast.batch import MANY_ROWS
from ..fast.linalg import Matrix, Vector
from ..inputs.frame import Frame
from ..inputs.limits import MOST_CELLS, check_cells
from ..maths.arithmetic import Label, log
from ..maths.probability import TIE, bayes_classifier, softmax

CHUNK = 500_000  # scores


class Answers:
    """Predictions and, from a classifier, a way to get the probabilities of its classes."""

    _log_columns: Callable[[], Matrix] | None = None
    dropped: Sequence[int] = ()  # the redundant columns that the model left out

    def __init__(
        self,
        predictions: list[Any],
        classes: Sequence[Label] = (),
        probabilities: Callable[[], list[list[float]]] = list,
        log_columns: Callable[[], Matrix] | None = None,
    ) -> None:
        self.predictions = predictions
        self.classes = classes
        self._probabilities = probabilities
        self._log_columns = log_columns

    @cached_property
    def probabilities(self) -> list[list[float]]:
        check_answer_size(len(self.predictions), self.classes)
        return self._probabilities()

    def log_probabilities(self) -> list[list[float]]:
        if self._log_columns:
            return list(map(list, zip(*self._log_columns())))
        return [[log(p) for p in row] for row in self.probabilities]

    def log_columns(self) -> Matrix:
        """The log-probabilities as a column for each class."""
        return list(zip(*self.log_probabilities()))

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
        cut = object.__new__(type(self))
        vars(cut).update(vars(self))
        cut.predictions = [label if v > bar else o for v, o in zip(logs[positive], otherwise)]
        return cut


class ScoredAnswers(Answers):
    """Answers from scores: for each row, log(π_k f_k) of each class plus any constant.

    The scores are a list of rows, or a Frame with a column for each class.
    """

    def __init__(
        self, classes: Sequence[Label], scores: Sequence[Vector], dropped: Sequence[int]
    ) -> None:
        self.classes, self.scores, self.dropped = classes, scores, dropped
        self.by_columns = len(scores) >= MANY_ROWS
        cells = scores.columns if isinstance(scores, Frame) else scores
        if not isfinite(sum(map(sum, cells))):
            for i, row in enumerate(scores):
                if any(map(isnan, row)) or abs(max(row)) == inf:
                    raise too_far(f"row {i}")

    @cached_property
    def columns(self) -> Matrix:
        return self.scores.columns if isinstance(self.scores, Frame) else list(zip(*self.scores))

    @cached_property
    def predictions(self) -> list[Any]:  # type: ignore[override]
        if self.by_columns:
            return [self.classes[k] for k in probability.choices(self.columns)]
        return [self.classes[k] for k in map(bayes_classifier, self.scores)]

    @cached_property
    def probabilities(self) -> list[list[float]]:
        if self.by_columns:
            return list(map(list, zip(*probability.posterior_columns(self.columns))))
        return list(map(softmax, self.scores))

    def log_probabilities(self) -> list[list[float]]:
        if self.by_columns:
            return list(map(list, zip(*self.log_columns())))
        return list(map(probability.log_posteriors, self.scores))

    def log_columns(self) -> Matrix:
        if self.by_columns:
            return probability.log_posterior_columns(self.columns)
        return super().log_columns()


class ChunkedAnswers(Answers):
    """For many rows and classes: the scores are made a chunk at a time, and are not kept."""

    def __init__(self, classes: Sequence[Label], answer: Callable[[Frame], Answers], X: Frame):
        self.classes, self.answer, self.X = classes, answer, X
        self.predictions = []
        for chunk in self.chunks():
            self.predictions += chunk.predictions
            self.dropped = chunk.dropped

    def chunks(self) -> Iterator[Answers]:
        size = CHUNK // len(self.classes)
        for start in range(0, len(self.X), size):
            try:
                yield self.answer(self.X[start : start + size])
            except DiscrimError:
                raise too_far(f"one of the {size:,} rows from row {start} on") from None

    @cached_property
    def probabilities(self) -> list[list[float]]:
        check_answer_size(len(self.X), self.classes)
        return [row for chunk in self.chunks() for row in chunk.probabilities]

    def log_probabilities(self) -> list[list[float]]:
        check_answer_size(len(self.X), self.classes)
        return [row for chunk in self.chunks() for row in chunk.log_probabilities()]


def scored(
    classes: Sequence[Label],
    scores_of: Callable[[Frame], Sequence[Vector]],
    X: Frame,
    dropped: Sequence[int],
) -> Answers:
    """The answers of a model that scores rows in this way."""
    answer = partial(checked, classes, scores_of, dropped)
    too_many = len(classes) > 2 and len(X) * len(classes) > MOST_CELLS // 4
    return ChunkedAnswers(classes, answer, X) if too_many else answer(X)


def checked(
    classes: Sequence[Label],
    scores_of: Callable[[Frame], Sequence[Vector]],
    dropped: Sequence[int],
    X: Frame,
) -> ScoredAnswers:
    try:
        scores = scores_of(X)
    except (OverflowError, ValueError):  # fsum's ways of saying that a sum is not finite
        raise too_far("a row") from None
    return ScoredAnswers(classes, scores, dropped)


def score_table(
    classes: Sequence[Label], scores_of: Callable[[Matrix], Matrix], X: Frame
) -> list[list[float]]:
    """Scores as a user sees them, with a row for each row of X. `scores_of` works by columns."""
    check_answer_size(len(X), classes)
    return list(
        map(list, checked(classes, lambda rows: Frame(scores_of(rows.columns)), (), X).scores)
    )


class Widened(Answers):
    """Answers over more classes than the model knew. The others have probability 0."""

    def __init__(self, answers: Answers, classes: Sequence[Label]) -> None:
        super().__init__(answers.predictions, classes, self._zero_filled)
        self.narrow, self.dropped = answers, answers.dropped

    def _zero_filled(self) -> list[list[float]]:
        return self._filled(self.narrow.probabilities, 0.0)

    def log_probabilities(self) -> list[list[float]]:
        return self._filled(self.narrow.log_probabilities(), -inf)

    def log_columns(self) -> Matrix:
        known = dict(zip(self.narrow.classes, self.narrow.log_columns()))
        return [known.get(label) or [-inf] * len(self.predictions) for label in self.classes]

    def _filled(self, rows: list[list[float]], blank: float) -> list[list[float]]:
        at = {label: k for k, label in enumerate(self.narrow.classes)}
        return [[row[at[c]] if c in at else blank for c in self.classes] for row in rows]


def too_far(what: str) -> DiscrimError:
    problem = f"{what} lies so many standard deviations from the data that its scores overflow"
    return DiscrimError("bad-value", problem)


def check_answer_size(rows: int, classes: Sequence[Label]) -> None:
    if len(classes) > 2:
        what = f"the probabilities of {len(classes):,} classes for {rows:,} rows"
        check_cells(rows * len(classes), what, "ask about fewer rows at a time")
