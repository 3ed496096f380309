"""Code is taken as it is: right code passes however it is called, and other methods are left alone.

The sources are model-written, each in a form that public from-scratch code takes.
"""

import json
import subprocess
import sys
from importlib.util import find_spec
from types import ModuleType

import pytest

from discrim_ref.checker.check import check as check_code
from tests.conformance.conftest import long_only
from tests.needs import need, sweep
from tests.support import ROOT

PARTS = """
import numpy as np
from collections import Counter

def _vote(X, y, x, k):
    return Counter(y[i] for i in np.argsort(((X - x) ** 2).sum(1))[:k]).most_common(1)[0][0]

def _estimates(X, y):
    classes = np.unique(y)
    means = np.array([X[y == c].mean(0) for c in classes])
    r = X - means[np.searchsorted(classes, y)]
    return means, r.T @ r / (len(X) - len(classes)), np.array([np.mean(y == c) for c in classes])

def _delta(X, means, S, priors):
    W = np.linalg.solve(S, means.T)
    return X @ W - np.diag(means @ W) / 2 + np.log(priors)

def _softmax(d):
    e = np.exp(d - d.max(1, keepdims=True))
    return e / e.sum(1, keepdims=True)

def _ones(X):
    return np.c_[np.ones(len(X)), X]

def _logit(X, y):
    Z, b = _ones(X), np.zeros(X.shape[1] + 1)
    for _ in range(15):
        q = 1 / (1 + np.exp(-Z @ b))
        b += np.linalg.solve(Z.T * (q * (1 - q)) @ Z, Z.T @ (y - q))
    return b
"""


def a_class(name, fit, predict, fit_takes="X, y", predict_takes="X", more=""):
    return f"""
class {name}:
    def fit(self, {fit_takes}):
        {fit}
    def predict(self, {predict_takes}):
        return {predict}
    {more}
"""


KEEP, LDA_FIT = "self.X, self.y = X, y", "self.e, self.c = _estimates(X, y), np.unique(y)"
DELTA, VOTES = "_delta(X, *self.e)", "[_vote(self.X, self.y, x, k) for x in X]"
LDA_LABELS = f"self.c[{DELTA}.argmax(1)]"
RIGHT = {
    "any order": ("knn", "def f(a, b, c, d): return [_vote(c, a, x, d) for x in b]"),
    "one row": ("knn", "def classify(x, rows, labels, k): return _vote(rows, labels, x, k)"),
    "the classes among the estimates": (
        "lda",
        """
def lda_fit(X, y): return np.unique(y), *_estimates(X, y)
def lda_predict(X, classes, mu, S, pi): return classes[_delta(X, mu, S, pi).argmax(1)]""",
    ),
    "a fit under any name, beside a metric": (
        "linear",
        """
def work_out(X, y): return np.linalg.lstsq(_ones(X), y, rcond=None)[0]
def predict(X, b): return _ones(X) @ b
def evaluate_ols(y, y_hat): return np.mean((y - y_hat) ** 2), 1.0""",
    ),
    "one row, whose densities would broadcast": (
        "lda",
        a_class(
            "GDA",
            "self.m, self.S, self.p = _estimates(X, y); self.c = np.unique(y)",
            "self.c[np.argmax(d := [np.log(p) - (r := np.matrix(x - m)) * np.linalg.inv(self.S)"
            " * r.T / 2 for m, p in zip(self.m, self.p)]) % len(d)], d",
            predict_takes="x",
        ),
    ),
    "simple regression, which broadcasts over more columns": (
        "linear",
        """
def linear_regression(x, y):
    dx = [x[i] - np.mean(x) for i in range(len(x))]
    slope = sum(d * v for d, v in zip(dx, y)) / sum(d * d for d in dx)
    return slope, np.mean(y) - slope * np.mean(x)
def predict(x, w1, w0): return w1 * x + w0""",
    ),
    "label last": (
        "knn",
        "def knn(train, row, n): return _vote(train[:, :-1], train[:, -1], row[:-1], n)",
    ),
    "rows by class": (
        "knn",
        """
def k_nearest_neighbors(data, predict, k=3):
    rows = [(x, c) for c in data for x in data[c]]
    return _vote(np.array([x for x, _ in rows]), [c for _, c in rows], predict, k), 0.9""",
    ),
    "labels among other results": (
        "knn",
        """
def knn(X_train, y_train, X_test, y_test, k):
    found = np.array([_vote(X_train, y_train, x, k) for x in X_test])
    return np.mean(found == y_test), found""",
    ),
    "one row of results": (
        "knn",
        a_class("KNN", KEEP, f"np.array([{VOTES}])", predict_takes="X, k"),
    ),
    "k under another name": (
        "knn",
        a_class("KNN", KEEP, VOTES.replace(" k)", " size)"), predict_takes="X, seed=0, size=3"),
    ),
    "k fixed": ("knn", a_class("KNN", KEEP, VOTES.replace(" k)", " 3)"))),
    "a regressor named KNN": (
        "knn-regression",
        a_class(
            "KNN",
            KEEP,
            "[self.y[np.argsort(((self.X - x) ** 2).sum(1))[:k]].mean() for x in X]",
            predict_takes="X, k",
        ),
    ),
    "a name whose words hold the letters of another model": (
        "knn",
        "def build_and_predict(X, y, new, k): return [_vote(X, y, x, k) for x in new]",
    ),
    "GDA": ("lda", a_class("GDA", LDA_FIT, LDA_LABELS)),
    "no telling name": ("lda", a_class("Mine", LDA_FIT, LDA_LABELS)),
    "transposed": ("lda", a_class("LDA", f"X = X.T; {LDA_FIT}", LDA_LABELS.replace("(X", "(X.T"))),
    "labels as a column": ("lda", a_class("LDA", f"y = y[:, 0]; {LDA_FIT}", LDA_LABELS)),
    "labels from 1": ("lda", a_class("LDA", f"y = y + 0; {LDA_FIT}", f"{DELTA}.argmax(1) + 1")),
    "one-hot": (
        "lda",
        a_class("LDA", f"y = y.argmax(1); {LDA_FIT}", f"np.eye(len(self.c))[{DELTA}.argmax(1)]"),
    ),
    "probabilities": ("lda", a_class("LDA", LDA_FIT, f"_softmax({DELTA})")),
    "an abstract base": (
        "knn",
        a_class("DiscriminantBase", KEEP, "self.votes(X)")
        + f"class KNN(DiscriminantBase):\n    def votes(self, X, k=3): return {VOTES}",
    ),
    "text cut to the first label's length": (
        "lda",
        a_class("LDA", LDA_FIT, f"np.apply_along_axis(lambda d: self.c[d.argmax()], 1, {DELTA})"),
    ),
    "a pandas frame": (
        "lda",
        a_class(
            "LDA",
            f"X, y = X.values, y.values; {LDA_FIT}",
            "self.c[_delta(X.values, *self.e).argmax(1)]",
        ),
    ),
    "a tuple": ("lda", a_class("LDA", LDA_FIT, f"{DELTA}, {LDA_LABELS}")),
    "priors that are counts": (
        "lda",
        a_class("LDA", f"{LDA_FIT}; self.priors = self.e[2] * len(X)", LDA_LABELS),
    ),
    "a default number of classes": (
        "lda",
        a_class(
            "LDA", f"{LDA_FIT}; self.c = self.c[range(n_classes)]", LDA_LABELS, "X, y, n_classes=3"
        ),
    ),
    "two functions": (
        "lda",
        """
def lda_learn(X, y): return _estimates(X, y)
def lda_test(priors, means, cov, X_test): return _delta(X_test, means, cov, priors).argmax(1)""",
    ),
    "six estimates, for the labels 0 and 1": (
        "lda",
        """
def lda_fit(X, y): return *_estimates(X, y), np.unique(y), X.shape[1], len(X)
def lda_predict(X, means, cov, priors, model_classes, model_p, model_n):
    return model_classes[_delta(X, means, cov, priors).argmax(1)] + 0""",
    ),
    "estimates in a dict": (
        "lda",
        """
def fit(X, y): return dict(zip(["m", "S", "pi"], _estimates(X, y)))
def predict(model, X): return _delta(X, model["m"], model["S"], model["pi"]).argmax(1)""",
    ),
    "signs": (
        "logistic",
        a_class("LogReg", "self.b = _logit(X, (y + 1) / 2)", "np.sign(_ones(X) @ self.b)"),
    ),
    "the second class's probability": (
        "logistic",
        a_class(
            "LogisticRegression", "self.b = _logit(X, y)", "1 / (1 + np.exp(-_ones(X) @ self.b))"
        ),
    ),
    "a default penalty": (
        "linear",
        a_class(
            "LinearRegression",
            "Z = _ones(X); self.b = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ y)",
            "_ones(X) @ self.b",
            "X, y, lam=0.1",
        ),
    ),
    "one predictor": (
        "linear",
        a_class(
            "SimpleLinearRegression", "self.b = np.polyfit(X, y, 1)", "self.b[0] * X + self.b[1]"
        ),
    ),
}
LINE = "self.b = np.linalg.lstsq(_ones(X), 2.0 * y - 1, rcond=None)[0]"
NOT_OURS = {
    "a projection": """
class LDA:
    def fit(self, X, y): self.W = np.linalg.solve(_estimates(X, y)[1], _estimates(X, y)[0].T)
    def transform(self, X): return X @ self.W
def lda(X, y, X_new): return X_new @ np.linalg.svd(X)[2][:2].T""",
    "Fisher's rule": a_class("FisherLDA", LDA_FIT, "self.c[_delta(X, *self.e[:2], 1).argmax(1)]"),
    "a projection that classifies": a_class(
        "LDA", LDA_FIT, "self.c[_delta(X, *self.e[:2], 1).argmax(1)]", more="def project(self): ..."
    ),
    "nearest mean": a_class(
        "Mine", LDA_FIT, "[self.c[((self.e[0] - x) ** 2).sum(1).argmin()] for x in X]"
    ),
    "least squares on labels": a_class("Mine", f"y = y + 0; {LINE}", "_ones(X) @ self.b > 0"),
    "a stump": a_class("Stump", "self.cut = np.median(X[:, 0])", "X[:, 0] > self.cut"),
    "an error rate": """
def knn_rate(X_train, y_train, X_test, y_test, k):
    return np.mean([_vote(X_train, y_train, x, k) != c for x, c in zip(X_test, y_test)])""",
    "neighbours' labels": """
def get_neighbors(X, y, x, k): return y[np.argsort(((X - x) ** 2).sum(1))[:k]]""",
    "Bernoulli's naive Bayes": a_class(
        "NaiveBayes",
        "self.c = np.unique(y); self.p = np.array([(X[y == c] > 0).mean(0) for c in self.c])"
        ".clip(0.01, 0.99)",
        "self.c[((X > 0) @ np.log(self.p.T) + (X <= 0) @ np.log(1 - self.p.T)).argmax(1)]",
    ),
    "a regression that classifies": a_class(
        "LinearRegression", LINE, "1.0 * (_ones(X) @ self.b > 0)"
    ),
    "one step of a descent": """
def logistic_descent(X, y, theta, rate=0.1): return theta + rate * X.T @ (y - 0.5)
def predict(X, theta): return X @ theta > 0""",
    "a fit in two methods": """
class LinearRegression:
    b0 = 0
    def best_fit(self, x, y): self.b1 = np.polyfit(x, y, 1)[0]
    def y_intercept(self, x, y): self.b0 = y.mean() - self.b1 * x.mean()
    def predict(self, x): return self.b0 + self.b1 * x""",
    "an estimate that the script derives": """
def lda_fit(X, y): return _estimates(X, y)
def lda_predict(X, means, cov_inv, priors):
    return _delta(X, means, np.linalg.inv(cov_inv), priors).argmax(1)""",
}


@pytest.fixture
def module(monkeypatch):
    """A module of this source, in which the shared parts are imported and not its own."""
    need(find_spec("numpy"), "NumPy is not installed")

    def make(source, file="homework.py"):
        made = ModuleType("parts")
        exec(PARTS, vars(made))
        made.__name__, made.__file__ = "handed_in", file
        monkeypatch.setitem(sys.modules, made.__name__, made)
        exec(source, vars(made))
        return made

    return make


def answered(report):
    return {v.case.op for v in report.verdicts if v.was_answered}


@pytest.mark.parametrize("form", list(RIGHT)[:: sweep(2, 1)])
def test_right_code_passes_however_it_is_called(module, form):
    op, source = RIGHT[form]
    need("pandas" not in form or find_spec("pandas"), "pandas is not installed")
    report = check_code(module(source), level="core")
    assert report.ok, report
    assert answered(report) == {op}


@pytest.mark.parametrize("kind", list(NOT_OURS)[:: sweep(2, 1)])
def test_another_method_is_not_judged_as_one_of_ours(module, kind):
    report = check_code(module(NOT_OURS[kind]), level="core")
    assert not report.ok and not answered(report), report


@long_only
def test_another_method_beside_ours_costs_nothing(module):
    source = NOT_OURS["a projection"] + NOT_OURS["nearest mean"] + RIGHT["one row"][1]
    report = check_code(module(source, "lda_and_knn.py"), level="core")
    assert report.ok and answered(report) == {"knn"}


def test_a_model_that_cannot_be_called_keeps_the_others_from_passing(module):
    report = check_code(module(RIGHT["one row"][1] + a_class("MyQDA", "1 / 0", "X")), level="core")
    assert answered(report) == {"knn"} and not report.failures
    assert not report.ok and "MyQDA: ZeroDivisionError" in report.unchecked[0]


@long_only
def test_a_name_has_wrong_code_judged(module):
    """Without a name, nothing says that it was meant to be LDA."""
    no_priors = "self.c[_delta(X, *self.e[:2], 1).argmax(1)]"
    for name, file, ops in [
        ("MyLDA", "a.py", {"lda"}),
        ("Classifier", "lda.py", {"lda"}),
        ("Classifier", "a.py", set()),
        ("Template", "lda.py", set()),
    ]:
        report = check_code(module(a_class(name, LDA_FIT, no_priors), file), level="core")
        assert not report.ok and answered(report) == ops
    stated = check_code({"lda": module(a_class("Mine", LDA_FIT, no_priors)).Mine}, level="core")
    assert "equal-priors" in stated.diagnoses


def test_the_library_takes_functions_and_says_how_it_called_them(module):
    code = module(RIGHT["two functions"][1])
    report = check_code(code.lda_learn, code.lda_test, level="core")
    assert report.ok and "lda_learn(X, y) and lda_test(" in report.notes[0]


@long_only
def test_k_is_not_taken_for_the_number_of_classes(module):
    """Of two weighted neighbours the nearer wins, which would look like a fixed k = 1."""
    source = """
def knn(X, y, x, k=5):
    d, votes = np.sqrt(((X - x) ** 2).sum(1)), Counter()
    for i in np.argsort(d)[:k]:
        votes[y[i]] += 1 / (d[i] + 1e-30)
    return votes.most_common(1)[0][0]"""
    report = check_code(module(source), level="core")
    assert report.level_verdicts["core"].startswith("right apart from always-weighted")


ONE_ROW = "def predict_one(X, y, x, k): return _vote(X, y, x, k)\n"
WRONG = {
    "a wrong function over a right helper": (
        ONE_ROW + "def predict(X, y, new, k): return [predict_one(X, y, x, 1) for x in new]"
    ),
    "a wrong method over a right one": """
class KNN:
    def fit(self, X, y): self.X, self.y = X, y
    def classify(self, x, k): return _vote(self.X, self.y, x, k)
    def classify_all(self, X, k): return [self.classify(x, 1) for x in X]""",
    "two neighbours too many": a_class(
        "KNN", KEEP, VOTES.replace(" k)", " k + 2)"), predict_takes="X, k=3"
    ),
    "one neighbour too few, under a capital K": """
def knn_reg(X, y, new, K):
    return [y[np.argsort(((X - x) ** 2).sum(1))[: K - 1]].mean() for x in new]
""",
    "a buffer with a place for each new row": """
class KNN:
    def fit(self, X, y, k): self.X, self.y, self.k = X, y, k
    def predict(self, X):
        if len(X) != len(self.X): raise IndexError
        return [_vote(self.X, self.y, x, self.k) for x in X]""",
}


@pytest.mark.parametrize("kind", [k for k in WRONG if sweep("too" not in k, True)])
def test_wrong_code_fails(module, kind):
    assert check_code(module(WRONG[kind])).result == "FAIL"


def test_a_helper_does_not_stand_in_for_a_function_that_cannot_run(module):
    source = ONE_ROW + "def predict(X, y, new, k): return [predict_one(X, y, x, K) for x in new]"
    assert "NameError" in check_code(module(source)).why_not_checked


def test_a_function_that_only_scores_leaves_its_helper_to_be_checked(module):
    source = """def test_knn(X, y, X_test, y_test, k):
    return np.mean([predict_one(X, y, x, k) == c for x, c in zip(X_test, y_test)])"""
    assert check_code(module(ONE_ROW + source)).ok


@pytest.mark.parametrize("predict", ["self.c[:1].repeat(len(X))", f"np.exp({DELTA}[:, 1])"])
@long_only
def test_a_stated_model_is_judged_whatever_it_predicts(module, predict):
    code = module(a_class("Mine", LDA_FIT, predict))
    assert check_code(code).result == "NOT CHECKED"
    assert check_code({"lda": code.Mine}).result == "FAIL"


def test_what_was_not_checked_is_listed_and_so_is_data_from_the_script(module):
    source = a_class("LDA", LDA_FIT, "labels(X, self)", more="def score(self): ...")
    source += f"def labels(X, self): return {LDA_LABELS} if y else 0\ndef plot(): ...\ny = [1]"
    assert check_code(module(source)).notes == [
        "labels reads the script's y, and not only its arguments",
        "not checked: LDA.score, plot",
    ]


def test_a_crash_on_some_input_reaches_the_judge(module):
    source = a_class("LDA", f"X[0, 1]; {LDA_FIT}", LDA_LABELS)
    faults = [v.finding.fault for v in check_code(module(source), level="core").failures]
    assert faults and all("IndexError" in fault and "(line 4)" in fault for fault in faults)


def test_the_error_shown_is_from_the_attempt_that_got_furthest(module):
    source = a_class("QDA", "self.p = X.shape[1]; self.c = numpy.unique(y)", "X")
    stopped = check_code(module(source), level="core").transcript.stopped
    assert "NameError: name 'numpy' is not defined (line 4)" in stopped


def test_a_rate_that_we_choose_does_not_diverge(module):
    source = """
def train(X, y, theta, alpha, n_iters):
    for _ in range(n_iters):
        theta = theta - alpha * _ones(X).T @ (_ones(X) @ theta - y)
    return theta
def predict(X, theta): return _ones(X) @ theta"""
    report = check_code(module(source), only="linear-three-columns")
    assert report.ok, report


SLOW_SCRIPTS = ["while True:\n    x = 1", "x = time.sleep(99)"]
VOTE = """
def vote(job):
    rows, x, k = job
    return statistics.mode(y for _, y in sorted(rows, key=lambda r: math.dist(r[0], x))[:k])
def knn(X, y, X_test, k):
    return list(map(vote, [(list(zip(X, y)), x, k) for x in X_test]))
"""


@long_only
def test_a_notebook_is_read_past_its_magics_and_failing_cells(report, homework):
    cells = ["%matplotlib inline\n!false\nimport absent, math", "this is prose", "open('a.csv')"]
    cells += ["try:\n    import statistics\nexcept ImportError:\n    pass", "%%time" + VOTE]
    notebook = {"cells": [{"cell_type": "code", "source": c.splitlines(True)} for c in cells]}
    result = report("--level", "core", "--python", homework(json.dumps(notebook), name="a.ipynb"))
    assert result["ok"] and "'absent' (cell 1, line 3)" in result["notes"][0]


def test_cells_run_as_in_jupyter(report, homework):
    shown = VOTE.replace("    return list(", "    display(k)\n    return list(")
    cells = ["%time import math", "!pip install \\\n  absent\nimport statistics"]
    cells += [shown.replace("\n", "\n "), "%%script false\n" + VOTE.replace("[:k]", "[-k:]")]
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    assert report("--python", homework(json.dumps(notebook), name="a.ipynb"))["ok"]
    old = homework('{"nbformat": 3, "worksheets": []}', name="old.ipynb")
    assert "not a notebook of format 4" in report("--python", old)["not_checked"]


@pytest.mark.parametrize("script", ["os._exit(0)", *sweep([], SLOW_SCRIPTS)])
def test_an_experiment_that_is_slow_or_fatal_is_forgiven(report, homework, script):
    path = homework(f"import math, os, statistics, time\n{script}\n{VOTE}")
    result = report("--only", "knn-map-nearest", "--python", path)
    assert result["ok"] and "script stopped" in result["notes"][0]


@long_only
def test_a_pool_of_processes_works_wherever_it_is_started(homework):
    """From Python 3.14 on, workers are not forked by default."""
    pooled = "with multiprocessing.Pool(1) as pool: return list(pool.map("
    path = homework("import math, multiprocessing, statistics" + VOTE, ("return list(map(", pooled))
    command = "-m", "discrim_ref", "check", "--only", "knn-map-nearest", "--python", path
    assert subprocess.run([sys.executable, *command], cwd=ROOT, capture_output=True).returncode == 0
