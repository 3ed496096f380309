"""The lines of a comparison: each a model, with its parameters tuned as far as that pays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

from ..errors import DiscrimError
from ..models.base import Contender, Model
from ..models.titles import model_notes, params_text
from .cross_validate import CrossValidation
from .large_tables import FEW_CELLS
from .plan import Plan, Progress, Scoring
from .tune import GridSearch, Result, Tuning, loss, tie_tolerance, value_lists

NEAR_END = 0.9  # a value within this factor of a grid's end counts as the end, as 28 does for 30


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
        self.contender, self.plan, self.settings = contender, plan, settings
        model, grid = contender.model, dict(contender.grid)
        self.open_ended = next(iter(grid)) if len(grid) == 1 else None  # the parameter to widen
        for name, parameter in model.parameters.items():
            if parameter.per_class and settings.priors is not None:
                model = model.copy(**{name: settings.priors})
            if parameter.counts_rows and name in grid:
                values = [parameter.check(name, value) for value in settings.ks or grid[name]]
                grid[name] = [value for value in values if value <= plan.fewest_rows] or values
                self.open_ended = None if settings.ks else self.open_ended
        if settings.thresholds:
            grid["threshold"] = settings.thresholds
        unchanged = [n for n, p in model.parameters.items() if getattr(model, n) is p.default]
        notes = model_notes(model, [*grid, *unchanged, *model.per_class_params()])
        self.model, self.grid, self.name = model, grid, ", ".join([model.title, *notes])
        self.tunes_k = any(p.counts_rows for name, p in model.parameters.items() if name in grid)
        self.search = self._search(grid)

    def with_priors(self, priors: Sequence[float]) -> Line:
        """A line with these, or this same line if its model takes none."""
        if not any(parameter.per_class for parameter in self.model.parameters.values()):
            return self
        return Line(self.contender, self.plan, self.settings._replace(priors=priors))

    def _search(self, grid: Mapping[str, Any]) -> GridSearch:
        lists = value_lists(grid) if grid else {}
        return GridSearch(self.model, lists, self.plan, self.name, self.settings.progress)

    def entry(self, scoring: Scoring) -> Entry:
        tried = (result for _, result in self.search.results(scoring))
        # One search for neighbours serves every k, so stopping early would save nothing.
        stops = len(self.grid) == 1 and "threshold" not in self.grid and not self.tunes_k
        return self._best_of(list(until_clearly_worse(tried) if stops else tried))

    def _best_of(self, found: list[Result]) -> Entry:
        if not self.grid or all(result.error for _, result in found):
            return Entry(self.name, self.model, found[0][1])
        tuning = Tuning(found, self.settings.rule)
        return Entry(self.name, tuning.best.model, tuning.best, tuning)

    def widened(self, entry: Entry) -> Entry:
        """With two more values tried, if the best is at an end of the grid."""
        name, tuning = self.open_ended, entry.tuning
        if not (name and tuning and (values := self._beyond(tuning.results, name))):
            return entry
        more = self._search({**self.grid, name: values}).results(entry.result.scoring)
        return self._best_of([*tuning.results, *[result for _, result in more]])

    def _beyond(self, results: Sequence[Result], name: str) -> list[Any]:
        """Larger values smooth more, and are tried if the end of the grid beats all the rest.

        Smaller ones are slow and risk fitting the noise, so the other end must lead by a standard
        error.
        """
        values = [params[name] for params, _ in results]
        least, most = min(values), max(values)

        def best_between(low: float, high: float) -> CrossValidation | None:
            inside = [r for params, r in results if low <= params[name] < high and not r.error]
            return min(inside, key=loss, default=None)

        end, rest = best_between(NEAR_END * most, inf), best_between(0, NEAR_END * most)
        if end and rest and loss(end) + tie_tolerance([end]) < loss(rest):
            step = 2 if self.tunes_k else 10
            # A ridge above the number of rows would flatten the probabilities, as such a k would.
            return [v for v in (step * most, step**2 * most) if v <= self.plan.fewest_rows]
        end, rest = best_between(0, least / NEAR_END), best_between(least / NEAR_END, inf)
        is_steep = end and rest and loss(end) + end.standard_error < loss(rest)
        return [least / 10, least / 100] if is_steep and not self.tunes_k else []


def until_clearly_worse(tried: Iterable[Result]) -> Iterator[Result]:
    """Stop once two candidates in a row are clearly behind the best so far."""
    best, worse = None, 0
    for params, result in tried:
        yield params, result
        if result.error:
            continue
        if best is None or loss(result) < loss(best):
            best = result
        worse = worse + 1 if best.clearly_beats(result) else 0
        if worse == 2:
            return


def widened(lines: Sequence[Line], entries: list[Entry]) -> list[Entry]:
    """The lines' entries, with their grids widened unless they are clearly behind.

    In a small table, k is first widened once in any case, since a larger k often catches up.
    """
    plan = lines[0].plan
    if len(plan.y) * plan.given.coded_width() <= FEW_CELLS:
        entries = [line.widened(e) if line.tunes_k else e for line, e in zip(lines, entries)]
    leader = best_entry(entries).result
    return [
        entry if leader.clearly_beats(entry.result) else line.widened(entry)
        for line, entry in zip(lines, entries)
    ]


def best_entry(entries: Sequence[Entry]) -> Entry:
    """A tie goes to the earlier."""
    fitted = [entry for entry in entries if not entry.result.error]
    if not fitted:
        error: Any = entries[0].result.error
        raise DiscrimError(error.code, f"no model could be assessed; {entries[0].name}: {error}")
    scored = [entry.result for entry in fitted]
    good_enough = min(map(loss, scored)) + tie_tolerance(scored)
    return next(entry for entry in fitted if loss(entry.result) <= good_enough)
