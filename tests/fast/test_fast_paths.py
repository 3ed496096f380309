"""Each fast path gives the answers of the plain function that it stands in for."""

import math
from functools import reduce

from hypothesis import assume, given
from hypothesis import strategies as st

from discrim_ref.fast.linalg import gram
from discrim_ref.fast.summaries import centre, merge, summarise
from tests.support import assert_close, attempt, gaussian_models, make, problems


def plain_gram(columns):
    return [[math.fsum(x * y for x, y in zip(a, b)) for b in columns] for a in columns]


def assert_same_scatter(actual, expected):
    for i, row in enumerate(expected):
        for j, entry in enumerate(row):
            size = math.sqrt(expected[i][i]) * math.sqrt(expected[j][j])
            assert abs(actual[i][j] - entry) <= 1e-14 * size


@given(problems(rows=(4, 200)))
def test_gram(problem):
    _, deviations = centre(list(zip(*problem.X)))
    assert_same_scatter(gram(deviations), plain_gram(deviations))


@given(problems(), st.integers(1, 5))
def test_merge(problem, size):
    X = problem.X
    merged = reduce(merge, [summarise(list(zip(*X[i : i + size]))) for i in range(0, len(X), size)])
    mean, deviations = centre(list(zip(*X)))
    assert merged.n == len(X)
    assert_close(merged.mean.value(), mean.value())
    assert_same_scatter(merged.scatter, plain_gram(deviations))


@given(gaussian_models, problems(rows=(16, 30)))
def test_batch(model, problem):
    fitted = attempt(make(model[0], **model[1]).fit, problem.X, problem.y)
    assume(not isinstance(fitted, str))
    plain = [fitted.predict_proba([x])[0] for x in problem.X]  # one row takes the plain path
    assert_close(fitted.predict_proba(problem.X), plain, 1e-10)
