"""A confusion matrix, and its rates, at a cut-off other than 0.5."""

from __future__ import annotations

from ...maths import metrics
from ..sheet.notation import fill
from .paper import Paper
from .problem import Dice, Problem, Story

CUT_OFFS = (0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75)


def outcomes_at(problem: Problem, cut_off: float) -> metrics.Outcomes:
    negative, positive = problem.story.classes
    predicted = [positive if p > cut_off else negative for [p] in problem.X]
    return metrics.outcomes(problem.y, predicted, positive)


def draw(dice: Dice, story: Story) -> Problem:
    cut_off = dice.choice(CUT_OFFS)
    while True:
        y = dice.labels(story, dice.choice([(3, 7), (4, 6)]))
        ranges = dict(zip(story.classes, [(2, 85), (15, 98)]))
        p = [dice.integer(*ranges[label]) / 100 for label in y]
        if len({*p, cut_off, 0.5}) < len(p) + 2:
            continue
        X = [[p_i] for p_i in p]
        problem = Problem(story, ["probability"], X, y, params={"threshold": cut_off})
        n = outcomes_at(problem, cut_off)
        # No rate may pass for another, nor the usual cut-off for this one.
        rates = {n.sensitivity(), n.specificity(), n.precision()}
        is_useful = n.tp + n.tn > n.fp + n.fn
        if all(n) and is_useful and len(rates) == 3 and n != outcomes_at(problem, 0.5):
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
