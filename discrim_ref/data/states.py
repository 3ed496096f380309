"""What each kind of model learned, as JSON values and back. Nothing read is trusted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..errors import DiscrimError
from ..maths.estimates import Mean, Summary
from ..models.frame import Frame
from ..models.limits import LARGEST, check_size

State = dict[str, Any]


def expect(condition: bool, part: str) -> None:
    if not condition:
        raise DiscrimError("bad-file", f"its {part!r} is not what a saved model holds")


def list_of(values: Any, length: int | None, is_item: Callable[[Any], Any], part: str) -> list[Any]:
    """A list that is not empty, of this length if one is given."""
    expect(isinstance(values, list) and len(values) == (length or len(values) or 1), part)
    expect(all(map(is_item, values)), part)
    return list(values)


def is_float(value: Any, limit: float = 1e300) -> bool:
    return type(value) in (int, float) and abs(value) <= limit


def is_count(value: Any) -> bool:
    return type(value) is int and 0 < value < 2**53


def is_label(value: Any) -> bool:
    return isinstance(value, (str, int)) or (isinstance(value, float) and abs(value) <= LARGEST)


def vector(values: Any, length: int | None, part: str, limit: float = 1e300) -> list[float]:
    return list(map(float, list_of(values, length, lambda v: is_float(v, limit), part)))


def matrix(rows: Any, height: int | None, width: int, part: str, limit: float) -> list[list[float]]:
    rows = list_of(rows, height, lambda row: isinstance(row, list), part)
    return [vector(row, width, part, limit) for row in rows]


def width_of(model: Any) -> int:
    p = len(model.predictors_)
    check_size(0, p)
    return p


def discriminant_state(model: Any) -> State:
    summaries = [model.summaries_[label] for label in model.classes_]
    return {
        "counts": [s.n for s in summaries],
        "means": [s.mean.anchor for s in summaries],
        "remainders": [s.mean.offset for s in summaries],
        "scatters": [s.scatter for s in summaries],
    }


def restore_discriminant(model: Any, state: State) -> None:
    K, p = len(model.classes_), width_of(model)
    counts = list_of(state["counts"], K, is_count, "counts")
    means = matrix(state["means"], K, p, "means", LARGEST)
    remainders = matrix(state["remainders"], K, p, "remainders", 3 * LARGEST)
    scatters = list_of(state["scatters"], K, bool, "scatters")
    scatters = [matrix(S, p, p, "scatters", 1e220) for S in scatters]
    expect(all(S[j][j] >= 0 for S in scatters for j in range(p)), "scatters")
    summaries = map(Summary, counts, map(Mean, means, remainders), scatters)
    model._estimate(dict(zip(model.classes_, summaries)))


def logistic_state(model: Any) -> State:
    return {
        "centres": model.centres_,
        "beta": model.beta_,
        "dropped": model.dropped_,
        "standard_errors": model.standard_errors_,
        "deviance": model.deviance_,
        "steps": model.steps_,
    }


def restore_logistic(model: Any, state: State) -> None:
    p, dropped = width_of(model), state["dropped"]
    expect(len(model.classes_) == 2, "classes")
    expect(
        isinstance(dropped, list) and all(type(j) is int and 0 <= j < p for j in dropped), "dropped"
    )
    model.dropped_ = dropped
    model.centres_ = vector(state["centres"], p, "centres", LARGEST)
    model.beta_ = vector(state["beta"], p + 1, "beta", 1e200)
    model.standard_errors_ = vector(state["standard_errors"], p + 1, "standard_errors")
    (model.deviance_,) = vector([state["deviance"]], 1, "deviance")
    model.steps_ = matrix(state["steps"], None, p + 1, "steps", 1e300)


def knn_state(model: Any) -> State:
    return {"rows": list(zip(*model.search_.columns)), "y": model.y_}


def restore_knn(model: Any, state: State) -> None:
    rows = matrix(state["rows"], None, width_of(model), "rows", LARGEST)
    classes = getattr(model, "classes_", None)
    y = list_of(state["y"], len(rows), is_label, "y")
    model._fit(Frame(list(zip(*rows))), model._targets(y, len(rows)))
    expect(getattr(model, "classes_", None) == classes, "y")


def counting_state(model: Any) -> State:
    classes = range(len(model.classes_))
    counts = [[tally.get(k, 0) for k in classes] for tally in model.matches_.values()]
    return {"rows": list(model.matches_), "counts": counts}


def restore_counting(model: Any, state: State) -> None:
    rows = list_of(state["rows"], None, bool, "rows")
    counts = list_of(state["counts"], len(rows), bool, "counts")
    matches = {}
    for row, tally in zip(rows, counts):
        list_of(tally, len(model.classes_), lambda n: n == 0 or is_count(n), "counts")
        key = tuple(list_of(row, model.n_features_in_, is_label, "rows"))
        matches[key] = {k: n for k, n in enumerate(tally) if n}
    expect(len(matches) == len(rows) and all(matches.values()), "rows")
    expect(all(map(any, zip(*counts))), "counts")
    model._count(matches)


STATES: dict[str, tuple[Callable[[Any], State], Callable[[Any, State], None]]] = {
    **dict.fromkeys(["lda", "qda", "rda"], (discriminant_state, restore_discriminant)),
    **dict.fromkeys(["knn", "knn-regression"], (knn_state, restore_knn)),
    "logistic": (logistic_state, restore_logistic),
    "counting": (counting_state, restore_counting),
}
