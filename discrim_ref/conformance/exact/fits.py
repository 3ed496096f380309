"""The outputs of a fitted model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache, partial, partialmethod
from itertools import repeat
from operator import add, mul, sub, truediv
from typing import Any, NamedTuple

from ...maths import boundary, fisher, gaussian, lda, linalg, naive_bayes, probability, qda
from ...maths.arithmetic import Label, Labels, Matrix, Number, Vector, exp
from ...maths.exact import as_written
from ...models import model_class
from ...models.base import Model
from ...models.reference import Exact, Reference
from ..protocol import Json

LazyOutputs = dict[str, Callable[[], Any]]  # computed only if they are wanted


class Job(NamedTuple):
    """A model to fit, and the rows to ask it about."""

    op: str
    X: Any
    y: Labels
    params: Json
    queries: Any
    extra: Json  # the inputs `threshold`, `positive` and `pair`, if the case has them

    def with_params(self, **changes: Any) -> Job:
        return self._replace(params={**self.params, **changes})


def ready(**values: Any) -> LazyOutputs:
    """LazyOutputs that are already computed."""
    return {name: partial(values.get, name) for name in values}


def checked_fit(job: Job) -> Model:
    """The model's own fit, for its refusals and its dropped columns."""
    model = model_class(job.op)(**job.params).fit(job.X, job.y)
    if len(job.queries):
        model.answers(job.queries)
    return model


def fitted(exact: Exact, job: Job) -> LazyOutputs:
    _, X, y, _, queries, extra = job
    model = checked_fit(job._replace(extra={}))
    reference = model.reference(X, y, type(exact(1)))
    rows = list(model.queries(queries)) if len(queries) else []
    found = {
        **ready(**reference.estimates),
        **for_each_query(reference, rows, model.queries(X[:1])),
    }

    def thresholded() -> list[Label]:
        classes, threshold = reference.estimates["classes"], as_written(extra["threshold"])
        k = classes.index(extra["positive"])
        return [classes[k if p[k] > threshold else 1 - k] for p in found["proba"]()]

    if reference.method in (lda, qda):
        found.update(_of_normal_classes(reference, rows, extra.get("pair", ())))
    return {**found, "thresholded": thresholded}


def pooled_covariance(exact: Exact, groups: Sequence[Matrix]) -> LazyOutputs:
    """By way of LDA's fit, so that the mistakes in that carry over."""
    X, y = zip(*[(x, k) for k, rows in enumerate(groups) for x in rows])
    return fitted(exact, Job("lda", list(X), list(y), {}, [], {}))


def for_each_query(reference: Reference, rows: Matrix, example: Matrix) -> LazyOutputs:
    """Without any rows, the answer to `example` shows which outputs the model has."""
    cells = sum(len(reference.row(x)) for x in rows[:2])
    if reference.method in (lda, qda, naive_bayes) and cells > 1:
        # Each call of their `scores` inverts matrices or takes many logarithms, so make only one.
        scores, classes = _all_scores(reference, rows), reference.fit.classes
        return {
            "scores": lambda: scores,
            "log_proba": lambda: list(map(probability.log_softmax, scores)),
            "proba": lambda: list(map(probability.softmax, scores)),
            "predict": lambda: [classes[probability.bayes_classifier(row)] for row in scores],
        }
    answers = list(map(reference.answer, rows))
    names = answers[0] if answers else reference.answer(example[0])
    return ready(**{name: [answer[name] for answer in answers] for name in names})


def _all_scores(reference: Reference, rows: Matrix) -> Matrix:
    """Each query's scores. If no cell is text, one call of the method's formula gives them all."""
    scores, rows = partial(reference.method.scores, reference.fit), list(map(reference.row, rows))
    if any(x is None or isinstance(x, str) for row in rows for x in row):
        return list(map(scores, rows))
    return linalg.transpose([delta.values for delta in scores(list(map(Elementwise, zip(*rows))))])


class Elementwise:
    """Several numbers that act as one in a formula, as a NumPy array does.

    >>> linalg.dot([Elementwise([1, 2]), Elementwise([3, 4])], [10, 1]).values
    [13, 24]
    """

    def __init__(self, values: Vector) -> None:
        self.values = values

    def _apply(self, operator: Callable[[Number, Number], Number], other: Any) -> Elementwise:
        others = other.values if isinstance(other, Elementwise) else repeat(other)
        return Elementwise(list(map(operator, self.values, others)))

    __add__ = __radd__ = partialmethod(_apply, add)
    __mul__ = __rmul__ = partialmethod(_apply, mul)
    __sub__ = partialmethod(_apply, sub)
    __rsub__ = partialmethod(_apply, lambda a, b: b - a)
    __neg__ = partialmethod(_apply, mul, -1)
    __truediv__ = partialmethod(_apply, truediv)
    __pow__ = partialmethod(_apply, pow)


def _of_normal_classes(reference: Reference, rows: Matrix, pair: Labels) -> LazyOutputs:
    """The joint densities, the boundary between a pair of classes, and Fisher's axes."""
    classes, priors, means = reference.fit.classes, reference.fit.priors, reference.fit.means
    fit = reference.fit
    covariances = fit.covariances if isinstance(fit, qda.Fit) else [fit.covariance] * len(classes)
    between = cache(lambda: boundary.boundary(fit, *map(classes.index, pair)))
    zeros = [0.0] * len(means[0])

    def joint(x: Vector) -> Vector:
        return [
            pi_k * exp(gaussian.log_density(linalg.minus(x, mu_k), linalg.cholesky(sigma_k)))
            for pi_k, mu_k, sigma_k in zip(priors, means, covariances)
        ]

    def widen(values: Sequence[Any], blank: Any = 0.0) -> list[Any]:
        """Put the dropped columns back."""
        wide = list(values)
        for j in reference.estimates["dropped"]:
            wide.insert(j, blank)
        return wide

    # Jacobi's rotations would make Fractions endlessly long.
    rounded = partial(as_written, kind=float if isinstance(priors[0], float) else Decimal)
    pooled = cache(lambda: lda.Fit(classes, *rounded([priors, means, covariances[0]])))
    axes = cache(lambda: fisher.axes(pooled()))
    of_lda: LazyOutputs = {
        "explained": lambda: fisher.explained(axes()),
        "axes": lambda: [widen(axis.direction) for axis in axes()],
        "projections": lambda: [
            [fisher.project(pooled(), axis, rounded(reference.row(x))) for x in rows]
            for axis in axes()
        ],
    }
    return {
        **(of_lda if isinstance(fit, lda.Fit) else {}),
        "joint": lambda: [joint(reference.row(x)) for x in rows],
        "quadratic": lambda: widen(list(map(widen, between().quadratic)), widen(zeros)),
        "linear": lambda: widen(between().linear),
        "constant": lambda: between().constant,
        "crossings": lambda: boundary.crossings(between()),
    }
