"""Which plots apply to a study, and the sentence under each on how to read it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

from ...errors import DiscrimError
from ...inputs.frame import Frame, pick
from ...inputs.parameters import positive_class
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.knn import KNNClassifier
from ...models.regression.logistic import LogisticRegression
from ...selection.predictor_strength import most_telling
from ...selection.tune import Tuning
from .. import plots
from ..plots.data_overview import DEFAULT_COLUMNS, columns_note
from ..plots.inputs import RegressionData, column_names, stratified_sample
from ..plots.target_by_level import target_by_level
from ..plots.validation import has_score_for_each_fold, is_finite
from . import markup
from .study import Study

MAX_FITTED_ROWS = 5000  # for the two pictures whose fits are slow
MAX_CURVES = 12  # The curves of more classes than this hide each other.
MAX_FLAT_POINTS = 3  # A flat tuning curve with more points than this is still worth seeing.

# For each plot: its name, and how to read it.
CAPTIONS: dict[Callable[..., plots.Figure], tuple[str, str]] = {
    plots.folds: (
        "The folds",
        "Each bar is one round: the model is fitted on the analysis set and scored on the "
        "assessment set. The test rows are not used. The scores are the chosen model's.",
    ),
    plots.tuning_curve: (
        "The tuning curve",
        "With a small k or ridge a model follows noise, and with a large one it blurs real detail; "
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
    target_by_level: (
        "The strongest predictors",
        "These predictors tell most about the target, each taken alone, with the strongest first. "
        "The more the rows of a panel differ, the more its predictor tells.",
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


def figure_or_reason(
    plot: Callable[..., plots.Figure], *arguments: Any, note: str = "", **keywords: Any
) -> str:
    """The figure, with any further note, or the reason that this table cannot have it."""
    name, caption = CAPTIONS[plot]
    try:
        figure = plot(*arguments, **keywords)
    except DiscrimError as error:
        return markup.text_tag("p", f"{name} cannot be drawn: {error}.", "note remark")
    figure.note = f"{note} {figure.note}".strip()
    return markup.figure(figure, caption)


def from_sample(
    study: Study, plot: Callable[..., plots.Figure], *arguments: Any, **keywords: Any
) -> str:
    """The same for a plot of X and y, which gets only a sample of a large table."""
    X, y, note = study.X, study.y, ""
    if len(y) > MAX_FITTED_ROWS:
        rows = stratified_sample(y, MAX_FITTED_ROWS)
        note = f"This picture uses {len(rows):,} of the {len(y):,} rows."
        X, y = X.take(rows), pick(y, rows)
    return figure_or_reason(plot, X, y, *arguments, note=note, **keywords)


def of_validation(study: Study) -> Iterator[str]:
    comparison = study.comparison
    result = comparison.chosen.result
    if has_score_for_each_fold(result):
        yield figure_or_reason(plots.folds, result, comparison.test.rows)
    tunings = [along_threshold(entry.tuning) for entry in comparison.entries if entry.tuning]
    if tunings := list(filter(is_worth_drawing, tunings)):
        yield figure_or_reason(plots.tuning_curve, tunings)


def along_threshold(tuning: Tuning) -> Tuning:
    """If the threshold was tuned, only its curve at the chosen values of the other parameters."""
    if "threshold" not in tuning.best_params:
        return tuning
    curve, chosen = copy(tuning), {**tuning.best_params, "threshold": None}
    curve.results = [(p, r) for p, r in tuning.results if {**p, "threshold": None} == chosen]
    return curve


def is_worth_drawing(tuning: Tuning) -> bool:
    """Not if it has only a few points, and all their error bars overlap."""
    points = [result for _, result in tuning.results if is_finite(result)]
    if len(points) > MAX_FLAT_POINTS:
        return True
    return any(
        a.mean - a.standard_error > b.mean + b.standard_error for a in points for b in points
    )


def of_test(study: Study) -> Iterator[str]:
    model = study.comparison.model
    if study.regression:
        predicted = model.predict(study.X_test)
        yield figure_or_reason(plots.predictions, study.y_test, predicted, target=study.target)
    else:
        yield figure_or_reason(plots.confusion, study.comparison.test)
        yield figure_or_reason(plots.roc, model, study.X_test, study.y_test)


def of_data(study: Study) -> Iterator[str]:
    yield strongest_predictors(study)
    if study.regression:
        yield matrix_with_target(study)
        return
    if study.width > 1:
        yield figure_or_reason(plots.scatter_matrix, study.X, study.y)
        yield from_sample(study, plots.fisher_axes, LDA(study.priors))
    yield figure_or_reason(plots.box_plots, study.X, study.y)


def strongest_predictors(study: Study) -> str:
    """Empty if all the predictors are numbers, and the scatter-plot matrix has room for them."""
    X, y, rows = study.X, study.y, study.comparison.train_rows
    room = DEFAULT_COLUMNS - 1 if study.regression else DEFAULT_COLUMNS
    if study.width <= room and not X.levels:
        return ""
    columns = dict(zip(column_names(X), X.columns))
    if len(columns) > 1:
        telling = most_telling(X.take(rows), pick(y, rows), study.regression)
        columns = {name: columns[name] for name, share in telling if share > 0}
    if not columns:
        return ""
    return figure_or_reason(target_by_level, columns, y, study.target, study.regression)


def matrix_with_target(study: Study) -> str:
    """The target, beside the measurements that follow it most closely."""
    data = RegressionData(study.X, study.y)
    chosen = sorted(data.ranked[: DEFAULT_COLUMNS - 1]) or [0]
    frame = Frame([*pick(data.columns, chosen), study.y], [*pick(data.names, chosen), study.target])
    which = columns_note(data, chosen, None) if data.ranked else ""
    note = f"{which} {data.filled_note(chosen)}".strip()
    return figure_or_reason(plots.scatter_matrix, frame, columns=range(len(chosen) + 1), note=note)


def decision_of(model: Any) -> dict[str, Any]:
    """Its threshold and positive class, if either is unusual, as keywords for a plot."""
    if model.threshold_ is None and model.positive_index() == positive_class(None, model.labels_):
        return {}
    return {"threshold": model.threshold_, "positive": model.positive_}


def of_models(study: Study) -> Iterator[str]:
    X, y = study.X, study.y
    if study.regression:
        yield figure_or_reason(plots.regression_curves, X, y, target=study.target)
        return
    gaussian = [LDA(study.priors), QDA(study.priors)]
    decision = decision_of(study.comparison.model)
    if study.width > 1:
        models = [*gaussian, *study.best(KNNClassifier)]
        chosen = study.comparison.chosen.model
        if chosen.name not in {model.name for model in models}:
            models.append(chosen)
        yield figure_or_reason(plots.regions, X, y, models, **decision)
    has_few_classes = len(set(y)) <= MAX_CURVES
    if has_few_classes:
        yield figure_or_reason(plots.densities, X, y, gaussian)
        for model in study.best(LogisticRegression):
            yield from_sample(study, plots.logistic_curve, model, **decision)
    else:
        remark = "The class densities and the logistic curve are left out: too many would overlap."
        yield markup.text_tag("p", remark, "note remark")
    if study.X.time:  # the last picture needs random splits
        return
    repeats = None if has_few_classes else 3  # each takes time in proportion to the classes
    yield figure_or_reason(plots.bias_variance, X, y, gaussian, repeats=repeats, seed=study.seed)
