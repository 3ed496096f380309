"""The target at each level of a predictor: the one picture that suits text as well as numbers."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ...inputs import checks
from ...inputs.frame import MISSING, pick
from .data_overview import MEAN, box_panel, chart_of_rows
from .drawing import svg
from .drawing.axis import ChartAxis, axis_spanning, value_label
from .drawing.chart import Chart
from .drawing.figure import Figure, Panel
from .drawing.style import style
from .drawing.text_layout import shorten_all
from .inputs import class_keys

MAX_LEVELS = 12
RANGES = 6  # into which a column with more numbers than that is cut
MAX_OUTLIERS = 10  # that are marked at each end of a box


def target_by_level(
    columns: Mapping[str, Sequence[Any]], y: Sequence[Any], target: str, regression: bool
) -> Figure:
    """For each level of each column: the classes' shares, or a box plot of a numeric target."""
    classes = [] if regression else checks.classes_of(y)
    keys = [MEAN] if regression else class_keys(classes)
    axis = axis_spanning(target, y) if regression else ChartAxis(f"{target}: share of rows", 0, 1)
    panels, notes = [], []
    for name, column in columns.items():
        levels = rows_by_level(column)
        groups = [pick(y, rows) for _, rows in levels]
        names = shorten_all([level for level, _ in levels], 100)
        chart = chart_of_rows(axis, [f"{n} ({len(g):,})" for n, g in zip(names, groups)], name)
        if regression:
            panel, note = box_panel(chart, groups, MAX_OUTLIERS)
            notes.append(note)
        else:
            panel = share_panel(chart, groups, classes)
        panels.append(panel)
    counts = "In brackets: the number of rows."
    return Figure("The strongest predictors", panels, keys, counts, *dict.fromkeys(notes))


def rows_by_level(column: Sequence[Any]) -> list[tuple[str, Sequence[int]]]:
    """Each level and its rows. Many numbers are cut into ranges, and the rarest texts are merged.

    >>> rows_by_level(["b", "a", None, "b"])
    [('a', [1]), ('b', [0, 3]), ('(missing)', [2])]
    >>> rows_by_level([10.0, 2.0])
    [('2', [1]), ('10', [0])]
    >>> rows_by_level([float(x) for x in range(18)])[:2]
    [('up to 2', [0, 1, 2]), ('up to 5', [3, 4, 5])]
    """
    rows = checks.rows_by_label(column)
    missing = rows.pop(None, [])
    values = sorted(rows)
    if all(isinstance(value, str) for value in values):
        common = sorted(values, key=lambda value: -len(rows[value]))[:MAX_LEVELS]
        levels = [(value, rows.pop(value)) for value in sorted(common)]
        levels.append(("(others)", [i for rare in rows.values() for i in rare]))
    elif len(values) <= MAX_LEVELS:
        levels = [(value_label(x, axis_spanning("", values)), rows[x]) for x in values]
    else:
        ranked, axis = sorted(x for x in column if x is not None), axis_spanning("", values)
        ends = [ranked[b * len(ranked) // RANGES - 1] for b in range(1, RANGES + 1)]
        levels = [(f"up to {value_label(end, axis)}", []) for end in ends]
        for x in values:
            levels[bisect_left(ends, x)][1].extend(rows[x])
    return [(level, rows) for level, rows in [*levels, (MISSING, missing)] if rows]


def share_panel(chart: Chart, groups: Sequence[Sequence[Any]], classes: Sequence[Any]) -> Panel:
    """A bar for each group, divided among the classes. A part that has room gets its marker."""
    for row, labels in enumerate(groups):
        counts = Counter(labels)
        left, y = chart.area.pixel((0, -row))
        for k, label in enumerate(classes):
            length = chart.area.width * counts[label] / len(labels)
            if length:
                chart.drawn.append(svg.rectangle(left, y - 8, length, 16, style(k).tint(0.45)))
            if length > 10:
                chart.drawn.append(style(k).markers([(left + length / 2, y)]))
            left += length
    return chart.panel()
