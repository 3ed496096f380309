"""Conditional probability, Bayes' rule and the Bayes classifier."""

from __future__ import annotations

from .arithmetic import Number, Vector, exp, log

TIE = 1e-12  # scores this close count as equal (SPEC 4.3)


def conditional(p_a_and_b: Number, p_b: Number) -> Number:
    """P(A | B) = P(A and B) / P(B)  (SPEC 2.4)

    A die shows a six, given that it shows an even number:

    >>> from fractions import Fraction
    >>> conditional(Fraction(1, 6), Fraction(3, 6))
    Fraction(1, 3)
    """
    return p_a_and_b / p_b


def bayes_rule(priors: Vector, likelihoods: Vector) -> list[Number]:
    """P(Y = k | x) = π_k f_k(x) / sum_j π_j f_j(x)  (SPEC 2.4)

    Three patients in seven have heart disease. A heart rate of 140 is seen in two of those
    three, and in one of the other four:

    >>> from fractions import Fraction as F
    >>> bayes_rule(priors=[F(3, 7), F(4, 7)], likelihoods=[F(2, 3), F(1, 4)])
    [Fraction(2, 3), Fraction(1, 3)]
    """
    joint = [pi_k * f_k for pi_k, f_k in zip(priors, likelihoods)]
    p_x = sum(joint)
    return [p_k_and_x / p_x for p_k_and_x in joint]


def bayes_by_counting(matches: Vector, counts: Vector) -> list[Number]:
    """Bayes' rule with π_k = n_k / n and f_k(x) = (rows of class k equal to x) / n_k  (SPEC 2.6)

    >>> bayes_by_counting(matches=[3, 1], counts=[4, 4])
    [0.75, 0.25]
    """
    n = sum(counts)
    priors = [n_k / n for n_k in counts]
    likelihoods = [m_k / n_k for m_k, n_k in zip(matches, counts)]
    return bayes_rule(priors, likelihoods)


def bayes_classifier(scores: Vector) -> int:
    """argmax_k of the posteriors, or of their logs; a tie goes to the first class  (SPEC 2.5)

    >>> bayes_classifier([0.4, 0.6])
    1
    """
    top, k = max(scores), 0
    while top - scores[k] > TIE:
        k += 1
    return k


def bayes_error(posteriors: Vector) -> Number:
    """1 − max_k P(Y = k | x): how often even the Bayes classifier is wrong at x  (SPEC 2.5)

    >>> bayes_error([0.4, 0.6])
    0.4
    """
    return 1 - max(posteriors)


def softmax(scores: Vector) -> list[Number]:
    """Bayes' rule from scores s_k = log(π_k f_k(x)) + any constant: exp s_k / sum_j exp s_j

    The constant cancels, so take the one that makes the largest score 0  (SPEC 4.3)

    >>> softmax([-5000.0, -5000.0])
    [0.5, 0.5]
    """
    top = max(scores)
    joint = [exp(s_k - top) for s_k in scores]
    p_x = sum(joint)
    return [p_k_and_x / p_x for p_k_and_x in joint]


def log_softmax(scores: Vector) -> list[Number]:
    """log P(Y = k | x) = s_k − log sum_j exp s_j  (SPEC 4.3)

    >>> log_softmax([0.0, -5000.0])
    [0.0, -5000.0]
    """
    top = max(scores)
    log_p_x = log(sum(exp(s_j - top) for s_j in scores))
    return [s_k - top - log_p_x for s_k in scores]
