"""What `predict` writes: a line for each row, which a spreadsheet and a terminal take as text."""

import csv
import io
import json

import pytest

from discrim_ref import read_csv
from discrim_ref.cli.main import main


@pytest.fixture
def predict(tmp_path, capsys):
    def run(training, new, *options, fit=()):
        paths = [str(tmp_path / name) for name in ("old.csv", "m.json", "new.csv")]
        (tmp_path / "old.csv").write_text(training, "utf-8")
        (tmp_path / "new.csv").write_text(new, "utf-8")
        assert main(["fit", "knn", paths[0], "--target=y", "--k=1", "--save", paths[1], *fit]) == 0
        capsys.readouterr()
        assert main(["predict", *paths[1:], *options]) == 0
        return capsys.readouterr().out

    return run


def first_cells(output):
    return [row[0] for row in csv.reader(io.StringIO(output))][1:]


ONE, TWO = "x,y\n1,a\n9,b\n", "x,z,y\n1,0,a\n9,0,b\n"


@pytest.mark.parametrize(
    ("training", "new", "predictions"),
    [
        (ONE, 'x\n1\n""\n9\n', ["a", "", "b"]),
        (ONE, "x\n\n1\n\n9\n\n\n", ["", "a", "", "b"]),
        (TWO, "x,z\n1,0\n,\n9,0\n,\n", ["a", "", "b"]),
        (TWO, "x,z\n1,0\n\n9,0\n", ["a", "b"]),
    ],
)
def test_a_row_of_empty_cells_keeps_its_line(predict, training, new, predictions):
    assert first_cells(predict(training, new)) == predictions


def test_kept_columns_come_first_and_as_they_were(predict):
    new = 'x,id,note\n1,007,"a, b"\n?,008,-5\n9,009,=A1\n'
    assert predict(ONE, new, "--keep", "ID,note").splitlines() == [
        "id,note,prediction,p_a,p_b",
        '007,"a, b",a,1.0,0.0',
        "008,-5,,,",
        "009,'=A1,b,0.0,1.0",
    ]
    result = json.loads(predict(ONE, new, "--keep", "id", "--json"))
    assert result["kept"] == {"id": ["007", "008", "009"]}


def test_a_column_that_a_formula_replaced_is_kept_as_written(predict):
    options = "--keep", "x,half", "--derive", "half = x / 2"
    output = predict(ONE, "x\n9.0\n", *options, fit=["--derive", "x = log(x)"])
    assert output.splitlines()[1] == "9.0,4.5,b,0.0,1.0"


@pytest.mark.parametrize(
    ("new", "line"),
    [
        ("x,cost\n1.5,-$3.50\n9,$2\n", "-$3.50,a,1.0,0.0"),
        ("x;cost\n1,5;-3,50 €\n9;2 €\n", "-3,50 €;a;1,0;0,0"),
        ("x;cost\n1;-3,5\n9;2\n", "-3,5;a;1,0;0,0"),
        ("x;cost\n1.5;-3.5\n9;2\n", "-3.5;a;1.0;0.0"),
        ('x,cost\n"1,5","-3,5"\n9,2\n', '"-3,5",a,"1,0","0,0"'),
        ("x\tcost\n1,5\t-3,5%\n9\t2%\n", "-3,5%\ta\t1,0\t0,0"),
        ("x|cost\n1|-3.5 kg\n9|2 kg\n", "'-3.5 kg|a|1.0|0.0"),
        ('x cost\n1 "-3.5 €"\n9 "2 €"\n', '"-3.5 €" a 1.0 0.0'),
    ],
)
def test_the_output_is_written_as_the_input_is_and_reads_back(predict, new, line):
    output = predict(ONE, new, "--keep", "cost")
    assert output.splitlines()[1] == line
    data = read_csv(io.StringIO(output), "prediction")
    assert (list(data.X), data.y) == ([[-3.5, 1, 0], [2, 0, 1]], ["a", "b"])


def test_one_column_of_decimal_commas_gets_semicolons(predict):
    assert predict(ONE, "x\n1,5\n", "--separator=;").splitlines()[1] == "a;1,0;0,0"


@pytest.mark.parametrize("cell", ["-A$1", "-1+1", "+A1", "@x", "=1", "-1-cmd|'/c calc'!A0"])
def test_what_could_be_a_formula_is_marked_as_text(predict, cell):
    assert predict(ONE, f"id;x\n{cell};1\n", "--keep=id").splitlines()[1].startswith(f"'{cell};")


def test_a_model_that_fills_answers_every_row(predict):
    training = "x,soil,y\n1,dry,a\n2,dry,a\n9,wet,b\n"
    output = predict(training, "x,soil\nNA,dry\n9,clay\n", fit=["--missing", "fill"])
    assert first_cells(output) == ["a", "b"]


def test_rows_can_be_chosen_and_columns_derived(predict):
    options = ["--derive", "x = mm / 10", "--where", "id > 1", "--keep", "id"]
    output = predict(ONE, "id,mm\n1,10\n2,90\n3,20\n", *options)
    assert [line[:3] for line in output.splitlines()[1:]] == ["2,b", "3,a"]


def test_a_label_stays_one_cell_where_semicolons_separate(predict):
    assert predict("x,y\n1,a;=1+1\n9,b\n", "x\n1\n").splitlines()[1] == '"a;=1+1",1.0,0.0'


def test_a_terminal_gets_no_control_character(predict, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    output = predict("x,y\n1,a\x1b[2J\n9,b\n", "x,id\n1,\x07\n", "--keep", "id")
    assert output.splitlines()[1] == r"\x07,a\x1b[2J,1.0,0.0"
