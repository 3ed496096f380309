"""Leave-one-out for LDA, QDA and RDA without shrinkage, from one fit.

Taking row x out of class c, with d = x − μ_c and a = n_c / (n_c − 1), makes its deviation from
that class's mean a·d and takes a·ddᵀ from that class's scatter. So class k's covariance becomes
B − γddᵀ, where B depends only on k and on whether k is c. With u = L⁻¹d for the factor L of B,
z = L⁻¹(x − μ_k) and r = 1 − γ‖u‖², the Sherman–Morrison formula gives

    D² = ‖z‖² + γ (zᵀu)² / r        log|B − γddᵀ| = log|B| + log r

A row gets no scores wherever this would lose digits, or the rank might change.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain
from math import hypot, isnan, log, nan
from operator import mul

from ...maths.estimates import blend
from ..linalg import Matrix, Vector
from ..softmax import largest
from ..summaries import pool
from .fit import Refined, Settings
from .scores import Factored, Gaussians, log_prior

MIN_REMAINDER = 0.02  # of r, the share of the variance along d that remains without the row
MAX_SCORE = 1e4  # the size of the likeliest class's score, past which rounding would show


def left_out_scores(
    fit: Gaussians,
    refined: Sequence[Refined],
    settings: Settings,
    X: Matrix,
    owners: Sequence[int],
    fixed_priors: bool,
) -> tuple[Matrix, list[int]]:
    """For each class, the score of every row when it is left out; and the rows where it is safe.

    X holds some or all of the fitted rows. `owners` has the number of each one's class, in order.
    """
    pooling, counts, kept = settings.pooling, [r.summary.n for r in refined], fit.kept
    scatters = [[[r.summary.scatter[i][j] for j in kept] for i in kept] for r in refined]
    n = sum(counts)
    slices = [slice(bisect_left(owners, k), bisect_right(owners, k)) for k in range(len(counts))]
    divisor = n - 1 - settings.unbiased * len(counts)
    least = 3 if pooling else len(kept) + 2  # rows in a class, for one of them to be left out
    a = [n_k / (n_k - 1) if n_k >= least else nan for n_k in counts]
    pooled = pool(scatters, max(divisor, 1))
    gammas = [pooling * a[c] / max(divisor, 1) for c in owners]
    columns = fit.columns(X)
    parts = [k.mean.deviations([c[s] for c in columns]) for s, k in zip(slices, fit.classes)]
    d = [list(chain.from_iterable(column)) for column in zip(*parts)]

    def factored(k: int, rows: int) -> Factored:
        """B for class k, when it has this many rows."""
        sigma_k = pool([scatters[k]], max(rows - settings.unbiased, 1))
        return Factored(blend(sigma_k, pooled, pooling))

    by_class = []
    for k, (prior, mean, _, _) in enumerate(fit.classes):
        if k == 0 or pooling < 1:
            B = factored(k, counts[k])
            u = B.whitened(d) if pooling else []
            rs = remainders(u, gammas) if pooling else []
        constant = log_prior(prior if fixed_priors else counts[k] / (n - 1)) - B.log_determinant / 2
        if pooling:  # z = u + L⁻¹(μ_c − μ_k)
            gaps = B.whitened(list(zip(*[c.mean.minus(mean) for c in fit.classes])))
            z: Matrix = [[v + g[c] for v, c in zip(u_j, owners)] for u_j, g in zip(u, gaps)]
        else:
            columns = fit.columns(X, k)
            z = B.whitened(columns, mean)
        scores = downdated(z, u, gammas, rs, constant)

        # Class k's own rows also change its mean, its count and its own scatter.

        own = B if pooling == 1 else factored(k, counts[k] - 1)
        if pooling == 1:
            v: Matrix = [column[slices[k]] for column in u]
        else:
            v = own.whitened([column[slices[k]] for column in columns], mean)
        gamma = (1 - pooling) * a[k] / max(counts[k] - 1 - settings.unbiased, 1)
        own_gammas = [gamma + g for g in gammas[slices[k]]]
        constant = log_prior(prior if fixed_priors else (counts[k] - 1) / (n - 1))
        scores[slices[k]] = downdated(
            [[a[k] * value for value in column] for column in v],
            v,
            own_gammas,
            remainders(v, own_gammas),
            constant - own.log_determinant / 2,
        )
        by_class.append(scores)
    rows = enumerate(zip(map(sum, zip(*by_class)), largest(by_class)))
    return by_class, [i for i, (total, top) in rows if not isnan(total) and top >= -MAX_SCORE]


def remainders(u: Matrix, gammas: Vector) -> Vector:
    """r for each row, or NaN if it is too small to trust."""
    rs = [1 - gamma * length * length for gamma, length in zip(gammas, map(hypot, *u))]
    return [r if r > MIN_REMAINDER else nan for r in rs]


def downdated(z: Matrix, u: Matrix, gammas: Vector, rs: Vector, constant: float) -> list[float]:
    """constant − ½ D² − ½ log r, for each row."""
    lengths = map(hypot, *z)
    if not u:
        return [constant - length * length / 2 for length in lengths]
    zus = map(sum, zip(*[map(mul, z_j, u_j) for z_j, u_j in zip(z, u)]))
    return [
        constant - (length * length + gamma * zu * zu / r + log(r)) / 2
        for length, zu, gamma, r in zip(lengths, zus, gammas, rs)
    ]
