"""Curves along one predictor: class densities, the logistic curve, and regressions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import exp, sqrt
from typing import Any

from ...errors import DiscrimError, quote
from ...inputs import parameters
from ...maths.arithmetic import Label
from ...models.base import Classifier, Model, Regressor
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.knn import KNNRegressor
from ...models.regression.linear import LinearRegression
from ...models.regression.logistic import LogisticRegression
from ...models.titles import model_notes, model_title
from .drawing.axis import ChartAxis, axis_spanning
from .drawing.chart import Chart, panel_size
from .drawing.figure import Figure, Panel, line_key, marker_key
from .drawing.style import DASHED, style
from .drawing.svg import INK
from .drawing.text_layout import shorten
from .inputs import (
    ClassificationData,
    RegressionData,
    as_list,
    as_rows,
    checked_models,
    class_keys,
    fitted,
    side_by_side,
)

DENSITIES = "Class densities, weighted by their priors"
BOUNDARY = line_key(INK, "boundary", stroke_dasharray=DASHED)


def densities(
    X: Any, y: Any = None, models: Any = None, *, column: Any = None, title: str | None = None
) -> Figure:
    """π_k f_k(x) for each class, and the boundary. `models` defaults to LDA and QDA.

    Fitted models of one predictor, such as those of `LDA.given`, can stand for X and y.
    """
    if y is None and models is None:
        return densities_without_rows(as_list(X), title or DENSITIES)
    data = ClassificationData(X, y)
    (j,) = data.choose(column, 1, 1)
    models = density_models([LDA(), QDA()] if models is None else models)
    x = data.axis(j, margin=0.35 if data.n < 30 else 0.15)  # with room for the tails
    rows = data.sample.values(data.columns[j])
    draw = partial(density_panel, x=x, rows=rows, panels=len(models))
    panels = side_by_side(models, data.frame([j]), data.y, draw)
    notes = data.refit_note([j], column), data.markers_note([j])
    return Figure(title or DENSITIES, panels, [*data.keys, BOUNDARY], *notes)


def densities_without_rows(models: Sequence[Any], title: str) -> Figure:
    if not models or not all(isinstance(model, Model) for model in models):
        raise DiscrimError("bad-shape", "densities takes X and y, or fitted models alone")
    density_models(models)
    first = models[0]
    for model in models:
        model.require_fit()
        if len(model.predictors_) > 1 or model.levels_ or model.labels_ != first.labels_:
            wanted = "one column of numbers and the same classes"
            raise DiscrimError("bad-shape", f"without X and y, each model must have {wanted}")
    normals = [normal for model in models for normal in means_and_deviations(model)]
    ends = [mu + z * sigma for mu, sigma in normals for z in (-3.5, 3.5)]
    x = axis_spanning(first.features_[0] if first.features_ else "x", ends, margin=0.02)
    panels = [density_panel(model, x, [], len(models)) for model in models]
    return Figure(title, panels, [*class_keys(first.labels_), BOUNDARY])


def density_models(models: Any) -> list[Classifier]:
    models = checked_models(models, Classifier, "QDA()")
    for model in models:
        if not hasattr(model, "log_joint"):
            wanted = "one with densities, such as QDA()"
            raise parameters.refusal("a model for this plot", wanted, model)
    return list(models)


def means_and_deviations(model: Model) -> list[tuple[float, float]]:
    """Each class's mean and standard deviation."""
    if model.dropped_:
        raise DiscrimError("bad-value", f"column {quote(model.predictors_[0])} is constant")
    if not model.class_normals():
        raise DiscrimError("bad-parameter", f"the classes of {model.title} are not normal")
    return [(mu, sqrt(variance)) for (mu,), ((variance,),) in model.class_normals()]


def density_panel(model: Any, x: ChartAxis, rows: Sequence[Sequence[float]], panels: int) -> Panel:
    """Each curve is sampled around its own mean, so that even a narrow peak is smooth."""
    curves, sampled = [], x.steps(400)
    for k, (mu, sigma) in enumerate(means_and_deviations(model)):
        near = [mu + sigma * i / 16 for i in range(-80, 81)]
        xs = [x.low, *[at for at in near if x.low < at < x.high], x.high]
        logs = model.log_joint(as_rows(model, xs))
        curves.append([(at, exp(row[k])) for at, row in zip(xs, logs)])
        sampled += xs
    top = 1.14 * max(height for curve in curves for _, height in curve) or 1.0
    rug = min(0.035 * (len(rows) + 1), 0.25) * top if rows else 0.0
    y = axis_with_rug("prior × density", top, rug)
    chart = Chart(x, y, panel_size(panels), model_title(model))
    for k, curve in enumerate(curves):
        chart.shade([(x.low, 0), *curve, (x.high, 0)], style(k))
        chart.line(curve, style(k).colour)
        chart.markers([max(curve, key=lambda point: point[1])], style(k))
    draw_rug(chart, rows, rug)
    chart.vertical_guides(change_points(partial(predict_at, model), sorted(sampled)))
    return chart.panel()


def axis_with_rug(title: str, top: float, rug: float) -> ChartAxis:
    """An axis with a strip of this height below zero, for the rug."""
    return ChartAxis(title, -rug, top, tickless_share=rug / (rug + top) - 1e-9)


def predict_at(model: Model, xs: Sequence[float], **decision: Any) -> list[Any]:
    return model.answers(as_rows(model, xs), **decision).predictions


def draw_rug(chart: Chart, rows: Sequence[Sequence[float]], rug: float) -> None:
    """A line of markers for each class's rows, below zero."""
    for k, values in enumerate(rows):
        chart.markers([(x, -rug * (k + 1) / (len(rows) + 1)) for x in values], style(k))


def change_points(
    answer: Callable[[Sequence[float]], list[Any]], xs: Sequence[float]
) -> list[float]:
    """Where the answer changes between two of the sorted xs, by bisection.

    >>> [round(x, 6) for x in change_points(lambda xs: [x * x > 2 for x in xs], range(-3, 4))]
    [-1.414214, 1.414214]
    """
    answers, found = answer(xs), []
    for low, high, before, after in zip(xs, xs[1:], answers, answers[1:]):
        if before != after:
            for _ in range(24):
                middle = (low + high) / 2
                low, high = (middle, high) if answer([middle])[0] == before else (low, middle)
            found.append((low + high) / 2)
    return found


def logistic_curve(
    X: Any,
    y: Any,
    model: Any = None,
    *,
    column: Any = None,
    threshold: float | None = None,
    positive: Label = None,
    title: str | None = None,
) -> Figure:
    """The probability of the positive class, and where it passes the threshold (by default ½).

    Of three or more classes each has a curve, unless there is a threshold or a positive class.
    """
    data = ClassificationData(X, y)
    (j,) = data.choose(column, 1, 1)
    every_class = len(data.classes) > 2 and threshold is None and positive is None
    threshold = parameters.share("threshold", 0.5 if threshold is None else threshold)
    k = parameters.positive_class(positive, data.classes)
    model = LogisticRegression() if model is None else model
    (model,) = checked_models([model], Classifier, "QDA()")
    model = fitted(model, data.frame([j]), data.y)
    x, rows = data.axis(j), data.sample.values(data.columns[j])
    xs = x.steps(400)
    curves = [list(zip(xs, p)) for p in zip(*model.answers(as_rows(model, xs)).probabilities)]
    is_default = type(model) is LogisticRegression and not model_notes(model)
    heading = "" if is_default else model_title(model)
    if every_class:
        rug = min(0.04 * (len(rows) + 1), 0.3)
        chart, key = Chart(x, axis_with_rug("probability", 1.16, rug), heading=heading), BOUNDARY
        draw_rug(chart, rows, rug)
        for c, curve in enumerate(curves):
            chart.line(curve, style(c).colour)
            chart.markers([max(curve[8:-8], key=lambda point: point[1])], style(c))
        chart.vertical_guides(change_points(partial(predict_at, model), xs))
    else:
        up = ChartAxis(f"P({shorten(data.classes[k], 200)})", -0.06, 1.16)
        chart = Chart(x, up, heading=heading)
        key = line_key(INK, f"cut-off {threshold:g}", stroke_dasharray=DASHED)
        for c, values in enumerate(rows):
            chart.markers([(value, 1 if c == k else 0) for value in values], style(c))
        chart.line(curves[k], INK)
        chart.guide((x.low, threshold), (x.high, threshold))

        def is_positive(xs: Sequence[float]) -> list[bool]:
            predictions = predict_at(model, xs, threshold=threshold, positive=data.classes[k])
            return [label == data.classes[k] for label in predictions]

        chart.vertical_guides(change_points(is_positive, xs))
    notes = data.refit_note([j], column), data.markers_note([j])
    return Figure(title or "The logistic curve", [chart.panel()], [*data.keys, key], *notes)


def regression_curves(
    X: Any,
    y: Any,
    models: Any = None,
    *,
    column: Any = None,
    target: str = "y",
    title: str | None = None,
) -> Figure:
    """Each model's prediction: by default linear regression, and KNN at k = 1 and about √n."""
    data = RegressionData(X, y)
    (j,) = data.choose(column, 1, 1)
    default = [LinearRegression(), *map(KNNRegressor, default_ks(data.n)[:2])]
    models = checked_models(default if models is None else models, Regressor, "LinearRegression()")
    x = data.axis(j)
    xs, up = x.steps(400), axis_spanning(str(target), data.y)

    def draw(model: Regressor) -> Panel:
        chart = Chart(x, up, panel_size(len(models)), model_title(model))
        chart.markers(*next(data.sample.points(data.columns[j], data.y)))
        chart.line(zip(xs, predict_at(model, xs)), style(5).colour)
        return chart.panel()

    panels = side_by_side(models, data.frame([j]), data.y, draw)
    keys = [marker_key(style(0), "row"), line_key(style(5).colour, "prediction")]
    notes = data.refit_note([j], column), data.markers_note([j])
    return Figure(title or "Regression curves", panels, keys, *notes)


def knn_regression(
    X: Any,
    y: Any,
    k: Any = None,
    *,
    column: Any = None,
    target: str = "y",
    title: str | None = None,
) -> Figure:
    """The prediction at several k: by default 1, about √n and a third of the rows."""
    ks = default_ks(RegressionData(X, y).n) if k is None else as_list(k)
    models, title = list(map(KNNRegressor, ks)), title or "KNN regression"
    return regression_curves(X, y, models, column=column, target=target, title=title)


def default_ks(n: int) -> list[int]:
    """
    >>> default_ks(6), default_ks(234), default_ks(100_000)
    ([1, 2, 4], [1, 15, 78], [1, 30, 300])
    """
    return sorted({1, min(round(n**0.5), 30), min(max(n // 3, 4), n, 300)})
