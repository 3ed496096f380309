"""Mistakes in the densities, scores and posteriors (SPEC 4)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...maths import linalg, naive_bayes, qda
from ...maths.arithmetic import Matrix, Number, Vector, exp, log, sqrt
from ...maths.linalg import dot, times
from .estimates import GAUSSIAN
from .mistake import Function, Mistake, Steps


def prior_term(term: Callable[[Number], Number]) -> Steps:
    """Add this to each score, in place of log π_k."""

    def scores(right: Function, fit: Any, x: Vector) -> Vector:
        without = right(fit._replace(priors=[type(pi_k)(1) for pi_k in fit.priors]), x)
        return [score + term(pi_k) for score, pi_k in zip(without, fit.priors)]

    return {f"{method}.scores": scores for method in ("lda", "qda", "naive_bayes")}


def determinant_term(term: Callable[[Number], Number]) -> Steps:
    """Add this to each of QDA's scores, in place of −½ log|Σ_k|."""

    def scores(right: Function, fit: qda.Fit, x: Vector) -> Vector:
        determinants = map(linalg.determinant, fit.covariances)
        return [score + log(v) / 2 + term(v) for score, v in zip(right(fit, x), determinants)]

    return {"qda.scores": scores}


def without_half(right: Function, fit: Any, x: Vector) -> Vector:
    """At the origin, and with priors of 1, LDA's score is the term that has the half."""
    bare = fit._replace(priors=[type(pi_k)(1) for pi_k in fit.priors])
    return [score + half for score, half in zip(right(fit, x), right(bare, [0] * len(x)))]


def doubled(right: Function, *args: Any) -> Number:
    return 2 * right(*args)


def of_twice(right: Function, exponent: Number) -> Number:
    return right(2 * exponent)


def of_normal_factors(extra: Callable[[naive_bayes.Normal, Number], Number]) -> Steps:
    """Add this to the logarithm of each normal density in naive Bayes."""

    def log_likelihood(right: Function, f: Any, x_j: Number) -> Number:
        return right(f, x_j) + (extra(f, x_j) if isinstance(f, naive_bayes.Normal) else 0)

    return {"naive_bayes.log_likelihood": log_likelihood}


def without_determinant(right: Function, deviation: Vector, L: Matrix) -> Number:
    return right(deviation, L) + sum(log(row[j]) for j, row in enumerate(L))


def in_place_of_inverse(change: Callable[[Matrix], Matrix]) -> Steps:
    return {f"{method}.inverse": lambda _, A: change(A) for method in ("lda", "qda")}


def from_scores(posteriors: Callable[[Vector], Vector]) -> Steps:
    return {"probability.softmax": lambda _, scores: posteriors(scores)}


def multiplied_out(right: Function, x: Vector, mu: Vector, sigma: Matrix) -> Number:
    P = linalg.inverse(sigma)
    return dot(x, times(P, x)) - 2 * dot(x, times(P, mu)) + dot(mu, times(P, mu))


MISTAKES = [
    Mistake(
        "prior-left-out", "4.2", GAUSSIAN,
        "scores without the prior",
        "Every class is treated as equally likely, whatever the priors are.",
        "Add log(prior) to each class's score.",
        prior_term(lambda _: 0),
        group="prior", looks_like="equal-priors",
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
        prior_term(lambda pi_k: log(pi_k) / log(type(pi_k)(10))),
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
        "no-half", "4.2", f"normal {GAUSSIAN}",
        "scores without the factor 1/2",
        "The normal density's exponent is minus HALF of the squared distance.",
        "Halve mu' S^-1 mu in LDA; in QDA, halve both the squared distance and log|S_k|.",
        {
            "lda.scores": without_half,
            "qda.squared_distance": doubled,
            "gaussian.exp": of_twice,
            **of_normal_factors(lambda f, x_j: -((x_j - f.mean) ** 2) / f.variance / 2),
        },
        {"qda.squared_distance": doubled, **determinant_term(lambda det: -log(det))},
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
        "no-sigma-factor", "4.1", f"normal multivariate-normal {GAUSSIAN}",
        "a normal density without its factor 1 / sigma",
        "The density is divided by sqrt(2 pi) alone, so it does not integrate to 1.",
        "Divide by sigma too; with several predictors, by the root of the determinant.",
        {
            "gaussian.normal_density": lambda right, x, mu, sigma: right(x, mu, sigma) * sigma,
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
            "gaussian.normal_density": lambda right, x, mu, sd: right(x, mu, sd) * sqrt(sd),
            **of_normal_factors(lambda f, _: log(f.variance) / 4),
        },
        group="factor",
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
        "smallest-score-wins", "4.3", GAUSSIAN,
        "predicting the class with the smallest score",
        "That is the least probable class.",
        "Take the argmax of the scores.",
        {"probability.bayes_classifier": lambda right, scores: right([-s for s in scores])},
    ),
    Mistake(
        "uncentred-scores", "4.3", "lda qda",
        "posteriors from the uncentred scores",
        "Posteriors are right near zero, and lose their digits once a column is shifted.",
        "The scores are then huge and nearly equal: centre x before comparing them.",
        {"qda.squared_distance": multiplied_out},  # For LDA, this is the reference on floats.
        level="numerical", minor=True,
    ),
]  # fmt: skip
