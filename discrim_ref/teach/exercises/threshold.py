"""A confusion matrix, and its rates, at a cut-off other than 0.5."""

from __future__ import annotations

from ...maths import metrics
from ..sheet.notation import fill
from .paper import Paper
from .problem import LONG_TABLE, Dice, Problem, Story

CUT_OFFS = (0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75)


def outcomes_at(problem: Problem, cut_off: float) -> metrics.Outcomes:
    negative, positive = problem.story.classes
    predicted = [positive if p > cut_off else negative for [p] in problem.X]
    return metrics.outcomes(problem.y, predicted, positive)


def draw(dice: Dice, story: Story) -> Problem:
    """The four counts decide every answer, so they are drawn first, and the rows made to fit."""
    (negative, positive), cut_off = story.classes, dice.choice(CUT_OFFS)
    percent = round(100 * cut_off)
    while True:
        n = metrics.Outcomes(*[dice.integer(1, most) for most in (11, 7, 7, 11)])
        # No rate may pass for another, and the model must be right more often than wrong.
        rates = {n.sensitivity(), n.specificity(), n.precision()}
        if sum(n) not in LONG_TABLE or len(rates) < 3 or n.tp + n.tn <= n.fp + n.fn:
            continue
        above = zip([positive] * n.tp + [negative] * n.fp, dice.shuffled(range(percent + 1, 99)))
        below = zip([positive] * n.fn + [negative] * n.tn, dice.shuffled(range(2, percent)))
        y, X = zip(*dice.shuffled([(label, [p / 100]) for label, p in [*above, *below]]))
        problem = Problem(story, ["probability"], X, y, params={"threshold": cut_off})
        if [0.5] not in X and n != outcomes_at(problem, 0.5):  # using 0.5 by mistake must show
            return problem


def write(paper: Paper) -> None:
    problem = paper.problem
    (negative, positive), cut_off = problem.story.classes, problem.params["threshold"]
    n = outcomes_at(problem, cut_off)
    paper.state(
        f"A model has given each a probability of {positive}, which is the positive class. "
        f"Predict {positive} where that is above {cut_off}, and make the confusion matrix."
    )

    paper.ask("How many false positives are there?")
    above = [str(i) for i, [p] in enumerate(problem.X, 1) if p > cut_off]
    paper.key.say(f"Rows {', '.join(above)} are above the cut-off.")
    header = ["actual", f"predicted {negative}", f"predicted {positive}"]
    paper.key.full_table([header, [negative, n.tn, n.fp], [positive, n.fn, n.tp]])
    paper.answer_count("FP", n.fp)
    paper.ask("How many false negatives are there?")
    paper.answer_count("FN", n.fn)
    for name, right, wrong, rate in [
        ("sensitivity", n.tp, n.fn, n.sensitivity()),
        ("specificity", n.tn, n.fp, n.specificity()),
        ("precision", n.tp, n.fp, n.precision()),
    ]:
        paper.ask(f"Find the {name}, as a proportion.")
        paper.answer(name, fill("{0} / ({0} + {1})", right, wrong), rate)
    paper.ask("Find the error rate, as a proportion.")
    paper.answer("error", fill("({} + {}) / {}", n.fp, n.fn, sum(n)), (n.fp + n.fn) / sum(n))
