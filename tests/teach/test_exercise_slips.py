"""A usual slip changes an answer, even once the student has rounded it."""

import pytest

from discrim_ref.maths.arithmetic import exp
from discrim_ref.maths.exact import long_decimals
from discrim_ref.mistakes.catalogue import MISTAKES
from discrim_ref.mistakes.estimates import pooled_for_each
from discrim_ref.mistakes.mistake import replaced
from discrim_ref.teach.exercises.kinds import KINDS, drawn
from discrim_ref.teach.exercises.paper import Paper
from discrim_ref.teach.sheet.steps import Sheet
from tests.needs import sweep

ROUNDING = 0.0005
GAUSSIAN = """equal-priors prior-left-out prior-not-logged prior-in-base-10 prior-subtracted
    divide-by-n undivided-scatter total-covariance one-class-covariance grand-mean no-half
    no-inverse scores-not-exponentiated posteriors-not-normalised smallest-score-wins"""
POOLING = "divide-by-n-minus-1 unweighted-pooling count-weighted-pooling summed-covariances"
SLIPS = {
    "bayes": "equal-priors likelihoods-for-posteriors smallest-score-wins",
    "lda": f"{GAUSSIAN} {POOLING}",
    "lda2": f"{GAUSSIAN} {POOLING} diagonal-covariance entrywise-inverse diagonal-not-swapped",
    "qda": f"""{GAUSSIAN} pooled-covariance-in-qda no-log-determinant determinant-not-logged
        log-determinant-added""",
    "knn": """manhattan-distance summed-before-squaring last-column-left-out k-plus-one k-minus-one
        nearest-row-skipped farthest-rows""",
    "logistic": "intercept-left-out sigmoid-reversed odds-for-probability cut-off-of-a-half",
    "threshold": "sensitivity-specificity-swapped matrix-transposed cut-off-of-a-half",
    "cv": "test-fold-in-training population-sd-in-standard-error sd-for-standard-error k-plus-one",
}


def unswapped(right, A):
    (a, b), (c, d) = right(A)
    return [[d, b], [c, a]]


# Slips of the pen, which the catalogue of mistakes in code does not have.
BY_HAND = {
    "likelihoods-for-posteriors": {"probability.bayes_rule": lambda _, priors, f: f},
    "diagonal-not-swapped": {"lda.inverse": unswapped},
    "intercept-left-out": {"logistic.log_odds": lambda right, beta, x: right([0, *beta[1:]], x)},
    "sigmoid-reversed": {"logistic.sigmoid": lambda right, eta: right(-eta)},
    "odds-for-probability": {"logistic.sigmoid": lambda _, eta: exp(eta)},
    "cut-off-of-a-half": {},
}
FORM = {"sensitivity-specificity-swapped": 1, "matrix-transposed": 1}  # those that change maths


def shows(slip, kind, paper):
    """Work the same problem with the slip, and mark it by the key."""
    problem = paper.problem
    if slip == "cut-off-of-a-half":
        problem = problem._replace(params={**problem.params, "threshold": 0.5})
    steps = BY_HAND[slip] if slip in BY_HAND else MISTAKES[slip].forms[FORM.get(slip, 0)]
    if kind == "qda" and "fits.fitted" in steps:  # as the checker does once it knows the model
        steps = {**steps, "qda.fit": pooled_for_each}
    mistaken = Paper(problem)
    with pytest.MonkeyPatch.context() as patch, long_decimals(), replaced(steps):
        patch.setattr(Sheet, "line", lambda *_: None)  # the working no longer gives the answer
        try:
            KINDS[kind].write(mistaken)
        except (ArithmeticError, ValueError):  # a singular covariance, or no boundary
            return True
    return any(map(is_wrong, mistaken.parts, paper.parts))


def is_wrong(given, right):
    if right.tolerance == 0:
        return given.answer != right.answer
    return abs(given.answer - right.answer) > right.tolerance + ROUNDING


def shares(kind, seeds):
    papers = [drawn(kind, seed) for seed in seeds]
    return {s: sum(shows(s, kind, p) for p in papers) / len(papers) for s in SLIPS[kind].split()}


@pytest.mark.parametrize("kind", KINDS)
def test_each_usual_slip_shows_on_every_sheet(kind):
    found = shares(kind, range(sweep(8, 60)))
    assert found == dict.fromkeys(found, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_without_a_slip_nothing_shows(kind, monkeypatch):
    monkeypatch.setitem(BY_HAND, "no-slip", {})
    assert not shows("no-slip", kind, drawn(kind, 0))
