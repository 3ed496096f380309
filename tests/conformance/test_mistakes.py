"""Each form of each mistake gives the answers of a student who really makes it."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from discrim_ref.conformance.cases import suite
from discrim_ref.conformance.mistakes.catalogue import MISTAKES, mistaken_answer
from discrim_ref.conformance.mistakes.evidence import Clue
from discrim_ref.conformance.protocol import Answer, encode
from tests.needs import sweep

pytest.importorskip("numpy")
from tests.conformance.student import Student

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

# The student builds other mistakes on divide-by-n in another way, and adds a ridge to RDA before
# it standardises. Its wide RDA keeps too few digits.
DIFFERENT = ("rda-standardized", "hard-rda-more-columns-than-rows")
CASES = [
    case
    for case in sorted(suite.load(), key=lambda case: len(case.request()))
    if "output" in case.expect and case.id not in DIFFERENT
    if "unbiased" not in case.input.get("params", ())
]
FORMS = [(name, i) for name, mistake in MISTAKES.items() for i in range(len(mistake.forms))]


def cases_that_show(name, form):
    """For each operation, the smallest cases that the student gets wrong by this mistake."""
    mistake, student, counts = MISTAKES[name], Student(name, form=form), Counter()
    for case in CASES:
        if case.level == mistake.level and mistake.applies_to(case):
            if counts[case.op] >= sweep(1, len(CASES)):
                continue
            said = encode(student.answer(json.loads(case.request())))
            clue = Clue(case, Answer.from_json(said))
            if clue.is_informative and not clue.passes:
                counts[case.op] += 1
                yield clue


@pytest.mark.parametrize(("name", "form"), [f for f in FORMS if MISTAKES[f[0]].level == "core"])
def test_a_form_gives_the_students_answers(name, form):
    forms = frozenset({(name, form)})
    clues = [clue for clue in cases_that_show(name, form) if clue.expected(forms)]
    assert clues
    assert [clue.case.id for clue in clues if not clue.fits(forms)] == []


def test_only_those_mistakes_have_several_forms():
    assert {MISTAKES[name].level for name, form in FORMS if form} == {"core"}


def test_a_bug_in_a_form_is_not_taken_for_a_calculation_that_breaks_down(monkeypatch):
    (case,) = suite.select(CASES, ["slide-cars-posterior"], [])
    bug = {"estimates.mean_products": lambda right: right}
    monkeypatch.setattr(MISTAKES["divide-by-n"], "forms", [{}, bug])
    with pytest.raises(TypeError):
        mistaken_answer(case, [("divide-by-n", 1)])
    malformed = replace(case, input={**case.input, "params": {"no_such": 1}})
    assert mistaken_answer(malformed, [("divide-by-n", 1)]) is None
