"""The quick ways through a text column of many levels give the answers of the plain ways."""

import random

import pytest

from discrim_ref import LinearRegression, LogisticRegression, cross_validate
from discrim_ref.fast.linalg import Cholesky, Singular
from discrim_ref.fast.regression import hessian, level_blocks
from discrim_ref.fast.regression.design import Design
from discrim_ref.inputs.frame import Frame
from discrim_ref.maths import linalg
from tests.support import assert_close


def table(classes, levels=(25, 4), rows=300):
    rng = random.Random(1)
    text = [[f"l{rng.randrange(m):02}" for _ in range(rows)] for m in levels]
    x = [rng.gauss(50, 10) for _ in range(rows)]
    X = Frame([x, *text], ["x", *"tuv"[: len(text)]])
    X = X.replace(levels={name: sorted(set(c)) for name, c in zip("tuv", text)})
    y = [v / 10 + int(level[1:]) % 3 + rng.gauss(0, 1) for v, level in zip(x, text[0])]
    return X, [int(v) % classes for v in y] if classes else y


def test_the_factor_solves_as_elimination_does():
    X, y = table(0)
    design = Design(X.coded(False).columns)
    A, b = design.gram([1.0] * len(y)), design.transposed_times(y)
    factor = level_blocks.factored(A, design)
    assert isinstance(factor, level_blocks.LevelBlocks) and len(factor.levels[0]) == 24
    assert_close(factor.solve(b), linalg.solve(A, b), 1e-9)
    assert factor.standard_error(b) ** 2 == pytest.approx(linalg.dot(b, linalg.solve(A, b)))
    A[5][5] = 0.0
    with pytest.raises(Singular):
        factor.downdated(A)


def test_levels_that_the_penalty_ties_together_get_the_plain_factor():
    design = Design(table(0)[0].coded(False).columns)
    A = design.gram([1.0] * 300)
    A[9][4] = 0.01
    assert type(level_blocks.factored(A, design)) is Cholesky


def results(model, X, y):
    fitted, folds = model.copy().fit(X, y), cross_validate(model, X, y, 3)
    held_out = folds.probabilities or folds.predictions
    return [fitted.coef_, fitted.standard_errors_ or [], held_out]


@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (LinearRegression(), 0),
        (LinearRegression(2, True), 0),
        (LogisticRegression(1, True), 2),
        (LogisticRegression(1, True), 4),
    ],
)
def test_fits_and_folds_are_those_of_the_plain_factor(monkeypatch, model, classes):
    X, y = table(classes)
    quick = results(model, X, y)
    monkeypatch.setattr(level_blocks, "MIN_LEVELS", 1000)
    assert_close(quick, results(model, X, y), 1e-9)


def test_a_block_for_each_class_reaches_the_maximum_of_the_whole_hessian(monkeypatch):
    X, y = table(4, levels=(12, 10, 8), rows=200)
    model = LogisticRegression(1, True)
    whole, steps = results(model, X, y), model.copy().fit(X, y).fit_.step_count
    monkeypatch.setattr(hessian, "QUICK_COEFFICIENTS", 10)
    assert_close(results(model, X, y), whole, 1e-9)
    assert model.copy().fit(X, y).fit_.step_count != steps
