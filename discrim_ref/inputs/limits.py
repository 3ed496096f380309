"""The sizes past which input is refused, before the memory is spent."""

from __future__ import annotations

from collections.abc import Sized

from ..errors import DiscrimError

MAX_PREDICTORS = 1_000
MAX_CLASSES = 1_000
MAX_CELLS = 20_000_000
LARGEST = 1e100  # its square, summed over any table, still fits in a float


def check_predictors(count: int, advice: str = "use fewer columns") -> None:
    """For a calculation that holds a number for every pair of predictors."""
    if count > MAX_PREDICTORS:
        problem = f"{count:,} predictors are over the limit of {MAX_PREDICTORS:,}; {advice}"
        raise DiscrimError("too-large", problem)


def check_size(rows: int, predictors: int, advice: str = "use fewer columns") -> None:
    what = f"{rows:,} rows of {predictors:,} predictors"
    check_cells(rows * predictors, what, f"use fewer rows, or {advice}")


def check_cells(cells: int, what: str, advice: str) -> None:
    if cells > MAX_CELLS:
        raise DiscrimError(
            "too-large", f"{what} are over the limit of {MAX_CELLS:,} cells; {advice}"
        )


def check_classes(count: int) -> None:
    if count > MAX_CLASSES:
        raise DiscrimError(
            "too-large",
            f"{count:,} classes are over the limit of {MAX_CLASSES:,}; "
            "if the target is a measurement, use linear or KNN regression",
        )


def check_answer_size(rows: int, classes: Sized) -> None:
    if len(classes) > 2:
        what = f"the probabilities of {len(classes):,} classes for {rows:,} rows"
        check_cells(rows * len(classes), what, "ask about fewer rows at a time")
