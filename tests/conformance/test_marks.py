"""Marking a folder: the CSV, and each student's feedback."""

import csv
import io
import json
import os

import pytest

from discrim_ref.cli.main import main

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
        return main(["check", "--level", "core", "--python", *arguments]), *capsys.readouterr()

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
    assert marks == [("11", "11"), ("11", "11"), ("9", "11"), ("9", "11"), ("", "")]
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


def test_files_of_one_name_each_get_their_feedback(hand_in, tmp_path):
    files = dict.fromkeys(["a/b-c.py", "a-b/c.py", "a/b-c.ipynb", "d/c.py"], "(")
    hand_in(files, "a", "a-b", "d", "--feedback", "out")
    headings = {path.read_text().split("\n")[0].split()[-1] for path in tmp_path.glob("out/*")}
    assert {name.replace("\\", "/") for name in headings} == set(files)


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
