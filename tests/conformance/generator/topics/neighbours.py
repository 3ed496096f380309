"""SPEC 6."""

from ..case import CONVENTION, CORE, NUMERICAL, case, model, relative
from ..queries import clear_of_ties, needing_every_row
from ..samples import Sample, blobs, line, measured
from .estimates import FAR

CLOUD = blobs(31, [7, 9], 2, places=2)
NUMBERS = measured(32, 12, 2)
UNEVEN = CLOUD.mapped(lambda u, v: (u * 100, v))
CROSS = Sample([[1, 0], [0, 1], [-1, 0], [0, -1], [0, 0.5], [3, 3]], list("bbaccb"), [[0, 0]])


# fmt: off
def cases():
    return [*distances(), *shares(), *votes(), *regression(), *standardising(), *weights(),
            *maps()]


def knn(name, section, level, why, want, sample, k, standardize=False, op="knn", **more):
    params = {"k": k, **({"standardize": True} if standardize else {})}
    return model(f"knn-{name}", section, level, why, op, want, sample, params, **more)


def distances():
    def distance(name, level, why, sample, k, want="distances shares", **more):
        return knn(name, "6.1", level, why, want, sample, k, **more)

    corner = Sample([[3, 3], [0, 4.5], [4, 1.2], [9, 9]], list("abcb"), [[0, 0]])
    return [
        distance("euclidean", CORE, "Four rows in two columns, and k = 2.",
                 corner, 2),
        distance("five-columns", CORE, "Five columns, and k = 3.",
                 blobs(33, [5, 5], 5, places=2), 3),
        distance("training-row", CORE, "A query that equals a training row.",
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
        share("plain", "Five neighbours at five distances.", CLOUD, 5, CORE),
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
        vote("nearest", CORE, "Two classes, and k = 1.", CLOUD, 1),
        vote("majority", CORE, "One near row of one class, and two far ones of another.",
             line([0.1, 2, 3, 9], "abba", 0), 3),
        vote("plurality", CORE, "Five neighbours from four classes.",
             line([1, 2, 3, 4, 5, 9], "abcdca", 0), 5),
        vote("absent-class", CORE, "Three classes, of which one has no neighbour.",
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
        mean("nearest", CORE, "Regression with k = 1.", NUMBERS, 1),
        mean("mean", CORE, "Regression with k = 4.", NUMBERS, 4),
        mean("training-rows", CORE, "A query that equals a training row counts that row.",
             NUMBERS.asking(*NUMBERS.X[:3]), 2),
        mean("repeats", CORE, "A value that two neighbours share counts twice, and is no vote.",
             line([1, 2, 4, 8, 16], [3, 9, 9, 30, 30], 0, 5.5, 13), 3),
        mean("all-rows", CONVENTION, "With k = n it is the mean of y.", NUMBERS, 12),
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
        knn("unscaled", "6.5", CORE, "Columns in very different units, as they are.",
            "shares proba", UNEVEN, 3),
        scaled("units", CORE, "Columns in very different units, standardised.", UNEVEN, 3),
        scaled("far-queries", CORE, "Standardised columns, and one far query.",
               UNEVEN.asking([5000, 0], [50, 1]), 3),
        scaled("regression", CORE, "Regression on standardised columns.",
               NUMBERS.mapped(lambda u, v: (u / 100, v)), 3, "predict", op="knn-regression"),
        scaled("distances", CONVENTION, "Distances are in n - 1 standard deviations.", UNEVEN, 3,
               "distances"),
        scaled("constant", CONVENTION, "A constant column is ignored, even in the query.",
               CLOUD.mapped(lambda u, v: (u, 4, v)).asking([1, 900, 0]), 3, "distances shares"),
        scaled("tie", CONVENTION, "One sd along either column is the same distance.", grid, 1),
        scaled("tie-shifted", CONVENTION, "The tie depends on the spreads, not on the means.",
               grid.mapped(lambda u, v: (u + 70, v - 1)), 1),
    ]


def weights():
    def weighted(name, level, why, sample, k, want="shares proba predict", op="knn", **params):
        return model(f"knn-weights-{name}", "6.6", level, why, op, want, sample,
                     {"k": k, "weights": "distance", **params})

    return [
        weighted("plain", CORE, "Four neighbours at four distances.", CLOUD, 4),
        weighted("near-minority", CORE, "One near row against two far ones.",
                 line([0.1, 2, 3, 9], "abba", 0), 3),
        weighted("regression", CORE, "A weighted mean of three values.", NUMBERS, 3, "predict",
                 "knn-regression"),
        weighted("standardized", CORE, "Weights from standardised distances.", UNEVEN, 3,
                 standardize=True),
        weighted("zero", CONVENTION, "A row at distance 0 decides alone.",
                 CLOUD.asking(CLOUD.X[3]), 3),
        weighted("zeros", CONVENTION, "Rows at distance 0 count equally, even if more than k.",
                 line([2, 2, 2, 3], "abba", 2), 2),
        weighted("shared-place", CONVENTION, "Tied rows share the last place, and then its weight.",
                 CROSS, 2),
        weighted("tied-vote", CONVENTION, "1/2 ties with 1/3 + 1/6, so the nearest row decides.",
                 line([2, -3, 6, 20], "baaa", 0), 3),
    ]


def maps():
    def spread(name, section, why, sample, op="knn", **params):
        want = "proba predict" if op == "knn" else "predict"
        return model(f"{op}-map-{name}", section, CORE, f"{why}, with queries all over.", op, want,
                     clear_of_ties(sample, op, params, 40 if op == "knn" else 24), params)

    def wide(op, sample):
        want = "proba predict" if op == "knn" else "predict"
        return model(f"{op}-map-six-columns", "6.1", CORE, "Six columns, and every row matters.",
                     op, want, needing_every_row(sample, op, {"k": 3}), {"k": 3})

    def grid(name, section, why, k):
        return knn(f"grid-{name}", section, CONVENTION, why, "proba predict", whole, k)

    pair = blobs(34, [11, 13], 2, places=2, apart=1).mapped(lambda u, v: (u * 3 + 4, v))
    trio = blobs(35, [8, 7, 9], 3, places=2, apart=1).mapped(lambda u, v, w: (u, v * 2, w + 3))
    numbers = measured(36, 18, 2).mapped(lambda u, v: (u * 3 + 4, v))
    lopsided = pair._replace(X=[[40, 0.5], *pair.X[1:]])
    whole = blobs(37, [6, 7, 6], 2, places=0, apart=1).asking(
        *([u, v] for u in range(-3, 3) for v in range(-2, 3)))
    return [
        spread("nearest", "6.3", "Two classes and k = 1", pair, k=1),
        spread("one-column", "6.3", "One column and k = 3", pair.mapped(lambda u, v: (u,)), k=3),
        knn("map-training-rows", "6.2", CORE, "With k = 1, each training row gets its own class.",
            "proba predict", pair.asking(*pair.X), 1),
        spread("two-classes", "6.3", "Two classes and k = 3", pair, k=3),
        spread("three-classes", "6.3", "Three columns, three classes and k = 5", trio, k=5),
        spread("five-classes", "6.3", "Five classes and k = 8",
               blobs(38, [6, 5, 7, 6, 6], 2, places=2, apart=1), k=8),
        spread("standardized", "6.5", "Standardised columns", lopsided, k=3, standardize=True),
        spread("weights", "6.6", "Weights by distance", trio, k=7, weights="distance"),
        spread("plain", "6.4", "Two columns and k = 3", numbers, "knn-regression", k=3),
        spread("standardized", "6.5", "Standardised columns",
               numbers._replace(X=[[-5, -2], [13, 2], *([u, -3 if i % 2 else v] for i, (u, v) in
                                                      enumerate(numbers.X[2:]))]),
               "knn-regression", k=3, standardize=True),
        wide("knn", blobs(39, [10, 10], 6, places=2, apart=0)),
        wide("knn-regression", measured(40, 12, 6)),
        grid("three", "6.2", "Whole numbers, among which many distances tie.", 3),
        grid("four", "6.3", "Whole numbers and an even k, so that many votes tie too.", 4),
        knn("even-k", "6.3", CONVENTION, "Many tied votes, and no tied distances.", "predict",
            line([0, 1, 3, 7, 12, 20, 30, 44], "abbababa", *(x + 0.25 for x in range(0, 44, 2))),
            2),
    ]
