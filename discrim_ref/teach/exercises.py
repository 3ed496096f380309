"""Questions to work by hand, with `explain`'s working as their answers.

Each kind draws small whole numbers at random, and rejects them (by returning None) until they make
a good question: easy to calculate, without a tie, and with an answer that is not obvious.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any, NamedTuple, TypeVar

from ..inputs import parameters
from ..inputs.frame import Frame
from ..maths import knn, lda, qda
from ..maths.estimates import by_class, mean, variances
from ..maths.exact import as_written, long_decimals
from ..models import model_class
from .explain import Explanation, explain, explain_cv
from .sheet.steps import Sheet

T = TypeVar("T")


class Story(NamedTuple):
    things: str
    columns: tuple[str, str]
    target: str
    classes: tuple[str, str]


STORIES = [
    Story("students", ("hours", "quizzes"), "result", ("fail", "pass")),
    Story("customers", ("visits", "items"), "outcome", ("lost", "loyal")),
    Story("seedlings", ("height", "leaves"), "site", ("shade", "sun")),
    Story("emails", ("links", "images"), "kind", ("genuine", "spam")),
    Story("machines", ("age", "repairs"), "state", ("sound", "worn")),
]


class Dice:
    """Draws through `random()`, the one method whose results Python keeps in every version."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed).random

    def integer(self, least: int, most: int) -> int:
        return least + int(self.random() * (most - least + 1))

    def integers(self, n: int, least: int, most: int) -> list[int]:
        return [self.integer(least, most) for _ in range(n)]

    def shuffled(self, values: Sequence[T]) -> list[T]:
        return sorted(values, key=lambda _: self.random())


class Problem(NamedTuple):
    """A table, the model to fit to it, and either a new row or each row's fold."""

    model: str
    params: dict[str, Any]
    X: list[list[int]]
    y: list[Any]
    task: str
    parts: Sequence[str]
    at: Sequence[int] = ()
    folds: Sequence[int] = ()


def exercise(model: str, seed: int = 0, answers: bool = False) -> Explanation:
    """A question on "bayes", "lda", "qda", "knn" or "cv". A seed gives the same sheet everywhere.

    >>> sheet = exercise("knn", seed=1, answers=True)
    >>> sheet.steps[0].title, sheet.steps[-1].title
    ('Question', 'Decision')
    """
    name = "bayes" if model == "counting" else model
    parameters.one_of("exercise", name, list(KINDS))
    (title, draw), dice = KINDS[name], Dice(parameters.whole("seed", seed, least=0))
    story, problem = STORIES[dice.integer(0, len(STORIES) - 1)], None
    with long_decimals():
        while problem is None:
            problem = draw(dice, story)
    names = story.columns[: len(problem.X[0])]
    sheet = question(problem, story, names)
    result = {"exercise": name, "seed": seed, "params": problem.params, "predictors": list(names)}
    result.update(X=problem.X, y=problem.y, at=list(problem.at), folds=list(problem.folds))
    title = f"Exercise: {title} (sheet {seed})"
    if not answers:
        return Explanation(title, sheet.steps, result)
    worked = solution(problem, names)
    steps = worked.steps[1:] if problem.at else worked.steps  # the question states the new row
    return Explanation(f"{title}, with answers", sheet.steps + steps, {**worked.result, **result})


def question(problem: Problem, story: Story, names: Sequence[str]) -> Sheet:
    sheet, n = Sheet(), len(problem.y)
    target = story.columns[1] if problem.folds else story.target
    new = " and ".join(f"{name} = {value}" for name, value in zip(names, problem.at))
    sheet.step("Question")
    sheet.say(f"The table describes {n} {story.things}.")
    columns = [range(1, n + 1), *zip(*problem.X), problem.y]
    if problem.folds:
        columns.append(problem.folds)
    sheet.full_table([["row", *names, target, "fold"][: len(columns)], *zip(*columns)])
    words = {"new": new, "x": names[0], "y": target, **problem.params}
    sheet.say(problem.task.format(**words))
    for letter, part in zip("abcdef", problem.parts):
        sheet.say(f"({letter}) {part.format(**words)}")
    return sheet


def solution(problem: Problem, names: Sequence[str]) -> Explanation:
    model = model_class(problem.model)(**problem.params)
    X = Frame([list(map(float, column)) for column in zip(*problem.X)], names)
    rows = range(1, len(X) + 1)
    if problem.folds:
        return explain_cv(model, X, problem.y, problem.folds, metric="mse", lines=rows, exact=True)
    return explain(model, X, problem.y, problem.at, lines=rows, exact=True)


def labels(dice: Dice, story: Story, least: int, most: int) -> list[str]:
    """Each class from `least` to `most` times, in random order."""
    return dice.shuffled([c for c in story.classes for _ in range(dice.integer(least, most))])


def bayes(dice: Dice, story: Story) -> Problem | None:
    y = labels(dice, story, 4, 8)
    values, x = dice.integers(len(y), 1, 4), dice.integer(1, 4)
    (n_a, m_a), (n_b, m_b) = (
        (y.count(c), list(zip(y, values)).count((c, x))) for c in story.classes
    )
    if len(y) > 12 or n_a == n_b or m_a == m_b or m_a * n_b == m_b * n_a:
        return None
    if not (0 < m_a < n_a and 0 < m_b < n_b):
        return None
    parts = [
        "Find the prior probability of each class.",
        "Find the probability of {new} within each class.",
        "Use Bayes' rule to find the posterior probability of each class.",
        "Which class does the Bayes classifier predict, and how likely is it to be wrong?",
    ]
    task = "A new one has {new}. Estimate each probability by counting rows, and keep fractions."
    return Problem("counting", {}, [[v] for v in values], y, task, parts, at=[x])


def normal_class(dice: Dice, n: int) -> list[int]:
    """Values with a whole mean, and a whole variance from 1 to 10."""
    while True:
        centre, gaps = dice.integer(5, 20), dice.integers(n - 1, -4, 4)
        gaps.append(-sum(gaps))
        variance, remainder = divmod(sum(gap * gap for gap in gaps), n - 1)
        if not remainder and 1 <= variance <= 10 and abs(gaps[-1]) <= 4:
            return [centre + gap for gap in gaps]


def discriminant(dice: Dice, story: Story, method: Any) -> Problem | None:
    y = labels(dice, story, 3, 5)
    values = {c: normal_class(dice, y.count(c)) for c in story.classes}
    X = [[values[label].pop()] for label in y]
    groups = by_class(as_written(X), y).values()
    [a], [b] = map(mean, groups)
    [s2_a], [s2_b] = map(variances, groups)
    if not 3 <= b - a <= 7 or s2_a == s2_b:
        return None
    x, fit = dice.integer(int(a) + 1, int(b) - 1), method.fit(as_written(X), y)
    if method is lda and fit.covariance[0][0].denominator > 2:
        return None
    if not Fraction(55, 100) < max(method.posteriors(fit, [Fraction(x)])) < Fraction(95, 100):
        return None
    parts = [
        "Estimate each class's prior, mean and sample variance.",
        "Find each class's discriminant score at {new}, with natural logarithms.",
        "Turn the scores into posterior probabilities, and say which class is predicted.",
    ]
    if method is lda:
        parts = [parts[0], "Pool the two variances.", *parts[1:], "Find the decision boundary."]
    else:
        parts.append("Find the two points at which the classes score the same.")
    how = "linear" if method is lda else "quadratic"
    task = f"A new one has {{new}}. Classify it by {how} discriminant analysis."
    return Problem("lda" if method is lda else "qda", {}, X, y, task, parts, at=[x])


def neighbours(dice: Dice, story: Story) -> Problem | None:
    y, k = labels(dice, story, 3, 4), 3
    X, at = [dice.integers(2, 1, 9) for _ in y], dice.integers(2, 3, 7)
    d2 = [knn.squared_distance(row, at) for row in X]
    if 0 in d2 or len(set(d2)) < len(d2) or 1 in knn.vote(y, knn.shares(d2, k)).values():
        return None
    parts = [
        "Find its Euclidean distance from each row.",
        "Which rows are its {k} nearest neighbours?",
        "Estimate the probability of each class, and say which class is predicted.",
    ]
    task = "A new one has {new}. Classify it by its k = {k} nearest neighbours."
    return Problem("knn", {"k": k}, X, y, task, parts, at=at)


def validation(dice: Dice, story: Story) -> Problem | None:
    x, folds = sorted(dice.integers(6, 1, 20)), dice.shuffled([1, 2, 3] * 2)
    y = [x_i // 2 + dice.integer(1, 6) for x_i in x]
    gaps = [[abs(x_i - other) for other, g in zip(x, folds) if g != f] for x_i, f in zip(x, folds)]
    if len(set(x)) < len(x) or any(a == b for row in gaps for a, b in combinations(row, 2)):
        return None
    if len(set(y)) < len(y):
        return None
    parts = [
        "For each fold, list the rows that the model is fitted to.",
        "Predict each row's {y} from the nearest row outside its own fold.",
        "Find the mean squared error of each fold.",
        "Find the mean of the three, and its standard error.",
    ]
    task = "Assess KNN regression of {y} on {x}, with k = 1, by cross-validation on these 3 folds."
    return Problem("knn-regression", {"k": 1}, [[x_i] for x_i in x], y, task, parts, folds=folds)


KINDS: dict[str, tuple[str, Callable[[Dice, Story], Problem | None]]] = {
    "bayes": ("Bayes' rule", bayes),
    "lda": ("LDA", lambda dice, story: discriminant(dice, story, lda)),
    "qda": ("QDA", lambda dice, story: discriminant(dice, story, qda)),
    "knn": ("KNN", neighbours),
    "cv": ("cross-validation", validation),
}
