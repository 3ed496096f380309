"""SPEC 5.5."""

from ..case import CONVENTION, CORE, NUMERICAL, model, relative, within
from ..samples import LONGLEY, Sample, line, measured
from .estimates import FAR
from .slides import FUEL

PLANE = measured(61, 12, 3, places=1)
ALL = "intercept coef standard_errors predict"


def polynomial(xs, degree):
    """Powers of x, and a y that is their sum with an error of a few units."""
    X = [[x**power for power in range(1, degree + 1)] for x in xs]
    return Sample(X, [sum(row) + (7 * i * i) % 11 - 5 for i, row in enumerate(X)], X[-2:])


# fmt: off
def cases():
    def fit(name, level, why, sample, params=None, want=ALL, **more):
        return model(f"linear-{name}", "5.5", level, why, "linear", want, sample, params, **more)

    def ridge(name, level, why, sample, want="intercept coef predict", **params):
        return fit(f"ridge-{name}", level, why, sample, params, want)

    return [
        fit("one-column", CORE, "A line through seven points.",
            line([-2, -1, 0, 1, 2, 4, 5], [1, 4, 3, 6, 9, 8, 13], -3, 3, 7)),
        fit("three-columns", CORE, "Three correlated columns.", PLANE),
        fit("six-columns", CORE, "Six columns, and every row matters.", measured(63, 16, 6, 1)),
        fit("fuel", CORE, "Highway mileage from city mileage.", FUEL, want="coef predict"),
        ridge("shifted", CORE, "A penalty, on columns and a y that lie away from zero.",
              Sample([[u + 2, v] for u, v in [(1, 0), (2, 3), (0, 1), (3, 1), (4, 4), (1, 5)]],
                     [7, 12, 6, 11, 16, 10], [[0, 0], [5, 2]]), ridge=2.5),
        ridge("standardized", CORE, "A penalty on the coefficients of standardised columns.",
              PLANE.mapped(lambda u, v, w: (u * 10, v / 10, w)), ridge=3, standardize=True),
        ridge("copy", CONVENTION, "Two equal columns are both kept, and share the coefficient.",
              FUEL.mapped(lambda x: (x, x)), "dropped coef standard_errors", ridge=1),
        ridge("wide", CORE, "More columns than rows.", measured(62, 3, 5, places=1), ridge=4),
        fit("dropped", CONVENTION, "A dropped column has coefficient 0 and no standard error.",
            PLANE.mapped(lambda u, v, w: (u, 3, v, u - 2 * v, w)), want="dropped " + ALL),
        fit("no-degrees", CONVENTION, "A line through two points has no standard errors.",
            line([1, 3], [2, 8], 2)),
        fit("constant-target", CONVENTION, "A constant y is fitted by its intercept.",
            line([1, 2, 4, 7], [5] * 4, 3)),
        fit("offset", NUMERICAL, "The normal equations lose every digit at 1e9.",
            FUEL.mapped(lambda x: (x + FAR,)), want="coef standard_errors predict",
            tolerance=relative(1e-9), large_offset=True),
        fit("longley", NUMERICAL, "Longley's six nearly dependent columns, as NIST certifies them.",
            LONGLEY, tolerance=relative(1e-10)),
        fit("fifth-degree", NUMERICAL, "Five powers of x from 0 to 20.", polynomial(range(21), 5),
            want="dropped " + ALL, tolerance=within(1e-8)),
        fit("cubic-in-years", NUMERICAL, "A year's powers are nearly dependent, but not quite.",
            polynomial(range(1990, 2011), 3), want="dropped predict", tolerance=relative(1e-12)),
        fit("start-end", NUMERICAL, "All that matters is the gap between two large columns.",
            Sample([[t, t + gap] for t, gap in zip(range(17 * 10**8, 18 * 10**8, 12345678),
                                                   [3, 9, 4, 1, 7, 2, 8, 5, 6])],
                   [7, 19, 8, 3, 14, 6, 17, 10, 12], [[1750000000, 1750000004]]),
            want="dropped predict", tolerance=within(1e-6)),
    ]
