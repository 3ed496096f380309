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

from ...errors import DiscrimError
from ...inputs.frame import pick
from ...maths import cross_validation, linalg
from ...models import MODELS, model_class
from ...models.base import Model
from ..exact.answers import exact_outputs
from ..implementations.builtin import engine_outputs
from ..protocol import OUTPUTS, PREDICTIONS, Case, Json, encode, numbers_in
from . import random_inputs
from .fairness import (
    MANY_CLASSES,
    TEXT,
    Difficulty,
    Subject,
    Support,
    difficulty,
    far_from_ties,
    without_ties,
)
from .suite import outputs_of, section_of

LIMITS = {
    "core": Difficulty(inflation=15, offset=10, scale=6, exponent=60),
    "numerical": Difficulty(inflation=15, offset=5e7, scale=math.inf, exponent=math.inf),
}
MAX_CONDITION = 100  # of a given matrix: its largest entry times that of its inverse
MIN_PROBABILITY = 1e-4  # in an iterative fit: any nearer to separation, and solvers differ
HARD_TOLERANCE = 1e-6  # of numerical cases
MAX_ATTEMPTS = 10_000  # at drawing a fair case
STAND_INS = 12  # cases for a model that has no fixed ones
VALIDATION_OUTPUTS = ["probabilities", "predictions", "scores", "mean", "standard_error"]


def random_cases(support: Support, n: int, seed: int, levels: Sequence[str]) -> list[Case]:
    """The operations take turns. Only the models have cases at hard scales."""
    scalable = [op for op in MODELS if not model_class(op).discrete]
    drawable = {
        "core": [*MODELS, "cross-validate", *random_inputs.FORMULA_INPUTS],
        "numerical": scalable,
    }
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


def stand_in_cases(fixed: Sequence[Case]) -> list[Case]:
    """Core cases for each model that the fixed suite does not cover."""
    cases = []
    for op in sorted(set(MODELS) - {case.op for case in fixed}):
        cls = model_class(op)
        features = frozenset([*cls.parameters, MANY_CLASSES, *([TEXT] if cls.takes_text else [])])
        cases += [_draw(f"{op}-{i + 1}", (op, op), features, "core") for i in range(STAND_INS)]
    return cases


@lru_cache(maxsize=2000)  # Files that are marked together mostly get the same cases.
def _draw(name: str, subject: Subject, features: frozenset[str], level: str) -> Case:
    rng, (op, model) = Random(name), subject
    why = "Drawn at random" + (", at a hard scale." if level == "numerical" else ".")
    error = model_class(model).tolerance if model in MODELS else Model.tolerance
    if level == "numerical":
        error = HARD_TOLERANCE
        features -= {"ridge", "shrinkage"}  # A penalty depends on the units, and would dominate.
    for _ in range(MAX_ATTEMPTS):
        is_shifted = False
        if op in MODELS:
            given = random_inputs.model(rng, op, features)
            if level == "numerical":
                given, is_shifted = random_inputs.at_a_hard_scale(rng, op, given)
        elif op == "cross-validate":
            given = random_inputs.cross_validation(rng, model, features)
        else:
            given = random_inputs.FORMULA_INPUTS[op](rng)
        tolerance = {"relative": error, "absolute": error}
        unanswered = Case(name, op, why, section_of(op), level, op, given, [], tolerance, {})
        if case := with_exact_answer(
            with_wanted_outputs(replace(unanswered, large_offset=is_shifted))
        ):
            return case
    raise DiscrimError("bad-value", f"no random input for {model} is far enough from a tie")


def with_wanted_outputs(case: Case) -> Case:
    """The case, wanting the outputs that suit its input."""
    if case.op not in MODELS:
        want = VALIDATION_OUTPUTS if "folds" in case.input else outputs_of(case.op)
        return replace(case, want=want)
    want, declared = portable_outputs(case.op), model_class(case.op).parameters
    # With given priors, libraries report other pooled covariances than they use.
    if case.level != "core" or any(declared[name].per_class for name in case.input["params"]):
        want = [name for name in want if name in PREDICTIONS]
    return replace(case, want=want)


def portable_outputs(op: str) -> list[str]:
    """What a new case asks of a model: only predictions, unless its fixed cases ask for more."""
    asked = outputs_of(op) or PREDICTIONS
    return [name for name, output in OUTPUTS.items() if output.portable and name in asked]


def with_exact_answer(case: Case) -> Case | None:
    """The case with its exact answer and without its near ties, or None if it is not fair."""
    op, given = case.op, case.input
    try:
        if op in MODELS:
            given = without_ties(op, given)
            is_fair = bool(given["queries"]) and _is_fair_fit(op, given, case.level)
        elif op == "cross-validate":
            is_fair = all(_fair_folds(**given))
        else:
            is_fair = all(map(_is_well_conditioned, _matrices(given))) and _has_every_class(given)
        if not is_fair:
            return None
        output = encode(exact_outputs(op, given, case.want, Decimal))
    except (DiscrimError, ArithmeticError):
        return None
    if op == "cross-validate" and output["probabilities"] is None:
        del output["probabilities"]
    if None in output.values():
        return None
    return replace(case, input=given, want=list(output), expect={"output": output})


def _is_fair_fit(op: str, given: Json, level: str) -> bool:
    """Nothing is dropped, no class has a single row, and the classes are far from separated."""
    at_the_rows = {**given, "queries": given["X"]}
    y, found = given["y"], engine_outputs(op, given, ["dropped", "classes"])
    if found.get("dropped") or any(y.count(label) < 2 for label in found.get("classes", ())):
        return False
    if any(len(set(column)) == 1 for column in zip(*given["X"])):
        return False
    if model_class(op).iterative and "classes" in found:
        proba = engine_outputs(op, at_the_rows, ["proba"])["proba"]
        if min(numbers_in(proba)) < MIN_PROBABILITY:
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
        yield all(far_from_ties(model, given)) and _is_fair_fit(model, given, "core")


def _matrices(given: Json) -> list[list[list[float]]]:
    return [given[key] for key in ("A", "L", "covariance") if key in given]


def _is_well_conditioned(A: list[list[float]]) -> bool:
    sizes = [max(map(abs, numbers_in(list(map(list, M))))) for M in (A, linalg.inverse(A))]
    return sizes[0] * sizes[1] <= MAX_CONDITION


def _has_every_class(given: Json) -> bool:
    """Whether every class that is named or predicted has a row. Otherwise libraries differ."""
    if not isinstance(given.get("actual", [0])[0], str):
        return True
    others = [given[key] for key in ("predicted", "classes") if key in given]
    actual = set(given["actual"])
    is_named = given.get("positive", min(actual)) in actual
    return len(actual) > 1 and is_named and all(set(labels) == actual for labels in others)
