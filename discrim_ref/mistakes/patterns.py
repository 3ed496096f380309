"""What can be said of failures without a name: the kinds of input that have them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..conformance.judge import Verdict
from ..conformance.protocol import OUTPUT, Case, Json, is_finite_number, is_list, leaves, safe_text
from ..models import MODELS, model_class
from ..models.base import Classifier

SMALL_RANGE = 0.5  # Columns that span less than this are in small units.
MIN_LABELS = 10  # Wrong code may get fewer right by luck.
ROUNDING = 1e-6  # in a probability that was computed in single precision


class Feature(NamedTuple):
    """Something that the input of a model has, or lacks."""

    present: str
    absent: str
    holds: Callable[[Case], bool]


def _class_sizes(case: Case) -> list[int]:
    y = case.input["y"] if issubclass(model_class(case.subject), Classifier) else []
    return [y.count(label) for label in set(y)]


def _width(case: Case) -> int:
    return len(case.input["X"][0])


def _has_small_units(case: Case) -> bool:
    columns = zip(*case.input["X"])
    return all(not isinstance(c[0], str) and max(c) - min(c) < SMALL_RANGE for c in columns)


def _has_text(case: Case) -> bool:
    return any(isinstance(x, str) for x in case.input["X"][0])


def _sets(name: str) -> Feature:
    return Feature(f"{name} set", f"{name} not set", lambda case: name in case.input["params"])


def _k(case: Case) -> int:
    return int(case.input["params"].get("k", 1))


MANY_CLASSES = Feature("three or more classes", "two classes", lambda c: len(_class_sizes(c)) > 2)
ONE_COLUMN = Feature("one column", "two or more columns", lambda case: _width(case) == 1)
ONE_QUERY = Feature("one query", "several queries", lambda c: len(c.input.get("queries", ())) == 1)
SMALL_UNITS = Feature("columns in small units", "ordinary units", _has_small_units)
FEATURES = [
    MANY_CLASSES,
    ONE_COLUMN,
    SMALL_UNITS,
    Feature("three or more columns", "one or two columns", lambda case: _width(case) > 2),
    Feature("two columns", "any other number of columns", lambda case: _width(case) == 2),
    Feature("text columns", "numbers only", _has_text),
    Feature(
        "classes of unequal sizes", "classes of equal size", lambda c: len({*_class_sizes(c)}) > 1
    ),
    ONE_QUERY,
    Feature("k above 1", "k = 1", lambda case: _k(case) > 1),
    Feature("an even k", "an odd k", lambda case: _k(case) % 2 == 0),
    *map(_sets, ["priors", "unbiased", "ridge", "standardize", "weights"]),
]


def kinds_that_fail(wrong: Sequence[Verdict], passed: Sequence[Verdict]) -> str:
    """One model's failures in a sentence, by the narrowest kind of input that has them all."""
    verb = "wrong" if any(verdict.gave_outputs for verdict in wrong) else "crashes"
    features, splits = FEATURES if wrong[0].case.subject in MODELS else [], []
    for present, absent, holds in features:
        side = holds(wrong[0].case)
        others = [verdict for verdict in passed if holds(verdict.case) != side]
        is_clear = len(others) > 1 and (verb == "crashes" or any(map(_is_no_luck, others)))
        mostly_fails = len(wrong) >= len(passed) - len(others)
        if is_clear and mostly_fails and all(holds(verdict.case) == side for verdict in wrong):
            splits.append((len(others), *((present, absent) if side else (absent, present))))
    total = len(wrong) + len(passed)
    if not splits:
        where = "in some cases" if passed else "throughout"
        where += ", with no pattern in the kind of input" if passed and features else ""
        return f"{verb} {where} ({len(wrong)} of {total})"
    passes, failing, passing = max(splits, key=lambda split: split[0])
    return (
        f"right with {passing} ({passes} cases); "
        f"{verb} with {failing} ({len(wrong)} of {total - passes})"
    )


def _is_no_luck(passed: Verdict) -> bool:
    values = list(leaves([passed.case.expect[OUTPUT][name] for name in passed.judged_outputs]))
    return len(values) >= MIN_LABELS or any(isinstance(value, float) for value in values)


def contradiction(case: Case, outputs: Json) -> str | None:
    """How an answer's probabilities disagree with each other or with its classes, if they do."""
    proba, predicted = outputs.get("proba"), outputs.get("predict")
    if not isinstance(proba, list):
        return None
    classes = sorted(set(case.input["y"]))
    for i, row in enumerate(proba):
        if not (is_list(row, len(classes)) and all(map(is_finite_number, row))):
            continue
        shown = ", ".join(f"{p:.3g}" for p in row)
        if abs(sum(row) - 1) > ROUNDING or min(row) < -ROUNDING:
            return f"it gives {shown}, which cannot be the probabilities of all the classes"
        likeliest = [label for label, p in zip(classes, row) if p >= max(row) - ROUNDING]
        if isinstance(predicted, list) and predicted[i:] and predicted[i] not in likeliest:
            example = f"it predicts {safe_text(repr(predicted[i]))} where it gives {shown}"
            return f"its classes contradict its own probabilities: {example}"
    return None
