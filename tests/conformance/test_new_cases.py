"""--random and --data: right code passes, wrong code fails, and a failure comes out small."""

import json

import pytest

from discrim_ref.checker import shrinking
from discrim_ref.conformance.cases import suite
from discrim_ref.conformance.cases.fairness import features
from discrim_ref.conformance.cases.random_cases import random_cases
from discrim_ref.conformance.compare import compare
from discrim_ref.conformance.protocol import Answer
from tests.conformance.conftest import long_only
from tests.conformance.generator.operations import answer as oracle_answer
from tests.conformance.test_homework import BY_N
from tests.needs import sweep

pytestmark = pytest.mark.usefixtures("in_process")

ONLY_IN_WIDE_TABLES = (
    "columns = list(zip(*D))",
    "columns = list(zip(*D)); D += D[: len(columns) > 6]",
)


def drawn(n, level="core", ops=None):
    support = {}
    for case in suite.select(suite.load(), ops or [], ["core"]):
        subject = case.op, case.subject
        support[subject] = features(subject[1], case.input).union(support.get(subject, ()))
    return random_cases(support, n, 1, [level])


@pytest.mark.parametrize("level", ["core", "numerical"])
def test_the_answers_are_the_oracles(level):
    for case in drawn(sweep(4, 24) if level == "core" else sweep(2, 8), level):
        if case.subject != "logistic":  # slow in the oracle's fractions
            theirs = oracle_answer(case.op, case.input, case.want)
            found = compare(case, Answer.from_json(theirs), case.expect)
            assert found.fault is None and (found.digits or 16) > 14, case.id


def test_the_shapes_vary():
    cases = drawn(60, ops=["lda"])
    assert {len(case.input["X"][0]) for case in cases} == set(range(1, 9))
    assert {len(set(case.input["y"])) for case in cases} == set(range(2, 7))


@pytest.mark.parametrize("level", ["core", "numerical"])
def test_this_package_passes(report, level):
    n = sweep(4, 30)
    result = report("--random", n, "--seed", 2, "--level", level)
    assert (result["ok"], result["passed"], list(result["levels"])) == (True, n, [level])


@long_only
def test_plain_floats_pass(report, homework):
    result = report("--random", sweep(4, 80), "--python", homework("with_lists"))
    assert (result["passed"], list(result["topics"])) == (
        sweep(4, 80),
        ["lda", "qda", "knn", "knn-regression"],
    )


@long_only
def test_a_failure_is_shrunk_to_a_case_that_can_be_kept(check, report, homework, tmp_path):
    wrong = "--python", homework("with_lists", ONLY_IN_WIDE_TABLES, name="wrong.py")
    assert report("--level", "core", "--only", "lda", *wrong)["ok"]
    result = report("--random", sweep(4, 8), "--only", "lda", *wrong)
    (case,) = result["shrunk"]["cases"]
    assert result["failures"][0]["input"] == case["input"]
    assert len(case["input"]["X"][0]) == 7 and len(case["input"]["X"]) < 20
    assert len(case["input"]["queries"]) == 1
    kept = tmp_path / "kept.json"
    kept.write_text(json.dumps(result["shrunk"]))
    assert check("--cases", kept, *wrong)[0] == 1
    assert check("--cases", kept, "--python", homework("with_lists"))[0] == 0


@long_only
def test_a_one_pass_variance_fails_only_at_hard_scales(report, homework, monkeypatch):
    monkeypatch.setattr(shrinking, "MAX_ROUNDS", sweep(1, shrinking.MAX_ROUNDS))
    one_pass = (
        "sum(u * v for u, v in zip(a, b)) / divisor for b in columns] for a in columns]",
        "sum(sum(x[a] * x[b] for x in self.groups[c]) - len(self.groups[c]) * self.means[c][a]"
        " * self.means[c][b] for c in classes) / divisor for b in range(len(columns))]"
        " for a in range(len(columns))]",
    )
    given = "--random", sweep(2, 8), "--only", "qda", "--python"
    assert report("--level", "numerical", *given, homework("with_lists"))["ok"]
    assert report(*given, homework("with_lists", one_pass))["ok"]
    assert not report("--level", "numerical", *given, homework("with_lists", one_pass))["ok"]


@pytest.mark.parametrize("table", sweep(["fuel"], ["iris", "wine", "mpg", "fuel"]))
@long_only
def test_right_code_passes_on_a_table(report, homework, table):
    result = report("--data", table, "--python", homework("with_lists"))
    assert result["ok"] and result["passed"] == (1 if table == "fuel" else 3)


@long_only
def test_a_mistake_is_named_on_a_table_with_text_and_a_redundant_column(report, homework, tmp_path):
    rows = [
        f"{i % 7},{i * i % 11 / 4},{2 * (i % 7)},{'uv'[i % 5 < 2]},{'abb'[i % 3]}"
        for i in range(40)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,twice,text,kind", *rows]))
    given = (
        "--data",
        tmp_path / "t.csv",
        "--target",
        "kind",
        "--only",
        sweep("lda", "lda,qda"),
        "--python",
    )
    assert report(*given, homework("with_lists"))["passed"] == sweep(1, 2)
    assert report(*given, homework("with_lists", BY_N))["diagnoses"] == ["divide-by-n"]


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 2}', '{"format": 1, "topic": "t", "cases": [{"id": "a"}]}']
)
def test_a_bad_file_of_cases_is_refused(check, tmp_path, text):
    (tmp_path / "cases.json").write_text(text)
    status, message = check("--cases", tmp_path / "cases.json")
    assert status == 2 and "is not a file of cases" in message
