"""Logistic regression gives the answers of `maths`, the oracle's refusals, and R's figures."""

import math
import random

import pytest

from discrim_ref import LogisticRegression, compare, load, load_dataset, read_csv, save
from discrim_ref.fast.regression import newton
from discrim_ref.fast.regression.likelihood import Likelihood
from tests import oracle
from tests.models.regressions import KINDS, Decisions, exactly, problem
from tests.support import ROOT, assert_close, attempt, refused

PARAMS = [{}, {"ridge": 2}, {"ridge": 1e-3}, {"ridge": 0.5, "standardize": True}]
IRIS = load_dataset("iris")
X8, Y8 = [[1, 5], [2, 3], [3, 8], [4, 1], [5, 9], [6, 2], [7, 7], [8, 4]], [0, 1, 0, 0, 1, 1, 0, 1]


def assert_as_exact(model, X, y, queries, tolerance):
    estimates, logs = exactly(model, X, y, queries, "log_proba")
    assert_close(model.predict_log_proba(queries), logs, tolerance)
    assert_close(model.coef_, estimates["coef"], 10 * tolerance)
    assert_close(model.intercept_, estimates["intercept"], 10 * tolerance)
    assert_close(model.standard_errors_, zeros(estimates["standard_errors"]), 10 * tolerance)


def zeros(errors):
    """A dropped column's error is None in the reference, and 0 in the model."""
    return errors and [zeros(e) if isinstance(e, list) else e or 0 for e in errors]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("params", PARAMS, ids=str)
def test_answers_are_the_references(kind, params):
    tolerance = 1e-8 if kind == "distant class" else 1e-10  # a slope times 1e8 has lost 8 digits
    for seed, (n, K) in enumerate([(9, 2)] if kind == "wide" else [(41, 2), (15, 3)]):
        X, y, queries = problem(kind, seed, n, K=K)
        model = attempt(LogisticRegression(**params).fit, X, y)
        if isinstance(model, str):
            assert model == attempt(Decisions, X, y, **params)
        else:
            assert_as_exact(model, X, y, queries, tolerance)


@pytest.mark.parametrize("kind", KINDS)
def test_refusals_and_dropped_columns_are_the_oracles(kind):
    for seed in range(12):
        X, y, _ = problem(kind, seed, n=5 + seed, p=1 + seed % 3, K=2 + seed % 2)
        ours, exact = attempt(LogisticRegression().fit, X, y), attempt(Decisions, X, y)
        assert getattr(ours, "dropped_", ours) == getattr(exact, "dropped", exact)


@pytest.mark.parametrize("K, params", [(2, {}), (3, {}), (3, PARAMS[1]), (3, PARAMS[3])], ids=str)
def test_the_reference_is_the_oracles(K, params):
    X, y, queries = problem("constant", 1, 14, p=1, K=K)
    model, exact = LogisticRegression(**params).fit(X, y), oracle.fit("logistic", X, y, **params)
    estimates, logs = exactly(model, X, y, queries, "log_proba")
    for name in "intercept", "coef", "loss", "standard_errors":
        assert_close(estimates[name], getattr(exact, name), 1e-15)
    assert_close(logs, list(map(exact.log_proba, queries)), 1e-15)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("blocks", [False, True])
def test_cheaper_steps_end_at_the_same_maximum(kind, blocks, monkeypatch):
    X, y, queries = problem(kind, 3, 12 if kind == "wide" else 45, p=6, K=3)
    plain = LogisticRegression(1, standardize=True).fit(X, y)
    monkeypatch.setattr(newton, "CHEAP_HESSIAN", 0)
    monkeypatch.setattr(
        "discrim_ref.fast.regression.hessian.MAX_COEFFICIENTS", 0 if blocks else math.inf
    )
    cheap = LogisticRegression(1, standardize=True).fit(X, y)
    assert cheap.steps_ != plain.steps_
    assert_close(cheap.predict_log_proba(queries), plain.predict_log_proba(queries), 1e-10)


@pytest.fixture
def as_if_tall(monkeypatch):
    """A small table then gets the search of a large one, from a few of the Hessian's terms."""
    monkeypatch.setattr(newton, "QUICK_HESSIAN", 0)
    monkeypatch.setattr(newton, "sample_size", lambda likelihood: 4 * likelihood.size)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("params", PARAMS[::2], ids=str)
def test_a_sampled_hessian_leads_to_the_references_answers(kind, params, as_if_tall):
    test_answers_are_the_references(kind, params)


@pytest.mark.parametrize("kind", KINDS)
def test_a_sampled_hessian_leads_to_the_oracles_refusals(kind, as_if_tall):
    test_refusals_and_dropped_columns_are_the_oracles(kind)


def test_a_tall_table_needs_one_exact_hessian(monkeypatch):
    """Saturated, so each log-odds is that of two counts, with the variance 1/a + 1/b."""
    counts = [[6000, 3000, 9000], [2000, 8000, 1000], [3, 2, 1]]
    rows = [(j, k) for j, row in enumerate(counts) for k, n in enumerate(row) for _ in range(n)]
    X, y = [[j == 1, j == 2] for j, _ in rows], [k for _, k in rows]
    exact, calls = Likelihood.information, []
    monkeypatch.setattr(Likelihood, "information", lambda *args: calls.append(0) or exact(*args))
    monkeypatch.setattr(newton, "QUICK_HESSIAN", 0)
    model = LogisticRegression().fit(X, y)
    expected = [[n / sum(row) for n in row] for row in counts]
    assert_close(model.predict_proba([[0, 0], [1, 0], [0, 1]]), expected, 1e-11)
    assert_close(model.standard_errors_[2][2] ** 2, 1 / 6000 + 1 / 9000 + 1 / 3 + 1 / 1, 1e-10)
    assert len(calls) == 1


def test_blocks_give_way_where_the_ridge_is_faint(monkeypatch):
    X, y, queries = problem("distant class", 1, 15, K=3)
    plain = LogisticRegression(2).fit(X, y)
    monkeypatch.setattr("discrim_ref.fast.regression.hessian.MAX_COEFFICIENTS", 0)
    assert_close(
        LogisticRegression(2).fit(X, y).predict_proba(queries), plain.predict_proba(queries)
    )


def test_many_columns_of_both_sorts():
    rng = random.Random(0)
    X = [[rng.gauss(0, 1) for _ in range(6)] + [i % 9 == j for j in range(3)] for i in range(45)]
    y = [i % 2 for i in range(45)]
    assert_as_exact(LogisticRegression().fit(X, y), X, y, X[:5], 1e-12)


@pytest.mark.parametrize("K", [2, 3])
def test_more_columns_than_rows_in_mixed_units(K):
    rng = random.Random(K)
    rows = [[rng.randint(-20, 20) * 10 ** (5 * (j % 2)) for j in range(11)] for _ in range(7)]
    X, y = rows[:4], [0, 1, K - 1, 0]
    assert_as_exact(LogisticRegression(0.01).fit(X, y), X, y, rows, 1e-9)


def test_only_a_ridge_takes_over_a_thousand_columns():
    X, y = [[(i * j) % 7 for j in range(1001)] for i in range(6)], list("abcabc")
    refused("too-large", ["1,001 predictors", "ridge"], LogisticRegression().fit, X, y)
    assert LogisticRegression(1).fit(X, y).predict(X) == y


def test_ridge_shares_an_effect_between_copies_of_a_large_column():
    X = [[x * 1e8, 3 * x * 1e8, z] for x, z in X8]
    model, exact = LogisticRegression(0.5).fit(X, Y8), oracle.fit("logistic", X, Y8, ridge=0.5)
    assert model.dropped_ == []
    assert_close([a / b for a, b in zip(model.coef_, exact.coef)], [1, 1, 1])
    assert_close(model.standard_errors_, exact.standard_errors)


@pytest.mark.parametrize("code", [1e9, 1e20])
@pytest.mark.parametrize("ridge", [0, 1])
def test_a_row_far_out_in_two_columns_leaves_both_in(code, ridge):
    X, y = [*X8, *X8, [code, code]], [*Y8, *Y8, 1]
    model = LogisticRegression(ridge).fit(X, y)
    assert model.dropped_ == []
    assert_close(model.predict_log_proba(X8), exactly(model, X, y, X8, "log_proba")[1], 1e-10)


@pytest.mark.parametrize("ridge", [0, 1])
@pytest.mark.parametrize("far", range(3))
@pytest.mark.parametrize("code", [1e8, -1e18, 1e18])
def test_a_far_row_among_three_classes_is_no_separation(ridge, far, code):
    X, y = [*range(12), code], [*[0, 1, 0, 2, 0, 1, 2, 1, 0, 2, 1, 2], far]
    assert_as_exact(LogisticRegression(ridge).fit(X, y), X, y, X[:12], 1e-10)


@pytest.mark.parametrize("seed", range(30))
def test_a_code_for_a_missing_value_is_refused_only_if_the_oracle_does(seed):
    X, y, _ = problem("plain", seed, n=14, K=3)
    X[0][1] = 99999999.0
    ours, exact = attempt(LogisticRegression().fit, X, y), attempt(Decisions, X, y)
    assert getattr(ours, "dropped_", ours) == getattr(exact, "dropped", exact)


def test_most_rows_far_from_where_the_classes_overlap():
    X, y = [*range(1, 9), *[1e12] * 9], [*Y8, *[1] * 9]
    model, near = LogisticRegression().fit(X, y), LogisticRegression().fit(X[:8], Y8)
    assert_close(model.predict_log_proba(X[:8]), near.predict_log_proba(X[:8]))
    assert_close(model.standard_errors_, near.standard_errors_)


def test_steps_are_newtons():
    model = LogisticRegression().fit([0] * 4 + [1] * 4, list("aaababbb"))
    assert_close(model.steps_[:2], [[0, 0], [-1, 2]])  # 4 (share − ½) at each value of x
    assert_close(model.steps_[-1], [-math.log(3), 2 * math.log(3)])


def test_the_summary_is_rs():
    """summary(glm(Species ~ ., binomial, iris[51:150, ], epsilon = 1e-14))"""
    model = LogisticRegression().fit(IRIS.X[50:], IRIS.y[50:])
    found = model.estimates()
    assert_close(
        found["z_values"], [-1.65856412, -1.02961999, -1.49141438, 1.99049435, 1.87692342], 1e-7
    )
    assert_close(
        found["p_values"],
        [0.0972036573, 0.303188427, 0.135852735, 0.0465365059, 0.0605285906],
        1e-7,
    )
    assert_close(
        [found["deviance"], found["null_deviance"], found["aic"]],
        [11.898546791, 138.62943611, 21.898546791],
        1e-9,
    )


def test_three_classes_with_a_ridge_are_scikit_learns():
    model = LogisticRegression(ridge=1).fit(IRIS.X, IRIS.y)
    assert_close(model.predict_proba([IRIS.X[70]]), [[0.00230983, 0.44008098, 0.55760918]], 1e-8)
    assert_close([sum(model.intercept_), *map(sum, zip(*model.coef_))], [0] * 5)
    assert model.standard_errors_ is model.z_values_ is model.p_values_ is model.aic_ is None


def test_three_classes_without_are_against_the_first():
    """Saturated, so each log-odds is that of two counts, with the variance 1/a + 1/b."""
    model = LogisticRegression().fit([0] * 6 + [1] * 6, list("abbcccaaabbc"))
    assert_close(model.intercept_, [0, math.log(2), math.log(3)])
    assert_close(model.coef_, [[0], [-math.log(3)], [-math.log(9)]])
    variances = [[e * e for e in row] for row in model.standard_errors_]
    assert_close(variances, [[0, 0], [3 / 2, 3 / 2 + 5 / 6], [4 / 3, 8 / 3]])
    assert model.z_values_[0] == [None, None]
    assert_close(model.aic_ - model.deviance_, 8)
    assert_close(model.null_deviance_, 24 * math.log(3))
    assert "log-odds of c against a" in str(model)


@pytest.mark.parametrize("kind", ["start and end", "total", "wide"])
@pytest.mark.parametrize("K, ridge", [(2, 0.1), (3, 0.1), (3, 0)])
def test_a_saved_model_is_whole(kind, K, ridge, tmp_path):
    X, y, queries = problem(kind, 0, 10 if ridge else 200, K=K)
    model = LogisticRegression(ridge).fit(X, y)
    save(model, tmp_path / "m.json")
    loaded = load(tmp_path / "m.json")
    assert loaded.predict_log_proba(queries) == model.predict_log_proba(queries)
    assert (loaded.estimates(), loaded.steps_) == (model.estimates(), model.steps_)
    answers = [list(map(float, loaded.reference().answer(x)["log_proba"])) for x in queries]
    assert_close(model.predict_log_proba(queries), answers)


def test_a_version_1_model_has_all_but_its_null_deviance():
    model = load(ROOT / "tests/data/saved/logistic.v1.json")
    assert (len(model.steps_), model.deviance_, model.null_deviance_) == (
        7,
        9.963600166418242,
        None,
    )
    assert_close([model.intercept_, *model.coef_], model.steps_[-1])
    assert "Residual deviance: 9.9636" in str(model)


@pytest.fixture(params=["west", "alpha"], ids=["a later level", "the first level"])
def rare_level(request, tmp_path):
    sites = [request.param] * 2 + ["east", "north"] * 19
    rows = [f"{i * 7 % 11},{site},{'ab'[i % 3 > 0 or i < 2]}" for i, site in enumerate(sites)]
    (tmp_path / "t.csv").write_text("\n".join(["size,site,kind", *rows]))
    return tmp_path / "t.csv"


@pytest.mark.parametrize("command", ["fit", "cv"])
def test_separation_names_the_column_and_its_advice_works(command, rare_level, run):
    words = command, "logistic", rare_level, "--target", "kind"
    message = " ".join(run(*words).err.split())
    assert "column 'site' separates" in message and "such as 1, or leave out 'site'" in message
    assert run(*words, "--ignore", "site").status == run(*words, "--ridge", "1").status == 0


def test_leaving_out_is_not_advised_if_the_rest_separate_too():
    with pytest.raises(ValueError, match=r"'Petal.Length', 'Petal.Width' each separate.*as 1$"):
        LogisticRegression().fit(IRIS.X, IRIS.y)


def test_compare_tunes_a_ridge_only_where_it_can_help(rare_level):
    def line(X, y):
        (entry,) = [e for e in compare(X, y, k=1).entries if e.model.name == "logistic"]
        assert not entry.result.error
        return entry

    table, rng = read_csv(rare_level, target="kind"), random.Random(0)
    assert line(table.X, table.y).model.standardize and line(IRIS.X, IRIS.y).model.ridge > 0
    assert line([rng.gauss(i % 2, 1) for i in range(1400)], [0, 1] * 700).tuning is None
    assert line([rng.gauss(i % 2 * 9, 1) for i in range(200)], [0, 1] * 100).tuning
