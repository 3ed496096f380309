"""A colour and a marker shape for each class or series, so that either one tells them apart."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from .svg import Point, element, number

# From the palettes of Okabe and Ito and of Paul Tol, which are made for colour-blind readers.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#882255", "#56b4e9"),
    *("#d55e00", "#332288", "#cc79a7", "#000000", "#ddcc77"),
)
SHAPES = (  # path data, relative to the marker's centre
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z",  # circle
    "m0-4 3.6 6.4h-7.2z",  # triangle
    "m-2.7-2.7h5.4v5.4h-5.4z",  # square
    "m0-4 4 4-4 4-4-4z",  # diamond
    "m0 4 3.6-6.4h-7.2z",  # triangle, point down
    "m-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",  # plus
    "m0-1.3 2.3-2.3 1.3 1.3-2.3 2.3 2.3 2.3-1.3 1.3-2.3-2.3"
    "-2.3 2.3-1.3-1.3 2.3-2.3-2.3-2.3 1.3-1.3z",  # cross
    "m4 0-6.4 3.6v-7.2z",  # triangle, point right
    "m-4-1.4h8v2.8h-8z",  # bar
    "m-4 0 6.4 3.6v-7.2z",  # triangle, point left
)
DASHED = "5 4"


class MarkerStyle(NamedTuple):
    colour: str
    shape: str

    def markers(self, points: Iterable[Point], size: float = 1) -> str:
        """One path with a marker at each point. Markers that coincide are drawn once."""
        places = dict.fromkeys(f"M{number(x / size)},{number(y / size)}" for x, y in points)
        d = "".join(place + self.shape for place in places)
        paint = {"fill": self.colour, "fill_opacity": ".55", "stroke": self.colour}
        scale = f"scale({size})" if size != 1 else None
        return element("path", d=d, transform=scale, **paint) if d else ""

    def tint(self, strength: float = 0.18) -> str:
        """The colour, mixed with white.

        >>> MarkerStyle("#000000", "").tint(0.2)
        '#cccccc'
        """
        channels = bytes.fromhex(self.colour[1:])
        return "#" + bytes(round(255 + (c - 255) * strength) for c in channels).hex()


def style(k: int) -> MarkerStyle:
    """After the tenth, the colours repeat with other shapes."""
    return MarkerStyle(COLOURS[k % 10], SHAPES[(k + k // 10) % 10])
