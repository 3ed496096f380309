"""The commands, as a user meets them."""

import csv
import io
import json
import os
import random
import resource
import select
import signal
import subprocess
import sys
from operator import itemgetter
from pathlib import Path

import pytest

from discrim_ref import LDA, load, load_dataset
from discrim_ref.cli import tune
from discrim_ref.cli.main import COMMANDS, parse
from discrim_ref.cli.options import grid_of, model_and_data
from discrim_ref.inputs.parameters import Parameter
from tests.needs import sweep
from tests.support import ROOT, SETS, assert_close

IRIS = load_dataset("iris")
PROGRAM = [sys.executable, "-m", "discrim_ref"]


def result_of(run, *words):
    outcome = run(*words, "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example(command, run, capsys):
    with pytest.raises(SystemExit) as caught:
        run(command, "--help")
    assert caught.value.code == 0 and "example" in capsys.readouterr().out


def test_fit_prints_the_second_decks_figures(run):
    out = run("fit", "qda", "iris_train").out
    assert "setosa          4.958621     3.420690      1.458621" in out
    assert "Sepal.Length   0.103226601  0.095172414   0.031798030  0.007697044" in out


def test_json(run):
    fit = result_of(run, "fit", "qda", "iris_train", "--test", "iris_test")
    assert (fit["rows"], fit["train"]["accuracy"], fit["test"]["accuracy"]) == (
        75,
        74 / 75,
        71 / 75,
    )
    assert sum(fit["test"]["confusion"]["setosa"].values()) == 21
    cv = result_of(run, "cv", "lda", "iris", "--folds", "loo")
    assert (cv["rows"], len(cv["scores"]), cv["predictions"][70]) == (150, 150, "virginica")
    assert_close([cv["mean"], cv["probabilities"][70][1]], [0.98, 0.174345350], 1e-9)
    ridge = result_of(run, "fit", "logistic", "iris", "--ridge", "1", "--test", "iris")
    assert_close(ridge["test"]["probabilities"][70], [0.00230983, 0.44008098, 0.55760918], 1e-6)
    assert result_of(run, "fit", "knn", "wine", "--holdout", "0.5")["test"]["rows"] == 89
    assert result_of(run, "tune", "knn", "cars", "--k", "1..3")["best_params"] == {"k": 3}
    assert result_of(run, "fit", "lda", "cars", "--priors", "suv=1/4,Compact=0.75")["priors"] == [
        0.75,
        0.25,
    ]


@pytest.mark.parametrize(
    "data", ["iris", "penguins", "wine", "mpg", "cars", "heart", "purchases", "fuel"]
)
def test_compare_on_every_bundled_set(data, run):
    outcome = run("compare", data)
    assert outcome.status == 0 and outcome.out.count("<- chosen") == 1
    assert max(map(len, outcome.out.splitlines())) <= 100


def test_compare_with_text_and_missing_cells(run):
    outcome = run("compare", SETS / "penguins.csv", "--target", "species")
    assert "from 344 rows" in outcome.out and "not fitted" not in outcome.out
    assert "Left out: QDA" in outcome.out and "\nQDA" not in outcome.out
    result = result_of(run, "compare", "mpg", "--regression")
    assert result["metric"] == "rmse" and result["chosen"]["mean"] < result["baseline"]["mean"] / 2


def test_compare_saves_the_winner_refitted_on_all_the_rows(run):
    for split in (["--holdout", "0.25"], ["--test-where", "Sepal.Width == 3"]):
        result = result_of(run, "compare", "iris", *split, "--k", "60", "--save", "m.json")
        model = load("m.json")
        assert (model.name, model.get_params()) == itemgetter("model", "params")(result["chosen"])
        again = model.copy().fit(IRIS.X, IRIS.y)
        assert_close(model.predict_proba(IRIS.X), again.predict_proba(IRIS.X), 1e-9)
    result = result_of(run, "compare", "iris_train", "--test", "iris_test")
    assert (result["rows"], result["test"]["rows"]) == (75, 75)


def test_a_tuned_threshold_is_saved(run):
    words = "tune lda iris --threshold 0.05..0.95:0.05 --metric sensitivity --save m.json"
    result = result_of(run, *words.split())
    assert [r["params"] for r in result["results"]] == [{"threshold": t / 20} for t in range(1, 20)]
    assert load("m.json").threshold_ == result["best_params"]["threshold"] < 0.5
    result = result_of(run, "tune", "knn", "iris", "--k", "3,5", "--weights", "equal,distance")
    assert result["results"][1]["params"] == {"k": 3, "weights": "distance"}


def test_folds_count_from_1_for_people_and_from_0_in_json(run):
    assert "fold  rows  accuracy\n   1 " in run("cv", "lda", "iris", "--folds", "3").out
    assert set(result_of(run, "cv", "lda", "iris", "--folds", "3")["folds"]) == {0, 1, 2}
    assert len(result_of(run, "cv", "lda", "iris", "--repeats", "3")["scores"]) == 30


@pytest.mark.parametrize(
    "command", ["cv knn --k 1", "fit knn --k 1 --holdout 0.5", "compare --k 1"]
)
def test_copies_and_groups_stay_together(command, run):
    rng = random.Random(0)
    rows = [[f"p{i}", rng.random(), rng.random(), rng.choice("ab")] for i in range(150)] * 3
    with open("t.csv", "w", newline="") as file:
        csv.writer(file).writerows([["who", "u", "v", "y"], *rows])
    words = [*command.split(), "t.csv", "--target", "y", "--features", "u,v"]
    results = [result_of(run, *words, *g) for g in ([], ["--group", "who"], ["--group", "none"])]
    copies, groups, parted = (r.get("mean") or r["test"]["accuracy"] for r in results)
    assert max(copies, groups) < 0.7 < 0.8 < parted
    assert "copies" in results[0]["notices"][0] and "'who'" in str(results[1]["decisions"])


def test_only_the_named_model_is_loaded():
    code = "import sys, discrim_ref.cli.main as m; m.main(sys.argv[1:]); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", code, "cv", "knn", "cars"], cwd=ROOT)
    assert (
        b"models.knn" in out
        and b"discriminant.lda" not in out
        and b"regression.logistic" not in out
    )


def test_options_may_stand_anywhere_and_values_may_be_negative(run):
    assert run("explain", "cv", "knn", "--k", "3", "cars") == run(
        "explain", "cv", "knn", "cars", "--k", "3"
    )
    assert "Predict Did Not Purchase" in run("explain", "lda", "--at", "-1,22", "purchases").out


def test_a_value_may_start_with_a_negative_label(run):
    Path("t.csv").write_text("x,y\n1,-1\n2,-1\n7,1\n9,1\n")
    words = ["fit", "lda", "t.csv", "--target", "y", "--priors", "-1=0.25,1=0.75"]
    assert result_of(run, *words)["priors"] == [0.25, 0.75]


def test_where_chooses_test_rows_by_a_derived_column_that_is_no_predictor(run):
    Path("t.csv").write_text("x,w,y\n1,1,a\n2,2,a\n3,20,a\n7,3,b\n9,4,b\n")  # w has mean 6
    Path("new.csv").write_text("x,w,y\n1,5,a\n2,7,a\n9,100,b\n")
    words = ["fit", "lda", "t.csv", "--target", "y", "--features", "x", "--test", "new.csv"]
    result = result_of(run, *words, "--derive", "z = w - mean(w)", "--where", "z < 0")
    assert (result["rows"], result["test"]["predictions"]) == (4, ["a"])


def test_options_follow_what_a_model_declares_and_not_its_parameters_names(monkeypatch):
    rows = Parameter(1, lambda _, value: value, "", usual=(1, 8, 9), counts_rows=True)
    shares = Parameter(None, lambda _, value: value, "", per_class=True)
    monkeypatch.setattr(LDA, "parameters", {"size": rows, "class_shares": shares})
    words = ["lda", "cars", "--class-shares", "suv=1/4,Compact=0.75"]
    args = parse("tune", tune, words, known=words)
    model, data = model_and_data(args, many=True)
    assert model.class_shares == {"SUV": 0.25, "Compact": 0.75}
    assert grid_of(args, model, len(data.y)) == {"size": [1, 8]}  # of ten rows


def test_save_and_predict(run):
    Path("new.csv").write_text("note,HIGHWAY_MPG\na,26\nb,\nc,17\n")
    run("fit", "lda", "cars", "--save", "m.json")
    header, first, missing, last = csv.reader(io.StringIO(run("predict", "m.json", "new.csv").out))
    assert (header, missing, last[0]) == (["prediction", "p_Compact", "p_SUV"], [""] * 3, "SUV")
    assert first[0] == "Compact"
    assert_close(float(first[2]), 0.00110260788975053)
    run("fit", "lda", "cars", "--threshold", "0.001", "--save", "m.json")
    assert result_of(run, "predict", "m.json", "new.csv")["predictions"] == ["SUV", None, "SUV"]
    Path("new.csv").write_text("cty\n30\n")
    run("tune", "knn-regression", "fuel", "--k", "4", "--save", "m.json")
    assert run("predict", "m.json", "new.csv").out == "prediction\n38.75\n"


def test_predict_names_the_line_that_it_cannot_answer(run):
    Path("new.csv").write_text("maximum_heart_rate\n140\n\n7\n")
    run("fit", "counting", "heart", "--save", "m.json")
    status, out, err = run("predict", "m.json", "new.csv")
    assert (status, out) == (2, "") and "line 4" in err and "unseen-value" in err


def test_labels_never_become_formulas_or_terminal_codes(run):
    labels = ["=1+1", "+x", "-x", "@a", "-1", "a\r=b", "a\r\nb", "\x1b[2J"]
    with open("t.csv", "w", newline="") as file:
        csv.writer(file).writerows(
            [["x", "y"], *[[i * 2, label] for i, label in enumerate(labels)]]
        )
    assert (
        "\x1b"
        not in run("fit", "knn", "t.csv", "--target", "y", "--k", "1", "--save", "m.json").out
    )
    rows = list(csv.reader(io.StringIO(run("predict", "m.json", "t.csv").out, newline="")))
    assert [row[0] for row in rows[1:]] == ["'=1+1", "'+x", "'-x", "'@a", *labels[4:]]


@pytest.mark.parametrize("command", ["fit", "tune"])
def test_no_output_overwrites_its_input(command, run):
    text = (SETS / "cars.csv").read_text()
    Path("t.csv").write_text(text)
    os.link("t.csv", "same.csv")
    status, _, err = run(command, "knn", "t.csv", "--target", "car_type", "--save", "same.csv")
    assert status == 2 and "also an input" in err and Path("t.csv").read_text() == text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compar iris", "did you mean 'compare'"),
        ("explain bayes heart --at 140", "'counting'"),
        ("fit lad iris", "did you mean 'lda'"),
        ("fit lda irsi", "did you mean 'iris'"),
        ("fit lda iris --features Petal.Lenght", "did you mean 'Petal.Length'"),
        ("fit lda iris --features Species", "is the target"),
        ("fit lda iris --k 3", "no --k"),
        ("fit knn iris --k three", "whole number"),
        ("fit lda iris --threshold 2", "from 0 to 1"),
        ("fit lda iris --positive rose", "no class 'rose'"),
        ("fit lda iris --priors setosa=1", "the classes are"),
        ("fit lda iris --holdout 0", "between 0 and 1"),
        ("fit lda iris --encoding klingon", "--encoding"),
        ("fit lda fuel", "measurement"),
        ("fit lda .", "cannot read"),
        ("fit qda purchases", "too-few-rows"),
        ("fit logistic cars", "separation"),
        ("cv lda iris --folds 1", "2 or more"),
        ("cv lda iris --seed -1", "0 or more"),
        ("cv lda", "DATA"),
        ("cv lda iris --folds loo --repeats 2", "every repeat"),
        ("cv lda iris --threshold 0.1..0.9", "--threshold"),
        ("cv knn iris --weights far", "weights"),
        ("fit lda iris --holdout 0.2 --test-where Sepal.Width>3", "not both"),
        ("tune lda iris", "nothing to tune"),
        ("tune lda iris --threshold 0..2", "from 0 to 1"),
        ("tune linear mpg --threshold 0..1", "for classifiers"),
        ("tune knn iris --k 9..1", "rising"),
        ("tune knn iris --k 1..99999999999", "100,000"),
        ("tune knn iris --k 1.." + "9" * 400, "100,000"),
        ("tune rda iris --pooling nan", "rising"),
        ("predict none.json iris", "cannot read"),
        ("compare iris --metric rmse", "'accuracy'"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(words, message, run):
    status, out, err = run(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


def start(*words, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    return subprocess.Popen([*PROGRAM, *map(str, words)], cwd=ROOT, **streams)


def test_standard_input():
    with open(SETS / "iris.csv") as file:
        out, _ = start(
            "cv", "lda", "-", "--target", "species", "--folds", "loo", stdin=file
        ).communicate()
    assert b"accuracy 0.9800" in out


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    process = start("fit", "lda", "iris", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


@pytest.mark.parametrize(("stream", "data", "status"), [(0, "-", 2), (1, "iris", 141), (2, "?", 2)])
def test_a_stream_that_is_closed_from_the_start_gives_no_traceback(stream, data, status):
    process = start("cv", "lda", data, "--target", "species", preexec_fn=lambda: os.close(stream))
    out, err = process.communicate()
    assert (out, process.returncode) == (b"", status) and b"Traceback" not in err


def test_output_is_utf_8_whatever_the_locale():
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    process = start("cv", "knn", "-", "--target=y", "--k=1", stdin=subprocess.PIPE, env=env)
    out, err = process.communicate("x,y\n1,δ\n2,δ\n8,λ\n9,λ\n".encode())
    assert "δ" in out.decode() and " ± " in out.decode(), err


def test_slow_work_shows_progress_on_a_terminal_and_ctrl_c_ends_quietly():
    screen, terminal = os.openpty()
    process = start(
        *["cv", "lda", "-", "--target", "y"],
        stdin=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert select.select([screen], [], [], 30)[0] and b"reading" in os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130 and b"Traceback" not in os.read(screen, 10_000)
    process.communicate()
    os.close(screen)
    os.close(terminal)


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (300 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


TOO_LARGE = {
    "20,000,000 cells": lambda: "a,b,c,d,e,f,g,h,i,y\n" + "1,2,3,4,5,6,7,8,9,a\n" * 2_010_000,
    "1,500 predictors": lambda: (
        "".join(f"x{j}," for j in range(1500))
        + "y\n"
        + ("1.5," * 1500 + "a\n" + "2.5," * 1500 + "b\n") * 400
    ),
    "4,999 predictors": lambda: "t,y\n" + "".join(f"t{i % 5000},c{i % 2}\n" for i in range(50_000)),
    "1,001 classes": lambda: "x,y\n" + "".join(f"{i % 7},c{i % 1001}\n" for i in range(50_000)),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("limit", sweep(["20,000,000 cells", "1,001 classes"], TOO_LARGE))
def test_a_limit_is_met_before_the_memory_is_spent(limit, tmp_path):
    (tmp_path / "t.csv").write_text(TOO_LARGE[limit]())
    process = start("fit", "lda", tmp_path / "t.csv", "--target", "y", preexec_fn=cap)
    err = process.communicate()[1].decode()
    assert process.returncode == 2 and limit in err and "too-large" in err
