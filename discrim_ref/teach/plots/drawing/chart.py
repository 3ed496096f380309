"""A framed area with two axes, on which things are drawn in the data's own units."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import svg
from .axis import ChartAxis, Ticks, value_label
from .figure import Panel
from .style import DASHED, MarkerStyle
from .svg import FAINT, GREY, INK, Point
from .text_layout import LINE_HEIGHT, width, wrap

LARGE_PANEL, SMALL_PANEL = (470, 330), (326, 310)  # Both suit a phone's screen.


class Area(NamedTuple):
    """A rectangle of pixels, and the axes that it stands for."""

    x: ChartAxis
    y: ChartAxis
    left: float
    top: float
    width: float
    height: float

    def pixel(self, point: Point) -> Point:
        return self.at(self.x.share(point[0]), self.y.share(point[1]))

    def at(self, across: float, up: float) -> Point:
        """The pixel at these shares of the width and the height."""
        return self.left + across * self.width, self.top + (1 - up) * self.height

    def frame(self) -> str:
        return svg.rectangle(self.left, self.top, self.width, self.height, "none", stroke="#8c8c8c")

    def clipped(self, content: str) -> str:
        box = dict(zip(("x", "y", "width", "height"), map(svg.number, self[2:])))
        return svg.element("svg", content, viewBox=" ".join(box.values()), **box)

    def grid(self, across: Ticks, up: Ticks) -> str:
        xs = [self.x.share(value) for value, _ in across.marks]
        ys = [self.y.share(value) for value, _ in up.marks]
        lines = [(self.at(x, 0), self.at(x, 1)) for x in xs]
        return svg.stroke(lines + [(self.at(0, y), self.at(1, y)) for y in ys], FAINT)

    def x_tick_marks(self, ticks: Ticks, on_top: bool = False) -> str:
        places = [self.at(self.x.share(value), 1 if on_top else 0) for value, _ in ticks.marks]
        return tick_marks(ticks, places, 0, -1 if on_top else 1)

    def y_tick_marks(self, ticks: Ticks, on_right: bool = False) -> str:
        places = [self.at(1 if on_right else 0, self.y.share(value)) for value, _ in ticks.marks]
        return tick_marks(ticks, places, 1 if on_right else -1, 0)


def tick_marks(ticks: Ticks, places: Sequence[Point], dx: int, dy: int) -> str:
    """Marks that point away from the frame in the direction (dx, dy), and their labels."""
    anchor = {-1: "end", 0: "middle", 1: "start"}[dx]
    parts = [svg.stroke([((x, y), (x + 4 * dx, y + 4 * dy)) for x, y in places], GREY)]
    for (x, y), (_, label) in zip(places, ticks.marks):
        parts.append(svg.text(x + 7 * dx, y + 14 * dy, label, anchor=anchor))
    return svg.element("g", "".join(parts), fill=GREY)


def label_width(ticks: Ticks) -> float:
    """The width that the labels of a vertical axis take."""
    widest = max([width(label) for _, label in ticks.marks], default=0)
    return max(widest + 10, 1.1 * widest + 4)  # A browser may round each digit's width up.


class Chart:
    """One panel. What is drawn later lies on top."""

    def __init__(
        self, x: ChartAxis, y: ChartAxis, size: tuple[int, int] = LARGE_PANEL, heading: str = ""
    ) -> None:
        self.size, self.heading = size, heading
        top = 28 if heading else 10
        height = size[1] - top - 48
        self.y_ticks = y.ticks(height, across=False, spacing=LINE_HEIGHT if y.fixed_ticks else 30)
        self.y_titles = [line for line in (y.title, self.y_ticks.unit) if line]
        left = label_width(self.y_ticks) + LINE_HEIGHT * len(self.y_titles) + 4
        self.area = Area(x, y, left, top, size[0] - left - 18, height)
        self.x_ticks = x.ticks(self.area.width, across=True, spacing=36)
        self.drawn = [self.area.grid(self.x_ticks, self.y_ticks)]
        self.labels: list[str] = []

    def line(self, points: Iterable[Point], colour: str, width: float = 2, **style: object) -> None:
        pixels = svg.simplified(list(map(self.area.pixel, points)))
        self.drawn.append(svg.stroke([pixels], colour, width, stroke_linejoin="round", **style))

    def guide(self, start: Point, end: Point) -> None:
        self.line([start, end], INK, 1, stroke_dasharray=DASHED)

    def shade(self, points: Iterable[Point], style: MarkerStyle) -> None:
        d = svg.path_through(svg.simplified(list(map(self.area.pixel, points))))
        self.drawn.append(svg.element("path", d=d + "z", fill=style.colour, fill_opacity=".14"))

    def markers(self, points: Sequence[Point], style: MarkerStyle) -> None:
        """Markers are smaller when there are many."""
        size = 0.7 if len(points) > 250 else 1
        self.drawn.append(style.markers(map(self.area.pixel, points), size))

    def ring(self, point: Point) -> None:
        self.drawn.append(ring(*self.area.pixel(point)))

    def error_bars(self, bars: Iterable[tuple[float, float, float]], colour: str) -> None:
        """A bar for each (x, y, error)."""
        ends = [map(self.area.pixel, [(x, y - e), (x, y + e)]) for x, y, e in bars]
        self.drawn.append(svg.stroke(ends, colour, 1.2, stroke_opacity=".55"))

    def vertical_guides(self, xs: Sequence[float]) -> None:
        """Dashed vertical lines, each labelled with its value if there is room."""
        area = self.area
        xs = sorted(x for x in xs if 0 < area.x.share(x) < 1)
        places = [area.at(area.x.share(x), 0)[0] for x in xs]
        taken = area.left - 8
        for x, at, following in zip(xs, places, [*places[1:], area.left + area.width + 8]):
            self.guide((x, area.y.low), (x, area.y.high))
            label = value_label(x, area.x)
            needed, room, taken = width(label) + 16, at - taken, at
            if room > needed:
                self.labels.append(svg.text(at - 4, area.top + 11, label, anchor="end"))
            elif following - at > needed:
                self.labels.append(svg.text(at + 4, area.top + 11, label, anchor="start"))
                taken = at + needed - 12

    def panel(self) -> Panel:
        area, middle = self.area, self.area.at(0.5, 0.5)
        parts = [area.clipped("".join(self.drawn)), area.frame(), *self.labels]
        parts += [area.x_tick_marks(self.x_ticks), area.y_tick_marks(self.y_ticks)]
        parts.append(heading(middle[0], self.heading, area.width))
        for i, line in enumerate(filter(None, [area.x.title, self.x_ticks.unit])):
            y = area.top + area.height + 34 + i * LINE_HEIGHT
            parts.append(svg.text(middle[0], y, line, area.width + 30))
        for i, line in enumerate(self.y_titles):
            parts.append(svg.vertical_text(10 + i * LINE_HEIGHT, middle[1], line, area.height + 16))
        extra = LINE_HEIGHT if self.x_ticks.unit else 0
        return Panel("".join(parts), self.size[0], self.size[1] + extra)


def heading(x: float, words: str, room: float) -> str:
    return svg.text(x, 13, words, room * 0.92, font_weight="bold") if words else ""


def ring(x: float, y: float) -> str:
    return svg.element("circle", cx=x, cy=y, r=7, fill="none", stroke=INK, stroke_width=1.6)


def refusal_panel(title: str, reason: object, size: tuple[int, int]) -> Panel:
    """In place of a chart: why there is none."""
    lines = wrap(f"Not fitted: {reason}", size[0] - 60, max_lines=10)
    box = svg.rectangle(18, 28, size[0] - 36, LINE_HEIGHT * len(lines) + 24, "#f4f4f4")
    text = svg.paragraph(size[0] / 2, 49, lines, fill=GREY)
    content = heading(size[0] / 2, title, size[0]) + box + text
    return Panel(content, size[0], LINE_HEIGHT * len(lines) + 60)


def panel_size(panels: int) -> tuple[int, int]:
    return LARGE_PANEL if panels < 3 else SMALL_PANEL
