"""The operations that fit nothing: matrices, probabilities, densities and metrics."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...maths import estimates, gaussian, linalg, metrics, probability
from ...maths.arithmetic import Label, Labels, Matrix, Number, Vector, exp, log
from ...models.reference import Exact
from ..protocol import Json
from .fits import LazyOutputs, ready


def normal(exact: Exact, x: Number, mean: Number, sd: Number) -> LazyOutputs:
    return ready(density=gaussian.normal_density(*exact([x, mean, sd])))


def multivariate_normal(exact: Exact, x: Vector, mean: Vector, covariance: Matrix) -> LazyOutputs:
    deviation, L = linalg.minus(exact(x), exact(mean)), linalg.cholesky(exact(covariance))
    log_density = gaussian.log_density(deviation, L)
    return ready(log_density=log_density, density=exp(log_density))


def standardize(X: Matrix) -> Matrix:
    means, variances = estimates.mean(X), estimates.variances(X)
    return [estimates.standardize(x, means, variances) for x in X]


def rates(actual: Labels, predicted: Labels, positive: Label) -> Json:
    """Every metric of SPEC 7.1."""
    counts = metrics.outcomes(actual, predicted, positive)
    classes = dict.fromkeys([*actual, *predicted])
    each = [metrics.outcomes(actual, predicted, label) for label in classes]
    return {
        "accuracy": metrics.accuracy(actual, predicted),
        "error_rate": metrics.error_rate(actual, predicted),
        **{n: getattr(counts, n)() for n in ("sensitivity", "specificity", "precision", "f1")},
        "balanced_accuracy": metrics.macro_average([c.sensitivity() for c in each]),
        "macro_f1": metrics.macro_average([c.f1() for c in each]),
    }


def confusion(
    exact: Exact, actual: Labels, predicted: Labels, positive: Label = None
) -> LazyOutputs:
    classes = sorted({*actual, *predicted})
    table = metrics.confusion_matrix(actual, predicted, classes)
    found = rates(actual, predicted, classes[-1] if positive is None else positive)
    return ready(matrix=[list(row.values()) for row in table.values()], **found)


def log_loss(exact: Exact, actual: Labels, proba: Matrix, classes: Labels) -> LazyOutputs:
    logs = [list(map(log, row)) for row in exact(proba)]
    return ready(log_loss=metrics.log_loss(list(map(classes.index, actual)), logs))


def roc(exact: Exact, actual: Labels, scores: Vector, positive: Label) -> LazyOutputs:
    is_positive = [label == positive for label in actual]
    return ready(
        points=metrics.roc_curve(is_positive, scores), auc=metrics.auc(is_positive, scores)
    )


def multiclass_auc(exact: Exact, actual: Labels, proba: Matrix, classes: Labels) -> LazyOutputs:
    return ready(auc=metrics.hand_till_auc(list(map(classes.index, actual)), proba))


def regression_errors(exact: Exact, actual: Vector, predicted: Vector) -> LazyOutputs:
    formulas = {"mse": metrics.mse, "rmse": metrics.rmse, "mae": metrics.mae}
    formulas["r2"] = metrics.r_squared
    return {name: partial(f, exact(actual), exact(predicted)) for name, f in formulas.items()}


FORMULAS: dict[str, Callable[..., LazyOutputs]] = {
    "cholesky": lambda exact, A: ready(L=linalg.cholesky(exact(A))),
    "triangular": lambda exact, L, b: ready(
        forward=linalg.forward_substitute(exact(L), exact(b)),
        backward=linalg.back_substitute(exact(L), exact(b)),
    ),
    "solve": lambda exact, A, b: ready(x=linalg.solve(exact(A), exact(b))),
    "inverse": lambda exact, A: ready(inverse=linalg.inverse(exact(A))),
    "determinant": lambda exact, A: ready(determinant=linalg.determinant(exact(A))),
    "conditional": lambda exact, both, given: ready(
        probability=probability.conditional(exact(both), exact(given))
    ),
    "bayes-rule": lambda exact, priors, likelihoods: ready(
        posteriors=probability.bayes_rule(exact(priors), exact(likelihoods))
    ),
    "bayes-classifier": lambda exact, posteriors: ready(
        choice=probability.bayes_classifier(exact(posteriors)),
        error_rate=probability.bayes_error(exact(posteriors)),
    ),
    "normal": normal,
    "multivariate-normal": multivariate_normal,
    "standardize": lambda exact, X: ready(scaled=standardize(exact(X))),
    "confusion": confusion,
    "log-loss": log_loss,
    "roc": roc,
    "multiclass-auc": multiclass_auc,
    "regression-errors": regression_errors,
}
