"""Folds, splits, the conventions of cross-validation, and the textbook results on bundled data."""

import math
from collections import Counter

import pytest
from hypothesis import given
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
    always, once = cross_validate(LDA(), X, IRIS.y, folds).notices
    count = 150 if folds == "loo" else folds
    assert always.startswith(f"column 4 was dropped in {count} of {count} folds")
    assert once.startswith(f"column 5 was dropped in 1 of {count} folds")


def test_refusals():
    X, y = IRIS.X, IRIS.y
    for folds in (1, 151, 2.5, "ten", [0] * 150, True):
        refused("bad-parameter", [], cross_validate, LDA(), X, y, folds)
    refused("bad-shape", "folds", cross_validate, LDA(), X, y, [0, 1])
    refused("bad-parameter", "two classes", cross_validate, LDA(), X, y, "loo", metric="auc")
    refused("bad-parameter", "'accuracy'", cross_validate, LDA(), X, y, metric="acuracy")
    refused("bad-parameter", "'rmse'", cross_validate, KNNRegressor(), X, range(150), metric="auc")
    refused("too-few-rows", "in fold 0", cross_validate, QDA(), range(5), list("aabbb"), "loo")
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


def test_the_baseline_is_refitted_in_each_fold():
    y = [1.0, 2.0, 6.0, 50.0]
    result = compare(range(4), y, regression=True, folds="loo")
    train = [y[i] for i in result.train_rows]
    assert result.baseline.result.predictions == [(sum(train) - v) / 2 for v in train]
    result = compare(range(8), list("aaaabbbb"), folds="loo")
    assert result.baseline.result.mean == 0  # leaving a row out makes its class the rarer


def test_metrics_by_hand():
    model = KNNClassifier(k=1).fit([0, 10], ["no", "yes"])
    result = evaluate(model, [1, 2, 3, 9, 4, 8], ["no", "no", "no", "no", "yes", "yes"])
    assert result.confusion == {"no": {"no": 3, "yes": 1}, "yes": {"no": 1, "yes": 1}}
    assert list(result.scores.values()) == [
        4 / 6,
        2 / 6,
        1 / 2,
        3 / 4,
        1 / 2,
        1 / 2,
        5 / 8,
        math.inf,
    ]
    assert evaluate(model, [1], ["no"]).scores["precision"] is None
    assert confusion_matrix(["a"], ["b"]) == {"a": {"a": 0, "b": 1}, "b": {"a": 0, "b": 0}}
    assert roc_curve([0, 1, 1], [0.2, 0.2, 0.7]) == [(0, 0), (0, 0.5), (1, 1)]
