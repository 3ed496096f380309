"""The known ways to get these methods wrong, or to do them differently (SPEC 9.4)."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from ..errors import DiscrimError
from .suite import unknown


class Deviation(NamedTuple):
    section: str
    habit: str  # completes "all match ..."
    explanation: tuple[str, str]
    exact: bool = True  # False for a loss of digits, which has no answers of its own


DEVIATIONS = {
    "divide-by-n": Deviation(
        "3.2",
        "dividing by n instead of n - K",
        (
            "The covariances are the maximum-likelihood ones: over n pooled, n_k per class.",
            "Divide by n - K and n_k - 1; otherwise the posteriors are too confident.",
        ),
    ),
    "divide-by-n-minus-1": Deviation(
        "3.2",
        "dividing by n - 1 instead of n - K",
        (
            "The pooled covariance treats the centred rows as one sample with one mean.",
            "Each of the K class means uses up a degree of freedom: divide by n - K.",
        ),
    ),
    "unweighted-pooling": Deviation(
        "3.2",
        "a plain average of the class covariances",
        (
            "A small class counts as much as a large one in the pooled covariance.",
            "Weight class k by (n_k - 1) / (n - K).",
        ),
    ),
    "prior-weighted-pooling": Deviation(
        "3.2",
        "pooling the class covariances by the priors",
        (
            "A prior says how common a class is, not how well its covariance is known.",
            "Weight class k by (n_k - 1) / (n - K), whatever the priors are.",
        ),
    ),
    "equal-priors": Deviation(
        "3.1",
        "equal priors instead of the class shares",
        (
            "With no priors given, every class gets 1 / K, or log(prior) is left out.",
            "Use n_k / n, and add its logarithm to each score.",
        ),
    ),
    "no-log-determinant": Deviation(
        "4.2",
        "scores without the log-determinant",
        (
            "The term cancels in LDA, but not where each class has its own covariance.",
            "Subtract log|S_k| / 2 (for one predictor, log sigma_k), or wide classes win.",
        ),
    ),
    "no-sigma-factor": Deviation(
        "4.1",
        "a normal density without its factor 1 / sigma",
        (
            "The density is divided by sqrt(2 pi) alone, so it does not integrate to 1.",
            "Divide by sigma too; with several predictors, by the root of the determinant.",
        ),
    ),
    "ties-by-row-order": Deviation(
        "6.2",
        "breaking distance ties by row order",
        (
            "Of the rows tied at the k-th distance the earliest win, so shuffling matters.",
            "Let all the tied rows share the remaining places equally.",
        ),
    ),
    "vote-tie-to-first-class": Deviation(
        "6.3",
        "giving a tied vote to the first class",
        (
            "A tied vote is settled by the classes' names, so renaming them matters.",
            "Give it to the tied class with the nearest member first.",
        ),
    ),
    "scaling-outside-fold": Deviation(
        "8.2",
        "standardising before cross-validation",
        (
            "The scales come from all rows, so held-out rows leak into their own model.",
            "Compute the standard deviations again on each analysis set.",
        ),
    ),
    "priors-outside-fold": Deviation(
        "8.2",
        "keeping the whole data's priors in every fold",
        (
            "The priors count the held-out rows, which favours those rows' own classes.",
            "Count the classes again on each analysis set.",
        ),
    ),
    "one-pass-variance": Deviation(
        "3.2",
        "a variance from raw sums of squares",
        (
            "Spreads are right near zero, and lose their digits once a column is shifted.",
            "Subtract the mean first, then square: sum(x^2) - n mean^2 cancels.",
        ),
        exact=False,
    ),
    "uncentred-scores": Deviation(
        "4.3",
        "posteriors from the uncentred scores",
        (
            "Posteriors are right near zero, and lose their digits once a column is shifted.",
            "The scores are then huge and nearly equal: centre x before comparing them.",
        ),
        exact=False,
    ),
}


def allowed(names: Collection[str]) -> frozenset[str]:
    """Check the deviations that a user declares deliberate."""
    for name in names:
        if name not in DEVIATIONS:
            raise unknown("deviation", name, DEVIATIONS)
        if not DEVIATIONS[name].exact:
            raise DiscrimError(
                "bad-parameter",
                f"{name} is a loss of digits, with no exact answers to judge against; "
                "list its cases in --expected-failures, or use --level core",
            )
    return frozenset(names)
