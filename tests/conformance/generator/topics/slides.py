"""The worked examples of the two lectures, each beside the number that its slide prints.

Deck 1 is David Svancer's "Discriminant Analysis and KNN" (MIS 431, George Mason University).
Deck 2 is Ruoxuan Xiong's "LDA and QDA" (DATASCI 347, lecture 5).
"""

from ..case import CONVENTION, CORE, case, model, relative
from ..samples import Sample, iris, line

CARS = line([20, 16, 19, 16, 32, 27, 29, 28, 28, 25], ["SUV"] * 4 + ["Compact"] * 6, 26)
HEART = line([140, 124, 140, 98, 102, 140, 101], ["Yes"] * 3 + ["No"] * 4, 140)
PURCHASES = Sample(
    [[4, 30], [32, 43], [2, 22], [24, 36]], ["Did Not Purchase", "Purchased"] * 2, [[15, 30]]
)
FUEL = line([26, 28, 28, 29, 33, 35], [35, 33, 37, 41, 44, 44], 30)
GROUP_MEANS = """
    4.958621 3.420690 1.458621 0.237931
    6.063636 2.845455 4.318182 1.354545
    6.479167 2.937500 5.479167 2.045833"""
SETOSA_COVARIANCE = """
    0.103226601 0.095172414 0.031798030 0.007697044
    0.095172414 0.160985222 0.025172414 0.001687192
    0.031798030 0.025172414 0.035369458 0.009125616
    0.007697044 0.001687192 0.009125616 0.009581281"""

SAME, ROUNDED = "none", "rounded"
FROM_ROUNDED = "computed from rounded inputs"
NO_SIGMA = "erratum: the factor 1/sigma is left out"


def printed(deck, difference, *at, values):
    """What a slide shows for the entries `at` + [0], `at` + [1], ... or, if text, for `at`."""
    if isinstance(values, str):
        return [{"deck": deck, "at": list(at), "value": values, "difference": difference}]
    return [
        entry
        for i, value in enumerate(values)
        for entry in printed(deck, difference, *at, i, values=value)
    ]


def table(text):
    return [row.split() for row in text.strip().splitlines()]


# fmt: off
def cases():
    return [*probability(), *cars(), *other_tables(), *flowers()]


def probability():
    return [
        case("slide-die", "2.4", CORE, "A die shows a six, given that it shows an even number.",
             "conditional", "probability", both=1 / 6, given=0.5,
             printed=printed(1, SAME, "probability", values="1/3")),
        case("slide-heart-rule", "2.4", CORE, "Heart disease at a rate of 140, by Bayes' rule.",
             "bayes-rule", "posteriors", priors=[3 / 7, 4 / 7], likelihoods=[2 / 3, 1 / 4],
             printed=printed(1, SAME, "posteriors", values=["2/3", "1/3"])),
        model("slide-heart-counting", "2.6", CORE, "The same from the seven patients' rows.",
              "counting", "classes proba predict", HEART,
              printed=printed(1, SAME, "proba", values=[["1/3", "2/3"]])),
        case("slide-bayes-classifier", "2.5", CORE, "Posteriors of 0.4 and 0.6.",
             "bayes-classifier", "choice error_rate", posteriors=[0.4, 0.6],
             printed=printed(2, SAME, "choice", values="1")
             + printed(2, SAME, "error_rate", values="0.4")),
    ]


def cars():
    def lda(name, section, why, want, op="lda", **more):
        return model(f"slide-cars-{name}", section, CORE, why, op, want, CARS, **more)

    return [
        lda("priors", "3.1", "Six compact cars and four SUVs.", "classes priors",
            printed=printed(1, SAME, "priors", values=["0.6", "0.4"])),
        lda("means", "3.1", "Mean highway mileage: 169/6 and 71/4.", "means",
            printed=printed(1, ROUNDED, "means", values=[["28.2"], ["17.8"]])),
        lda("variances", "3.2", "Class variances: 161/30 and 17/4.", "covariances", "qda",
            printed=printed(1, ROUNDED, "covariances", values=[[["5.4"]], [["4.3"]]])),
        lda("pooled", "3.2", "The pooled variance: 475/96.", "covariance",
            printed=printed(1, FROM_ROUNDED, "covariance", values=[["4.988"]])),
        case("slide-cars-pooled-sd", "2.1", CORE, "Its root, as a 1 by 1 Cholesky factor.",
             "cholesky", "L", A=[[475 / 96]], printed=printed(1, ROUNDED, "L", values=[["2.2"]])),
        case("slide-cars-density", "4.1", CORE,
             "Erratum: the slide's general formula has sigma under the root, with 2 pi.",
             "normal", "density", x=26, mean=28.2, sd=2.2),
        lda("joint", "4.1", "Prior times density at 26 miles per gallon.", "joint",
            tolerance=relative(1e-9),
            printed=printed(1, NO_SIGMA, "joint", values=[["0.145", "0.00015"]])),
        lda("scores", "4.2", "The discriminant scores at 26.", "scores",
            printed=printed(1, FROM_ROUNDED, "scores", values=[["66.8", "60.1"]])),
        lda("posterior", "4.3", "The car is a compact, with odds of about 900 to 1.",
            "proba predict", tolerance=relative(1e-9)),
        lda("boundary", "4.4", "The mileage at which the prediction changes.", "crossings",
            pair=["Compact", "SUV"]),
    ]


def other_tables():
    return [
        model("slide-purchases-pooled", "3.2", CORE, "Four customers are just enough for LDA.",
              "lda", "covariance proba predict", PURCHASES),
        case("slide-purchases-determinant", "2.2", CORE, "Their pooled covariance's determinant.",
             "determinant", "determinant", A=[[17, 18], [18, 28.25]]),
        model("slide-purchases-qda", "3.2", CONVENTION, "Two rows a class are too few for QDA.",
              "qda", "predict", PURCHASES, refused="too-few-rows"),
        model("slide-fuel", "6.4", CORE, "Highway mileage from the four nearest cars at 30.",
              "knn-regression", "predict", FUEL, {"k": 4},
              printed=printed(1, ROUNDED, "predict", values=["38.8"])),
    ]


def flowers():
    train = iris("iris_train")
    return [
        model("slide-iris-priors", "3.1", CORE, "The priors are those of all 150 flowers.",
              "lda", "priors", iris("iris"),
              printed=printed(2, SAME, "priors", values=["1/3"] * 3)),
        model("slide-iris-means", "3.1", CORE, "The means are those of a training half of 75.",
              "lda", "means", train,
              printed=printed(2, ROUNDED, "means", values=table(GROUP_MEANS))),
        model("slide-iris-covariance", "3.2", CORE, "So is the covariance of setosa.",
              "qda", "covariances", train,
              printed=printed(2, ROUNDED, "covariances", 0, values=table(SETOSA_COVARIANCE))),
    ]
