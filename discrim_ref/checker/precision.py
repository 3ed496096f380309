"""Telling answers that only lack digits, as in single precision, from wrong ones."""

from __future__ import annotations

import statistics
from array import array
from collections.abc import Sequence

from ..conformance.compare import FLOAT32_DIGITS, MAX_DIGITS, to_digits
from ..conformance.judge import Verdict
from ..conformance.protocol import numbers_in


def digits_of_near_misses(wrong: Sequence[Verdict]) -> list[float]:
    """The correct digits of each wrong answer, if all are near misses."""
    rough = [v.rejudged(tolerance=to_digits(v.case, FLOAT32_DIGITS).tolerance) for v in wrong]
    if any(verdict.finding.fault for verdict in rough):
        return []
    return [verdict.finding.digits or MAX_DIGITS for verdict in rough]


def precision_remark(wrong: Sequence[Verdict], unexplained: Sequence[Verdict]) -> str | None:
    """Why these core cases may fail for want of digits, if they do."""
    if all(to_digits(verdict.case, FLOAT32_DIGITS) == verdict.case for verdict in wrong):
        return None
    digits = digits_of_near_misses(unexplained)
    advice = f"(--digits {FLOAT32_DIGITS} judges the formulas at that precision)"
    if _are_float32(wrong) or (len(digits) > 2 and 6 <= statistics.median(digits) <= 8.5):
        return f"The answers look like float32, which keeps about 7 digits {advice}."
    if not digits:
        return None
    cause = "as if rounded, nudged by a small constant, or from an iteration that stopped early"
    return f"The wrong answers agree to {FLOAT32_DIGITS} digits or more, {cause} {advice}."


def _are_float32(verdicts: Sequence[Verdict]) -> bool:
    """Whether most long numbers of some output are exact in 32 bits, as few are by chance."""
    is_exact: dict[str, list[bool]] = {}
    for answer in filter(None, [verdict.answer for verdict in verdicts]):
        for name, value in answer.outputs.items():
            sizes = (x for x in map(abs, numbers_in(value)) if 1e-30 < x < 1e30)
            long = (x for x in sizes if x != float(f"{x:.9g}"))
            is_exact.setdefault(name, []).extend(array("f", [x])[0] == x for x in long)
    return any(sum(each) > max(2, len(each) / 2) for each in is_exact.values())
