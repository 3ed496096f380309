"""The lectures' pictures, drawn from your own data as SVG. docs/plots.md describes each.

>>> from discrim_ref import load_dataset
>>> cars = load_dataset("cars")
>>> densities(cars.X, cars.y)
<Figure: Class densities, weighted by their priors>

A figure shows itself in a notebook, and `figure.save("cars.svg")` writes it to a file.

    one_predictor, decision_regions    what models predict along one predictor, and over two
    data_overview, target_by_level     the data by class; the report's strongest predictors
    performance, validation            how well models predict; folds, tuning and learning curves
    inputs, drawing/                   what the plots share
"""

from .data_overview import box_plots, fisher_axes, scatter_matrix
from .decision_regions import regions
from .drawing.figure import Figure
from .one_predictor import densities, knn_regression, logistic_curve, regression_curves
from .performance import confusion, predictions, roc
from .validation import bias_variance, folds, tuning_curve

__all__ = [
    "Figure",
    "bias_variance",
    "box_plots",
    "confusion",
    "densities",
    "fisher_axes",
    "folds",
    "knn_regression",
    "logistic_curve",
    "predictions",
    "regions",
    "regression_curves",
    "roc",
    "scatter_matrix",
    "tuning_curve",
]
