"""What is decided about a table's columns and missing cells, and how new rows follow it."""

import io

import pytest

from discrim_ref import LDA, KNNClassifier, load, read_csv, read_queries, save
from discrim_ref.data.new_rows import read_test
from tests.support import refused

N = 40
KINDS = list("ab") * (N // 2)
SIZES = [(7 * i) % 11 + 0.5 + 20 * (i % 2) for i in range(N)]


def table(**columns):
    """These columns, then `size`, which tells the classes apart, and the target."""
    columns.update(size=SIZES, kind=KINDS)
    rows = [columns, *zip(*columns.values())]
    return io.StringIO("".join(",".join(map(str, row)) + "\n" for row in rows))


def saved(data, tmp_path, model=None):
    save((model or KNNClassifier(k=1)).fit(data.X, data.y), tmp_path / "m.json")
    return load(tmp_path / "m.json")


def text(content):
    return io.StringIO(content)


LEFT_OUT = {
    "PassengerId": ([(17 * i) % N for i in range(N)], "row numbers"),
    "X": (["", *range(1, N)], "row numbers"),
    "name": ([f"n{i % 31}" for i in range(N)], "seldom repeat"),
    "seen": ([f"2026-01-{i % 3 + 1:02}" for i in range(N)], "dates"),
    "cabin": (["C1", "", "", "D2", ""] * 8, "mostly empty"),
}


@pytest.mark.parametrize("name", LEFT_OUT)
def test_a_column_is_left_out_unless_it_is_named(name):
    cells, reason = LEFT_OUT[name]
    data = read_csv(table(**{name: cells}), "kind")
    assert data.X.names == ["size"]
    assert len(data.notices) == 1 and name in data.notices[0] and reason in data.notices[0]
    assert read_csv(table(**{name: cells}), "kind", [name], missing="fill").X.names == [name]


@pytest.mark.parametrize(
    "columns",
    [
        {"index": [i + 0.5 for i in range(N)]},
        {"acid": [(17 * i) % N for i in range(N)]},
        {"year": [2000 + i // 2 for i in range(N)]},
        {"mass": SIZES[::-1], "dose": range(0, 2 * N, 2)},
    ],
)
def test_measurements_are_not_taken_for_row_numbers(columns):
    assert read_csv(table(**columns), "kind").X.names == [*columns, "size"]


def test_a_rising_first_column_stays_if_it_is_the_only_predictor():
    assert read_csv(table(age=range(N)), "kind", ignore="size").X.names == ["age"]


def test_row_names_that_r_wrote_twice():
    assert read_csv(table(**{"": range(N), "X": range(N)}), "kind").X.names == ["size"]


def test_numbers_among_levels_are_levels():
    data = read_csv(table(children=["0", "1", "2", "3+"] * 10, drive=["2WD", "4WD"] * 20), "kind")
    assert data.X.levels == {"children": ["0", "1", "2", "3+"], "drive": ["2WD", "4WD"]}


def test_a_named_date_is_days(tmp_path):
    data = read_csv(table(seen=["1970-01-11", "1971-01-01T12:00"] * 20), "kind", ["seen"])
    assert data.X.columns[0][:2] == [10, 365.5]
    assert list(read_queries(text("seen\n1970-02-01"), saved(data, tmp_path)).X) == [[31]]
    slashes = {"seen": ["01/02/2024", "02/02/2024"] * 20}
    refused("bad-value", ["line 2", "--dates"], read_csv, table(**slashes), "kind", ["seen"])
    assert "seen" in read_csv(table(**slashes), "kind", categorical="seen").X.levels


def test_a_time_zone_is_converted_to_utc():
    # 06:00 two hours east of Greenwich is 04:00 there, and 06:30 five and a half west is noon.
    seen = ["1970-01-02T06:00+02:00", "1970-01-02T06:30-05:30"] * 20
    days = read_csv(table(seen=seen), "kind", ["seen"]).X.columns[0]
    assert days[:2] == pytest.approx([1 + 4 / 24, 1.5])


@pytest.mark.parametrize("order", [["visit_id", "patient_id"], ["patient_id", "visit_id"]])
def test_of_two_repeating_ids_the_coarser_is_the_group(order):
    ids = {"visit_id": [i // 2 for i in range(N)], "patient_id": [i // 4 for i in range(N)]}
    data = read_csv(table(**{name: ids[name] for name in order}), "kind")
    assert data.groups == list(map(str, ids["patient_id"]))
    assert "'patient_id' puts the rows in 10 groups" in data.notices[0]


def test_a_repeating_id_is_the_group():
    visits = [i // 4 for i in range(N)]
    data = read_csv(table(subject_id=visits), "kind")
    assert (data.X.names, data.groups) == (["size"], list(map(str, visits)))
    assert read_csv(table(subject_id=visits), "kind", ["size"]).groups == data.groups
    assert read_csv(table(subject_id=visits), "kind", ["subject_id"]).groups is None
    off = read_csv(table(subject_id=visits), "kind", group="none")
    assert (off.X.names, off.groups) == (["size"], range(N))


def test_an_id_with_few_values_is_a_category():
    data = read_csv(table(store_id=[7, 8, 9, 9] * 10), "kind")
    assert (data.X.levels, data.groups) == ({"store_id": ["7", "8", "9"]}, None)


def test_a_named_group_is_no_predictor_and_follows_its_rows():
    data = read_csv(table(who=["p", "q", "r", ""] * 10, x=["NA", *SIZES[1:]]), "kind", group="WHO")
    assert (data.X.names, data.groups[:4]) == (["x", "size"], ["q", "r", "line 5", "p"])
    refused("bad-parameter", "target", read_csv, table(), "kind", group="kind")


INCOMPLETE = "x,soil,y\n1,dry,a\n2,dry,a\n,dry,a\n9,wet,b\n30,,b\n4,wet,\n"


def test_rows_with_missing_cells_are_dropped_and_counted():
    data = read_csv(text(INCOMPLETE), "y")
    assert data.lines == [2, 3, 5]
    assert "3 rows of 6" in data.notices[0] and "1 in 'x', 1 in 'soil', 1 in 'y'" in data.notices[0]


def test_dropping_stops_before_it_loses_most_rows():
    columns = {"u": ["", 1.5, 2] * 14, "v": [1.5, "", 2] * 14}
    refused("bad-shape", ["13 of 40", "--missing fill"], read_csv, table(**columns), "kind")
    assert len(read_csv(table(**columns), "kind", missing="fill").y) == N
    no_target = text("u,v,y\n,1,a\n1,,b\n2,2,a\n3,3,\n")
    refused("bad-shape", "(1 in 'u', 1 in 'v'); use", read_csv, no_target, "y")


def test_missing_cells_and_unseen_levels_are_filled_as_in_training(tmp_path):
    data = read_csv(text(INCOMPLETE), "y", missing="fill")
    assert data.X.levels == {"soil": ["(missing)", "dry", "wet"]} and len(data.y) == 5
    model = saved(data, tmp_path)
    assert model.fills_ == {"x": 5.5, "soil": "(missing)"}
    new = read_queries(text("x,soil\n,wet\n29,clay\n,\n1,dry\n"), model)
    # The nearest rows are (5.5, dry), (30, missing) and (1, dry).
    assert (new.rows, model.predict(new.X)) == ([0, 1, 3], ["a", "b", "a"])


def test_without_filling_an_unseen_level_costs_only_its_row(tmp_path):
    model = saved(read_csv(text(INCOMPLETE.replace("wet", "average")), "y"), tmp_path)
    new = read_queries(text("x,soil\n1,dry\n1,clay\n9,average\n"), model)
    assert new.rows == [0, 2] and "'clay'" in new.notices[0]


def test_test_rows_keep_a_level_that_training_lacks():
    data = read_csv(text(INCOMPLETE), "y", missing="fill")
    test = read_test(text("y,x,soil\nb,29,clay\n"), data)
    assert list(test.X) == [[29, "clay"]]
    assert KNNClassifier(k=1).fit(data.X, data.y).score(test.X, test.y) == 1


def test_the_decimal_mark_is_saved(tmp_path):
    incomes = "income;age;y\n850;21;a\n920;25;a\n1.200;31;b\n12.000;33;b\n"
    model = saved(read_csv(text(incomes), "y", decimal=","), tmp_path)
    assert list(read_queries(text("income;age\n9.400;35"), model).X) == [[9400, 35]]
    assert list(read_queries(text("income,age\n9.400,35.5"), model).X) == [[9.4, 35.5]]
    refused("bad-value", "--decimal", read_queries, text("income,age\n9.400,35"), model)


def test_the_missing_words_the_separator_and_the_encoding_are_saved(tmp_path):
    def latin(content):
        return io.BytesIO(content.encode("cp1252"))

    options = {"na": "-1", "separator": ":", "encoding": "cp1252"}
    model = saved(read_csv(latin("é:at:y\n1:NA:a\n2:EU:b\n"), "y", **options), tmp_path)
    assert list(read_queries(latin("é:at\n-1:EU\n3:NA\n"), model).X) == [[3, "NA"]]


def test_the_unit_is_saved(tmp_path):
    model = saved(read_csv(text("w,r,y\n1 kg,0.1,a\n2 kg,0.2,b\n"), "y"), tmp_path)
    assert list(read_queries(text("w,r\n3kg,1\n4,1\n"), model).X) == [[3, 1], [4, 1]]
    refused("bad-value", ["line 2", "'kg'"], read_queries, text("w,r\n3 lb,1\n"), model)
    refused("bad-value", "percentage", read_queries, text("w,r\n3,10%\n"), model)


@pytest.mark.parametrize("new", ["b,7,5", "7,5", "V3,V2\n5,7"])
def test_a_model_from_a_file_without_a_header(new, tmp_path):
    model = saved(read_csv(text("a,1,2\nb,3,4\n"), "V1", header=False), tmp_path)
    assert list(read_queries(text(new), model).X) == [[7, 5]]


@pytest.mark.parametrize(
    "recipe",
    [
        {"later": 1},
        {"derive": [1]},
        {"columns": []},
        {"decimal": 3},
        {"columns": {"x": {"kind": "date", "date_order": "ddd"}}},
        {"subheaders": [["x"]]},
    ],
)
def test_a_damaged_recipe_is_refused(recipe):
    model = LDA().fit(*read_csv(table(), "kind")[:2])
    model.recipe_ = recipe
    refused("bad-file", "recipe", read_queries, table(), model)


def test_regression_on_a_target_of_text_advises_a_classifier(run):
    assert "is text, not numbers; use a classifier, such as lda" in run("fit", "linear", "iris").err
    assert run("fit", "lda", "iris").status == 0
