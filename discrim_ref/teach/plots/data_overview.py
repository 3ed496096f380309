"""The data by class: every pair of columns, box plots, and the view along Fisher's axes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import product
from statistics import fmean, quantiles
from typing import Any

from ...errors import DiscrimError
from ...inputs.frame import pick
from ...models.discriminant.lda import LDA
from .drawing import svg
from .drawing.axis import ChartAxis, axis_spanning
from .drawing.chart import SMALL_PANEL, Area, Chart, label_width
from .drawing.figure import Figure, LegendKey, Panel
from .drawing.style import style
from .drawing.svg import INK
from .drawing.text_layout import LINE_HEIGHT, shorten_all, wrap
from .inputs import (
    ClassificationData,
    PlotData,
    Sample,
    as_rows,
    checked_models,
    fitted,
    systematic_sample,
)

SIDE, MIN_CELL, GAP = 400, 112, 6  # of the scatter-plot matrix
DEFAULT_COLUMNS, MAX_COLUMNS, MAX_BOXES = 4, 24, 240
MAX_OUTLIERS = 2000  # in all the box plots together


def mean_dot(x: float, y: float) -> str:
    return svg.element("circle", cx=x, cy=y, r=2.6, fill=INK)


MEAN = LegendKey(mean_dot(0, 0), "mean")


def scatter_matrix(
    X: Any, y: Any = None, *, columns: Any = None, title: str | None = None
) -> Figure:
    """Each column against each other one: by default the four that best separate the classes."""
    data = PlotData(X) if y is None else ClassificationData(X, y)
    chosen = data.choose(columns, 2, DEFAULT_COLUMNS if columns is None else MAX_COLUMNS)
    p = len(chosen)
    cell = max(SIDE // p - GAP, MIN_CELL)
    sample = Sample(data.groups, min(max(6000 // (p * (p - 1)), 100), 1000))
    axes = [axis_spanning(data.names[j], pick(data.columns[j], sample.rows), 0.08) for j in chosen]
    ticks = [axis.ticks(cell, across=True, spacing=24) for axis in axes]
    left, right = (max(map(label_width, ticks[side::2])) for side in (1, 0))
    parts, size = [], 0.65 if data.n > 50 else 1
    for i, j in product(range(p), repeat=2):
        area = Area(axes[j], axes[i], left + j * (cell + GAP), 26 + i * (cell + GAP), cell, cell)
        if i == j:
            parts.append(diagonal_cell(area, ticks[i].unit))
        else:
            groups = sample.points(data.columns[chosen[j]], data.columns[chosen[i]])
            parts += [marker.markers(map(area.pixel, group), size) for group, marker in groups]
        parts.append(area.frame())
        if i == (0 if j % 2 else p - 1):  # alternate the sides, so that labels never meet
            parts.append(area.x_tick_marks(ticks[j], on_top=i == 0))
        if j == (0 if i % 2 else p - 1):
            parts.append(area.y_tick_marks(ticks[i], on_right=j > 0))
    side = p * (cell + GAP) - GAP
    panel = Panel("".join(parts), left + side + right, side + 54)
    notes = columns_note(data, chosen, columns), data.markers_note(chosen, sample)
    return Figure(title or "Scatter-plot matrix", [panel], data.keys, *notes)


def diagonal_cell(area: Area, unit: str) -> str:
    units = wrap(unit, area.width - 6, max_lines=4)
    names = wrap(area.x.title, area.width - 10, max_lines=min(4, 6 - len(units)))
    x, y = area.at(0.5, 0.5)
    y -= LINE_HEIGHT * (len(names) + len(units) - 1) / 2
    plate = svg.rectangle(area.left, area.top, area.width, area.height, "#f4f4f4")
    below = svg.paragraph(x, y + len(names) * LINE_HEIGHT, units, fill=svg.GREY)
    return plate + svg.paragraph(x, y, names) + below


def columns_note(data: PlotData, chosen: Sequence[int], asked_for: Any) -> str:
    if asked_for is not None or len(chosen) == len(data.names):
        return ""
    which = f"the measurements {data.reason_for(chosen)}"
    if data.count_non_binary() <= len(chosen):
        which = "the others have only one or two values"
    return f"{len(chosen)} of the {data.predictors} are shown: {which}."


def box_plots(X: Any, y: Any, *, columns: Any = None, title: str | None = None) -> Figure:
    """For each column, a box for each class, with a dot at its mean."""
    data = ClassificationData(X, y)
    most = MAX_COLUMNS
    if columns is None:
        most = min(data.count_non_binary() or most, most, MAX_BOXES // len(data.classes))
    chosen = data.choose(columns, 1, most)
    outliers = min(MAX_OUTLIERS // (2 * len(chosen) * len(data.classes)), 40)
    labels, panels, sampling = shorten_all(data.classes, 110), [], ""
    for j in chosen:
        chart = chart_of_rows(axis_spanning(data.names[j], data.columns[j]), labels)
        groups = [pick(data.columns[j], rows) for rows in data.groups]
        panel, note = box_panel(chart, groups, outliers)
        panels.append(panel)
        sampling = sampling or note
    notes = columns_note(data, chosen, columns), sampling, data.filled_note(chosen)
    return Figure(title or "Box plots", panels, [*data.keys, MEAN], *notes)


def chart_of_rows(across: ChartAxis, labels: Sequence[str], heading: str = "") -> Chart:
    """A chart with a row for each label. Row k is at the height -k."""
    ticks = [(float(-k), label) for k, label in enumerate(labels)]
    up = ChartAxis("", 0.4 - len(labels), 0.6, fixed_ticks=ticks[::-1])
    height = (82 if heading else 64) + len(labels) * (30 if len(labels) < 6 else 22)
    return Chart(across, up, (SMALL_PANEL[0], height), heading)


def box_panel(chart: Chart, groups: Sequence[Sequence[float]], most: int) -> tuple[Panel, str]:
    """A box for each group of values, and a note if some outliers are left out."""
    note = ""
    for k, values in enumerate(groups):
        for outliers in box(chart, sorted(values), k):
            if len(outliers) > most:
                note = f"Of more than {most} different outliers beside a box, a sample is marked."
            shown = [*systematic_sample(range(len(outliers)), most), 0, -1] if outliers else []
            chart.markers([(outliers[i], -k) for i in shown], style(k))
    return chart.panel(), note


def box(chart: Chart, values: Sequence[float], k: int) -> list[list[float]]:
    """Draw Tukey's box of these sorted values, and return those beyond each whisker."""
    q1, median, q3 = quantiles(values, method="inclusive") if values[1:] else [values[0]] * 3
    first = bisect_left(values, q1 - 1.5 * (q3 - q1))
    stop = bisect_right(values, q3 + 1.5 * (q3 - q1))
    low, left, centre_line, right, high, mean = (
        chart.area.pixel((x, 0))[0]
        for x in (values[first], q1, median, q3, values[stop - 1], fmean(values))
    )
    y, marker = chart.area.pixel((q1, -k))[1], style(k)
    chart.drawn += [
        svg.stroke([((low, y), (high, y))], marker.colour, 1.4),
        svg.rectangle(left, y - 8, right - left, 16, marker.tint(0.3), stroke=marker.colour),
        svg.stroke([((centre_line, y - 8), (centre_line, y + 8))], marker.colour, 2.4),
        mean_dot(mean, y),
    ]
    return [sorted(set(values[:first])), sorted(set(values[stop:]))]


def fisher_axes(X: Any, y: Any, model: Any = None, *, title: str | None = None) -> Figure:
    """The rows on LDA's first two axes, or each class's histogram if there is only one."""
    data = ClassificationData(X, y)
    everything = data.frame(range(len(data.names)))
    (lda,) = checked_models([LDA() if model is None else model], LDA, "LDA()")
    shares = fitted(lda, everything, data.y).explained_variance_ratio_
    if not shares:
        raise DiscrimError("bad-value", "the classes have the same means, so there is no axis")
    sample = Sample(data.groups, 1000 if shares[1:] else 10_000)
    places = zip(*lda.transform(as_rows(lda, *everything.take(sample.rows).columns)))
    filled = data.filled_note(range(len(data.names)))
    ld = [dict(zip(sample.rows, values)) for values, _ in zip(places, range(2))]
    axes = [
        axis_spanning(f"LD{i + 1} ({share:.1%} of the separation)", values.values())
        for i, (values, share) in enumerate(zip(ld, shares))
    ]
    if len(ld) == 1:
        groups = sample.values(ld[0])
        panel = histograms(groups, axes[0]._replace(title="LD1"))
        one_axis = "The class means lie on one line, so there is one axis."
        notes = one_axis, sample.note.replace("markers are", "bars count"), filled
        return Figure(title or "The data on Fisher's axis", [panel], data.keys, *notes)
    chart = equal_aspect_chart(axes[0], axes[1])
    for group, marker in sample.points(*ld):
        chart.markers(group, marker)
    more = f"These are the first 2 of {len(shares)} axes." if shares[2:] else ""
    notes = more, sample.note, filled
    return Figure(title or "The data on Fisher's axes", [chart.panel()], data.keys, *notes)


def equal_aspect_chart(x: ChartAxis, y: ChartAxis) -> Chart:
    """A chart on which a unit is equally long on both axes, so that distances can be judged."""
    area = Chart(x, y).area
    per_pixel = max((x.high - x.low) / area.width, (y.high - y.low) / area.height)
    x, y = (
        ChartAxis(axis.title, axis.at(0.5) - per_pixel * half, axis.at(0.5) + per_pixel * half)
        for axis, half in ((x, area.width / 2), (y, area.height / 2))
    )
    return Chart(x, y)


def histograms(groups: Sequence[Sequence[float]], axis: ChartAxis) -> Panel:
    """As shares of each class, so that a rare class shows as well as a common one."""
    bins = min(10 + sum(map(len, groups)) // 15, 30)
    edges, steps = axis.steps(bins), []
    for values in groups:
        counts = Counter(int(axis.share(x) * bins) for x in values)
        steps.append([(x, counts[b] / len(values)) for b in range(bins) for x in edges[b : b + 2]])
    top = max(share for outline in steps for _, share in outline)
    chart = Chart(axis, ChartAxis("share of the class", 0, top * 1.08))
    for k, outline in enumerate(steps):
        chart.shade([(axis.low, 0), *outline, (axis.high, 0)], style(k))
        chart.line(outline, style(k).colour, 1.6)
        x, share = max(outline, key=lambda point: point[1])
        chart.markers([(x + (edges[1] - edges[0]) / 2, share)], style(k))
    return chart.panel()
