"""What an implementation supports, so that new cases ask for nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...models import model_class
from ...models.base import Model
from ..protocol import UNSUPPORTED, Json

if TYPE_CHECKING:
    from ..judge import Verdict

Subject = tuple[str, str]  # an operation, and the model that it fits (or the operation again)
Support = dict[Subject, frozenset[str]]
MANY_CLASSES, TEXT = "three or more classes", "text columns"


def features(model: str, given: Json) -> frozenset[str]:
    """What an input calls for that an implementation may lack: its parameters, and so on."""
    labels = {label for label in given.get("y", ()) if not isinstance(label, float)}
    has = {
        MANY_CLASSES: len(labels) > 2,
        TEXT: any(isinstance(x, str) for row in given.get("X", [])[:1] for x in row),
    }
    params = stated_params(given["params"], model_class(model)) if "params" in given else {}
    named = [*params, *(name for name in has if has[name])]
    if "folds" in given:
        named.append("loo" if given["folds"] == "loo" else "folds")
    return frozenset(named)


def support(verdicts: Sequence[Verdict]) -> Support:
    """The features of the cases that were answered, rightly or not."""
    found: Support = {}
    for case, _, status, _ in verdicts:
        if status != UNSUPPORTED:
            subject = case.op, case.subject
            found[subject] = features(case.subject, case.input).union(found.get(subject, ()))
    return found


def stated_params(params: Json, model: type[Model]) -> Json:
    """The parameters that differ from their defaults, or whose default is arbitrary, as k's is."""
    usual = {name: p.default for name, p in model.parameters.items() if not p.always_noted}
    return {n: value for n, value in params.items() if n not in usual or value != usual[n]}


def row_count_parameter(model: str) -> str | None:
    """The name of the parameter that is a number of training rows, as k is, if there is one."""
    return next((name for name, p in model_class(model).parameters.items() if p.counts_rows), None)
