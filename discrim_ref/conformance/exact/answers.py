"""The exact answer to a request (SPEC 9.3), by `maths`.

>>> cars = {"X": [[20], [16], [19], [16], [32], [27], [29], [28], [28], [25]], "params": {}}
>>> cars.update(y=["SUV"] * 4 + ["Compact"] * 6, queries=[[26]])
>>> exact_outputs("lda", cars, ["covariance", "predict"])
{'covariance': [[Fraction(475, 96)]], 'predict': ['Compact']}
>>> exact_answer("qda", {**cars, "y": ["SUV"] * 10}, ["predict"])
{'error': 'one-class'}

`maths` refuses nothing and drops no column, so the models decide those two things.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from ...errors import DiscrimError
from ...maths.exact import as_written, long_decimals
from ...models import MODELS
from ..protocol import Json, encode
from . import fits
from .folds import cross_validate, tune
from .formulas import FORMULAS

OPERATIONS: dict[str, Callable[..., fits.LazyOutputs]] = {
    **FORMULAS,
    "cross-validate": cross_validate,
    "tune": tune,
    "pooled-covariance": fits.pooled_covariance,
}
MAX_FRACTION_CELLS = 100  # With a larger X, 80-digit Decimals give the same floats far sooner


def exact_answer(op: str, given: Json, want: Sequence[str], kind: Any = None) -> Json:
    """A case's `expect`: {"output": ...}, rounded once to floats, or {"error": code}."""
    try:
        return {"output": encode(exact_outputs(op, given, want, kind))}
    except DiscrimError as error:
        return {"error": error.code}


def exact_outputs(op: str, given: Json, want: Sequence[str], kind: Any = None) -> Json:
    """Those of the wanted outputs that `op` has, as Fractions, Decimals or floats."""
    X = given.get("X", ())
    kind = kind or (Fraction if sum(map(len, X)) <= MAX_FRACTION_CELLS else Decimal)
    if len(X) and all(isinstance(cell, str) for cell in X[0]):  # Counts are always Fractions.
        kind = Fraction
    with long_decimals():
        exact = partial(as_written, kind=kind)
        if op in MODELS:
            params, queries = given.get("params", {}), given.get("queries", ())
            found = fits.fitted(exact, fits.Job(op, X, given["y"], params, queries, given))
        else:
            found = OPERATIONS[op](exact, **given)
        return {name: found[name]() for name in want if name in found}
