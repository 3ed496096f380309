"""The one test of a winner: each of its conditions, from both sides."""

import random
from collections import Counter

import pytest

from discrim_ref import LDA, LinearRegression, compare, load_dataset
from discrim_ref.models.answers import Answers
from discrim_ref.selection.groups import Grouping
from discrim_ref.selection.plan import Plan, Scoring
from discrim_ref.selection.significance import Rival, Unseen, independent_units, judge, permuted
from tests import simulated
from tests.needs import sweep
from tests.simulated import compared, dated, high_or_low, patients, series, shops

IRIS = load_dataset("iris")


def outcome(actual, predicted, labels=None, in_time=False, rival=None):
    actual = list(actual)
    classes = sorted(set(actual)) if isinstance(actual[0], str) else []
    plan = Plan(LDA() if classes else LinearRegression(), range(len(actual)), actual, folds=2)
    rival = rival and Rival("the rival", Answers(list(rival), classes))
    unseen = Unseen(actual, Answers(list(predicted), classes), Grouping(labels, (), in_time), rival)
    return judge(unseen, Scoring(plan, None, None, None))


def right_in(right, n):
    """Two equal classes, and predictions of two equal classes, of which so many are right."""
    actual = "ab" * (n // 2)
    return actual, actual[:right] + actual[right:][::-1]


@pytest.mark.parametrize(
    ("right", "expected"), [(70, "beats"), (62, "could be luck"), (50, "no lead"), (30, "no lead")]
)
def test_the_score_must_be_far_from_that_of_permuted_rows(right, expected):
    """Permuted, the number right has a mean of 50 and a standard deviation of 5."""
    finding = outcome(*right_in(right, 100))
    assert finding == (expected, 100, right / 100, finding.rival, 0.5)


def test_rows_in_a_group_count_as_one():
    """160 right of 200 is 8.5 deviations. As 8 right of 10 groups, it is 1.9."""
    actual, predicted = ["".join(c * 20 for c in labels) for labels in right_in(8, 10)]
    assert outcome(actual, predicted).passed
    assert not outcome(actual, predicted, [i // 20 for i in range(200)]).passed


def test_rows_in_a_stretch_of_time_count_as_one():
    """280 right of 400 is 8 deviations. As 14 right of 20 stretches, it is 1.7."""
    actual, predicted = right_in(14, 20)
    actual, predicted = ["".join(c * 20 for c in labels) for labels in (actual, predicted)]
    assert outcome(actual, predicted).passed
    assert outcome(actual, predicted, range(400), in_time=True).outcome == "could be luck"


def test_a_few_groups_can_show_a_signal_within_them():
    actual = random.Random(0).choices("ab", k=120)
    assert outcome(actual, actual, [i // 40 for i in range(120)]).passed


@pytest.mark.parametrize(("alarms", "expected"), [(99, "could be luck"), (80, "beats")])
def test_a_lead_of_a_row_is_no_lead(alarms, expected):
    """100 of 200 rare rows are found, where chance finds about 20, give or take 4."""
    actual = "b" * 200 + "a" * 1800
    predicted = "b" * 100 + "a" * 100 + "b" * alarms + "a" * (1800 - alarms)
    assert outcome(actual, predicted).outcome == expected


def test_the_nearest_known_value_is_a_rival_too():
    actual, predicted = right_in(90, 100)
    assert outcome(actual, predicted, rival=right_in(70, 100)[1]).passed
    finding = outcome(actual, predicted, rival=right_in(92, 100)[1])
    assert finding == ("no lead", 100, 0.9, "the rival", 0.92)


def test_a_permutation_keeps_units_whole_and_swaps_only_those_of_like_size():
    labels = [*"aabbcc", *"d" * 9, *"e" * 9]
    bands, rng = independent_units(Grouping(labels), len(labels)), random.Random(0)
    seen = Counter()
    for _ in range(200):
        pairs = set(zip(labels, [labels[i] for i in permuted(bands, rng)]))
        assert len(pairs) == 5
        seen.update(pairs)
    assert set(seen) == {(a, b) for band in ("abc", "de") for a in band for b in band}


def test_a_perfect_score_on_a_rare_class_beats_the_baseline():
    verdict = compared(simulated.classes(random.Random(0), 100, 10, shares=(95, 5))).verdict
    assert (
        "clearly beats the baseline, always guessing the commonest class (1.0000 against 0.9500)"
        in verdict
    )


def test_certain_answers_pass_by_log_loss_though_their_permuted_scores_are_infinite():
    rows = simulated.classes(random.Random(0), 40, 20)
    assert compared(rows, models="knn", k=1, metric="log_loss").beats_baseline


@pytest.mark.parametrize("metric", ["sensitivity", "specificity"])
def test_a_metric_that_a_constant_can_max_out_gives_no_verdict(metric):
    result = compare(IRIS.X, IRIS.y, metric=metric, models="lda")
    assert result.verdict.startswith(f"The {metric} alone cannot choose a model")
    assert "clearly" not in result.verdict and result.baseline.result.mean == 1
    assert compare(IRIS.X, IRIS.y, metric="f1", models="lda").beats_baseline


def test_the_baseline_is_one_guess_for_all_the_folds():
    """Iris has 38 of its commonest class among 112 training rows."""
    result = compare(IRIS.X, IRIS.y, models="lda", folds="loo")
    assert result.baseline.result.mean == pytest.approx(38 / 112)
    one_class_groups = compared(patients(random.Random(0), 16, [4]), models="lda", folds="loo")
    assert one_class_groups.baseline.result.mean == 0.5
    y = [1.0, 2.0, 6.0, 51.0]
    options = {"regression": True, "folds": "loo", "test": ([0], [0.0])}
    assert compare(range(4), y, **options).baseline.result.predictions == [15] * 4
    assert compare(range(4), y, metric="mae", **options).baseline.result.predictions == [4] * 4


def test_a_walk_must_beat_its_own_last_value():
    """The level steps up by 1 in each of 100 rows, which a straight line on the row finds."""
    rng = random.Random(0)
    exact = [[float(t), float(t)] for t in range(100)]
    assert compared(dated(exact), models="linear").beats_baseline
    rough = [[t + rng.gauss(0, 10), float(t)] for t in range(100)]
    result = compared(dated(rough), models="linear", test_size=0.05)
    assert result.verdict.startswith("No model clearly beats repeating the last known value")


def test_each_shop_repeats_its_own_last_value():
    """Knowing the shop is no use beyond knowing where that shop stood before."""
    rng = random.Random(0)
    rows = shops(rng, 3, 60, 1)
    rows = [[*row[:-1], 100.0 * int(row[1][-1]) + row[-1]] for row in rows]
    result = compared(rows, models="linear")
    assert result.test.scores["r2"] > 0.9 and "last known value" in result.finding.rival
    assert not result.beats_baseline and result.finding.rival_score < 10


@pytest.mark.parametrize(
    ("make", "most"),
    [
        (lambda r: simulated.classes(r, 40), 0.1),
        (lambda r: dated(high_or_low(series(r, 150, 0.98))), 0.1),
        (lambda r: series(r, 150, 1), 0.15),
    ],
)
def test_noise_seldom_beats_the_baseline(make, most):
    tables = sweep(10, 40)
    wins = sum(compared(make(random.Random(seed))).beats_baseline for seed in range(tables))
    assert wins <= most * tables
