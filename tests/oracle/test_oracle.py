"""The oracle's own algorithms, against their definitions and against published results."""

import math
from fractions import Fraction
from itertools import permutations, product

import pytest

from tests import oracle
from tests.conformance.generator.samples import iris
from tests.oracle.exact import PI
from tests.oracle.linalg import apply, cholesky, dot, eigen, transpose


def test_pi():
    assert float(PI) == math.pi


@pytest.mark.parametrize(
    "A", [[[5, 2, -1], [2, 6, 1], [-1, 1, 4]], [[3, 1, 1], [1, 3, 1], [1, 1, 3]]]
)
def test_factors_and_eigenvectors_hold_to_forty_digits(A):
    L, (values, vectors) = cholesky(A), eigen(A)
    for i, j in product(range(3), repeat=2):
        assert abs(dot(L[i], L[j]) - A[i][j]) < 1e-40
        assert abs(dot(vectors[i], vectors[j]) - (i == j)) < 1e-40
        assert abs(apply(transpose(A), vectors[i])[j] - values[i] * vectors[i][j]) < 1e-40


def test_separation_on_a_line_is_having_no_overlap():
    xs = [0, 1, 1, 2, 3]
    for y in list(product("ab", repeat=5))[1:-1]:
        a, b = ([x for x, label in zip(xs, y) if label == k] for k in "ab")
        if max(a) <= min(b) or max(b) <= min(a):
            with pytest.raises(oracle.Refusal, match="separation"):
                oracle.fit("logistic", [[x] for x in xs], y)
        else:
            model = oracle.fit("logistic", [[x] for x in xs], y)
            assert abs(sum(x * model.proba([x])[1] for x in xs) - sum(b)) < 1e-30


def test_shares_are_the_average_over_all_row_orders():
    xs, k = [0, 1, -1, 1, 2], 3
    chosen = [sorted(order, key=lambda i: abs(xs[i]))[:k] for order in permutations(range(5))]
    average = [Fraction(sum(i in rows for rows in chosen), k * len(chosen)) for i in range(5)]
    assert oracle.fit("knn", [[x] for x in xs], "ababa", k=k).shares([0]) == average


def test_leaving_one_iris_out_agrees_with_r():
    X, y, _ = iris("iris")
    result = oracle.cross_validate("lda", {}, X, y, "loo")
    assert [i + 1 for i, k in enumerate(result["predictions"]) if k != y[i]] == [71, 84, 134]
    assert round(float(result["probabilities"][70][1]), 9) == 0.174345350
