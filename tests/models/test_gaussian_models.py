"""What LDA, QDA, RDA and naive Bayes offer beyond their answers."""

import json
import math
from fractions import Fraction
from functools import reduce
from operator import getitem

import pytest

from discrim_ref import LDA, QDA, RDA, NaiveBayes, cross_validate, load, load_dataset, save
from discrim_ref.data.saved import checksum
from discrim_ref.inputs.frame import Frame
from tests import oracle
from tests.support import ROOT, assert_close, attempt, refused

CARS = [20, 16, 19, 16, 32, 27, 29, 28, 28, 25], ["SUV"] * 4 + ["Compact"] * 6
DRIVES = [[20, "4wd"], [16, "4wd"], [19, "4wd"], [32, "front"], [27, "front"], [25, "rear"]]
KINDS = ["SUV"] * 3 + ["Compact"] * 3


def test_given_estimates_predict_save_and_have_a_reference(tmp_path):
    model = LDA.given({"SUV": 0.4, "Compact": 0.6}, {"SUV": 17.75, "Compact": 169 / 6}, 475 / 96)
    exact = oracle.fit("lda", [[x] for x in CARS[0]], CARS[1])
    save(model, tmp_path / "m.json")
    for stated in model, load(tmp_path / "m.json"):
        assert stated.classes_ == ["Compact", "SUV"] and stated.counts_ is None
        assert_close(stated.predict_proba([26]), [exact.proba([26])])
        assert_close(stated.crossings(), exact.crossings("SUV", "Compact"))
        assert stated.reference().fit.covariance == [[Fraction(475, 96)]]
    refused("bad-parameter", "given", model.partial_fit, [1], ["SUV"])


def test_given_covariances_of_two_predictors():
    sigmas = [[[1, 0], [0, 4]], [[2, 1], [1, 1]]]
    model = QDA.given([0.25, 0.75], [[0, 0], [1, 1]], sigmas, features=["u", "v"])
    joint = [0.25 * math.exp(-1) / (4 * math.pi), 0.75 * math.exp(-1) / (2 * math.pi)]
    assert_close(model.log_joint([{"v": 2, "u": 1}]), [list(map(math.log, joint))])
    assert model.classes_ == [0, 1]


@pytest.mark.parametrize(
    ("code", "words", "priors", "means", "spread"),
    [
        ("bad-parameter", "sum to", [0.5, 0.6], [0, 1], 1),
        ("bad-parameter", "means name", {"a": 0.5, "b": 0.5}, {"a": 0, "c": 1}, 1),
        ("one-class", "two classes", [1], [0], 1),
        ("bad-shape", "each predictor", [0.5, 0.5], [[0, 1], [1]], 1),
        ("bad-shape", "2 rows of 2", [0.5, 0.5], [[0, 1], [1, 0]], 1),
        ("bad-value", "'x'", [0.5, 0.5], [0, "x"], 1),
        ("bad-value", "symmetric", [0.5, 0.5], [[0, 1], [1, 0]], [[2, 1], [0, 2]]),
        ("singular-covariance", "positive", [0.5, 0.5], [0, 1], -4),
    ],
)
def test_given_refuses(code, words, priors, means, spread):
    refused(code, words, LDA.given, priors, means, spread)


def test_two_classes_show_their_boundary_with_its_constant():
    _, [w], c = oracle.fit("lda", [[x] for x in CARS[0]], CARS[1]).boundary("SUV", "Compact")
    shown = str(LDA().fit(*CARS))
    assert "Log-odds of SUV" in shown and f"{float(c):.7g}" in shown and f"{float(w):.7g}" in shown


def test_partial_fit_keeps_the_threshold():
    model = LDA().fit(*CARS).set_threshold(0.0001, "SUV").partial_fit([30], ["Compact"])
    assert (model.threshold_, model.positive_, model.predict([26])) == (0.0001, "SUV", ["SUV"])


def test_a_refusal_names_the_column_that_can_be_left_out():
    sites = ["east", "east", "east", "east", "east", "west", "west", "east"]
    X = Frame([[1.0, 2, 4, 7, 3, 5, 6, 9], sites], ["size", "site"], {"site": ["east", "west"]})
    y, words = list("aaaabbbb"), ["'site=west' is constant within class 'a'", "leave out 'site',"]
    refused("singular-covariance", words, QDA().fit, X, y)
    refused("singular-covariance", words, cross_validate, QDA(), X, y, "loo")


def test_standardised_shrinkage_does_not_depend_on_the_units():
    iris = load_dataset("iris")
    scaled = [[a * 1e6, b, c / 1e3, d, 7] for a, b, c, d in iris.X]
    model = RDA(shrinkage=0.5, standardize=True)
    expected = model.fit(iris.X, iris.y).predict_proba(iris.X)
    assert_close(model.fit(scaled, iris.y).predict_proba(scaled), expected)
    assert model.dropped_ == [4]


@pytest.mark.parametrize("columns", [[0, 1], [1]])
def test_naive_bayes_counts_text_and_ignores_an_unseen_level(tmp_path, columns):
    X, queries = (
        [[row[j] for j in columns] for row in rows]
        for rows in (DRIVES, [[22, "rear"], [22, "none"]])
    )
    priors = {"SUV": 0.3, "Compact": 0.7}
    model, exact = (
        NaiveBayes(priors).fit(X, KINDS),
        oracle.fit("naive-bayes", X, KINDS, priors=priors),
    )
    save(model, tmp_path / "m.json")
    expected = list(map(exact.scores, queries))
    assert_close(load(tmp_path / "m.json").discriminant_scores(queries), expected)
    for reference in model.reference(X, KINDS), model.reference():
        assert_close(oracle.floats([reference.answer(x)["scores"] for x in queries]), expected)


def test_naive_bayes_refuses_text_among_numbers():
    refused("bad-value", "row 1", NaiveBayes().fit, [[1], ["two"], [3], [4]], list("aabb"))
    refused("bad-value", "column of numbers", NaiveBayes().fit(DRIVES, KINDS).predict, [["a", "b"]])


def test_naive_bayes_with_equal_variances_still_tells_far_sides_apart():
    model = NaiveBayes().fit([0.1, 0.2, 0.4, 1.1, 1.2, 1.4], list("aaabbb"))
    assert model.predict([-1e20, 1e20]) == ["a", "b"]


def places(value, path=()):
    """The path to every part of a JSON value, taking only the first item of a list."""
    parts = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:1])
        if isinstance(value, list)
        else ()
    )
    for key, part in parts:
        yield (*path, key)
        yield from places(part, (*path, key))


NEAR = [[i * 1e6, i * 1e6 + i * i % 5, 3.0] for i in range(12)], list("ab" * 6)
WIDE = [[(i * j * j) % 11 for j in range(6)] for i in range(4)], list("aabb")


@pytest.mark.parametrize(
    ("model", "query"),
    [
        (QDA().fit(*NEAR), NEAR[0][0]),
        (RDA(shrinkage=0.5, standardize=True).fit(*WIDE), WIDE[0][0]),
        (NaiveBayes().fit(DRIVES, KINDS), DRIVES[0]),
        (LDA.given([0.5, 0.5], [0, 1], 1), [0]),
    ],
    ids=["residuals", "span", "naive-bayes", "given"],
)
def test_a_damaged_state_is_refused_or_harmless(model, query, tmp_path):
    path = tmp_path / "m.json"
    save(model, path)
    text = path.read_text()
    for *above, last in places(json.loads(text)["state"]):
        for junk in None, "x", -1, 0, 1, 1e90, [], {}, [[]]:
            document = json.loads(text)
            reduce(getitem, above, document["state"])[last] = junk
            path.write_text(json.dumps({**document, "checksum": checksum(document)}))
            result = attempt(lambda: load(path).predict_proba([query]))
            assert result in ("bad-file", "bad-value") or sum(result[0]) == pytest.approx(1)


def test_a_version_1_model_drops_the_column_that_it_dropped_then():
    """The file and the probabilities come from the release that wrote version 1."""
    model = load(ROOT / "tests/models/rounded-total.v1.json")
    assert model.dropped_ == [2]
    assert_close(
        model.predict_proba([[0.1, 0.2, 100000000000.3]]),
        [[0.4263102519608159, 0.573689748039184]],
        1e-11,
    )
