"""Exercises. Each sheet is solved again here, from its table, with no code of the package's."""

import json
import math
from fractions import Fraction
from statistics import mean, variance

import pytest

from discrim_ref.teach.exercises import KINDS, exercise
from tests.needs import sweep
from tests.support import refused
from tests.teach.test_explain_text import check, prose, table, values

SEEDS, ANSWERED = sweep((range(12), range(3)), (range(120), range(15)))


def by_class(sheet):
    rows = table(sheet, "Question")[1:]
    return {c: [Fraction(r[1]) for r in rows if r[2] == c] for c in sorted({r[2] for r in rows})}


def solve_bayes(sheet):
    matches = [column.count(sheet.result["at"][0]) for column in by_class(sheet).values()]
    assert all(matches) and matches[0] != matches[1]
    return [m / sum(matches) for m in matches]


def solve_normal(sheet):
    (x,), groups = sheet.result["at"], list(by_class(sheet).values())
    spreads = list(map(variance, groups))
    assert all(v.denominator == 1 for v in [*spreads, *map(mean, groups)])
    if sheet.result["exercise"] == "lda":
        pooled = sum((len(g) - 1) * variance(g) for g in groups) / (sum(map(len, groups)) - 2)
        assert pooled.denominator <= 2
        spreads = [pooled] * 2
    joint = [
        len(g) * math.exp(-((x - mean(g)) ** 2) / (2 * v)) / math.sqrt(v)
        for g, v in zip(groups, spreads)
    ]
    assert 0.55 < max(joint) / sum(joint) < 0.95
    return [p / sum(joint) for p in joint]


def solve_knn(sheet):
    rows, (a, b) = table(sheet, "Question")[1:], sheet.result["at"]
    ranked = sorted(((int(r[1]) - a) ** 2 + (int(r[2]) - b) ** 2, r[3]) for r in rows)
    assert len(dict(ranked)) == len(rows) and ranked[0][0] > 0
    votes = [label for _, label in ranked[:3]]
    assert len(set(votes)) == 2
    return [votes.count(label) / 3 for label in sorted(set(votes))]


def solve_cv(sheet):
    rows = [list(map(int, row[1:])) for row in table(sheet, "Question")[1:]]
    errors = {1: [], 2: [], 3: []}
    for x, y, fold in rows:
        (first, guess), (second, _), *_ = sorted((abs(x - u), v) for u, v, f in rows if f != fold)
        assert first < second
        errors[fold].append((y - guess) ** 2)
    return list(map(mean, errors.values()))


SOLVERS = dict(zip(KINDS, [solve_bayes, solve_normal, solve_normal, solve_knn, solve_cv]))


@pytest.mark.parametrize("kind", KINDS)
def test_every_sheet_is_tidy_has_no_tie_and_is_its_own(kind):
    tables = set()
    for seed in SEEDS:
        sheet = exercise(kind, seed, answers=seed in ANSWERED)
        rows, expected = table(sheet, "Question")[1:], SOLVERS[kind](sheet)
        assert len(rows) <= 12 and all(0 < int(c) < 25 for r in rows for c in r if not c.isalpha())
        tables.add(str(rows))
        if seed in ANSWERED:
            found = check(sheet).result["scores" if kind == "cv" else "probabilities"]
            assert found == pytest.approx(expected) and " tie" not in prose(sheet)
            if kind in ("lda", "qda"):
                assert len(values(sheet, "Boundary", "x")) == 1 + (kind == "qda")
    assert len(tables) == len(SEEDS)


@pytest.mark.parametrize("kind", KINDS)
def test_the_answers_follow_the_same_question_and_are_kept_from_it(kind):
    question, answered = exercise(kind, 7), exercise(kind, 7, answers=True)
    assert question.steps == answered.steps[:1] and len(answered.steps) > 4
    assert not {"prediction", "probabilities", "scores", "mean"} & set(question.to_dict())


@pytest.mark.parametrize(
    ("kind", "first_rows"),
    [
        ("bayes", "1,shade 1,sun 1,sun 4,sun"),
        ("lda", "14,shade 17,shade 11,shade 14,shade"),
        ("qda", "18,sun 11,shade 19,sun 12,sun"),
        ("knn", "5,7,sun 9,9,sun 9,5,sun 4,1,shade"),
        ("cv", "4,4,3 10,7,1 13,10,3 15,13,1"),
    ],
)
def test_a_seed_keeps_its_sheet(kind, first_rows):
    """Lecturers have handed these out, so no version of this package or of Python may move them."""
    rows = table(exercise(kind, 2024), "Question")[1:]
    assert " ".join(",".join(row[1:]) for row in rows[:4]) == first_rows


def test_the_command(run):
    words = ["exercise", "LDA", "--seed", 3]
    assert run(*words).out == f"{exercise('lda', 3)}\n"
    assert "Predict" in run(*words, "--answers").out
    assert run(*words, "--markdown").out.startswith("## Exercise: LDA (sheet 3)\n")
    assert run(*words, "--tex") == run(*words, "--latex")
    assert run(*words, "--tex").out.endswith("\\end{document}\n")
    assert json.loads(run(*words, "--json").out)["seed"] == 3
    assert "choose one of" in run(*words, "--json", "--latex").err


def test_bad_input():
    refused("bad-parameter", "'bayes'", exercise, "baeys")
    refused("bad-parameter", "0 or more", exercise, "lda", -1)  # Random(-1) is Random(1)
    refused("bad-parameter", "whole number", exercise, "lda", "Ann")
