"""A limit of right code is told from a wrong formula, and an unnamed failure is described."""

import json
import statistics
from dataclasses import dataclass

import pytest

from discrim_ref.checker.check import CheckOptions, examine
from discrim_ref.conformance.cases import suite
from discrim_ref.conformance.cases.from_table import TableCases
from discrim_ref.conformance.protocol import Answer, Transcript
from tests.conformance.conftest import long_only
from tests.conformance.generator.samples import iris
from tests.needs import sweep

np = pytest.importorskip("numpy")
from tests.conformance.student import Student

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

CASES = suite.load()


def checked(code, op, outputs="predict", allow="", **more):
    """The report on a function of X, y and the queries, which takes no parameter but k."""

    def answer(case):
        given = case.input
        if set(given["params"]) - {"k"} or not set(outputs.split()) & set(case.want):
            return Answer("unsupported")
        if any(isinstance(x, str) for x in given["X"][0]):
            return Answer("unsupported")
        try:
            found = code(given["X"], given["y"], given["queries"], **given["params"])
        except NotImplementedError:
            return Answer("unsupported")
        except (ValueError, ArithmeticError, LookupError) as error:
            return Answer("crash", repr(error))
        shown = {n: found[n] if n in outputs.split() else "unsupported" for n in case.want}
        return Answer("output", outputs=json.loads(json.dumps(shown, default=lambda a: a.tolist())))

    options = CheckOptions(
        CASES, only=[op], levels=["core"], allowed=frozenset(allow.split()), **more
    )
    return examine(lambda cases: Transcript({c.id: answer(c) for c in cases}), options)


def student(op, *mistakes):
    return lambda X, y, Q, **params: Student(*mistakes).fit(op, X, y, Q, params)


def assert_only_limited(code, op, outputs, *names):
    report = checked(code, op, outputs)
    assert set(report.diagnoses) == set(names) and not report.unexplained and not report.ok
    assert report.level_verdicts["core"].startswith("right apart from")
    assert report.outcomes[op].mark.passed == report.outcomes[op].mark.cases
    allowed = checked(code, op, outputs, allow=" ".join(names))
    assert allowed.ok and allowed.total.passed + allowed.total.unverified == report.total.checked
    assert ("formulas right" in repr(allowed)) == (allowed.total.unverified == 0)


@dataclass
class Descent:
    op: str
    rate: float = 0.01
    steps: int = 300
    start: str = "zeros"
    how: str = ""  # words for its other habits and faults

    def __call__(self, X, y, Q):
        X, Q, how, classes = np.array(X, float), np.array(Q, float), self.how.split(), sorted({*y})
        is_logistic, random = self.op == "logistic", np.random.default_rng(len(y))
        if is_logistic and len(classes) > 2:
            raise NotImplementedError
        t = np.array([classes.index(label) for label in y] if is_logistic else y, float)
        if "standardized" in how:
            X, Q = ((rows - X.mean(0)) / X.std(0) for rows in (X, Q))
        X, Q = (np.insert(rows, 0, "no-ones" not in how, axis=1) for rows in (X, Q))
        X, t = (X[:-1], t[:-1]) if "row-lost" in how else (X, t)
        w = {"zeros": np.zeros, "ones": np.ones, "random": random.standard_normal}[self.start]
        w = w(X.shape[1])

        def link(z):
            return 1 / (1 + np.exp(-z)) if is_logistic else z

        batches = [slice(i, i + 1) for i in range(len(t))] if "by-row" in how else [slice(None)]
        for rows in batches * self.steps:
            p = X[rows] @ w if "no-sigmoid" in how else link(X[rows] @ w)
            r = (p - t[rows]) * (p * (1 - p) if "squared-error" in how else 1)
            r = np.sign(r) if "signs" in how else -r if "ascent" in how else r
            gradient = X[rows].T @ r / (1 if "summed" in how else len(r))
            gradient[0] *= "frozen-intercept" not in how
            w -= self.rate * gradient
        p = link(Q @ w - 0.5 * ("cut-off" in how))
        if not is_logistic:
            return {"predict": p}
        cut = 0.62 if "late-cut" in how else 0.5
        return {"proba": np.c_[1 - p, p], "predict": [classes[int(v > cut)] for v in p]}


HABITS = [
    {},
    {"rate": 0.001, "steps": 1000, "start": "ones"},
    {"rate": 0.01, "steps": 1000, "start": "random"},
    {"rate": 0.01, "steps": 100, "how": "standardized"},
    {"rate": 0.001, "steps": 1000},
    {"rate": 1e-4, "steps": 100},
    {"rate": 0.1, "steps": 100, "start": "random"},
    {"rate": 0.02, "steps": 100, "how": "summed"},
    {"rate": 0.01, "steps": 50, "how": "by-row"},
]
SHOWN = [("logistic", "predict"), ("linear", "predict"), ("logistic", "proba predict")]


@pytest.mark.parametrize(("op", "outputs"), SHOWN)
@pytest.mark.parametrize("habits", HABITS[: sweep(1, None)], ids=str)
def test_right_descent_that_stops_early_is_not_converged(op, outputs, habits):
    assert_only_limited(Descent(op, **habits), op, outputs, "not-converged")


@pytest.mark.parametrize(("op", "outputs"), SHOWN[:2])
@long_only
def test_descent_may_lack_an_intercept_too(op, outputs):
    assert_only_limited(Descent(op, how="no-ones"), op, outputs, "no-intercept", "not-converged")
    assert not checked(Descent(op, how="no-ones"), op, outputs, allow="not-converged").ok


@pytest.mark.parametrize("rate", sweep([0.01], [0.001, 0.01, 0.3]))
@pytest.mark.parametrize(
    ("op", "fault"),
    [
        *(("logistic", fault) for fault in ("no-sigmoid", "squared-error", "ascent", "cut-off")),
        *((op, f) for op in ("logistic", "linear") for f in ("row-lost", "frozen-intercept")),
        ("linear", "signs"),
    ],
)
def test_a_wrong_descent_is_not_forgiven(op, fault, rate):
    start = "ones" if fault == "frozen-intercept" else "zeros"
    report = checked(Descent(op, rate, start=start, how=fault), op, allow="not-converged")
    assert not report.ok and not report.total.unverified


@pytest.mark.parametrize("habits", HABITS[: sweep(1, 4)], ids=str)
def test_stopping_early_does_not_excuse_classes_that_contradict_the_probabilities(habits):
    code = Descent("logistic", **{**habits, "how": f"{habits.get('how', '')} late-cut"})
    report = checked(code, "logistic", "proba predict", allow="not-converged")
    assert not report.ok and "contradict its own probabilities" in report.patterns["logistic"]


@long_only
def test_a_wrong_cut_off_after_a_long_descent_is_named_from_labels_alone():
    code = Descent("logistic", rate=0.3, steps=2000, how="standardized cut-off")
    assert list(checked(code, "logistic", allow="not-converged").diagnoses) == ["wrong-cut-off"]


def test_a_direct_solver_with_an_unknown_ridge_is_not_called_descent():
    def code(X, y, Q):
        return Student().linear(X, y, Q, ridge=0.37)

    assert checked(code, "linear").diagnoses == {}


def two_classes(code):
    def binary(X, y, Q):
        X, y = zip(*[(x, label) for x, label in zip(X, y) if label in sorted({*y})[:2]])
        return code(X, y, Q)

    return binary


def two_columns(code):
    def picky(X, y, Q):
        np.linalg.det(np.cov(np.transpose(X)))
        return code(X, y, Q)

    return picky


def with_ridge(size, op="qda"):
    class Stabilised(Student):
        def adjusted(self, S):
            return S + size * np.eye(len(S))

    return lambda X, y, Q: Stabilised().fit(op, X, y, Q, {})


def test_limits_are_named_alone_and_together():
    lda = student("lda")
    assert_only_limited(two_classes(lda), "lda", "predict", "two-classes-only")
    assert_only_limited(two_columns(lda), "lda", "proba", "needs-two-columns")
    every = two_columns(two_classes(student("lda", "divide-by-n")))
    assert_only_limited(
        every, "lda", "proba", "two-classes-only", "needs-two-columns", "divide-by-n"
    )


@long_only
def test_two_mistakes_are_not_taken_for_one_that_moves_the_boundary_about_as_far():
    """Together they weight the prior by (n − 2) / 2n, and base 10 weights it by 0.434.

    Doubling the rest of the score (`no-half`) gives the same labels as halving the prior's term.
    """

    def code(X, y, Q):
        return Student("divide-by-n", "no-half", form=1).fit("lda", X, y, Q, {})

    names = set(checked(two_classes(code), "lda").diagnoses)
    assert names == {"divide-by-n", "no-half", "prior-miscounted", "two-classes-only"}


def test_a_limit_is_named_on_the_users_own_table_too():
    X, y, _ = iris("iris_train")
    report = checked(two_classes(student("lda")), "lda", table=TableCases(X, y))
    assert report.diagnoses == {"two-classes-only": ["data-lda"]}


def test_allowing_a_limit_hides_no_wrong_formula():
    report = checked(two_classes(student("lda", "no-half")), "lda", allow="two-classes-only")
    assert list(report.diagnoses) == ["no-half"] and "formulas wrong" in repr(report)
    unknown = checked(two_classes(student("lda", "a-third")), "lda", allow="two-classes-only")
    assert unknown.diagnoses == {} and not unknown.total.unverified


@pytest.mark.parametrize("outputs", ["predict", "proba"])
@pytest.mark.parametrize("size", [3.3e-5, 1e-6][: sweep(1, None)])
def test_a_tiny_constant_of_any_size_is_no_wrong_formula(outputs, size):
    code = with_ridge(size)
    assert_only_limited(code, "qda", outputs, "hidden-ridge")


def test_a_tiny_constant_in_the_densities_is_no_wrong_formula():
    def code(X, y, Q):
        return Student("hidden-ridge", form=12).fit("naive-bayes", X, y, Q, {})

    assert_only_limited(code, "naive-bayes", "predict", "hidden-ridge")


def test_the_mark_is_the_same_from_labels_from_probabilities_and_from_both():
    code = student("lda", "divide-by-n", "no-half")
    shown = "predict", "proba", "proba predict"
    (mark,) = {checked(code, "lda", outputs).outcomes["lda"].mark for outputs in shown}
    assert 0 < mark.passed < mark.cases


def test_a_softmax_that_has_barely_started_is_not_taken_for_two_classes():
    def code(X, y, Q):
        classes, (Z, new) = sorted({*y}), (np.insert(rows, 0, 1.0, axis=1) for rows in (X, Q))
        T, W = np.equal.outer(y, classes), np.zeros((Z.shape[1], len(classes)))
        for _ in range(100):
            P = np.exp(Z @ W - (Z @ W).max(1, keepdims=True))
            W += 1e-3 * Z.T @ (T - P / P.sum(1, keepdims=True)) / len(Z)
        return {"predict": [classes[k] for k in (new @ W).argmax(1)]}

    assert_only_limited(code, "logistic", "predict", "not-converged")


@long_only
def test_a_vote_among_values_is_not_taken_for_one_neighbour():
    def code(X, y, Q, k):
        nearest = [np.argsort(((np.array(X) - q) ** 2).sum(1))[:k] for q in Q]
        return {"predict": [statistics.mode(y[i] for i in rows) for rows in nearest]}

    report = checked(code, "knn-regression")
    assert not report.ok and report.diagnoses == {}


def test_code_that_needs_several_queries_has_a_limit():
    def code(X, y, Q):
        found = student("lda", "divide-by-n")(X, y, Q)
        return found if len(Q) > 1 else {"predict": [found["predict"] * 2]}

    assert_only_limited(code, "lda", "predict", "divide-by-n", "needs-two-queries")


def test_a_crash_beside_a_named_choice_is_set_against_all_the_answered_cases():
    def code(X, y, Q):
        assert len(X[0]) < 3 or 1 / 0
        return student("lda", "divide-by-n")(X, y, Q)

    assert "crashes with three or more columns" in checked(code, "lda", "proba").patterns["lda"]


def test_a_large_ridge_is_a_wrong_formula():
    def code(X, y, Q):
        return Student("hidden-ridge", form=18).fit("qda", X, y, Q, {})

    text = repr(checked(code, "qda", "proba"))
    assert "added to the variances: 0.1 (SPEC" in text and "formulas wrong" in text
    assert "--allow" not in text


@pytest.mark.parametrize("outputs", ["predict", "proba"])
@pytest.mark.parametrize("size", sweep([3e-3], [1e-3, 2e-3, 3e-3, 0.03, 0.7, 1]))
def test_allowing_a_ridge_covers_only_a_tiny_one(outputs, size):
    code = with_ridge(size)
    assert checked(code, "qda", outputs, allow="hidden-ridge").ok == (size <= 1e-3)


@pytest.mark.parametrize(("fixed", "is_defensible"), [(1, False), (5, True)])
@long_only
def test_allowing_a_fixed_k_does_not_cover_one_neighbour(fixed, is_defensible):
    def code(X, y, Q, k):
        return Student().knn("knn", X, y, Q, min(fixed, len(y)))

    assert ("--allow fixed-k" in repr(checked(code, "knn"))) == is_defensible
    assert checked(code, "knn", allow="fixed-k").ok == is_defensible


def test_a_large_ridge_keeps_its_name_when_a_tiny_one_is_allowed():
    report = checked(with_ridge(1, "lda"), "lda", allow="hidden-ridge")
    assert "variances: 1 (SPEC" in repr(report) and "formulas wrong" in repr(report)


def test_a_limit_earns_a_wrong_formula_no_marks():
    wrong = student("lda", "total-covariance")
    whole, limited = (checked(code, "lda").outcomes["lda"] for code in (wrong, two_classes(wrong)))
    assert limited.mark.passed <= whole.mark.passed < whole.mark.cases


@long_only
def test_a_crash_beside_an_unnamed_formula_is_shown():
    report = checked(two_columns(student("lda", "a-third")), "lda")
    assert "crashes with one column" in report.patterns["lda"]
    assert "LinAlgError" in report.feedback() and "formulas differ" in report.feedback()


@pytest.mark.parametrize(
    ("op", "name"),
    [("naive-bayes", "sd-for-variance"), ("lda", "no-half"), ("qda", "prior-in-base-10")][
        : sweep(1, None)
    ],
)
def test_a_mistake_is_named_on_top_of_dividing_by_n_and_a_tiny_constant(op, name):
    report = checked(student(op, "divide-by-n", "hidden-ridge", name), op, "proba predict")
    assert {"divide-by-n", name} <= set(report.diagnoses)


@long_only
def test_the_ties_that_a_mistake_would_make_are_no_evidence_for_it():
    def code(X, y, Q, k):
        """The winner's position among the classes with a vote is looked up among all of them."""
        found = Student().knn("knn", X, y, Q, k)
        return {"predict": [sorted({*y})[votes[votes > 0].argmax()] for votes in found["proba"]]}

    report = checked(code, "knn")
    assert not report.ok and report.diagnoses == {}


@long_only
def test_an_unnamed_failure_says_which_inputs_fail_and_works_the_smallest():
    report = checked(student("knn", "fourth-powers"), "knn")
    assert report.patterns["knn"].startswith("right with one column (4 cases); wrong with two or")
    text = repr(checked(student("lda", "a-third"), "lda", "proba"))
    # Those of the slides: the classes' means are (3, 26) and (28, 39.5).
    for part in (
        "X = [[4, 30], [32, 43], [2, 22], [24, 36]]",
        "means = [[3.0, 26.0], [28.0, 39.5]]",
    ):
        assert part in text
