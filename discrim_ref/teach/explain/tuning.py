"""`explain_tune`: every candidate on the same folds, and the choice among them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any

from ...maths import cross_validation as maths
from ...maths.arithmetic import Number
from ...maths.exact import long_decimals
from ...models.titles import model_title
from ...selection.tune import Result, choose, tune
from ...text import count
from ..sheet.explanation import Explanation
from ..sheet.notation import number_text
from ..sheet.steps import SheetText
from .cross_validation import FoldSheet, outcome, scores_of
from .query_sheet import NOT_RUN

MAX_CANDIDATES = 30  # that are listed
MAX_REFUSALS = 3  # whose reason is given


def explain_tune(
    model: Any,
    grid: Mapping[str, Any],
    X: Any,
    y: Any,
    folds: Any = None,
    seed: int = 0,
    metric: Any = None,
    rule: str = "best",
    *,
    lines: Sequence[int] | None = None,
    exact: bool = False,
    **options: Any,
) -> Explanation:
    """Work through `tune`, given its arguments. `lines` and `exact` are as in `explain`.

    >>> from discrim_ref import KNNClassifier
    >>> worked = explain_tune(KNNClassifier(), {"k": [1, 3]}, [1, 2, 8, 9], list("aabb"), "loo")
    >>> worked.result["best_params"]
    {'k': 1}
    """
    tuning = tune(model, grid, X, y, folds, seed, metric, rule, **options)
    with long_decimals():
        sheet = FoldSheet(tuning.best, lines, exact)
        results = tuning.results
        scores = {i: scores_of(r, len(results)) for i, (_, r) in enumerate(results) if not r.error}
        all_exact = all(candidate.exact for candidate in scores.values())
        best, chosen = choose(results, "best"), choose(results, rule)
        sheet.step("Candidates", by=[maths.cross_validate if all_exact else tune])
        if not all_exact:
            sheet.say(NOT_RUN)
        candidates_table(sheet, results, best, chosen)
        of_best = scores[best] if scores[best].exact else scores_of(results[best][1])
        mean, error = sheet.assessment(of_best, ", for the candidate with the best mean")
        choice_step(sheet, results, best, mean, error, rule)
        params, result = results[chosen]
        rows = count(len(result.folds), "row")
        say_params(sheet, f"Choose {{}}, and refit it on all {rows}.", params)
    title = f"Tuning {model_title(result.model, grid)}, step by step"
    return Explanation(title, sheet.steps, {"best_params": params, "rule": rule, **outcome(result)})


def say_params(sheet: FoldSheet, template: str, params: Mapping[str, Any], *after: object) -> None:
    """A sentence in which the first {} stands for a candidate's parameters."""
    settings = ", ".join(["{} = {}"] * len(params))
    sheet.say(template.replace("{}", settings, 1), *sum(params.items(), ()), *after)


def candidates_table(sheet: FoldSheet, results: Sequence[Result], best: int, chosen: int) -> None:
    """A table of the best and the chosen candidate, and of those nearest to them."""
    nearest = sorted(range(len(results)), key=lambda i: min(abs(i - best), abs(i - chosen)))
    (names, leader), folds = results[best], list(map(sheet.plan.label, sheet.shown))
    rows: list[list[object]] = [[*names, "mean", "SE", *folds]]
    for params, result in map(results.__getitem__, sorted(nearest[:MAX_CANDIDATES])):
        cells = ["-"] * (2 + len(folds))
        if not result.error:
            scores = [result.standard_error, *result.scores[: len(folds)]]
            cells = [number_text(result.mean), *[number_text(score, 3) for score in scores]]
        rows.append([*params.values(), *map(SheetText, cells)])
    sheet.say("Each candidate's {}: mean, standard error, and fold by fold.", leader.measure.title)
    sheet.full_table(rows, left=len(names))
    sheet.note_truncation(len(rows) - 1, len(results), "candidates")
    sheet.note_truncation(len(folds), len(sheet.plan.rows), "folds")
    failed = [(params, str(result.error).split()) for params, result in results if result.error]
    for params, words in failed[:MAX_REFUSALS]:  # any word of a reason may be a user's name
        say_params(sheet, "{} cannot win: " + " ".join(["{}"] * len(words)), params, *words)
    sheet.note_truncation(MAX_REFUSALS, len(failed), "refusals")


def choice_step(
    sheet: FoldSheet, results: Sequence[Result], best: int, mean: Number, error: Number, rule: str
) -> None:
    params, result = results[best]
    which, sign = ("lowest", "+") if result.scoring.lower_is_better else ("highest", "-")
    sheet.step("Choice", by=[maths.smoothest_within])
    say_params(sheet, f"The {which} mean, {sheet.figure(mean)}, is at {{}}.", params)
    equal = sum(not r.error and isclose(r.mean, result.mean, rel_tol=1e-12) for _, r in results)
    if equal > 1:
        sheet.say(f"{equal:,} candidates tie for it. The largest value, the smoothest, wins.")
    if rule == "one-se":
        bar = mean + (error if sign == "+" else -error)
        sheet.work(f"bar = best {sign} SE", {"best": mean, "SE": error}, bar)
        sheet.say("The one-standard-error rule takes the largest value whose mean is no worse.")
