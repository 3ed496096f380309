"""The cases themselves: that they are current, well formed and complete, and that we pass them."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from importlib.util import find_spec

import pytest

from discrim_ref.conformance.cases import suite
from discrim_ref.conformance.compare import differ
from discrim_ref.conformance.exact import answers
from discrim_ref.conformance.implementations import builtin
from discrim_ref.conformance.implementations.builtin import OPERATIONS
from discrim_ref.conformance.judge import judge
from discrim_ref.conformance.protocol import REFUSALS
from discrim_ref.mistakes.catalogue import MISTAKES
from discrim_ref.models import MODELS, model_class
from discrim_ref.models.base import Classifier
from tests.conformance import catalogue
from tests.conformance.generator.files import generate
from tests.conformance.generator.pack import TOPICS
from tests.conformance.generator.samples import ROOT
from tests.needs import need, sweep

CASES = suite.load()
SPEC = (ROOT / "spec" / "SPEC.md").read_text(encoding="utf-8")
SECTIONS = set(re.findall(r"^##+ ([\d.]+) ", SPEC, flags=re.MULTILINE))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_the_package_gives_every_output_of(case):
    (verdict,) = judge([case], builtin.answer_all([case]))
    assert (verdict.status, verdict.finding.fault, verdict.declined) == ("passed", None, [])


def test_the_files_are_what_the_oracle_gives_today():
    topics = sweep(["probability", "metrics", "refusals"], TOPICS)
    generated = {f"spec/{name}": text for name, text in generate(topics).items()}
    stale = [name for name, text in generated.items() if (ROOT / name).read_text("utf-8") != text]
    assert not stale, "run: python3 -m tests.conformance.generator"
    on_disk = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("spec/cases/*")}
    assert on_disk == {f"spec/cases/{topic}.json" for topic in TOPICS}


def test_the_package_carries_all_of_spec():
    paths = [path for path in ROOT.glob("spec/**/*.*") if "__pycache__" not in path.parts]
    on_disk = {path.relative_to(ROOT / "spec").as_posix(): path for path in paths}
    assert suite.files() == {name: path.read_text("utf-8") for name, path in on_disk.items()}


def test_the_page_of_mistakes_is_current():
    assert catalogue.PAGE.read_text("utf-8") == catalogue.page(), "run tests.conformance.catalogue"


def test_the_protocol_has_the_specifications_codes():
    table = re.search(r"### 1.3 .*?### ", SPEC, re.DOTALL)[0]
    assert set(re.findall(r"`([a-z-]+)`", table)) == set(REFUSALS)


def test_expected_values_never_come_from_the_package():
    for path in [
        *ROOT.glob("tests/oracle/*.py"),
        *ROOT.glob("tests/conformance/generator/**/*.py"),
    ]:
        assert not re.search(r"(from|import) discrim_ref", path.read_text("utf-8")), path


def test_the_cases_follow_the_schema():
    need(find_spec("jsonschema"), "jsonschema is not installed")
    from jsonschema import Draft202012Validator

    files = suite.files()
    validator = Draft202012Validator(json.loads(files["case.schema.json"]))
    validator.check_schema(validator.schema)
    topics = [json.loads(text) for name, text in files.items() if name.startswith("cases/")]
    for topic in topics:
        validator.validate(topic)
    del topics[0]["cases"][0]["why"]
    assert not validator.is_valid(topics[0])


def test_there_are_enough_cases_and_no_two_alike():
    assert len(CASES) >= 200
    assert len({case.id for case in CASES}) == len(CASES)
    assert len({json.dumps([case.op, case.input, case.want]) for case in CASES}) == len(CASES)
    assert sum(case.id.startswith("hard-") for case in CASES) == 60


def test_every_section_of_formulas_has_a_case():
    formulas = {number for number in SECTIONS if "." in number and not number.startswith("9")}
    assert {case.section for case in CASES} == formulas


def test_every_section_that_is_cited_exists():
    text = "".join(path.read_text("utf-8") for path in ROOT.glob("discrim_ref/**/*.py"))
    cited = set(re.findall(r"SPEC (\d(?:\.\d)?)", text))
    assert len(cited) > 20
    assert cited | {mistake.section for mistake in MISTAKES.values()} <= SECTIONS


def test_the_specification_names_everything_that_a_case_uses():
    used = {name for case in CASES for name in (case.op, *case.input, *case.want)}
    used |= {name for case in CASES for name in case.input.get("params", ())}
    parts = [run for case in CASES for run in case.expect.get("output", {}).get("parts", ())]
    used |= {name for run in parts for name in run}
    used |= {case.expect["error"] for case in CASES if "error" in case.expect}
    assert {name for name in used if f"`{name}`" not in SPEC} == set()
    assert {case.op for case in CASES} == {*MODELS, *OPERATIONS}


@pytest.mark.parametrize("op", MODELS)
def test_the_specification_lists_every_parameter_of(op):
    (row,) = re.findall(rf"^\|[^|]*`{op}`[^|]*\|(.*)\| [\d., ]+ \|$", SPEC, flags=re.MULTILINE)
    declared = model_class(op).parameters.items()
    listed = re.findall(r"`(\w+)` `?([^,` ]+)", row)
    assert {name: json.loads(value) for name, value in listed} == {
        n: p.default for n, p in declared
    }


@pytest.mark.parametrize("op", [*MODELS, *answers.OPERATIONS])
def test_the_reference_gives_the_oracles_answers_for(op):
    for case in [case for case in CASES if case.op == op][:: sweep(5, 1)]:
        if "output" in case.expect or op in MODELS:
            kind = Fraction if "knn" in case.subject else Decimal  # Only Fractions keep every tie.
            answer = answers.exact_answer(op, case.input, case.want, kind)
            assert not differ(case, answer, case.expect), case.id


@pytest.mark.parametrize("op", MODELS)
def test_core_predictions_show_any_column_class_or_row_that_is_ignored_by(op):
    """Each kind of omission has one case that catches it everywhere in its table."""

    def changed(case, X, y, queries):
        given = {**case.input, "X": X, "y": y, "queries": queries}
        question = replace(case, input=given, want=["predict"])
        (answer,) = builtin.answer_all([question]).answers.values()
        return differ(question, answer.as_json(), case.expect)

    def without(items, i):
        return items[:i] + items[i + 1 :]

    core = [c for c in CASES if (c.op, c.level) == (op, "core") and "predict" in c.want]
    (wide,) = [case for case in core if case.id.endswith("six-columns")]
    X, y, queries = (wide.input[key] for key in ("X", "y", "queries"))
    for j in range(6):
        narrow = [without(x, j) for x in X], y, [without(x, j) for x in queries]
        assert changed(wide, *narrow), f"column {j}"
    for i in range(len(y)):
        assert changed(wide, without(X, i), without(y, i), queries), f"row {i}"
    if issubclass(model_class(op), Classifier):
        predicted = [(set(c.input["y"]), set(c.expect["output"]["predict"])) for c in core]
        sizes = {len(classes) for classes, seen in predicted if classes == seen}
        assert 2 in sizes and max(sizes) >= 3  # Code that ignores a class cannot predict it.


def test_a_retired_id_is_not_used_again():
    assert "refuse-three-class-logistic" not in {case.id for case in CASES}


def test_the_example_of_the_protocol_is_real():
    request, answer = re.search(r"```json\n(.*)\n(.*)\n```", SPEC).groups()
    assert request in [case.request() for case in CASES]
    assert json.loads(builtin.respond(request.encode())) == json.loads(answer)


def test_a_request_holds_the_question_only():
    for case in CASES:
        assert set(json.loads(case.request())) == {"format", "id", "op", "input", "want"}
