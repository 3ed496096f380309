"""What a fitted model learned, laid out as R prints it, and as JSON."""

from __future__ import annotations

from typing import Any

from ..models.tables import Block, dropped, estimate_blocks
from ..text import printable, table

FIELDS = (
    "classes priors means covariance covariances scalings explained_variance_ratio "
    "intercept coef standard_errors deviance"
)


def estimates_json(model: Any) -> dict[str, Any]:
    found = {
        name: getattr(model, f"{name}_") for name in FIELDS.split() if hasattr(model, f"{name}_")
    }
    return {"predictors": model.predictors_, "dropped": dropped(model), **found}


def estimates_text(model: Any) -> list[str]:
    return list(map(block_text, estimate_blocks(model)))


def block_text(block: Block) -> str:
    title = printable(block.title)
    return f"{title}:\n{table(block.rows, block.left)}" if block.rows else title
