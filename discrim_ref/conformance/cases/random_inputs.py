"""Random inputs for the operations of SPEC 9.3. `random_cases` keeps only the fair ones."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from ...inputs.parameters import Parameter
from ...models import model_class
from ...models.base import Classifier
from ..protocol import Json
from .fairness import MANY_CLASSES, TEXT, row_count_parameter

MAX_COEFFICIENTS = 12  # of an iterative fit, whose exact answer is slow


def numbers(rng: Random, n: int, sd: float = 2) -> list[float]:
    return [round(rng.gauss(0, sd), 2) for _ in range(n)]


def shares(rng: Random, n: int) -> list[float]:
    """Hundredths above 0 that sum to 1."""
    cuts = sorted(rng.sample(range(1, 100), n - 1))
    return [(b - a) / 100 for a, b in zip([0, *cuts], [*cuts, 100])]


def labels(rng: Random, K: int, min_rows: int) -> list[str]:
    """Classes of unequal sizes, shuffled."""
    y = [c for c in "abcdef"[:K] for _ in range(min_rows + rng.randint(0, 12))]
    rng.shuffle(y)
    return y


DRAWS: dict[str, Callable[[Random], Any]] = {  # for these, instead of the values that `tune` tries
    "weights": lambda _: "distance",
    "pooling": lambda rng: rng.randint(0, 10) / 10,
    "shrinkage": lambda rng: rng.randint(1, 9) / 10,
    "ridge": lambda rng: rng.randint(1, 50) / 10,
}


def parameter(rng: Random, name: str, declared: Parameter, K: int) -> Any:
    """A value for a parameter, in a problem with K classes."""
    if declared.counts_rows:
        return rng.randint(1, 7)
    if declared.per_class:
        return dict(zip("abcdef", shares(rng, K)))
    if isinstance(declared.default, bool):
        return not declared.default
    return DRAWS[name](rng) if name in DRAWS else rng.choice(declared.usual or [declared.default])


def model(rng: Random, op: str, features: frozenset[str], max_columns: int = 8) -> Json:
    """Overlapping classes of different shapes, and eight queries among them."""
    cls = model_class(op)
    classifies, declared = issubclass(cls, Classifier), cls.parameters
    K, p = rng.randint(2, 6 if MANY_CLASSES in features else 2), rng.randint(1, max_columns)
    if cls.iterative:
        p = min(p, MAX_COEFFICIENTS // (K - 1) - 1)
    y: list[Any] = labels(rng, K if classifies else 2, 2 * p + 4)
    centres = {c: numbers(rng, p, 1 / p**0.5) for c in sorted(set(y))}
    mixes = {c: [numbers(rng, p, 0.5 / p**0.5) for _ in range(p)] for c in centres}
    units, origin = [rng.choice([0.5, 1, 1, 2, 3]) for _ in range(p)], numbers(rng, p, 1)

    def row(c: str) -> list[Any]:
        z = [rng.gauss(0, 1) for _ in range(p)]
        mixed = [z_j + sum(w * v for w, v in zip(mix, z)) for z_j, mix in zip(z, mixes[c])]
        return [round((x + m + o) * u, 2) for x, m, o, u in zip(mixed, centres[c], origin, units)]

    rows = list(map(row, y + rng.choices(y, k=8)))
    if cls.discrete:
        rows = [[int(x > 0) for x in row[:2]] for row in rows]
    elif TEXT in features and rng.random() < 0.5:
        rows = [["high" if first > 0 else "low", *rest] for first, *rest in rows]
    if not classifies:
        y = [round(sum(x) + rng.gauss(0, 1), 2) for x in rows[: len(y)]]
    supported = sorted([name for name in declared if name in features], key=DRAWS.__contains__)
    chosen = [name for name in supported if declared[name].counts_rows or rng.random() < 0.3]
    params = {name: parameter(rng, name, declared[name], K) for name in chosen}
    return {"X": rows[: len(y)], "y": y, "params": params, "queries": rows[len(y) :]}


def at_a_hard_scale(rng: Random, op: str, given: Json) -> tuple[Json, bool]:
    """The input in extreme units, or else shifted to whole numbers near 10⁹; and if shifted."""
    is_shifted = rng.random() < 0.5
    powers = [rng.randint(-9, 9) for _ in given["X"][0]]
    if row_count_parameter(op) in given["params"] and not given["params"].get("standardize"):
        powers = powers[:1] * len(powers)  # Otherwise one column would dominate the distance.

    def moved(x: Any, power: int) -> Any:
        if isinstance(x, str):
            return x
        return round(100 * x) + 10**9 if is_shifted else float(f"{x}e{power}")

    rows = {key: [list(map(moved, row, powers)) for row in given[key]] for key in ("X", "queries")}
    return {**given, **rows}, is_shifted


def cross_validation(rng: Random, name: str, features: frozenset[str]) -> Json:
    given = model(rng, name, features - {MANY_CLASSES, TEXT}, max_columns=2)
    del given["queries"]
    n, F = len(given["y"]), rng.randint(2, 5)
    folds = rng.sample([i % F for i in range(n)], n)
    is_loo = "folds" not in features or ("loo" in features and rng.random() < 0.1)
    return {"model": name, **given, "folds": "loo" if is_loo else folds}


def square(rng: Random) -> list[list[float]]:
    p = rng.randint(1, 8)
    return [numbers(rng, p) for _ in range(p)]


def positive_definite(rng: Random) -> list[list[float]]:
    """BBᵀ + I"""
    B = list(enumerate(square(rng)))
    return [[round(sum(x * z for x, z in zip(a, b)) / 4 + (i == j), 2) for j, b in B] for i, a in B]


def with_vector(rng: Random, key: str, A: list[list[float]], *vectors: str) -> Json:
    return {key: A, **{name: numbers(rng, len(A)) for name in vectors}}


def triangular(rng: Random) -> Json:
    A = positive_definite(rng)
    L = [[x if j <= i else 0.0 for j, x in enumerate(row)] for i, row in enumerate(A)]
    return with_vector(rng, "L", L, "b")


def bayes_rule(rng: Random) -> Json:
    priors = shares(rng, rng.randint(2, 6))
    return {"priors": priors, "likelihoods": [rng.randint(1, 99) / 100 for _ in priors]}


def confusion(rng: Random) -> Json:
    actual = labels(rng, rng.randint(2, 6), 3)
    predicted = [c if rng.random() < 0.6 else rng.choice(actual) for c in actual]
    return {"actual": actual, "predicted": predicted, "positive": rng.choice(actual)}


def roc(rng: Random) -> Json:
    actual = labels(rng, 2, 2)
    scores = [round(rng.gauss(c == "b", 1), 1) + 0 for c in actual]
    return {"actual": actual, "scores": scores, "positive": "b"}


def with_probabilities(rng: Random, min_classes: int) -> Json:
    K = rng.randint(min_classes, 6)
    actual = labels(rng, K, 2)
    return {"actual": actual, "proba": [shares(rng, K) for _ in actual], "classes": [*"abcdef"[:K]]}


def regression_errors(rng: Random) -> Json:
    actual = numbers(rng, rng.randint(3, 20))
    return {"actual": actual, "predicted": [round(y + rng.gauss(0, 1), 2) for y in actual]}


FORMULA_INPUTS: dict[str, Callable[[Random], Json]] = {
    "cholesky": lambda rng: {"A": positive_definite(rng)},
    "triangular": triangular,
    "solve": lambda rng: with_vector(rng, "A", square(rng), "b"),
    "inverse": lambda rng: {"A": square(rng)},
    "determinant": lambda rng: {"A": square(rng)},
    "conditional": lambda rng: {"both": rng.randint(1, 40) / 100, "given": rng.randint(4, 9) / 10},
    "bayes-rule": bayes_rule,
    "normal": lambda rng: {
        **dict(zip(["x", "mean"], numbers(rng, 2))),
        "sd": rng.randint(9, 40) / 10,
    },
    "multivariate-normal": lambda r: with_vector(
        r, "covariance", positive_definite(r), "x", "mean"
    ),
    "confusion": confusion,
    "log-loss": lambda rng: with_probabilities(rng, 2),
    "roc": roc,
    "multiclass-auc": lambda rng: with_probabilities(rng, 3),
    "regression-errors": regression_errors,
}
