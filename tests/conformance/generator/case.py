"""A question, and the case that it becomes once the oracle has answered it."""

from itertools import combinations

from .operations import answer

CORE, NUMERICAL, CONVENTION = "core", "numerical", "convention"

POOLINGS = ["divide-by-n-minus-1", "unweighted-pooling", "prior-weighted-pooling"]
EXCLUSIVE = [set(POOLINGS), {"divide-by-n", "divide-by-n-minus-1"}]
TIES = ["ties-by-row-order", "vote-tie-to-first-class"]
GAUSSIAN = ["divide-by-n", "equal-priors", "priors-outside-fold", "no-sigma-factor"]
BEARING_ON = {
    "normal": ["no-sigma-factor"],
    "multivariate-normal": ["no-sigma-factor"],
    "lda": [*GAUSSIAN, *POOLINGS],
    "qda": [*GAUSSIAN, "no-log-determinant"],
    "rda": [*GAUSSIAN, *POOLINGS, "no-log-determinant"],
    "knn": [*TIES, "scaling-outside-fold"],
    "knn-regression": ["ties-by-row-order", "scaling-outside-fold"],
}


def within(tolerance):
    """Matching within tolerance · max(1, |expected|)."""
    return {"relative": tolerance, "absolute": tolerance}


def relative(tolerance):
    """For values that matter however small they are."""
    return {"relative": tolerance, "absolute": 0}


def case(id, section, level, why, op, want, *, tolerance=None, refused=None, **given):
    """`given` is the input, and any of the case's optional fields."""
    extras = {k: given.pop(k) for k in ("up_to_sign", "large_offset", "printed") if k in given}
    want = want.split()
    expect = answer(op, given, want)
    assert expect.get("error") == refused, f"{id}: the oracle says {expect}"
    variants = {} if refused else _variants(op, given, want, expect)
    assert level != CORE or not set(TIES) & set(variants), f"{id} depends on a convention"
    return {
        **{"id": id, "why": why, "section": section, "level": level, "op": op, "input": given},
        **{"want": want, "tolerance": tolerance or within(1e-9), "expect": expect, **extras},
        **({"variants": variants} if variants else {}),
    }


def model(id, section, level, why, op, want, sample, params=None, **more):
    """A case that fits a model to a sample and, if an output needs them, asks its queries."""
    X, y, queries = sample
    given = {"X": X, "y": y, "params": params or {}, "queries": queries}
    return case(id, section, level, why, op, want, **{**given, **more})


def _variants(op, given, want, expect):
    """What changes under each deviation, and under each pair where one alone does not tell."""
    names = sorted(BEARING_ON.get(given.get("model", op), []))
    singles = {name: answer(op, given, want, frozenset({name})) for name in names}
    variants = {name: single for name, single in singles.items() if single != expect}
    for pair in combinations(names, 2):
        alone = [singles[name] for name in pair if singles[name] != expect]
        if alone and not any(set(pair) <= group for group in EXCLUSIVE):
            both = answer(op, given, want, frozenset(pair))
            if any(single != both for single in alone):
                variants["+".join(pair)] = both
    return {name: _changes(variant, expect) for name, variant in variants.items()}


def _changes(variant, expect):
    if "error" in variant:
        return variant
    outputs = variant["output"].items()
    return {"output": {name: value for name, value in outputs if value != expect["output"][name]}}
