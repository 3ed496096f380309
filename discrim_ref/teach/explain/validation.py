"""`explain_cv`: cross-validation, fold by fold."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from ...errors import DiscrimError
from ...maths import cross_validation as maths
from ...maths.exact import long_decimals
from ...models import is_builtin
from ...models.titles import model_title
from ...selection.cross_validate import CrossValidation, cross_validate
from ...text import count
from ..sheet.explanation import Explanation
from ..sheet.notation import averaged, fill, squares
from ..sheet.steps import MOST_ROWS, Figure, Sheet
from .effort import Effort, Way
from .fold_scores import Redone
from .question import RowNames

MOST_FOLDS = 10  # that are shown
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
        redone = Redone(result, sheet.way(candidates=1))
        sheet.assessment(redone)
    title = f"Cross-validation of {model_title(result.model)}, step by step"
    return Explanation(title, sheet.steps, outcome(redone.result))


def outcome(result: CrossValidation) -> dict[str, Any]:
    fields = "metric positive mean standard_error scores folds predictions notices"
    found = {name: getattr(result, name) for name in fields.split()}
    return {"model": result.model.name, "rows": len(result.plan.y), **found}


class FoldSheet(Sheet):
    """It starts with the folds of a result, and can then show any result on them."""

    def __init__(self, result: CrossValidation, lines: Sequence[int] | None, exact: bool) -> None:
        super().__init__(exact)
        self.plan = plan = result.plan
        self.names = RowNames(lines, len(plan.y))
        self.shown = range(min(len(plan.rows), MOST_FOLDS))
        self.effort = None
        with suppress(DiscrimError):
            if is_builtin(result.model):
                self.effort = Effort(result.model.copy().fit(plan.given, plan.y), len(plan.y))
        self.sets()

    def way(self, candidates: int) -> Way | None:
        """How the reference can cross-validate so many models in time, if at all."""
        runs = candidates * len(self.plan.repeats)
        fits, answers = runs * len(self.plan.rows), runs * len(self.plan.y)
        return self.effort.for_folds(fits, answers) if self.effort else None

    def own_share(self, redone: bool, refitted: bool) -> None:
        if not redone:
            self.say(
                "The answers are the model's own: it has no plain formulas, or they are too slow."
            )
        elif not refitted:
            self.say(
                "The folds are too large to fit again exactly, so the estimates are the model's."
            )

    def sets(self) -> None:
        plan, word = self.plan, self.names.word
        rows, folds = count(len(plan.y), "row"), count(len(plan.rows), "fold")
        how = ", class by class," if plan.classes else ""
        origin, by = f"The {rows} are shuffled (seed {plan.seed}) and dealt{how} into {folds}.", []
        if plan.seed is None:
            origin = f"The {folds} were given."
        elif plan.groups is not None:
            groups = count(len(set(plan.groups)), "group")
            origin = f"The {rows} form {groups}, which are shared out whole among {folds}."
        elif plan.leaves_one_out:
            origin = f"The {rows} make a fold each."
        else:
            by = [maths.shuffled, maths.deal]
        self.step("Folds", by=by)
        self.say(
            f"{origin} Each fold in turn is the assessment set. All other rows are the analysis "
            f"set, from which everything is estimated afresh. {self.names.meaning}"
        )
        if plan.given.gaps:
            self.name("So are the medians that fill the gaps in ", plan.given.gaps)
        if len(plan.repeats) > 1:
            self.say(
                f"This is the first of {len(plan.repeats):,} repeats, each with its own folds."
            )
        table: list[list[object]] = [["fold", f"assessment {word}s", f"analysis {word}s", "sizes"]]
        for f in self.shown:
            sets = plan.rows[f], plan.analysis_rows(f)
            lists = [spans([self.names.numbers[i] for i in part]) for part in sets]
            table.append([plan.label(f), *lists, Figure(" + ".join(f"{len(s):,}" for s in sets))])
        self.whole_table(table, left=3)
        self.left_out(len(self.shown), len(plan.rows), "folds")
        for f in sorted(plan.absent)[:MOST_FOLDS]:
            for label in plan.absent[f][:MOST_FOLDS]:
                self.say(
                    "Fold {} holds every row of {}: probability 0 there.", plan.label(f), label
                )

    def assessment(self, redone: Redone, of: str = "") -> None:
        """From the held-out predictions to their mean score. `of` ends each step's title."""
        plan, result, metric = self.plan, redone.result, redone.result.measure
        self.step(
            f"Held-out predictions{of}",
            by=[maths.cross_validate if redone.kind else cross_validate],
        )
        self.say("Each row is predicted by the model that did not see it.")
        self.own_share(redone.kind, redone.refits)
        self.predictions(redone)

        formulas = [f"score = {metric.formula}"] if metric.formula else []
        self.step(f"Scores{of}", *formulas, by=[metric.function if redone.kind else cross_validate])
        meaning = f"The score is the {{}} on a fold's m rows. {metric.meaning}"
        self.say(meaning.strip(), metric.title, result.positive)
        for f, score in zip(self.shown, redone.scores[0]):
            self.line("score", redone.working(f), score, f"fold {plan.label(f)}")
        self.left_out(len(self.shown), len(plan.rows), "folds")

        scores, (mean, error) = redone.scores[0], redone.by_repeat[0]
        F, spread = len(scores), "sqrt(({0}) / ({1} - 1)) / sqrt({1})"
        formulas = [
            "mean = sum_f(score_f) / K",
            "SE = sqrt(sum_f((score_f - mean)^2) / (K - 1)) / sqrt(K)",
        ]
        self.step(f"Mean and standard error{of}", *formulas, by=[maths.mean_and_standard_error])
        self.line("mean", averaged(scores), mean)
        total = squares(scores, mean, error**2 * F * (F - 1))
        self.line("SE", fill(spread, total, F) if mean.is_finite() else "", error)

        if len(plan.repeats) > 1:
            self.step(f"Over the repeats{of}", by=[maths.mean_and_standard_error])
            self.say("Repeats bring no new rows, so their standard errors are only averaged.")
            means, errors = zip(*redone.by_repeat)
            self.line("mean", averaged(means), redone.mean)
            self.line("SE", averaged(errors), redone.error)

    def predictions(self, redone: Redone) -> None:
        plan, result, y = self.plan, redone.result, self.plan.y
        order = [(f, i) for f, rows in enumerate(plan.rows) for i in rows]
        if result.threshold is not None:
            rule = "It says {} where that class's probability exceeds {}."
            self.say(rule, result.positive, result.threshold)
        if plan.classes and len(order) > MOST_ROWS:
            order = [(f, i) for f, i in order if result.predictions[i] != y[i]]
            rest = "; these are the others" if order else ""
            self.say(f"{len(y) - len(order):,} of {len(y):,} are right{rest}.")
        shown: Any = self.cell if plan.classes else partial(self.figure, scale=max(y) - min(y))
        rows = [
            [plan.label(f), self.names.numbers[i], y[i], shown(redone.predicted(i))]
            for f, i in order[:MOST_ROWS]
        ]
        if rows:
            self.whole_table([["fold", self.names.word, "actual", "predicted"], *rows])
        self.left_out(MOST_ROWS, len(order), "rows")


def spans(numbers: Sequence[int]) -> Figure:
    """Numbers with their runs joined, cut short to fit a column.

    >>> spans([0, 1, 2, 5, 7, 8])
    '0-2, 5, 7-8'
    """
    text = ""
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *later = [number for _, number in pairs]
        span = f"{first}-{later[-1]}" if later else str(first)
        if len(text + span) > LIST_WIDTH:
            return Figure(f"{text}...")
        text += f"{span}, "
    return Figure(text.removesuffix(", "))
