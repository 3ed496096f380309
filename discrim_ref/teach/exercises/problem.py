"""What is drawn at random: a story, and the numbers of one question about it.

A kind draws small numbers until they make a good question. It judges them in exact arithmetic, so
that every machine accepts the same ones.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
# The numbers of rows for a question whose answers are counts. With fewer, students share keys.
LONG_TABLE = range(10, 25)


class Story(NamedTuple):
    thing: str  # what one row is; an s makes the plural
    columns: tuple[str, str]
    target: str
    classes: tuple[str, str]  # in sorted order; the second is the positive one


STORIES = [
    Story("student", ("hours", "quizzes"), "result", ("fail", "pass")),
    Story("customer", ("visits", "items"), "outcome", ("lost", "loyal")),
    Story("seedling", ("height", "leaves"), "site", ("shade", "sun")),
    Story("email", ("links", "images"), "kind", ("genuine", "spam")),
    Story("machine", ("age", "repairs"), "state", ("sound", "worn")),
]


class Problem(NamedTuple):
    """All the numbers that a question states."""

    story: Story
    predictors: Sequence[str]
    X: Sequence[Sequence[float]] = ()
    y: Sequence[Any] = ()
    at: Sequence[int] = ()  # the new row
    folds: Sequence[int] = ()
    params: Mapping[str, Any] = {}

    def new_values(self) -> str:
        return " and ".join(f"{name} = {value}" for name, value in zip(self.predictors, self.at))

    def new_row(self) -> str:
        return f"A new {self.story.thing} has {self.new_values()}."


class Dice:
    """Draws through `random()`, the one method whose results Python keeps in every version."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed).random

    def integer(self, least: int, most: int) -> int:
        return least + int(self.random() * (most - least + 1))

    def integers(self, n: int, least: int, most: int) -> list[int]:
        return [self.integer(least, most) for _ in range(n)]

    def choice(self, values: Sequence[T]) -> T:
        return values[self.integer(0, len(values) - 1)]

    def shuffled(self, values: Sequence[T]) -> list[T]:
        return sorted(values, key=lambda _: self.random())

    def labels(self, story: Story, sizes: Sequence[int]) -> list[str]:
        """Two classes of these sizes, either way round, in random order."""
        sizes = self.shuffled(sizes)
        return self.shuffled([c for c, n_k in zip(story.classes, sizes) for _ in range(n_k)])

    def deviations(self, n: int, most: int) -> list[int]:
        """Whole numbers that sum to 0, so that the mean of a class is whole too."""
        while True:
            gaps = self.integers(n - 1, -most, most)
            if abs(sum(gaps)) <= most:
                return [*gaps, -sum(gaps)]
