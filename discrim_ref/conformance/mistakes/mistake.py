"""What a mistake is: the exact calculation, with some of its steps replaced.

A step is a function, named as "lda.scores". Its replacement is given the function that it
replaces, and then that function's arguments:

>>> from discrim_ref.maths import estimates
>>> with replaced({"estimates.mean_products": lambda right, rows, divisor: right(rows, 4)}):
...     estimates.covariance([[20], [16], [19], [16]])
[[3.1875]]
>>> estimates.covariance([[20], [16], [19], [16]])
[[4.25]]

Only the code inside the `with` block sees a replacement: the host program's other threads do not.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from importlib import import_module
from typing import Any

from ... import maths, models
from ...models.reference import Exact
from ..exact.fits import Job, LazyOutputs
from ..protocol import Case, Json

Function = Callable[..., Any]
Steps = Mapping[str, Function]

EXACT = Job.__module__.rpartition(".")[0]  # The functions of these files in exact/ are steps too.
EXACT_FILES = ("fits", "formulas", "folds")

_IN_FORCE: ContextVar[Steps | None] = ContextVar("steps", default=None)


class Mistake:
    def __init__(
        self,
        id: str,
        section: str,
        subjects: str,
        summary: str,
        cause: str,
        cure: str,
        *forms: Steps,
        named: Mapping[str, Steps] | None = None,
        level: str = "core",
        group: str = "",
        looks_like: str = "",
        minor: bool = False,
        rare: bool = False,
        defensible: int = 0,
    ) -> None:
        self.id, self.section = id, section
        self.subjects = subjects.split()  # the operations, models and metrics that it can change
        self.summary = summary  # completes "all match ..."
        self.explanation = cause, cure
        named = named or {}  # further forms, by the words that tell them apart
        self.forms = [*forms, *named.values()]  # the commonest first; a limit has none
        self.form_names = dict(enumerate(named, start=len(forms)))
        self.level = level  # of the cases that show it; "numerical" ones are run on floats
        self.group = group or id  # Mistakes of one group exclude each other.
        self.looks_like = looks_like  # the mistake to name, if the answers fit both
        self.minor = minor  # not worth naming beside a wrong formula
        self.rare = rare  # not worth the time of trying in every pair
        self.defensible = defensible  # So many of its first forms are no wrong formula.

    @property
    def can_be_allowed(self) -> bool:
        """Lost digits have no exact answers of their own, by which `--allow` could judge."""
        return self.level != "numerical"

    def applies_to(self, case: Case) -> bool:
        model = case.input.get("model")  # of cross-validation or tuning
        metric = model and case.input.get("metric", "rmse")
        return any(name in self.subjects for name in (case.op, model, metric))


class _Dispatcher:
    """Takes a step's place while any `with` block replaces it, and calls the one in force."""

    def __init__(self, step: str) -> None:
        file, self.name = step.split(".")
        home = import_module(f".{file}", EXACT if file in EXACT_FILES else maths.__name__)
        self.step, self.right, self.blocks = step, getattr(home, self.name), 0
        # "linalg.inverse" is replaced wherever it was imported, and "lda.inverse" only in lda.
        others = _modules() if self.right.__module__ == home.__name__ else []
        self.importers = [home, *(m for m in others if vars(m).get(self.name) is self.right)]

    def __call__(self, *args: Any, **named: Any) -> Any:
        return (_IN_FORCE.get() or {}).get(self.step, self.right)(*args, **named)

    def count(self, change: int) -> None:
        self.blocks += change
        for module in self.importers:
            setattr(module, self.name, self if self.blocks else self.right)


_dispatcher = cache(_Dispatcher)


def _modules() -> list[Any]:
    """The models, the files of `maths` that they run, and those that run them."""
    for name in models.MODELS:
        models.model_class(name)
    folders = maths.__name__, models.__name__, EXACT
    return [module for name, module in list(sys.modules.items()) if name.startswith(folders)]


@contextmanager
def replaced(*changes: Steps) -> Iterator[None]:
    """Replace these steps. If two replace the same step, the later one wraps the earlier."""
    in_force, dispatchers = dict(_IN_FORCE.get() or {}), []
    for steps in changes:
        for step, replacement in steps.items():
            dispatchers.append(_dispatcher(step))
            in_force[step] = partial(replacement, in_force.get(step, dispatchers[-1].right))
    token = _IN_FORCE.set(in_force)
    for dispatcher in dispatchers:
        dispatcher.count(+1)
    try:
        yield
    finally:
        for dispatcher in dispatchers:
            dispatcher.count(-1)
        _IN_FORCE.reset(token)


@contextmanager
def unreplaced() -> Iterator[None]:
    """Suspend every replacement."""
    token = _IN_FORCE.set(None)
    try:
        yield
    finally:
        _IN_FORCE.reset(token)


def with_job(change: Callable[[Job], Job]) -> Steps:
    """Fit something other than what was asked for."""
    return {"fits.fitted": lambda right, exact, job: right(exact, change(job))}


def with_params(change: Callable[[Json], Json]) -> Steps:
    return with_job(lambda job: job.with_params(**change(job.params)))


def with_outputs(change: Callable[[LazyOutputs], LazyOutputs]) -> Steps:
    """Give some outputs in another way, which may build on the right ones."""

    def fitted(right: Function, exact: Exact, job: Job) -> LazyOutputs:
        found = right(exact, job)
        return {**found, **change(found)}

    return {"fits.fitted": fitted}


def deciding_by(choose: Callable[[list[Any]], int]) -> Steps:
    """Predict the class at the position that `choose` finds in a query's probabilities."""

    def predict(found: LazyOutputs) -> list[Any]:
        return [found["classes"]()[choose(list(p))] for p in found["proba"]()]

    return with_outputs(lambda found: {"predict": partial(predict, found)})


def during_fit(steps: Callable[[Exact, Job], Steps]) -> Steps:
    """Replace steps during a fit only. The replacements may depend on what is being fitted."""

    def fitted(right: Function, exact: Exact, job: Job) -> LazyOutputs:
        with replaced(steps(exact, job)):
            found: LazyOutputs = right(exact, job)
        return found

    return {"fits.fitted": fitted}
