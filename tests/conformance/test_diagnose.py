"""Each deliberately wrong implementation gets its own diagnosis, and a right one gets none."""

import json
from functools import cache

import pytest

from discrim_ref.conformance import adapter, suite
from discrim_ref.conformance.answers import Transcript
from discrim_ref.conformance.deviations import DEVIATIONS
from discrim_ref.conformance.diagnose import diagnose
from discrim_ref.conformance.judge import judge
from tests.conformance.textbook import Textbook

CASES = suite.load()
CORE = [case for case in CASES if case.level == "core"]
EXACT = [name for name, deviation in DEVIATIONS.items() if deviation.exact]


@cache
def answers(*mistakes):
    student = Textbook(*mistakes)
    return Transcript({case.id: student.answer(json.loads(case.request())) for case in CASES})


def failures(*mistakes, allow=()):
    run = judge(CASES, answers(*mistakes), frozenset(allow))
    return {verdict.case.id for verdict in run.having("failed")}


def test_a_right_implementation_passes_core_and_gets_no_diagnosis():
    assert judge(CORE, answers()).ok
    assert failures()  # It refuses nothing, so there are failures to misread.
    assert diagnose(judge(CASES, answers())) == {}


@pytest.mark.parametrize("mistake", DEVIATIONS)
def test_a_mistake_is_caught_and_accounts_for_all_that_it_breaks(mistake):
    diagnoses = diagnose(judge(CASES, answers(mistake)))
    assert list(diagnoses) == [mistake]
    passed = [verdict.case for verdict in judge(CASES, answers()).having("passed")]
    broken = failures(mistake) & {c.id for c in passed if mistake in EXACT or c.large_offset}
    assert broken and broken <= set(diagnoses[mistake])


@pytest.mark.parametrize(
    "mistakes",
    [
        ("divide-by-n", "equal-priors"),
        ("divide-by-n", "prior-weighted-pooling"),
        ("divide-by-n", "one-pass-variance"),
        ("equal-priors", "unweighted-pooling"),
        ("no-log-determinant", "ties-by-row-order", "vote-tie-to-first-class"),
    ],
    ids="+".join,
)
def test_mistakes_made_together_are_all_named(mistakes):
    assert set(diagnose(judge(CASES, answers(*mistakes)))) == set(mistakes)


@pytest.mark.parametrize("mistake", EXACT)
def test_an_allowed_deviation_passes_and_is_then_required(mistake):
    assert judge(CORE, answers(mistake), frozenset({mistake})).ok
    assert failures(allow=[mistake]) - failures()


def test_allowing_one_deviation_hides_no_other():
    run = judge(CORE, answers("divide-by-n", "no-log-determinant"), frozenset({"divide-by-n"}))
    assert not run.ok
    assert list(diagnose(run)) == ["no-log-determinant"]


def test_allowing_what_is_not_done_invents_no_mistake():
    run = judge(CASES, answers("priors-outside-fold"), frozenset({"divide-by-n"}))
    assert not run.ok
    assert diagnose(run) == {}


def blurred(value):
    if isinstance(value, dict):
        return {key: blurred(item) for key, item in value.items()}
    if isinstance(value, list):
        return [blurred(item) for item in value]
    return value * 1.0001 if isinstance(value, float) else value


def test_an_unknown_mistake_gets_no_name():
    run = judge(CASES, Transcript(blurred(adapter.answer_all(CASES).answers)))
    assert len(run.having("failed")) > 200
    assert diagnose(run) == {}


def test_one_lucky_vote_is_not_a_diagnosis():
    lucky = "knn-vote-tie-nearest"
    mixed = {**answers().answers, lucky: answers("vote-tie-to-first-class").answers[lucky]}
    run = judge(CASES, Transcript(mixed))
    assert lucky in [verdict.case.id for verdict in run.having("failed")]
    assert diagnose(run) == {}
