"""Every model gives the exact oracle's answers, or its refusal, on inputs of the hard kinds."""

import math
import random

from hypothesis import assume, given
from hypothesis import strategies as st

from tests import oracle
from tests.support import (
    KINDS,
    Problem,
    assert_close,
    attempt,
    gaussian_models,
    knn_params,
    make,
    problems,
)

NEAR = [kind for kind in KINDS if kind != "distant class"]


def fit_both(name, params, problem, y=None):
    """Our model and the oracle's; or None, once they are seen to refuse alike."""
    ours = attempt(make(name, **params).fit, problem.X, y or problem.y)
    exact = attempt(oracle.fit, name, problem.X, y or problem.y, **params)
    if isinstance(ours, str) or isinstance(exact, str):
        assert ours == exact
        return None, None
    return ours, exact


@given(gaussian_models, st.sampled_from(list(KINDS)), st.sampled_from([1, 4]), st.data())
def test_discriminants(model, kind, copies, data):
    problem = data.draw(problems(kinds=[kind]))
    # Columns correlated to 1 − 1e-8 or closer leave a covariance that many fewer digits.
    tolerance = 1e-5 if kind == "total first" else 1e-11
    ours, exact = fit_both(*model, problem)
    if ours:
        queries = problem.queries * copies  # many rows are scored by columns
        assert ours.dropped_ == exact.dropped
        assert_close(ours.priors_, exact.priors)
        assert_close(ours.means_, exact.means)
        assert_close(ours.predict_proba(queries), list(map(exact.proba, queries)), tolerance)
        logs = list(map(exact.log_proba, queries))
        assert_close(ours.predict_log_proba(queries), logs, 100 * tolerance)
        assert ours.predict(queries) == list(map(exact.predict, queries))


@given(problems(rows=(12, 24), kinds=["plain", "tenths", "timestamps", "constant", "total"]))
def test_scores_and_axes(problem):
    ours, exact = fit_both("lda", {}, problem)
    assume(ours)
    queries = problem.queries
    assert_close(ours.covariance_, exact.covariance)
    assert_close(ours.discriminant_scores(queries), list(map(exact.scores, queries)), 1e-9)
    assert_close(ours.explained_variance_ratio_, exact.explained, 1e-9)
    ours_placed, exact_placed = ours.transform(queries), list(map(exact.project, queries))
    sizes = [[list(map(abs, row)) for row in rows] for rows in (ours_placed, exact_placed)]
    assert_close(*sizes, 1e-8)


@given(st.sampled_from(["lda", "qda"]), problems(rows=(14, 24), kinds=["plain", "constant"]))
def test_boundary(name, problem):
    ours, exact = fit_both(name, {}, problem)
    assume(ours)
    assert_close(ours.boundary("a", "b")[::-1], exact.boundary("a", "b"), 1e-9)
    if len(problem.X[0]) == 1:
        assert_close(ours.crossings("a", "b"), exact.crossings("a", "b"), 1e-9)


@given(problems(classes=(2, 2), kinds=NEAR))
def test_logistic(problem):
    ours, exact = fit_both("logistic", {}, problem)
    if ours:
        assert ours.dropped_ == exact.dropped
        assert_close(
            ours.predict_proba(problem.queries), list(map(exact.proba, problem.queries)), 1e-9
        )
        assert_close(ours.standard_errors_, [e or 0 for e in exact.standard_errors], 1e-6)


# Beside values of 1e8 these ridges are below rounding, so that separated rows are refused.
@given(
    problems(classes=(2, 2), kinds=[k for k in KINDS if k != "mixed units"]),
    st.sampled_from([1e-3, 2.0]),
)
def test_ridge(problem, ridge):
    ours, exact = fit_both("logistic", {"ridge": ridge}, problem)
    assert_close(ours.predict_proba(problem.queries), list(map(exact.proba, problem.queries)), 1e-7)


@given(st.integers(0, 999), st.sampled_from([0.01, 2.0]))
def test_ridge_with_more_columns_than_rows(seed, ridge):
    rng = random.Random(seed)
    rows = [[rng.randint(-20, 20) * 10 ** (j % 3) for j in range(6)] for _ in range(8)]
    ours, exact = fit_both("logistic", {"ridge": ridge}, Problem(rows[:5], list("ababb"), []))
    assert_close(ours.predict_proba(rows), list(map(exact.proba, rows)), 1e-8)


def test_ridge_with_a_distant_class():
    X = [
        [7, 6],
        [8, 10],
        [6, 9],
        *[[1e8 + a, 1e8 + b] for a, b in [(4, 4), (6, 5), (0, 8), (8, 3)]],
    ]
    ours, exact = fit_both("logistic", {"ridge": 2}, Problem(X, list("bbbaaaa"), []))
    assert_close(ours.predict_log_proba(X), list(map(exact.log_proba, X)), 1e-6)


def test_ridge_shares_an_effect_between_copies_of_a_large_column():
    X = [
        [x * 1e8, 3 * x * 1e8, z]
        for x, z in zip([1, 4, 2, 8, 5, 7, 3, 6], [2, 1, 1, 3, 0, 2, 5, 1])
    ]
    y = list("aababbab")
    ours, exact = make("logistic", ridge=0.5).fit(X, y), oracle.fit("logistic", X, y, ridge=0.5)
    assert ours.dropped_ == []
    assert_close([a / b for a, b in zip(ours.coef_, exact.coef)], [1, 1, 1], 1e-9)
    assert_close(ours.standard_errors_, exact.standard_errors, 1e-6)


@given(knn_params, problems(rows=(4, 90)))
def test_knn(params, problem):
    ours, exact = fit_both("knn", params, problem)
    if ours:
        queries = problem.queries
        assert ours.predict(queries) == list(map(exact.predict, queries))
        assert_close(ours.predict_proba(queries), list(map(exact.proba, queries)))
        for query, voters in zip(queries, ours.kneighbors(queries)):
            shares = {voter.row: voter.share for voter in voters}
            assert_close([shares.get(i, 0) for i in range(len(problem.X))], exact.shares(query))
            distances = [voter.distance for voter in voters[: params["k"]]]
            assert_close(distances, exact.distances(query), 1e-9)


@given(knn_params, problems(rows=(6, 60)))
def test_knn_regression(params, problem):
    y = [round(math.sin(i), 2) for i in range(len(problem.X))]
    ours, exact = fit_both("knn-regression", params, problem, y)
    assert_close(ours.predict(problem.queries), list(map(exact.predict, problem.queries)))


@given(problems())
def test_counting(problem):
    ours, exact = fit_both("counting", {}, problem)
    assert ours.predict_fractions(problem.X) == list(map(exact.proba, problem.X))
    assert ours.predict(problem.X) == list(map(exact.predict, problem.X))
