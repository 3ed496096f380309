"""What counts as a match."""

import math

import pytest

from discrim_ref.conformance.cases import suite
from discrim_ref.conformance.compare import compare
from discrim_ref.conformance.protocol import Answer

CASES = {case.id: case for case in suite.load()}


def finding(name, **answer):
    return compare(CASES[name], Answer.from_json(answer), CASES[name].expect)


def right(name):
    return CASES[name].expect["output"]


@pytest.mark.parametrize(
    "wrong",
    [-6.0000001, 6, math.nan, math.inf, "NaN", "-6", None, True, [-6], {}, 10**400],
    ids=lambda value: str(value)[:12],
)
def test_only_the_number_matches(wrong):
    assert finding("determinant-one-swap", output={"determinant": -6}).fault is None
    assert "expected -6.0" in finding("determinant-one-swap", output={"determinant": wrong}).fault


def test_digits_are_counted():
    found = finding("determinant-one-swap", output={"determinant": -6 * (1 + 1e-11)})
    assert (found.fault, round(found.digits)) == (None, 11)


def test_zero_does_not_match_a_tiny_value_under_a_relative_tolerance():
    assert finding("determinant-tiny", output={"determinant": 0}).fault


def test_true_is_not_one():
    assert finding("slide-bayes-classifier", output={"choice": True, "error_rate": 0.4}).fault


@pytest.mark.parametrize(("value", "matches"), [("Infinity", 1), (math.inf, 1), (1e308, 0)])
def test_infinity(value, matches):
    assert (finding("log-loss-infinite", output={"log_loss": value}).fault is None) == matches


@pytest.mark.parametrize("x", [[], [1, 2], [1, 2, 3, 4]])
def test_a_list_of_another_length_fails(x):
    assert f"(length {len(x)})" in finding("solve-zero-pivot", output={"x": x}).fault


def test_the_first_wrong_step_is_the_one_reported():
    answer = {"covariance": [[0]], "means": [right("pooled-one-column")["means"][0], [0]]}
    assert finding("pooled-one-column", output=answer).fault.startswith("means[1][0]: expected")


def test_an_output_must_be_given_or_declined():
    means = {"means": right("pooled-one-column")["means"]}
    assert "covariance: missing" in finding("pooled-one-column", output=means).fault
    assert not finding("pooled-one-column", output={**means, "covariance": "unsupported"}).fault


def test_a_whole_eigenvector_may_change_sign_but_not_a_part():
    values, (u, v, w) = right("eigen-three").values()
    flipped = [-x for x in v]
    assert not finding("eigen-three", output={"values": values, "vectors": [u, flipped, w]}).fault
    for vectors in [u, [*flipped[:2], v[2]], w], [u, v, None], [u, v, ["a", "b", "c"]]:
        assert finding("eigen-three", output={"values": values, "vectors": vectors}).fault


def test_a_refusal_needs_its_code_and_a_crash_is_none():
    name = "refuse-indefinite"
    assert finding(name, error="singular-covariance").fault is None
    assert "got the refusal bad-value" in finding(name, error="bad-value").fault
    assert "got a crash" in finding(name, crash="singular-covariance").fault
    assert "got an answer" in finding(name, output={"L": []}).fault
    assert "expected an answer" in finding("cholesky-lower", error="bad-value").fault


@pytest.mark.parametrize(
    ("name", "parts", "fault"),
    [
        ("kfold-remainder", [[i % 5 for i in range(23)]], None),
        ("kfold-remainder", [[min(i // 4, 4) for i in range(23)]], "sizes"),
        ("kfold-remainder", [[1 + i % 5 for i in range(23)]], "parts[0]"),
        ("kfold-stratified", [[i % 4 for i in range(32)]], "by_class"),
        ("kfold-seeds", [[i // 10 for i in range(40)]] * 3, "parts[2].same_as_first"),
        ("split-size", [[1] * 7 + [0] * 13], None),
        ("split-size", [[0] * 7 + [1] * 13], "sizes"),
    ],
)
def test_folds_are_judged_by_their_shape(name, parts, fault):
    found = finding(name, output={"parts": parts}).fault
    assert found is None if fault is None else fault in found
