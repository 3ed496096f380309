"""The lectures' whole process: split, cross-validate, tune, choose, and test once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..blocks import Block, shows_itself
from ..errors import DiscrimError
from ..inputs import parameters, shapes
from ..inputs.frame import Frame, pick
from ..maths.arithmetic import Label
from ..models import MODELS, model_class
from ..models.base import Classifier, Model
from ..text import figure
from . import rare_class, verdict
from .baseline import best_guess
from .comparison_tables import comparison_blocks
from .cross_validate import CrossValidation
from .effort import Effort, full_effort, within_budget
from .evaluate import Answered, Evaluation, answered, evaluation_of
from .groups import Grouping, checked_groups, grouping
from .lines import Entry, Line, Settings, baseline_entry, best_entry
from .plan import Plan, Progress, Scoring, given_folds
from .predictor_strength import blanks_notices
from .rare_class import RareClass
from .rare_levels import Pooling, choose_pooling
from .significance import Finding, judge
from .splits import split_rows
from .tune import RULES, refitted, value_lists
from .unseen_rows import in_folds_and_test, passes_in_folds
from .validation_rows import ValidationPlan, share_to_score, validation_rows

TEST_SHARE = 0.25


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
    pooling: Pooling
    rare_class: RareClass | None  # why accuracy gave way to another metric, if it did
    baseline_on_test: float | None
    finding: Finding  # of the test of the winner, on all the rows that it had not seen
    blocked_finding: Finding | None  # the same in stretches of the file, if neighbours are alike

    @property
    def beats_baseline(self) -> bool:
        """Whether the winner is clearly better than ignoring the predictors."""
        return all(found.passed for found in (self.finding, self.blocked_finding) if found)

    @property
    def blocked(self) -> float | None:
        """Its score with whole stretches of the file held out, if neighbouring rows are alike."""
        return self.blocked_finding.score if self.blocked_finding else None

    @property
    def verdict(self) -> str:
        """A few plain sentences on what was chosen, and whether it is any use."""
        return verdict.sentences(self)

    def refit(self, X: Any, y: Any) -> Model:
        """The chosen model, with its threshold, fitted afresh: for use, give it all the rows."""
        X, y = self.model.training_data(X, y)
        return refitted(self.chosen.result, self.pooling.applied(X), y)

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
    models: Any = None,
    test_size: float | None = None,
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
    threshold: Any = None,
    progress: Progress | None = None,
) -> Comparison:
    """Tune and cross-validate every model on a training part, and score the best once on the rest.

    With `test=(X_test, y_test)`, all of X is the training part. `models` names the only ones to
    try. `k` replaces KNN's usual values, and `threshold` may be a list to tune over. A tie goes
    to the earlier model. A count of folds is cut to what the training part allows.

    >>> from discrim_ref import load_dataset
    >>> iris = load_dataset("iris")
    >>> comparison = compare(iris.X, iris.y)
    >>> comparison.chosen.name, comparison.beats_baseline
    ('LDA', True)
    """
    parameters.one_of("rule", rule, RULES)
    kinds = [m for m in map(model_class, MODELS) if issubclass(m, Classifier) != bool(regression)]
    checker, kinds = kinds[0](), kinds if models is None else named(models, kinds)
    given, y = checker.training_data(X, y)
    if shapes.is_row(folds):  # each given fold stays whole, like a group
        folds, remarks = given_folds(folds, given, y, groups)
        together = Grouping(checked_groups(folds, len(y)), remarks)
    else:
        together = grouping(given, y, groups)
    if test is None:
        if test_size is None:
            test_size = min(share_to_score(y, regression, together), TEST_SHARE)
        train_rows, test_rows = split_rows(y, test_size, seed, not regression, together)
    elif isinstance(test, (tuple, list)) and len(test) == 2:
        train_rows, test_rows = list(range(len(y))), []
    else:
        raise parameters.refusal("test", "a pair, (X_test, y_test)", test)
    pooling = choose_pooling(given, y, regression, train_rows)
    frame = pooling.applied(given)
    test = test or (frame.take(test_rows), pick(y, test_rows))
    X_train, y_train = frame.take(train_rows), pick(y, train_rows)
    folds = pick(folds, train_rows) if shapes.is_row(folds) else folds
    own = together.take(train_rows)
    if folds is None and repeats == 1:
        held = validation_rows(y_train, regression, seed, own)
        effort = within_budget(kinds, X_train, y_train, held, is_named=models is not None)
    else:
        effort = full_effort(kinds, X_train, y_train)
    plan = training_plan(checker, X_train, y_train, folds, seed, own, repeats, effort)

    ks = None if k is None else value_lists({"k": k if shapes.is_row(k) else [k]})["k"]
    cut_offs = []
    if shapes.is_row(threshold):
        threshold, cut_offs = None, value_lists({"threshold": threshold})["threshold"]
    scoring = Scoring(plan, metric, positive, threshold)
    settings = Settings(rule, ks, priors, cut_offs, progress)
    lines = [Line(contender, plan, settings) for contender in effort.contenders]
    entries, rare = assess(lines, scoring, settings, positive, may_switch=metric is None)
    plan.finish()

    chosen, model, on_test = choose_and_test(entries, test)
    best = chosen.result
    test_groups = together.take(test_rows).labels
    guess = best_guess(y_train, plan.classes, best.scoring)
    return Comparison(
        entries=entries,
        baseline=baseline_entry(best.scoring),
        chosen=chosen,
        model=model,
        test=evaluation_of(on_test, metric),
        train_rows=train_rows,
        test_rows=test_rows,
        notices=[
            *together.notices,
            *pooling.notices,
            *effort.notices,
            *best.fit_notices,
            *blanks_notices(X_train, y_train, regression),
        ],
        pooling=pooling,
        rare_class=rare,
        baseline_on_test=best.scoring.score(
            on_test.y, guess.answers(len(on_test.y), on_test.answers.classes)
        ),
        finding=judge(in_folds_and_test(best, test[0], on_test, test_groups), best.scoring),
        blocked_finding=best.blocked_test(frame, y),
    )


def named(models: Any, kinds: Sequence[type[Model]]) -> list[type[Model]]:
    """Those of these names. In regression, knn will do for knn-regression."""
    names = [kind.name for kind in kinds]
    wanted = models.split(",") if isinstance(models, str) else shapes.as_list(models, "models")
    wanted = [str(name).strip().lower() for name in wanted or [""]]
    wanted = [f"{name}-regression" if f"{name}-regression" in names else name for name in wanted]
    positions = {parameters.one_of("model for this target called", name, names) for name in wanted}
    return [kinds[i] for i in sorted(positions)]


def training_plan(
    model: Model,
    X: Frame,
    y: Sequence[Any],
    folds: Any,
    seed: int,
    together: Grouping,
    repeats: int,
    effort: Effort,
) -> Plan:
    groups, regression = together.size(len(y)), not isinstance(model, Classifier)
    if groups < 2:
        problem = "the test part leaves only one row, group or fold, and cross-validation needs two"
        raise DiscrimError("too-few-rows", problem)
    if effort.validation_rows:
        return ValidationPlan(X, y, regression, effort.validation_rows, seed, together)
    folds = effort.folds or folds
    folds = min(folds, max(groups - together.in_time, 2)) if isinstance(folds, int) else folds
    return Plan(model, X, y, folds, seed, together, repeats)


def assess(
    lines: Sequence[Line], scoring: Scoring, settings: Settings, positive: Label, may_switch: bool
) -> tuple[list[Entry], RareClass | None]:
    """The entries. Where a rare class defeats accuracy, another metric scores them if it can."""
    entries = [line.entry(scoring) for line in lines]
    best, baseline = best_entry(entries).result, baseline_entry(scoring).result
    if may_switch and (rare := rare_class.defeating_accuracy(best, baseline)):
        fair = rare_class.fair_scoring(scoring, settings, positive)
        if not baseline_entry(fair).result.error:
            rescored = [line.entry(fair) for line in lines]
            if passes_in_folds(best_entry(rescored).result):
                return rescored, rare
    return entries, None


def choose_and_test(entries: list[Entry], test: tuple[Any, Any]) -> tuple[Entry, Model, Answered]:
    """The best entry, its model fitted on all the training rows, and its answers to the test."""
    chosen = best_entry(entries)
    model = refitted(chosen.result, chosen.result.plan.given, chosen.result.plan.y)
    try:
        return chosen, model, answered(model, *test)
    except DiscrimError as error:
        if error.code != "unseen-value":
            raise
        # Counting has no answer for a row that it has not seen, so it is of no use here.
        failed = CrossValidation(chosen.result.scoring, chosen.model, None, error)
        entries[entries.index(chosen)] = chosen._replace(result=failed)
        return choose_and_test(entries, test)
