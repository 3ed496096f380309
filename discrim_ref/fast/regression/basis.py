"""The basis in which a regression's coefficients are computed (SPEC 3.4, 5.3).

Usually it is just the columns, centred on their medians: a large offset then costs no digits,
and a column that is mostly constant becomes mostly 0. There are three exceptions.

- A column that is nearly a combination of others is replaced by its residual on them.
- A redundant column is dropped. With a ridge it stays, and its residual is exactly 0, so that the
  penalty alone shares out the effect, however small the ridge is beside the values.
- With a ridge and more columns than rows, the basis spans only the rows.

θ holds the value at the centres, and then a weight for each column of the basis.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import fsum, hypot, sqrt
from operator import truediv
from typing import NamedTuple

from ..collinearity.redundant_columns import Groups, analyse_columns
from ..collinearity.residuals import ResidualStep, on_original, replaced
from ..collinearity.rounding import storage
from ..linalg import Matrix, Vector, add_multiples, dot
from ..summaries import Mean, Summary
from .design import Design
from .wide import RowSpan

Sparse = dict[int, float]  # the entries of a vector that are not 0
Penalty = list[tuple[int, int, float]]  # those of R, where θᵀRθ = ridge ‖scales × β‖²

NEGLIGIBLE_RIDGE = 1e-6  # of a column's sum of squares; a smaller ridge does not stabilise it


class LinearFunctions(NamedTuple):
    """Linear functions of x, centred so that they keep their digits."""

    residuals: Sequence[ResidualStep]  # what replaces the nearly dependent columns
    centres: Vector  # of the columns after that
    beta: Matrix  # for each function: its value at the centres, then a slope for each column

    def values(self, columns: Matrix) -> list[list[float]]:
        columns = centred(replaced(columns, self.residuals), self.centres)
        return [add_multiples([b[0]] * len(columns[0]), b[1:], columns) for b in self.beta]

    def coefficients(self) -> list[list[float]]:
        """For each function: the intercept, then the coefficients of the columns as given."""
        rows = []
        for at_centres, *slopes in self.beta:
            constant, coef = on_original(slopes, self.residuals)
            shifts = [-b * c for b, c in zip(slopes, self.centres)]
            rows.append([fsum([at_centres, constant, *shifts]), *coef])
        return rows


class Basis:
    """`scales` weigh the coefficients in the penalty. Any ridge from `ridge` up can be fitted.

    The centres are the medians, or else the values in the given `row`.
    """

    def __init__(
        self, columns: Matrix, ridge: float, scales: Vector, row: int | None = None
    ) -> None:
        n, self.scales, self.span = len(columns[0]), scales, None
        if ridge and len(columns) > n:
            self.origin = medians(columns)
            terms = zip(columns, self.origin, scales)
            self.span = RowSpan([[(x - c) / s for x in column] for column, c, s in terms])
            columns, scales = self.span.columns, [1.0] * len(self.span.columns)
        self.centres = medians(columns)
        self.design = Design(centred(columns, self.centres), n)
        self.kept = list(range(len(columns)))
        self.residuals, redundant = self._collinearity(columns, ridge, scales)
        self.dropped = [] if ridge else redundant
        if self.residuals or redundant or row is not None:
            self.kept = sorted(set(self.kept) - set(self.dropped))
            self.residuals = [step for step in self.residuals if step.column not in self.dropped]
            columns = replaced(columns, self.residuals)
            self.centres = medians(columns) if row is None else [c[row] for c in columns]
            columns = centred(columns, self.centres)
            basis = [[0.0] * n if j in redundant else columns[j] for j in self.kept]
            self.design = Design(basis, n)

    def _collinearity(
        self, columns: Matrix, ridge: float, scales: Vector
    ) -> tuple[list[ResidualStep], list[int]]:
        """The residual steps and the redundant columns, among those that need checking."""
        at_risk, enough = self.kept, self.design.n + 10
        if ridge:  # the largest first, so that no column's weight in another is huge
            sizes = list(map(truediv, self.design.lengths[1:], scales))
            at_risk = [j for j in at_risk if ridge < NEGLIGIBLE_RIDGE * sizes[j] * sizes[j]]
            at_risk.sort(key=sizes.__getitem__, reverse=True)
        if not ridge and len(at_risk) > enough:
            steps, redundant = self._analyse(columns, at_risk[:enough])
            if enough - len(redundant) >= self.design.n - 1:  # with the intercept, these span all
                return steps, redundant + at_risk[enough:]
        return self._analyse(columns, at_risk)

    def _analyse(self, columns: Matrix, which: list[int]) -> tuple[list[ResidualStep], list[int]]:
        """`analyse_columns` on some columns. A redundant one also gets a step, which leaves 0."""
        design, n = self.design, self.design.n
        if not which:
            return [], []
        if which != self.kept:
            design = Design([design.columns[j] for j in which])
        (_, *sums), *products = design.gram([1.0] * n)
        mean = Mean([self.centres[j] for j in which], [total / n for total in sums])
        scatter = [[g - total * m for g, m in zip(row, mean.offset)] for total, *row in products]
        chosen = [columns[j] for j in which]
        groups = Groups([Summary(n, mean, scatter)], lambda: [chosen])
        found = analyse_columns(groups, list(map(storage, chosen)), n)
        sds = [hypot(*row, d) for row, d in zip(found.factor.rows, found.factor.diagonal)]
        steps = list(found.steps)
        for j, weights, noise in found.dependencies:
            terms = [(i, w) for i, w, s in zip(found.kept, weights, sds) if abs(w) * s > noise]
            if terms:
                steps.append(ResidualStep(j, 0.0, terms))
        steps = [
            ResidualStep(which[j], c, [(which[i], w) for i, w in terms]) for j, c, terms in steps
        ]
        return steps, sorted(which[j] for j in found.dropped)

    def functions(self, thetas: Matrix) -> LinearFunctions:
        """Each θ as a function of the original columns."""
        beta = []
        for at_centres, *weights in thetas:
            slopes = dict(zip(self.kept, weights))
            beta.append([at_centres, *[slopes.get(j, 0.0) for j in range(len(self.centres))]])
        functions = LinearFunctions(self.residuals, self.centres, beta)
        if not self.span:
            return functions
        beta = [
            [at_origin, *[b / s for b, s in zip(self.span.expand(weights), self.scales)]]
            for at_origin, *weights in functions.coefficients()
        ]
        return LinearFunctions([], self.origin, beta)

    @cached_property
    def _weights(self) -> list[Sparse]:
        """The intercept and each coefficient, before any span is expanded, as weights on θ."""
        p, changed = len(self.centres), {step.column for step in self.residuals}
        weights: list[Sparse] = [{0: 1.0}, *[{} for _ in range(p)]]
        for a, j in enumerate(self.kept, start=1):
            weights[0][a], weights[1 + j][a] = -self.centres[j], 1.0
            if j in changed:
                constant, row = on_original([float(i == j) for i in range(p)], self.residuals)
                weights[0][a] += constant
                for i in filter(row.__getitem__, range(p)):
                    weights[1 + i][a] = row[i]
        return weights

    def penalty(self, ridge: float, scales: Vector) -> Penalty:
        """R. The scales may be a fold's own, except in a span, which has its scales built in."""
        R: dict[tuple[int, int], float] = {}
        scales = [1.0] * len(self.centres) if self.span else scales
        for weights, s in zip(self._weights[1:] if ridge else (), scales):
            for a, v in weights.items():
                for b, w in weights.items():
                    R[a, b] = R.get((a, b), 0.0) + ridge * (v * s) * (w * s)
        return [(a, b, entry) for (a, b), entry in R.items()]

    def terms(self) -> Iterator[tuple[Vector, float]]:
        """The intercept and each coefficient as cᵀθ, and its length outside the span."""
        if not self.span:
            for j in range(len(self._weights)):
                yield self._combined({j: 1.0}), 0.0
            return
        intercept = {j: -c / s for j, (c, s) in enumerate(zip(self.origin, self.scales))}
        for c in [intercept, *[{j: 1 / s} for j, s in enumerate(self.scales)]]:
            along = self.span.project(c)
            outside = sqrt(max(0.0, hypot(*c.values()) ** 2 - dot(along, along)))
            yield self._combined(dict(enumerate([float(c is intercept), *along]))), outside

    def _combined(self, shares: Sparse) -> Vector:
        c = [0.0] * self.design.width
        for j, share in shares.items():
            for a, weight in self._weights[j].items():
                c[a] += share * weight
        return c


def medians(columns: Matrix) -> list[float]:
    return [sorted(column)[len(column) // 2] for column in columns]


def centred(columns: Matrix, centres: Vector) -> Matrix:
    return [[x - c for x in column] if c else column for column, c in zip(columns, centres)]


def penalty_times(R: Penalty, theta: Vector) -> list[float]:
    """Rθ"""
    result = [0.0] * len(theta)
    for a, b, entry in R:
        result[a] += entry * theta[b]
    return result


def penalised(G: Matrix, R: Penalty) -> Matrix:
    """G + R"""
    A = [list(row) for row in G]
    for a, b, entry in R:
        A[a][b] += entry
    return A
