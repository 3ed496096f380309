"""Bayes' rule, with every probability found by counting rows."""

from __future__ import annotations

from fractions import Fraction

from ...maths import estimates, probability
from ..sheet.notation import fill
from .paper import Paper
from .problem import Dice, Problem, Story


def counted(problem: Problem) -> tuple[list[int], list[int]]:
    """For each class: how many rows equal the new one, and how many it has."""
    groups = estimates.by_class(problem.X, problem.y).values()
    return [rows.count(problem.at) for rows in groups], [len(rows) for rows in groups]


def draw(dice: Dice, story: Story) -> Problem:
    while True:
        y = dice.labels(story, dice.choice([(4, 5), (4, 6), (4, 7), (5, 6)]))
        X = [[dice.integer(1, 4)] for _ in y]
        problem = Problem(story, story.columns[:1], X, y, at=[dice.integer(1, 4)])
        (m_a, m_b), (n_a, n_b) = counted(problem)
        # Were the likelihoods equal, the posteriors would be the priors.
        if 0 < m_a < n_a and 0 < m_b < n_b and m_a != m_b and m_a * n_b != m_b * n_a:
            return problem


def write(paper: Paper) -> None:
    problem = paper.problem
    (a, b), new = problem.story.classes, problem.new_row()
    matches, counts = counted(problem)
    priors = estimates.class_priors(list(map(Fraction, counts)))
    likelihoods = list(map(Fraction, matches, counts))
    posteriors = probability.bayes_rule(priors, likelihoods)
    paper.state(f"A new one has {new}. Estimate each probability by counting rows.")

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
