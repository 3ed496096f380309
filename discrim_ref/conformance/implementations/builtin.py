"""This package as an implementation: its side of the protocol (SPEC 9.1 and 9.3).

Each operation takes a request's input and gives, for each output, a function that computes it.
Some outputs exist only for some inputs, so only those that are wanted are computed.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from math import exp
from operator import attrgetter, methodcaller
from typing import Any

from ... import matrices
from ...errors import DiscrimError
from ...maths import estimates, fisher, linalg, metrics
from ...maths.arithmetic import Label, Labels, Matrix, Vector
from ...models import MODELS, model_class
from ...models.answers import Answers
from ...models.counting import bayes_rule
from ...models.knn import KNNRegressor
from ...selection import splits
from ...selection.cross_validate import cross_validate as run_cross_validation
from ...selection.evaluate import confusion_matrix, roc_curve
from ...selection.metrics import metrics_for
from ...selection.tune import tune as run_tuning
from ..exact.fits import LazyOutputs, ready
from ..exact.formulas import FORMULAS
from ..protocol import (
    CRASH,
    ERROR,
    FORMAT,
    OUTPUT,
    OUTPUTS,
    UNSUPPORTED,
    Answer,
    Case,
    Json,
    Transcript,
    encode,
    parse,
)

REQUEST_FIELDS = {"id": str, "op": str, "input": dict, "want": list}


def answer_all(cases: Sequence[Case]) -> Transcript:
    """Every answer, in this process, by way of the same lines as another program's."""
    return Transcript(dict(parse(respond(case.request().encode()).encode()) for case in cases))


def respond(line: bytes) -> str:
    """The line that answers a request."""
    request = _request(line)
    try:
        answer = _answer(request)
    except DiscrimError as error:
        answer = Answer(ERROR, error.code, message=str(error))
    except Exception as error:  # A bug here is a finding, and the other cases must still run.
        answer = Answer(CRASH, f"{type(error).__name__}: {error}")
    return json.dumps({"id": request["id"], **answer.as_json()})


def _request(line: bytes) -> Json:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict) or not all(
        isinstance(request.get(key), kind) for key, kind in REQUEST_FIELDS.items()
    ):
        raise DiscrimError(
            "bad-file",
            f"a request is one line of JSON, an object with {', '.join(REQUEST_FIELDS)}; "
            "`discrim-ref export DIR` writes examples",
        )
    return request


def _answer(request: Json) -> Answer:
    if request.get("format", FORMAT) != FORMAT:
        return Answer(UNSUPPORTED, f"this version reads format {FORMAT}")
    if request["op"] not in MODELS and request["op"] not in OPERATIONS:
        return Answer(UNSUPPORTED, "no such operation")
    outputs = _outputs(request["op"], request["input"])
    wanted = {name: outputs[name]() if name in outputs else UNSUPPORTED for name in request["want"]}
    return Answer(OUTPUT, outputs=encode(wanted))


def engine_outputs(op: str, given: Json, names: Iterable[str]) -> Json:
    """Those of these outputs that this package's model has."""
    outputs, found = _outputs(op, given), {}
    for name in names:
        with suppress(KeyError, AttributeError):
            found[name] = encode(outputs[name]())
    return found


def _outputs(op: str, given: Json) -> LazyOutputs:
    return fitted(op, **given) if op in MODELS else OPERATIONS[op](**given)


def fitted(op: str, X: Any, y: Any, params: Json, queries: Any, **extra: Any) -> LazyOutputs:
    model: Any = model_class(op)(**params).fit(X, y)

    def boundary(part: str) -> Any:
        return getattr(model.boundary(*extra["pair"]), part)

    def voters() -> Any:
        return model.kneighbors(queries)

    # For each output: the public name that a model needs in order to have it, and the calculation.
    derived: list[tuple[str, str, Callable[[], Any]]] = [
        ("set_threshold", "thresholded",
         lambda: model.predict(queries, extra["threshold"], extra["positive"])),
        ("log_joint", "joint", lambda: [list(map(exp, row)) for row in model.log_joint(queries)]),
        *(("boundary", n, partial(boundary, n)) for n in ("quadratic", "linear", "constant")),
        ("crossings", "crossings", lambda: model.crossings(*extra["pair"])),
        ("transform", "axes", lambda: linalg.transpose(model.scalings_)),
        ("transform", "projections", lambda: linalg.transpose(model.transform(queries))),
        ("deviance_", "loss", lambda: model.deviance_ / 2 + _penalty(model.coef_, X, **params)),
        ("standard_errors_", "standard_errors",
         lambda: _none_for_dropped(model.standard_errors_, model.dropped_)),
        ("kneighbors", "distances",
         lambda: [[voter.distance for voter in found[: model.k]] for found in voters()]),
        ("kneighbors", "shares", lambda: [_shares_by_row(found, len(y)) for found in voters()]),
    ]  # fmt: skip
    for name, output in OUTPUTS.items():
        read = (
            attrgetter(output.source)
            if output.is_attribute
            else methodcaller(output.source, queries)
        )
        derived.append((output.source, name, partial(read, model)))
    has = set(dir(model))
    return {name: compute for needed, name, compute in derived if needed in has}


def _penalty(coef: Any, X: Matrix, ridge: float = 0, standardize: bool = False) -> float:
    units = estimates.variances(X) if standardize else [1] * len(X[0])
    rows = coef if isinstance(coef[0], list) else [coef]
    return float(ridge / 2 * sum(unit * b * b for row in rows for unit, b in zip(units, row)))


def _none_for_dropped(errors: Any, dropped: Sequence[int]) -> Any:
    """Standard errors, the intercept's first, with none for a dropped column."""
    if errors and isinstance(errors[0], list):
        return [_none_for_dropped(row, dropped) for row in errors]
    return errors and [None if j in dropped else e for j, e in enumerate(errors, start=-1)]


def _shares_by_row(voters: Sequence[Any], n: int) -> Vector:
    shares = {voter.row: voter.share for voter in voters}
    return [shares.get(i, 0.0) for i in range(n)]


def standardize(X: Matrix) -> LazyOutputs:
    scales = KNNRegressor(k=1, standardize=True).fit(X, [0] * len(X)).scales_
    rows = estimates.deviations(X)
    return ready(scaled=[[d / s if s else 0.0 for d, s in zip(row, scales)] for row in rows])


def eigen(A: Matrix) -> LazyOutputs:
    values, vectors = zip(*fisher.symmetric_eigen(A))
    return ready(values=values, vectors=vectors)


def _metrics(regression: bool, actual: Labels, predicted: Labels, positive: Label) -> LazyOutputs:
    return {
        metric.name: partial(metric.compute, actual, Answers(list(predicted)), positive)
        for metric in metrics_for(regression)
        if not metric.of_probabilities
    }


def confusion(actual: Labels, predicted: Labels, positive: Label = None) -> LazyOutputs:
    table = confusion_matrix(actual, predicted)
    rates = _metrics(False, actual, predicted, max(table) if positive is None else positive)
    return {"matrix": lambda: [list(row.values()) for row in table.values()], **rates}


def roc(actual: Labels, scores: Vector, positive: Label) -> LazyOutputs:
    area = metrics.auc([label == positive for label in actual], scores)
    return ready(points=roc_curve(actual, scores, positive), auc=area)


def kfold(y: Labels, folds: int, seeds: Sequence[int], stratify: bool) -> LazyOutputs:
    return ready(parts=[splits.kfold(y, folds, seed, stratify) for seed in seeds])


def split(y: Labels, test_size: float, seeds: Sequence[int], stratify: bool) -> LazyOutputs:
    def parts(seed: int) -> list[int]:
        train, test, _, _ = splits.train_test_split(range(len(y)), y, test_size, seed, stratify)
        return [part for _, part in sorted([(i, 0) for i in train] + [(i, 1) for i in test])]

    return ready(parts=list(map(parts, seeds)))


def cross_validate(model: str, params: Json, **given: Any) -> LazyOutputs:
    result = run_cross_validation(model_class(model)(**params), groups="none", **given)
    names = ("probabilities", "predictions", "scores", "mean", "standard_error")
    return {name: partial(getattr, result, name) for name in names}


def tune(model: str, params: Json, **given: Any) -> LazyOutputs:
    tuned = run_tuning(model_class(model)(**params), groups="none", **given)
    return ready(
        means=[result.mean for _, result in tuned.results],
        standard_errors=[result.standard_error for _, result in tuned.results],
        best_params=tuned.best_params,
    )


OPERATIONS: dict[str, Callable[..., LazyOutputs]] = {
    # Where the package has no form of its own, its answer is that of `maths` on floats.
    **{op: partial(formula, lambda values: values) for op, formula in FORMULAS.items()},
    "cholesky": lambda A: ready(L=matrices.cholesky(A)),
    "solve": lambda A, b: ready(x=matrices.solve(A, b)),
    "inverse": lambda A: ready(inverse=matrices.inverse(A)),
    "determinant": lambda A: ready(determinant=matrices.determinant(A)),
    "eigen": eigen,
    "bayes-rule": lambda priors, likelihoods: ready(posteriors=bayes_rule(priors, likelihoods)),
    "standardize": standardize,
    "confusion": confusion,
    "roc": roc,
    "regression-errors": partial(_metrics, True, positive=None),
    "kfold": kfold,
    "split": split,
    "cross-validate": cross_validate,
    "tune": tune,
}
