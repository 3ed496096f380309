"""An explanation as plain text: ASCII but for the user's names, and 100 columns at most."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from ...blocks import Block
from ...text import WIDTH, shown_width, table
from .notation import depth
from .steps import Item, Line, Remark, Step, short_name

INDENT = " " * 4
TEXT_WIDTH = WIDTH - len(INDENT)


def heading(title: str) -> str:
    return title


def section(number: int, step: Step) -> str:
    formulas = [row for formula in step.formulas for row in equation("", formula.split(" = "))]
    parts = ["\n".join(formulas)]
    for kind, group in groupby(step.blocks, type):
        blocks = list(group)
        parts += [aligned_lines(blocks)] if kind is Line else map(paragraph, blocks)
    if step.functions:
        parts.append(wrap(f"[{step.short_function_names()}]"))
    rows = "\n\n".join(filter(None, parts)).split("\n")
    return "\n".join([f"{number}. {step.title}", *[row and INDENT + row for row in rows]])


def paragraph(block: Item) -> str:
    if isinstance(block, Block):
        return table([list(map(short_name, row)) for row in block.rows], block.left, TEXT_WIDTH)
    assert isinstance(block, Remark)
    return wrap(block.text(short_name))


def aligned_lines(blocks: Sequence[Item]) -> str:
    """Lines under one another, with their labels in a column."""
    lines = [block for block in blocks if isinstance(block, Line)]
    labels = ["" if line.label is None else f"{short_name(line.label)}:  " for line in lines]
    width = max(map(shown_width, labels))
    starts = [label + " " * (width - shown_width(label)) for label in labels]
    return "\n".join(row for s, line in zip(starts, lines) for row in equation(s, line.sides()))


def equation(start: str, sides: Sequence[str]) -> list[str]:
    """On one row if it fits; otherwise each side starts a row of its own."""
    whole = start + " = ".join(sides)
    if shown_width(whole) <= TEXT_WIDTH:
        return [whole]
    first = f"{start}{sides[0]} "
    under = " " * shown_width(first)
    rows: list[str] = []
    for side in sides[1:]:
        head, *rest = wrap_expression(side, TEXT_WIDTH - len(under) - 2)
        rows += [f"{under if rows else first}= {head}", *[f"{under}  {row}" for row in rest]]
    return rows


def wrap_expression(text: str, room: int) -> list[str]:
    """Wrap an expression, breaking before the least nested operator of lowest precedence.

    >>> wrap_expression("(1 + 2) * (3 + 4) + 5 * (6 + 7)", room=28)
    ['(1 + 2) * (3 + 4)', '+ 5 * (6 + 7)']
    """
    if len(text) <= room:
        return [text]
    places = [match.start() for match in re.finditer(" [-+*/] ", text[: room + 3])]
    late = [i for i in places if i > room // 3] or places
    end = min(late, key=lambda i: (depth(text[:i]), text[i + 1] in "*/", -i), default=room)
    return [text[:end], *wrap_expression(text[end:].lstrip(), room)]


def wrap(text: str) -> str:
    """Wrap a sentence. Unlike `textwrap`, this knows that some letters are two columns wide."""
    rows: list[str] = []
    for word in text.split(" "):
        if rows and shown_width(f"{rows[-1]} {word}") <= TEXT_WIDTH:
            rows[-1] += f" {word}"
        else:
            rows.append(word)
    return "\n".join(rows)
