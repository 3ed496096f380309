"""Each deliberately wrong implementation gets its own diagnosis, and no other gets any."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from math import dist
from random import Random

import pytest

from discrim_ref.checker.check import CheckOptions, examine
from discrim_ref.conformance.cases import suite
from discrim_ref.conformance.exact import answers as exact
from discrim_ref.conformance.judge import judge
from discrim_ref.conformance.protocol import Answer, Transcript
from discrim_ref.maths import estimates
from discrim_ref.mistakes.catalogue import MISTAKES, mistaken_answer
from discrim_ref.mistakes.mistake import replaced
from discrim_ref.models import MODELS
from tests.conformance.conftest import long_only
from tests.conformance.generator.samples import blobs
from tests.needs import sweep

np = pytest.importorskip("numpy")
from tests.conformance.student import Student

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

CASES = suite.load()
CORE = [case for case in CASES if case.level == "core"]
IN_MODELS = [
    (name, op)
    for name, mistake in MISTAKES.items()
    for op in mistake.subjects
    if mistake.level == "core" and op in MODELS and op not in ("rda", "counting")
    if (name, op) not in [("no-sigma-factor", "lda"), ("no-sigma-factor", "qda")]  # only in `joint`
    if (name, op) != ("hidden-ridge", "linear")  # too small to show in float32
]
OTHERS = sorted(name for name, m in MISTAKES.items() if m.forms and name not in dict(IN_MODELS))
OTHERS.remove("tie-to-last-class")  # The suite has too few tied scores to name it.
UNKNOWN = {
    "lda": "smoothed-priors divide-by-n-plus-3 shrunk-correlations a-third prior-thrice",
    "qda": "absolute-covariances largest-variance-for-determinant a-third divide-by-n-plus-3",
    "knn": "fourth-powers k-plus-two second-row-skipped scaling-by-mean-deviation",
    "linear": "ridge-squared",
}


def sample(items, step):
    """Every so-manyth item; in a long run, all of them."""
    return list(items)[:: sweep(step, 1)]


def of(*ops, cases=CASES):
    return [case for case in cases if case.op in ops]


def hand_in(cases, *made, outputs=None, single=False):
    """The verdicts on a student who makes these mistakes. Single precision gets 4 digits."""
    student, answers = Student(*made, dtype=np.float32 if single else np.float64), {}
    if single:
        cases = [replace(case, tolerance={"relative": 1e-4, "absolute": 1e-4}) for case in cases]
    for case in cases:
        answer = student.answer(json.loads(case.request()))
        for name in set(answer.get("output", ())) - set(outputs or case.want):
            answer["output"][name] = "unsupported"
        answers[case.id] = Answer.from_json(answer)
    return judge(cases, Transcript(answers))


def report_on(verdicts, *allow):
    transcript = Transcript({verdict.case.id: verdict.answer for verdict in verdicts})
    options = CheckOptions([verdict.case for verdict in verdicts], allowed=frozenset(allow))
    return examine(lambda _: transcript, options)


def diagnose(verdicts, *allow):
    return report_on(verdicts, *allow).diagnoses


def named(verdicts):
    return set(diagnose(verdicts))


def failed(verdicts):
    return {verdict.case.id for verdict in verdicts if verdict.status == "failed"}


@pytest.mark.parametrize("single", sample([False, True], 2))
def test_right_code_passes_core_and_is_accused_of_nothing(single):
    run = hand_in(CORE, single=single)
    assert report_on(run).ok and report_on(run).total.passed > 170
    everything = hand_in(CASES, single=single)
    assert failed(everything)  # It refuses nothing, so there are failures to misread.
    assert diagnose(everything) == {}


@long_only
def test_float32_at_full_precision_is_no_mistake():
    cases, student = of("lda", "qda"), Student(dtype=np.float32)
    answers = {c.id: Answer.from_json(student.answer(json.loads(c.request()))) for c in cases}
    assert diagnose(judge(cases, Transcript(answers))) == {}


@pytest.mark.parametrize(("name", "op"), sample(IN_MODELS, 25))
def test_probabilities_and_predictions_are_enough_to_name(name, op):
    outputs = ["proba", "predict"] + ["standard_errors"] * (name == "residual-degrees-of-freedom")
    run = hand_in(of(op, cases=CORE), name, outputs=outputs, single=True)
    assert failed(run)
    diagnoses = diagnose(run)
    assert list(diagnoses) == [name]
    assert len(failed(run) - set(diagnoses[name])) <= 1  # It may overflow, or meet `unbiased`.


@pytest.mark.parametrize("name", sample(OTHERS, 13))
@long_only
def test_every_other_mistake_is_named(name):
    cases = [case for case in CASES if MISTAKES[name].applies_to(case)]
    cases = [case for case in cases if case.input.get("model", "knn") in ("knn", "lda", "linear")]
    assert named(hand_in(cases, name)) == {name}


@pytest.mark.parametrize(
    ("op", "name"),
    sample(
        [
            *(("lda", n) for n in ("divide-by-n", "divide-by-n-minus-1", "no-half", "grand-mean")),
            *(("qda", n) for n in ("hidden-ridge", "prior-not-logged", "determinant-not-logged")),
            *(("knn", n) for n in ("manhattan-distance", "k-plus-one", "nearest-row-skipped")),
        ],
        5,
    ),
)
def test_predictions_alone_will_do_without_any_parameter_but_k(op, name):
    cases = [case for case in of(op) if set(case.input["params"]) <= {"k"}]
    assert named(hand_in(cases, name, outputs=["predict"])) == {name}


def test_a_common_choice_needs_little_evidence_beside_a_clear_mistake():
    cases = [case for case in of("naive-bayes", cases=CORE) if not case.input["params"]]
    made = {"divide-by-n", "wrong-exponent"}
    assert named(hand_in(cases, *made, outputs=["predict"])) == made


def test_a_few_labels_support_no_pair():
    cases = suite.select(CORE, ["qda-*-column*", "qda-*-classes"], [])
    cases = [case for case in cases if len(case.input["queries"]) <= 3]
    run = hand_in(cases, "no-log-determinant", "prior-subtracted", outputs=["predict"])
    assert failed(run) and diagnose(run) == {}


def test_two_mistakes_that_give_the_same_answers_are_both_named():
    cases = [case for case in of("lda") if not case.input["params"]]
    report = report_on(hand_in(cases, "prior-left-out", outputs=["proba"]))
    assert list(report.diagnoses) == ["equal-priors", "prior-left-out"]
    assert "or prior-left-out, with the same answers" in str(report)


@pytest.mark.parametrize(
    "made",
    sample(
        [
            "lda divide-by-n equal-priors",
            "lda divide-by-n prior-weighted-pooling",
            "lda no-half prior-not-logged",
            "qda hidden-ridge no-log-determinant",
            "knn manhattan-distance k-plus-one",
            "knn k-minus-one ties-by-row-order vote-tie-to-first-class",
        ],
        7,
    ),
)
def test_mistakes_made_together_are_all_named(made):
    op, *names = made.split()
    assert named(hand_in(of(op), *names, outputs=["proba", "predict"])) == set(names)


@pytest.mark.parametrize(
    ("op", "name"), sample([(op, n) for op in UNKNOWN for n in UNKNOWN[op].split()], 16)
)
@long_only
def test_a_mistake_that_is_not_in_the_catalogue_gets_no_name(op, name):
    assert name not in MISTAKES
    run = hand_in(of(op, cases=CORE), name, outputs=["predict"])
    assert failed(run) and diagnose(run) == {}
    assert diagnose(hand_in(of(op, cases=CORE), name, outputs=["proba", "coef"])) == {}


def test_answers_of_the_wrong_shape_get_no_name():
    run = hand_in(of("knn", cases=CORE), "k-plus-one", outputs=["predict"])
    for verdict in run:
        if verdict.status == "failed":
            verdict.answer.outputs["predict"].pop()
    assert diagnose(run) == {}


@long_only
def test_a_known_mistake_beside_an_unknown_one_gets_no_name():
    assert diagnose(hand_in(of("lda"), "divide-by-n", "a-third")) == {}


@long_only
def test_one_pass_that_the_mistake_would_have_failed_clears_it():
    wrong, right = (hand_in(of("lda", cases=CORE), *made) for made in (["divide-by-n"], []))
    pairs = zip(wrong, right)
    mixed = [b if a.case.id == "lda-five-classes" else a for a, b in pairs]
    assert diagnose(mixed) == {}


def test_one_lucky_vote_is_not_a_diagnosis():
    run = hand_in([c for c in CASES if c.id == "knn-vote-tie-nearest"], "vote-tie-to-first-class")
    assert failed(run) and diagnose(run) == {}


@pytest.mark.parametrize("seed", sample(range(40), 10))
def test_ties_that_are_settled_at_random_get_no_name(seed):
    """The mean of some tied rows has many digits, but there are only a few such means."""
    random, answers = Random(seed), {}
    cases = [c for c in of("knn-regression") if c.level == "convention" and "output" in c.expect]
    cases = [c for c in cases if list(c.input["params"]) == ["k"] and "predict" in c.want]
    for case in cases:
        rows, k = list(zip(case.input["X"], case.input["y"])), case.input["params"]["k"]
        random.shuffle(rows)
        nearest = [
            sorted(rows, key=lambda r, x=x: dist(r[0], x))[:k] for x in case.input["queries"]
        ]
        outputs = dict.fromkeys(case.want, "unsupported")
        outputs["predict"] = [sum(y for _, y in voters) / k for voters in nearest]
        answers[case.id] = Answer("output", outputs=outputs)
    run = judge(cases, Transcript(answers))
    assert failed(run) and diagnose(run) == {}


def test_each_model_is_diagnosed_by_itself():
    lda, qda = hand_in(of("lda"), "no-half"), hand_in(of("qda"))
    assert named(lda + qda) == {"no-half"}


@cache
def own_table(op):
    X, y, _ = blobs(71, sweep([8, 10, 6], [25, 40, 15]), 3, places=2)
    random = Random(1)
    queries = [[round(v + random.uniform(-1, 1), 3) for v in x] for x in X]
    given = {"X": X, "y": y, "params": {}, "queries": queries}
    expect = exact.exact_answer(op, given, ["proba", "predict"])
    return replace(of(op)[0], id="data", input=given, want=["proba", "predict"], expect=expect)


@pytest.mark.parametrize(
    ("op", "name"),
    sample([("lda", "divide-by-n"), ("qda", "no-half"), ("knn", "manhattan-distance")], 3),
)
@long_only
def test_one_case_of_the_users_own_is_enough(op, name):
    assert diagnose(hand_in([own_table(op)], name)) == {name: ["data"]}
    assert diagnose(hand_in([own_table(op)], "a-third", "fourth-powers")) == {}


@pytest.mark.parametrize(
    "name",
    sample(
        [
            *("divide-by-n", "divide-by-n-minus-1", "unweighted-pooling", "prior-weighted-pooling"),
            *("equal-priors", "no-log-determinant", "no-sigma-factor", "priors-outside-fold"),
            *("scaling-outside-fold", "scaling-by-variance", "matrix-transposed"),
        ],
        5,
    ),
)
def test_an_allowed_mistake_passes_and_so_does_right_code(name):
    cases = [case for case in CORE if MISTAKES[name].applies_to(case)]
    cases = [case for case in cases if case.op != "tune" and case.input.get("model") != "logistic"]
    assert report_on(hand_in(cases, name), name).ok
    assert report_on(hand_in(cases), name).ok


def test_allowing_one_mistake_hides_no_other():
    run = hand_in(of("qda", cases=CORE), "divide-by-n", "no-half")
    assert list(diagnose(run, "divide-by-n")) == ["no-half"]


def test_allowing_what_is_not_done_hides_nothing_and_invents_nothing():
    run = hand_in(of("lda", cases=CORE), "no-half", outputs=["predict"])
    assert list(diagnose(run, "divide-by-n")) == ["no-half"]


def test_an_allowed_mistake_must_be_made_throughout():
    cases = of("lda", cases=CORE)
    wrong, right = (hand_in(cases, *made) for made in (["divide-by-n"], []))
    mixed = {
        a.case.id: (b if len(a.case.input["y"]) > 20 else a).answer for a, b in zip(wrong, right)
    }
    assert not report_on(judge(cases, Transcript(mixed)), "divide-by-n").ok


@pytest.mark.parametrize("label", "abz")
def test_a_row_on_which_the_allowed_form_ties_accepts_either_class(label):
    """Without an intercept, the odds at x = 0 are even."""
    cases = suite.select(CORE, ["logistic-two-by-two", "logistic-map"], [])
    answers = {v.case.id: v.answer for v in hand_in(cases, "no-intercept")}
    answers["logistic-two-by-two"].outputs["predict"][0] = label
    run = judge(cases, Transcript(answers))
    assert report_on(run, "no-intercept").ok == (label != "z")


@long_only
def test_a_rule_for_ties_is_not_blamed_for_the_ties_that_a_mistake_makes():
    made = "nearest-row-skipped", "vote-tie-to-first-class"
    run = hand_in(of("knn", cases=CORE), *made, outputs=["predict"])
    assert diagnose(run) == {made[0]: [v.case.id for v in run if v.status == "failed"]}


def test_no_core_case_depends_on_a_convention():
    ties = [name for name, m in MISTAKES.items() if m.group in ("ties", "tied vote")]
    cases = sample([case for case in CORE if MISTAKES[ties[0]].applies_to(case)], 6)
    assert [
        (c.id, name) for c in cases for name in ties if mistaken_answer(c, [(name, 0)]) != c.expect
    ] == []


def test_a_replaced_step_is_seen_by_no_other_thread_and_is_put_back():
    right, rows = estimates.mean_products, [[1], [3]]
    with (
        replaced({"estimates.mean_products": lambda *_, **__: "wrong"}),
        ThreadPoolExecutor() as pool,
    ):
        assert estimates.covariance(rows) == "wrong"
        assert pool.submit(estimates.covariance, rows).result() == [[2]]
    assert estimates.mean_products is right
