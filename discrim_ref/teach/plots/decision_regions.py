"""What each model predicts over the plane of two predictors."""

from __future__ import annotations

from collections.abc import Sequence
from math import cos, sin, sqrt, tau
from typing import Any

from ...inputs import parameters
from ...inputs.checks import class_numbers
from ...maths.arithmetic import Label, Matrix, Vector
from ...models.base import Classifier
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.knn import KNNClassifier
from ...models.titles import model_title, threshold_line
from .drawing import svg
from .drawing.chart import Chart, panel_size
from .drawing.contours import outlines
from .drawing.figure import Figure, LegendKey, Panel
from .drawing.style import style
from .drawing.svg import GREY, Point
from .inputs import ClassificationData, as_rows, checked_models, side_by_side

RADIUS = 2.4477  # the Mahalanobis distance within which 95% of a normal in two dimensions lies
ELLIPSE = LegendKey(
    svg.element("ellipse", rx=9, ry=5, fill="none", stroke=GREY), "95% of a fitted class"
)


def regions(
    X: Any,
    y: Any,
    models: Any = None,
    *,
    columns: Any = None,
    threshold: float | None = None,
    positive: Label = None,
    title: str | None = None,
) -> Figure:
    """Decision regions, with the data and the covariance ellipses: by default of LDA, QDA, KNN."""
    data = ClassificationData(X, y)
    across, up = pair = best_pair(data) if columns is None else data.choose(columns, 2, 2)
    positive = data.classes[parameters.positive_class(positive, data.classes)]
    threshold = None if threshold is None else parameters.share("threshold", threshold)
    default = [LDA(), QDA(), KNNClassifier(min(5, (data.n + 1) // 2), standardize=True)]
    models = checked_models(default if models is None else models, Classifier, "QDA()")
    x_axis, y_axis, keys = data.axis(across), data.axis(up), list(data.keys)

    def draw(model: Classifier) -> Panel:
        chart = Chart(x_axis, y_axis, panel_size(len(models)), model_title(model))
        shade_regions(chart, model.set_threshold(threshold, positive))
        for places, marker in data.sample.points(data.columns[across], data.columns[up]):
            chart.markers(places, marker)
        for k, normal in enumerate(() if model.dropped_ else model.class_normals()):
            outline = ellipse(*normal)
            chart.line(outline, "#ffffff", 3, stroke_opacity=".7")
            chart.line(outline, style(k).colour, 1.5)
            if ELLIPSE not in keys:
                keys.append(ELLIPSE)
        return chart.panel()

    panels = side_by_side(models, data.frame(pair), data.y, draw)
    notes = data.refit_note(pair, columns), threshold_line(threshold, positive)
    return Figure(title or "Decision regions", panels, keys, *notes, data.markers_note(pair))


def best_pair(data: ClassificationData) -> list[int]:
    """The best column, and the next best that is not just the same one in other units."""
    default = data.choose(None, 2, 2)
    first, *others = data.ranked
    for j in others[:10]:
        if not are_collinear(data.columns[first], data.columns[j], data.sample.rows):
            return sorted([first, j])
    return default


def are_collinear(xs: Sequence[float], ys: Sequence[float], rows: Sequence[int]) -> bool:
    low, high = min(rows, key=xs.__getitem__), max(rows, key=xs.__getitem__)
    run, rise = xs[high] - xs[low], ys[high] - ys[low]
    residuals = [(ys[i] - ys[low]) * run - (xs[i] - xs[low]) * rise for i in rows]
    return max(map(abs, residuals)) < 0.01 * abs(run * rise)


def shade_regions(chart: Chart, model: Classifier) -> None:
    """Tint the whole area by the class that `predict` gives."""
    area = chart.area

    def classify(places: Sequence[Point]) -> list[int]:
        X = as_rows(model, [area.x.at(u) for u, _ in places], [area.y.at(v) for _, v in places])
        return class_numbers(model.labels_, model.answers(X).predictions)

    for k, loops in outlines(classify).items():
        lines = [svg.simplified([area.at(*p) for p in loop], 0.25) for loop in loops]
        d, fill = "".join(map(svg.path_through, lines)), style(k).tint()
        edge = {"stroke": GREY, "stroke_width": 0.8, "stroke_linejoin": "round"}
        chart.drawn.append(svg.element("path", d=d, fill=fill, fill_rule="evenodd", **edge))


def ellipse(mu: Vector, sigma: Matrix) -> list[Point]:
    """μ + Lz for z on a circle: L turns a round normal into one with the covariance LLᵀ."""
    a = sqrt(sigma[0][0])
    b = sigma[1][0] / a
    c = sqrt(max(sigma[1][1] - b * b, 0))
    circle = [(RADIUS * cos(tau * i / 96), RADIUS * sin(tau * i / 96)) for i in range(97)]
    return [(mu[0] + a * u, mu[1] + b * u + c * v) for u, v in circle]
