"""What a mistake is: the exact calculation, with some of its steps replaced.

A step is a function, named as "lda.scores". Its replacement is given the function that it
replaces, and then that function's arguments:

>>> from discrim_ref.maths import estimates
>>> with replaced({"estimates.mean_products": lambda original, rows, divisor: original(rows, 4)}):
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

from .. import maths, models
from ..conformance.exact.fits import Job, LazyOutputs
from ..conformance.protocol import Case, Json
from ..models.reference import Exact

Function = Callable[..., Any]
Steps = Mapping[str, Function]

EXACT = Job.__module__.rpartition(".")[0]  # The functions of these files in exact/ are steps too.
EXACT_FILES = ("fits", "formulas", "folds")

_IN_FORCE: ContextVar[Steps | None] = ContextVar("steps", default=None)


class Mistake:
    """One mistake, in each of the forms in which it is made. A limit has no forms."""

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
        defensible: Mapping[str, Steps] | None = None,
        level: str = "core",
        group: str = "",
        rare: bool = False,
    ) -> None:
        """The commonest forms come first.

        `named` has further forms, by the words that tell them apart. `defensible` has those that
        are a choice and no wrong formula, likewise; the plain one has the name "".
        """
        self.id, self.section = id, section
        self.subjects = subjects.split()  # the operations, models and metrics that it can change
        if "lda" in self.subjects and section == "3.2":  # the section on covariances
            self.subjects.append("pooled-covariance")
        self.summary = summary  # completes "all match ..."
        self.explanation = cause, cure
        self.defensible, named = defensible or {}, named or {}
        self.forms = [*self.defensible.values(), *forms, *named.values()]
        self.form_names = [*self.defensible, *[""] * len(forms), *named]
        self.level = level  # of the cases that show it: "core" or "convention"
        self.group = group or id  # Mistakes of one group exclude each other.
        self.rare = rare  # not worth the time of trying in every pair

    def applies_to(self, case: Case) -> bool:
        model = case.input.get("model")  # of cross-validation or tuning
        metric = model and case.input.get("metric", "rmse")
        return any(name in self.subjects for name in (case.op, model, metric))


class _Dispatcher:
    """Takes a step's place while any `with` block replaces it, and calls the one in force."""

    def __init__(self, step: str) -> None:
        file, self.name = step.split(".")
        home = import_module(f".{file}", EXACT if file in EXACT_FILES else maths.__name__)
        self.step, self.original, self.blocks = step, getattr(home, self.name), 0
        # "linalg.inverse" is replaced wherever it was imported, and "lda.inverse" only in lda.
        others = _modules() if self.original.__module__ == home.__name__ else []
        self.importers = [home, *(m for m in others if vars(m).get(self.name) is self.original)]

    def __call__(self, *args: Any, **named: Any) -> Any:
        return (_IN_FORCE.get() or {}).get(self.step, self.original)(*args, **named)

    def count(self, change: int) -> None:
        self.blocks += change
        for module in self.importers:
            setattr(module, self.name, self if self.blocks else self.original)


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
            in_force[step] = partial(replacement, in_force.get(step, dispatchers[-1].original))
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
    return {"fits.fitted": lambda original, exact, job: original(exact, change(job))}


def with_params(change: Callable[[Json], Json]) -> Steps:
    return with_job(lambda job: job.with_params(**change(job.params)))


def with_outputs(change: Callable[[LazyOutputs], LazyOutputs]) -> Steps:
    """Give some outputs in another way, which may build on the right ones."""

    def fitted(original: Function, exact: Exact, job: Job) -> LazyOutputs:
        found = original(exact, job)
        return {**found, **change(found)}

    return {"fits.fitted": fitted}


def deciding_by(choose: Callable[[list[Any]], int]) -> Steps:
    """Predict the class at the position that `choose` finds in a query's probabilities."""

    def predict(found: LazyOutputs) -> list[Any]:
        return [found["classes"]()[choose(list(p))] for p in found["proba"]()]

    return with_outputs(lambda found: {"predict": partial(predict, found)})


def during_fit(steps: Callable[[Exact, Job], Steps]) -> Steps:
    """Replace steps during a fit only. The replacements may depend on what is being fitted."""

    def fitted(original: Function, exact: Exact, job: Job) -> LazyOutputs:
        with replaced(steps(exact, job)):
            found: LazyOutputs = original(exact, job)
        return found

    return {"fits.fitted": fitted}
