"""How much a column's values were rounded on being stored, judged from the values (SPEC 3.4)."""

from __future__ import annotations

from math import frexp
from struct import pack, unpack
from typing import NamedTuple

from ..linalg import Vector

DOUBLE = 2.0**-52
WRITTEN = 4e-15  # R and spreadsheets write fractions to 15 digits
SINGLE = 2.0**-23
OUTLIER = 1e3  # times a column's typical size. Outliers do not raise the collinearity tolerance.


class Storage(NamedTuple):
    """What a column's values show of how they were stored."""

    whole: bool  # all are whole numbers
    single: bool  # float32 can hold them all
    long: bool  # ... and one has digits that only rounding to float32 would give it
    typical: float  # the rough size of a value that is not 0, or 0 if none was seen
    extra_noise: float = 0.0  # a further standard deviation that counts as rounding

    @property
    def precision(self) -> float:
        """The rounding of a value, relative to its size."""
        return SINGLE if self.single and self.long else DOUBLE if self.whole else WRITTEN

    def capped(self, size: float) -> float:
        """This size, or the largest that is not an outlier's."""
        return min(size, OUTLIER * self.typical) if self.typical else size


def storage(column: Vector) -> Storage:
    """Examine a column of floats.

    >>> columns = [1.0, 2.0], [0.5, 0.25], [0.5, 0.10000000149011612]
    >>> [storage(column).precision for column in columns] == [DOUBLE, WRITTEN, SINGLE]
    True
    """
    sample = column[:: len(column) // 8 + 1]
    whole = all(map(float.is_integer, map(float, column)))
    single = fits_float32(sample) and fits_float32(column)
    long = single and any(map(is_long, set(column)))
    sizes = sorted(map(abs, filter(None, sample)))
    typical = 2.0 ** frexp(sizes[(len(sizes) - 1) // 2])[1] if sizes else 0.0
    return Storage(whole, single, long, typical)


def fits_float32(values: Vector) -> bool:
    layout = f"<{len(values)}f"
    try:
        return unpack(layout, pack(layout, *values)) == tuple(values)
    except OverflowError:
        return False


def is_long(x: float) -> bool:
    """Whether this needs over seven digits, unless it is a count that float32 holds exactly."""
    return bool(x % 1 or abs(x) > 2**24) and float(f"{x:.7g}") != x


def merge_storage(a: Storage, b: Storage, share: float) -> Storage:
    """Of two parts of a column, of which b has this share of the rows."""
    typical = (a.typical or b.typical) ** (1 - share) * (b.typical or a.typical) ** share
    kinds = a.whole and b.whole, a.single and b.single, a.long or b.long
    return Storage(*kinds, typical, max(a.extra_noise, b.extra_noise))
