"""`explain`: one prediction, step by step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from ...data.bundled import load_dataset
from ...errors import DiscrimError
from ...inputs import parameters
from ...maths import knn as maths_knn
from ...maths import lda, least_squares, logistic, multinomial, probability, qda
from ...maths import naive_bayes as maths_naive_bayes
from ...maths.arithmetic import Label
from ...maths.exact import long_decimals
from ...models.base import Classifier, Model
from ...models.titles import model_title
from ..sheet.explanation import Explanation
from ..sheet.steps import Remark
from . import counting, discriminant, knn, naive_bayes, regression
from .estimates_table import estimate_rows, estimates_table
from .query_sheet import QuerySheet, as_floats
from .shared_steps import decision_step, method_function, predicted_number

# The working of each module of `maths`. Any other method gets `general_working`.
WORKINGS: dict[Any, Callable[[QuerySheet], None]] = {
    probability: counting.working,
    lda: discriminant.working,
    qda: discriminant.working,
    maths_naive_bayes: naive_bayes.working,
    logistic: regression.logistic_working,
    multinomial: regression.logistic_working,
    least_squares: regression.linear_working,
    maths_knn: knn.working,
}
# Why a figure printed in the lectures differs from ours. docs/errata.md has the whole list.
CARS = {
    "Class means": "prints 28.2 and 17.8, rounded to one decimal",
    "Class variances": "prints 5.4 and 4.3, rounded to one decimal",
    "Pooled variance": "prints 4.988, because it pools the rounded variances",
    "Prior times density": "prints 0.145 and 0.00015, because it leaves out the factor 1/sigma",
    "Discriminant scores": "prints 66.8 and 60.1, because it starts from rounded estimates",
}
IRIS = {"Class means": "prints other means, because it uses the 75 rows of iris_train"}
FUEL = {"Average": "prints 38.8, rounded to one decimal"}
# A lecture's data, methods, parameters and new row (if it has one), and its notes by step title.
SLIDES = [
    ("cars", [lda], {}, [26], CARS),
    ("iris", [lda, qda], {}, None, IRIS),
    ("fuel", [maths_knn], {"k": 4}, [30], FUEL),
]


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
    decision = model.decision(threshold, positive)
    if isinstance(fitted, Classifier):
        fitted.set_threshold(*decision)
    with long_decimals():
        q = QuerySheet(fitted, at, X, () if X is None else y, lines, exact)
        q.new_row_step()
        WORKINGS.get(q.method, general_working)(q)
    add_slide_notes(q)
    return Explanation(f"{model_title(fitted)}, step by step", q.steps, result_of(q))


def general_working(q: QuerySheet) -> None:
    """For a method with no working of its own: what its reference returns, without formulas."""
    if rows := estimate_rows(q.estimates, q.model):
        q.step("Estimates", by=q.if_refitted(*method_function(q, "fit")))
        estimates_table(q, rows)
    steps = [("scores", "scores", "score"), ("proba", "posteriors", "P(k | x)")]
    for output, function, symbol in steps:
        if output in q.answer:
            q.step(function.title(), by=method_function(q, function))
            for k in q.shown:
                q.line(symbol, "", q.answer[output][k], q.classes[k])
    if q.classes:
        decision_step(q)
    else:
        q.step("Prediction", by=method_function(q, "predict"))
        predicted_number(q)


def result_of(q: QuerySheet) -> dict[str, Any]:
    result = {"model": q.model.name, "predictors": q.model.predictors_, "at": q.at}
    if not q.classes:
        return {**result, "prediction": float(q.prediction)}
    result.update(prediction=q.prediction, classes=q.classes, probabilities=as_floats(q.posteriors))
    return {**result, "threshold": q.model.threshold_, "positive": q.model.positive_}


def add_slide_notes(q: QuerySheet) -> None:
    """Only if the model, the new row and the training rows (in any order) are a slide's."""
    changed = {n: v for n, v in q.model.params_.items() if v != q.model.parameters[n].default}
    for name, methods, params, at, notes in SLIDES:
        if q.X is not None and q.method in methods and changed == params and at in (None, q.at):
            data = load_dataset(name)
            if Counter(zip(*data.X.columns, data.y)) == Counter(zip(*q.X.columns, q.y)):
                for step in (step for step in q.steps if step.title in notes):
                    step.blocks.append(Remark(f"The slide {notes[step.title]}.", ()))
