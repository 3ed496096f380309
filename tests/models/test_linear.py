"""Least squares gives the answers of `maths`, NIST's certified values and R's summary."""

import random

import pytest

from discrim_ref import LinearRegression, compare, load, load_dataset, save
from discrim_ref.fast.distributions import f_tail, t_tails
from tests import oracle
from tests.conformance.generator.samples import LONGLEY
from tests.models.regressions import KINDS, exactly, problem, targets
from tests.support import assert_close, attempt

PARAMS = [{}, {"ridge": 2}, {"ridge": 1e-3}, {"ridge": 0.5, "standardize": True}]


def assert_digits(actual, expected, digits):
    assert actual == pytest.approx(expected, rel=10.0**-digits, abs=0)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("params", PARAMS, ids=str)
def test_answers_are_the_references(kind, params):
    for seed, n in enumerate([3, 9, 20, 45]):
        X, _, queries = problem(kind, seed, n, p=2 + seed % 2)
        y = targets(X, seed)
        model = LinearRegression(**params).fit(X, y)
        estimates, predictions = exactly(model, X, y, queries, "predict")
        assert model.dropped_ == oracle.fit("linear", X, y, ridge=model.ridge).dropped
        assert_close(model.predict(queries), predictions, 1e-10)
        assert_close(model.coef_, estimates["coef"], 1e-9)
        errors = estimates["standard_errors"]
        assert_close(model.standard_errors_, errors and [e or 0 for e in errors], 1e-10)


def test_longley_has_nists_certified_values():
    """In the units of NIST's file, from Longley (1967)."""
    model = LinearRegression().fit([list(map(float, x)) for x in LONGLEY.X], LONGLEY.y)
    beta = [-3482258.63459582, 15.0618722713733, -0.358191792925910e-1, -2.02022980381683]
    beta += [-1.03322686717359, -0.511041056535807e-1, 1829.15146461355]
    errors = [890420.383607373, 84.9149257747669, 0.334910077722432e-1, 0.488399681651699]
    errors += [0.214274163161675, 0.226073200069370, 455.478499142212]
    assert_digits([model.intercept_, *model.coef_], beta, 12)
    assert_digits(model.standard_errors_, errors, 11)
    summary = [model.residual_standard_error_, model.r_squared_, model.f_statistic_]
    assert_digits(summary, [304.854073561965, 0.995479004577296, 330.285339234588], 13)


@pytest.mark.parametrize("first, degree", [(0, 5), (50, 7), (1990, 4)])
def test_polynomial_terms_keep_their_digits(first, degree):
    X = [[x**d for d in range(1, degree + 1)] for x in range(first, first + 31)]
    y = targets(X)
    model, exact = LinearRegression().fit(X, y), oracle.fit("linear", X, y)
    assert model.dropped_ == []
    assert_digits(
        [model.intercept_, *model.coef_], oracle.floats([exact.intercept, *exact.coef]), 10
    )
    assert_digits(model.standard_errors_, oracle.floats(exact.standard_errors), 10)


def test_the_summary_is_rs():
    """summary(lm(Petal.Width ~ ., iris[, 1:4]))"""
    rows = list(load_dataset("iris").X)
    model = LinearRegression().fit([x[:3] for x in rows], [x[3] for x in rows])
    assert_digits(model.t_values_, [-1.3472429831, -4.362929095, 4.5532788942, 21.398707822], 9)
    assert_digits(
        model.p_values_, [0.17998919896, 2.4128756861e-05, 1.1049582484e-05, 7.3324765643e-47], 9
    )
    for line in (
        "Residual standard error: 0.192 on 146 degrees of freedom",
        "Multiple R-squared: 0.9379, adjusted R-squared: 0.9366",
        "F-statistic: 734.4 on 3 and 146 DF, p-value: <2e-16",
    ):
        assert line in str(model)


def test_tail_areas_are_rs():
    """2 * pt(-t, df) and pf(f, a, b, lower.tail = FALSE)"""
    found = [t_tails(*args) for args in [(0, 5), (1e-6, 1), (0.5, 2), (1.7, 10**5), (40, 390)]]
    found += [f_tail(*args) for args in [(0.2, 7, 3), (1.01, 900, 5000), (1e6, 2, 1)]]
    assert_digits(
        found,
        [
            1,
            0.99999936338,
            0.66666666667,
            0.089134035249,
            4.309974973e-140,
            0.96332664578,
            0.41824834217,
            0.00070710660441,
        ],
        9,
    )


@pytest.mark.parametrize("X, y", [([1, 2], [3, 5]), ([1, 2, 3], [4, 4, 4]), ([7], [1])])
def test_a_fit_with_nothing_left_over_prints_and_saves(X, y, tmp_path):
    save(LinearRegression().fit(X, y), tmp_path / "m.json")
    model = load(tmp_path / "m.json")
    assert_close(model.predict(X), y)
    assert model.f_statistic_ is None and "R-squared" in str(model)


@pytest.mark.parametrize("kind", ["start and end", "total", "wide"])
@pytest.mark.parametrize("ridge", [0, 0.1])
def test_a_saved_model_is_whole(kind, ridge, tmp_path):
    X, _, queries = problem(kind, 0, 10)
    model = LinearRegression(ridge).fit(X, targets(X))
    save(model, tmp_path / "m.json")
    loaded = load(tmp_path / "m.json")
    assert (loaded.predict(queries), str(loaded)) == (model.predict(queries), str(model))
    assert_close(model.predict(queries), [loaded.reference().answer(x)["predict"] for x in queries])


@pytest.mark.parametrize("n, ridged", [(12, [True]), (60, [False, True]), (200, [False])])
def test_compare_adds_a_ridge_where_rows_are_few(n, ridged):
    X = problem("wide", 0, n).X
    lines = [
        e for e in compare(X, targets(X), regression=True, k=1).entries if e.model.name == "linear"
    ]
    assert [entry.model.ridge > 0 for entry in lines] == ridged
    assert not any(entry.result.error for entry in lines)


def test_correlated_columns_keep_their_digits():
    """y = Σ_j x_j exactly. The normal equations alone get these coefficients to about 1e-11."""
    rng = random.Random(0)
    X = [[base + rng.randint(-9, 9) for _ in range(6)] for base in range(-1000, 1000, 40)]
    assert_close(LinearRegression().fit(X, list(map(sum, X))).coef_, [1] * 6, 5e-14)


@pytest.mark.parametrize("ridge", [1e-300, 1e-100, 5e-324])
@pytest.mark.parametrize("standardize", [False, True])
def test_a_tiny_ridge_gives_an_answer_or_a_refusal(ridge, standardize):
    for seed in range(20):
        rng = random.Random(seed)
        x = [rng.randint(0, 9) * 10.0 ** rng.choice([0, -20]) for _ in range(2 + seed % 5)]
        X = [[a, a, 7, 3 * a, 0.1] for a in x]
        model = attempt(LinearRegression(ridge, standardize).fit, X, [2 * a for a in x])
        if model != "singular-covariance":
            assert_close(model.predict(X), [2 * a for a in x], 1e-9)


def test_the_reference_has_the_digits_for_a_tiny_ridge():
    """The two levels add up to the intercept, so only the ridge shares out their effects."""
    X, y = [[1, 0], [0, 1]] * 3, [1, 3] * 3
    estimates, _ = exactly(LinearRegression(1e-100, True).fit(X, y), X, y, X, "predict")
    assert_close([estimates["intercept"], *estimates["coef"]], [2, -1, 1])


def test_the_reference_standardises_with_those_digits_too():
    """y = 2 + x but for noise that x does not explain, and the copies share the slope equally."""
    X, y = [[x, 2 * x, 3 * x] for x in (1, 1, 2, 2, 7, 7)], [2, 4, 3, 5, 8, 10]
    estimates, _ = exactly(LinearRegression(1e-100, True).fit(X, y), X, y, X, "predict")
    assert_close(estimates["coef"], [1 / 3, 1 / 6, 1 / 9])
