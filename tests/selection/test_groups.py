"""No split lets a model meet a row's group, or its copy, before it is scored on that row."""

import random
from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from discrim_ref import (
    LDA,
    KNNClassifier,
    compare,
    cross_validate,
    kfold,
    load_dataset,
    train_test_split,
    tune,
)
from discrim_ref.inputs.frame import Frame
from discrim_ref.selection.groups import copies
from tests.support import refused

IRIS, NEAREST = load_dataset("iris"), KNNClassifier(k=1)
grouped_labels = st.lists(st.tuples(st.integers(0, 11), st.sampled_from("abc")), min_size=4)


def noise(times, jitter=0.0, digits=2, columns=3):
    """X, y and groups. The labels are coin tosses, and each row is measured several times."""
    rng, table = random.Random(1), []
    for group in range(120):
        row, label = [rng.gauss(0, 1) for _ in range(columns)], rng.choice("ab")
        for _ in range(times):
            table.append(([round(x + rng.gauss(0, jitter), digits) for x in row], label, group))
    rng.shuffle(table)
    return [list(part) for part in zip(*table)]


def is_whole(groups, sides):
    return len(set(zip(groups, sides))) == len(set(groups))


@given(grouped_labels, st.integers(2, 4), st.integers(0, 99), st.sampled_from([0.01, 0.3, 0.99]))
def test_every_split_keeps_groups_whole_and_no_part_empty(rows, count, seed, share):
    groups, y = zip(*rows)
    assume(len(set(groups)) >= count)
    folds = kfold(y, count, seed, groups=groups)
    assert is_whole(groups, folds) and set(folds) == set(range(count))
    train, test, _, _ = train_test_split(range(len(y)), y, share, seed, groups=groups)
    assert train and test and sorted(train + test) == list(range(len(y)))
    assert is_whole(groups, [i in test for i in range(len(y))])


def test_grouped_splits_are_stratified_and_seeded():
    groups = [i // 4 for i in range(400)]
    y = ["rare" if i % 40 == 0 else "usual" for i in range(400)]
    folds = kfold(y, 5, groups=groups)
    assert set(Counter(zip(folds, y)).values()) == {2, 78}
    assert folds != kfold(y, 5, seed=1, groups=groups)
    _, _, _, y_test = train_test_split(range(400), y, 0.2, groups=groups)
    assert Counter(y_test) == {"rare": 2, "usual": 78}


def test_repeated_measurements_of_noise_score_as_noise():
    """With 120 groups, a score of 0.5 has a standard deviation of about 0.06."""
    X, y, groups = noise(4, jitter=0.01, digits=6)
    assert cross_validate(NEAREST, X, y).mean > 0.9
    framed = Frame(list(zip(*X)), groups=groups)
    for rows, options in [(X, {"groups": groups}), (framed, {})]:
        assert cross_validate(NEAREST, rows, y, repeats=2, **options).mean < 0.7
        assert tune(NEAREST, {"k": [1]}, rows, y, **options).best.mean < 0.7
        result = compare(rows, y, k=[1], **options)
        assert is_whole(groups, [i in result.test_rows for i in range(len(y))])
        assert is_whole([groups[i] for i in result.train_rows], result.chosen.result.folds)
    X_train, X_test, _, _ = train_test_split(framed, y)
    assert set(X_train.groups).isdisjoint(X_test.groups)
    assert cross_validate(NEAREST, framed, y, groups="none").mean > 0.9


def test_given_folds_are_not_cut_by_the_holdout():
    X, y, groups = noise(4, jitter=0.01, digits=6)
    folds = [group % 8 for group in groups]
    result = compare(X, y, folds=folds, k=[1])
    assert len({folds[i] for i in result.test_rows}) == 2
    assert result.chosen.result.folds == [folds[i] for i in result.train_rows]
    assert len(result.chosen.result.scores) == 6
    refused("too-few-rows", "one row, group or fold", compare, X, y, folds=[f % 2 for f in folds])


def test_given_folds_that_part_copies_stand_with_a_notice():
    X, y, _ = noise(2)
    folds = kfold(y, 5)
    result = cross_validate(NEAREST, X, y, folds)
    assert result.folds == folds and "copies" in result.notices[0]
    assert not cross_validate(NEAREST, X, y, folds, groups="none").notices


def test_few_groups():
    groups = [i % 3 for i in range(150)]
    for folds in (None, "loo"):
        result = cross_validate(LDA(), IRIS.X, IRIS.y, folds, groups=groups)
        assert len(result.scores) == 3 and "leave-one-group-out" in str(result)
    refused("bad-parameter", "3 groups", cross_validate, LDA(), IRIS.X, IRIS.y, 4, groups=groups)
    refused("bad-parameter", "two groups", kfold, IRIS.y, groups=[0] * 150)
    refused("bad-shape", "groups", kfold, IRIS.y, groups=[0, 1])
    refused("bad-parameter", "none", kfold, IRIS.y, groups="Species")
    halves = [i % 2 for i in range(150)]
    refused(
        "bad-parameter", "group 0", cross_validate, LDA(), IRIS.X, IRIS.y, halves, groups=groups
    )


@pytest.mark.parametrize(
    ("times", "digits", "columns"), [(2, 2, 3), (3, 12, 3), (2, 1, 8), (4, 9, 1)]
)
def test_copies_stay_together_by_default(times, digits, columns):
    X, y, groups = noise(times, digits=digits, columns=columns)
    for folds in (10, "loo"):
        result = cross_validate(NEAREST, X, y, folds)
        assert is_whole(groups, result.folds) and "copies" in result.notices[0]
    X_train, X_test, _, _ = train_test_split(X, y)
    assert set(map(tuple, X_train)).isdisjoint(map(tuple, X_test))
    assert "copies" in compare(X, y, k=[1]).notices[0]
    assert cross_validate(NEAREST, X, y, groups="none").mean > 0.9


def natural_tables():
    rng = random.Random(0)
    yield "iris", IRIS.X, IRIS.y
    yield "two columns of iris", [row[2:] for row in IRIS.X], IRIS.y
    yield "a polynomial", [[row[2], row[2] ** 2, row[2] ** 3] for row in IRIS.X], IRIS.y
    mpg = load_dataset("mpg")
    yield "mpg", mpg.X, mpg.y
    X = [[rng.randrange(4) for _ in range(4)] for _ in range(600)]
    yield "a rule on a grid", X, [sum(row) > 6 for row in X]
    yield (
        "one-hot columns",
        [[v == j for v in row for j in range(4)] for row in X],
        [r[0] for r in X],
    )
    y = [rng.random() < 0.5 for _ in range(435)]
    yield "party votes", [[side != (rng.random() < 0.1) for _ in range(16)] for side in y], y
    X = [[0, 0]] * 300 + [[round(rng.gauss(9, 1), 1) for _ in range(2)] for _ in range(300)]
    yield "mostly zeros", X, [row[0] > 0 for row in X]
    yield "constant", [[1, 2]] * 40, ["a"] * 40


@pytest.mark.parametrize("table", list(natural_tables()), ids=lambda table: table[0])
def test_natural_repeats_are_no_copies(table):
    assert copies(*table[1:]) is None
