"""One prediction explained. Expected values are the lectures', or come from hand arithmetic."""

import math
from decimal import Decimal
from importlib.util import find_spec

import pytest

from discrim_ref import (
    LDA,
    QDA,
    RDA,
    CountingBayes,
    KNNClassifier,
    KNNRegressor,
    LinearRegression,
    LogisticRegression,
    NaiveBayes,
    load,
    load_dataset,
    save,
)
from discrim_ref.teach.explain import explain
from tests.needs import need
from tests.support import refused
from tests.teach.test_explain_text import check, prose, step, table, values

MPG = [20, 16, 19, 16, 32, 27, 29, 28, 28, 25]
TYPES = ["SUV"] * 4 + ["Compact"] * 6
CITY, HIGHWAY = [26, 28, 28, 29, 33, 35], [35, 33, 37, 41, 44, 44]
close = pytest.approx


def worked(model, X, y, at, **options):
    return check(explain(model, X, y, at, **options))


def bundled(model, name, at, features=None, **options):
    data = load_dataset(name, features=features)
    return worked(model, data.X, data.y, at, **options)


@pytest.mark.parametrize(
    ("title", "symbol", "expected"),
    [
        ("Priors", "pi_k", [0.6, 0.4]),
        ("Class means", "mu_k", [169 / 6, 71 / 4]),
        ("Class variances", "s_k^2", [161 / 30, 17 / 4]),
        ("Pooled variance", "sigma^2", [475 / 96]),
        ("Standard deviation", "sigma", [math.sqrt(475 / 96)]),
        ("Prior times density", "pi_k * f_k", [0.0669617694, 7.39140735e-5]),
        ("Discriminant scores", "delta_k", [67.3263673587, 60.5173934787]),
        ("Posteriors", "P(k | x)", [1 - 0.00110260788975053, 0.00110260788975053]),
        ("Boundary", "x", [22.7657374069820]),
        ("Decision", "error", [0.00110260788975053]),
    ],
)
def test_the_cars_of_the_lecture(title, symbol, expected):
    assert values(worked(LDA(), MPG, TYPES, 26), title, symbol) == close(expected, rel=1e-8)


def test_a_step_gives_its_formula_numbers_result_and_function():
    assert (
        "5. Pooled variance\n"
        "    sigma^2 = sum_k((n_k - 1) * s_k^2) / (n - K)\n\n"
        "    sigma^2 = ((6 - 1) * 5.366667 + (4 - 1) * 4.25) / (10 - 2) = 4.947917\n\n"
        "    The slide prints 4.988, because it pools the rounded variances.\n\n"
        "    [maths.estimates.pooled_covariance]\n"
    ) in str(explain(LDA(), MPG, TYPES, 26))


def test_exact_shows_the_fractions_that_are_short():
    text = str(worked(LDA(), MPG, TYPES, 26, exact=True))
    assert "sigma^2 = ((6 - 1) * (161/30) + (4 - 1) * (17/4)) / (10 - 2) = 475/96\n" in text
    assert "sigma = sqrt(475/96) = 2.224391\n" in text
    text = str(worked(LDA(), [0.1, 0.2, 0.4, 1, 2], list("aaabb"), 0.5, exact=True))
    assert "mu_k = (0.1 + 0.2 + 0.4) / 3 = 7/30\n" in text  # the data stay as they were written
    long = worked(LDA(), [0.1234567891, 0.2, 0.4, 1, 2], list("aaabb"), 0.5, exact=True)
    assert "/ 3 = 0.2411523\n" in str(long)


def test_exact_shows_fractions_beyond_classroom_size():
    result = worked(LDA(), MPG * 600, TYPES * 600, 26, exact=True)
    assert "mu_k = 101400 / 3600 = 169/6\n" in str(result)


def test_slide_notes_need_the_slides_own_rows_model_and_query():
    assert prose(worked(LDA(), MPG[::-1], TYPES[::-1], 26)).count("The slide prints") == 5
    assert "38.8" in prose(worked(KNNRegressor(4), CITY, HIGHWAY, 30))
    assert "75 rows" in prose(bundled(QDA(), "iris", [6, 3, 5, 2]))
    for other in [
        worked(LDA(), MPG, TYPES, 25),
        worked(LDA(), [21, *MPG[1:]], TYPES, 26),
        worked(LDA(), MPG, TYPES[::-1], 26),
        worked(LDA(unbiased=False), MPG, TYPES, 26),
        worked(LDA(priors=[0.5, 0.5]), MPG, TYPES, 26),
        worked(QDA(), MPG, TYPES, 26),
        worked(KNNRegressor(3), CITY, HIGHWAY, 30),
        bundled(LDA(), "iris_train", [6, 3, 5, 2]),
    ]:
        assert "slide" not in str(other)


def test_dividing_by_n():
    result = worked(LDA(unbiased=False), MPG, TYPES, 26)
    assert values(result, "Class variances", "s_k^2") == close([161 / 36, 51 / 16])
    assert values(result, "Pooled variance", "sigma^2") == close([475 / 120])
    assert result.result["probabilities"][1] == close(0.000223, abs=5e-7)
    assert "- 1)" not in str(result)


def test_given_priors_move_the_boundary_to_the_midpoint():
    result = worked(LDA(priors={"SUV": 0.5, "Compact": 0.5}), MPG, TYPES, 26)
    assert values(result, "Boundary", "x") == close([(169 / 6 + 71 / 4) / 2])
    assert "were given" in prose(result)


@pytest.mark.parametrize("model", [LDA, QDA])
@pytest.mark.parametrize("at", [26, 1e9])
def test_a_prior_of_zero_rules_a_class_out(model, at):
    result = worked(model(priors={"SUV": 1, "Compact": 0}), MPG, TYPES, at)
    assert values(result, "Posteriors", "P(k | x)") == [0, 1]
    assert values(result, "Discriminant scores", "delta_k")[0] == -math.inf
    assert "whatever x is: Compact." in prose(result) and "Boundary" not in str(result)


def test_two_predictors():
    result = bundled(LDA(), "purchases", [10, 30])
    assert values(result, "Pooled covariance", "Sigma[1, 2]") == [18]
    assert "inverse[1, 2] = -18 / 156.25 = -0.1152" in str(result)
    assert table(result, "Inverse")[1][1:] == ["0.1808", "-0.1152"]
    assert values(result, "Determinant", "det(Sigma)") == close([156.25])
    # The inverse is [[28.25, -18], [-18, 17]] / 156.25; x - mu is (7, 4) and (-18, -9.5).
    assert values(result, "Mahalanobis distances", "D_k^2") == close([648.25 / 156.25, 29])
    weights = [-463.25 / 156.25, 220.5 / 156.25]
    assert [float(row[-1]) for row in table(result, "Boundary")[1:]] == close(weights)
    assert values(result, "Boundary", "w[2]") == close(weights[1:])
    # The boundary passes midway between the means, (3, 26) and (28, 39.5).
    assert values(result, "Boundary", "c") == close([-15.5 * weights[0] - 32.75 * weights[1]])


def test_qda_shows_the_setosa_covariance_of_the_lecture():
    result = bundled(QDA(), "iris_train", [5, 3.4, 1.5, 0.2])
    assert values(result, "Class means", "mu_k[1]") == close([4.958621, 6.063636, 6.479167])
    setosa = step(result, "Class covariances")["blocks"][3]["rows"]
    printed = [0.103226601, 0.095172414, 0.031798030, 0.007697044]
    assert list(map(float, setosa[1][1:])) == close(printed, abs=6e-9)


def test_qda_has_two_boundary_points_or_none():
    X, y = [-1, 0, 1, -2, 0, 2], list("aaabbb")  # variances 1 and 4: 3x²/8 = log 2
    edge = math.sqrt(8 * math.log(2) / 3)
    points = [values(worked(QDA(), X, y, 0), "Boundary", x)[0] for x in ("x_1", "x_2")]
    assert points == close([-edge, edge])
    assert "leads everywhere" in prose(worked(QDA(priors=[0.1, 0.9]), X, y, 0))
    assert "means are equal" in prose(worked(LDA(), X, y, 0))


def test_rda_blends_and_shrinks():
    result = bundled(RDA(0.25, 0.5), "purchases", [10, 30])
    blended = values(result, "Towards the pooled covariance", "S_k[1, 2]")
    assert blended == close([0.75 * 8 + 0.25 * 18, 0.75 * 28 + 0.25 * 18])
    # The first class's diagonal is 5.75 and 31.0625 after blending.
    shrunk = values(result, "Towards a sphere", "R_k[1, 1]")
    assert shrunk[0] == close(5.75 / 2 + (5.75 + 31.0625) / 4)


def test_a_class_of_one_row_adds_nothing_to_the_pool():
    result = worked(LDA(), [1, 3, 9], list("aab"), 4)
    assert values(result, "Pooled variance", "sigma^2") == [2]
    assert "one row has no variance" in prose(result)


def test_tied_posteriors_go_to_the_first_class():
    result = worked(LDA(), [0.1, 0.3, 0.5, 0.7], list("bbaa"), 0.4)
    assert "first in sorted order wins: a, b. Predict a." in prose(result)


def test_dropped_columns_leave_the_one_predictor_calculation():
    result = worked(LDA(), [[7, x, 2 * x] for x in MPG], TYPES, [7, 26, 52])
    assert "dropped from here on: x1, x3." in prose(result)
    assert values(result, "Boundary", "x") == close([22.7657374069820])


@pytest.mark.parametrize("model", [LDA(), QDA(), LogisticRegression()])
def test_with_every_column_dropped_the_priors_decide(model):
    assert worked(model, [5] * 10, TYPES, 9).result["probabilities"] == close([0.6, 0.4])


def test_posteriors_divide_prior_times_density_by_its_sum():
    text = str(worked(LDA(), MPG, TYPES, 26))
    assert "P(x) = 0.06696177 + 7.391407e-05 = 0.06703568\n" in text
    assert "P(k | x) = 7.391407e-05 / 0.06703568 = 0.001102608\n" in text
    assert "top" not in text and "exp(delta_k - top)" in str(worked(LDA(), MPG, TYPES, 200))


def test_far_from_the_data_the_calculation_moves_to_logs():
    result = worked(LDA(), MPG, TYPES, 1000)
    log_odds = (1000 - (169 / 6 + 71 / 4) / 2) * (71 / 4 - 169 / 6) / (475 / 96) + math.log(4 / 6)
    assert values(result, "Posteriors", "log(P(k | x))") == close([log_odds])


@pytest.mark.parametrize(("shift", "unit"), [(1.7e9, 1), (1.7e12, 1000), (0, 1e-9), (0, 1e80)])
def test_units_change_no_posterior_and_every_line_can_still_be_redone(shift, unit):
    X = [shift + x * unit for x in MPG]
    result = worked(LDA(), X, TYPES, shift + 26 * unit)
    assert values(result, "Posteriors", "P(k | x)")[1] == close(0.00110260788975053)
    (edge,) = [b for b in step(result, "Boundary")["blocks"] if b["kind"] == "line"]
    assert (float(edge["result"]) - shift) / unit == close(22.76574, abs=1e-3)
    for model in [QDA(), RDA(), KNNClassifier(3, True), LogisticRegression()]:
        worked(model, X, TYPES[:3] + TYPES[4:] + ["SUV"], shift + 26 * unit)


def test_densities_too_large_for_a_float():
    iris = load_dataset("iris")
    X = [[float(f"{v}e-90") for v in row] for row in iris.X]
    lines = step(worked(QDA(), X, iris.y, X[70]), "Prior times density")["blocks"]
    ordinary = values(bundled(QDA(), "iris", iris.X[70]), "Prior times density", "pi_k * f_k")
    assert float(Decimal(lines[2]["result"]).scaleb(-360)) == close(ordinary[2])


def test_a_squared_distance_too_large_for_a_float_is_no_traceback():
    # Both columns have variance 1e-196 and no covariance, so each z^2 is 1.44e308.
    rows = [(-1, 0), (0, 6**0.5), (1, 0), (2, 0), (3, 0), (4, 0)]
    X = [[a * 1e-98, b * 1e-98] for a, b in rows]
    assert "= 2.88e+308" in str(explain(LDA(), X, list("aaabbb"), [1.2e56, 1.2e56]))


def test_a_threshold_decides():
    result = worked(LDA(), MPG, TYPES, 26, threshold=0.001, positive="SUV")
    assert "SUV, is 0.001. Its probability, 0.001102608, exceeds it. Predict SUV." in prose(result)
    result = worked(KNNClassifier(2), [1, 2], ["a", "b"], 2, threshold=0.5)
    assert "does not exceed" in prose(result) and result.result["prediction"] == "a"


def test_counting_keeps_fractions():
    text = str(bundled(CountingBayes(), "heart", 140))
    assert "Yes:  P(k | x) = (2/3) * (3/7) / (3/7) = 2/3" in text
    assert "No:   P(k | x) = (1/4) * (4/7) / (3/7) = 1/3" in text


def test_counting_takes_text():
    result = worked(CountingBayes(), ["wet", "wet", "dry", "wet"], list("abbb"), "wet")
    assert values(result, "Likelihoods", "P(x | k)") == close([1, 2 / 3])


def test_knn_regression_of_the_lecture():
    result = worked(KNNRegressor(4), CITY, HIGHWAY, 30)
    assert values(result, "Distances to the nearest training rows", "d_i") == [1, 2, 2, 3, 4, 5]
    assert "yhat = (1/4) * (41 + 33 + 37 + 44) = 38.75" in str(result)


def test_rows_that_tie_share_the_last_place():
    result = worked(KNNRegressor(2), CITY, HIGHWAY, 30, lines=range(2, 8))
    rows = step(result, "Neighbours, for k = 2")["blocks"][0]["rows"]
    assert [(row[0], row[-1]) for row in rows[1:]] == [("5", "1/2"), ("3", "1/4"), ("4", "1/4")]
    assert "yhat = (1/2) * 41 + (1/4) * 33 + (1/4) * 37 = 38" in str(result)


def test_more_neighbours_than_a_sum_has_room_for():
    X, y = [*range(1, 20), 20, -20], ["a"] * 17 + ["b"] * 4  # the last two tie for place 20
    assert "a:  P(c | x) = 17 * (1/19) = 0.8947368" in str(worked(KNNClassifier(19), X, y, 0))
    tied = str(worked(KNNClassifier(20), X, y, 0))
    assert "a:  P(c | x) = 0.85\n" in tied and "= 1/20 + 1/20 + 1/40 + 1/40 = 0.15" in tied


def test_a_tied_vote_goes_to_the_nearest():
    result = worked(KNNClassifier(2), [1, 4], ["a", "b"], 3)
    assert "nearest row wins" in prose(result) and prose(result).endswith(": a, b. Predict b.")
    result = worked(KNNClassifier(1), [0.1, 0.3], ["b", "a"], 0.2)
    assert "error" not in str(result)
    assert "m = 2 rows" in prose(result) and prose(result).endswith("Predict a.")


def test_standardised_distances_ignore_a_constant_column():
    X = [[0, 0, 5], [1, 10, 5], [2, 20, 5]]  # standard deviations 1, 10 and 0
    result = worked(KNNClassifier(1, standardize=True), X, list("abb"), [-3, -40, 99])
    assert values(result, "Distances to the nearest training rows", "d_i") == close(
        [5, 41**0.5, 61**0.5]
    )
    assert "ignored: x3." in prose(result)


def test_logistic_regression_on_a_two_by_two_table():
    X, y = [0] * 4 + [1] * 4, list("aaab" + "abbb")  # odds of 1/3 at 0, and of 3 at 1
    result = worked(LogisticRegression(), X, y, 1, threshold=0.75, positive="a")
    assert values(result, "Log-odds", "eta") == close([math.log(3)])
    assert values(result, "Probabilities", "p") == close([0.75])
    assert values(result, "Boundary", "x") == close([0], abs=1e-9)
    start, path = [b["rows"] for b in step(result, "Newton's method")["blocks"] if "rows" in b]
    assert start[1:] == [["intercept", "2", "1", "0"], ["x1", "1", "1", "1"]]
    assert path[0][-1] == "log-likelihood" and float(path[1][-1]) == close(8 * math.log(0.5))
    cited = [function.__module__ for one in result.steps[1:5] for function in one.functions]
    assert set(cited) == {"discrim_ref.maths.logistic"}
    assert path[2][:3] == ["1", "-1", "2"]  # [[2, 1], [1, 1]] (-1, 2) = (0, 1)


def test_logistic_regression_with_three_classes():
    X, y = [0] * 4 + [1] * 6, list("aabc" + "abbccc")  # a saturated fit gives the shares
    result = worked(LogisticRegression(), X, y, 1)
    assert values(result, "Log-odds", "eta_k") == close([math.log(2), math.log(3)])
    assert values(result, "Posteriors", "P(k | x)") == close([1 / 6, 2 / 6, 3 / 6])


@pytest.mark.parametrize("model", [LogisticRegression, LinearRegression])
def test_a_standardised_regression_works_in_standard_deviations(model):
    X, y = [0, 0, 0, 10, 20, 20, 20], [0, 0, 1, 1, 0, 1, 1]  # the standard deviation is 10
    result = worked(model(ridge=1, standardize=True), X, y, 30)
    assert table(result, "Standard deviations")[1] == ["x1", "30", "10", "3"]
    in_tens = worked(model(ridge=1), [x / 10 for x in X], y, 3)
    assert table(result, "Coefficients") == table(in_tens, "Coefficients")
    if model is LogisticRegression:
        assert values(result, "Boundary", "x") == close([10 * values(in_tens, "Boundary", "x")[0]])


def test_least_squares():
    result = worked(LinearRegression(), [0, 1, 2], [0, 2, 1], 4, exact=True)
    assert [row[1:] for row in table(result, "Normal equations")[1:]] == [list("333"), list("354")]
    assert table(result, "Coefficients")[1:] == [["intercept", "1/2"], ["x1", "1/2"]]
    assert values(result, "Standard errors", "SE_j") == close([1.25**0.5, 0.75**0.5])
    assert "yhat = 1/2 + (1/2) * 4 = 5/2" in str(result) and result.result["prediction"] == 2.5


def test_naive_bayes_multiplies_a_density_by_a_smoothed_share():
    X = [[0, "wet"], [2, "wet"], [2, "dry"], [4, "wet"]]  # means 1 and 3, both variances 2
    result = worked(NaiveBayes(), X, list("aabb"), [2, "dry"])
    assert values(result, "Means and variances", "s_kj^2") == [2, 2]
    assert "f_kj = (0 + 1) / (2 + 2) = 0.25" in str(result)
    assert values(result, "Posteriors", "P(k | x)") == close([1 / 3, 2 / 3])
    unseen = worked(NaiveBayes(), X, list("aabb"), [2, "icy"])
    assert "are left out: x2." in prose(unseen) and unseen.result["probabilities"] == [0.5, 0.5]


def test_distance_weights():
    model = KNNRegressor(3, weights="distance")
    result = worked(model, CITY, HIGHWAY, 30)  # at 1, 2 and 2
    assert values(result, "Weights by distance", "w_i") == [0.5, 0.25, 0.25]
    assert "yhat = (1/2) * 41 + (1/4) * 33 + (1/4) * 37 = 38" in str(result)
    result = worked(model, CITY, HIGHWAY, 28)
    assert "distance 0" in prose(result) and "yhat = (1/2) * 33 + (1/2) * 37 = 35" in str(result)


def test_standardised_rda_shrinks_towards_each_columns_own_variance():
    X = [[0, 0], [2, 20], [4, 0], [6, 60]]  # variances 20/3 and 800; within classes 2 and 1000
    result = worked(RDA(1, 0.5, standardize=True), X, list("aabb"), [3, 10])
    target = (2 / (20 / 3) + 1000 / 800) / 2 * 20 / 3
    assert values(result, "Towards a sphere", "R_k[1, 1]") == close([(2 + target) / 2] * 2)


def test_given_parameters_need_no_rows():
    cars = LDA.given({"Compact": 0.6, "SUV": 0.4}, [169 / 6, 71 / 4], 475 / 96)
    result = check(explain(cars, at=26, exact=True))
    assert values(result, "Discriminant scores", "delta_k") == close([67.3263673587, 60.5173934787])
    assert "sigma^2 = 475/96" in str(result) and "were given" in prose(result)
    curved = check(explain(QDA.given([0.5, 0.5], [0, 0], [1, 4]), at=0))
    assert values(curved, "Posteriors", "P(k | x)") == close([2 / 3, 1 / 3])


@pytest.mark.parametrize("model", [LDA(), KNNClassifier()])
def test_text_columns_are_coded(model):
    at = {"island": "Dream", "bill_length_mm": 50, "note": "other keys are ignored"}
    result = bundled(model, "penguins", at, ["bill_length_mm", "island"]).result
    coded = dict(zip(result["predictors"], result["at"]))
    assert (coded["island=Dream"], coded["island=Torgersen"]) == (1, 0)
    assert result["prediction"] == "Chinstrap"


@pytest.mark.parametrize(
    "model",
    [LDA(), QDA(), RDA(), KNNClassifier(3), LogisticRegression(), CountingBayes(), NaiveBayes()],
)
def test_a_saved_model_is_explained_without_its_data(model, tmp_path):
    heart = load_dataset("heart")
    save(model.copy().fit(heart.X, heart.y).set_threshold(0.9), tmp_path / "model.json")
    result = check(explain(load(tmp_path / "model.json"), at=140))
    assert "engine" not in prose(result) and result.steps[-2].functions
    assert "Yes, is 0.9." in prose(result) and prose(result).endswith("Predict No.")


def test_the_model_that_was_given_is_left_alone():
    fitted, fresh = LDA().fit([1, 2, 8, 9], list("aabb")), LDA()
    for model in (fitted, fresh):
        explain(model, MPG, TYPES, 26, threshold=0.1)
    explain(fitted, at=3, threshold=0.1)
    assert (fitted.means_, fitted.threshold_) == ([[1.5], [8.5]], None)
    assert not hasattr(fresh, "means_")


def test_pandas_rows_are_matched_by_name():
    need(find_spec("pandas"), "pandas is not installed")
    import pandas

    X = pandas.DataFrame({"home": [4, 32, 2, 24], "product": [30, 43, 22, 36]})
    for at in [X.iloc[1][::-1], X.iloc[[1], ::-1], X.to_numpy()[1], X.to_numpy()[1:2]]:
        assert worked(LDA(), X, list("abab"), at).result["at"] == [32, 43]


@pytest.mark.parametrize(
    ("code", "words", "arguments", "options"),
    [
        ("bad-parameter", "such as LDA()", [LDA, MPG, TYPES, 26], {}),
        ("bad-parameter", "at=row", [LDA(), MPG, TYPES], {}),
        ("bad-parameter", "at=row", [LDA(), 26], {}),
        ("not-fitted", "fit", [LDA()], {"at": 26}),
        ("bad-shape", "one row, with 1 value", [LDA(), MPG, TYPES, [26, 27]], {}),
        ("bad-shape", "x1", [LDA(), MPG, TYPES, {"mpg": 26}], {}),
        ("bad-value", "nan", [LDA(), MPG, TYPES, math.nan], {}),
        ("bad-value", "'high'", [LDA(), MPG, TYPES, "high"], {}),
        ("unseen-value", "26", [CountingBayes(), MPG, TYPES, 26], {}),
        ("bad-parameter", "Van", [LDA(), MPG, TYPES, 26], {"positive": "Van"}),
        ("bad-parameter", "regression", [KNNRegressor(), CITY, HIGHWAY, 30], {"threshold": 0.5}),
        ("bad-shape", "lines", [KNNRegressor(), CITY, HIGHWAY, 30], {"lines": [1]}),
    ],
)
def test_bad_input(code, words, arguments, options):
    refused(code, words, explain, *arguments, **options)
