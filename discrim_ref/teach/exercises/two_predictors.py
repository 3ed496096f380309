"""LDA with two correlated predictors.

The pooled covariance is whole, and its determinant has a short reciprocal, so its inverse is exact
to 4 decimals. Its diagonal entries differ, so that forgetting to swap them shows.
"""

from __future__ import annotations

from ...maths import estimates, lda
from ...maths.boundary import boundary
from ...maths.exact import as_written
from ...maths.linalg import determinant, dot, inverse, plus, times
from ..sheet.notation import fill
from .discriminant import PRIORS_DECIDE, ask_for_scores, fitted, is_instructive
from .paper import Paper
from .problem import Dice, Problem, Story

DETERMINANTS = (2, 4, 5, 8, 10, 16, 20)


def column(dice: Dice, sizes: list[int]) -> list[int]:
    """One predictor's deviations, class after class, with a whole pooled variance."""
    while True:
        gaps = [gap for n_k in sizes for gap in dice.deviations(n_k, most=3)]
        if dot(gaps, gaps) % (len(gaps) - 2) == 0:
            return gaps


def deviations(dice: Dice, sizes: list[int]) -> list[tuple[int, int]]:
    """Both predictors' deviations, class after class, with a tidy pooled covariance."""
    divisor = sum(sizes) - 2
    while True:
        u, v = column(dice, sizes), column(dice, sizes)
        uu, uv, vv = dot(u, u), dot(u, v), dot(v, v)
        is_tidy = uv % divisor == 0 and (uu * vv - uv * uv) // divisor**2 in DETERMINANTS
        if is_tidy and uv != 0 and uu != vv:
            return list(zip(u, v))


def draw(dice: Dice, story: Story) -> Problem:
    priors_decide = dice.random() < PRIORS_DECIDE
    while True:
        sizes = dice.shuffled(dice.choice([(3, 4), (3, 5)]))
        gaps = deviations(dice, sizes)
        labels = [c for c, n_k in zip(story.classes, sizes) for _ in range(n_k)]
        for _ in range(20):  # places for these deviations, which took long to find
            a = dice.integers(2, 4, 7)
            b = plus(a, dice.integers(2, 1, 4))
            means = dict(zip(story.classes, [a, b]))
            rows = dice.shuffled([(plus(means[c], gap), c) for c, gap in zip(labels, gaps)])
            X, y = zip(*rows)
            at = [dice.integer(a_j - 1, b_j + 1) for a_j, b_j in zip(a, b)]
            problem = Problem(story, story.columns, X, y, at)
            if at in (a, b) or not is_instructive(lda, problem, priors_decide):
                continue
            if all(boundary(fitted(lda, problem), 0, 1).linear):  # the line is slanted
                return problem


def write(paper: Paper) -> None:
    problem = paper.problem
    fit, (first, second), n = fitted(lda, problem), problem.predictors, len(problem.y)
    [[s_11, s_12], [_, s_22]] = fit.covariance
    groups = estimates.by_class(as_written(problem.X), problem.y).values()
    u, v = zip(*[gap for rows in groups for gap in estimates.deviations(rows)])
    weights = [times(inverse(fit.covariance), mu_k) for mu_k in fit.means]
    paper.state(
        f"{problem.new_row()} Classify it by linear discriminant analysis, with "
        "the score above and natural logarithms.",
        "delta_k = x^T * Sigma^-1 * mu_k - mu_k^T * Sigma^-1 * mu_k / 2 + log(pi_k)",
    )

    paper.ask(f"Find the unbiased pooled covariance of {first} with {second}.")
    paper.answer("Sigma_12", fill("{} / ({} - 2)", dot(u, v), n), s_12)
    paper.ask("Find the determinant of the pooled covariance matrix.")
    working = fill("({1} / {0}) * ({2} / {0}) - {3}^2", n - 2, dot(u, u), dot(v, v), s_12)
    paper.answer("det(Sigma)", working, determinant(fit.covariance))
    header = ["class", "prior", f"mean {first}", f"mean {second}", "w1", "w2"]
    estimated = list(zip(fit.priors, fit.means, weights))
    rows = [[label, pi, *mu, *w] for label, (pi, mu, w) in zip(fit.classes, estimated)]
    paper.key.say(
        "Swap the variances, {} and {}, negate the covariance and divide by this to get the "
        "inverse. Multiplied by a class's mean, it gives (w1, w2):",
        s_11,
        s_22,
    )
    paper.key.full_table([header, *rows])

    score = "{0} * {4} + {1} * {5} - 0.5 * ({2} * {4} + {3} * {5}) + log({6})"
    workings = [fill(score, *problem.at, *mu, *w, pi) for pi, mu, w in estimated]
    ask_for_scores(paper, lda, fit, workings)
    paper.ask(f"Find the slope of the decision boundary, with {first} across and {second} up.")
    across, up = boundary(fit, 0, 1).linear
    working = fill("-({0} - {2}) / ({1} - {3})", *weights[0], *weights[1])
    paper.answer("slope", working, -across / up)
