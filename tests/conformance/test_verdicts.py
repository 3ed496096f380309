"""What a run says of each level, and what may not earn a pass."""

import json
import struct

import pytest

from discrim_ref.checker.check import CheckOptions, examine
from discrim_ref.conformance.cases import suite
from discrim_ref.conformance.protocol import LEVELS, Answer, Transcript
from tests.needs import sweep

CASES = suite.load()
LDA = [case for case in CASES if case.op == "lda"]


def answers(change, cases=LDA):
    """The expected answers, with each output passed through `change(case, name, value)`."""
    for case in cases:
        output = {n: change(case, n, v) for n, v in case.expect.get("output", {}).items()}
        yield {"id": case.id, **({"output": output} if output else case.expect)}


def outcome(change, **options):
    transcript = Transcript({answer["id"]: Answer.from_json(answer) for answer in answers(change)})
    return examine(lambda _: transcript, CheckOptions(CASES, only=["lda"], **options))


def each_float(function):
    def change(case, name, value):
        if isinstance(value, list):
            return [change(case, name, item) for item in value]
        return function(value) if isinstance(value, float) else value

    return change


def only(*names):
    return lambda _, name, value: value if name in names else "unsupported"


def wrong_at(*levels):
    return lambda case, name, value: [] if case.level in levels and name == "proba" else value


def last_line(report):
    return repr(report).splitlines()[-1]


@pytest.mark.parametrize(
    ("levels", "phrases"),
    [
        ([], ["formulas right", "keeps its digits", "same conventions"]),
        (["numerical"], ["formulas right", "loses digits at hard scales", "same conventions"]),
        (["convention"], ["formulas right", "keeps its digits", "other conventions"]),
        (LEVELS, ["formulas differ", "hard scales not judged", "conventions not judged"]),
    ],
)
def test_the_last_line_has_a_verdict_for_each_level(levels, phrases):
    report = outcome(wrong_at(*levels))
    assert [part.split(" (")[0] for part in last_line(report).split("; ")] == phrases
    assert report.ok == (not levels)


def test_the_first_failure_is_from_the_most_basic_level_and_names_the_step():
    text = " ".join(repr(outcome(wrong_at("convention", "core"))).split())
    assert "(core, SPEC" in text and "no known mistake fits" in text
    assert "first wrong step is lda.proba; right before it: classes, priors, means, cov" in text


def test_float32_is_noticed_and_passes_at_four_digits():
    float32 = each_float(
        lambda x: struct.unpack("f", struct.pack("f", x))[0] if abs(x) < 1e38 else x
    )
    report = outcome(float32, levels=["core"])
    assert not report and "look like float32" in repr(report)
    assert last_line(report).startswith("formulas agree to only 7 digits")
    assert outcome(float32, levels=["core"], digits=4)
    assert "float32" not in repr(outcome(wrong_at("core")))


def test_digits_set_the_precision():
    off = each_float(lambda x: x * (1 + 3e-5))
    assert [outcome(off, levels=["core"], digits=n).ok for n in (4, 5)] == [True, False]
    assert "float32" not in repr(outcome(off, levels=["core"]))


def test_a_model_that_shows_no_prediction_has_not_passed():
    report = outcome(only("classes", "means"), levels=["core"])
    assert not report and report.to_dict()["failed"] == 0
    assert "lda: no prediction or probability was checked" in repr(report)
    assert "formulas right" not in repr(report)
    assert outcome(only("predict"), levels=["core"])


def test_cases_that_ask_for_no_prediction_need_none(report):
    assert report("--only", "3.2", "--level", "core")["ok"]


@pytest.mark.parametrize("name", ["lda.proba", "proba"])
def test_required_outputs(name):
    def mostly(case, output, value):
        return "unsupported" if (case.id, output) == ("lda-iris", "proba") else value

    assert outcome(only("proba"), required=[name])
    assert "lda.proba is required" in repr(outcome(only("predict"), required=[name]))
    assert outcome(mostly) and not outcome(mostly, required=[name])


def test_a_required_model_that_is_missing_fails(report, results):
    declined = [{"id": case.id, "unsupported": "no"} for case in CASES if case.op == "qda"]
    given = "--only", "lda,qda", *results(*answers(lambda *pair: pair[2]), *declined)
    assert report(*given)["ok"]
    assert report("--require", "qda.proba", *given)["unchecked"] == [
        "qda.proba is required, and was never given"
    ]


def test_an_unknown_output_gets_a_suggestion(check, results):
    assert "the nearest are 'lda.proba'" in check("--require", "lda.probs")[1]
    misnamed = {"id": "lda-iris", "output": {"probas": [], "proba": "unsupported", "predict": []}}
    text = check("--only", "lda-iris", *results(misnamed))[1]
    assert "no lda output 'probas'; the nearest are 'proba'" in text


def test_an_expected_value_from_a_variant_says_so(report, results):
    """Of 11 rows in two classes, so dividing by n gives 9/11 of the covariance."""
    cases = suite.select(CASES, ["pooled-one-column", "pooled-equal-classes"], [])
    given = answers(lambda _, name, v: [[v[0][0] * 9 / 11]] if name == "covariance" else v, cases)
    only = "--only", "pooled-one-column,pooled-equal-classes"
    (failure,) = report(*only, "--allow", "divide-by-n", *results(*given))["failures"]
    assert "the expected value is the one under divide-by-n" in failure["fault"]


def test_a_failure_shows_the_labels_that_the_code_was_given():
    answer = Answer("output", outputs={"proba": "unsupported", "predict": ["SUV"]}, labels=[-1, 1])
    transcript = Transcript({"slide-cars-posterior": answer})
    report = examine(lambda _: transcript, CheckOptions(CASES, only=[*transcript.answers]))
    assert "predict[0]: expected -1, got 1" in repr(report) and "SUV" not in report.feedback()


def test_show_prints_the_whole_case_and_its_steps(check, results):
    (case,) = [case for case in CASES if case.id == "slide-cars-posterior"]
    wrong = {"id": case.id, "output": {"proba": [[0.25, 0.75]], "predict": ["Compact"]}}
    status, text = check("--show", case.id, *results(wrong))
    assert status == 1
    assert all(json.dumps(row) in text for row in case.input["X"])
    for part in (
        "proba: WRONG",
        "predict: right",
        "0.0011026078",
        "[[0.25, 0.75]]",
        "1e-09",
        "4.947917",
    ):
        assert part in text


KINDS = list({(case.op, "error" in case.expect): case.id for case in CASES}.values())


@pytest.mark.parametrize("case", KINDS[:: sweep(4, 1)])
def test_every_kind_of_case_can_be_shown(check, case):
    status, text = check("--show", case)
    assert status == 0 and ("Worked steps" in text or "The rule, from SPEC" in text)


def test_results_from_powershell(check, tmp_path):
    path = tmp_path / "answers.jsonl"
    path.write_text('{"id": "determinant-one-swap", "output": {"determinant": -6}}\r\n', "utf-16")
    given = "--only", "determinant-one-swap", "--results", path
    assert "--encoding utf-16" in check(*given)[1]
    assert check(*given, "--encoding", "utf-16")[0] == 0
    assert check(*given, "--encoding", "utf-17")[0] == 2


@pytest.mark.parametrize("key", [{"broken": None}, {"is_value_error": True}, {"kind": "output"}])
def test_a_file_of_crashes_fails_every_case_whatever_other_keys_it_has(report, results, key):
    crashes = ({"id": case.id, "crash": "x", **key} for case in CASES)
    result = report("--level", ",".join(LEVELS), *results(*crashes))
    assert (result["passed"], result["failed"]) == (0, len(CASES))
