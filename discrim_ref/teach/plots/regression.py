"""Regression on one predictor: each model's prediction as a curve through the rows."""

from __future__ import annotations

from typing import Any

from ...models.base import Regressor
from ...models.knn import KNNRegressor
from ...models.regression.linear import LinearRegression
from ...models.titles import model_title
from .axis import spanning
from .chart import Chart, size_for
from .figure import Figure, Panel, line_key, marker_key
from .fitting import checked, points, side_by_side
from .observations import Numbers, one_or_more
from .style import style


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
    data = Numbers(X, y)
    (j,) = data.choose(column, 1, 1)
    usual = [LinearRegression(), *map(KNNRegressor, usual_ks(data.n)[:2])]
    models = checked(usual if models is None else models, Regressor, "LinearRegression()")
    x = data.axis(j)
    xs, up = x.steps(400), spanning(str(target), data.y)

    def draw(model: Regressor) -> Panel:
        chart = Chart(x, up, size_for(len(models)), model_title(model))
        chart.markers(*next(data.sample.points(data.columns[j], data.y)))
        chart.line(zip(xs, model.answers(points(model, xs)).predictions), style(5).colour)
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
    ks = usual_ks(Numbers(X, y).n) if k is None else one_or_more(k)
    models, title = list(map(KNNRegressor, ks)), title or "KNN regression"
    return regression_curves(X, y, models, column=column, target=target, title=title)


def usual_ks(n: int) -> list[int]:
    """
    >>> usual_ks(6), usual_ks(234), usual_ks(100_000)
    ([1, 2, 4], [1, 15, 78], [1, 30, 300])
    """
    return sorted({1, min(round(n**0.5), 30), min(max(n // 3, 4), n, 300)})
