"""--where, --test-where and --derive, and the expressions that they take."""

import io
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discrim_ref import (
    DiscrimError,
    KNNClassifier,
    load,
    load_dataset,
    read_csv,
    read_queries,
    save,
)
from tests.support import refused

TABLE = """x,Sepal.Length,class,net pay,day,y
1,4.5,A,10,2024-01-01,a
2,NA,B,30,2024-02-01,b
4,6.5,A,20,2024-03-01,a
9,7.5,it's,0,2024-04-01,b
"""


def read(target="y", **options):
    return read_csv(io.StringIO(TABLE), target, **{"missing": "fill", **options})


def column(expression, **options):
    return list(read(features="z", derive={"z": expression}, **options).X.columns[0])


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("2 * x^2 + 1", [3, 9, 33, 163]),
        ("-x^2", [-1, -4, -16, -81]),
        ("2^x^0", [2, 2, 2, 2]),
        ("x % 2 + x // 2 / 4", [1, 0.25, 0.5, 2]),
        ("sqrt(abs(-x)) ** 2", pytest.approx([1, 2, 4, 9])),
        ("exp(log(X))", pytest.approx([1, 2, 4, 9])),
        ("x - mean(x)", [-3, -2, 0, 5]),
        ("x > median(x)", [0, 0, 1, 1]),
        ("Sepal.Length - median(Sepal.Length)", [-2, None, 0, 1]),
        ("`net pay` / x", [10, 15, 5, 0]),
        ("log(`net pay`)", [math.log(10), math.log(30), math.log(20), None]),
        ("1 < x <= 4", [0, 1, 1, 0]),
        ("class in ('A', \"it's\")", [1, 0, 1, 1]),
        ("x not in [2, 4] and not class == 'B'", [1, 0, 0, 1]),
        ("x > 1 & class == 'A' | !(x > 1)", [1, 0, 1, 0]),
        ("x == 2 or Sepal.Length > 7", [0, 1, 0, 1]),
        ("x > 2 and Sepal.Length > 7", [0, 0, 0, 1]),
        ("day >= '2024-02-01'", [0, 1, 1, 1]),
        ("day == '2024-02'", [0, 1, 0, 0]),
        ("day - '2024-01-31'", [-30, 1, 30, 61]),
        ("'2024-01-31' - day < 0", [0, 1, 1, 1]),
        ("day + x > '2024-03-04'", [0, 0, 1, 1]),
        ("day - 1 in ('2024-01-31', '2024-02-29')", [0, 1, 1, 0]),
        ("day > median(day)", [0, 0, 1, 1]),
        ("day - mean(day) > 0", [0, 0, 1, 1]),
        ("missing(Sepal.Length) + 2 * missing(log(`net pay`)) + missing(class)", [0, 1, 0, 2]),
    ],
)
def test_an_expression(expression, values):
    assert column(expression) == values
    assert column(expression, exact_numbers=True) == values


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("x = 1", "=="),
        ("ln(x)", "no function 'ln'"),
        ("open('a file')", "no function"),
        ("x[0]", "list"),
        ("(x).real", "backticks"),
        ("net pay", "backticks"),
        ("class + 1", "'A' is text"),
        ("class > 1", "text 'A' with a number"),
        ("day > 2024-01-10", "as '2024-01-10'"),
        ("day - 2024-01-10", "as '2024-01-10'"),
        ("day > 2024/1/10", "a date with a number"),
        ("2024 < day + 1", "a date with a number"),
        ("day in (1, 2)", "a date with a number"),
        ("day - day > day", "a date with a number"),
        ("day >= '2027'", "'2027' is no date"),
        ("day >= '20240201'", "is no date"),
        ("day + 9 <= '2024-02'", "whole month"),
        ("day + 28 == 'Feb 2024'", "whole month"),
        ("day > '01/02/2024'", "is no date"),
        ("x > '2024-01-10'", "a number with the date"),
        ("log(x, 2)", "one value"),
        ("9^9^9^9", "1e100"),
        ("1e999", "1e100"),
        ("x + " * 5000 + "x", "long"),
        ("(" * 1000 + "x" + ")" * 1000, "deeply"),
        ("-" * 2000 + "x", "deeply"),
        ("x+" * 2000 + "x", "deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refused_expression(expression, words):
    refused("bad-parameter", words, column, expression)
    refused("bad-parameter", words, column, expression, exact_numbers=True)


def test_mistakes_in_a_condition_are_named():
    refused("bad-file", "quotes", read, where="class == A")
    refused("bad-shape", "did you mean 'A'", read, where="class == 'a'")
    refused("bad-parameter", "true or false", read, where="x + 1")
    refused("bad-shape", "none is left", read, test_where="x > 0")
    refused("bad-parameter", "NAME = EXPRESSION", read, derive="x == 2")


def test_a_derived_date_is_a_date():
    assert read(derive="due = day + 30", where="due < '2024-03-01'", features="x").y == ["a"]
    refused("bad-parameter", "a date with a number", read, derive="due = day + 30", where="due > 5")


@pytest.mark.parametrize(
    ("formula", "values"),
    [("day > 19754", [0, 0, 1, 1]), ("day - 2024-01-10", [17688, 17719, 17748, 17779])],
)
def test_a_formula_that_a_saved_model_holds_keeps_its_meaning(formula, values):
    data = read(features="z", derive="z = day")
    data.X.recipe = {**data.X.recipe, "derive": [f"`z` = {formula}"], "statistics": {}}
    model = KNNClassifier(k=1).fit(data.X, data.y)
    assert list(read_queries(io.StringIO(TABLE), model).X.columns[0]) == values


FLAGS = "x,flag,s,y\n1,TRUE,A,a\n2,,B,b\n3,FALSE,,a\n4,TRUE,,b\n"


def chosen(condition):
    return read_csv(io.StringIO(FLAGS), "y", ["x"], where=condition)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("flag", [1, 4]),
        ("!flag", [3]),
        ("flag and x > 1", [4]),
        ("flag == TRUE", [1, 4]),
        ("flag != True", [3]),
        ("flag == 0", [3]),
        ("flag == 'TRUE'", [1, 4]),
        ("s != 'A' or missing(s)", [2, 3, 4]),
        ("not missing(flag)", [1, 3, 4]),
    ],
)
def test_true_false_and_missing_cells(condition, rows):
    assert list(chosen(condition).X.columns[0]) == rows


def test_rows_that_a_blank_cell_leaves_out_are_counted():
    (notice,) = chosen("s != 'A'").notices
    assert "kept 1 of 4" in notice and "2 rows left out for a missing cell in 's'" in notice
    assert notice.endswith("or missing(s)")
    assert "1 row left out" in chosen(["s != 'A'", "x != 3"]).notices[0]
    refused("bad-shape", "2 rows left out", chosen, "s > 'B'")


@pytest.mark.parametrize(
    "options",
    [
        {"where": "class != 'a'"},
        {"where": "'a' != class"},
        {"where": "class not in ('B', 'a')"},
        {"test_where": "class in ('B', 'a')"},
        {"derive": "z = class == 'a'"},
    ],
)
def test_a_text_that_no_cell_equals_gets_a_hint(options):
    assert sum("did you mean 'A'?" in notice for notice in read(**options).notices) == 1


def test_texts_that_occur_get_no_hint():
    assert not any("no cell" in notice for notice in read(where="class in ('A', 'B')").notices)


def test_where_comes_before_the_other_columns_are_read():
    text = io.StringIO("x,y\n1,a\nlost,c\n2,b\n3,Total\n")
    data = read_csv(text, "y", where=["y != 'c'", "y != 'Total'"])
    assert (list(data.X), data.lines, data.total) == ([[1], [2]], [2, 4], 4)


def test_a_mean_is_that_of_the_chosen_rows_wherever_the_test_begins():
    data = read(features="z", derive="z = x - mean(x)", where="x > 1", test_where="x > 4")
    assert (list(data.X), data.y) == ([[-3], [-1]], ["b", "a"])
    assert (list(data.test.X), data.test.y, list(data.test.lines)) == ([[4]], ["b"], [5])


def test_a_column_that_chooses_the_rows_keeps_its_values():
    assert list(read(features="z", derive="z = x - mean(x)", where="z >= 0").X) == [[0], [5]]


def test_where_may_describe_the_training_rows_alone():
    data = read(features="x", where="x < 4", test_where="x == 9")
    assert (list(data.X), list(data.test.X)) == ([[1], [2]], [[9]])


def test_the_columns_behind_a_derived_target_are_no_predictors():
    derive = ["half = x / 2", "big = half > 1", "square = x^2", "pay = `net pay` + 1"]
    data = read("big", derive=derive, ignore=["class", "y", "net pay"])
    assert (data.X.names, data.y) == (["Sepal.Length", "pay"], [0, 0, 1, 1])
    assert read("big", derive=derive, features="x").X.names == ["x"]
    assert "z" not in read(derive="z = y == 'a'").X.names
    refused("bad-parameter", "target", read, derive="z = y == 'a'", features="z")


def test_a_bundled_data_set_takes_derived_columns():
    data = load_dataset("mpg", "big", derive=["big = hwy > median(hwy)", "square = displ^2"])
    assert data.X.names == ["displ", "cty", "square"]


def test_a_bundled_data_set_refuses_a_target_that_is_no_column():
    refused("bad-file", "there is no column '4'", load_dataset, "iris", target=4)


def test_a_saved_model_derives_its_columns_with_the_training_means(tmp_path):
    derive = ["x = x - mean(x)", "is_a = class == 'A'"]
    data = read(features=["x", "is_a"], derive=derive)
    save(KNNClassifier(k=1).fit(data.X, data.y), tmp_path / "m.json")
    for again in ([], derive):
        new = io.StringIO("class,x\nA,100\nC,0\n")
        assert list(read_queries(new, load(tmp_path / "m.json"), derive=again).X) == [
            [96, 1],
            [-4, 0],
        ]


WORDS = "x class day `net pay` 'A' 0 2 1e99 + - * / // % ^ ( ) [ ] , < == and or"
WORDS += " not in log mean missing TRUE '2024-02' ."


@given(st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join), st.booleans())
def test_any_expression_gives_a_result_or_a_refusal(expression, exact):
    try:
        values = column(expression, exact_numbers=exact)
    except DiscrimError as error:
        assert error.code in ("bad-parameter", "bad-file", "bad-shape")
    else:
        assert all(v is None or isinstance(v, str) or abs(v) <= 1e100 for v in values)
