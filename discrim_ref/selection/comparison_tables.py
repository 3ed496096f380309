"""The tables that a comparison prints under its verdict."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..blocks import CHOSEN, Block
from ..errors import quote
from ..models.titles import decision_line
from ..text import count
from .cross_validate import CrossValidation, ranking
from .evaluate import class_blocks, score_rows
from .predictor_strength import telling_block
from .rare_class import cut_off
from .verdict import found_and_false_alarms

if TYPE_CHECKING:
    from .compare import Comparison


def cut_offs(best: CrossValidation) -> list[dict[str, Any]]:
    """The chosen cut-off and some around it, on the held-out training rows and not on the test."""
    if best.threshold is None or not 0 < best.threshold < 1:
        return []
    odds = best.threshold / (1 - best.threshold)
    others = [cut_off(odds * factor / (1 + odds * factor)) for factor in (1 / 4, 1 / 2, 2, 4)]
    keys = "found", "cases", "false_alarms", "others"
    return [
        {"threshold": t, **dict(zip(keys, found_and_false_alarms(best.pooled_at(t))))}
        for t in sorted({best.threshold, *others, 0.5})
    ]


def cut_off_block(best: CrossValidation) -> Block:
    rows = [
        [
            f"{t:g}",
            f"{found:,} of {cases:,}",
            f"{alarms:,} of {others:,}",
            CHOSEN if t == best.threshold else "",
        ]
        for t, found, cases, alarms, others in map(dict.values, cut_offs(best))
    ]
    title = "Other cut-offs for --threshold, on the held-out training rows"
    header = ["cut-off", f"class {quote(best.positive)} found", "false alarms", ""]
    return Block(title, [header, *rows]) if rows else Block("")


def ranking_block(comparison: Comparison) -> Block:
    lines = [([e.title], e.result) for e in [*comparison.entries, comparison.baseline]]
    return ranking(["model"], lines, comparison.chosen.result)


def footnotes(comparison: Comparison) -> list[str]:
    """A short line for each reason why models have no line. `cv` gives a model's reason in full.

    Counting has no line on most tables, since it needs rows that repeat. That goes without saying.
    """
    left_out: dict[str, list[str]] = {}
    for entry in [*comparison.entries, comparison.baseline]:
        error = entry.result.error
        if error and error.code != "unseen-value":
            cause = error.message.partition(" (in fold ")[0].rsplit("; ", 1)[0]
            left_out.setdefault(cause, []).append(entry.name)
    return [f"Left out: {'; '.join(names)}, since {cause}" for cause, names in left_out.items()]


def comparison_blocks(comparison: Comparison, table: str = "") -> list[Block]:
    chosen, test, best = comparison.chosen, comparison.test, comparison.chosen.result
    return [
        Block(table),
        Block(comparison.verdict),
        Block(best.plan.method),
        ranking_block(comparison),
        *map(Block, footnotes(comparison)),
        telling_block(best.telling),
        Block(decision_line(comparison.model)),
        cut_off_block(best),
        Block(f"{chosen.title}, on the {count(test.rows, 'test row')} that no model has seen:"),
        *class_blocks("", test),
        Block("", score_rows({"test": test})),
    ]
