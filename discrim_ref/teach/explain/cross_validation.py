"""`explain_cv`: cross-validation, fold by fold."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, partial
from itertools import groupby
from math import inf
from operator import eq
from typing import Any, NamedTuple

from ...inputs.frame import pick
from ...maths import cross_validation as maths
from ...maths import metrics
from ...maths.arithmetic import Number, Vector
from ...maths.exact import as_written, long_decimals
from ...models import is_builtin
from ...models.base import Model
from ...models.titles import model_title
from ...selection.cross_validate import CrossValidation, cross_validate
from ...selection.exact import (
    ExactCrossValidation,
    as_fraction,
    mean_and_standard_error,
    over_repeats,
)
from ...text import count
from ..sheet.explanation import Explanation
from ..sheet.notation import substitute
from ..sheet.steps import MAX_ROWS, Sheet, SheetText
from . import size_limit
from .estimates_table import estimate_rows, estimates_table
from .query_sheet import NOT_RUN, RowNames, as_floats
from .shared_steps import SMALLEST

MAX_FOLDS = 10  # that are shown
LIST_WIDTH = 28  # of a list of rows


def explain_cv(
    model: Any,
    X: Any,
    y: Any,
    folds: Any = None,
    seed: int = 0,
    metric: Any = None,
    *,
    lines: Sequence[int] | None = None,
    exact: bool = False,
    **options: Any,
) -> Explanation:
    """Work through `cross_validate`, given its arguments. `lines` and `exact` are as in `explain`.

    >>> from discrim_ref import KNNClassifier
    >>> worked = explain_cv(KNNClassifier(k=1), [1, 2, 4, 9], list("aabb"), folds="loo")
    >>> worked.result["scores"]
    [1.0, 1.0, 0.0, 1.0]
    """
    result = cross_validate(model, X, y, folds, seed, metric, **options)
    with long_decimals():
        sheet = FoldSheet(result, lines, exact)
        scores = scores_of(result)
        if is_builtin(result.model):
            with suppress(NotImplementedError):  # the model has no reference
                sheet.refit_step(result.model)
        sheet.assessment(scores)
    title = f"Cross-validation of {model_title(result.model)}, step by step"
    return Explanation(title, sheet.steps, outcome(result))


class Scores(NamedTuple):
    """A cross-validation as it is shown: by `maths` if `exact`, and otherwise by the engine."""

    result: CrossValidation  # which holds the same scores and predictions, as floats
    exact: ExactCrossValidation | None
    by_fold: Sequence[Vector]  # for each repeat
    predictions: Sequence[Any]


def scores_of(result: CrossValidation, candidates: int = 1) -> Scores:
    """Overwrite a result with that of `maths`, if there is time to do so for so many candidates."""
    model, plan = result.model, result.plan
    kind = is_builtin(model) and size_limit.for_cross_validation(model, plan, candidates)
    if kind:
        with suppress(NotImplementedError):  # the model has no reference
            exact = ExactCrossValidation(model, result.scoring, result.threshold, kind)
            result.scores = [float(score) for scores in exact.scores for score in scores]
            result.mean, result.standard_error = float(exact.mean), float(exact.standard_error)
            found = pick(exact.predictions, plan.assessed_rows)
            result.predictions = plan.by_row(found if plan.classes else as_floats(found))
            return Scores(result, exact, exact.scores, exact.predictions)
    F, scores = len(plan.rows), list(map(cache(as_fraction), result.scores))
    by_fold = [scores[start : start + F] for start in range(0, len(scores), F)]
    found = pick(result.predictions, plan.assessed_rows)
    predictions = plan.by_row(found if plan.classes else as_written(found, Decimal))
    return Scores(result, None, by_fold, predictions)


def outcome(result: CrossValidation) -> dict[str, Any]:
    fields = "metric positive mean standard_error scores folds predictions notices"
    found = {name: getattr(result, name) for name in fields.split()}
    return {"model": result.model.name, "rows": len(result.plan.y), **found}


class FoldSheet(Sheet):
    """A sheet whose first step lists the folds. It can then assess any result on those folds."""

    def __init__(self, result: CrossValidation, lines: Sequence[int] | None, exact: bool) -> None:
        super().__init__(exact)
        self.plan = plan = result.plan
        self.names = RowNames(lines, len(plan.y))
        self.shown = range(min(len(plan.rows), MAX_FOLDS))
        self.folds_step()

    def folds_step(self) -> None:
        plan, word = self.plan, self.names.word
        rows, folds = count(len(plan.y), "row"), count(len(plan.rows), "fold")
        how = ", class by class," if plan.classes else ""
        origin, by = f"The {rows} are shuffled (seed {plan.seed}) and dealt{how} into {folds}.", []
        if plan.seed is None:
            origin = f"The {folds} were given."
        elif plan.grouping.in_time:
            first = count(len(plan.spare_rows), "row")
            origin = f"After the earliest {first}, the rest are cut into {folds} by their time."
        elif plan.grouping.labels is not None:
            groups = count(plan.grouping.size(len(plan.y)), "group")
            origin = f"The {rows} form {groups}, which are shared out whole among {folds}."
        elif plan.leaves_one_out:
            origin = f"The {rows} make a fold each."
        else:
            by = [maths.shuffled, maths.deal]
        self.step("Folds", by=by)
        which = "earlier" if plan.forward else "other"
        self.say(
            f"{origin} Each fold in turn is the assessment set. All {which} rows are the analysis "
            f"set, from which everything is estimated afresh. {self.names.meaning}"
        )
        if plan.given.gaps:
            self.list_names("So are the medians that fill the gaps in ", plan.given.gaps)
        if len(plan.repeats) > 1:
            repeats = count(len(plan.repeats), "repeat")
            self.say(f"This is the first of {repeats}, each with its own folds.")
        table: list[list[object]] = [["fold", f"assessment {word}s", f"analysis {word}s", "sizes"]]
        for f in self.shown:
            sets = plan.rows[f], plan.analysis_rows(f)
            lists = [ranges([self.names.numbers[i] for i in part]) for part in sets]
            sizes = SheetText(" + ".join(f"{len(part):,}" for part in sets))
            table.append([plan.label(f), *lists, sizes])
        self.full_table(table, left=3)
        self.note_truncation(len(self.shown), len(plan.rows), "folds")
        for f in sorted(plan.absent)[:MAX_FOLDS]:
            for label in plan.absent[f][:MAX_FOLDS]:
                absent = "Fold {} holds every row of {}: probability 0 there."
                if plan.forward:
                    absent = "No row before fold {} is of class {}: probability 0 there."
                self.say(absent, plan.label(f), label)

    def refit_step(self, model: Model) -> None:
        """The estimates from the first fold's analysis set, if it has any and is not too large."""
        folds, rows = self.plan.repeats[0], self.plan.analysis_rows(0)
        predictors = len(model.for_columns(self.plan.given).predictors_)
        kind = size_limit.number_type(model, len(rows), predictors, len(self.plan.classes))
        if not kind or folds.lone_class(0):
            return
        X, y = folds.filled(model, 0).take(rows), pick(folds.y, rows)
        fitted = folds.model_for(model, 0).fit(X, y)
        if table := estimate_rows(fitted.reference(X, y, kind).estimates, fitted):
            self.step("One fold's estimates", by=[Model.reference])
            others = count(len(y), "row")
            which = "earlier" if folds.forward else "other"
            refitted = f"Without fold {{}}, the model is fitted to the {which} {others}."
            self.say(f"{refitted} Each fold has estimates of its own.", self.plan.label(0))
            estimates_table(self, table)

    def assessment(self, scores: Scores, suffix: str = "") -> tuple[Number, Number]:
        """Work out the mean score and its standard error. `suffix` ends each step's title."""
        plan, result, metric = self.plan, scores.result, scores.result.measure
        loop = ExactCrossValidation.validate if plan.forward else maths.cross_validate
        function = metric.function
        self.step(f"Held-out predictions{suffix}", by=[loop if scores.exact else cross_validate])
        self.say("Each row is predicted by the model that did not see it.")
        if not scores.exact:
            self.say(NOT_RUN)
        self.predictions(scores)

        formulas = [f"score = {metric.formula}"] if metric.formula else []
        self.step(f"Scores{suffix}", *formulas, by=[function if scores.exact else cross_validate])
        meaning = f"The score is the {{}} on a fold's m rows. {metric.meaning}"
        self.say(meaning.strip(), metric.title, result.positive)
        first = scores.by_fold[0]
        self.checks_lines = bool(scores.exact)
        for f in self.shown:
            self.line("score", score_working(scores, f), first[f], f"fold {plan.label(f)}")
        self.checks_lines = True
        self.note_truncation(len(self.shown), len(plan.rows), "folds")

        by_repeat = list(map(mean_and_standard_error, scores.by_fold))
        F, (mean, error), by = len(first), by_repeat[0], [maths.mean_and_standard_error]
        self.step(f"Mean and standard error{suffix}", by=by)
        self.say(f"There are F = {F:,} folds.")
        symbols = {"score_f": first, "F": F, "mean": mean}
        self.work("mean = sum_f(score_f) / F", symbols, mean)
        if abs(mean) < inf:
            self.work("SE = sqrt(sum_f((score_f - mean)^2) / (F - 1)) / sqrt(F)", symbols, error)
        else:
            self.line("SE", "", error)

        if len(by_repeat) > 1:
            self.step(f"Over the repeats{suffix}", by=by)
            self.say("Repeats bring no new rows, so their standard errors are only averaged.")
            (means, errors), (mean, error) = zip(*by_repeat), over_repeats(by_repeat)
            for symbol, values, average in [("mean", means, mean), ("SE", errors, error)]:
                working = substitute("sum_r(x_r) / R", {"x_r": values, "R": len(values)})
                self.line(symbol, working, average)
        return mean, error

    def predictions(self, scores: Scores) -> None:
        plan, result, y = self.plan, scores.result, self.plan.y
        order = [(f, i) for f, rows in enumerate(plan.rows) for i in rows]
        if result.threshold is not None:
            rule = "It predicts {} where that class's probability exceeds {}."
            self.say(rule, result.positive, result.threshold)
        if plan.classes and len(order) > MAX_ROWS:
            n, order = len(order), [(f, i) for f, i in order if result.predictions[i] != y[i]]
            rest = "; these are the others" if order else ""
            self.say(f"{n - len(order):,} of {n:,} are right{rest}.")
        shown: Any = self.cell if plan.classes else partial(self.figure, scale=max(y) - min(y))
        rows = [
            [plan.label(f), self.names.numbers[i], y[i], shown(scores.predictions[i])]
            for f, i in order[:MAX_ROWS]
        ]
        if rows:
            self.full_table([["fold", self.names.word, "actual", "predicted"], *rows])
        self.note_truncation(MAX_ROWS, len(order), "rows")


def score_working(scores: Scores, f: int) -> str:
    """The metric's formula with fold f's numbers in it, or "" if there is none to show."""
    formula = scores.result.measure.formula
    symbols = score_symbols(scores, f) if formula else {}
    return substitute(formula, symbols) if symbols else ""


def score_symbols(scores: Scores, f: int) -> dict[str, Any]:
    """The symbols of the metric's formula on fold f; none, if it cannot be written out."""
    result, score, metric = scores.result, scores.by_fold[0][f], scores.result.measure
    actual, rows, classes = result.plan.actual[f], result.plan.rows[f], result.classes
    predicted, m = pick(scores.predictions, rows), len(rows)
    if not classes:
        return {"y_i": actual, "yhat_i": predicted, "ybar": sum(as_written(actual)) / m, "m": m}
    if metric.name == "log_loss":
        outputs = pick(scores.exact.outputs, rows) if scores.exact else []
        p = [output["proba"][classes.index(label)] for output, label in zip(outputs, actual)]
        if p and all(p_i > SMALLEST for p_i in as_floats(p)):
            return {"p_i": p, "m": m}
        return {"sum_i(log(p_i))": -score * m, "m": m}
    if metric.name == "auc":
        a, b = (actual.count(label) for label in classes[:2])
        return {"ordered": score * a * b, "m_a": a, "m_b": b} if len(classes) == 2 else {}
    if metric.function is metrics.macro_average:
        rate = metrics.Outcomes.f1 if metric.name == "macro_f1" else metrics.Outcomes.sensitivity
        rates = map(rate, map(partial(metrics.outcomes, actual, predicted), classes))
        defined = [as_fraction(r) for r in rates if r is not None]
        return {f"{rate.__name__}_k": defined, "K": len(defined)}
    right = sum(map(eq, actual, predicted))
    outcomes = metrics.outcomes(actual, predicted, result.positive)._asdict()
    counts = {name.upper(): n for name, n in outcomes.items()}  # TP, FN, FP and TN
    return {"right": right, "wrong": m - right, "m": m, **counts}


def ranges(numbers: Sequence[int]) -> SheetText:
    """Row numbers as ranges, cut short to fit a column.

    >>> ranges([0, 1, 2, 5, 7, 8])
    '0-2, 5, 7-8'
    """
    text = ""
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *later = [number for _, number in pairs]
        span = f"{first}-{later[-1]}" if later else str(first)
        if len(text + span) > LIST_WIDTH:
            return SheetText(f"{text}...")
        text += f"{span}, "
    return SheetText(text.removesuffix(", "))
