"""Seeded folds and splits differ between generators, so their shape is judged (SPEC 8.1)."""

from __future__ import annotations

from collections import Counter
from typing import Any

from .suite import Json


def shape(runs: Any, given: Json) -> Any:
    """The facts that every right answer shares, from one list of part numbers for each seed.

    Anything that is not such a list is returned as it is, to be reported as the wrong value.

    >>> shape([[0, 1, 1, 0]], {"y": list("aabb"), "folds": 2, "stratify": True})
    [{'sizes': [2, 2], 'by_class': {'a': [1, 1], 'b': [1, 1]}, 'same_as_first': True}]
    """
    if not isinstance(runs, list) or not all(_is_assignment(run, given) for run in runs):
        return runs
    return [{**_counts(run, given), "same_as_first": run == runs[0]} for run in runs]


def _parts(given: Json) -> range:
    return range(given.get("folds", 2))


def _is_assignment(run: Any, given: Json) -> bool:
    return (
        isinstance(run, list)
        and len(run) == len(given["y"])
        and all(part in _parts(given) for part in run)
    )


def _counts(run: list[int], given: Json) -> Json:
    def sizes(parts: list[int]) -> list[int]:
        tally = Counter(parts)
        counts = [tally[part] for part in _parts(given)]
        return sorted(counts) if "folds" in given else counts  # Any fold may be the larger one.

    facts: Json = {"sizes": sizes(run)}
    if given["stratify"]:
        facts["by_class"] = {
            k: sizes([part for part, label in zip(run, given["y"]) if label == k])
            for k in sorted(set(given["y"]))
        }
    return facts
