"""An explanation as Markdown, with its formulas in LaTeX between dollar signs."""

from __future__ import annotations

import re

from ...blocks import Block
from .latex import latex
from .steps import Item, Line, SheetText, Step, short_name

NOT_MARKUP = re.compile(r"(?!.*www\.)[^\W_]+(?:(?:[-_.=/ ]|, )[^\W_]+)*[,;]?", re.IGNORECASE)


def heading(title: str) -> str:
    return "## " + re.sub(r"[][\\`*_<&$~]", r"\\\g<0>", title)


def section(number: int, step: Step) -> str:
    parts = [f"### {number}. {step.title}", *[f"$$\n{formula(f)}\n$$" for f in step.formulas]]
    parts += map(paragraph, step.blocks)
    if step.functions:
        parts.append(f"Computed by {', '.join(f'`{name}`' for name in step.function_names())}.")
    return "\n\n".join(parts)


def paragraph(block: Item) -> str:
    if isinstance(block, Line):
        label = "" if block.label is None else f"{literal(block.label)}: "
        return rf"- {label}$\displaystyle {formula(' = '.join(block.sides()))}$"
    if isinstance(block, Block):
        header, *rows = [[literal(c).replace("|", r"\|") for c in row] for row in block.rows]
        rule = ["---" if j < block.left else "--:" for j in range(len(header))]
        return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
    return block.text(literal)


def formula(notation: str) -> str:
    r"""LaTeX that is safe on GitHub, which reads Markdown even inside a formula.

    There a _ after a brace would open emphasis, unless a space follows it.

    >>> print(formula("yhat_i - y_i"))
    \hat{y}_ {i} - y_{i}
    """
    return re.sub(r"(?<=\W)_", "_ ", latex(notation))


def literal(name: object) -> str:
    """A name as it is or, if it could be taken for markup, as code, which even MathJax skips.

    >>> literal("Sepal.Length"), literal("$5 <b>")
    ('Sepal.Length', '` $5 <b> `')
    """
    text = short_name(name)
    if isinstance(name, SheetText) or not text or NOT_MARKUP.fullmatch(text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`*", text))))
    return f"{fence} {text} {fence}"
