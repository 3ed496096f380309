"""The options of `check`, and `export`, as a user meets them."""

import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest

from discrim_ref import __version__
from discrim_ref.cli.main import main
from discrim_ref.conformance.cases import suite
from tests.conformance.conftest import long_only
from tests.conformance.test_homework import BY_N, KNN
from tests.needs import sweep
from tests.support import ROOT

RIGHT = {"id": "determinant-one-swap", "output": {"determinant": -6}}
WRONG = {"id": "determinant-two-swaps", "output": {"determinant": -40}}
BOTH = "--only", "determinant-*-swap*"


@pytest.mark.usefixtures("in_process")
def test_the_summary_names_the_mistake_and_fits_a_screen(check, homework):
    given = (
        "--level",
        "core",
        *sweep(["--only", "lda"], []),
        "--python",
        homework("with_lists", BY_N),
    )
    status, text = check(*given)
    assert status == 1
    assert "divide-by-n: all match dividing by n instead of n - K (SPEC 3.2)" in text
    assert "First failure: lda-one-column (core, SPEC 4.3)" in text
    assert "proba[0][0]: expected" in text and 'lda {"X":' in text
    assert len(text.splitlines()) <= 30 and max(map(len, text.splitlines())) <= 100
    assert "If that is deliberate: --allow divide-by-n\n" in text
    assert check("--allow", "divide-by-n", *given)[0] == 0


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [
        (["--only", "metrics"], lambda case: case.topic == "metrics"),
        (["--only", "roc,eigen"], lambda case: case.op in ("roc", "eigen")),
        (["--only", "2", "--only", "7.2"], lambda c: c.section[0] == "2" or c.section == "7.2"),
        (["--only", "slide-cars-*"], lambda case: case.id.startswith("slide-cars-")),
        (["--only", "qda", "--level", "core"], lambda c: (c.op, c.level) == ("qda", "core")),
    ],
)
def test_choosing_cases(report, arguments, chosen):
    assert report(*arguments)["passed"] == sum(map(chosen, suite.load())) > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--only", "neighbors"], "'neighbours'"),
        (["--level", "cor"], "'core'"),
        (["--only", "refusals", "--level", "core"], "none of the chosen cases"),
        (["--allow", "divide-by-m"], "'divide-by-n'"),
        (["--timeout", "nan"], "--timeout must be above 0"),
        (["--results", "absent.jsonl"], "cannot read absent.jsonl"),
        (["--results", "absent.jsonl", "--", "true"], "not both"),
        (["--"], "the adapter's command is missing"),
    ],
)
def test_bad_options(check, arguments, message):
    status, text = check(*arguments)
    assert status == 2
    assert message in text


@pytest.mark.usefixtures("in_process")
@long_only
def test_a_deviation_in_one_model_only_can_be_allowed(check, homework):
    in_lda_only = BY_N[0], "divisor = len(D) - (len(classes) == 1)"
    given = "--level", "core", "--python", homework("with_lists", in_lda_only)
    assert "divide-by-n: all match" in check(*given)[1]
    assert check("--allow", "divide-by-n", *given)[0] == 0


def test_results_come_in_any_order_and_a_missing_one_fails(report, results):
    result = report(*BOTH, *results(WRONG, RIGHT))
    assert (result["passed"], result["failed"]) == (1, 1)
    assert result["failures"][0]["fault"] == "determinant: expected 40.0, got -40"
    assert report(*BOTH, *results(RIGHT))["failures"][0]["fault"] == "no answer was given"
    assert not report(*results())["ok"]


@pytest.mark.parametrize("second", [RIGHT, {**RIGHT, "id": "absent"}, "text", {"id": WRONG["id"]}])
def test_a_bad_line_of_results_is_named(check, results, second):
    status, text = check(*results(RIGHT, second))
    assert status == 2
    assert "answers.jsonl, line 2" in text


def test_expected_failures(check, report, results, tmp_path):
    listed = tmp_path / "known.txt"
    listed.write_text(check("--list-failures", *BOTH, *results(RIGHT, WRONG))[1])
    known = *BOTH, "--expected-failures", listed
    result = report(*known, *results(RIGHT, WRONG))
    assert (result["ok"], result["failed"], result["expected_failures"]) == (True, 0, 1)
    assert "passes, but" in report(*known)["failures"][0]["fault"]
    assert not report(*known, *results(RIGHT))["ok"]
    assert not report("--only", WRONG["id"], *known[2:], *results(WRONG))["ok"]


def test_an_adapters_words_stay_text(check, results, tmp_path):
    words, xml = '</failure>&"\x00\x1b[2J\ud800\nPASS', tmp_path / "report.xml"
    answers = {"id": RIGHT["id"], "crash": words}, {"id": WRONG["id"], "unsupported": words}
    _, text = check(*BOTH, "--junit", xml, *results(*answers))
    shown = r'</failure>&"\x00\x1b[2J\ud800\nPASS'
    assert shown in text
    root = ElementTree.parse(xml).getroot()
    assert [root.get(count) for count in ("tests", "failures", "skipped")] == ["1", "1", "0"]
    assert [case[0].get("message").endswith(shown) for case in root] == [True]


def test_junit_fails_a_run_that_checked_nothing(check, results, tmp_path):
    declined = {"id": RIGHT["id"], "unsupported": "no"}
    check("--only", RIGHT["id"], "--junit", tmp_path / "report.xml", *results(declined))
    assert ElementTree.parse(tmp_path / "report.xml").getroot().get("failures") == "1"


def test_junit_replaces_only_an_earlier_report(check, tmp_path):
    xml, notes, empty = (tmp_path / name for name in ("report.xml", "adapter.py", "known.txt"))
    notes.write_text("mine")
    empty.touch()
    assert [check(*BOTH, "--junit", xml)[0] for _ in range(2)] == [0, 0]
    assert check(*BOTH, "--junit", notes)[0] == 2
    assert check(*BOTH, "--junit", empty, "--expected-failures", empty)[0] == 2
    assert (notes.read_text(), empty.read_text()) == ("mine", "")


def test_export_then_answer_elsewhere_then_judge(report, tmp_path, capsys):
    assert main(["export", str(tmp_path / "suite")]) == 0
    capsys.readouterr()
    requests = (tmp_path / "suite/requests.jsonl").read_bytes()
    assert b'"expect"' not in requests
    template = [sys.executable, tmp_path / "suite/adapters/template.py"]
    (tmp_path / "answers").write_bytes(subprocess.check_output(template, input=requests))
    result = report("--level", "core,numerical,convention", "--results", tmp_path / "answers")
    release = json.loads((tmp_path / "suite/release.json").read_text())
    assert result["ok"] and release == {"release": __version__, "format": 1}
    assert result["passed"] == sum(case.op == "bayes-rule" for case in suite.load())


def test_export_keeps_a_users_changes(tmp_path, capsys):
    assert [main(["export", str(tmp_path)]) for _ in range(2)] == [0, 0]
    (tmp_path / "SPEC.md").unlink()
    (tmp_path / "adapters/template.py").write_text("mine")
    assert main(["export", str(tmp_path)]) == 2
    assert "template.py exists with other contents" in capsys.readouterr().err
    assert (tmp_path / "adapters/template.py").read_text() == "mine"
    assert not (tmp_path / "SPEC.md").exists()
    assert main(["export", str(tmp_path / "requests.jsonl")]) == 2


SELF_TEST = """
import sys
sys.path.insert(0, sys.argv[1])
sys.modules.update(dict.fromkeys(["subprocess", "threading", "tempfile", "selectors", "socket"]))
from discrim_ref.cli.main import main
sys.exit(main(["check"]))"""


@pytest.mark.parametrize("place", ["copy", "copy.pyz"])
@long_only
def test_the_self_test_needs_only_the_package(tmp_path, place):
    copy = tmp_path / "copy"
    shutil.copytree(ROOT / "discrim_ref", copy / "discrim_ref", ignore=lambda *_: ["__pycache__"])
    with zipfile.ZipFile(tmp_path / "copy.pyz", "w") as archive:
        for path in copy.rglob("*.*"):
            archive.write(path, path.relative_to(copy))
    command = [sys.executable, "-I", "-S", "-B", "-c", SELF_TEST, place]
    text = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert f"PASS: {len(suite.load())} passed, 0 failed, 0 unsupported" in text


def test_junit_has_what_gitlab_and_jenkins_read(check, results, tmp_path):
    check(*BOTH, "--junit", tmp_path / "report.xml", *results(RIGHT, WRONG))
    root = ElementTree.parse(tmp_path / "report.xml").getroot()
    assert (root.get("errors"), root.get("failures")) == ("0", "1")
    assert all(float(element.get("time")) >= 0 for element in [root, *root])
    assert root.find("testcase/failure").text.startswith("determinant: expected 40.0, got -40")


@long_only
def test_the_levels_that_are_checked_unless_told(report, results, homework):
    def levels(*arguments):
        return list(report(*arguments)["verdicts"])

    python = "--python", homework(KNN)
    assert levels("--only", "solve") == ["core", "numerical", "convention"]
    assert levels("--only", "solve", *results()) == ["core", "numerical"]
    assert levels("--only", "knn", *python) == ["core"]
    assert levels("--only", "knn-grid-*", "--level", "convention", *python) == ["convention"]
    assert levels("--only", "knn-map-nearest,knn-grid-three", *python) == ["core", "convention"]


@pytest.mark.parametrize(("platform", "status"), [("win32", 141), ("linux", 2)])
def test_a_closed_pipe_on_windows_is_a_quiet_exit(monkeypatch, capsys, platform, status):
    def write_to_closed_pipe(argv):
        raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr("discrim_ref.cli.main.dispatch", write_to_closed_pipe)
        patch.setattr(os, "dup2", lambda *_: None)
        patch.setattr(sys, "platform", platform)
        assert main(["check"]) == status
    assert bool(capsys.readouterr().err) == (status == 2)
