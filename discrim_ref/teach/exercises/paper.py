"""A question being written: its lettered parts, each with its working and its one answer."""

from __future__ import annotations

from math import ceil
from string import ascii_lowercase
from typing import Any, NamedTuple

from ...maths import probability
from ...maths.arithmetic import Number, Vector
from ..sheet.steps import Remark, Sheet, Step
from .problem import Problem

PRECISION = "Keep 4 decimal places in your working, and give each answer to 3 decimal places."
TOLERANCE = 0.005  # The kinds draw numbers for which that rounding stays within this.
MAX_ACROSS = 10  # rows of data side by side; a longer table is cut into equal strips


class Part(NamedTuple):
    label: str
    question: str
    answer: float | str  # a number, or the name of a class
    tolerance: float


class Paper:
    """`state` sets the problem. Each part has an `ask`, any working in `key`, and an answer."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.statement, self.key = Sheet(), Sheet()
        self.key.step("Answers")
        self.question = ""  # of the part that is being written
        self.parts: list[Part] = []
        self.outcome: dict[str, Any] = {}  # for `result`, beside the parts

    def state(self, task: str, *formulas: str, target: str = "") -> None:
        """The table, on its side to save paper, and what to do with it."""
        problem, sheet = self.problem, self.statement
        sheet.step("Question", *formulas)
        if problem.y:
            rows: list[list[object]] = [["row", *range(1, len(problem.y) + 1)]]
            rows += [[name, *column] for name, column in zip(problem.predictors, zip(*problem.X))]
            rows.append([target or problem.story.target, *problem.y])
            if problem.folds:
                rows.append(["fold", *problem.folds])
            width = ceil(len(problem.y) / ceil(len(problem.y) / MAX_ACROSS))
            for start in range(1, len(problem.y) + 1, width):
                sheet.full_table([[row[0], *row[start : start + width]] for row in rows])
            task = f"The table describes {len(problem.y)} {problem.story.thing}s. {task}"
        sheet.say(f"{task} {PRECISION}")

    def ask(self, question: str) -> None:
        self.question = question
        self.key.say(f"({ascii_lowercase[len(self.parts)]}) {question}")

    def record(self, answer: float | str, tolerance: float) -> None:
        label = ascii_lowercase[len(self.parts)]
        self.parts.append(Part(label, self.question, answer, tolerance))

    def answer(self, symbol: str, working: str, value: Number) -> None:
        self.key.line(symbol, working, value)
        self.record(round(float(value), 6), TOLERANCE)

    def answer_count(self, symbol: str, count: int) -> None:
        self.key.line(symbol, "", count)
        self.record(count, 0)

    def ask_for_class(self, posteriors: Vector, threshold: Number = None) -> None:
        """The part that ends a classification: by the larger posterior, or by a cut-off."""
        classes = self.problem.story.classes
        if threshold is None:
            prediction = classes[probability.bayes_classifier(posteriors)]
        else:
            prediction = classes[1] if posteriors[1] > threshold else classes[0]
        cut_off = 0.5 if threshold is None else float(threshold)
        side = "above" if prediction == classes[1] else "below"
        self.ask("Which class is predicted?")
        self.key.say(f"The probability of {classes[1]} is {side} {cut_off}, so: {prediction}.")
        self.record(prediction, 0)
        self.outcome.update(
            prediction=prediction,
            classes=list(classes),
            probabilities=list(map(float, posteriors)),
            threshold=None if threshold is None else cut_off,
            positive=classes[1],
        )

    def step(self, title: str, answers: bool) -> Step:
        """The statement, and then the parts: alone, or each followed by its working."""
        [statement], [key] = self.statement.steps, self.key.steps
        questions = [Remark(f"({part.label}) {part.question}", []) for part in self.parts]
        blocks = [*statement.blocks, *(key.blocks if answers else questions)]
        return statement._replace(title=title, blocks=blocks, on_one_page=True)
