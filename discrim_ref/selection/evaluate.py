"""Every metric at once, for one fitted model on one set of rows (SPEC 7)."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..blocks import Block, shows_itself
from ..fast.metrics import from_totals
from ..inputs import checks, parameters
from ..inputs.frame import pick
from ..inputs.limits import check_classes
from ..maths import metrics as maths
from ..maths.arithmetic import Label
from ..models.answers import Answers, Widened
from ..models.base import Classifier, Model
from ..text import count, figure
from .metrics import Metric, find_metric, metrics_for
from .splits import as_table, take_rows

MOST_CLASSES = 40  # for which a confusion matrix, and a row for each, is shown
CHUNK = 500_000  # probabilities that are held as Python floats at one time


@shows_itself
class Evaluation(NamedTuple):
    """Every metric that applies, on one set of rows. An undefined one is None."""

    rows: int
    scores: dict[str, float | None]
    confusion: dict[Label, dict[Label, int]]  # [actual][predicted]; empty for regression
    positive: Label

    @property
    def metrics(self) -> list[Metric]:
        return metrics_for(regression=not self.confusion)

    @property
    def by_class(self) -> dict[Label, dict[str, float | None]]:
        """Each class's rates, when it is the positive class."""
        rates, found = [metric for metric in self.metrics if metric.of_one_class], {}
        for c, row in self.confusion.items():
            actual, called = sum(row.values()), sum(r[c] for r in self.confusion.values())
            counts = from_totals(row[c], actual, called, self.rows)
            if actual or called:
                found[c] = {rate.name: rate.function(counts) for rate in rates}
        return found

    @property
    def macro_averages(self) -> dict[str, float | None]:
        """The plain mean of each rate, over the classes that have it."""
        rows = list(self.by_class.values())
        names = rows[0] if rows else ()
        return {name: maths.macro_average([row[name] for row in rows]) for name in names}

    def blocks(self) -> list[Block]:
        return evaluation_blocks({"": self})


class Columns(Answers):
    """Predictions, with log-probabilities by column that are worked out once, if at all."""

    def __init__(
        self,
        predictions: list[Any],
        classes: Sequence[Label],
        columns: Callable[[], Sequence[Sequence[float]]],
    ) -> None:
        super().__init__(predictions, classes)
        self._make = columns
        self._columns: Sequence[Sequence[float]] = ()

    def log_columns(self) -> Sequence[Sequence[float]]:
        self._columns = self._columns or self._make()
        return self._columns


def evaluate(
    model: Model,
    X: Any,
    y: Any,
    threshold: float | None = None,
    positive: Label = None,
    *,
    metric: Any = None,
) -> Evaluation:
    """Score a fitted model on rows with known targets. `metric` adds a function to the scores.

    >>> from discrim_ref import KNNClassifier
    >>> model = KNNClassifier(k=1).fit([1, 9], ["a", "b"])
    >>> evaluate(model, [2, 4, 6, 8], ["a", "b", "b", "b"]).scores["accuracy"]
    0.75
    """
    if not isinstance(model, Model):
        raise parameters.refusal("model", "one of this package's, such as LDA()", model)
    model.require_fit()
    X = as_table(X)
    y = model.checked_targets(y, len(X))
    if isinstance(model, Classifier):
        classes = checks.classes_of([*model.labels_, *y])
        positive = model.labels_[model.positive_index(positive)]
        y, answers = in_chunks(model, X, y, classes, threshold, positive)
        confusion = maths.confusion_matrix(y, answers.predictions, classes)
    else:
        answers, confusion, positive = model.answers(X), {}, None
    metrics = {m.name: m for m in [*metrics_for(not confusion), find_metric(metric, not confusion)]}
    scores = {name: m.compute(y, answers, positive) for name, m in metrics.items()}
    return Evaluation(len(y), scores, confusion, positive)


def in_chunks(
    model: Classifier,
    X: Any,
    y: Sequence[Label],
    classes: list[Label],
    threshold: float | None,
    positive: Label,
) -> tuple[Sequence[Label], Answers]:
    """The targets and the answers, over all of `classes` and in one order.

    Many rows of many classes are answered a chunk at a time, and take 8 bytes a probability. They
    go class by class, since rows that lie together share much of a model's work.
    """

    def answers_for(rows: Any) -> Answers:
        answers = model.answers(rows, threshold, positive)
        return answers if classes == model.labels_ else Widened(answers, classes)

    size = CHUNK // len(classes)
    if len(y) <= size:
        answers = answers_for(X)
        return y, Columns(answers.predictions, classes, answers.log_columns)
    from array import array

    model.queries(X)  # so that a refusal counts rows from the top of X, and not of a chunk
    order = sorted(range(len(y)), key=y.__getitem__)
    predictions, columns = [], [array("d") for _ in classes]
    for start in range(0, len(y), size):
        answers = answers_for(take_rows(X, order[start : start + size]))
        predictions += answers.predictions
        for column, part in zip(columns, answers.log_columns()):
            column.fromlist(list(part))
    return pick(y, order), Columns(predictions, classes, lambda: columns)


def confusion_matrix(actual: Any, predicted: Any) -> dict[Label, dict[Label, int]]:
    """confusion[actual][predicted], over every class that occurs in either."""
    actual = checks.labels(actual, None, "actual")
    predicted = checks.labels(predicted, len(actual), "predicted")
    classes = checks.sorted_labels([*actual, *predicted])
    check_classes(len(classes))
    return maths.confusion_matrix(actual, predicted, classes)


def roc_curve(actual: Any, scores: Any, positive: Label = None) -> list[tuple[float, float]]:
    """The points (1 − specificity, sensitivity), given each row's score for the positive class."""
    actual = checks.labels(actual, None, "actual")
    scores = checks.numbers(checks.one_per_row(scores, len(actual), "scores"), "scores")
    classes = checks.classes_of(actual)
    positive = classes[parameters.positive_class(positive, classes)]
    return maths.roc_curve([label == positive for label in actual], scores)


def evaluation_blocks(parts: Mapping[str, Evaluation]) -> list[Block]:
    """One model's scores on some named sets of rows, such as "train" and "test"."""
    blocks = []
    for name, part in parts.items():
        rows = count(part.rows, f"{'training' if name == 'train' else name} row".strip())
        blocks += class_blocks(f"Confusion matrix, {rows}", part)
    return [*blocks, Block("", score_rows(parts))]


def class_blocks(title: str, part: Evaluation) -> list[Block]:
    """The confusion matrix and, for three classes or more, each one's rates against the rest."""
    if not 0 < len(part.confusion) <= MOST_CLASSES:
        return []
    rows = [[actual, *row.values()] for actual, row in part.confusion.items()]
    blocks = [Block(title, [["actual \\ predicted", *part.confusion], *rows])]
    if len(part.confusion) > 2:
        rates = [metric for metric in part.metrics if metric.of_one_class]
        named = [(c, sum(part.confusion[c].values()), row) for c, row in part.by_class.items()]
        rows = [
            [name, n, *[rate.text(row[rate.name]) for rate in rates]]
            for name, n, row in [*named, ("macro average", "", part.macro_averages)]
        ]
        blocks.append(Block("", [["class", "rows", *[rate.title for rate in rates]], *rows]))
    return blocks


def score_rows(parts: Mapping[str, Evaluation]) -> list[list[str]]:
    """A row for each metric, and a column for each set of rows."""
    first = next(iter(parts.values()))
    has_class_rows = all(2 < len(part.confusion) <= MOST_CLASSES for part in parts.values())
    rows = [["", *[name or "score" for name in parts]]]
    for metric in first.metrics:
        if not (has_class_rows and metric.of_one_class):
            scores = [metric.text(part.scores[metric.name]) for part in parts.values()]
            rows.append([metric.title_for(first.positive), *scores])
    own = [name for name in first.scores if name not in {m.name for m in first.metrics}]
    return rows + [[name, *[figure(part.scores[name]) for part in parts.values()]] for name in own]
