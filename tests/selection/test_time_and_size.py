"""How the rows are split when they stand in time order, and when they are many."""

import random
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discrim_ref import LDA, compare, cross_validate, train_test_split
from discrim_ref.inputs.frame import Frame
from discrim_ref.models.discriminant.base import Discriminant
from discrim_ref.models.stretches import stretches
from discrim_ref.selection import effort, validation_rows
from tests.selection.test_verdict import shifted
from tests.support import assert_close


def in_time(columns, times):
    return Frame(columns, [f"x{j}" for j in range(len(columns))], groups=times, time="day")


@given(st.lists(st.integers(0, 12), min_size=2, max_size=60), st.data())
def test_stretches_are_in_order_and_none_is_empty(times, data):
    times = [*times, -1]
    count = data.draw(st.integers(2, len(set(times))))
    folds = stretches(times, count)
    assert set(folds) == set(range(count)) and len(set(zip(times, folds))) == len(set(times))
    assert [fold for _, fold in sorted(zip(times, folds))] == sorted(folds)


@pytest.mark.parametrize("order", [1, -1])
def test_every_split_follows_the_time(order):
    days, y = list(range(40))[::order], list("ab") * 20
    X = in_time([[float(day % 7) for day in days]], days)
    result = cross_validate(LDA(), X, y, 4, repeats=3)
    assert result.folds == [(day - 16) // 6 if day >= 16 else None for day in days]
    assert len(result.scores) == 4
    assert "stretches of time" in str(result)
    assert sorted(train_test_split(X, y)[1].groups) == list(range(30, 40))
    result = compare(X, y, folds=3, models="lda")
    assert sorted(days[i] for i in result.test_rows) == list(range(30, 40))
    assert result.chosen.result.folds == [
        (days[i] - 12) // 6 if days[i] >= 12 else None for i in result.train_rows
    ]
    assert cross_validate(LDA(), X, y, 4, groups="none").folds != result.chosen.result.folds


def test_unrelated_random_walks_get_no_good_score():
    rng = random.Random(0)
    *columns, y = [list(accumulate(rng.gauss(0, 1) for _ in range(500))) for _ in range(5)]
    shuffled = compare(Frame(columns), y, regression=True)
    ordered = compare(in_time(columns, range(500)), y, regression=True)
    assert ordered.test.scores["r2"] < 0.5 < shuffled.test.scores["r2"]


@pytest.fixture
def small_limits(monkeypatch):
    limits = {"MIN_ROWS": 100, "ENOUGH_ROWS": 100, "ENOUGH_UNCOMMON": 10, "MIN_UNCOMMON": 10}
    for name, value in limits.items():
        monkeypatch.setattr(validation_rows, name, value)
    monkeypatch.setattr(effort, "BUDGET", 0)
    monkeypatch.setattr(Discriminant, "may_be_left_out", False)


@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("kind", ["two", "three", "numbers", "gaps"])
def test_a_large_table_scores_every_line_on_the_same_held_out_rows(kind):
    rows, y = shifted(800, dict.fromkeys("abc" if kind == "three" else "ab", 1), 6)
    columns = list(map(list, zip(*rows)))
    if kind == "gaps":
        columns[1][::9] = [None] * len(columns[1][::9])
    X = Frame(columns, list("uvw")[: len(columns)], fill=kind == "gaps")
    y = [row[0] + row[1] ** 2 for row in rows] if kind == "numbers" else y
    result = compare(X, y, regression=kind == "numbers", k=[1, 5])
    plan = result.chosen.result.plan
    held, rest = ([result.train_rows[i] for i in part] for part in (plan.rows[0], plan.spare_rows))
    assert (len(result.test_rows), len(held), len(rest)) == (100, 100, 600)
    assert "100 validation rows" in str(result) and "--folds 10" in str(result)
    for entry in [entry for entry in result.entries if entry.model.name != "counting"]:
        fresh = entry.model.copy().fit(X.take(rest), [y[i] for i in rest])
        assert_close(entry.result.predictions, fresh.predict(X.take(held)), 1e-9)
        assert len(entry.result.scores) == 10
        if kind != "numbers":
            assert_close(entry.result.probabilities, fresh.predict_proba(X.take(held)), 1e-9)
            right = [p == y[i] for p, i in zip(entry.result.predictions, held)]
            assert entry.result.mean == pytest.approx(sum(right) / 100)


@pytest.mark.usefixtures("small_limits")
def test_a_large_table_obeys_folds_and_the_test_size_and_keeps_groups_whole():
    X, y = shifted(800, {"a": 1, "b": 1}, 2)
    result = compare(X, y, models="lda", folds=4, test_size=0.5)
    assert len(result.test_rows) == len(result.chosen.result.predictions) == 400
    result = compare(X, y, models="lda", groups=[i // 4 for i in range(800)])
    held = {result.train_rows[i] for i in result.chosen.result.plan.rows[0]}
    assert len(held) == 4 * len({i // 4 for i in held}) >= 100
    few = compare(X, y, models="lda", groups=[i // 50 for i in range(800)])
    assert len(few.chosen.result.predictions) == len(few.train_rows) == 600


@pytest.mark.usefixtures("small_limits")
def test_a_very_rare_class_is_cross_validated_in_full():
    X, y = shifted(800, {"a": 1}, 0)[0], list("a" * 49 + "b") * 16
    assert len(compare(X, y, models="lda", metric="auc").chosen.result.predictions) == 600


@pytest.mark.usefixtures("small_limits")
def test_a_large_table_in_time_validates_on_the_latest_training_rows():
    X, y = shifted(800, {"a": 1, "b": 1}, 2)
    result = compare(in_time(list(zip(*X)), range(800)), y, models="lda")
    assert result.test_rows == list(range(700, 800))
    assert result.chosen.result.plan.rows == [list(range(600, 700))]
