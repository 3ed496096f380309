"""One answer against the expected one (SPEC 9.2)."""

from __future__ import annotations

import math
import reprlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from .protocol import (
    BROKEN,
    CRASH,
    ERROR,
    OUTPUT,
    UNSUPPORTED,
    VALUE_ERROR,
    Answer,
    Case,
    Json,
    encode,
    is_finite_number,
    is_list,
    safe_text,
)

MAX_DIGITS = 16.0
FLOAT32_DIGITS = 4  # Right code in single precision passes the core cases to so many digits.


class Finding(NamedTuple):
    """How one value, or the answer as a whole, compares. `fault` is None if it matches."""

    output: str | None = None
    fault: str | None = None
    digits: float | None = None


def to_digits(case: Case, digits: int | None) -> Case:
    """The case, asking for no more than so many correct digits."""
    if digits is None:
        return case
    loose = {key: value and max(value, 10.0**-digits) for key, value in case.tolerance.items()}
    return replace(case, tolerance=loose)


def compare(case: Case, answer: Answer, expect: Json) -> Finding:
    """The first wrong value; or if all match, the fewest correct digits among them."""
    if answer.kind != OUTPUT or OUTPUT not in expect:
        return Finding(fault=_wrong_outcome(answer, expect.get(ERROR)))
    declined, digits = answer.declined(case), []
    for name in case.want:
        if name in declined:
            continue
        for finding in _compare_output(case, name, answer.outputs, expect[OUTPUT][name]):
            if finding.fault:
                return Finding(name, finding.fault, finding.digits)
            if finding.digits is not None:
                digits.append(finding.digits)
    return Finding(digits=min(digits, default=None))


def differ(case: Case, expect: Json, other: Json) -> bool:
    """Whether two computed answers differ by more than the case's tolerance."""
    return compare(case, Answer.from_json(expect), other).fault is not None


def _wrong_outcome(answer: Answer, code: str | None) -> str | None:
    """The fault, if any, where one side has no outputs. `code` is the expected refusal's."""
    if answer.kind == BROKEN:
        return answer.text
    if code and (answer.kind == VALUE_ERROR or (answer.kind, answer.text) == (ERROR, code)):
        return None
    wanted = f"the refusal {code}" if code else "an answer"
    if answer.kind in (CRASH, VALUE_ERROR):
        return f"expected {wanted}, got a crash: {safe_text(answer.text, 240)}"
    got = f"the refusal {safe_text(answer.text, 40)}" if answer.kind == ERROR else "an answer"
    return f"expected {wanted}, got {got}"


def _compare_output(case: Case, name: str, outputs: Json, expected: Any) -> Iterator[Finding]:
    if name not in outputs:
        yield Finding(fault=f'{name}: missing; give it, or "{UNSUPPORTED}" in its place')
        return
    got = outputs[name]
    if name == "parts":
        got = partition_sizes(got, case.input)
    if name in case.up_to_sign and is_list(got, len(expected)):
        expected = list(map(_with_sign_of, got, expected))
    yield from compare_values(name, got, expected, case.tolerance)


def _with_sign_of(got: Any, expected: list[float]) -> list[float]:
    """`expected` or its negative, whichever `got` is nearer to in its largest entry."""
    if not is_list(got, len(expected)):
        return expected
    largest, other = max(zip(expected, got), key=lambda pair: abs(pair[0]))
    opposite = is_finite_number(other) and (other < 0) != (largest < 0)
    return [-value for value in expected] if opposite else expected


def compare_values(path: str, got: Any, expected: Any, tolerance: Json) -> Iterator[Finding]:
    """A finding for each number in nested lists and objects, and for anything else that differs."""
    if isinstance(expected, list) and is_list(got, len(expected)):
        for i, item in enumerate(expected):
            yield from compare_values(f"{path}[{i}]", got[i], item, tolerance)
    elif isinstance(expected, dict) and isinstance(got, dict) and set(got) == set(expected):
        for key, item in expected.items():
            yield from compare_values(f"{path}.{key}", got[key], item, tolerance)
    elif is_finite_number(expected) and is_finite_number(got):
        # The error is a share of |expected|, or of the size at which `absolute` takes over.
        size = max(abs(expected), tolerance["absolute"] / tolerance["relative"], 1e-300)
        error = abs(got - expected) / size
        digits = min(MAX_DIGITS, max(0.0, -math.log10(error))) if error else MAX_DIGITS
        fault = _difference(path, got, expected) if error > tolerance["relative"] else None
        yield Finding(None, fault, digits if isinstance(expected, float) else None)
    else:
        got = encode(got) if isinstance(got, float) else got
        if type(got) is not type(expected) or got != expected:
            yield Finding(fault=_difference(path, got, expected))


def _difference(path: str, got: Any, expected: Any) -> str:
    return f"{path}: expected {_brief(expected)}, got {_brief(got)}"


def _brief(value: Any) -> str:
    length = f" (length {len(value)})" if isinstance(value, list) else ""
    return safe_text(reprlib.repr(value), 60) + length


def partition_sizes(runs: Any, given: Json) -> Any:
    """Seeded folds and splits differ between generators, so only their sizes count (SPEC 8.1).

    `runs` has a list of part numbers for each seed. Anything else is returned as it is, to be
    reported as the wrong value.

    >>> partition_sizes([[0, 1, 1, 0]], {"y": list("aabb"), "folds": 2, "stratify": True})
    [{'sizes': [2, 2], 'by_class': {'a': [1, 1], 'b': [1, 1]}, 'same_as_first': True}]
    """
    y, parts = given["y"], range(given.get("folds", 2))
    if not isinstance(runs, list) or not all(
        is_list(run, len(y)) and all(part in parts for part in run) for run in runs
    ):
        return runs

    def sizes(run: list[int]) -> list[int]:
        counts = list(map(Counter(run).__getitem__, parts))
        return sorted(counts) if "folds" in given else counts  # Any fold may be the larger one.

    def summary(run: list[int]) -> Json:
        found: Json = {"sizes": sizes(run)}
        if given["stratify"]:
            found["by_class"] = {
                k: sizes([part for part, label in zip(run, y) if label == k]) for k in sorted({*y})
            }
        return {**found, "same_as_first": run == runs[0]}

    return list(map(summary, runs))
