"""`explain`: one prediction, step by step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from ...errors import DiscrimError
from ...inputs import parameters
from ...maths import knn, lda, least_squares, logistic, naive_bayes, probability, qda
from ...maths.arithmetic import Label
from ...maths.exact import long_decimals
from ...models.base import Classifier, Model
from ...models.titles import model_title
from ..sheet.explanation import Explanation
from . import counting, decision, independence, neighbours, normal, regression
from .question import Question, as_data
from .slides import add_slide_notes

# By the reference's method. Any other gets the general working.
WORKINGS: dict[Any, Callable[[Question], None]] = {
    probability: counting.working,
    lda: normal.working,
    qda: normal.working,
    naive_bayes: independence.working,
    logistic: regression.logistic_working,
    least_squares: regression.linear_working,
    knn: neighbours.working,
}


def explain(
    model: Model,
    X: Any = None,
    y: Any = None,
    at: Any = None,
    *,
    threshold: float | None = None,
    positive: Label = None,
    lines: Sequence[int] | None = None,
    exact: bool = False,
) -> Explanation:
    """Fit a copy of the model to X and y, and work through its prediction for the row `at`.

    `at` is a value, a row, or a mapping from column names to values. A fitted model needs no X
    and y, but then sums over its rows are shown by their totals. `lines` gives each training
    row's line in its file, by which neighbours are then named. `exact` shows fractions.

    >>> from discrim_ref import KNNRegressor
    >>> worked = explain(KNNRegressor(k=2), [1, 2, 9], [10, 20, 90], at=3)
    >>> worked.result["prediction"], worked.steps[-1].blocks[0].working
    (15.0, '(1/2) * (20 + 10)')
    """
    if not isinstance(model, Model):
        raise parameters.refusal("model", "one of this package's, such as LDA()", model)
    if at is None or (X is None) != (y is None):
        problem = "write explain(model, X, y, at=row), or explain(fitted_model, at=row)"
        raise DiscrimError("bad-parameter", problem)
    fitted = copy(model)
    if X is not None:
        X, y = model.training_data(X, y)
        fitted.fit(X, y)
    fitted.require_fit()
    set_decision(fitted, model, threshold, positive)
    with long_decimals():
        q = Question(fitted, at, X, () if X is None else y, lines, exact)
        q.state()
        WORKINGS.get(q.method, decision.general)(q)
    add_slide_notes(q)
    return Explanation(f"{model_title(fitted)}, step by step", q.steps, result_of(q))


def set_decision(fitted: Model, given: Any, threshold: float | None, positive: Label) -> None:
    """The cut-off that was asked for, or else the one that the given model has."""
    if isinstance(fitted, Classifier):
        fitted.set_threshold(
            given.threshold_ if threshold is None else threshold,
            given.positive_ if positive is None else positive,
        )
    elif (threshold, positive) != (None, None):
        raise DiscrimError("bad-parameter", "regression has no threshold and no positive class")


def result_of(q: Question) -> dict[str, Any]:
    result = {"model": q.model.name, "predictors": q.model.predictors_, "at": q.at}
    if not q.classes:
        return {**result, "prediction": float(q.prediction)}
    result.update(prediction=q.prediction, classes=q.classes, probabilities=as_data(q.posteriors))
    return {**result, "threshold": q.model.threshold_, "positive": q.model.positive_}
