"""Classifiers of one predictor, as curves: the class densities and the logistic curve."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import exp, sqrt
from typing import Any

from ...errors import DiscrimError, quote
from ...inputs import parameters
from ...maths.arithmetic import Label
from ...models.base import Classifier, Model
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.regression.logistic import LogisticRegression
from ...models.titles import model_notes, model_title
from .axis import Axis, spanning
from .chart import Chart, size_for
from .figure import Figure, Panel, line_key
from .fitting import checked, fitted, normals, points, side_by_side
from .lettering import shorten
from .observations import Classes, class_keys, one_or_more
from .style import DASHED, style
from .svg import INK

DENSITIES = "Class densities, weighted by their priors"
BOUNDARY = line_key(INK, "boundary", stroke_dasharray=DASHED)


def densities(
    X: Any, y: Any = None, models: Any = None, *, column: Any = None, title: str | None = None
) -> Figure:
    """π_k f_k(x) for each class, and the boundary. `models` defaults to LDA and QDA.

    Fitted models of one predictor, such as those of `LDA.given`, can stand for X and y.
    """
    if y is None and models is None:
        return densities_without_rows(one_or_more(X), title or DENSITIES)
    data = Classes(X, y)
    (j,) = data.choose(column, 1, 1)
    models = checked([LDA(), QDA()] if models is None else models, Classifier, "QDA()")
    require_densities(models)
    values = data.columns[j]
    x = spanning(data.names[j], values, margin=0.35 if data.n < 30 else 0.15)  # room for the tails
    rows = [[values[i] for i in group] for group in data.sample.groups]
    panels = side_by_side(
        models, data.frame([j]), data.y, lambda model: density_panel(model, x, rows, len(models))
    )
    notes = data.refit_note([j], column), data.markers_note([j])
    return Figure(title or DENSITIES, panels, [*data.keys, BOUNDARY], *notes)


def densities_without_rows(models: Sequence[Any], title: str) -> Figure:
    if not models or not all(isinstance(model, Model) for model in models):
        raise DiscrimError("bad-shape", "densities takes X and y, or fitted models alone")
    checked(models, Classifier, "QDA()")
    require_densities(models)
    first = models[0]
    for model in models:
        model.require_fit()
        if len(model.predictors_) > 1 or model.levels_ or model.labels_ != first.labels_:
            problem = (
                "without X and y, each model must have one column of numbers and the same classes"
            )
            raise DiscrimError("bad-shape", problem)
    ends = [mu + z * sigma for model in models for mu, sigma in bells(model) for z in (-3.5, 3.5)]
    x = spanning(first.features_[0] if first.features_ else "x", ends, margin=0.02)
    panels = [density_panel(model, x, [], len(models)) for model in models]
    return Figure(title, panels, [*class_keys(first.labels_), BOUNDARY])


def require_densities(models: Sequence[Model]) -> None:
    for model in models:
        if not hasattr(model, "log_joint"):
            raise parameters.refusal(
                "a model for this plot", "one with densities, such as QDA()", model
            )


def bells(model: Any) -> list[tuple[float, float]]:
    """Each class's mean and standard deviation."""
    if model.dropped_:
        raise DiscrimError("bad-value", f"column {quote(model.predictors_[0])} is constant")
    return [(mu, sqrt(variance)) for (mu,), ((variance,),) in normals(model)]


def density_panel(model: Any, x: Axis, rows: Sequence[Sequence[float]], panels: int) -> Panel:
    """Each curve is sampled around its own mean, so that even a narrow peak is smooth."""
    curves, sampled = [], x.steps(400)
    for k, (mu, sigma) in enumerate(bells(model)):
        near = [mu + sigma * i / 16 for i in range(-80, 81)]
        xs = [x.low, *[at for at in near if x.low < at < x.high], x.high]
        curves.append(
            [(at, exp(logs[k])) for at, logs in zip(xs, model.log_joint(points(model, xs)))]
        )
        sampled += xs
    top = 1.14 * max(height for curve in curves for _, height in curve) or 1.0
    strip = min(0.035 * (len(rows) + 1), 0.25) * top * bool(rows)  # below zero, for the rows
    up = Axis("prior × density", -strip, top, bare=strip / (strip + top) - 1e-9)
    chart = Chart(x, up, size_for(panels), model_title(model))
    for k, curve in enumerate(curves):
        chart.shade([(x.low, 0), *curve, (x.high, 0)], style(k))
        chart.line(curve, style(k).colour)
        chart.markers([max(curve, key=lambda point: point[1])], style(k))
    draw_rows(chart, rows, strip)
    chart.cuts(changes(lambda xs: model.answers(points(model, xs)).predictions, sorted(sampled)))
    return chart.panel()


def draw_rows(chart: Chart, rows: Sequence[Sequence[float]], strip: float) -> None:
    """A line of markers for each class, below zero."""
    for k, values in enumerate(rows):
        chart.markers([(x, -strip * (k + 1) / (len(rows) + 1)) for x in values], style(k))


def changes(answer: Callable[[Sequence[float]], Sequence[Any]], xs: Sequence[float]) -> list[float]:
    """Where the answer changes between two of the sorted xs, by halving the gap.

    >>> [round(x, 6) for x in changes(lambda xs: [x * x > 2 for x in xs], range(-3, 4))]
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
    data = Classes(X, y)
    (j,) = data.choose(column, 1, 1)
    every_class = len(data.classes) > 2 and threshold is None and positive is None
    threshold = parameters.share("threshold", 0.5 if threshold is None else threshold)
    k = parameters.positive_class(positive, data.classes)
    (model,) = checked([LogisticRegression() if model is None else model], Classifier, "QDA()")
    model = fitted(model, data.frame([j]), data.y)
    x, rows = data.axis(j), [[data.columns[j][i] for i in group] for group in data.sample.groups]
    xs = x.steps(400)
    curves = [list(zip(xs, p)) for p in zip(*model.answers(points(model, xs)).probabilities)]
    heading = model_title(model) * bool(model_notes(model) or type(model) is not LogisticRegression)
    if every_class:
        strip = min(0.04 * (len(rows) + 1), 0.3)
        up = Axis("probability", -strip, 1.16, bare=strip / (strip + 1.16) - 1e-9)
        chart, key = Chart(x, up, heading=heading), BOUNDARY
        draw_rows(chart, rows, strip)
        for c, curve in enumerate(curves):
            chart.line(curve, style(c).colour)
            chart.markers([max(curve[8:-8], key=lambda point: point[1])], style(c))
        chart.cuts(changes(lambda xs: model.answers(points(model, xs)).predictions, xs))
    else:
        up = Axis(f"P({shorten(data.classes[k], 200)})", -0.06, 1.16)
        chart = Chart(x, up, heading=heading)
        key = line_key(INK, f"cut-off {threshold:g}", stroke_dasharray=DASHED)
        for c, values in enumerate(rows):
            chart.markers([(value, c == k) for value in values], style(c))
        chart.line(curves[k], INK)
        chart.guide((x.low, threshold), (x.high, threshold))

        def is_positive(xs: Sequence[float]) -> list[bool]:
            label = data.classes[k]
            return [
                c == label for c in model.answers(points(model, xs), threshold, label).predictions
            ]

        chart.cuts(changes(is_positive, xs))
    notes = data.refit_note([j], column), data.markers_note([j])
    return Figure(title or "The logistic curve", [chart.panel()], [*data.keys, key], *notes)
