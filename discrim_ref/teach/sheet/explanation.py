"""The result of every `explain` call, and of `exercise`."""

from __future__ import annotations

from collections.abc import Sequence
from types import ModuleType
from typing import Any

from ...blocks import Block
from . import latex, markdown, plain
from .steps import Item, Line, Step


class Explanation:
    """Prints as plain text, and shows as Markdown in a notebook. `result` holds the outcome."""

    def __init__(self, title: str, steps: Sequence[Step], result: dict[str, Any]) -> None:
        self.title, self.steps, self.result = title, list(steps), result

    def __repr__(self) -> str:
        return self._written(plain)

    def markdown(self) -> str:
        """Markdown, with the formulas in LaTeX."""
        return self._written(markdown)

    _repr_markdown_ = markdown

    def latex(self) -> str:
        """A complete LaTeX document, in ASCII."""
        return self._written(latex) + "\n\n\\end{document}"

    def _written(self, writer: ModuleType) -> str:
        sections = [writer.section(number, step) for number, step in enumerate(self.steps, 1)]
        return "\n\n".join([writer.heading(self.title), *sections])

    def to_dict(self) -> dict[str, Any]:
        """The result and the steps as lists and dictionaries, with every name in full."""
        return {"title": self.title, **self.result, "steps": list(map(step_dict, self.steps))}


def step_dict(step: Step) -> dict[str, Any]:
    return {
        "title": step.title,
        "formulas": [{"text": f, "latex": latex.latex(f)} for f in step.formulas],
        "blocks": list(map(block_dict, step.blocks)),
        "functions": step.function_names(),
    }


def block_dict(block: Item) -> dict[str, Any]:
    if isinstance(block, Line):
        return {"kind": "line", **block._asdict()}
    if isinstance(block, Block):
        return {"kind": "table", "rows": [list(map(str, row)) for row in block.rows]}
    return {"kind": "remark", "text": block.text()}
