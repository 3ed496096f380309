"""What holds for every model as a Python object, whatever it computes."""

import pickle
from copy import deepcopy

import pytest

from discrim_ref import LDA, QDA, KNNClassifier, NaiveBayes, cross_validate
from discrim_ref.inputs.parameters import Parameter, share
from discrim_ref.models import MODELS
from tests.support import assert_close, make, refused

X, Y = [[1, 7], [2, 7], [5, 7], [3, 7], [6, 7], [9, 7]], [0, 0, 0, 1, 1, 1]
ATTRIBUTES = """classes_ priors_ counts_ means_ covariance_ covariances_ variances_ shares_
    scalings_ explained_variance_ratio_ dropped_ predictors_ coef_ intercept_ standard_errors_
    steps_ z_values_ t_values_ p_values_ scales_ y_"""
METHODS = """predict predict_proba predict_log_proba discriminant_scores log_joint transform
    log_odds kneighbors predict_fractions"""


def results(model):
    found = [getattr(model, name, None) for name in ATTRIBUTES.split()]
    found += [getattr(model, name)(X) for name in METHODS.split() if hasattr(model, name)]
    answers = model.answers(X)
    return [*found, answers.classes, answers.predictions, answers.probabilities, model.estimates()]


def empty(value):
    if isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            empty(item)
        value.clear()


@pytest.mark.parametrize("name", MODELS)
def test_changing_a_result_never_changes_the_model(name):
    model = make(name).fit(X, Y)
    before = deepcopy(results(model))
    empty(results(model))
    assert results(model) == before


@pytest.mark.parametrize("name", MODELS)
def test_every_method_needs_a_fit(name):
    for method in METHODS.split():
        if hasattr(make(name), method):
            refused("not-fitted", "call fit", getattr(make(name), method), X)


@pytest.mark.parametrize("model", [LDA, KNNClassifier])
def test_data_given_to_the_constructor(model):
    refused("bad-parameter", "().fit(X, y)", model(X, Y).predict, X)
    refused("bad-parameter", "().fit(X, y)", model(X, Y).fit, X, Y)
    with pytest.raises(TypeError, match=r"fit\(X, y\)"):
        NaiveBayes(X, Y)


def test_a_subclass_adds_to_its_parents_parameters():
    class Cautious(LDA):
        doubt = Parameter(0.1, share, "how much to doubt")

    model = Cautious(unbiased=False, doubt=0.5).fit([0, 2, 10, 12], list("aabb"))
    assert model.get_params() == {"priors": None, "unbiased": False, "doubt": 0.5}
    assert model.covariance_ == [[1]]


def test_given_lists_follow_the_classes_as_written():
    """ISLR's dividend exercise: P(yes) = 0.752."""
    priors, means = {"yes": 0.8, "no": 0.2}, {"yes": 10, "no": 0}
    for model in (
        LDA.given(priors, [10, 0], 36),
        LDA.given([0.8, 0.2], means, 36),
        QDA.given(priors, [10, 0], [36, 36]),
        LDA.given(priors, {"no": 0, "yes": 10}, 36),
    ):
        assert model.classes_ == ["no", "yes"]
        assert_close(model.predict_proba([4])[0][1], 0.7518525, 1e-7)
    assert QDA.given(priors, means, [1, 4]).covariances_ == [[[4]], [[1]]]
    refused("bad-parameter", "two orders", QDA.given, priors, {"no": 0, "yes": 10}, [1, 4])


@pytest.mark.parametrize("name", MODELS)
def test_a_cross_validation_can_be_pickled(name):
    result = cross_validate(make(name), X * 3, Y * 3, [0] * 6 + [1] * 6 + [2] * 6)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.predictions, copy.probabilities) == (result.predictions, result.probabilities)
