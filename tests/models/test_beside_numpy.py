"""Arrays, frames and records, against the real things."""

from importlib.util import find_spec

import pytest

from discrim_ref import (
    LDA,
    QDA,
    KNNClassifier,
    NaiveBayes,
    cross_validate,
    evaluate,
    load,
    load_dataset,
    save,
    train_test_split,
)
from tests.needs import need
from tests.support import SETS, assert_close, refused

need(find_spec("pandas") and find_spec("polars"), "pandas and polars are not installed")

import numpy as np
import pandas as pd
import polars as pl

IRIS = pd.read_csv(SETS / "iris.csv")
X, y = IRIS.iloc[:, :4], IRIS.Species
ROWS = X.to_numpy().tolist()


def test_arrays_and_frames_give_arrays_and_lists_give_lists():
    expected = LDA().fit(ROWS, list(y)).predict_proba(ROWS)
    for table, labels in [
        (X, y),
        (X.to_numpy(), y.to_numpy()),
        (list(X.to_numpy()), list(np.array(list(y)))),
    ]:
        model = LDA().fit(table, labels)
        kind = list if isinstance(table, list) else np.ndarray
        assert np.array_equal(model.predict_proba(table), expected)
        assert type(model.classes_) is type(model.predict(table)) is kind
        for method in "predict_proba", "predict_log_proba", "log_joint", "transform":
            assert type(getattr(model, method)(table)) is kind
            assert type(getattr(model, method)(ROWS)) is list
        assert type(model.predict(ROWS)[0]) is str
    assert LDA().fit(X["Petal.Length"], y).predict(np.array([1.5], "float32")) == ["setosa"]
    assert KNNClassifier(k=np.int64(1), standardize=np.True_).fit(X, y).score(X, y) == 1


def test_a_frame_is_matched_by_name():
    model = QDA().fit(X, y)
    assert np.array_equal(model.predict_proba(IRIS.iloc[:, ::-1]), model.predict_proba(X))
    refused("bad-shape", "'Petal.Width'", model.predict, X.iloc[:, :3])
    refused("bad-shape", "more than one", LDA().fit, pd.concat([X, X], axis=1), y)
    refused("bad-value", "'Species'", LDA().fit, IRIS, y)
    X_train, X_test, y_train, _ = train_test_split(X, y)
    assert list(X_test.columns) == list(X.columns) and list(y[X_train.index]) == y_train


def test_a_model_from_a_file_takes_a_frame_with_text():
    data = load_dataset("penguins", features=["sex", "bill_length_mm"])
    model = LDA().fit(data.X, data.y)
    assert list(model.predict(pd.read_csv(SETS / "penguins.csv").dropna())) == model.predict(data.X)


@pytest.mark.parametrize("hole", [np.nan, None, pd.NA, pd.NaT])
def test_missing_values(hole):
    refused("bad-value", "row 1", LDA().fit, pd.DataFrame({"x": [1, hole, 3]}), list("aab"))
    refused("bad-value", "row 1", LDA().fit, [1, 2, 3], pd.Series(["a", hole, "b"], dtype=object))


BACKWARDS = X.iloc[:, ::-1]


@pytest.mark.parametrize(
    "rows",
    [
        [row for _, row in BACKWARDS.iterrows()],
        BACKWARDS.to_dict("records"),
        BACKWARDS.to_records(),
        list(BACKWARDS.to_records(index=False)),
        pl.DataFrame(BACKWARDS.to_dict("list")),
        [row for i in range(150) for _, row in (X, BACKWARDS)[i % 2][i : i + 1].iterrows()],
    ],
    ids=["series", "mappings", "record array", "records", "polars", "mixed orders"],
)
def test_rows_with_names_are_matched_by_name(rows):
    model = QDA().fit(X, y)
    assert np.array_equal(model.predict_proba(rows), model.predict_proba(X))


def test_named_tuples_are_matched_by_name_and_other_names_are_refused():
    table = X.set_axis(list("abcd"), axis=1)
    model = LDA().fit(table, y)
    assert model.predict(table.iloc[:, ::-1].itertuples()) == list(model.predict(table))
    refused("bad-shape", "'a'", model.predict, [X.iloc[0]])
    refused("bad-shape", "row 1", model.predict, [table.iloc[0], [5, 3, 1, 0]])
    refused("bad-shape", "row 1", model.predict, [table.iloc[0], table.iloc[1, :3]])


def test_a_frame_of_one_column_is_a_target():
    expected = LDA().fit(X, y).means_
    for labels in IRIS[["Species"]], pl.DataFrame({"Species": list(y)}), np.array([list(y)]).T:
        assert LDA().fit(X, labels).means_ == expected
    refused("bad-shape", "2 columns", LDA().fit, X, IRIS.iloc[:, 3:])


@pytest.mark.parametrize(
    "column", [pd.Categorical([4, 4, 4, 6, 6, 4]), [True] * 3 + [False, False, True]], ids=str
)
def test_naive_bayes_counts_categories_and_truth_values(column, tmp_path):
    """The first level is in 3 of 3 rows, and in 1 of 3: with 1 added, 4/5 against 2/5."""
    table = pd.DataFrame({"c": column})
    model = NaiveBayes().fit(table, list("aaabbb"))
    save(model, tmp_path / "m.json")
    for fitted in model, load(tmp_path / "m.json"), NaiveBayes().fit(table.c, list("aaabbb")):
        for row in table[:1], [[column[0]]]:
            assert_close(list(fitted.predict_proba(row)[0]), [2 / 3, 1 / 3])


class ArrowTable:
    """As in pyarrow, `columns` holds the columns themselves, and not their names."""

    columns = ([1, 2, 3, 4],)

    def __len__(self):
        return 4


@pytest.mark.parametrize("table", [pl.LazyFrame({"x": [1, 2, 3, 4]}), ArrowTable()])
@pytest.mark.filterwarnings("ignore:Determining the column names")
def test_a_table_that_cannot_be_read_is_refused(table):
    labels = list("aabb")
    model = LDA().fit([1, 2, 4, 6], labels)
    for call in model.fit, train_test_split, lambda *data: evaluate(model, *data):
        refused("bad-shape", type(table).__name__, call, table, labels)
    refused("bad-shape", "convert it", cross_validate, model, table, labels)
    refused("bad-shape", "convert it", model.predict, table)
