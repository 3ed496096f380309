"""discrim-ref explain"""

import json
from pathlib import Path

import pytest

from tests.needs import sweep

PENGUINS = ["lda", "penguins", "--features", "bill_length_mm,island"]


def result_of(run, *words):
    outcome = run("explain", *words, "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def test_text_markdown_and_json(run):
    words = ["lda", "cars", "--at", 26]
    assert "= 22.76574\n" in run("explain", *words).out
    assert "= 22.76574$\n" in run("explain", *words, "--markdown").out
    assert "= 475/96\n" in run("explain", *words, "--exact").out
    assert "= \\frac{475}{96}}" in run("explain", *words, "--exact", "--latex").out
    result = result_of(run, *words)
    assert (result["prediction"], result["classes"]) == ("Compact", ["Compact", "SUV"])
    assert result["probabilities"][1] == pytest.approx(0.00110260788975053)


@pytest.mark.parametrize(
    ("words", "prediction"),
    [
        ("qda iris --at 5,3.4,1.5,0.2", "setosa"),
        ("rda purchases --at -1,20 --shrinkage 0.1", "Did Not Purchase"),
        ("knn cars --at 19 --k 3 --standardize", "SUV"),
        ("knn-regression fuel --at 30 --k 4", 38.75),
        ("logistic heart --at 90", "No"),
        ("counting heart --at 140", "Yes"),
        ("counting heart --at 140 --threshold 0.3 --positive no", "No"),
        ("lda cars --at 26 --priors SUV=1,Compact=0", "SUV"),
        ("lda --at 16 cars --no-unbiased", "SUV"),
    ],
)
def test_every_model(run, words, prediction):
    assert result_of(run, *words.split())["prediction"] == prediction


@pytest.mark.parametrize("at", ["50,Dream", "50, dream", "Island=Dream,bill_length_mm=50"])
def test_values_in_order_or_by_name(run, at):
    assert result_of(run, *PENGUINS, "--at", at)["at"] == [50, 1, 0]


def test_a_level_may_hold_a_comma_or_an_equals_sign(run):
    Path("t.csv").write_text('size,y\n"wet, pH=7",p\nb,q\nb,q\n"wet, pH=7",p\nb,p\n')
    result = result_of(run, "counting", "t.csv", "--target", "y", "--at", '"wet, pH=7"')
    assert result["probabilities"] == [1, 0]


def test_neighbours_go_by_their_line_in_the_file(run):
    Path("t.csv").write_text("x,y\n1,a\nNA,a\n\n5,b\n")
    outcome = run("explain", "knn", "t.csv", "--target", "y", "--k", 1, "--at", 4)
    assert "line 5:  d_i = sqrt((5 - 4)^2) = 1" in outcome.out and "left out" in outcome.err


UNTIDY = "id,x,z,y\n" + "".join(
    f"{'pqrs'[i // 2]},{x},{z},{'ab'[i % 2]}\n"
    for i, (x, z) in enumerate(zip([1, 2, "NA", 4, 9, 6, 3, 8], [2, 7, 1, 8, 2, 8, 1, 9]))
)


@pytest.mark.parametrize(
    ("options", "at"),
    [
        (["--features", "x,z", "--at", "NA,3"], [4, 3]),
        (["--features", "z,sq", "--derive", "sq = z^2", "--at", "3"], [3, 9]),
        (["--features", "z,sq", "--derive", "sq = z^2", "--at", "3,10"], [3, 10]),
        (["--features", "z", "--derive", "z = Z^2", "--at", "3"], [9]),
        (["--features", "off", "--derive", "off = z - mean(z)", "--at", "z=5"], [0.25]),
        (["--features", "b", "--derive", "a = x * z", "--derive", "b = a + 1", "--at", "2,3"], [7]),
    ],
)
def test_missing_and_derived_values(run, options, at):
    Path("t.csv").write_text(UNTIDY)
    assert (
        result_of(run, "lda", "t.csv", "--target", "y", "--missing", "fill", *options)["at"] == at
    )


def test_every_fold_keeps_its_groups_and_finds_its_own_median(run):
    Path("t.csv").write_text(UNTIDY)
    words = ["t.csv", "--target", "z", "--features", "x", "--missing", "fill", "--group", "id"]
    words = ["knn-regression", *words, "--k", 1, "--folds", "loo"]
    # Without its own group, the row with the gap gets the median of 1, 2, 9, 6, 3 and 8, which is
    # 4.5, and so lies midway between 3 and 6. The median of all rows, 4, would give 1.
    assert result_of(run, "cv", *words)["predictions"][2] == (1 + 8) / 2
    assert "form 4 groups" in run("explain", "cv", *words).out


def test_a_date_is_taken_as_days(run):
    Path("t.csv").write_text("day,y\n1970-01-02,a\n1970-01-05,a\n1970-02-01,b\n1970-02-09,b\n")
    words = ["lda", "t.csv", "--target", "y", "--features", "day", "--at", "1970-01-11"]
    assert result_of(run, *words)["at"] == [10]


def test_cv_and_tune(run):
    data, accuracy = sweep(("cars", 1), ("iris", 0.98))
    assert result_of(run, "cv", "lda", data, "--folds", "loo")["mean"] == pytest.approx(accuracy)
    tuned = result_of(run, "tune", "knn-regression", "fuel", "--k", "1..3", "--rule", "one-se")
    assert tuned["best_params"] == {"k": 2}


def test_an_infinite_score_is_null_in_json(run):
    result = result_of(run, "lda", "cars", "--at", 26, "--priors", "0,1")
    scores = next(s for s in result["steps"] if s["title"] == "Discriminant scores")
    assert (scores["blocks"][0]["result"], scores["blocks"][0]["value"]) == ("-inf", None)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("lda cars", "--at needs 1 value, for 'highway_mpg'"),
        ("lda iris --at 1,2", "'Petal.Width', not 2"),
        ("lda cars --at nan", "'nan' for 'highway_mpg' is not a number"),
        ("lda cars --at 1e200", "is not a number"),
        ("lda cars --at highway=3", "did you mean 'highway_mpg'?"),
        ("lda purchases --at seconds_homepage=1,seconds_homepage=2", "'seconds_product_page'"),
        (" ".join(PENGUINS) + " --at 50,Dreem", "did you mean 'Dream'?"),
        ("counting heart --at 141", "[unseen-value]"),
        ("qda purchases --at 1,2", "[too-few-rows]"),
        ("cv iris", "before MODEL DATA"),
        ("fit lda iris", "before MODEL DATA"),
        ("cv lda cars --at 26", "--at is only for"),
        ("lda cars --at 26 --folds 3", "only for explain cv and explain tune"),
        ("cv knn cars --rule one-se", "only for explain tune"),
        ("lda cars --at 26 --repeats 2", "only for explain cv"),
        ("cv lda cars --threshold 0.1,0.2", "only for explain tune"),
        ("linear fuel --derive r=sqrt(cty) --at -4", "--at"),
        ("tune lda cars", "nothing to tune"),
        ("lda cars --at 26 --json --markdown", "one of"),
        ("knn-regression fuel --at 30 --threshold 0.5", "for classifiers"),
    ],
)
def test_bad_input(run, words, message):
    outcome = run("explain", *words.split())
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err


def test_two_formats_are_refused_before_the_table_is_read(run):
    outcome = run("explain", "cv", "lda", "no-such-file.csv", "--json", "--latex")
    assert outcome.status == 2 and "choose one of" in outcome.err


def test_folds_that_follow_a_date_are_called_stretches_of_time(run, tmp_path):
    rows = [f"2024-01-{day:02},{day * 7 % 11},{day * 5 % 13}.5" for day in range(1, 25)]
    (tmp_path / "days.csv").write_text("\n".join(["day,x,y", *rows]))
    words = "cv", "linear", tmp_path / "days.csv", "--target", "y", "--time", "day", "--folds", 3
    folds = result_of(run, *words)["steps"][0]["blocks"]
    assert "After the earliest 9 rows, the rest are cut into 3 folds" in folds[0]["text"]
    assert [row[1:3] for row in folds[1]["rows"][1:]] == [
        ["11-15", "2-10"],
        ["16-20", "2-15"],
        ["21-25", "2-20"],
    ]
    by_engine = json.loads(run(*words, "--json").out)
    assert result_of(run, *words)["scores"] == pytest.approx(by_engine["scores"])
