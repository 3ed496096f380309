"""The lines of a comparison: each a model, with its parameters tuned over its grid."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import DiscrimError
from ..models.base import Contender, Model
from ..models.folds import HeldOut
from ..models.titles import model_notes, params_text
from .baseline import best_guess
from .cross_validate import CrossValidation, at_thresholds
from .plan import Plan, Progress, Scoring
from .tune import GridSearch, Tuning, loss, tie_tolerance, value_lists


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


class Settings(NamedTuple):
    """What the user asked of every line that it applies to."""

    rule: str
    ks: Sequence[Any] | None
    priors: Any
    thresholds: Sequence[Any] | None
    progress: Progress | None


class Line:
    """A contender's candidates, which can be scored by one metric and then by another."""

    def __init__(self, contender: Contender, plan: Plan, settings: Settings) -> None:
        self.rule = settings.rule
        model, grid = contender.model, dict(contender.grid)
        for name, parameter in model.parameters.items():
            if parameter.per_class and settings.priors is not None:
                model = model.copy(**{name: settings.priors})
            if parameter.counts_rows and name in grid:
                values = [parameter.check(name, value) for value in settings.ks or grid[name]]
                grid[name] = [value for value in values if value <= plan.fewest_rows] or values
        if settings.thresholds:
            grid["threshold"] = settings.thresholds
        unchanged = [n for n, p in model.parameters.items() if getattr(model, n) is p.default]
        notes = model_notes(model, [*grid, *unchanged, *model.per_class_params()])
        self.model, self.grid, self.name = model, grid, ", ".join([model.title, *notes])
        lists = value_lists(grid) if grid else {}
        self.search = GridSearch(model, lists, plan, self.name, settings.progress)

    def entry(self, scoring: Scoring) -> Entry:
        found = [result for _, result in self.search.results(scoring)]
        if not self.grid or all(result.error for _, result in found):
            return Entry(self.name, self.model, found[0][1])
        tuning = Tuning(found, self.rule)
        return Entry(self.name, tuning.best.model, tuning.best, tuning)


class Baseline(Model):
    name, title = "baseline", "Baseline"


def baseline_entry(scoring: Scoring) -> Entry:
    """The last line: the best constant, which is one guess for all the folds.

    A guess made afresh in each fold would score too low, since whatever a fold has more of, its
    training rows have less of.
    """
    model, plan, y = Baseline(), scoring.plan, scoring.plan.scored[0].y
    guess = best_guess(y, plan.classes, scoring)
    held_out = HeldOut(guess.answers(len(y), plan.classes), Counter())
    [result] = at_thresholds(model, [held_out] * len(plan.repeats), scoring, [None])
    return Entry(f"Always {guess.name}", model, result)


def best_entry(entries: Sequence[Entry]) -> Entry:
    """A tie goes to the earlier."""
    fitted = [entry for entry in entries if not entry.result.error]
    if not fitted:
        error: Any = entries[0].result.error
        raise DiscrimError(error.code, f"no model could be assessed; {entries[0].name}: {error}")
    scored = [entry.result for entry in fitted]
    good_enough = min(map(loss, scored)) + tie_tolerance(scored)
    return next(entry for entry in fitted if loss(entry.result) <= good_enough)
