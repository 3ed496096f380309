"""A logistic model whose coefficients are stated: log-odds, odds, probability and a cut-off."""

from __future__ import annotations

from fractions import Fraction

from ...maths import logistic
from ...maths.arithmetic import Number
from ...maths.exact import as_written, exp, log
from ..sheet.notation import fill
from .paper import Paper
from .problem import Dice, Problem, Story
from .threshold import CUT_OFFS


def crossing(problem: Problem) -> Number:
    """The value of the first predictor at which the new row would reach the cut-off."""
    beta, t = as_written(problem.params["beta"]), as_written(problem.params["threshold"])
    return (log(t / (1 - t)) - logistic.log_odds(beta, [0, problem.at[1]])) / beta[1]


def draw(dice: Dice, story: Story) -> Problem:
    cut_off = dice.choice(CUT_OFFS)
    while True:
        beta = [-dice.integer(150, 900) / 100, *(b / 100 for b in dice.integers(2, 20, 95))]
        at = dice.integers(2, 2, 9)
        problem = Problem(story, story.columns, at=at, params={"beta": beta, "threshold": cut_off})
        # Near a log-odds of 0, a wrong sign would not show.
        if beta[1] != beta[2] and Fraction(1, 5) < abs(logistic.log_odds(as_written(beta), at)) < 2:
            point = crossing(problem)
            if 1 < point < 15 and abs(point - at[0]) > Fraction(1, 2):
                return problem


def write(paper: Paper) -> None:
    problem = paper.problem
    story, at, stated = problem.story, problem.at, problem.params["beta"]
    (first, second), positive = problem.predictors, story.classes[1]
    beta, cut_off = as_written(stated), problem.params["threshold"]
    eta = logistic.log_odds(beta, at)
    posteriors = logistic.posteriors(logistic.Fit(story.classes, beta), at)
    paper.state(
        f"The logistic model above gives the probability p of {positive} for {story.thing}s, with "
        f"natural logarithms. It predicts {positive} where p is above {cut_off}, and otherwise "
        f"{story.classes[0]}. {problem.new_row()}",
        f"log(p / (1 - p)) = {stated[0]} + {stated[1]} * {first} + {stated[2]} * {second}",
    )

    paper.ask(f"Find the new {story.thing}'s log-odds of {positive}.")
    paper.answer("eta", fill("{0} + {1} * {3} + {2} * {4}", *beta, *at), eta)
    paper.ask(f"Find its odds of {positive}.")
    paper.answer("odds", fill("exp({})", eta), exp(eta))
    paper.ask(f"Find its probability of {positive}.")
    paper.answer("p", fill("{0} / (1 + {0})", exp(eta)), posteriors[1])
    paper.ask_for_class(posteriors, as_written(cut_off))
    paper.ask(f"By what factor are the odds multiplied when {first} rises by 2?")
    paper.answer("factor", fill("exp(2 * {})", beta[1]), exp(2 * beta[1]))
    paper.ask(f"With {second} = {at[1]}, at what value of {first} is p equal to {cut_off}?")
    working = fill("(log({0} / (1 - {0})) - {1} - {3} * {4}) / {2}", cut_off, *beta, at[1])
    paper.answer(first, working, crossing(problem))
