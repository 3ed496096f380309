"""Cross-validation and tuning equal refitting by hand, whichever shortcut they take."""

import math
import random

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from discrim_ref import LDA, QDA, cross_validate, kfold, load_dataset, tune
from discrim_ref.inputs.frame import Frame
from discrim_ref.selection.plan import Plan
from tests import oracle
from tests.needs import sweep
from tests.support import assert_close, attempt, gaussian_models, make, problems, refused

some_folds = st.sampled_from([2, 3, 4, "loo", "loo"])


def by_hand(name, params, X, y, folds):
    """Each row's prediction and probabilities, from nothing but fit and predict."""
    predictions, probabilities = [], []
    for row, fold in zip(X, folds):
        X_train = [r for r, f in zip(X, folds) if f != fold]
        y_train = [label for label, f in zip(y, folds) if f != fold]
        if len(set(y_train)) == 1:
            reject()
        model = make(name, **params).fit(X_train, y_train)
        predictions += model.predict([row])
        if name not in ("knn-regression", "linear"):
            shares = dict(zip(model.classes_, model.predict_proba([row])[0]))
            probabilities.append([shares.get(label, 0) for label in sorted(set(y))])
    return predictions, probabilities


def check(name, params, X, y, folds):
    folds = kfold(y, folds)
    expected = attempt(by_hand, name, params, X, y, folds)
    result = attempt(cross_validate, make(name, **params), X, y, folds)
    if isinstance(expected, str) or isinstance(result, str):
        assert isinstance(expected, str) and isinstance(result, str)
        return
    assert_close(result.predictions, expected[0])
    assert_close(result.probabilities or [], expected[1], 1e-9)


@given(gaussian_models, problems(rows=(8, 40)), some_folds)
def test_merging_and_downdating(model, problem, folds):
    check(*model, problem.X, problem.y, folds)


@given(gaussian_models, problems(rows=(20, 30), kinds=["plain"]), st.sampled_from([1e3, 1e9]))
def test_leaving_out_an_outlier_or_the_only_row_with_a_level(model, problem, outlier):
    X, y = problem.X, problem.y
    check(*model, [[outlier, *X[0][1:]], *X[1:]], y, "loo")
    check(*model, [[*row, float(i == 3)] for i, row in enumerate(X)], y, "loo")


@given(problems(classes=(2, 2), rows=(20, 40), kinds=["plain", "timestamps"]))
def test_logistic(problem):
    check("logistic", {"ridge": 0.5}, problem.X, problem.y, 3)


@given(problems(rows=(12, sweep(18, 40))), some_folds, st.booleans(), st.booleans(), st.booleans())
def test_tuning_k_matches_the_oracle(problem, folds, standardize, regression, one_se):
    X, y = problem.X, [ord(c) / 10 for c in problem.y] if regression else problem.y
    name, metric = ("knn-regression", "mae") if regression else ("knn", "accuracy")
    folds, grid, rule = (
        kfold(y, folds),
        {"k": [5, 1, 2, 3, 4, 6, 99]},
        "one-se" if one_se else "best",
    )
    ours = tune(make(name, standardize=standardize), grid, X, y, folds, metric=metric, rule=rule)
    exact = oracle.tune(name, {"standardize": standardize}, grid, X, y, folds, metric, rule)
    assert_close([result.mean for _, result in ours.results], exact["means"])
    assert ours.best_params == exact["best_params"]
    assert ours.results[-1][1].error.code == "bad-parameter"


@pytest.mark.parametrize("model, right", [(LDA, 147), (QDA, 146)])
def test_leave_one_out_makes_one_fit(model, right, monkeypatch):
    iris, fits = load_dataset("iris"), []
    set_fit = model._set_fit
    monkeypatch.setattr(model, "_set_fit", lambda *args: fits.append(1) or set_fit(*args))
    assert math.isclose(cross_validate(model(), iris.X, iris.y, "loo").mean, right / 150)
    assert len(fits) == 1


@pytest.mark.parametrize("name", ["lda", "rda", "naive-bayes", "logistic", "linear", "knn"])
@pytest.mark.parametrize("folds", [5, "loo"])
def test_a_shortcut_refits_no_fold_of_an_ordinary_table(name, folds, monkeypatch):
    rng = random.Random(0)
    X, y = [[rng.gauss(i % 2, 1), rng.random()] for i in range(40)], [i % 2 for i in range(40)]
    expected = by_hand(name, {}, X, y, kfold(y, folds, stratify=name != "linear"))[0]
    monkeypatch.setattr(Plan, "refit", None)
    assert_close(cross_validate(make(name), X, y, folds).predictions, expected, 1e-10)


@pytest.mark.parametrize("name", ["lda", "naive-bayes"])
def test_given_priors_are_rescaled_where_a_fold_holds_a_whole_class(name):
    """Without the first fold, a and b lie evenly about 5, so their priors are the posteriors."""
    X, y, folds = [5, 6, 0, 2, 8, 10, 1, 9], list("ccaabbab"), [0, 0, 1, 2, 2, 1, 3, 3]
    result = cross_validate(make(name, priors=[0.1, 0.3, 0.6]), X, y, folds)
    assert_close(result.probabilities[0], [0.25, 0.75, 0])


def test_a_refusal_in_a_fold_names_the_users_column():
    class Subclass(QDA):
        pass

    X = Frame([[1.0, 2, 4, 7] * 4, list("uuvv" * 2 + "u" * 8)], ["x", "site"], {"site": ["u", "v"]})
    for model in QDA(), Subclass():
        words = ["leave out 'site'", "(in fold 1)"]
        refused("singular-covariance", words, cross_validate, model, X, list("a" * 8 + "b" * 8), 4)


def test_a_subclass_is_really_refitted():
    sizes = []

    class Watched(LDA):
        def fit(self, X, y):
            sizes.append(len(X))
            return super().fit(X, y)

    cross_validate(Watched(), range(12), list("ab" * 6), folds=3)
    assert sizes == [8, 8, 8]


@given(problems(rows=(8, 12)))
def test_counting(problem):
    check("counting", {}, problem.X * 2, problem.y + problem.y[::-1], "loo")


CLASSIFIERS = ["lda", "qda", "rda", "naive-bayes", "logistic", "knn"]


def with_gaps(n, digits, classify):
    rng = random.Random(n)
    y = [i % 3 for i in range(n)]
    numbers = [
        [None if rng.random() < 0.1 else round(rng.gauss(c, 1.5), digits) for c in y] for _ in "ab"
    ]
    site = rng.choices("uv", k=n)
    X = Frame([*numbers, site], ["a", "b", "site"], {"site": ["u", "v"]}, fill=True)
    return X, y if classify else [c + rng.random() for c in y]


@pytest.mark.parametrize("name", [*CLASSIFIERS, "linear", "knn-regression"])
@pytest.mark.parametrize("folds, digits", [("loo", 3), ("loo", 0), (4, 3), (4, 0)])
def test_folds_that_share_their_medians(name, folds, digits):
    """A fit to a frame learns its own medians, which is the definition."""
    X, y = with_gaps(45, digits, name in CLASSIFIERS)
    model = make(name, **({"ridge": 0.5} if name == "logistic" else {}))
    result = cross_validate(model, X, y, folds)
    for fold in set(result.folds):
        rest = [i for i, f in enumerate(result.folds) if f != fold]
        held = [i for i, f in enumerate(result.folds) if f == fold]
        fitted = model.fit(X.take(rest), [y[i] for i in rest])
        assert_close([result.predictions[i] for i in held], fitted.predict(X.take(held)), 1e-9)
        if name in CLASSIFIERS:
            ours = [result.probabilities[i] for i in held]
            assert_close(ours, fitted.predict_proba(X.take(held)), 1e-9)


def test_leave_one_out_fits_once_for_each_set_of_medians(monkeypatch):
    """In each of two columns, the cell left out is below, at or above the middle, or missing."""
    fits, set_fit = [], LDA._set_fit
    monkeypatch.setattr(LDA, "_set_fit", lambda *args: fits.append(1) or set_fit(*args))
    cross_validate(LDA(), *with_gaps(300, 5, classify=True), "loo")
    assert 4 <= len(fits) <= 16
