"""A comparison's findings in plain words. Nothing here changes the choice or `beats_baseline`."""

from __future__ import annotations

from math import sqrt
from typing import TYPE_CHECKING

from ..errors import quote
from ..text import count
from .baseline import usual_guess
from .blocked import ADVICE
from .evaluate import Evaluation
from .metrics import Metric
from .predictor_strength import leak_warning
from .significance import Finding
from .unseen_rows import passes_in_folds

if TYPE_CHECKING:
    from .compare import Comparison

MIN_GAP = 0.2  # between the test score and the validated one, as a share of the lead over baseline


def sentences(comparison: Comparison) -> str:
    """Bad news comes first."""
    finding, best = comparison.finding, comparison.chosen.result
    about_winner = [choice(comparison), on_test(comparison), cost_in_accuracy(comparison)]
    if not finding.passed:
        parts = [of_no_use(finding, best.measure), *about_winner]
    elif comparison.blocked_finding:
        parts = [*about_winner, both_ways(finding, comparison.blocked_finding, best.measure)]
    else:
        parts = [*about_winner, of_use(finding, best.measure)]
    is_dependent = bool(best.plan.grouping.in_time or comparison.blocked_finding)
    everything = [warning_from_test(comparison), *parts, leak_warning(best.telling, is_dependent)]
    return " ".join(filter(None, everything))


# The test of the winner.


def figures(finding: Finding, metric: Metric) -> str:
    return f"({metric.text(finding.score)} against {metric.text(finding.rival_score)})"


def of_use(finding: Finding, metric: Metric) -> str:
    where = f"Over all {finding.rows:,} held-out rows, test rows included,"
    return f"{where} it clearly beats {finding.rival} {figures(finding, metric)}."


def of_no_use(finding: Finding, metric: Metric) -> str:
    if finding.outcome == "guess is perfect":
        return (
            f"The {metric.title} alone cannot choose a model, since {finding.rival}, has a perfect "
            "score; use a metric such as f1 or balanced_accuracy."
        )
    if finding.outcome == "no score":
        return f"The {metric.title} is not defined for the winner or for {finding.rival}."
    score, guessed = metric.text(finding.score), metric.text(finding.rival_score)
    luck = ", a lead that could be luck" if finding.outcome == "could be luck" else ""
    return (
        f"No model clearly beats {finding.rival}: over all {finding.rows:,} held-out rows, the "
        f"winner's {metric.title} is {score} against {guessed}{luck}."
    )


def both_ways(shuffled: Finding, blocked: Finding, metric: Metric) -> str:
    others = {
        "beats": f"it does so too {figures(blocked, metric)}",
        "could be luck": f"its lead over {blocked.rival} {figures(blocked, metric)} could be luck",
        "no lead": f"it does no better than {blocked.rival} {figures(blocked, metric)}",
    }.get(blocked.outcome, "it has no score")
    return (
        "Rows resemble their neighbours in the file, so it is scored in two ways. "
        "For more rows of the same subjects or period, it clearly beats "
        f"{shuffled.rival} {figures(shuffled, metric)}. For other subjects or periods, judged by "
        f"holding out whole stretches of the file, {others}. {ADVICE}."
    )


# The choice.


def choice(comparison: Comparison) -> str:
    best, rare = comparison.chosen.result, comparison.rare_class
    if not rare:
        return f"Chosen: {comparison.chosen.title}."
    how = f"by {best.measure.title}"
    if best.threshold is not None:
        how += f", with a cut-off of {best.threshold:g}"
    elif best.scoring.class_weights:
        how += ", predicting as with equal priors"
    accuracy, guessed = f"{rare.accuracy:.4f}", f"{rare.guessed:.4f}"
    if rare.reason == "could be luck":
        fault = "has a lead that could be luck over"
    elif rare.errors_removed > 0:
        fault = f"removes only {100 * rare.errors_removed:.2g}% of the errors of"
    else:
        fault = "is no better than"
    return (
        f"Chosen: {comparison.chosen.title}, {how}, since class {quote(rare.label)} has only "
        f"{100 * rare.share:.2g}% of the rows, and the best accuracy {fault} always guessing "
        f"the commonest class ({accuracy} against {guessed})."
    )


# The test rows.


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


def found_and_false_alarms(part: Evaluation) -> tuple[int, int, int, int]:
    """The positives that are found, and all of them; then the false alarms, and all other rows."""
    own = part.confusion[part.positive]
    found, cases = own[part.positive], sum(own.values())
    called = sum(row[part.positive] for row in part.confusion.values())
    return found, cases, called - found, part.rows - cases


def cost_in_accuracy(comparison: Comparison) -> str:
    """Giving rare classes their due can cost more errors in all than plain guessing makes."""
    if not comparison.rare_class:
        return ""
    test, y_train = comparison.test, comparison.chosen.result.plan.y
    commonest = usual_guess(y_train, regression=False).value
    accuracy = test.scores["accuracy"]
    guessed = sum(test.confusion[commonest].values()) / test.rows
    if accuracy is None or accuracy >= guessed:
        return ""
    return (
        f"The price of finding rare classes is a plain accuracy of {accuracy:.4f} there, where "
        f"always guessing {quote(commonest)} gets {guessed:.4f}."
    )


def fails_the_test(comparison: Comparison) -> bool:
    best, guessed = comparison.chosen.result, comparison.baseline_on_test
    score = comparison.test.scores[best.metric]
    if score is None or guessed is None:
        return False
    loss = best.scoring.loss
    return loss(score) >= loss(guessed) and loss(score) > loss(best.mean)


def warning_from_test(comparison: Comparison) -> str:
    """Whether the test rows belie a winner that looked good on the training rows."""
    if not (comparison.finding.passed or passes_in_folds(comparison.chosen.result)):
        return ""
    if fails_the_test(comparison):
        guessed = comparison.chosen.result.measure.text(comparison.baseline_on_test)
        return (
            "The winner fails on the test rows, where the baseline does as well or better "
            f"({guessed})."
        )
    gap = far_worse(comparison)
    return gap and f"The winner does far worse on the test rows than in validation {gap}."


def far_worse(comparison: Comparison) -> str:
    """The two scores, if luck cannot explain the gap between them, and it is much of the lead."""
    best, rival_score = comparison.chosen.result, comparison.finding.rival_score
    score, loss, y = comparison.test.scores[best.metric], best.scoring.loss, best.plan.scored[0].y
    validated = best.scoring.score(y, best.decided_answers())  # on all the folds at once
    if score is None or validated is None or rival_score is None:
        return ""
    by_luck = 2 * best.standard_error * sqrt(1 + len(y) / comparison.test.rows)
    if not loss(score) - loss(validated) > max(by_luck, MIN_GAP * abs(validated - rival_score)):
        return ""
    return f"({best.measure.text(score)} against {best.measure.text(validated)})"
