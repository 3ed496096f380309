"""SPEC 2.4 to 2.6, and the densities of 4.1."""

from ..case import CONVENTION, CORE, NUMERICAL, case, model, relative
from ..samples import Sample, line
from .matrices import MIXED_UNITS, SPD3

STAR = [[int(i == j + 1) for j in range(6)] for i in range(7)]
WEATHER = Sample(
    [["sun", "hot"], ["sun", "hot"], ["sun", "mild"], ["rain", "hot"], ["sun", "hot"],
     ["rain", "mild"], ["rain", "mild"], ["sun", "mild"], ["rain", "hot"]],
    ["in", "out", "out", "in", "out", "in", "in", "out", "in"],
    [["sun", "hot"], ["rain", "mild"], ["sun", "mild"]],
)  # fmt: skip


# fmt: off
def cases():
    return [*bayes(), *counting(), *densities()]


def bayes():
    def rule(name, level, why, priors, likelihoods, **more):
        return case(f"bayes-rule-{name}", "2.4", level, why, "bayes-rule", "posteriors",
                    priors=priors, likelihoods=likelihoods, **more)

    def classifier(name, level, why, posteriors):
        return case(f"bayes-classifier-{name}", "2.5", level, why, "bayes-classifier",
                    "choice error_rate", posteriors=posteriors)

    return [
        case("conditional", "2.4", CORE, "The divisor is the event that is given.",
             "conditional", "probability", both=0.12, given=0.4),
        rule("rare-disease", CORE, "A small prior outweighs a good test.",
             [0.001, 0.999], [0.99, 0.05]),
        rule("three", CORE, "The evidence sums over every class.",
             [0.5, 0.3, 0.2], [0.1, 0.4, 0.7]),
        rule("densities", CORE, "A likelihood may be a density above 1.", [0.25, 0.75], [12.5, 3]),
        rule("zeros", CORE, "A zero prior or likelihood gives exactly zero.",
             [0, 0.4, 0.6], [0.9, 0, 0.2]),
        rule("tiny", NUMERICAL, "A constant added to the evidence would swamp these.",
             [0.3, 0.7], [2e-250, 5e-252], tolerance=relative(1e-12)),
        classifier("no-majority", CORE, "The best class may have under one half.",
                   [0.3, 0.25, 0.35, 0.1]),
        classifier("first", CORE, "The first class can win.", [0.7, 0.2, 0.1]),
        classifier("close", NUMERICAL, "A lead of 2e-10 is not a tie.",
                   [0.4999999999, 0.5000000001]),
        classifier("tie", CONVENTION, "A tie goes to the first of the tied.", [0.2, 0.4, 0.4]),
    ]


def counting():
    def count(name, level, why, sample):
        return model(f"counting-{name}", "2.6", level, why, "counting", "classes proba predict",
                     sample)

    return [
        count("whole-rows", CORE, "Whole rows are counted; naive Bayes gives other numbers.",
              WEATHER),
        count("three-classes", CORE, "A class that never shows the value gets 0, unsmoothed.",
              line([1, 1, 1, 2, 2, 1, 3, 2, 1, 2], "abbcabccbc", 1, 2, 3)),
        count("six-columns", CORE, "Six columns, and every row matters.",
              Sample(STAR, list("abcbcbc"), STAR)),
        count("tie", CONVENTION, "Equal counts tie, though priors times likelihoods round apart.",
              line([1] + [0] * 48 + [1, 0, 0], "a" * 49 + "bbb", 1)),
    ]


def densities():
    def normal(name, level, why, x, mean, sd):
        return case(f"normal-{name}", "4.1", level, why, "normal", "density",
                    x=x, mean=mean, sd=sd, tolerance=relative(1e-9))

    def many(name, level, why, x, mean, covariance, want="log_density density"):
        return case(f"multivariate-{name}", "4.1", level, why, "multivariate-normal", want,
                    x=x, mean=mean, covariance=covariance, tolerance=relative(1e-9))

    return [
        normal("standard", CORE, "The standard normal density.", 0.5, 0, 1),
        normal("wide", CORE, "A normal density with sd 2.5.", 3, 7, 2.5),
        normal("narrow", CORE, "A density may exceed 1.", 1.02, 1, 0.05),
        normal("tail", NUMERICAL, "Thirty sds out, the density is small but not 0.", 61, 1, 2),
        many("one", CORE, "One dimension gives the ordinary density.", [3], [7], [[6.25]]),
        many("correlated", CORE, "The covariance between the columns counts.",
             [1, -2], [0.5, 1], [[2, -1.2], [-1.2, 3]]),
        many("three", CORE, "The power of 2 pi grows with the dimension.",
             [1, 2, 3], [0, 4, 2.5], SPD3),
        many("far", NUMERICAL, "The log-density is finite where the density underflows.",
             [300, -200, 100], [0, 4, 2.5], SPD3, want="log_density"),
        many("mixed-units", NUMERICAL, "A pseudo-inverse would discard the small column.",
             [3e-8, 1e8, 1], [0, 0, 0], MIXED_UNITS),
        many("huge-determinant", NUMERICAL, "The determinant overflows; its logarithm does not.",
             [1e45, 0, 0, 0], [0] * 4, [[1e90 * (i == j) for j in range(4)] for i in range(4)],
             want="log_density"),
    ]
