"""SPEC 6."""

from ..case import CONVENTION, CORE, NUMERICAL, case, model, relative
from ..samples import Sample, blobs, line, measured
from .estimates import FAR

CLOUD = blobs(31, [7, 9], 2, places=2)
NUMBERS = measured(32, 12, 2)
UNEVEN = CLOUD.mapped(lambda u, v: (u * 100, v))
CROSS = Sample([[1, 0], [0, 1], [-1, 0], [0, -1], [0, 0.5], [3, 3]], list("bbaccb"), [[0, 0]])


# fmt: off
def cases():
    return [*distances(), *shares(), *votes(), *regression(), *standardising()]


def knn(name, section, level, why, want, sample, k, standardize=False, op="knn", **more):
    params = {"k": k, **({"standardize": True} if standardize else {})}
    return model(f"knn-{name}", section, level, why, op, want, sample, params, **more)


def distances():
    def distance(name, level, why, sample, k, want="distances shares", **more):
        return knn(name, "6.1", level, why, want, sample, k, **more)

    corner = Sample([[3, 3], [0, 4.5], [4, 1.2], [9, 9]], list("abcb"), [[0, 0]])
    return [
        distance("euclidean", CORE, "Each of three rows is nearest by some other measure.",
                 corner, 2),
        distance("five-columns", CORE, "Every column counts, and the root is taken.",
                 blobs(33, [5, 5], 5, places=2), 3),
        distance("training-row", CORE, "A query that is a training row is its own neighbour.",
                 CLOUD.asking(CLOUD.X[3]), 2),
        distance("offset", NUMERICAL, "Expanding the square loses every digit at 1e9.",
                 line([FAR + x for x in (0, 3, 7, 12, 20)], "ababa", FAR + 6, FAR + 17), 2),
        distance("tiny", NUMERICAL, "Small distances are not all equal.",
                 corner.mapped(lambda u, v: (u / 10**40, v / 10**40)), 2,
                 tolerance=relative(1e-12)),
        distance("decimal-tie", CONVENTION, "0.2 is as far from 0.1 as from 0.3.",
                 line([0.3, 0.1, 0.9], "bab", 0.2), 1, "shares proba predict"),
        distance("pythagorean-tie", CONVENTION, "Unlike differences can give the same distance.",
                 Sample([[0.6, 0.1], [0.4, 0.5], [0.1, 0.7]], list("baa"), [[0.1, 0.1]]), 1,
                 "shares"),
        distance("last-digit", CONVENTION, "A difference in the 41st digit is still a difference.",
                 Sample([[1e10, 2e-10], [1e10, 1e-10], [-1e10, 3e-10]], list("aba"), [[0, 0]]), 1,
                 "shares predict"),
    ]


def shares():
    def share(name, why, sample, k, level=CONVENTION):
        return knn(f"shares-{name}", "6.2", level, why, "shares proba", sample, k)

    return [
        share("plain", "Each of the k has 1/k, whatever its distance.", CLOUD, 5, CORE),
        share("tie-inside", "A tie that fits within k needs no rule.", CROSS, 5, CORE),
        share("one-place", "Four rows share the one place that is left.", CROSS, 2),
        share("three-places", "Four rows share three places.", CROSS, 4),
        share("all-tied", "With every row equal, the vote is the class shares.",
              line([2] * 5, "babba", 2, 7), 3),
    ]


def votes():
    def vote(name, level, why, sample, k):
        return knn(f"vote-{name}", "6.3", level, why, "proba predict", sample, k)

    return [
        vote("nearest", CORE, "With k = 1 the nearest row decides.", CLOUD, 1),
        vote("majority", CORE, "The majority outvotes a much nearer row.",
             line([0.1, 2, 3, 9], "abba", 0), 3),
        vote("plurality", CORE, "The largest share wins, even under one half.",
             line([1, 2, 3, 4, 5, 9], "abcdca", 0), 5),
        vote("absent-class", CORE, "A class with no neighbour keeps its column.",
             line([1, 2, 3, 8, 9], "accbb", 0), 3),
        model("knn-default", "6.3", CONVENTION, "By default k is 5 and nothing is scaled.",
              "knn", "proba", UNEVEN),
        vote("tie-nearest", CONVENTION, "A tied vote goes to the class with the nearest member.",
             line([1, 2, 3, 9, 20], "baaba", 0, 8), 4),
        vote("tie-among-leaders", CONVENTION, "The nearest row's class is not one of the tied.",
             line([1, 2, 3, 4, 5, 9], "acbbca", 0), 5),
        vote("tie-first", CONVENTION, "Equally near members leave it to the first class.",
             line([1, -1, 5], "baa", 0), 2),
        vote("tie-of-fractions", CONVENTION, "Shares in thirds must add up to an exact tie.",
             line([1, 2, 2, -2, 9], "baaac", 0), 2),
    ]


def regression():
    def mean(name, level, why, sample, k):
        return knn(f"regression-{name}", "6.4", level, why, "predict", sample, k,
                   op="knn-regression")

    return [
        mean("nearest", CORE, "With k = 1 it is the nearest row's value.", NUMBERS, 1),
        mean("mean", CORE, "A plain mean: not a median, and not weighted by distance.", NUMBERS, 4),
        mean("all-rows", CORE, "With k = n it is the mean of y.", NUMBERS, 12),
        mean("constant", CORE, "A constant y is not a one-class error.",
             line([1, 2, 4], [5, 5, 5], 0), 2),
        mean("tie", CONVENTION, "Tied rows share a place; they do not each get one.",
             CROSS._replace(y=[10, 20, 40, 80, 1, 500]), 3),
    ]


def standardising():
    def scale(name, level, why, X, **more):
        return case(f"standardize-{name}", "6.5", level, why, "standardize", "scaled", X=X, **more)

    def scaled(name, level, why, sample, k, want="shares proba", **more):
        return knn(f"standardized-{name}", "6.5", level, why, want, sample, k, True, **more)

    grid = Sample([[0, 0], [0, 0.6], [10, 0.3], [20, 0.3], [20, 0], [10, 0.6]], list("abbaab"),
                  [[10, 0], [0, 0.3]])
    return [
        scale("sample-sd", CONVENTION, "The standard deviation divides by n - 1.", UNEVEN.X[:5]),
        scale("constant", CONVENTION, "A constant column becomes 0, not NaN or noise.",
              [[0.1, 1], [0.1, 2], [0.1, 6]]),
        knn("unscaled", "6.5", CORE, "Unscaled, the wide column decides alone.", "shares proba",
            UNEVEN, 3),
        scaled("units", CORE, "Scaled, both columns count.", UNEVEN, 3),
        scaled("far-queries", CORE, "The scales come from the training rows alone.",
               UNEVEN.asking([5000, 0], [50, 1]), 3),
        scaled("regression", CORE, "The predictors are scaled, and y is not.",
               NUMBERS.mapped(lambda u, v: (u / 100, v)), 3, "predict", op="knn-regression"),
        scaled("distances", CONVENTION, "Distances are in n - 1 standard deviations.", UNEVEN, 3,
               "distances"),
        scaled("constant", CONVENTION, "A constant column is ignored, even in the query.",
               CLOUD.mapped(lambda u, v: (u, 4, v)).asking([1, 900, 0]), 3, "distances shares"),
        scaled("tie", CONVENTION, "One sd along either column is the same distance.", grid, 1),
        scaled("tie-shifted", CONVENTION, "The tie depends on the spreads, not on the means.",
               grid.mapped(lambda u, v: (u + 70, v - 1)), 1),
    ]
