"""SPEC 5. Core tolerances leave room for an iteration's stopping rule."""

from ..case import CONVENTION, CORE, NUMERICAL, model, relative, within
from ..queries import near_boundaries, rungs
from ..samples import blobs, line
from .estimates import start_and_end

DOSES = line([1, 2, 3, 4, 5, 6, 7, 8, 9], "aababbabb", 0, 4.5, 12)
MIXED = blobs(21, [12, 16], 3, apart=1)
TRIO = blobs(23, [7, 12, 9], 2, apart=2)
APART = line([1, 2, 3, 6, 7, 9, 10], "aaabbbb", 4, 5)


# fmt: off
def cases():
    return [*maximum(), *standard_errors(), *ridge(), *several_classes()]


def logistic(name, section, why, want, sample, params=None, level=CORE, **more):
    more.setdefault("tolerance", within(1e-6))
    return model(f"logistic-{name}", section, level, why, "logistic", want, sample, params, **more)


def maximum():
    def fit(name, why, sample, want="intercept coef proba predict", **more):
        return logistic(name, "5.1", why, want, sample, **more)

    return [
        fit("two-by-two", "With a 0/1 column, the slope is the log of the odds ratio.",
            line([0] * 5 + [1] * 7, "aaabbabbbbab", 0, 1)),
        fit("one-column", "Nine rows of one column.", DOSES),
        fit("second-class", "The labels yes and no, with yes in the first row.",
            DOSES.renamed("yes", "no")),
        fit("three-columns", "Three correlated columns.", MIXED),
        fit("map", "Two columns and two classes, with queries near the boundary.",
            near_boundaries(blobs(24, [5, 9], 2, apart=1).mapped(lambda u, v: (u / 2 + 1, v / 2)),
                            "logistic"), "proba predict"),
        fit("map-six-columns", "Six columns, and every row matters.",
            near_boundaries(blobs(43, [13, 17], 6, apart=0.5), "logistic",
                            leads=[0.01, 0.02, 0.05] * 6, winners="ab"), "proba predict"),
        fit("map-rare-class", "One row in four of the second class, and queries at many odds.",
            near_boundaries(blobs(44, [15, 5], 2, apart=1).mapped(lambda u, v: (u + 1, v - u / 2)),
                            "logistic", leads=rungs(0.02, 1.35, 14), winners="ab"),
            "proba predict"),
        fit("start-end", "Two times a few seconds apart, over years, are two columns.",
            start_and_end(blobs(5, [8, 9], 2, places=0, apart=1)),
            "dropped proba", level=NUMERICAL),
        fit("no-signal", "With a slope of 0, the intercept is the log of the class odds.",
            line([1, 3, 0, 1, 2, 3, 4], "aabbbbb", 7)),
        fit("loss", "The negative log-likelihood: a sum, and half the deviance.", MIXED, "loss"),
        fit("converged", "Newton's method reaches the last digits in one more step.",
            blobs(22, [14, 11], 2, apart=1), level=NUMERICAL, tolerance=within(1e-12)),
        fit("barely-overlapping", "One crossed pair makes the maximum finite, and steep.",
            line([1, 2, 3, 4.001, 4, 5, 6, 7], "aaaabbbb", 4, 4.2), level=NUMERICAL),
        fit("far-rows", "Training rows far out on their own sides change nothing.",
            DOSES._replace(X=[*DOSES.X, [-9000], [9000]], y=[*DOSES.y, "a", "b"]), level=NUMERICAL),
        fit("far-query", "The exponential must not overflow, nor its logarithm become infinite.",
            DOSES.asking([5000], [-5000]), "log_proba proba predict", level=NUMERICAL),
        fit("small-probability", "A tiny probability is not 1 minus the other.",
            DOSES.asking([150], [-150]), "proba", level=NUMERICAL, tolerance=relative(1e-6)),
        fit("tie", "At even odds, the first class wins.", line([1, 2, 3, 4], "abab", 2.5),
            "proba predict", level=CONVENTION),
        logistic("dropped", "3.4", "A dropped column has coefficient 0 and no standard error.",
                 "dropped intercept coef standard_errors", DOSES.mapped(lambda x: (3, x, 2 * x)),
                 level=CONVENTION),
        logistic("intercept-only", "3.4", "With no column left, the intercept is still fitted.",
                 "dropped intercept proba", line([4] * 5, "ababb", 9), level=CONVENTION),
        logistic("rounded-total", "3.4", "Near -1e11, storing a total's decimals blurs them.",
                 "dropped", MIXED.mapped(lambda u, v, w: (u, v, u + v - 10**11)), level=CONVENTION),
        logistic("threshold", "4.3", "A cut-off other than one half.", "thresholded",
                 DOSES.asking([3], [5], [7], [9]), threshold=0.8, positive="b"),
    ]


def standard_errors():
    def errors(name, why, sample, **more):
        return logistic(f"errors-{name}", "5.2", why, "standard_errors", sample.asking(), **more)

    return [
        errors("two-by-two", "They are roots of sums of reciprocal counts.",
               line([0] * 5 + [1] * 7, "aaabbabbbbab")),
        errors("three-columns", "Standard errors for three correlated columns.", MIXED),
        errors("offset", "The intercept's error is for x = 0, however far off that is.",
               DOSES.mapped(lambda x: (x + 10**8,)), level=NUMERICAL),
        errors("ridge", "With ridge, the penalty is part of the information.", MIXED,
               params={"ridge": 3}, level=CONVENTION),
    ]


def ridge():
    def penalised(name, why, sample, strength, want="intercept coef proba", **more):
        return logistic(f"ridge-{name}", "5.3", why, want, sample, {"ridge": strength}, **more)

    return [
        penalised("half", "A moderate penalty on three columns.", MIXED, 2.5),
        penalised("loss", "The loss when there is a penalty.", MIXED, 2.5,
                  "loss"),
        penalised("free-intercept", "A huge penalty leaves the intercept at the class odds.",
                  MIXED, 1e6),
        penalised("units", "A penalty on columns in very different units.",
                  MIXED.mapped(lambda u, v, w: (u * 100, v / 10, w + 50)), 1),
        penalised("separated", "Any penalty makes the maximum finite.", APART, 0.5),
        penalised("faint", "A faint penalty on separated rows needs many steps.", APART, 1e-6,
                  level=NUMERICAL),
        penalised("copy", "Two equal columns are both kept, and share the coefficient.",
                  DOSES.mapped(lambda x: (x, x)), 1, "dropped coef", level=CONVENTION),
    ]


def several_classes():
    def fit(name, section, why, sample, params=None, want="intercept coef proba predict", **more):
        return logistic(name, section, why, want, sample, params, **more)

    uneven = {"ridge": 2, "standardize": True}
    in_a_row = line([1, 2, 3, 4, 5, 6, 7, 8, 9], "aaabbbccc", 2, 5, 6.4)
    return [
        fit("three-classes", "5.1", "Three overlapping classes.", TRIO,
            want="loss log_proba proba predict"),
        fit("map-three-classes", "5.1", "Three classes, with queries near each boundary.",
            near_boundaries(TRIO, "logistic", leads=rungs(0.01, 1.6, 8), winners="abc"),
            want="proba predict"),
        fit("four-classes", "5.1", "Four classes on one column.",
            line([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], "abacbdcadc", 0, 5, 11), want="proba predict"),
        fit("baseline", "5.1", "Without ridge, the first class's row is 0.", TRIO,
            want="intercept coef standard_errors", level=CONVENTION),
        fit("three-classes-ridge", "5.3", "Three classes with a penalty.", TRIO, {"ridge": 2},
            "loss proba predict"),
        fit("rows-sum-to-zero", "5.3", "With ridge, the rows and the intercepts sum to 0.", TRIO,
            {"ridge": 2}, "intercept coef standard_errors", level=CONVENTION),
        fit("three-separated", "5.3", "Three separated classes, with a penalty.", in_a_row,
            {"ridge": 0.5}, "proba predict"),
        fit("standardized", "5.3", "A penalty on the coefficients of standardised columns.",
            MIXED.mapped(lambda u, v, w: (u * 10, v / 10, w + 2)), uneven,
            "intercept coef loss proba"),
        fit("standardized-three", "5.3", "The same, for three classes.",
            TRIO.mapped(lambda u, v: (u * 10, v / 10)), uneven, "proba predict"),
        fit("standardized-constant", "5.3", "A constant column's coefficient is 0.",
            DOSES.mapped(lambda x: (4, x)), uneven, level=CONVENTION),
        fit("one-class-apart", "5.4", "Two classes overlap, and the third lies apart.",
            line([1, 2, 3, 4, 8, 9], "ababcc", 1), want="predict", level=CONVENTION,
            refused="separation"),
    ]
