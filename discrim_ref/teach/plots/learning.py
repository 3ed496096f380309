"""Bias against variance: each model's held-out error as its training set grows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import log
from typing import Any

from ...errors import DiscrimError
from ...inputs import parameters
from ...inputs.frame import Frame, pick
from ...maths.cross_validation import hold_out, mean_and_standard_error, shuffled
from ...maths.metrics import error_rate
from ...models.base import Classifier
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.titles import model_title
from .axis import spanning
from .chart import Chart
from .figure import Figure, marker_key
from .fitting import checked, is_given
from .observations import Classes, spread
from .style import style
from .validation import draw_series

MAX_ROWS, DEFAULT_COLUMNS = (
    2000,
    16,
)  # the picture is about small training sets, and takes many fits
SIZES = 7


def bias_variance(
    X: Any,
    y: Any,
    models: Any = None,
    *,
    columns: Any = None,
    repeats: Any = None,
    seed: int = 0,
    title: str | None = None,
) -> Figure:
    """The mean error on a held-out quarter, over random splits: by default of LDA and QDA."""
    data = Classes(X, y)
    models = checked([LDA(), QDA()] if models is None else models, Classifier, "QDA()")
    if any(map(is_given, models)):
        raise DiscrimError("bad-parameter", "a given model learns nothing from rows; use LDA()")
    chosen = data.choose(columns, 1, DEFAULT_COLUMNS if columns is None else len(data.names))
    rows = [i for g in data.groups for i in spread(g, -(-len(g) * MAX_ROWS // data.n))]
    frame, labels = data.frame(chosen).take(rows), pick(data.y, rows)
    usual = min(max(200_000 // (len(rows) * len(chosen) * len(data.classes)), 5), 20)
    repeats = parameters.whole("repeats", usual if repeats is None else repeats, least=2)
    seed = parameters.whole("seed", seed, least=0)
    sizes = training_sizes(len(rows) - len(rows) // 4, list(map(len, data.groups)), len(chosen))
    errors: list[dict[int, list[float]]] = [{size: [] for size in sizes} for _ in models]
    for repeat in range(repeats):
        for m, size, error in trial(models, frame, labels, sizes, seed * repeats + repeat):
            errors[m][size].append(error)
    lines = [summary(by_size, repeats) for by_size in errors]
    if not any(lines):
        models[0].fit(frame, labels)  # which says why, if the fault is not in the splits
        raise DiscrimError("too-few-rows", "no model can be fitted on three quarters of the rows")
    gaps = any(len(line) < len(sizes) for line in lines)
    notes = [
        f"Mean and standard error over {repeats} random splits.",
        f"They are drawn from a sample of {len(rows):,} of the {data.n:,} rows."
        * (len(rows) < data.n),
        f"Fitted on {len(chosen)} of the {data.predictors}." * (len(chosen) < len(data.names)),
        "A point is left out where its model could be fitted in under half of the splits." * gaps,
        data.filled_note(chosen),
    ]
    keys = [
        marker_key(style(m), model_title(model) + ("" if line else " (not fitted)"))
        for m, (model, line) in enumerate(zip(models, lines))
    ]
    return Figure(title or "Bias against variance", [chart_of(lines, sizes).panel()], keys, *notes)


def training_sizes(largest: int, counts: Sequence[int], p: int) -> list[int]:
    """In even ratios, from about the least that QDA can be fitted on.

    >>> training_sizes(113, counts=[50, 50, 50], p=4)
    [18, 24, 33, 45, 61, 83, 113]
    """
    K, enough = len(counts), (p + 2) * sum(counts) // min(counts)
    smallest = max(min(enough, largest // 4), 2 * K)
    if largest < 2 * smallest:
        problem = f"a growing training set needs about {6 * K} rows or more for {K} classes"
        raise DiscrimError("too-few-rows", problem)
    return sorted(
        {round(smallest * (largest / smallest) ** (i / (SIZES - 1))) for i in range(SIZES)}
    )


def trial(
    models: Sequence[Classifier], X: Frame, y: Sequence[Any], sizes: Sequence[int], seed: int
) -> Iterator[tuple[int, int, float]]:
    """On one split: (the model's number, the size, the error) wherever the model can be fitted."""
    order = shuffled(y, seed)
    _, test = hold_out(order, len(y) // 4)
    held_out, X_test, y_test = set(test), X.take(test), pick(y, test)
    rest = [i for i in order if i not in held_out]
    for size in sizes:
        _, train = hold_out(rest, size)
        X_train, y_train = X.take(train), pick(y, train)
        for m, model in enumerate(models):
            try:
                yield m, size, error_rate(y_test, model.fit(X_train, y_train).predict(X_test))
            except DiscrimError:
                continue


def summary(errors: dict[int, list[float]], repeats: int) -> list[tuple[float, float, float]]:
    """(log size, mean, standard error)"""
    return [
        (log(size), *mean_and_standard_error(values))
        for size, values in errors.items()
        if len(values) >= max(repeats / 2, 2)
    ]


def chart_of(lines: Sequence[Sequence[tuple[float, float, float]]], sizes: Sequence[int]) -> Chart:
    round_sizes = [m * 10**power for power in range(4) for m in (1, 2, 5)]
    x = spanning("training rows (log scale)", map(log, sizes))
    ticks = [(log(n), str(n)) for n in round_sizes if x.low < log(n) < x.high]
    x = x._replace(given=ticks if len(ticks) > 1 else [(log(n), str(n)) for n in sizes])
    top = max(mean + error for line in lines for _, mean, error in line)
    chart = Chart(x, spanning("held-out error rate", [0, top or 0.1], 0.04))
    for m, line in enumerate(lines):
        if line:
            draw_series(chart, line, style(m), m, len(lines))
    return chart
