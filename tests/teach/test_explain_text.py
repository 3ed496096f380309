"""What holds of every explanation: its lines can be redone, it fits, and names stay text."""

import json
import math
import operator
import random
import re
import shutil
import subprocess
from decimal import Context, Decimal, localcontext
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discrim_ref import (
    LDA,
    QDA,
    RDA,
    CountingBayes,
    KNNClassifier,
    KNNRegressor,
    LinearRegression,
    LogisticRegression,
    NaiveBayes,
    load_dataset,
)
from discrim_ref.inputs.frame import Frame
from discrim_ref.teach.exercises import KINDS, exercise
from discrim_ref.teach.explain import explain, explain_cv, explain_tune
from discrim_ref.teach.sheet.latex import latex
from discrim_ref.text import shown_width
from tests.needs import need, sweep
from tests.support import attempt, gaussian_models, knn_params, make, problems

CALCULATOR = {
    **{"exp": Decimal.exp, "log": Decimal.ln, "sqrt": Decimal.sqrt, "frac": operator.truediv},
    **{"pi": Decimal(math.pi), "inf": Decimal("inf"), "infty": Decimal("inf"), "Decimal": Decimal},
}
NUMBER = r"\d[\d.]*(?:e[-+]\d+)?"
FROM_LATEX = [
    (r"\\left\\lvert ", "abs("),
    (r"\\right\\rvert", ")"),
    (r"\\left|\\right|\\big[lr]", ""),
    (r"\\cdot|\\times", "*"),
    (r"\}\{", ","),
    (r"\{", "("),
    (r"\}", ")"),
    (r"\\", ""),
    (r"(?<=[\w)]) (?=[\w(])", "*"),
]


def calculate(text):
    """On a calculator with 40 digits."""
    text = re.sub(NUMBER, r'Decimal("\g<0>")', text.replace("^", "**"))
    with localcontext(Context(40, Emin=-(10**12), Emax=10**12)):
        return float(eval(text, dict(CALCULATOR)))


def calculate_latex(text):
    for pattern, replacement in FROM_LATEX:
        text = re.sub(pattern, replacement, text)
    return calculate(text)


def blocks(explanation, kind):
    steps = explanation.to_dict()["steps"]
    return [block for one in steps for block in one["blocks"] if block["kind"] == kind]


def step(explanation, title):
    (found,) = [one for one in explanation.to_dict()["steps"] if one["title"] == title]
    return found


def values(explanation, title, symbol):
    return [b["value"] for b in step(explanation, title)["blocks"] if b.get("symbol") == symbol]


def table(explanation, title, place=0):
    return [b["rows"] for b in step(explanation, title)["blocks"] if b["kind"] == "table"][place]


def prose(explanation):
    return " ".join(block["text"] for block in blocks(explanation, "remark"))


def check(explanation, ascii_only=True, edited=False):
    """Redo each line, from its text and from its LaTeX, and measure the page.

    Only if `maths` was `edited` may it say that the code and a formula differ.
    """
    text = str(explanation)
    assert max(map(shown_width, text.split("\n"))) <= 100
    assert text.isascii() or not ascii_only
    assert "nan" not in re.findall(r"\w+", text)
    assert ("no longer matches" in prose(explanation)) == edited, text
    for line in blocks(explanation, "line"):
        shown = calculate(line["result"])
        assert shown == pytest.approx(line["value"], rel=1e-6, abs=0), line
        if line["working"]:
            assert "".join(line["working"].split()).strip("()") in "".join(text.split())
            expected = pytest.approx(shown, rel=2e-5, abs=0 if shown else rounding(line["working"]))
            assert calculate(line["working"]) == expected, line
            assert calculate_latex(latex(line["working"])) == expected, line
    return explanation


def rounding(working):
    """What is left of a sum that cancels, such as 1 - 3 * 0.3333333. Products get none."""
    if "exp" in working or not re.search(" [-+] ", working):
        return 0
    return 1e-5 * max(map(float, re.findall(NUMBER, working)))


models = st.one_of(
    gaussian_models,
    st.tuples(st.just("knn"), knn_params),
    st.tuples(st.just("logistic"), st.fixed_dictionaries({"ridge": st.sampled_from([0, 1])})),
    st.sampled_from([("counting", {}), ("naive-bayes", {})]),
)


@settings(max_examples=sweep(6, 40))
@given(problems(), models, st.booleans(), st.sampled_from([None, 0.3]))
def test_the_explanation_is_the_models_own_answer_or_its_own_refusal(
    problem, model, exact, threshold
):
    (name, params), (X, y, queries) = model, problem
    for at in [X[0], queries[0]]:
        answers = attempt(lambda at=at: make(name, **params).fit(X, y).answers([at], threshold))
        result = attempt(explain, make(name, **params), X, y, at, threshold=threshold, exact=exact)
        if isinstance(answers, str):
            assert result == answers
            continue
        assert prose(check(result)).endswith(f"Predict {answers.predictions[0]}.")
        assert result.result["probabilities"] == pytest.approx(answers.probabilities[0], abs=1e-7)


@pytest.mark.parametrize("seed", range(sweep(2, 40)))
def test_rounding_is_never_taken_for_an_edit(seed):
    rng = random.Random(seed)
    shift, unit = rng.choice([(0, 1), (0, 0.1), (1.7e9, 0.1), (1e12, 0.01), (0, 1e-90), (0, 1e80)])
    n, p = rng.choice([8, 12, 40]), rng.choice([1, 2, 2, 3, 7])
    X = [[shift + unit * rng.randint(-3, 3) for _ in range(p)] for _ in range(n)]
    at = [shift + unit * rng.choice([0, 0, 1, 50, 1e6]) for _ in range(p)]
    K, numbers = rng.choice([2, 3]), [shift + unit * rng.randint(0, 5) for _ in X]
    classifiers = [LDA(), QDA(), RDA(0.3, 0.2, standardize=True), NaiveBayes()]
    classifiers += [KNNClassifier(3, True, "distance"), LogisticRegression(seed % 2)]
    regressors = [KNNRegressor(3), LinearRegression(), LinearRegression(1, standardize=True)]
    results = []
    for model in classifiers + regressors:
        y = numbers if model in regressors else ["abc"[i % K] for i in range(n)]
        results.append(attempt(explain, model, X, y, at, exact=seed % 3 == 0))
        results.append(attempt(lambda model=model, y=y: explain(model.fit(X, y), at=at)))
    results.append(attempt(explain_cv, KNNRegressor(3), X, numbers, 2, metric="r2"))
    explained = [result for result in results if not isinstance(result, str)]
    assert explained and not [one for one in explained if "no longer matches" in prose(one)]


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("(-2)^2 - (1 - 3)", r"\left(-2\right)^{2} - \left(1 - 3\right)"),
        ("1e-05^2", r"\left(1 \times 10^{-5}\right)^{2}"),
        ("2 * (1/4)", r"2 \cdot \frac{1}{4}"),
        ("(x / sigma)^2", r"\left(\frac{x}{\sigma}\right)^{2}"),
        ("x^T * Sigma^-1", r"x^{\top} \Sigma^{-1}"),
        ("P(k | x) = -inf", r"P\left(k \mid x\right) = -\infty"),
        ("sum_i(x_i - 1)", r"\sum_{i} \left(x_{i} - 1\right)"),
    ],
)
def test_latex(notation, expected):
    assert latex(notation) == expected


def test_a_notebook_gets_markdown():
    text = explain(LDA(), [1, 3, 7, 9], list("aabb"), 4)._repr_markdown_()
    assert "$$\n\\pi_{k} = \\frac{n_{k}}{n}\n$$" in text
    assert "- a: $\\displaystyle \\mu_{k} = \\frac{1 + 3}{2} = 2$" in text
    assert "| predictor | x |\n| --- | --: |\n| x1 | 4 |" in text


def random_table(n, names, labels):
    rng = random.Random(1)
    y = [labels[i % len(labels)] for i in range(n)]
    columns = [[rng.gauss(i % len(labels), 9) for i in range(n)] for _ in names]
    return Frame(columns, names), y


def every_kind(X, y):
    two = [sorted(set(y))[i % 2] for i in range(sweep(6, len(y)))]
    chosen = [
        LDA(),
        QDA(),
        RDA(0.5, 0.1),
        KNNClassifier(25, True, "distance"),
        CountingBayes(),
        NaiveBayes(),
    ]
    return [
        *[explain(model, X, y, X[0]) for model in chosen],
        explain(LogisticRegression(1), X.take(range(len(two))), two, X[0], threshold=0.4),
        explain(LinearRegression(), X, range(len(y)), X[0]),
        explain_cv(LDA(), X, y, folds=2, metric="f1", threshold=0.4),
        explain_tune(KNNClassifier(), {"k": [1, 999]}, X.take(range(len(y))[:40]), y[:40], folds=2),
    ]


N, HALVES = sweep((28, 1), (48, 2))  # rows, and how many halves of NASTY become column names
NASTY = ["<b>&", "$x$ | *y*", "a`b``c", "\\input{z}", "{0} {", "[l](u)", "\x1b[2J\n# h", "www.a.bc"]


@cache
def with_nasty_names():
    halves = [(NASTY[:4], NASTY[4:]), (NASTY[4:], NASTY[:4])]
    return [one for names in halves[:HALVES] for one in every_kind(*random_table(N, *names))]


def test_no_formula_can_open_emphasis_on_github():
    """By CommonMark, a _ after punctuation or a space opens emphasis unless a space follows."""
    fuel = load_dataset("fuel")
    by_metric = [explain_cv(KNNRegressor(1), fuel.X, fuel.y, 2, metric=m) for m in ("rmse", "r2")]
    text = "\n".join(result.markdown() for result in [*with_nasty_names(), *by_metric])
    formulas = " ".join(
        re.findall(r"\$\$\n(.*)\n\$\$|$", text) + re.findall(r"\$\\display.*", text)
    )
    assert r"\hat{y}_ {i}" in formulas
    assert not re.search(r"\W_\S|[*`<~&]|\\\W|\]\(", formulas)


def test_the_latex_compiles_and_prints_names_as_they_are(tmp_path):
    need(shutil.which("pdflatex") and shutil.which("pdftotext"), "TeX or poppler is not installed")
    labels = ["50% #1^~", "*\\end{document}", "[Adélie 漢]"]
    X, y = random_table(12, ["a"], labels)
    sheets = [
        explain(LDA(), X, y, 0, exact=True),
        *with_nasty_names()[: len(with_nasty_names()) // HALVES],
    ]
    sheets += [exercise(kind, 1, answers=True) for kind in KINDS]
    start, end = "\\begin{document}", "\\end{document}"
    bodies = [sheet.latex().split(start)[1].removesuffix(end) for sheet in sheets[1:]]
    whole = sheets[0].latex().removesuffix(end) + "".join(bodies) + end  # one run is quicker
    (tmp_path / "all.tex").write_text(whole, "ascii")
    options = {"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", "errors": "replace"}
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "all.tex"], **options)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout
    printed = subprocess.run(["pdftotext", "all.pdf", "-"], **options).stdout.replace(" ", "")
    for name in ["50%#1^~", "*\\end{document}", "[U+6F22]]", "<b>&", "$x$|*y*", "\\input{z}"]:
        assert name in printed


def test_names_stay_text():
    for result in with_nasty_names():
        assert "\x1b" not in str(check(result)) and "\n# h" not in str(result)
        outside_code = re.sub(r"(`+) .*? \1(?!`)", "", result.markdown())
        for piece in ["<b>", "*y*", "a`b", "\\input", "{0} {", "](", "\x1b", "# h", "www."]:
            assert piece not in outside_code
        for rows in re.findall(r"(?:^\|.*\n)+", result.markdown(), re.MULTILINE):
            assert len({len(re.findall(r"(?<!\\)\|", row)) for row in rows.splitlines()}) == 1


@pytest.mark.parametrize("letter", sweep(["漢"], ["w", "漢"]))
def test_long_names_fit_and_stay_apart(letter):
    names, labels = ([f"{letter * 200}{kind}{i}" for i in range(3)] for kind in "xy")
    for result in every_kind(*random_table(N, names, labels)):
        name = labels[0] if "Linear" not in result.title else names[0]
        assert name[-3:] in str(check(result, ascii_only=letter == "w"))
        assert name in json.dumps(result.to_dict(), ensure_ascii=False)


def test_wide_tables_and_many_classes_are_shortened():
    X, y = random_table(7 * 26, [f"v{j}" for j in range(21)], [f"c{k}" for k in range(7)])
    results = every_kind(X, y) if sweep(False, True) else [explain(LDA(), X, y, X[0])]
    assert all(len(str(check(result)).split("\n")) < 900 for result in results)
    assert "(6 of the 7 classes, the likeliest here, are shown.)" in prose(results[0])
    assert "(20 of the 21 predictors are shown.)" in prose(results[0])


def test_the_length_does_not_grow_with_the_rows():
    n = sweep(3000, 30_000)
    X, y = [i % 3 for i in range(n)], ["ab"[i % 2] for i in range(n)]
    result = check(explain(KNNClassifier(5), X, y, 1))
    assert f"m = {n // 3:,} rows" in prose(result) and len(str(result)) < 3000
    assert len(str(check(explain(QDA(), X, y, 1)))) < 4000
