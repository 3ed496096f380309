"""The lectures' whole process: split, cross-validate, tune, choose, and test once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import fsum
from typing import Any, NamedTuple

from ..blocks import Block, shows_itself
from ..errors import DiscrimError
from ..inputs import parameters, shapes
from ..inputs.frame import pick
from ..maths.arithmetic import Label
from ..maths.probability import bayes_classifier
from ..models import MODELS, model_class
from ..models.answers import Answers
from ..models.base import Classifier, Contender, Model
from ..models.folds import Folds, Part
from ..models.titles import model_notes, params_text, threshold_line
from ..text import count, figure
from .cross_validate import CrossValidation, at_thresholds, ranking, validate
from .evaluate import Evaluation, class_blocks, evaluate, score_rows
from .groups import checked_groups, grouping
from .plan import Plan, Progress, Scoring, given_folds
from .predictor_strength import telling_block
from .splits import split_rows
from .tune import (
    RULES,
    Result,
    Tuning,
    along_grid,
    loss,
    refitted,
    tie_remark,
    tie_tolerance,
    value_lists,
)


class Entry(NamedTuple):
    """One line of the comparison. A model that cannot be fitted has `result.error`."""

    name: str
    model: Model  # unfitted, with its tuned parameters
    result: CrossValidation
    tuning: Tuning | None = None

    @property
    def title(self) -> str:
        """The name, followed by the values that tuning chose."""
        return f"{self.name}, {params_text(self.tuning.best_params)}" if self.tuning else self.name


@shows_itself
class Comparison(NamedTuple):
    """The `entries`, the `chosen` one, its `model` fitted on the training rows, and its `test`."""

    entries: list[Entry]
    baseline: Entry  # the same folds, without looking at the predictors
    chosen: Entry
    model: Model
    test: Evaluation
    train_rows: list[int]
    test_rows: list[int]  # empty if the test rows were given apart
    notices: list[str]

    def refit(self, X: Any, y: Any) -> Model:
        """The chosen model, with its threshold, fitted afresh: for use, give it all the rows."""
        return refitted(self.chosen.result, X, y)

    def blocks(self, table: str = "") -> list[Block]:
        return comparison_blocks(self, table)

    def __repr__(self) -> str:
        metric, mean = self.chosen.result.metric, self.chosen.result.mean
        return (
            f"<Comparison: {self.model!r} chosen from {len(self.entries)}, {metric} "
            f"{mean:.4g} in cross-validation, {figure(self.test.scores.get(metric), 4)} in test>"
        )


def compare(
    X: Any,
    y: Any,
    *,
    regression: bool = False,
    test_size: float = 0.25,
    test: tuple[Any, Any] | None = None,
    folds: Any = None,
    seed: int = 0,
    metric: Any = None,
    rule: str = "best",
    k: Any = None,
    priors: Any = None,
    groups: Any = None,
    repeats: int = 1,
    positive: Label = None,
    threshold: float | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Tune and cross-validate every model on a training part, and score the best once on the rest.

    With `test=(X_test, y_test)`, all of X is the training part. `k` replaces KNN's usual values.
    A tie goes to the earlier model. A count of folds is cut to what the training part allows.

    >>> from discrim_ref import load_dataset
    >>> iris = load_dataset("iris")
    >>> compare(iris.X, iris.y).chosen.name
    'LDA'
    """
    parameters.one_of("rule", rule, RULES)
    kinds = [m for m in map(model_class, MODELS) if issubclass(m, Classifier) != bool(regression)]
    frame, y = kinds[0]().training_data(X, y)
    if shapes.is_row(folds):  # each given fold stays whole, like a group
        folds, notices = given_folds(folds, frame, y, groups)
        groups = checked_groups(folds, len(y))
    else:
        groups, notices = grouping(frame, y, groups)
    if test is None:
        train_rows, test_rows = split_rows(y, test_size, seed, not regression, groups)
        test = frame.take(test_rows), pick(y, test_rows)
    elif isinstance(test, (tuple, list)) and len(test) == 2:
        train_rows, test_rows = list(range(len(y))), []
    else:
        raise parameters.refusal("test", "a pair, (X_test, y_test)", test)
    X_train, y_train = frame.take(train_rows), pick(y, train_rows)
    groups = pick(groups or range(len(y)), train_rows)
    folds = training_folds(folds, train_rows, len(set(groups)))
    ks = None if k is None else value_lists({"k": k if shapes.is_row(k) else [k]})["k"]
    plan = Plan(kinds[0](), X_train, y_train, folds, seed, groups, repeats)
    scoring = Scoring(plan, metric, positive, threshold)
    lines = [line for kind in kinds for line in kind.contenders(X_train, y_train)]
    entries = [assess(adjusted(line, plan, ks, priors), scoring, rule, progress) for line in lines]
    baseline = baseline_entry(scoring)
    plan.finish()
    chosen = best_entry(entries)
    model = refitted(chosen.result, X_train, y_train)
    tested = evaluate(model, *test, metric=metric)
    notices += chosen.result.notices
    return Comparison(entries, baseline, chosen, model, tested, train_rows, test_rows, notices)


def training_folds(folds: Any, rows: Sequence[int], groups: int) -> Any:
    """The user's `folds`, restricted to the training rows, which make this many groups."""
    if groups < 2:
        problem = "the test part leaves only one row, group or fold, and cross-validation needs two"
        raise DiscrimError("too-few-rows", problem)
    if shapes.is_row(folds):
        return pick(folds, rows)
    return min(folds, groups) if isinstance(folds, int) else folds


def adjusted(line: Contender, plan: Plan, ks: list[Any] | None, priors: Any) -> Contender:
    """With the user's priors and values of k, where the model takes them."""
    model, grid = line.model, dict(line.grid)
    for name, parameter in model.parameters.items():
        if parameter.per_class and priors is not None:
            model = model.copy(**{name: priors})
        if parameter.counts_rows and name in grid:
            values = [parameter.check(name, value) for value in ks or grid[name]]
            grid[name] = [value for value in values if value <= plan.fewest_rows] or values
    return Contender(model, grid)


def assess(line: Contender, scoring: Scoring, rule: str, progress: Progress | None) -> Entry:
    model, grid = line
    unchanged = [n for n, p in model.parameters.items() if getattr(model, n) is p.default]
    name = ", ".join(
        [model.title, *model_notes(model, [*grid, *unchanged, *model.per_class_params()])]
    )
    if not grid:
        return Entry(name, model, validate(model, scoring, name, progress))
    lists = value_lists(grid)
    tried = (result for _, result in along_grid(model, lists, scoring, name, progress))
    # One search for neighbours serves every k, so stopping early would save nothing.
    is_free = any(model.parameters[name].counts_rows for name in grid)
    found = list(tried if is_free else until_plainly_worse(tried, lists))
    if all(result.error for _, result in found):
        return Entry(name, model, found[0][1])
    tuning = Tuning(found, rule)
    return Entry(name, tuning.best.model, tuning.best, tuning)


def until_plainly_worse(tried: Iterable[Result], grid: Mapping[str, list[Any]]) -> Iterator[Result]:
    """Stop once a third of a grid, in a row, is over two standard errors behind the best so far.

    Where several parameters vary, a later stretch may be better again, so all is tried.
    """
    sizes = [len(values) for values in grid.values() if len(values) > 1]
    patience = max(sizes[0] // 3, 2) if len(sizes) == 1 else None
    best, worse = None, 0
    for params, result in tried:
        yield params, result
        if result.error:
            continue
        if best is None or loss(result) < loss(best):
            best = result
        worse = worse + 1 if loss(result) > loss(best) + 2 * best.standard_error else 0
        if worse == patience:
            return


def best_entry(entries: Sequence[Entry]) -> Entry:
    fitted = [entry for entry in entries if not entry.result.error]
    if not fitted:
        error: Any = entries[0].result.error
        raise DiscrimError(error.code, f"no model could be assessed; {entries[0].name}: {error}")
    scored = [entry.result for entry in fitted]
    good_enough = min(map(loss, scored)) + tie_tolerance(scored)
    return next(entry for entry in fitted if loss(entry.result) <= good_enough)


def comparison_blocks(comparison: Comparison, table: str = "") -> list[Block]:
    chosen, test, best = comparison.chosen, comparison.test, comparison.chosen.result
    entries = [*comparison.entries, comparison.baseline]
    training = count(len(comparison.train_rows), "training row")
    held_out = count(test.rows, "test row")
    return [
        Block(table),
        Block(f"Mean and standard error in {best.plan.title} on {training}"),
        Block(threshold_line(best.threshold, best.positive)),
        ranking(["model"], [([e.title], e.result) for e in entries], best),
        *map(Block, footnotes(comparison)),
        telling_block(best.telling),
        Block(f"{chosen.title}, on the {held_out} that no model has seen:"),
        *class_blocks("", test),
        Block("", score_rows({"test": test})),
    ]


def footnotes(comparison: Comparison) -> list[str]:
    """Why some models have no line, and which lines only tie. Each note is given once."""
    models: dict[tuple[str, str], list[str]] = {}
    for entry in [*comparison.entries, comparison.baseline]:
        if entry.result.error:
            note = "Left out: ", f", since {entry.result.error}"
            models.setdefault(note, []).append(entry.name)
        elif entry.tuning and (remark := tie_remark(entry.tuning)):
            models.setdefault(("For ", f": {remark}"), []).append(entry.name)
    return [before + "; ".join(names) + after for (before, after), names in models.items()]


class Baseline(Model):
    """What a model must beat: the commonest class or the mean, without a look at the predictors."""

    name, title = "baseline", "Baseline"


def baseline_entry(scoring: Scoring) -> Entry:
    model, classes = Baseline(), scoring.plan.classes
    guesses = commonest_classes if classes else means
    held_out = [folds.held_out(model, guesses(folds)) for folds in scoring.plan.repeats]
    result = next(at_thresholds(model, held_out, scoring, [scoring.threshold]))
    return Entry(f"Always the {'commonest class' if classes else 'mean'}", model, result)


def commonest_classes(folds: Folds) -> Iterator[Part]:
    overall = Counter(folds.y)
    for rows, held in zip(folds.rows, folds.actual):
        counts = overall - Counter(held)
        shares = [counts[label] / (len(folds.y) - len(held)) for label in folds.classes]
        commonest = folds.classes[bayes_classifier(shares)]
        yield Part(
            rows, Answers([commonest] * len(rows), folds.classes, ([shares] * len(rows)).copy)
        )


def means(folds: Folds) -> Iterator[Part]:
    total = fsum(folds.y)
    rounded_off = fsum([*folds.y, -total])  # which matters once an outlier is subtracted again
    for rows, held in zip(folds.rows, folds.actual):
        rest = fsum([total, rounded_off, *[-value for value in held]])
        yield Part(rows, Answers([rest / (len(folds.y) - len(rows))] * len(rows)))
