"""What a new case may fairly ask: only supported features, and nothing that rounding decides."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

from ...maths import estimates, linalg
from ...maths.arithmetic import Matrix
from ...models import model_class
from ...models.base import Model
from ..implementations.builtin import engine_outputs
from ..protocol import Case, Json, numbers_in

Subject = tuple[str, str]  # an operation, and the model that it fits (or the operation again)
Support = dict[Subject, frozenset[str]]
MANY_CLASSES, TEXT = "three or more classes", "text columns"
TIE_MARGIN = 1e-3  # A near tie is a smaller gap in probability, or relative gap in distance.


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


def support(answered: Iterable[Case]) -> Support:
    """The features of the cases that were answered, rightly or not."""
    found: Support = {}
    for case in answered:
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


class Difficulty(NamedTuple):
    inflation: float  # the largest variance inflation factor, 1 / (1 − R²), if a matrix is inverted
    offset: float  # the largest |mean| / standard deviation
    scale: float  # how many times larger or smaller than 1 a standard deviation is, at most
    exponent: float  # the largest number that the textbook's formula exponentiates

    def within(self, limits: Difficulty) -> bool:
        return all(value <= limit for value, limit in zip(self, limits))


def difficulty(op: str, given: Json) -> Difficulty:
    """The difficulty of a model's input, measured in floats. Raises the model's refusal, if any."""
    names = ["covariance", "covariances", "coef", "dropped", "scores"]
    found = engine_outputs(op, given, names)
    kept = [
        j
        for j, x in enumerate(given["X"][0])
        if not isinstance(x, str) and j not in found.get("dropped", ())
    ]
    X = [[row[j] for j in kept] for row in given["X"]]
    if not kept or len(X) < 2:
        return Difficulty(1, 0, 1, 0)
    inverted: list[Matrix] = [
        [[S[a][b] for b in kept] for a in kept]
        for S in found.get("covariances", [found["covariance"]] if "covariance" in found else [])
    ]
    if "coef" in found and not given["params"].get("ridge"):
        inverted = [estimates.covariance(X)]
    diagonals: Matrix = [[S[j][j] for j in range(len(S))] for S in inverted]
    diagonals = diagonals or [estimates.variances(X)]
    means = estimates.mean(X)
    spreads = [(math.sqrt(s2), m) for row in diagonals for s2, m in zip(row, means) if s2]
    return Difficulty(
        inflation=max(map(_variance_inflation, inverted), default=1),
        offset=max((abs(mean) / sd for sd, mean in spreads), default=0),
        scale=max((max(sd, 1 / sd) for sd, _ in spreads), default=1),
        exponent=max((abs(max(numbers_in(row))) for row in found.get("scores", ())), default=0),
    )


def _variance_inflation(S: Matrix) -> float:
    """The largest diagonal entry of the inverse of the correlation matrix."""
    sd = [math.sqrt(S[j][j]) for j in range(len(S))]
    try:
        C = linalg.inverse([[s / a / b for s, b in zip(row, sd)] for row, a in zip(S, sd)])
    except (ArithmeticError, ValueError):
        return math.inf
    return float(max(abs(C[j][j]) for j in range(len(C))))


def far_from_ties(op: str, given: Json) -> list[bool]:
    """For each query, whether it is far from a tie between classes, or for the last neighbour."""
    proba = engine_outputs(op, given, ["proba"]).get("proba", [[0, 1]] * len(given["queries"]))
    is_far = [first - second > TIE_MARGIN for *_, second, first in map(sorted, proba)]
    name, params = row_count_parameter(op), given["params"]
    if name in params and (k := params[name]) < len(given["X"]):
        # Weights would hide the neighbours beyond any at distance 0.
        unweighted = {key: value for key, value in params.items() if key != "weights"}
        one_more = {**given, "params": {**unweighted, name: k + 1}}
        for i, d in enumerate(engine_outputs(op, one_more, ["distances"]).get("distances", ())):
            is_far[i] = is_far[i] and d[k] - d[k - 1] > TIE_MARGIN * d[k]
    return is_far


def without_ties(op: str, given: Json) -> Json:
    return {**given, "queries": list(compress(given["queries"], far_from_ties(op, given)))}
