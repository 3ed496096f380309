"""Bayes' rule, with every probability found by counting rows."""

from __future__ import annotations

from fractions import Fraction

from ...maths import estimates, probability
from ..sheet.notation import fill
from .paper import Paper
from .problem import LONG_TABLE, Dice, Problem, Story


def counted(problem: Problem) -> tuple[list[int], list[int]]:
    """For each class: how many rows equal the new one, and how many it has."""
    groups = estimates.by_class(problem.X, problem.y).values()
    return [rows.count(problem.at) for rows in groups], [len(rows) for rows in groups]


def draw(dice: Dice, story: Story) -> Problem:
    """The four counts decide every answer, so they are drawn first, and the rows made to fit."""
    while True:
        (m_a, m_b), (rest_a, rest_b) = dice.integers(2, 1, 8), dice.integers(2, 1, 9)
        n_a, n_b = m_a + rest_a, m_b + rest_b
        # The posterior must not pass for the prior, nor for the likelihood.
        posterior = Fraction(m_b, m_a + m_b)
        gap = min(abs(posterior - Fraction(n_b, n_a + n_b)), abs(posterior - Fraction(m_b, n_b)))
        if n_a + n_b in LONG_TABLE and n_a != n_b and m_a != m_b and gap > Fraction(1, 100):
            break
    (a, b), (new, *others) = story.classes, dice.shuffled([1, 2, 3, 4])
    rows = [([new], label) for label in [a] * m_a + [b] * m_b]
    rows += [([dice.choice(others)], label) for label in [a] * rest_a + [b] * rest_b]
    X, y = zip(*dice.shuffled(rows))
    return Problem(story, story.columns[:1], X, y, at=[new])


def write(paper: Paper) -> None:
    problem = paper.problem
    (a, b), new = problem.story.classes, problem.new_values()
    matches, counts = counted(problem)
    priors = estimates.class_priors(list(map(Fraction, counts)))
    likelihoods = list(map(Fraction, matches, counts))
    posteriors = probability.bayes_rule(priors, likelihoods)
    paper.state(f"{problem.new_row()} Estimate each probability by counting rows.")

    paper.ask(f"Find the prior probability of {b}.")
    paper.answer(f"pi_{b}", fill("{} / {}", counts[1], sum(counts)), priors[1])
    for label, m_k, n_k, f_k in zip((a, b), matches, counts, likelihoods):
        paper.ask(f"Find the probability of {new} within the class {label}.")
        paper.answer(f"f_{label}", fill("{} / {}", m_k, n_k), f_k)
    paper.ask(f"Use Bayes' rule to find the posterior probability of {b}.")
    joint_a, joint_b = (fill("{} * {}", pi_k, f_k) for pi_k, f_k in zip(priors, likelihoods))
    paper.answer(f"p_{b}", f"{joint_b} / ({joint_a} + {joint_b})", posteriors[1])
    paper.ask_for_class(posteriors)
    paper.ask("How likely is that prediction to be wrong?")
    paper.answer("error", fill("1 - {}", max(posteriors)), probability.bayes_error(posteriors))
