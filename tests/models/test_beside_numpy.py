"""Arrays, frames and scikit-learn's tools, against the real things."""

import pickle
from importlib.util import find_spec

import pytest

from discrim_ref import (
    LDA,
    QDA,
    KNNClassifier,
    KNNRegressor,
    cross_validate,
    load_dataset,
    train_test_split,
    tune,
)
from discrim_ref.models import MODELS
from tests.needs import need
from tests.support import SETS, assert_close, make, refused

need(find_spec("sklearn") and find_spec("pandas"), "scikit-learn and pandas are not installed")

import numpy as np
import pandas as pd
from sklearn import discriminant_analysis
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

IRIS = pd.read_csv(SETS / "iris.csv")
X, y = IRIS.iloc[:, :4], IRIS.Species
ROWS = X.to_numpy().tolist()
FOLDS = np.arange(150) % 5


def test_arrays_and_frames_give_plain_python_results():
    expected = LDA().fit(ROWS, list(y)).predict_proba(ROWS)
    for table, labels in [
        (X, y),
        (X.to_numpy(), y.to_numpy()),
        (list(X.to_numpy()), list(np.array(list(y)))),
    ]:
        model = LDA().fit(table, labels)
        assert model.predict_proba(table) == expected
        assert type(model.classes_) is list and type(model.predict(table)[0]) is str
    assert LDA().fit(X["Petal.Length"], y).predict(np.array([1.5], "float32")) == ["setosa"]
    assert KNNClassifier(k=np.int64(1), standardize=np.True_).fit(X, y).score(X, y) == 1


def test_a_frame_is_matched_by_name():
    model = QDA().fit(X, y)
    assert model.predict_proba(IRIS.iloc[:, ::-1]) == model.predict_proba(X)
    refused("bad-shape", "'Petal.Width'", model.predict, X.iloc[:, :3])
    refused("bad-shape", "more than one", LDA().fit, pd.concat([X, X], axis=1), y)
    refused("bad-value", "'Species'", LDA().fit, IRIS, y)
    X_train, X_test, y_train, _ = train_test_split(X, y)
    assert list(X_test.columns) == list(X.columns) and list(y[X_train.index]) == y_train


def test_a_model_from_a_file_takes_a_frame_with_text():
    data = load_dataset("penguins", features=["sex", "bill_length_mm"])
    model = LDA().fit(data.X, data.y)
    assert model.predict(pd.read_csv(SETS / "penguins.csv").dropna()) == model.predict(data.X)


@pytest.mark.parametrize("hole", [np.nan, None, pd.NA, pd.NaT])
def test_missing_values(hole):
    refused("bad-value", "row 1", LDA().fit, pd.DataFrame({"x": [1, hole, 3]}), list("aab"))
    refused("bad-value", "row 1", LDA().fit, [1, 2, 3], pd.Series(["a", hole, "b"], dtype=object))


@pytest.mark.parametrize("name", MODELS)
def test_clone(name):
    model = make(name)
    assert clone(model).get_params() == model.get_params()
    assert is_regressor(model) == (name == "knn-regression") != is_classifier(model)


@pytest.mark.parametrize("scoring", [None, "f1", "roc_auc", "neg_log_loss", "average_precision"])
def test_scorers_for_two_classes(scoring):
    theirs = discriminant_analysis.LinearDiscriminantAnalysis()
    scores = [
        cross_val_score(
            m, X, (y == "versicolor") * 1, scoring=scoring, error_score="raise"
        ).tolist()
        for m in (LDA(unbiased=False), theirs)
    ]
    assert_close(*scores, 1e-9)


def test_pipeline_and_grid_search():
    pipeline = make_pipeline(StandardScaler(), LDA(), KNNClassifier())
    assert cross_val_score(pipeline, X, y, error_score="raise").mean() > 0.95
    search = GridSearchCV(KNNClassifier(), {"k": np.arange(1, 9)}, cv=PredefinedSplit(FOLDS)).fit(
        X, y
    )
    ours = tune(KNNClassifier(), {"k": np.arange(1, 9)}, X, y, FOLDS)
    assert_close(
        [result.mean for _, result in ours.results], list(search.cv_results_["mean_test_score"])
    )
    assert pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)


def test_regression():
    sizes, width = X.iloc[:, :3], X.iloc[:, 3]
    theirs = cross_val_score(KNNRegressor(), sizes, width, cv=PredefinedSplit(FOLDS), scoring="r2")
    assert_close(
        cross_validate(KNNRegressor(), sizes, width, FOLDS, metric="r2").scores, list(theirs)
    )
