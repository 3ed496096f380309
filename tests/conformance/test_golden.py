"""golden: NIST's certified digits, the slides' numbers, and the oracle's for every model.

nist/ holds two one-way ANOVA sets of NIST's Statistical Reference Datasets (public domain).
"""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from discrim_ref import LDA, QDA, DiscrimError, KNNClassifier
from discrim_ref.cli.main import main
from discrim_ref.conformance.golden import golden
from discrim_ref.conformance.mistakes import mistake
from discrim_ref.models import MODELS, model_class
from discrim_ref.models.base import Classifier
from tests.conformance.generator.operations import answer as oracle_answer


@pytest.fixture
def run(capsys):
    def printed(*arguments):
        assert main(["golden", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return printed


@pytest.mark.parametrize(
    ("name", "certified"), [("SmLs07", "0.01"), ("AtmWtAg", "2.28155932971014e-10")]
)
def test_nists_pooled_variances(run, name, certified):
    given = "lda", Path(__file__).parent / "nist" / f"{name}.csv", "--target", "g"
    assert f"\nx  {certified}\n" in run(*given)
    (case,) = json.loads(run(*given, "--json"))["cases"]
    [[variance]] = case["expect"]["output"]["covariance"]
    assert variance == pytest.approx(float(certified), rel=2.3e-15, abs=0)
    assert case["level"] != "core"


def test_the_slides_cars(run):
    text = run("lda", "cars", "--at", 26)
    assert all(part in text for part in ("4.94791666666667", "0.00110260788975053", "Compact"))


@pytest.mark.parametrize("op", MODELS)
def test_every_model_gives_a_case_with_the_oracles_answers(run, check, tmp_path, op):
    table = "heart" if issubclass(model_class(op), Classifier) else "fuel"
    text = run(op, table, "--json")
    (case,) = json.loads(text)["cases"]
    assert len(case["input"]["X"]) == (7 if table == "heart" else 6) and "predict" in case["want"]
    assert case["expect"] == oracle_answer(op, case["input"], case["want"])
    (tmp_path / "golden.json").write_text(text)
    assert check("--cases", tmp_path / "golden.json")[0] == 0
    assert "Predictions:" in run(op, table)


def test_options_and_test_rows(run):
    given = "qda", "iris_train", "--test", "iris_test", "--no-unbiased", "--priors", "0.2,0.3,0.5"
    (case,) = json.loads(run(*given, "--json"))["cases"]
    assert case["input"]["params"] == {"priors": [0.2, 0.3, 0.5], "unbiased": False}
    assert len(case["expect"]["output"]["proba"]) == 75


def test_the_library_call_is_exact_and_leaves_the_model_alone():
    model = LDA()
    found = golden(model, [[0.1], [0.2], [0.7], [1.1]], ["a", "a", "b", "b"], [[0.3]])
    assert found.outputs["covariance"] == [[Fraction(17, 400)]]  # (0.005 + 0.08) / 2
    assert not hasattr(model, "fit_")
    with pytest.raises(DiscrimError) as refusal:
        golden(QDA(), [[1], [2], [3]], ["a", "a", "b"])
    assert refusal.value.code == "too-few-rows"


@pytest.mark.parametrize("n", range(52, 58))
def test_standardised_distances_that_tie_on_paper_tie_in_a_large_table(n):
    """The columns have one variance, and 5² + 0² = 3² + 4², so four rows share the one place."""
    X = [[5, 0], [0, 5], [3, 4], [4, 3], *([i, i] for i in range(9, n + 5))]
    y = ["a", "a"] + ["b"] * (n - 2)
    found = golden(KNNClassifier(k=1, standardize=True), X, y, [[0, 0]])
    assert found.outputs["proba"] == [[0.5, 0.5]]


def test_maths_is_never_patched(monkeypatch):
    monkeypatch.setattr(mistake, "_dispatcher", None)
    X, y = [[1, 1], [2, 4], [7, 2], [9, 3]], list("aabb")
    assert golden(LDA(), X, y).outputs["predict"] == y
