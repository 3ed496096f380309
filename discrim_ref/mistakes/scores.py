"""Mistakes in the densities, scores and posteriors (SPEC 4)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..conformance.exact.fits import Elementwise
from ..maths import linalg, naive_bayes, qda
from ..maths.arithmetic import Label, Labels, Matrix, Number, Vector, exp, log, sqrt
from ..maths.linalg import dot, transpose
from .estimates import GAUSSIAN
from .mistake import Function, Mistake, Steps

METHODS = "lda", "qda", "naive_bayes"
TIE = 1e-9  # Scores this close are tied, since the diagnosis may work in floats.


def leaders(scores: dict[Label, Number]) -> Labels:
    top = max(scores.values())
    return [label for label, score in scores.items() if top - score <= TIE]


def with_prior(score: Callable[[Number, Number, int], Number]) -> Steps:
    """Make each score from the rest of it, π_k and p, and not by adding log π_k."""

    def scores(original: Function, fit: Any, x: Vector) -> Vector:
        without = original(without_priors(fit), x)
        return [score(rest, pi_k, len(x)) for rest, pi_k in zip(without, fit.priors)]

    return {f"{method}.scores": scores for method in METHODS}


def prior_term(term: Callable[[Number], Number]) -> Steps:
    return with_prior(lambda rest, pi_k, p: rest + term(pi_k))


def without_priors(fit: Any) -> Any:
    return fit._replace(priors=[type(pi_k)(1) for pi_k in fit.priors])


def priors_reversed(original: Function, fit: Any, x: Vector) -> Any:
    return original(fit._replace(priors=fit.priors[::-1]), x)


def log_to(base: int, x: Number) -> Number:
    return log(x) / log(type(x)(base))


def volume_term(term: Callable[[Matrix], Number]) -> Steps:
    """Add this function of Σ_k to each of QDA's scores, in place of −½ log|Σ_k|."""

    def scores(original: Function, fit: qda.Fit, x: Vector) -> Vector:
        each = zip(original(fit, x), fit.covariances)
        return [score + log(linalg.determinant(S)) / 2 + term(S) for score, S in each]

    return {"qda.scores": scores}


def determinant_term(term: Callable[[Number], Number]) -> Steps:
    return volume_term(lambda S: term(linalg.determinant(S)))


def diagonal(S: Matrix) -> Vector:
    return [row[j] for j, row in enumerate(S)]


def lda_terms(score: Callable[[Number, Number, Vector, Vector], Number]) -> Steps:
    """Make LDA's score, but for the prior, from xᵀΣ⁻¹μ_k, μ_kᵀΣ⁻¹μ_k, x and μ_k."""

    def scores(original: Function, fit: Any, x: Vector) -> Vector:
        bare = without_priors(fit)
        halves = original(bare, [0] * len(x))  # At the origin, only −½ μ_kᵀΣ⁻¹μ_k is left.
        each = zip(original(fit, x), original(bare, x), halves, fit.means)
        return [whole - rest + score(rest - h, -2 * h, x, mu_k) for whole, rest, h, mu_k in each]

    return {"lda.scores": scores}


def densities_added(score: Callable[[Number, Number], Number]) -> Steps:
    """Make the numerator of naive Bayes from π_k and the sum of the columns' densities."""

    def scores(original: Function, fit: naive_bayes.Fit, x: Vector) -> Vector:
        if isinstance(x[0], Elementwise):
            each = [
                scores(original, fit, row) for row in transpose([column.values for column in x])
            ]
            return list(map(Elementwise, transpose(each)))
        sums = [sum(map(exp, map(naive_bayes.log_likelihood, f, x))) for f in fit.distributions]
        return [log(score(pi_k, total)) for pi_k, total in zip(fit.priors, sums)]

    return {"naive_bayes.scores": scores}


def doubled(original: Function, *args: Any) -> Number:
    return 2 * original(*args)


def of_twice(original: Function, *args: Any) -> Number:
    return original(2 * args[0])


def of_normal_factors(extra: Callable[[naive_bayes.Normal, Number], Number]) -> Steps:
    """Add this to the logarithm of each normal density in naive Bayes."""

    def log_likelihood(original: Function, f: Any, x_j: Number) -> Number:
        return original(f, x_j) + (extra(f, x_j) if isinstance(f, naive_bayes.Normal) else 0)

    return {"naive_bayes.log_likelihood": log_likelihood}


def with_exponent(exponent: Callable[[Number, Number], Number]) -> Steps:
    """In naive Bayes, exp(−this function of the squared gap and the variance)."""

    def extra(f: naive_bayes.Normal, x_j: Number) -> Number:
        square = (x_j - f.mean) ** 2
        return square / f.variance / 2 - exponent(square, f.variance)

    return of_normal_factors(extra)


def without_determinant(original: Function, deviation: Vector, L: Matrix) -> Number:
    return original(deviation, L) + sum(log(row[j]) for j, row in enumerate(L))


def in_place_of_inverse(change: Callable[[Matrix], Matrix]) -> Steps:
    return {f"{method}.inverse": lambda _, A: change(A) for method in ("lda", "qda")}


def from_scores(posteriors: Callable[[Vector], Vector]) -> Steps:
    return {"probability.softmax": lambda _, scores: posteriors(scores)}


MISTAKES = [
    Mistake(
        "prior-left-out", "4.2", GAUSSIAN,
        "scores without the prior",
        "Every class is treated as equally likely, whatever the priors are.",
        "Add log(prior) to each class's score.",
        prior_term(lambda _: 0),
        group="prior",
    ),
    Mistake(
        "prior-not-logged", "4.2", GAUSSIAN,
        "adding the prior instead of its logarithm",
        "The other terms are logarithms, so the prior has too little effect.",
        "Add log(prior) to each class's score.",
        prior_term(lambda pi_k: pi_k),
        group="prior",
    ),
    Mistake(
        "prior-in-base-10", "4.2", GAUSSIAN,
        "the prior's logarithm in base 10",
        "The other terms come from exp, so the prior has under half of its effect.",
        "Use the natural logarithm.",
        prior_term(lambda pi_k: log_to(10, pi_k)),
        group="prior",
    ),
    Mistake(
        "prior-subtracted", "4.2", GAUSSIAN,
        "subtracting the log of the prior",
        "The rarer a class, the more it is favoured.",
        "Add log(prior): it is negative already.",
        prior_term(lambda pi_k: -log(pi_k)),
        group="prior",
    ),
    Mistake(
        "prior-miscounted", "4.2", GAUSSIAN,
        "another multiple of the prior's logarithm",
        "The prior has too much effect, or too little.",
        "Add log(prior) once to each class's score, outside any loop or factor 1/2.",
        named={
            "twice": prior_term(lambda pi_k: 2 * log(pi_k)),
            "half": prior_term(lambda pi_k: log(pi_k) / 2),
            "minus half": prior_term(lambda pi_k: -log(pi_k) / 2),
            "in base 2": prior_term(lambda pi_k: log_to(2, pi_k)),
            "once for each column": with_prior(lambda rest, pi_k, p: rest + p * log(pi_k)),
        },
        group="prior", rare=True,
    ),
    Mistake(
        "prior-multiplied", "4.2", GAUSSIAN,
        "multiplying a score by the prior, or by its logarithm",
        "The score is a logarithm, so Bayes' product has become a sum.",
        "Add log(prior) to each class's score.",
        with_prior(lambda rest, pi_k, p: rest * pi_k),
        with_prior(lambda rest, pi_k, p: rest * log(pi_k)),
        group="prior", rare=True,
    ),
    Mistake(
        "priors-of-other-classes", "4.2", GAUSSIAN,
        "giving a class the prior of the others",
        "The priors are in reverse order, or each is 1 - n_k / n.",
        "Give class k its own share of the rows, n_k / n.",
        {f"{method}.scores": priors_reversed for method in METHODS},
        prior_term(lambda pi_k: log(1 - pi_k)),
        group="prior", rare=True,
    ),
    Mistake(
        "wrong-lda-term", "4.2", "lda",
        "a wrong term in the linear score",
        "The two terms together measure how near x is to the class's mean.",
        "The score is x' S^-1 mu - mu' S^-1 mu / 2 + log(prior).",
        named={
            "the second left out": lda_terms(lambda a, b, x, mu: a),
            "the second added": lda_terms(lambda a, b, x, mu: a + b / 2),
            "the second without S^-1": lda_terms(lambda a, b, x, mu: a - dot(mu, mu) / 2),
            "the first halved too": lda_terms(lambda a, b, x, mu: (a - b) / 2),
            "both negated": lda_terms(lambda a, b, x, mu: b / 2 - a),
            "the first without S^-1": lda_terms(lambda a, b, x, mu: dot(x, mu) - b / 2),
        },
        group="no-half", rare=True,
    ),
    Mistake(
        "distance-added", "4.2", "qda rda naive-bayes",
        "a normal density without the minus in its exponent",
        "The further x is from a class's mean, the more that class is favoured.",
        "Subtract half of the squared distance.",
        {
            "qda.squared_distance": lambda original, *args: -original(*args),
            **of_normal_factors(lambda f, x_j: (x_j - f.mean) ** 2 / f.variance),
        },
        group="no-half", rare=True,
    ),
    Mistake(
        "distance-not-squared", "4.2", "qda rda",
        "Mahalanobis's distance where its square belongs",
        "The score takes a root that the normal density does not have.",
        "Subtract half of (x - mu)' S^-1 (x - mu) itself.",
        {"qda.squared_distance": lambda original, x, mu, S: original(x, mu, S) ** type(mu[0])(0.5)},
        group="no-half", rare=True,
    ),
    Mistake(
        "wrong-exponent", "4.1", "naive-bayes",
        "a wrong exponent in the normal density",
        "The factor before it is right.",
        "The exponent is -(x - mu)^2 / (2 * variance), with those brackets.",
        named={
            "times the variance, as in / 2 * v": with_exponent(lambda d2, v: d2 * v / 2),
            "over the standard deviation": with_exponent(lambda d2, v: d2 / sqrt(v) / 2),
            "over the variance squared": with_exponent(lambda d2, v: d2 / v / v / 2),
            "the gap not squared": with_exponent(lambda d2, v: d2 ** type(v)(0.5) / v / 2),
        },
        group="no-half", rare=True,
    ),
    Mistake(
        "log-densities-averaged", "4.6", "naive-bayes",
        "the mean of the columns' log-densities",
        "The columns count for too little beside the prior.",
        "Add up the log-densities of all the columns.",
        with_prior(lambda rest, pi_k, p: rest / p + log(pi_k)),
        group="prior", rare=True,
    ),
    Mistake(
        "densities-added", "4.6", "naive-bayes",
        "adding up the columns' densities",
        "Independent columns have a product for their density; only logarithms are added.",
        "Multiply the prior and the densities, or add their logarithms.",
        densities_added(lambda pi_k, total: pi_k * total),
        densities_added(lambda pi_k, total: pi_k + total),
        densities_added(lambda pi_k, total: pi_k * exp(total)),
        rare=True,
    ),
    Mistake(
        "no-half", "4.2", f"normal {GAUSSIAN}",
        "scores without the factor 1/2",
        "The normal density's exponent is minus HALF of the squared distance.",
        "Halve the squared distance (in LDA's linear score, mu' S^-1 mu) and log|S_k|.",
        {
            "qda.squared_distance": doubled,
            "gaussian.exp": of_twice,
            **lda_terms(lambda a, b, x, mu: a - b),
            **of_normal_factors(lambda f, x_j: -((x_j - f.mean) ** 2) / f.variance / 2),
        },
        {
            "qda.squared_distance": doubled,
            **determinant_term(lambda det: -log(det)),
            **lda_terms(lambda a, b, x, mu: 2 * a - b),  # as from exp(−D²)
        },
        determinant_term(lambda det: -log(det)),
    ),
    Mistake(
        "no-inverse", "4.2", "lda qda rda",
        "the covariance where its inverse belongs",
        "Directions in which the rows vary most then count most, instead of least.",
        "Multiply by the inverse of the covariance, or solve with it.",
        in_place_of_inverse(lambda A: A),
        group="inverse",
    ),
    Mistake(
        "entrywise-inverse", "4.2", "lda qda rda",
        "inverting the covariance entry by entry",
        "1 / S and S ** -1 take the reciprocal of each entry, which is right for one column only.",
        "Use the matrix inverse, or solve with the matrix.",
        in_place_of_inverse(lambda A: [[1 / entry for entry in row] for row in A]),
        group="inverse",
    ),
    Mistake(
        "no-log-determinant", "4.2", "qda rda",
        "scores without the log-determinant",
        "The term cancels in LDA, but not where each class has its own covariance.",
        "Subtract log|S_k| / 2 (for one predictor, log sigma_k), or wide classes win.",
        determinant_term(lambda _: 0),
        group="determinant",
    ),
    Mistake(
        "determinant-not-logged", "4.2", "qda rda",
        "the determinant in place of its logarithm",
        "The score subtracts |S_k| / 2, which swamps the other terms or vanishes beside them.",
        "Subtract log|S_k| / 2.",
        determinant_term(lambda det: -det / 2),
        group="determinant",
    ),
    Mistake(
        "log-determinant-added", "4.2", "qda rda",
        "adding the log-determinant",
        "The sign is wrong, or the determinant is that of the inverse, so wide classes win.",
        "Subtract log|S_k| / 2, where S_k is the covariance itself.",
        determinant_term(lambda det: log(det) / 2),
        group="determinant",
    ),
    Mistake(
        "wrong-determinant", "4.2", "qda rda",
        "another term in place of the log-determinant",
        "The term measures a class's volume, which depends on the correlations too.",
        "Subtract log|S_k| / 2, with the natural logarithm.",
        named={
            "in base 10": determinant_term(lambda det: -log_to(10, det) / 2),
            "in base 2": determinant_term(lambda det: -log_to(2, det) / 2),
            "halved twice": determinant_term(lambda det: -log(det) / 4),
            "the trace": volume_term(lambda S: -log(sum(diagonal(S))) / 2),
            "the product of the variances": volume_term(lambda S: -sum(map(log, diagonal(S))) / 2),
        },
        group="determinant", rare=True,
    ),
    Mistake(
        "no-sigma-factor", "4.1", f"normal multivariate-normal {GAUSSIAN}",
        "a normal density without its factor 1 / sigma",
        "The density is divided by sqrt(2 pi) alone, so it does not integrate to 1.",
        "Divide by sigma too; with several predictors, by the root of the determinant.",
        {
            "gaussian.normal_density": lambda original, x, mu, sd: original(x, mu, sd) * sd,
            "gaussian.log_density": without_determinant,
            **of_normal_factors(lambda f, _: log(f.variance) / 2),
        },
        group="factor",
    ),
    Mistake(
        "sigma-under-the-root", "4.1", "normal naive-bayes",
        "a normal density over sqrt(2 pi sigma)",
        "Under the root belongs the variance, not the standard deviation.",
        "Divide by sqrt(2 pi) sigma.",
        {
            "gaussian.normal_density": lambda original, x, mu, sd: original(x, mu, sd) * sqrt(sd),
            **of_normal_factors(lambda f, _: log(f.variance) / 4),
        },
        group="factor",
    ),
    Mistake(
        "no-root-in-factor", "4.1", "naive-bayes",
        "a normal density over the variance, with no root",
        "Narrow classes are favoured too much.",
        "Divide by sqrt(2 pi variance); in logarithms, subtract half of log(2 pi variance).",
        of_normal_factors(lambda f, _: -log(f.variance) / 2),
        group="factor", rare=True,
    ),
    Mistake(
        "scores-not-exponentiated", "4.3", GAUSSIAN,
        "posteriors from the scores without exp",
        "The scores are logarithms, and are given as they are or divided by their sum.",
        "Take exp of each score, and then divide by the sum.",
        from_scores(lambda scores: [score / sum(scores) for score in scores]),
        from_scores(lambda scores: scores),
        group="posteriors",
    ),
    Mistake(
        "posteriors-not-normalised", "4.3", GAUSSIAN,
        "posteriors that do not sum to 1",
        "They are the numerators of Bayes' rule.",
        "Divide each by the sum over the classes.",
        from_scores(lambda scores: list(map(exp, scores))),
        from_scores(lambda scores: [exp(score - max(scores)) for score in scores]),
        group="posteriors",
    ),
    Mistake(
        "smallest-score-wins", "4.3", f"{GAUSSIAN} logistic",
        "predicting the class with the smallest score",
        "That is the least probable class.",
        "Take the argmax of the scores.",
        {"probability.bayes_classifier": lambda original, scores: original([-s for s in scores])},
        group="decision",
    ),
    Mistake(
        "tie-to-last-class", "4.3", f"{GAUSSIAN} logistic",
        "giving tied scores to the last class",
        "With two classes, a probability of exactly one half counts for the second.",
        "Give a tie to the first class: test p > 0.5, not p >= 0.5.",
        {"probability.bayes_classifier": lambda _, scores: leaders(dict(enumerate(scores)))[-1]},
        level="convention", group="tied vote",
    ),
]  # fmt: skip
