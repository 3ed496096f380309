"""Which plots apply to a study, and the sentence under each on how to read it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ...errors import DiscrimError
from ...inputs.frame import Frame
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.knn import KNNClassifier
from ...models.regression.logistic import LogisticRegression
from .. import plots
from ..plots.data_overview import DEFAULT_COLUMNS
from ..plots.inputs import RegressionData
from . import markup
from .study import Study

# For each plot: its name, and how to read it.
CAPTIONS: dict[Callable[..., plots.Figure], tuple[str, str]] = {
    plots.folds: (
        "The folds",
        "Each bar is one round: the model is fitted on the analysis set and scored on the "
        "assessment set. The test rows are not used. The scores are the chosen model's.",
    ),
    plots.tuning_curve: (
        "The tuning curve",
        "Towards the left a model follows noise, and towards the right it blurs real detail; "
        "values whose bars overlap are hard to tell apart.",
    ),
    plots.confusion: (
        "The confusion matrix",
        "The diagonal counts the rows that were classified correctly; every other cell is one "
        "kind of mistake.",
    ),
    plots.roc: (
        "The ROC curve",
        "Lowering the cut-off moves up the curve, finding more of a class at the price of more "
        "false alarms; the nearer the top left corner, the better.",
    ),
    plots.predictions: (
        "Predicted against actual",
        "A row above the dashed line was predicted too high, and one below it too low.",
    ),
    plots.scatter_matrix: (
        "The scatter-plot matrix",
        "Each cell has its column's variable across and its row's variable up; a tilted cloud "
        "means that the two are correlated.",
    ),
    plots.fisher_axes: (
        "Fisher's axes",
        "LDA mixes all the predictors into the directions that set the classes furthest apart; "
        "a unit is one standard deviation within a class.",
    ),
    plots.box_plots: (
        "The box plots",
        "A box holds the middle half of a class, split at the median. Boxes that lie apart mark "
        "a useful predictor; boxes of unequal length favour QDA over LDA.",
    ),
    plots.regions: (
        "The decision regions",
        "A new row gets the class of the region it lies in. LDA's classes share one ellipse, so "
        "its borders are straight; QDA's have their own, so they curve; KNN's follow the rows.",
    ),
    plots.densities: (
        "The class densities",
        "At each value the class with the highest curve is the likeliest, so a boundary lies "
        "where the top two cross. The markers underneath are the rows.",
    ),
    plots.logistic_curve: (
        "The logistic curve",
        "A curve is a class's fitted probability, and the prediction changes at each vertical "
        "dashed line. The markers are the rows, with a line for each class.",
    ),
    plots.bias_variance: (
        "Bias against variance",
        "QDA has more to estimate, so it tends to lose on few rows; it overtakes LDA on many "
        "only if the classes really differ in covariance.",
    ),
    plots.regression_curves: (
        "The regression curves",
        "Linear regression draws the straight line with the least squared errors. KNN takes the "
        "mean of the k nearest rows: jagged for a small k, and smoother for a larger one.",
    ),
}


def figure_or_reason(plot: Callable[..., plots.Figure], *arguments: Any, **keywords: Any) -> str:
    """The figure, or the reason that this table cannot have it."""
    name, caption = CAPTIONS[plot]
    try:
        return markup.figure(plot(*arguments, **keywords), caption)
    except DiscrimError as error:
        return markup.text_tag("p", f"{name} cannot be drawn: {error}.", "note remark")


def of_validation(study: Study) -> Iterator[str]:
    comparison = study.comparison
    yield figure_or_reason(plots.folds, comparison.chosen.result, comparison.test.rows)
    tunings = [entry.tuning for entry in comparison.entries if entry.tuning]
    if tunings:
        yield figure_or_reason(plots.tuning_curve, tunings)


def of_test(study: Study) -> Iterator[str]:
    model = study.comparison.model
    if study.regression:
        predicted = model.predict(study.X_test)
        yield figure_or_reason(plots.predictions, study.y_test, predicted, target=study.target)
    else:
        yield figure_or_reason(plots.confusion, study.comparison.test)
        yield figure_or_reason(plots.roc, model, study.X_test, study.y_test)


def of_data(study: Study) -> Iterator[str]:
    if study.regression:
        yield matrix_with_target(study)
        return
    if study.width > 1:
        yield figure_or_reason(plots.scatter_matrix, study.X, study.y)
        yield figure_or_reason(plots.fisher_axes, study.X, study.y, LDA(study.priors))
    yield figure_or_reason(plots.box_plots, study.X, study.y)


def matrix_with_target(study: Study) -> str:
    """The target, beside the predictors that follow it most closely."""
    data = RegressionData(study.X, study.y)
    chosen = sorted(data.ranked[: DEFAULT_COLUMNS - 1]) or [0]
    best = data.frame(chosen)
    frame = Frame([*best.columns, study.y], [*(best.names or ()), study.target])
    figure = plots.scatter_matrix(frame, columns=range(len(chosen) + 1))
    figure.note = f"{figure.note} {data.filled_note(chosen)}".strip()
    if len(chosen) < len(data.names):
        which = f"The target and the {len(chosen)} of {data.predictors} nearest to it."
        figure.note = f"{which} {figure.note}"
    return markup.figure(figure, CAPTIONS[plots.scatter_matrix][1])


def of_models(study: Study) -> Iterator[str]:
    def draw(plot: Callable[..., plots.Figure], *arguments: Any, **keywords: Any) -> str:
        return figure_or_reason(plot, study.X, study.y, *arguments, **keywords)

    if study.regression:
        yield draw(plots.regression_curves, target=study.target)
        return
    gaussian = [LDA(study.priors), QDA(study.priors)]
    decided = partial(draw, positive=study.positive)
    if study.width > 1:
        models = [*gaussian, *study.best(KNNClassifier)]
        chosen = study.comparison.chosen.model
        if chosen.name not in {model.name for model in models}:
            models.append(chosen)
        yield decided(plots.regions, models, threshold=study.threshold)
    yield draw(plots.densities, gaussian)
    for model in study.best(LogisticRegression):
        yield decided(plots.logistic_curve, model, threshold=study.threshold)
    yield draw(plots.bias_variance, gaussian, seed=study.seed)
