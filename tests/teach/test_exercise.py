"""Exercises. Each sheet is solved again here, by the oracle and as a student would round it."""

import json
import math
import re
import shutil
import subprocess
from functools import cache
from statistics import mean, variance

import pytest

from discrim_ref.teach.exercises import KINDS, exercise
from discrim_ref.teach.exercises.kinds import drawn
from tests import oracle
from tests.needs import need, sweep
from tests.support import refused
from tests.teach.test_explain_text import check, prose

SEEDS = range(sweep(12, 100))
GAUSSIAN = ["lda", "lda2", "qda"]


@cache
def key(kind, seed):
    return exercise(kind, seed, answers=True)


def groups(r):
    return [[x for x, own in zip(r["X"], r["y"]) if own == c] for c in sorted(set(r["y"]))]


def solve_bayes(r):
    (m_a, n_a), (m_b, n_b) = ((rows.count(r["at"]), len(rows)) for rows in groups(r))
    p = m_b / (m_a + m_b)
    return [n_b / (n_a + n_b), m_a / n_a, m_b / n_b, p, r["classes"][p > 0.5], min(p, 1 - p)]


def solve_gaussian(r):
    fit, x = oracle.fit(r["model"], r["X"], r["y"]), r["at"]
    shared = [*fit.scores(x), fit.proba(x)[1], fit.predict(x)]
    if r["exercise"] == "lda2":
        (a, b), (_, d) = fit.covariance
        u, v = (second - first for first, second in zip(*fit.means))
        return [b, a * d - b * b, *shared, -(d * u - b * v) / (a * v - b * u)]
    [point] = [x for x in fit.crossings(*fit.classes) if fit.means[0][0] < x < fit.means[1][0]]
    covariances = [fit.covariance] if r["model"] == "lda" else fit.covariances
    return [fit.priors[1], *[v for [[v]] in covariances], *shared, point]


def solve_knn(r):
    k = r["params"]["k"]
    fit, distances = oracle.fit("knn", r["X"], r["y"], k=k), [math.dist(x, r["at"]) for x in r["X"]]
    assert len(set(distances)) == len(distances) and min(distances) > 0
    nearest = distances.index(min(distances)) + 1
    return [nearest, sorted(distances)[k - 1], fit.proba(r["at"])[1], fit.predict(r["at"])]


def solve_logistic(r, rounded=float):
    (b0, b1, b2), t, (u, v) = r["params"]["beta"], r["params"]["threshold"], r["at"]
    eta = b0 + b1 * u + b2 * v
    odds = rounded(math.exp(eta))
    p, point = odds / (1 + odds), (rounded(math.log(rounded(t / (1 - t)))) - b0 - b2 * v) / b1
    return [eta, odds, p, r["classes"][p > t], rounded(math.exp(b1)) ** 2, point]


def solve_threshold(r):
    t = r["params"]["threshold"]
    (tn, fp), (fn, tp) = ((sum(p < t for [p] in g), sum(p > t for [p] in g)) for g in groups(r))
    return [fp, fn, tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), (fp + fn) / len(r["y"])]


def solve_cv(r):
    rows, errors = [(x, y, f) for [x], y, f in zip(r["X"], r["y"], r["folds"])], [[], [], []]
    for x, y, fold in rows:
        (first, guess), (second, _), *_ = sorted((abs(x - u), v) for u, v, f in rows if f != fold)
        assert first < second
        errors[fold - 1].append((y - guess) ** 2)
    scores = list(map(mean, errors))
    return [*scores, mean(scores), math.sqrt(variance(scores) / 3)]


SOLVERS = {"bayes": solve_bayes, "knn": solve_knn, "cv": solve_cv, "logistic": solve_logistic}
SOLVERS.update(dict.fromkeys(GAUSSIAN, solve_gaussian), threshold=solve_threshold)


@pytest.mark.parametrize("kind", KINDS)
def test_every_key_is_right_true_in_order_and_its_own(kind):
    for seed in SEEDS:
        sheet = check(key(kind, seed))
        parts, expected = sheet.result["parts"], oracle.floats(SOLVERS[kind](sheet.result))
        assert [part["answer"] for part in parts] == pytest.approx(expected, abs=1e-6)
        letters = list("abcdefgh"[: len(parts)])
        assert re.findall(r"\((\w)\)", prose(sheet)) == [p["label"] for p in parts] == letters
        assert not any(step.functions for step in sheet.steps)
    assert len({str(key(kind, seed).steps) for seed in SEEDS}) == len(SEEDS)


def r4(value):
    return round(float(value), 4)


def rounding_gaussian(r):
    """Round the inverse, each prior, each logarithm and each exponential, as early as can be."""
    fit, x = oracle.fit(r["model"], r["X"], r["y"]), r["at"]
    logs = [r4(math.log(r4(pi))) for pi in fit.priors]
    if r["exercise"] == "lda2":
        (a, b), (_, d) = fit.covariance
        P = [[r4(entry * r4(1 / (a * d - b * b))) for entry in row] for row in [(d, -b), (-b, a)]]
        w = [[row[0] * mu[0] + row[1] * mu[1] for row in P] for mu in fit.means]
        scores = [
            sum((x_j - mu_j / 2) * w_j for x_j, mu_j, w_j in zip(x, mu, w_k)) + log
            for mu, w_k, log in zip(fit.means, w, logs)
        ]
        last = -(w[0][0] - w[1][0]) / (w[0][1] - w[1][1])
    elif r["exercise"] == "lda":
        half = r4(1 / (2 * fit.covariance[0][0]))
        lines = [(2 * mu * half, log - mu * mu * half) for [mu], log in zip(fit.means, logs)]
        scores = [b * x[0] + c for b, c in lines]
        last = (lines[1][1] - lines[0][1]) / (lines[0][0] - lines[1][0])
    else:
        curves = []
        for [mu], [[v]], log in zip(fit.means, fit.covariances, logs):
            half = r4(1 / (2 * v))
            curves.append((-half, 2 * mu * half, log - mu * mu * half - r4(r4(math.log(v)) / 2)))
        scores = [a * x[0] ** 2 + b * x[0] + c for a, b, c in curves]
        a, b, c = (r4(first - second) for first, second in zip(*curves))
        roots = [(-b + sign * r4(math.sqrt(r4(b * b - 4 * a * c)))) / (2 * a) for sign in (1, -1)]
        [last] = [root for root in roots if fit.means[0][0] < root < fit.means[1][0]]
    joint = [r4(math.exp(round(score, 3))) for score in scores]
    p = joint[1] / sum(joint)
    return [*scores, p, fit.classes[p > 0.5], last]


@pytest.mark.parametrize("kind", [*GAUSSIAN, "logistic"])
def test_a_student_who_rounds_as_told_passes(kind):
    for seed in SEEDS:
        r = key(kind, seed).result
        assert "Keep 4 decimal places in your working" in prose(exercise(kind, seed))
        given = solve_logistic(r, r4) if kind == "logistic" else rounding_gaussian(r)
        for answer, part in zip(given, r["parts"][-len(given) :]):
            answer = answer if isinstance(answer, str) else round(answer, 3)
            assert answer == pytest.approx(part["answer"], abs=part["tolerance"]), (seed, part)


@pytest.mark.parametrize("kind", sweep(["lda"], GAUSSIAN))
def test_the_priors_are_unequal_and_often_decide(kind):
    decided = []
    for seed in range(sweep(40, 100)):
        r = key(kind, seed).result
        first, second = groups(r)
        assert len(first) != len(second) and min(map(min, r["X"])) > 0
        equal = oracle.fit(r["model"], r["X"], r["y"], priors=[0.5, 0.5])
        decided.append(equal.predict(r["at"]) != r["prediction"])
    assert 0.25 <= mean(decided) <= 0.6


@pytest.mark.parametrize("kind", sweep([k for k in KINDS if k not in GAUSSIAN], KINDS))
def test_a_class_of_60_has_55_keys(kind):
    for start in range(0, sweep(60, 300), 60):
        papers = [drawn(kind, seed) for seed in range(start, start + 60)]
        assert len({tuple(part.answer for part in paper.parts) for paper in papers}) >= 55


def test_the_pooled_variance_varies():
    assert len({key("lda", seed).result["parts"][1]["answer"] for seed in range(40)}) >= 5


def test_several_kinds_make_one_sheet_whose_key_has_the_same_numbers(run):
    for answers in False, True:
        sheet = exercise("lda, KNN,cv", 1, answers)
        headings = re.findall(r"(?m)^\d.*", str(sheet))
        assert headings == ["1. Question: LDA", "2. Question: KNN", "3. Question: cross-validation"]
        alone = [exercise(kind, 1, answers).result for kind in ("lda", "knn", "cv")]
        assert [{**r, "seed": 1} for r in sheet.result["exercises"]] == alone
    assert run("exercise", "lda,knn,cv", "--seed", 1, "--answers").out == f"{sheet}\n"


def test_no_page_break_falls_inside_a_question(tmp_path):
    """TeX logs the page of each question's heading, and that of each of its parts."""
    need(shutil.which("pdflatex"), "needs pdflatex")
    text = exercise(",".join(KINDS), 1).latex()
    marks = r"(?m)^\\subsection.*|^\([a-h]\).*"
    text = re.sub(marks, lambda m: m[0] + rf"\write16{{at {m[0][1]} \thepage}}", text)
    (tmp_path / "all.tex").write_text(text)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, text=True)
    questions = re.split(r"(?m)^(?=at s )", log)[1:]
    pages = [set(re.findall(r"(?m)^at \w (\d+)", question)) for question in questions]
    assert list(map(len, pages)) == [1] * len(KINDS) and pages[0] != pages[-1]


def test_the_votes_vary():
    assert len({key("knn", seed).result["probabilities"][1] for seed in range(40)}) == 6


def test_a_boundary_outside_the_data_is_called_so():
    for seed in SEEDS:
        r = key("qda", seed).result
        points = oracle.fit("qda", r["X"], r["y"]).crossings(*r["classes"])
        is_outside = any(not min(r["X"])[0] <= point <= max(r["X"])[0] for point in points)
        assert ("outside the data" in prose(key("qda", seed))) == is_outside


@pytest.mark.parametrize("kind", KINDS)
def test_the_question_states_its_numbers_and_parts_but_no_answer(kind):
    question, r = exercise(kind, 7), key(kind, 7).result
    numbers = {"exercise", "seed", "params", "predictors", "X", "y", "at", "folds"}
    assert question.result == {name: r[name] for name in numbers}
    assert all(f"({p['label']}) {p['question']}" in prose(question) for p in r["parts"])
    [step] = question.to_dict()["steps"]
    assert "line" not in [block["kind"] for block in step["blocks"]]
    if r["y"]:
        strips = [block["rows"] for block in step["blocks"] if block["kind"] == "table"]
        shown = [[cell for piece in row for cell in piece[1:]] for row in zip(*strips)]
        shown = shown[1 : 2 + len(r["predictors"])]
        assert [list(map(float, row)) for row in zip(*shown[:-1])] == r["X"]
        assert shown[-1] == list(map(str, r["y"]))


@pytest.mark.parametrize("kind", KINDS)
def test_a_key_fits_one_page(kind, tmp_path):
    need(shutil.which("pdflatex"), "needs pdflatex")
    seeds, start, end = range(sweep(2, 100)), "\\begin{document}", "\\end{document}"
    bodies = [key(kind, seed).latex().split(start)[1].removesuffix(end) for seed in seeds]
    preamble = key(kind, 0).latex().split(start)[0]
    (tmp_path / "keys.tex").write_text(preamble + start + "\\clearpage".join(bodies) + end)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "keys.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert f"({len(seeds)} pages" in log and "Overfull" not in log


@pytest.mark.parametrize(
    ("kind", "numbers"),
    [
        ("bayes", [[4], [3], [2], [2]]),
        ("lda", [[9], [7], [9], [8]]),
        ("lda2", [[6, 3], [6, 8], [10, 6], [5, 10]]),
        ("qda", [[10], [16], [8], [9]]),
        ("knn", [[6, 2], [1, 2], [8, 9], [5, 7], 5]),
        ("logistic", [[6, 7], [-8.73, 0.43, 0.73], 0.7]),
        ("threshold", [[0.89], [0.08], [0.26], [], 0.7]),
        ("cv", [[1], [6], [7], [], 1]),
    ],
)
def test_a_seed_keeps_its_sheet(kind, numbers):
    """Lecturers hand these out, so no version of Python may move them."""
    r = exercise(kind, 2024).result
    assert [*r["X"][:3], r["at"], *r["params"].values()] == numbers


def test_the_command(run):
    words = ["exercise", "LDA", "--seed", 3]
    assert run(*words).out == f"{exercise('lda', 3)}\n"
    assert run(*words, "--answers").out == f"{key('lda', 3)}\n"
    assert run(*words, "--markdown").out.startswith("## Exercise: LDA (sheet 3)\n")
    assert run(*words, "--tex") == run(*words, "--latex")
    assert run(*words, "--tex").out.endswith("\\end{document}\n")
    assert json.loads(run(*words, "--json").out)["seed"] == 3
    prior = json.loads(run(*words, "--json", "--answers").out)["parts"][0]
    assert (prior["label"], prior["tolerance"]) == ("a", 0.005) and 0 < prior["answer"] < 1
    assert "choose one of" in run(*words, "--json", "--latex").err


def test_bad_input():
    refused("bad-parameter", "'bayes'", exercise, "baeys")
    refused("bad-parameter", "0 or more", exercise, "lda", -1)  # Random(-1) is Random(1)
    refused("bad-parameter", "whole number", exercise, "lda", "Ann")
