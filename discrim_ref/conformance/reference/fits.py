"""The outputs of a fitted model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache, partial
from typing import Any, NamedTuple

from ...inputs.frame import pick
from ...maths import (
    boundary,
    fisher,
    gaussian,
    lda,
    linalg,
    qda,
)
from ...maths.arithmetic import Label, Labels, Matrix, Vector, exp
from ...maths.exact import as_written
from ...models import model_class
from ...models.base import Model
from ...models.reference import Exact, Reference
from ..steps import as_it_is
from ..suite import Json

Outputs = dict[str, Callable[[], Any]]  # computed only if they are wanted


class Job(NamedTuple):
    """A model to fit, and the rows to ask it about."""

    op: str
    X: Any
    y: Labels
    params: Json
    queries: Any
    more: Json  # `threshold`, `positive` and `pair`; or `only`, the numbers of a few queries


def ready(**values: Any) -> Outputs:
    """Outputs that are already computed."""
    return {name: partial(values.get, name) for name in values}


def checked_fit(job: Job) -> Model:
    """The model's own fit, for its refusals and its dropped columns."""
    with as_it_is():
        model = model_class(job.op)(**job.params).fit(job.X, job.y)
        if len(job.queries):
            model.answers(job.queries)
        return model


def fitted(exact: Exact, job: Job) -> Outputs:
    _, X, y, _, queries, more = job
    model = checked_fit(job._replace(more={}))
    reference = model.reference(X, y, type(exact(1)))
    queries = pick(queries, more["only"]) if "only" in more else queries
    rows = list(model.queries(queries)) if len(queries) else []
    answers = cache(lambda: list(map(reference.answer, rows)))

    def each(name: str) -> list[Any]:
        return [found[name] for found in answers()]

    def thresholded() -> list[Label]:
        classes, threshold = reference.estimates["classes"], as_written(more["threshold"])
        k = classes.index(more["positive"])
        return [classes[k if p[k] > threshold else 1 - k] for p in each("proba")]

    names = answers()[0] if rows else reference.answer(model.queries(X)[0])
    found = ready(**reference.estimates)
    found.update({name: partial(each, name) for name in names})
    if "covariance" in found or "covariances" in found:
        found.update(_of_normal_classes(reference, rows, more.get("pair", ())))
    return {**found, "thresholded": thresholded}


def _of_normal_classes(reference: Reference, rows: Matrix, pair: Labels) -> Outputs:
    classes, priors, means = reference.fit.classes, reference.fit.priors, reference.fit.means
    covariances = getattr(reference.fit, "covariances", None)
    fit = qda.Fit(classes, priors, means, covariances or [reference.fit.covariance] * len(classes))
    between = cache(lambda: boundary.boundary(fit, *map(classes.index, pair)))
    zeros = [0.0] * len(means[0])

    def joint(x: Vector) -> Vector:
        return [
            pi_k * exp(gaussian.log_density(linalg.minus(x, mu_k), linalg.cholesky(sigma_k)))
            for pi_k, mu_k, sigma_k in zip(priors, means, fit.covariances)
        ]

    def widen(values: Sequence[Any], blank: Any = 0.0) -> list[Any]:
        wide = list(values)
        for j in reference.estimates["dropped"]:
            wide.insert(j, blank)
        return wide

    # Jacobi's rotations would make Fractions endlessly long.
    rounded = partial(as_written, kind=float if isinstance(priors[0], float) else Decimal)
    pooled = cache(lambda: lda.Fit(classes, *rounded([priors, means, fit.covariances[0]])))
    axes = cache(lambda: fisher.axes(pooled()))
    of_lda: Outputs = {
        "explained": lambda: fisher.explained(axes()),
        "axes": lambda: [widen(axis.direction) for axis in axes()],
        "projections": lambda: [
            [fisher.project(pooled(), axis, rounded(reference.row(x))) for x in rows]
            for axis in axes()
        ],
    }
    return {
        **({} if covariances else of_lda),
        "joint": lambda: [joint(reference.row(x)) for x in rows],
        "quadratic": lambda: widen(list(map(widen, between().quadratic)), widen(zeros)),
        "linear": lambda: widen(between().linear),
        "constant": lambda: between().constant,
        "crossings": lambda: boundary.crossings(between()),
    }
