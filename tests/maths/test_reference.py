"""maths/ on its own, on each kind of number, against the independent oracle."""

import ast
import decimal
from decimal import Decimal
from fractions import Fraction
from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discrim_ref import determinant, inverse, load_dataset
from discrim_ref.maths import (
    arithmetic,
    boundary,
    cross_validation,
    knn,
    lda,
    least_squares,
    linalg,
    logistic,
    metrics,
    multinomial,
    naive_bayes,
    qda,
)
from discrim_ref.maths.exact import as_written, long_decimals
from tests import oracle
from tests.needs import sweep
from tests.support import KINDS, ROOT, assert_close, attempt, problems

IRIS = load_dataset("iris")
CARS = [[20], [16], [19], [16], [32], [27], [29], [28], [28], [25]], ["SUV"] * 4 + ["Compact"] * 6
EVERY_KIND = pytest.mark.parametrize("kind", [Fraction, Decimal, float])


@pytest.fixture(autouse=True)
def eighty_digits():
    with long_decimals():
        yield


def test_the_slides_numbers_are_exact():
    X, y = as_written(CARS[0]), CARS[1]
    assert lda.fit(X, y) == (
        ["Compact", "SUV"],
        [Fraction(3, 5), Fraction(2, 5)],
        [[Fraction(169, 6)], [Fraction(71, 4)]],
        [[Fraction(475, 96)]],
    )
    assert qda.fit(X, y).covariances == [[[Fraction(161, 30)]], [[Fraction(17, 4)]]]


@EVERY_KIND
@pytest.mark.parametrize("method", [lda, qda, naive_bayes, multinomial])
def test_the_kind_of_number_is_kept(method, kind):
    X, y = as_written([[x] for x in range(1, 10)], kind), list("abacbabcc")
    fit, x = method.fit(X, y), as_written([2.5], kind)
    assert {type(v) for v in [*method.scores(fit, x), *method.posteriors(fit, x)]} == {kind}
    assert abs(sum(method.posteriors(fit, x)) - 1) < (1e-15 if kind is float else 1e-70)
    assert method.predict(fit, x) == "a"


@pytest.mark.parametrize("hardness", KINDS)
@pytest.mark.parametrize("name", ["lda", "qda"])
@settings(max_examples=settings.default.max_examples // 6)
@given(data=st.data())
def test_fractions_give_the_oracles_answer_or_divide_by_zero(name, hardness, data):
    X, y, queries = data.draw(problems(kinds=(hardness,)))
    method, expected = {"lda": lda, "qda": qda}[name], attempt(oracle.fit, name, X, y)

    def posteriors():
        fit = method.fit(as_written(X), y)
        return [list(map(float, method.posteriors(fit, x))) for x in as_written(queries)]

    if isinstance(expected, str) or expected.dropped:
        with pytest.raises(ZeroDivisionError):
            posteriors()
    else:
        assert_close(posteriors(), list(map(expected.proba, queries)), 1e-15)


@given(problems(), st.integers(1, 4))
def test_nearest_neighbours(problem, k):
    X, y, queries = problem
    numbers = list(range(len(y)))
    classifier, regressor = (
        oracle.fit("knn", X, y, k=k),
        oracle.fit("knn-regression", X, numbers, k=k),
    )
    for x in queries:
        assert knn.predict(as_written(X), y, as_written(x), k) == classifier.predict(x)
        assert knn.regress(
            as_written(X), as_written(numbers), as_written(x), k
        ) == regressor.predict(x)


@pytest.mark.parametrize("kind", sweep([float], [Decimal, float]))
def test_logistic_regression_with_three_classes(kind):
    """The figures are scikit-learn 1.9's, with C = 1, for the 71st iris."""
    X = as_written(IRIS.X, kind)
    fit = multinomial.fit(X, IRIS.y, ridge=1)
    posteriors = list(map(float, multinomial.posteriors(fit, X[70])))
    assert_close(posteriors, [0.00230983, 0.44008098, 0.55760918], 1e-8)


@pytest.mark.parametrize("kind", [Decimal, float])
def test_logistic_regression_with_two_classes(kind):
    """By hand: the odds are 1/3 at 0 and 2 at 1, and each variance is a sum of 1 / count."""
    X, y = as_written([[0]] * 4 + [[1]] * 3, kind), list("aaababb")
    fit = logistic.fit(X, y)
    assert_close(list(map(float, fit.beta)), [-log(3), log(6)])
    assert_close([float(error**2) for error in logistic.standard_errors(fit, X)], [4 / 3, 17 / 6])
    assert_close(float(logistic.log_likelihood(fit, X, y)), log(27 / 256 * 4 / 27))
    assert {type(v) for v in [*logistic.scores(fit, X[0]), *logistic.posteriors(fit, X[0])]} == {
        kind
    }
    assert logistic.posteriors(fit, as_written([-1e90], kind)) == [1, 0]


@given(st.permutations(range(1, 9)), st.permutations([0, 0, 0, 1, 1, 1, 2, 2]), st.data())
def test_without_ties_sorting_and_counting_is_all_of_knn(distances, y, data):
    X, k = [[d] for d in distances], data.draw(st.integers(1, 8))
    assert knn.simple_predict(X, y, [0], k) == oracle.fit("knn", X, y, k=k).predict([0])
    mean = oracle.fit("knn-regression", X, y, k=k).predict([0])
    assert knn.simple_regress(X, as_written(y), [0], k) == mean


def test_the_boundary_of_an_lda_fit():
    """With equal priors it lies halfway between the means."""
    fit = lda.fit(as_written([[0], [2], [5], [9]]), list("aabb"))
    assert boundary.crossings(boundary.boundary(fit, 0, 1)) == [4]


@EVERY_KIND
def test_least_squares(kind):
    """By hand: the residuals are (−1, 2, −1) / 6, so σ² = 1/6, and Σ(x − x̄)² = 2."""
    X, y = as_written([[0], [1], [2]], kind), as_written([0, 2, 3], kind)
    fit = least_squares.fit(X, y)
    assert_close(list(map(float, fit.beta)), [1 / 6, 3 / 2])
    errors = least_squares.standard_errors(fit, X, y)
    assert_close([float(error**2) for error in errors], [5 / 36, 1 / 12])
    assert_close(list(map(float, least_squares.fit(X, y, ridge=1).beta)), [2 / 3, 1])


@EVERY_KIND
def test_matrices(kind):
    A = as_written([[4, 2], [2, 10]], kind)
    assert linalg.cholesky(A) == [[2, 0], [1, 3]] and linalg.determinant(A) == 36
    assert linalg.solve(A, as_written([8, 22], kind)) == [1, 2]
    assert_close([[float(36 * v) for v in row] for row in linalg.inverse(A)], [[10, -2], [-2, 4]])
    assert linalg.determinant(as_written([[1, 2], [2, 4]], kind)) == 0


def test_leave_one_out_misses_the_irises_that_r_misses():
    X = list(IRIS.X)
    scores = cross_validation.cross_validate(
        lda.fit, lda.predict, X, IRIS.y, range(150), metrics.accuracy
    )
    assert [i + 1 for i, score in enumerate(scores) if not score] == [71, 84, 134]


def test_the_programs_own_decimal_settings_change_nothing(monkeypatch):
    hostile = {"prec": 2, "Emax": 3, "Emin": -3, "rounding": decimal.ROUND_UP, "clamp": 1}
    for name, value in hostile.items():
        monkeypatch.setattr(decimal.DefaultContext, name, value)
    monkeypatch.setitem(decimal.DefaultContext.traps, decimal.Inexact, True)
    monkeypatch.setitem(decimal.DefaultContext.traps, decimal.FloatOperation, True)
    with decimal.localcontext(decimal.Context()):
        assert determinant([[17e9, 18], [18e9, 28.25]]) == 156.25e9
        assert inverse([[3.0]]) == [[1 / 3]]
        assert abs(arithmetic.sqrt(Fraction(2 * 10**20)) ** 2 - 2 * 10**20) < 1e-55
        assert float(arithmetic.exp(arithmetic.log(Fraction(7, 10**9)))) == 7e-9


@pytest.mark.parametrize("path", sorted(ROOT.glob("discrim_ref/maths/*.py")), ids=lambda p: p.name)
def test_no_checks_stand_between_the_reader_and_the_formula(path):
    nodes = ast.walk(ast.parse(path.read_bytes()))
    checks = [node for node in nodes if isinstance(node, (ast.Raise, ast.Assert))]
    assert len(checks) == (1 if path.name == "linalg.py" else 0)  # of two vectors' lengths


@pytest.mark.parametrize("x", [[], [20, 26, 30]])
def test_a_row_of_the_wrong_length_is_an_error(x):
    X, y = [[1], [2], [4], [3], [5], [7]], [0, 0, 0, 1, 1, 1]
    for method in lda, qda, naive_bayes, logistic, multinomial, least_squares:
        with pytest.raises(ValueError, match="different lengths"):
            method.predict(method.fit(X, y), x)
    for predict in knn.predict, knn.regress, knn.simple_predict, knn.simple_regress:
        with pytest.raises(ValueError, match="different lengths"):
            predict(X, y, x, k=1)
