"""The limits of code whose formulas are right. They have no forms, and so no exact answers."""

from __future__ import annotations

from .mistake import Mistake

MISTAKES = [
    Mistake(
        "two-classes-only", "1.2", "",
        "right with two classes; wrong with three or more",
        "With more classes, it crashes or predicts only two of them.",
        "Give every class a score, and take the largest.",
    ),
    Mistake(
        "needs-two-columns", "1.1", "",
        "right with two or more columns; crashes with one",
        "Array libraries often turn one column into a vector, and its covariance into a number.",
        "Keep each matrix two-dimensional, even if it is 1 by 1.",
    ),
    Mistake(
        "needs-two-queries", "1.1", "",
        "right with several new rows; crashes or gives a wrong shape with one",
        "Array libraries often drop the axis of a single row.",
        "Keep an axis for the rows, even if there is only one.",
    ),
    Mistake(
        "not-converged", "5.1", "",
        "the gradient is right, but the descent does not reach the minimum",
        "It finds the right slopes when the columns' units suit its learning rate, and only then.",
        "Take more steps or a larger rate (smaller, if it overflows), or use Newton's method.",
    ),
]  # fmt: skip
