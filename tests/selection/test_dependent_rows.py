"""Scores and standard errors where rows depend on each other, in time or in groups."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discrim_ref import (
    LDA,
    QDA,
    KNNClassifier,
    KNNRegressor,
    LinearRegression,
    LogisticRegression,
    NaiveBayes,
    compare,
    cross_validate,
    load,
    load_dataset,
    plots,
    save,
    tune,
)
from discrim_ref.inputs.frame import Frame, pick
from discrim_ref.selection.blocked import stretches_of
from discrim_ref.selection.file_order import resembles_neighbours
from discrim_ref.selection.groups import Grouping
from discrim_ref.selection.splits import forward_folds
from discrim_ref.teach.plots.validation import nested_splits
from tests import simulated
from tests.simulated import as_csv, compared, patients, read, series, sorted_by, without_ids
from tests.support import assert_close, refused

# Folds in time order.


@given(st.lists(st.integers(0, 12), min_size=2, max_size=60), st.data())
def test_forward_folds_follow_the_time_and_none_is_empty(times, data):
    times = [*times, -1, 13]
    count = data.draw(st.integers(2, len(set(times)) - 1))
    folds = forward_folds(times, count)
    assert set(folds) == set(range(-1, count)) and len(set(zip(times, folds))) == len(set(times))
    assert [fold for _, fold in sorted(zip(times, folds))] == sorted(folds)


def test_two_times_cannot_be_cross_validated():
    X = Frame([[1.0, 2.0, 3.0, 5.0]], groups=[1, 1, 2, 2], time="year")
    refused("bad-parameter", "--group", cross_validate, LinearRegression(), X, [1, 2, 3, 4])


MODELS = [LDA(), QDA(), NaiveBayes(), LogisticRegression(ridge=1, standardize=True)]
MODELS += [KNNClassifier(3, True), KNNRegressor(3), LinearRegression(), LinearRegression(1, True)]


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("folds", [4, "loo"])
@pytest.mark.parametrize("oddity", ["none", "gaps", "a late class"])
def test_each_fold_is_a_fresh_fit_to_the_earlier_rows(model, folds, oddity):
    rng = random.Random(0)
    times = rng.sample([t // 2 for t in range(60)], 60)
    columns = [[rng.gauss(t / 20, 1) for t in times] for _ in "uv"]
    y = [rng.choice("ab") if hasattr(model, "predict_proba") else rng.random() for _ in times]
    if oddity == "gaps":
        columns[1][::7] = [None] * 9
    if oddity == "a late class" and y[0] in ("a", "b"):
        y = [
            "c" if t in (16, 29) and not isinstance(model, (QDA, NaiveBayes)) else c
            for t, c in zip(times, y)
        ]
    X = Frame(columns, ["u", "v"], fill=oddity == "gaps", groups=times, time="day")
    result = cross_validate(model, X, y, folds)
    assert [fold is None for fold in result.folds] == [t < 12 for t in times]
    for fold in set(result.folds) - {None}:
        rows = [i for i, f in enumerate(result.folds) if f == fold]
        earlier = [i for i, t in enumerate(times) if t < min(pick(times, rows))]
        fresh = model.copy().fit(X.take(earlier), pick(y, earlier))
        assert_close(list(pick(result.predictions, rows)), fresh.predict(X.take(rows)), 1e-9)
        for i in rows if result.classes else ():
            known = dict(zip(fresh.classes_, fresh.predict_proba(X.take([i]))[0]))
            assert_close(result.probabilities[i], [known.get(c, 0) for c in result.classes], 1e-8)


def test_one_row_at_a_time_with_a_class_that_has_not_come_yet():
    y = [*"bc" * 9, "a", "b"]
    X = Frame([[i % 2 + i / 50 for i in range(20)]], groups=range(20), time="day")
    result = cross_validate(LDA(), X, y, "loo")
    assert result.predictions[8:18] == y[8:18]
    assert [p[0] for p in result.probabilities[8:19]] == [0] * 11


def test_the_picture_of_forward_folds_trains_on_earlier_rows_only():
    data = read(simulated.dated(simulated.line(random.Random(0), 50)))
    figure = plots.folds(cross_validate(LinearRegression(), data.X, data.y, 3))
    assert "Only earlier rows train" in figure.note


# Rows that resemble their neighbours.


def resembles(rows):
    data = read(rows)
    return resembles_neighbours(data.X, data.y, isinstance(data.y[0], float))


def frequency_table(rng):
    """Independent passengers, sorted by every column."""
    rows = [[rng.choice("123"), rng.choice("fm")] for _ in range(400)]
    rows = [[*row, "no" if rng.random() < 0.2 + 0.6 * (row[1] == "m") else "yes"] for row in rows]
    return sorted(rows, key=lambda row: row[::-1])


@pytest.mark.parametrize(
    "make",
    [
        lambda r: series(r, 100, 0.9),
        lambda r: without_ids(patients(r, 20, [6])),
        lambda r: sorted_by(-1, without_ids(patients(r, 20, [6]))),
        lambda r: [[1.5 * t, row[-1]] for t, row in enumerate(series(r, 100, 1))],
    ],
    ids=["series", "visits", "visits sorted by class", "a walk by its year"],
)
def test_resemblance_is_found(make):
    assert all(resembles(make(random.Random(seed))) for seed in range(5))


@pytest.mark.parametrize(
    "make",
    [
        lambda r: simulated.line(r, 200, 3),
        lambda r: sorted_by(-1, simulated.line(r, 200, 10)),
        lambda r: sorted_by(-1, simulated.classes(r, 200, 10, shares=[1] * 5)),
        lambda r: sorted_by(0, simulated.classes(r, 200, 2)),
        frequency_table,
        lambda r: [[*row[:-1], r.random()] for row in series(r, 200, 1)],
    ],
    ids=["shuffled", "by target", "by class", "by a predictor", "by all", "a target of its own"],
)
def test_sorting_is_no_resemblance(make):
    assert not any(resembles(make(random.Random(seed))) for seed in range(5))


def test_a_stretch_keeps_its_margins_out_of_training():
    """A fifth of 100 rows, and 15% of that on either side."""
    stretch = list(stretches_of([range(100)], 5, step=1))[1]
    assert stretch.held == list(range(20, 40))
    assert stretch.analysis == [*range(17), *range(43, 100)]
    assert stretch.nearest == [16] * 10 + [43] * 10


VISITS = without_ids(patients(random.Random(1), 24, [7]))


def test_the_verdict_gives_both_scores_and_needs_both():
    result = compared(VISITS)
    assert result.finding.passed and result.finding.score > 0.75 and result.blocked < 0.65
    assert not result.beats_baseline
    for words in f"{result.finding.score:.4f}", f"{result.blocked:.4f}", "--group", "--time":
        assert words in result.verdict
    real = compared(without_ids(patients(random.Random(1), 24, [7], apart=6)))
    assert real.beats_baseline and real.blocked > 0.9 and "it does so too" in real.verdict


def test_the_blocked_score_is_that_of_fresh_fits():
    rows = series(random.Random(0), 100, 1)
    data, errors = read(rows), []
    for start in range(0, 100, 20):
        rest = [i for i in range(100) if not start - 3 <= i < start + 23]
        model = KNNRegressor(2).fit(data.X.take(rest), pick(data.y, rest))
        found = model.predict(data.X[start : start + 20])
        errors += [abs(a - b) for a, b in zip(found, data.y[start:])]
    result = cross_validate(KNNRegressor(2), data.X, data.y, metric="mae")
    assert result.blocked == pytest.approx(sum(errors) / 100)
    assert tune(KNNRegressor(), {"k": [2]}, data.X, data.y, metric="mae").blocked == result.blocked


@pytest.mark.parametrize("command", ["compare", "cv knn", "tune knn"])
def test_every_command_says_so_until_the_user_decides(run, tmp_path, command):
    (tmp_path / "visits.csv").write_text(as_csv(VISITS))
    words = [*command.split(), "visits.csv", "--target", "y"]
    _, out, err = run(*words)
    assert "resemble their neighbours" in " ".join((out + err).split())
    assert json.loads(run(*words, "--json").out)["blocked"] < 0.65
    for advice in ["--group", "none"], ["--time", "rows"]:
        status, out, err = run(*words, *advice, "--json")
        assert status == 0 and json.loads(out)["blocked"] is None and "resemble" not in out + err


def test_iris_is_only_sorted():
    iris = load_dataset("iris")
    assert compare(iris.X, iris.y, models="lda").blocked is None


# Cluster-robust standard errors. The figures are from statsmodels 0.14, with cov_type="cluster".

CARS = load_dataset("mpg", "hwy", ["displ", "cyl"], group="model", regression=True)


def test_least_squares_over_groups(tmp_path):
    model = LinearRegression().fit(CARS.X, CARS.y)
    save(model, tmp_path / "m.json")
    for model in model, load(tmp_path / "m.json"):  # noqa: B020
        assert model.standard_errors_ == pytest.approx([1.696838251, 1.202195726, 0.796416362])
        assert model.p_values_ == pytest.approx([3.380656252e-23, 0.1115350169, 0.0975766929])
        assert "cluster-robust: they take the 38 groups" in str(model)
        assert model.f_statistic_ is None
    assert "robust" not in str(LinearRegression().fit(list(CARS.X), CARS.y))


def test_least_squares_over_ten_stretches_of_time():
    X = CARS.X[:230].replace(groups=range(230), time="day")
    model = LinearRegression().fit(X, CARS.y[:230])
    assert model.standard_errors_ == pytest.approx([1.639757515, 1.366075180, 0.900844983])
    assert "10 stretches of time" in str(model)


def test_logistic_regression_over_groups():
    """For three classes, the sandwich was put together from MNLogit's Hessian and scores."""
    model = LogisticRegression().fit(CARS.X, [int(hwy > 24) for hwy in CARS.y])
    assert model.standard_errors_ == pytest.approx([1.370708061, 1.016255563, 0.585000264])
    assert model.p_values_ == pytest.approx([1.48604181e-06, 0.1978589828, 0.5120849795])
    model = LogisticRegression().fit(CARS.X, [(hwy > 19) + (hwy > 26) for hwy in CARS.y])
    assert model.standard_errors_[1] == pytest.approx([1.459286241, 0.973880430, 0.611435438])
    assert model.standard_errors_[2] == pytest.approx([1.743415543, 1.196613900, 0.662955902])


def test_fit_finds_the_time_order_for_its_standard_errors(run, tmp_path):
    (tmp_path / "t.csv").write_text(as_csv(simulated.dated(series(random.Random(0), 100, 0.9))))
    words = "fit", "linear", "t.csv", "--target", "y"
    assert "10 stretches of time" in run(*words).out
    assert "robust" not in run(*words, "--time", "none").out


def test_rows_that_are_declared_independent_keep_the_usual_errors():
    alone = load_dataset("mpg", "hwy", ["displ", "cyl"], group="none", regression=True)
    usual = LinearRegression().fit(list(CARS.X), CARS.y).standard_errors_
    assert LinearRegression().fit(alone.X, alone.y).standard_errors_ == usual


# The learning curve.


def test_the_learning_curve_draws_groups_whole():
    groups, y = [i // 6 for i in range(240)], [i // 6 % 2 for i in range(240)]
    test, trains = nested_splits(y, [24, 90, 180], 0, Grouping(groups))
    assert [len(rows) for rows in (test, *trains.values())] == [60, 24, 90, 180]
    for rows in trains.values():
        assert len(set(pick(groups, rows))) == len(rows) / 6
        assert set(pick(groups, rows)).isdisjoint(pick(groups, test))
    data = read(patients(random.Random(0), 40, [6]))
    assert "Groups are kept whole" in plots.bias_variance(data.X, data.y).note


def test_the_learning_curve_refuses_rows_in_time_order():
    data = read(simulated.dated(simulated.classes(random.Random(0), 60)))
    refused("bad-parameter", "--time none", plots.bias_variance, data.X, data.y)
