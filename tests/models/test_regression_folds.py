"""The shortcuts of logistic and linear regression give what refitting every fold gives."""

import math
import random
from pathlib import Path

import pytest

from discrim_ref import (
    DiscrimError,
    LinearRegression,
    LogisticRegression,
    cross_validate,
    read_csv,
    tune,
)
from discrim_ref.inputs.frame import Frame
from discrim_ref.models.folds import Folds
from tests.models.regressions import KINDS, exactly, problem, targets
from tests.needs import sweep
from tests.support import assert_close

TABLES = Path(__file__).parent / "tables"  # generated at random
GRID = [(0, False), (10, False), (0.01, False), (10, True), (0.1, True)]


def folds_of(X, y, count, classify=True):
    frame = X if isinstance(X, Frame) else Frame(list(zip(*X)))
    return Folds(frame, y, sorted(set(y)) if classify else [], [i % count for i in range(len(y))])


def assert_as_refitted(model_class, folds, tolerance=1e-9):
    models = [model_class(*params) for params in GRID]
    for model, shortcut in zip(models, folds.offers(model_class.fold_shortcuts, models)):
        quick, slow = folds.held_out(model, shortcut), folds.held_out(model)
        if isinstance(quick, DiscrimError) or isinstance(slow, DiscrimError):
            assert quick.code == slow.code
            continue
        assert quick.dropped == slow.dropped
        if folds.classes:
            assert quick.answers.predictions == slow.answers.predictions
            assert_close(quick.answers.probabilities, slow.answers.probabilities, tolerance)
        else:
            assert_close(quick.answers.predictions, slow.answers.predictions, tolerance)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n, K, count", sweep([(24, 3, 3)], [(45, 2, 3), (45, 3, 4), (9, 2, 9)]))
def test_logistic(kind, n, K, count):
    X, y, _ = problem(kind, n + K, n, K=K)
    assert_as_refitted(LogisticRegression, folds_of(X, y, count), 1e-7 if "dist" in kind else 1e-10)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n, count", [(45, 4), (12, 12)])
def test_linear(kind, n, count):
    X = problem(kind, n, n).X
    assert_as_refitted(LinearRegression, folds_of(X, targets(X), count, classify=False))


@pytest.mark.parametrize("kind", ["plain", "rare level", "wide"])
def test_logistic_by_blocks(kind, monkeypatch):
    monkeypatch.setattr("discrim_ref.fast.regression.hessian.MAX_COEFFICIENTS", 0)
    X, y, _ = problem(kind, 0, 9 if kind == "wide" else 40, K=3)
    assert_as_refitted(LogisticRegression, folds_of(X, y, 3))


def untidy(seed, n):
    """Gaps, a long tail, and levels of one or two rows."""
    rng = random.Random(seed)
    y = [rng.randrange(2 + seed % 2) for _ in range(n)]
    age = [None if rng.random() < 0.2 * (seed < 4) else rng.gauss(c, 1) for c in y]
    income = [math.exp(rng.gauss(c / 2, 1.5)) for c in y]
    site = rng.choices("abcde", [20, 20, *[seed % 3] * 3], k=n)
    levels = {"site": sorted(set(site))}
    return Frame([age, income, site], ["age", "income", "site"], levels, fill=True), y


@pytest.mark.parametrize("seed", sweep([1, 4], range(8)))
def test_untidy_tables(seed):
    X, y = untidy(seed, 50)
    assert_as_refitted(LogisticRegression, folds_of(X, y, 5))
    assert_as_refitted(LinearRegression, folds_of(X, targets(y), 50 if seed % 2 else 5, False))


@pytest.mark.parametrize("code", [50, 999, 1e12])
@pytest.mark.parametrize("K", [2, 3])
def test_a_code_for_a_missing_value(code, K):
    """Until that row loses its weight the steps are small, though the maximum is far off."""
    rng = random.Random(K)
    X = [[rng.gauss(i % K / 2, 1) if i != K - 1 else code] for i in range(60)]
    y = [i % K for i in range(60)]
    assert_as_refitted(LogisticRegression, folds_of(X, y, 5))
    assert_as_refitted(LinearRegression, folds_of(X, targets(X), 5, classify=False))


def test_a_class_inside_one_fold():
    X, y, _ = problem("plain", 0, 30)
    assert_as_refitted(LogisticRegression, folds_of(X, ["z", *y[1:]], 3))


def test_an_exact_tie_goes_to_the_first_class():
    X, y = [-1] * 5 + [1] * 5 + [0], list("aaabbaabbbb")
    for ridge in 0, 1:
        assert cross_validate(LogisticRegression(ridge), X, y, "loo").predictions[-1] == "a"


def test_a_near_copy_keeps_ten_digits():
    X, y, _ = problem("near copy", 0, 40)
    for model, target, output in (
        (LogisticRegression(), y, "proba"),
        (LinearRegression(), targets(X), "predict"),
    ):
        result = cross_validate(model, X, target, [0] * 4 + [1, 2, 3] * 12)
        expected = exactly(model.fit(X[4:], target[4:]), X[4:], target[4:], X[:4], output)[1]
        assert_close((result.probabilities or result.predictions)[:4], expected, 1e-10)


def exact_aucs(model, X, y, folds):
    """Each fold's share of pairs in the right order, by `maths` on 60 digits."""
    aucs = []
    for fold in sorted(set(folds)):
        train, test = ([i for i, f in enumerate(folds) if (f == fold) == so] for so in (0, 1))
        rows, labels = X.take(train), [y[i] for i in train]
        _, proba = exactly(model.fit(rows, labels), rows, labels, X.take(test), "proba")
        no, yes = (
            [round(p[1], 14) for p, i in zip(proba, test) if y[i] == c] for c in model.classes_
        )
        aucs.append(sum((b > a) + (b == a) / 2 for a in no for b in yes) / len(no) / len(yes))
    return aucs


@pytest.mark.parametrize("seed", sweep(range(2), range(25)))
def test_rows_that_tie_on_paper_tie_in_the_auc(seed):
    X, y = read_csv(TABLES / "tied-scores.csv", "y")[:2]
    model = LogisticRegression(ridge=1)
    result = cross_validate(model, X, y, 5, seed, "auc")
    assert_close(result.scores, exact_aucs(model, X, y, result.folds))


def test_rows_that_differ_only_in_an_unseen_level_get_the_same_answer():
    """The last two rows differ only in a column that is 0 in the other folds."""
    X, y = [[i % 5, 0] for i in range(20)] + [[2, 0], [2, 1]], list("aababbabbbaaabaabbbb" + "ab")
    result = cross_validate(LogisticRegression(0.01), X, y, [0] * 10 + [1] * 10 + [2] * 2)
    assert result.probabilities[20] == result.probabilities[21]


def test_every_fold_is_fitted_to_convergence_when_only_classes_are_scored():
    X, y = read_csv(TABLES / "early-stop.csv", "y", group="g", missing="fill")[:2]
    tuning = tune(LogisticRegression(standardize=True), {"ridge": [100, 0.01]}, X, y, 5, 334)
    result = tuning.results[1][1]
    for fold in range(5):
        train, test = (
            [i for i, f in enumerate(result.folds) if (f == fold) == so] for so in (0, 1)
        )
        fresh = LogisticRegression(0.01, True).fit(X.take(train), [y[i] for i in train])
        assert [result.predictions[i] for i in test] == fresh.predict(X.take(test))
    assert result.mean == pytest.approx(0.96)
