"""A result is a list of blocks, which are laid out as text or as HTML."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from .text import WIDTH, figures, printable, table

Result = TypeVar("Result", bound=type)
CHOSEN = "<- chosen"  # in a row's last cell, this marks the row


class Block(NamedTuple):
    """A table under its title, which may be empty. Without rows, the title is a paragraph."""

    title: str
    rows: Sequence[Sequence[Any]] = ()
    left: int = 1  # the number of columns that name the rows, which align left
    header: bool = True  # whether the first row names the columns


def labelled(
    title: str, values: Sequence[Sequence[float]], rows: Sequence[Any], columns: Sequence[Any]
) -> Block:
    """A matrix of numbers, with names for its rows and columns."""
    cells = zip(*map(figures, zip(*values)))
    return Block(title, [["", *columns], *[[name, *row] for name, row in zip(rows, cells)]])


def shows_itself(cls: Result) -> Result:
    """Give a class with `blocks()` a `__str__` and a `_repr_html_`. Any `notices` come first."""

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
        return (f"{title}:\n" if title else "") + table(block.rows, block.left)
    if len(title) <= WIDTH:
        return title
    from textwrap import fill

    return fill(title, WIDTH, break_long_words=False, break_on_hyphens=False)


def as_html(blocks: Iterable[Block]) -> str:
    """For a notebook. Every title and cell is escaped.

    >>> print(as_html([Block("a < b")]))
    <div class="tex2jax_ignore mathjax_ignore"><p>a &lt; b</p></div>
    """
    # The classes stop a notebook from typesetting whatever stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(block_html, blocks))}</div>'


def block_html(block: Block) -> str:
    title = escaped(block.title)
    if not block.rows:
        return f"<p>{title}</p>" if title else ""
    caption = f'<caption style="text-align: left">{title}</caption>' if title else ""
    return f'<table style="text-align: right">{caption}{"".join(html_rows(block))}</table>'


def escaped(value: object) -> str:
    """
    >>> print(escaped("<b>&\\x00"))
    &lt;b&gt;&amp;\\x00
    """
    from html import escape

    return escape(printable(value))


def html_rows(block: Block, render: Callable[[object], str] = escaped) -> list[str]:
    """A table's <tr> elements, for a notebook and for the report. `render` escapes a cell."""

    def cell(i: int, j: int, value: object) -> str:
        if j < block.left:
            return f'<th scope="row" style="text-align: left">{render(value)}</th>'
        if block.header and i == 0:
            return f'<th scope="col">{render(value)}</th>'
        return f"<td>{render(value)}</td>"

    rows = []
    for i, row in enumerate(block.rows):
        start = '<tr class="chosen">' if row[-1] == CHOSEN else "<tr>"
        rows.append(start + "".join(cell(i, j, value) for j, value in enumerate(row)) + "</tr>")
    return rows
