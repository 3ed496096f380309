"""Seeded cases that right code cannot fail: well conditioned, and far from any tie."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import cycle, islice
from random import Random
from typing import Any

from ..errors import DiscrimError
from ..inputs.frame import pick
from ..maths import cross_validation, linalg
from ..models import MODELS
from . import adapter, drawing, reference
from .case_files import core_cases, section_of
from .compare import numbers_in
from .difficulty import Difficulty, clear_queries, difficulty, without_ties
from .features import Subject, Support
from .suite import Case, Json

LIMITS = {
    "core": Difficulty(inflation=15, offset=10, scale=6, exponent=60),
    "numerical": Difficulty(inflation=15, offset=5e7, scale=math.inf, exponent=math.inf),
}
MOST_CONDITION = 100  # of a matrix that is given, by its largest entry and its inverse's
LEAST_PROBABILITY = 1e-4  # in a logistic fit: any nearer to separation, and solvers differ
# Fitted values that every implementation defines alike, in the order of the calculation.
WANTED = ["means", "covariance", "covariances", "intercept", "coef", "proba", "predict"]
VALIDATED = ["probabilities", "predictions", "scores", "mean", "standard_error"]


def random_cases(support: Support, n: int, seed: int, levels: Sequence[str]) -> list[Case]:
    """The operations take turns. Only the models have cases at hard scales."""
    scalable = [op for op in MODELS if op != "counting"]
    drawable = {"core": [*MODELS, "cross-validate", *drawing.OTHERS], "numerical": scalable}
    turns = [
        (level, cycle(subjects))  # cross-validation has a subject for each model
        for level in levels
        for op in drawable[level]
        if (subjects := [subject for subject in support if subject[0] == op])
    ]
    chosen = [(level, next(subjects)) for level, subjects in islice(cycle(turns), n)]
    return [
        _draw(f"random-{seed}-{i}", subject, support[subject], level)
        for i, (level, subject) in enumerate(chosen, 1)
    ]


@lru_cache(maxsize=2000)  # Files that are marked together mostly get the same cases.
def _draw(name: str, subject: Subject, features: frozenset[str], level: str) -> Case:
    rng, (op, model) = Random(name), subject
    why = "Drawn at random" + (", at a hard scale." if level == "numerical" else ".")
    error = 1e-6 if level == "numerical" or model == "logistic" else 1e-9
    if level == "numerical":  # A penalty depends on the units, and would swamp the data.
        features -= {"ridge", "shrinkage"}
    while True:
        is_shifted = False
        if op in MODELS:
            given = drawing.model(rng, op, features)
            if level == "numerical":
                given, is_shifted = drawing.at_a_hard_scale(rng, given)
        elif op == "cross-validate":
            given = drawing.cross_validation(rng, model, features)
        else:
            given = drawing.OTHERS[op](rng)
        tolerance = {"relative": error, "absolute": error}
        blank = Case(name, op, why, section_of(op), level, op, given, [], tolerance, {})
        if case := answered(asking(replace(blank, large_offset=is_shifted))):
            return case


def asking(case: Case) -> Case:
    """The case, wanting the outputs that suit its input."""
    if case.op not in MODELS:
        names = (name for fixed in core_cases()[case.op] for name in fixed.want)
        return replace(
            case, want=VALIDATED if "folds" in case.input else list(dict.fromkeys(names))
        )
    # With given priors, libraries report other pooled covariances than they use.
    is_plain = case.level == "core" and "priors" not in case.input["params"]
    return replace(
        case,
        want=wanted_of(case.op)
        if is_plain
        else [n for n in wanted_of(case.op) if n in ("proba", "predict")],
    )


def wanted_of(op: str) -> list[str]:
    """Those of `WANTED` that a model has."""
    return [name for name in WANTED if any(name in case.want for case in core_cases()[op])]


def answered(case: Case) -> Case | None:
    """The case with its exact answer and without its near ties, or None if it is not fair."""
    op, given = case.op, case.input
    try:
        if op in MODELS:
            given = without_ties(op, given)
            is_fair = bool(given["queries"]) and _is_fair_fit(op, given, case.level)
        elif op == "cross-validate":
            is_fair = all(_fair_folds(**given))
        else:
            is_fair = all(map(_is_well_conditioned, _matrices(given))) and _has_rates(given)
        if not is_fair:
            return None
        output = reference.written(reference.outputs(op, given, case.want, Decimal))
    except (DiscrimError, ArithmeticError):
        return None
    if op == "cross-validate" and output["probabilities"] is None:
        del output["probabilities"]
    if None in output.values():
        return None
    return replace(case, input=given, want=list(output), expect={"output": output})


def _is_fair_fit(op: str, given: Json, level: str) -> bool:
    """Nothing is dropped, no class has a single row, and a maximum is well defined."""
    at_the_rows = {**given, "queries": given["X"]}
    y, found = given["y"], adapter.available(op, given, ["dropped", "classes", "coef"])
    if found.get("dropped") or any(y.count(label) < 2 for label in found.get("classes", ())):
        return False
    if any(len(set(column)) == 1 for column in zip(*given["X"])):
        return False
    if "coef" in found and "classes" in found:
        proba = adapter.available(op, at_the_rows, ["proba"])["proba"]
        if min(numbers_in(proba)) < LEAST_PROBABILITY:
            return False
    return difficulty(op, given).within(LIMITS[level])


def _fair_folds(model: str, params: Json, X: Any, y: Any, folds: Any) -> Iterator[bool]:
    fold_of = list(range(len(y)) if folds == "loo" else folds)
    yield len(set(fold_of)) > 1
    for fold in set(fold_of):
        analysis, assessment = cross_validation.split(fold_of, fold)
        given: Json = {"X": pick(X, analysis), "y": pick(y, analysis), "params": params}
        given["queries"] = pick(X, assessment)
        yield isinstance(y[0], float) or set(given["y"]) == set(y)
        yield all(clear_queries(model, given)) and _is_fair_fit(model, given, "core")


def _matrices(given: Json) -> list[list[list[float]]]:
    return [given[key] for key in ("A", "L", "covariance") if key in given]


def _is_well_conditioned(A: list[list[float]]) -> bool:
    sizes = [max(map(abs, numbers_in(list(map(list, M))))) for M in (A, linalg.inverse(A))]
    return sizes[0] * sizes[1] <= MOST_CONDITION


def _has_rates(given: Json) -> bool:
    """Libraries differ on a class that is named or predicted, and has no row."""
    if not isinstance(given.get("actual", [0])[0], str):
        return True
    others = [given[key] for key in ("predicted", "classes") if key in given]
    actual = set(given["actual"])
    is_named = given.get("positive", min(actual)) in actual
    return len(actual) > 1 and is_named and all(set(labels) == actual for labels in others)
