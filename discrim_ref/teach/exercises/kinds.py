"""The kinds of exercise, and the way from a seed to a finished sheet."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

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

    A seed gives the same sheet everywhere.

    >>> sheet = exercise("knn", seed=1, answers=True)
    >>> [step.title for step in sheet.steps], [part["label"] for part in sheet.result["parts"]]
    (['Question', 'Answers'], ['a', 'b', 'c', 'd'])
    """
    name, seed = kind_named(model), parameters.whole("seed", seed, least=0)
    paper = drawn(name, seed)
    title = f"Exercise: {KINDS[name].title} (sheet {seed})"
    if answers:
        title += ", with answers"
    return Explanation(title, paper.steps(answers), {**result(name, paper, answers), "seed": seed})


def kind_named(model: str) -> str:
    name = "bayes" if model == "counting" else model
    parameters.one_of("exercise", name, list(KINDS))
    return name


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
