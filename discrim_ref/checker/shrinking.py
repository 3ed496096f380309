"""Making a failed random case small: fewer queries, columns and rows, and shorter numbers."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from ..conformance.cases.fairness import row_count_parameter
from ..conformance.cases.random_cases import with_exact_answer, with_wanted_outputs
from ..conformance.judge import FAILED, Verdict, verdict_on
from ..conformance.protocol import Ask, Json
from ..mistakes.allowances import verdict_under
from ..mistakes.catalogue import Forms
from ..models import MODELS

BY_ROW = ("X", "y", "folds", "actual", "predicted", "scores", "proba")
TABLES = ("X", "queries")
SQUARES, VECTORS = ("A", "L", "covariance"), ("b", "x", "mean")
MEASURED = (*TABLES, *SQUARES, *VECTORS, "y", "actual", "predicted", "scores")
MAX_ROUNDS = 60
MAX_PARTS = 24


def shrink(failure: Verdict, ask: Ask, followed: Forms) -> Verdict:
    """The same failure on the smallest fair input found, even with the `followed` deviations.

    Starting a program is slow, so each round asks about all the smaller inputs at once.
    """
    name, subject = failure.case.id, failure.case.subject
    row_count = row_count_parameter(subject) if subject in MODELS else None
    for _ in range(MAX_ROUNDS):
        candidates = [
            with_wanted_outputs(replace(failure.case, id=f"{name}-{i}", input=given))
            for i, given in enumerate(_smaller(failure.case.input, row_count))
        ]
        answers = ask(candidates).answers if candidates else {}
        for candidate in candidates:
            answer = answers.get(candidate.id)
            if not (answer and failure.answer and answer.kind == failure.answer.kind):
                continue
            case = with_exact_answer(replace(candidate, id=name))
            # The inputs differ if a query has come near a tie.
            if case and case.input == candidate.input:
                verdict = verdict_on(case, answer)
                if verdict_under(followed, verdict).status == FAILED:
                    failure = verdict
                    break
        else:
            break
    return failure


def _smaller(given: Json, row_count: str | None) -> Iterator[Json]:
    """Smaller inputs, the largest cuts first. `row_count` names a parameter such as k."""
    if len(given.get("queries", ())) > 1:
        yield from ({**given, "queries": [x]} for x in given["queries"])
    for name in sorted(given.get("params", {}).keys() - {row_count}):
        yield {**given, "params": {n: v for n, v in given["params"].items() if n != name}}
    width = next((len(given[key][0]) for key in ("X", *SQUARES) if key in given), 0)
    yield from (_without_columns(given, part) for part in _parts(width))
    labels = given.get("y") or given.get("actual") or []
    classes = sorted({label for label in labels if isinstance(label, str)})
    for c in classes if len(classes) > 2 else ():
        yield _without_rows(given, {i for i, label in enumerate(labels) if label == c})
    for decimals in (0, 1):
        rounded = {key: _rounded(given[key], decimals) for key in MEASURED if key in given}
        if any(given[key] != value for key, value in rounded.items()):
            yield {**given, **rounded}
    yield from (_without_rows(given, part) for part in _parts(len(labels)))
    for k in range(1, given.get("params", {}).get(row_count, 0)):
        yield {**given, "params": {**given["params"], row_count: k}}


def _parts(n: int) -> Iterator[range]:
    """Of n positions: the halves, the quarters, and so on, down to each alone if they are few."""
    size = n // 2
    while size > n // MAX_PARTS:
        yield from (range(start, start + size) for start in range(0, n, size))
        size //= 2


def _without(values: list[Any], positions: Collection[int]) -> list[Any]:
    return [value for i, value in enumerate(values) if i not in positions]


def _without_rows(given: Json, rows: Collection[int]) -> Json:
    keys = [key for key in BY_ROW if isinstance(given.get(key), list)]
    return {**given, **{key: _without(given[key], rows) for key in keys}}


def _without_columns(given: Json, columns: Collection[int]) -> Json:
    given = {k: _without(v, columns) if k in SQUARES + VECTORS else v for k, v in given.items()}
    keys = [key for key in TABLES + SQUARES if key in given]
    return {**given, **{key: [_without(row, columns) for row in given[key]] for key in keys}}


def _rounded(value: Any, decimals: int) -> Any:
    """To so many decimals or, in extreme units, to one more significant digit than that."""
    if isinstance(value, list):
        return [_rounded(item, decimals) for item in value]
    if not isinstance(value, float):
        return value
    return (
        round(value, decimals) + 0 if 0.01 <= abs(value) < 100 else float(f"{value:.{decimals}e}")
    )
