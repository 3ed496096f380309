"""The kinds of exercise, and the way from a seed to a finished sheet."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from ...errors import DiscrimError
from ...inputs import parameters
from ...maths import lda, qda
from ...maths.exact import long_decimals
from ..sheet.explanation import Explanation
from . import bayes, discriminant, logistic, neighbours, threshold, two_predictors, validation
from .paper import Paper
from .problem import STORIES, Dice, Problem, Story


class Kind(NamedTuple):
    title: str
    model: str | None
    draw: Callable[[Dice, Story], Problem]
    write: Callable[[Paper], None]


KINDS = {
    "bayes": Kind("Bayes' rule", "counting", bayes.draw, bayes.write),
    "lda": Kind("LDA", "lda", partial(discriminant.draw, lda), discriminant.write_lda),
    "lda2": Kind("LDA with two predictors", "lda", two_predictors.draw, two_predictors.write),
    "qda": Kind("QDA", "qda", partial(discriminant.draw, qda), discriminant.write_qda),
    "knn": Kind("KNN", "knn", neighbours.draw, neighbours.write),
    "logistic": Kind("logistic regression", "logistic", logistic.draw, logistic.write),
    "threshold": Kind("a confusion matrix", None, threshold.draw, threshold.write),
    "cv": Kind("cross-validation", "knn-regression", validation.draw, validation.write),
}


def exercise(model: str, seed: int = 0, answers: bool = False) -> Explanation:
    """A question on "bayes", "lda", "lda2", "qda", "knn", "logistic", "threshold" or "cv".

    Several kinds, as in "lda,knn", give a question each. A seed gives the same sheet anywhere.

    >>> sheet = exercise("knn", seed=1, answers=True)
    >>> [part["label"] for part in sheet.result["parts"]]
    ['a', 'b', 'c', 'd']
    >>> [step.title for step in exercise("lda,knn").steps]
    ['Question: LDA', 'Question: KNN']
    """
    names, seed = kinds_named(model), parameters.whole("seed", seed, least=0)
    papers = {name: drawn(name, seed) for name in names}
    if len(names) > 1:
        return sheet_of(f"Exercises (sheet {seed})", papers, answers, seed=seed)
    [(name, paper)] = papers.items()
    sheet = sheet_of(f"Exercise: {KINDS[name].title} (sheet {seed})", papers, answers)
    return Explanation(sheet.title, sheet.steps, {**result(name, paper, answers), "seed": seed})


def sheet_of(title: str, papers: Mapping[str, Paper], answers: bool, **about: Any) -> Explanation:
    """One numbered question for each paper. `about` goes into the result, beside them."""
    steps = [papers[name].step(f"Question: {KINDS[name].title}", answers) for name in papers]
    results = [result(name, paper, answers) for name, paper in papers.items()]
    title = f"{title}, with answers" if answers else title
    return Explanation(title, steps, {**about, "exercises": results})


def kinds_named(models: str) -> list[str]:
    names = [name.strip() for name in str(models).lower().split(",")]
    names = ["bayes" if name == "counting" else name for name in names]
    for name in names:
        parameters.one_of("exercise", name, list(KINDS))
    if len(set(names)) < len(names):
        raise DiscrimError("bad-parameter", "name each kind of exercise once")
    return names


def drawn(name: str, seed: int) -> Paper:
    kind, dice = KINDS[name], Dice(seed)
    with long_decimals():
        paper = Paper(kind.draw(dice, dice.choice(STORIES)))
        kind.write(paper)
    return paper


def result(name: str, paper: Paper, answers: bool) -> dict[str, Any]:
    """The question's numbers and, if they are wanted, the answers. The seed is not among them."""
    problem = paper.problem
    found = {
        "exercise": name,
        "params": dict(problem.params),
        "predictors": list(problem.predictors),
        "X": list(map(list, problem.X)),
        "y": list(problem.y),
        "at": list(problem.at),
        "folds": list(problem.folds),
    }
    if answers:
        parts = [part._asdict() for part in paper.parts]
        return {**found, "model": KINDS[name].model, **paper.outcome, "parts": parts}
    return found
