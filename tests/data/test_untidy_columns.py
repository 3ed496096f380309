"""Tick boxes, bounds, codes for missing and second headers; and `describe`, which shows them."""

import io
import json
import pickle

import pytest

from discrim_ref import LDA, KNNClassifier, load_dataset, read_csv, read_queries
from tests.support import refused

N = 40
SIZES = [(7 * i) % 23 + 1.5 for i in range(N)]
KINDS = list("ab") * (N // 2)


def table(**columns):
    columns = {**columns, "size": SIZES * 10, "y": columns.get("y", KINDS * 10)}
    rows = [columns, *zip(*columns.values())]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def read(text, target="y", **options):
    return read_csv(io.StringIO(text), target, **options)


def new_rows(data, text):
    return list(read_queries(io.StringIO(text), KNNClassifier(k=1).fit(data.X, data.y)).X)


@pytest.mark.parametrize("mark", ["Cough", "1", "x"])
@pytest.mark.parametrize("ticked", [2, 30])
def test_a_blank_tick_box_means_no(mark, ticked):
    data = read(table(cough=[mark] * ticked + [""] * (N - ticked)))
    assert data.X.columns[0] == [mark] * ticked + ["(not ticked)"] * (N - ticked)
    assert LDA().fit(data.X, data.y).predictors_[0] == f"cough={mark}"
    assert new_rows(data, f"cough,size\n,1\n{mark},2\n") == [["(not ticked)", 1], [mark, 2]]


def test_a_tick_box_as_the_target_and_in_test_rows():
    data = read(table(part=[1] * 36 + [2] * 4, y=["Yes", "", "", ""] * 10), test_where="part == 2")
    assert data.y[:4] == data.test.y == ["Yes", *["(not ticked)"] * 3]


def test_a_tick_box_that_shares_its_name_is_left_out():
    text = table(a=["Other", ""] * 20, b=["jam", "ham", "", "", ""] * 8).replace("a,b", "a,a", 1)
    assert read(text).X.names == ["size"]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("<0.5", 0.5),
        ("< 2", 2),
        ("≥30", 30),
        ("90+", 90),
        ("$(3.50)", -3.5),
        ("($3.50)", -3.5),
        ("$ -", 0),
    ],
)
def test_bounds_and_accounts_are_numbers(cell, number):
    unit = "$" if "$" in cell else ""
    data = read(table(lead=[cell] * 30 + [f"{unit}{x}" for x in SIZES[:10]]))
    assert data.X.columns[0] == [number] * 30 + SIZES[:10] and "'lead'" in data.notices[0]
    assert new_rows(data, f"lead,size\n{cell},1\n") == [[number, 1]]


@pytest.mark.parametrize("levels", [["<=50K", ">50K"], ["1", "2", ">2"], ["18-64", "65+", "<18"]])
def test_bounds_among_a_few_levels_stay_levels(levels):
    data = read(table(band=levels * 12, y=levels * 12))
    assert data.X.levels["band"] == sorted(levels) and data.y[: len(levels)] == levels


def test_a_bound_in_new_rows_gets_a_notice():
    model = LDA().fit(*read(table(lead=SIZES[::-1]))[:2])
    assert "'<0.5'" in read_queries(io.StringIO("lead,size\n<0.5,1\n"), model).notices[0]


def test_a_few_prices_in_capital_letters_are_numbers():
    assert read(table(price=["US$3.00", "US$7.00"] * 20)).X.columns[0][:2] == [3, 7]


def test_numbers_with_marks_are_not_left_out_as_names():
    cells = [f"{i}.5" + ("*" if i % 3 else "") for i in range(N)]
    refused("bad-value", ["'1.5*'", "not a number"], read, table(flagged=cells))


POSITIVE = [i * 40 + 2.5 for i in range(36)]
CODES = {
    -200: POSITIVE,
    -999.9: [x / 100 - 7 for x in POSITIVE],
    9999: POSITIVE,
    99: [1, 2, 3] * 12,
    -9: [1, 2, 3, 4] * 9,
}


@pytest.mark.parametrize("code", CODES)
def test_a_code_for_missing(code):
    values = [*CODES[code], code, code, code, "NA"]
    target, advice = table(y=values), f"--na '{code},NA'"
    refused("bad-value", ["line 38", advice, "--na 'NA'"], read, target, regression=True)
    assert read(target, regression=True, na=f"{code},NA").y == CODES[code]
    assert read(target, regression=True, na="NA").y == values[:-1]
    assert advice in read(table(x=values)).notices[0]


def test_a_code_among_numbered_classes():
    refused("bad-value", "--na '99'", read, table(y=[0, 1, 1, 99] * 10))
    assert read(table(y=[0, 1, 1, 99] * 10), categorical="y").y[3] == 99


REAL = {
    "a pile of zeros": [0] * 30 + list(range(5000, 5010)),
    "a cap": [*range(100, 130), *[200] * 10],
    "a long tail": [*[2**i for i in range(38)], 2**40, 2**40],
    "a light frost": [-1, -1, *range(38)],
    "a scale": [-10, 0, 5, 10] * 10,
    "one outlier": [*range(39), 99999],
}


@pytest.mark.parametrize("values", REAL.values(), ids=REAL)
def test_real_values_are_no_code(values):
    data = read(table(z=SIZES, x=values, y=values), regression=True)
    assert (data.y, data.notices) == (values, [])


def test_a_rising_first_column_is_kept_unless_it_would_give_the_target_away():
    by_class = sorted(KINDS)
    data = read(table(temperature=range(5, 45)))
    assert data.X.names == ["temperature", "size"] and "--ignore" in data.notices[0]
    assert read(table(day=range(1, 41))).X.names == ["day", "size"]
    assert read(table(specimen=range(1, 41), y=by_class)).X.names == ["size"]
    assert read(table(specimen=range(1, 41), y=by_class), where="size > 3").X.names == ["size"]
    text = table(temperature=range(5, 45), y=by_class)
    refused("bad-value", ["'temperature'", "--ignore", "--features"], read, text)
    assert read(text, features=["temperature", "size"]).X.names == ["temperature", "size"]
    refused("bad-value", "'rank'", read, table(rank=range(N), y=sorted(SIZES)), regression=True)


def test_the_spelling_of_a_rare_level_raises_no_question():
    rare = table(name=["Macdonald", "MacDonald"] * 3 + ["Ng"] * 394)
    assert read(rare, missing="fill").X.levels["name"] == ["MacDonald", "Macdonald", "Ng"]
    refused("bad-value", "--case", read, rare)
    refused("bad-value", "--case", read, table(name=["NG", *["Ng"] * 399]), missing="fill")


def test_nor_does_a_rare_spelling_among_names():
    def initials(rare_names, without_stop):
        names = [f"Name {i // 2}" for i in range(2 * rare_names)] + ["C"] * without_stop
        return table(middle=names + ["C."] * (400 - len(names)))

    data = read(initials(20, 1), missing="fill")
    assert {"C", "C."} < set(data.X.levels["middle"]) and "--case merge" in data.notices[0]
    assert "C" not in read(initials(20, 1), missing="fill", case="merge").X.levels["middle"]
    refused("bad-value", "--case", read, initials(10, 1), missing="fill")
    refused("bad-value", "--case", read, initials(20, 30), missing="fill")


ANSWERS = "".join(
    f"{900 - i},{'ab'[i % 2]},{'Tea' * (i % 3 == 0)},{'Milk' * (i % 4 == 0)},{20 + i % 9}\n"
    for i in range(N)
)
SURVEYS = {
    "options": "id,y,Drinks?,,Age\n,Response,Tea,Milk,Response\n",
    "an answer, then an option": "id,y,Tea,,Age\n,Response,Response,Milk,Response\n",
    "two more rows": "id,y,Tea,Milk,Age\nWho?,Why?,Tea?,Milk?,Age?\n{a},{b},{c},{d},{e}\n",
}


@pytest.mark.parametrize("header", SURVEYS.values(), ids=SURVEYS)
def test_a_second_header(header):
    data = read(header + ANSWERS)
    assert (data.X.names, data.y) == (["Tea", "Milk", "Age"], KINDS)
    assert data.lines[0] == header.count("\n") + 1 and "line 2" in data.notices[0]
    assert new_rows(data, header + "1,,,Milk,30\n") == [["(not ticked)", "Milk", 30]]
    assert new_rows(data, "Age,Tea,Milk\n30,Tea,\n") == [["Tea", "(not ticked)", 30]]


def test_a_target_that_only_the_second_header_names():
    data = read(SURVEYS["options"] + ANSWERS, "Milk")
    assert (data.X.names, data.y[:2]) == (["y", "Tea", "Age"], ["Milk", "(not ticked)"])
    refused("bad-file", "the first is 'Tea'", read, SURVEYS["options"] + ANSWERS, "Drinks?")
    refused("bad-file", "column 'y'", read, SURVEYS["options"] + ANSWERS, features=["Response"])


def test_options_that_two_questions_share_are_named_after_their_questions():
    header = "id,y,Then?,,Now?,\n,Response,Tea,Milk,Tea,Milk\n"
    rows = "".join(f"{i},{'ab'[i % 2]},Tea,,,Milk\n{i + 50},a,,Milk,Tea,\n" for i in range(N))
    assert read(header + rows).X.names == ["Then?: Tea", "Then?: Milk", "Now?: Tea", "Now?: Milk"]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\nu,a\nv,b\n",
        "x,z,y\nrare,odd,a\n" + "u,v,a\nv,u,b\n" * 20,
        "x,z,y\nrare,0.125,c\n" + "u,1,a\nv,2,b\n" * 20,
        "x,z,y\n<0.1,<0.2,c\n" + "1.5,1.5,a\n2.5,2.5,b\n" * 20,
    ],
)
def test_an_unusual_first_row_is_still_a_row(text):
    assert read(text).lines[0] == 2


@pytest.mark.parametrize("names", ["x+size", "x + size", "x size"])
def test_names_that_are_not_separated_by_commas(names):
    refused("bad-file", "as in x,size", read, table(x=SIZES), features=[names])


def test_a_numeric_target_gets_advice_for_the_library():
    refused("bad-value", "regression=True", read, table(y=SIZES))


UNTIDY = table(
    id=range(N),
    seen=[f"{1 + i // 2} Jan 2024" for i in range(N)],
    name=[f"Person {i}" for i in range(N)],
    cough=["x", "", "", ""] * 10,
    lead=["<0.5", "", *SIZES[2:]],
    soil=["dry", "wet", "wet", "NA"] * 10,
)
DESCRIPTION = """\
column  role                      kind      missing  values
id      left out: row numbers     number    0        0 to 39
seen    time                      date      0        2024-01-01 to 2024-01-20
name    left out: names or codes  text      0        40 values
cough   predictor                 tick box  0        10 ticked
lead    predictor                 number    1        0.5 to 23.5; 1 bound
soil    predictor                 text      10       wet (20), dry (10)
size    predictor                 number    0        1.5 to 23.5
y       target                    classes   0        a (20), b (20)"""


@pytest.fixture
def describe(run, tmp_path):
    def describe(text, *options):
        (tmp_path / "table.csv").write_text(text)
        result = run("describe", str(tmp_path / "table.csv"), *options)
        assert result.status == 0, result.err
        return json.loads(result.out) if "--json" in options else result.out

    return describe


def test_the_command_and_a_data_set_show_the_same_table(describe):
    data = read(UNTIDY, derive="twice = 2 * size", ignore="twice")
    assert DESCRIPTION in describe(UNTIDY, "--target", "y")
    assert DESCRIPTION in str(pickle.loads(pickle.dumps(data)))
    assert "<td" not in repr(data) and "&lt;0.5" in data._repr_html_()
    assert "Person" not in data._repr_html_()


def test_new_rows_show_their_predictors():
    cars = load_dataset("cars")
    rows = read_queries(io.StringIO("highway_mpg\n20\n26\n"), LDA().fit(cars.X, cars.y))
    assert rows.blocks()[0].rows[1] == ["highway_mpg", "predictor", "number", "0", "20 to 26"]


def test_describe_lists_the_questions_that_stop_other_commands(describe):
    text = table(a=["lost", *SIZES[1:]], b=["Dry", "dry"] * 20, y=[-200, -200, *SIZES[2:]])
    result = describe(text, "--target", "y", "--json")
    assert [c["kind"] for c in result["columns"]] == ["unclear", "unclear", "number", "number"]
    words = ["--na '-200'", "'lost'", "--case"]
    assert [word in q for word, q in zip(words, result["questions"])] == [True] * 3
    assert [c["role"] for c in describe(text, "--json")["columns"]] == ["predictor"] * 4


def test_describe_gives_each_decision_with_its_reason(describe):
    text = "price;seen;y\n1,5 €;13/01/45;a\n1.200 €;01/02/46;b\n2.000,5 €;02/02/46;b\n"
    price, seen, _ = describe(text, "--json", "--years-from", "1900")["columns"]
    assert (price["unit"], price["decimal"], price["max"]) == ("€", ",", 2000.5)
    assert (seen["date_order"], seen["first_year"], seen["min"]) == ("dmy", 1900, "1945-01-13")
    assert set(price["reasons"]) == {"kind", "unit", "decimal"}
    assert seen["reasons"]["first_year"] == "--years-from"


def test_a_first_row_of_data_is_noticed_without_a_target(describe):
    text = "0.5,-1.5,a\n1.5,2.5,b\n2.5,0.5,a\n"
    assert "--no-header" in describe(text, "--json")["questions"][0]
    refused("bad-file", "--no-header", read, text, None)
    assert describe(text, "--json", "--no-header")["questions"] == []
    for header in "1990,1991,kind", "0,1,kind", "size,1991,kind":
        assert describe(f"{header}\n{text}", "--json")["questions"] == []


def test_a_notice_that_is_cut_short_points_to_describe_which_has_every_name(describe):
    names = [f"Question {i}: {'why ' * 30}{i}?" for i in range(9)]
    text = table(**dict.fromkeys(names, ["u", "v", "", "", ""] * 8))
    assert read(text).notices[0].endswith("describe lists every column")
    assert [c["name"] for c in describe(text, "--json")["columns"]] == [*names, "size", "y"]
    lines = describe(text).splitlines()
    assert len(lines) == 14 and max(map(len, lines[2:])) <= 100


def test_levels_that_start_with_numbers_are_text():
    styles = ["1Story", "2Story", "1.5Fin", "SFoyer", "1Story"] * 8
    assert read(table(style=styles)).X.columns[0] == styles


def test_a_typed_row_has_blank_tick_boxes_and_the_files_order_of_dates(run, tmp_path):
    days = [f"{13 + i % 9}/01/1970" for i in range(N)]
    (tmp_path / "t.csv").write_text(table(cough=["x", "x", "", "", ""] * 8, day=days))
    words = "golden", "knn", "t.csv", "--target", "y", "--features", "cough,day", "--json"
    [case] = json.loads(run(*words, "--at", ",01/02/1970").out)["cases"]
    assert case["input"]["queries"] == [[1, 0, 31]]
