"""Cluster-robust standard errors, for rows that depend on each other within clusters.

The covariance is the sandwich c H⁻¹ (Σ_g s_g s_gᵀ) H⁻¹, where s_g is the part of the gradient that
comes from cluster g. For G clusters, n rows and d coefficients, c = G/(G − 1) × (n − 1)/(n − d).
"""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

from ..linalg import Cholesky, Matrix, Vector, quick_dot
from ..summaries import spread
from .design import Design, picker

Clusters = Sequence[Sequence[int]]  # the rows of each


class Sandwich:
    """`residuals` holds y − ŷ, or y − p for each class but the first. `factor` is that of H."""

    def __init__(
        self, factor: Cholesky, design: Design, residuals: Matrix, clusters: Clusters
    ) -> None:
        gradients = []
        for rows in clusters:
            part, own = design.take(rows), picker(rows)
            gradients.append([g for r in residuals for g in part.transposed_times(own(r))])
        G, n, d = len(clusters), design.n, len(gradients[0])
        self.factor, self.gradients = factor, gradients
        self.correction = sqrt(G / (G - 1) * (n - 1) / max(n - d, 1))

    def standard_error(self, c: Vector) -> float:
        """That of cᵀθ. The s_g are centred, since with a ridge their sum is not 0."""
        v = self.factor.solve(c)
        return self.correction * spread([quick_dot(s, v) for s in self.gradients])
