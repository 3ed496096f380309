"""What every plot returns: panels, a legend and a note, which together make one SVG image."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ....data.files import write_atomically
from ....errors import DiscrimError
from . import svg
from .style import MarkerStyle
from .text_layout import LINE_HEIGHT, shorten, width, wrap

MARGIN = 12
MAX_ROW_WIDTH = 1000  # for a row of panels


class Panel(NamedTuple):
    content: str
    width: float
    height: float


class LegendKey(NamedTuple):
    """One entry of a legend. The symbol is drawn around (0, 0), at most 20 pixels wide."""

    symbol: str
    label: str


def marker_key(style: MarkerStyle, label: object) -> LegendKey:
    return LegendKey(style.markers([(0, 0)], 1.4), str(label))


def line_key(colour: str, label: object, **style: object) -> LegendKey:
    return LegendKey(svg.stroke([((-10, 0), (10, 0))], colour, 1.6, **style), str(label))


def patch_key(colour: str, label: object) -> LegendKey:
    return LegendKey(svg.rectangle(-8, -6, 16, 12, colour), str(label))


class Figure:
    """A picture that shows itself in a notebook. Its `note` says what exactly is drawn."""

    def __init__(
        self, title: str, panels: Sequence[Panel], keys: Sequence[LegendKey] = (), *notes: str
    ) -> None:
        self.title, self.panels, self.keys = str(title), panels, keys
        self.note = " ".join(filter(None, notes))

    @property
    def svg(self) -> str:
        """The image, on a white card so that it can be read on any background."""
        rows = self._rows()
        inner = max(sum(panel.width for panel in row) for row in rows)
        lines = wrap(self.title, inner * 0.9, max_lines=3)
        parts = [svg.paragraph(0, 10, lines, "start", font_weight="bold")]
        y = 8.0 + LINE_HEIGHT * len(lines)
        for row in [[legend(self.keys, inner)], *rows, [note(self.note, inner)]]:
            x = 0.0
            for panel in row:
                parts.append(svg.translated(panel.content, x, y))
                x += panel.width
            y += max(panel.height for panel in row)
        size = inner + 2 * MARGIN, y + 2 * MARGIN
        card = svg.rectangle(0, 0, *size, "#ffffff", rx=8)
        content = card + svg.translated("\n".join(parts), MARGIN, MARGIN)
        return svg.document(content, *size, self.title) + "\n"

    def _rows(self) -> list[Sequence[Panel]]:
        n = max(int(MAX_ROW_WIDTH // self.panels[0].width), 1)
        n = 2 if len(self.panels) == n + 1 == 4 else n  # two and two, not three and one
        return [self.panels[i : i + n] for i in range(0, len(self.panels), n)]

    def save(self, path: Any) -> None:
        """Write the image as an SVG file."""
        if str(path).lower().endswith((".png", ".pdf", ".jpg", ".jpeg")):
            raise DiscrimError("bad-file", f"cannot write {path}: a figure is SVG; use .svg")
        write_atomically(path, self.svg)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Figure: {shorten(self.title, 600)}>"


def legend(keys: Sequence[LegendKey], room: float) -> Panel:
    """The keys side by side, on as many lines as they need."""
    parts, x, y = [], 0.0, 10.0
    for symbol, label in keys:
        needed = 24 + width(shorten(label, room - 24))
        if x and x + needed > room:
            x, y = 0.0, y + LINE_HEIGHT + 2
        parts += [svg.translated(symbol, x + 10, y), svg.text(x + 24, y, label, room - 24, "start")]
        x += needed + 14
    return Panel("".join(parts), room, y + 14 if keys else 0)


def note(words: str, room: float) -> Panel:
    lines = wrap(words, room)
    height = LINE_HEIGHT * len(lines) + 4 if lines else 0
    return Panel(svg.paragraph(0, 12, lines, "start", fill=svg.GREY), room, height)
