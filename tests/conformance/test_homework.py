"""`check --python` and `check(...)`, on classes written as students write them."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from xml.etree import ElementTree

import pytest

from discrim_ref import DiscrimError
from discrim_ref.checker.check import check as check_classes
from discrim_ref.checker.python.class_names import likely_models
from discrim_ref.checker.python.loading import load
from discrim_ref.cli.main import main
from tests.conformance.conftest import long_only
from tests.needs import need, sweep
from tests.support import ROOT

CORE = "--level", "core"
BY_N = "divisor = len(D) - len(classes)", "divisor = len(D)"
KNN = """
import math
from collections import Counter

class KNNClassifier:
    def __init__(self, k):
        self.k = k
    def fit(self, X, y):
        self.rows, self.classes_ = list(zip(X, y)), sorted(set(y))
    def votes(self, x):
        return Counter(y for _, y in sorted(self.rows, key=lambda r: math.dist(r[0], x))[:self.k])
    def predict(self, X):
        return [self.votes(x).most_common(1)[0][0] for x in X]
"""
PREDICT = "return [self.votes(x).most_common(1)[0][0] for x in X]"


def classes_of(source):
    namespace = {"__name__": "notebook"}
    exec(source, namespace)
    return namespace


def passed(result, topic):
    return result["topics"][topic]["passed"]


@pytest.mark.parametrize("source", ["with_lists", "with_numpy"])
def test_right_homework_passes_whatever_its_style(report, homework, source):
    need(source == "with_lists" or find_spec("numpy"), "NumPy is not installed")
    result = report(*CORE, "--python", homework(source))
    assert (result["failures"], result["unchecked"]) == ([], [])
    assert min(passed(result, topic) for topic in ("estimates", "discriminant", "neighbours")) > 3
    assert not {"lda.proba", "qda.proba", "qda.means", "knn.predict"} & set(result["never_given"])
    assert "script stopped" in result["notes"][0]
    assert source == "with_lists" or passed(result, "logistic") > 3


@pytest.mark.parametrize(
    ("source", "change", "name"),
    [
        ("with_lists", BY_N, "divide-by-n"),
        ("with_lists", (" / math.sqrt(det)", ""), "no-log-determinant"),
        ("with_numpy", ("(n - len(self.classes_))", "(n - 1)"), "divide-by-n-minus-1"),
    ][sweep(2, 0) :],
)
@pytest.mark.usefixtures("in_process")
def test_a_mistake_is_named(report, homework, source, change, name):
    need(source == "with_lists" or find_spec("numpy"), "NumPy is not installed")
    assert report(*CORE, "--python", homework(source, change))["diagnoses"] == [name]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ((PREDICT, PREDICT.replace("return", "print(") + ")"), "it returned None"),
        (
            (
                PREDICT,
                "return [self.classes_.index(max(v := self.votes(x), key=v.get)) for x in X]",
            ),
            "predict[0]: expected",
        ),
        ((PREDICT, "return {}[1]"), "KeyError: 1 (line 13)"),
        ((PREDICT, "raise SystemExit"), "KNNClassifier: SystemExit"),
        ((PREDICT, "return input()"), "EOFError"),
        ((PREDICT, "import os; os._exit(3)"), "ended its process with status 3"),
        ((PREDICT, "while True: pass"), "still running"),
        ((PREDICT, "raise NotImplementedError"), "NotImplementedError"),
        (("(self, k):", "(self, **options):\n        k = 31"), "has no parameter k"),
        (("def fit(self, X, y)", "def fit(self)"), "does not take training rows"),
        (("import math", "from absent import math"), "No module named 'absent'"),
        (("import math", "while True: pass"), "still running"),
        (("import math", "import math)"), "SyntaxError"),
    ],
)
@long_only
def test_homework_that_does_not_work_fails_with_the_reason(check, homework, change, words):
    path = homework(KNN, change)
    timeout = 1 if "running" in words else 30
    status, text = check(*CORE, "--timeout", timeout, "--python", path)
    assert status == 1
    assert words in " ".join(text.split())
    assert "formulas right" not in text


def test_other_names_are_mapped(report, homework):
    path = homework(KNN, ("KNNClassifier", "Mine"))
    assert report(*CORE, "--class", "knn=Theirs,KNNClassifier=Mine", "--python", path)["ok"]


def test_a_class_imported_for_comparison_is_not_marked(report, homework):
    result = report(*CORE, "--python", homework("from discrim_ref import LDA\n" + KNN))
    assert result["ok"] and passed(result, "discriminant") == 0
    alone = report(*CORE, "--python", homework("from discrim_ref import LDA"))
    assert alone["ok"] and "imported from discrim_ref" in alone["notes"][0]


@long_only
def test_a_hang_costs_only_its_own_model(report, homework):
    hang = (
        "self.rows = list(zip(X, y))\n\n    def predict_proba",
        "while True: 0\n\n    def predict_proba",
    )
    result = report(*CORE, "--timeout", 1, "--python", homework("with_lists", hang))
    assert result["topics"]["discriminant"]["failed"] == 0 < passed(result, "neighbours")
    assert not result["ok"] and "KNNClassifier: it was still running" in result["unchecked"][0]


@long_only
def test_several_files_give_marks_in_which_names_stay_text(homework, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = ["=1+1.py", 'b, "c".py', "random.py", "dies.py", "absent.py"]
    homework("with_lists", name=names[0])
    homework("with_lists", BY_N, name=names[1])
    homework("import random\nrandom.seed(0)\n" + KNN, name=names[2])
    homework("import os; os.write(1, b'noise'); os._exit(0)", name=names[3])
    assert (
        main(
            [
                "check",
                *CORE,
                *sweep(["--only", "*-one-column,knn-euclidean,knn-vote-majority"], []),
                "--junit",
                "all.xml",
                "--python",
                *names,
            ]
        )
        == 1
    )
    printed = capsys.readouterr()
    rows = list(csv.DictReader(io.StringIO(printed.out)))
    assert [row["file"] for row in rows] == ["'=1+1.py", *names[1:]]
    assert [row["result"] for row in rows] == ["PASS", "FAIL", "PASS", "NOT CHECKED", "NOT CHECKED"]
    assert [row["diagnoses"] for row in rows] == ["", "divide-by-n", "", "", ""]
    assert [row["core_passed"] in ("", "0") for row in rows] == [False] * 3 + [True] * 2
    assert "runs each file's code" in printed.err
    assert [suite.get("name") for suite in ElementTree.parse("all.xml").getroot()] == names
    main(["check", *CORE, "--json", "--python", "rand*.py", "d???.py"])
    assert [one["ok"] for one in json.loads(capsys.readouterr().out)] == [True, False]


@pytest.mark.usefixtures("in_process")
def test_the_columns_of_the_marks_and_what_each_holds(capsys, homework):
    """Spreadsheets refer to the columns by position. The counts are those of the JSON report."""
    given = "--level", "core,numerical,convention", "--only", "knn,lda-iris", "--python"
    path = str(homework(KNN))
    main(["check", "--csv", *given, path])
    header, row = csv.reader(io.StringIO(capsys.readouterr().out))
    assert ",".join(header[:16]) == (
        "file,result,models,diagnoses,verdict,core_passed,core_failed,numerical_passed,"
        "numerical_failed,convention_passed,convention_failed,passed,failed,unsupported,"
        "first_failure,notes"
    )
    main(["check", "--json", *given, path])
    result = json.loads(capsys.readouterr().out)
    levels = [result["levels"][level] for level in ("core", "numerical", "convention")]
    counts = [group[status] for group in [*levels, result] for status in ("passed", "failed")]
    assert row[:3] == [path, "FAIL", "knn"]
    assert row[5:14] == list(map(str, [*counts, result["unsupported"]]))


@long_only
def test_a_copy_inside_another_package_can_run_homework(homework, tmp_path):
    shutil.copytree(ROOT / "discrim_ref", tmp_path / "vendor" / "discrim_ref")
    command = [
        sys.executable,
        "-m",
        "vendor.discrim_ref",
        "check",
        *CORE,
        "--python",
        homework(KNN),
    ]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("name", "op"),
    [
        ("LinearDiscriminantAnalysis", "lda"),
        ("QuadraticDiscriminantAnalysis", "qda"),
        ("RegularizedDiscriminantAnalysis", "rda"),
        ("RegularizedLogisticRegression", "logistic"),
        ("KNeighborsRegressor", "knn-regression"),
        ("BayesByCounting", "counting"),
        ("MyLinearRegression", "linear"),
        ("Mine", None),
    ],
)
def test_a_class_is_recognised_by_its_name(name, op):
    assert likely_models(name)[:1] == ([op] if op else [])


@long_only
def test_it_needs_nothing_of_posix_and_runs_from_a_pyz(homework, tmp_path):
    assert main(["pack", "-o", str(tmp_path / "d.pyz")]) == 0
    code = f"""
import os, signal, sys
sys.path.insert(0, "d.pyz")
del os.killpg, os.set_blocking, os.fork, signal.SIGKILL, signal.setitimer
from discrim_ref.cli.main import main
assert main(["check", "--only", "2.1", "--", sys.executable, "d.pyz", "adapter"]) == 0
sys.exit(main(["check", "--level", "core", "--python", {str(homework(KNN))!r}]))"""
    done = subprocess.run([sys.executable, "-I", "-c", code], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done


def test_after_a_failure_only_definitions_run(homework, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", [])
    path = homework("import os\nraise SystemExit\nos.mkdir('made')\nSIZE = 3\n")
    namespace, problems = load(str(path))
    assert (namespace["SIZE"], os.path.exists("made")) == (3, False)
    assert "SystemExit" in problems[0] and "(line 2)" in problems[0]


@long_only
def test_the_library_call(capsys):
    right = classes_of(KNN.replace("self.k = k", "self.k = k; print(k)"))["KNNClassifier"]
    wrong = classes_of(KNN.replace("[:self.k]", "[-self.k:]"))["KNNClassifier"]
    report = check_classes(right, level="core")
    assert report and report.to_dict()["passed"] > 3 and "formulas right" in repr(report)
    assert capsys.readouterr().out == ""
    assert not check_classes({"knn": wrong}, level="core")
    assert not check_classes(right, level="core", require="knn.proba")
    assert check_classes(right, random=5).to_dict()["passed"] == 5
    X, y = [[i * i % 37, i] for i in range(sweep(15, 30))], ["a", "b", "b"] * sweep(5, 10)
    assert check_classes(right, X=X, y=y) and not check_classes(wrong, X=X, y=y)


@pytest.mark.parametrize("given", [(), (3,), (type("Mine", (), {}),), ({"ldaa": int},)])
def test_the_library_call_says_what_it_takes(given):
    with pytest.raises(DiscrimError, match="lda"):
        check_classes(*given)
