"""Plots of resampling: the tuning curve, the folds, and learning curves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from math import isfinite, log
from typing import Any

from ...errors import DiscrimError
from ...inputs import checks, parameters
from ...inputs.frame import Frame, pick
from ...maths.cross_validation import hold_out, mean_and_standard_error, shuffled
from ...maths.metrics import error_rate
from ...models import titles
from ...models.base import Classifier
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.titles import model_title
from ...selection.cross_validate import CrossValidation
from ...selection.groups import Grouping, grouping
from ...selection.splits import HISTORY, split_rows
from ...selection.tune import Tuning
from ...text import count
from .drawing import svg
from .drawing.axis import ChartAxis, axis_spanning
from .drawing.chart import LARGE_PANEL, Chart, panel_size, ring
from .drawing.figure import Figure, LegendKey, Panel, marker_key, patch_key
from .drawing.style import MarkerStyle, style
from .drawing.svg import GREY
from .drawing.text_layout import shorten, width
from .inputs import (
    MAX_CLASSES,
    ClassificationData,
    as_list,
    checked_models,
    stratified_sample,
    systematic_sample,
)

Bars = Sequence[tuple[float, float, float]]  # (x, mean, standard error)
Series = dict[str, list[tuple[Any, CrossValidation]]]  # by name: each value and its result
ANALYSIS, ASSESSMENT, TEST = style(0).tint(0.3), style(5).colour, "#8c8c8c"
MAX_FOLDS, MAX_CANDIDATES = 12, 200  # that are drawn
MAX_LEARNING_ROWS, MAX_LEARNING_COLUMNS = 2000, 16  # A learning curve takes many fits.
SIZES = 7  # of training set
POINTS_LEFT_OUT = "A point is left out where its model could be fitted in under half of the splits."


def tuning_curve(tuning: Any, *, title: str | None = None) -> Figure:
    """Each candidate's mean score and standard error, from `tune`'s result or a list of them.

    Tunings of the same parameters by the same metric share a panel.
    """
    tunings = as_list(tuning)
    if not tunings or not all(isinstance(t, Tuning) for t in tunings):
        raise parameters.refusal("tuning", "the result of tune(), or a list of them", tuning)
    alike: dict[tuple[str, ...], list[Tuning]] = {}
    for t in tunings:
        alike.setdefault((t.best.metric, *t.best_params), []).append(t)
    keys: list[LegendKey] = []
    panels = [tuning_panel(group, panel_size(len(alike)), keys) for group in alike.values()]
    failed = sum(not is_finite(result) for t in tunings for _, result in t.results)
    notes = ["The bars reach one standard error each way."]
    if failed:
        notes.append(f"{count(failed, 'candidate')} without a finite score: not drawn.")
    if any(values_tried([t], name) > MAX_CANDIDATES for t in tunings for name in t.best_params):
        notes.append(f"Of more than {MAX_CANDIDATES} candidates on a curve, a sample is marked.")
    return Figure(title or "Tuning curve", panels, [*keys, LegendKey(ring(0, 0), "chosen")], *notes)


def tuning_panel(tunings: Sequence[Tuning], size: tuple[int, int], keys: list[LegendKey]) -> Panel:
    """The x axis is the parameter with the most values. Each curve adds its key to `keys`."""
    best = tunings[0].best
    name = max(tunings[0].best_params, key=lambda name: values_tried(tunings, name))
    series = series_of(tunings, name)
    x, place = candidates_axis(name, [value for pairs in series.values() for value, _ in pairs])
    results = [result for pairs in series.values() for _, result in pairs]
    ends = [r.mean + side * r.standard_error for r in results for side in (-1, 1)]
    chart = Chart(x, axis_spanning(best.measure.title_for(best.positive), ends), size)
    for k, (label, pairs) in enumerate(series.items()):
        bars = sorted((place[repr(value)], r.mean, r.standard_error) for value, r in pairs)
        draw_series(chart, bars, style(len(keys)), k, len(series))
        keys.append(marker_key(style(len(keys)), label))
    for t in filter(lambda t: is_finite(t.best), tunings):
        chart.ring((place[repr(t.best_params[name])], t.best.mean))
    return chart.panel()


def values_tried(tunings: Sequence[Tuning], name: str) -> int:
    return len({repr(params[name]) for tuning in tunings for params, _ in tuning.results})


def is_finite(result: CrossValidation) -> bool:
    return not result.error and isfinite(result.mean)


def series_of(tunings: Sequence[Tuning], name: str) -> Series:
    """A series for each tuning, and for each combination of the other parameters."""
    series: Series = {}
    for i, tuning in enumerate(tunings):
        title = titles.model_title(tuning.best.model, tuning.best_params)
        if any(label == title or label.startswith(title + ":") for label in series):
            title += f" #{i + 1}"
        for params, result in tuning.results:
            others = titles.params_text({n: value for n, value in params.items() if n != name})
            if is_finite(result):
                label = f"{title}: {others}" if others else title
                series.setdefault(label, []).append((params[name], result))
    if not series:
        raise DiscrimError("bad-value", "no candidate has a finite score")
    if len(series) > MAX_CLASSES:
        raise DiscrimError("too-large", f"{len(series):,} curves are too many; use a smaller grid")
    return series


def candidates_axis(name: str, values: Sequence[Any]) -> tuple[ChartAxis, dict[str, float]]:
    """The axis, and each value's place. Values such as 0.01, 1, 100 are spaced evenly."""
    values = list({repr(value): value for value in values}.values())
    if all(checks.is_number(value) and not isinstance(value, bool) for value in values):
        values.sort()
        gaps = [b - a for a, b in zip(values, values[1:])]
        if len(values) > 15 or (gaps and max(gaps) < 5 * min(gaps)):
            integers = all(isinstance(value, int) for value in values)
            axis = axis_spanning(name, values, 0.04)._replace(integer_ticks=integers)
            return axis, {repr(value): value for value in values}
    ticks = [(float(i), shorten(titles.value_text(value), 90)) for i, value in enumerate(values)]
    axis = ChartAxis(name, -0.5, len(values) - 0.5, fixed_ticks=ticks)
    return axis, {repr(value): i for i, value in enumerate(values)}


def draw_series(chart: Chart, bars: Bars, marker: MarkerStyle, k: int, total: int) -> None:
    """Means with error bars. Series k is shifted sideways a little, so that no bars overlap."""
    area = chart.area
    shift = (k - (total - 1) / 2) * min(3, 8 / total) * (area.x.high - area.x.low) / area.width
    bars = [(x + shift, y, error) for x, y, error in bars]
    marked = [bars[i] for i in systematic_sample(range(len(bars)), MAX_CANDIDATES)]
    chart.error_bars(marked, marker.colour)
    chart.line([bar[:2] for bar in bars], marker.colour, 1.6)
    chart.markers([bar[:2] for bar in marked], marker)


def folds(folds: Any, test_rows: int = 0, *, title: str | None = None) -> Figure:
    """The analysis and assessment sets, from `cross_validate`'s result or each row's fold.

    `test_rows` adds the rows that were set aside beforehand.
    """
    result = folds if isinstance(folds, CrossValidation) else None
    if result and result.scores and not has_score_for_each_fold(result):
        problem = (
            f"the scores of {result.plan.title} are not one for each fold, and cannot be drawn"
        )
        raise DiscrimError("bad-parameter", problem)
    is_forward = bool(result and result.plan.forward)
    sizes = Counter(checks.labels(result.plan.fold_of if result else folds, None, "folds"))
    history = sizes.pop(HISTORY) if is_forward else 0
    test_rows = parameters.whole("test_rows", test_rows, least=0)
    names = checks.sorted_labels(list(sizes))
    if len(names) < 2:
        raise DiscrimError("bad-parameter", "all rows are in one fold; there must be two or more")
    edges = list(accumulate([sizes[name] for name in names], initial=history))
    scores = []
    if result:
        scores = [result.measure.text(score) for score in result.scores[: len(names)]]
        names = list(map(result.plan.label, range(len(names))))
    labels = [shorten(f"fold {name}", 110) for name in names]
    panel = fold_bars(labels, edges, test_rows, scores)
    keys = [patch_key(ANALYSIS, "analysis set"), patch_key(ASSESSMENT, "assessment set")]
    if test_rows:
        keys.append(patch_key(TEST, "test rows"))
    notes = [f"The {edges[-1]:,} rows of the {len(names):,} folds are drawn in order of fold."]
    if is_forward:
        notes = [f"The {edges[-1]:,} rows are drawn in time order. Only earlier rows train."]
    if result and scores:
        metric, repeats = result.measure.title_for(result.positive), result.plan.repeats
        notes.append(f"On the right: each fold's {metric}.")
        if len(repeats) > 1:
            notes.append(f"This is the first of {len(repeats):,} repeats.")
    return Figure(title or "The folds", [panel], keys, *notes)


def has_score_for_each_fold(result: CrossValidation) -> bool:
    """`compare` may score one set of held-out rows instead, or pass over a fold."""
    every_row_has_fold = len(result.folds) == len(result.plan.y)
    folds = len(result.plan.rows) * len(result.plan.repeats)
    return every_row_has_fold and len(result.scores) == folds


def fold_bars(labels: list[str], edges: list[int], test_rows: int, scores: list[str]) -> Panel:
    """A bar for each fold. If there are many, only for the first few and the last.

    Folds in time order start after some rows that only train, and each bar ends with its fold.
    """
    shown: list[int | None] = list(range(len(labels)))
    if len(shown) > MAX_FOLDS:
        shown[MAX_FOLDS - 2 : -1] = [None]
    left = max(width(labels[f]) for f in shown if f is not None) + 10
    right = LARGE_PANEL[0] - (max(map(width, scores)) + 12 if scores else 2)
    scale = (right - left) / (edges[-1] + test_rows)
    pitch, parts = min(300 / len(shown), 34), []
    for row, f in enumerate(shown):
        y = 6 + (row + 0.5) * pitch
        parts.append(svg.text(left - 8, y, "…" if f is None else labels[f], anchor="end"))
        if f is None:
            continue
        spans = [(0, edges[f if edges[0] else -1], ANALYSIS), (edges[f], edges[f + 1], ASSESSMENT)]
        if test_rows:
            spans.append((edges[-1], edges[-1] + test_rows, TEST))
        for a, b, colour in spans:
            box = left + a * scale, y - pitch / 2 + 3, max((b - a) * scale - 1, 1.5), pitch - 6
            parts.append(svg.rectangle(*box, colour))
        if scores:
            parts.append(svg.text(right + 8, y, scores[f], anchor="start", fill=GREY))
    return Panel("".join(parts), LARGE_PANEL[0], len(shown) * pitch + 12)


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
    """The mean error on a held-out quarter, over random splits: by default of LDA and QDA.

    Groups and copies are drawn whole.
    """
    data = ClassificationData(X, y)
    together = grouping(X, data.y, None)
    if together.in_time:
        problem = "it needs random splits, which would flatter rows in time order"
        raise DiscrimError("bad-parameter", f"{problem}; read the table with --time none")
    models = checked_models([LDA(), QDA()] if models is None else models, Classifier, "QDA()")
    if any(model.is_given for model in models):
        raise DiscrimError("bad-parameter", "a given model learns nothing from rows; use LDA()")
    chosen = data.choose(columns, 1, MAX_LEARNING_COLUMNS if columns is None else len(data.names))
    rows = stratified_sample(data.y, MAX_LEARNING_ROWS)
    frame, labels = data.frame(chosen).take(rows), pick(data.y, rows)
    default = min(max(200_000 // (len(rows) * len(chosen) * len(data.classes)), 5), 20)
    repeats = parameters.whole("repeats", default if repeats is None else repeats, least=2)
    seed = parameters.whole("seed", seed, least=0)
    sizes = training_sizes(len(rows) - len(rows) // 4, list(map(len, data.groups)), len(chosen))
    errors: list[dict[int, list[float]]] = [{size: [] for size in sizes} for _ in models]
    for repeat in range(repeats):
        test, trains = nested_splits(labels, sizes, seed * repeats + repeat, together.take(rows))
        for m, size, error in split_errors(models, frame, labels, test, trains):
            errors[m][size].append(error)
    lines = [learning_curve(by_size, repeats) for by_size in errors]
    if not any(lines):
        models[0].fit(frame, labels)  # raises the real reason, if the splits are not at fault
        raise DiscrimError("too-few-rows", "no model can be fitted on three quarters of the rows")
    notes = [f"Mean and standard error over {repeats} random splits."]
    if together.labels:
        notes.append("Groups are kept whole, so the sizes are approximate.")
    if len(rows) < data.n:
        notes.append(f"They are drawn from a sample of {len(rows):,} of the {data.n:,} rows.")
    if len(chosen) < len(data.names):
        notes.append(f"Fitted on {len(chosen)} of the {data.predictors}.")
    if any(len(line) < len(sizes) for line in lines):
        notes.append(POINTS_LEFT_OUT)
    notes.append(data.filled_note(chosen))
    keys = [
        marker_key(style(m), model_title(model) + ("" if line else " (not fitted)"))
        for m, (model, line) in enumerate(zip(models, lines))
    ]
    return Figure(title or "Bias against variance", [learning_panel(lines, sizes)], keys, *notes)


def training_sizes(largest: int, counts: Sequence[int], p: int) -> list[int]:
    """Sizes in geometric progression, from about the fewest rows that QDA can be fitted on.

    >>> training_sizes(113, counts=[50, 50, 50], p=4)
    [18, 24, 33, 45, 61, 83, 113]
    """
    K, enough = len(counts), (p + 2) * sum(counts) // min(counts)
    smallest = max(min(enough, largest // 4), 2 * K)
    if largest < 2 * smallest:
        problem = f"a growing training set needs about {6 * K} rows or more for {K} classes"
        raise DiscrimError("too-few-rows", problem)
    ratio = largest / smallest
    return sorted({round(smallest * ratio ** (i / (SIZES - 1))) for i in range(SIZES)})


def nested_splits(
    y: Sequence[Any], sizes: Sequence[int], seed: int, together: Grouping
) -> tuple[Sequence[int], dict[int, Sequence[int]]]:
    """A test quarter, and from the other rows a training set of about each size."""
    if together.labels is None:
        order = shuffled(y, seed)
        _, test = hold_out(order, len(y) // 4)
        held_out = set(test)
        rest = [i for i in order if i not in held_out]
        return test, {size: hold_out(rest, size)[1] for size in sizes}
    rest, test = split_rows(y, 1 / 4, seed, True, together)
    trains: dict[int, Sequence[int]] = dict.fromkeys(sizes, rest)
    for size in [size for size in sizes if size < len(rest)]:
        _, chosen = split_rows(pick(y, rest), size / len(rest), seed, True, together.take(rest))
        trains[size] = pick(rest, chosen)
    return test, trains


def split_errors(
    models: Sequence[Classifier],
    X: Frame,
    y: Sequence[Any],
    test: Sequence[int],
    trains: Mapping[int, Sequence[int]],
) -> Iterator[tuple[int, int, float]]:
    """On one split: (the model's number, the size, the error) wherever the model can be fitted."""
    X_test, y_test = X.take(test), pick(y, test)
    for size, train in trains.items():
        X_train, y_train = X.take(train), pick(y, train)
        for m, model in enumerate(models):
            try:
                yield m, size, error_rate(y_test, model.fit(X_train, y_train).predict(X_test))
            except DiscrimError:
                continue


def learning_curve(errors: dict[int, list[float]], repeats: int) -> Bars:
    """(log size, mean error, standard error) for each size that was fitted often enough."""
    return [
        (log(size), *mean_and_standard_error(values))
        for size, values in errors.items()
        if len(values) >= max(repeats / 2, 2)
    ]


def learning_panel(lines: Sequence[Bars], sizes: Sequence[int]) -> Panel:
    round_sizes = [m * 10**power for power in range(4) for m in (1, 2, 5)]
    x = axis_spanning("training rows (log scale)", map(log, sizes))
    ticks = [(log(n), str(n)) for n in round_sizes if x.low < log(n) < x.high]
    x = x._replace(fixed_ticks=ticks if len(ticks) > 1 else [(log(n), str(n)) for n in sizes])
    top = max(mean + error for line in lines for _, mean, error in line)
    chart = Chart(x, axis_spanning("held-out error rate", [0, top or 0.1], 0.04))
    for m, line in enumerate(lines):
        if line:
            draw_series(chart, line, style(m), m, len(lines))
    return chart.panel()
