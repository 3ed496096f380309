"""A step cites the functions that produced its numbers: spoil any of them, and the step changes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import partial
from types import FunctionType, ModuleType

import pytest

import discrim_ref as d
from discrim_ref.maths import estimates, knn, lda, probability
from discrim_ref.models import MODELS
from discrim_ref.models.answers import Answers
from discrim_ref.models.base import Classifier
from discrim_ref.models.reference import by_scores
from discrim_ref.selection.metrics import METRICS
from tests.needs import sweep
from tests.teach.test_explain_text import check, prose, step, table, values

X1 = [[1], [2], [4], [7], [8], [3], [6], [9], [11], [12], [15], [5]]
X2 = [[x, z] for [x], z in zip(X1, [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])]
Y, THREE = list("aaaaabbbbbbb"), list("aabcabbccbca")
NUMBERS = [2, 3, 3, 9, 7, 4, 8, 9, 15, 11, 19, 4]
WET = [[x, "wet" if z > 3 else "dry"] for x, z in X2]
FOLDS = [0, 1] * 6
FEW = sweep(slice(3, 7), slice(None))  # rows for Newton's method, which is slow in Decimals
CASES = {
    "counting": partial(d.explain, d.CountingBayes(), [row[1:] for row in WET], Y, "wet"),
    "lda": partial(d.explain, d.LDA(), X1, Y, 8),
    "lda, several": partial(d.explain, d.LDA(unbiased=False), X2, Y, [6, 4]),
    "lda, no rows": lambda: d.explain(d.LDA.given([0.5, 0.5], [1, 5], 4), at=2),
    "qda": partial(d.explain, d.QDA(), X1, Y, 8, threshold=0.3),
    "qda, several": partial(d.explain, d.QDA(), X2, THREE, [6, 4]),
    "rda": lambda: d.explain(d.RDA(0.5, 0.25, standardize=True), X2, Y, [6, 4]),
    "naive-bayes": partial(d.explain, d.NaiveBayes(), WET, Y, [6, "wet"]),
    "logistic": partial(d.explain, d.LogisticRegression(1, standardize=True), X1[FEW], Y[FEW], 8),
    "logistic, plain": partial(d.explain, d.LogisticRegression(), X1[2:7], Y[2:7], 8),
    "linear": partial(d.explain, d.LinearRegression(), X2, NUMBERS, [6, 4]),
    "knn": partial(d.explain, d.KNNClassifier(3, True, "distance"), X2, Y, [6, 4]),
    "knn-regression": partial(d.explain, d.KNNRegressor(3), X2, NUMBERS, [6, 4]),
    "cv": partial(d.explain_cv, d.KNNClassifier(1), X1, Y, 3, repeats=2),
    "tune": partial(d.explain_tune, d.KNNRegressor(), {"k": [1, 2]}, X1, NUMBERS, FOLDS),
}
if sweep(False, True):
    CASES["logistic, three"] = partial(d.explain, d.LogisticRegression(), X1, THREE, 8)
for name, metric in METRICS.items():
    problem = (d.KNNRegressor(1), X1, NUMBERS) if metric.regression else (d.LDA(), X1, Y)
    CASES[name] = partial(d.explain_cv, *problem, FOLDS, metric=name)
CALL = {}


def stand_in(*args, **keywords):
    """It runs with the globals of the function that it replaces."""
    import sys

    return sys.modules["tests.teach.test_explain_citations"].CALL["now"](*args, **keywords)


@contextmanager
def replaced(function, change):
    """Wherever the function has been imported to, its result goes through `change`."""
    code = function.__code__
    original = FunctionType(code, function.__globals__, None, function.__defaults__)
    CALL["now"] = lambda *args, **keywords: change(original(*args, **keywords))
    function.__code__ = stand_in.__code__
    try:
        yield
    finally:
        function.__code__ = code


def spoilt(value):
    if isinstance(value, (Fraction, Decimal, float)):
        return value * 999_997 / 1_000_000  # enough to show, and too little to derail Newton
    if isinstance(value, str):
        return "a" if value == "b" else "b"
    if isinstance(value, int):
        return int(not value)
    if isinstance(value, Answers):
        return Answers(spoilt(value.predictions))
    if isinstance(value, dict):
        return {key: spoilt(item) for key, item in value.items()}
    if hasattr(value, "_fields"):
        field = next(name for name in value._fields if name != "classes")
        return value._replace(**{field: spoilt(getattr(value, field))})
    if isinstance(value, Iterator):
        return map(spoilt, value)
    if value and all(isinstance(item, int) for item in value) and any(value):  # rows or folds
        return [*value[1:], value[0]]
    return [item if item == 0 else spoilt(item) for item in value] if value else value


def test_every_model_has_a_case():
    assert set(MODELS) <= set(CASES)


@pytest.mark.parametrize("case", CASES)
def test_each_cited_function_changes_its_step(case):
    honest = check(CASES[case]())
    cited = [(one.title, function) for one in honest.steps for function in one.functions]
    if case in METRICS:
        cited = [("Scores", METRICS[case].function)]
        assert step(honest, "Scores")["functions"][0].endswith(cited[0][1].__qualname__)
    elif case != "lda, no rows":
        assert all(one.functions for one in honest.steps[1:])
    for title, function in cited:
        assert function.__module__.startswith("discrim_ref.maths.") or function is Answers.cut_off
        if function.__name__ == "cross_validate" and title.startswith("Held-out"):
            continue  # the next test sees to it: its predictions are not its result
        with replaced(function, spoilt):
            changed = CASES[case]()
        assert step(changed, title)["blocks"] != step(honest, title)["blocks"], (title, function)


def test_the_held_out_predictions_are_those_of_the_loop_in_maths(monkeypatch):
    def leaky(fold_of, fold):
        return range(len(fold_of)), [i for i, f in enumerate(fold_of) if f == fold]

    problem = d.KNNRegressor(1), X1, NUMBERS, FOLDS
    assert d.explain_cv(*problem).result["predictions"] != NUMBERS
    monkeypatch.setattr("discrim_ref.maths.cross_validation.split", leaky)
    result = d.explain_cv(*problem)
    assert [int(row[-1]) for row in table(result, "Held-out predictions")[1:7]] == NUMBERS[::2]
    assert result.result["predictions"] == NUMBERS and result.result["mean"] == 0


def test_another_distance_in_maths_changes_the_prediction(monkeypatch):
    X, y = [[2, 2], [3, 0], [2, 2], [3, 0]], ["a", "b", "a", "b"]  # 8 < 9, but 2 + 2 > 3
    assert d.explain(d.KNNClassifier(1), X, y, [0, 0]).result["prediction"] == "a"
    monkeypatch.setattr(
        knn, "squared_distance", lambda a, b: sum(abs(i - j) for i, j in zip(a, b)) ** 2
    )
    assert prose(d.explain(d.KNNClassifier(1), X, y, [0, 0])).endswith("Predict b.")


def test_other_scores_in_maths_change_cross_validation_and_tuning():
    X, y, grid = [1, 2, 3, 4, 11, 12, 13, 14], list("aaaabbbb"), {"unbiased": [True]}
    with replaced(lda.scores, lambda scores: scores[::-1]):
        assert d.explain_cv(d.LDA(), X, y, 2).result["mean"] == 0
        assert table(d.explain_tune(d.LDA(), grid, X, y, 2), "Candidates")[1][1] == "0"


@pytest.mark.parametrize(("copies", "divisor"), [(1, 8), (50, 498)])
def test_another_divisor_in_maths_is_pointed_out(copies, divisor):
    """The cars' squared deviations add up to 475/12."""
    X, y = [20, 16, 19, 16, 32, 27, 29, 28, 28, 25] * copies, list("aaaabbbbbb") * copies
    with replaced(estimates.pooled_covariance, lambda S: [[S[0][0] * divisor / len(X)]]):
        result = check(d.explain(d.LDA(), X, y, 26), edited=True)
    assert values(result, "Pooled variance", "sigma^2") == [
        pytest.approx(475 / 12 * copies / divisor)
    ]
    assert prose(result).count("no longer matches") == 1
    assert "it gives 3.958333," in step(result, "Pooled variance")["blocks"][1]["text"]


@pytest.mark.parametrize(
    ("function", "model"),
    [
        (estimates.covariance, d.QDA()),
        (estimates.variances, d.NaiveBayes()),
        (estimates.mean, d.LDA()),
        (lda.scores, d.LDA()),
        (probability.softmax, d.QDA()),
        (knn.squared_distance, d.KNNClassifier()),
    ],
)
def test_a_small_edit_is_noticed_even_in_a_sum_too_long_to_show(function, model):
    X = [[(i * j) % 7 + i % 3 for j in range(1, 21)] for i in range(40)]
    X = X if function is knn.squared_distance else [row[:2] for row in X]
    with replaced(function, spoilt):
        check(d.explain(model, X, list("ab" * 20), [1.5] * len(X[0])), edited=True)


class NearestMean(Classifier):
    """A model that `explain` has never heard of."""

    name, title = "nearest-mean", "Nearest mean"
    method = ModuleType("nearest_mean")

    def _fit(self, X, y):
        self.labels_ = sorted(set(y))
        self.fit_ = lda.fit(X, y)

    def _answers(self, X):
        rows = [posteriors(self.fit_, x) for x in X]
        return Answers([predict(self.fit_, x) for x in X], self.labels_, rows.copy)

    def _reference(self, X, y, exact):
        vars(self.method).update(scores=scores, posteriors=posteriors, predict=predict)
        means = [estimates.mean(rows) for rows in estimates.by_class(X, y).values()]
        return by_scores(self.method, lda.Fit(self.labels_, [], means, []), exact, means=means)


def scores(fit, x):
    return [-knn.squared_distance(x, mu) for mu in fit.means]


def posteriors(fit, x):
    return probability.softmax(scores(fit, x))


def predict(fit, x):
    return fit.classes[probability.bayes_classifier(scores(fit, x))]


def test_a_new_model_gets_the_general_working(monkeypatch):
    X, y = [0, 1, 2, 4], list("aabb")
    result = check(d.explain(NearestMean(), X, y, 2, exact=True))
    assert table(result, "Estimates")[1:] == [
        ["means", "a", "x1", "1/2"],
        ["means", "b", "x1", "3"],
    ]
    assert values(result, "Scores", "score") == [-2.25, -1]
    assert step(result, "Scores")["functions"] == [f"{__name__}.scores"]
    assert values(result, "Posteriors", "P(k | x)")[1] == pytest.approx(0.7772999)  # 1/(1+e^-1.25)
    assert prose(result).endswith("Predict b.")

    without_rows = check(d.explain(NearestMean().fit(X, y), at=2))
    assert "the fast engine's result" in prose(without_rows) and prose(without_rows).endswith(
        "Predict b."
    )

    monkeypatch.setitem(MODELS, "nearest-mean", ("nearest_mean", "NearestMean"))
    monkeypatch.setitem(sys.modules, "discrim_ref.models.nearest_mean", sys.modules[__name__])
    held_out = step(d.explain_cv(NearestMean(), X1, Y, 2), "Held-out predictions")
    assert held_out["functions"] == ["discrim_ref.maths.cross_validation.cross_validate"]


def test_a_large_table_is_fitted_by_the_engine_and_says_so():
    X, y = [0, 0, 0, 0, 1, 1, 1, 1] * 1000, list("aaab" + "abbb") * 1000  # odds of 3 at 1
    result = check(d.explain(d.LogisticRegression(), X, y, 1))
    assert "too large to fit again" in prose(result)
    assert step(result, "Coefficients")["functions"] == []
    assert values(result, "Probabilities", "p") == pytest.approx([0.75])
    for result in [
        d.explain_cv(d.KNNClassifier(), X, y, groups="none"),
        d.explain_tune(d.KNNClassifier(), {"k": [1, 2]}, X, y, groups="none"),
    ]:
        assert check(result).result["mean"] == pytest.approx(0.75)
        cited = [name for one in result.to_dict()["steps"] for name in one["functions"]]
        assert "discrim_ref.selection.cross_validate.cross_validate" in cited
        assert "discrim_ref.maths.cross_validation.cross_validate" not in cited


def cites_maths(explanation, title):
    return any(".maths." in name for name in step(explanation, title)["functions"])


def test_the_models_declared_limits_decide_what_maths_does(monkeypatch):
    size = 12 * 2 * 2  # rows, predictors and classes
    for cells, is_refitted in [(size, True), (size - 1, False)]:
        monkeypatch.setattr(d.LDA, "max_exact_cells", cells)
        result = d.explain(d.LDA(), X2, Y, [6, 4])
        assert cites_maths(result, "Class means") == is_refitted
        assert cites_maths(result, "Discriminant scores")

    for cells, is_exact in [(12 * size, True), (12 * size - 1, False)]:
        monkeypatch.setattr(d.LDA, "max_exact_cells", cells)
        assert cites_maths(d.explain_cv(d.LDA(), X2, Y, FOLDS), "Scores") == is_exact
        tuning = d.explain_tune(d.LDA(), {"unbiased": [True, False]}, X2, Y, FOLDS)
        assert not cites_maths(tuning, "Candidates")
        assert cites_maths(tuning, "Scores, for the candidate with the best mean") == is_exact

    for products, is_refitted in [(12 * 2**2, True), (12 * 2**2 - 1, False)]:
        monkeypatch.setattr(d.LDA, "max_exact_products", products)
        assert cites_maths(d.explain(d.LDA(), X2, Y, [6, 4]), "Class means") == is_refitted

    monkeypatch.setattr(d.LDA, "max_exact_predictors", 1)
    monkeypatch.setattr(d.KNNClassifier, "max_exact_cells", size - 1)
    for model in d.LDA(), d.KNNClassifier():
        result = d.explain(model.fit(X2, Y), at=[6, 4])
        assert [one.title for one in result.steps] == ["The new row", "Posteriors", "Decision"]
        assert "the fast engine's result" in prose(result)


@pytest.mark.parametrize("has_reference", [True, False])
def test_a_newly_registered_model_is_tuned_drawn_and_reported(has_reference, monkeypatch):
    monkeypatch.setitem(MODELS, "nearest-mean", ("nearest_mean", "NearestMean"))
    monkeypatch.setitem(sys.modules, "discrim_ref.models.nearest_mean", sys.modules[__name__])
    if not has_reference:
        monkeypatch.delattr(NearestMean, "_reference")
    X, y = [[0, 0], [1, 2], [2, 0], [8, 9], [9, 7], [10, 9]], list("aaabbb")
    assert prose(check(d.explain(NearestMean(), X, y, [3, 3]))).endswith("Predict a.")
    tuning = check(d.explain_tune(NearestMean(), {"threshold": [0.5, 1]}, X, y, 3))
    assert tuning.result["mean"] == 1 and cites_maths(tuning, "Candidates") == has_reference
    if has_reference:
        assert ">Nearest mean<" in d.plots.regions(X, y, NearestMean()).svg
        assert ">Nearest mean<" in d.report(X2, Y, folds=2).html
