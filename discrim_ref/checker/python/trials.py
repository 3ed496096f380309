"""Finding how to call a candidate, and which model it is, by trying it on a small table.

1. List the ways of calling it, the plainest first.
2. Try each: fit, predict, and read what comes back.
3. Compare the predictions with those of our models, and keep the nearest match.

The less that is known of a candidate, the nearer its answers must be to ours. So wrong code that
is named for a model is judged, while a helper, another method or a wrong call is not.
"""

from __future__ import annotations

import math
import re
import reprlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from inspect import getmodule, ismodule
from itertools import product, starmap
from time import monotonic
from typing import NamedTuple

from ...conformance.cases.fairness import row_count_parameter
from ...conformance.protocol import Json
from ...errors import listing
from ...models import MODELS, model_class
from ...models.base import Classifier
from . import arguments, calling
from .arguments import Plan, ignores_k, roles_in
from .calling import LABELS, Layout, Reading, Way, arbitrary_defaults
from .class_names import Candidate, Evidence, predicting_methods
from .readings import TrialFit, arrangements, possible_readings, predictions
from .tables import TRIAL_K, Table, disagreement, our_predictions, request, tables_for
from .watch import FAILURES, Stopped, Trace, Watch, describe_error

# How much a candidate may disagree with one of our models, and still be judged as that model.
SAME, NEAR, ANY = 0.005, 0.25, 1.0
FIXED_K = range(1, 26, 2)  # An even k would agree with its neighbours wherever it has no tie.
FIRST_ROWS = 9  # The other new rows are asked about only if these get usable answers.
# These two cut the time for code that cannot be called to between a half and a fifth.
MAX_ODDNESS = 9  # of a way of calling; see `_ways`
MAX_WORK = 1000  # attempts on one table; one on all the new rows counts as 20


class Match(NamedTuple):
    """A way of calling that gives usable answers, and the model that they are nearest to."""

    error: float  # their `disagreement` with that model
    op: str
    way: Way
    table: Table
    fixed: Json  # parameters whose values are written into the code
    models_from: set[str]  # other packages, whose models it runs


class Progress(NamedTuple):
    """How far a failed attempt got. The furthest gives the reason that the user is shown."""

    is_own_fault: bool = False  # whether it would fail however it was called
    stage: int = 0
    lines: int = 0  # of the code that were reached


UNTRIED, FITTING, PREDICTING, CONSTANT, UNRECOGNISED, LACKS_PARAMETER = range(6)  # the stages


class Trials:
    """The search for one candidate. It leaves the `best` match, or else the `reason` for none."""

    def __init__(self, candidate: Candidate, watch: Watch) -> None:
        self.candidate, self.watch = candidate, watch
        self.is_named = candidate.evidence < Evidence.BEHAVIOUR
        self.is_lenient = False  # whether any predictions at all will do
        self.best: Match | None = None
        self.progress = Progress()
        self.reason = "it does not take training rows, their labels and new rows"
        if candidate.is_class and not predicting_methods(candidate.code[0]):
            self.reason = "it has no method that predicts"
        self.seconds = watch.seconds if candidate.models else watch.seconds / 3  # for an attempt
        self.seconds_left = 2 * self.seconds
        self.may_need_pandas = False
        if candidate.evidence == Evidence.NOT_OURS:
            self._failed(Progress(stage=UNRECOGNISED), "its name is that of another method")
            return
        self._search_both_kinds(candidate.models if self.is_named else list(MODELS))
        if not self.best and candidate.evidence == Evidence.STATED:
            self.is_lenient = True
            self._search(candidate.models)

    def _search_both_kinds(self, ops: Sequence[str]) -> None:
        """Classifiers first. But a regression on the labels 0 and 1 looks like a probability."""
        classifiers = [op for op in ops if issubclass(model_class(op), Classifier)]
        self._search(classifiers)
        classifier, self.best = self.best, None
        if not classifier or classifier.way.reading.meaning != LABELS:
            self._search([op for op in ops if op not in classifiers])
        if classifier and not self._is_exact():
            self.best = classifier

    def _search(self, ops: Sequence[str]) -> None:
        declared = {name for op in ops for name in model_class(op).parameters}
        self.plans = arguments.plans(self.candidate, declared) if ops else []
        if not self.plans:
            return
        self.ops = ops
        # The trial has this model's parameters, since only k needs a value other than its default.
        self.op = next((op for op in ops if row_count_parameter(op)), ops[0])
        for i, table in enumerate(tables_for(ops[0], bool({*self.candidate.models} & {*ops}))):
            self.table, self.work = table, 0
            # A likely helper gets only the plainest calls, and so does a second table.
            is_thorough = self.candidate.claims_to_predict and i == 0
            for way in self._ways(MAX_ODDNESS if is_thorough else MAX_ODDNESS // 3):
                if self._is_exact() or self._is_exhausted():
                    break
                if self._is_worth_trying(way):
                    self._try(way)
            if self.best:
                return

    def _is_exact(self) -> bool:
        return self.best is not None and self.best.error <= SAME

    def _is_exhausted(self) -> bool:
        return self.seconds_left < 0 or self.work > MAX_WORK

    # 1. The ways of calling.

    def _ways(self, max_oddness: int) -> Iterator[Way]:
        """A way is odder the less that its parameters' names fit, and the rarer its layout."""
        for library in self._libraries():
            layouts = product(
                [library],
                calling.CODINGS if self.table.n_classes else [calling.UNCODED],
                [False, True],
                [False, True] if library == "numpy" else [False],
                # Code that was written for a vector may happen to take one column as well.
                [True, False] if self.table.n_columns == 1 else [False],
            )
            ways = [
                (2 * (cost - self.plans[0][0]) + 3 * layout.oddities, Way(layout, plan))
                for layout in starmap(Layout, layouts)
                for cost, plan in self.plans
                if _can_pass(layout, plan)
            ]
            ways.sort(key=lambda pair: pair[0])
            yield from (way for oddness, way in ways if oddness <= max_oddness)

    def _libraries(self) -> Iterator[str]:
        """Whose tables to pass, the likeliest first. One is imported only once it is needed."""
        module = vars(sys.modules.get(self.candidate.code[0].__module__, math))
        imported = (
            getmodule(value)
            for value in list(module.values())
            if callable(value) or ismodule(value)
        )
        uses_numpy = any(home and home.__name__.startswith("numpy") for home in imported)
        for library in ["numpy", "", "pandas"] if uses_numpy else ["", "numpy", "pandas"]:
            if library == "pandas" and (self.best or not self.may_need_pandas):
                return
            if library and (self.candidate.models or self.candidate.is_class):
                with suppress(ImportError):
                    import_module(library)
            if not library or sys.modules.get(library):
                yield library

    def _is_worth_trying(self, way: Way) -> bool:
        """Once the answers are near ours, change one thing at a time. That saves most trials."""
        if not self.best or self.best.error > NEAR:
            return True
        known = self.best.way
        changes = sum(a != b for a, b in zip([*way.layout, way.plan], [*known.layout, known.plan]))
        return changes <= 1 and way.layout.library == known.layout.library

    # 2. Trying one of them.

    def _try(self, way: Way) -> None:
        """Fit, and then try each way of passing the fit's result and the new rows."""
        given = request(self.op, self.table)
        queries = given["queries"] if self.table.repeats_rows else given["queries"][:FIRST_ROWS]
        fitted = TrialFit(self.candidate, self.op, way, {**given, "queries": queries})
        self.trace = Trace()  # of this way of calling
        if not self._attempt(FITTING, fitted.fit):
            return
        result, roles = fitted.result, way.plan[-1].roles
        # Given one row and a dummy label, a function that measures errors would seem to predict.
        passed = set(roles.values())
        has_rows = passed & {arguments.NEW, arguments.NEW_TABLE} and arguments.NEW_Y not in passed
        names = [name for name, role in roles.items() if role == arguments.FITTED]
        for pieces in arrangements(result, names):
            for batch in calling.BATCHES if has_rows else [calling.TOGETHER]:
                fitted.way = way._replace(pieces=pieces, batch=batch)
                has_run = not self._is_exhausted() and self._attempt(PREDICTING, fitted.predict)
                if has_run and (readings := self._readings(fitted)):
                    self._compare(TrialFit(self.candidate, self.op, fitted.way, given), readings)
                    break
            if self._is_exact():
                return

    def _attempt(self, stage: int, action: Callable[[], None]) -> bool:
        start, trace = monotonic(), Trace()
        module = self.candidate.code[0].__module__
        try:
            with self.watch.running(self.candidate.name, module, self.seconds) as trace:
                action()
        except FAILURES as error:
            self.may_need_pandas |= isinstance(error, AttributeError) and "ndarray" in str(error)
            is_own_fault = type(error) in (NameError, ModuleNotFoundError, ImportError, Stopped)
            guess = "" if is_own_fault else ", in the guess at a call that got furthest"
            progress = Progress(is_own_fault, stage, len(self.trace.lines | trace.lines))
            self._failed(progress, describe_error(error) + guess)
            return False
        finally:
            self.work += 1
            self.trace.lines |= trace.lines
            self.trace.models_from |= trace.models_from - {module.partition(".")[0]}
            self.seconds_left -= monotonic() - start
        return True

    def _failed(self, progress: Progress, reason: str) -> None:
        if progress > self.progress:
            self.progress, self.reason = progress, reason

    def _readings(self, fitted: TrialFit) -> list[Reading]:
        """Those that make sense of what was returned."""
        returned = fitted.returned
        possible = possible_readings(returned, bool(fitted.labels))
        usable = [reading for reading in possible if predictions(fitted, reading, self.is_lenient)]
        if not usable:
            shown = reprlib.repr(returned)
            reason = f"it returned {shown}, which is not a prediction for each new row"
            self._failed(Progress(False, PREDICTING, len(self.trace.lines)), reason)
        return usable

    # 3. Which model it is.

    def _compare(self, fitted: TrialFit, readings: Sequence[Reading]) -> None:
        """Ask about all the new rows. Of two ways that do equally well, the plainer stays."""
        start, self.work = monotonic(), self.work + 19
        if not self._attempt(PREDICTING, fitted.predict):
            return
        took = monotonic() - start
        for reading in readings:
            got = predictions(fitted, reading, self.is_lenient)
            # A regression that predicts two values is a classifier.
            is_flat = 0 < len(set(got)) <= (1 if fitted.labels else 2)
            if is_flat and not self.is_lenient:
                reason = f"for a table of measurements it predicts only {listing(sorted(set(got)))}"
                self._failed(Progress(stage=CONSTANT), reason)
            elif got:
                matches = self._matches(got, fitted.way._replace(reading=reading))
                match = min(matches, key=lambda match: match.error, default=None)
                if match and (not self.best or match.error < self.best.error):
                    self.best, self.seconds = match, min(self.seconds, 1 + 5 * took)

    def _matches(self, got: list[object], way: Way) -> Iterator[Match]:
        """Each model that the predictions are near enough to; exactly, if a parameter is fixed."""
        reason = "its predictions are not those of a model that is checked here"
        self._failed(Progress(stage=UNRECOGNISED), reason)
        passed = roles_in(way.plan)
        for op in self.ops:
            count = row_count_parameter(op)
            if ignores_k(way.plan) if count else "k" in passed:
                continue
            defaults = arbitrary_defaults(model_class(op).parameters)
            lacking = {name: value for name, value in defaults.items() if name not in passed}
            if lacking and op in self.candidate.models[:1] and way.plan is self.plans[0][1]:
                self._failed(Progress(stage=LACKS_PARAMETER), f"it has no parameter {min(lacking)}")
            for k in FIXED_K if count in lacking else [TRIAL_K]:
                error = disagreement(got, our_predictions(op, self.table, k), self.table)
                is_near = error <= self._tolerance(op, way, bool(lacking))
                if is_near and (op in self.candidate.models or self._is_confirmed(op, way, k)):
                    fixed = {n: k if n == count else value for n, value in lacking.items()}
                    yield Match(error, op, way, self.table, fixed, self.trace.models_from)

    def _is_confirmed(self, op: str, way: Way, k: int) -> bool:
        """On one table, another linear classifier may draw our boundary by chance."""
        table = self.table._replace(has_rare_class=True)
        fitted = TrialFit(self.candidate, self.op, way, request(self.op, table))
        got = self._attempt(PREDICTING, fitted.predict) and predictions(fitted, way.reading)
        return bool(got and disagreement(got, our_predictions(op, table, k), table) <= SAME)

    def _tolerance(self, op: str, way: Way, lacks_a_parameter: bool) -> float:
        """The largest disagreement at which these predictions are still judged as this model's."""
        if self.is_lenient:
            return ANY
        is_guess = self.candidate.fit_is_guessed or way.reading.meaning == calling.SCORES
        is_doubtful = self.candidate.is_projection or self._may_be_half_fitted(way)
        if is_guess or is_doubtful or lacks_a_parameter or op not in self.candidate.models:
            return SAME
        is_plain_call = (
            way.plan is self.plans[0][1]
            and not way.layout.oddities
            and not roles_in(way.plan) & {arguments.FITTED, arguments.NEW_Y}
            and (way.reading == Reading() or way.plan[-1].name == "predict_proba")
        )
        return ANY if self.is_named and is_plain_call and op == self.candidate.models[0] else NEAR

    def _may_be_half_fitted(self, way: Way) -> bool:
        """The call may be one step of a descent, or one of several methods that share the fit."""
        if len(way.plan) < (3 if self.candidate.is_class else 2):
            return False
        fit = way.plan[-2]
        if any("zeros" in role for role in fit.roles.values()):
            return not any(re.search("iter|epoch|steps|tol", name) for name in fit.roles)
        return self.candidate.is_class and not re.match("fit|train|learn|.*scent", fit.name)


def _can_pass(layout: Layout, plan: Plan) -> bool:
    """Only an array or a frame of plain labels can be a column."""
    has_plain_y = arguments.Y in roles_in(plan) and layout.coding != calling.ONE_HOT
    return not layout.y_is_table or (has_plain_y and bool(layout.library))
