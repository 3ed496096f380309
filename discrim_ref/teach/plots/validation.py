"""Cross-validation: the folds, and the score of each candidate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import isfinite
from typing import Any

from ...errors import DiscrimError
from ...inputs import checks, parameters
from ...models import titles
from ...selection.cross_validate import CrossValidation
from ...selection.tune import Tuning
from ...text import count
from . import svg
from .axis import Axis, spanning
from .chart import ALONE, Chart, ring, size_for
from .figure import Figure, Key, Panel, marker_key, patch_key
from .lettering import shorten, width
from .observations import MAX_CLASSES, one_or_more, spread
from .style import Style, style
from .svg import GREY

Series = dict[str, list[tuple[Any, CrossValidation]]]  # by name: each value and its result
ANALYSIS, ASSESSMENT, TEST = style(0).tint(0.3), style(5).colour, "#8c8c8c"
MAX_FOLDS, MAX_CANDIDATES = 12, 200  # that are drawn


def tuning_curve(tuning: Any, *, title: str | None = None) -> Figure:
    """Each candidate's mean score and standard error, from `tune`'s result or a list of them.

    Tunings of the same parameters by the same metric share a panel.
    """
    tunings = one_or_more(tuning)
    if not tunings or not all(isinstance(t, Tuning) for t in tunings):
        raise parameters.refusal("tuning", "the result of tune(), or a list of them", tuning)
    alike: dict[tuple[str, ...], list[Tuning]] = {}
    for t in tunings:
        alike.setdefault((t.best.metric, *t.best_params), []).append(t)
    keys: list[Key] = []
    panels = [tuning_panel(group, size_for(len(alike)), keys) for group in alike.values()]
    failed = sum(not is_finite(result) for t in tunings for _, result in t.results)
    notes = [
        "The bars reach one standard error each way.",
        f"{count(failed, 'candidate')} without a finite score: not drawn." * bool(failed),
        f"Of more than {MAX_CANDIDATES} candidates on a curve, a sample is marked."
        * any(len(t.results) > MAX_CANDIDATES for t in tunings),
    ]
    return Figure(title or "Tuning curve", panels, [*keys, Key(ring(0, 0), "chosen")], *notes)


def tuning_panel(tunings: Sequence[Tuning], size: tuple[int, int], keys: list[Key]) -> Panel:
    """Along the parameter with the most values. Each curve adds its key to `keys`."""
    tried, best = [params for t in tunings for params, _ in t.results], tunings[0].best
    name = max(tried[0], key=lambda name: len({repr(params[name]) for params in tried}))
    series = series_of(tunings, name)
    x, place = candidates_axis(name, [value for pairs in series.values() for value, _ in pairs])
    results = [result for pairs in series.values() for _, result in pairs]
    ends = [r.mean + side * r.standard_error for r in results for side in (-1, 1)]
    chart = Chart(x, spanning(best.measure.title_for(best.positive), ends), size)
    for k, (label, pairs) in enumerate(series.items()):
        bars = sorted((place[repr(value)], r.mean, r.standard_error) for value, r in pairs)
        draw_series(chart, bars, style(len(keys)), k, len(series))
        keys.append(marker_key(style(len(keys)), label))
    for t in filter(lambda t: is_finite(t.best), tunings):
        chart.ring((place[repr(t.best_params[name])], t.best.mean))
    return chart.panel()


def is_finite(result: CrossValidation) -> bool:
    return not result.error and isfinite(result.mean)


def series_of(tunings: Sequence[Tuning], name: str) -> Series:
    """A series for each tuning, and for each combination of the other parameters."""
    series: Series = {}
    for i, tuning in enumerate(tunings):
        title = titles.model_title(tuning.best.model, tuning.best_params)
        title += f" #{i + 1}" if any(label.startswith(title + ":") for label in series) else ""
        title += f" #{i + 1}" if title in series else ""
        for params, result in tuning.results:
            others = titles.params_text({n: value for n, value in params.items() if n != name})
            if is_finite(result):
                label = f"{title}: {others}" if others else title
                series.setdefault(label, []).append((params[name], result))
    if not series:
        raise DiscrimError("bad-value", "no candidate has a finite score")
    if len(series) > MAX_CLASSES:
        raise DiscrimError("too-large", f"{len(series):,} curves are too many; use a smaller grid")
    return series


def candidates_axis(name: str, values: Sequence[Any]) -> tuple[Axis, dict[str, float]]:
    """The axis, and each value's place. Values such as 0.01, 1, 100 are spaced evenly."""
    values = list({repr(value): value for value in values}.values())
    if all(checks.is_number(value) and not isinstance(value, bool) for value in values):
        values.sort()
        gaps = [b - a for a, b in zip(values, values[1:])]
        if len(values) > 15 or (gaps and max(gaps) < 5 * min(gaps)):
            axis = spanning(name, values, 0.04)._replace(
                whole=all(isinstance(v, int) for v in values)
            )
            return axis, {repr(value): value for value in values}
    ticks = [(float(i), shorten(titles.value_text(value), 90)) for i, value in enumerate(values)]
    axis = Axis(name, -0.5, len(values) - 0.5, given=ticks)
    return axis, {repr(value): i for i, value in enumerate(values)}


def draw_series(
    chart: Chart, bars: Sequence[tuple[float, float, float]], look: Style, k: int, of: int
) -> None:
    """Means with error bars. Each series stands a little aside, so that no bar hides another."""
    area = chart.area
    aside = (k - (of - 1) / 2) * min(3, 8 / of) * (area.x.high - area.x.low) / area.width
    bars = [(x + aside, y, error) for x, y, error in bars]
    marked = [bars[i] for i in spread(range(len(bars)), MAX_CANDIDATES)]
    chart.error_bars(marked, look.colour)
    chart.line([bar[:2] for bar in bars], look.colour, 1.6)
    chart.markers([bar[:2] for bar in marked], look)


def folds(folds: Any, test_rows: int = 0, *, title: str | None = None) -> Figure:
    """The analysis and assessment sets, from `cross_validate`'s result or each row's fold.

    `test_rows` adds the rows that were set aside beforehand.
    """
    result = folds if isinstance(folds, CrossValidation) else None
    sizes = Counter(checks.labels(result.folds if result else folds, None, "folds"))
    test_rows = parameters.whole("test_rows", test_rows, least=0)
    names = checks.sorted_labels(list(sizes))
    if len(names) < 2:
        raise DiscrimError("bad-parameter", "all rows are in one fold; there must be two or more")
    edges = [0, *accumulate(sizes[name] for name in names)]
    scores = []
    if result:
        scores = [result.measure.text(score) for score in result.scores[: len(names)]]
        names = list(map(result.plan.label, range(len(names))))
    labels = [shorten(f"fold {name}", 110) for name in names]
    panel = fold_bars(labels, edges, test_rows, scores)
    keys = [patch_key(ANALYSIS, "analysis set"), patch_key(ASSESSMENT, "assessment set")]
    keys += [patch_key(TEST, "test rows")] * bool(test_rows)
    notes = [f"The {edges[-1]:,} rows of the {len(names):,} folds are drawn in order of fold."]
    if result and scores:
        metric, repeats = result.measure.title_for(result.positive), result.plan.repeats
        notes.append(f"On the right: each fold's {metric}.")
        notes.append(f"This is the first of {len(repeats):,} repeats." * (len(repeats) > 1))
    return Figure(title or "The folds", [panel], keys, *notes)


def fold_bars(labels: list[str], edges: list[int], test_rows: int, scores: list[str]) -> Panel:
    """A bar for each fold. Of many, the first ones and the last."""
    shown: list[int | None] = list(range(len(labels)))
    if len(shown) > MAX_FOLDS:
        shown[MAX_FOLDS - 2 : -1] = [None]
    left = max(width(labels[f]) for f in shown if f is not None) + 10
    right = ALONE[0] - (max(map(width, scores)) + 12 if scores else 2)
    scale = (right - left) / (edges[-1] + test_rows)
    pitch, parts = min(300 / len(shown), 34), []
    for row, f in enumerate(shown):
        y = 6 + (row + 0.5) * pitch
        parts.append(svg.text(left - 8, y, "…" if f is None else labels[f], anchor="end"))
        if f is None:
            continue
        spans = [(0, edges[-1], ANALYSIS), (edges[f], edges[f + 1], ASSESSMENT)]
        for a, b, colour in spans + [(edges[-1], edges[-1] + test_rows, TEST)] * bool(test_rows):
            box = left + a * scale, y - pitch / 2 + 3, max((b - a) * scale - 1, 1.5), pitch - 6
            parts.append(svg.rectangle(*box, colour))
        parts += [
            svg.text(right + 8, y, score, anchor="start", fill=GREY) for score in scores[f : f + 1]
        ]
    return Panel("".join(parts), ALONE[0], len(shown) * pitch + 12)
