"""An axis: its range of values, and ticks at round numbers whose labels do not overlap."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from math import ceil, floor
from typing import NamedTuple

from ....maths.exact import context
from ....text import same_decimals
from .text_layout import width

MAX_LABEL_LENGTH = 6  # characters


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
    """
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
