"""Which kinds of input pass and fail, and the limits of otherwise right code (SPEC 9.5)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...models import MODELS, model_class
from ...models.base import Classifier
from ..protocol import OUTPUT, Case, leaves
from .mistake import Mistake

if TYPE_CHECKING:
    from ..judge import Verdict
    from .evidence import Clue

SMALL_RANGE = 0.5  # Columns that span less than this are in small units.
MIN_LABELS = 10  # Wrong code may get fewer right by luck.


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


def kinds_that_fail(wrong: Sequence[Verdict], right: Sequence[Verdict]) -> str:
    """One model's failures in a sentence, by the narrowest kind of input that has them all."""
    verb = "wrong" if any(verdict.gave_outputs for verdict in wrong) else "crashes"
    splits = []
    for present, absent, holds in FEATURES if wrong[0].case.subject in MODELS else ():
        side = holds(wrong[0].case)
        others = [verdict for verdict in right if holds(verdict.case) != side]
        is_clear = len(others) > 1 and (verb == "crashes" or any(map(_is_no_luck, others)))
        mostly_fails = len(wrong) >= len(right) - len(others)
        if is_clear and mostly_fails and all(holds(verdict.case) == side for verdict in wrong):
            splits.append((len(others), *((present, absent) if side else (absent, present))))
    total = len(wrong) + len(right)
    if not splits:
        pattern = ", with no pattern in the kind of input" if right else ""
        return f"{verb} in {len(wrong)} of {total} cases{pattern}"
    passes, failing, passing = max(splits, key=lambda split: split[0])
    return (
        f"right with {passing} ({passes} cases); "
        f"{verb} with {failing} ({len(wrong)} of {total - passes})"
    )


def _is_no_luck(passed: Verdict) -> bool:
    values = list(leaves([passed.case.expect[OUTPUT][name] for name in passed.judged_outputs]))
    return len(values) >= MIN_LABELS or any(isinstance(value, float) for value in values)


def beyond_limits(evidence: Sequence[Clue], stops_early: bool) -> dict[str, list[str]]:
    """By case id, the limits that one model's code seems to have, and that the case exceeds.

    Code has a limit if it does not even attempt such cases. Code that attempts them and gets other
    numbers has a mistake. A descent that `stops_early` may predict only two classes of three.
    """
    found: dict[str, list[str]] = {}
    tables = [c for c in evidence if c.case.subject in MODELS and c.case.input["X"]]
    for name, feature, is_not_attempted in [
        (
            "two-classes-only",
            MANY_CLASSES,
            _breaks_down if stops_early else _has_two_classes_at_most,
        ),
        ("needs-two-columns", ONE_COLUMN, _breaks_down),
        ("needs-two-queries", ONE_QUERY, _breaks_down),
    ]:
        beyond = [clue for clue in tables if feature.holds(clue.case)]
        predicting = [clue for clue in beyond if clue.case.level == "core" and clue.predicts]
        if predicting and all(map(is_not_attempted, predicting)):
            for clue in beyond:
                found.setdefault(clue.case.id, []).append(name)
    return found


def _breaks_down(clue: Clue) -> bool:
    return clue.breaks_down


def _has_two_classes_at_most(clue: Clue) -> bool:
    if not clue.is_informative:
        return True
    return "proba" not in clue.case.want and len({*clue.answer.outputs.get("predict", ())}) <= 2


MISTAKES = [
    Mistake(
        "two-classes-only", "9.5", "",
        "right with two classes; wrong with three or more",
        "With more classes, it crashes or predicts only two of them.",
        "Give every class a score, and take the largest.",
        defensible=1,
    ),
    Mistake(
        "needs-two-columns", "9.5", "",
        "right with two or more columns; crashes with one",
        "In NumPy, np.cov of one column is 0-dimensional, and squeeze removes the column's axis.",
        "Keep matrices two-dimensional, as with np.atleast_2d.",
        defensible=1,
    ),
    Mistake(
        "needs-two-queries", "9.5", "",
        "right with several new rows; crashes or gives a wrong shape with one",
        "SciPy's densities and NumPy's squeeze drop the axis of a single row.",
        "Keep an axis for the rows, as with np.atleast_1d or reshape.",
        defensible=1,
    ),
    Mistake(
        "not-converged", "9.5", "",
        "the gradient is right, but the descent does not reach the minimum",
        "It finds the right slopes when the columns' units suit its learning rate, and only then.",
        "Take more steps or a larger rate (smaller, if it overflows), or use Newton's method.",
        defensible=1,
    ),
]  # fmt: skip
