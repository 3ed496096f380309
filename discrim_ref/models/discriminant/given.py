"""A fit that is stated, as in an exercise: the priors, means and covariances, and no rows."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ... import matrices
from ...errors import DiscrimError, listing, quote
from ...fast.gaussian.fit import Refined, gaussians
from ...fast.gaussian.streaming import Stream
from ...fast.linalg import Matrix, Vector
from ...fast.summaries import Mean, Summary
from ...inputs import checks, parameters, shapes
from ...inputs.frame import Frame
from ...maths.arithmetic import Label
from ..reference import Exact
from ..saved_state import State
from .fits import Fit
from .summaries import check_summary_size


class Given(Fit):
    def __init__(self, priors: Vector, means: Matrix, sigmas: Sequence[Matrix]) -> None:
        self.priors, self.covariances, self.counts, self.dropped = priors, sigmas, None, []
        self.means = [Mean(mu, [0.0] * len(mu)) for mu in means]
        classes = [Refined(Summary(1, mu, []), ()) for mu in self.means]
        self.gaussians = gaussians(priors, classes, sigmas, [])

    def stream(self, labels: Sequence[Label]) -> Stream:
        problem = "this model's estimates were given, so it has no rows to add to; use fit"
        raise DiscrimError("bad-parameter", problem)

    def state(self) -> State:
        return {"means": [mu.anchor for mu in self.means], "covariances": self.covariances}

    def exact(self, exact: Exact) -> tuple[Vector, Matrix, Sequence[Matrix]]:
        means = [mu.anchor for mu in self.means]
        priors, means, sigmas = exact(as_meant([self.priors, means, self.covariances]))
        return priors, means, sigmas


def as_meant(values: Any) -> Any:
    """A float that is a simple fraction to its last digit, such as 169 / 6, is that fraction."""
    if not isinstance(values, float):
        return list(map(as_meant, values))
    fraction = Fraction(values).limit_denominator(10_000)
    return fraction if float(fraction) == values and len(repr(values)) > 15 else values


def stated(
    priors: Any, means: Any, covariances: Any, shared: bool, features: Any
) -> tuple[list[Label], list[float], Matrix, Sequence[Matrix], Frame]:
    """The classes and their checked estimates, and a table of no rows that has their columns."""
    named = [part for part in (priors, means, covariances) if hasattr(part, "keys")]
    labels = list(named[0].keys()) if named else range(len(shapes.as_list(means, "the means")))
    classes = checks.classes_of(checks.labels(labels, None, "the means"))
    mus = [row(mu, "the means") for mu in for_each(means, classes, "means")]
    p = len(mus[0])
    if not p or any(len(mu) != p for mu in mus):
        raise DiscrimError("bad-shape", "every class's mean must have one value for each predictor")
    check_summary_size(len(classes), p)
    if shared:
        sigmas = [covariance(covariances, p, "the covariance")] * len(classes)
    else:
        own = zip(classes, for_each(covariances, classes, "covariances"))
        sigmas = [covariance(S, p, f"the covariance of class {quote(label)}") for label, S in own]
    names = None
    if features is not None:
        names = list(map(str, features if shapes.is_row(features) else [features]))
        if not len(set(names)) == len(names) == p:
            raise parameters.refusal("features", f"a name for each of the {p} predictors", features)
    return classes, parameters.priors_for(priors, classes), mus, sigmas, Frame([()] * p, names)


def for_each(values: Any, classes: Sequence[Label], what: str) -> Sequence[Any]:
    """In the order of the classes, from a mapping or a sequence."""
    if hasattr(values, "keys"):
        if set(values.keys()) != set(classes):
            found = f"the {what} name {listing(values.keys())}"
            raise DiscrimError("bad-parameter", f"{found}, but the classes are {listing(classes)}")
        return [values[label] for label in classes]
    listed = shapes.as_list(values, f"the {what}")
    if len(listed) != len(classes):
        raise parameters.refusal(f"the {what}", f"one for each of {listing(classes)}", values)
    return listed


def row(values: Any, what: str) -> list[float]:
    """A plain number is a row of one."""
    cells = shapes.as_list(values, what) if shapes.is_row(values) else [values]
    return list(checks.numbers(cells, what))


def covariance(values: Any, p: int, what: str) -> Matrix:
    if hasattr(values, "keys"):
        problem = f"{what} must be a number or a list of rows; QDA.given takes one for each class"
        raise DiscrimError("bad-shape", problem)
    S = [
        row(r, what) for r in (shapes.as_list(values, what) if shapes.is_row(values) else [values])
    ]
    if len(S) != p or any(len(r) != p for r in S):
        wanted = "one variance" if p == 1 else f"{p} rows of {p} numbers"
        raise DiscrimError("bad-shape", f"{what} must be {wanted}, to go with the means")
    try:
        matrices.cholesky(S)
    except DiscrimError as error:
        raise DiscrimError(error.code, f"{what} is no covariance: {error}") from None
    return S
