"""What a fitted model learned, laid out as R prints it, and as JSON."""

from __future__ import annotations

from math import erfc, sqrt
from typing import Any

from ..errors import listing
from ..text import count, figure, figures, matrix, printable, table

FIELDS = (
    "classes priors means covariance covariances scalings explained_variance_ratio "
    "intercept coef standard_errors deviance"
)
MOST_COLUMNS = 12  # for which covariances are printed


def estimates_json(model: Any) -> dict[str, Any]:
    found = {
        name: getattr(model, f"{name}_") for name in FIELDS.split() if hasattr(model, f"{name}_")
    }
    return {"predictors": model.predictors_, "dropped": dropped(model), **found}


def dropped(model: Any) -> list[str]:
    return [model.predictors_[j] for j in getattr(model, "dropped_", ())]


def dropped_notices(model: Any) -> list[str]:
    names = dropped(model)
    why = "as constant, or a combination of earlier columns"
    return [f"dropped {listing(names)} {why}"] if names else []


def estimates_text(model: Any) -> list[str]:
    if model.name == "logistic":
        return [coefficients(model)]
    if model.name.startswith("knn"):
        return [scales(model)] if model.params_["standardize"] else []
    blocks = [
        "Prior probabilities of groups:\n" + table([model.classes_, figures(model.priors_)], 0)
    ]
    if model.name == "counting":
        return [*blocks, counts(model)]
    blocks.append("Group means:\n" + matrix(model.means_, model.classes_, model.predictors_))
    return [*blocks, *covariances(model), *axes(model), crossings(model)]


def covariances(model: Any) -> list[str]:
    names = model.predictors_
    if len(names) > MOST_COLUMNS:
        return [f"The covariances of {len(names)} predictors are in the output of --json."]
    if model.name == "lda":
        return ["Pooled covariance:\n" + matrix(model.covariance_, names, names)]
    return [
        f"Covariance of {printable(label)}:\n" + matrix(sigma_k, names, names)
        for label, sigma_k in zip(model.classes_, model.covariances_)
    ]


def axes(model: Any) -> list[str]:
    shares = getattr(model, "explained_variance_ratio_", [])
    if not shares:
        return []
    names = [f"LD{i + 1}" for i in range(len(shares))]
    scalings = matrix(model.scalings_, model.predictors_, names)
    trace = "Proportion of trace:\n" + table([names, [f"{share:.4f}" for share in shares]], 0)
    return [f"Coefficients of linear discriminants:\n{scalings}", trace if len(shares) > 1 else ""]


def crossings(model: Any) -> str:
    if len(model.predictors_) > 1 or len(model.classes_) > 2 or not all(model.priors_):
        return ""
    points = " and ".join(map(figure, model.crossings()))
    return f"Decision boundary: {printable(model.predictors_[0])} = {points}" if points else ""


def coefficients(model: Any) -> str:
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
    heading = f"Coefficients, for the log-odds of {printable(model.classes_[1])}:"
    steps = count(len(model.steps_) - 1, "Newton step")
    return (
        f"{heading}\n{table(rows)}\n\nResidual deviance: {figure(model.deviance_)}, after {steps}"
    )


def scales(model: Any) -> str:
    rows = [[name, figure(s or None)] for name, s in zip(model.predictors_, model.scales_)]
    return "Standard deviations that the columns are divided by:\n" + table(rows)


def counts(model: Any, most: int = 20) -> str:
    rows = [
        [", ".join(v if isinstance(v, str) else figure(v, 15) for v in row)]
        + [tally.get(k, 0) for k in range(len(model.classes_))]
        for row, tally in sorted(model.matches_.items())[:most]
    ]
    rest = len(model.matches_) - most
    counted = table([[", ".join(model.predictors_), *model.classes_], *rows])
    return f"Counts:\n{counted}" + (f"\n... and {rest:,} more" if rest > 0 else "")
