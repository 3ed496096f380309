"""`compare` says whether its winner is any use, and chooses a useful one where it can."""

import json
import math
import random
from collections import Counter
from xml.etree import ElementTree

import pytest

from discrim_ref import (
    RDA,
    KNNClassifier,
    LogisticRegression,
    compare,
    evaluate,
    load,
    load_dataset,
    report,
)
from discrim_ref.inputs.frame import Frame
from discrim_ref.models.base import Contender
from tests.needs import sweep
from tests.support import refused

IRIS = load_dataset("iris")


def shifted(n, shares, shift, seed=0):
    """Normal classes, of which the k-th lies `shift` out along axis k."""
    rng = random.Random(seed)
    y = rng.choices(list(shares), list(shares.values()), k=n)
    axes = [*list(shares)[1:], "none"]
    return [[rng.gauss(shift * (c == axis), 1) for axis in axes] for c in y], y


def write(path, X, y):
    header = [f"x{j}" for j in range(len(X[0]))]
    rows = [[*header, "y"], *[[*row, label] for row, label in zip(X, y)]]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


RARE = shifted(1200, {"fraud": 0.04, "honest": 0.96}, -1.5)


@pytest.mark.parametrize("seed", sweep([0], range(4)))
def test_noise_does_not_beat_the_baseline(seed):
    X, y = shifted(300, {"a": 0.7, "b": 0.3}, 0, seed)
    for result in (
        compare(X, y),
        compare(X, y, metric="f1"),
        compare(X, [row[0] for row in shifted(300, {"a": 1}, 0, 99)[0]], regression=True),
    ):
        assert not result.beats_baseline and not result.rare_class
        assert result.verdict.startswith("No model clearly beats the baseline")


def test_the_baseline_for_f1_always_names_the_positive_class():
    """With 30 positives in each fold of 100, that has the F1 60 / 130."""
    X, _ = shifted(300, {"a": 1}, 0)
    y = list("aaaaaaabbb") * 30
    baseline = compare(X, y, metric="f1", test=(X, y), folds=3, models="lda").baseline
    assert baseline.name == "Always b" and baseline.result.mean == pytest.approx(60 / 130)


def test_the_commands_and_the_report_open_with_the_verdict(run):
    verdict = (
        "Chosen: LDA. On the 38 test rows, its accuracy is 0.9737. Over all 150 held-out rows, "
        "test rows included, it clearly beats the baseline, always guessing the commonest class "
        "(0.9800 against 0.3333)."
    )
    status, out, err = run("compare", "iris")
    assert (status, err) == (0, "") and out.split("\n\n")[1].split() == verdict.split()
    assert "counting" not in out
    result = json.loads(run("compare", "iris", "--json").out)
    assert (result["verdict"], result["beats_baseline"]) == (verdict, True)
    page = report(IRIS, models="lda,counting").html
    assert verdict in page and "5.0, 3.6" not in page


def test_the_report_shows_how_each_column_was_read():
    page = report(load_dataset("penguins"), models="lda").html
    assert "left out: ignored" in page and "32.1 to 59.6" in page


def test_a_test_score_that_is_far_off_is_pointed_out():
    X, y = shifted(300, {"a": 1, "b": 1}, 3)
    assert "far" not in compare(X, y, models="lda").verdict
    swapped = ["a" if label == "b" else "b" for label in y]
    verdict = compare(X, y, test=(X, swapped), models="lda").verdict
    assert verdict.startswith("The winner fails on the test rows")
    some_swapped = swapped[:75] + y[75:]
    verdict = compare(X, y, test=(X, some_swapped), models="lda").verdict
    assert verdict.startswith("The winner does far worse on the test rows")
    assert "far" not in compare(X, some_swapped, test=(X, y), models="lda").verdict


def test_saving_a_useless_winner_says_so(run, tmp_path):
    path = write(tmp_path / "noise.csv", *shifted(200, {"a": 2, "b": 1}, 0))
    outcome = run("compare", path, "--target", "y", "--models", "lda", "--save", "m.json")
    assert "not clearly better" in outcome.err


def test_a_rare_class_is_found_by_the_saved_model(run, tmp_path):
    """At the class's share, the ideal rule gets Φ(0.75) = 77% of either class right."""
    path = write(tmp_path / "rare.csv", *RARE)
    result = json.loads(run("compare", path, "--target", "y", "--save", "m.json", "--json").out)
    assert (result["metric"], result["beats_baseline"]) == ("auc", True)
    assert result["threshold"] == pytest.approx(RARE[1].count("fraud") / 1200, abs=0.001)
    X, y = shifted(4000, {"fraud": 0.04, "honest": 0.96}, -1.5, seed=1)
    rates = evaluate(load(tmp_path / "m.json"), X, y).by_class
    assert rates["fraud"]["sensitivity"] > 0.65 and rates["honest"]["sensitivity"] > 0.65


def test_the_other_cut_offs_count_the_held_out_training_rows():
    result = compare(*RARE, models="lda")
    best, y = result.chosen.result, [RARE[1][i] for i in result.train_rows]
    rows = ElementTree.fromstring(result._repr_html_()).iter("tr")
    shown = [[cell.text for cell in row] for row in rows]
    shown = [row for row in shown if " of " in (row[1] or "")]
    assert len(shown) == 6
    for cut_off, found, alarms, _ in shown:
        called = Counter(c for c, p in zip(y, best.probabilities) if p[0] > float(cut_off))
        assert found == f"{called['fraud']} of {y.count('fraud')}"
        assert alarms == f"{called['honest']} of {y.count('honest')}"


def test_the_users_metric_and_threshold_are_obeyed():
    def chosen(**options):
        result = compare(*RARE, models="lda,logistic", **options)
        return result.chosen.result.metric, result.model.threshold_, result.model.positive_

    assert chosen(metric="accuracy") == ("accuracy", None, "honest")
    assert chosen(metric="auc") == ("auc", None, "honest")
    assert chosen(threshold=0.1, positive="fraud") == ("auc", 0.1, "fraud")
    tuned = chosen(threshold=[0.05, 0.5, 0.9], positive="fraud")
    assert tuned == ("balanced_accuracy", 0.05, "fraud")
    assert chosen(threshold=[0.01, 0.5], positive="fraud", metric="accuracy")[:2] == (
        "accuracy",
        0.5,
    )


def test_a_range_of_thresholds_on_the_command_line(run, tmp_path):
    path = write(tmp_path / "rare.csv", *RARE)
    words = "--target y --positive fraud --metric f1 --models lda --threshold 0.05..0.95:0.05"
    assert 0.05 <= json.loads(run("compare", path, *words.split(), "--json").out)["threshold"] < 0.4


def test_a_class_too_rare_to_be_in_every_fold():
    X, _ = shifted(400, {"a": 1}, 0)
    y = ["b" if i % 40 == 0 else "a" for i in range(400)]
    X = [[1.5 + x / 4 if label == "b" else x] for [x], label in zip(X, y)]
    result = compare(X, y, models="lda,qda")
    cases = [y[i] for i in result.train_rows].count("b")  # each in a fold of its own
    assert result.rare_class and len(result.chosen.result.scores) == cases < 10


def test_several_rare_classes_get_balanced_accuracy():
    shares = {"a": 0.92, "b": 0.04, "c": 0.04}
    result = compare(*shifted(1200, shares, 1.3), models="lda,logistic")
    assert result.chosen.result.metric == "balanced_accuracy" and "equal priors" in result.verdict
    rates = evaluate(result.model, *shifted(3000, shares, 1.3, seed=1)).by_class
    assert min(rate["sensitivity"] for rate in rates.values()) > 0.45


def with_accuracy(accuracy, rare_rows, rows=1000):
    """One column, which gives away so many of the rare rows that the best accuracy is this."""
    shown = round(accuracy * rows) - (rows - rare_rows)
    X = [[(i >= shown) + (i >= 800)] for i in range(rows)]
    y = ["rare" if i < rare_rows else "usual" for i in range(rows)]
    return compare(X, y, test=(X, y), models="counting")


def test_a_rare_class_changes_the_metric_if_accuracy_removes_under_a_tenth_of_the_errors():
    assert with_accuracy(0.733, rare_rows=300).chosen.result.metric == "accuracy"
    verdict = with_accuracy(0.727, rare_rows=300).verdict
    assert "by AUC" in verdict and "removes only 9% of the errors" in verdict
    assert "(0.7270 against 0.7000)" in verdict


def test_a_class_is_rare_with_under_two_thirds_of_the_largest():
    assert with_accuracy(0.63, rare_rows=400).chosen.result.metric == "accuracy"
    assert with_accuracy(0.63, rare_rows=399).chosen.result.metric == "auc"


def test_a_gain_in_accuracy_that_could_be_luck_is_called_so():
    """On 100 rows, such an accuracy is about three standard deviations from luck."""
    results = [
        compare(*shifted(100, {"a": 2, "b": 1}, 1, seed), models="lda") for seed in range(30)
    ]
    lucky = [r for r in results if r.rare_class and r.rare_class.errors_removed >= 0.1]
    assert lucky and all("has a lead that could be luck" in r.verdict for r in lucky)


def test_every_model_gives_rare_classes_their_due(run, tmp_path):
    """The ideal rule finds about 60% of each class; always guessing 'a' has 92% right."""
    shares = {"a": 0.92, "b": 0.04, "c": 0.04}
    path = write(tmp_path / "rare.csv", *shifted(1200, shares, 1.3))
    for name in "logistic", "knn":
        out = run("compare", path, "--target", "y", "--models", name, "--save", "m.json").out
        assert "The price of finding rare classes is a plain accuracy of" in " ".join(out.split())
        rates = evaluate(load(tmp_path / "m.json"), *shifted(3000, shares, 1.3, seed=1)).by_class
        assert min(rate["sensitivity"] for rate in rates.values()) > 0.4
        (tmp_path / "new.csv").write_text("x0,x1,x2\n1.5,0,0\n")
        outcome = run("predict", "m.json", "new.csv")
        assert outcome.out.split()[1].startswith("b,") and "equal priors" in outcome.err


def test_the_winner_is_refitted_with_a_class_that_only_the_test_rows_have():
    X, y = shifted(1200, {"a": 0.92, "b": 0.04, "c": 0.04}, 1.3)
    result = compare(X, y, models="lda", test=([[0, 0, 9]], ["d"]))
    assert result.refit([*X, [0, 0, 9]], [*y, "d"]).predict([[0, 0, 9]]) == ["d"]


def test_the_verdict_names_a_column_that_gives_the_answer_away():
    X, y = shifted(200, {"a": 1, "b": 1}, 0)
    closed = [float(label == "b") for label in y]
    verdict = compare(Frame([[x[0] for x in X], closed], ["age", "closed"]), y).verdict
    assert "'closed' alone explains 100%" in verdict and "probably gives the answer away" in verdict


def test_blanks_get_no_credit_until_they_have_a_column(run, tmp_path):
    X, y = shifted(300, {"a": 1, "b": 1}, 0)
    X = [[u, "" if label == "b" and i % 4 else v] for i, ((u, v), label) in enumerate(zip(X, y))]
    words = "compare", write(tmp_path / "t.csv", X, y), "--target", "y", "--models", "lda", "--json"
    status, out, err = run(*words)
    assert json.loads(out)["telling"]["x1"] < 0.1 and "--derive 'blank = missing(x1)'" in err
    status, out, err = run(*words, "--derive", "blank = missing(x1)")
    assert (status, json.loads(out)["beats_baseline"]) == (0, True) and "--derive" not in err


def test_a_model_that_is_left_out_gets_one_short_line():
    X, y = shifted(60, {"a": 1, "b": 1}, 3)
    X = [[u, v * (label == "a")] for (u, v), label in zip(X, y)]
    [line] = [p for p in str(compare(X, y, models="lda,qda")).split("\n\n") if "Left out" in p]
    assert line.startswith("Left out: QDA, since ") and "fold" not in line and "; use" not in line


def test_k_runs_to_60_unless_it_is_given():
    def tried(**options):
        result = compare(*RARE, models="knn", metric="auc", **options)
        return [params["k"] for params, _ in result.entries[0].tuning.results]

    assert tried() == [*range(1, 31), 45, 60] and tried(k=[3, 9]) == [3, 9]


@pytest.mark.parametrize(
    ("rows", "smallest_class", "ridges"),
    [(1000, 500, [1, 0.1, 0.01]), (1001, 60, None), (1001, 59, [1])],
)
def test_the_ridge_is_tuned_unless_many_rows_determine_the_coefficients(
    rows, smallest_class, ridges
):
    X = Frame([[0.0] * rows] * 2)
    y = ["a"] * smallest_class + ["b"] * (rows - smallest_class)
    [(model, grid)] = LogisticRegression.contenders(X, y)
    assert grid.get("ridge") == ridges and model.ridge == (0 if ridges else 1)


@pytest.mark.parametrize("grid", [{"weights": ["equal", "distance"]}, {"pooling": [0.1, 0.5]}])
def test_a_grid_may_hold_words_or_shares(monkeypatch, grid):
    kind = KNNClassifier if "weights" in grid else RDA
    monkeypatch.setattr(kind, "contenders", lambda X, y: [Contender(kind(), grid)])
    [(name, values)] = grid.items()
    tuning = compare(IRIS.X, IRIS.y, models=kind.name).chosen.tuning
    assert [params[name] for params, _ in tuning.results] == values


def test_only_the_models_that_are_named(run):
    names = [entry.name for entry in compare(IRIS.X, IRIS.y, models=["KNN", "lda"]).entries]
    assert names == ["LDA", "KNN", "KNN, standardised"]
    result = json.loads(run("compare", "mpg", "--regression", "--models", "knn", "--json").out)
    assert {entry["model"] for entry in result["models"]} == {"knn-regression"}
    refused("bad-parameter", "'lda'", compare, IRIS.X, IRIS.y, models="lad")
    refused("bad-parameter", "'linear'", compare, IRIS.X, IRIS.y, models="linear")


def test_counting_does_not_win_if_it_cannot_answer_the_test_rows():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 10, list("abba") * 10
    assert compare(X, y, models="lda,counting").chosen.model.name == "counting"
    assert compare(X, y, models="lda,counting", test=([[2, 2]], ["a"])).chosen.name == "LDA"


def test_levels_too_rare_to_learn_from_count_as_missing():
    X, y = shifted(400, {"a": 1, "b": 1}, 3)
    names = [["Li", "Okoye"][i % 2] if i < 200 else f"name {i // 2}" for i in range(400)]
    X = Frame([[row[0] for row in X], names], ["x", "name"], {"name": sorted(set(names))})
    result = compare(X, y, models="lda")
    assert "100 rare levels of 'name'" in result.notices[0]
    for model in result.model, result.refit(X, y):
        assert model.levels_ == {"name": ["(rare)", "Li", "Okoye"]}
        rare, unseen = model.predict_proba([[1.5, "name 100"], [1.5, "new"]])
        assert rare == unseen


def test_only_a_leak_is_mentioned_by_fit_and_cv(run):
    leak = "--derive", "code = (Petal.Length > 2) + (Petal.Width > 1.75) / 9", "--target", "setosa"
    leak += "--derive", "setosa = Species == 'setosa'", "--features", "code,Sepal.Width"
    for command in "fit", "cv":
        out = run(command, "lda", "iris").out
        assert "leak" not in out and "telling" not in out
        assert "Possible leak: 'code'" in run(command, "lda", "iris", *leak).out


def test_many_classes_list_their_commonest_confusions():
    model = KNNClassifier(k=1).fit(range(20), [f"c{i:02}" for i in range(20)])
    text = str(evaluate(model, [3, 3, 3, 5, 7], ["c04", "c04", "c03", "c06", "c07"]))
    assert text.split("\n\n")[0].split("\n")[1:] == [
        "actual  predicted  rows",
        "c04     c03           2",
        "c06     c05           1",
    ]


def test_prices_are_written_out():
    y = [500_000 + 171_468 * (-1) ** i for i in range(40)]
    text = str(compare([math.sin(i * i) for i in range(40)], y, regression=True, models="linear"))
    assert "e+0" not in text and "Always the mean" in text and " 17" in text
