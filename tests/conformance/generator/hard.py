"""The cases made from hard_inputs.json: inputs of the kinds that public implementations miss.

That file has answers of its own, from a separate exact calculation. The oracle must agree.
"""

import json
from pathlib import Path

from .case import CONVENTION, CORE, NUMERICAL, model, within
from .samples import Sample

OPERATIONS = {
    "LDA": ("lda", "discriminant", "4.3"),
    "QDA": ("qda", "discriminant", "4.3"),
    "RDA": ("rda", "discriminant", "3.3"),
    "LogisticRegression": ("logistic", "logistic", "5.1"),
    "KNNClassifier": ("knn", "neighbours", "6.1"),
    "KNNRegressor": ("knn-regression", "neighbours", "6.4"),
}
REFUSAL_SECTIONS = {
    "bad-value": "1.1",
    "bad-shape": "1.1",
    "one-class": "1.2",
    "bad-parameter": "1.3",
    "too-few-rows": "3.2",
    "singular-covariance": "3.4",
    "separation": "5.4",
}
# By the end of the id: the level, and the section if it is not the model's. Others are numerical.
KINDS = {
    "da-small": (CORE, None),
    "da-priors": (CORE, "3.1"),
    "divide-by-n": (CORE, "3.2"),
    "rda-between": (CORE, None),
    "more-columns-than-rows": (CORE, None),
    "constant-column": (CONVENTION, "3.4"),
    "total-column": (CONVENTION, "3.4"),
    "single-row-class": (CONVENTION, "3.2"),
    "logistic-ridge": (NUMERICAL, "5.3"),
    "distance-ties": (CONVENTION, "6.2"),
    "duplicates": (CONVENTION, "6.2"),
    "vote-ties": (CONVENTION, "6.3"),
    "decimal-ties": (CONVENTION, None),
    "knn-timestamps": (CONVENTION, None),
    "huge-constant": (CONVENTION, None),
    "knn-standardized": (CONVENTION, "6.5"),
    "regression-ties": (CONVENTION, None),
    "all-rows": (CONVENTION, "6.3"),
}


def _case(given):
    op, _, section = OPERATIONS[given["model"]]
    expect, refused = given["expect"], given["expect"].get("error")
    level, own_section = next(
        (kind for end, kind in KINDS.items() if given["id"].endswith(end)), (NUMERICAL, None)
    )
    if refused:
        level, own_section = CONVENTION, REFUSAL_SECTIONS[refused]
    want = [name for name in ("dropped", "proba", "log_proba", "predict") if name in expect]
    made = model(
        f"hard-{given['id']}",
        own_section or section,
        level,
        given["why"],
        op,
        " ".join(want) or "predict",
        Sample(given["X"], given["y"], given["queries"]),
        given["params"],
        tolerance=within(given.get("tolerance", 1e-9)),
        refused=refused,
        **({"large_offset": True} if given["id"].endswith("da-timestamps") else {}),
    )
    assert made["expect"].get("output", made["expect"]) == expect, given["id"]
    return made


def _topic(given):
    return "refusals" if "error" in given["expect"] else OPERATIONS[given["model"]][1]


def hard_cases(topic):
    text = Path(__file__).with_name("hard_inputs.json").read_text(encoding="utf-8")
    return [_case(given) for given in json.loads(text) if _topic(given) == topic]
