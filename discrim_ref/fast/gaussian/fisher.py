"""`maths.fisher` from the fitted factor, by the smallest eigenproblem that gives the axes."""

from __future__ import annotations

from math import hypot, sqrt

from ...maths.fisher import Axis, explained, symmetric_eigen, with_sign
from ..linalg import Matrix, Vector, add_multiples, dot, gram
from ..summaries import Mean
from .boundaries import original
from .scores import Factored, Gaussians

ROUNDING = 1e-12  # of an eigenvalue beside the largest, and of a mean in standard deviations


class Axes:
    """Fisher's axes for classes that share a covariance. `variances` is its original diagonal."""

    def __init__(self, fit: Gaussians, variances: Vector) -> None:
        first, priors = fit.classes[0], [k.prior for k in fit.classes]
        assert isinstance(first.covariance, Factored)
        L, self.fit = first.covariance.L, fit
        offset = [o + dot(priors, gaps) for o, gaps in zip(first.mean.offset, fit.gaps)]
        self.mean = mu = Mean(first.mean.anchor, offset)
        means = [[sqrt(k.prior) * z for z in L.forward(k.mean.minus(mu))] for k in fit.classes]
        self.weights: list[Vector] = []  # on the columns after the residual steps
        self.axes: list[Axis] = []
        for spread, v in principal_directions(means)[: len(means) - 1]:
            weights = L.backward(v)
            a, _ = original(fit, 0, weights, len(variances))
            self.axes.append(Axis(spread, with_sign(a, variances)))
            self.weights.append(weights if self.axes[-1].direction == a else [-w for w in weights])

    def explained(self) -> list[float]:
        return list(explained(self.axes))

    def project(self, X: Matrix) -> list[list[float]]:
        """For each row of these columns, its position on each axis."""
        d, origin = self.mean.deviations(self.fit.columns(X)), [0.0] * len(X[0])
        by_axis = [add_multiples(origin, weights, d) for weights in self.weights]
        return list(map(list, zip(*by_axis))) or [[] for _ in origin]


def principal_directions(G: Matrix) -> list[tuple[float, Vector]]:
    """The eigenvalues of GᵀG that are more than rounding, each with its unit eigenvector.

    GGᵀ has the same ones, and its eigenvector u gives Gᵀu. The smaller matrix is used.

    >>> principal_directions([[3.0, 4.0]])
    [(25.0, [0.6, 0.8])]
    """
    columns = list(zip(*G))
    if len(columns) <= len(G):
        pairs = symmetric_eigen(gram(columns))
    else:
        pairs = [(value, [dot(c, u) for c in columns]) for value, u in symmetric_eigen(gram(G))]
    real = [(value, v) for value, v in pairs if value > ROUNDING * max(pairs[0][0], ROUNDING)]
    return [(value, [v_j / hypot(*v) for v_j in v]) for value, v in real]
