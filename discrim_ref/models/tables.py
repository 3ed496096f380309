"""What a fitted model learned, as the tables that R prints, for a terminal or a page to lay out."""

from __future__ import annotations

from collections.abc import Sequence
from math import erfc, sqrt
from typing import Any, NamedTuple

from ..errors import listing
from ..maths.linalg import Matrix
from ..text import count, figure, figures

MOST_COLUMNS = 12  # for which covariances are shown


class Block(NamedTuple):
    """A table under its title or, without rows, a remark."""

    title: str
    rows: Sequence[Sequence[Any]] = ()
    left: int = 1  # the number of columns that name the rows
    header: bool = True  # whether the first row names the columns


def dropped(model: Any) -> list[str]:
    return [model.predictors_[j] for j in getattr(model, "dropped_", ())]


def dropped_notices(model: Any) -> list[str]:
    names = dropped(model)
    why = "as constant, or a combination of earlier columns"
    return [f"dropped {listing(names)} {why}"] if names else []


def estimate_blocks(model: Any) -> list[Block]:
    if model.name == "logistic":
        return coefficients(model)
    if model.name.startswith("knn"):
        return [scales(model)] if model.params_["standardize"] else []
    priors = Block("Prior probabilities of groups", [model.classes_, figures(model.priors_)], 0)
    if model.name == "counting":
        return [priors, *counts(model)]
    means = labelled("Group means", model.means_, model.classes_, model.predictors_)
    return [priors, means, *covariances(model), *axes(model), *crossings(model)]


def labelled(title: str, values: Matrix, rows: Sequence[Any], columns: Sequence[Any]) -> Block:
    cells = zip(*map(figures, zip(*values)))
    return Block(title, [["", *columns], *[[name, *row] for name, row in zip(rows, cells)]])


def covariances(model: Any) -> list[Block]:
    names = model.predictors_
    if len(names) > MOST_COLUMNS:
        where = "the output of fit --json"
        return [Block(f"The covariances of {len(names)} predictors are in {where}.")]
    if model.name == "lda":
        return [labelled("Pooled covariance", model.covariance_, names, names)]
    return [
        labelled(f"Covariance of {label}", sigma_k, names, names)
        for label, sigma_k in zip(model.classes_, model.covariances_)
    ]


def axes(model: Any) -> list[Block]:
    shares = getattr(model, "explained_variance_ratio_", [])
    if not shares:
        return []
    names = [f"LD{i + 1}" for i in range(len(shares))]
    title = "Coefficients of linear discriminants"
    scalings = labelled(title, model.scalings_, model.predictors_, names)
    trace = Block("Proportion of trace", [names, [f"{share:.4f}" for share in shares]], 0)
    return [scalings, trace] if len(shares) > 1 else [scalings]


def crossings(model: Any) -> list[Block]:
    if len(model.predictors_) > 1 or len(model.classes_) > 2 or not all(model.priors_):
        return []
    points = " and ".join(map(figure, model.crossings()))
    return [Block(f"Decision boundary: {model.predictors_[0]} = {points}")] if points else []


def coefficients(model: Any) -> list[Block]:
    terms = zip(
        ["(Intercept)", *model.predictors_],
        [model.intercept_, *model.coef_],
        model.standard_errors_,
    )
    rows = [["", "Estimate", "Std. Error", "z value", "Pr(>|z|)"]]
    for name, estimate, error in terms:
        if error:
            z = estimate / error
            p = erfc(abs(z) / sqrt(2))
            shown = figure(p, 3) if p > 2e-16 else "<2e-16"
            rows.append([name, figure(estimate), figure(error), f"{z:.2f}", shown])
        else:
            rows.append([name, "dropped", "", "", ""])
    if model.params_["ridge"]:  # a penalised estimate is biased, so the z test does not hold
        rows = [row[:3] for row in rows]
    steps = count(len(model.steps_) - 1, "Newton step")
    return [
        Block(f"Coefficients, for the log-odds of {model.classes_[1]}", rows),
        Block(f"Residual deviance: {figure(model.deviance_)}, after {steps}"),
    ]


def scales(model: Any) -> Block:
    rows = [[name, figure(s or None)] for name, s in zip(model.predictors_, model.scales_)]
    return Block("Standard deviations that the columns are divided by", rows, header=False)


def counts(model: Any, most: int = 20) -> list[Block]:
    rows = [
        [", ".join(v if isinstance(v, str) else figure(v, 15) for v in row)]
        + [tally.get(k, 0) for k in range(len(model.classes_))]
        for row, tally in sorted(model.matches_.items())[:most]
    ]
    rest = len(model.matches_) - most
    counted = Block("Counts", [[", ".join(model.predictors_), *model.classes_], *rows])
    return [counted, Block(f"... and {rest:,} more")] if rest > 0 else [counted]
