"""Why a figure printed in the lectures differs from ours. docs/errata.md has the whole list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...data.bundled import load_dataset
from .question import Question
from .steps import Remark, Step


class Slide(NamedTuple):
    """A lecture's example, and a note for some of its steps, by their titles."""

    data: str
    models: Sequence[str]
    params: Mapping[str, Any]
    at: Sequence[float] | None  # None if the lecture only estimates
    notes: Mapping[str, str]


USUAL = {"unbiased": True}
CARS = {
    "Class means": "prints 28.2 and 17.8, rounded to one decimal",
    "Class variances": "prints 5.4 and 4.3, rounded to one decimal",
    "Pooled variance": "prints 4.988, because it pools the rounded variances",
    "Prior times density": "prints 0.145 and 0.00015, because it leaves out the factor 1/sigma",
    "Discriminant scores": "prints 66.8 and 60.1, because it starts from rounded estimates",
}
IRIS = {"Class means": "prints other means, because it uses the 75 rows of iris_train"}
FUEL = {"Average": "prints 38.8, rounded to one decimal"}
SLIDES = [
    Slide("cars", ["lda"], USUAL, [26], CARS),
    Slide("iris", ["lda", "qda"], USUAL, None, IRIS),
    Slide("fuel", ["knn-regression"], {"k": 4, "standardize": False}, [30], FUEL),
]


def with_slide_notes(q: Question, steps: Sequence[Step]) -> list[Step]:
    notes = next((slide.notes for slide in SLIDES if is_example(q, slide)), {})
    return [
        step._replace(blocks=[*step.blocks, Remark(f"The slide {notes[step.title]}.")])
        if step.title in notes
        else step
        for step in steps
    ]


def is_example(q: Question, slide: Slide) -> bool:
    """Whether the model, the query and the rows, in any order, are the slide's own."""
    if q.rows is None or q.model.name not in slide.models or slide.at not in (None, q.x):
        return False
    if any(q.model.params_[name] != value for name, value in slide.params.items()):
        return False
    data = load_dataset(slide.data)
    if len(data.y) != len(q.y) or hasattr(q.model, "given_priors_"):
        return False
    return Counter(zip(*data.X.columns, data.y)) == Counter(zip(*q.rows.columns, q.y))
