"""golden: NIST's certified digits, the slides' numbers, and the oracle's for every model.

nist/ holds two one-way ANOVA sets and the polynomial Filip, with its certified values, from NIST's
Statistical Reference Datasets (public domain).
"""

import io
import json
import math
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from discrim_ref import (
    LDA,
    QDA,
    DiscrimError,
    KNNClassifier,
    LinearRegression,
    LogisticRegression,
    read_csv,
)
from discrim_ref.cli.main import main
from discrim_ref.conformance.golden import golden
from discrim_ref.mistakes import mistake
from discrim_ref.models import MODELS, model_class
from discrim_ref.models.base import Classifier
from tests.conformance.generator.operations import answer as oracle_answer
from tests.support import refused

NIST = Path(__file__).parent / "nist"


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
    given = "lda", NIST / f"{name}.csv", "--target", "g"
    assert f"\nx  {certified}\n" in run(*given)
    (case,) = json.loads(run(*given, "--json"))["cases"]
    [[variance]] = case["expect"]["output"]["covariance"]
    assert variance == pytest.approx(float(certified), rel=2.3e-15, abs=0)
    assert case["level"] != "core"


def test_filips_certified_digits(run, check, tmp_path):
    given = ["linear", NIST / "Filip.csv", "--target=y"]
    given += [f"--derive=x{k} = x^{k}" for k in range(2, 11)]
    certified, text = json.loads((NIST / "Filip.json").read_text()), run(*given)
    printed = [line.split()[1] for line in text.splitlines() if line.startswith(("x", "(Int"))]
    wanted = certified["estimates"] + certified["standard_errors"]
    assert list(map(Decimal, printed)) == list(map(Decimal, wanted))
    assert "80-digit decimals" in text and "exact" not in text

    (tmp_path / "case.json").write_text(case := run(*given, "--json"))
    coefficients = json.loads(case)["cases"][0]["expect"]["output"]["coef"]
    assert coefficients == pytest.approx(list(map(float, wanted[1:11])), rel=5e-15, abs=0)
    assert check("--cases", tmp_path / "case.json")[0] == 0


@pytest.mark.parametrize("copies", [1, 30])  # in Fractions, and in Decimals
@pytest.mark.parametrize(
    ("origin", "unit"),
    [
        (0, Fraction(1, 3)),
        (10**20, 1),
        (10**70, 1),
        (Decimal(1), Decimal("1e-25")),
        (Fraction(1, 7), Fraction(1, 10**30)),
    ],
)
def test_numbers_that_no_float_holds(origin, unit, copies):
    x, query = [origin + i * unit for i in (0, 2, 5, 7)] * copies, [origin + 4 * unit]
    variance = Fraction(4 * copies, 4 * copies - 2)
    found = golden(LDA(), x, list("aabb") * copies, query).outputs
    assert abs(Fraction(found["covariance"][0][0]) / Fraction(unit) ** 2 - variance) < 1e-40
    log_odds = (4 - 3.5) * (6 - 1) / variance
    assert float(found["proba"][0][1]) == pytest.approx(1 / (1 + math.exp(-log_odds)), rel=1e-14)

    line = golden(LinearRegression(), x, [3 * value + 1 for value in x], query).outputs
    assert abs(line["coef"][0] - 3) < 1e-40
    if copies == 1:
        assert (line["coef"], line["intercept"], line["predict"]) == ([3], 1, [3 * query[0] + 1])


@pytest.mark.parametrize("standardize", [False, True])
def test_thirds_tie_in_a_large_table(standardize):
    X, y = [0, Fraction(2, 3), *range(5, 205)], ["a"] + ["b"] * 201
    found = golden(KNNClassifier(k=1, standardize=standardize), X, y, [Fraction(1, 3)])
    assert found.outputs["proba"] == [[0.5, 0.5]]


LONG = "1,000000000000000000"  # and then a digit


@pytest.mark.parametrize("cell", ["{}", "{} kg", "${}", "{}e0"])
@pytest.mark.parametrize("mark", ".,")
def test_long_decimals_in_a_file_and_in_new_rows(run, tmp_path, cell, mark):
    def write(name, rows):
        lines = [f"{cell.format(f'{LONG}{x}')};{LONG}{y}" for x, y in rows]
        (tmp_path / name).write_text("\n".join(["x;y", *lines]).replace(",", mark))
        return tmp_path / name

    given = "linear", write("old.csv", [(1, 2), (2, 4), (4, 8)]), "--target=y", "--decimal", mark
    assert "exact arithmetic" in (text := run(*given))
    assert text.split("estimate")[1].split()[:4] == ["(Intercept)", "-1", "x", "2"]
    given = "knn-regression", *given[1:], "--k=1"
    at = f'"{LONG}7"'.replace(",", mark)
    for new in (["--at", at], ["--test", write("new.csv", [(7, 0)])]):
        assert "3e-19" in run(*given, *new).split()


def exactly(table, **options):
    return read_csv(io.StringIO(table), "y", exact_numbers=True, **options)


TENTHS = "x,day,y\n0.1,1970-01-01T08:00,a\n0.2,1970-01-02,b\n0.4,1970-01-03,b\n"


@pytest.mark.parametrize(
    ("expression", "first"),
    [
        ("x / 3 + 0.2", Fraction(7, 30)),
        ("x - mean(x)", Fraction(-2, 15)),
        ("median(x / 3)+x", Fraction(1, 6)),
        ("x^-2 % 7 + 0.7 // x", 9),
        ("sqrt(x^2 / 9) + (x * x)^1.5", Fraction(103, 3000)),
        ("x * 1.00000000000000000001", Fraction(10**20 + 1, 10**21)),
        ("x + (x + 0.2 == 0.3)", Fraction(11, 10)),
        ("x + (sqrt(x)^2 == x)", Fraction(11, 10)),
        ("day", Fraction(1, 3)),
        ("day - '1970-01-01T00:01'", Fraction(479, 1440)),
    ],
)
def test_a_rational_expression_is_exact(expression, first):
    data = exactly(TENTHS, features="z", derive={"z": expression})
    found = golden(LDA(), data.X, data.y)
    assert found.outputs["means"][0] == [first] and "exact arithmetic" in str(found)


def test_new_rows_get_the_exact_mean_and_the_exact_median(run, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n0,0\n1,1\n3,3\nNA,1\n")
    given = "knn-regression", tmp_path / "t.csv", "--target=y", "--k=1", "--missing=fill"
    given += "--derive", "z = x - mean(x)", "--features=z"
    assert "1e-20" in run(*given, "--at", "x=3.00000000000000000001").split()
    data = exactly("x,y\n1,a\n2,a\nNA,b\n", derive="x = x / 3", missing="fill")
    assert golden(LDA(), data.X, data.y).outputs["means"][1] == [Fraction(1, 2)]


@pytest.mark.parametrize("expression", ["log(x)", "x^0.3", "sqrt(x) + 1", "(1 + x / 1e9)^1e9"])
def test_an_irrational_column_is_named(expression):
    data = exactly(TENTHS, features=["x", "z"], derive={"z": expression})
    text = str(golden(KNNClassifier(k=1), data.X, data.y))
    assert "the values of 'z' are rounded to 80 digits" in text and "exact arithmetic" not in text


def test_a_logarithm_has_more_digits_than_a_float():
    data = exactly(TENTHS, features="z", derive="z = log(20 * x)")
    [log_2], _ = golden(LDA(), data.X, data.y).outputs["means"]
    assert abs(log_2 - Fraction("0.693147180559945309417232121458176568")) < 1e-35


def test_a_computed_float_is_named():
    text = str(golden(LDA(), [[1, 1 / 3], [2, 1], [4, 2], [7, 2]], list("aabb")))
    assert "digits in 'x2' are taken as they print" in text and "exact arithmetic" not in text


def test_a_case_is_fair_where_rounding_the_input_changes_the_answers(check, tmp_path):
    x = [2**53, 2**53 + 1, 2**53 + 4]  # The first two are one float.
    found = golden(KNNClassifier(k=1), x, list("abb"), [x[1]])
    (tmp_path / "case.json").write_text(json.dumps(found.to_dict()))
    (case,) = found.to_dict()["cases"]
    assert found.outputs["proba"] == [[0, 1]]
    assert case["expect"]["output"]["proba"] == [[0.5, 0.5]] and "rounding" in case["why"]
    assert check("--cases", tmp_path / "case.json")[0] == 0


@pytest.mark.parametrize("size", [1e35, 1e80])
def test_a_ridge_beside_huge_separated_values(size):
    """The outer rows hardly count, so the gradient is 0 where β = size · exp(−β · size / 2)."""
    X = [Decimal(repr(size)) * i for i in (1, 2, 3, 4)]
    (beta,) = golden(LogisticRegression(ridge=1), X, list("aabb")).outputs["coef"]
    assert float(beta) == pytest.approx(size * math.exp(-float(beta) * size / 2), rel=1e-12, abs=0)


def test_what_only_floats_can_answer_is_refused():
    model, unseen = model_class("counting")(), [1 + Fraction(1, 10**30)]
    refused("bad-value", "no exact answer", golden, model, [1, 2], ["a", "b"], unseen)


def test_a_column_that_an_iterative_fit_would_lose_is_refused():
    X = [10**20 + i for i in (0, 2, 1, 7)]
    refused("bad-value", "subtract a constant", golden, LogisticRegression(), X, list("aabb"))


def test_the_digits_grow_with_the_target_and_the_queries():
    line = golden(LinearRegression(), range(200), [10**90 + i for i in range(200)])
    assert abs(line.outputs["coef"][0] - 1) < 1e-20
    assert golden(KNNClassifier(k=1), range(200), ["a"] * 199 + ["b"], [1e90]).outputs["proba"] == [
        [0, 1]
    ]


def test_naive_bayes_passes_over_an_unseen_level():
    data = read_csv(io.StringIO("soil,y\ndry,a\ndry,a\nwet,a\nwet,b\n"), "y")
    found = golden(model_class("naive-bayes")(), data.X, data.y, [["clay"]])
    assert list(map(float, found.outputs["proba"][0])) == [0.75, 0.25]


def test_the_logarithm_of_a_probability_near_1():
    found = golden(LDA(), [-1, 1, 29, 31], list("aabb"), [0]).outputs  # the log-odds are −225
    assert float(found["log_proba"][0][0]) == pytest.approx(-math.exp(-225), rel=1e-14, abs=0)


def test_values_of_at_without_commas(capsys):
    for command in ("golden lda iris", "explain lda iris", "explain lda"):
        for at in ("5.1 3.5", "5.1, 3.5, 1.4, 0.2", "-1 -2"):
            assert main([*command.split(), "--at", *at.split()]) == 2
            assert "commas" in capsys.readouterr().err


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
