"""Every metric at once, for one fitted model on one set of rows (SPEC 7)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..blocks import Block, shows_itself
from ..fast.metrics import from_totals
from ..inputs import checks, parameters
from ..inputs.limits import check_classes
from ..maths import metrics as maths
from ..maths.arithmetic import Label
from ..models.answers import Answers
from ..models.base import Classifier, Model
from ..text import count, figure
from .metrics import Metric, find_metric, metrics_for
from .splits import as_table

MAX_CLASSES_IN_MATRIX = 12  # with more, the commonest confusions are listed in its place
MAX_CONFUSIONS = 10
MAX_CLASSES_SHOWN = 40  # with more, each class's rates are not printed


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
        """The plain mean of each rate over the classes.

        A class that has no rows has no sensitivity, and is left out of that mean. A class that has
        rows is never left out: if it is never predicted, the mean precision is undefined too.
        """
        by_class, averages = self.by_class, dict[str, Any]()
        for name in next(iter(by_class.values()), ()):
            rates = {c: row[name] for c, row in by_class.items()}
            undefined = any(rates[c] is None and any(self.confusion[c].values()) for c in rates)
            averages[name] = None if undefined else maths.macro_average(list(rates.values()))
        return averages

    def blocks(self) -> list[Block]:
        return evaluation_blocks({"": self})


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
    return evaluation_of(answered(model, X, y, threshold, positive), metric)


class Answered(NamedTuple):
    """Some rows' targets, and a model's answers over all the classes that occur in either."""

    y: Sequence[Any]
    answers: Answers
    positive: Label


def answered(
    model: Model, X: Any, y: Any, threshold: Any = None, positive: Label = None
) -> Answered:
    model.require_fit()
    threshold, positive = model.decision(threshold, positive)
    X = as_table(X)
    y = model.checked_targets(y, len(X))
    if not isinstance(model, Classifier):
        return Answered(y, model.answers(X), None)
    classes = checks.classes_of([*model.labels_, *y])
    positive = model.labels_[model.positive_index(positive)]
    answers = model.answers(X, threshold, positive)
    logs = answers.log_columns()  # first, since a pass over chunks also gives the predictions
    answers = Answers(answers.predictions, model.labels_, log_columns=lambda: logs)
    return Answered(y, answers.over(classes), positive)


def evaluation_of(rows: Answered, metric: Any) -> Evaluation:
    y, answers, positive = rows
    regression = not answers.classes
    confusion = (
        {} if regression else maths.confusion_matrix(y, answers.predictions, answers.classes)
    )
    metrics = {m.name: m for m in [*metrics_for(regression), find_metric(metric, regression)]}
    scores = {name: m.compute(y, answers, positive) for name, m in metrics.items()}
    return Evaluation(len(y), scores, confusion, positive)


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
    blocks = [confusion_block(title, part.confusion)] if part.confusion else []
    if 2 < len(part.confusion) <= MAX_CLASSES_SHOWN:
        rates = [metric for metric in part.metrics if metric.of_one_class]
        named = [(c, sum(part.confusion[c].values()), row) for c, row in part.by_class.items()]
        rows = [
            [name, n, *[rate.text(row[rate.name]) for rate in rates]]
            for name, n, row in [*named, ("macro average", "", part.macro_averages)]
        ]
        blocks.append(Block("", [["class", "rows", *[rate.title for rate in rates]], *rows]))
    return blocks


def confusion_block(title: str, confusion: Mapping[Label, Mapping[Label, int]]) -> Block:
    if len(confusion) <= MAX_CLASSES_IN_MATRIX:
        rows = [[actual, *row.values()] for actual, row in confusion.items()]
        return Block(title, [["actual \\ predicted", *confusion], *rows])
    wrong = [[a, p, n] for a, row in confusion.items() for p, n in row.items() if n and p != a]
    rows = sorted(wrong, key=lambda row: -row[2])[:MAX_CONFUSIONS]
    title = title.replace("Confusion matrix", "Commonest confusions") or "Commonest confusions"
    return Block(title, [["actual", "predicted", "rows"], *rows], left=2) if rows else Block("")


def score_rows(parts: Mapping[str, Evaluation]) -> list[list[str]]:
    """A row for each metric, and a column for each set of rows."""
    first = next(iter(parts.values()))
    has_class_rows = all(2 < len(part.confusion) <= MAX_CLASSES_SHOWN for part in parts.values())
    rows = [["", *[name or "score" for name in parts]]]
    for metric in first.metrics:
        if not (has_class_rows and metric.of_one_class):
            scores = [metric.text(part.scores[metric.name]) for part in parts.values()]
            rows.append([metric.title_for(first.positive), *scores])
    own = [name for name in first.scores if name not in {m.name for m in first.metrics}]
    return rows + [[name, *[figure(part.scores[name]) for part in parts.values()]] for name in own]
