"""The table of metrics (SPEC 7). A new metric is one entry here, and then works everywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from operator import eq, ne, not_, sub
from typing import Any, NamedTuple

from ..fast import metrics as fast
from ..inputs import checks, parameters
from ..maths import metrics as maths
from ..maths.arithmetic import Label
from ..maths.metrics import Outcomes
from ..models.answers import Answers
from ..text import amount, figure, printable

Actual = Sequence[Any]
Compute = Callable[[Actual, Answers, Label], Any]  # the last argument is the positive class


class Metric(NamedTuple):
    """All that the package knows of one metric."""

    name: str
    title: str
    compute: Compute  # gives None where the metric is undefined
    function: Callable[..., Any]  # the same in `maths`
    formula: str = ""  # for a set of m rows, in the notation of `explain`
    meaning: str = ""  # of the formula's symbols; {} is the positive class
    needs: str = ""  # what the rows must have, for it to be defined
    lower_is_better: bool = False
    regression: bool = False
    of_one_class: bool = False  # whether it is a rate of the positive class against the rest
    of_probabilities: bool = False
    units: int = 0  # the power of the target's units that it is in
    by_row: Callable[[Actual, Answers], Iterable[float]] | None = None  # each row's score, alone

    def title_for(self, positive: Label) -> str:
        """The title, which names the positive class if the metric depends on it."""
        if self.of_one_class:
            return f"{self.title} (positive: {printable(positive)})"
        return self.title

    def text(self, value: float | None, digits: int = 5) -> str:
        """Four decimals, or significant digits where the size depends on the target's units."""
        if value is None:
            return figure(None)
        return amount(value, digits) if self.units else f"{value:.4f}"

    def __reduce__(self) -> Any:  # so that results can be pickled
        return find_metric, (self.name if self in TABLE else self.function, self.regression)


def of_predictions(formula: Callable[[Actual, Actual], Any]) -> Compute:
    return lambda actual, answers, _: formula(actual, answers.predictions)


def outcome_rate(name: str, title: str, formula: str, needs: str) -> Metric:
    rate = getattr(Outcomes, name)

    def compute(actual: Actual, answers: Answers, positive: Label) -> Any:
        return rate(maths.outcomes(actual, answers.predictions, positive))

    meaning = "TP, FN, FP and TN count true and false positives and negatives. "
    meaning += "The positive class is {}."
    return Metric(name, title, compute, rate, formula, meaning, needs, of_one_class=True)


def macro_metric(name: str, title: str, rate: str) -> Metric:
    def average(actual: Actual, predicted: Actual) -> float | None:
        by_class = fast.outcomes_by_class(actual, predicted).values()
        return maths.macro_average(list(map(getattr(Outcomes, rate), by_class)))

    meaning = f"Each of the K classes that has a {rate} is the positive class in turn."
    formula = f"sum_k({rate}_k) / K"
    return Metric(name, title, of_predictions(average), maths.macro_average, formula, meaning)


def regression_metric(name: str, title: str, formula: str, **more: Any) -> Metric:
    function = getattr(maths, more.pop("function", name))
    compute = of_predictions(getattr(fast, function.__name__, function))
    return Metric(name, title, compute, function, formula, regression=True, **more)


def auc(actual: Actual, answers: Answers, _: Label) -> float | None:
    """Rows are ranked on the log scale, which separates probabilities that round to 0 or 1."""
    if len(set(actual)) < 2:
        return None
    numbers, columns = checks.class_numbers(answers.classes, actual), answers.log_columns()
    if len(columns) > 2:
        return fast.hand_till_auc(checks.rows_by_label(numbers), columns)
    log_odds = list(map(sub, columns[1], columns[0]))
    return fast.auc(list(compress(log_odds, numbers)), list(compress(log_odds, map(not_, numbers))))


def log_losses(actual: Actual, answers: Answers) -> list[float]:
    columns = answers.log_columns()
    return [
        0.0 - columns[k][i] for i, k in enumerate(checks.class_numbers(answers.classes, actual))
    ]


def row_matches(relation: Callable[[Any, Any], Any]) -> Callable[[Actual, Answers], list[float]]:
    return lambda y, answers: [1.0 if hit else 0.0 for hit in map(relation, y, answers.predictions)]


def row_errors(power: int) -> Callable[[Actual, Answers], list[float]]:
    return lambda y, answers: [abs(error) ** power for error in map(sub, y, answers.predictions)]


TABLE = [
    Metric(
        "accuracy",
        "accuracy",
        of_predictions(maths.accuracy),
        maths.accuracy,
        "right / m",
        by_row=row_matches(eq),
    ),
    Metric(
        "error_rate",
        "error rate",
        of_predictions(maths.error_rate),
        maths.error_rate,
        "wrong / m",
        lower_is_better=True,
        by_row=row_matches(ne),
    ),
    outcome_rate("sensitivity", "sensitivity", "TP / (TP + FN)", "a row of the positive class"),
    outcome_rate("specificity", "specificity", "TN / (TN + FP)", "a row of a negative class"),
    outcome_rate("precision", "precision", "TP / (TP + FP)", "a row that is predicted positive"),
    outcome_rate("f1", "F1", "2 * TP / (2 * TP + FP + FN)", "an actual or a predicted positive"),
    Metric(
        "auc",
        "AUC",
        auc,
        maths.auc,
        "ordered / (m_a * m_b)",
        "Of all pairs of a row of class a and a row of class b, count those that the "
        "probabilities put in the right order; a tie counts a half. With more than two classes, "
        "this is averaged over the pairs of classes.",
        needs="rows of two classes",
        of_probabilities=True,
    ),
    Metric(
        "log_loss",
        "log loss",
        lambda actual, answers, _: sum(log_losses(actual, answers)) / len(actual),
        maths.log_loss,
        "-sum_i(log(p_i)) / m",
        "Row i's own class got the probability p_i.",
        lower_is_better=True,
        of_probabilities=True,
        by_row=log_losses,
    ),
    macro_metric("balanced_accuracy", "balanced accuracy", "sensitivity"),
    macro_metric("macro_f1", "macro F1", "f1"),
    regression_metric(
        "rmse",
        "RMSE",
        "sqrt(sum_i((y_i - yhat_i)^2) / m)",
        lower_is_better=True,
        units=1,
        by_row=row_errors(1),
    ),
    regression_metric(
        "mae",
        "MAE",
        "sum_i(abs(y_i - yhat_i)) / m",
        lower_is_better=True,
        units=1,
        by_row=row_errors(1),
    ),
    regression_metric(
        "r2",
        "R-squared",
        "1 - sum_i((y_i - yhat_i)^2) / sum_i((y_i - ybar)^2)",
        function="r_squared",
        needs="two different values of the target",
    ),
    regression_metric(
        "mse",
        "MSE",
        "sum_i((y_i - yhat_i)^2) / m",
        lower_is_better=True,
        units=2,
        by_row=row_errors(2),
    ),
]
METRICS = {metric.name: metric for metric in TABLE}


def metrics_for(regression: bool) -> list[Metric]:
    """The first is the default."""
    return [metric for metric in TABLE if metric.regression == regression]


def spelling(name: object) -> str:
    return str(name).lower().replace("-", "_")


def find_metric(metric: Any, regression: bool) -> Metric:
    """The entry for a name, for a function of (actual, predicted), or for None."""
    choices = metrics_for(regression)
    if metric is None:
        return choices[0]
    if callable(metric):
        return user_metric(metric, regression)
    what = f"metric for {'numbers' if regression else 'classes'} called"
    return choices[parameters.one_of(what, spelling(metric), [m.name for m in choices])]


def user_metric(function: Callable[[Any, Any], Any], regression: bool) -> Metric:
    name = getattr(function, "__name__", "<lambda>").replace("<lambda>", "score")

    def checked(actual: Actual, predicted: Actual) -> float | None:
        value = function(list(actual), list(predicted))
        if checks.is_blank(value):
            return None
        if not isinstance(value, float) and not checks.is_number(value):
            raise parameters.refusal(f"the result of {name}", "a number", value)
        return float(value)

    needs = "rows for which it gives a number"
    return Metric(name, name, of_predictions(checked), function, needs=needs, regression=regression)
