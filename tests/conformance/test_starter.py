"""`starter`, and the functions that are checked by their names and arguments."""

import doctest
import re
import subprocess
import sys
from importlib.util import find_spec
from types import ModuleType

import pytest

from discrim_ref import check
from discrim_ref.checker.python.starter import ROUTINES, TASKS, starter
from discrim_ref.cli.main import main
from discrim_ref.models import MODELS
from tests.needs import need, sweep

# Right bodies, for most of which `maths` will do. Wrong ones are made by changing these.
BODIES = {
    **{
        f"{model}_{step}": f"return maths.{file}.{step}(fit, x)"
        for model, file in [
            *((model, model) for model in ("lda", "qda", "logistic", "naive_bayes")),
            *(("rda", "qda"), ("linear", "least_squares")),
        ]
        for step in ("scores", "posteriors", "predict")
    },
    **{
        f"{m}_fit": f"return maths.{m}.fit(X, y)" for m in ("lda", "qda", "logistic", "naive_bayes")
    },
    "rda_fit": "return maths.rda.fit(X, y, pooling, shrinkage)",
    "linear_fit": "return maths.least_squares.fit(X, y)",
    "squared_distance": "return sum((u - v) ** 2 for u, v in zip(a, b))",
    "nearest": "return sorted(range(len(X)), key=lambda i: squared_distance(X[i], x))[:k]",
    "simple_predict": "return max(v := [y[i] for i in nearest(X, x, k)], key=v.count)",
    "simple_regress": "return sum(y[i] for i in nearest(X, x, k)) / k",
    "bayes_by_counting": "return [m / sum(matches) for m in matches]",
    **{name: f"return maths.linalg.{name}(A)" for name in ("cholesky", "inverse", "determinant")},
    "solve": "return maths.linalg.solve(A, b)",
    "bayes_rule": "return maths.probability.bayes_rule(priors, likelihoods)",
    "pooled_covariance": """rows = [d for g in groups for d in maths.estimates.deviations(g)]
    columns = list(zip(*rows))
    divisor = len(columns[0]) - len(groups)
    return [[sum(u * v for u, v in zip(a, b)) / divisor for b in columns] for a in columns]""",
    "cross_validate": """scores = []
    for fold in sorted(set(fold_of)):
        train = [i for i, f in enumerate(fold_of) if f != fold]
        test = [i for i, f in enumerate(fold_of) if f == fold]
        model = fit([X[i] for i in train], [y[i] for i in train])
        scores.append(metric([y[i] for i in test], [predict(model, X[i]) for i in test]))
    return scores""",
}


@pytest.fixture
def filled(monkeypatch):
    """A starter as a module, with the named functions written, or all; and then these changes."""

    def fill(tasks, *changes, only=BODIES):
        def body(stub):
            return stub[1] + BODIES[stub[2]] if stub[2] in only else stub[0]

        stubs = r"(def (\w+)\(.*?)raise NotImplementedError"
        source = re.sub(stubs, body, starter(tasks.split(",")), flags=re.DOTALL)
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        module = ModuleType("mine")
        monkeypatch.setitem(sys.modules, "mine", module)
        exec(f"{source}\nfrom discrim_ref import maths", vars(module))
        return module

    return fill


def test_every_model_has_a_starter():
    assert list(TASKS) == [*MODELS, *ROUTINES]


def test_a_starter_runs_without_the_package_and_holds_no_answer(capsys, tmp_path):
    assert main(["starter", ",".join(TASKS)]) == 0
    (tmp_path / "mine.py").write_text(text := capsys.readouterr().out, encoding="utf-8")
    subprocess.run([sys.executable, "-I", "-S", "mine.py"], cwd=tmp_path, check=True)
    assert "δ_k(x) = xᵀΣ⁻¹μ_k − ½ μ_kᵀΣ⁻¹μ_k + log π_k" in text and "    return " not in text
    assert len(names := re.findall(r"^def (\w+)", text, re.MULTILINE)) == len(set(names))


def test_an_unknown_name_gets_a_suggestion(capsys):
    assert main(["starter", "lda,choleski"]) == 2
    assert "'cholesky'" in (printed := capsys.readouterr()).err and not printed.out


@pytest.mark.parametrize("task", TASKS)
def test_a_right_starter_passes_and_so_do_its_examples(filled, task):
    module = filled(task)
    report = check(module)
    assert report.ok and not report.notes, report
    assert report.outcomes[task].mark.passed == report.outcomes[task].mark.cases > 0
    examples = doctest.testmod(module)
    assert examples.attempted and not examples.failed


@pytest.mark.parametrize(
    ("written", "result", "words"),
    [
        ([], "NOT CHECKED", "no function written yet; start with lda_fit"),
        (["lda_fit"], "UNFINISHED", "right so far"),
        (["lda_fit", "lda_scores", "lda_posteriors"], "UNFINISHED", "yet: lda_predict, cholesky"),
        (["cholesky"], "PASS", "not written yet: lda_fit, lda_scores"),
    ],
)
def test_one_function_at_a_time(filled, written, result, words):
    report = check(filled("lda,cholesky", only=written))
    assert (report.result, report.failures) == (result, []) and words in str(report)


def test_each_step_of_knn_is_checked_before_the_next_is_written(filled):
    assert check(filled("knn", only=["squared_distance"])).result == "UNFINISHED"
    wrong = filled("knn", ("(u - v) ** 2", "abs(u - v)"), only=["squared_distance"])
    assert check(wrong).result == "FAIL"


@pytest.mark.parametrize(
    ("task", "change", "words"),
    [
        ("cross-validate", (" if f != fold", ""), "fitting on all the rows in every fold"),
        ("cross-validate", ("f != fold", "f != fold or i == 0"), "rows that the same model then"),
        ("pooled-covariance", ("- len(groups)", "- 1"), "dividing by n - 1 instead of n - K"),
        ("cholesky", ("maths.linalg.cholesky(A)", "A"), "A = [[6.25]]"),
        ("inverse", ("return maths", "maths"), "inverse returned None"),
        ("solve", ("return maths", "len(b); raise NotImplementedError #"), "still raises"),
        ("lda", ("lda.predict(fit, x)", "lda.fit and fit.classes[0]"), "step is lda.predict"),
    ],
)
def test_a_slip_fails_and_is_told_why(filled, task, change, words):
    report = check(filled(task, change))
    assert report.result == "FAIL" and words in " ".join(report.feedback().split())


def test_a_wrong_model_is_not_held_against_a_right_cross_validation(filled):
    equal = "lda.fit(X, y)", "lda.fit(X, y)._replace(priors=[1 / len(set(y))] * len(set(y)))"
    report = check(filled("lda,cross-validate", equal))
    assert [report.outcomes[op].result for op in ("lda", "cross-validate")] == ["FAIL", "PASS"]
    assert "equal-priors" in report.diagnoses


def test_functions_may_want_arrays():
    need(find_spec("numpy"), "NumPy is not installed")
    import numpy as np

    def inverse(A):
        return np.linalg.solve(A, np.eye(A.shape[0]))

    def pooled_covariance(groups):
        d = np.vstack([g - g.mean(axis=0) for g in groups])
        return d.T @ d / (len(d) - len(groups))

    def cross_validate(fit, predict, X, y, fold_of, metric):
        models = {f: fit(X[fold_of != f], y[fold_of != f]) for f in np.unique(fold_of)}
        return [
            metric(y[fold_of == f], [predict(model, x) for x in X[fold_of == f]])
            for f, model in models.items()
        ]

    report = check(inverse, pooled_covariance, cross_validate)
    assert report.ok and len(report.to_dict()["models"].keys() & ROUTINES) == 3
    assert check(cross_validate, random=sweep(1, 10)).ok


def test_other_arguments_are_not_guessed_at():
    def cholesky(A):
        return A

    def solve(X, y):
        return X

    report = check(cholesky, solve)
    assert [op for op, o in report.outcomes.items() if o.result != "NOT CHECKED"] == ["cholesky"]
    assert report.notes == ["not checked: solve, whose arguments are not those of solve(A, b)"]
