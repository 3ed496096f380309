"""Choosing parameters by cross-validation (SPEC 8.3)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, product, tee
from math import inf, prod
from typing import Any

from ..blocks import Block, shows_itself
from ..errors import DiscrimError
from ..inputs import checks, parameters, shapes
from ..inputs.frame import Frame
from ..maths.arithmetic import Label
from ..maths.cross_validation import smoothest_within
from ..models.base import Classifier, Model
from ..models.titles import heading, params_text, threshold_line, value_text
from ..text import count
from .cross_validate import CrossValidation, as_model, at_thresholds, ranking
from .plan import Plan, Progress, Scoring, equalising_weights

Params = dict[str, Any]
Result = tuple[Params, CrossValidation]
RULES = ("best", "one-se")
MAX_CANDIDATES = 100_000


@shows_itself
class Tuning:
    """The result: `best_params`, their result `best`, all `results`, and the refitted `model`."""

    def __init__(self, results: list[Result], rule: str) -> None:
        self.results, self.rule = results, rule
        self.best_params, self.best = results[choose(results, rule)]

    @cached_property
    def model(self) -> Any:
        """The chosen candidate, fitted on all the rows."""
        model = refitted(self.best, self.best.plan.given, self.best.plan.y)
        return getattr(model, "user_model", model)

    @property
    def notices(self) -> list[str]:
        return self.best.notices

    @property
    def blocked(self) -> float | None:
        return self.best.blocked

    @property
    def ties(self) -> list[Params]:
        """The other candidates whose mean equals the chosen one's."""
        fitted = [(p, r) for p, r in self.results if not r.error and r is not self.best]
        allowance = tie_tolerance([self.best])
        return [p for p, r in fitted if abs(r.mean - self.best.mean) <= allowance]

    def blocks(self, table: str = "") -> list[Block]:
        return tuning_blocks(self, table)

    def __repr__(self) -> str:
        figure = f"{self.best.metric} {self.best.mean:.4g} +/- {self.best.standard_error:.2g}"
        return f"<Tuning: {self.best_params} of {len(self.results)} candidates, {figure}>"


def tune(
    model: Any,
    grid: Mapping[str, Any],
    X: Any,
    y: Any,
    folds: Any = None,
    seed: int = 0,
    metric: Any = None,
    rule: str = "best",
    *,
    groups: Any = None,
    repeats: int = 1,
    positive: Label = None,
    threshold: float | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Cross-validate every combination of the grid's values on the same folds, and refit the best.

    The grid may also hold "threshold". Ties go to the larger value. `rule="one-se"` takes the
    largest value that is within one standard error of the best. The rest is as in `cross_validate`.

    >>> from discrim_ref import KNNClassifier
    >>> X, y = [1, 2, 3, 4, 11, 12, 13, 14], list("aaaabbbb")
    >>> tune(KNNClassifier(), {"k": [1, 3, 5, 7]}, X, y, folds="loo").best_params
    {'k': 5}
    """
    parameters.one_of("rule", rule, RULES)
    lists = value_lists(grid)
    model = as_model(model, X, y, metric)
    own_threshold, positive = model.decision(threshold, positive)
    threshold = threshold if "threshold" in lists else own_threshold
    plan = Plan(model, X, y, folds, seed, groups, repeats)
    scoring = Scoring(plan, metric, positive, threshold, model.class_weights_)
    found = dict(GridSearch(model, lists, plan, model.title, progress).results(scoring))
    plan.finish()
    tuning = Tuning([found[place] for place in sorted(found)], rule)
    tuning.model  # noqa: B018 (refit now, so that this call raises any refusal)
    return tuning


def value_lists(grid: Mapping[str, Any]) -> dict[str, list[Any]]:
    if not isinstance(grid, Mapping) or not grid:
        raise parameters.refusal("the grid", 'a mapping such as {"k": [1, 3, 5]}', grid)
    lists = {}
    for name, values in grid.items():
        values = values.tolist() if hasattr(values, "tolist") else values
        is_list = shapes.is_row(values) or isinstance(values, set)
        lists[name] = list(islice(values, MAX_CANDIDATES + 1)) if is_list else []
        if not lists[name]:
            raise parameters.refusal(f"the grid's {name}", "a list of values to try", values)
    if prod(map(len, lists.values())) > MAX_CANDIDATES:
        problem = f"the grid is over the limit of {MAX_CANDIDATES:,} candidates; try fewer values"
        raise DiscrimError("too-large", problem)
    return lists


class GridSearch:
    """A grid's candidates. Each is fitted when it is first needed, and only once.

    Candidates that differ only in their threshold share their fits.
    """

    def __init__(
        self,
        model: Model,
        grid: Mapping[str, list[Any]],
        plan: Plan,
        task: str,
        progress: Progress | None,
    ) -> None:
        self.grid, self.names = grid, list(grid)
        if "threshold" in grid and not hasattr(getattr(model, "user_model", model), "threshold"):
            self.names.remove("threshold")
        values = product(*[grid[name] for name in self.names])
        models = [model.copy(**dict(zip(self.names, row))) for row in values]
        self._answers = plan.held_out_by_repeat(models, task, progress)

    def results(self, scoring: Scoring) -> Iterator[tuple[tuple[int, ...], Result]]:
        """Each candidate's position in every list of the grid, and its result."""
        grid, thresholds = self.grid, [scoring.threshold]
        if len(self.names) < len(grid):
            thresholds = checked_thresholds(grid["threshold"], scoring)
        self._answers, answers = tee(self._answers)
        places = product(*[range(len(grid[name])) for name in self.names])
        # The answers come first, so that they run to their end and free what the fits shared.
        for (model, held_out), positions in zip(answers, places):
            at = dict(zip(self.names, positions))
            for t, result in enumerate(at_thresholds(model, held_out, scoring, thresholds)):
                place = tuple(at.get(name, t) for name in grid)
                yield place, ({name: grid[name][i] for name, i in zip(grid, place)}, result)


def checked_thresholds(values: Sequence[Any], scoring: Scoring) -> list[float | None]:
    if scoring.threshold is not None:
        raise DiscrimError("bad-parameter", "the threshold is both given and in the grid")
    if scoring.metric.of_probabilities and len(values) > 1:
        problem = f"{scoring.metric.name} is the same at every threshold; use a metric such as f1"
        raise DiscrimError("bad-parameter", problem)
    return list(map(scoring.checked_threshold, values))


def refitted(result: CrossValidation, X: Frame, y: Sequence[Any]) -> Model:
    """The model behind a result, with its threshold, fitted on these rows."""
    model = result.model.copy().fit(X, y)
    if isinstance(model, Classifier):
        model.set_threshold(result.threshold, result.positive)
        if result.scoring.class_weights:
            model.class_weights_ = equalising_weights(y)
    return model


def choose(results: Sequence[Result], rule: str) -> int:
    """The position of the winner among the results."""
    order = by_smoothness(results)
    if not order:
        error: Any = results[0][1].error
        raise error
    fitted = [results[i][1] for i in order]
    losses, allowance = list(map(loss, fitted)), tie_tolerance(fitted)
    if rule == "one-se":
        allowance += fitted[smoothest_within(losses, allowance)].standard_error
    return order[smoothest_within(losses, allowance)]


def by_smoothness(results: Sequence[Result]) -> list[int]:
    """The positions of the candidates that have a mean, from the smallest values to the largest."""
    fitted = [i for i, (_, result) in enumerate(results) if not result.error]
    return sorted(
        fitted, key=lambda i: [v if checks.is_number(v) else -inf for v in results[i][0].values()]
    )


def loss(result: CrossValidation) -> float:
    """The mean score, signed so that lower is better."""
    return float(result.scoring.loss(result.mean))


def tie_tolerance(results: Sequence[CrossValidation]) -> float:
    """How far apart two of these means may be that are equal on paper."""
    metric, least = results[0].measure, abs(min(map(loss, results)))
    if least == inf:
        return 0.0
    if metric.units:  # the rounding of y itself counts, as it would in an error of this size
        error, y_rounding = least ** (1 / metric.units), 1e-15 * max(map(abs, results[0].plan.y))
        return float(1e-12 * least + y_rounding * (2 * error + y_rounding) ** (metric.units - 1))
    return 1e-12 * (least if results[0].scoring.lower_is_better else max(least, 1.0))


def tuning_blocks(tuning: Tuning, table: str = "") -> list[Block]:
    best, chosen = tuning.best, tuning.best_params
    labelled = [(list(map(value_text, p.values())), r) for p, r in tuning.results]
    how = "the smoothest within a standard error of " if tuning.rule == "one-se" else ""
    return [
        heading(best.model, table, chosen),
        Block(f"Mean and standard error in {best.plan.title}"),
        ranking(list(chosen), labelled, best),
        Block(refused_candidates(tuning)),
        Block(f"Chosen: {params_text(chosen)} ({how}the best)"),
        Block(threshold_line(best.threshold, best.positive)),
    ]


def refused_candidates(tuning: Tuning) -> str:
    refused = [(params, result.error) for params, result in tuning.results if result.error]
    if not refused:
        return ""
    params, error = refused[0]
    others = f", like {count(len(refused) - 1, 'other candidate')}" if refused[1:] else ""
    return f"{params_text(params)} has no score{others}: {error}"
