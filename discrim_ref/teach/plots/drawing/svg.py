"""SVG elements as strings. All text passes through `escaped`, so none of it becomes markup.

Nothing has an id or a style sheet, so any number of figures can share a page.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import hypot

from .... import blocks
from ....text import printable
from .text_layout import FONT, FONT_SIZE, LINE_HEIGHT, shorten

Point = tuple[float, float]
INK, GREY, FAINT = "#222222", "#595959", "#e6e6e6"
MAX_TEXT_LENGTH = 2000  # so that no name can make a file large


def escaped(value: object) -> str:
    text = printable(value)
    return blocks.escaped(text if len(text) <= MAX_TEXT_LENGTH else text[:MAX_TEXT_LENGTH] + "…")


def number(value: float) -> str:
    """A length, to a tenth of a pixel."""
    return f"{round(value, 1) + 0.0:g}"


def element(tag: str, content: str = "", /, **attributes: object) -> str:
    """An attribute's underscores become hyphens, and one that is None is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{number(v) if isinstance(v, float) else v}"'
        for name, v in attributes.items()
        if v is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def document(content: str, width: float, height: float, title: str) -> str:
    return element(
        "svg",
        content,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {number(width)} {number(height)}",
        width=width,
        height=height,
        role="img",
        aria_label=escaped(title),
        font_family=FONT,
        font_size=FONT_SIZE,
        fill=INK,
        # Where Helvetica and similar fonts are missing, another font is scaled to their width.
        style="max-width:100%;height:auto;font-size-adjust:ch-width .556",
    )


def translated(content: str, x: float, y: float) -> str:
    return element("g", content, transform=f"translate({number(x)} {number(y)})")


def text(
    x: float, y: float, value: object, room: float = 1000, anchor: str = "middle", **style: object
) -> str:
    """One line, with its middle at height y. If it is shortened, its tooltip has all of it."""
    shown = shorten(value, room)
    tooltip = "" if shown == printable(value) else element("title", escaped(shorten(value, 1000)))
    content = escaped(shown) + tooltip
    return element("text", content, x=x, y=y + 0.35 * FONT_SIZE, text_anchor=anchor, **style)


def vertical_text(x: float, y: float, value: object, room: float, anchor: str = "middle") -> str:
    """Text that reads upwards."""
    return text(x, y, value, room, anchor, transform=f"rotate(-90 {number(x)} {number(y)})")


def paragraph(
    x: float, y: float, lines: Sequence[str], anchor: str = "middle", **style: object
) -> str:
    heights = [y + i * LINE_HEIGHT for i in range(len(lines))]
    return "".join(text(x, at, line, 1000, anchor, **style) for at, line in zip(heights, lines))


def rectangle(x: float, y: float, width: float, height: float, fill: str, **style: object) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def path_through(points: Iterable[Point]) -> str:
    """The path data of a line through these points, in relative moves, which are shorter.

    >>> path_through([(100, 200), (101.5, 199), (102, 199)])
    'M100,200l1.5,-1 0.5,0'
    """
    tenths = [(round(x * 10), round(y * 10)) for x, y in points]
    steps = [(x - x0, y - y0) for (x0, y0), (x, y) in zip([(0, 0), *tenths], tenths)]
    start, *rest = [f"{dx / 10:g},{dy / 10:g}" for dx, dy in steps]
    return f"M{start}l{' '.join(rest) or '0,0'}"


def stroke(lines: Iterable[Iterable[Point]], colour: str, width: float = 1, **style: object) -> str:
    """Several lines in one element."""
    d = "".join(map(path_through, lines))
    if not d:
        return ""
    return element("path", d=d, fill="none", stroke=colour, stroke_width=width, **style)


def simplified(points: Sequence[Point], tolerance: float = 0.15) -> list[Point]:
    """Remove the points that make no visible difference (the Douglas–Peucker algorithm).

    >>> simplified([(0, 0), (1, 1), (2, 2), (3, 0)])
    [(0, 0), (2, 2), (3, 0)]
    """
    kept, spans = {0, len(points) - 1}, [(0, len(points) - 1)]
    while spans:
        a, b = spans.pop()
        gaps = distances(points[a + 1 : b], points[a], points[b])
        if gaps and max(gaps) > tolerance:
            nearly = max(gaps) - 1e-9  # so that rounding, which varies by Python, breaks no tie
            furthest = next(i for i, gap in enumerate(gaps, a + 1) if gap >= nearly)
            kept.add(furthest)
            spans += [(a, furthest), (furthest, b)]
    return [points[i] for i in sorted(kept)]


def distances(points: Sequence[Point], start: Point, end: Point) -> list[float]:
    """From the straight line through the start and the end, or from the start if they meet."""
    (x0, y0), dx, dy = start, end[0] - start[0], end[1] - start[1]
    length = hypot(dx, dy)
    if length < 1e-6:
        return [hypot(x - x0, y - y0) for x, y in points]
    return [abs((x - x0) * dy - (y - y0) * dx) / length for x, y in points]
