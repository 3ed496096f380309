"""Folds, splits, the conventions of cross-validation, and the textbook results on bundled data."""

import math
import pickle
import random
from collections import Counter
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from discrim_ref import (
    LDA,
    QDA,
    RDA,
    KNNClassifier,
    KNNRegressor,
    compare,
    confusion_matrix,
    cross_validate,
    evaluate,
    kfold,
    load_dataset,
    roc_curve,
    train_test_split,
    tune,
)
from discrim_ref.fast.metrics import hand_till_auc
from discrim_ref.inputs.checks import rows_by_label
from discrim_ref.maths import metrics as maths
from discrim_ref.models.answers import Answers
from discrim_ref.selection.metrics import METRICS, TABLE
from tests.support import assert_close, refused

IRIS = load_dataset("iris")
labels = st.lists(st.sampled_from("abc"), min_size=6, max_size=60)


def misses(predictions, y):
    return [i + 1 for i, (p, label) in enumerate(zip(predictions, y)) if p != label]


def test_textbook_iris_split():
    train, test = load_dataset("iris_train"), load_dataset("iris_test")
    for model, errors in [(LDA(), [2, 1]), (QDA(), [1, 4])]:
        model.fit(train.X, train.y)
        assert [len(misses(model.predict(part.X), part.y)) for part in (train, test)] == errors


def test_textbook_iris_axes():
    lda = LDA().fit(IRIS.X, IRIS.y)
    assert_close(
        [-a for a, _ in lda.scalings_], [0.829377642, 1.534473068, -2.201211656, -2.810460309], 1e-9
    )
    assert_close(lda.explained_variance_ratio_[0], 0.991212605, 1e-9)


def test_textbook_leave_one_out():
    lda, qda = (cross_validate(m, IRIS.X, IRIS.y, "loo") for m in (LDA(), QDA()))
    assert misses(lda.predictions, IRIS.y) == [71, 84, 134]
    assert misses(qda.predictions, IRIS.y) == [69, 71, 84, 134]
    assert_close(lda.probabilities[70][1], 0.174345350, 1e-9)
    penguins = load_dataset("penguins")
    means = [cross_validate(m, penguins.X, penguins.y, "loo").mean for m in (LDA(), QDA())]
    assert_close(means, [1 - 5 / 342, 1 - 4 / 342])


@given(labels, st.integers(2, 6), st.integers(0, 99))
def test_folds_are_even_overall_and_in_every_class(y, count, seed):
    folds = kfold(y, count, seed)
    for wanted in ("abc", "a", "b", "c"):
        sizes = Counter(f for f, label in zip(folds, y) if label in wanted)
        assert max(sizes[f] for f in range(count)) - min(sizes[f] for f in range(count)) <= 1
    assert kfold([-ord(label) for label in y], count, seed) == folds


@given(labels, st.sampled_from([0.25, 0.5]), st.integers(0, 99))
def test_the_split_is_a_stratified_partition(y, share, seed):
    train, test, y_train, y_test = train_test_split(range(len(y)), y, share, seed)
    assert sorted(train + test) == list(range(len(y))) and abs(len(test) - share * len(y)) <= 0.5
    assert [y[i] for i in train + test] == y_train + y_test
    for label in set(y):
        assert abs(y_test.count(label) - y.count(label) * len(test) / len(y)) <= 1


def test_seeds_shuffle():
    assert len({tuple(kfold(IRIS.y, seed=seed)) for seed in range(5)}) == 5


def test_a_class_missing_from_an_analysis_set():
    X, y = [1, 2, 3, 7, 8, 9, 20], list("aaabbbc")
    for model in (LDA(), LDA(priors=[0.25, 0.25, 0.5]), KNNClassifier(k=1)):
        result = cross_validate(model, X, y, [0, 1, 2, 0, 1, 2, 2])
        assert result.probabilities[6][2] == 0 and result.predictions[6] == "b"
        assert "fold 2" in result.notices[0] and "'c'" in result.notices[0]
    result = cross_validate(LDA(), X[3:], y[3:], "loo", metric="log_loss")
    assert result.probabilities[3] == [1, 0] and result.mean == math.inf


@pytest.mark.parametrize("folds", [5, "loo"])
def test_dropped_columns_are_reported(folds):
    X = [[*row, 0.1, i == 7] for i, row in enumerate(IRIS.X)]
    (notice,) = cross_validate(LDA(), X, IRIS.y, folds).notices
    assert notice.startswith("dropped 'x5' in every fold, and 'x6' in some folds")


def test_refusals():
    X, y = IRIS.X, IRIS.y
    for folds in (1, 151, 2.5, "ten", [0] * 150, True):
        refused("bad-parameter", [], cross_validate, LDA(), X, y, folds)
    refused("bad-shape", "folds", cross_validate, LDA(), X, y, [0, 1])
    refused("bad-parameter", "two classes", cross_validate, LDA(), X, y, "loo", metric="auc")
    refused("bad-parameter", "'accuracy'", cross_validate, LDA(), X, y, metric="acuracy")
    refused("bad-parameter", "'rmse'", cross_validate, KNNRegressor(), X, range(150), metric="auc")
    refused("too-few-rows", "in fold 1", cross_validate, QDA(), range(5), list("aabbb"), "loo")
    for grid in ({}, {"k": []}, {"k": 3}, {"kk": [1]}, {"k": [0, 1]}, {"k": [149, 150]}):
        refused("bad-parameter", [], tune, KNNClassifier(), grid, X, y)
    refused("too-large", [], tune, KNNClassifier(), {"k": range(1, 10**12)}, X, y)
    refused("bad-parameter", [], train_test_split, X, y, 1)


def test_a_candidate_that_cannot_be_fitted_cannot_win():
    X, y = [[1, 0], [2, 0], [4, 0], [3, 0], [7, 1], [8, 3], [9, 2], [6, 5]], list("aaaabbbb")
    tuning = tune(RDA(), {"pooling": [0, 0.5]}, X, y, folds=4)
    assert tuning.results[0][1].error.code == "singular-covariance"
    assert tuning.best_params == {"pooling": 0.5} and tuning.model.predict([[8, 2]]) == ["b"]


def test_rounding_does_not_break_a_tuning_tie():
    assert tune(KNNRegressor(), {"k": [1, 2, 3]}, range(8), [0.1] * 8, 2).best_params == {"k": 3}


def test_compare_never_looks_at_the_test_rows():
    first = compare(IRIS.X, IRIS.y)
    spoilt = [[9.0] * 4 if i in first.test_rows else row for i, row in enumerate(IRIS.X)]
    second = compare(spoilt, IRIS.y)
    assert [e.result.scores for e in second.entries] == [e.result.scores for e in first.entries]
    assert second.test.scores["accuracy"] < 0.4 < 0.9 < first.test.scores["accuracy"]
    assert first.chosen.result.mean == pytest.approx(max(e.result.mean or 0 for e in first.entries))


def test_metrics_by_hand():
    model = KNNClassifier(k=1).fit([0, 10], ["no", "yes"])
    result = evaluate(model, [1, 2, 3, 9, 4, 8], ["no", "no", "no", "no", "yes", "yes"])
    assert result.confusion == {"no": {"no": 3, "yes": 1}, "yes": {"no": 1, "yes": 1}}
    rates = {"sensitivity": 1 / 2, "specificity": 3 / 4, "precision": 1 / 2, "f1": 1 / 2}
    overall = {"accuracy": 4 / 6, "error_rate": 2 / 6, "auc": 5 / 8, "log_loss": math.inf}
    assert result.scores == {**rates, **overall, "balanced_accuracy": 5 / 8, "macro_f1": 5 / 8}
    assert evaluate(model, [1], ["no"]).scores["precision"] is None
    assert confusion_matrix(["a"], ["b"]) == {"a": {"a": 0, "b": 1}, "b": {"a": 0, "b": 0}}
    assert roc_curve([0, 1, 1], [0.2, 0.2, 0.7]) == [(0, 0), (0, 0.5), (1, 1)]
    numbers = evaluate(KNNRegressor(k=1).fit([0, 10], [1, 5]), [0, 0, 10, 10], [1, 3, 5, 7])
    assert_close(list(numbers.scores.values()), [math.sqrt(2), 1, 1 - 8 / 20, 2])


def test_a_row_for_each_class_and_the_macro_averages():
    """c is never predicted, so it has no precision. d is neither there nor predicted."""
    model = KNNClassifier(k=1).fit([0, 10, 20, 30], list("abcd"))
    result = evaluate(model, [0, 0, 10, 10, 10], list("aaabc"))
    assert result.by_class == {
        "a": {"sensitivity": 2 / 3, "specificity": 1, "precision": 1, "f1": 4 / 5},
        "b": {"sensitivity": 1, "specificity": 1 / 2, "precision": 1 / 3, "f1": 1 / 2},
        "c": {"sensitivity": 0, "specificity": 1, "precision": None, "f1": 0},
    }
    # The mean precision must not leave out class c, which is never predicted.
    assert_close(list(result.macro_averages.values()), [5 / 9, 5 / 6, None, 13 / 30])
    assert_close([result.scores["balanced_accuracy"], result.scores["macro_f1"]], [5 / 9, 13 / 30])


@given(st.lists(st.tuples(st.integers(0, 3), *[st.integers(0, 4)] * 4), min_size=2, max_size=40))
def test_the_quick_auc_counts_the_same_pairs(table):
    actual, scores = [row[0] for row in table], [row[1:] for row in table]
    assume(len(set(actual)) > 1)
    quick = hand_till_auc(rows_by_label(actual), list(zip(*scores)))
    assert_close(quick, maths.hand_till_auc(actual, scores))


def test_scoring_in_chunks_changes_nothing(monkeypatch):
    model, y = LDA().fit(IRIS.X, IRIS.y), [*IRIS.y[:-1], "rose"]
    whole = evaluate(model, IRIS.X, y, threshold=0.1)
    monkeypatch.setattr("discrim_ref.models.answers.CHUNK", 4 * 37)
    assert evaluate(model, IRIS.X, y, threshold=0.1).confusion == whole.confusion
    assert evaluate(model, list(IRIS.X), y, threshold=0.1).scores == pytest.approx(whole.scores)


@pytest.mark.parametrize(
    "metric", [metric for metric in TABLE if metric.by_row], ids=lambda m: m[0]
)
def test_leaving_one_out_scores_each_row_as_a_set_of_one(metric):
    X, y = [1, 2, 4, 7, 8, 9, 3], [0, 0, 0, 1, 1, 1, 1]
    model, folds = KNNRegressor(k=3) if metric.regression else LDA(), [3, 0, 6, 1, 5, 2, 4]
    expected = []
    for i in sorted(range(7), key=folds.__getitem__):
        fitted = model.copy().fit(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :])
        expected.append(evaluate(fitted, [X[i]], [y[i]]).scores[metric.name])
    assert_close(cross_validate(model, X, y, folds, metric=metric.name).scores, expected)


def test_repeats_are_the_seeds_in_turn_and_do_not_shrink_the_error():
    model = KNNClassifier(k=1)
    each = [cross_validate(model, IRIS.X, IRIS.y, 5, seed) for seed in (3, 4, 5)]
    result = cross_validate(model, IRIS.X, IRIS.y, 5, 3, repeats=3)
    assert result.scores == [score for one in each for score in one.scores]
    assert_close(result.mean, sum(result.scores) / 15)
    assert_close(result.standard_error, sum(one.standard_error for one in each) / 3)
    assert tune(model, {"k": [1]}, IRIS.X, IRIS.y, 5, 3, repeats=3).best.scores == result.scores
    assert len(compare(IRIS.X, IRIS.y, folds=3, repeats=2).baseline.result.scores) == 6
    for folds, repeats in [("loo", 2), (result.folds, 2), (5, 0)]:
        refused(
            "bad-parameter", "repeat", cross_validate, model, IRIS.X, IRIS.y, folds, repeats=repeats
        )
    refused("too-large", "repeats", cross_validate, model, IRIS.X, IRIS.y, repeats=10**9)


def test_thresholds_are_tuned_from_one_set_of_fits():
    fits = []

    class Counted(KNNClassifier):
        def fit(self, X, y):
            fits.append(self.k)
            return super().fit(X, y)

    X, y = IRIS.X[50:], IRIS.y[50:]
    grid, options = {"threshold": [0.1, 0.5, 0.9], "k": [3, 9]}, {"metric": "sensitivity"}
    tuning = tune(Counted(), grid, X, y, 4, **options)
    assert fits == [3] * 4 + [9] * 4 + [tuning.best_params["k"]]
    assert [tuple(p.values()) for p, _ in tuning.results] == list(product(*grid.values()))
    for params, result in tuning.results:
        model = KNNClassifier(params["k"])
        alone = cross_validate(model, X, y, 4, threshold=params["threshold"], **options)
        assert (result.scores, result.predictions) == (alone.scores, alone.predictions)
    assert tuning.model.threshold_ == tuning.best_params["threshold"] == 0.1
    refused(
        "bad-parameter", "every threshold", tune, LDA(), {"threshold": [0, 1]}, X, y, metric="auc"
    )
    refused("bad-parameter", "0 to 1", tune, LDA(), {"threshold": [2]}, X, y)
    refused("bad-parameter", "both", tune, LDA(), {"threshold": [1]}, X, y, threshold=0.5)


def test_compare_with_a_test_set_of_its_own():
    train, test = load_dataset("iris_train"), load_dataset("iris_test")
    result = compare(train.X, train.y, test=(test.X, test.y), k=[3], priors=[0.2, 0.3, 0.5])
    assert (len(result.train_rows), result.test_rows, result.test.rows) == (75, [], 75)
    assert result.test.scores["accuracy"] == result.model.score(test.X, test.y)
    params = [entry.model.get_params() for entry in result.entries]
    assert {p["k"] for p in params if "k" in p} == {3}
    assert all(p["priors"] == [0.2, 0.3, 0.5] for p in params if "priors" in p)


def test_results_can_be_pickled():
    result = compare(IRIS.X, IRIS.y, threshold=0.2, progress=lambda task, done: None)
    again = pickle.loads(pickle.dumps(result))
    assert str(again) == str(result)
    for before, after in zip(result.entries, again.entries):
        assert after.result.predictions == before.result.predictions
        assert after.result.probabilities == before.result.probabilities


def test_a_leak_is_the_most_telling_predictor():
    rng = random.Random(0)
    X = [[rng.gauss(0, 1) for _ in range(4)] for _ in range(3000)]
    for model, y in [
        (LDA(), [row[2] > 0 for row in X]),
        (KNNRegressor(), [abs(row[2]) for row in X]),
    ]:
        (first, share), (_, second), _ = cross_validate(model, X, y, 2).telling
        assert first == "x3" and share > 0.9 and second < 0.02


def test_a_class_without_rows_is_left_out_of_the_mean_sensitivity():
    result = evaluate(KNNClassifier(k=1).fit([0, 10, 20], list("abc")), [0, 10, 20], list("abb"))
    assert_close(list(result.macro_averages.values()), [3 / 4, 8 / 9, 2 / 3, 5 / 9])


def test_regression_takes_no_threshold():
    model = KNNRegressor(k=1).fit([1, 2], [1, 2])
    for decision in {"threshold": 0.3}, {"positive": 1}:
        refused("bad-parameter", "regression", evaluate, model, [1, 2], [1, 2], **decision)


def test_a_threshold_set_on_the_model_is_cross_validated():
    X, y = [1, 2, 3, 4, 6, 7, 8, 9], list("aaaabbbb")
    model = KNNClassifier(k=5).fit(X, y).set_threshold(0.99, "a")  # no five neighbours agree
    assert cross_validate(model, X, y, "loo").predictions == ["b"] * 8
    assert cross_validate(model, X, y, "loo", threshold=0.01).predictions == ["a"] * 8
    assert tune(model, {"k": [5]}, X, y, "loo").model.predict(X) == ["b"] * 8
    assert tune(model, {"threshold": [0.01]}, X, y, "loo").best.predictions == ["a"] * 8


@pytest.mark.parametrize("K", [2, 3])
def test_the_auc_does_not_rank_rounding_errors(K):
    """Each class's row has the same probabilities on paper."""
    rows = [[0.1 + 0.2 if k == c else 0.3 for c in range(K - 1)] for k in range(K)]
    rows = [[*row, 1 - sum(row)] for row in rows]
    answers = Answers([0] * K, range(K), lambda: rows)
    assert METRICS["auc"].compute(range(K), answers, None) == pytest.approx(0.5)
