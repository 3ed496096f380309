"""SPEC 1.2 and 3: what LDA, QDA and RDA estimate, before any score is computed."""

from fractions import Fraction

from ..case import CONVENTION, CORE, NUMERICAL, model, relative, within
from ..samples import ONE, THREE, THREE_PRIORS, TWO, WIDE, Sample, blobs, line

WHOLE = blobs(5, [6, 9], 2, places=0)
FAR = 10**9


# fmt: off
def cases():
    return [*classes_and_means(), *covariances(), *regularised(), *redundant(), *barely_kept()]


def classes_and_means():
    def lda(name, section, level, why, want, sample, params=None):
        return model(name, section, level, why, "lda", want, sample.asking(), params)

    return [
        lda("classes-sorted", "1.2", CORE, "Classes are sorted, not in order of appearance.",
            "classes priors", THREE.renamed("pear", "apple", "fig")),
        lda("classes-numbers", "1.2", CONVENTION, "Number labels sort as numbers: 9 before 10.",
            "classes priors", THREE.renamed(10, 9, -1)),
        lda("classes-code-points", "1.2", CONVENTION, "Text sorts by code point, in any locale.",
            "classes priors", THREE.renamed("été", "Zebra", "apple")),
        lda("priors-shares", "3.1", CORE, "With none given, priors are the class shares.",
            "priors", TWO),
        lda("priors-by-name", "3.1", CORE, "Given priors are matched by name, not by position.",
            "priors", THREE, THREE_PRIORS),
        lda("priors-in-order", "3.1", CORE, "A list of priors follows the sorted classes.",
            "priors", THREE, {"priors": [0.2, 0.7, 0.1]}),
        lda("means-one-column", "3.1", CORE, "Each class is averaged by itself.", "means", ONE),
        lda("means-four-columns", "3.1", CORE, "A row for each class, in their order.",
            "means", WIDE),
    ]


def covariances():
    def pooled(name, level, why, sample, params=None, **more):
        return model(f"pooled-{name}", "3.2", level, why, "lda", "means covariance",
                     sample.asking(), params, **more)

    def each(name, level, why, sample, params=None, **more):
        return model(f"covariances-{name}", "3.2", level, why, "qda", "means covariances",
                     sample.asking(), params, **more)

    shifted = WHOLE.mapped(lambda u, v: (u + FAR, v - 3 * FAR))
    tiny = TWO.mapped(lambda u, v: (u / 10**30, v / 10**30))
    return [
        pooled("one-column", CORE, "The divisor is n - K.", ONE),
        pooled("equal-classes", CORE, "With equal classes, only the divisor can go wrong.",
               blobs(6, [5, 5, 5], 2)),
        pooled("unequal-classes", CORE, "Classes weigh by their degrees of freedom.", THREE),
        pooled("four-columns", CORE, "Both triangles hold the cross-products.", WIDE),
        pooled("given-priors", CORE, "Priors do not reweight the pooling.", THREE, THREE_PRIORS),
        pooled("maximum-likelihood", CORE, "On request, the divisor is n.", THREE,
               {"unbiased": False}),
        pooled("offset", NUMERICAL, "Raw sums of squares cancel completely at 1e9.", shifted,
               large_offset=True),
        pooled("tiny", NUMERICAL, "No floor or jitter may be added to a variance.", tiny,
               tolerance=relative(1e-12)),
        each("one-column", CORE, "The divisor is n_k - 1.", ONE),
        each("three-classes", CORE, "Each class is centred on its own mean.", THREE),
        each("maximum-likelihood", CORE, "On request, the divisor is n_k.", TWO,
             {"unbiased": False}),
        each("fewest-rows", CORE, "A class of p + 1 rows is enough.", blobs(7, [3, 6], 2)),
        each("offset", NUMERICAL, "Raw sums of squares cancel completely at 1e9.", shifted,
             large_offset=True),
        model("pooled-one-degree", "3.2", CONVENTION, "K + 1 rows are enough for one column.",
              "lda", "covariance proba", line([1, 2, 4], "aab", 3)),
    ]


def regularised():
    def rda(name, why, params, sample=TWO, level=CORE, want="covariances proba"):
        return model(f"rda-{name}", "3.3", level, why, "rda", want, sample, params)

    constant = TWO.mapped(lambda u, v: (u, 7, v))
    return [
        rda("defaults", "The defaults are half pooling and no shrinkage.", {}, level=CONVENTION),
        rda("is-qda", "No pooling is QDA.", {"pooling": 0, "shrinkage": 0}),
        rda("is-lda", "Full pooling is LDA.", {"pooling": 1, "shrinkage": 0}),
        rda("pooling", "Covariances are blended, not scatter matrices, and the right way round.",
            {"pooling": 0.2, "shrinkage": 0}),
        rda("shrinkage", "The target is the mean variance times I, not I or the diagonal.",
            {"pooling": 0, "shrinkage": 0.3}),
        rda("order", "The trace is that of the blend, so pooling comes first.",
            {"pooling": 0.7, "shrinkage": 0.4}, blobs(8, [5, 8], 3)),
        rda("spheres", "Full shrinkage leaves a sphere for each class.",
            {"pooling": 0, "shrinkage": 1}),
        rda("small-class", "Pooling rescues a class of two rows.",
            {"pooling": 0.5, "shrinkage": 0}, blobs(9, [2, 8], 3), want="proba"),
        rda("keeps-constant", "With shrinkage, a constant column stays and counts in p.",
            {"pooling": 0.5, "shrinkage": 0.1}, constant, CONVENTION, "dropped proba"),
        rda("drops-constant", "Without shrinkage, it is dropped.",
            {"pooling": 0.5, "shrinkage": 0}, constant, CONVENTION, "dropped proba"),
    ]


def redundant():
    def drop(name, why, sample, op="lda", want="dropped proba", **more):
        return model(f"redundant-{name}", "3.4", CONVENTION, why, op, want, sample, **more)

    tenth, loose = Fraction(1, 10), within(1e-5)
    spread = blobs(10, [6, 9], 3)
    apart = spread.by_class(lambda k, u, v, w: (u + 10**6 * (k == "b"), v - 10**5 * (k == "b"), w))
    return [
        drop("copy", "Of two equal columns, the later one goes.",
             TWO.mapped(lambda u, v: (u, u, v))),
        drop("first-constant", "Estimates still cover a dropped column.",
             TWO.mapped(lambda u, v: (0, u, v)), want="dropped means covariance scores"),
        drop("other-units", "Fahrenheit after Celsius: a combination may include a constant.",
             TWO.mapped(lambda u, v: (u, v, u * Fraction(9, 5) + 32)), "qda"),
        drop("several", "A dropped column plays no part in judging the later ones.",
             spread.mapped(lambda u, v, w: (u, -3 * u, v, 5, u - 7 * tenth * v, w, v + w))),
        drop("ignored-in-query", "A query's value in a dropped column is not used.",
             TWO.mapped(lambda u, v: (u, v, u + v)).asking([1, 2, 3], [1, 2, -50])),
        drop("all", "With no column left, the posteriors are the priors.",
             line([4] * 5, "ababb", 4, 9)),
        drop("counts-after", "QDA counts the columns after dropping: three rows will do.",
             blobs(7, [3, 6], 2).mapped(lambda u, v: (u, v, u - v)), "qda"),
        drop("small-difference", "The difference of two wide columns inherits their rounding.",
             spread.mapped(lambda u, v, w: (10**4 * u + v, 10**4 * u + w, w - v)),
             want="dropped"),
        drop("large-weights", "Large weights of both signs magnify the rounding.",
             spread.mapped(lambda u, v, w: (u, u + v / 10**4, w, 7 * v + w)), want="dropped"),
        drop("rounded-total", "Near 1e11, storing a total's decimals already blurs them.",
             TWO.mapped(lambda u, v: (u, v, u + v + 10**11)), tolerance=loose),
        drop("rounded-part", "So it does for a part of the total, below zero too.",
             TWO.mapped(lambda u, v: (u - 10**11, v, u + v)), want="dropped"),
        drop("distant-classes", "A total is redundant however far apart the classes lie.",
             apart.mapped(lambda u, v, w: (u, v, 3 * tenth * u + 7 * tenth * v, w)),
             want="dropped"),
        drop("tiny-units", "Redundancy does not depend on the units.",
             TWO.mapped(lambda u, v: (u / 10**20, v * 10**20, (u + v) / 10**9))),
    ]


def barely_kept():
    def keep(name, why, sample: Sample, op="lda", **more):
        return model(f"kept-{name}", "3.4", NUMERICAL, why, op, "dropped proba", sample,
                     tolerance=within(1e-3), **more)

    return [
        keep("faint", "One part in 100,000 of a column's own is information.",
             TWO.mapped(lambda u, v: (u, u + v / 10**5))),
        keep("faint-qda", "So it is within each class.",
             TWO.mapped(lambda u, v: (u * 1000, u / 1000 + v / 10**8)), "qda"),
        keep("small-spread", "A column that varies only in its 14th digit is not constant.",
             WHOLE.mapped(lambda u, v: (u + 10**13, v)), large_offset=True),
    ]
