"""An axis: its range of values, and ticks at round numbers whose labels do not overlap."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from math import ceil, floor
from typing import NamedTuple

from ....maths.exact import context
from ....text import figure, same_decimals
from .text_layout import width

MAX_LABEL_LENGTH = 6  # characters, unless the labels are whole numbers with commas
COMMAS_FROM, COMMAS_BELOW = 10**4, 10**8  # so a price has them, but not a year or a timestamp
OVERHANG = 18  # the pixels by which a label may reach past the end of a horizontal axis


class Ticks(NamedTuple):
    marks: Sequence[tuple[float, str]]  # each tick's value and label
    unit: str = ""  # the offset or power of ten that was taken out of the labels


class ChartAxis(NamedTuple):
    title: str
    low: float
    high: float
    integer_ticks: bool = False
    fixed_ticks: Sequence[tuple[float, str]] = ()  # ticks to use instead of round ones
    tickless_share: float = 0.0  # of the axis, at its low end

    def share(self, value: float) -> float:
        """0 at the low end and 1 at the high end."""
        return (value - self.low) / (self.high - self.low)

    def at(self, share: float) -> float:
        return self.low + share * (self.high - self.low)

    def steps(self, n: int) -> list[float]:
        """The ends of n even steps along the axis."""
        return [self.at(i / n) for i in range(n + 1)]

    def ticks(self, pixels: float, across: bool, spacing: float = 30) -> Ticks:
        """As many as fit, at least `spacing` pixels apart. Steps of 3 and 4 are a last resort.

        >>> [label for _, label in ChartAxis("", 0.93, 1.01).ticks(200, across=True).marks]
        ['0.94', '0.96', '0.98', '1.00']
        """
        with localcontext(context(40)):
            options = self._subsets() if self.fixed_ticks else self._round_options()
        if across and not self.fixed_ticks:
            options = [(is_round, self._trimmed(ticks, pixels)) for is_round, ticks in options]
        ranked = [  # prefer two ticks or more, then a round step, then more ticks
            (len(ticks.marks) > 1, is_round, len(ticks.marks), -i)
            for i, (is_round, ticks) in enumerate(options)
            if self._fits(ticks, pixels, across, spacing)
        ]
        return options[-max(ranked)[-1]][1]

    def _subsets(self) -> list[tuple[bool, Ticks]]:
        strides = [*range(1, 30), len(self.fixed_ticks)]
        return [(True, Ticks(self.fixed_ticks[::n])) for n in strides]

    def _round_options(self) -> list[tuple[bool, Ticks]]:
        low, high = Decimal(self.at(self.tickless_share)), Decimal(self.high)
        size = (high - low).adjusted()
        options = [(False, Ticks([]))]
        for power in (size + 1, size, size - 1):
            for m in (5, 2, 1, 4, 3):
                step = Decimal(m).scaleb(power)
                multiples = range(ceil(low / step), floor(high / step) + 1)
                if 0 < len(multiples) <= 12 and (power >= 0 or not self.integer_ticks):
                    options.append((m not in (3, 4), short_ticks([i * step for i in multiples])))
        return options

    def _trimmed(self, ticks: Ticks, pixels: float) -> Ticks:
        """Without a label at either end that would be cut off."""

        def overhang(value: float, label: str) -> float:
            return width(label) / 2 - pixels * min(self.share(value), 1 - self.share(value))

        return ticks._replace(marks=[mark for mark in ticks.marks if overhang(*mark) <= OVERHANG])

    def _fits(self, ticks: Ticks, pixels: float, across: bool, spacing: float) -> bool:
        places = [self.share(value) * pixels for value, _ in ticks.marks]
        widest = max([width(label) for _, label in ticks.marks], default=0)
        needed = max(spacing, widest + 8 if across else 0)
        return all(b - a >= needed for a, b in zip(places, places[1:]))


def axis_spanning(title: str, values: Iterable[float], margin: float = 0.06) -> ChartAxis:
    """An axis with a margin on each side of the values."""
    values = list(values)
    low, high = min(values), max(values)
    pad = (high - low) * margin or abs(low) * 0.1 or 1.0
    return ChartAxis(title, low - pad, high + pad)


def short_ticks(values: Sequence[Decimal]) -> Ticks:
    """Short labels. A large offset or a power of ten moves into the unit.

    >>> short_ticks([Decimal("1700000020"), Decimal("1700000040")])
    Ticks(marks=[(1700000020.0, '20'), (1700000040.0, '40')], unit='minus 1.7e9')
    >>> short_ticks([Decimal("2e-8"), Decimal("4e-8")])
    Ticks(marks=[(2e-08, '2'), (4e-08, '4')], unit='in units of 1e-8')
    >>> short_ticks([Decimal("5e5"), Decimal("1e6")]).marks
    [(500000.0, '500,000'), (1000000.0, '1,000,000')]
    """
    if COMMAS_FROM <= max(map(abs, values)) < COMMAS_BELOW and all(v == int(v) for v in values):
        return Ticks([(float(v), f"{int(v):,}".replace("-", "−")) for v in values])
    shown, units = values, []
    span = values[-1] - values[0] or abs(values[0])
    if too_long(shown) and abs(values[0]) > 100 * span:
        offset = roundest(values[0] - 5 * span, values[-1] + span)
        shown = [value - offset for value in values]
        units.append(f"{'minus' if offset > 0 else 'plus'} {compact(abs(offset))}")
    if too_long(shown):
        power = max(map(abs, shown)).adjusted()
        shown = [value.scaleb(-power) for value in shown]
        units.append(f"in units of 1e{power}")
    return Ticks(list(zip(map(float, values), tick_labels(shown))), ", ".join(units))


def value_label(value: float, axis: ChartAxis) -> str:
    """A value with enough digits to find it on the axis.

    >>> value_label(22.76574, ChartAxis("", 10, 35)), value_label(171470.2, ChartAxis("", 0, 1e6))
    ('22.77', '171,470')
    >>> value_label(1700000012.375, ChartAxis("", 1.7e9, 1.7e9 + 99))
    '1700000012.4'
    """
    size = abs(value)
    common_digits = len(str(int(size / (axis.high - axis.low) * 2))) - 1
    digits = min(4 + common_digits, 17)
    label = figure(size, digits)
    if COMMAS_FROM <= size < COMMAS_BELOW:
        label = f"{size:,.{max(digits - len(str(int(size))), 0)}f}"
    return f"−{label}" if value < 0 else label


def roundest(low: Decimal, high: Decimal) -> Decimal:
    """The number with the fewest digits from low to high."""
    unit = Decimal(1).scaleb(max(abs(low), abs(high)).adjusted())
    while floor(high / unit) * unit < low:
        unit /= 10
    return floor(high / unit) * unit


def tick_labels(values: Sequence[Decimal]) -> list[str]:
    decimals = max(len(f"{value:f}".partition(".")[2]) for value in values)
    return [label.replace("-", "−") for label in same_decimals(values, decimals)]


def too_long(values: Sequence[Decimal]) -> bool:
    return max(map(len, tick_labels(values))) > MAX_LABEL_LENGTH


def compact(value: Decimal) -> str:
    value = value.normalize()
    return min(f"{value:f}", f"{value:e}".replace("+", ""), key=len)
