"""The checks on estimates that are stated, as in an exercise, for `LDA.given` and `QDA.given`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ... import matrices
from ...errors import DiscrimError, listing, quote
from ...fast.linalg import Matrix
from ...inputs import checks, parameters, shapes
from ...inputs.frame import Frame
from ...maths.arithmetic import Label
from .fits import check_summary_size


def stated(
    priors: Any, means: Any, covariances: Any, shared: bool, features: Any
) -> tuple[list[Label], list[float], Matrix, Sequence[Matrix], Frame]:
    """The classes and their checked estimates, and a table of no rows that has their columns."""
    parts = [priors, means] if shared else [priors, means, covariances]
    written = class_order(parts) or list(range(len(shapes.as_list(means, "the means"))))
    classes = checks.classes_of(written)
    mus = [row(mu, "the means") for mu in for_each(means, written, "means")]
    p = len(mus[0])
    if not p or any(len(mu) != p for mu in mus):
        raise DiscrimError("bad-shape", "every class's mean must have one value for each predictor")
    check_summary_size(len(classes), p)
    if shared:
        sigmas = [covariance(covariances, p, "the covariance")] * len(classes)
    else:
        own = zip(classes, for_each(covariances, written, "covariances"))
        sigmas = [covariance(S, p, f"the covariance of class {quote(label)}") for label, S in own]
    names = None
    if features is not None:
        names = list(map(str, features if shapes.is_row(features) else [features]))
        if not len(set(names)) == len(names) == p:
            raise parameters.refusal("features", f"a name for each of the {p} predictors", features)
    priors = parameters.priors_for(for_each(priors, written, "priors"), classes)
    return classes, priors, mus, sigmas, Frame([()] * p, names)


def class_order(parts: Sequence[Any]) -> list[Label]:
    """The classes as the mappings among the parts list them. Any plain list follows that order."""
    orders = [list(part.keys()) for part in parts if hasattr(part, "keys")]
    same_classes = all(set(order) == set(orders[0]) for order in orders)
    if len(orders) < len(parts) and same_classes and any(order != orders[0] for order in orders):
        problem = "the classes are named in two orders, so a plain list could follow either"
        raise DiscrimError("bad-parameter", f"{problem}; name the classes there too")
    return list(checks.labels(orders[0], None, "the classes")) if orders else []


def for_each(values: Any, written: Sequence[Label], what: str) -> Sequence[Any]:
    """In the order of the sorted classes, from a mapping or from a list in the order written."""
    if not hasattr(values, "keys"):
        if not shapes.is_row(values) or len(listed := shapes.as_list(values, what)) != len(written):
            raise parameters.refusal(f"the {what}", f"one for each of {listing(written)}", values)
        values = dict(zip(written, listed))
    if set(values.keys()) != set(written):
        found = f"the {what} name {listing(values.keys())}"
        raise DiscrimError("bad-parameter", f"{found}, but the classes are {listing(written)}")
    return [values[label] for label in sorted(written)]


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
