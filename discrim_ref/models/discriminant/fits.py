"""The forms of a discriminant's fit, each with the fields that a saved file holds for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import sqrt
from typing import TYPE_CHECKING, Any

from ...errors import DiscrimError
from ...fast.collinearity.redundant_columns import RESOLUTION, dependent_columns
from ...fast.collinearity.rounding import DOUBLE, Storage
from ...fast.gaussian.fit import Refined, Settings, covariances, gaussians, require_rows
from ...fast.gaussian.scores import Gaussians
from ...fast.linalg import Matrix, Vector
from ...fast.summaries import Mean, Summary, pool, summarise
from ...inputs.limits import LARGEST, MAX_PREDICTORS, check_cells, check_classes, check_predictors
from ...maths.arithmetic import Label
from ..reference import Exact
from ..saved_state import (
    RESIDUAL_STEPS,
    Field,
    Sizes,
    State,
    array,
    counts,
    expect,
    numbers,
    optional,
    positions,
    read_fields,
    record,
    single,
)

if TYPE_CHECKING:
    from ...fast.gaussian.fisher import Axes
    from ...fast.gaussian.streaming import Stream
    from ...fast.gaussian.wide import Span

FLAG, SIZE = single(lambda flag: type(flag) is bool), numbers(limit=1e300, signed=False)
MATRICES = numbers("K", "p", "p", limit=1e220)


class Fit:
    """Means and covariances cover every column, in the data's units."""

    priors: Vector
    counts: list[int] | None
    means: Sequence[Mean]
    dropped: Sequence[int]
    gaussians: Gaussians  # what gives the scores

    @cached_property
    def covariances(self) -> Sequence[Matrix]:
        raise NotImplementedError

    @cached_property
    def fisher(self) -> Axes:
        from ...fast.gaussian.fisher import Axes

        return Axes(self.gaussians, [row[j] for j, row in enumerate(self.covariances[0])])

    def stream(self, labels: Sequence[Label]) -> Stream:
        """What `partial_fit` adds rows to."""
        raise NotImplementedError

    def state(self) -> State:
        raise NotImplementedError

    def exact(self, exact: Exact) -> tuple[Vector, Matrix, Sequence[Matrix]]:
        """The priors, means and covariances, with all the digits that are held."""
        means, sigmas = [exact_mean(mu, exact) for mu in self.means], self.covariances
        if sigmas[0] is sigmas[-1]:
            return exact(self.priors), means, [exact(sigmas[0])] * len(means)
        return exact(self.priors), means, exact(sigmas)


class FromSummaries(Fit):
    """The usual form: from a count, a mean and a scatter for each class."""

    def __init__(
        self,
        priors: Vector,
        settings: Settings,
        summaries: Sequence[Summary],
        refined: Sequence[Refined],
        dropped: Sequence[int],
        stored: Sequence[Storage],
    ) -> None:
        self.priors, self.settings, self.dropped, self.stored = priors, settings, dropped, stored
        self.summaries, self.refined = summaries, refined
        self.counts, self.means = [s.n for s in summaries], [s.mean for s in summaries]
        sigmas = covariances([r.summary for r in refined], settings)
        self.gaussians = gaussians(priors, refined, sigmas, dropped)

    @cached_property
    def covariances(self) -> Sequence[Matrix]:
        return covariances(self.summaries, self.settings)

    def stream(self, labels: Sequence[Label]) -> Stream:
        from ...fast.gaussian.streaming import of_fit

        return of_fit(dict(zip(labels, self.summaries)), self.refined, self.stored)

    def exact(self, exact: Exact) -> tuple[Vector, Matrix, Sequence[Matrix]]:
        from ...fast.gaussian.streaming import precise_estimates

        if not any(k.steps for k in self.gaussians.classes):
            return super().exact(exact)
        means, sigmas = precise_estimates(self.refined, self.settings)
        return exact(self.priors), exact(means), exact(sigmas)

    def state(self) -> State:
        residuals = None
        if any(r.steps for r in self.refined):
            summaries, steps = zip(*self.refined)
            residuals = {"steps": steps, **summaries_state(summaries)}
        columns = {"dropped": self.dropped, "storage": self.stored, "residuals": residuals}
        return {**summaries_state(self.summaries), **columns}

    @classmethod
    def read(cls, state: State, sizes: Sizes, settings: Settings, priors: Vector) -> Fit:
        summaries = read_summaries(state, sizes, LARGEST)
        fields = {
            "dropped": optional(positions),
            "storage": optional(array(record(Storage, FLAG, FLAG, FLAG, SIZE, SIZE), "p")),
            "residuals": optional(single(lambda value: isinstance(value, dict))),
        }
        dropped, stored, residuals = read_fields(fields, state, sizes).values()
        if dropped is None or stored is None:
            dropped, stored = columns_of_version_1(summaries, settings)
        refined = [Refined(s, ()) for s in summaries]
        if residuals is not None:
            steps = read_fields({"steps": array(RESIDUAL_STEPS, "K")}, residuals, sizes)["steps"]
            refined = list(map(Refined, read_summaries(residuals, sizes, 1e200), steps))
            expect([r.summary.n for r in refined] == [s.n for s in summaries], "counts")
        require_rows([s.n for s in summaries], settings.pooling)
        return cls(priors, settings, summaries, refined, dropped, stored)


class InSpan(Fit):
    """RDA with shrinkage, and more columns than rows."""

    def __init__(self, priors: Vector, settings: Settings, span: Span) -> None:
        self.priors, self.settings, self.classes = priors, settings, span.classes
        self.counts, self.means = [k.n for k in span.classes], [k.mean for k in span.classes]
        self.gaussians = span.gaussians(priors, settings)
        self.dropped = sorted(set(range(span.p)) - set(span.kept))

    @cached_property
    def summaries(self) -> list[Summary]:
        check_summary_size(len(self.classes), len(self.means[0].anchor))
        return [k.summary() for k in self.classes]

    @cached_property
    def covariances(self) -> Sequence[Matrix]:
        return covariances(self.summaries, self.settings)

    def stream(self, labels: Sequence[Label]) -> Stream:
        from ...fast.gaussian.streaming import of_fit

        stored = [Storage(False, False, False, 0.0)] * len(self.means[0].anchor)
        refined = [Refined(s, ()) for s in self.summaries]
        return of_fit(dict(zip(labels, self.summaries)), refined, stored)

    def state(self) -> State:
        return {**means_state(self.classes), "factors": [k.rows for k in self.classes]}

    @classmethod
    def read(cls, state: State, sizes: Sizes, settings: Settings, priors: Vector) -> Fit:
        from ...fast.gaussian.wide import Deviations, Span

        fields = {**mean_fields("p"), "factors": numbers("K", None, "p", limit=100 * LARGEST)}
        n, anchors, offsets, factors = read_fields(fields, state, sizes).values()
        expect(list(map(len, factors)) == n and is_wide(settings, sum(n), sizes["p"]), "factors")
        classes = list(map(Deviations, n, map(Mean, anchors, offsets), factors))
        return cls(priors, settings, Span(classes, settings.standardize))


class Given(Fit):
    """Stated, as in an exercise: the priors, means and covariances, and no rows."""

    def __init__(self, priors: Vector, means: Matrix, sigmas: Sequence[Matrix]) -> None:
        self.priors, self.covariances, self.counts, self.dropped = priors, sigmas, None, []
        self.means = [Mean(mu, [0.0] * len(mu)) for mu in means]
        classes = [Refined(Summary(1, mu, []), ()) for mu in self.means]
        self.gaussians = gaussians(priors, classes, sigmas, [])

    def stream(self, labels: Sequence[Label]) -> Stream:
        problem = "this model's estimates were given, so it has no rows to add to; use fit"
        raise DiscrimError("bad-parameter", problem)

    def exact(self, exact: Exact) -> tuple[Vector, Matrix, Sequence[Matrix]]:
        means = [mu.anchor for mu in self.means]
        priors, means, sigmas = exact(simple_fractions([self.priors, means, self.covariances]))
        return priors, means, sigmas

    def state(self) -> State:
        return {"means": [mu.anchor for mu in self.means], "covariances": self.covariances}

    @classmethod
    def read(cls, state: State, sizes: Sizes, settings: Settings, priors: Vector) -> Fit:
        fields = {"means": numbers("K", "p"), "covariances": MATRICES}
        means, sigmas = read_fields(fields, state, sizes).values()
        expect(settings.pooling < 1 or sigmas == sigmas[:1] * len(sigmas), "covariances")
        return cls(priors, means, sigmas)


def is_wide(settings: Settings, n: int, p: int) -> bool:
    """Whether a fit to n rows of p predictors is made in the span of the rows."""
    return bool(settings.shrinkage) and n < p and n <= MAX_PREDICTORS


def summarised(groups: Mapping[Label, Matrix]) -> dict[Label, Summary]:
    """Each class's summary, from its columns."""
    columns = list(groups.values())
    check_summary_size(len(groups), len(columns[0]), sum(len(group[0]) for group in columns))
    return {label: summarise(group) for label, group in groups.items()}


def check_summary_size(K: int, p: int, n: int = MAX_PREDICTORS + 1) -> None:
    check_classes(K)
    if n <= MAX_PREDICTORS:
        check_predictors(p, "use fewer columns, or RDA with shrinkage")
    check_predictors(p)
    check_cells(K * p * p, f"{K:,} covariances of {p:,} predictors", "use fewer columns")


def exact_mean(mean: Mean, exact: Exact) -> Vector:
    """The exact sum of both parts, since the offset holds what the anchor's binary digits lack."""
    from fractions import Fraction

    return [exact(Fraction(a) + Fraction(o)) for a, o in zip(*mean)]


def simple_fractions(values: Any) -> Any:
    """A float that is a simple fraction to its last digit, such as 169 / 6, is that fraction."""
    from fractions import Fraction

    if not isinstance(values, float):
        return list(map(simple_fractions, values))
    fraction = Fraction(values).limit_denominator(10_000)
    return fraction if float(fraction) == values and len(repr(values)) > 15 else values


# The saved form of the classes' summaries.


def mean_fields(width: str, limit: float = LARGEST) -> dict[str, Field]:
    return {
        "counts": counts("K"),
        "means": numbers("K", width, limit=limit),
        "remainders": numbers("K", width, limit=3 * limit),
    }


def means_state(classes: Sequence[Any]) -> State:
    """The values of `mean_fields`, for classes that have an `n` and a `mean`."""
    return {
        "counts": [k.n for k in classes],
        "means": [k.mean.anchor for k in classes],
        "remainders": [k.mean.offset for k in classes],
    }


def summaries_state(summaries: Sequence[Summary]) -> State:
    return {**means_state(summaries), "scatters": [s.scatter for s in summaries]}


def read_summaries(state: State, sizes: Sizes, limit: float) -> list[Summary]:
    fields = {**mean_fields("p", limit), "scatters": MATRICES}
    n, anchors, offsets, scatters = read_fields(fields, state, sizes).values()
    expect(all(row[j] >= 0 for S in scatters for j, row in enumerate(S)), "scatters")
    return list(map(Summary, n, map(Mean, anchors, offsets), scatters))


def columns_of_version_1(
    summaries: Sequence[Summary], settings: Settings
) -> tuple[list[int], list[Storage]]:
    """Version 1 did not save the dropped columns, so they are found again by its rule."""
    divisor = sum(s.n - settings.unbiased for s in summaries)
    S = pool([s.scatter for s in summaries], max(divisor, 1))
    sizes = [max(map(abs, mu)) for mu in zip(*[s.mean.value() for s in summaries])]
    noise = [RESOLUTION * sqrt(S[j][j]) + DOUBLE * size for j, size in enumerate(sizes)]
    stored = [Storage(True, False, False, 0.0, extra) for extra in noise]
    return [] if settings.shrinkage else dependent_columns(S, noise), stored
