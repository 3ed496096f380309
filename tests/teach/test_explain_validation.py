"""Cross-validation and tuning explained, on folds small enough to do by hand."""

import math

import pytest

from discrim_ref import LDA, QDA, RDA, KNNClassifier, KNNRegressor, LogisticRegression, load_dataset
from discrim_ref.models import MODELS, model_class
from discrim_ref.selection.metrics import METRICS
from discrim_ref.teach.explain import explain_cv, explain_tune
from tests.needs import sweep
from tests.support import refused
from tests.teach.test_explain_text import check, prose, step, table, values

# By the nearest row of the other fold, fold 0 is called a a b b, and fold 1 is called a b b b.
X, Y, FOLDS = [0, 10, 20, 30, 1, 11, 21, 31], list("abbb" + "aabb"), [0] * 4 + [1] * 4
CITY, HIGHWAY = [26, 28, 28, 29, 33, 35], [35, 33, 37, 41, 44, 44]
SCORES = {
    "accuracy": [3 / 4, 3 / 4],
    "error_rate": [1 / 4, 1 / 4],
    "sensitivity": [2 / 3, 1],
    "specificity": [1, 1 / 2],
    "precision": [1, 2 / 3],
    "f1": [4 / 5, 4 / 5],
    "auc": [2.5 / 3, 3 / 4],
    "balanced_accuracy": [(1 + 2 / 3) / 2, (1 / 2 + 1) / 2],
    "macro_f1": [(2 / 3 + 4 / 5) / 2, (2 / 3 + 4 / 5) / 2],
    "log_loss": [math.inf, math.inf],
    # Rows 0, 2 and 4 are predicted as 33, 33 and 44; rows 1, 3 and 5 as 37, 37 and 44.
    "rmse": [math.sqrt(20 / 3), math.sqrt(32 / 3)],
    "mse": [20 / 3, 32 / 3],
    "mae": [2, 8 / 3],
    "r2": [1 - 20 / (134 / 3), 1 - 32 / (194 / 3)],
}


@pytest.mark.parametrize("metric", METRICS)
def test_each_metric_fold_by_fold(metric):
    problem = KNNClassifier(1), X, Y, FOLDS
    if METRICS[metric].regression:
        problem = KNNRegressor(1), CITY, HIGHWAY, [0, 1] * 3
    result = check(explain_cv(*problem, metric=metric))
    assert values(result, "Scores", "score") == pytest.approx(SCORES[metric])
    assert all(b["working"] for b in step(result, "Scores")["blocks"] if b["kind"] == "line")


@pytest.mark.parametrize("name", MODELS)
def test_every_model_is_cross_validated_by_maths(name):
    x, y = [0, 0, 0, 1] * 2 + [0, 1, 1, 1] * 2, [0] * 8 + [1] * 8
    result = check(explain_cv(model_class(name)(), x, y, ([0] * 4 + [1] * 4) * 2))
    assert ".maths." in step(result, "Held-out predictions")["functions"][0]


def test_the_sets_the_predictions_and_the_mean():
    result = check(explain_cv(KNNClassifier(1), X, Y, FOLDS, metric="specificity"))
    sets = step(result, "Folds")["blocks"][1]["rows"]
    assert sets[1:] == [["0", "0-3", "4-7", "4 + 4"], ["1", "4-7", "0-3", "4 + 4"]]
    rows = step(result, "Held-out predictions")["blocks"][1]["rows"]
    assert [row[-1] for row in rows[1:]] == list("aabb" + "abbb")
    assert "mean = (1 + 0.5) / 2 = 0.75" in str(result)
    assert values(result, "Mean and standard error", "SE") == pytest.approx([0.25])
    assert "The positive class is b." in prose(result)


def test_the_first_folds_estimates_come_from_the_other_rows():
    result = check(explain_cv(LDA(), X, Y, FOLDS))  # a is 1 and 11, and b is 21 and 31
    assert table(result, "One fold's estimates")[1:] == [
        ["priors", "a", "", "0.5"],
        ["priors", "b", "", "0.5"],
        ["means", "a", "x1", "6"],
        ["means", "b", "x1", "26"],
        ["covariance", "x1", "x1", "50"],
    ]
    assert "mean = sum_f(score_f) / F" in str(result)


def test_coefficients_are_named_by_their_terms_even_if_those_are_as_many_as_the_classes():
    iris = load_dataset("iris", features=["Sepal.Length", "Sepal.Width"])
    result = explain_cv(LogisticRegression(), iris.X[50:], iris.y[50:], 2)
    names = [row[:2] for row in table(result, "One fold's estimates")]
    assert names[1:4] == [["intercept", ""], ["coef", "Sepal.Length"], ["coef", "Sepal.Width"]]
    assert ["standard_errors", "intercept"] in names


def test_leaving_one_iris_out_lists_the_three_misses():
    iris = load_dataset("iris")
    result = check(explain_cv(LDA(), iris.X, iris.y, "loo", lines=range(1, 151)))
    rows = step(result, "Held-out predictions")["blocks"][-1]["rows"]
    assert [row[1] for row in rows[1:]] == ["71", "84", "134"]
    assert "mean = 147 / 150 = 0.98" in str(result)
    assert "(10 of the 150 folds are shown.)" in prose(result)


@pytest.mark.parametrize("metric", ["log_loss", "auc"])
def test_probabilities_of_three_classes(metric):
    iris = load_dataset(sweep("iris_train", "iris"), features=sweep(["Petal.Width"], None))
    result = check(explain_cv(QDA(), iris.X, iris.y, seed=3, metric=metric))
    assert "shuffled (seed 3) and dealt, class by class, into 10 folds" in prose(result)


def test_a_class_that_lies_within_one_fold():
    result = check(explain_cv(KNNClassifier(1), range(5), list("aabbc"), "loo"))
    assert "Fold 5 holds every row of c" in prose(result)


def test_groups_stay_whole():
    result = check(explain_cv(KNNClassifier(1), X, Y, "loo", groups=list("ppppqqqq")))
    assert "form 2 groups" in prose(result)
    assert [row[:2] for row in table(result, "Folds")[1:]] == [["1", "0-3"], ["2", "4-7"]]


def test_repeats_are_averaged():
    each = [explain_cv(KNNRegressor(1), CITY, HIGHWAY, 2, seed).result for seed in (0, 1)]
    result = check(explain_cv(KNNRegressor(1), CITY, HIGHWAY, 2, repeats=2))
    for symbol, key in [("mean", "mean"), ("SE", "standard_error")]:
        average = (each[0][key] + each[1][key]) / 2
        assert values(result, "Over the repeats", symbol) == pytest.approx([average])


def test_exact_scores():
    result = explain_cv(KNNClassifier(1), X, Y, FOLDS, metric="sensitivity", exact=True)
    assert "mean = (2/3 + 1) / 2 = 5/6" in str(check(result))


def test_a_students_own_model_and_metric():
    class AlwaysB:
        def fit(self, X, y):
            return self

        def predict(self, X):
            return ["b"] * len(X)

    def misses(actual, predicted):
        return sum(a != p for a, p in zip(actual, predicted))

    assert values(check(explain_cv(AlwaysB(), X, Y, FOLDS, metric=misses)), "Scores", "score") == [
        1,
        2,
    ]
    assert check(explain_cv(KNNClassifier(1), X, Y, FOLDS, metric=misses)).result["scores"] == [
        1,
        1,
    ]


def test_a_tuned_threshold():
    # Nothing exceeds 1, so every row is then called a.
    result = check(explain_tune(KNNClassifier(1), {"threshold": [0.5, 1]}, X, Y, FOLDS))
    assert [row[:2] for row in table(result, "Candidates")[1:]] == [["0.5", "0.75"], ["1", "0.375"]]


def test_a_tie_goes_to_the_larger_value_and_a_refusal_cannot_win():
    # With one row out, three of its class are left: k = 1, 3 and 5 are always right, 7 never.
    rows, labels = [1, 2, 3, 4, 11, 12, 13, 14], list("aaaabbbb")
    result = check(explain_tune(KNNClassifier(), {"k": [1, 3, 5, 7, 9]}, rows, labels, "loo"))
    listed = table(result, "Candidates")
    assert [row[1] for row in listed[1:]] == ["1", "1", "1", "0", "-"]
    assert "3 candidates tie" in prose(result) and "k = 9 cannot win: k is 9" in prose(result)
    assert prose(result).endswith("Choose k = 5, and refit it on all 8 rows.")


def test_the_one_standard_error_rule():
    # Left out in turn, the cars are missed by 0 4 4 6 0 0 at k = 1, and 0 6 0 6 1.5 1.5 at k = 2.
    grid = {"k": [1, 2, 3]}
    result = check(explain_tune(KNNRegressor(), grid, CITY, HIGHWAY, "loo", 0, "mae", "one-se"))
    bar = 14 / 6 + math.sqrt((68 - 14**2 / 6) / 5 / 6)
    assert values(result, "Choice", "bar") == pytest.approx([bar])
    assert "is at k = 1." in prose(result) and result.result["best_params"] == {"k": 2}
    assert result.result["mean"] == pytest.approx(15 / 6)


def test_a_long_grid_keeps_the_chosen_candidate():
    iris = load_dataset("iris_train")
    grid = {"pooling": [i / 7 for i in range(8)], "shrinkage": [1, 0.9, 0.5, 0.1, 0]}
    result = check(explain_tune(RDA(), grid, iris.X, iris.y, folds=3))
    listed = [list(map(float, row[:2])) for row in table(result, "Candidates")[1:]]
    assert len(listed) == 30 and list(result.result["best_params"].values()) in listed


def test_a_grid_of_values_that_are_no_numbers():
    grid = {"priors": [None, {"a": 0.01, "b": 0.99}], "unbiased": [True]}
    result = check(explain_tune(LDA(), grid, X, Y, FOLDS))
    listed = table(result, "Candidates")
    assert [row[0] for row in listed[1:]] == ["None", "{'a': 0.01, 'b': 0.99}"]


def test_refusals_are_those_of_the_calls_explained():
    refused("bad-parameter", "cannot make 10 folds", explain_cv, LDA(), X, Y, 10)
    refused("too-few-rows", "in fold 1", explain_cv, QDA(), X, Y, FOLDS)
    refused("bad-parameter", "grid", explain_tune, RDA(), {}, X, Y, FOLDS)
