"""From the text of an option to a number, or to the values that `tune` tries."""

from __future__ import annotations

from typing import Any

from ..inputs import parameters
from ..inputs.parameters import Parameter
from .reading import items


def option(name: str) -> str:
    return "--" + name.replace("_", "-")


def number(name: str, text: str, whole: bool = False) -> float:
    """A whole number, or else a decimal or a fraction such as 1/3."""
    top, slash, bottom = text.partition("/")
    try:
        return int(text) if whole else float(top) / float(bottom if slash else 1)
    except (ValueError, ZeroDivisionError):
        wanted = "a whole number" if whole else "a number"
        raise parameters.refusal(option(name), wanted, text) from None


def values_of(name: str, text: str, whole: bool = False, step: str = "1") -> list[float]:
    """The values in a list of numbers and ranges. `step` is for a range that names none.

    >>> values_of("k", "1..3,9", whole=True), values_of("pooling", "0..0.3:0.1")
    ([1, 2, 3, 9], [0.0, 0.1, 0.2, 0.3])
    """
    values: list[float] = []
    for item in text.split(","):
        first, dots, rest = item.partition("..")
        last, _, by = rest.partition(":")
        texts = first, last if dots else first, by or step
        start, stop, gap = (number(name, text, whole) for text in texts)
        if not (gap > 0 and 0 <= stop - start < 100_000 * gap):
            raise parameters.refusal(option(name), "a rising range of under 100,000 values", item)
        steps = range(1, int((stop - start) / gap + 1e-9) + 1)
        values += [start, *[type(start)(f"{start + i * gap:.15g}") for i in steps]]
    return list(dict.fromkeys(values))


def value_of(name: str, text: str, parameter: Parameter) -> Any:
    """An option's value is of the same type as its default."""
    kind = type(parameter.default)
    return text if kind is str else number(name, text, whole=kind is int)


def values_to_try(name: str, text: Any, parameter: Parameter) -> list[Any]:
    """Numbers are always tuned over, and words if there are several. Otherwise there are none."""
    kind = type(parameter.default)
    if text is not None and kind in (int, float):
        step = "0.1" if parameter.check is parameters.share else "1"
        return values_of(name, text, kind is int, step)
    return items(text) if kind is str and len(items(text)) > 1 else []
