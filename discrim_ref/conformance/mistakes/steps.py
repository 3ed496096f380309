"""Running `maths` with some of its steps replaced.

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
from .. import exact

Function = Callable[..., Any]
Steps = Mapping[str, Function]

EXACT_FILES = ("fits", "formulas", "folds")  # The functions of these files of exact/ are steps too.

_IN_FORCE: ContextVar[Steps | None] = ContextVar("steps", default=None)


class _Dispatcher:
    """Takes a step's place while any `with` block replaces it, and calls the one in force."""

    def __init__(self, step: str) -> None:
        file, self.name = step.split(".")
        home = import_module(f".{file}", (exact if file in EXACT_FILES else maths).__name__)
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
    folders = maths.__name__, models.__name__, exact.__name__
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
