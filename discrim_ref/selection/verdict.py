"""What a comparison prints: first, in plain words, whether its choice is any use."""

from __future__ import annotations

from collections import Counter
from math import sqrt
from typing import TYPE_CHECKING, Any

from ..blocks import CHOSEN, Block
from ..errors import quote
from ..models.titles import threshold_line
from ..text import count
from .cross_validate import CrossValidation, ranking
from .evaluate import Evaluation, class_blocks, score_rows
from .predictor_strength import telling_block
from .rare_class import cut_off
from .tune import tie_remark

if TYPE_CHECKING:
    from .compare import Comparison

MIN_GAP = 0.2  # between the test score and the validated one, as a share of the lead over baseline


def sentences(comparison: Comparison) -> str:
    """Bad news comes first."""
    parts = [choice(comparison), on_test(comparison)]
    parts.insert(2 if comparison.beats_baseline else 0, against_baseline(comparison))
    if comparison.beats_baseline and fails_the_test(comparison):
        guessed = comparison.chosen.result.measure.text(comparison.baseline_on_test)
        warning = "The winner fails on the test rows, where the baseline does as well or better"
        parts.insert(0, f"{warning} ({guessed}).")
    return " ".join(parts)


def fails_the_test(comparison: Comparison) -> bool:
    best, guessed = comparison.chosen.result, comparison.baseline_on_test
    score = comparison.test.scores[best.metric]
    if score is None or guessed is None:
        return False
    loss = best.scoring.loss
    return loss(score) >= loss(guessed) and loss(score) > loss(best.mean)


def choice(comparison: Comparison) -> str:
    best, chosen = comparison.chosen.result, f"Chosen: {comparison.chosen.title}"
    if not comparison.for_rare_class:
        return f"{chosen}."
    (commonest, _), *_, (rarest, n) = Counter(best.plan.y).most_common()
    how = f"by {best.measure.title}"
    if best.threshold is not None:
        how += f", with a cut-off of {best.threshold:g}"
    elif [1 / len(best.classes)] * len(best.classes) in best.model.per_class_params().values():
        how += ", with equal priors"
    rare = f"class {quote(rarest)} has only {100 * n / len(best.plan.y):.2g}% of the rows"
    useless = f"no model's accuracy is clearly better than always guessing {quote(commonest)}"
    return f"{chosen}, {how}, since {rare} and {useless}."


def on_test(comparison: Comparison) -> str:
    best, test = comparison.chosen.result, comparison.test
    score = test.scores[best.metric]
    rows = f"the {'latest ' if best.plan.grouping.in_time and comparison.test_rows else ''}"
    text = (
        f"On {rows}{count(test.rows, 'test row')}, its {best.measure.title_for(best.positive)} is "
    )
    text += "not defined" if score is None else best.measure.text(score)
    if best.metric != "r2" and test.scores.get("r2") is not None:
        text += f" (R-squared {test.scores['r2']:.2f})"
    if best.threshold is not None:
        found, cases, alarms, others = found_and_false_alarms(test)
        text += (
            f": it finds {found:,} of the {cases:,} of class {quote(best.positive)}, "
            f"with {count(alarms, 'false alarm')} among the other {others:,}"
        )
    return f"{text}."


def against_baseline(comparison: Comparison) -> str:
    best, baseline = comparison.chosen.result, comparison.baseline.result
    rival = f"the baseline, {comparison.baseline.name.replace('Always', 'always guessing', 1)}"
    if baseline.error:
        return f"There is no score for {rival}."
    where = "On the validation rows" if best.plan.spare_rows else "In cross-validation"
    figures = f"({best.measure.text(best.mean)} against {best.measure.text(baseline.mean)})"
    if not comparison.beats_baseline:
        return f"No model clearly beats {rival} {figures}."
    return f"{where} it clearly beats {rival} {figures}{surprise(comparison)}."


def surprise(comparison: Comparison) -> str:
    """A test score is far off if the luck of the rows cannot explain the gap, and it matters."""
    best, baseline = comparison.chosen.result, comparison.baseline.result
    score = comparison.test.scores[best.metric]
    error = best.standard_error * sqrt(1 + len(best.folds) / comparison.test.rows)
    matters = MIN_GAP * abs(best.mean - baseline.mean)
    if score is None or abs(score - best.mean) <= max(2 * error, matters):
        return ""
    is_worse = (score > best.mean) == best.scoring.lower_is_better
    return f", but the test score is far {'worse' if is_worse else 'better'} than that"


def found_and_false_alarms(part: Evaluation) -> tuple[int, int, int, int]:
    """The positives that are found, and all of them; then the false alarms, and all other rows."""
    own = part.confusion[part.positive]
    found, cases = own[part.positive], sum(own.values())
    called = sum(row[part.positive] for row in part.confusion.values())
    return found, cases, called - found, part.rows - cases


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
    """Why some models have no line, and which lines only tie. Each note is given once.

    Counting has no line on most tables, since it needs rows that repeat. That goes without saying.
    """
    models: dict[tuple[str, str], list[str]] = {}
    for entry in [*comparison.entries, comparison.baseline]:
        error = entry.result.error
        if error and error.code != "unseen-value":
            models.setdefault(("Left out: ", f", since {error}"), []).append(entry.name)
        elif entry.tuning and (remark := tie_remark(entry.tuning)):
            models.setdefault(("For ", f": {remark}"), []).append(entry.name)
    return [before + "; ".join(names) + after for (before, after), names in models.items()]


def comparison_blocks(comparison: Comparison, table: str = "") -> list[Block]:
    chosen, test, best = comparison.chosen, comparison.test, comparison.chosen.result
    return [
        Block(table),
        Block(comparison.verdict),
        Block(best.plan.method),
        ranking_block(comparison),
        *map(Block, footnotes(comparison)),
        telling_block(best.telling),
        Block(threshold_line(best.threshold, best.positive)),
        cut_off_block(best),
        Block(f"{chosen.title}, on the {count(test.rows, 'test row')} that no model has seen:"),
        *class_blocks("", test),
        Block("", score_rows({"test": test})),
    ]
