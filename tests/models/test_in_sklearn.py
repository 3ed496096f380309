"""The models inside scikit-learn's tools. CI runs this file with 1.5 and with the newest release.

Both versions' `lsqr` solver divides by n, so it stands in for `LDA(unbiased=False)` as the peer.
"""

import pickle
from importlib.util import find_spec

import pytest

from discrim_ref import (
    LDA,
    KNNClassifier,
    KNNRegressor,
    cross_validate,
    evaluate,
    load,
    load_dataset,
    save,
    tune,
)
from discrim_ref.models import MODELS
from tests.needs import need
from tests.support import assert_close, make

need(find_spec("sklearn"), "scikit-learn is not installed")

import numpy as np
from sklearn import config_context, metrics, model_selection
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

IRIS = load_dataset("iris")
X, y = np.array(list(IRIS.X)), np.array(IRIS.y)
VERSICOLOR = (y == "versicolor") * 1
FOLDS = np.arange(150) % 5


class Peer(LinearDiscriminantAnalysis):
    """Without `decision_function`, so that the tools use its probabilities, as they do ours."""

    decision_function = property()

    def __init__(self):
        super().__init__(solver="lsqr")

    def predict_proba(self, X):
        scores = np.asarray(X) @ self.coef_.T + self.intercept_
        scores = np.hstack([0 * scores, scores]) if scores.shape[1] == 1 else scores
        joint = np.exp(scores - scores.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def assert_as_the_peer(job):
    assert_close(job(LDA(unbiased=False)).tolist(), job(Peer()).tolist(), 1e-6)


@pytest.mark.parametrize("name", MODELS)
def test_a_clone_is_of_the_right_kind_and_arrays_give_arrays(name):
    model, predicts_numbers = make(name), name in ("knn-regression", "linear")
    assert clone(model).get_params() == model.get_params()
    assert is_regressor(model) == predicts_numbers != is_classifier(model)
    assert clone(model).fit(X, VERSICOLOR).predict(X).shape == (150,)
    assert model.fit(X, VERSICOLOR).predict(X).shape == (150,)
    assert type(clone(model).fit(X, VERSICOLOR).predict(X.tolist())) is list


def test_folds_are_stratified():
    assert_as_the_peer(lambda model: cross_val_score(model, X, y, cv=3))


@pytest.mark.parametrize("scoring", [None, "f1", "roc_auc", "neg_log_loss", "average_precision"])
def test_scorers_for_two_classes(scoring):
    assert_as_the_peer(
        lambda m: cross_val_score(m, X, VERSICOLOR, scoring=scoring, error_score="raise")
    )


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_cross_val_predict(method):
    assert_as_the_peer(lambda model: model_selection.cross_val_predict(model, X, y, method=method))


@pytest.mark.parametrize(
    "around",
    [
        CalibratedClassifierCV,
        OneVsRestClassifier,
        lambda model: StackingClassifier([("lda", model)]),
        lambda model: VotingClassifier([("lda", model)], voting="soft"),
    ],
    ids=["calibration", "one-vs-rest", "stacking", "voting"],
)
def test_ensembles(around):
    assert_as_the_peer(lambda model: around(model).fit(X, y).predict_proba(X))


def test_threshold_tuning():
    tuned = model_selection.TunedThresholdClassifierCV
    assert_as_the_peer(lambda model: tuned(model).fit(X, VERSICOLOR).best_threshold_)


def test_pipeline_and_grid_search(tmp_path):
    pipeline = make_pipeline(StandardScaler(), LDA(), KNNClassifier())
    assert cross_val_score(pipeline, X, y, error_score="raise").mean() > 0.95
    grid = {"k": np.arange(1, 9)}
    search = GridSearchCV(KNNClassifier(), grid, cv=PredefinedSplit(FOLDS)).fit(X, y)
    means = [result.mean for _, result in tune(KNNClassifier(), grid, X, y, FOLDS).results]
    assert_close(means, list(search.cv_results_["mean_test_score"]))
    predictions = search.predict(X).tolist()
    assert pickle.loads(pickle.dumps(search)).predict(X).tolist() == predictions
    save(search.best_estimator_, tmp_path / "m.json")
    assert load(tmp_path / "m.json").predict(X).tolist() == predictions
    assert evaluate(search.best_estimator_, X, y).scores["accuracy"] == search.score(X, y)


def test_regression():
    sizes, width = X[:, :3], X[:, 3]
    theirs = cross_val_score(KNNRegressor(), sizes, width, cv=PredefinedSplit(FOLDS))
    ours = cross_validate(KNNRegressor(), sizes, width, FOLDS, metric="r2")
    assert_close(ours.scores, list(theirs))


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def test_a_pipeline_does_not_clone_its_last_step():
    auc = metrics.get_scorer("roc_auc")
    assert_as_the_peer(lambda model: scaled(model).fit(X, VERSICOLOR).predict_proba(X)[:, 1])
    assert_as_the_peer(lambda m: np.array([auc(scaled(m).fit(X, VERSICOLOR), X, VERSICOLOR)]))


@pytest.mark.filterwarnings("ignore:A column-vector y")
def test_a_target_of_one_column():
    assert_as_the_peer(lambda model: scaled(model).fit(X, y[:, None]).predict_proba(X))


def test_metadata_routing():
    with config_context(enable_metadata_routing=True):
        assert_as_the_peer(lambda m: cross_val_score(scaled(m), X, y, error_score="raise"))


def test_output_as_frames():
    assert_as_the_peer(
        lambda m: scaled(m).set_output(transform="pandas").fit(X, y).predict_proba(X)
    )
    pipeline = clone(scaled(LDA()).set_output(transform="pandas"))
    projected = pipeline.fit_transform(X, y)
    assert list(projected.columns) == list(pipeline.get_feature_names_out()) == ["lda0", "lda1"]
    assert_close(projected.to_numpy().tolist(), scaled(LDA()).fit_transform(X, y).tolist())
