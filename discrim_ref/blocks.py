"""A result is a list of blocks, which are laid out as text or as HTML."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from .text import WIDTH, figures, printable, table

Result = TypeVar("Result", bound=type)


class Block(NamedTuple):
    """A table under its title, which may be empty. Without rows, a remark."""

    title: str
    rows: Sequence[Sequence[Any]] = ()
    left: int = 1  # the number of columns that name the rows
    header: bool = True  # whether the first row names the columns


def labelled(
    title: str, values: Sequence[Sequence[float]], rows: Sequence[Any], columns: Sequence[Any]
) -> Block:
    """A matrix of numbers, with names for its rows and columns."""
    cells = zip(*map(figures, zip(*values)))
    return Block(title, [["", *columns], *[[name, *row] for name, row in zip(rows, cells)]])


def shows_itself(cls: Result) -> Result:
    """For a class with `blocks()`: `print` and notebooks show them, after any `notices`."""

    def shown(result: Any) -> list[Block]:
        return [*map(Block, getattr(result, "notices", ())), *result.blocks()]

    for method, layout in (("__str__", as_text), ("_repr_html_", as_html)):
        setattr(cls, method, lambda result, layout=layout: layout(shown(result)))
    return cls


def priors_table(classes: Sequence[Any], priors: Sequence[float]) -> Block:
    return Block("Prior probabilities of groups", [classes, figures(priors)], 0)


def as_text(blocks: Iterable[Block]) -> str:
    """With an empty line between the blocks. An empty block is left out."""
    return "\n\n".join(filter(None, map(block_text, blocks)))


def block_text(block: Block) -> str:
    title = printable(block.title)
    if block.rows:
        return (title and f"{title}:\n") + table(block.rows, block.left)
    if len(title) <= WIDTH:
        return title
    from textwrap import fill

    return fill(title, WIDTH, break_long_words=False, break_on_hyphens=False)


def as_html(blocks: Iterable[Block]) -> str:
    """For a notebook. Every title and cell is text, whatever characters it holds.

    >>> print(as_html([Block("a < b")]))
    <div class="tex2jax_ignore mathjax_ignore"><p>a &lt; b</p></div>
    """
    # The classes stop a notebook from typesetting whatever stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(block_html, blocks))}</div>'


def block_html(block: Block) -> str:
    if not block.rows:
        return block.title and element("p", block.title)
    lines = [block.title and element("caption", block.title, "left")]
    for i, row in enumerate(block.rows):
        tag = "th" if block.header and i == 0 else "td"
        cells = [element(tag, c, "left" if j < block.left else "right") for j, c in enumerate(row)]
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(lines)}</table>"


def element(tag: str, text: object, align: str = "") -> str:
    from html import escape

    style = align and f' style="text-align: {align}"'
    return f"<{tag}{style}>{escape(printable(text))}</{tag}>"
