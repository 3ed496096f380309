"""Marking a folder: the CSV, and each student's feedback."""

import csv
import io
import json
import os
import re
import sys

import pytest

from discrim_ref.cli.main import main
from tests.conformance.conftest import long_only
from tests.needs import need

KNN = """
from math import dist
from statistics import mode

class KNNClassifier:
    def __init__(self, k):
        self.k = k
    def fit(self, X, y):
        self.rows, self.classes = list(zip(X, y)), sorted(set(y))
    def voters(self, x):
        return [y for _, y in sorted(self.rows, key=lambda row: dist(row[0], x))[:self.k]]
    def predict(self, X):
        return [mode(self.voters(x)) for x in X]
"""
PROBA = """
    def predict_proba(self, X):
        return [[self.voters(x).count(c) / self.k for c in self.classes] for x in X]
"""
TWO_COLUMNS = KNN.replace("dist(row[0], x)", "dist(row[0][:2], x[:2])")


@pytest.fixture
def hand_in(tmp_path, monkeypatch, capsys):
    """Write these files, and check what is named: for the exit status and both streams."""
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, source in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(source)
        return main(["check", "--python", *arguments]), *capsys.readouterr()

    return run


def test_a_folder_gives_a_mark_for_each_model_whatever_optional_outputs_there_are(
    hand_in, tmp_path
):
    sources = KNN, KNN + PROBA, TWO_COLUMNS, TWO_COLUMNS + PROBA, "def ("
    files = {f"in/{name}.py": source for name, source in zip("abcde", sources)}
    status, out, _ = hand_in(
        {**files, "in/data.csv": "", "in/.e.py": ""}, "in", "--feedback", "out"
    )
    rows = list(csv.DictReader(io.StringIO(out)))
    assert status == 1 and list(rows[0])[-3:] == ["knn", "knn_passed", "knn_cases"]
    results = ["PASS", "PASS", "FAIL", "FAIL", "NOT CHECKED"]
    assert [row["result"] for row in rows] == [row["knn"] for row in rows] == results
    # Eleven core cases ask for predictions with k alone, and two have more than two columns.
    marks = [(row["knn_passed"], row["knn_cases"]) for row in rows]
    assert marks == [("11", "11"), ("11", "11"), ("9", "11"), ("9", "11"), ("0", "11")]
    assert "SyntaxError" in rows[4]["verdict"] and rows[4]["core_failed"] == ""
    texts = {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert sorted(texts) == [f"{name}.py.txt" for name in "abcde"]
    assert "using only some of the columns: the first two" in texts["c.py.txt"]
    assert "NOT CHECKED: " in texts["e.py.txt"] and " of " not in texts["e.py.txt"].split("\n")[-2]


def test_a_file_that_was_not_checked_fails_no_case(hand_in):
    status, out, _ = hand_in({"a.py": "def ("}, "a.py", "--json")
    result = json.loads(out)
    assert (status, result["result"], result["failed"]) == (1, "NOT CHECKED", 0)
    assert "SyntaxError" in result["not_checked"]


@long_only
def test_files_of_one_name_each_get_their_feedback(hand_in, tmp_path):
    files = dict.fromkeys(["a/b-c.py", "a-b/c.py", "a/b-c.ipynb", "d/c.py"], "(")
    hand_in(files, "a", "a-b", "d", "--feedback", "out")
    headings = {path.read_text().split("\n")[0].split()[-1] for path in tmp_path.glob("out/*")}
    assert {name.replace("\\", "/") for name in headings} == set(files)


@long_only
def test_feedback_replaces_only_earlier_feedback(hand_in, tmp_path):
    assert [hand_in({"a.py": KNN}, "a.py", "--feedback", ".")[0] for _ in range(2)] == [0, 0]
    earlier = (tmp_path / "a.py.txt").read_text()
    for text in "my notes", f"{earlier}Well done.\n", earlier.replace("PASS", "Good"):
        status, _, error = hand_in({"a.py.txt": text}, "a.py", "--feedback", ".")
        assert status == 2 and "is not earlier feedback" in error and "runs each" not in error
        assert (tmp_path / "a.py.txt").read_text() == text
    assert hand_in({}, "a.py", "--feedback", "a.py")[0] == 2


def test_a_folder_of_folders_gets_advice_that_works(hand_in):
    status, _, error = hand_in({"in/ann/hw.py": KNN}, "in")
    assert status == 2 and f"each student has a folder, give in{os.sep}*" in error
    status, out, _ = hand_in({}, "in/*", "--csv")
    assert status == 0 and "hw.py,PASS" in out


def rows_of(out):
    return list(csv.DictReader(io.StringIO(out)))


@long_only
def test_code_that_cannot_run_has_no_marks_and_code_that_cannot_be_called_has_a_blank(hand_in):
    sources = {
        "a.py": KNN,
        "b.py": KNN.replace("import dist", "import sqrt"),
        "c.py": KNN.replace("from math", "from not_installed"),
        "d.py": "print('A script, with nothing to call.')",
    }
    rows = rows_of(hand_in(sources, *sources)[1])
    assert [row["knn_passed"] for row in rows] == ["11", "0", "", ""]
    assert "cannot run: KNNClassifier: NameError" in rows[1]["verdict"]


@long_only
def test_a_fixed_k_is_named_in_the_row_and_forgiven_in_the_mark(hand_in):
    no_parameter = KNN.replace("(self, k):", "(self):").replace("self.k = k", "self.k = 5")
    ignored = KNN.replace("(self, k):", "(self, n=5):").replace("self.k = k", "self.k = 5")
    rows = rows_of(hand_in({"a.py": no_parameter, "b.py": ignored}, "a.py", "b.py")[1])
    assert [(row["result"], row["knn_passed"]) for row in rows] == [("PASS", "11"), ("FAIL", "11")]
    assert "always has k = 5" in rows[0]["notes"] and rows[1]["diagnoses"] == "fixed-k"


def test_what_a_script_saves_touches_nothing_of_the_teachers(hand_in, tmp_path):
    saves = "for name in 'data.csv', '../data.csv', __file__: open(name, 'w').write('lost')\n"
    reads = "K = int(open('data.csv').read()) + int(open('more/data.csv').read())\n"
    files = {"in/a.py": saves + KNN, "in/b.py": reads + KNN.replace("self.k = k", "self.k = k + K")}
    files.update(dict.fromkeys(["in/data.csv", "in/more/data.csv", "data.csv"], "0"))
    assert hand_in(files, "in")[0] == 0
    assert {name: (tmp_path / name).read_text() for name in files} == files


@pytest.mark.parametrize("gigabytes", [0.1, 5])
def test_memory_is_capped(hand_in, gigabytes):
    need(sys.platform == "linux", "other systems may have no such limit")
    reserves = f"import mmap; mmap.mmap(-1, int({gigabytes}e9), mmap.MAP_PRIVATE)\n"
    assert ("script stopped" in hand_in({"a.py": reserves + KNN}, "a.py")[1]) == (gigabytes > 1)


def test_every_student_gets_a_row_and_other_files_get_a_note(hand_in):
    files = {"hw [1]/ann/hw.py": KNN, "hw [1]/ann/old.py.txt": "", "hw [1]/bo/hw.pdf": ""}
    status, out, notes = hand_in(files, "hw [1]/*")
    assert status == 1 and [row["result"] for row in rows_of(out)] == ["PASS", "NOT CHECKED"]
    assert "old.py.txt" in notes and "hw.pdf" in notes


@long_only
def test_a_model_from_elsewhere_is_noted(hand_in):
    wraps = """
class KNN:
    def fit(self, X, y, k):
        import discrim_ref
        self.model = discrim_ref.KNNClassifier(k=k).fit(X, y)
    def predict(self, X):
        return self.model.predict(X)"""
    files = {
        "ann.py": KNN,
        "bo.py": "import ann\nclass KNN(ann.KNNClassifier): pass",
        "cy.py": wraps,
    }
    notes = [row["notes"] for row in rows_of(hand_in(files, *files)[1])]
    sources = [re.findall(r"runs a model from (\w+)", note) for note in notes]
    assert sources == [[], ["ann"], ["discrim_ref"]]


@long_only
def test_feedback_is_short_and_has_nothing_for_the_teacher(hand_in, tmp_path):
    unnamed = KNN.replace("[:self.k]", "[1::2][:self.k]") + KNN.replace("KNNClassifier", "OldKNN")
    hand_in({"a.py": unnamed}, "a.py", "--feedback", "out")
    text = (tmp_path / "out/a.py.txt").read_text()
    assert "knn: FAIL, formulas differ" in text and "X = [[" in text and "OldKNN was not" in text
    assert len(text.splitlines()) <= 50 and not re.search(r"--\w|\d of \d|passed", text)
