"""SPEC 4.2 to 4.5: scores, posteriors, boundaries and axes."""

from tests.oracle.exact import vector

from ..case import CONVENTION, CORE, NUMERICAL, model, relative, within
from ..queries import LEADS, near_boundaries, rungs
from ..samples import ONE, THREE, THREE_PRIORS, TWO, WIDE, Sample, blobs, iris, line
from .estimates import FAR, WHOLE

MIRRORED = line([0.1, 0.2, 0.3, 0.5, 0.6, 0.7], "bbbaaa", 0.4)
CORNERS = {"a": (4, -2), "b": (0, -2), "c": (-2, 2), "d": (3, 3), "e": (-4, -2)}
CROWD = blobs(42, [4, 12, 5, 9, 4], 2, apart=0).by_class(
    lambda k, u, v: (u / 2 + CORNERS[k][0], v / 2 + CORNERS[k][1])
)
RULED_OUT = {"priors": [0.5, 0, 0.5]}


# fmt: off
def cases():
    return [*scores(), *posteriors(), *maps("lda"), few_rows(), *maps("qda"),
            *maps("rda", "3.3", {"pooling": 0.3, "shrinkage": 0.2}),
            *extremes(), *decisions(), *boundaries(), *axes()]


def maps(op, section="4.3", params=None):
    """Few rows in very unequal classes, where every convention moves the boundaries most."""
    tilted = blobs(24, [4, 11, 6], 2, apart=4).mapped(lambda u, v: (u + 1, (u + v) / 2))
    pair = blobs(27, [10, 4], 2, apart=4).mapped(lambda u, v: (u, v - u / 2 + 1))
    few = line([5.2, 0.4, 3.1, 7.7, 2.2, 4.4, 8.9, 6.1, 1.3, 3.9], "babbabbbab")
    rare = line([1.5, 0.2, 2.9, *(3 + (i * i * 7 % 61) / 10 for i in range(24))], "bbb" + "a" * 24)
    small = blobs(210, [10, 5], 2, apart=4).mapped(lambda u, v: (u / 50, v / 50))
    apart = blobs(46, [6, 7, 9], 2, apart=0).by_class(
        lambda k, u, v: (u + CORNERS[k][0], v + CORNERS[k][1]))
    broad = blobs(41, [11, 15], 6, apart=2).by_class(
        lambda k, *x: [v * (3 if k == "a" else 2) / 2 for v in x])
    for name, why, sample, more, placing in [
        ("one-column", "One column and two classes", few, {}, (rungs(0.03, 1.2, 16), 4, "ab")),
        ("two-classes", "Two columns and two classes", pair, {}, (LEADS * 4,)),
        ("three-classes", "Two columns and three classes", tilted, {}, (LEADS * 6,)),
        ("small-units", "Columns that vary by a few hundredths", small, {},
         ([lead / 5 for lead in LEADS] * 6, 6)),
        ("given-priors", "Given priors", tilted, THREE_PRIORS, (LEADS * 2,)),
        ("six-columns", "Six columns, and every row matters", broad, {},
         (LEADS[1:4] * 5, 3, "ab")),
        ("five-classes", "Five classes of very unequal sizes", CROWD, {},
         (rungs(0.02, 1.8, 7), 4, "abcde")),
        ("long-odds", "Three classes of nearly equal sizes, at odds of up to 50 to 1", apart, {},
         (rungs(0.1, 1.35, 13), 3, "abc")),
        ("rare-class", "One row in nine of the rare class", rare, {},
         (rungs(0.7, 1.09, 14), 4, "a")),
    ]:
        given = {**(params or {}), **more}
        yield model(f"{op}-map-{name}", section, CORE, f"{why}, with queries near the boundary.",
                    op, "proba predict", near_boundaries(sample, op, given, *placing), given)


def few_rows():
    """With two classes, every wrong factor only moves LDA's boundary, so measure how far."""
    sample = near_boundaries(blobs(47, [3, 5], 2), "lda", None, rungs(0.1, 1.07, 24), 4, "b")
    return model("lda-map-few-rows", "4.3", CORE, "Eight rows, with queries at many odds.", "lda",
                 "proba predict", sample)


def scores():
    def score(name, op, why, sample, params=None, level=CORE):
        return model(f"{op}-scores-{name}", "4.2", level, why, op, "scores", sample, params)

    return [
        model("lda-joint", "4.1", CORE, "Prior times density, with the pooled covariance.",
              "lda", "joint", TWO, tolerance=relative(1e-9)),
        model("qda-joint", "4.1", CORE, "Prior times density, with the class's own variance.",
              "qda", "joint", ONE, tolerance=relative(1e-9)),
        score("one-column", "lda", "LDA's scores for one column and two classes.", ONE),
        score("three-classes", "lda", "LDA's scores for two columns and three classes.", THREE),
        score("one-column", "qda", "QDA's scores for one column and two classes.",
              ONE),
        score("three-classes", "qda", "QDA's scores for two columns and three classes.", THREE),
        score("full-pooling", "rda", "RDA's score keeps the quadratic form even at pooling 1.",
              TWO, {"pooling": 1, "shrinkage": 0}, CONVENTION),
        score("zero-prior", "lda", "A class that is ruled out scores minus infinity.", THREE,
              RULED_OUT, CONVENTION),
    ]


def posteriors():
    train, test = iris("iris_train"), iris("iris_test")
    doubtful = train.asking(*(x for x in test.X if 4.8 <= x[2] <= 5.0))
    for op in ("lda", "qda"):
        for name, why, sample, params in [
            ("one-column", "The smallest whole calculation.", ONE, None),
            ("two-classes", "Two columns, and two classes of unequal sizes.", TWO, None),
            ("equal-classes", "Three classes of equal size.",
             blobs(6, [5, 5, 5], 2), None),
            ("four-columns", "More columns than classes.", WIDE, None),
            ("five-classes", "More classes than columns.", blobs(11, [4, 5, 6, 4, 7], 2), None),
            ("given-priors", "Priors that differ from the class shares.", THREE, THREE_PRIORS),
            ("iris", "Real data: the flowers between versicolor and virginica.", doubtful, None),
        ]:
            yield model(f"{op}-{name}", "4.3", CORE, why, op, "proba predict", sample, params)
        yield model(f"{op}-log-posteriors", "4.3", CORE, "The posteriors' logarithms.",
                    op, "log_proba", THREE)
        yield model(f"{op}-zero-prior", "4.3", CONVENTION, "A zero prior gives 0, never NaN.",
                    op, "proba log_proba predict", THREE, RULED_OUT)


def extremes():
    shifted = WHOLE.mapped(lambda u, v: (u + FAR, v + 2 * FAR))
    apart = blobs(5, [6, 9, 5], 2, places=0).by_class(lambda k, u, v: (u + FAR * (k == "c"), v))
    yield model("lda-distant-class", "4.3", NUMERICAL,
                "A third class lies 1e9 away from the two that compete.", "lda", "proba", apart,
                tolerance=within(1e-5), large_offset=True)
    for op, estimate in (("lda", "covariance"), ("qda", "covariances")):
        yield model(f"{op}-offset", "4.3", NUMERICAL,
                    "Adding 1e9 to the columns leaves at least five digits of the posteriors.",
                    op, f"{estimate} proba", shifted, tolerance=within(1e-5), large_offset=True)
        yield model(f"{op}-underflow", "4.3", NUMERICAL,
                    "Log-posteriors stay finite where the posteriors underflow.",
                    op, "log_proba predict", TWO.asking([4000, -3000], [-5000, 3000]))
        yield model(f"{op}-small-posterior", "4.3", NUMERICAL,
                    "A tiny posterior keeps its digits: it is not 1 minus the other.",
                    op, "proba", line([1, 2, 4, 11, 12, 15, 16], "aaabbbb", -6, 25),
                    tolerance=relative(1e-9))
        yield model(f"{op}-huge-units", "4.3", NUMERICAL, "Determinants overflow at this scale.",
                    op, "proba", WIDE.mapped(lambda *x: [value * 10**60 for value in x]))


def decisions():
    def threshold(name, level, why, sample, op="lda", **more):
        return model(f"threshold-{name}", "4.3", level, why, op, "thresholded", sample, **more)

    along = ONE.asking(*([x] for x in range(-6, 7, 2)))
    return [
        model("lda-tie", "4.3", CONVENTION, "Midway between two means, the first class wins.",
              "lda", "proba predict", MIRRORED),
        model("lda-tie-reversed", "4.3", CONVENTION, "It wins from the other side too.",
              "lda", "proba predict", MIRRORED.renamed("b", "a")),
        model("qda-tie", "4.3", CONVENTION, "Rounding must not settle a tie.",
              "qda", "proba predict", MIRRORED),
        model("lda-near-tie", "4.3", NUMERICAL, "A step of 1e-10 off the middle decides.",
              "lda", "predict", line([1, 2, 3, 5, 6, 7], "aaabbb", 4.0000000001, 3.9999999999)),
        threshold("low", CORE, "A low cut-off calls more rows positive.", along,
                  threshold=0.2, positive="b"),
        threshold("first-class", CORE, "The positive class need not be the last.", along,
                  threshold=0.2, positive="a"),
        threshold("equal", CONVENTION, "A probability equal to the cut-off does not exceed it.",
                  line([1, 2, 3, 4, 9], "abbbb", 1.4), "knn", params={"k": 4},
                  threshold=0.75, positive="b"),
    ]


def boundaries():
    def boundary(name, op, why, sample, pair, want="quadratic linear constant", level=CORE, **more):
        return model(f"{op}-{name}", "4.4", level, why, op, want, sample.asking(),
                     pair=list(pair), **more)

    def crossing(name, op, why, sample, pair="ab", **more):
        return boundary(f"crossing-{name}", op, why, sample, pair, "crossings", **more)

    nested = line([4, 5, 6, 0, 3, 8, 12], "aaabbbb")
    return [
        boundary("boundary", "lda", "LDA's boundary has no quadratic part.", TWO, "ab"),
        boundary("boundary-pair", "lda", "The sign follows the order of the pair.", THREE, "ca"),
        boundary("boundary", "qda", "QDA's boundary between two of three classes.", THREE, "bc"),
        crossing("midpoint", "lda", "With equal priors it is midway between the means.",
                 line([1, 2, 4, 6, 9, 10], "aaabbb")),
        crossing("priors", "lda", "It moves away from the commoner class.", ONE),
        crossing("same-means", "lda", "With equal means the scores never cross.",
                 line([1, 3, 0, 2, 4], "aabbb"), level=CONVENTION),
        crossing("two", "qda", "A wide class wins on both sides of a narrow one.", nested),
        crossing("two-reversed", "qda", "The points rise whichever class is named first.",
                 nested, "ba"),
        crossing("two-mirrored", "qda", "They rise whichever of them lies nearer to zero.",
                 nested.mapped(lambda x: (-x,))),
        crossing("none", "qda", "A rare narrow class may win nowhere.", nested,
                 params={"priors": [0.05, 0.95]}),
        crossing("equal-variances", "qda", "Equal variances leave one point, not a division by 0.",
                 line([1, 2, 3, 6, 7, 8], "aaabbb"), level=CONVENTION),
        crossing("offset", "lda", "The point keeps its digits far from zero.",
                 line([FAR + x for x in (1, 2, 4, 6, 9, 10, 12)], "aaabbbb"),
                 level=NUMERICAL, tolerance=within(1e-14)),
    ]


def axes():
    def fisher(name, why, sample: Sample, params=None, level=CORE, signed=False, **more):
        signs = {} if signed else {"up_to_sign": ["axes", "projections"]}
        return model(f"axes-{name}", "4.5", level, why, "lda", "explained axes projections",
                     sample, params, **signs, **more)

    def repeated(*moves):
        """One class of three rows, moved to three places."""
        move = {k: vector(step) for k, step in zip("abc", moves)}
        rows = Sample([[0, 1], [1, 0], [2, 4]] * 3, list("aaabbbccc"), [[1, 1]])
        return rows.by_class(lambda k, u, v: (u + move[k][0], v + move[k][1]))

    return [
        fisher("two-classes", "Two classes have one axis, of unit pooled variance.", TWO),
        fisher("one-column", "One column has one axis, however many the classes.",
               blobs(12, [3, 4, 6], 1)),
        fisher("three-classes", "Four columns, and three classes of unequal sizes.", WIDE),
        fisher("five-classes", "There are no more axes than columns.",
               blobs(13, [3, 4, 5, 3, 6], 3)),
        fisher("given-priors", "Given priors move the centre and the axes.", THREE, THREE_PRIORS),
        fisher("iris", "Fisher's own example.", iris("iris").asking([5.9, 3, 5.1, 1.8])),
        fisher("sign", "The sign goes by coefficient times sd, so units cannot flip it.",
               WIDE.mapped(lambda a, b, c, d: (a * 100, -b / 100, c * 10, -d)),
               level=CONVENTION, signed=True),
        fisher("sign-negated", "Negating the data leaves the axes and negates the projections.",
               THREE.mapped(lambda u, v: (-u / 50, -v)), level=CONVENTION, signed=True),
        fisher("means-in-line", "Means on one line span one axis only.",
               repeated((0, 0), (3, 2), (6, 4)), level=CONVENTION),
        fisher("means-in-long-line", "Rounding beside a large eigenvalue is not a second axis.",
               repeated((0, 0), (70.7, 30.3), (212.1, 90.9)), level=CONVENTION),
        fisher("same-means", "Means that differ by rounding alone have no axis.",
               line([0.1, 0.2, 0.6, 0.7, -0.1, 0.3], "aaabbb", 1), level=CONVENTION),
        fisher("close-means", "Means 1e-7 apart still have one.",
               line([0, 1, 3, 1e-7, 1.0000001, 3.0000001], "aaabbb", 2), level=NUMERICAL),
        fisher("dropped", "A dropped column has coefficient 0.",
               THREE.mapped(lambda u, v: (u, 2 * u, v)), level=CONVENTION),
    ]
