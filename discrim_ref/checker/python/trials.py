"""Finding how to call a candidate, and which model it is, by trying it on a small table.

The less that is known of a candidate, the nearer its answers must be to ours. So wrong code that
is named for a model is judged, while a helper, another method or a wrong call is not.
"""

from __future__ import annotations

import math
import random
import re
import reprlib
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache
from importlib import import_module
from inspect import getmodule, ismodule
from itertools import islice, permutations, product, starmap
from time import monotonic
from typing import Any, NamedTuple

from ...conformance.cases.fairness import row_count_parameter
from ...conformance.implementations.builtin import engine_outputs
from ...conformance.protocol import Json, is_finite_number, is_list
from ...errors import DiscrimError, listing
from ...models import MODELS, model_class
from ...models.base import Classifier
from . import arguments, calling
from .arguments import roles_in
from .calling import LABELS, PROBABILITIES, Form, Reading, UserFit, Way, arbitrary_defaults
from .class_names import Candidate, Evidence, predicting_methods
from .watch import FAILURES, Stopped, Watch, describe_error

# Errors, as shares of the new rows that get another class than ours, or see `_error`.
SAME, NEAR, ANY = 0.005, 0.25, 1.0
TRIAL_K = 7  # which is no one's default
FIXED_K = range(1, 26, 2)  # An even k would agree with its neighbours wherever it has no tie.
FIRST_ROWS = 9  # The other new rows are asked about only if these get usable answers.
MAX_ODDNESS = 9
MAX_WORK = 1000  # attempts for classes or for numbers; one on all the new rows counts as 20
MAX_ARRANGEMENTS = 24
# Classes and columns. Two classes suit most code, and with four columns no two axes of an
# estimate have the same length. The others are for code that was written for one data set.
SHAPES = [(2, 4), (2, 2), (3, 4), (2, 1)]
SHIFTS = [1.1, -0.6, 0.8, 0.5]  # from one class to the next, by column


class Table(NamedTuple):
    """Which small table: the arguments of `table_of`."""

    n_classes: int  # 0 for a numeric target
    n_columns: int
    offset: float = 0
    repeats_rows: bool = False  # whether the new rows are the training rows
    has_rare_class: bool = False


@cache
def table_of(table: Table) -> Json:
    """Overlapping classes of unequal sizes and covariances, on which all our models differ."""
    rng, columns = random.Random(1), range(table.n_columns)
    # y does not start with its sorted classes, or it could stand in for them.
    kinds = [[0, 0, 1, 0, table.n_classes - 1][i % 5] % (table.n_classes or 2) for i in range(60)]
    if table.has_rare_class:
        kinds = [int(i % 8 == 0) for i in range(60)]

    def row(values: Iterator[float]) -> list[float]:
        return [round(x + table.offset * (-1) ** j, 3) for j, x in enumerate(values)]

    X = []
    for k in kinds:
        shared = rng.gauss(0, 0.7)
        centre = [(k - 0.4) * SHIFTS[j] + shared * (-1) ** (j * k) for j in columns]
        X.append(row(rng.gauss(centre[j], 0.6 + 0.3 * ((j + k) % 2)) for j in columns))
    y: list[Any] = [["ant", "beetle", "cicada"][k] for k in kinds]
    if not table.n_classes:
        # Values repeat, or any classifier that gave each its own class might look like KNN.
        y = [round(0.3 + sum(x) - x[0] / 3 + rng.gauss(0, 0.5), 1) for x in X]
    queries = [row(rng.gauss(0, 1.1) for _ in columns) for _ in range(200)]
    # The shortest label comes first, which shows up an array of text that cuts longer ones off.
    queries[0] = row(-slope for slope in SHIFTS[: table.n_columns])
    return {"X": X, "y": y, "params": {}, "queries": X if table.repeats_rows else queries}


def request(op: str, table: Table, k: int = TRIAL_K) -> Json:
    name = row_count_parameter(op)
    return {**table_of(table), "params": {name: k} if name else {}}


@cache
def our_predictions(op: str, table: Table, k: int = TRIAL_K) -> list[Any]:
    """With None for a tie. There are none if our model refuses the table."""
    try:
        ours = engine_outputs(op, request(op, table, k), ["predict", "proba"])
    except DiscrimError:
        return []
    is_tie = [row.count(max(row)) > 1 for row in ours.get("proba", [[0]] * len(ours["predict"]))]
    return [None if tied else label for label, tied in zip(ours["predict"], is_tie)]


def _error(got: Sequence[Any], ours: Sequence[Any], table: Table) -> float:
    """From 0 to 1. For numbers it is on a scale at which NEAR and SAME mean much the same."""
    if not ours:
        return math.inf
    if table.n_classes:
        return statistics.fmean(a != b for a, b in zip(got, ours) if b is not None)
    spread = statistics.fmean(map(abs, ours))
    return math.sqrt(statistics.fmean(min(1, abs(a - b) / spread) for a, b in zip(got, ours))) / 3


class Match(NamedTuple):
    """A way of calling that gives usable answers, and the model that they are nearest to."""

    error: float
    op: str
    way: Way
    table: Table
    fixed: Json  # parameters whose values are written into the code


class TrialFit(UserFit):
    iterations = 500
    returned: Any = None
    is_fresh = False

    def fit(self) -> None:
        super().fit()
        self.is_fresh = True

    def predict(self) -> None:
        """Always from a fresh fit, since an earlier call may have changed it."""
        if not self.is_fresh:
            self.fit()
        result = self.result
        if self.candidate.is_class:
            self.is_fresh = False
        else:
            self.result = deepcopy(result)
        try:
            returned = self.call(self.way.plan[-1], self.given["queries"])
        finally:
            self.result = result
        self.returned = list(returned) if isinstance(returned, Iterator) else returned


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
        self.best: Match | None = None
        self.progress = Progress()
        self.reason = "it does not take training rows, their labels and new rows"
        if candidate.is_class and not predicting_methods(candidate.code[0]):
            self.reason = "it has no method that predicts"
        self.seconds = watch.seconds if candidate.models else watch.seconds / 3  # for an attempt
        self.seconds_left = 2 * self.seconds
        self.work, self.may_need_pandas = 0, False
        self.reached: set[int] = set()  # the lines that the current way of calling has run
        # A likely helper gets only the plainest calls.
        self.max_oddness = MAX_ODDNESS if candidate.claims_to_predict else MAX_ODDNESS // 3
        if candidate.evidence == Evidence.NOT_OURS:
            self._failed(Progress(stage=UNRECOGNISED), "its name is that of another method")
            return
        possible = candidate.models if self.is_named else list(MODELS)
        classifiers = [op for op in possible if issubclass(model_class(op), Classifier)]
        self._search(classifiers)
        # A regression on the labels 0 and 1 looks like a probability.
        classifier, self.best = self.best, None
        if not classifier or classifier.way.reading.meaning != LABELS:
            self._search([op for op in possible if op not in classifiers])
        if classifier and not self._is_exact():
            self.best = classifier

    def _is_exact(self) -> bool:
        return self.best is not None and self.best.error <= SAME

    def _is_exhausted(self) -> bool:
        return self.seconds_left < 0 or self.work > MAX_WORK

    def _search(self, ops: Sequence[str]) -> None:
        declared = {name for op in ops for name in model_class(op).parameters}
        self.plans = arguments.plans(self.candidate, declared) if ops else []
        if not self.plans:
            return
        self.work = 0
        # The trial has this model's parameters, since only k needs a value other than its default.
        self.op = next((op for op in ops if row_count_parameter(op)), ops[0])
        for i, table in enumerate(self._tables(ops)):
            self.table, self.ops = table, ops
            for way in self._ways(self.max_oddness // 3 if i else self.max_oddness):
                if self._is_exact() or self._is_exhausted():
                    return
                if self._is_worth_trying(way):
                    self._try(way)
            if self.best:
                return

    def _tables(self, ops: Sequence[str]) -> Iterator[Table]:
        first = model_class(ops[0])
        for K, p in SHAPES if set(self.candidate.models) & set(ops) else SHAPES[:1]:
            if issubclass(first, Classifier):
                # Away from 0, a naive Bayes for counts or 0/1 columns gives all rows one class.
                table = Table(K, p, offset=5 if first.takes_text else 0)
                yield table._replace(repeats_rows=not our_predictions(ops[0], table))
            elif K == 2:
                yield Table(0, p)

    def _ways(self, max_oddness: int) -> Iterator[Way]:
        """Library by library, the likeliest first. One is imported only once it is needed."""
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
            if library and not sys.modules.get(library):
                continue
            forms = product(
                [library],
                calling.CODINGS if self.table.n_classes else [calling.UNCODED],
                [False, True],
                [False, True] if library == "numpy" else [False],
                # Code that was written for a vector may happen to take one column as well.
                [True, False] if self.table.n_columns == 1 else [False],
            )
            ways = [
                (2 * (cost - self.plans[0][0]) + 3 * form.oddities, Way(form, plan))
                for form in starmap(Form, forms)
                for cost, plan in self.plans
            ]
            ways.sort(key=lambda pair: pair[0])
            yield from (way for oddness, way in ways if oddness <= max_oddness)

    def _is_worth_trying(self, way: Way) -> bool:
        """Once the answers are near ours, one thing is changed at a time."""
        has_plain_y = arguments.Y in roles_in(way.plan) and way.form.coding != calling.ONE_HOT
        if way.form.y_is_table and not (has_plain_y and way.form.library):
            return False
        if not self.best or self.best.error > NEAR:
            return True
        known = self.best.way
        changes = sum(a != b for a, b in zip([*way.form, way.plan], [*known.form, known.plan]))
        return changes <= 1 and way.form.library == known.form.library

    def _try(self, way: Way) -> None:
        """Fit, and then try each way of passing the fit's result and the new rows."""
        given = request(self.op, self.table)
        first_rows = {**given, "queries": given["queries"][:FIRST_ROWS]}
        fitted = TrialFit(self.candidate, self.op, way, first_rows)
        self.reached = set()
        if not self._attempt(FITTING, fitted.fit):
            return
        result, roles = fitted.result, way.plan[-1].roles
        # Given one row and a dummy label, a function that measures errors would seem to predict.
        passed = set(roles.values())
        has_rows = passed & {arguments.NEW, arguments.NEW_TABLE} and arguments.NEW_Y not in passed
        names = [name for name, role in roles.items() if role == arguments.FITTED]
        for pieces in _arrangements(result, names):
            for batch in calling.BATCHES if has_rows else [calling.TOGETHER]:
                fitted.way = way._replace(pieces=pieces, batch=batch)
                has_run = not self._is_exhausted() and self._attempt(PREDICTING, fitted.predict)
                if has_run and (readings := self._readings(fitted)):
                    self._compare(TrialFit(self.candidate, self.op, fitted.way, given), readings)
                    break
            if self._is_exact():
                return

    def _attempt(self, stage: int, action: Callable[[], None]) -> bool:
        start, reached = monotonic(), set[int]()
        module = self.candidate.code[0].__module__
        try:
            with self.watch.step(self.candidate.name, module, self.seconds) as reached:
                action()
        except FAILURES as error:
            self.may_need_pandas |= isinstance(error, AttributeError) and "ndarray" in str(error)
            is_own_fault = type(error) in (NameError, ModuleNotFoundError, ImportError, Stopped)
            guess = "" if is_own_fault else ", in the guess at a call that got furthest"
            progress = Progress(is_own_fault, stage, len(self.reached | reached))
            self._failed(progress, describe_error(error) + guess)
            return False
        finally:
            self.work += 1
            self.reached |= reached
            self.seconds_left -= monotonic() - start
        return True

    def _failed(self, progress: Progress, reason: str) -> None:
        if progress > self.progress:
            self.progress, self.reason = progress, reason

    def _readings(self, fitted: TrialFit) -> list[Reading]:
        """Those that make sense of what was returned."""
        returned = fitted.returned
        possible = _possible_readings(returned, bool(fitted.labels))
        usable = [reading for reading in possible if _predictions(fitted, reading)]
        if not usable:
            shown = reprlib.repr(returned)
            reason = f"it returned {shown}, which is not a prediction for each new row"
            self._failed(Progress(False, PREDICTING, len(self.reached)), reason)
        return usable

    def _compare(self, fitted: TrialFit, readings: Sequence[Reading]) -> None:
        """Keep a way only if it is clearly better, so that chance never favours an odd one."""
        start, self.work = monotonic(), self.work + 19
        if not self._attempt(PREDICTING, fitted.predict):
            return
        took = monotonic() - start
        for reading in readings:
            got = _predictions(fitted, reading)
            # A regression that predicts two values is a classifier.
            is_flat = 0 < len(set(got)) <= (1 if fitted.labels else 2)
            if is_flat and self.candidate.evidence > Evidence.STATED:
                reason = f"for a table of measurements it predicts only {listing(sorted(set(got)))}"
                self._failed(Progress(stage=CONSTANT), reason)
            elif got:
                matches = self._matches(got, fitted.way._replace(reading=reading))
                match = min(matches, key=lambda match: match.error, default=None)
                if match and (not self.best or match.error < self.best.error / 2):
                    self.best, self.seconds = match, min(self.seconds, 1 + 5 * took)

    def _matches(self, got: list[Any], way: Way) -> Iterator[Match]:
        """Each model that the predictions are near enough to; exactly, if a parameter is fixed."""
        reason = "its predictions are not those of a model that is checked here"
        self._failed(Progress(stage=UNRECOGNISED), reason)
        for op in self.ops:
            defaults, count = (
                arbitrary_defaults(model_class(op).parameters),
                row_count_parameter(op),
            )
            # In KNN, a parameter that is called k is never the number of classes.
            has_other_k = any(step.roles.get("k", "k") not in ("k", "") for step in way.plan)
            if has_other_k if count else "k" in roles_in(way.plan):
                continue
            lacking = {n: value for n, value in defaults.items() if n not in roles_in(way.plan)}
            if lacking and op in self.candidate.models[:1] and way.plan is self.plans[0][1]:
                self._failed(Progress(stage=LACKS_PARAMETER), f"it has no parameter {min(lacking)}")
            for k in FIXED_K if count in lacking else [TRIAL_K]:
                error = _error(got, our_predictions(op, self.table, k), self.table)
                if error <= (SAME if lacking else self._tolerance(op, way)):
                    fixed = {n: k if n == count else value for n, value in lacking.items()}
                    if op in self.candidate.models or self._is_confirmed(op, way, k):
                        yield Match(error, op, way, self.table, fixed)

    def _is_confirmed(self, op: str, way: Way, k: int) -> bool:
        """On one table, another linear classifier may draw our boundary by chance."""
        table = self.table._replace(has_rare_class=True)
        fitted = TrialFit(self.candidate, self.op, way, request(self.op, table))
        got = self._attempt(PREDICTING, fitted.predict) and _predictions(fitted, way.reading)
        return bool(got and _error(got, our_predictions(op, table, k), table) <= 2 * SAME)

    def _tolerance(self, op: str, way: Way) -> float:
        """The largest error at which these predictions are still judged as this model's."""
        is_guess = self.candidate.fit_is_guessed or way.reading.meaning == calling.SCORES
        if is_guess or op not in self.candidate.models:
            return SAME
        is_doubtful = self.candidate.is_projection or self._may_be_half_fitted(way)
        if is_doubtful and self.candidate.evidence != Evidence.STATED:
            return SAME
        is_plain_call = (
            way.plan is self.plans[0][1]
            and not way.form.oddities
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


def _predictions(fitted: TrialFit, reading: Reading) -> list[Any]:
    """One for each new row, or none if this reading makes no sense of what was returned."""
    with suppress(Exception):
        if reading.meaning != LABELS:
            rows = fitted.read(fitted.returned, reading)
            are_numbers = all(isinstance(value, (int, float)) for row in rows for value in row)
            if not (are_numbers and all(is_list(row, len(fitted.labels)) for row in rows)):
                return []
            if reading.meaning == PROBABILITIES and not _are_probabilities(rows):
                return []
        got = fitted.predictions(fitted.returned, reading)
        is_answer = fitted.labels.__contains__ if fitted.labels else is_finite_number
        if is_list(got, len(fitted.given["queries"])) and all(map(is_answer, got)):
            return list(got)
    return []


def _are_probabilities(rows: Any) -> bool:
    """Rows that hold nothing but 0 and 1 are one-hot labels."""
    values = {value for row in rows for value in row}
    add_up = all(abs(sum(row) - 1) < 0.01 for row in rows)
    return add_up and min(values) >= 0 and not values <= {0, 1}


def _keys(value: Any) -> list[Any]:
    """Those of a small tuple or dict, which may hold the answers among other things."""
    if not isinstance(value, (tuple, dict)) or len(value) > 12:
        return []
    return list(value if isinstance(value, dict) else range(len(value)))


def _arrangements(result: Any, names: Sequence[str]) -> list[tuple[Any, ...]]:
    """The ways to share out the fit's result among the parameters with these names."""
    keys = _keys(tuple(result) if isinstance(result, list) else result)
    if set(names) <= set(keys):
        return [tuple(names)]
    whole: list[tuple[Any, ...]] = [(None,)] if len(names) == 1 else []
    orders = list(islice(permutations(range(len(keys)), len(names)), 1000))
    orders.sort(key=lambda order: list(order) != sorted(order))
    return whole + [tuple(keys[i] for i in order) for order in orders[:MAX_ARRANGEMENTS]]


def _possible_readings(returned: Any, has_classes: bool) -> Iterator[Reading]:
    for part in [None, *_keys(returned)]:
        answers = returned if part is None else returned[part]
        first = answers[0] if isinstance(answers, list) and answers else None
        for item in [None, *(_keys(first) if isinstance(first, (tuple, dict)) else [])]:
            yield Reading(part, item)
            if has_classes:
                for meaning, by_columns in product(calling.MEANINGS[1:], [False, True]):
                    yield Reading(part, item, by_columns, meaning)
