"""KNN's distance, and which distances tie (SPEC 6.1, 6.5).

Floats put in order the points whose distances clearly differ. Exact arithmetic on the decimals as
written settles the rest, and so groups the points into rings.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import MAX_EMAX, MAX_PREC, Decimal, localcontext
from functools import cached_property, lru_cache
from itertools import chain, compress
from math import fsum, hypot, inf, lcm
from operator import mul, ne, sub, truediv

from ...maths.arithmetic import Matrix, Vector
from ...maths.exact import context
from ..summaries import standard_deviation
from .kdtree import Found
from .packed_scan import Point

Ring = tuple[int, ...]  # the numbers of the points at one distance
Sums = tuple[int, Decimal, Decimal]  # n, Σx and Σx² of a column, exactly
EXACT = context(MAX_PREC, MAX_EMAX)  # + − × never round


class Distance:
    """Euclidean distance, in the units of the training columns or in their standard deviations."""

    stretch = 1.0  # how far the ratio of two distances can be from their ratio in the index

    def __init__(self, columns: Matrix, standardize: bool) -> None:
        self.columns, self.standardize = columns, standardize
        self.divisors = [divisor(column, standardize) for column in columns]
        self.is_unscaled = set(self.divisors) == {1.0}
        # Bounds on the error of a distance in floats: relative, and absolute.
        self.relative_error = 1e-15 * (4 + len(columns)) + (2e-13 if standardize else 0.0)
        self.absolute_error = 1e-300 + 5e-324 / min(self.divisors) * len(columns)

    def scaled(self, x: Point) -> Point:
        """A row in the coordinates in which `math.dist` measures this distance."""
        return x if self.is_unscaled else tuple(map(truediv, x, self.divisors))

    def scaled_columns(self, columns: Matrix) -> Matrix:
        """Columns in those coordinates. Their zeros are shared, to save memory."""
        pairs = zip(columns, self.divisors)
        return [c if s == 1 else [x / s if x else x for x in c] for c, s in pairs]

    def slack(self, scaled_query: Point) -> float:
        """How far the rounding of the coordinates can move a distance from this query."""
        return 2e-15 * hypot(*scaled_query) + self.absolute_error

    def distances(self, points: Iterable[Point], query: Point) -> list[float]:
        """To 12 digits, even between timestamps, whose differences floats get wrong."""
        scales = self.divisors if self.standardize else [1.0] * len(query)
        least = 1e12 * self.slack(tuple(map(truediv, query, scales)))
        result = []
        for x in points:
            d = hypot(*map(truediv, map(sub, x, query), scales))
            if d < least:
                gaps = map(EXACT.subtract, map(to_decimal, x), map(to_decimal, query))
                d = hypot(*map(truediv, map(float, gaps), scales))
            result.append(d)
        return result

    def rings(
        self, points: Sequence[Point], query: Point, found: Found, slack: float
    ) -> list[Ring]:
        """The points that a search found, in rings, nearest first."""
        distances, numbers = found
        tolerance = (
            slack + 2 * self.relative_error * distances[-1]
        )  # a wider gap proves that distances differ
        gaps = list(map(sub, distances[1:], distances))
        if min(gaps, default=inf) > tolerance:
            return list(zip(numbers))
        starts = [at for at, gap in enumerate(gaps, 1) if gap > tolerance]
        runs = [tuple(numbers[a:b]) for a, b in zip([0, *starts], [*starts, len(numbers)])]
        # Between short decimals, d² is a whole number of step², so it cannot differ by less.
        d2_error = 8 * tolerance * (distances[-1] + tolerance)
        if not self.standardize and d2_error < self.step**2 and d2_error < decimal_step(query) ** 2:
            return runs
        rings: list[Ring] = []
        for run in runs:
            rings += self.exact_rings(points, query, run) if len(run) > 1 else [run]
        return rings

    def exact_rings(self, points: Sequence[Point], query: Point, numbers: Ring) -> list[Ring]:
        """d² = Σ_j w_j (x_j − q_j)², over the columns in which these points differ at all."""
        columns = list(zip(*[points[i] for i in numbers]))
        differ = map(ne, columns, zip(*[points[numbers[0]]] * len(numbers)))
        at: dict[Decimal, list[int]] = {}
        with localcontext(EXACT):
            d2 = [Decimal(0)] * len(numbers)
            for j in compress(range(len(query)), differ):
                w, q = self.weights[j], to_decimal(query[j])
                d2 = [d + w * (gap := to_decimal(x) - q) * gap for d, x in zip(d2, columns[j])]
        for d, i in zip(d2, numbers):
            at.setdefault(d, []).append(i)
        return [tuple(at[d]) for d in sorted(at)]

    @cached_property
    def step(self) -> float:
        return decimal_step(set(chain.from_iterable(self.columns)))

    @cached_property
    def sums(self) -> list[Sums]:
        return list(map(exact_sums, self.columns))

    @cached_property
    def weights(self) -> list[Decimal]:
        """Whole numbers in proportion to 1 / s_j². A common factor changes no ranking."""
        if not self.standardize:
            return [Decimal(1)] * len(self.divisors)
        ratios = [scaled_variance(*sums).as_integer_ratio() for sums in self.sums]
        common = lcm(*[top for top, _ in ratios if top])
        return [Decimal(common // top * bottom if top else 0) for top, bottom in ratios]


@lru_cache(maxsize=4096)
def to_decimal(x: float) -> Decimal:
    """The decimal as written. As decimals, 0.2 is as far from 0.1 as from 0.3."""
    return Decimal(repr(x))


def decimal_step(values: Iterable[float]) -> float:
    """The last decimal place that any of the values uses; 0 if that is past the sixth.

    >>> decimal_step([26.0, 4.25]), decimal_step([1 / 3])
    (0.01, 0.0)
    """
    scale = 1.0
    for x in values:
        while x % 1 and round(x * scale) / scale != x:
            scale *= 10
            if scale > 1e6:
                return 0.0
    return 1 / scale


def exact_sums(column: Vector) -> Sums:
    counts = Counter(column)
    values = list(map(Decimal, map(repr, counts)))
    with localcontext(EXACT):
        terms = list(map(mul, values, counts.values()))
        return len(column), sum(terms, Decimal(0)), sum(map(mul, values, terms), Decimal(0))


def scaled_variance(n: int, total: Decimal, squares: Decimal) -> Decimal:
    """n (n − 1) s² = n Σx² − (Σx)². Floats would cancel here; exact decimals do not."""
    return EXACT.subtract(EXACT.multiply(n, squares), EXACT.multiply(total, total))


def divisor(column: Vector, standardize: bool) -> float:
    """What a column is divided by: 1, or its standard deviation to 13 digits.

    A constant column adds the same to every distance, so it is divided by inf and ignored.
    """
    n = len(column)
    if column.count(column[0]) == n:
        return inf
    if not standardize:
        return 1.0
    s = standard_deviation(column)
    if s > abs(fsum(column) / n) / 100 + 1e-290:
        return s
    with localcontext(context(20)):  # the floats' own rounding would show in the deviations
        variance = scaled_variance(*exact_sums(column)) / (n * (n - 1))
        return max(float(variance.sqrt()), 5e-324)
