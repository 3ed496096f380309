"""The operations of SPEC 9.3, in terms of this package.

Each takes a request's input and gives, for each output, a function that computes it: some outputs
exist only for some inputs, so only those that are wanted are asked for.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import exp
from operator import methodcaller
from typing import Any

from .. import matrices
from ..maths import estimates, fisher, linalg, metrics
from ..maths.arithmetic import Label, Labels, Matrix, Vector
from ..models import MODELS, model_class
from ..models.answers import Answers
from ..models.counting import bayes_rule
from ..models.knn import KNNRegressor
from ..selection import splits
from ..selection.cross_validate import cross_validate as run_cross_validation
from ..selection.evaluate import confusion_matrix, roc_curve
from ..selection.metrics import metrics_for
from ..selection.tune import tune as run_tuning
from .reference.fits import ready
from .reference.formulas import FORMULAS
from .suite import Json

Outputs = Mapping[str, Callable[[], Any]]

ATTRIBUTES = {
    **{name: f"{name}_" for name in ("classes", "priors", "means", "dropped", "intercept", "coef")},
    "covariance": "covariance_",
    "covariances": "covariances_",
    "explained": "explained_variance_ratio_",
}
METHODS = {
    "predict": "predict",
    "proba": "predict_proba",
    "log_proba": "predict_log_proba",
    "scores": "discriminant_scores",
}


def fitted(op: str, X: Any, y: Any, params: Json, queries: Any, **more: Any) -> Outputs:
    model: Any = model_class(op)(**params).fit(X, y)

    def boundary(part: str) -> Any:
        return getattr(model.boundary(*more["pair"]), part)

    def voters() -> Any:
        return model.kneighbors(queries)

    # Each of the other outputs, after the public name that a model needs in order to have it.
    derived: list[tuple[str, str, Callable[[], Any]]] = [
        ("set_threshold", "thresholded",
         lambda: model.predict(queries, more["threshold"], more["positive"])),
        ("log_joint", "joint", lambda: [list(map(exp, row)) for row in model.log_joint(queries)]),
        *(("boundary", n, partial(boundary, n)) for n in ("quadratic", "linear", "constant")),
        ("crossings", "crossings", lambda: model.crossings(*more["pair"])),
        ("transform", "axes", lambda: linalg.transpose(model.scalings_)),
        ("transform", "projections", lambda: linalg.transpose(model.transform(queries))),
        ("deviance_", "loss", lambda: model.deviance_ / 2 + _penalty(model.coef_, X, **params)),
        ("standard_errors_", "standard_errors",
         lambda: _but_dropped(model.standard_errors_, model.dropped_)),
        ("kneighbors", "distances",
         lambda: [[voter.distance for voter in found[: model.k]] for found in voters()]),
        ("kneighbors", "shares", lambda: [_by_row(found, len(y)) for found in voters()]),
    ]  # fmt: skip
    derived += [(a, name, partial(getattr, model, a)) for name, a in ATTRIBUTES.items()]
    derived += [(m, name, partial(methodcaller(m, queries), model)) for name, m in METHODS.items()]
    has = set(dir(model))
    return {name: compute for needed, name, compute in derived if needed in has}


def _penalty(coef: Any, X: Matrix, ridge: float = 0, standardize: bool = False) -> float:
    units = estimates.variances(X) if standardize else [1] * len(X[0])
    rows = coef if isinstance(coef[0], list) else [coef]
    return float(ridge / 2 * sum(unit * b * b for row in rows for unit, b in zip(units, row)))


def _but_dropped(errors: Any, dropped: Sequence[int]) -> Any:
    """Standard errors, the intercept's first, with none for a dropped column."""
    if errors and isinstance(errors[0], list):
        return [_but_dropped(row, dropped) for row in errors]
    return errors and [None if j in dropped else e for j, e in enumerate(errors, start=-1)]


def _by_row(voters: Sequence[Any], n: int) -> Vector:
    shares = {voter.row: voter.share for voter in voters}
    return [shares.get(i, 0.0) for i in range(n)]


def standardize(X: Matrix) -> Outputs:
    scales = KNNRegressor(k=1, standardize=True).fit(X, [0] * len(X)).scales_
    rows = estimates.deviations(X)
    return ready(scaled=[[d / s if s else 0.0 for d, s in zip(row, scales)] for row in rows])


def eigen(A: Matrix) -> Outputs:
    values, vectors = zip(*fisher.symmetric_eigen(A))
    return ready(values=values, vectors=vectors)


def _measures(regression: bool, actual: Labels, predicted: Labels, positive: Label) -> Outputs:
    return {
        metric.name: partial(metric.compute, actual, Answers(list(predicted)), positive)
        for metric in metrics_for(regression)
        if not metric.of_probabilities
    }


def confusion(actual: Labels, predicted: Labels, positive: Label = None) -> Outputs:
    table = confusion_matrix(actual, predicted)
    rates = _measures(False, actual, predicted, max(table) if positive is None else positive)
    return {"matrix": lambda: [list(row.values()) for row in table.values()], **rates}


def roc(actual: Labels, scores: Vector, positive: Label) -> Outputs:
    area = metrics.auc([label == positive for label in actual], scores)
    return ready(points=roc_curve(actual, scores, positive), auc=area)


def kfold(y: Labels, folds: int, seeds: Sequence[int], stratify: bool) -> Outputs:
    return ready(parts=[splits.kfold(y, folds, seed, stratify) for seed in seeds])


def split(y: Labels, test_size: float, seeds: Sequence[int], stratify: bool) -> Outputs:
    def parts(seed: int) -> list[int]:
        train, test, _, _ = splits.train_test_split(range(len(y)), y, test_size, seed, stratify)
        return [part for _, part in sorted([(i, 0) for i in train] + [(i, 1) for i in test])]

    return ready(parts=list(map(parts, seeds)))


def cross_validate(model: str, params: Json, **given: Any) -> Outputs:
    result = run_cross_validation(model_class(model)(**params), groups="none", **given)
    names = ("probabilities", "predictions", "scores", "mean", "standard_error")
    return {name: partial(getattr, result, name) for name in names}


def tune(model: str, params: Json, **given: Any) -> Outputs:
    tuned = run_tuning(model_class(model)(**params), groups="none", **given)
    return ready(
        means=[result.mean for _, result in tuned.results],
        standard_errors=[result.standard_error for _, result in tuned.results],
        best_params=tuned.best_params,
    )


OPERATIONS: dict[str, Callable[..., Outputs]] = {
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
    "regression-errors": partial(_measures, True, positive=None),
    "kfold": kfold,
    "split": split,
    "cross-validate": cross_validate,
    "tune": tune,
    **{name: partial(fitted, name) for name in MODELS},
}
