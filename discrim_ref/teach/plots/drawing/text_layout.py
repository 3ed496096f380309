"""The width of text in pixels, and shortening and wrapping it to fit.

No font metrics are at hand, so a character gets the larger of its widths in Helvetica and in DejaVu
Sans. DejaVu is the widest of the usual fallbacks, even when `svg.document` has scaled it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, takewhile
from unicodedata import category, east_asian_width

from ....text import printable

FONT = "Helvetica,Arial,'Liberation Sans',sans-serif"
FONT_SIZE = 13
LINE_HEIGHT = 18

EMS = {
    **dict.fromkeys("ijl'", 0.245),
    **dict.fromkeys(" I.,", 0.28),
    **dict.fromkeys("f:;|/\\", 0.305),
    **dict.fromkeys("rt()[]!-", 0.355),
    **dict.fromkeys("cksvxyz", 0.52),
    **dict.fromkeys("abdeghnopqu0123456789_", 0.56),
    **dict.fromkeys("−+=<>±×", 0.735),
    **dict.fromkeys("mM", 0.855),
    **dict.fromkeys("W@%…", 1.02),
}


def ems(character: str) -> float:
    if character in EMS or character.isascii():
        return EMS.get(character, 0.78)
    kind = category(character)
    if east_asian_width(character) in "WF":
        return 1.3 if kind == "So" else 1.12
    return {"Mn": 0.0, "Ll": 0.8}.get(kind, 1.05)


def width(text: str) -> float:
    """In pixels. It errs on the wide side."""
    return FONT_SIZE * sum(map(ems, text))


def fitting_length(text: str, room: float) -> int:
    """How many of the first characters fit."""
    return bisect_right(list(accumulate(map(ems, text[:500]))), room / FONT_SIZE)


def shorten(value: object, room: float) -> str:
    """Cut from the middle, since long names tend to differ at one of their ends.

    >>> shorten("seconds on the product page", 110), shorten("tab\\t", 110)
    ('second…ct page', 'tab\\\\t')
    """
    text = printable(value)
    if fitting_length(text, room) == len(text):
        return text
    half = (room - width("…")) / 2
    head, tail = fitting_length(text, half), fitting_length(text[::-1], half)
    return text[:head] + "…" + text[len(text) - tail :]


def shorten_all(values: Iterable[object], room: float) -> list[str]:
    """Shorten each name. Those that would then be equal lose their common prefix instead.

    >>> shorten_all(["customer type A, retail only", "customer type B, retail only"], 110)
    ['…A, retail only', '…B, retail only']
    """
    texts = list(map(printable, values))
    short = [shorten(text, room) for text in texts]
    for name in {name for name in short if short.count(name) > 1}:
        alike = [i for i, other in enumerate(short) if other == name]
        letters = zip(*[texts[i] for i in alike])
        shared = len(list(takewhile(lambda column: len(set(column)) == 1, letters)))
        for i in alike:
            short[i] = shorten("…" + texts[i][shared:], room)
    return short


def wrap(value: object, room: float, max_lines: int = 40) -> list[str]:
    """At most so many lines, broken after a space or an underscore where there is one.

    >>> wrap("flipper_length_mm", 100)
    ['flipper_length_', 'mm']
    """
    lines: list[str] = []
    rest = printable(value)
    while len(lines) < max_lines - 1 and (n := max(fitting_length(rest, room), 1)) < len(rest):
        n = max(rest.rfind(" ", 0, n + 1), rest.rfind("_", 0, n)) + 1 or n
        lines.append(rest[:n].rstrip())
        rest = rest[n:]
    return [*lines, shorten(rest, room)] if rest else lines
