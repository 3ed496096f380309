"""Each form of each mistake gives the answers of a student who really makes it."""

import json
from dataclasses import replace

import pytest

from discrim_ref.conformance.cases import suite
from discrim_ref.conformance.protocol import Answer, encode
from discrim_ref.mistakes.catalogue import MISTAKES, mistaken_answer
from discrim_ref.mistakes.evidence import Clue
from tests.needs import sweep

pytest.importorskip("numpy")
from tests.conformance.student import Student

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

# The student builds other mistakes on divide-by-n in another way, and adds a ridge to RDA before
# it standardises. Its wide RDA keeps too few digits.
DIFFERENT = ("rda-standardized", "hard-rda-more-columns-than-rows")
CASES = [
    case
    for case in sorted(suite.load(), key=lambda case: ("model" in case.input, len(case.request())))
    if "output" in case.expect and case.id not in DIFFERENT
    if "unbiased" not in case.input.get("params", ())
]
FORMS = [(name, i) for name, mistake in MISTAKES.items() for i in range(len(mistake.forms))]
# The others have one form each, which test_diagnose.py tests.
FORMS = [(name, i) for name, i in FORMS if i or MISTAKES[name].level == "core"]


def cases_that_show(name, form):
    """The cases that the student gets wrong: in a quick run, the smallest of each kind."""
    mistake, student, seen = MISTAKES[name], Student(name, form=form), set()
    for case in CASES:
        kind = case.op, *case.want
        is_covered = kind in seen or (seen and case.subject != case.op)
        if case.level == mistake.level and mistake.applies_to(case) and sweep(not is_covered, True):
            clue = Clue(case, Answer.from_json(encode(student.answer(json.loads(case.request())))))
            if clue.is_informative and not clue.passes and clue.expected(frozenset({(name, form)})):
                seen.add(kind)
                yield clue


@pytest.mark.parametrize(("name", "form"), FORMS[:: sweep(4, 1)])
def test_a_form_gives_the_students_answers(name, form):
    forms = frozenset({(name, form)})
    clues = list(cases_that_show(name, form))
    assert clues
    assert [clue.case.id for clue in clues if not clue.fits(forms)] == []


def test_a_bug_in_a_form_is_not_taken_for_a_calculation_that_breaks_down(monkeypatch):
    (case,) = suite.select(CASES, ["slide-cars-posterior"], [])
    bug = {"estimates.mean_products": lambda right: right}
    monkeypatch.setattr(MISTAKES["divide-by-n"], "forms", [{}, bug])
    with pytest.raises(TypeError):
        mistaken_answer(case, [("divide-by-n", 1)])
    malformed = replace(case, input={**case.input, "params": {"no_such": 1}})
    assert mistaken_answer(malformed, [("divide-by-n", 1)]) is None
