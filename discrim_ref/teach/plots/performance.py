"""How good the predictions are: the ROC curve, the confusion matrix, predicted against actual."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

from ...errors import DiscrimError, listing
from ...fast.linalg import Matrix, minus
from ...inputs import checks, parameters
from ...maths import metrics
from ...maths.arithmetic import Label
from ...maths.probability import TIE
from ...models.base import Classifier
from ...selection.evaluate import Evaluation, confusion_matrix
from ...text import count
from .drawing import svg
from .drawing.axis import ChartAxis, axis_spanning
from .drawing.chart import LARGE_PANEL, Chart, ring
from .drawing.figure import Figure, LegendKey, Panel, line_key, marker_key
from .drawing.style import DASHED, style
from .drawing.svg import INK, Point
from .drawing.text_layout import LINE_HEIGHT, shorten, shorten_all, width
from .inputs import MAX_MARKERS, Sample, check_class_count

Confusion = Mapping[Label, Mapping[Label, int]]


def roc(
    model: Any,
    X: Any,
    y: Any,
    *,
    threshold: float | None = None,
    positive: Label = None,
    title: str | None = None,
) -> Figure:
    """A fitted model's ROC curve on these rows. Of many classes, each in turn is the positive."""
    if not isinstance(model, Classifier):
        raise parameters.refusal("model", "a fitted classifier, such as LDA().fit(X, y)", model)
    answers = model.answers(X, threshold, positive)
    y = checks.labels(y, len(answers.predictions))
    logs = answers.log_columns()
    chart = Chart(ChartAxis("1 − specificity", -0.04, 1.04), ChartAxis("sensitivity", -0.04, 1.04))
    chart.guide((0, 0), (1, 1))
    keys = []
    for k in positive_classes(model, y, positive):
        label = model.labels_[k]
        is_positive = [actual == label for actual in y]
        ranks = ranking_scores(logs, k)
        chart.line(thinned(metrics.roc_curve(is_positive, ranks)), style(k).colour)
        rates: Any = metrics.outcomes(y, answers.predictions, label)
        operating_point = 1 - rates.specificity(), rates.sensitivity()
        chart.markers([operating_point], style(k))
        chart.ring(operating_point)
        area = metrics.auc(is_positive, ranks)
        keys.append(marker_key(style(k), f"{shorten(label, 300)}: AUC {area:.4f}"))
    keys.append(LegendKey(ring(0, 0), "as predicted"))
    keys.append(line_key(INK, "guessing", stroke_dasharray=DASHED))
    notes = [f"{count(len(y), 'row')}."]
    if len(model.labels_) > 2:
        notes.append("Each curve is one class against the rest, so its ring can lie off it.")
    return Figure(title or "ROC curve", [chart.panel()], keys, *notes)


def ranking_scores(logs: Matrix, k: int) -> list[float]:
    """The scores that the AUC metric ranks for class k, made equal where it counts a tie.

    For two classes they are log-odds, which keep apart the rows whose probabilities round to 1.
    """
    is_binary = len(logs) == 2
    scores = minus(logs[k], logs[1 - k]) if is_binary else logs[k]
    tied, first = {}, -inf
    for score in sorted(set(scores)):
        if score - first > (TIE if is_binary else TIE * -score):
            first = score
        tied[score] = first
    return [tied[score] for score in scores]


def positive_classes(model: Classifier, y: Sequence[Label], positive: Label) -> list[int]:
    """The numbers of the classes that get a curve."""
    present, classes = set(y), check_class_count(model.labels_)
    one = len(classes) == 2 or positive is not None
    wanted = [model.positive_index(positive)] if one else range(len(classes))
    found = [k for k in wanted if classes[k] in present]
    if len(present) < 2 or not found:
        problem = "a ROC curve needs rows of the positive class and of another, but there are only "
        raise DiscrimError("one-class", problem + f"rows of {listing(checks.sorted_labels(y))}")
    return found


def thinned(curve: Sequence[Point]) -> list[Point]:
    """One point of a rising curve for each thousandth of either axis."""
    return [(0, 0), *{(round(x, 3), round(y, 3)): (x, y) for x, y in curve}.values()]


def confusion(actual: Any, predicted: Any = None, *, title: str | None = None) -> Figure:
    """The confusion matrix of two lists of labels, or of `evaluate`'s result."""
    if isinstance(actual, Evaluation) and actual.confusion:
        counts = actual.confusion
    else:
        counts = confusion_matrix(actual, predicted)
    check_class_count(list(counts))
    total = sum(sum(row.values()) for row in counts.values())
    note = f"{count(total, 'row')}. The shade of a cell is its share of the actual class."
    return Figure(title or "Confusion matrix", [confusion_panel(counts)], [], note)


def confusion_panel(counts: Confusion) -> Panel:
    """The names above the columns are turned vertical if they are wider than a cell."""
    names = shorten_all(counts, 130)
    longest, K = max(map(width, names)), len(names)
    left = longest + LINE_HEIGHT + 16
    least = max(width(f"{n:,}") for row in counts.values() for n in row.values()) + 8
    w = max(min((LARGE_PANEL[0] - left - 4) / K, 130), least, 24)
    h, horizontal = min(max(260 / K, 24), w, 80), longest + 6 <= w
    top = LINE_HEIGHT + 12 + (LINE_HEIGHT if horizontal else longest)
    parts = [svg.text(left + K * w / 2, 10, "predicted")]
    parts.append(svg.vertical_text(10, top + K * h / 2, "actual", 99))
    for i, (name, row) in enumerate(zip(names, counts.values())):
        x, y = left + (i + 0.5) * w, top + (i + 0.5) * h
        parts.append(svg.text(left - 8, y, name, anchor="end"))
        above = svg.text(x, top - 13, name)
        parts.append(above if horizontal else svg.vertical_text(x, top - 6, name, 131, "start"))
        total = sum(row.values()) or 1
        for j, n in enumerate(row.values()):
            parts.append(cell(left + (j + 0.5) * w, y, w, h, n, n / total, on_diagonal=i == j))
    return Panel("".join(parts), max(left + K * w + 4, LARGE_PANEL[0]), top + K * h + 8)


def cell(x: float, y: float, w: float, h: float, n: int, share: float, on_diagonal: bool) -> str:
    fill = style(0 if on_diagonal else 5).tint(0.14 + 0.46 * share) if n else "#f4f4f4"
    patch = svg.rectangle(x - w / 2 + 1, y - h / 2 + 1, w - 2, h - 2, fill)
    return patch + svg.text(x, y, f"{n:,}", font_weight="bold" if on_diagonal else None)


def predictions(
    actual: Any, predicted: Any, *, target: str = "y", title: str | None = None
) -> Figure:
    """A regression's predictions against the true values."""
    actual = checks.numbers(checks.one_per_row(actual, None, "actual"), "actual")
    predicted = checks.numbers(checks.one_per_row(predicted, len(actual), "predicted"), "predicted")
    sample = Sample([range(len(actual))], MAX_MARKERS)
    points, marker = next(sample.points(actual, predicted))
    axis = axis_spanning(f"actual {target}", [value for point in points for value in point])
    chart = Chart(axis, axis._replace(title=f"predicted {target}"))
    chart.guide((axis.low, axis.low), (axis.high, axis.high))
    chart.markers(points, marker)
    keys = [marker_key(style(0), "row"), line_key(INK, "exactly right", stroke_dasharray=DASHED)]
    return Figure(title or "Predicted against actual", [chart.panel()], keys, sample.note)
